"""Whether one reader's marks for a group depart from the other readers' marks of the same files.

The plain comparison accuses the innocent. Where groups differ in quality, a reader who uses more of the scale marks the
stronger group up. Holding the others' marks equal errs one way, since they are noisy; holding the reader's own equal
errs the other way (Frisch's bounds; direct and reverse regression). A lean must show in all three.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from scholarship_audit.stats.arrays import ALPHA, Codes, Flags, Floats
from scholarship_audit.stats.co_readers import CoReaders

FEWEST_EACH = 5
# What must remain of a lean when any one close co-reader is set aside.
_WITHOUT_ONE_ALPHA = 0.02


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
        if again is None or again.plain.p_value(np.sign(found.plain.estimate)) >= _WITHOUT_ONE_ALPHA:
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

    def compare(outcome: Floats, *further: Floats) -> Difference | None:
        return _regress(outcome, member, np.column_stack([equal, *further]), reviews, rows)

    plain = compare(own - others)
    direct = compare(own, others)
    reverse = compare(-others, own)
    # With a reader who does not follow the others at all, the two bounds are on the same side.
    follows = _residuals(np.column_stack([equal, member]), own)[0] @ others > 0
    if plain is None or direct is None or reverse is None or not follows:
        return None
    sign = np.sign(plain.estimate)
    p_value = max(one.p_value(sign) for one in (plain, direct, reverse))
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
