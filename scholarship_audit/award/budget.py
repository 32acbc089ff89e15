"""A whole cohort before the allocator: its ranking, whom a budget funds, and whether a list keeps to it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import repeat
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.award.allocator import Purse, amount_at, fixed_count, places_for, winners
from scholarship_audit.award.rule import ticket
from scholarship_audit.policy.model import Budget
from scholarship_audit.results.allocation import Breach

_MONEY_DECIMALS = 4

Ranking = NDArray[np.intp]
Chosen = NDArray[np.bool_]
# A Decimal for each applicant.
Amounts = NDArray[np.object_]


def _exact_amounts(amounts: NDArray[np.float64]) -> Amounts:
    """Amounts as Decimals. A committee may name none for those whom it refused, who count at the mean."""
    known = ~np.isnan(amounts)
    filled = np.where(known, amounts, amounts[known].mean() if known.any() else 0)
    units, codes = np.unique(np.rint(filled * 10**_MONEY_DECIMALS), return_inverse=True)
    return np.array([Decimal(int(one)).scaleb(-_MONEY_DECIMALS) for one in units], dtype=object)[codes]


@dataclass(frozen=True)
class Competition:
    """A budget and those who compete for it. `pools` index `budget.pools`; a ranking lists rows, best first.

    So many more `stopped` at a stage, and have no row. They still count where the budget is a share of the applicants.
    """

    budget: Budget
    pools: NDArray[np.intp]
    asked: Amounts | None
    stopped: int = 0

    @classmethod
    def of(cls, facts: pd.DataFrame, budget: Budget) -> Self:
        """From the competitors' `pool` and `amount`, where the budget reads them."""
        pools = np.zeros(len(facts), dtype=np.intp)
        if budget.pools:
            pools += facts["pool"].cat.set_categories(list(budget.pools)).cat.codes.to_numpy()
        asked = _exact_amounts(facts["amount"].to_numpy()) if budget.amount_column else None
        return cls(budget, pools, asked)

    def __len__(self) -> int:
        return len(self.pools)

    @property
    def eligible(self) -> int:
        return len(self) + self.stopped

    @property
    def places(self) -> int | None:
        return places_for(self.budget, self.eligible)

    def among(self, finalists: Chosen) -> "Competition":
        """The same budget, with rows for the finalists alone."""
        return Competition(
            budget=self.budget,
            pools=self.pools[finalists],
            asked=None if self.asked is None else self.asked[finalists],
            stopped=self.stopped + int((~finalists).sum()),
        )

    def ranks(self, ranking: Ranking) -> NDArray[np.intp]:
        """Each applicant's rank in their own pool, from 1; 0 for those whom the ranking leaves out."""
        ranks = np.zeros(len(self), dtype=np.intp)
        pools = self.pools[ranking]
        for pool in range(len(self.budget.pools) or 1):
            members = ranking[pools == pool]
            ranks[members] = np.arange(1, len(members) + 1)
        return ranks

    def fill(self, ranking: Ranking) -> Chosen:
        """Whom the allocator awards down a ranking."""
        chosen = np.zeros(len(self), dtype=bool)
        if (count := fixed_count(self.budget, self.eligible)) is not None:
            chosen[ranking[:count]] = True
            return chosen
        pools = np.array(list(self.budget.pools) or [""], dtype=object)[self.pools[ranking]]
        ranked = zip(ranking.tolist(), pools, self._asked(ranking), strict=False)
        chosen[list(winners(Purse.full(self.budget, self.eligible), ranked))] = True
        return chosen

    def amounts(self, awarded: Ranking) -> list[Decimal] | None:
        """What each winner gets, given best first. None where the budget has no amounts."""
        budget = self.budget
        if not (budget.amount or budget.amount_column or budget.tiers):
            return None
        asks = zip(range(len(awarded)), self._asked(awarded), strict=False)
        return [amount_at(budget, position, asked) or Decimal(0) for position, asked in asks]

    def spent_by_pool(self, chosen: Chosen) -> dict[str, Decimal]:
        """What a list of awards costs in each pool that has its own money."""
        return {
            pool: sum(self.amounts(np.flatnonzero(chosen & (self.pools == code))) or (), Decimal(0))
            for code, pool in enumerate(self.budget.pools)
            if pool in self.budget.pool_money
        }

    def _asked(self, rows: Ranking) -> Iterable[Decimal | None]:
        return repeat(None) if self.asked is None else self.asked[rows]

    def breaches(self, chosen: Chosen) -> tuple[Breach, ...]:
        """The limits that a list of awards breaks. Where there is a `max_rate`, `rate` is only the aim."""
        budget = self.budget
        count = int(chosen.sum())
        limits = [] if budget.max_rate is None else [math.floor(budget.max_rate * self.eligible)]
        if not (limits and budget.rate is not None) and not budget.places and self.places is not None:
            limits.append(self.places)
        by_pool = np.bincount(self.pools[chosen], minlength=len(budget.places))
        faults: dict[Breach, bool] = {
            "too_many": any(count > limit for limit in limits),
            "too_few": budget.min_rate is not None and count < math.floor(budget.min_rate * self.eligible),
            "pool": any(by_pool[pool] > places for pool, places in enumerate(budget.places.values())),
            "money": budget.money is not None and sum(self.amounts(np.flatnonzero(chosen)) or ()) > budget.money,
            "pool_money": any(spent > budget.pool_money[pool] for pool, spent in self.spent_by_pool(chosen).items()),
        }
        return tuple(breach for breach, found in faults.items() if found)


def rank_by(scores: NDArray[np.generic], draw: NDArray[np.intp]) -> Ranking:
    """Rows from the highest score down, with equal scores in the order of the draw."""
    backwards = draw[::-1]
    return backwards[np.argsort(scores[backwards], kind="stable")][::-1]


def draw_lots(seed: int, round_name: str, ids: Iterable[str]) -> NDArray[np.intp]:
    """Rows in the order of their lottery tickets."""
    tickets = [ticket(seed, round_name, applicant) for applicant in ids]
    return np.argsort(np.array(tickets, dtype="S64"), kind="stable")
