"""Logistic regression by Newton's method. The first column of `x` is the intercept's, all ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scholarship_audit.stats.arrays import Floats

_ITERATIONS = 60


@dataclass(frozen=True)
class Fit:
    """`separated` says that the likelihood has no maximum; a plain fit's coefficients then mean nothing.

    `pseudo` is None unless the fit is Firth's. It then holds each row's leverage: the fit is the plain one of the data
    with half that much added to the row's successes, and half to its failures.
    """

    coefficients: Floats
    covariance: Floats
    separated: bool
    pseudo: Floats | None = None


def logistic(odds: NDArray[Any]) -> NDArray[Any]:
    """The probability for a log-odds. numpy's tanh is vectorised, and several times faster than scipy's expit."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * odds))


def softplus(odds: Floats) -> Floats:
    """log(1 + exp(odds)), so that a row's log-likelihood is y * odds - softplus(odds)."""
    return np.asarray(np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))))


def information(x: Floats, weights: Floats) -> Floats:
    """x' diag(weights) x, in blocks that stay in the processor's cache. No weight may be negative."""
    total = np.zeros((x.shape[1], x.shape[1]))
    for start in range(0, len(x), 8192):
        block = x[start : start + 8192] * np.sqrt(weights[start : start + 8192, None])
        # Of a matrix times itself, BLAS works out only half.
        total += block.T @ block
    return total


def fit_logistic(
    x: Floats, y: ArrayLike, weights: ArrayLike | None = None, ridge: float = 0, start: Floats | None = None
) -> Fit:
    """Maximises the weighted log-likelihood less ridge / 2 times the squared coefficients, the intercept apart."""
    y = np.asarray(y, dtype=float)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
    penalty = np.full(x.shape[1], float(ridge))
    penalty[0] = 0
    coefficients = np.zeros(x.shape[1]) if start is None else start
    odds = x @ coefficients
    height = weights @ (y * odds - softplus(odds)) - penalty @ coefficients**2 / 2
    for _ in range(_ITERATIONS):
        chance = logistic(odds)
        score = (weights * (y - chance)) @ x - penalty * coefficients
        curvature = information(x, weights * chance * (1 - chance))
        # The jitter keeps a constant or repeated column solvable. It does not move the maximum.
        covariance = np.linalg.inv(curvature + np.diag(penalty + 1e-12 * (np.diag(curvature) + 1e-3)))
        step = covariance @ score
        shift = x @ step
        if score @ step < 1e-8 * weights.mean():
            # Under separation the likelihood flattens while some rows' log-odds still grow by about 1 a step.
            return Fit(coefficients + step, covariance, bool(np.abs(shift[weights > 0]).max() > 0.1))
        for size in 0.5 ** np.arange(30):
            moved = coefficients + size * step
            tried = odds + size * shift
            reached = weights @ (y * tried - softplus(tried)) - penalty @ moved**2 / 2
            if reached >= height - 1e-12 * abs(height):
                break
        coefficients, odds, height = moved, tried, reached
    return Fit(coefficients, covariance, True)


def refit_intercept(x: Floats, y: Floats, coefficients: Floats) -> Floats:
    """The same slopes, with the intercept at which the fitted probabilities average to the observed rate.

    Firth's fit pulls probabilities towards a half; this is the remedy of Puhr et al. (2017).
    """
    odds = x @ coefficients
    shift = 0.0
    wanted = y.sum()
    for _ in range(_ITERATIONS):
        chance = logistic(odds + shift)
        step = float(np.clip((wanted - chance.sum()) / max(chance @ (1 - chance), 1e-12), -1, 1))
        shift += step
        if abs(step) < 1e-6:
            break
    return np.concatenate([[coefficients[0] + shift], coefficients[1:]])
