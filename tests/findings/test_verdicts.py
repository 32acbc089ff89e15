"""Verdicts on committees that follow no logistic rule, and what page one says of them."""

import re

import numpy as np
import pandas as pd
import pytest

import scholarship_audit
from benchmarks.committees import DEVELOPED_ON, WATCHED, decide, penalty_for
from benchmarks.verdicts import Cell, trial
from scholarship_audit.errors import InputError
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.intake.read import read_history
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.serial import dumped
from scholarship_audit.simulate.cohort import generate
from tests.findings.histories import one
from tests.report.test_governance import changed, text_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BUDGET = {"rate": "0.3"}


def gaps(frame, policy):
    return find_gaps(read_history(frame, policy), policy)


def page_one(document):
    for language in ("fr", "en"):
        assert not re.search(r"\b(None|nan|inf)\b|[{}]", text_of(document, language))
    summary = summarise(document, labels_of(document.policy))
    return {"headline": summary.headline, "steps": " ".join(summary.steps), **dict(summary.parts)}


def audited(frame, policy):
    document = scholarship_audit.audit(frame, policy, diagnostics=False).document
    assert Reading(document.audit, labels_of(document.policy)).accuses == gaps(frame, policy).accuses
    return dumped(document.audit), page_one(document)


def as_round(frame):
    return frame.assign(id=[f"A{n}" for n in range(len(frame))])


def with_ids(policy, **settings):
    return changed(policy, applicants=policy.to_dict()["applicants"] | {"id": "id"}, **settings)


@pytest.mark.parametrize("kind", DEVELOPED_ON)
def test_a_fair_committee_is_seldom_accused_and_a_biased_one_is_found(kind):
    assert sum(trial(Cell(kind, 1000, 2, "fair"), number)["accused"] for number in range(20)) <= 4
    assert sum(trial(Cell(kind, 1000, 2, "ten"), number)["found"] for number in range(10)) >= 7


@pytest.mark.parametrize("members", [4, 8, 60])
def test_a_small_group_is_never_cleared_however_predictable_the_committee(members):
    assert not any(trial(Cell("cutoff", 3000, 2, "fair", members=members), number)["cleared"] for number in range(20))


def test_a_large_fair_history_is_cleared():
    made = decide("both", 20_000, 2, 0)
    _, page = audited(made.frame, made.policy)
    assert page["How sure"].count("That is not material.") == 1
    assert "Group by group" not in page and "To check" not in page


def test_a_gap_in_one_pool_is_placed_there_and_seldom_cleared():
    made = decide("faculties", 6000, 2, 0, penalty_for("faculties", 2, 0.15, "Science"), pool="Science")
    audit, _ = audited(made.frame, made.policy)
    assert [(row["by"], row["part"], row["shown"]) for row in audit["uneven"]] == [("faculty", "Science", True)]
    assert sum(trial(Cell("faculties", 5000, 2, "margin", pool="Science"), n)["cleared"] for n in range(80)) <= 4


@pytest.mark.parametrize("role", ["groups", "context"])
def test_gaps_that_cancel_are_on_page_one(role):
    against, favoured = (decide("logistic", 3000, 2, seed, penalty) for seed, penalty in ((0, 0.5), (1, -0.4)))
    frame = pd.concat([against.frame.assign(campus="North"), favoured.frame.assign(campus="South")])
    policy = changed(
        against.policy, **{role: against.policy.to_dict().get(role, {}) | {"campus": {"kind": "category"}}}
    )
    found = gaps(frame, policy)
    assert one(found.gaps, group=WATCHED, controls="merit").verdict != "none"
    parts = {row.part: row.estimate for row in found.uneven if row.group == WATCHED and row.shown}
    assert parts["North"] < -0.08 and parts["South"] > 0.08
    _, page = audited(frame, policy)
    assert "group, the gap depends on" in page["headline"] + page["What was found"]


@pytest.mark.parametrize("seed", [26, 59, 66])
def test_an_even_gap_is_not_placed_in_a_programme_on_the_few_whose_context_overlaps(seed):
    cohort = generate(3000, seed=seed)
    found = gaps(cohort.frame, cohort.policy)
    assert one(found.gaps, controls="merit").verdict == "gap"
    assert one(found.gaps, controls="all").comparable < 300
    assert found.uneven == ()


def test_a_group_that_only_goes_with_the_penalised_one_is_not_accused_and_every_column_has_its_verdict():
    made, rng = decide("logistic", 4000, 2, 0, 0.6), np.random.default_rng(0)
    french = rng.random(4000) < np.where(made.frame["region"] == WATCHED, 0.75, 0.2)
    frame = made.frame.assign(language=np.where(french, "French", "English"))
    groups = made.policy.to_dict()["groups"] | {"language": {"reference": "English"}}
    audit, page = audited(frame, changed(made.policy, groups=groups, merit={"grade": {"label": "Average"}, "need": {}}))
    assert {g["controls"] for g in audit["gaps"] if g["column"] == "language" and g["verdict"] == "gap"} == {"none"}
    assert page["Group by group"].startswith("Region: a gap is shown for “Uplands”. Language: ")
    assert "same recorded “Average”, “Need” and “Language”" in page["Held equal"]


def test_the_same_rate_with_a_tenth_of_the_money_is_a_gap_in_money():
    made = decide("cutoff", 400, 2, 0)
    twins = [
        made.frame.assign(region=name, paid=made.frame["won"] * paid)
        for name, paid in (("Coast", 5000), ("Isles", 500))
    ]
    audit, page = audited(pd.concat(twins), changed(made.policy, budget={"amount_column": "paid"}))
    (money,) = audit["amounts"]
    assert money["verdict"] == "gap" and money["estimate"] == pytest.approx(-4500 * 0.3, rel=0.02)
    assert "less per applicant" in page["headline"] and "$500 and $5,000" in page["What was found"]
    assert all(gap["verdict"] != "none" for gap in audit["gaps"] if gap["controls"] != "none")


@pytest.mark.parametrize("nothing", [0, None])
def test_a_committees_refusals_need_no_amount(nothing):
    made = decide("cutoff", 200, 2, 0)
    frame = as_round(made.frame).assign(paid=[1000 if won else nothing for won in made.frame["won"]])
    budget = {"money": 60_000, "amount_column": "paid"}
    results = scholarship_audit.run(
        frame, policy=with_ids(made.policy, decided_by="committee", merit={"grade": {}}, budget=budget)
    )
    allocation = results.to_dict()["allocation"]
    assert allocation["passed_over"] + allocation["preferred"] <= 2 and allocation["spent"] == 60_000


def test_a_bias_in_the_panels_own_marks_is_the_headline():
    made, rng = decide("logistic", 3000, 2, 0), np.random.default_rng(0)
    mark = rng.normal(size=3000) - 0.8 * (made.frame["region"] == WATCHED)
    frame = made.frame.assign(mark=mark.round(2), won=(made.frame["grade"] / 5 + mark > 15.5) * 1)
    audit, page = audited(frame, changed(made.policy, merit={"grade": {}, "mark": {"judged": True}}))
    verdicts = {gap["controls"]: (gap["verdict"], gap["withheld"]) for gap in audit["gaps"]}
    assert verdicts["records"] == ("gap", None) and verdicts["merit"] == ("inconclusive", "judged")
    assert page["headline"].startswith("Leaving the committee’s own scores aside")
    assert "With those scores held equal too" in page["How sure"] and "scored again" in page["steps"]


def test_readers_scores_are_always_judged():
    made = decide("logistic", 300, 2, 0)
    policy = changed(made.policy, merit={"essay": {"readers": ["grade", "need"]}})
    assert [gap.controls for gap in gaps(made.frame, policy).gaps] == ["none", "records", "merit", "all"]


def test_page_one_counts_the_rows_used_the_ineligible_winners_and_the_strays():
    made = decide("logistic", 900, 2, 0)
    frame = made.frame.assign(need=made.frame["need"].where(made.frame.index < 400), hours=[0] * 100 + [60] * 800)
    frame.loc[200, "grade"] = 785
    audit, page = audited(frame, changed(made.policy, eligibility={"hours": {"min": 50}}))
    assert audit["awarded_though_ineligible"] == frame["won"][:100].sum() > 20
    assert (
        f"Another {audit['awarded_though_ineligible']} awards went to applicants who were not" in page["What was found"]
    )
    assert "rests on 299 of the two groups’ 800 applicants" in page["Held equal"]
    assert "In “Grade”, one value stands apart from the rest (785)" in page["To check"]


def test_a_gap_in_a_small_round_is_told_by_its_interval():
    made = decide("logistic", 200, 2, 1, 0.7)
    _, page = audited(made.frame, made.policy)
    assert re.match(r"At equal merit, between [\d.]+ and \d+ fewer", page["headline"])
    assert "probably overstated" in page["How sure"]


def test_scores_kept_for_winners_alone_allow_no_comparison():
    made = decide("logistic", 2000, 2, 0, 0.6)
    audit, page = audited(made.frame.assign(need=made.frame["need"].where(made.frame["won"] == 1)), made.policy)
    assert [gap["controls"] for gap in audit["gaps"] if gap["estimate"] is not None] == ["none"]
    assert "too few applicants are comparable" in page["headline"]


def test_groups_that_hardly_overlap_are_not_cleared():
    made = decide("cutoff", 30_000, 2, 0)
    apart = made.frame["need"] + 30 * (made.frame["region"] == WATCHED)
    gap = one(gaps(made.frame.assign(need=apart), made.policy).gaps, controls="merit")
    assert (gap.verdict, gap.withheld) == ("inconclusive", "few_comparable")


def test_a_group_cut_from_a_merit_column_at_the_cut_off_is_not_accused():
    made = decide("cutoff", 5000, 2, 0)
    frame = made.frame.assign(
        won=(made.frame["grade"] > 78) * 1, region=np.where(made.frame["grade"] > 78, "Coast", "Isles")
    )
    assert one(gaps(frame, made.policy).gaps, controls="merit").estimate is None


def test_the_best_of_each_pool_all_meet_the_standard():
    made = decide("faculties", 600, 2, 0)
    frame = made.frame.assign(grade=made.frame["grade"] + made.frame.index / 10_000)
    frame["won"] = (frame.groupby("faculty")["grade"].rank(ascending=False) <= 12) * 1
    audit, _ = audited(frame, changed(made.policy, merit={"grade": {}}))
    assert sum(row["met"] for row in audit["affected"]) == 36 and not any(row["refused"] for row in audit["affected"])


def learned(made, policy):
    policy = with_ids(policy, budget=BUDGET)
    return scholarship_audit.run(
        as_round(made.frame[:50]).drop(columns="won"), history=as_round(made.frame), policy=policy
    )


def test_weights_are_learned_on_capped_values():
    made = decide("ceiling", 3000, 2, 0)
    weights = learned(made, changed(made.policy, merit={"grade": {"cap": 76}, "need": {}})).to_dict()["allocation"][
        "weights"
    ]
    assert weights["need"] == pytest.approx(0.4 / 9 * 5, rel=0.12)


@pytest.mark.parametrize(
    ("kind", "seen"),
    [
        ("minimum", r"Nobody with “Grade” under 73(\.\d)? won"),
        ("either", "either “Grade” or “Need”"),
        ("both", "both “Grade” and “Need”|Nobody with"),
        ("ceiling", r"Above about 7[4-8][.\d]*, “Grade” seems to have counted for much less"),
    ],
)
def test_no_weights_are_proposed_for_a_committee_that_adds_no_points(kind, seen):
    made = decide(kind, 1500, 2, 0)
    audit, page = audited(made.frame, made.policy)
    assert re.search(seen, page["What weighed"]) and "state its rule" in page["steps"]
    assert audit["standard"] is None and not audit["affected"]
    with pytest.raises(InputError, match=seen):
        learned(made, made.policy)


def test_a_minimum_that_the_policy_declares_lets_the_weights_be_learned():
    made = decide("minimum", 1500, 2, 0)
    audit, _ = audited(made.frame, changed(made.policy, eligibility={"grade": {"min": 73.1}}))
    assert audit["shape"]["is_sum"] and audit["standard"]


def test_a_cap_does_not_hide_what_applicants_had_from_the_drift_checks():
    made = decide("logistic", 200, 2, 0)
    policy = with_ids(made.policy, merit={"grade": {"cap": 70}}, budget=BUDGET)
    results = scholarship_audit.run(as_round(made.frame).drop(columns="won"), policy=policy)
    assert results.to_dict()["profile"]["spreads"][0]["mean"] == pytest.approx(made.frame["grade"].mean())
