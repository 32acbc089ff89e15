"""The restricted likelihood of scores crossed by file and reader, from sums that are taken once.

Files drop out in closed form, which leaves one equation per reader. Variances are ratios to that of the noise.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.factors import Blocks, Bordered, Chained, Downdated, Factored, hubs_of

# A set with so many files has a level of its own. A smaller one's would cost more than it protects.
FEWEST_FOR_LEVEL = 10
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
        self.departures: Floats = np.bincount(design.readers, apart).astype(float)
        self.within_squares = float(apart @ apart)
        self._floor = 1e-12 * float(scores @ scores)

        # Files with as many reviews weigh the same, so each such class is summed once.
        self._sizes, size, self._files_of_size = np.unique(design.counts, return_inverse=True, return_counts=True)
        self._size = size
        self._read = read = sparse.csr_array((np.ones(len(scores)), (design.files, design.readers)))
        shared = read.T.tocsr() @ (sparse.diags_array(1 / design.counts) @ read)
        self.within = (sparse.diags_array(design.loads.astype(float)) - shared).tocsr()
        self._hubs = hubs = hubs_of(shared)
        self._blocks = Blocks.of(shared[~hubs][:, ~hubs] if hubs.any() else shared)

        def by_size(values: Floats | Codes) -> sparse.csr_array:
            return sparse.csr_array((values, (np.arange(len(size)), size)))

        level = sparse.csr_array((np.ones(len(size)), (design.levels[design.first], np.arange(len(size)))))
        counts = design.counts.astype(float)
        self._by_reader = [read.T @ by_size(values) for values in (counts, sums)]
        self._by_level = [level @ by_size(values) for values in (counts**2, counts * sums)]
        self._squares = np.bincount(size, sums**2)

    def deviance(self, file: float, reader: float) -> tuple[float, float]:
        """Minus twice the restricted log-likelihood, but for a constant; and the variance of the noise."""
        weights = 1 / (self._sizes * (1 + file * self._sizes))
        sides = np.column_stack([own @ weights for own in self._by_reader])
        sides[:, 1] += self.departures
        factored = self._factored(file / (1 + file * self._sizes), reader)
        logs = float(self._files_of_size @ np.log1p(file * self._sizes)) + factored.log_determinant
        ones, scores = sides.T
        for_ones, for_scores = reader * factored.solve(sides).T
        levels = self.design.levels
        mass = np.maximum(self._by_level[0] @ weights - np.bincount(levels, ones * for_ones), 1e-12)
        pull = self._by_level[1] @ weights - np.bincount(levels, ones * for_scores)
        squares = self.within_squares + self._squares @ weights - scores @ for_scores - (pull**2 / mass).sum()
        df = len(self.design.files) - len(mass)
        noise = float(max(squares, 0) + self._floor) / df
        return float(logs + np.log(mass).sum() + df * np.log(noise)), noise

    def effects(self, reader: float) -> Floats:
        """What each reader adds, from comparisons within files alone, shrunk as that ratio implies."""
        return reader * self._factored(1 / self._sizes, reader).solve(self.departures[:, None])[:, 0]

    def unexplained(self, reader: float) -> tuple[Floats, Floats]:
        """The `effects`, and the share of each one's variance that the scores leave."""
        factored = self._factored(1 / self._sizes, reader)
        return reader * factored.solve(self.departures[:, None])[:, 0], factored.inverse_diagonal()

    @cached_property
    def _pairs(self) -> list[sparse.csr_array]:
        """For each size of file, how many such files each two readers share."""
        classes = (self._read[self._size == one] for one in range(len(self._sizes)))
        return [(own.T @ own).tocsr() for own in classes]

    def _factored(self, absorbed: Floats, reader: float) -> Factored:
        """The readers' matrix, where a file of each size has `absorbed` that share of the sum of its reviews."""
        diagonal = 1.0 + reader * self.design.loads
        if len(self._size) < self._blocks.widest:
            return Downdated(diagonal, sparse.diags_array(np.sqrt(reader * absorbed)[self._size]) @ self._read)
        terms = (-reader * share * pairs for share, pairs in zip(absorbed.tolist(), self._pairs, strict=True))
        matrix = sum(terms, sparse.diags_array(diagonal).tocsr())
        return Bordered(matrix, self._blocks, self._hubs) if self._hubs.any() else Chained(matrix, self._blocks)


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
