"""Whether one reader's marks for a group depart from the other readers' marks of the same files.

The plain comparison accuses the innocent. Where groups differ in quality, a reader who uses more of the scale marks the
stronger group up. How much of it they use is known only within bounds, since the others' marks are noisy too (Frisch,
1934). A lean must show in the plain comparison, and at both bounds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from scholarship_audit.stats.arrays import ALPHA, Codes, Flags, Floats
from scholarship_audit.stats.co_readers import CoReaders

FEWEST_EACH = 5
# What must remain of a lean when any one close co-reader is set aside.
_WITHOUT_ONE_ALPHA = 0.01
# A reader's co-readers may have so many times the usual variance of noise.
_MOST_NOISE = 1.5


@dataclass(frozen=True, kw_only=True)
class Sides:
    """Which files are the group's, and which its reference's. Files are compared within `strata`."""

    members: Flags
    reference: Flags
    strata: Codes


@dataclass(frozen=True, kw_only=True)
class Difference:
    """An estimate with its standard error and degrees of freedom."""

    estimate: float
    error: float
    df: float

    @property
    def reach(self) -> float:
        """Half the width of its 95% interval."""
        return float(stdtrit(self.df, 1 - ALPHA / 2)) * self.error

    def p_value(self, sign: float | None = None) -> float:
        """Two-sided; but one that goes against `sign` shows nothing."""
        size = abs(self.estimate) if sign is None else max(self.estimate * sign, 0)
        return float(2 * stdtr(self.df, -size / self.error)) if self.error else 1


@dataclass(frozen=True, kw_only=True)
class Departure:
    """The plain comparison, over so many `files` of the group. `p_value` is the largest of the three."""

    plain: Difference
    files: int
    p_value: float


def screen(reviews: CoReaders, sides: Sides) -> Floats:
    """A quick and lenient p-value for each reader, to choose whom to test. NaN where they read too few."""
    apart = reviews.score - reviews.consensus
    readers = len(reviews.loads)
    counts, means, squares = [], [], []
    for side in (sides.members, sides.reference):
        rows = side[reviews.file]
        count = np.bincount(reviews.reader[rows], minlength=readers)
        counts.append(np.where(count >= FEWEST_EACH, count, np.nan))
        means.append(np.bincount(reviews.reader[rows], apart[rows], readers) / counts[-1])
        squares.append(np.bincount(reviews.reader[rows], apart[rows] ** 2, readers) - counts[-1] * means[-1] ** 2)
    df = counts[0] + counts[1] - 2
    variance = np.maximum((squares[0] + squares[1]) / df * (1 / counts[0] + 1 / counts[1]), 1e-18)
    return np.asarray(2 * stdtr(df, -np.abs(means[0] - means[1]) / np.sqrt(variance)))


def confirmed_lean(
    reviews: CoReaders, reader: int, sides: Sides, held: Sequence[Flags], alpha: float
) -> Departure | None:
    """A lean that chance, the use of the scale, any one co-reader and the groups in `held` all fail to explain."""
    around = reviews.around(reader)
    found = _departure(around, reader, sides, held)
    if found is None or found.p_value >= alpha:
        return None
    for rest in around.without_each(reader):
        again = _departure(rest, reader, sides, held)
        if again is None or again.p_value >= _WITHOUT_ONE_ALPHA or again.plain.estimate * found.plain.estimate < 0:
            return None
    return found


def _departure(reviews: CoReaders, reader: int, sides: Sides, held: Sequence[Flags]) -> Departure | None:
    rows = np.flatnonzero((reviews.reader == reader) & (sides.members | sides.reference)[reviews.file])
    files = reviews.file[rows]
    member = sides.members[files]
    if min(member.sum(), (~member).sum()) < FEWEST_EACH:
        return None
    own = reviews.score[rows]
    others = reviews.consensus[rows]
    strata = sides.strata[files]
    equal = np.column_stack([strata[:, None] == np.unique(strata), *(group[files] for group in held)]).astype(float)

    plain = _regress(own - others, member, equal, reviews, rows)
    if plain is None:
        return None
    # Both marks, less what the group and all that is held equal predict.
    known = np.column_stack([equal, member])
    x, leverage = _residuals(known, others)
    y = _residuals(known, own)[0]
    df = len(rows) - leverage.sum()
    if x @ y <= 0:
        # Nothing bounds the scale of a reader who does not follow the others at all.
        return None
    noise = _MOST_NOISE * reviews.noise * np.mean(1 / reviews.others[rows]) * df
    width = (x @ y) / max(x @ x - noise, (x @ y) ** 2 / (y @ y))
    narrowest = _regress(own, member, np.column_stack([equal, others]), reviews, rows)
    widest = _regress(own - width * others, member, equal, reviews, rows)
    if narrowest is None or widest is None:
        return None
    # The width is itself an estimate, which matters as far as the groups differ in quality.
    width_variance = ((y - width * x) ** 2).sum() / df * (y @ y) / (x @ y) ** 2
    apart = _residuals(equal, member.astype(float))[0]
    quality = apart @ others / (apart @ apart)
    widest = replace(widest, error=float(np.sqrt(widest.error**2 + quality**2 * width_variance)))
    sign = np.sign(plain.estimate)
    p_value = max(one.p_value(sign) for one in (plain, narrowest, widest))
    return Departure(plain=plain, files=int(member.sum()), p_value=p_value)


def _regress(outcome: Floats, member: Flags, held: Floats, reviews: CoReaders, rows: Codes) -> Difference | None:
    """Membership's coefficient. Its variance is the larger of the pooled one and HC2, with Welch's df."""
    apart = _residuals(held, member.astype(float))[0]
    left, leverage = _residuals(np.column_stack([held, member]), outcome)
    df = len(outcome) - leverage.sum()
    if apart @ apart < 1 or df < FEWEST_EACH:
        return None
    weights = apart / (apart @ apart)
    pooled = (left @ left) / df * (weights @ weights)
    robust = (weights**2 * left**2 / np.maximum(1 - leverage, 0.1)).sum()
    if robust > pooled:
        df = min(df, (weights @ weights) ** 2 / (weights**4).sum())
    variance = max(pooled, robust) + _from_severities(reviews, rows, weights)
    return Difference(estimate=float(weights @ outcome), error=float(np.sqrt(variance)), df=float(df))


def _residuals(held: Floats, outcome: Floats) -> tuple[Floats, Floats]:
    """What the columns of `held` do not predict, and each row's leverage."""
    basis, sizes, _ = np.linalg.svd(held, full_matrices=False)
    basis = basis[:, sizes > 1e-9 * sizes[0]]
    return outcome - basis @ (basis.T @ outcome), (basis**2).sum(axis=1)


def _from_severities(reviews: CoReaders, rows: Codes, weights: Floats) -> float:
    """The variance that comes from co-readers' severities, where the two groups' files had different co-readers."""
    by_file = np.bincount(reviews.file[rows], weights, reviews.file.max() + 1)
    by_reader = np.bincount(reviews.reader, by_file[reviews.file] / reviews.others, len(reviews.errors))
    return float(((by_reader * reviews.errors) ** 2).sum())
