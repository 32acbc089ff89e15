"""Applicants as the comparison's models see them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.compare.trial import Examples
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes

MOST_LEVELS = 30
MOST_CONSTRAINED_GROUPS = 12
FEWEST_OF_EACH_DECISION = 3


@dataclass(frozen=True)
class Encoder:
    """Learned from the history: each number's mean and deviation, and each category's commonest levels.

    `cells` gives each combination of groups its code for the fairness constraints. fairlearn needs both decisions in
    every group and knows no new ones, so combinations that are small or new share the code `pooled`.
    """

    policy: Policy
    numbers: dict[str, tuple[float, float]]
    levels: dict[str, list[str]]
    cells: dict[tuple[str, ...], int]
    pooled: int

    @classmethod
    def learn(cls, past: Cohort, policy: Policy) -> Self:
        numbers, levels = {}, {}
        for name in (*policy.columns, *policy.groups):
            column = _column(past, policy, name)
            if column.nunique() < 2:
                continue
            if isinstance(column.dtype, pd.CategoricalDtype):
                counts = column.value_counts(sort=False)
                common = counts[counts > 0].sort_values(ascending=False, kind="stable").index[:MOST_LEVELS]
                levels[name] = list(common[1:] if len(common) == 2 else common)
            else:
                numbers[name] = (float(column.mean()), float(column.std()))
        return cls(policy, numbers, levels, *_cells(past))

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.numbers, *(name for name, levels in self.levels.items() for _ in levels))

    def encode(self, cohort: Cohort) -> Examples:
        """A blank number counts as the history's mean, and a blank or new level as none of the known ones."""
        features: NDArray[np.float32] = np.empty((len(cohort), len(self.columns)), dtype=np.float32)
        for at, (name, (mean, deviation)) in enumerate(self.numbers.items()):
            features[:, at] = np.nan_to_num((_column(cohort, self.policy, name).to_numpy() - mean) / deviation)
        at = len(self.numbers)
        for name, levels in self.levels.items():
            codes = _column(cohort, self.policy, name).cat.set_categories(levels).cat.codes.to_numpy()
            features[:, at : at + len(levels)] = codes[:, None] == np.arange(len(levels))
            at += len(levels)
        codes, cells = _combinations(cohort)
        return Examples(features, np.array([self.cells.get(cell, self.pooled) for cell in cells], dtype=np.intp)[codes])


def _column(cohort: Cohort, policy: Policy, name: str) -> "pd.Series[float]":
    if name in policy.groups:
        return cohort.groups[name]
    values = cohort.values[name]
    return pd.Series(np.log(values.where(values > 0))) if policy.columns[name].transform else values


def _combinations(cohort: Cohort) -> tuple[Codes, list[tuple[str, ...]]]:
    if cohort.groups.empty:
        return np.zeros(len(cohort), dtype=np.intp), [()]
    codes = np.asarray(cohort.groups.groupby(list(cohort.groups), observed=True).ngroup(), dtype=np.intp)
    first = np.unique(codes, return_index=True)[1]
    return codes, list(cohort.groups.iloc[first].itertuples(index=False, name=None))


def _cells(past: Cohort) -> tuple[dict[tuple[str, ...], int], int]:
    codes, cells = _combinations(past)
    won, lost = (np.bincount(codes[side], minlength=len(cells)) for side in (past.awarded, ~past.awarded))
    by_size = np.argsort(-(won + lost), kind="stable")
    own = by_size[np.minimum(won, lost)[by_size] >= FEWEST_OF_EACH_DECISION][:MOST_CONSTRAINED_GROUPS]
    rest = min(won.sum() - won[own].sum(), lost.sum() - lost[own].sum())
    # Where even the rest together lack one of the decisions, they join the largest group.
    return {cells[cell]: code for code, cell in enumerate(own)}, len(own) if rest >= FEWEST_OF_EACH_DECISION else 0


def switch_groups(cohort: Cohort) -> Cohort:
    """Everyone moves to the reference group, whose own members move to the largest other group."""
    groups = cohort.groups.copy()
    for name, column in cohort.groups.items():
        codes = column.cat.codes.to_numpy()
        sizes = np.bincount(codes, minlength=len(column.cat.categories))
        other = 1 + int(sizes[1:].argmax()) if len(sizes) > 1 else 0
        groups[name] = pd.Categorical.from_codes(np.where(codes == 0, other, 0), column.cat.categories)
    return Cohort(cohort.values, groups, cohort.facts)
