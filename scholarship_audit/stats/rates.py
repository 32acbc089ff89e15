"""Intervals and tests for shares. Counts broadcast against each other, and what is undefined is NaN."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, gammaln

from scholarship_audit.stats.arrays import Z95, Floats


def share(count: ArrayLike, total: ArrayLike) -> Floats:
    return np.asarray(np.asarray(count) / np.where(np.asarray(total) > 0, total, np.nan), dtype=float)


def wilson(count: ArrayLike, total: ArrayLike, z: float = Z95) -> tuple[Floats, Floats]:
    """Wilson's score interval for count / total."""
    rate = share(count, total)
    pull = share(z * z, total)
    centre = rate + pull / 2
    half = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return np.where(rate == 0, 0, (centre - half) / (1 + pull)), np.where(rate == 1, 1, (centre + half) / (1 + pull))


def newcombe(
    count: ArrayLike, total: ArrayLike, other_count: ArrayLike, other_total: ArrayLike, z: float = Z95
) -> tuple[Floats, Floats]:
    """Newcombe's (1998) hybrid score interval for the first share minus the other."""
    rate = share(count, total)
    other = share(other_count, other_total)
    low, high = wilson(count, total, z)
    other_low, other_high = wilson(other_count, other_total, z)
    gap = rate - other
    return gap - np.hypot(rate - low, other_high - other), gap + np.hypot(high - rate, other - other_low)


def ratio_interval(
    count: ArrayLike, total: ArrayLike, other_count: ArrayLike, other_total: ArrayLike, z: float = Z95
) -> tuple[Floats, Floats]:
    """The interval for the first share over the other, from their Wilson intervals (Donner and Zou, 2012)."""
    rate = share(count, total)
    other = share(other_count, other_total)
    low, high = wilson(count, total, z)
    other_low, other_high = wilson(other_count, other_total, z)
    with np.errstate(divide="ignore", invalid="ignore"):
        below = np.where(rate > 0, np.hypot(np.log(rate / low), np.log(other_high / other)), 0)
        above = np.hypot(np.log(high / rate), np.log(other / other_low))
        ratio = np.where(other > 0, rate / other, np.nan)
        return ratio * np.exp(-below), np.where((rate == 0) & (other > 0), high / other, ratio * np.exp(above))


def mid_p(count: float, total: float, other_count: float, other_total: float) -> float:
    """Fisher's exact test of equal shares, two-sided, counting half of the observed table's probability."""
    wins, losses, other_wins, other_losses = (
        round(n) for n in (count, total - count, other_count, other_total - other_count)
    )
    size = wins + losses
    other_size = other_wins + other_losses
    all_wins = wins + other_wins
    if not size or not other_size:
        return math.nan
    # Tables further than this from the expected one have no probability that a float could add.
    expected = all_wins * size // (size + other_size)
    reach = 10 * math.isqrt(min(size, other_size, all_wins)) + 10
    k = np.arange(max(0, all_wins - other_size, expected - reach), min(size, all_wins, expected + reach) + 1)
    log_odds = -(gammaln(k + 1) + gammaln(size - k + 1) + gammaln(all_wins - k + 1))
    log_odds -= gammaln(other_size - all_wins + k + 1)
    mass = np.exp(log_odds - log_odds.max())
    return float(min(1, (2 * min(mass[k < wins].sum(), mass[k > wins].sum()) + mass[k == wins].sum()) / mass.sum()))


def cochran_q(estimates: Floats, errors: Floats) -> float:
    """The p-value of Cochran's test that independent estimates are all of one thing."""
    if len(estimates) < 2:
        return math.nan
    weights = errors**-2
    common = weights @ estimates / weights.sum()
    return float(chdtrc(len(estimates) - 1, weights @ (estimates - common) ** 2))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values. NaN is no test: it stays NaN, and does not count against the others."""
    p = np.asarray(p_values, dtype=float)
    tests = int(np.count_nonzero(~np.isnan(p)))
    order = np.argsort(p)[:tests]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(tests, 0, -1)))
    return adjusted
