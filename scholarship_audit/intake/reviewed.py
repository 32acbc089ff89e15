"""A criterion that readers score, from its marks to each applicant's value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.attached import AttachedTables, missing_columns
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.marks import COUNTS, UNREAD, Marks, marks_in_columns, readers_of
from scholarship_audit.intake.ranks import percentiles, unlike_ranks
from scholarship_audit.intake.reviews import UNCOUNTED, Reviews
from scholarship_audit.intake.score_files import key_columns
from scholarship_audit.intake.score_sheet import Conflicts, ScoreSheet, read_conflicts
from scholarship_audit.intake.zeros import doubtful_zeros
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.policy.reviews import are_numbered, fewest_reviews
from scholarship_audit.problems import Code, Problem
from scholarship_audit.results.inputs import Stray
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.tables.table import Table


class Reviewing:
    """Reads the reviewed criteria of one table of applicants, and keeps their `reviews`."""

    def __init__(self, columns: Columns, policy: Policy, files: AttachedTables, *, current: bool) -> None:
        self.columns = columns
        self.policy = policy
        self.files = files
        self.current = current
        self.reviews: dict[str, Reviews] = {}
        self._at_fault: dict[str, Flags] = {}
        self._unusable: list[Problem] = []
        self._others: list[Columns] = []
        self.sheet = self._open_sheet()
        self.conflicts = self._open_conflicts()
        if self.sheet:
            self.sheet.bar(self.conflicts)

    @property
    def problems(self) -> list[Problem]:
        """Those of the scores file and of the list of conflicts, by row."""
        return [*self._unusable, *(problem for own in self._others for problem in own.problems_by_row)]

    def has(self, merit: Merit) -> bool:
        """Whether a criterion comes from reviews. A history may have kept only their mean."""
        if merit.scored:
            return self.current or self.files.scores is not None
        return bool(readers_of(self.columns, merit))

    def values(self, name: str, merit: Merit, among: Flags) -> Floats:
        """Each applicant's mean, with severity taken out if the policy says so. A history's is the plain one."""
        files = len(among)
        if merit.scored and self.sheet is None:
            self._at_fault[name] = self.columns.everyone
            return np.full(files, np.nan)
        marks = self._checked(name, merit, self._marks(merit, among), among)
        counts = (marks.why == COUNTS) & ~np.isnan(marks.total)
        self._at_fault[name] = np.isin(np.arange(files), marks.file[(marks.why == COUNTS) & ~counts])
        others = marks.why != COUNTS
        left_out = {
            "file": marks.file[others],
            "name": np.asarray(marks.readers[others], dtype=object),
            "why": np.array(UNCOUNTED, dtype=object)[marks.why[others]],
        }
        reviews = Reviews.of(
            marks.file[counts],
            marks.readers[counts],
            marks.total[counts],
            pd.DataFrame(left_out),
            numbered=are_numbered(merit.readers),
        )
        if self.current and self.policy.scores.adjust == "severity":
            reviews = reviews.fitted(self._ids())
        self.reviews[name] = reviews
        return np.where(self._at_fault[name], np.nan, reviews.adjusted(files))

    def require_enough(self, name: str, merit: Merit, among: Flags) -> None:
        """Flag the files with too few reviews, unless one of theirs is at fault already."""
        if name not in self.reviews or self.files.early:
            return
        counts = self.reviews[name].counts(len(among))
        fewest = fewest_reviews(self.policy, merit)
        among = among & ~self._at_fault[name]
        where = self.place_of(name, merit)
        self.columns.flag("no_reader", where, among & (counts == 0))
        ids = self._ids()
        self.columns.flag("too_few_reviews", where, among & (counts < fewest), n=counts, fewest=fewest, id=ids)

    def place_of(self, name: str, column: Column) -> str:
        """The applicants' column in which a fault of a criterion's value is shown."""
        if isinstance(column, Merit) and column.scored and self.has(column):
            return self.policy.applicants.id or name
        return next(iter(readers_of(self.columns, column)), name)

    def as_percentiles(self, name: str, merit: Merit, ranks: Floats, among: Flags) -> Floats:
        """For a criterion with one rank per applicant."""
        given = np.flatnonzero(~np.isnan(ranks))

        def flag(code: Code, marks: Flags, /, **details: Any) -> None:
            self.columns.flag(code, name, np.isin(np.arange(len(ranks)), given[marks]), **details)

        one_reader = pd.Categorical.from_codes(np.zeros(len(given), dtype=int), pd.Index([""]))
        marks = Marks(file=given, readers=one_reader, total=ranks[given], why=np.full(len(given), COUNTS), flag=flag)
        ranks[given] = self._ranked(merit, marks, among[given])
        return ranks

    def _marks(self, merit: Merit, among: Flags) -> Marks:
        if merit.scored and self.sheet:
            return self.sheet.marks(merit, among)
        readers = readers_of(self.columns, merit)
        return marks_in_columns(
            self.columns, self.policy, readers, among, lambda reader: self.conflicts.get(level_key(reader), ())
        )

    def _checked(self, name: str, merit: Merit, marks: Marks, among: Flags) -> Marks:
        """Zeros, then the range or the scores that stand apart, then ranks. What is at fault becomes NaN."""
        settings = self.policy.scores
        total = np.where(marks.why == COUNTS, marks.total, np.nan)
        matters = among[marks.file]
        why = marks.why
        if settings.zero == "unread" or "0" in map(level_key, settings.recused):
            why = np.where(total == 0, UNREAD, why)
            total[total == 0] = np.nan
        elif settings.zero is None:
            zeros = doubtful_zeros(marks.file, np.where(matters, total, np.nan))
            marks.flag("zero_unread", zeros)
            total[zeros] = np.nan
        if limits := merit.range:
            outside = (total < float(limits[0]) - 1e-9) | (total > float(limits[1]) + 1e-9)
            marks.flag("out_of_range", outside & matters, low=limits[0], high=limits[1])
            total[outside] = np.nan
        elif not merit.within:
            total[self._apart(name, merit, marks, total, matters)] = np.nan
        marks = replace(marks, total=total, why=why)
        return replace(marks, total=self._ranked(merit, marks, matters)) if merit.within else marks

    def _apart(self, name: str, merit: Merit, marks: Marks, total: Floats, matters: Flags) -> Flags:
        """Readers share a scale, so their scores are looked at as one. A history goes on without a stray one."""
        if self.policy.scores.zero == "score":
            total = np.where(total == 0, np.nan, total)
        competing = np.where(matters, total, np.nan)
        found = stands_apart(competing)
        if self.current and found.any():
            rest = competing[~found]
            marks.flag("stands_apart", found, low=float(np.nanmin(rest)), high=float(np.nanmax(rest)))
        elif found.any():
            table = self.columns.table
            column = [name] * int(found.sum()) if merit.scored else list(marks.readers[found])
            for file, heading, value in zip(marks.file[found], column, total[found].tolist(), strict=True):
                self.columns.strays.append(Stray(table.file, int(table.rows[file]), heading, value))
        # The others' slips stop nothing, but must not be there to win on appeal.
        return found | (stands_apart(total) & ~matters) if self.current else found

    def _ranked(self, merit: Merit, marks: Marks, matters: Flags) -> Floats:
        """Each reader's ranks within each panel, and each year, as percentiles."""
        within = merit.within or ""
        panel = marks.panel(within)
        if panel is None:
            panel = self._codes(within)[marks.file]
        unplaced = (panel < 0) & ~np.isnan(marks.total)
        if self.columns.has(within) or marks.panel(within) is not None:
            marks.flag("blank_panel", unplaced & matters & self.current, panel=within)
        elif merit.scored:
            self._unusable.append(Problem("column_missing", self.columns.table.file, column=within))
        ranks = np.where(unplaced, np.nan, marks.total)
        year = self._codes(self.policy.applicants.round or "")[marks.file]
        lists = pd.MultiIndex.from_arrays([panel, marks.readers.codes, year]).factorize()[0]
        if "better" not in merit.model_fields_set:
            marks.flag("unlike_ranks", unlike_ranks(ranks, lists))
        return percentiles(ranks, lists, merit)

    def _codes(self, name: str) -> Codes:
        return spell([self.columns.levels(name)])[0].codes

    def _ids(self) -> Any:
        return self.columns.cells(self.policy.applicants.id or "").by_row()

    def _open_sheet(self) -> ScoreSheet | None:
        policy = self.policy
        table = self.files.scores
        if table is None:
            if self.current and policy.rubric:
                self._unusable.append(Problem("scores_needed"))
            return None
        needed = [*key_columns(policy), *policy.rubric, *filter(None, [policy.scores.status])]
        if not policy.rubric:
            self._unusable.append(Problem("scores_unused", table.file))
        elif columns := self._open(table, needed):
            return ScoreSheet(columns, self.columns, policy)
        return None

    def _open_conflicts(self) -> Conflicts:
        policy = self.policy
        table = self.files.conflicts
        if table is None or self._unusable:
            return {}
        readers = [reader for merit in policy.merit.values() for reader in merit.readers]
        readers += list(self.sheet.readers.categories) if self.sheet else []
        columns = self._open(table, key_columns(policy))
        return read_conflicts(columns, self.columns, policy, readers) if columns else {}

    def _open(self, table: Table, needed: Sequence[str]) -> Columns | None:
        """None if its rows cannot be joined to the applicants."""
        who = self.policy.applicants.id
        problems = missing_columns(table, needed)
        if not self.current and not self.columns.has(who):
            problems.append(Problem("column_missing", self.columns.table.file, column=who or "id"))
        self._unusable += problems
        if problems or not self.columns.has(who) or not len(self.columns.table):
            return None
        self._others.append(Columns(table, self.policy.file.decimal))
        return self._others[-1]
