"""Who would gain and who would lose, by group, under another budget or with the committee's leanings put back in."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.award.allocator import money_for
from scholarship_audit.award.budget import Chosen, Competition, draw_lots, rank_by
from scholarship_audit.policy.model import Budget, Policy
from scholarship_audit.results.allocation import Allocation


@dataclass(frozen=True)
class Turnover:
    """Of `n` in the competition, `now` have an award in the round; `gain` would get one, and `lose` theirs."""

    column: str | None
    group: str | None
    n: int
    now: int
    gain: int
    lose: int

    @property
    def then(self) -> int:
        return self.now + self.gain - self.lose

    @property
    def rate_now(self) -> float:
        return self.now / self.n

    @property
    def rate_then(self) -> float:
        return self.then / self.n


@dataclass(frozen=True)
class Scenario:
    """`size` is a sum of money or a number of awards, as `unit` says; the round's own is `own_size`.

    `strength` is λ, and None where the committee's leanings are not known.
    """

    strength: float | None
    unit: Literal["money", "awards"]
    size: Decimal
    own_size: Decimal
    largest: Decimal
    spent: Decimal | None
    everyone: Turnover
    groups: tuple[Turnover, ...]

    @property
    def step(self) -> Decimal:
        """One that the round's own size is a multiple of."""
        return self.own_size / 100 if self.unit == "money" else Decimal(1)


@dataclass(frozen=True)
class Competitors:
    """Those who were ranked, without their ids. `ranking` is by the exact scores.

    `leaning` is what the committee's context and group terms add to `merit`. So many are `advised` by the rule.
    """

    competition: Competition
    ranking: NDArray[np.intp]
    draw: NDArray[np.intp]
    merit: NDArray[np.float64]
    leaning: NDArray[np.float64] | None
    awarded: Chosen
    advised: int
    groups: dict[str, pd.Categorical] = field(repr=False)


def scenario(
    entrants: Competitors, policy: Policy, allocation: Allocation, strength: float, size: Decimal | None
) -> Scenario:
    """Fill another budget, or rank another way, with the same lottery tickets."""
    budget = entrants.competition.budget
    count = len(entrants.ranking)
    fixed = policy.rule.cutoff is not None
    money = money_for(budget)
    by_money = money is not None and not fixed
    own = money if by_money and money else Decimal(entrants.advised)
    if budget.places and not by_money and not fixed:
        own = Decimal(sum(budget.places.values()))
    largest = 2 * own if by_money else max(own, min(Decimal(count), max(2 * own, Decimal(10))))
    size = own if size is None or not size.is_finite() else min(max(size, Decimal(0)), largest)
    size = size if by_money else size.to_integral_value()
    strength = min(max(strength, 0), 1) if entrants.leaning is not None and np.isfinite(strength) else 0

    ranking = entrants.ranking
    if strength and entrants.leaning is not None:
        ranking = rank_by(entrants.merit + strength * entrants.leaning, entrants.draw)
    changed = _with_money(budget, size, own) if by_money else _with_awards(budget, int(size), fixed)
    competition = replace(entrants.competition, budget=changed, stopped=allocation.eligible - count)
    chosen = competition.fill(ranking)
    amounts = competition.amounts(ranking[chosen[ranking]])

    def turnover(column: str | None, group: str | None, n: int, members: Any) -> Turnover:
        now = entrants.awarded[members]
        then = chosen[members]
        return Turnover(
            column=column,
            group=group,
            n=n,
            now=int(now.sum()),
            gain=int((then & ~now).sum()),
            lose=int((now & ~then).sum()),
        )

    listed = ((row.column, row.group, row.n) for row in allocation.groups if row.n)
    return Scenario(
        strength=None if entrants.leaning is None else strength,
        unit="money" if by_money else "awards",
        size=size,
        own_size=own,
        largest=largest,
        spent=None if amounts is None else sum(amounts, Decimal(0)),
        everyone=turnover(None, None, allocation.eligible, slice(None)),
        groups=tuple(turnover(column, group, n, entrants.groups[column] == group) for column, group, n in listed),
    )


def _with_money(budget: Budget, size: Decimal, own: Decimal) -> Budget:
    """Every sum of money grows or shrinks alike."""
    pool_money = {pool: money * size / own for pool, money in budget.pool_money.items()}
    return budget.model_copy(update={"money": budget.money and budget.money * size / own, "pool_money": pool_money})


def _with_awards(budget: Budget, awards: int, fixed: bool) -> Budget:
    """Pools share the awards as they share the places, by largest remainders; a fixed cut-off knows no pools."""
    tiers = (*budget.tiers[:-1], *(tier.model_copy(update={"awards": None}) for tier in budget.tiers[-1:]))
    places = {}
    total = sum(budget.places.values())
    if total and not fixed:
        shares = {pool: divmod(n * awards, total) for pool, n in budget.places.items()}
        extra = sorted(shares, key=lambda pool: -shares[pool][1])[: awards - sum(n for n, _ in shares.values())]
        places = {pool: n + (pool in extra) for pool, (n, _) in shares.items()}
    lifted: dict[str, Any] = {"rate": None, "money": None, "pool_money": {}}
    return budget.model_copy(update=lifted | {"awards": awards, "places": places, "tiers": tiers})


def competitors(columns: dict[str, Any], policy: Policy, round_name: str) -> Competitors:
    """From a round's stored columns."""
    rows = pd.DataFrame({name: cells for name, cells in columns.items() if name != "groups"}, dtype=object)
    competing = (rows["score"] != "").to_numpy()
    rows = rows[competing]
    draw = draw_lots(policy.seed, round_name, rows["id"].tolist())
    codes, distinct = pd.factorize(rows["score"])
    scores = np.array([Decimal(text) for text in distinct], dtype=object)
    facts = pd.DataFrame({"pool": rows["pool"].astype("category")})
    if policy.budget.amount_column:
        facts["amount"] = pd.to_numeric(rows["asked"]).astype(float)
    leaning = rows["leaning"].to_numpy(dtype=float)
    groups = {column: np.array(cells, dtype=object)[competing] for column, cells in columns["groups"].items()}
    return Competitors(
        competition=Competition.of(facts, policy.budget),
        ranking=rank_by(scores.argsort().argsort()[codes], draw),
        draw=draw,
        merit=scores.astype(float)[codes],
        leaning=None if np.isnan(leaning).any() else leaning,
        awarded=(rows["status"] == "awarded").to_numpy(),
        advised=int(rows["advised"].sum()),
        groups={column: pd.Categorical(cells) for column, cells in groups.items()},
    )
