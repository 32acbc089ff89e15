import io
import re
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader

import scholarship_audit
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.governance import render_report, report_context
from scholarship_audit.report.sentences.monitoring import MonitoringChapter
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.simulate.cohort import Plan, generate
from tests.monitoring.rounds import people, policy_with
from tests.stand_ins import stand_in

FAIR = Plan(penalty=0, log_income=0)


def text_of(document, language="en"):
    labels = labels_of(document.policy, language)
    html = pdf.fill("governance.html", labels, **report_context(document, labels, None))
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.S).split())


def changed(policy, **settings):
    return Policy.model_validate(policy.to_dict() | settings)


def headline(frame, policy):
    document = scholarship_audit.audit(frame, policy, diagnostics=False).document
    return summarise(document, labels_of(document.policy)).headline


@pytest.mark.parametrize(
    ("language", "ending", "page"),
    [("en", "then send the notices", "Page 2 of"), ("fr", "envoyer les avis", "Page 2 sur")],
)
def test_the_pdf_is_archival_and_tagged_and_its_summary_is_page_one(decided, language, ending, page):
    reader = PdfReader(io.BytesIO(render_report(decided[2].document, language)))
    assert ending in " ".join(reader.pages[0].extract_text().split())
    assert f"{page} {len(reader.pages)}" in reader.pages[1].extract_text()
    assert re.search(rb'pdfaid:part="3"', reader.root_object["/Metadata"].get_data())
    assert "/StructTreeRoot" in reader.root_object and reader.root_object["/Lang"] == language
    assert len(reader.outline[1]) > 10


def test_the_report_gives_the_documents_figures_in_each_language(decided):
    document = decided[2].document
    rate = f"{decided[2].groups.set_index('group')['rate']['remote'] * 100:.1f}"
    assert f"({rate}%)" in text_of(document) and "by construction" in text_of(document)
    assert f"({rate.replace('.', ',')} %)" in text_of(document, "fr")
    assert "400 awards at most 400 awards" in text_of(document)
    assert "hours_worked" not in text_of(document)


def test_the_headline_follows_the_numbers_whichever_way_they_fall():
    biased, small, large = generate(3000, seed=1), generate(80, seed=1, plan=FAIR), generate(20_000, seed=1, plan=FAIR)
    assert re.match(
        r"At equal merit, about \d+ fewer .* “remote” group than in “centre”", headline(biased.frame, biased.policy)
    )
    region = biased.policy.to_dict()["groups"]["region"] | {"reference": "remote"}
    behind = changed(biased.policy, groups={"region": region})
    assert re.match(
        r"At equal merit, about \d+ more .* “centre” group than in “remote”", headline(biased.frame, behind)
    )
    assert headline(small.frame, small.policy).startswith("These records cannot tell whether the “remote” group")
    assert headline(large.frame, large.policy).startswith("No material gap")
    explained = generate(6000, seed=1, plan=Plan(penalty=0, log_income=0, hours_worked=0.001))
    assert "won less often, but no gap is shown" in headline(explained.frame, explained.policy)


def is_remote(frame):
    return ~frame["region"].isin(["Metropolis", "Capital"])


AWKWARD = {
    "nobody awarded": (lambda f: f.assign(awarded=0), "Nobody was awarded"),
    "everybody awarded": (lambda f: f.assign(awarded=1), "Everybody was awarded"),
    "one group": (lambda f: f.assign(region="Capital"), "No two groups could be compared"),
    "a group of one": (lambda f: f.assign(region=["Lakelands"] + ["Capital"] * (len(f) - 1)), "of 1 won"),
    "nobody in a group meets the standard": (
        lambda f: f.assign(r_score=f["r_score"].mask(is_remote(f), 15), awarded=f["awarded"] * ~is_remote(f)),
        "undefined",
    ),
    "a constant column": (lambda f: f.assign(distance_km=5), "“Distance km” is the same for everyone"),
    "a repeated column": (
        lambda f: f.assign(distance_km=f["hours_worked"] * 2),
        "cannot be told apart from “Hours worked”",
    ),
    "a column that tells": (lambda f: f.assign(first_generation=f["awarded"]), "alone gives the decision away"),
    "blanks": (
        lambda f: f.assign(
            region=f["region"].mask(f.index < 9), family_income=f["family_income"].mask(f.index % 20 == 0)
        ),
        "Not stated",
    ),
    "six rows": (lambda f: f.head(6), "could not be reconstructed"),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_round_gets_a_sound_report(name):
    spoil, expected = AWKWARD[name]
    cohort = generate(120, seed=5)
    frame = spoil(cohort.frame)
    policy = changed(cohort.policy, rule={"weights": {"r_score": 1, "hours_worked": 0.1}})
    new = frame.drop(columns="awarded").assign(programme="Astronomy", id=frame["id"] + "n")
    document = scholarship_audit.run(new, history=frame, policy=policy).document
    assert len(document.comparison) == 28
    assert expected in text_of(document)
    for language in ("en", "fr"):
        assert not re.search(r"\b(None|nan|inf)\b|[{}]", text_of(document, language))


def test_forty_groups_and_a_second_group_column_keep_the_summary_on_one_page():
    cohort = generate(2500, seed=6, plan=Plan(groups=40))
    frame = cohort.frame.assign(sex=np.resize(["F", "M"], 2500), year=np.resize([2024, 2025, 2026], 2500))
    settings = cohort.policy.to_dict()
    policy = changed(
        cohort.policy, groups=settings["groups"] | {"sex": {}}, applicants=settings["applicants"] | {"round": "year"}
    )
    pages = PdfReader(io.BytesIO(render_report(scholarship_audit.audit(frame, policy).document, "fr"))).pages
    assert "Table des matières" in pages[1].extract_text()


def test_page_one_says_what_weighed_without_a_coefficient():
    cohort = generate(3000, seed=2, plan=Plan(log_income=1.5))
    document = scholarship_audit.audit(cohort.frame, cohort.policy).document
    weighed = dict(summarise(document, labels_of(document.policy)).parts)["What weighed"]
    assert "applicants with a higher “Family income” were favoured" in weighed
    assert not any(character.isdigit() for character in weighed)


def test_page_one_says_beside_the_rule_that_a_criterion_stands_in_for_a_group(decided):
    document = decided[2].document
    rule = dict(summarise(document, labels_of(document.policy)).before.parts)["The rule"]
    assert "“Hours worked” partly stands in for “Region”" in rule


def test_a_rule_that_is_no_straight_line_is_said_to_be_so_on_page_one():
    cohort = generate(3000, seed=7)
    frame = cohort.frame.assign(awarded=(cohort.frame["r_score"].sub(28).abs() < 1.5).astype(int))
    document = scholarship_audit.audit(frame, cohort.policy).document
    assert (
        "A sum of points does not describe"
        in dict(summarise(document, labels_of(document.policy)).parts)["What weighed"]
    )


def test_users_text_stays_text_and_nothing_is_fetched(tmp_path):
    markup = "<img src=x><b>$a_{1}$"
    cohort = generate(300, seed=8)
    frame = cohort.frame.assign(region=np.where(is_remote(cohort.frame), markup, "Capital"))
    policy = changed(cohort.policy, name='</title>"; <i>', groups={"region": {"reference": "Capital"}})
    pages = PdfReader(io.BytesIO(render_report(scholarship_audit.audit(frame, policy).document))).pages
    assert markup in pages[0].extract_text() and '</title>"; <i>' in pages[1].extract_text()

    (tmp_path / "note.txt").write_text("private")
    with pytest.raises(ValueError, match="disallowed protocol"):
        pdf.engine()[1].fetch((tmp_path / "note.txt").as_uri())


def test_the_summary_counts_checks_as_the_monitoring_chapter_does(decided):
    document = decided[2].document
    gap = next(check for check in document.monitoring if check.check == "rate_gap")
    checks = tuple(replace(gap, status="act", group=group) for group in ("north", "south", "east"))
    labels = labels_of(document.policy, "en")
    assert MonitoringChapter(checks, None, None, labels).headline == "1 check calls for action"
    steps = summarise(replace(document, monitoring=checks), labels).steps
    assert steps[0] == "Deal with the check marked “act”: “Gap in award rates”."


def test_this_round_comes_first_and_the_analysts_terms_only_after_the_sign_off(decided):
    first_page, _, rest = text_of(decided[2].document).partition(" Contents ")
    assert re.search("This round Awards go to 400 of 1,000 .* Checks .* Past decisions At equal merit", first_page)
    order = (
        r"This round 1\. Awards go to .* This round 2\. No check .* Past decisions 3\. At equal merit.* 5\. Sign-off"
    )
    for_everyone = first_page + re.search(order, rest)[0]
    terms = ("Log-odds", "AUC", "λ", "E-value", "configuration")
    assert [term for term in terms if term in for_everyone] == [] and all(term in rest for term in terms)


def test_counts_that_point_the_other_way_are_said_to():
    """The coast is far stronger, so it wins more often although each of its files is penalised."""
    rng = np.random.default_rng(0)
    frame = people(3000, 0, shift=1)
    frame["awarded"] = (frame["mark"] - 3 * (frame["place"] == "coast") + rng.normal(0, 5, 3000) > 75).astype(int)
    document = scholarship_audit.audit(frame, policy_with(), diagnostics=False).document
    summary = summarise(document, labels_of(document.policy))
    assert re.match(r"At equal merit, about \d+ fewer", summary.headline)
    assert "the estimate points the other way" in dict(summary.parts)["What was found"]


def test_the_leads_trade_off_comes_before_that_of_a_namesake_in_another_column():
    both = [{"column": column, "group": "Yes"} for column in ("rural", "disability")]
    audit = {
        "rows": 100,
        "awarded": 40,
        "gaps": [both[1] | {"controls": "none", "estimate": -0.2, "low": -0.3, "high": -0.1, "verdict": "gap"}],
        "trade_offs": both,
        "frame_gaps": [row | {"measure": "base_rate", "beyond_chance": True} for row in both],
    }
    audit |= {"deciding": "none", "amounts": [], "uneven": [], "funnel": None, "stages": []}
    assert Reading(stand_in(audit), labels_of(Policy(name="Award"))).trade_offs == stand_in(both[::-1])
