"""Those who compete for many funds: who meets which conditions, and how each rule ranks them. It needs no numpy."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, reduce
from itertools import islice
from operator import and_

from scholarship_audit.award.explain import Value, points_for
from scholarship_audit.award.fund import Fund
from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.names import level_key
from scholarship_audit.policy.rule import EXACT, Rule

# A byte for each candidate, 1 or 0. As an integer, many of them are combined in one step.
Marked = bytes
# Fewer eligible candidates than this are sorted sooner than they are met by going down a whole ranking.
_FEW = 100


class Candidates:
    """A candidate goes by their place in `tickets` and in each column of `values`, where None is a blank.

    Only those who are `in_play` can have a fund: the others withdrew, are ineligible for all, or stopped at a stage.
    """

    def __init__(self, tickets: Sequence[str], values: Mapping[str, Sequence[Value]], in_play: Sequence[bool]) -> None:
        self.tickets = tickets
        self.values = values
        self._in_play = int.from_bytes(bytes(in_play))
        self._columns = {name: _Column(cells) for name, cells in values.items()}
        self._scores: dict[Rule, _Scores] = {}

    def __len__(self) -> int:
        return len(self.tickets)

    def eligible(self, fund: Fund, *, waived: str | None = None) -> Marked:
        """Who meets a fund's conditions, but for any on the `waived` column, and has a score under its rule."""
        met = (self._columns[name].meeting(one) for name, one in fund.eligibility.items() if name != waived)
        return reduce(and_, met, self._in_play & self._under(fund.rule).known).to_bytes(len(self))

    def not_ruled_out(self, fund: Fund) -> Marked:
        """Who fails none of a fund's conditions with a value that they gave: the eligible, and those with blanks."""
        met = (self._columns[name].meeting(one) | self._columns[name].blank for name, one in fund.eligibility.items())
        return reduce(and_, met, self._in_play).to_bytes(len(self))

    def scores(self, rule: Rule) -> list[Decimal | None]:
        return self._under(rule).scores

    def line(self, fund: Fund) -> Iterator[int]:
        """Those who are eligible for a fund, best first."""
        eligible = self.eligible(fund)
        under = self._under(fund.rule)
        few = [found.start() for found in islice(re.finditer(b"\x01", eligible), _FEW)]
        if len(few) < _FEW:
            return iter(sorted(few, key=under.ranks.__getitem__))
        return filter(eligible.__getitem__, under.ranking)

    def ranking(self, rule: Rule) -> list[int]:
        """Everybody who has a score, best first, with equal scores in the order of their tickets."""
        return self._under(rule).ranking

    def _under(self, rule: Rule) -> "_Scores":
        if rule not in self._scores:
            scores: list[Decimal | None] = [Decimal(0)] * len(self)
            for criterion in rule.criteria:
                cells = self.values[criterion.column]
                points = {value: points_for(criterion, value) for value in set(cells)}
                scores = list(map(_added, scores, map(points.get, cells)))
            self._scores[rule] = _Scores(scores, self.tickets)
        return self._scores[rule]


@dataclass(frozen=True)
class _Scores:
    """Everybody's under one rule."""

    scores: list[Decimal | None]
    tickets: Sequence[str]

    @cached_property
    def known(self) -> int:
        return int.from_bytes(bytes(score is not None for score in self.scores))

    @cached_property
    def ranking(self) -> list[int]:
        scored = (who for who, score in enumerate(self.scores) if score is not None)
        drawn = sorted(scored, key=self.tickets.__getitem__)
        return sorted(drawn, key=lambda who: self.scores[who] or 0, reverse=True)

    @cached_property
    def ranks(self) -> dict[int, int]:
        return {who: rank for rank, who in enumerate(self.ranking)}


class _Column:
    """Everybody's answer to one question, and who meets each condition on it."""

    def __init__(self, cells: Sequence[Value]) -> None:
        self._cells = cells
        self._met: dict[Condition, int] = {}

    def meeting(self, condition: Condition) -> int:
        if condition not in self._met:
            marked = bytearray(len(self._cells))
            for value in self._admitted(condition):
                for who in self._holders[value]:
                    marked[who] = 1
            self._met[condition] = int.from_bytes(marked)
        return self._met[condition]

    @cached_property
    def blank(self) -> int:
        return int.from_bytes(bytes(value is None for value in self._cells))

    def _admitted(self, condition: Condition) -> Iterable[float | str]:
        """The distinct answers that meet a condition. Only those that could are tried."""
        if condition.allowed and condition.ticked:
            return filter(condition.admits, self._in_order)
        if condition.allowed:
            spelt_alike = (value for one in condition.allowed for value in self._by_key.get(level_key(one), ()))
            return filter(condition.admits, spelt_alike)
        # Limits let a run of the values through, so only its ends are looked for.
        floor = condition.model_copy(update={"max": None})
        start = bisect_left(self._in_order, True, key=floor.admits)
        end = bisect_left(self._in_order, True, start, key=lambda value: not condition.admits(value))
        return self._in_order[start:end]

    @cached_property
    def _by_key(self) -> dict[str, list[float | str]]:
        found = defaultdict(list)
        for value in self._in_order:
            found[level_key(str(value))].append(value)
        return found

    @cached_property
    def _holders(self) -> dict[Value, list[int]]:
        found = defaultdict(list)
        for who, value in enumerate(self._cells):
            found[value].append(who)
        return found

    @cached_property
    def _in_order(self) -> list[float | str]:
        return sorted(value for value in self._holders if value is not None)


def _added(score: Decimal | None, points: Decimal | None) -> Decimal | None:
    return None if score is None or points is None else EXACT.add(score, points)
