"""Logistic refits on resamples, a batch at a time, and their intervals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from scholarship_audit.stats.arrays import Z95, Codes, Floats
from scholarship_audit.stats.logistic import Fit, logistic

Counts = NDArray[np.uint8]
Singles = NDArray[np.float32]

_ITERATIONS = 60
# Pulls a weight that a resample cannot fix, having drawn nobody of a level, to its value in the full fit.
_RIDGE = 1e-5
_BLOCK = 2**16


def resample_counts(units: int, resamples: int, seed: int, rows: int | None = None) -> Iterator[Counts]:
    """How often each unit is drawn, a row per resample.

    A batch has 50 to 250 resamples: about a million cells, once its units are spread over their `rows`.
    """
    rng = np.random.Generator(np.random.SFC64(seed))
    batch = min(250, max(50, 2**20 // (rows or units)))
    starts = np.arange(0, units, _BLOCK)
    sizes = np.minimum(units - starts, _BLOCK)
    for done in range(0, resamples, batch):
        counts = np.empty((min(batch, resamples - done), units), dtype=np.uint8)
        for row in counts:
            # Sharing the draws among blocks first is the same multinomial, and each tally then stays in the cache.
            shares = rng.multinomial(units, sizes / units) if len(sizes) > 1 else sizes
            for start, size, draws in zip(starts.tolist(), sizes.tolist(), shares.tolist(), strict=True):
                drawn = rng.integers(size, size=draws, dtype=np.uint16 if size == _BLOCK else np.int64)
                row[start : start + size] = np.bincount(drawn, minlength=size)
        yield counts


def resample_rows(rows: int, resamples: int, seed: int, clusters: Codes | None = None) -> Iterator[Counts]:
    """How often each row is drawn. The rows of a cluster, numbered from 0, are drawn as one."""
    if clusters is None:
        return resample_counts(rows, resamples, seed)
    batches = resample_counts(int(clusters.max()) + 1, resamples, seed, rows)
    return (counts.take(clusters, axis=1) for counts in batches)


def refit(x: Floats, y: Floats, fit: Fit, batches: Iterable[Counts], tolerance: float = 3e-4) -> Iterator[Floats]:
    """The coefficients of each resample, batch by batch, each to within about `tolerance` standard errors.

    After Firth's fit, every resample also has that fit's pseudo-observations, so that none can diverge.
    """
    rows = _Rows.of(x, y, fit)
    for counts in batches:
        yield fit.coefficients + _maximise(rows, counts, tolerance) @ rows.axes.T


def first_steps(x: Floats, y: Floats, fit: Fit, batches: Iterable[Counts]) -> Iterator[Floats]:
    """Each resample's coefficients after one Newton step from the full fit, whose cost does not soar with the terms."""
    pulls = ((y - logistic(x @ fit.coefficients))[:, None] * x).astype(np.float32)
    for counts in batches:
        yield fit.coefficients + ((counts - np.float32(1)) @ pulls) @ fit.covariance


def corrected_interval(estimates: Floats, draws: Floats) -> tuple[Floats, Floats]:
    """The bias-corrected percentile interval of each column of draws."""
    below = ((draws < estimates).mean(axis=0) + (draws <= estimates).mean(axis=0)) / 2
    bias = ndtri(below.clip(0.05, 0.95))
    levels = ndtr(2 * bias[:, None] + [-Z95, Z95])
    ends = np.array([np.quantile(column, level) for column, level in zip(draws.T, levels, strict=True)]).reshape(-1, 2)
    return ends[:, 0], ends[:, 1]


@dataclass(frozen=True)
class _Rows:
    """The data on `axes` along which the full fit's curvature is 1, which also makes single precision enough.

    A resample's curvature differs from that mainly through a few `swaying` rows, such as a small group's. Theirs is
    computed for each resample, from the `pairs` of their values; the `steady` rows' is taken from the full fit.
    """

    axes: Floats
    z: Singles
    half_odds: Singles
    signs: Singles
    pseudo: Singles | None
    swaying: Codes
    pairs: Singles
    steady: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats, fit: Fit) -> "_Rows":
        axes = np.linalg.cholesky((fit.covariance + fit.covariance.T) / 2).astype(float)
        z = (x @ axes).astype(np.float32)
        odds = x @ fit.coefficients
        chance = logistic(odds)
        variance = chance * (1 - chance)
        unsure = np.einsum("ij,ij->i", z, z)
        upper = np.triu_indices(x.shape[1])
        # A row sways by its leverage, or by unsure log-odds unless it is too far from the line to count at all.
        leverage = variance * unsure
        sway = np.maximum(leverage / 0.03, np.minimum(unsure, leverage / 1e-7))
        swaying = np.flatnonzero(sway > 1)
        swaying = np.sort(swaying[np.argsort(-sway[swaying], kind="stable")[: 4_000_000 // len(upper[0])]])
        own = z[swaying].astype(float)
        steady = np.eye(x.shape[1]) - (own.T * variance[swaying]) @ own
        return cls(
            axes=axes,
            z=z,
            half_odds=(odds / 2).astype(np.float32),
            signs=(2 * y - 1).astype(np.float32),
            pseudo=None if fit.pseudo is None else fit.pseudo.astype(np.float32),
            swaying=swaying,
            pairs=z[swaying][:, upper[0]] * z[swaying][:, upper[1]],
            steady=steady + _RIDGE * np.eye(x.shape[1]),
        )

    def score(self, counts: Counts, shifts: Floats | None) -> Floats:
        """Each resample's gradient. With t = tanh(odds / 2), a row's residual is (sign - t) / 2."""
        total = np.zeros((len(counts), self.z.shape[1]))
        halves = None if shifts is None else (shifts / 2).astype(np.float32)
        size = max(256, 100_000 // len(counts))
        for start in range(0, len(self.z), size):
            some = slice(start, start + size)
            z = self.z[some]
            drawn = counts[:, some].astype(np.float32)
            t = self.half_odds[some] if halves is None else halves @ z.T + self.half_odds[some]
            t = np.tanh(t)
            drawn *= self.signs[some] - t
            if self.pseudo is not None:
                drawn -= self.pseudo[some] * t
            total += drawn @ z
        return total / 2

    def step(self, counts: Counts, shifts: Floats, score: Floats) -> Floats:
        if not len(self.swaying):
            return score
        z = self.z[self.swaying]
        half_odds = (shifts / 2).astype(np.float32) @ z.T + self.half_odds[self.swaying]
        t = np.tanh(half_odds)
        drawn = counts[:, self.swaying] + (np.float32(0) if self.pseudo is None else self.pseudo[self.swaying])
        place = np.zeros(self.steady.shape, dtype=np.intp)
        place[np.triu_indices(len(place))] = np.arange(self.pairs.shape[1])
        curvature = ((drawn * (1 - t * t) / 4) @ self.pairs)[:, np.maximum(place, place.T)] + self.steady
        step = np.linalg.solve(curvature, score[..., None])[..., 0]
        # Newton's step overshoots where a row's curvature is about to vanish.
        stride = np.abs(step.astype(np.float32) @ z.T) / (8 + np.abs(half_odds))
        return np.asarray(step / np.maximum(1, stride.max(axis=1))[:, None])


def _maximise(rows: _Rows, counts: Counts, tolerance: float) -> Floats:
    shifts = np.zeros((len(counts), rows.z.shape[1]))
    going = np.arange(len(counts))
    last = np.full(len(counts), np.inf)
    damping = np.ones(len(counts))
    for iteration in range(_ITERATIONS):
        score = rows.score(counts, shifts[going] if iteration else None) - _RIDGE * shifts[going]
        step = rows.step(counts, shifts[going], score)
        size = np.sqrt(np.abs(np.einsum("bj,bj->b", step, score)))
        damping = np.where(size > last, damping / 2, np.minimum(1, damping * 1.3))
        shifts[going] += damping[:, None] * step
        # Steps shrink by a steady factor or faster, so the last two foretell the next.
        unsettled = size * (np.minimum(1, size / last) if iteration else 1) > tolerance
        if not unsettled.any():
            break
        last = size
        if not unsettled.all():
            going, counts, last, damping = going[unsettled], counts[unsettled], size[unsettled], damping[unsettled]
    return shifts
