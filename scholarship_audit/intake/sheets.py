"""The sheets of a workbook that could hold applicants, and were not read."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from scholarship_audit.errors import InputError
from scholarship_audit.intake.fields import sought_in
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import fold
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables.table import Table, TableSource, likely_sheets


def unread_sheets(source: TableSource, tables: Sequence[Table], policy: Policy) -> list[Problem]:
    """A problem for each such sheet, beside the `tables` that were read and the history's.

    It is "sheet_unsure", which stops a round, if the sheet is visible and the policy names none. Otherwise somebody
    has chosen, perhaps for last year's workbook, and "sheet_unread" is only a caution.
    """
    read = [table.sheet or "" for table in tables]
    known = set(map(fold, (*read, *policy.file.history_sheets)))
    others = [sheet for sheet in tables[0].sheets if fold(sheet) not in known]
    if not others or isinstance(source, pd.DataFrame):
        return []
    try:
        likely = likely_sheets(source, sought_in(policy, "applicants"), others)
    except InputError:  # one is too large to look at, so none can be ruled out
        likely = dict.fromkeys(others, False)
    is_chosen = bool(policy.file.sheet or policy.file.sheets)
    problems = []
    for sheet, hidden in likely.items():
        code: Code = "sheet_unread" if is_chosen or hidden else "sheet_unsure"
        problems.append(Problem(code, Path(source).name, value=sheet, details={"read": read}))
    return problems
