"""The reviews behind a criterion, however the file held them, and the score that they give each applicant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

import numpy as np
import pandas as pd

from scholarship_audit.policy.names import level_key
from scholarship_audit.policy.reviews import TOTAL_DECIMALS, mean_score
from scholarship_audit.results.readers import Unsplit
from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.severity import ReaderFit, fit_readers

# Not finished; recused by the reader; by a reader on the list of conflicts; a 0 that stands for "not read".
Uncounted = Literal["unfinished", "recused", "conflicted", "unread"]
UNCOUNTED: tuple[Uncounted, ...] = ("unfinished", "recused", "conflicted", "unread")
# Where scores spread less than this, two decimals would lose much of a severity.
_FINE_SPREAD = 0.3


@dataclass(frozen=True)
class Reviews:
    """The reviews that count, one per place in `file`, `reader` and `total`, sorted by file, total and reader.

    `file` is a row of the cohort. `reader` indexes `names`, which are in alphabetical order and personal data.
    `left_out` has a row for each other review: its `file`, its reader's `name`, and `why`, one of UNCOUNTED.
    `numbered` readers are columns such as "Reader 1", each of which may hold several people's scores.
    Where severity is taken out and could be measured, `fit` is the one that was used. If it could not be, `unsplit`
    says why.
    """

    file: Codes
    reader: Codes
    total: Floats
    names: tuple[str, ...]
    left_out: pd.DataFrame
    numbered: bool = False
    fit: ReaderFit | None = None
    unsplit: Unsplit | None = None

    @classmethod
    def of(cls, file: Codes, readers: pd.Categorical, total: Floats, left_out: pd.DataFrame, *, numbered: bool) -> Self:
        readers = readers.remove_unused_categories()
        readers = readers.reorder_categories(sorted(readers.categories, key=level_key))
        total = np.round(total, TOTAL_DECIMALS)
        order = np.lexsort((readers.codes, total, file))
        return cls(
            file=file[order],
            reader=readers.codes.astype(np.intp)[order],
            total=total[order],
            names=tuple(readers.categories),
            left_out=left_out,
            numbered=numbered,
        )

    @classmethod
    def stacked(cls, years: Sequence[tuple[Self, int]]) -> Self:
        """Those of several years, each with the row at which its applicants start. A name is one reader in all."""
        spelt = {level_key(name): name for own, _ in years for name in own.names}
        names = [np.array([spelt[level_key(name)] for name in own.names], dtype=object)[own.reader] for own, _ in years]
        left_out = [own.left_out.assign(file=own.left_out["file"] + start) for own, start in years]
        return cls.of(
            np.concatenate([own.file + start for own, start in years]),
            pd.Categorical(np.concatenate(names)),
            np.concatenate([own.total for own, _ in years]),
            pd.concat(left_out, ignore_index=True),
            numbered=any(own.numbered for own, _ in years),
        )

    def __len__(self) -> int:
        return len(self.file)

    def fitted(self, ids: Sequence[str] | None = None) -> Self:
        """With its `fit`. Given the files' `ids`, not even a last digit depends on the order of their rows."""
        if self.fit or self.unsplit:
            return self
        file = self.file if ids is None else pd.factorize(np.array(ids, dtype=object), sort=True)[0][self.file]
        order = np.argsort(file, kind="stable")
        found = fit_readers(file[order], self.reader[order], self.total[order])
        return replace(self, unsplit=found) if isinstance(found, str) else replace(self, fit=found)

    @property
    def severity(self) -> Floats:
        """What each reader adds to a score, rounded as it is published. Without a fit, nothing."""
        if self.fit is None:
            return np.zeros(len(self.names))
        spread = np.linalg.norm([self.fit.sd_file, self.fit.sd_reader, self.fit.sd_noise])
        return np.round(self.fit.effects, 2 if spread >= _FINE_SPREAD else 4) + 0.0

    def counts(self, files: int) -> Codes:
        """How many each of the cohort's `files` has."""
        return np.bincount(self.file, minlength=files)

    def means(self, files: int) -> Floats:
        """Each file's plain mean; NaN where it has no review."""
        return self._means(self.total, files)

    def adjusted(self, files: int) -> Floats:
        """Each file's mean of its reviews, each less its reader's `severity`."""
        return self._means(self.total - self.severity[self.reader], files)

    def take(self, rows: Codes, files: int) -> Self:
        """Those of some of the cohort's `files`, in their new order. Readers keep their numbers and their fit."""
        moved = np.full(files, -1)
        moved[rows] = np.arange(len(rows))
        file = moved[self.file]
        order = np.argsort(file, kind="stable")[np.count_nonzero(file < 0) :]
        left_out = self.left_out.assign(file=moved[self.left_out["file"].to_numpy(dtype=np.intp)])
        left_out = left_out[left_out["file"] >= 0].sort_values(["file", "name", "why"], ignore_index=True)
        return replace(self, file=file[order], reader=self.reader[order], total=self.total[order], left_out=left_out)

    def _means(self, scores: Floats, files: int) -> Floats:
        """Sums of whole units are exact, and each distinct one goes through the code that redoes a score by hand."""
        units = np.bincount(self.file, np.rint(scores * 10**TOTAL_DECIMALS), minlength=files)
        codes, distinct = pd.factorize(units + 1j * self.counts(files))
        means = [
            float(mean_score(Decimal(int(one.real)).scaleb(-TOTAL_DECIMALS), int(one.imag))) if one.imag else np.nan
            for one in distinct.tolist()
        ]
        return np.asarray(np.array(means, dtype=float)[codes] + 0.0)
