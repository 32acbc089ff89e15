"""The files that may come with the applicants, once they are opened."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from scholarship_audit.policy.names import nearest
from scholarship_audit.problems import Problem
from scholarship_audit.results.inputs import SourceRole
from scholarship_audit.tables.table import Table


@dataclass(frozen=True)
class AttachedTables:
    """Any may be absent. `choices` are a committee's awards. If it is `early`, reviews may be outstanding."""

    scores: Table | None = None
    conflicts: Table | None = None
    funds: Table | None = None
    choices: Table | None = None
    early: bool = False

    @property
    def tables(self) -> dict[SourceRole, Table]:
        """Those that are there, by their roles."""
        roles: tuple[SourceRole, ...] = ("scores", "conflicts", "funds", "awards")
        given = zip(roles, (self.scores, self.conflicts, self.funds, self.choices), strict=True)
        return {role: table for role, table in given if table is not None}


def missing_columns(table: Table, names: Iterable[str], optional: Collection[str] = ()) -> list[Problem]:
    """A problem for each of these columns that a table has twice; or lacks, unless it is `optional`."""
    problems = []
    for name in names:
        places = table.places(name)
        if len(places) > 1:
            problems.append(_twice(table, name))
        elif not places and name not in optional:
            problems.append(Problem("column_missing", table.file, column=name, suggestion=nearest(name, table.unread)))
    return problems


def _twice(table: Table, name: str) -> Problem:
    """The problem with a name that fits several columns: they have one heading, or are two of its other names."""
    for one in (name, *table.other_names.get(name, ())):
        if len(table.headed(one)) > 1:
            return Problem("column_twice", table.file, table.header_row, one)
    headings = [table.header[place] for place in table.places(name)]
    return Problem("column_two_names", table.file, table.header_row, value=name, details={"headings": headings})


def named_frame(table: Table, role: str) -> Table:
    """DataFrames would all go by one name."""
    return replace(table, file=f"{table.file} ({role})") if table.file == "DataFrame" else table
