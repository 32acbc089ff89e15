"""A history's columns as the fit reads them, less those that can tell it nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import reference_of
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.results.audit import Note
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.surface import Surface, surface

# A column gives the decision away only if chance would do as well less often than this.
_BY_CHANCE = 1e-4
# The amount paid still gives the decision away when up to this share of the winners declined, and were paid nothing.
_DECLINED = 0.1


@dataclass(frozen=True)
class Measured:
    """`values` are numbers, NaN if blank; or, with `levels`, their codes, -1 if blank."""

    column: str
    values: NDArray[Any]
    known: Flags
    levels: tuple[str, ...] | None = None
    reference: str | None = None


def column_of(cohort: Cohort, name: str) -> "pd.Series[Any]":
    return cohort.groups[name] if name in cohort.groups else cohort.values[name]


def numbers(cells: "pd.Series[Any]", column: Column) -> Floats:
    """A column as numbers: its levels' points, or its values, logged if the policy says so."""
    merit = column if isinstance(column, Merit) else Merit()
    if merit.points:
        points = {level_key(level): float(worth) for level, worth in merit.points.items()}
        by_code = [points.get(level_key(level), np.nan) for level in cells.cat.categories]
        return np.array([*by_code, np.nan])[cells.cat.codes]
    values = cells.to_numpy(dtype=float)
    if column.transform:
        floor = float(merit.cap) if merit.cap is not None and merit.better == "lower" else np.nan
        return np.asarray(np.log(np.where(values <= 0, floor, values)))
    return values


def counted(cells: "pd.Series[Any]", column: Column) -> Floats:
    """The same within the column's cap, as the award rule counts them."""
    if isinstance(column, Merit) and column.cap is not None:
        cells = cells.clip(upper=float(column.cap)) if column.better == "higher" else cells.clip(float(column.cap))
    return numbers(cells, column)


def read_column(cohort: Cohort, policy: Policy, name: str) -> Measured:
    cells = column_of(cohort, name)
    column = policy.columns.get(name)
    if column is None or (column.is_category and not getattr(column, "points", None)):
        reference = column.reference if column else reference_of(cohort, name)
        codes = cells.cat.codes.to_numpy()
        return Measured(name, codes, codes >= 0, tuple(cells.cat.categories), reference)
    values = counted(cells, column)
    return Measured(name, values, ~np.isnan(values))


def read_columns(history: Cohort, policy: Policy, names: Sequence[str]) -> tuple[list[Measured], list[Note]]:
    """Leaves out a column that is blank or constant, and a context column that gives the decision away.

    Such a context column was nearly always filled in afterwards (the amount paid, say), and would explain any gap.
    """
    active = history.active
    awarded = history.awarded[active]
    readings, notes = [], []
    for name in names:
        reading = read_column(history, policy, name)
        known = reading.known[active]
        values = reading.values[active][known]
        slack = _DECLINED if name in policy.context else 0
        reveals = _reveals(known.astype(np.int8), awarded, True, slack)
        reveals = reveals or _reveals(values, awarded[known], reading.levels is not None, slack)
        if reveals:
            notes.append(Note("reveals_decision", name))
        if not len(values) or values.min() == values.max():
            if not reveals and name not in policy.groups:
                notes.append(Note("constant", name))
        elif not (reveals and name in policy.context):
            readings.append(reading)
    return readings, notes


def read_as_recorded(cohort: Cohort, policy: Policy, names: Iterable[str]) -> Iterator[Measured]:
    """The columns that vary, as the committee saw them: with no cap, logarithm or points."""
    for name in names:
        cells = cohort.values[name]
        if policy.columns[name].is_category:
            codes = cells.cat.codes.to_numpy().astype(np.intp)
            reading = Measured(name, codes, codes >= 0, tuple(cells.cat.categories))
        else:
            reading = Measured(name, cells.to_numpy(dtype=float), cells.notna().to_numpy())
        if reading.known.any() and np.ptp(reading.values[reading.known]):
            yield reading


def unrecorded_merit(cohort: Cohort, policy: Policy) -> tuple[str, ...]:
    """The merit columns in which applicants may have differed unseen: all blank, or blank but for one value."""
    columns = {name: cohort.values[name][cohort.active] for name in policy.merit}
    return tuple(name for name, cells in columns.items() if cells.hasnans and cells.nunique() < 2)


def usable_context(cohort: Cohort, policy: Policy) -> list[str]:
    """The context columns that neither give the decision away nor fix a group, as postal codes do a region."""
    readings, _ = read_columns(cohort, policy, list(policy.context))
    groups = [cells.cat.codes.to_numpy() for _, cells in cohort.groups.items() if cells.nunique() > 1]
    return [
        reading.column
        for reading in readings
        if reading.levels is None
        or not any(determines(reading.values[reading.known], codes[reading.known]) for codes in groups)
    ]


def determines(one: Codes, other: Codes) -> bool:
    """Whether each level of one column goes with a single level of the other."""
    last_seen = np.zeros(int(one.max()) + 1, dtype=other.dtype)
    last_seen[one] = other
    return bool((last_seen[one] == other).all())


def terms_of(readings: Sequence[Measured], strata: Codes, flags: Sequence[Flags], rows: Codes) -> Surface:
    """The flexible terms of these columns, for rows that have a value in each."""
    numbers = [reading.values[rows] for reading in readings if reading.levels is None]
    categories = [strata[rows], *(reading.values[rows] for reading in readings if reading.levels is not None)]
    varying = [values for values in numbers if np.ptp(values)]
    return surface(len(rows), varying, categories, [flag[rows] for flag in flags])


def _reveals(values: NDArray[Any], awarded: Flags, category: bool, slack: float) -> bool:
    """Whether one cut, or one split of the levels, gives the decision but for `slack` times the rarer decision."""
    won, lost = values[awarded], values[~awarded]
    if not len(won) or not len(lost):
        return False
    allowed = int(slack * min(len(won), len(lost)))
    if category:
        levels = int(values.max()) + 1
        wins = np.bincount(won, minlength=levels)
        losses = np.bincount(lost, minlength=levels)
        apart = np.minimum(wins, losses).sum() <= allowed
        choices = int(np.count_nonzero(wins + losses))
    else:
        won = np.sort(won)
        lost = np.sort(lost)
        few = allowed + 1
        apart = (won[:few] > lost[-few:]).any() or (lost[:few] > won[-few:]).any()
        choices = 1
    ways = choices * np.log(2) + _log_subsets(len(values), allowed)
    return bool(apart and ways - _log_subsets(len(values), len(won)) < np.log(_BY_CHANCE))


def _log_subsets(size: int, chosen: int) -> float:
    return float(gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1))
