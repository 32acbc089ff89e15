"""Award rates by group within bands of the first numeric merit column."""

import math
from collections.abc import Collection

import numpy as np

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings, people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import Band
from scholarship_audit.stats.arrays import Floats, defined
from scholarship_audit.stats.shares import Shares


def merit_bands(history: Cohort, policy: Policy, without: Collection[str] = ()) -> tuple[Band, ...]:
    numbers = (name for name, column in policy.merit.items() if not column.is_category)
    merit = next((name for name in numbers if name not in without), None)
    if merit is None:
        return ()
    values = history.values[merit].to_numpy(dtype=float)
    known = history.active & ~np.isnan(values)
    edges = _edges(values[known]) if known.any() else []
    if not edges:
        return ()
    ends: list[float | None] = [None, *edges, None]
    band = np.searchsorted(edges, values)
    count = len(edges) + 1
    people = people_of(history)
    bands = []
    whole = bool((values[known] % 1 == 0).all())
    for by in groupings(history):
        cells = by.codes.astype(np.intp) * count + band
        shares = Shares.of(cells, len(by.names) * count, known, history.awarded, people)
        rates = np.array([shares.rate, *shares.interval()]).T
        for g in (by.reference, *by.others):
            for b, cell in enumerate(range(g * count, (g + 1) * count)):
                size = int(shares.total[cell])
                won = int(shares.count[cell])
                rate, low, high = map(defined, rates[cell])
                bands.append(
                    Band(
                        column=by.column,
                        group=by.names[g],
                        merit=merit,
                        above=ends[b],
                        up_to=ends[b + 1],
                        whole_numbers=whole,
                        n=size,
                        awarded=won,
                        rate=rate,
                        low=low,
                        high=high,
                    )
                )
    return tuple(bands)


def _edges(values: Floats) -> list[float]:
    """Three to ten bands of about equal numbers, cut at round figures."""
    count = min(10, max(3, len(values) // 50))
    cuts = np.unique(np.quantile(values, np.arange(1, count) / count, method="lower"))
    step = float(np.median(np.diff(cuts)) if len(cuts) > 1 else np.ptp(values) / count)
    if not step:
        return []
    decimals = -math.floor(math.log10(step * 1.5))
    edges = sorted({round(float(cut), decimals) for cut in cuts})
    return [edge for edge in edges if values.min() <= edge < values.max()] or [float(values.min())]
