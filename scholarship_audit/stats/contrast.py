"""The difference in an outcome between two groups, among rows that are alike (Robinson, 1988; Shah and Peters, 2020).

Both membership and outcome are predicted from what is held equal, and the two residuals are regressed on each other.
The result is right if either prediction is, and counts each row as far as the other group has rows like it.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from scholarship_audit.stats.arrays import Z95, Codes, Flags, Floats
from scholarship_audit.stats.clusters import design_effect
from scholarship_audit.stats.rates import wilson

# A sum of squared membership residuals under this is less than one pair of comparable rows.
_LEAST_OVERLAP = 0.25
_LEAST_FREEDOM = 0.1
_MOST_SKEW = 0.5

# What each row adds to a sum, or the sum itself.
Sum = TypeVar("Sum")


@dataclass(frozen=True)
class Contrast:
    """A difference, with its standard error and 95% interval. NaN is undefined.

    `level` is the group's own mean among the rows compared. They tell as much as `size` independent differences.
    """

    estimate: float = math.nan
    error: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p_value: float = math.nan
    level: float = math.nan
    size: float = 0

    @property
    def is_measured(self) -> bool:
        return not math.isnan(self.estimate)

    @property
    def least(self) -> float:
        """The size of the smallest difference in the interval."""
        return max(self.low, -self.high, 0)

    @property
    def most(self) -> float:
        """The size of the largest."""
        return max(self.high, -self.low)


class _Sums(NamedTuple, Generic[Sum]):
    """`pull` over `overlap` is the difference. Were it zero, the pull's variance would be `observed` or `modelled`.

    `third_moment` is the pull's too. `cross` and `overlap_squares` give the observed variance at any other difference.
    `own` sums the members' weights.
    """

    pull: Sum
    overlap: Sum
    observed: Sum
    observed_squares: Sum
    modelled: Sum
    third_moment: Sum
    cross: Sum
    overlap_squares: Sum
    own: Sum
    own_squares: Sum
    own_outcome: Sum


@dataclass(frozen=True)
class Residuals:
    """A value per row, which stands for `weights` rows. The `outcome` is from 0 to 1, and `expected` predicts it.

    `apart` is membership less its prediction, and 0 outside the two groups. `influence` is the part of that which the
    prediction of the outcome could not follow. `leverage` is as `FlexibleFit.leverage` gives it.
    """

    member: Flags
    apart: Floats
    influence: Floats
    outcome: Floats
    expected: Floats
    leverage: tuple[Floats, Floats]
    weights: Floats
    people: Codes | None

    def whole(self) -> Contrast:
        return self._contrast(_Sums(*(float(term.sum()) for term in self._terms)))

    def within(self, parts: Codes, count: int) -> list[Contrast]:
        """The difference within each of `count` parts, which the two predictions must have held equal.

        There is none in a part where everyone has the same outcome.
        """
        sums = np.array([np.bincount(parts, term, count) for term in self._terms])
        lowest = np.ones(count)
        highest = np.zeros(count)
        compared = self.apart != 0
        np.minimum.at(lowest, parts[compared], self.outcome[compared])
        np.maximum.at(highest, parts[compared], self.outcome[compared])
        found = zip(sums.T.tolist(), lowest < highest, strict=True)
        return [self._contrast(_Sums(*part)) if varies else Contrast() for part, varies in found]

    @cached_property
    def _errors(self) -> Floats:
        """What each row adds to the error of the difference."""
        return self.weights * self.influence * (self.outcome - self.expected)

    @cached_property
    def _weighting(self) -> float:
        """The factor by which the weights raise the variance. Squaring them would not do: they go with the outcome."""
        return _ratio(self._errors**2, self._errors**2 / self.weights)

    @cached_property
    def _clustering(self) -> float:
        """The factor for people seen more than once, whose rows also draw the fit after them together."""
        effect = design_effect(self._errors - self._errors.mean(), self.people)
        if effect == 1:
            return effect
        leverage = min(_ratio(self._errors**2 * self.leverage[1], self._errors**2), 0.5 / effect)
        return effect * (1 - leverage) / (1 - leverage * effect)

    @cached_property
    def _terms(self) -> _Sums[Floats]:
        free = np.maximum(1 - sum(self.leverage), _LEAST_FREEDOM)
        overlap = self.weights * self.apart**2
        observed = self._errors**2 / free
        own = self.weights * self.member * self.apart
        modelled = self.weights * self.influence**2 * self._variance(free) * self._weighting
        return _Sums(
            pull=self.weights * self.apart * (self.outcome - self.expected),
            overlap=overlap,
            observed=observed,
            observed_squares=observed**2,
            modelled=modelled,
            third_moment=modelled * self.influence * (1 - 2 * self.expected),
            cross=self._errors * overlap / free,
            overlap_squares=overlap**2 / free,
            own=own,
            own_squares=own**2,
            own_outcome=own * self.outcome,
        )

    def _variance(self, free: Floats) -> Floats:
        """Each outcome's variance if the groups do not differ. A share varies less than a yes or no."""
        # A fit understates it by the leverage. The ridge makes up for about half of the slopes' part.
        by_level, by_slopes = self.leverage
        variance: Floats = self.expected * (1 - self.expected) / np.maximum(1 - by_level - by_slopes / 2, free)
        if ((self.outcome == 0) | (self.outcome == 1)).all():
            return variance
        return variance * _ratio(self.weights * (self.outcome - self.expected) ** 2 / free, self.weights * variance)

    def _contrast(self, sums: _Sums[float]) -> Contrast:
        if sums.overlap < _LEAST_OVERLAP or sums.own <= 0:
            return Contrast()
        estimate = min(max(sums.pull / sums.overlap, -1), 1)
        at_estimate = sums.observed - 2 * estimate * sums.cross + estimate**2 * sums.overlap_squares
        floor = _discounted(sums.observed, math.sqrt(sums.observed_squares), at_estimate)
        variance = max(sums.modelled, floor, 1e-12)
        error = math.sqrt(variance * self._clustering) / sums.overlap
        error *= _skew_factor(estimate / error, sums.third_moment / variance**1.5)
        size = sums.overlap / (self._weighting * self._clustering)
        members = sums.own**2 / sums.own_squares / self._clustering
        low, high = _interval(estimate, _reach(estimate, error, at_estimate / variance), members)
        return Contrast(
            estimate=estimate,
            error=error,
            low=low,
            high=high,
            p_value=math.erfc(abs(estimate) / error / math.sqrt(2)),
            level=sums.own_outcome / sums.own,
            size=size,
        )


def _discounted(observed: float, error: float, at_estimate: float) -> float:
    """The observed variance, less most of its standard error, and less what the difference itself accounts for.

    It needs no model, so it is a floor under the modelled one; but the larger of two noisy figures would waste power.
    Enough is kept that no finding can rest on one or two decisions.
    """
    if not observed:
        return 0
    return (observed - error + error**2 / (2 * observed)) * min(at_estimate / observed, 1)


def _skew_factor(z: float, skew: float) -> float:
    """The factor on a standard error that makes a normal test right for a skewed sum (Wilson and Hilferty, 1931).

    Where awards are rare, five too many is less surprising than five too few.
    """
    if abs(z) <= 1 or abs(skew) < 1e-6:
        return 1
    skew = min(max(skew, -_MOST_SKEW), _MOST_SKEW)
    # Past the point at which a count would be zero, the tail is taken to thin no further.
    z = math.copysign(min(abs(z), 1.5 / abs(skew)), z)
    return z / (6 / skew * (math.cbrt(1 + skew * z / 2) - 1) + skew / 6)


def _ratio(top: Floats, bottom: Floats) -> float:
    return float(top.sum() / bottom.sum()) if bottom.sum() > 0 else 1


def _reach(estimate: float, error: float, variance_ratio: float) -> float:
    """Half the width of a score interval, which leaves out zero exactly when the test rejects it.

    `error` is for no difference. A real one explains part of that, and leaves `variance_ratio` of the variance.
    """
    if abs(estimate) <= Z95 * error:
        return Z95 * error
    left = min(max(variance_ratio, 0.5), 1)
    return Z95 * error * math.sqrt(left / (1 - (1 - left) * (Z95 * error / estimate) ** 2))


def _interval(estimate: float, reach: float, members: float) -> tuple[float, float]:
    """The interval, widened to what so few members could have missed.

    A gap of one in twenty turns one decision in twenty, and a small group may well show none of them.
    """
    distance = abs(estimate)
    far = max(distance + reach, float(wilson(distance * members, members)[1]))
    near = distance - reach
    if near <= 0:
        near = min(near, distance - Z95**2 / (members + Z95**2))
    near = max(near, -1)
    far = min(far, 1)
    return (near, far) if estimate >= 0 else (-far, -near)
