"""Each group's award rate as a share of the highest group's, for intersections too."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

import numpy as np

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import Grouping, groupings, people_of
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.results.audit import Impact
from scholarship_audit.stats.arrays import ALPHA, defined
from scholarship_audit.stats.rates import mid_p, ratio_interval
from scholarship_audit.stats.shares import Shares

FOUR_FIFTHS = 0.8
# A smaller group is not judged, and cannot be the highest: one award in a group of one would fail everybody else.
FEWEST = 10


def impact_ratios(cohort: Cohort, threshold: float = FOUR_FIFTHS) -> tuple[Impact, ...]:
    """For each group column, and each pair of them. `below` needs the threshold crossed and chance ruled out."""
    columns = [by for by in groupings(cohort) if by.others]
    tables = [*((by,) for by in columns), *combinations(columns, 2)]
    return tuple(impact for table in tables for impact in _table(cohort, table, threshold, len(tables)))


def _table(cohort: Cohort, table: tuple[Grouping, ...], threshold: float, tables: int) -> Iterator[Impact]:
    shape = tuple(len(by.names) for by in table)
    codes = np.ravel_multi_index([by.codes for by in table], shape)
    shares = Shares.of(codes, int(np.prod(shape)), cohort.active, cohort.awarded, people_of(cohort))
    cells = np.flatnonzero(shares.total).tolist()
    names = {c: tuple(by.names[g] for by, g in zip(table, np.unravel_index(c, shape), strict=True)) for c in cells}
    judged = {c for c in cells if shares.total[c] >= FEWEST}
    rate = shares.rate
    stated = [c for c in cells if NOT_STATED not in names[c]]
    if not stated:
        return
    top = max(stated, key=lambda c: (c in judged, rate[c], shares.total[c]))
    if top not in judged:
        judged = set()
    low, high = ratio_interval(*shares.effective(), *shares.effective(top))
    # Any pair could have been the highest and a low one.
    tests = tables * len(judged) * (len(judged) - 1) / 2
    for c in cells:
        ratio = float(rate[c] / rate[top]) if rate[top] else None
        counts = [float(n) for n in (*shares.effective(c), *shares.effective(top))]
        p_value = min(1.0, tests * mid_p(*counts)) if c in judged and c != top and ratio is not None else None
        status: Literal["below", "within_chance", "above", "too_few"] = "above"
        if ratio is None or c not in judged or len(judged) < 2:
            status = "too_few"
        elif ratio < threshold - 1e-12:
            status = "below" if p_value is not None and p_value < ALPHA else "within_chance"
        yield Impact(
            columns=tuple(by.column for by in table),
            groups=names[c],
            n=int(shares.total[c]),
            awarded=int(shares.count[c]),
            rate=float(rate[c]),
            highest=c == top,
            ratio=ratio,
            low=None if c == top else defined(low[c]),
            high=None if c == top else defined(high[c]),
            status=status,
            p_value=p_value,
        )
