"""Several sheets as one table, whose rows still know which sheet they are from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.table import Table


def named_by_sheet(tables: Sequence[Table]) -> list[Table]:
    """The sheets of one file, each under a name that tells it from the others."""
    if len({table.file for table in tables}) == len(tables):
        return list(tables)
    return [replace(table, file=f"{table.file} ({table.sheet})") for table in tables]


def joined(tables: Sequence[Table], names: Iterable[str]) -> Table:
    """The columns of these names, one sheet under the other. A sheet that lacks one has blanks there."""
    if len(tables) == 1:
        return tables[0]
    header = [name for name in dict.fromkeys(names) if any(table.places(name) for table in tables)]
    columns = [Cells.stacked([table.column(name) or Cells.blank(len(table)) for table in tables]) for name in header]
    return Table(
        file=", ".join(table.file for table in tables),
        sha256=tables[0].sha256,
        header=tuple(header),
        columns=dict(enumerate(columns)),
        rows=np.concatenate([table.rows for table in tables]),
        problems=tuple(problem for table in tables for problem in table.problems),
        joins=tuple(tables),
    )
