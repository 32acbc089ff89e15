"""A decided round in totals: `allocation` in results.json."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from scholarship_audit.policy.funds import GENERAL
from scholarship_audit.policy.names import reference_among
from scholarship_audit.policy.rule import Criterion, Exact, Rule
from scholarship_audit.results.funds import FundsAllocation
from scholarship_audit.serial import OPTIONAL, Amount, Real

Breach = Literal["too_many", "too_few", "pool", "money", "pool_money"]


@dataclass(frozen=True)
class Pool:
    """`cutoff` is the fixed one, or the lowest score that the rule picks. A lottery gave `tied_awarded` of `tied`.

    `spent` is only counted where the pool has its own `money`. Of the `eligible`, so many `stopped` at a stage.
    """

    pool: str | None
    eligible: int
    places: int | None
    awarded: int
    cutoff: Exact | None
    tied: int
    tied_awarded: int
    money: Annotated[Amount | None, OPTIONAL] = None
    spent: Annotated[Amount, OPTIONAL] = Decimal(0)
    stopped: Annotated[int, OPTIONAL] = 0

    @property
    def ranked(self) -> int:
        return self.eligible - self.stopped


@dataclass(frozen=True)
class GroupAwards:
    """`n` counts those in the competition, and `advised` those whom the rule picks."""

    column: str
    group: str
    reference: bool
    n: int
    awarded: int
    advised: int
    rate: float | None
    low: float | None
    high: float | None
    amount: Amount | None
    withdrawn: int
    ineligible: int

    @property
    def refused(self) -> int:
        """Who has a refusal to appeal against."""
        return self.n - self.awarded + self.ineligible


@dataclass(frozen=True)
class Worth:
    """A criterion's `spread` in points between its 10th and 90th percentiles, and how many awards it `decides`."""

    column: str
    spread: Real
    decides: Annotated[int, Field(alias="hang")]


@dataclass(frozen=True)
class TierAwards:
    amount: Amount
    awards: int


@dataclass(frozen=True)
class Allocation:
    """`passed_over` were picked by the rule but not by the committee, and `preferred` the other way round.

    With many `funds`, the counts are of people, of whom one may hold several awards, and there is no one cut-off.
    """

    applicants: int
    eligible: int
    withdrawn: int
    ineligible: int
    awarded: int
    alternates: int
    rate: float | None
    places: int | None
    spent: Amount | None
    within_budget: bool
    breaches: tuple[Breach, ...]
    decided_by: Literal["rule", "committee"]
    passed_over: int
    preferred: int
    lottery: int
    weights: dict[str, Amount | dict[str, Amount]]
    cutoff: Amount | None
    rule: Rule
    pools: tuple[Pool, ...]
    tiers: tuple[TierAwards, ...]
    worth: tuple[Worth, ...]
    groups: tuple[GroupAwards, ...]
    funds: Annotated[FundsAllocation | None, OPTIONAL] = None

    @property
    def rules(self) -> dict[str, Rule]:
        """By name, those that rank for some fund. The general rule has no name, and comes first."""
        if self.funds is None:
            return {GENERAL: self.rule}
        is_general = any(fund.terms.rule == GENERAL for fund in self.funds.funds)
        return ({GENERAL: self.rule} if is_general else {}) | self.funds.rules

    @property
    def criteria(self) -> list[Criterion]:
        """Those of all the `rules`, in which a column may recur."""
        return [criterion for rule in self.rules.values() for criterion in rule.criteria]

    @property
    def references(self) -> dict[str, str]:
        """The group that each column's others are compared with."""
        sizes: dict[str, dict[str, int]] = {}
        for row in self.groups:
            sizes.setdefault(row.column, {})[row.group] = row.n
        return {column: reference_among(own) for column, own in sizes.items()}
