"""The published rule: points for one applicant, in exact decimal arithmetic."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cached_property, reduce
from typing import Annotated, Literal, Self

from pydantic import PlainSerializer

from scholarship_audit.policy.model import Merit, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.policy.shares import earned, scale_of
from scholarship_audit.serial import OPTIONAL

# Far more digits than a weight times a spreadsheet's value can have, so that nothing is ever rounded.
EXACT = Context(prec=200)
FOUR_DECIMALS = Decimal("0.0001")
Origin = Literal["declared", "learned", "adopted"]
Weight = Decimal | dict[str, Decimal]
CellValue = float | Decimal | str


def exact(value: CellValue) -> Decimal:
    """A number as it was typed: a float's shortest spelling is the one that it was read from."""
    return Decimal(str(value))


def written(number: Decimal) -> str:
    """A decimal without an exponent or trailing zeros."""
    return f"{number.normalize(EXACT):f}" if number else "0"


# A number that JSON holds as text, so that it stays exact.
Exact = Annotated[Decimal, PlainSerializer(written, when_used="json")]


@dataclass(frozen=True)
class Criterion:
    """Points are `weight` times the counted value: a level's points, or the value capped and then logged to base 2.

    With a `scale`, `weight` is a share of 100 instead, earned from the scale's first end to its second.
    """

    column: str
    weight: Exact
    levels: dict[str, Exact] | None = field(default=None, hash=False)
    logged: bool = False
    cap: Exact | None = None
    better: Literal["higher", "lower"] = "higher"
    scale: Annotated[tuple[Exact, Exact] | None, OPTIONAL] = None

    @classmethod
    def of(cls, column: str, merit: Merit, weight: Weight) -> Self:
        if isinstance(weight, dict):
            return cls(column, weight=Decimal(1), levels=weight)
        logged = merit.transform == "log"
        return cls(column, weight, levels=merit.points or None, logged=logged, cap=merit.cap, better=merit.better)

    @classmethod
    def of_share(cls, column: str, merit: Merit, share: Decimal) -> Self:
        return replace(cls.of(column, merit, share), scale=scale_of(merit) if share else None)

    @property
    def rises(self) -> bool:
        """Whether a larger value earns more."""
        return self.scale[1] > self.scale[0] if self.scale else self.weight > 0

    @cached_property
    def _by_key(self) -> dict[str, Decimal]:
        return {level_key(level): points for level, points in (self.levels or {}).items()}

    def measured(self, value: CellValue) -> Decimal:
        """A level's own points, or a number within its cap.

        Raises KeyError for a level without points, and ValueError for a logged value that is not positive.
        """
        if self.levels is not None:
            return self._by_key[level_key(str(value))]
        number = exact(value)
        if self.cap is not None:
            number = min(number, self.cap) if self.better == "higher" else max(number, self.cap)
        if self.logged and number <= 0:
            raise ValueError(f"{number} has no logarithm")
        return number

    def counted(self, value: CellValue) -> Decimal:
        """What a weight multiplies."""
        number = self.measured(value)
        return Decimal(math.log2(number)).quantize(FOUR_DECIMALS, ROUND_HALF_UP) if self.logged else number

    def points(self, value: CellValue) -> Decimal:
        if self.scale:
            return earned(self.weight, self.measured(value), self.scale, logged=self.logged)
        return EXACT.multiply(self.weight, self.counted(value))


@dataclass(frozen=True)
class Rule:
    """A score is the sum of the points of its `criteria`.

    `unused` names the merit columns whose learned weight ran against their `better`, or could not be learned.
    """

    criteria: tuple[Criterion, ...]
    origin: Origin
    unused: tuple[str, ...] = ()

    @property
    def has_shares(self) -> bool:
        """Whether its scores are out of 100."""
        return any(criterion.scale for criterion in self.criteria)

    def points(self, values: Mapping[str, CellValue]) -> dict[str, Decimal]:
        return {criterion.column: criterion.points(values[criterion.column]) for criterion in self.criteria}

    def score(self, values: Mapping[str, CellValue]) -> Decimal:
        return reduce(EXACT.add, self.points(values).values(), Decimal(0))

    def suits(self, policy: Policy) -> bool:
        """Whether a policy still has the merit columns that this rule was made for, and counts them the same way."""
        if {c.column for c in self.criteria} | set(self.unused) != set(policy.merit):
            return False
        return all(one == self._remade(one, policy.merit[one.column]) for one in self.criteria)

    def _remade(self, criterion: Criterion, merit: Merit) -> Criterion:
        """A criterion with the weight that it has, and all else as a policy says."""
        if merit.is_category and not merit.points:
            return Criterion.of(criterion.column, merit, criterion.levels or {})
        make = Criterion.of_share if self.has_shares or merit.scale else Criterion.of
        return make(criterion.column, merit, criterion.weight)
