"""Thresholds at which an outcome jumps, as it does where a committee gives a point for passing a mark."""

from collections.abc import Sequence

import numpy as np

from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.flexible import FlexibleFit, fit_flexible
from scholarship_audit.stats.surface import FIRM, Surface

_MOST_STEPS = 6
# A score statistic that the best of all cuts seldom reaches where the outcome is smooth.
_CLEAR_STEP = 9
# Steps only sharpen a test, which a longer history does not need.
_MOST_ROWS = 4000


def with_steps(terms: Surface, numbers: Sequence[Floats], y: Floats, weights: Floats) -> Surface:
    """Add a term for each clear jump in `y` along one of the numbers, the clearest first."""
    for _ in range(_MOST_STEPS if numbers and len(y) <= _MOST_ROWS else 0):
        fit = fit_flexible(terms, y, weights)
        steps = (_best_step(terms, fit, values, y, weights) for values in numbers)
        score, step = max(steps, key=lambda found: found[0])
        if score < _CLEAR_STEP:
            break
        terms = terms.plus(step)
    return terms


def _best_step(terms: Surface, fit: FlexibleFit, values: Floats, y: Floats, weights: Floats) -> tuple[float, Flags]:
    """The cut that would gain most beyond what the fit can already follow, and its score statistic."""
    order = np.argsort(values, kind="stable")
    ranked = Surface(x=terms.x[order], ridge=terms.ridge, levels=terms.levels[order])
    chance = fit.chances(ranked)
    curvature = weights[order] * chance * (1 - chance)
    pull = np.cumsum(weights[order] * (y[order] - chance))
    below = np.cumsum(curvature)
    shared = np.cumsum(curvature[:, None] * (ranked.x - fit.means[ranked.levels]), axis=0)
    left = below * (1 - below / below[-1]) - np.einsum("ij,ij->i", shared @ fit.covariance, shared)
    scores = (pull**2 / (np.maximum(left, 0) + FIRM))[:-1] * (np.diff(values[order]) > 0)
    return float(scores.max()), values > values[order][scores.argmax()]
