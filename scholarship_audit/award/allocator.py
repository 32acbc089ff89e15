"""The one allocator: a round's awards, a corrected file and a freed award all go through it. It needs no numpy."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Self, TypeVar

from scholarship_audit.policy.model import Budget

Key = TypeVar("Key")

# Who, in which pool ("" without pools), and the amount that is theirs if they win, where each has their own.
Candidacy = tuple[Key, str, Decimal | None]


def places_for(budget: Budget, eligible: int) -> int | None:
    """The most awards that a budget allows, money apart."""
    limits = [budget.awards, None if budget.rate is None else math.floor(budget.rate * eligible)]
    if budget.places:
        limits.append(sum(budget.places.values()))
    if budget.tiers and budget.tiers[-1].awards is not None:
        limits.append(sum(tier.awards or 0 for tier in budget.tiers))
    return min((limit for limit in limits if limit is not None), default=None)


def money_for(budget: Budget) -> Decimal | None:
    """The most that a budget can spend."""
    limits = (budget.money, sum(budget.pool_money.values(), Decimal(0)) or None)
    return min((limit for limit in limits if limit is not None), default=None)


def amount_at(budget: Budget, position: int, asked: Decimal | None) -> Decimal | None:
    """What the award at a position, from 0, is worth. One beyond the last tier is counted at that tier's amount."""
    if asked is not None:
        return asked
    for tier in budget.tiers:
        position -= tier.awards or 0
        if position < 0 or tier is budget.tiers[-1]:
            return tier.amount
    return budget.amount


def fixed_count(budget: Budget, eligible: int) -> int | None:
    """How many the allocator will award, where that does not depend on who they are. It spares a walk down the list."""
    if budget.pools or (budget.money is not None and budget.amount_column):
        return None
    places = places_for(budget, eligible)
    most = eligible if places is None else min(places, eligible)
    if (money := budget.money) is None:
        return most
    tiers = [(tier.amount, tier.awards) for tier in budget.tiers] or [(budget.amount or money, None)]
    count = 0
    for amount, awards in tiers:
        affordable = int(money // amount)
        if awards is None or affordable < awards:
            return min(most, count + affordable)
        count += awards
        money -= awards * amount
    return min(most, count)


def fixed_count_in(budget: Budget, pool: str) -> int | None:
    """How many it will award in one pool, were there applicants enough, where that does not depend on who they are."""
    if budget.money is not None:
        return None
    if not budget.pool_money:
        return budget.places[pool]
    if budget.amount is None:
        return None
    affordable = int(budget.pool_money[pool] // budget.amount)
    return min(affordable, budget.places.get(pool, affordable))


@dataclass
class Purse:
    """What is left to give: `places` in all and in each of the `pools`; `money` in all, and each pool's own.

    None, or a pool that is not named, sets no limit.
    """

    budget: Budget
    places: int | None
    pools: dict[str, int]
    money: Decimal | None
    pool_money: dict[str, Decimal]
    given: int = 0

    @classmethod
    def full(cls, budget: Budget, eligible: int) -> Self:
        """A round's whole budget."""
        return cls(
            budget=budget,
            places=places_for(budget, eligible),
            pools=dict(budget.places),
            money=budget.money,
            pool_money=dict(budget.pool_money),
        )

    @property
    def is_overdrawn(self) -> bool:
        return min(self.places or 0, self.money or 0, *self.pools.values(), *self.pool_money.values()) < 0

    def limit(self, most: int) -> None:
        """Give no more than so many further awards."""
        self.places = most if self.places is None else min(self.places, most)

    def has_place(self, pool: str) -> bool:
        """Whether there is room for one more, money apart."""
        return (self.places is None or self.places > 0) and self.pools.get(pool, 1) > 0

    def money_in(self, pool: str) -> Decimal | None:
        """The most that one more award in a pool can be worth."""
        return min((left for left in (self.money, self.pool_money.get(pool)) if left is not None), default=None)

    def pool_covers(self, pool: str, asked: Decimal | None) -> bool:
        """Whether a pool's own money, if it has any, is enough for one more."""
        return pool not in self.pool_money or self._cost(asked) <= self.pool_money[pool]

    def has_room(self, pool: str, asked: Decimal | None) -> bool:
        """Whether a candidate would win if they came next."""
        if not self.has_place(pool) or (self.pool_money and not self.pool_covers(pool, asked)):
            return False
        return self.money is None or self._cost(asked) <= self.money

    def consider(self, pool: str, asked: Decimal | None) -> bool:
        """Award the next candidate if there is room. If not, the awards stop: nobody is passed over for a cheaper one.

        Where only their pool is out of places or money, the other pools go on.
        """
        if not self.has_room(pool, asked):
            if self.pools.get(pool, 1) > 0:
                self._stop(pool, asked)
            return False
        if self.money is not None:
            self.money -= self._cost(asked)
        if pool in self.pool_money:
            self.pool_money[pool] -= self._cost(asked)
        if self.places is not None:
            self.places -= 1
        if pool in self.pools:
            self.pools[pool] -= 1
        self.given += 1
        return True

    def _stop(self, pool: str, asked: Decimal | None) -> None:
        if not self.pool_covers(pool, asked):
            self.pools[pool] = 0
            if any(map(self.has_place, self.pool_money)):
                return
        self.places = 0

    def _cost(self, asked: Decimal | None) -> Decimal | int:
        return amount_at(self.budget, self.given, asked) or 0


def winners(purse: Purse, ranked: Iterable[Candidacy[Key]]) -> Iterator[Key]:
    """Go down a ranking, best first, until the purse is spent."""
    if purse.places == 0:
        return
    for who, pool, asked in ranked:
        if purse.consider(pool, asked):
            yield who
        if purse.places == 0:
            return


def rival(purse: Purse, others: Iterable[Candidacy[Key]], pool: str, asked: Decimal | None) -> Key | None:
    """The first of the others after whom there is no room for a further candidate; None if there always is."""
    for who, their_pool, their_ask in others:
        purse.consider(their_pool, their_ask)
        if not purse.has_room(pool, asked):
            return who
    return None
