"""In a small round, the other groups help to compare a group with its reference."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from benchmarks.committees import REFERENCE, WATCHED, decide
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.intake.read import read_history


def deciding(made):
    found = find_gaps(read_history(made.frame, made.policy), made.policy, depth="headline")
    return {gap.group: gap for gap in found.gaps if gap.controls == found.deciding}


def test_the_gaps_are_near_those_of_least_squares_on_every_group_at_once():
    made = decide("logistic", 400, 5, 0)
    frame, rng = made.frame, np.random.default_rng(0)
    frame["won"] = (rng.random(400) < 0.45 + 0.012 * (frame["grade"] - 76) - 0.2 * (frame["region"] == WATCHED)) * 1
    groups = pd.get_dummies(frame["region"], dtype=float).drop(columns=REFERENCE)
    fit = sm.OLS(frame["won"], sm.add_constant(groups.join(frame[["grade", "need"]]))).fit()
    for group, gap in deciding(made).items():
        assert gap.estimate == pytest.approx(fit.params[group], abs=fit.bse[group] / 2)


@pytest.mark.parametrize(("kind", "pool"), [("faculties", "Arts"), ("distant", None), ("pots", None)])
def test_a_bias_against_one_group_is_not_laid_at_the_others(kind, pool):
    cohorts = [deciding(decide(kind, 500, 5, seed, 1.5, pool=pool)) for seed in range(25)]
    assert sum(gaps[WATCHED].verdict == "gap" for gaps in cohorts) >= 20
    assert sum(any(gap.verdict == "gap" for gap in gaps.values() if gap.group != WATCHED) for gaps in cohorts) <= 4
