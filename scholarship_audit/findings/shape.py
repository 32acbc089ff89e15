"""Whether a sum of points describes what the committee made of merit; and if not, what it seems to have done."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from scholarship_audit.findings.columns import read_column
from scholarship_audit.findings.contests import best_of_each
from scholarship_audit.findings.model import Model
from scholarship_audit.results.audit import Habit, Shape
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.flexible import FlexibleFit, fit_flexible
from scholarship_audit.stats.logistic import softplus
from scholarship_audit.stats.surface import FAINT, FIRM, Surface, hinges, normal_scores, products

MOST_ROWS = 10_000
# A sum of points is rejected if a flexible fit is better beyond this chance, and would move this share of the awards.
_BY_CHANCE = 0.005
_MATERIAL = 0.08
_HINGES = 4
# A minimum is named if the sum of points expects this many winners below it, and this share of all winners.
_EXPECTED_BELOW = 4
_SHARE_BELOW = 0.03
_MOST_COLUMNS = 4


class _Fits:
    """The committee's rule on a sample of its rows, and the same with more terms."""

    def __init__(self, model: Model) -> None:
        rows = model.thinned(MOST_ROWS)
        self.policy = model.design.policy
        self.cohort = model.rows.take(rows)
        self.x = model.x[rows]
        self.y = model.y[rows]
        self.is_merit = np.array([column in self.policy.merit for column in model.columns])
        self.merit = list(dict.fromkeys(term.column for term in model.design.terms if term.role == "merit"))
        self.numbers = [name for name in self.merit if not self.policy.merit[name].is_category]

    def values(self, name: str) -> Floats:
        return self.cohort.values[name].to_numpy(dtype=float)

    def direction(self, name: str) -> int:
        return 1 if self.policy.merit[name].better == "higher" else -1

    def strength(self, name: str) -> Floats:
        """The column's normal scores, higher being better."""
        return normal_scores(self.direction(name) * self.values(name))

    def fit(self, extra: list[Floats | Flags], ridge: float = FAINT) -> tuple[Surface, FlexibleFit, float]:
        """The rule with these terms added last, and its deviance."""
        terms = Surface(
            x=np.column_stack([self.x, *extra]),
            ridge=np.array([FAINT] * self.x.shape[1] + [ridge] * len(extra)),
            levels=np.zeros(len(self.y), dtype=np.intp),
        )
        fit = fit_flexible(terms, self.y, np.ones(len(self.y)))
        odds = fit.odds(terms)
        return terms, fit, float(2 * (softplus(odds) - self.y * odds).sum())

    def winners(self, terms: Surface, fit: FlexibleFit) -> Flags:
        """Whom a fit's merit terms alone would award, with as many awards in each pool of each round as there were."""
        counted = np.append(self.is_merit, np.ones(len(fit.slopes) - len(self.is_merit), dtype=bool))
        return best_of_each(self.cohort, terms.x @ (fit.slopes * counted), self.y == 1)


def check_shape(model: Model) -> Shape | None:
    """None where there is no number among the merit columns to bend, or no second column to trade it against."""
    fits = _Fits(model)
    if not fits.numbers or len(fits.merit) < 2 or not 0 < fits.y.mean() < 1:
        return None
    # As the rule counts them: what a declared cap cuts off is no concern of the weights.
    readings = [read_column(fits.cohort, fits.policy, name) for name in fits.merit]
    scores = [normal_scores(reading.values) for reading in readings if reading.levels is None]
    bends = [term for score in scores for term, _ in hinges(score, _HINGES)]
    bends += [term for term, _ in products(scores, [r.values for r in readings if r.levels is not None])]
    straight_terms, straight, straight_deviance = fits.fit([])
    bent_terms, bent, bent_deviance = fits.fit([*scores, *bends], FIRM)

    # A penalised term counts for the part of it that the data, and not the ridge, determine.
    added = slice(fits.x.shape[1], None)
    kept = 1 - FIRM * np.diag(bent.covariance)[added]
    freedom = max(1.0, float((kept * (2 - kept)).sum()))
    gain = (straight_deviance - bent_deviance) / model.inflation.max()
    by_sum = fits.winners(straight_terms, straight)
    by_bends = fits.winners(bent_terms, bent)
    misplace = float((by_sum & ~by_bends).sum() / by_sum.sum())
    if misplace < _MATERIAL or chdtrc(freedom, max(gain, 0)) > _BY_CHANCE:
        return Shape(is_sum=True, misplace=misplace, habits=())
    habits = tuple(_minimums(fits, straight.chances(straight_terms)))
    habits = habits or _best_bend(fits, straight_deviance, bent_deviance)
    return Shape(is_sum=False, misplace=misplace, habits=habits)


def _minimums(fits: _Fits, chances: Floats) -> Iterator[Habit]:
    """Columns in which everyone below the weakest winner was refused, though a sum of points expects winners there."""
    for name in fits.numbers:
        better = fits.direction(name) * fits.values(name)
        weakest = better[fits.y == 1].min()
        below = better < weakest
        if chances[below].sum() >= max(_EXPECTED_BELOW, _SHARE_BELOW * fits.y.sum()):
            yield Habit("minimum", name, value=float(fits.direction(name) * weakest), n=int(below.sum()))


def _best_bend(fits: _Fits, straight: float, bent: float) -> tuple[Habit, ...]:
    """The one corner or curve that does most, if it does at least half of what all of them do together."""
    tried = []
    for term, if_rising, if_falling in _bends(fits):
        _, fit, deviance = fits.fit([term])
        tried.append((deviance, if_rising if fit.slopes[-1] > 0 else if_falling))
    deviance, habit = min(tried, key=lambda pair: pair[0])
    return (habit,) if straight - deviance >= (straight - bent) / 2 else ()


def _bends(fits: _Fits) -> Iterator[tuple[Floats, Habit, Habit]]:
    """Each term to try, with what a positive and a negative weight on it would mean."""
    names = fits.numbers[:_MOST_COLUMNS]
    for name in names:
        values = fits.values(name)
        for knot in np.quantile(values, np.arange(1, 10) / 10, method="nearest").tolist():
            beyond = np.maximum(fits.direction(name) * (values - knot), 0) / (values.std() or 1)
            yield beyond, Habit("takeoff", name, value=knot), Habit("ceiling", name, value=knot)
    for one, other in combinations(names, 2):
        for offset in (-0.5, 0, 0.5):
            apart = np.abs(fits.strength(one) - fits.strength(other) + offset)
            yield apart, Habit("either", one, other), Habit("both", one, other)
