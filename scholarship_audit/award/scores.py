"""A whole cohort's scores under a rule, exact and in bulk; and the merit standard."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.award.explain import points_for
from scholarship_audit.policy.rule import EXACT, Criterion, Rule, written


@dataclass(frozen=True)
class Scores:
    """Exact numbers, as whole `units` of 10**-`decimals`. `known` is false where a value is blank or has no points."""

    units: NDArray[Any]
    decimals: int
    known: NDArray[np.bool_]

    def floats(self) -> NDArray[np.float64]:
        return np.where(self.known, (self.units / 10**self.decimals).astype(float), np.nan)

    def at(self, row: int) -> Decimal:
        return Decimal(int(self.units[row])).scaleb(-self.decimals, EXACT)

    def reach(self, cutoff: Decimal) -> NDArray[np.bool_]:
        return np.asarray(self.known & (self.units >= math.ceil(cutoff.scaleb(self.decimals, EXACT))), dtype=bool)

    def texts(self) -> NDArray[np.object_]:
        """Each score written out, or "" where there is none."""
        codes, distinct = pd.factorize(self.units)
        texts = [written(Decimal(units).scaleb(-self.decimals, EXACT)) for units in distinct.tolist()]
        return np.where(self.known, np.array(texts, dtype=object)[codes], "")


def score_all(rule: Rule, values: pd.DataFrame) -> Scores:
    """Each distinct value goes through the code that scores one applicant, so the two cannot disagree."""
    columns = []
    for criterion in rule.criteria:
        codes, distinct = pd.factorize(values[criterion.column])
        # A blank has the code -1, which picks the None at the end.
        columns.append((codes, [*(points_for(criterion, value) for value in distinct.tolist()), None]))
    decimals = max((len(written(p).partition(".")[2]) for _, points in columns for p in points if p), default=0)
    tables = [[int(p.scaleb(decimals, EXACT)) if p else 0 for p in points] for _, points in columns]
    fits = sum(max(map(abs, table)) for table in tables) < 2**62 and decimals < 19
    units = np.zeros(len(values), dtype=np.int64 if fits else object)
    known = np.ones(len(values), dtype=bool)
    for (codes, points), table in zip(columns, tables, strict=True):
        units = units + np.array(table, dtype=units.dtype)[codes]
        known &= np.array([p is not None for p in points])[codes]
    return Scores(units, decimals, known)


def score_criterion(criterion: Criterion, values: pd.DataFrame) -> Scores:
    """The points that one criterion gives."""
    return score_all(Rule((criterion,), "declared"), values)


def merit_standard(scores: NDArray[np.float64], places: int) -> NDArray[np.bool_]:
    """The top `places` by score. Everyone tied with the last of them meets it too; NaN never does."""
    ranked = scores[~np.isnan(scores)]
    places = min(places, len(ranked))
    if not places:
        return np.zeros(len(scores), dtype=bool)
    return np.asarray(scores >= np.partition(ranked, -places)[-places])
