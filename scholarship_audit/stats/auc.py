"""The area under the ROC curve: how often a member of one set scores above a member of another."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scholarship_audit.stats.arrays import Z95, Codes
from scholarship_audit.stats.rates import wilson


@dataclass(frozen=True)
class Area:
    """`z` is the Mann-Whitney statistic against an area of a half."""

    auc: float
    low: float
    high: float
    z: float


def auc(scores: ArrayLike, members: ArrayLike) -> Area:
    """Ties count for a half. Everything is NaN unless there are both members and others."""
    distinct, ranks = np.unique(np.asarray(scores), return_inverse=True)
    inside = np.asarray(members, dtype=bool)
    return auc_of_tallies(*(np.bincount(ranks[side], minlength=len(distinct)) for side in (inside, ~inside)))


def auc_of_tallies(members: Codes, others: Codes) -> Area:
    """From how many of each set have each distinct score, lowest score first."""
    m = int(members.sum())
    n = int(others.sum())
    if not m or not n:
        return Area(math.nan, math.nan, math.nan, math.nan)
    beaten = (np.cumsum(others) - others / 2) / n
    beating = 1 - (np.cumsum(members) - members / 2) / m
    area = min(1.0, float(members @ beaten) / m)
    # DeLong's variance, as the number of trials that would give it, so that the interval stays inside 0 to 1.
    variance = members @ (beaten - area) ** 2 / (m * max(m - 1, 1))
    variance += others @ (beating - area) ** 2 / (n * max(n - 1, 1))
    trials = area * (1 - area) / variance if variance > 1e-18 else min(m, n)
    low, high = wilson(area * max(trials, 1), max(trials, 1), Z95)
    tied = (members + others).astype(float)
    by_chance = (m + n + 1 - (tied**3 - tied).sum() / ((m + n) * (m + n - 1))) / (12 * m * n)
    z = (area - 0.5) / math.sqrt(by_chance) if by_chance > 1e-15 else 0.0
    return Area(area, float(low), float(high), z)
