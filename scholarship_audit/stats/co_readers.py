"""Each review beside the other reviews of its file: the only fair ground on which to judge one reader."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from scholarship_audit.stats.arrays import Codes, Flags, Floats

# A co-reader who shares less than this of a reader's files cannot make them look odd.
_LEAST_SHARE = 0.1
_MOST_CLOSE = 10


@dataclass(frozen=True, kw_only=True)
class CoReaders:
    """A value per review: its `file`, `reader` and `total` as given. `severity` and `errors` have one per reader.

    `noise` is the usual variance of a review.
    """

    file: Codes
    reader: Codes
    total: Floats
    severity: Floats
    errors: Floats
    noise: float

    @cached_property
    def score(self) -> Floats:
        """Each total less its reader's severity."""
        return np.asarray(self.total - self.severity[self.reader])

    @cached_property
    def others(self) -> Codes:
        """How many other reviews each one's file has."""
        return np.asarray(np.bincount(self.file)[self.file] - 1)

    @cached_property
    def consensus(self) -> Floats:
        """The mean score of those other reviews."""
        return self.mean_of_others(self.score)

    def mean_of_others(self, values: Floats) -> Floats:
        return np.asarray((np.bincount(self.file, values)[self.file] - values) / self.others)

    def by_reader(self, values: Floats) -> Floats:
        """Each reader's mean of a value per review; 0 for those with none."""
        return np.asarray(np.bincount(self.reader, values, len(self.severity)) / np.maximum(self.loads, 1))

    @cached_property
    def loads(self) -> Codes:
        return np.bincount(self.reader, minlength=len(self.severity))

    def keep(self, rows: Flags) -> Self:
        """Some of the reviews, less those that would be alone with their file."""
        rows = rows & (np.bincount(self.file, rows)[self.file] > 1)
        return replace(self, file=self.file[rows], reader=self.reader[rows], total=self.total[rows])

    def around(self, reader: int) -> Self:
        """All reviews of the files that a reader read."""
        return self.keep(np.isin(self.file, self.file[self.reader == reader]))

    def without_each(self, reader: int) -> Iterator[Self]:
        """The reviews without each of a reader's close co-readers in turn. Of two who differ, either may be odd."""
        shared = self.around(reader).loads.copy()
        least = _LEAST_SHARE * shared[reader]
        shared[reader] = 0
        for other in np.argsort(-shared, kind="stable")[:_MOST_CLOSE]:
            if shared[other] >= least:
                yield self.keep(self.reader != other)
