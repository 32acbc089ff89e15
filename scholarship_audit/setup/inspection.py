"""The last look before a round is run: what is still wrong, beside the rows that it is about, or else what was read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scholarship_audit.award.rule import require_settings
from scholarship_audit.errors import InputError
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.doubles import likely_doubles
from scholarship_audit.intake.levels import harmonise
from scholarship_audit.intake.read import applicant_tables, examine, history_tables, open_attached, open_past_scores
from scholarship_audit.intake.score_files import file_column
from scholarship_audit.intake.sheets import unread_sheets
from scholarship_audit.intake.summary import ColumnSummary, summarise_columns, summarise_reviews
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.record import store
from scholarship_audit.record.rounds import checked_name, draft_to_replace
from scholarship_audit.report.sentences.file_notes import double_notes, stray_notes
from scholarship_audit.results.preview import ReviewsRead
from scholarship_audit.setup.changes import place_of
from scholarship_audit.setup.doubts import counted_twice, unread_conditions
from scholarship_audit.setup.finish import policy_of
from scholarship_audit.setup.misplaced import misplaced_reviews
from scholarship_audit.setup.settings import get, ranges
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.steps import unanswered
from scholarship_audit.setup.trial import read_otherwise
from scholarship_audit.tables.table import Table
from scholarship_audit.wording.words import Words

_MOST_COLUMNS = 6


@dataclass(frozen=True)
class FaultyRow:
    number: int
    cells: tuple[str, ...]
    faulty: tuple[bool, ...]
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Extract:
    """The rows of one file that have a problem, under the id's heading and those of the columns at fault."""

    file: str
    headings: tuple[str, ...]
    rows: tuple[FaultyRow, ...]


@dataclass(frozen=True)
class Inspection:
    """`problems` belong to no row. `policy` is there only if the files can be read, and so is all that follows it."""

    problems: tuple[Problem, ...] = ()
    extracts: tuple[Extract, ...] = ()
    policy: Policy | None = None
    replaces: bool = False
    applicants: Cohort | None = None
    history: Cohort | None = None
    columns: tuple[ColumnSummary, ...] = ()
    unread: tuple[str, ...] = ()
    unread_sheets: tuple[str, ...] = ()
    reviews: tuple[ReviewsRead, ...] = ()
    unread_marks: tuple[str, ...] = ()
    otherwise: Cohort | None = None
    doubts: tuple[str, ...] = ()
    funds: Table | None = None

    def notes(self, words: Words) -> list[list[str]]:
        """What is worth a look though it stops nothing: for each kind, the advice and then the cases."""
        doubles = double_notes(likely_doubles(self.applicants), words) if self.applicants else []
        strays = stray_notes(self.history.strays if self.history else (), words)
        return list(filter(None, (doubles, strays, *([doubt] for doubt in self.doubts))))

    @property
    def unread_of_funds(self) -> list[str]:
        return self.funds.unread if self.funds else []

    @property
    def faults(self) -> int:
        return len(self.problems) + sum(len(row.problems) for extract in self.extracts for row in extract.rows)


def inspect(setup: Setup, home: Path, words: Words) -> Inspection:
    """While a question is open, whatever else is wrong may only follow from that, so the open ones come alone."""
    for sheet in setup.current:
        if any(sheet is one for one in setup.applicants.of_reviews):
            return Inspection((misplaced_reviews(place_of(sheet), words, at_desk=True),))
    if problems := list(_unfinished(setup, words)):
        return Inspection(tuple(problems))
    replaces = False
    try:
        replaces = _replaces_draft(home, setup.round_name or "")
    except InputError as error:
        problems += error.problems
    try:
        policy = policy_of(setup)
        require_settings(policy, can_learn=bool(setup.history or setup.adopted))
        current = applicant_tables(setup.applicants.source, policy)
        files = open_attached(current, policy, "applicants", setup.sources)
        tables, unopened = history_tables([book.source for book in setup.history], policy)
        past_files = open_past_scores(tables, policy, setup.sources)
    except InputError as error:
        return Inspection((*problems, *error.problems))
    problems += (one for one in unread_sheets(setup.applicants.source, current, policy) if one.code == "sheet_unsure")
    cohort, found = examine(current, policy, "applicants", files)
    cohorts: list[Cohort] = [cohort]
    if tables:
        history, in_history = examine(tables, policy, "history", past_files)
        cohorts = [history, cohort]
        found = found + in_history
    cohorts, unmatched = harmonise(cohorts, policy)
    if problems := [*problems, *unopened, *found, *unmatched]:
        attached = [table for own in (*files, *past_files) for table in own.tables.values()]
        return _beside_rows(problems, [*current, *attached, *tables], policy)
    columns = summarise_columns(current[0], cohorts[-1], policy, "applicants")
    scores = files[0].scores
    funds = files[0].funds
    read = [table.sheet for table in (*current, *files[0].tables.values()) if table.sha256 == current[0].sha256]
    return Inspection(
        policy=policy,
        replaces=replaces,
        applicants=cohorts[-1],
        history=cohorts[0] if tables else None,
        columns=tuple(column for column in columns if column.kind),
        unread=tuple(current[0].unread),
        unread_sheets=tuple(name for name in current[0].sheets if name not in read),
        reviews=summarise_reviews(cohorts[-1]),
        unread_marks=tuple(scores.unread) if scores else (),
        funds=funds,
        otherwise=read_otherwise(current, policy, files),
        doubts=(
            *(counted_twice(setup.reviews, policy, words) if setup.reviews else ()),
            *unread_conditions(funds, words),
        ),
    )


def _unfinished(setup: Setup, words: Words) -> Iterator[Problem]:
    for one in unanswered(setup, words):
        yield Problem("unanswered", details={"question": one.ask.question})
    for name, key in ranges(setup.settings):
        if len([end for end in get(setup.settings, *key) if end is not None]) < 2:
            yield Problem("half_a_range", column=name)


def _replaces_draft(home: Path, name: str) -> bool:
    name = checked_name(name)
    if not store.exists(home):
        return False
    with store.reading(home) as record:
        return draft_to_replace(record, name) is not None


def _beside_rows(problems: Sequence[Problem], tables: Sequence[Table], policy: Policy) -> Inspection:
    extracts = []
    placed = set()
    for table in tables:
        by_row = defaultdict(list)
        for number, problem in enumerate(problems):
            if problem.row and number not in placed and _is_in(table, problem, tables):
                by_row[problem.row].append(problem)
                placed.add(number)
        if by_row:
            extracts.append(_extract(table, dict(sorted(by_row.items())), policy))
    return Inspection(tuple(one for number, one in enumerate(problems) if number not in placed), tuple(extracts))


def _is_in(table: Table, problem: Problem, tables: Sequence[Table]) -> bool:
    """The applicants and their scores may be sheets of one file, which only the cell itself tells apart."""
    if problem.file != table.file or problem.row not in table.rows:
        return False
    if sum(other.file == table.file for other in tables) == 1 or not problem.column:
        return True
    cells = table.column(problem.column)
    return cells is not None and cells.text(int(np.searchsorted(table.rows, problem.row or 0))) == problem.value


def _extract(table: Table, by_row: dict[int, list[Problem]], policy: Policy) -> Extract:
    keys = [policy.applicants.id, file_column(policy), policy.scores.reader, policy.funds and policy.funds.name]
    names = [*keys, *(problem.column for problems in by_row.values() for problem in problems)]
    places = list(dict.fromkeys(place for name in names if name for place in table.places(name)))[:_MOST_COLUMNS]
    rows = []
    for number, problems in by_row.items():
        index = int(np.searchsorted(table.rows, number))
        faulty = {place for problem in problems for place in table.places(problem.column or "")}
        cells = tuple(table.columns[place].text(index) for place in places)
        rows.append(FaultyRow(number, cells, tuple(place in faulty for place in places), tuple(problems)))
    return Extract(table.file, tuple(table.header[place] for place in places), tuple(rows))
