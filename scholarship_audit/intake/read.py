"""A history, a round's applicants, or both: validated, or refused with every problem at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from os import PathLike
from pathlib import Path

import pandas as pd

from scholarship_audit.cautions import caution
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.intake.attached import AttachedTables
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.fields import FileKind, fields_of, sought_in, under_headings
from scholarship_audit.intake.funding import open_fund_files
from scholarship_audit.intake.levels import harmonise
from scholarship_audit.intake.order import in_order, join
from scholarship_audit.intake.score_files import open_score_files
from scholarship_audit.intake.sheets import unread_sheets
from scholarship_audit.intake.swaps import refuse_swaps
from scholarship_audit.intake.validate import validate
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import fold
from scholarship_audit.problems import Problem
from scholarship_audit.tables.joined import joined, named_by_sheet
from scholarship_audit.tables.table import Table, TableSource, read_table

HistorySource = TableSource | Sequence[TableSource]
# A cohort, unless its file could not be opened, and its problems.
Examined = tuple[Cohort | None, list[Problem]]


@dataclass(frozen=True)
class Attached:
    """The files that come with a round's applicants; and the scores and conflicts behind each part of its history."""

    scores: TableSource | None = None
    conflicts: TableSource | None = None
    history_scores: HistorySource | None = None
    history_conflicts: HistorySource | None = None
    funds: TableSource | None = None
    awards: TableSource | None = None

    @property
    def of_history(self) -> "Attached":
        """Without this round's files."""
        return Attached(history_scores=self.history_scores, history_conflicts=self.history_conflicts)


NOTHING_ATTACHED = Attached()


def read_history(source: HistorySource, policy: Policy, attached: Attached = NOTHING_ATTACHED) -> Cohort:
    """Past decisions, in one file or in one per year."""
    return accepted([_history(source, policy, attached)], policy)[0]


def read_applicants(source: TableSource, policy: Policy, attached: Attached = NOTHING_ATTACHED) -> Cohort:
    return accepted([_applicants(source, policy, attached)], policy)[0]


def read_round(
    applicants: TableSource, history: HistorySource | None, policy: Policy, attached: Attached = NOTHING_ATTACHED
) -> tuple[Cohort, Cohort | None]:
    """Both files, with each level spelt the same way in both, and the same references."""
    if history is None or (isinstance(history, list | tuple) and not history):
        return read_applicants(applicants, policy, attached), None
    earlier = _history(history, policy, attached.of_history)
    past, current = accepted([earlier, _applicants(applicants, policy, attached)], policy)
    if attached.conflicts is not None and attached.history_conflicts is None and past.reviews:
        caution(Problem("conflicts_not_past"), policy.language)
    return current, past


def open_table(source: TableSource, policy: Policy, sheet: str | None, *kinds: FileKind) -> Table:
    """The policy's columns, from the sheet that could be a file of any of these kinds."""
    sought = sought_in(policy, *kinds)
    return read_table(source, sought.wanted, sheet, sought.needed, sought.other_names)


def examine(
    tables: Sequence[Table], policy: Policy, kind: FileKind, files: Sequence[AttachedTables] = ()
) -> tuple[Cohort, list[Problem]]:
    """What can be read, and what is wrong with the rest. A round's tables are one round; a history's, a year each.

    `files` are those that come with the round, or with each year: see `open_attached`.
    """
    tables = [under_headings(table, policy) for table in tables]
    if kind == "applicants":
        tables = [joined(named_by_sheet(tables), [field.name for field in fields_of(policy, kind)])]
    read = [
        validate(table, policy, kind, own)
        for table, own in zip(tables, chain(files, repeat(AttachedTables())), strict=False)
    ]
    problems = [problem for _, found in read for problem in found]
    key = "id" if kind == "applicants" else "decision"
    if not getattr(policy.applicants, key) and not (key == "decision" and any(own.choices for own in files)):
        problems.insert(0, Problem("policy_missing_key", details={"key": f"applicants.{key}"}))
    years = [cohort for cohort, _ in read]
    cohort = in_order(join(years, [table.file for table in tables], list(policy.budget.pools)))
    outcome = policy.outcome.column if kind == "history" and policy.outcome else None
    if outcome and "outcome" not in cohort.facts and outcome not in policy.file.lacking:
        problems.append(Problem("column_missing", tables[0].file, column=outcome))
    return cohort, problems


def open_attached(tables: Sequence[Table], policy: Policy, kind: FileKind, attached: Attached) -> list[AttachedTables]:
    """Open what is attached to these tables. Raises InputError for a file that cannot be opened."""
    of_funds = open_fund_files(attached.funds, attached.awards, policy)
    if kind == "history" and of_funds.funds is not None and len(tables) > 1:
        raise refusal("funds_per_year")
    of_readers = _scores_for(tables, policy, kind, attached)
    files = [replace(of_funds, scores=own.scores, conflicts=own.conflicts) for own in of_readers]
    for table, own in zip(tables, files, strict=False):
        refuse_swaps(table, kind, own, policy)
    return files


def open_past_scores(tables: Sequence[Table], policy: Policy, attached: Attached) -> list[AttachedTables]:
    """What goes with a round's history, if it has one. The other files are this round's."""
    return open_attached(tables, policy, "history", attached.of_history) if tables else []


def _scores_for(tables: Sequence[Table], policy: Policy, kind: FileKind, attached: Attached) -> list[AttachedTables]:
    if kind == "applicants":
        return [open_score_files(attached.scores, attached.conflicts, policy)]
    scores = _one_each(attached.history_scores, len(tables))
    conflicts = _one_each(attached.history_conflicts, len(tables))
    return [open_score_files(*both, policy) for both in zip(scores, conflicts, strict=True)]


def _one_each(source: HistorySource | None, years: int) -> Sequence[TableSource | None]:
    """A file for each part of a history, or None for each."""
    files = [] if source is None else _listed(source)
    if files and len(files) != years:
        raise refusal("scores_per_year", years=years)
    return files or [None] * years


def _listed(source: HistorySource) -> list[TableSource]:
    return [source] if isinstance(source, str | PathLike | pd.DataFrame) else list(source)


def _applicants(source: TableSource, policy: Policy, attached: Attached) -> Examined:
    try:
        tables = applicant_tables(source, policy)
        files = open_attached(tables, policy, "applicants", attached)
    except InputError as error:
        return None, list(error.problems)
    cohort, problems = examine(tables, policy, "applicants", files)
    for problem in unread_sheets(source, tables, policy):
        if problem.code == "sheet_unread":
            caution(problem, policy.language)
        else:
            problems.append(problem)
    return cohort, problems


def _history(source: HistorySource, policy: Policy, attached: Attached) -> Examined:
    tables, problems = history_tables(source, policy)
    if not tables:
        return None, problems or [Problem("no_rows")]
    try:
        files = open_attached(tables, policy, "history", attached)
    except InputError as error:
        return None, [*problems, *error.problems]
    cohort, found = examine(tables, policy, "history", files)
    if cohort.funds and "round" in cohort.facts and cohort.facts["round"].nunique() > 1:
        found.append(Problem("funds_per_year"))
    return None if problems else cohort, problems + found


def applicant_tables(source: TableSource, policy: Policy) -> list[Table]:
    """A table for each sheet of a round's applicants. `unread_sheets` tells whether others could hold some too."""
    named = list({fold(sheet): sheet for sheet in policy.file.sheets}.values())
    first = open_table(source, policy, next(iter(named), policy.file.sheet), "applicants")
    if len(first.sheets) > 1:
        return named_by_sheet([first, *(open_table(source, policy, sheet, "applicants") for sheet in named[1:])])
    # A lone sheet under another name may hold them all. Under one of their names, it is only a part.
    absent = [sheet for sheet in named if fold(sheet) != fold(first.sheet or "")]
    if 0 < len(absent) < len(named):
        raise refusal("sheet_missing", file=first.file, value=absent[0], choices=list(first.sheets))
    return [first]


def history_tables(source: HistorySource, policy: Policy) -> tuple[list[Table], list[Problem]]:
    """A table per file, or per sheet that the policy names; each under a name of its own, which may be its round's."""
    sources = _listed(source)
    names = [Path(one).name for one in sources if not isinstance(one, pd.DataFrame)]
    tables: dict[tuple[str, str | None], Table] = {}
    problems: list[Problem] = []
    for number, one in enumerate(sources, 1):
        try:
            sheets: dict[str | None, Table] = {}
            for sheet in policy.file.history_sheets or (policy.file.sheet,):
                table = open_table(one, policy, sheet, "history")
                sheets[table.sheet] = table
                if len(table.sheets) < 2:
                    break
        except InputError as error:
            problems += error.problems
            continue
        for table in sheets.values():
            if isinstance(one, pd.DataFrame):
                name = f"{table.file} {number}" if len(sources) > 1 else table.file
            else:
                name = str(one) if names.count(table.file) > 1 else table.file
            if twin := tables.get((table.sha256, table.sheet)):
                problems.append(Problem("file_twice", name, value=twin.file))
            else:
                name = f"{name} ({table.sheet})" if len(sheets) > 1 else name
                tables[table.sha256, table.sheet] = replace(table, file=name)
    return list(tables.values()), problems


def accepted(examined: list[Examined], policy: Policy) -> list[Cohort]:
    """The cohorts, with their levels spelt alike. Raises InputError with the problems of all."""
    problems = [problem for _, found in examined for problem in found]
    cohorts = [cohort for cohort, _ in examined if cohort is not None]
    if len(cohorts) == len(examined):
        cohorts, found = harmonise(cohorts, policy)
        problems += found
    if problems:
        raise InputError(problems, policy.language)
    return cohorts
