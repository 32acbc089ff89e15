"""Those who compete for many funds: who meets which conditions, and how each rule ranks them. It needs no numpy."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from operator import and_

from scholarship_audit.award.explain import Value, points_for
from scholarship_audit.award.fund import Fund
from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.rule import EXACT, Rule

# A byte for each candidate, 1 or 0. As an integer, many of them are combined in one step.
Marked = bytes


class Candidates:
    """A candidate goes by their place in `tickets` and in each column of `values`, where None is a blank.

    Only those who are `in_play` can have a fund: the others withdrew, are ineligible for all, or stopped at a stage.
    """

    def __init__(self, tickets: Sequence[str], values: Mapping[str, Sequence[Value]], in_play: Sequence[bool]) -> None:
        self.tickets = tickets
        self.values = values
        self._in_play = int.from_bytes(bytes(in_play))
        self._distinct: dict[str, list[float | str]] = {}
        self._blanks: dict[str, int] = {}
        self._meeting: dict[tuple[str, Condition], int] = {}
        self._scores: dict[int, tuple[Rule, list[Decimal | None], int]] = {}
        self._rankings: dict[int, list[int]] = {}

    def __len__(self) -> int:
        return len(self.tickets)

    def eligible(self, fund: Fund, *, waived: str | None = None) -> Marked:
        """Who meets a fund's conditions, but for any on the `waived` column, and has a score under its rule."""
        met = (self._meets(column, one) for column, one in fund.eligibility.items() if column != waived)
        return reduce(and_, met, self._in_play & self._scored(fund.rule)[2]).to_bytes(len(self))

    def not_ruled_out(self, fund: Fund) -> Marked:
        """Who fails none of a fund's conditions with a value that they gave: the eligible, and those with blanks."""
        met = (self._meets(column, one) | self._blank(column) for column, one in fund.eligibility.items())
        return reduce(and_, met, self._in_play).to_bytes(len(self))

    def scores(self, rule: Rule) -> list[Decimal | None]:
        return self._scored(rule)[1]

    def line(self, fund: Fund) -> Iterator[int]:
        """Those who are eligible for a fund, best first."""
        return filter(self.eligible(fund).__getitem__, self.ranking(fund.rule))

    def ranking(self, rule: Rule) -> list[int]:
        """Everybody who has a score, best first, with equal scores in the order of their tickets."""
        scores = self.scores(rule)
        if id(rule) not in self._rankings:
            drawn = sorted((who for who, score in enumerate(scores) if score is not None), key=self.tickets.__getitem__)
            self._rankings[id(rule)] = sorted(drawn, key=lambda who: scores[who] or 0, reverse=True)
        return self._rankings[id(rule)]

    def _meets(self, column: str, condition: Condition) -> int:
        if (column, condition) not in self._meeting:
            admitted = _admitted(condition, self._values_of(column))
            self._meeting[column, condition] = int.from_bytes(bytes(map(admitted.__contains__, self.values[column])))
        return self._meeting[column, condition]

    def _blank(self, column: str) -> int:
        if column not in self._blanks:
            self._blanks[column] = int.from_bytes(bytes(value is None for value in self.values[column]))
        return self._blanks[column]

    def _values_of(self, column: str) -> list[float | str]:
        """Each once and in order, without the blank."""
        if column not in self._distinct:
            self._distinct[column] = sorted({value for value in self.values[column] if value is not None})
        return self._distinct[column]

    def _scored(self, rule: Rule) -> tuple[Rule, list[Decimal | None], int]:
        """A rule holds tables and cannot be a key. It is kept here, so that its id stays its own."""
        if id(rule) not in self._scores:
            scores: list[Decimal | None] = [Decimal(0)] * len(self)
            for criterion in rule.criteria:
                distinct = self._values_of(criterion.column)
                points: dict[Value, Decimal | None] = {value: points_for(criterion, value) for value in distinct}
                scores = list(map(_added, scores, map(points.get, self.values[criterion.column])))
            self._scores[id(rule)] = rule, scores, int.from_bytes(bytes(score is not None for score in scores))
        return self._scores[id(rule)]


def _admitted(condition: Condition, ordered: list[float | str]) -> set[float | str]:
    """Limits let a run of the values through, so only its ends are looked for."""
    if condition.allowed:
        return set(filter(condition.admits, ordered))
    floor = condition.model_copy(update={"max": None})
    start = bisect_left(ordered, True, key=floor.admits)
    end = bisect_left(ordered, True, start, key=lambda value: not condition.admits(value))
    return set(ordered[start:end])


def _added(score: Decimal | None, points: Decimal | None) -> Decimal | None:
    return None if score is None or points is None else EXACT.add(score, points)
