"""A 0 that a reader typed, or a platform wrote, for a file that was not read."""

import numpy as np

from scholarship_audit.stats.arrays import Codes, Flags, Floats

# On a scale as short as no, perhaps and yes, a 0 is an ordinary answer.
_LONGEST_VOTE = 2
# In standard errors. A few zeros fall on weakish files by chance, and a wrong guess costs somebody an award.
_CLEARLY = 3


def doubtful_zeros(file: Codes, total: Floats) -> Flags:
    """Every 0, unless the zeros look like the foot of the scale.

    They do if the next lowest scores are at least as common, and their files did as badly with the other readers,
    and clearly worse than files do.
    """
    zero: Flags = total == 0
    given = total > 0
    if not zero.any() or (total < 0).any() or total[given].max(initial=0) <= _LONGEST_VOTE:
        return np.zeros(len(total), dtype=bool)
    step = np.diff(np.unique(total[zero | given])).min()
    low = given & (total <= max(np.median(total[given]) / 3, min(step, 1)))
    if zero.sum() > low.sum():
        return zero
    sums = np.bincount(file[given], total[given], minlength=file.max() + 1).astype(float)[file]
    counts = np.bincount(file[given], minlength=file.max() + 1)[file]
    beside_zeros = _mean_of(sums[zero], counts[zero])
    beside_low = _mean_of((sums - total)[low], counts[low] - 1)
    usual = total[given].mean()
    error = total[given].std() / np.sqrt(max(counts[zero].sum(), 1))
    return zero & bool(beside_zeros > min((beside_low + usual) / 2, usual - _CLEARLY * error))


def _mean_of(sums: Floats, counts: Codes) -> float:
    """NaN where there is nothing to go by."""
    return float(sums.sum() / counts.sum()) if counts.sum() else np.nan
