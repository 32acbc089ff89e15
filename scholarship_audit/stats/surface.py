"""Terms from which a regression can build corners, curves and combinations that nobody has named."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from scholarship_audit.stats.arrays import Codes, Flags, Floats

# Ridge penalties. A faint one only keeps the fit finite; a firm one lets a term in as far as the data ask for it.
FAINT = 0.03
FIRM = 1.0
_SHUT = 1e15
# Beyond these, terms would outnumber what any history can tell.
_MOST_LEVELS = 60
_MOST_CROSSED = 6
_MOST_CROSSED_LEVELS = 12
# Rows at a time, so that the work stays in the processor's cache.
BLOCK = 8192

Terms = Iterator[tuple[Floats | Flags, float]]


@dataclass(frozen=True)
class Surface:
    """The terms of a flexible fit: the columns of `x`, each with its `ridge`, and an intercept for each of `levels`."""

    x: Floats
    ridge: Floats
    levels: Codes

    def take(self, rows: Codes | slice) -> "Surface":
        """Some of the rows, in their order."""
        if not isinstance(rows, slice) and len(rows) == len(self.levels):
            return self
        return replace(self, x=self.x[rows], levels=self.levels[rows])

    def plus(self, step: Flags) -> "Surface":
        """The same, with a last term that the data have already asked for."""
        return replace(self, x=np.column_stack([self.x, step]), ridge=np.append(self.ridge, FAINT))

    def without(self, places: Sequence[int]) -> "Surface":
        """The same, with these terms held at zero, which spares a copy of the others."""
        ridge = self.ridge.copy()
        ridge[list(places)] = _SHUT
        return replace(self, ridge=ridge)


def surface(rows: int, numbers: Sequence[Floats], categories: Sequence[Codes], flags: Sequence[Flags] = ()) -> Surface:
    """Build the terms. The `flags` come first, so that a caller knows their places."""
    largest, *others = sorted(categories, key=lambda codes: -codes.max()) or [np.zeros(rows, dtype=np.intp)]
    straight = [*flags, np.ones(rows), *(term for codes in others for term in indicators(codes))]
    scores = [normal_scores(values) for values in numbers]
    terms = [(term, FAINT) for term in (*straight, *scores)]
    for values, score in zip(numbers, scores, strict=True):
        terms += _trimmed(values)
        terms += hinges(score, _knots(rows, len(numbers)))
    terms += products(scores, categories)
    x = np.empty((rows, len(terms)))
    for start in range(0, rows, BLOCK):
        x[start : start + BLOCK] = np.array([term[start : start + BLOCK] for term, _ in terms]).T
    return Surface(x=x, ridge=np.array([ridge for _, ridge in terms]), levels=largest)


def normal_scores(values: Floats) -> Floats:
    """Each value's rank on a normal scale, so that no stray value and no long tail can carry a fit away."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(ndtri((np.cumsum(counts) - counts / 2) / len(values))[codes])


def indicators(codes: Codes) -> list[Flags]:
    """A flag for each of the commonest levels. A lone level needs none."""
    sizes = np.bincount(codes)
    commonest = np.argsort(-sizes, kind="stable")[:_MOST_LEVELS]
    return [codes == level for level in commonest if 0 < sizes[level] < len(codes)]


def hinges(score: Floats, count: int) -> Terms:
    """Let a normal score's slope change at so many places."""
    inside = score[(score > score.min()) & (score < score.max())]
    if not len(inside):
        return
    knots = 1.25 * ndtri(np.arange(1, count + 1) / (count + 1))
    for knot in np.unique(np.clip(knots, inside.min(), inside.max())):
        outward = np.maximum if knot >= 0 else np.minimum
        yield outward(score - knot, 0), FIRM


def products(scores: Sequence[Floats], categories: Sequence[Codes]) -> Terms:
    """Let one number weigh according to another, or to a category's level."""
    for one, other in combinations(scores[:_MOST_CROSSED], 2):
        yield one * other, FIRM
    small = [indicators(codes) for codes in categories if codes.max() < _MOST_CROSSED_LEVELS]
    for levels in small[:3]:
        yield from ((score * level, FIRM) for level in levels for score in scores[:3])


def _knots(rows: int, numbers: int) -> int:
    return int(np.clip(round(np.sqrt(rows / max(numbers, 2)) / 4), 2, 7))


def _trimmed(values: Floats) -> Terms:
    """The values themselves but for their extremes, with which a straight line needs no hinges."""
    trimmed = np.clip(values, *np.quantile(values, [0.01, 0.99]))
    if np.ptp(trimmed):
        yield (trimmed - trimmed.mean()) / trimmed.std(), FIRM
