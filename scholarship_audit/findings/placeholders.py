"""Numbers typed in a merit column in place of a blank, such as 0, 99 or the average for a grade that was not kept.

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
# Odds ratios of winning: of the nearest quarter of the column against the rest, and against those who hold the value.
_COLUMN_COUNTS = 3
_HOLDERS_DIFFER = 2
_BY_CHANCE = 0.001
# On a scale of so many values, an average that was typed in is so many times as common as any other.
_FINE_SCALE = 15
_HEAPED = 3


def without_placeholders(cohort: Cohort, policy: Policy) -> tuple[Cohort, tuple[Placeholder, ...]]:
    """The decided cohort with a blank for each placeholder, and those that were found."""
    found: list[Placeholder] = []
    for name, merit in policy.merit.items():
        if merit.is_category or name not in cohort.values:
            continue
        values = cohort.values[name].to_numpy(dtype=float)
        known = cohort.active & ~np.isnan(values)
        if _is_filled_with_one(values, merit):
            doubted = [float(values[0])]
        else:
            doubted = _belied_codes(values[known], cohort.awarded[known]) + _typed_average(values[known])
        if doubted:
            found += [Placeholder(column=name, value=one, n=int((values[known] == one).sum())) for one in doubted]
            blanked = np.where(np.isin(values, doubted), np.nan, values)
            cohort = replace(cohort, values=cohort.values.assign(**{name: blanked}))
    return cohort, tuple(found)


def _is_filled_with_one(values: Floats, merit: Merit) -> bool:
    """Whether every row has the same number. Everybody may give the same answer to a yes or no."""
    if len(values) < _FEWEST_FOR_CONSTANT or np.ptp(values) != 0:
        return False
    return bool(values[0] != 1 and merit.range != _YES_OR_NO)


def _typed_average(values: Floats) -> list[float]:
    """The commonest value, if it is in the middle of the column and far commoner than any other."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < _FINE_SCALE:
        return []
    second, first = np.argsort(counts)[-2:]
    share_below = counts[:first].sum() / (len(values) - counts[first])
    is_heaped = counts[first] >= max(_FEWEST_HOLDERS, _HEAPED * counts[second])
    return [float(distinct[first])] if is_heaped and 1 / 3 < share_below < 2 / 3 else []


def _belied_codes(values: Floats, awarded: Flags) -> list[float]:
    """The usual codes for "missing" that many applicants hold, and that their decisions contradict."""
    codes, counts = np.unique(values[(values <= 0) | np.isin(values, _NINES)], return_counts=True)
    return [code for code in codes[counts >= _FEWEST_HOLDERS].tolist() if _is_belied(code, values, awarded)]


def _is_belied(code: float, values: Floats, awarded: Flags) -> bool:
    """Whether decisions follow the column, yet those at its very end fared more like the rest than like the nearest.

    A true 0, such as no hours worked, fares no better than the values next to it.
    """
    holders = values == code
    others = values[~holders]
    if not len(others) or min(np.mean(others < code), np.mean(others > code)) > _BEYOND:
        return False
    distance = np.abs(values - code)
    near = ~holders & (distance <= np.quantile(distance[~holders], 0.25))
    far = ~holders & ~near
    if not far.any():
        return False
    trend = _log_odds(awarded[far]) - _log_odds(awarded[near])
    departure = (_log_odds(awarded[holders]) - _log_odds(awarded[near])) * np.sign(trend)
    if abs(trend) < np.log(_COLUMN_COUNTS) or departure < np.log(_HOLDERS_DIFFER):
        return False
    return mid_p(awarded[holders].sum(), holders.sum(), awarded[near].sum(), near.sum()) < _BY_CHANCE


def _log_odds(awarded: Flags) -> float:
    return float(logit((awarded.sum() + 0.5) / (len(awarded) + 1)))
