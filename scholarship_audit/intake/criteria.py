"""The columns that describe an applicant, as numbers or levels, and what becomes of a number that stands apart."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import Columns, Floats, Mask, mean_score
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables import limits

Apart = Literal["stops", "set_aside", "kept"]


def if_apart(policy: Policy, name: str, *, current: bool) -> Apart:
    """A round stops for what could decide an award. A history goes on without what could sway a weight."""
    if current:
        return "stops" if name in policy.merit or name in policy.eligibility else "kept"
    return "set_aside" if name in policy.merit or name in policy.context else "kept"


def read_values(columns: Columns, name: str, column: Column, among: Mask, apart: Apart) -> Any:
    """A column's levels or numbers, blank where at fault. Faults are noted only `among` the rows that matter."""
    if column.is_category:
        return read_levels(columns, name, "too_many_levels", limits.LEVELS)
    readers = readers_of(columns, column)
    scores = {one: columns.numbers(one, column.range, among) for one in readers or [name]}
    if readers:
        columns.reviews[name] = list(scores.values())
    values = mean_score(list(scores.values())) if readers else scores[name]
    if not column.range and apart != "kept":
        values[_find_apart(columns, scores, among, apart)] = np.nan
    return values


def read_levels(columns: Columns, name: str, code: Code, limit: int) -> pd.Categorical:
    """A column's levels. The limit is applied once spellings are merged: one far beyond it is not worth the wait."""
    distinct = len(columns.cells(name).distinct)
    if distinct <= 10 * limit:
        return columns.levels(name)
    details = {"n": distinct, "limit": limit}
    columns.problems.append(Problem(code, columns.table.file, column=columns.table.heading(name), details=details))
    return pd.Categorical.from_codes(np.full(len(columns.table), -1), pd.Index([], dtype=str))


def readers_of(columns: Columns, column: Column) -> list[str]:
    """The readers' columns that the file has."""
    return [reader for reader in column.readers if columns.has(reader)] if isinstance(column, Merit) else []


def _find_apart(columns: Columns, scores: dict[str, Floats], among: Mask, apart: Apart) -> Mask:
    """The rows with a number that stands apart. Readers share a scale, so their columns are looked at as one."""
    every = np.stack(list(scores.values()))
    competing = np.where(among, every, np.nan)
    found = stands_apart(competing)
    for name, rows in zip(scores, found, strict=True):
        if apart == "stops":
            columns.flag_apart("stands_apart", name, rows, competing[~found])
        else:
            columns.set_aside(name, scores[name], rows)
    if apart == "stops" and not among.all():
        # The others' slips stop nothing, but must not be there to win on appeal.
        found |= stands_apart(every) & ~among
    return np.asarray(found.any(axis=0))
