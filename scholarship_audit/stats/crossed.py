"""The restricted likelihood of scores crossed by file and reader, from sums that are taken once.

Files drop out in closed form, which leaves one equation per reader. Readers who share no file have nothing to do with
each other, so each linked set is factored apart. Variances are given as ratios to that of the noise.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import lapack, solve_triangular
from scipy.sparse.csgraph import connected_components

from scholarship_audit.stats.arrays import Codes, Floats

# A set with so many files has a level of its own. A smaller one's would cost more than it protects.
FEWEST_FOR_LEVEL = 10
# Small sets are factored together, about so many readers at a time.
_BLOCK = 48
# Beyond the work of so many readers in one set, or so many pairs of them, a fit would take minutes and gigabytes.
MOST_LINKED = 6000
_MOST_PAIRS = 40_000_000
_STEP = 1e-3
_CLOSE = 0.03


class Design:
    """Who read what. Files and readers are numbered from 0, with none skipped.

    `sets` numbers each reader's linked set, and `levels` the level that it has; the small sets share the last.
    """

    def __init__(self, files: Codes, readers: Codes) -> None:
        self.files = files
        self.readers = readers
        self.counts = np.bincount(files)
        self.loads = np.bincount(readers)
        self.first = np.empty(len(self.counts), dtype=np.intp)
        self.first[files] = readers
        links = sparse.coo_array((np.ones(len(files)), (self.first[files], readers)), shape=(len(self.loads),) * 2)
        self.sets: Codes = connected_components(links.tocsr(), directed=False)[1]
        self.set_sizes = np.bincount(self.sets)
        self.has_level = np.bincount(self.sets[self.first]) >= FEWEST_FOR_LEVEL
        own = np.where(self.has_level[self.sets], self.sets, len(self.set_sizes))
        self.levels = np.unique(own, return_inverse=True)[1]

    @property
    def within_df(self) -> int:
        """How many comparisons there are between reviews of one file."""
        return len(self.files) - len(self.counts)

    @property
    def reader_df(self) -> int:
        return len(self.loads) - len(self.set_sizes)

    @property
    def noise_df(self) -> int:
        return self.within_df - self.reader_df

    @property
    def is_too_large(self) -> bool:
        files = np.bincount(self.counts).astype(float)
        pairs = np.minimum(files * np.arange(len(files)) ** 2, len(self.loads) ** 2.0).sum()
        return bool((self.set_sizes**3.0).sum() > MOST_LINKED**3 or pairs > _MOST_PAIRS)


class Equations:
    """The readers' equations. `within` and `departures` are their sides when only a file's reviews are compared."""

    def __init__(self, design: Design, scores: Floats) -> None:
        self.design = design
        scores = scores - scores.mean()
        sums = np.bincount(design.files, scores)
        apart = scores - (sums / design.counts)[design.files]
        self.departures = np.bincount(design.readers, apart)
        self.within_squares = float(apart @ apart)
        self._floor = 1e-12 * float(scores @ scores)

        # Files with as many reviews weigh the same, so each such class is summed once.
        self._files_of_size = np.bincount(design.counts)
        self._sizes = np.flatnonzero(self._files_of_size)
        self._files_of_size = self._files_of_size[self._sizes]
        size = np.searchsorted(self._sizes, design.counts)
        read = sparse.csr_array((np.ones(len(scores)), (design.files, design.readers)))
        classes = [read[size == one] for one in range(len(self._sizes))]
        self._pairs = [(own.T @ own).tocsr() for own in classes]
        self.within = (sparse.diags_array(design.loads.astype(float)) - self._shared(1 / self._sizes)).tocsr()

        def by_size(values: Floats | Codes) -> sparse.csr_array:
            return sparse.csr_array((values, (np.arange(len(size)), size)))

        level = sparse.csr_array((np.ones(len(size)), (design.levels[design.first], np.arange(len(size)))))
        counts = design.counts.astype(float)
        self._by_reader = [read.T @ by_size(values) for values in (counts, sums)]
        self._by_level = [level @ by_size(values) for values in (counts**2, counts * sums)]
        self._squares = np.bincount(size, sums**2)
        self._order = np.argsort(design.sets, kind="stable")
        starts = np.cumsum(design.set_sizes) - design.set_sizes
        self._edges = [*starts[np.unique(starts // _BLOCK, return_index=True)[1]], len(design.loads)]

    def deviance(self, file: float, reader: float) -> tuple[float, float]:
        """Minus twice the restricted log-likelihood, but for a constant; and the variance of the noise."""
        weights = 1 / (self._sizes * (1 + file * self._sizes))
        sides = np.column_stack([own @ weights for own in self._by_reader])
        sides[:, 1] += self.departures
        logs = float(self._files_of_size @ np.log1p(file * self._sizes))
        for rows, factor in self._factors(self.within + self._shared(weights), reader):
            logs += 2 * np.log(np.diag(factor)).sum()
            sides[rows] = solve_triangular(factor, sides[rows], lower=True, check_finite=False)
        ones, scores = sides.T * np.sqrt(reader)
        levels = self.design.levels
        mass = np.maximum(self._by_level[0] @ weights - np.bincount(levels, ones**2), 1e-12)
        pull = self._by_level[1] @ weights - np.bincount(levels, ones * scores)
        squares = self.within_squares + self._squares @ weights - scores @ scores - (pull**2 / mass).sum()
        df = len(self.design.files) - len(mass)
        noise = float(max(squares, 0) + self._floor) / df
        return float(logs + np.log(mass).sum() + df * np.log(noise)), noise

    def effects(self, reader: float) -> Floats:
        """What each reader adds, from comparisons within files alone, shrunk as that ratio implies."""
        effects = np.zeros(len(self.departures))
        for rows, factor in self._factors(self.within, reader):
            effects[rows] = reader * lapack.dpotrs(factor, self.departures[rows], lower=True)[0]
        return effects

    def unexplained(self, reader: float) -> tuple[Floats, Floats]:
        """The `effects`, and the share of each one's variance that the scores leave."""
        effects = np.zeros(len(self.departures))
        left = np.zeros(len(effects))
        for rows, factor in self._factors(self.within, reader):
            inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
            effects[rows] = reader * (inverse.T @ (inverse @ self.departures[rows]))
            left[rows] = np.einsum("ij,ij->j", inverse, inverse)
        return effects, left

    def _shared(self, weights: Floats) -> sparse.csr_array:
        terms = [weight * pairs for weight, pairs in zip(weights.tolist(), self._pairs, strict=True)]
        return sum(terms[1:], terms[0])

    def _factors(self, matrix: sparse.csr_array, reader: float) -> Iterator[tuple[Codes, Floats]]:
        """Cholesky factors of the identity plus `reader` times the matrix, a block of readers at a time."""
        ordered = (reader * matrix)[self._order][:, self._order]
        for start, stop in pairwise(self._edges):
            block = ordered[start:stop, start:stop].toarray().T
            block[np.diag_indices(stop - start)] += 1
            yield self._order[start:stop], lapack.dpotrf(block, lower=True, overwrite_a=True)[0]


def minimise(function: Callable[[Floats], float], start: Floats, most: Floats) -> Floats:
    """Newton's method for two numbers between 0 and `most`. From a good start it takes six evaluations."""
    point = np.clip(start, 0, most)
    value = function(point)
    for _ in range(40):
        slope, curve = _derivatives(function, point, value)
        free = np.where(slope > 0, point > 0, point < most)
        sizes, axes = np.linalg.eigh(curve[np.ix_(free, free)])
        step = np.zeros(2)
        step[free] = -axes @ (axes.T @ slope[free] / np.maximum(np.abs(sizes), 1e-6))
        longest = np.abs(step).max()
        if longest < _CLOSE:
            return np.asarray(np.clip(point + step, 0, most))
        step *= min(1, 2 / longest)
        while (tried := function(moved := np.clip(point + step, 0, most))) >= value:
            step /= 2
            if np.abs(step).max() < _STEP:
                return point
        point = moved
        value = tried
    return point


def _derivatives(function: Callable[[Floats], float], point: Floats, value: float) -> tuple[Floats, Floats]:
    """By steps forward only, since a variance may be at zero."""
    once = np.array([function(point + step) for step in _STEP * np.eye(2)]) - value
    twice = np.array([function(point + step) for step in 2 * _STEP * np.eye(2)]) - value
    curve = np.full((2, 2), function(point + _STEP) - value - once.sum())
    np.fill_diagonal(curve, twice - 2 * once)
    return (4 * once - twice) / (2 * _STEP), curve / _STEP**2
