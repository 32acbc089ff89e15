"""Who would win a round if one criterion had other values: with one list, or with many funds and their rules."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.budget import Chosen, rank_by
from scholarship_audit.award.funded import Funded, candidates_of
from scholarship_audit.award.funds import Holdings, amount_of, choosing_order, share_out
from scholarship_audit.award.scores import score_all, score_criterion
from scholarship_audit.findings.open_funds import room_before_any
from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.rule import Rule
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.turns import SLACK, Turn, take_turns


def picked(awards: Awards, values: Mapping[str, Floats]) -> Chosen:
    """Whom the rule picks, exactly, with other `values` of some criteria."""
    known = awards.eligible.values
    changed = {name: np.where(np.isnan(own), known[name], own) for name, own in values.items()}
    if all(np.array_equal(own, known[name], equal_nan=True) for name, own in changed.items()):
        return awards.advised
    if funded := awards.funded:
        cohort = replace(awards.eligible, values=known.assign(**changed))
        candidates = candidates_of(cohort, funded.candidates.tickets)
        funds = choosing_order(funded.funds, candidates)
        return funded.anyone_of(share_out(funds, candidates.line, Holdings.before_any(funded.caps, candidates)))
    # An adjusted score can fall to where a logarithm has no value. It then earns the fewest points.
    scores = score_all(awards.rule, known.assign(**changed))
    if awards.fund.cutoff is not None:
        return np.asarray(awards.eligible.finalists & scores.reach(awards.fund.cutoff))
    return awards.refill(np.where(scores.known, scores.units, scores.units.min() - 1))


def counted_columns(awards: Awards) -> list[str]:
    """The columns that bear on who wins: the rule's, or those that any fund ranks by or asks about."""
    if awards.funded is None:
        return [one.column for one in awards.rule.criteria]
    ranked_by = (one.column for fund in awards.funded.funds for one in fund.rule.criteria)
    asked = (column for fund in awards.funded.funds for column in fund.eligibility)
    return list(dict.fromkeys([*ranked_by, *asked]))


class Rescored:
    """One rule's scores, where the files that were `read` may have other values in a `column`.

    The rule's own points are taken at a `grid` of values, between which a straight line is close enough.
    """

    def __init__(self, rule: Rule, values: pd.DataFrame, column: str, read: Codes, grid: Floats) -> None:
        self.read = read
        self.scores = np.nan_to_num(score_all(rule, values).floats())
        self.rest = self.scores[read]
        self.grid = grid
        self.points = np.zeros(len(grid))
        if criterion := next((one for one in rule.criteria if one.column == column), None):
            points = score_criterion(criterion, pd.DataFrame({column: grid}))
            self.grid = grid[points.known]
            self.points = points.floats()[points.known]
            self.rest = self.rest - np.nan_to_num(score_criterion(criterion, values).floats())[read]

    @property
    def way(self) -> int:
        """1 if a higher value is better, and otherwise -1."""
        return 1 if self.points[-1] >= self.points[0] else -1

    def with_values(self, values: Floats) -> Floats:
        scores = self.scores.copy()
        # Rounding keeps ties at a cap from being broken by the last digit, and not by the lottery.
        scores[self.read] = np.round(self.rest + np.interp(values, self.grid, self.points), 9)
        return scores

    def needed(self, wanted: Floats) -> Floats:
        """The least value, times `way`, that gives so many points."""
        points, first = np.unique(self.points[:: self.way], return_index=True)
        values = (self.way * self.grid[:: self.way])[first]
        return np.asarray(np.interp(wanted - 1e-9, points, values, left=-np.inf, right=np.inf))


class OneList:
    """A round with one ranking, and a line in each pool."""

    def __init__(self, awards: Awards, column: str, read: Codes, grid: Floats) -> None:
        self.awards = awards
        self.rule = Rescored(awards.rule, awards.eligible.values, column, read, grid)

    def winners(self, values: Floats) -> Chosen:
        return self.awards.refill(self.rule.with_values(values))

    def to_win(self, values: Floats) -> tuple[Floats, Floats]:
        """Against the lines that these `values` draw, a file wins at or above the first, or at or below the second."""
        rule, awards = self.rule, self.awards
        scores = rule.with_values(values)
        chosen = awards.refill(scores)
        pools = awards.competition.pools
        lines = np.full(pools.max() + 1, np.inf)
        np.minimum.at(lines, pools[chosen], scores[chosen])
        # Where every finalist of a pool wins, there is no line to miss.
        lines[np.bincount(pools, awards.eligible.finalists & ~chosen) == 0] = -np.inf
        wanted = lines[pools[rule.read]] - rule.rest
        # Where the line is at a cap, the lottery decides among all who reach it, and the tickets stay as they were.
        ticket = np.argsort(awards.draw)
        last = np.full(len(lines), -1)
        level = chosen & (scores == lines[pools])
        np.maximum.at(last, pools[level], ticket[level])
        unlucky = (np.abs(wanted - rule.points.max()) < 1e-8) & (ticket > last[pools])[rule.read]
        needed = np.where(unlucky, np.inf, rule.needed(wanted))
        never = np.full(len(needed), np.inf)
        return (needed, -never) if rule.way > 0 else (never, -needed)


class ManyFunds:
    """A round in which each fund has its own line. The funds keep the order in which they chose."""

    def __init__(self, awards: Awards, funded: Funded, column: str, read: Codes, grid: Floats) -> None:
        values = awards.eligible.values
        self.awards = awards
        self.funded = funded
        self.read = read
        rules = {terms.rule: fund.rule for terms, fund in zip(funded.terms, funded.funds, strict=True)}
        self.rules = {name: Rescored(rule, values, column, read, grid) for name, rule in rules.items()}
        self.room = room_before_any(awards.eligible, funded.caps)
        self.column = column
        self.known = values[column].to_numpy(dtype=float)
        self.otherwise_eligible = [
            np.frombuffer(funded.candidates.eligible(fund, waived=column), dtype=bool) for fund in funded.funds
        ]

    def winners(self, values: Floats) -> Chosen:
        """Who wins any fund."""
        won = np.zeros(len(self.known), dtype=bool)
        won[np.concatenate(self._chosen(values))] = True
        return won

    def to_win(self, values: Floats) -> tuple[Floats, Floats]:
        """As `OneList.to_win`. Somebody who wins nothing has all their room, so it takes only their easiest line."""
        scores = {name: rule.with_values(values) for name, rule in self.rules.items()}
        at_least = np.full(len(self.read), np.inf)
        at_most = -at_least
        funds = zip(self.funded.funds, self.funded.terms, self.otherwise_eligible, self._chosen(values), strict=True)
        for fund, terms, eligible, chosen in funds:
            if not terms.awards:
                continue
            rule = self.rules[terms.rule]
            rows = np.flatnonzero((eligible & (self.room + SLACK >= float(amount_of(fund))))[self.read])
            line = scores[terms.rule][chosen[-1]] if len(chosen) == terms.awards else -np.inf
            needed = rule.needed(line - rule.rest[rows])
            low, high = _limits(fund.eligibility.get(self.column))
            if rule.way > 0 and (np.ptp(rule.points) or high == np.inf):
                at_least[rows] = np.minimum(at_least[rows], np.where(needed > high, np.inf, np.maximum(needed, low)))
            else:
                at_most[rows] = np.maximum(at_most[rows], np.where(-needed < low, -np.inf, np.minimum(-needed, high)))
        return at_least, at_most

    def _chosen(self, values: Floats) -> list[Codes]:
        rankings = {name: rank_by(rule.with_values(values), self.awards.draw) for name, rule in self.rules.items()}
        everyone = self.known.copy()
        everyone[self.read] = values
        turns = (
            Turn(
                ranking=rankings[terms.rule],
                eligible=_meeting(eligible, terms.conditions.get(self.column), everyone),
                places=terms.awards,
                amount=float(terms.amount),
            )
            for terms, eligible in zip(self.funded.terms, self.otherwise_eligible, strict=True)
        )
        return list(take_turns(turns, self.room, self.funded.caps.max_awards or math.inf))


def _limits(condition: Condition | None) -> tuple[float, float]:
    low, high = (condition.min, condition.max) if condition else (None, None)
    return -math.inf if low is None else float(low), math.inf if high is None else float(high)


def _meeting(eligible: Flags, condition: Condition | None, values: Floats) -> Flags:
    low, high = _limits(condition)
    return eligible if condition is None else eligible & (low <= values) & (values <= high)
