"""Numbers typed in a merit column in place of a blank, such as 0, 60 or the average for a grade that was not kept.

The committee saw the real grade. Taken at its word, the file would set the weak and the strong side by side as equals,
and a fair committee would seem to favour whichever group is the stronger.
"""

from dataclasses import replace
from decimal import Decimal

import numpy as np
from scipy.special import logit

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Merit, Policy
from scholarship_audit.results.audit import Placeholder
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.rates import mid_p

_NINES = [10**digits - 1 for digits in range(1, 10)]
_YES_OR_NO = (Decimal(0), Decimal(1))
_FEWEST_HOLDERS = 10
# Fewer applicants may well all have the same value.
_FEWEST_FOR_CONSTANT = 30
# A value is at an end of its column if at most this share of the others lie beyond it.
_BEYOND = 0.02
# On a scale of so many values, a heap has this share of the rows, and so many times the rows of another value.
_FINE_SCALE = 15
_HEAP_SHARE = 0.05
_HEAPED = 3
# Differences in the log-odds of winning.
_LARGE = np.log(3)
_CLEAR = np.log(2)
_SLIGHT = np.log(1.3)
_BY_CHANCE = 0.001


def without_placeholders(cohort: Cohort, policy: Policy) -> tuple[Cohort, tuple[Placeholder, ...]]:
    """The decided cohort with a blank for each placeholder, and those that were found."""
    found: list[Placeholder] = []
    for name, merit in policy.merit.items():
        if merit.is_category or name not in cohort.values:
            continue
        values = cohort.values[name].to_numpy(dtype=float)
        known = cohort.active & ~np.isnan(values)
        false, unsettled = _doubted(values[known], cohort.awarded[known])
        if _is_filled_with_one(values, merit):
            false = [float(values[0])]
        if unsettled:
            cohort = replace(cohort, set_aside=cohort.set_aside | {name: np.isin(values, unsettled)})
        if doubted := false + unsettled:
            found += [Placeholder(column=name, value=one, n=int((values[known] == one).sum())) for one in doubted]
            blanked = np.where(np.isin(values, doubted), np.nan, values)
            cohort = replace(cohort, values=cohort.values.assign(**{name: blanked}))
    return cohort, tuple(found)


def _is_filled_with_one(values: Floats, merit: Merit) -> bool:
    """Whether every row has the same number. Everybody may give the same answer to a yes or no."""
    if len(values) < _FEWEST_FOR_CONSTANT or np.ptp(values) != 0:
        return False
    return bool(values[0] != 1 and merit.range != _YES_OR_NO)


def _doubted(values: Floats, awarded: Flags) -> tuple[list[float], list[float]]:
    """The codes for "missing" and the heaps that decisions show to be false; and those that they only put in doubt."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        return [], []
    share_below = (counts.cumsum() - counts) / (len(values) - counts)
    at_an_end = np.minimum(share_below, 1 - share_below) <= _BEYOND
    many = counts >= _FEWEST_HOLDERS
    codes = many & at_an_end & ((distinct <= 0) | np.isin(distinct, _NINES))

    stands_out = counts >= _HEAPED * np.maximum(np.r_[0, counts[:-1]], np.r_[counts[1:], 0])
    heaps = many & stands_out & (counts >= _HEAP_SHARE * len(values)) & (len(distinct) >= _FINE_SCALE)
    towering = heaps & ~at_an_end & (counts >= _HEAPED * np.sort(counts)[-2])

    belied = np.isin(distinct, [one for one in distinct[codes | heaps] if _is_belied(one, values, awarded)])
    mixed = np.isin(distinct, [one for one in distinct[towering] if _fares_as_a_mix(one, values, awarded)])
    # A 0 that is about as common as a 1 may be true, of a committee that prefers a middling number.
    false = belied & stands_out
    return distinct[false].tolist(), distinct[(belied | mixed) & ~false].tolist()


def _is_belied(value: float, values: Floats, awarded: Flags) -> bool:
    """Whether decisions follow the column, yet those with this value fared more like the rest than like the nearest.

    A true value, such as no hours worked, fares like those next to it; at a pass mark, like those on one side.
    """
    holders = values == value
    distance = np.abs(values - value)
    near = ~holders & (distance <= np.quantile(distance[~holders], 0.25))
    far = ~holders & ~near
    if not far.any():
        return False
    trend = _advantage(far, near, awarded)
    if abs(trend) < _LARGE or np.sign(trend) * _advantage(holders, near, awarded) < _CLEAR:
        return False
    for side in (near & (values < value), near & (values > value)):
        if side.sum() >= _FEWEST_HOLDERS and np.sign(trend) * _advantage(holders, side, awarded) < _SLIGHT:
            return False
    return mid_p(awarded[holders].sum(), holders.sum(), awarded[near].sum(), near.sum()) < _BY_CHANCE


def _fares_as_a_mix(value: float, values: Floats, awarded: Flags) -> bool:
    """Whether decisions follow the column, and those with this value fared as a mix of all the others would."""
    holders = values == value
    upper = values > np.median(values[~holders])
    counts_for_something = abs(_advantage(~holders & upper, ~holders & ~upper, awarded)) >= _CLEAR
    return bool(counts_for_something and abs(_advantage(holders, ~holders, awarded)) < _CLEAR)


def _advantage(some: Flags, others: Flags, awarded: Flags) -> float:
    """The log of the ratio of their odds of winning."""
    own, theirs = (logit((awarded[rows].sum() + 0.5) / (rows.sum() + 1)) for rows in (some, others))
    return float(own - theirs)
