"""Ways to solve the readers' equations. How the files were dealt decides which is the quickest."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from scipy.sparse.csgraph import reverse_cuthill_mckee

from scholarship_audit.stats.arrays import Codes, Flags, Floats

# Smaller blocks would cost more in calls than they save in arithmetic.
_NARROWEST = 48
# A hub shares files with so many times the usual number of readers.
_HUB = 3
_MOST_HUBS = 100


class Factored(Protocol):
    """A positive definite matrix."""

    log_determinant: float

    def solve(self, sides: Floats) -> Floats:
        """The solution for each column of `sides`."""

    def inverse_diagonal(self) -> Floats: ...


@dataclass(frozen=True, kw_only=True)
class Blocks:
    """An `order` of a matrix's rows, cut into `spans` that each touch only the one before and the one after."""

    order: Codes
    spans: list[slice]

    @classmethod
    def of(cls, pattern: sparse.csr_array) -> Self:
        """`pattern` is symmetric, with a full diagonal."""
        order = reverse_cuthill_mckee(pattern, symmetric_mode=True)
        furthest = np.maximum.reduceat(np.argsort(order)[pattern.indices], pattern.indptr[:-1])
        reach = np.maximum.accumulate(furthest[order]) + 1
        spans = [slice(0, min(_NARROWEST, len(order)))]
        while (start := spans[-1].stop) < len(order):
            spans.append(slice(start, min(max(int(reach[start - 1]), start + _NARROWEST), len(order))))
        return cls(order=order, spans=spans)

    @property
    def widest(self) -> int:
        return max(int(span.stop - span.start) for span in self.spans)


def hubs_of(pattern: sparse.csr_array) -> Flags:
    """Those who read beside far more readers than is usual, such as a chair who sits on every panel."""
    neighbours = np.diff(pattern.indptr)
    hubs = neighbours > max(_HUB * np.median(neighbours), _NARROWEST)
    return np.asarray(hubs & (hubs.sum() <= _MOST_HUBS))


class Chained:
    """Cholesky's method, a block at a time. It is quick where readers keep to panels, linked or not."""

    def __init__(self, matrix: sparse.csr_array, blocks: Blocks) -> None:
        self._order = blocks.order
        self._spans = blocks.spans
        ordered = matrix[blocks.order][:, blocks.order]
        # Each block's triangle; and its link, which is the part of the whole factor to the left of that, transposed.
        self._triangles: list[Floats] = []
        self._links: list[Floats] = []
        before = 0
        for span in blocks.spans:
            columns = ordered[span, before : span.stop].toarray().T
            link, own = np.split(columns, [span.start - before])
            if self._triangles:
                link = _divided(self._triangles[-1], link)
                own = blas.dsyrk(-1, link, 1, own, trans=True, lower=True)
            self._triangles.append(lapack.dpotrf(own, lower=True, overwrite_a=True)[0])
            self._links.append(link)
            before = span.start
        self.log_determinant = sum(map(_log_determinant, self._triangles))

    def solve(self, sides: Floats) -> Floats:
        found = sides[self._order]
        before = found[:0]
        for span, triangle, link in zip(self._spans, self._triangles, self._links, strict=True):
            found[span] = before = _divided(triangle, found[span] - link.T @ before)
        carried: Floats | float = 0
        for span, triangle, link in self._from_the_last():
            found[span] = _divided(triangle, found[span] - carried, transposed=True)
            carried = link @ found[span]
        return found[np.argsort(self._order)]

    def inverse_diagonal(self) -> Floats:
        """By Takahashi's recursion, which needs no part of the inverse off its blocks."""
        found = np.zeros(len(self._order))
        carried: Floats | float = 0
        for span, triangle, link in self._from_the_last():
            inverse = lapack.dtrtri(triangle, lower=True)[0]
            own = inverse.T @ ((np.eye(len(inverse)) + carried) @ inverse)
            found[self._order[span]] = np.diag(own)
            carried = link @ own @ link.T
        return found

    def _from_the_last(self) -> list[tuple[slice, Floats, Floats]]:
        return list(zip(self._spans, self._triangles, self._links, strict=True))[::-1]


class Bordered:
    """`Chained`, with some `hubs` left to the last, since each would make the blocks of the others wide."""

    def __init__(self, matrix: sparse.csr_array, blocks: Blocks, hubs: Flags) -> None:
        self._hubs = hubs
        self._rest = Chained(matrix[~hubs][:, ~hubs], blocks)
        border = matrix[hubs].toarray().T
        through = self._rest.solve(border[~hubs])
        triangle = np.linalg.cholesky(border[hubs] - border[~hubs].T @ through)
        self.log_determinant = self._rest.log_determinant + _log_determinant(triangle)
        # The inverse is that of the rest, plus this times its transpose.
        border[~hubs] = -through
        border[hubs] = np.eye(len(triangle))
        self._correction = _divided(triangle, border.T).T

    def solve(self, sides: Floats) -> Floats:
        found = self._correction @ (self._correction.T @ sides)
        found[~self._hubs] += self._rest.solve(sides[~self._hubs])
        return found

    def inverse_diagonal(self) -> Floats:
        found = (self._correction**2).sum(axis=1)
        found[~self._hubs] += self._rest.inverse_diagonal()
        return np.asarray(found)


class Downdated:
    """A `diagonal` less `part.T @ part`, by Woodbury's identity. It is quick where few files have many readers."""

    def __init__(self, diagonal: Floats, part: sparse.csr_array) -> None:
        self._diagonal = diagonal
        self._scaled = part @ sparse.diags_array(1 / diagonal)
        small = np.eye(part.shape[0]) - (self._scaled @ part.T).toarray()
        self._triangle = lapack.dpotrf(small.T, lower=True, overwrite_a=True)[0]
        self.log_determinant = float(np.log(diagonal).sum()) + _log_determinant(self._triangle)

    def solve(self, sides: Floats) -> Floats:
        through = lapack.dpotrs(self._triangle, self._scaled @ sides, lower=True)[0]
        return np.asarray(sides / self._diagonal[:, None] + self._scaled.T @ through)

    def inverse_diagonal(self) -> Floats:
        through = self._scaled.T @ lapack.dtrtri(self._triangle, lower=True)[0].T
        return np.asarray(1 / self._diagonal + np.einsum("ij,ij->i", through, through))


def _divided(triangle: Floats, sides: Floats, *, transposed: bool = False) -> Floats:
    return np.asarray(blas.dtrsm(1, triangle, sides, lower=True, trans_a=transposed))


def _log_determinant(triangle: Floats) -> float:
    return float(2 * np.log(np.diag(triangle)).sum())
