"""The most money that many funds could place within their conditions and the caps, whoever ranks where.

A fund can place no more than its own ceiling, so most funds need no solver: they are filled last, from those who still
have room. Only the funds that this leaves short are solved together, and the others are then filled again around them.
The solver's bound for the few, plus the ceilings of the rest, is a bound for all.

Work is limited by counts and never by the clock, so that every machine finds the same.
"""

import math
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funds import Holdings, amount_of
from scholarship_audit.policy.model import Funds
from scholarship_audit.results.funds import BestPlacement

Ints = NDArray[np.int64]
# Whom each fund is to take, by the fund's number.
Assignment = dict[int, Ints]

MOST_PASSES = 12
# In pairs of an applicant and a fund: over all passes, and in one that is solved in whole awards.
MOST_PAIRS = 400_000
MOST_PAIRS_IN_WHOLES = 1_000
MOST_NODES = 50

_STDOUT = 1
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class _Market:
    """Money is counted in `unit`s. Each fund has its `lines`: those eligible who have room for its award alone.

    Each applicant has `room` for so much money, and for so many `slots`.
    """

    unit: Decimal
    amounts: Ints
    places: Ints
    lines: list[Ints]
    room: Ints
    slots: Ints

    @classmethod
    def of(cls, funds: Sequence[Fund], candidates: Candidates, caps: Funds) -> Self:
        unit = _common_unit(map(amount_of, funds))
        amounts = np.array([int(amount_of(fund) / unit) for fund in funds], dtype=np.int64)
        room = np.full(len(candidates), amounts.sum())
        if caps.max_money is not None:
            aid = Holdings.before_any(caps, candidates).money
            room = np.minimum(
                room, [max(0, int((caps.max_money - aid.get(who, 0)) / unit)) for who in range(len(room))]
            )
        lines = [
            np.flatnonzero(np.frombuffer(candidates.eligible(fund), dtype=bool) & (room >= amount))
            for fund, amount in zip(funds, amounts, strict=True)
        ]
        wanted_by = np.zeros(len(room), dtype=np.int64)
        for line in lines:
            wanted_by[line] += 1
        return cls(
            unit=unit,
            amounts=amounts,
            places=np.array([min(fund.budget.awards or 0, len(own)) for fund, own in zip(funds, lines, strict=True)]),
            # Those whom few other funds could take come first.
            lines=[line[np.argsort(wanted_by[line], kind="stable")] for line in lines],
            room=room,
            slots=np.minimum(wanted_by, caps.max_awards or len(funds)),
        )

    def ceiling(self, funds: list[int]) -> int:
        """What some funds could place if each had the applicants to itself; or all that these could hold, if less."""
        largest = np.zeros(len(self.room), dtype=np.int64)
        taken = np.zeros(len(self.room), dtype=np.int64)
        for fund in sorted(funds, key=lambda fund: -self.amounts[fund]):
            line = self.lines[fund][taken[self.lines[fund]] < self.slots[self.lines[fund]]]
            largest[line] += self.amounts[fund]
            taken[line] += 1
        return int(min(self.amounts[funds] @ self.places[funds], np.minimum(largest, self.room).sum()))

    def fill(self, assigned: Assignment) -> Ints:
        """How many awards each fund makes: to the `assigned`, then the narrowest fund first. Every cap is checked."""
        room = self.room.copy()
        slots = self.slots.copy()
        given = [np.empty(0, dtype=np.int64) for _ in self.lines]
        narrowest = sorted(range(len(given)), key=lambda fund: len(self.lines[fund]) / int(self.places[fund] or 1))
        turns = [*assigned.items(), *((fund, self.lines[fund]) for fund in narrowest)]
        for fund, line in turns:
            has_room = (room[line] >= self.amounts[fund]) & (slots[line] > 0) & ~np.isin(line, given[fund])
            chosen = line[has_room][: self.places[fund] - len(given[fund])]
            room[chosen] -= self.amounts[fund]
            slots[chosen] -= 1
            given[fund] = np.concatenate([given[fund], chosen])
        return np.array([len(own) for own in given])

    def solve(self, funds: list[int]) -> tuple[Assignment, int]:
        """The best awards found for these funds alone, and a bound on what any could come to."""
        from scipy.optimize import LinearConstraint, milp
        from scipy.sparse import coo_array

        who = np.concatenate([self.lines[fund] for fund in funds])
        which = np.repeat(funds, [len(self.lines[fund]) for fund in funds])
        pairs = np.arange(len(who))
        amounts = self.amounts[which]

        def limited(rows: Ints, weights: Ints, limits: Ints) -> LinearConstraint:
            used, numbers = np.unique(rows, return_inverse=True)
            return LinearConstraint(coo_array((weights, (numbers, pairs))), ub=limits[used])

        ones = np.ones_like(pairs)
        in_wholes = len(pairs) <= MOST_PAIRS_IN_WHOLES
        with _silenced():
            found = milp(
                -amounts,
                integrality=int(in_wholes),
                bounds=(0, 1),
                constraints=[
                    limited(which, ones, self.places),
                    limited(who, ones, self.slots),
                    limited(who, amounts, self.room),
                ],
                options={"node_limit": MOST_NODES, "mip_rel_gap": 0},
            )
        if found.x is None or not (in_wholes or found.success):
            return {}, self.ceiling(funds)
        bound = -(found.mip_dual_bound if in_wholes else found.fun)
        taken = found.x > 0.5
        # The solver's figure is a float, and may fall a hair under the whole number that it stands for.
        return {fund: who[taken & (which == fund)] for fund in funds}, math.floor(bound * (1 + 1e-9) + 1e-3)


def best_placement(funds: Sequence[Fund], candidates: Candidates, caps: Funds, placed: Decimal) -> BestPlacement:
    """Bounds on the most that could be placed, given a list that has `placed` so much. They meet unless it is hard."""
    funds = [fund for fund in funds if fund.budget.awards]
    ceilings = (amount_of(fund) * min(fund.budget.awards or 0, candidates.eligible(fund).count(1)) for fund in funds)
    if placed == sum(ceilings):
        return BestPlacement(at_least=placed, at_most=placed)
    market = _Market.of(funds, candidates, caps)
    everything = range(len(funds))
    least = int(placed / market.unit)
    most = market.ceiling(list(everything))
    assigned: Assignment = {}
    contested: list[int] = []
    work = 0
    for _ in range(MOST_PASSES):
        made = market.fill(assigned)
        least = max(least, int(made @ market.amounts))
        short = [fund for fund in everything if made[fund] < market.places[fund] and fund not in contested]
        contested = sorted([*contested, *short])
        work += sum(len(market.lines[fund]) for fund in contested)
        if least >= most or not short or work > MOST_PAIRS:
            break
        assigned, bound = market.solve(contested)
        most = min(most, bound + market.ceiling([fund for fund in everything if fund not in contested]))
    return BestPlacement(at_least=least * market.unit, at_most=max(least, most) * market.unit)


def _common_unit(amounts: Iterable[Decimal]) -> Decimal:
    """The largest sum of which each amount is a multiple."""
    ratios = [amount.as_integer_ratio() for amount in amounts]
    return Decimal(math.gcd(*(top for top, _ in ratios))) / math.lcm(*(bottom for _, bottom in ratios))


@contextmanager
def _silenced() -> Iterator[None]:
    """HiGHS sometimes prints a line of debugging, below Python, which would break the output of `run --json`."""
    with _one_at_a_time, ExitStack() as restoring, Path(os.devnull).open("wb") as nowhere:
        # A program without a console has no output to protect.
        with suppress(OSError):
            kept = os.dup(_STDOUT)
            restoring.callback(os.close, kept)
            restoring.callback(os.dup2, kept, _STDOUT)
            os.dup2(nowhere.fileno(), _STDOUT)
        yield
