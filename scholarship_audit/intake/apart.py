"""Which numbers of a column stand apart from all the rest, as a slip or a code for "missing" does.

What sets a number apart is an empty stretch between it and the rest, never its distance from the average: a long tail
has no such stretch. benchmarks/apart.py measures how often ordinary columns are stopped, and slips caught.
"""

import math

import numpy as np

from scholarship_audit.stats.arrays import Flags, Floats

_FEWEST = 4  # numbers that it takes to show what is usual
_CHANCE = 0.001  # that a tail as long as a Pareto law's leaves such a stretch
_CODES = [10.0**digits - 1 for digits in range(2, 10)]
_NEGATIVE_CODES = [-9.0, -77.0, -88.0, -97.0, -98.0, *(-code for code in _CODES)]
_MONEY = 1000  # no scale of marks is centred this high


def stands_apart(values: Floats) -> Flags:
    """Mark the numbers that stand apart. A blank (NaN) never does, and the order of the rows changes nothing."""
    given = np.sort(values[~np.isnan(values)])
    rest = given
    for find in (_codes, _far_above, _negatives, _far_below, _zeros):
        if len(rest) > _FEWEST and len(found := find(rest)):
            rest = rest[~np.isin(rest, found)]
    if len(rest) == len(given):
        return np.zeros(values.shape, dtype=bool)
    nearest = rest[np.searchsorted(rest, values).clip(max=len(rest) - 1)]
    return np.asarray(~np.isnan(values) & (nearest != values))


def amounts_apart(amounts: Floats) -> Flags:
    """Mark the amounts that stand apart. A programme bounds what it gives, so they are allowed no long tail."""
    given = np.where(amounts > 0, amounts, np.nan)
    ordered = np.sort(given[amounts > 0])
    logs = np.log(ordered)
    # A short list may well lack the amounts in between.
    least = 8 if len(ordered) >= 25 else 25
    leaps = [start for start in _stretches(logs) if ordered[start] >= least * ordered[start - 1]]
    apart = stands_apart(given) | (amounts >= ordered[leaps].min(initial=math.inf))
    return np.asarray(apart & ~np.isin(amounts, _set_amounts(ordered)))


def _set_amounts(ordered: Floats) -> Floats:
    """Amounts that so many share that they are a tier, however far from the others."""
    distinct, counts = np.unique(ordered, return_counts=True)
    return np.asarray(distinct[(counts >= max(4, len(ordered) / 10)) & ~np.isin(distinct, _CODES)])


def _codes(ordered: Floats) -> Floats:
    """99, 999 and the like, clear of every other number; and their negatives, where nothing else is negative."""
    is_code = np.isin(ordered, _CODES + _NEGATIVE_CODES)
    codes: Floats = ordered[is_code]
    others = ordered[~is_code]
    positive = others[others > 0]
    if len(others) < _FEWEST:
        return codes[:0]
    found = (codes < 0) & (others[0] >= -1)
    if len(positive):
        found |= codes > 1.5 * positive[-1]
        found |= (codes > 0) & (codes < positive[0] / 1.5) & (len(positive) >= _FEWEST)
    return np.asarray(codes[found])


def _far_above(ordered: Floats) -> Floats:
    """Numbers several times larger than all the rest."""
    positive = ordered[ordered > 0]
    logs = np.log(positive)
    for start in _stretches(logs):
        is_few = len(logs) - start <= max(2, len(logs) // 50)
        # Many rows together may be a population of their own, such as those who pay foreign fees.
        least = math.log(2 if is_few else 5)
        if logs[start] - logs[start - 1] >= max(least, _longest_stretch(logs[:start])):
            return positive[start:]
    return positive[:0]


def _far_below(ordered: Floats) -> Floats:
    """Numbers several times smaller than all the rest, in a column that does not run down to zero."""
    if ordered[0] < 0:
        return ordered[:0]
    positive = ordered[ordered > 0][::-1]
    logs = -np.log(positive)
    for start in _stretches(logs):
        rest = positive[:start]
        stretch = logs[start] - logs[start - 1]
        # Weak marks and small incomes come close to zero by chance, which is a long way in ratios.
        is_clear = rest[-1] - positive[start] > _spread(rest)
        if stretch >= max(math.log(5 if is_clear else 30), _longest_stretch(logs[:start])):
            return positive[start:]
    return positive[:0]


def _negatives(ordered: Floats) -> Floats:
    """Numbers below zero, in a column that does not reach it; or far below the other negative ones."""
    negative = ordered[ordered < 0]
    rest = ordered[len(negative) :]
    if not len(negative):
        return negative
    if len(negative) <= len(ordered) / 4:
        stretch = rest[0] - negative[-1]
        if stretch > max(_spread(rest), 2 * _step(rest)) or _is_minus_one_a_code(negative, rest):
            return negative
    below_top = ordered[-1] - ordered[::-1]
    return ordered[: len(_far_above(below_top))]


def _is_minus_one_a_code(negative: Floats, rest: Floats) -> bool:
    """A scale that runs through zero thins out on its way to -1. Counts pile up at zero, and amounts stay clear."""
    if negative[0] != -1 or negative[-1] != -1:
        return False
    zeros = np.count_nonzero(rest == 0)
    return bool(rest[0] > 2 or np.median(rest) > 20 or zeros > 5 * len(negative))


def _zeros(ordered: Floats) -> Floats:
    """A few zeros among marks that all lie far from zero. Among sums of money, a zero is always plausible."""
    zeros: Floats = ordered[ordered == 0]
    rest = ordered[len(zeros) :]
    if ordered[0] != 0 or len(zeros) > max(2, len(ordered) / 10) or len(rest) < _FEWEST:
        return zeros[:0]
    is_far = rest[0] > max(_spread(rest), 3 * _step(rest))
    return zeros if is_far and np.median(rest) < _MONEY else zeros[:0]


def _stretches(logs: Floats) -> list[int]:
    """Where a number is at least twice the one before, with most of the column behind it."""
    starts = np.flatnonzero(np.diff(logs) >= math.log(2)) + 1
    return [int(start) for start in starts if start >= max(_FEWEST, len(logs) / 2)]


def _longest_stretch(logs: Floats) -> float:
    """The longest empty stretch that could follow these ascending logarithms by chance.

    The mean excess of the top m over the next is Hill's (1975) estimate of a Pareto tail's scale. In units of it, the
    stretch to one more value exceeds t with a chance of (1 + t / m) ** -m.
    """
    # A long look is the steadier. A short one sees a scale that ends abruptly, as marks do.
    tops = (min(len(logs) - 1, max(8, len(logs) // part), 100) for part in (2, 6))
    by_chance = min(float(np.sum(logs[-m:] - logs[-m - 1]) * (_CHANCE ** (-1 / m) - 1)) for m in tops)
    # Ties hide a tail: counts and set amounts move in steps, and may skip one or two.
    steps = np.diff(np.unique(logs)[-4:])
    by_steps = 3 * float(steps.mean()) if len(steps) else math.inf
    return max(min(by_chance, 4 * float(logs[-1] - logs[0])), min(by_steps, math.log(9)))


def _spread(values: Floats) -> float:
    """The width of the middle nine tenths, with an allowance for how little a short column shows."""
    low, high = np.quantile(values, [0.05, 0.95])
    return float(high - low) * (1 + 8 / len(values))


def _step(values: Floats) -> float:
    """The smallest difference between two numbers. Infinite if they are all the same, as in a column of yes and no."""
    return float(np.diff(np.unique(values)).min(initial=math.inf))
