"""The scores that files might have had from other readers.

Each file's quality is drawn from what its reviews say of it, and is then read afresh by readers of its own panel.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.severity import ReaderFit


@dataclass(frozen=True, kw_only=True)
class Rereading:
    """A value per file that was read: its `counts` of reviews, its `adjusted` mean, and its panel's mean `level`.

    `severity` is the variance of the severities of the readers who might have read it, of whom there are `panel`.
    `unknown` is the variance of the part that adjustment does not take out.
    """

    counts: Codes
    adjusted: Floats
    level: Floats
    panel: Floats
    severity: Floats
    unknown: Floats

    @classmethod
    def of(cls, fit: ReaderFit, reader: Codes, counts: Codes, adjusted: Floats) -> Self:
        """`reader` is any one of each file's. A set too small for a level of its own stands for all readers."""
        sizes = np.bincount(fit.sets)
        own = fit.sets[reader]
        has_level = fit.has_level[reader]
        left = np.minimum(fit.errors, fit.sd_reader) ** 2
        others = np.maximum(sizes - 1, 1)
        unknown = (np.bincount(fit.sets, left) / others)[own]
        known = (np.bincount(fit.sets, fit.effects**2) / others)[own]
        levels = fit.levels[reader]
        return cls(
            counts=counts,
            adjusted=adjusted,
            level=np.bincount(levels, adjusted)[levels] / np.bincount(levels)[levels],
            panel=np.where(has_level, sizes[own], np.inf),
            severity=np.where(has_level, known + unknown, fit.sd_reader**2),
            unknown=np.where(has_level, unknown, np.maximum(fit.sd_reader**2 - known, 0)),
        )

    def quality(self, file: float, noise: float) -> tuple[Floats, Floats]:
        """The mean and the variance of each file's quality, given its reviews and those two variances."""
        blur = self.blur(noise, self.counts, is_adjusted=True)
        trust = file / (file + blur)
        return self.level + trust * (self.adjusted - self.level), trust * blur

    def blur(self, noise: float, reviews: Codes | int, *, is_adjusted: bool) -> Floats:
        """The variance of a mean of so many reviews about the quality. Severity cancels where all read everything."""
        severity = self.unknown if is_adjusted else self.severity
        return np.asarray(noise / reviews + severity * np.maximum(1 / reviews - 1 / self.panel, 0))
