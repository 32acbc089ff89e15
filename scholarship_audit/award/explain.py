"""One applicant under the rule: their points, whether a score wins, and the smallest change that would."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce

from scholarship_audit.policy.model import Condition, Policy
from scholarship_audit.policy.rule import EXACT, Criterion, Rule, exact
from scholarship_audit.serial import Amount

Value = float | str | None
Values = Mapping[str, Value]
Bounds = tuple[Decimal, Decimal]
# No file holds a larger number.
_LARGEST = Decimal("1e14")


@dataclass(frozen=True)
class Line:
    """What it takes to win. At the `score` itself, a ticket must sort no later than `ticket`, if there is one."""

    score: Decimal
    ticket: str | None = None

    def admits(self, score: Decimal, ticket: str) -> bool:
        return score > self.score or (score == self.score and (self.ticket is None or ticket <= self.ticket))


ANY_SCORE = Line(Decimal("-Infinity"))
NO_SCORE = Line(Decimal("Infinity"))


@dataclass(frozen=True)
class Assessment:
    """`failed` names the conditions that are not met, and `missing` the values that are blank or have no points."""

    points: dict[str, Decimal]
    failed: tuple[str, ...]
    missing: tuple[str, ...]

    @property
    def score(self) -> Decimal | None:
        return None if self.failed or self.missing else reduce(EXACT.add, self.points.values(), Decimal(0))


@dataclass(frozen=True)
class Change:
    """The nearest `value` of one column that wins, all else as it is; None if no value can. A level has no `by`."""

    column: str
    value: Amount | str | None = None
    by: Amount | None = None


def place(score: Decimal, ticket: str) -> tuple[Decimal, str]:
    """A key that sorts applicants as the round ranked them."""
    return score.copy_negate(), ticket


def assess(rule: Rule, conditions: Mapping[str, Condition], values: Values) -> Assessment:
    """One file's points under a rule, and what keeps it from having a score."""
    points = {}
    failed = []
    missing = []
    for column, condition in conditions.items():
        if (value := values.get(column)) is None:
            if "" not in condition.allowed:
                missing.append(column)
        elif not condition.admits(value):
            failed.append(column)
    for criterion in rule.criteria:
        if (found := points_for(criterion, values.get(criterion.column))) is None:
            missing.append(criterion.column)
        else:
            points[criterion.column] = found
    return Assessment(points, tuple(failed), tuple(dict.fromkeys(missing)))


def smallest_changes(
    rule: Rule,
    policy: Policy,
    values: Values,
    wins: Callable[[Decimal], bool],
    decimals: Mapping[str, int],
    severities: Mapping[str, Decimal],
) -> tuple[Change, ...]:
    """By criterion, the least that would make a losing score win. Numbers move in steps of the file's last decimal.

    `severities` has what was taken out of a criterion's mean, which moves the ends of its range by as much.
    """
    assessed = assess(rule, policy.eligibility, values)
    changes = []
    for criterion in rule.criteria:
        rest = EXACT.subtract(assessed.score or 0, assessed.points[criterion.column])

        def enough(value: Decimal | str, criterion: Criterion = criterion, rest: Decimal = rest) -> bool:
            return wins(EXACT.add(rest, criterion.points(value)))

        if criterion.levels is None:
            step = Decimal(1).scaleb(-decimals[criterion.column])
            value = exact(values[criterion.column] or 0)
            bounds = _bounds(criterion, policy, value, step, severities.get(criterion.column, Decimal(0)))
            changes.append(_nearest_number(criterion, bounds, value, step, enough))
        else:
            condition = policy.eligibility.get(criterion.column)
            levels = [one for one in criterion.levels if enough(one) and (not condition or condition.admits(one))]
            changes.append(Change(criterion.column, min(levels, key=criterion.points, default=None)))
    return tuple(changes)


def points_for(criterion: Criterion, value: Value) -> Decimal | None:
    """None for a blank, and for a value that has no points."""
    try:
        return None if value is None else criterion.points(value)
    except (KeyError, ValueError):
        return None


def _nearest_number(
    criterion: Criterion, bounds: Bounds, value: Decimal, step: Decimal, enough: Callable[[Decimal], bool]
) -> Change:
    """Found by trying values on the rule itself, so that caps, logarithms and rounding cannot make it wrong."""
    low, high = bounds
    if criterion.rises:
        steps = range(math.floor(value / step) + 1, math.floor(high / step) + 1)
    else:
        steps = range(math.ceil(value / step) - 1, math.ceil(low / step) - 1, -1)
    found = bisect_left(steps, True, key=lambda n: enough(n * step))
    if found == len(steps):
        return Change(criterion.column)
    return Change(criterion.column, steps[found] * step, steps[found] * step - value)


def _bounds(criterion: Criterion, policy: Policy, value: Decimal, step: Decimal, severity: Decimal) -> Bounds:
    """The values that an eligible applicant can have. Without a range, one that is not negative stays so."""
    low, high = policy.merit[criterion.column].bounds or (Decimal(0) if value >= 0 else -_LARGEST, _LARGEST)
    lows = [low - severity, -_LARGEST]
    highs = [high - severity, _LARGEST]
    if condition := policy.eligibility.get(criterion.column):
        lows += [] if condition.min is None else [condition.min]
        highs += [] if condition.max is None else [condition.max]
    if criterion.logged and criterion.cap is None:
        lows.append(step)
    return max(lows), min(highs)
