"""What each applicant could expect from the funds open to them, at their merit: the figures that gaps hold equal.

With dozens of funds hardly any two applicants have the same ones, so they are compared on what their funds are worth.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.scores import score_all
from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.open_funds import OpenFund, OpenFunds
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.audit import OPEN_FUNDS
from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.surface import indicators, normal_scores
from scholarship_audit.stats.turns import Turn, take_turns

# How closely an imagined committee's opinion of a file may follow its score, as a correlation.
_STRICTNESS = (0.995, 0.95, 0.85, 0.65, 0.3)
# The imagined committee sees so many copies of the applicants in all, and of each between these numbers.
_COPIES_IN_ALL = 30_000
_COPIES = (8, 64)
# In standard deviations of its opinion: further from a line than this, the result is certain.
_SURE = 4.0


@dataclass(frozen=True, kw_only=True)
class View:
    """One way to look at the awards: who was `awarded`, what they were `paid`, and what to hold equal for each."""

    awarded: Floats
    paid: Floats | None
    for_awards: list[Measured]
    for_money: list[Measured]


@dataclass(frozen=True, kw_only=True)
class _Expected:
    """How far each applicant is above the `easiest` of their funds' lines, and what they would win without a cap.

    That is so many `awards`, of which the `first` is worth so much, and all together so much `money`.
    """

    easiest: Floats
    awards: Floats
    first: Floats
    money: Floats


def views(opened: OpenFunds, apart: frozenset[str], merit: Sequence[Measured], paid: Floats | None) -> Iterator[View]:
    """The ways to compare groups for which the funds named `apart` are reserved, with the `merit` columns known.

    The first leaves their awards out. But a committee may fill those funds first, and then pass over their winners,
    who would seem to have been refused the others. So the second has them choose first, and counts them.
    """
    awarded = opened.cohort.awarded.astype(float)
    scores = _scores(opened, merit)
    others = [fund for fund in opened.funds if fund.terms.name not in apart]
    reserved = [fund for fund in opened.funds if fund.terms.name in apart]
    received = opened.received(frozenset(fund.terms.name for fund in others)) if apart else None
    if received is None:
        yield _view(opened, others + reserved, scores, awarded, paid)
    else:
        won, money = received
        yield _view(opened, others, scores, won.astype(float), None if paid is None else money)
    if apart:
        yield _view(opened, reserved + others, scores, awarded, paid)


def _view(
    opened: OpenFunds, funds: list[OpenFund], scores: dict[str, Floats], awarded: Floats, paid: Floats | None
) -> View:
    """Imagine fair committees from strict to loose, and take the one whose chances are nearest to the decisions.

    No real committee is quite like it. So what a lottery would give is held equal too: that goes with the funds alone,
    and takes up most of what the other figures miss.
    """
    best = lottery = _expect(opened, funds, scores, 0)
    if any(np.ptp(own) for own in scores.values()):
        imagined = (_expect(opened, funds, scores, strictness) for strictness in _STRICTNESS)
        best = max(imagined, key=lambda expected: _correlation(ndtr(expected.easiest), awarded))
    for_awards = [best.easiest, best.awards]
    for_money = [best.first, np.minimum(best.money, np.maximum(opened.room, 0))]
    if best is not lottery:
        for_awards.append(lottery.awards)
        for_money.append(lottery.money)
    return View(awarded=awarded, paid=paid, for_awards=_readings(for_awards), for_money=_readings(for_money))


def _readings(figures: Sequence[Floats]) -> list[Measured]:
    # Rounded, so that those with the same funds and the same merit are not told apart by float error.
    return [Measured(OPEN_FUNDS, np.round(own, 6), np.ones(len(own), dtype=bool)) for own in figures]


def _correlation(chances: Floats, awarded: Floats) -> float:
    return float(np.corrcoef(chances, awarded)[0, 1]) if np.ptp(chances) > 1e-9 and np.ptp(awarded) else 0


def _expect(opened: OpenFunds, funds: list[OpenFund], scores: dict[str, Floats], strictness: float) -> _Expected:
    people = len(opened.cohort)
    spread = np.sqrt(1 - strictness**2)
    easiest = np.full(people, -_SURE)
    awards, first, money, so_far = np.zeros((4, people))
    for fund, line in _lines(opened, [fund for fund in funds if fund.awards], scores, strictness):
        rows = np.flatnonzero(fund.open)
        above = np.clip((strictness * scores[fund.terms.rule][rows] - line) / spread, -_SURE, _SURE)
        chance = ndtr(above)
        easiest[rows] = np.maximum(easiest[rows], above)
        awards[rows] += chance
        money[rows] += chance * fund.amount
        first[rows] += np.maximum(chance - so_far[rows], 0) * fund.amount
        so_far[rows] = np.maximum(so_far[rows], chance)
    return _Expected(easiest=easiest, awards=awards, first=first, money=money)


def _lines(
    opened: OpenFunds, funds: list[OpenFund], scores: dict[str, Floats], strictness: float
) -> Iterator[tuple[OpenFund, float]]:
    """The opinion that each fund's last winner would need, under the caps.

    Every applicant enters many times, with opinions from poor to glowing, and every fund has as many times its places.
    """
    people = len(opened.cohort)
    copies = int(np.clip(_COPIES_IN_ALL // people, *_COPIES))
    offsets = np.random.default_rng(0).uniform(0.001, 0.999, (people, 1))
    whims = np.sqrt(1 - strictness**2) * ndtri((np.arange(copies) + offsets) / copies)
    opinions = {rule: (strictness * own[:, None] + whims).ravel() for rule, own in scores.items()}
    rankings: dict[str, Codes] = {rule: np.argsort(-own) for rule, own in opinions.items()}
    turns = (
        Turn(ranking=rankings[fund.terms.rule], eligible=fund.open, places=fund.awards * copies, amount=fund.amount)
        for fund in funds
    )
    for fund, chosen in zip(funds, take_turns(turns, opened.room, opened.most_awards, copies), strict=True):
        is_full = len(chosen) == fund.awards * copies
        yield fund, float(opinions[fund.terms.rule][chosen[-1]]) if is_full else -np.inf


def _scores(opened: OpenFunds, merit: Sequence[Measured]) -> dict[str, Floats]:
    """Everybody's rank on a normal scale under each of the funds' rules, counting the `merit` columns.

    Any other criterion counts as far as the funds' limits give it away.
    """
    known = {reading.column for reading in merit}
    limits = list(opened.limits(known).values())
    found = {}
    for name in {fund.terms.rule for fund in opened.funds}:
        if rule := declared_rule(opened.policy, name):
            counted = Rule(tuple(one for one in rule.criteria if one.column in known), rule.origin)
            scores = score_all(counted, opened.cohort.values).floats()
            if limits and len(counted.criteria) < len(rule.criteria):
                scores = scores + _fitted(limits, score_all(rule, opened.cohort.values).floats() - scores)
        else:
            scores = _fitted([*merit, *limits], opened.cohort.awarded.astype(float))
        found[name] = _ranks(scores)
    return found


def _fitted(readings: Sequence[Measured], target: Floats) -> Floats:
    """The sum of these columns that comes nearest to a `target`, where that is known."""
    terms: list[Floats] = [np.ones(len(target))]
    for reading in readings:
        if reading.levels:
            terms += [level.astype(float) for level in indicators(reading.values + 1)]
        else:
            terms.append(_ranks(reading.values))
    x = np.column_stack(terms)
    known = ~np.isnan(target)
    return np.asarray(np.round(x @ np.linalg.lstsq(x[known], target[known], rcond=None)[0], 9), dtype=float)


def _ranks(values: Floats) -> Floats:
    """A blank stands in the middle."""
    known = ~np.isnan(values)
    ranks = np.zeros(len(values))
    ranks[known] = normal_scores(values[known])
    return ranks
