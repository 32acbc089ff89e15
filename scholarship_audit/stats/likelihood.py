"""Firth's penalised fit, and likelihood-ratio intervals and tests, many climbed at once."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.logistic import Fit, information, logistic, softplus

_ITERATIONS = 200


@dataclass(frozen=True)
class _Points:
    """The log-likelihood's height at several points, its gradient, and the inverse of a curvature that bounds it."""

    height: Floats
    score: Floats
    inverse: Floats


@dataclass(frozen=True)
class _Hold:
    """One of the `free` fit's `terms` to hold in each climb.

    It stays where it starts; or, given a signed `reach`, moves until the root of twice the fall is that much.
    """

    free: Fit
    terms: Codes
    reach: Floats | None = None


def fit_firth(x: Floats, y: Floats, plain: Fit) -> Fit:
    """Maximises the log-likelihood plus half the log-determinant of the information (Firth, 1993)."""
    start = np.zeros(x.shape[1]) if plain.separated else plain.coefficients
    coefficients = _climb(x, y, start[None], firth=True)[0][0]
    chance = logistic(x @ coefficients)
    variance = chance * (1 - chance)
    covariance = np.linalg.inv(information(x, variance)).astype(float)
    return Fit(coefficients, covariance, plain.separated, variance * np.einsum("ij,ij->i", x @ covariance, x))


def profile_ends(x: Floats, y: Floats, fit: Fit, terms: Codes, z: ArrayLike) -> Floats:
    """All the coefficients at each end of each term's interval, with shape (2, terms, coefficients): low, then high.

    An end is where twice the fall in the (penalised) log-likelihood reaches `z` squared.
    """
    held = np.concatenate([terms, terms])
    reach = np.outer([-1, 1], np.broadcast_to(z, len(terms))).ravel()
    paths = fit.covariance[held] / np.sqrt(fit.covariance[held, held])[:, None]
    if _is_large(x):
        ends = np.array([_along(x, y, fit, path * np.sign(r), abs(r)) for path, r in zip(paths, reach, strict=True)])
    else:
        halfway = fit.coefficients + paths * reach[:, None] / 2
        ends, _ = _climb(x, y, halfway, _Hold(fit, held, reach), firth=fit.pseudo is not None)
    ends = ends.reshape(2, len(terms), x.shape[1])
    return ends if fit.pseudo is None else _not_by_penalty(x, y, fit, terms, reach[len(terms) :], ends)


def ratio_test(x: Floats, y: Floats, fit: Fit, terms: Codes, inflation: ArrayLike = 1) -> Floats:
    """The p-value of each term's being zero. `inflation` is the factor by which related rows multiply its variance."""
    return np.asarray(2 * ndtr(-_evidence(x, y, fit, terms) / np.sqrt(inflation)))


def _evidence(x: Floats, y: Floats, fit: Fit, terms: Codes) -> Floats:
    """The root of twice the fall in log-likelihood when a term is zero: with Firth's penalty or without, the smaller.

    The penalty draws a few people's chances towards a half. On its own, it would find that three weak applicants,
    all rightly refused, had been favoured.
    """
    nulls = fit.coefficients - fit.covariance[terms] * (fit.coefficients[terms] / fit.covariance[terms, terms])[:, None]
    odds = x @ fit.coefficients
    plain = replace(fit, pseudo=None)
    if _is_large(x):
        fall = _line(y, fit, odds, odds)[0] - np.array([_line(y, fit, x @ null, odds)[0] for null in nulls])
    else:
        firth = fit.pseudo is not None
        nulls, heights = _climb(x, y, nulls, _Hold(fit, terms), firth=firth)
        fall = _survey(x, y, firth, fit.coefficients[None]).height[0] - heights
    if fit.pseudo is not None:
        top = _line(y, plain, odds, odds)[0]
        for i, (term, null) in enumerate(zip(terms, nulls, strict=True)):
            # The penalty can bend the null's other terms too, so the fit with just this one taken out is also tried.
            bare = odds - fit.coefficients[term] * (x[:, term] - np.median(x[:, term]))
            fall[i] = min(fall[i], *(top - _line(y, plain, tried, odds)[0] for tried in (x @ null, bare)))
    return np.asarray(np.sqrt(2 * np.maximum(fall, 0)))


def _not_by_penalty(x: Floats, y: Floats, fit: Fit, terms: Codes, z: Floats, ends: Floats) -> Floats:
    """Where only the penalty keeps zero out of an interval, its near end moves past zero, as far as the test says."""
    bounds = ends[:, np.arange(len(terms)), terms]
    clear = np.flatnonzero(bounds[0] * bounds[1] > 0)
    for i, evidence in zip(clear, _evidence(x, y, fit, terms[clear]) if len(clear) else (), strict=True):
        if evidence < z[i]:
            term = terms[i]
            near = int(bounds[0, i] < 0)
            estimate = fit.coefficients[term]
            far = bounds[1 - near, i]
            wanted = -np.sign(estimate) * min(abs(estimate) * (z[i] / max(evidence, 1e-9) - 1), abs(far))
            ends[near, i] += fit.covariance[term] / fit.covariance[term, term] * (wanted - bounds[near, i])
    return ends


def _is_large(x: Floats) -> bool:
    """Whether, along a profile, the other terms may follow a straight line instead of being refitted at each point."""
    return len(x) > 20_000 or len(x) * x.shape[1] ** 3 > 1.5e8


def _survey(x: Floats, y: Floats, firth: bool, points: Floats) -> _Points:
    odds = points @ x.T
    chance = logistic(odds)
    variance = np.maximum(chance * (1 - chance), 1e-14)
    height = odds @ y - softplus(odds).sum(axis=1)
    residual = y - chance
    inverse = np.empty((len(points), x.shape[1], x.shape[1]))
    jitter = 1e-11 * np.eye(x.shape[1])
    size = max(1, 100_000 // x.size)
    for start in range(0, len(points), size):
        some = slice(start, start + size)
        weighted = x.T * variance[some, None, :]
        curvature = weighted @ x + jitter
        if firth:
            height[some] += np.linalg.slogdet(curvature)[1] / 2
            leverage = np.einsum("bjn,jn->bn", np.linalg.inv(curvature) @ weighted, x.T)
            residual[some] += leverage * (0.5 - chance[some])
            weighted *= 1 + leverage[:, None, :]
            curvature = weighted @ x + jitter
        inverse[some] = np.linalg.inv(curvature)
    return _Points(height, residual @ x, inverse)


def _climb(x: Floats, y: Floats, start: Floats, hold: _Hold | None = None, *, firth: bool) -> tuple[Floats, Floats]:
    """The summit reached from each start, and its height."""
    x = np.asfortranarray(x)
    points = start.copy()
    steps = np.zeros_like(start)
    floor = np.full(len(start), -np.inf)
    heights = np.full(len(start), -np.inf)
    going = np.arange(len(start))
    top = _survey(x, y, firth, hold.free.coefficients[None]).height[0] if hold and hold.reach is not None else 0.0
    for _ in range(_ITERATIONS):
        seen = _survey(x, y, firth, points[going] + steps[going])
        better = seen.height >= floor[going]
        overshot, going = going[~better], going[better]
        steps[overshot] /= 2
        points[going] += steps[going]
        heights[going] = seen.height[better]
        score = seen.score[better]
        inverse = seen.inverse[better]
        step = np.einsum("bjk,bk->bj", inverse, score)
        cost = np.zeros(len(going))
        if hold:
            rows = np.arange(len(going))
            held = hold.terms[going]
            path = inverse[rows, held] / inverse[rows, held, held][:, None]
            step -= path * step[rows, held][:, None]
        gain = np.einsum("bj,bj->b", step, score)
        done = gain < (1e-5 if hold else 1e-10)
        if hold and hold.reach is not None:
            reach = hold.reach[going]
            slope = np.einsum("bj,bj->b", path, score)
            away = np.abs(points[going, held] - hold.free.coefficients[held])
            root = np.sqrt(np.maximum(2 * (top - heights[going]) - gain, 1e-4))
            outward = (np.abs(reach) - root) * root / np.maximum(-slope * np.sign(reach), 1e-9)
            move = np.sign(reach) * np.where(gain < 0.5, np.clip(outward, -away / 2, away * 1.5), 0)
            step += path * move[:, None]
            cost = 2 * np.abs(slope * move) + 2 * move**2 / inverse[rows, held, held]
            done &= np.abs(np.abs(reach) - root) < 1e-3
        steps[going] = step
        floor[going] = heights[going] - cost - 1e-11 * np.abs(heights[going])
        points[going[done]] += step[done]
        going = np.concatenate([going[~done], overshot])
        if not len(going):
            break
    return points, heights


def _line(y: Floats, fit: Fit, odds: Floats, direction: Floats) -> tuple[float, float]:
    """The log-likelihood, with Firth's leverages as they are at the fit, and its slope in a direction."""
    wins, trials = (y, np.ones(len(y))) if fit.pseudo is None else (y + fit.pseudo / 2, 1 + fit.pseudo)
    return float(wins @ odds - trials @ softplus(odds)), float((wins - trials * logistic(odds)) @ direction)


def _along(x: Floats, y: Floats, fit: Fit, path: Floats, reach: float) -> Floats:
    odds = x @ fit.coefficients
    direction = x @ path
    top = _line(y, fit, odds, direction)[0]
    distance = reach
    for _ in range(_ITERATIONS):
        height, slope = _line(y, fit, odds + distance * direction, direction)
        root = np.sqrt(max(2 * (top - height), 1e-4))
        distance += float(np.clip((reach - root) * root / max(-slope, 1e-9), -distance / 2, distance))
        if abs(reach - root) < 0.02:
            break
    return fit.coefficients + distance * path
