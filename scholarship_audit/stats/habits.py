"""Readers' habits: marking erratically, giving nearly every file the same mark, or ranking against the others."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc, ndtr, stdtr

from scholarship_audit.stats.arrays import ALPHA, Flags, Floats
from scholarship_audit.stats.co_readers import CoReaders

FEWEST_FILES = 6
# A flat reader has this share of their marks within so many of the other readers' standard deviations of one mark.
_FLAT_SHARE = 0.9
_FLAT_WIDTH = 0.2
# One whose marks spread this much of the others' merely uses less of the scale.
_NARROW = 0.5
# A reader's own noise counts beside that of so many ordinary reviews.
_ORDINARY_REVIEWS = 4


def excess_noise(reviews: CoReaders) -> Floats:
    """How many times more erratic than usual each reader is, and at least 1. Their severity is that much less sure."""
    squares = (reviews.score - reviews.consensus) ** 2 / (1 + 1 / reviews.others)
    own = reviews.by_reader(squares) / (squares.mean() or 1)
    return np.sqrt(np.maximum((reviews.loads * own + _ORDINARY_REVIEWS) / (reviews.loads + _ORDINARY_REVIEWS), 1))


def flat_readers(reviews: CoReaders, alpha: float) -> Flags:
    """Those whose marks are too alike for a narrow use of the scale, or for files that are alike, to explain."""
    flat = np.zeros(len(reviews.loads), dtype=bool)
    tested = reviews.loads >= FEWEST_FILES
    if not tested.any():
        return flat
    level = reviews.by_reader(reviews.consensus)
    squares = reviews.by_reader(reviews.mean_of_others(reviews.score**2))
    spread = np.sqrt(np.maximum(squares - level**2, 0))
    usual = pd.Series(reviews.total).groupby(reviews.reader).median().reindex(range(len(flat))).to_numpy()
    near = np.abs(reviews.total - usual[reviews.reader]) <= _FLAT_WIDTH * spread[reviews.reader]
    share = reviews.by_reader(near.astype(float))
    for reader in np.flatnonzero(tested & (share >= _FLAT_SHARE) & (spread > 0)).tolist():
        around = reviews.around(reader)
        theirs = around.total[around.reader != reader]
        # On a coarse scale, one mark stands for everything up to halfway to the next.
        step = np.diff(np.unique(around.total)).min(initial=np.ptp(around.total))
        reach = max(_FLAT_WIDTH * spread[reader], step / 2)
        narrow = 2 * ndtr(reach / (_NARROW * spread[reader])) - 1
        chance = max(narrow, np.mean(np.abs(theirs - usual[reader]) <= reach))
        files = int(reviews.loads[reader])
        flat[reader] = bdtrc(round(share[reader] * files) - 1, files, chance) < alpha / tested.sum()
    return flat


def contrary_readers(reviews: CoReaders, alpha: float) -> Flags:
    """Those whose marks fall as the other readers' rise, whichever one of those others is set aside."""
    contrary = np.zeros(len(reviews.loads), dtype=bool)
    tested = reviews.loads >= FEWEST_FILES
    suspects = tested & (_against(reviews, reviews.score, reviews.consensus) < ALPHA)
    for reader in np.flatnonzero(suspects).tolist():
        around = reviews.around(reader)
        if _ranks_against(around, reader) < alpha / tested.sum():
            contrary[reader] = all(_ranks_against(rest, reader) < ALPHA for rest in around.without_each(reader))
    return contrary


def _ranks_against(reviews: CoReaders, reader: int) -> float:
    ranks = pd.DataFrame({"own": reviews.total, "others": reviews.consensus}).groupby(reviews.reader).rank()
    return float(_against(reviews, ranks["own"].to_numpy(), ranks["others"].to_numpy())[reader])


def _against(reviews: CoReaders, own: Floats, others: Floats) -> Floats:
    """Each reader's p-value for a correlation below zero."""
    own = own - reviews.by_reader(own)[reviews.reader]
    others = others - reviews.by_reader(others)[reviews.reader]
    scale = np.sqrt(reviews.by_reader(own**2) * reviews.by_reader(others**2))
    correlation = reviews.by_reader(own * others) / np.where(scale > 0, scale, np.inf)
    df = np.maximum(reviews.loads - 2, 1)
    # However well a few files line up, chance does that once in so many orders.
    floor = np.cumprod(1 / np.maximum(np.arange(30), 1))[np.minimum(reviews.loads, 29)]
    return np.asarray(np.maximum(stdtr(df, correlation * np.sqrt(df / np.maximum(1 - correlation**2, 1e-12))), floor))
