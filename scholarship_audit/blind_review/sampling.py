"""Which files a blind review reads: a seeded sample, stratified by group and heavier near the cut-off."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.stats.arrays import Codes, Flags, Floats

DEFAULT_SIZE = 120
FEWEST_FILES = 20
MOST_FILES = 5000
# Near the cut-off means among this share of a pool's awards, or of its refusals, that are closest to it. A file there
# is NEAR_WEIGHT times as likely to be drawn as another of its group and decision.
NEAR_SHARE = 1 / 3
NEAR_WEIGHT = 3
# No vowels, so that no code spells a word, and no digits, so that no spreadsheet takes one for a date.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


@dataclass(frozen=True)
class Entrants:
    """Those in the competition. `groups` has a column per group column, and `ranks` run from 1 in each pool."""

    ids: Sequence[str]
    pools: Sequence[str]
    ranks: Codes
    awarded: Flags
    groups: pd.DataFrame


@dataclass(frozen=True)
class Drawn:
    """The `rows` drawn and the stratum of each. `sizes` gives each stratum's entrants, drawn or not."""

    rows: NDArray[np.intp]
    strata: Codes
    sizes: NDArray[np.intp]


def draw(entrants: Entrants, size: int, seed: int, round_name: str) -> Drawn:
    """Each applicant's chance depends on their stratum alone, and the draw on their id, never on their row."""
    size = min(size, len(entrants.ids))
    cells = _cells(entrants.groups, most=max(1, size // 10))
    near = _near(entrants)
    sides = 2 * cells + entrants.awarded
    _, first, strata, sizes = np.unique(2 * sides + near, return_index=True, return_inverse=True, return_counts=True)
    # Square roots favour small groups and the rarer decision, whose intervals would otherwise be of no use.
    pull = np.where(near, NEAR_WEIGHT, 1)
    wanted = np.bincount(strata, pull) / np.bincount(sides, pull)[sides[first]]
    taken = _shared_out(size, wanted * np.sqrt(np.bincount(sides)[sides[first]]), sizes)
    keys = np.array([_hash(seed, round_name, "review", one) for one in entrants.ids], dtype="S32")
    order = np.lexsort((keys, strata))
    place = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[strata[order]]
    rows = order[place < taken[strata[order]]]
    return Drawn(rows, strata[rows], sizes)


def code(seed: int, round_name: str, applicant: str, shown: Sequence[object]) -> str:
    """What a file is called in the workbook. It changes with the values, so an answer cannot outlive what was read."""
    letters = "".join(_LETTERS[byte % 20] for byte in _hash(seed, round_name, "code", applicant, *shown)[:8])
    return f"{letters[:4]}-{letters[4:]}"


def _hash(*parts: object) -> bytes:
    return hashlib.sha256("|".join(map(str, parts)).encode()).digest()


def _cells(groups: pd.DataFrame, most: int) -> Codes:
    """Each combination of groups; the smallest share one cell when there are too many to fill."""
    if groups.columns.empty:
        return np.zeros(len(groups), dtype=np.intp)
    cells = groups.groupby(list(groups.columns), sort=True).ngroup().to_numpy()
    by_size = np.argsort(np.argsort(-np.bincount(cells), kind="stable"))
    return np.asarray(np.minimum(by_size[cells], most - 1))


def _near(entrants: Entrants) -> Flags:
    """The lowest-ranked awards and the highest-ranked refusals."""
    towards = pd.Series(np.where(entrants.awarded, -entrants.ranks, entrants.ranks))
    sides = towards.groupby([np.asarray(entrants.pools, dtype=object), entrants.awarded])
    return np.asarray(sides.rank() <= np.ceil(sides.transform("size") * NEAR_SHARE))


def _shared_out(size: int, wanted: Floats, sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Two files a stratum, which a variance needs; then each next file to the stratum furthest below its share."""
    taken = np.minimum(sizes, 2)
    for _ in range(size - int(taken.sum())):
        taken[np.argmax(np.where(taken < sizes, wanted / (taken + 0.5), -1))] += 1
    return taken
