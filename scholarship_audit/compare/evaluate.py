"""One evaluation for every configuration: its awards against a standard, by group."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from scholarship_audit.award.budget import Chosen
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.results.comparison import GroupRates, LargestGap, Share
from scholarship_audit.stats.rates import newcombe, wilson

# For each rate, the cells of (true negative, false positive, false negative, true positive) above and below its line.
RATES = {"rate": ([1, 3], [0, 1, 2, 3]), "tpr": ([3], [2, 3]), "fpr": ([1], [0, 1]), "ppv": ([3], [1, 3])}


def share(chosen: Chosen) -> Share:
    low, high = wilson(int(chosen.sum()), len(chosen))
    return Share(float(chosen.mean()), float(low), float(high))


class Yardstick:
    """A standard, and the groups in which awards are counted against it."""

    def __init__(self, groups: pd.DataFrame, standard: Chosen) -> None:
        self.standard = standard
        self.names: list[tuple[str, str]] = []
        self._cells = []
        pairs = []
        for column in groups:
            levels = list(groups[column].cat.categories)
            first = len(self.names)
            self._cells.append((4 * groups[column].cat.codes.to_numpy(dtype=np.intp) + 2 * standard, len(levels)))
            self.names += [(str(column), level) for level in levels]
            pairs += [(first + code, first) for code, level in enumerate(levels) if code and level != NOT_STATED]
        self.pairs = np.array(pairs, dtype=np.intp).reshape(-1, 2)

    def judge(self, awarded: Chosen) -> "Evaluation":
        counts = [np.bincount(cells + awarded, minlength=4 * size).reshape(size, 4) for cells, size in self._cells]
        return Evaluation(self, np.concatenate([np.zeros((0, 4), dtype=int), *counts]), share(awarded == self.standard))


@dataclass(frozen=True)
class Evaluation:
    yardstick: Yardstick
    counts: np.ndarray
    accuracy: Share

    def _fraction(self, rate: str) -> tuple[np.ndarray, np.ndarray]:
        above, below = RATES[rate]
        return self.counts[:, above].sum(axis=1), self.counts[:, below].sum(axis=1)

    def groups(self) -> Iterator[GroupRates]:
        fractions = [self._fraction(rate) for rate in RATES]
        for at, (column, group) in enumerate(self.yardstick.names):
            yield GroupRates(column, group, *(float(k[at] / n[at]) if n[at] else None for k, n in fractions))

    def largest_gap(self, *rates: str) -> LargestGap | None:
        """Its interval comes from intervals that hold for all the signed gaps at once, so it can include zero."""
        group, reference = self.yardstick.pairs.T
        table = np.hstack(
            [[k[group], n[group], k[reference], n[reference], group] for k, n in map(self._fraction, rates)]
        )
        k, n, reference_k, reference_n, who = table[:, (table[1] > 0) & (table[3] > 0)]
        if not len(who):
            return None
        gaps = k / n - reference_k / reference_n
        low, high = newcombe(k, n, reference_k, reference_n, z=NormalDist().inv_cdf(1 - 0.025 / len(who)))
        worst = int(np.abs(gaps).argmax())
        column, name = self.yardstick.names[who[worst]]
        return LargestGap(
            estimate=float(abs(gaps[worst])),
            low=float(max(0, low.max(), -high.min())),
            high=float(max(high.max(), -low.min())),
            signed=float(gaps[worst]),
            signed_low=float(low[worst]),
            signed_high=float(high[worst]),
            fewest=int(min(n[worst], reference_n[worst])),
            column=column,
            group=name,
        )
