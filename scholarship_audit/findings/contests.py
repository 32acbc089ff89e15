"""Who competed with whom: applicants of the same round and the same pool."""

import numpy as np
import pandas as pd

from scholarship_audit.award.scores import merit_standard
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes, Flags, Floats


def round_codes(cohort: Cohort) -> tuple[tuple[str, ...], Codes]:
    """The rounds that occur, and each row's among them. A cohort of one round has no names."""
    return _codes(cohort, "round")


def contest_codes(cohort: Cohort) -> Codes:
    """A number from 0 for each pool of each round."""
    _, rounds = round_codes(cohort)
    pools, codes = _codes(cohort, "pool")
    return np.asarray(pd.factorize(rounds * max(len(pools), 1) + codes, sort=True)[0])


def best_of_each(cohort: Cohort, scores: Floats, winners: Flags) -> Flags:
    """The best scores of each pool of each round, as many as it had winners, and any tied with the last."""
    best = np.zeros(len(cohort), dtype=bool)
    for rows in pd.Series(scores).groupby(contest_codes(cohort)).indices.values():
        best[rows] = merit_standard(scores[rows], int(winners[rows].sum()))
    return best


def contest_parts(cohort: Cohort, policy: Policy) -> dict[str, tuple[tuple[str, ...], Codes]]:
    """The pools and the rounds, each under its column's name, where there are several."""
    both = {policy.budget.pool or "pool": _codes(cohort, "pool"), round_column(policy): round_codes(cohort)}
    return {column: (names, codes) for column, (names, codes) in both.items() if names}


def round_column(policy: Policy) -> str:
    """A history of several files has rounds without a column for them."""
    return policy.applicants.round or "round"


def _codes(cohort: Cohort, fact: str) -> tuple[tuple[str, ...], Codes]:
    if fact not in cohort.facts:
        return (), np.zeros(len(cohort), dtype=np.intp)
    codes, found = pd.factorize(cohort.facts[fact], sort=True, use_na_sentinel=False)
    names = tuple("" if pd.isna(name) else str(name) for name in found)
    return (names if len(names) > 1 else ()), codes
