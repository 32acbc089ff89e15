"""A history's earlier years, brought onto today's scale: marks out of 4 then, and out of 100 now."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import Columns, Fault
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.marks import readers_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.policy.shares import Scale
from scholarship_audit.results.inputs import Conversion
from scholarship_audit.stats.arrays import Flags, Floats

# A scale holds nearly all of a year's values if it misses one in so many.
_ONE_IN = 20
# With fewer values than this, even one is too many to miss.
_FEWEST = 5
_DECIMALS = 10


def convert_scales(columns: Columns, policy: Policy, active: Flags) -> list[Conversion]:
    """Have each column with `earlier_ranges` read on its `range` from now on, and say which years were converted."""
    conversions = []
    for name, column in policy.columns.items():
        if not column.earlier_ranges or not column.range or column.is_category:
            continue
        scales = [scale for scale in (column.range, *column.earlier_ranges) if scale[0] < scale[1]]
        headings = readers_of(columns, column) or [name]
        values = np.full((len(headings), len(active)), np.nan)
        faults: list[list[Fault]] = [[] for _ in headings]
        for year, rows in _years(columns, policy.applicants.round):
            for place, heading in enumerate(headings):
                values[place, rows], found = columns.read_rows(heading, rows)
                faults[place] += found
            scale = _likeliest_scale(values[:, rows & active].ravel(), scales)
            if scale is None or scale == column.range:
                continue
            for own, its_faults in zip(values, faults, strict=True):
                outside = rows & _outside(own, scale)
                its_faults.append(Fault("off_earlier_scale", outside, {"low": scale[0], "high": scale[1]}))
                own[outside] = np.nan
            values[:, rows] = _converted(values[:, rows], scale, column.range)
            conversions.append(
                Conversion(
                    column=name,
                    file=columns.table.file,
                    round=year,
                    earlier=scale,
                    today=column.range,
                    rows=int((~np.isnan(values[:, rows])).any(axis=0).sum()),
                )
            )
        for heading, own, its_faults in zip(headings, values, faults, strict=True):
            columns.read_as(heading, own, its_faults)
    return conversions


def _likeliest_scale(values: Floats, scales: Sequence[Scale]) -> Scale | None:
    """The narrowest scale that holds nearly all of the values; else the one that holds most. None without values."""
    given = values[~np.isnan(values)]
    if not len(given):
        return None
    allowance = max(len(given) // _ONE_IN, int(len(given) >= _FEWEST))
    # A few 78s among marks out of 4 are slips, and no reason to read the whole year as out of 100.
    usual = given[~stands_apart(given)]
    narrowest_first = sorted(scales, key=lambda scale: scale[1] - scale[0])
    for scale in narrowest_first:
        if _outside(usual, scale).sum() <= allowance:
            return scale
    return min(narrowest_first, key=lambda scale: int(_outside(given, scale).sum()), default=None)


def _years(columns: Columns, name: str | None) -> Iterator[tuple[str | None, Flags]]:
    """The rows of each value of the round column; without one, all of them."""
    if not name or not columns.has(name):
        yield None, columns.everyone
        return
    rounds: pd.Categorical = spell([columns.levels(name)], blank=NOT_STATED)[0]
    for year in sorted(rounds.categories):
        yield year, np.asarray(rounds == year)


def _outside(values: Floats, scale: Scale) -> Flags:
    return (values < float(scale[0])) | (values > float(scale[1]))


def _converted(values: Floats, earlier: Scale, today: Scale) -> Floats:
    stretch = float((today[1] - today[0]) / (earlier[1] - earlier[0]))
    return np.round(float(today[0]) + (values - float(earlier[0])) * stretch, _DECIMALS)
