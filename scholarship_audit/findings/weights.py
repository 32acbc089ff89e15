"""The committee's weights with their intervals, in log-odds and in merit points."""

import math

import numpy as np

from scholarship_audit.findings.context_check import at_equal_merit
from scholarship_audit.findings.gaps import Gaps
from scholarship_audit.findings.model import Model
from scholarship_audit.findings.verdicts import FURTHER_ALPHA
from scholarship_audit.results.audit import Term
from scholarship_audit.stats.arrays import ALPHA, Z95, Flags, Floats, defined
from scholarship_audit.stats.asymmetric import quotient_interval, stretched
from scholarship_audit.stats.bootstrap import corrected_interval, first_steps, refit, resample_rows
from scholarship_audit.stats.likelihood import profile_ends, ratio_test
from scholarship_audit.stats.logistic import logistic
from scholarship_audit.stats.rates import holm

RESAMPLES = 1000
# A term that rests on fewer decisions than this, such as a small group's, has lopsided or diverging refits.
_FEW_DECISIONS = 25
_MANY_TERMS = 40


def resample_weights(model: Model) -> Floats:
    """A row per resample, a column per term."""
    batches = resample_rows(len(model.y), RESAMPLES, model.design.policy.seed, model.people)
    if model.fit.pseudo is None:
        refits = refit(model.x, model.y, model.fit, batches)
    elif model.x.shape[1] <= _MANY_TERMS:  # of Firth's refits only the order is kept, which needs less precision
        refits = refit(model.x, model.y, model.fit, batches, tolerance=0.03)
    else:
        refits = first_steps(model.x, model.y, model.fit, batches)
    weights: Floats = np.concatenate(list(refits)) / model.scales
    return weights[:, model.shown]


def intercept_of(model: Model) -> float:
    """For columns in their own units, and the unshown terms, such as the rounds', at their mean."""
    return float(model.coefficients[0] - (model.coefficients * model.means / model.scales)[model.shown].sum())


def weigh(model: Model, draws: Floats, gaps: Gaps) -> tuple[tuple[Term, ...], Floats]:
    """The terms, and the draws with those of each profiled term spread to match its interval."""
    estimates = (model.coefficients / model.scales)[model.shown]
    weights = np.array([estimates, *corrected_interval(estimates, draws)])
    profiled = _thin(model) if model.fit.pseudo is None else np.ones(len(estimates), dtype=bool)
    if profiled.any():
        places = np.flatnonzero(profiled) + 1
        ends = profile_ends(model.x, model.y, model.fit, places, Z95 * np.sqrt(model.inflation[places]))
        weights[1:, profiled] = ends[:, np.arange(len(places)), places] / model.scales[places]
        draws = np.where(profiled, stretched(draws, weights), draws)
    figures = np.vstack([weights[1:], _merit_points(model, weights, draws, profiled)]).T
    clear = _beyond_chance(model, weights, gaps)
    terms = []
    for j, term in enumerate(model.design.terms):
        low, high, merit_points, merit_low, merit_high = map(defined, figures[j])
        step, binary = _step(model, j + 1)
        terms.append(
            Term(
                column=term.column,
                level=term.level,
                reference=term.reference,
                role=term.role,
                estimate=float(estimates[j]),
                low=low,
                high=high,
                merit_points=merit_points,
                merit_low=merit_low,
                merit_high=merit_high,
                beyond_chance=clear[j],
                step=step,
                binary=binary,
            )
        )
    return tuple(terms), draws


def _beyond_chance(model: Model, weights: Floats, gaps: Gaps) -> list[bool]:
    terms = model.design.terms
    clear = weights[1] * weights[2] > 0
    context = np.array([term.role == "context" for term in terms], dtype=bool)
    # A term whose interval holds zero is not worth a test, but still counts as one.
    p_values = np.ones(len(terms))
    places = np.flatnonzero(context & clear) + 1
    if len(places):
        p_values[places - 1] = ratio_test(model.x, model.y, model.fit, places, model.inflation[places])
    alpha = ALPHA if gaps.accuses else FURTHER_ALPHA
    clear[context] &= holm(p_values[context]) < alpha
    places = np.flatnonzero(context & clear) + 1
    if len(places):
        clear[places - 1] = at_equal_merit(model, places) < alpha
    found = {(gap.column, gap.group) for gap in gaps.gaps if gap.controls == "all" and gap.verdict == "gap"}
    return [bool(c and (t.role != "group" or (t.column, t.level) in found)) for t, c in zip(terms, clear, strict=True)]


def _step(model: Model, place: int) -> tuple[float, bool]:
    """The power of ten at or below a number's standard deviation, and whether the term is only ever 0 or 1."""
    term = model.design.terms[place - 1]
    if term.level is not None or _is_logged(model, term.column):
        return 1.0, term.level is not None
    values = model.x[:, place] * model.scales[place] + model.means[place]
    if np.allclose(np.abs(values - 0.5), 0.5, rtol=0, atol=1e-9):
        return 1.0, True
    step = 10.0 ** math.floor(math.log10(model.scales[place]))
    # Nobody has a tenth of a dependant.
    return max(step, 1.0) if np.allclose(values, values.round(), rtol=0, atol=1e-9) else step, False


def _is_logged(model: Model, name: str) -> bool:
    column = model.design.policy.columns.get(name)
    return bool(column and column.transform)


def _thin(model: Model) -> Flags:
    """The fourth moment of the rows' pull on a term is about 1 over the number of decisions that it rests on."""
    chance = logistic(model.x @ model.fit.coefficients)
    covariance = model.fit.covariance
    variance = chance * (1 - chance)
    places = range(1, 1 + len(model.design.terms))
    moments = [variance @ ((model.x @ covariance[j]) ** 2) ** 2 / covariance[j, j] ** 2 for j in places]
    few_people = model.people is not None and model.people.max() < 2 * _FEW_DECISIONS
    return (np.array(moments) > 1 / _FEW_DECISIONS) | few_people


def _merit_points(model: Model, weights: Floats, draws: Floats, profiled: Flags) -> Floats:
    """Estimates, lows and highs, as `weights` has them. All NaN unless the first merit column clearly counts."""
    terms, policy = model.design.terms, model.design.policy
    first = next(iter(policy.merit), None)
    unit = next((j for j, t in enumerate(terms) if t.column == first and weights[1, j] * weights[2, j] > 0), None)
    if unit is None:
        return np.full(weights.shape, np.nan)
    per_doubling = np.array([math.log(2) if _is_logged(model, t.column) else 1 for t in terms])
    weights = weights * per_doubling
    draws = draws * per_doubling
    points = weights[0] / abs(weights[0, unit])
    low, high = corrected_interval(points, draws / np.abs(draws[:, [unit]]))
    covariance = model.fit.covariance[model.shown, model.shown]
    correlation = covariance[unit] / np.sqrt(np.diag(covariance) * covariance[unit, unit]) * np.sign(weights[0, unit])
    divisor = np.array([abs(weights[0, unit]), *np.sort(np.abs(weights[1:, unit]))])
    low, high = np.where(profiled | profiled[unit], quotient_interval(weights, divisor, correlation), (low, high))
    low[unit] = high[unit] = points[unit]
    return np.array([points, low, high])
