"""Many funds, one pile of applications: the order in which funds choose, and the caps on what one applicant holds."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import filterfalse, repeat
from typing import Literal, Self

from scholarship_audit.award.allocator import Purse, winners
from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.explain import Value
from scholarship_audit.award.fund import Fund
from scholarship_audit.policy.model import Funds
from scholarship_audit.policy.names import fold
from scholarship_audit.policy.rule import exact

Cap = Literal["awards", "money"]


def cap_in_the_way(caps: Funds, awards: int, money: Decimal, amount: Decimal) -> Cap | None:
    """The cap, if any, that leaves no room for `amount` beside so many `awards` and so much `money`."""
    if caps.max_awards is not None and awards >= caps.max_awards:
        return "awards"
    return "money" if caps.max_money is not None and money + amount > caps.max_money else None


def outside_aid(value: Value) -> Decimal:
    """A blank is none."""
    return exact(value) if value else Decimal(0)


@dataclass
class Holdings:
    """What each candidate holds so far: their `awards`, and their `money` with any outside aid."""

    caps: Funds
    money: dict[int, Decimal]
    awards: Counter[int] = field(default_factory=Counter)
    _full: dict[Decimal, set[int]] = field(default_factory=dict)

    @classmethod
    def before_any(cls, caps: Funds, candidates: Candidates) -> Self:
        aid = candidates.values[caps.outside_aid] if caps.outside_aid else ()
        return cls(caps, {who: outside_aid(value) for who, value in enumerate(aid) if value})

    def give(self, who: int, amount: Decimal) -> None:
        self.awards[who] += 1
        self.money[who] = self.money.get(who, 0) + amount
        for next_amount, full in self._full.items():
            if self.cap_on(who, next_amount):
                full.add(who)

    def cap_on(self, who: int, amount: Decimal) -> Cap | None:
        return cap_in_the_way(self.caps, self.awards[who], self.money.get(who, Decimal(0)), amount)

    def with_room(self, line: Iterable[int], amount: Decimal) -> Iterator[int]:
        """Those of a line who could have one more award of this amount."""
        if cap_in_the_way(self.caps, 0, Decimal(0), amount):
            return iter(())
        if amount not in self._full:
            # Funds come by amount, so only the last one's list is worth keeping up.
            self._full = {amount: {who for who in self.money if self.cap_on(who, amount)}}
        return filterfalse(self._full[amount].__contains__, line)


def choosing_order(funds: Iterable[Fund], candidates: Candidates) -> list[Fund]:
    """The largest award first; then the fewest eligible applicants for each award; then by name."""

    def key(fund: Fund) -> tuple[Decimal, Fraction | float, str, str]:
        places = fund.budget.awards
        choice = Fraction(candidates.eligible(fund).count(1), places) if places else math.inf
        return -amount_of(fund), choice, fold(fund.name), fund.name

    return sorted(funds, key=key)


def share_out(funds: Sequence[Fund], line_of: Callable[[Fund], Iterable[int]], holdings: Holdings) -> list[list[int]]:
    """Each fund in turn takes the best of its line who have room. `holdings` then has what everybody holds."""
    return [choose(fund, line_of(fund), holdings, Purse.full(fund.budget, 0)) for fund in funds]


def choose(fund: Fund, line: Iterable[int], holdings: Holdings, purse: Purse) -> list[int]:
    """Whom one fund awards, with what is left in its `purse`. The awards are added to the `holdings`."""
    amount = amount_of(fund)
    chosen = list(winners(purse, zip(holdings.with_room(line, amount), repeat(""), repeat(None))))
    for who in chosen:
        holdings.give(who, amount)
    return chosen


def amount_of(fund: Fund) -> Decimal:
    return fund.budget.amount or Decimal(0)
