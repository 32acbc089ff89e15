"""The columns that describe an applicant, as numbers or levels, and what becomes of a number that stands apart."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.reviewed import Reviewing
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.problems import Code, Problem
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.tables import limits

Apart = Literal["stops", "set_aside", "kept"]


def _if_apart(policy: Policy, name: str, *, current: bool) -> Apart:
    """A round stops for what could decide an award. A history goes on without what could sway a weight."""
    if current:
        asked = policy.funds.asked.values() if policy.funds else ()
        return "stops" if name in policy.merit or name in policy.eligibility or name in asked else "kept"
    return "set_aside" if name in policy.merit or name in policy.context else "kept"


def read_values(reviewing: Reviewing, name: str, column: Column, among: Flags) -> Any:
    """A column's levels or numbers, blank where at fault. Faults are noted only `among` the rows that matter."""
    columns = reviewing.columns
    if column.is_category:
        return read_levels(columns, name, "too_many_levels", limits.LEVELS)
    if isinstance(column, Merit) and reviewing.has(column):
        return reviewing.values(name, column, among)
    values = columns.numbers(name, column.range, among)
    if isinstance(column, Merit) and column.within and not column.is_reviewed:
        return reviewing.as_percentiles(name, column, values, among)
    apart = _if_apart(reviewing.policy, name, current=reviewing.current)
    if not column.range and apart != "kept":
        values[_find_apart(columns, name, values, among, apart)] = np.nan
    return values


def read_levels(columns: Columns, name: str, code: Code, limit: int) -> pd.Categorical:
    """A column's levels. The limit is applied once spellings are merged: one far beyond it is not worth the wait."""
    distinct = len(columns.cells(name).distinct)
    if distinct <= 10 * limit:
        return columns.levels(name)
    details = {"n": distinct, "limit": limit}
    columns.problems.append(Problem(code, columns.table.file, column=columns.table.heading(name), details=details))
    return pd.Categorical.from_codes(np.full(len(columns.table), -1), pd.Index([], dtype=str))


def _find_apart(columns: Columns, name: str, values: Floats, among: Flags, apart: Apart) -> Flags:
    """The rows with a number that stands apart."""
    competing = np.where(among, values, np.nan)
    found = stands_apart(competing)
    if apart == "set_aside":
        columns.set_aside(name, values, found)
        return found
    columns.flag_apart("stands_apart", name, found, competing[~found])
    # The others' slips stop nothing, but must not be there to win on appeal.
    return found if among.all() else found | (stands_apart(values) & ~among)
