"""Rows of cells as a file holds them, and which of those rows is the header."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from scholarship_audit.policy.names import heading_key
from scholarship_audit.problems import Code
from scholarship_audit.tables import limits
from scholarship_audit.tables.cells import Cell, text_of
from scholarship_audit.tables.numbers import is_number
from scholarship_audit.tables.surveys import Line, survey_headings

Row = list[Cell]


@dataclass(frozen=True)
class Grid:
    """A sheet, or a text file split at one separator. `rows` starts afresh, at the spreadsheet's row 1."""

    rows: Callable[[], Iterator[Row]]
    sheet: str | None = None
    separator: str | None = None
    hidden: bool = False
    height: int = 0

    @cached_property
    def top(self) -> list[Row]:
        found: list[Row] = []
        # The wrong separator breaks quoted text. If the right one does, that is reported on reading the body.
        with suppress(BrokenRowError):
            found.extend(row[: limits.COLUMNS + 1] for row in islice(self.rows(), limits.ROWS_ABOVE_HEADER + 1))
        return found


class BrokenRowError(Exception):
    """A row that cannot be split into cells."""

    def __init__(self, code: Code, row: int) -> None:
        self.code = code
        self.row = row


@dataclass(frozen=True)
class Header:
    """`index` is its last row, counted from 0. A survey's has several `lines`, and `aliases` for each column."""

    index: int
    names: Line
    lines: tuple[Line, ...] = ()
    aliases: tuple[Line, ...] = ()

    @property
    def row(self) -> int:
        """Its first row, as a spreadsheet numbers it."""
        return self.index + 2 - max(1, len(self.lines))

    @cached_property
    def keys(self) -> set[str]:
        """Every name that a column goes by, as a heading key."""
        return {heading_key(name) for names in (self.names, *self.aliases) for name in names if name}

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def find_header(grid: Grid, wanted: Collection[str]) -> Header | None:
    """The row with most of the wanted names; failing that, the first that is about as full of words as any."""
    keys = set(map(heading_key, wanted))
    rows: list[list[str]] = []
    matches: list[int] = []
    for row in grid.top:
        rows.append(_texts(row))
        matches.append(len(keys.intersection(heading_key(text) for text in rows[-1] if text)))
        if matches[-1] > max(1, len(keys) / 2) and not any(map(is_number, rows[-1])):
            break
    if any(matches):
        index = max(range(len(rows)), key=lambda i: (matches[i], matches[i] and _words(rows[i])))
    elif any(words := [_words(row) for row in rows]):
        index = next(i for i, n in enumerate(words) if n >= 0.75 * max(words))
    else:
        return None
    rows += map(_texts, grid.top[len(rows) : index + 3])
    for first in range(index + 1):
        if survey := survey_headings(rows[first : first + 3]):
            return Header(first + len(survey.lines) - 1, survey.names, lines=survey.lines, aliases=survey.aliases)
    names = rows[index]
    above = rows[index - 1] if index else []
    if sum(map(bool, above)) > 1:  # a header on two rows, with some names on the upper one alone
        names = [name or (above[i] if i < len(above) and above[i] not in names else "") for i, name in enumerate(names)]
    return Header(index, tuple(names))


def _texts(row: Row) -> list[str]:
    return [text_of(cell[:500] if isinstance(cell, str) else cell) for cell in row]


def _words(row: list[str]) -> int:
    return len({text for text in row if any(map(str.isalpha, text)) and not is_number(text)})
