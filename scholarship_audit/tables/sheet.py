"""What the three kinds of workbook share: a sheet's size limit, its merged cells, formats and formulas."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from scholarship_audit.errors import refusal
from scholarship_audit.tables import limits
from scholarship_audit.tables.cells import Cell
from scholarship_audit.tables.failed_cells import UNCALCULATED
from scholarship_audit.tables.grid import Grid, Row

# Picks the sheets to read, given the names of all.
Choice = Callable[[list[str]], list[str]]
Sheets = tuple[tuple[str, ...], list[Grid]]
PERCENT = "%"


class TooLargeError(Exception):
    """A workbook that would take more memory, once unpacked, than any list of applicants needs."""


class Room:
    """The cells that a workbook's sheets may still take."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.cells = limits.SHEET_CELLS

    def check(self, sheet: str, rows: int, columns: int) -> None:
        if rows * columns > self.cells:
            limit = limits.SHEET_CELLS
            raise refusal("sheet_too_large", file=self.file, value=sheet, rows=rows, columns=columns, limit=limit)

    def take(self, sheet: str, rows: int, columns: int) -> None:
        self.check(sheet, rows, columns)
        self.cells -= rows * columns


def telling_format(code: str) -> str | None:
    """PERCENT, or a row of zeros: the formats that change what a reader sees in a number."""
    bare = re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", code).partition(";")[0]
    return PERCENT if PERCENT in bare else code if re.fullmatch("00+", code) else None


def as_formatted(value: float, form: str) -> Cell:
    """0.85 shown as a percentage is "85%", as it would be in a CSV file; the id 42 shown as 0042 is "0042"."""
    if form != PERCENT:
        return str(int(value)).zfill(len(form)) if float(value).is_integer() else value
    text = f"{value * 100:.15g}"
    # A fourth decimal keeps 85.125 from looking like thousands.
    return text + "0%" if len(text.partition(".")[2]) == 3 else text + "%"


def with_uncalculated(rows: Iterable[Row], places: Iterable[tuple[int, int]], width: int) -> Iterator[Row]:
    """Mark the formulas without a result. Read as blank, some lie beyond the last row or column that has a value."""
    columns: dict[int | None, list[int]] = defaultdict(list)
    height = 0
    for place, column in places:
        columns[place].append(column)
        height = max(height, place + 1)
    for index, read in zip_longest(range(height), rows):
        row = read or []
        row += [""] * (width - len(row))
        for column in columns.get(index, ()):
            row[column] = UNCALCULATED
        yield row


def merged_down(rows: Iterable[Row], merges: Iterable[tuple[int, int, int]]) -> Iterator[Row]:
    """A cell merged over several rows holds for each. A merge is (first row, last row, column), counted from 0."""
    starts = defaultdict(list)
    for first, last, column in merges:
        if last > first:
            starts[first].append((last, column))
    held: dict[int, tuple[int, Cell]] = {}
    for index, row in enumerate(rows):
        if held:
            held = {column: span for column, span in held.items() if span[0] >= index}
            if any(row):
                for column, (_, cell) in held.items():
                    row[column] = cell
        if index in starts:
            held |= {column: (last, row[column]) for last, column in starts[index] if column < len(row)}
        yield row
