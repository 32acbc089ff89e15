"""How much hangs on the rule's own weights: rival merit standards, and the weights' uncertainty."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.budget import Chosen
from scholarship_audit.award.scores import score_all, score_criterion
from scholarship_audit.findings.audit import Audited
from scholarship_audit.results.comparison import Movable

RIVALS = {"first_alone": Decimal(0), "others_halved": Decimal("0.5"), "others_doubled": Decimal(2)}


def rival_standards(awards: Awards) -> dict[str, Chosen]:
    """The top of the round with the weights after the first scaled. A rule with one criterion has no rivals."""
    first, *others = awards.rule.criteria
    if not any(criterion.weight for criterion in others):
        return {}
    standards = {}
    for name, factor in RIVALS.items():
        rule = replace(awards.rule, criteria=(first, *(replace(c, weight=c.weight * factor) for c in others)))
        standards[name] = awards.refill(score_all(rule, awards.eligible.values).units)
    return standards


def movable_awards(awards: Awards, audited: Audited) -> Movable | None:
    """Only learned weights are uncertain. Each resample keeps the number of awards in each pool."""
    if awards.rule.origin != "learned" or audited.draws is None or not awards.advised.any():
        return None
    values = awards.eligible.values
    parts = []
    ratios = []
    for criterion in awards.rule.criteria:
        points = score_criterion(criterion, values).floats()
        for term, draws in zip(audited.audit.terms, audited.draws.T, strict=True):
            if term.column == criterion.column and term.estimate:
                parts.append(points if term.level is None else points * (values[term.column] == term.level).to_numpy())
                ratios.append(draws / term.estimate)
    points = np.array(parts)
    factors = np.array(ratios).T
    factors = factors[np.isfinite(factors).all(axis=1)]
    moved = np.zeros(len(factors), dtype=int)
    for pool in np.unique(awards.competition.pools):
        members = awards.competition.pools == pool
        winners = points[:, members & awards.advised]
        others = points[:, members & ~awards.advised]
        if winners.size and others.size:
            winners, others = _contenders(winners, others, factors)
            moved += [_displaced(factor @ winners, factor @ others) for factor in factors]
    return Movable(*(int(n) for n in np.quantile(moved, [0.5, 0.95], method="higher"))) if len(moved) else None


def _contenders(winners: np.ndarray, others: np.ndarray, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those whom some resample may take across the line, and the nearest to it. Most of a large round are far off."""
    slack = np.abs(factors - 1).max(axis=0, initial=0)
    lowest = winners.sum(axis=0) - slack @ np.abs(winners)
    highest = others.sum(axis=0) + slack @ np.abs(others)
    may_fall = lowest <= max(highest.max(), lowest.min())
    may_rise = highest >= min(lowest.min(), highest.max())
    return winners[:, may_fall], others[:, may_rise]


def _displaced(winners: np.ndarray, others: np.ndarray) -> int:
    """How many of the weakest winners the strongest others now outscore."""
    weakest = np.sort(winners[winners < others.max()])
    strongest = np.sort(others[others > winners.min()])[::-1]
    pairs = min(len(weakest), len(strongest))
    return int((strongest[:pairs] > weakest[:pairs] + 1e-9).sum())
