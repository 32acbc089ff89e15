"""What was known at each stage. An interview mark exists only for those who were shortlisted."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.stages import NOT_KNOWN, PASSED_ALL
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Flags

# A column comes after a stage if those who stopped there have it under this share as often as those who went on.
_STRAY_SHARE = 0.25
_FEWEST_ZEROS = 5


def past_stage(cohort: Cohort, number: int) -> Flags:
    """Who is known to have passed this stage, counted from 1. Past 0 is everybody whose stages are known."""
    stopped = cohort.facts["stopped_at"].to_numpy()
    return np.asarray(cohort.active & ((stopped == PASSED_ALL) | (stopped > number)))


def not_known(cohort: Cohort) -> Flags:
    """Those in the competition of whom a history does not say how far they came."""
    return np.asarray(cohort.active & (cohort.facts["stopped_at"] == NOT_KNOWN))


def later_columns(cohort: Cohort, policy: Policy) -> dict[str, int]:
    """Each merit or context column that is only filled in after a stage, with that stage's number."""
    if not policy.stages:
        return {}
    names = [name for name in policy.columns if name in cohort.values]
    numbers = {name: _filled_after(cohort, name, len(policy.stages)) for name in names}
    return {name: number for name, number in numbers.items() if number}


def assessed(cohort: Cohort, policy: Policy) -> Cohort:
    """The same rows, with only those in the competition who came far enough for every column to be filled in."""
    later = later_columns(cohort, policy)
    if not later:
        return cohort
    stopped_short = cohort.active & ~past_stage(cohort, max(later.values()))
    standing = cohort.facts["standing"].mask(stopped_short, "ignored")
    return replace(cohort, facts=cohort.facts.assign(standing=standing))


def _filled_after(cohort: Cohort, name: str, stages: int) -> int:
    """The last of the opening stages at which those who stopped lack the column; 0 if it is there from the start."""
    cells = cohort.values[name]
    last = 0
    for number in range(1, stages + 1):
        went_on = past_stage(cohort, number)
        stopped = past_stage(cohort, number - 1) & ~went_on
        if not stopped.any():
            continue
        if not went_on.any() or not _is_lacking(cells[stopped], cells[went_on]):
            break
        last = number
    return last


def _is_lacking(stopped: "pd.Series[float]", went_on: "pd.Series[float]") -> bool:
    filled = stopped.notna()
    # A sheet's formula gives 0 for an interview that never took place.
    zeros = stopped == 0
    if zeros.sum() >= _FEWEST_ZEROS and went_on.nunique() > 2 and (went_on == 0).mean() < 0.05:
        filled &= ~zeros
    return bool(filled.mean() < _STRAY_SHARE * went_on.notna().mean())
