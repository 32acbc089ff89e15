"""The files that may come with the applicants, once they are opened."""

from dataclasses import dataclass, replace

from scholarship_audit.policy.names import nearest
from scholarship_audit.problems import Problem
from scholarship_audit.tables.table import Table


@dataclass(frozen=True)
class AttachedTables:
    """Any may be absent. `choices` are a committee's awards. `early`, a file may still lack reviews."""

    scores: Table | None = None
    conflicts: Table | None = None
    funds: Table | None = None
    choices: Table | None = None
    early: bool = False

    @property
    def tables(self) -> list[Table]:
        return [table for table in (self.scores, self.conflicts, self.funds, self.choices) if table is not None]


def missing_columns(table: Table, names: list[str]) -> list[Problem]:
    """A problem for each of these columns that a table lacks, or has twice."""
    spare = [heading for place, heading in enumerate(table.header) if heading and place not in table.columns]
    problems = []
    for name in names:
        if not (places := table.places(name)):
            problems.append(Problem("column_missing", table.file, column=name, suggestion=nearest(name, spare)))
        elif len(places) > 1:
            problems.append(Problem("column_twice", table.file, table.header_row, name))
    return problems


def named_frame(table: Table, role: str) -> Table:
    """DataFrames would all go by one name."""
    return replace(table, file=f"{table.file} ({role})") if table.file == "DataFrame" else table
