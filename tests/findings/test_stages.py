"""Each stage is audited among those who reached it, against committees with a planted bias."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.staged_committees import WATCHED, staged_cohort, staged_policy
from benchmarks.stages import outcomes
from scholarship_audit.findings.audit import audit_history
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.findings.known import later_columns
from scholarship_audit.findings.stages import audit_stages
from scholarship_audit.intake.read import read_history
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences import findings_words, gap_words
from scholarship_audit.report.sentences.reading import Reading
from scholarship_audit.serial import dumped

POLICY = staged_policy()
NO_MARK = staged_policy(mark=False)


def staged(frame, policy=POLICY):
    return audit_stages(read_history(frame, policy), policy)


def read(frame, policy=POLICY):
    return Reading(audit_history(read_history(frame, policy), policy, proxies=False).audit, labels_of(policy))


def at_equal_merit(gaps, group=WATCHED):
    return [gap for gap in gaps if (gap.group, gap.controls) == (group, "merit")]


def shown(found):
    return {gap.stage: np.sign(gap.estimate) for gap in at_equal_merit(found.stages) if gap.verdict == "gap"}


def sheet(passed, won, region, grade):
    """A programme with one stage and one criterion."""
    frame = pd.DataFrame({"Region": region, "Grade": grade, "Shortlisted": passed * 1, "Awarded": won * 1})
    sections = {
        "applicants": {"decision": "Awarded"},
        "groups": {"Region": {"reference": "North"}},
        "merit": {"Grade": {}},
        "stages": {"shortlist": {"column": "Shortlisted"}},
    }
    return frame, staged_policy(**sections)


@pytest.mark.parametrize("mark", [True, False])
@pytest.mark.parametrize(
    ("bias", "expected"),
    [
        ("fair", {}),
        ("shortlist", {"shortlist": -1}),
        ("interview", {"interview": -1}),
        ("final", {None: -1}),
        ("cancelling", {"shortlist": -1, "interview": 1}),
    ],
)
def test_a_bias_is_found_at_its_own_stage(bias, expected, mark):
    assert shown(staged(staged_cohort(1500, 4, bias, mark=mark), staged_policy(mark=mark))) == expected


def test_few_fair_committees_are_accused():
    assert sum(outcomes(300, seed, "fair")["any gap"] for seed in range(30)) <= 3


def test_the_funnel_is_the_sheets_own_counts():
    frame = staged_cohort(600, 1)
    funnel = staged(frame).funnel
    columns = {"shortlist": "Shortlisted", "interview": "Finalist", None: "Awarded"}
    before = {"interview": "Shortlisted", None: "Finalist"}
    assert len(funnel.groups) == 15
    for row in funnel.groups:
        own = frame[frame[row.column] == row.group]
        assert row.passed == (own[columns[row.stage]] == "Yes").sum()
        assert row.reached == ((own[before[row.stage]] == "Yes").sum() if row.stage in before else len(own))


def test_a_stages_gap_is_that_of_a_programme_made_of_that_stage_alone():
    frame = staged_cohort(900, 2, "interview")
    alone = staged_policy(stages={}, applicants={"decision": "Finalist"})
    expected = find_gaps(read_history(frame[frame["Shortlisted"] == "Yes"], alone), alone)
    own = [gap for gap in staged(frame).stages if gap.stage == "interview"]
    assert at_equal_merit(own)[0].estimate == pytest.approx(at_equal_merit(expected.gaps)[0].estimate, abs=1e-6)


@pytest.mark.parametrize("filler", [np.nan, 0])
def test_a_later_mark_is_never_held_equal_too_early(filler):
    frame = staged_cohort(900, 2, "shortlist")
    assert frame["Mark"][frame["Shortlisted"] == "No"].notna().any()
    policy = staged_policy(merit={"Grade": {}, "Need": {}, "Mark": {"range": [0, 100]}})
    found = staged(frame.fillna({"Mark": filler}), policy)
    held = {gap.stage: "Mark" in gap.held for gap in at_equal_merit(found.stages)}
    assert held == {"shortlist": False, "interview": True, None: True}
    assert all("Mark" not in gap.held for gap in found.overall.gaps)
    assert shown(found) == {"shortlist": -1}


def test_ordinary_blanks_do_not_make_a_criterion_a_later_one():
    frame = staged_cohort(600, 3)
    frame.loc[frame.index % 3 == 0, "Need"] = np.nan
    frame.loc[frame["Finalist"] == "No", "Grade"] = np.nan
    assert later_columns(read_history(frame, POLICY), POLICY) == {"Mark": 1}
    frame.loc[frame["Finalist"] == "No", "Mark"] = np.nan
    assert later_columns(read_history(frame, POLICY), POLICY) == {"Mark": 2}


def test_a_real_difference_in_a_later_mark_is_no_finding_overall():
    reading = read(staged_cohort(8000, 5))
    (gap,) = at_equal_merit(reading.audit.gaps)
    assert gap.high < 0 and gap.verdict == "inconclusive"
    assert not reading.accuses
    assert "What was only recorded later may explain that" in " ".join(gap_words.certainty(reading))


def test_a_judged_mark_is_also_left_aside_at_the_stage_that_used_it():
    policy = staged_policy(merit={"Grade": {}, "Need": {}, "Mark": {"judged": True}})
    reading = read(staged_cohort(3000, 5), policy)
    assert {gap.stage for gap in reading.audit.stages if gap.controls == "records"} == {"interview", None}
    assert findings_words.headline(reading).startswith("At the “Interview” stage, leaving the committee’s own scores")


def test_a_stage_with_no_merit_on_record_accuses_nobody():
    reading = read(staged_cohort(1500, 1, "shortlist"), staged_policy(merit={"Mark": {}}))
    assert at_equal_merit(reading.audit.stages)[0].estimate is None
    assert all(gap.stage != "shortlist" for gap in reading.stage_findings)
    assert reading.case != "none"
    assert "not have enough on their merit" in " ".join(findings_words.by_stage(reading))


@pytest.mark.parametrize(("shift", "case"), [(0, "none"), (0.1, "stage")])
def test_gaps_that_cancel_exactly_prevent_the_all_clear(shift, case):
    rng = np.random.default_rng(1)
    south = rng.random(20_000) < 0.5
    first = 0.8 - shift * south
    passed = rng.random(20_000) < first
    won = passed & (rng.random(20_000) < 0.5 / first)
    frame, policy = sheet(passed, won, np.where(south, "South", "North"), rng.integers(60, 90, 20_000))
    one_decision = policy.model_copy(update={"stages": {}})
    assert at_equal_merit(find_gaps(read_history(frame, one_decision), one_decision).gaps)[0].verdict == "none"
    reading = read(frame, policy)
    assert reading.case == case
    assert at_equal_merit(reading.audit.gaps)[0].withheld == ("stages" if shift else None)
    if shift:
        assert findings_words.headline(reading).startswith("At the “Shortlist” stage, at equal merit, about 10 fewer")
        assert "opposite directions" in " ".join(findings_words.by_stage(reading))


def test_a_small_stage_is_never_cleared():
    for seed in range(10):
        found = staged(staged_cohort(150, seed))
        assert all(gap.verdict != "none" for gap in found.stages if gap.stage is None)
        assert all(gap.verdict != "none" for gap in at_equal_merit(found.overall.gaps))


def test_rows_whose_stage_is_not_known_are_counted_and_left_out():
    frame = staged_cohort(600, 1, mark=False)
    frame.loc[frame.index[frame["Shortlisted"] == "No"][:25], "Shortlisted"] = ""
    reading = read(frame, NO_MARK)
    assert (reading.audit.rows, reading.audit.funnel.not_known, reading.audit.funnel.steps[0].reached) == (600, 25, 575)
    assert "how far 25 applicants came" in " ".join(findings_words.by_stage(reading))


def test_the_rule_and_the_standard_are_about_those_who_have_every_criterion():
    frame = staged_cohort(900, 2)
    audit = read(frame, staged_policy(rule={"weights": {"Grade": 1, "Need": 1, "Mark": 1}})).audit
    shortlisted = frame[frame["Shortlisted"] == "Yes"]
    assert audit.fitted_rows == audit.funnel.assessed == len(shortlisted)
    assert not audit.notes and not audit.unrecorded and not any(row.left_out for row in audit.groups)
    total = (shortlisted["Grade"] + shortlisted["Need"] + shortlisted["Mark"]).round(6)
    met = total >= total.nlargest(audit.awarded).min()
    refused = sum(row.refused for row in audit.affected if row.column == "Region")
    assert refused == (met & (shortlisted["Awarded"] == "No")).sum()


def test_amounts_are_compared_among_finalists_where_a_mark_comes_later():
    frame = staged_cohort(3000, 2)
    frame["Amount"] = np.where(frame["Awarded"] == "Yes", np.where(frame["Region"] == WATCHED, 1000, 5000), np.nan)
    found = staged(frame, staged_policy(budget={"money": 500_000, "amount_column": "Amount"}))
    (gap,) = at_equal_merit(found.overall.amounts)
    assert gap.verdict == "gap" and "Mark" in gap.held


def test_a_programme_without_stages_has_no_key_for_them():
    audit = read(staged_cohort(200, 1, mark=False), staged_policy(mark=False, stages={})).audit
    assert not {"stages", "funnel"} & dumped(audit).keys()
