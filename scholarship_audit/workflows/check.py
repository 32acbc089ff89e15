"""How a file is read under a policy, and every problem in it. Writes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from scholarship_audit.award.rule import require_settings
from scholarship_audit.errors import InputError
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.doubles import likely_doubles
from scholarship_audit.intake.fields import FileKind
from scholarship_audit.intake.levels import harmonise
from scholarship_audit.intake.read import (
    NOTHING_ATTACHED,
    Attached,
    HistorySource,
    accepted,
    applicant_tables,
    examine,
    history_tables,
    open_attached,
    open_past_scores,
    open_table,
)
from scholarship_audit.intake.sheets import unread_sheets
from scholarship_audit.intake.summary import (
    ColumnSummary,
    content_digest,
    kind_of_file,
    summarise_columns,
    summarise_reviews,
)
from scholarship_audit.policy.consistency import left_open
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.report.sentences.file_notes import review_notes
from scholarship_audit.report.sentences.preview_words import Outlook, outlook
from scholarship_audit.results.document import FORMAT
from scholarship_audit.results.inputs import Doubles, Stray
from scholarship_audit.results.preview import ReviewsRead
from scholarship_audit.serial import dumped
from scholarship_audit.setup.doubts import counted_twice, history_notes, rank_notes, twin_notes, unread_conditions
from scholarship_audit.setup.guess import SeenSheet, survey
from scholarship_audit.setup.misplaced import misplaced_reviews
from scholarship_audit.setup.panels import may_be_ranks
from scholarship_audit.setup.review_guess import holds_reviews
from scholarship_audit.setup.trial import read_otherwise, this_year
from scholarship_audit.setup.vocabulary import speaks_of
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
class ScoresRead:
    """Where readers' scores and conflicts were found, if in files of their own, and how the reviews were read."""

    layouts: tuple[FileLayout, ...]
    criteria: tuple[ReviewsRead, ...]
    sentences: tuple[str, ...]


@dataclass(frozen=True)
class FileCheck:
    """`kind` is None if the policy or the file could not be opened. `to_decide` is what a draft leaves open.

    A history's `strays` and a round's likely `doubles` are worth a look, and stop nothing; nor do the `notes`.
    A round that could be run has its `outlook`. `funds` are the layouts of the funds sheet and the committee's awards.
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
    scores: ScoresRead | None = None
    funds: tuple[FileLayout, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        problems = [dumped(problem) | {"message": describe(problem, self.language)} for problem in self.problems]
        own = {key: value for key, value in dumped(self).items() if key not in ("scores", "funds") or value}
        return {"format": FORMAT, "ok": not problems, **own, "problems": problems}


def check_file(
    source: TableSource,
    policy: PolicySource,
    *,
    kind: FileKind | None = None,
    language: str | None = None,
    history: HistorySource | None = None,
    attached: Attached = NOTHING_ATTACHED,
    home: Path | None = None,
    round_name: str | None = None,
) -> FileCheck:
    """Read a file as `audit` or `run` would. Unless `kind` says so, its decisions tell which of them."""
    try:
        policy = load_policy(policy, draft=True)
        language = language or policy.language
        kind, tables, problems = _open(source, policy, kind)
        if kind == "history" and attached.scores is not None:
            attached = replace(attached, history_scores=attached.scores)
        if kind == "history" and attached.conflicts is not None:
            attached = replace(attached, history_conflicts=attached.conflicts)
        files = open_attached(tables, policy, kind, attached)
    except InputError as error:
        return FileCheck(language or error.language or "en", error.problems)
    words = Words(language)
    as_spelt, found = examine(tables, policy, kind, files)
    if found and _holds_reviews(source, tables[0]):
        return FileCheck(language, (misplaced_reviews(tables[0].file, words, at_desk=False),))
    (cohort,), unmatched = harmonise([as_spelt], policy)
    cautions = [one for one in problems if one.code == "sheet_unread"]
    problems = [*(one for one in problems if one not in cautions), *found, *unmatched]
    columns = tuple(summarise_columns(tables[0], cohort, policy, kind))
    notes = [*(describe(one, language) for one in cautions), *twin_notes(columns, policy, words)]
    notes += _doubts(source, tables, cohort, policy, kind, words)
    if files[0].scores:
        notes += counted_twice(survey(files[0].scores), policy, words)
    notes += unread_conditions(files[0].funds, words)
    ahead = None
    if kind == "applicants" and not problems and _can_run(policy):
        try:
            past, new = _with_history(as_spelt, history, policy, attached)
            otherwise = read_otherwise(tables, policy, files)
            name = round_name or this_year()
            ahead = outlook(preview_round(new, past, policy, round_name=name, home=home, otherwise=otherwise), words)
        except InputError as error:
            problems += error.problems
    reviews = summarise_reviews(cohort)
    sentences = review_notes(reviews, Labels(policy, words))
    marks = [table for own in files for table in (own.scores, own.conflicts) if table]
    return FileCheck(
        language=language,
        problems=tuple(problems),
        notes=tuple(notes),
        outlook=ahead,
        kind=kind,
        layouts=tuple(map(_layout, tables)),
        scores=ScoresRead(tuple(map(_layout, marks)), reviews, tuple(sentences)) if reviews else None,
        funds=tuple(_layout(table) for table in (files[0].funds, files[0].choices) if table),
        rows=len(cohort),
        standing={str(standing): n for standing, n in cohort.facts["standing"].value_counts(sort=False).items()},
        columns=columns,
        digest=content_digest(cohort),
        to_decide=tuple(left_open(policy)),
        strays=cohort.strays,
        doubles=likely_doubles(cohort) if kind == "applicants" else Doubles(),
    )


def _layout(table: Table) -> FileLayout:
    return FileLayout(
        file=table.file,
        sheet=table.sheet,
        separator=table.separator,
        header_row=table.header_row,
        skipped_rows=table.skipped,
        unused_columns=tuple(table.unread),
    )


def _whole(source: TableSource, table: Table) -> SeenSheet:
    """The table with the columns that the policy does not read."""
    return survey(read_table(source, sheet=table.sheet))


def _holds_reviews(source: TableSource, table: Table) -> bool:
    """Only a file that has a reader's column is worth reading again to find out."""
    return any(speaks_of(heading, "reader") for heading in table.header) and holds_reviews(_whole(source, table))


def _doubts(
    source: TableSource, tables: Sequence[Table], cohort: Cohort, policy: Policy, kind: FileKind, words: Words
) -> Iterator[str]:
    """What the file seems to have that the policy does not declare."""
    if kind == "history" and not isinstance(source, pd.DataFrame) and tables[0].unread:
        yield from history_notes([_whole(source, table) for table in tables], policy, words)
    plain = [name for name, merit in policy.merit.items() if not (merit.is_category or merit.within)]
    if ranks := [tables[0].heading(name) for name in plain if may_be_ranks(cohort.values[name].to_numpy(float))]:
        yield from rank_notes(_whole(source, tables[0]), ranks, words)


def _with_history(
    applicants: Cohort, history: HistorySource | None, policy: Policy, attached: Attached
) -> tuple[Cohort | None, Cohort]:
    """The past decisions, if any, and the applicants, with each level spelt the same way in both."""
    tables, problems = ([], []) if history is None else history_tables(history, policy)
    if problems:
        raise InputError(problems)
    past = [examine(tables, policy, "history", open_past_scores(tables, policy, attached))] if tables else []
    *earlier, new = accepted([*past, (applicants, [])], policy)
    return next(iter(earlier), None), new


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
