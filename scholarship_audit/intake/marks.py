"""What a file gives for one criterion, a mark per review, before any is checked against the others."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.reviews import UNCOUNTED
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.problems import Code
from scholarship_audit.stats.arrays import Codes, Flags, Floats

COUNTS = -1
UNFINISHED, RECUSED, CONFLICTED, UNREAD = range(len(UNCOUNTED))
_RECUSALS = (
    *("COI", "C.O.I.", "CoI declared", "conflict", "conflicted", "conflict of interest"),
    *("recuse", "recused", "recusal"),
    *("conflit", "conflit d'intérêts", "conflit d'intérêt", "récusé", "récusée", "récusation"),
)


class Flagger(Protocol):
    """Notes a fault in the cells behind some of the marks."""

    def __call__(self, code: Code, marks: Flags, /, **details: Any) -> None: ...


@dataclass(frozen=True)
class Marks:
    """`file` is a row of the applicants. `why` is COUNTS, or indexes UNCOUNTED. A `total` at fault is NaN.

    `panel` reads a column of the scores file for each mark, if that file has it.
    """

    file: Codes
    readers: "pd.Categorical[Any]"
    total: Floats
    why: Codes
    flag: Flagger
    panel: Callable[[str], Codes | None] = lambda _: None


def recusals(policy: Policy) -> list[str]:
    """What a recusal looks like in a cell. A 0 among them is seen to once the numbers are read."""
    return [text for text in (*policy.scores.recused, *_RECUSALS) if level_key(text) != "0"]


def marks_in_columns(
    columns: Columns, policy: Policy, readers: list[str], among: Flags, conflicted: Callable[[str], Collection[int]]
) -> Marks:
    """From a column per reader. `conflicted` gives the rows in which a reader has a declared conflict."""
    totals = []
    whys = []
    given = []
    for reader in readers:
        why = np.where(columns.meanings(reader, [recusals(policy)]) == 0, RECUSED, COUNTS)
        barred = np.isin(np.arange(len(why)), list(conflicted(reader)))
        total = columns.numbers(reader, None, among & (why == COUNTS) & ~barred)
        given.append(~np.isnan(total) | (why != COUNTS) | columns.faulty(reader))
        whys.append(np.where(barred & (why == COUNTS), CONFLICTED, why))
        totals.append(total)
    reader_of, file = np.nonzero(given)

    def flag(code: Code, marks: Flags, /, **details: Any) -> None:
        for place, reader in enumerate(readers):
            rows = np.zeros(len(among), dtype=bool)
            rows[file[marks & (reader_of == place)]] = True
            columns.flag(code, reader, rows, **details)

    return Marks(
        file=file,
        readers=pd.Categorical.from_codes(reader_of, pd.Index(readers, dtype=str)),
        total=np.array(totals)[reader_of, file],
        why=np.array(whys)[reader_of, file],
        flag=flag,
    )


def readers_of(columns: Columns, column: Column) -> list[str]:
    """The readers' columns that the file has."""
    return [reader for reader in column.readers if columns.has(reader)] if isinstance(column, Merit) else []
