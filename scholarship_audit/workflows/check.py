"""How a file is read under a policy, and every problem in it. Writes nothing."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from scholarship_audit import clock
from scholarship_audit.award.rule import require_settings
from scholarship_audit.errors import InputError
from scholarship_audit.intake.doubles import likely_doubles
from scholarship_audit.intake.fields import FileKind
from scholarship_audit.intake.levels import harmonise
from scholarship_audit.intake.read import (
    HistorySource,
    applicant_tables,
    examine,
    history_tables,
    open_table,
    read_round,
)
from scholarship_audit.intake.sheets import unread_sheets
from scholarship_audit.intake.summary import (
    ColumnSummary,
    content_digest,
    kind_of_file,
    summarise_columns,
    unused_headings,
)
from scholarship_audit.policy.consistency import left_open
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.report.sentences.preview_words import Outlook, outlook
from scholarship_audit.results.document import FORMAT
from scholarship_audit.results.inputs import Doubles, Stray
from scholarship_audit.serial import dumped
from scholarship_audit.setup.doubts import history_notes, twin_notes
from scholarship_audit.setup.guess import survey
from scholarship_audit.tables.table import Table, TableSource, read_table
from scholarship_audit.wording.problems import describe
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.preview import preview_round


@dataclass(frozen=True)
class FileLayout:
    """Where the table was found. `skipped_rows` are totals, notes and repeated headers."""

    file: str
    sheet: str | None
    separator: str | None
    header_row: int
    skipped_rows: tuple[int, ...]
    unused_columns: tuple[str, ...]


@dataclass(frozen=True)
class FileCheck:
    """`kind` is None if the policy or the file could not be opened. `to_decide` is what a draft leaves open.

    A history's `strays` and a round's likely `doubles` are worth a look, and stop nothing; nor do the `notes`.
    A round that could be run has its `outlook`.
    """

    language: str
    problems: tuple[Problem, ...]
    kind: FileKind | None = None
    layouts: tuple[FileLayout, ...] = ()
    rows: int = 0
    standing: dict[str, int] = field(default_factory=dict)
    columns: tuple[ColumnSummary, ...] = ()
    digest: str | None = None
    to_decide: tuple[str, ...] = ()
    strays: tuple[Stray, ...] = ()
    doubles: Doubles = field(default_factory=Doubles)
    notes: tuple[str, ...] = ()
    outlook: Outlook | None = None

    def to_dict(self) -> dict[str, Any]:
        problems = [dumped(problem) | {"message": describe(problem, self.language)} for problem in self.problems]
        return {"format": FORMAT, "ok": not problems, **dumped(self), "problems": problems}


def check_file(
    source: TableSource,
    policy: PolicySource,
    *,
    kind: FileKind | None = None,
    language: str | None = None,
    history: HistorySource | None = None,
    home: Path | None = None,
    round_name: str | None = None,
) -> FileCheck:
    """Reads the file as `audit` or `run` would. Unless `kind` says so, its decisions tell which of them."""
    try:
        policy = load_policy(policy, draft=True)
        language = language or policy.language
        kind, tables, problems = _open(source, policy, kind)
    except InputError as error:
        return FileCheck(language or error.language or "en", error.problems)
    cohort, found = examine(tables, policy, kind)
    (cohort,), unmatched = harmonise([cohort], policy)
    words = Words(language)
    cautions = [one for one in problems if one.code == "sheet_unread"]
    problems = [*(one for one in problems if one not in cautions), *found, *unmatched]
    columns = tuple(summarise_columns(tables[0], cohort, policy, kind))
    notes = [*(describe(one, language) for one in cautions), *twin_notes(columns, policy, words)]
    if kind == "history" and not isinstance(source, pd.DataFrame) and unused_headings(tables[0]):
        sheets = [survey(read_table(source, sheet=table.sheet)) for table in tables]
        notes += history_notes(sheets, policy, words)
    ahead = None
    if kind == "applicants" and not problems and _can_run(policy):
        try:
            new, past = read_round(source, history, policy) if history else (cohort, None)
            name = round_name or str(clock.today().year)
            ahead = outlook(preview_round(new, past, policy, round_name=name, home=home), words)
        except InputError as error:
            problems += error.problems
    return FileCheck(
        language=language,
        problems=tuple(problems),
        notes=tuple(notes),
        outlook=ahead,
        kind=kind,
        layouts=tuple(
            FileLayout(
                file=t.file,
                sheet=t.sheet,
                separator=t.separator,
                header_row=t.header_row,
                skipped_rows=t.skipped,
                unused_columns=tuple(unused_headings(t)),
            )
            for t in tables
        ),
        rows=len(cohort),
        standing={str(standing): n for standing, n in cohort.facts["standing"].value_counts(sort=False).items()},
        columns=columns,
        digest=content_digest(cohort),
        to_decide=tuple(left_open(policy)),
        strays=cohort.strays,
        doubles=likely_doubles(cohort) if kind == "applicants" else Doubles(),
    )


def _open(source: TableSource, policy: Policy, kind: FileKind | None) -> tuple[FileKind, list[Table], list[Problem]]:
    if kind == "history" or (
        kind is None and policy.file.history_sheets and not (policy.file.sheet or policy.file.sheets)
    ):
        tables, problems = history_tables(source, policy)
        if kind or (tables and len(tables[0].sheets) > 1):
            if not tables:
                raise InputError(problems)
            return "history", tables, problems
    kinds: tuple[FileKind, ...] = (kind,) if kind else ("history", "applicants")
    table = open_table(source, policy, next(iter(policy.file.sheets), policy.file.sheet), *kinds)
    if (kind or kind_of_file(table, policy)) == "history":
        return "history", [table], []
    tables = applicant_tables(source, policy) if policy.file.sheets else [table]
    return "applicants", tables, unread_sheets(source, tables, policy)


def _can_run(policy: Policy) -> bool:
    """A policy that is only for audits, or still a draft, has no winners to show."""
    try:
        require_settings(policy, can_learn=True)
    except InputError:
        return False
    return not left_open(policy)
