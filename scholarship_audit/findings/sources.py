"""Which columns a raw gap goes with, and the award rates without the terms that ought not to count."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from scholarship_audit.findings.model import Model
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings
from scholarship_audit.results.audit import AdjustedRate, Gap, GapSource
from scholarship_audit.stats.arrays import Z95, Flags, Floats
from scholarship_audit.stats.logistic import logistic, refit_intercept

_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(12)


def explain_gaps(
    history: Cohort, models: Mapping[str, Model | None], gaps: Sequence[Gap]
) -> tuple[tuple[GapSource, ...], tuple[AdjustedRate, ...]]:
    known = {(gap.column, gap.group, gap.controls): gap for gap in gaps}
    sources: list[GapSource] = []
    rates = []
    for by in groupings(history):
        model = models[by.column]
        if model is None or not model.compared(by):
            continue
        codes = model.rows.groups[by.column].cat.codes.to_numpy()
        reference = _Side(model, codes == by.reference)
        for g, place in model.compared(by).items():
            group = _Side(model, codes == g)
            key = (by.column, by.names[g])
            unpenalised = group.x @ model.coefficients - model.coefficients[place] / model.scales[place]
            coefficients = _matched(model, place, unpenalised, model.y[codes == g])
            own = list(_sources(model, coefficients, group, reference, key))
            rest = (known[*key, "none"].estimate or 0) - sum(source.estimate for source in own)
            sources += [*own, GapSource(*key, None, rest, None, None)]
            context = np.array([column in model.design.policy.context for column in model.columns])
            levelled = unpenalised - ((group.mean - reference.mean) * model.coefficients)[context].sum()
            without = (float(logistic(odds).mean()) for odds in (unpenalised, levelled))
            rates.append(AdjustedRate(*key, float(model.y[codes == g].mean()), *without))
    return tuple(sources), tuple(rates)


class _Side:
    """One group's fitted rows. `draws` is how many independent people they amount to."""

    def __init__(self, model: Model, members: Flags) -> None:
        self.x = model.x[members]
        self.mean = self.x.mean(axis=0)
        repeats = np.ones(len(self.x)) if model.people is None else np.bincount(model.people[members])
        self.draws = len(self.x) ** 2 / (repeats @ repeats)
        scatter = self.x.T @ self.x / len(self.x) - np.outer(self.mean, self.mean)
        self.mean_covariance = scatter / max(self.draws - 1, 1)


def _matched(model: Model, place: int, unpenalised: Floats, y: Floats) -> Floats:
    """The coefficients, with the group's term where it gives the group's own award rate.

    With one decision for the whole group there is no such place. The term then stays, if it leans the right way.
    """
    term = fitted = model.coefficients[place] / model.scales[place]
    if 0 < y.mean() < 1:
        term = refit_intercept(np.column_stack([np.ones(len(y)), unpenalised]), y, np.array([term, 1]))[0]
    elif (term > 0) != bool(y[0]):
        term = 0
    # The terms are centred, so the intercept moves too: only the group's own log-odds may change.
    matched = model.coefficients.copy()
    matched[[0, place]] += (term - fitted) * np.array([model.means[place], model.scales[place]])
    return matched


def _sources(
    model: Model, coefficients: Floats, group: _Side, reference: _Side, key: tuple[str, str]
) -> Iterator[GapSource]:
    """Each column's weights times the difference in means, times the curve's mean slope along the summed shift.

    Intervals are by the delta method.
    """
    apart = group.mean - reference.mean
    slopes, gradient = _slopes(group.x, coefficients, apart)
    slope = slopes.mean()
    covariance = model.fit.covariance * np.sqrt(np.outer(model.inflation, model.inflation))
    for column in dict.fromkeys(model.columns[1:]):
        own = np.array([name == column for name in model.columns])
        weights = coefficients * own
        shift = apart @ weights
        estimate = float(shift * slope)
        by_weights = slope * apart * own + shift * gradient
        variance = by_weights @ covariance @ by_weights + shift**2 * slopes.var() / group.draws
        variance += slope**2 * weights @ (group.mean_covariance + reference.mean_covariance) @ weights
        half = Z95 * float(np.sqrt(max(variance, 0)))
        yield GapSource(*key, source=column, estimate=estimate, low=estimate - half, high=estimate + half)


def _slopes(x: Floats, coefficients: Floats, apart: Floats) -> tuple[Floats, Floats]:
    """Each member's mean slope over the shift, and the gradient of their mean. An integral, so a shift of 0 is safe."""
    odds = x @ coefficients
    shift = apart @ coefficients
    slopes = np.zeros(len(x))
    bends = np.zeros(len(x))
    along = 0.0
    for node, weight in zip((_NODES + 1) / 2, _NODE_WEIGHTS / 2, strict=True):
        chance = logistic(odds - node * shift)
        slope = weight * chance * (1 - chance)
        bend = slope * (1 - 2 * chance)
        slopes += slope
        bends += bend
        along += node * bend.mean()
    return slopes, bends @ x / len(bends) - along * apart
