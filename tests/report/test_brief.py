import io
import re

import numpy as np
import pytest
from pypdf import PdfReader

import scholarship_audit
from benchmarks import committees
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents.brief import render_brief
from scholarship_audit.report.sentences.brief import Room, brief_of
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.reports import make_report
from tests.casework.funded import seal, small
from tests.record import programmes
from tests.report.test_governance import AWKWARD, FAIR, changed

ROOM = Room(groups=8, members=8, items=3, pauses=8)
JARGON = re.compile(
    r"log-odds|AUC|λ|Pareto|bootstrap|interval|proxy|margin|\.(xlsx|csv|toml|json|pdf)|\w_\w|[{}]|None|nan\b"
)


def brief(document):
    return brief_of(document, labels_of(document.policy), None, ROOM)


def pages(document, language="en"):
    read = PdfReader(io.BytesIO(render_brief(document, language)))
    return [" ".join(page.extract_text().split()) for page in read.pages]


def audited(cohort, **more):
    return scholarship_audit.audit(cohort.frame, cohort.policy, **more).document


def test_a_planted_penalty_is_told_with_its_size_and_the_groups_are_defined(decided):
    document = decided[2].document
    found = brief(document)
    (region,) = found.columns
    gap = next(one for one in document.audit.gaps if one.controls == "merit")
    assert found.headline == "The “remote” group won less often than similar applicants in “centre”"
    assert region.verdict.label == "A gap was found"
    assert f"between {-gap.high * 100:.0f} and {-gap.low * 100:.0f}" in region.verdict.text
    assert [(one.name, one.made_of) for one in region.groups] == [
        ("centre", "Metropolis and Capital"),
        ("remote", "Lakelands, North Coast and Peninsula"),
    ]
    assert found.periods == ("Awarded in the past", "Awarded in this round")
    assert region.groups[1].counts == (document.audit.groups[1], document.allocation.groups[1])


def test_the_board_is_told_beside_its_decision_that_a_criterion_stands_in_for_a_group(decided):
    document = decided[2].document
    adopt, hours, *_ = brief(document).questions
    decides = next(one.decides for one in document.allocation.worth if one.column == "hours_worked")
    assert "proposed rule" in adopt.question
    assert "“Hours worked” partly stands in for “Region”" in hours.because
    assert "in favour of “remote”" in hours.because
    assert f"{decides} of this round’s awards" in hours.because


@pytest.mark.parametrize(("weight", "favoured"), [(1.5, "a higher “Family income”"), (-1.5, "a lower “Family income”")])
def test_what_weighed_follows_the_planted_weight(weight, favoured):
    assert f"{favoured} were favoured." in brief(audited(generate(3000, seed=2, plan=Plan(log_income=weight)))).weighed


def test_a_small_fair_round_is_neither_accused_nor_cleared_and_a_large_one_is_cleared():
    small = brief(audited(generate(80, seed=1, plan=FAIR), diagnostics=False))
    assert small.columns[0].verdict.label == "Cannot tell"
    assert re.search(r"anywhere from \d+ fewer to \d+ more awards", small.columns[0].verdict.text)
    large = brief(audited(generate(20_000, seed=1, plan=FAIR), diagnostics=False))
    assert large.columns[0].verdict.label == "No gap that matters"
    assert not large.questions


@pytest.mark.parametrize("kind", ["minimum", "faculties", "category", "panel", "amounts", "schools"])
@pytest.mark.parametrize("penalty", [0, 1.5])
def test_a_verdict_accuses_or_clears_only_where_the_audit_does(kind, penalty):
    decided = committees.decide(kind, 600, 2, 3, penalty)
    document = scholarship_audit.audit(decided.frame, decided.policy, diagnostics=False).document
    audit = document.audit
    for name, column in zip(document.policy.groups, brief(document).columns, strict=True):
        deciding = [gap for gap in audit.gaps if gap.column == name and gap.controls == audit.deciding]
        others = [
            gap for gap in (*audit.amounts, *(x for x in audit.gaps if x.controls == "records")) if gap.column == name
        ]
        is_shown = any(gap.verdict == "gap" for gap in (*deciding, *others))
        is_shown |= any(part.shown and part.column == name for part in audit.uneven)
        is_cleared = all(gap.verdict == "none" for gap in deciding)
        assert column.verdict.tone == ("act" if is_shown else "ok" if is_cleared else "watch")
        assert not JARGON.search(column.verdict.text)


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_history_gets_a_plain_brief_that_clears_nobody(name):
    cohort = generate(120, seed=5)
    document = scholarship_audit.audit(AWKWARD[name][0](cohort.frame), cohort.policy, diagnostics=False).document
    assert brief(document).columns[0].verdict.tone != "ok"
    for language in ("en", "fr"):
        assert not JARGON.search(" ".join(pages(document, language)))


def test_many_columns_and_groups_keep_to_two_pages_with_a_verdict_for_each_column():
    cohort = generate(2500, seed=6, plan=Plan(groups=40))
    draw = np.random.default_rng(0)
    more = {
        f"Question {n} of the form": draw.choice([f"A long answer, number {k}" for k in range(5)], 2500)
        for n in range(7)
    }
    policy = changed(cohort.policy, groups=cohort.policy.to_dict()["groups"] | {name: {} for name in more})
    text = pages(scholarship_audit.audit(cohort.frame.assign(**more), policy, diagnostics=False).document, "fr")
    assert len(text) == 2
    assert all(name in " ".join(text) for name in more)


def test_pools_are_not_passed_off_as_one_ranking():
    budget = {"pool": "faculty", "places": {"Arts": 2, "Science": 2}}
    document = programmes.decided(programmes.crowd(20, 0), budget=budget)[0].document
    assert "Each “Faculty” has its own share" in brief(document).awards


def test_the_unspent_money_is_todays(home):
    seal(home, small([("North", 1000, 5, "North High")]))
    decline("A", home=home)
    text = PdfReader(io.BytesIO(make_report(home, "brief").pdf)).pages[0].extract_text()
    assert "$2,000 of the funds’ $5,000 is unspent" in " ".join(text.split())


def test_an_overdrawn_fund_is_told_apart_from_the_rounds_total(home):
    seal(home, small([("Big", 3000, 1, ""), ("Open", 500, 20, "")]), [("A", "Big", "Awarded"), ("B", "Big", "Awarded")])
    read = PdfReader(io.BytesIO(make_report(home, "brief").pdf))
    assert "Some funds give more than they have" in " ".join(page.extract_text() for page in read.pages)


def test_every_kind_of_breach_is_told(home):
    funds = small([("North", 1000, 2, "North High"), ("Open", 500, 2, "")], max_awards=1)
    seal(home, funds, [("B", "North", "Awarded"), ("A", "North", "Awarded"), ("A", "Open", "Awarded")])
    read = PdfReader(io.BytesIO(make_report(home, "brief").pdf))
    text = " ".join(" ".join(page.extract_text() for page in read.pages).split())
    assert "1 award goes to an applicant whose file does not make them eligible" in text
    assert "1 applicant is over a cap" in text


def test_a_group_too_small_to_judge_is_not_passed_over_beside_a_gap():
    cohort = generate(3000, seed=2)
    frame = cohort.frame.assign(origin=np.where(cohort.frame["region"].isin(["Metropolis", "Capital"]), "Town", "Farm"))
    frame.loc[frame.index[:6], "origin"] = "Island"
    policy = changed(cohort.policy, groups={"origin": {"reference": "Town"}})
    (origin,) = brief(scholarship_audit.audit(frame, policy, diagnostics=False).document).columns
    assert "in the “Farm” group" in origin.verdict.text
    assert origin.verdict.text.endswith("For one other group, these records cannot tell.")


@pytest.mark.parametrize(
    ("won", "told"),
    [
        ([1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0], "left out 1 of the winners, and taken 2 of the others"),
        ([1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0], "would have chosen the same people"),
    ],
)
def test_a_committees_departures_from_the_rule_are_counted_each_way(won, told):
    frame = programmes.ladder(won=won)
    settings = {"decided_by": "committee", "applicants": {"id": "id", "name": "name", "decision": "won"}}
    document = programmes.decided(frame, **settings)[0].document
    assert told in brief(document).awards


def test_cleared_groups_are_not_called_open_where_only_the_unstated_have_a_gap():
    cohort = generate(40_000, seed=1, plan=FAIR)
    draw = np.random.default_rng(0)
    origin = draw.choice(["Town", "Farm", "Island"], 40_000)
    origin[(cohort.frame["awarded"] == 0) & (draw.random(40_000) < 0.03)] = ""
    policy = changed(cohort.policy, groups={"origin": {"reference": "Town"}})
    document = scholarship_audit.audit(cohort.frame.assign(origin=origin), policy, diagnostics=False).document
    verdicts = {gap.group: gap.verdict for gap in document.audit.gaps if gap.controls == "merit"}
    assert verdicts["Farm"] == verdicts["Island"] == "none"
    text = brief(document).columns[0].verdict.text
    assert "find out why theirs is missing" in text
    assert "other group" not in text
