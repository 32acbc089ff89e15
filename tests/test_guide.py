"""The guide says what the product does, in both languages."""

import math
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import scholarship_audit
from scholarship_audit.cli.main import app
from scholarship_audit.wording.words import Words, catalogue
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.round import run_round

ROOT = Path(__file__).parents[1]
GUIDES = {"en": ROOT / "docs" / "guide", "fr": ROOT / "docs" / "guide" / "fr"}
PAGES = sorted(page.name for page in GUIDES["en"].glob("*.md"))

in_each_language = pytest.mark.parametrize("language", GUIDES)


def spaced(text):
    """With one plain space for each line break or no-break space."""
    return " ".join(text.split())


def read(page, language):
    return spaced((GUIDES[language] / page).read_text("utf-8"))


def found(pattern, language):
    return [match for page in PAGES for match in re.findall(pattern, read(page, language))]


def says(page, *phrases, **figures):
    """Each phrase, filled with the product's figures, is on the page. A phrase may be a pair: English, then French."""
    for index, language in enumerate(GUIDES):
        words = Words(language)
        money = {"money": words.money(figures["money"], "CAD")} if "money" in figures else {}
        for phrase in phrases:
            text = spaced(words.choose(phrase if isinstance(phrase, str) else phrase[index], **figures | money))
            assert re.search(rf"(?<![\d.,]){re.escape(text)}(?![.,]?\d)", read(page, language)), (page, language, text)


def sample(name, **files):
    """The arguments that run a sample as the guide does."""
    paths = {
        role: ROOT / "data" / "samples" / name / file
        for role, file in {"applicants": "applicants.csv", **files}.items()
    }
    return paths | {"policy": ROOT / "policies" / f"{name}.toml", "round_name": "2026"}


def test_the_two_languages_have_the_same_pages_with_the_same_pictures():
    assert sorted(page.name for page in GUIDES["fr"].glob("*.md")) == PAGES
    for page in PAGES:
        english, french = (re.findall(rf"images/{language}/(.+?\.png)", read(page, language)) for language in GUIDES)
        assert english == french


@in_each_language
def test_every_picture_is_shown(language):
    made = {path.name for path in (ROOT / "docs" / "images" / language).iterdir()}
    assert set(found(r"images/\w+/(.+?\.png)", language)) == made


@in_each_language
def test_words_in_bold_are_the_desks_own(language):
    # The catalogue's own test keeps it equal to the texts that the product uses.
    messages = catalogue("fr") if language == "en" else catalogue("fr").values()
    known = {spaced(text) for text in messages if isinstance(text, str)}
    quoted = found(r"\*\*(.+?)\*\*", language)
    assert len(quoted) > 100
    assert [text for text in quoted if text not in known] == []


@in_each_language
def test_each_verdict_has_its_heading(language):
    for verdict in ("A gap was found", "Cannot tell", "No gap that matters", "Decided by rule"):
        assert verdict in catalogue("fr")
        assert f"## {Words(language).say(verdict)} " in read("read-the-findings.md", language)


@in_each_language
def test_the_commands_and_their_options_exist(language):
    lines = found(r"`scholarship-audit ([^`]+)`", language)
    assert len(lines) > 25
    for line in lines:
        command = get_command(app)
        arguments = shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in arguments if word.startswith("--")} <= options, line


def test_the_glossaries_pair_the_same_words():
    english, french = (
        re.findall(r"(?m)^\| (.+?) \| (.+?) \|", (folder / "glossary.md").read_text("utf-8"))[1:]
        for folder in GUIDES.values()
    )
    assert set(english) == {(word, mot) for mot, word in french}


def test_the_excellence_awards_go_as_the_guide_tells(home, clock):
    clock("2026-05-15")
    results = run_round(**sample("excellence", history="history.csv"), home=home).document
    check_the_draft(results.allocation, explain("E260050", home=home))
    check_the_findings(results.audit)
    finalize("2026", home=home, by="Chair", adopt_weights=True)
    check_the_appeal(home)
    check_the_decline(home)


def check_the_draft(allocation, last):
    rates = {group.group: group.rate for group in allocation.groups}
    assert last.awarded
    assert last.score == last.cutoff
    says(
        "run-a-round.md",
        "{weight:exact} ×",
        "{last.points[GPA]:exact} + {last.points[Research score]:exact} = {last.score:exact}",
        ("{all.eligible} in the competition, for {all.awarded} awards", "{all.eligible} en lice, pour {all.awarded}"),
        ("{women:percent} of women", "{women:percent} des femmes"),
        ("{men:percent} of men", "{men:percent} des hommes"),
        "{money}",
        weight=allocation.rule.criteria[1].weight,
        last=last,
        all=allocation,
        women=rates["Woman"],
        men=rates["Man"],
        money=allocation.spent,
    )


def check_the_findings(audit):
    gaps = {gap.group: gap for gap in audit.gaps if gap.controls == "merit"}
    rates = {group.group: group.rate for group in audit.groups}
    first, women = gaps["Yes"], gaps["Woman"]
    assert (first.verdict, women.verdict) == ("gap", "inconclusive")
    says(
        "read-the-findings.md",
        ("{rows} past decisions", "{rows} décisions passées"),
        ("{rates[Yes]:percent0} of first", "{rates[Yes]:percent0} des candidats"),
        ("against {rates[No]:percent0}", "contre {rates[No]:percent0}"),
        ("about {gap} fewer", "environ {gap} bourses de moins"),
        ("between {least} and {most}", "entre {least} et {most}"),
        ("from {fewer} fewer to {more} more", "entre {fewer} bourses de moins et {more} de plus"),
        ("about {margin:points0} awards in 100", "environ {margin:points0} bourses sur 100"),
        ("{refused} refused applicants", "{refused} personnes refusées"),
        rows=audit.rows,
        rates=rates,
        gap=round(-100 * first.estimate),
        least=round(-100 * first.high),
        most=round(-100 * first.low),
        fewer=math.ceil(-100 * women.low),
        more=math.ceil(100 * women.high),
        margin=women.margin,
        refused=sum(row.refused for row in audit.affected if row.column == "Gender"),
    )


def check_the_appeal(home):
    before = explain("E260092", home=home)
    open_appeal("E260092", home=home, grounds="Misread", claimed={"GPA": "3.75"})
    [appeal] = list_appeals(home=home).appeals
    resolve_appeal("E260092", home=home, ruling="corrected", by="Reviewer")
    after = explain("E260092", home=home)
    budget = todays_list(home=home).budget
    assert (before.awarded, after.awarded) == (False, True)
    says(
        "answer-applicants.md",
        "{before.score:exact}",
        "{before.cutoff:exact}",
        ("of {enough:exact} instead", "de {enough:exact} au lieu"),
        "{after.score:exact}",
        "{due:date}",
        ("now {awards}, and they come to {money}", "maintenant {awards}, pour {money}"),
        before=before,
        enough=before.changes[0].value,
        after=after,
        due=appeal.due,
        awards=budget.awarded,
        money=budget.spent,
    )


def check_the_decline(home):
    decline("E260068", home=home)
    alternate = explain("E260168", home=home)
    budget = todays_list(home=home).budget
    assert alternate.awarded
    says(
        "pay.md",
        ("beat only {cutoff:exact}", "dépasser {cutoff:exact}"),
        ("has {awards}, for {money}", "compte {awards}, pour {money}"),
        cutoff=alternate.cutoff,
        awards=budget.awarded,
        money=budget.spent,
    )
    undo("E260068", home=home, reason="Wrong file")
    assert [explain(who, home=home).status for who in ("E260068", "E260168")] == ["awarded", "alternate"]


def test_the_readers_example():
    results = scholarship_audit.run(**sample("fellowship", scores="reviews.csv", conflicts="conflicts.csv"))
    luck = results.document.readers[0].luck
    file = results.scores.set_index("id").loc["A-001"]
    says(
        "readers.md",
        ("about {hang} of the {luck.awards} awards", "environ {hang} bourses sur {luck.awards}"),
        ("the {luck.to_reread} files", "les {luck.to_reread} dossiers"),
        ("moves {luck.moved} awards", "{luck.moved} bourses changent"),
        "| {mean:2} | | {adjusted:2} |",
        hang=round(luck.hang),
        luck=luck,
        mean=file["mean"],
        adjusted=file["adjusted"],
    )


def test_the_funds_example():
    results = scholarship_audit.run(**sample("community", scores="reviews.csv", funds="funds.csv"))
    allocation = results.document.allocation
    [farming] = [fund for fund in allocation.funds.left if fund.terms.name == "Island Farming Fund"]
    assert (farming.terms.awards, farming.eligible) == (4, 1)
    says("many-funds.md", ("Another {n} meet", "{n} autres"), n=farming.unspent.shut_out)
    says("many-funds.md", ("gives out {money}", "attribue {money}"), money=allocation.spent)
    says("many-funds.md", ("leaves {money}", "laisse {money}"), money=allocation.funds.unspent)
    won = results.awards.set_index("id").loc["C-0524", "amount"]
    says("many-funds.md", ("wins {money}", "obtient {money}"), money=won)
