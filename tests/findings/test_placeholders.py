"""A number typed in place of a missing grade accuses no committee that saw the real one."""

import numpy as np
import pandas as pd
import pytest

import scholarship_audit
from benchmarks.apart import ORDINARY
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.findings.placeholders import without_placeholders
from scholarship_audit.intake.read import read_history
from scholarship_audit.policy.model import Policy
from tests.findings.test_verdicts import page_one
from tests.monitoring.rounds import acts, decide

SETTINGS = {
    "name": "Awards",
    "applicants": {"id": "id", "decision": "won"},
    "groups": {"region": {"reference": "North"}},
    "merit": {"grade": {"range": [-1, 100]}, "need": {}},
    "budget": {"rate": "0.3"},
}
POLICY = Policy.model_validate(SETTINGS)


def history(seed, filler, *, penalty=0, rows=1500, is_true=False):
    """The South has lower grades, and half of them were not kept, against three in ten of the North's.

    If the filler `is_true`, it is the grade that the committee went by.
    """
    rng = np.random.default_rng(seed)
    south = rng.random(rows) < 0.4
    grade = (rng.normal(76, 7, rows) - 4 * south).clip(40, 100).round(1)
    need = rng.normal(50, 9, rows).round()
    luck = rng.logistic(0, 0.3, rows)
    lost = rng.random(rows) < np.where(south, 0.5, 0.3)
    opinion = np.where(lost & is_true, filler, grade) / 7 + need / 25 + luck - penalty * south
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "region": np.where(south, "South", "North"),
            "grade": np.where(lost, filler, grade),
            "need": need,
            "won": (opinion > np.quantile(opinion, 0.7)) * 1,
        }
    )


def audited(frame):
    return scholarship_audit.audit(frame, POLICY, diagnostics=False).document


@pytest.mark.parametrize("filler", [0, -1, 99, 60, 70, 75, 78, 85, 100])
def test_a_fair_committee_is_seldom_accused_and_a_biased_one_still_is(filler):
    def accused(**planted):
        return sum(find_gaps(read_history(history(n, filler, **planted), POLICY), POLICY).accuses for n in range(6))

    assert accused() <= 1
    assert accused(penalty=1) == 6


@pytest.mark.parametrize("grade", [60, 72, 77, 78, 100])
def test_a_true_grade_that_many_share_accuses_no_fair_committee(grade):
    histories = (history(n, grade, rows=8000, is_true=True) for n in range(6))
    assert sum(find_gaps(read_history(frame, POLICY), POLICY).accuses for frame in histories) <= 1


def test_true_zeros_accuse_no_committee_that_prefers_a_middling_count():
    def accuses(seed):
        rng = np.random.default_rng([seed, 1])
        frame = history(seed, 0, rows=4000)
        count = rng.poisson(np.where(frame["region"] == "South", 0.7, 1.5))
        opinion = -1.5 * abs(count - 1.2) + rng.logistic(0, 0.5, len(frame))
        frame = frame.assign(grade=count, won=(opinion > np.quantile(opinion, 0.7)) * 1)
        return find_gaps(read_history(frame, POLICY), POLICY).accuses

    assert sum(map(accuses, range(20))) <= 3


def test_the_audit_is_that_of_the_same_file_with_blanks_and_says_so():
    frame = history(0, 0)
    document = audited(frame)
    blank = audited(history(0, np.nan)).audit
    assert document.audit.gaps == blank.gaps
    assert [term.estimate for term in document.audit.terms] == pytest.approx([term.estimate for term in blank.terms])
    assert f"In “Grade”, {(frame['grade'] == 0).sum()} applicants have 0. That may" in page_one(document)["To check"]
    assert page_one(document)["To check"].endswith("enter the real one and audit again.")


def test_a_column_filled_with_one_number_is_not_in_the_history():
    document = audited(history(0, 0).assign(grade=70))
    assert {gap.estimate for gap in document.audit.gaps if gap.controls != "none"} == {None}
    assert "“Grade” is not in the history" in page_one(document)["headline"]
    assert "truly never differs" in page_one(document)["To check"]


def test_a_committees_own_round_raises_no_alarm_at_equal_merit():
    settings = SETTINGS | {"decided_by": "committee", "rule": {"weights": {"grade": 1, "need": 1}}}
    assert "merit_gap" not in acts(decide(history(0, 0), Policy.model_validate(settings)))


@pytest.mark.parametrize("weight", [-2, 0, 0.5, 2])
def test_true_zeros_and_nines_stay(weight):
    rng = np.random.default_rng(0)
    policy = Policy.model_validate(SETTINGS | {"merit": {"grade": {"range": [-1e9, 1e9]}}})
    for kind, draw in ORDINARY.items():
        values = pd.Series(draw(rng, 1000))
        opinion = weight * 3.5 * values.rank(pct=True) + rng.logistic(size=1000)
        frame = history(0, 0, rows=1000).assign(grade=values, won=(opinion.rank(pct=True) > 0.7) * 1)
        assert not without_placeholders(read_history(frame, policy), policy)[1], kind
