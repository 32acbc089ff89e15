"""A row per review, joined to the applicants: whose file each is, who read it, and whether it counts."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.marks import CONFLICTED, COUNTS, RECUSED, UNFINISHED, Marks, recusals
from scholarship_audit.intake.score_files import STATUS_HEADINGS, file_column
from scholarship_audit.policy.model import Merit, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.problems import Code
from scholarship_audit.stats.arrays import Codes, Flags

FINISHED = (
    *("complete", "completed", "submitted", "finished", "done", "final", "scored"),
    *("complet", "complète", "complété", "complétée", "terminé", "terminée", "soumis", "soumise"),
)
UNFINISHED_WORDS = (
    *("draft", "in progress", "not started", "started", "incomplete", "pending", "assigned", "unfinished"),
    *("brouillon", "en cours", "non commencé", "non commencée", "incomplet", "incomplète", "en attente"),
)
# By a reader's key, the rows of the applicants whom they must not score.
Conflicts = dict[str, set[int]]
_NOBODY = -1
_SEVERAL = -2
# The lists that a review's status may be in: the policy's own, then the usual words.
_COUNTED, _UNCOUNTED, _RECUSAL, _DONE, _NOT_DONE = range(5)


class ScoreSheet:
    """Its faults are noted in `columns.problems`. `file` has each row's applicant, and `why` is as in `Marks`."""

    def __init__(self, columns: Columns, applicants: Columns, policy: Policy) -> None:
        self.columns = columns
        self.policy = policy
        self.readers = spell([columns.levels(policy.scores.reader)])[0]
        self.file = files_of(columns, applicants, policy, file_column(policy))
        self.why = self._stated()
        finished = self.why == COUNTS
        flag_strangers(columns, file_column(policy), self.file, finished)
        columns.flag("blank_reader", policy.scores.reader, finished & self.readers.isna())
        self._flag_repeats()

    def bar(self, conflicts: Conflicts) -> None:
        """Leave out the reviews by readers with a declared conflict."""
        for code, name in enumerate(self.readers.categories):
            if files := conflicts.get(level_key(name)):
                barred = (self.readers.codes == code) & np.isin(self.file, list(files))
                self.why[barred & (self.why == COUNTS)] = CONFLICTED

    def marks(self, merit: Merit, among: Flags) -> Marks:
        """A criterion's totals. Faults are only noted in the reviews of those applicants whom it is read `among`."""
        columns = self.columns
        known = (self.file >= 0) & ~self.readers.isna()
        matters = known & (self.why == COUNTS) & among[self.file.clip(0)]
        parts = {name: self._part(name, merit, matters) for name in merit.scored}
        filled = np.array([~np.isnan(part) | columns.faulty(name) for name, part in parts.items()])
        for name, own in zip(parts, filled, strict=True):
            columns.flag("review_incomplete", name, matters & filled.any(axis=0) & ~own)
        total = np.sum([float(merit.scored[name]) * part for name, part in parts.items()], axis=0)
        # A finished review without this criterion's marks is one of another criterion, such as an interview.
        rows = np.flatnonzero(known & (filled.any(axis=0) | (self.why != COUNTS)))

        def flag(code: Code, marks: Flags, /, **details: Any) -> None:
            at_fault = np.isin(np.arange(len(known)), rows[marks])
            is_plain = list(merit.scored.values()) == [1]
            if code == "out_of_range" and not is_plain:
                code = "total_out_of_range"
            columns.flag(code, next(iter(parts)), at_fault, total=total, **details)

        def panel(name: str) -> Codes | None:
            return spell([columns.levels(name)])[0].codes[rows] if columns.has(name) else None

        return Marks(
            file=self.file[rows],
            readers=self.readers[rows],
            total=total[rows],
            why=self.why[rows],
            flag=flag,
            panel=panel,
        )

    def _part(self, name: str, merit: Merit, matters: Flags) -> Any:
        """One column of a rubric. A slip in it can hide within the range of the total, so it is looked at alone."""
        self.columns.flag_failed(name, matters)
        part = self.columns.numbers(name, None, matters)
        if len(merit.scored) > 1:
            counted = np.where(matters & (part != 0), part, np.nan)
            apart = stands_apart(counted)
            if merit.range:
                # Only what takes more than twice an even share of the total, so that a wider range admits it.
                apart &= counted * float(merit.scored[name]) > float(merit.range[1]) * 2 / len(merit.scored)
            self.columns.flag_apart("stands_apart", name, apart, counted[~apart])
            part[apart] = np.nan
        return part

    def _stated(self) -> Codes:
        """Why each review does not count, as far as its own row tells."""
        columns = self.columns
        rubric = self.policy.rubric
        empty = np.all([columns.blank(name) & ~columns.faulty(name) for name in rubric], axis=0)
        recused = np.any([columns.meanings(name, [recusals(self.policy)]) == 0 for name in rubric], axis=0)
        why = np.select([recused, empty], [RECUSED, UNFINISHED], COUNTS)
        settings = self.policy.scores
        finished = () if settings.counted else FINISHED
        lists = [settings.counted, settings.uncounted, recusals(self.policy), finished, UNFINISHED_WORDS]
        if settings.status:
            status = columns.meanings(settings.status, lists)
            columns.flag_failed(settings.status, why == COUNTS)
            near = [*(settings.counted or FINISHED), *settings.uncounted]
            columns.flag("unknown_review_status", settings.status, (why == COUNTS) & (status == UNKNOWN), near)
            is_unfinished = np.isin(status, [_UNCOUNTED, _NOT_DONE])
            return np.select([recused | (status == _RECUSAL), is_unfinished], [RECUSED, UNFINISHED], why)
        for name in filter(columns.has, STATUS_HEADINGS):
            is_left_out = np.isin(columns.meanings(name, lists), [_RECUSAL, _NOT_DONE])
            columns.flag("status_undeclared", name, (why == COUNTS) & is_left_out)
        return why

    def _flag_repeats(self) -> None:
        """A reader may score a file once for each criterion; and not at all if they recused themselves from it."""
        columns = self.columns
        pairs = pd.Series(self.file * len(self.readers.categories) + self.readers.codes)
        known = (self.file >= 0) & ~self.readers.isna()
        finished = known & (self.why == COUNTS)
        recused = pairs.isin(pairs[known & (self.why == RECUSED)]).to_numpy()
        self.why[finished & recused] = CONFLICTED
        for merit in self.policy.merit.values():
            given = finished & ~recused & np.any([~columns.blank(name) for name in merit.scored], axis=0)
            first = pd.Series(columns.table.rows).groupby(pairs.where(given, _NOBODY)).transform("first").to_numpy()
            ids = columns.cells(file_column(self.policy)).by_row()
            repeated = given & (first != columns.table.rows)
            columns.flag("review_twice", self.policy.scores.reader, repeated, first=first, id=ids)


def files_of(columns: Columns, applicants: Columns, policy: Policy, heading: str) -> Codes:
    """The applicant's row for each row of another file. Where ids recur from year to year, the round counts too."""
    ours = applicants.cells(policy.applicants.id or "").keys_by_row()
    theirs = columns.cells(heading).keys_by_row()
    if (round_ := policy.applicants.round) and columns.has(round_) and applicants.has(round_):
        ours = ours + "\n" + applicants.cells(round_).keys_by_row()
        theirs = theirs + "\n" + columns.cells(round_).keys_by_row()
    rows = pd.Series(np.arange(len(ours)), index=ours)
    rows = rows.mask(rows.index.duplicated(keep=False), _SEVERAL)
    found = rows[~rows.index.duplicated()].reindex(theirs, fill_value=_NOBODY).to_numpy()
    return np.where(columns.blank(heading), _NOBODY, found)


def read_conflicts(columns: Columns, applicants: Columns, policy: Policy, readers: list[str]) -> Conflicts:
    """A name that is no reader's is a fault: if it is misspelt, the conflicted review would count."""
    heading = policy.scores.reader
    files = files_of(columns, applicants, policy, file_column(policy))
    flag_strangers(columns, file_column(policy), files, columns.everyone)
    names = columns.cells(heading).keys_by_row()
    blank = names == ""
    columns.flag("blank_reader", heading, blank)
    columns.flag("unknown_reader", heading, ~blank & ~np.isin(names, [level_key(name) for name in readers]), readers)
    conflicts: Conflicts = defaultdict(set)
    for name, file in zip(names[files >= 0], files[files >= 0].tolist(), strict=True):
        conflicts[name].add(file)
    return dict(conflicts)


def flag_strangers(columns: Columns, name: str, files: Codes, among: Flags) -> None:
    """Flag the ids that `files_of` found no one applicant for."""
    columns.flag_failed(name, among)
    columns.flag("unknown_file", name, among & (files == _NOBODY))
    columns.flag("several_files", name, among & (files == _SEVERAL))
