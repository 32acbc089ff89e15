"""Scores written as "8/10" must be out of the same number for every reader, and in every file."""

from collections.abc import Iterator, Sequence

from scholarship_audit.intake.cohort import Cohort, OutOf
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.marks import readers_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem


def marked_out_of(columns: Columns, policy: Policy) -> Iterator[OutOf]:
    """What the columns that have been read are marked out of."""
    for name, column in policy.columns.items():
        for own in readers_of(columns, column) or [name]:
            if top := columns.out_of(own):
                yield OutOf(column=name, file=columns.table.file, heading=columns.table.heading(own), top=top)


def unlike_scales(cohorts: Sequence[Cohort]) -> Iterator[Problem]:
    """A problem for each column that is out of another number than the first of its criterion."""
    firsts: dict[str, OutOf] = {}
    for cohort in cohorts:
        for marked in cohort.out_of:
            first = firsts.setdefault(marked.column, marked)
            if marked.top != first.top:
                details = {"top": marked.top, "other": first.heading, "other_file": first.file, "other_top": first.top}
                yield Problem("scales_differ", marked.file, column=marked.heading, details=details)
