"""The rows under a header: which are applicants, and which are totals, notes or repeated headings.

Whatever might be an applicant counts as one. Its blanks are then reported, where skipping it would drop somebody
without a word.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.names import fold
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables import limits
from scholarship_audit.tables.cells import text_of
from scholarship_audit.tables.failed_cells import has_failed
from scholarship_audit.tables.grid import BrokenRowError, Grid, Header, Row
from scholarship_audit.tables.numbers import is_number, means_blank, readings
from scholarship_audit.tables.problems import and_more

# A "foot" is a total or a note only if no applicant follows it.
_Kind = Literal["empty", "skipped", "foot", "broken"]

_TOTAL = re.compile(r"(?:grand |sous[- ]|sub-? ?)?tota(?:ls?|ux)\b", re.IGNORECASE)
_STATISTIC = re.compile(r"(?:moyennes?|averages?|mean|m[eé]diane?|somme|sum|count|nombre|min|max)(?:imum)?\b", re.I)
_GIVEN_NAME = re.compile(r"(?:max|min)\b", re.IGNORECASE)
_NOTE = re.compile(r"[#*]+ ?[^\W\d]|//|[^:]{1,30}: ")
# How a row that may be no applicant starts. Other rows are spared a closer look.
_UNUSUAL = re.compile(rf"\W|$|{_TOTAL.pattern}|{_STATISTIC.pattern}", re.IGNORECASE)


class Body:
    """Walks the rows once. Afterwards `last` is the last row's number, and the lists say which were left out."""

    def __init__(self, grid: Grid, header: Header, file: str) -> None:
        self.grid = grid
        self.header = header
        self.file = file
        self.named = [i for i, name in enumerate(header.names) if name]
        # As many cells as the header, or more where every row ends in a separator.
        lengths = Counter(len(row) for row in grid.top[header.index + 1 :] if row)
        self.length = max([len(header.names), *(length for length, _ in lengths.most_common(1))])
        self.last = header.index + 1
        self.left_out: list[int] = []
        self.skipped = list(range(header.row + 1, self.last + 1))
        self._too_long: list[tuple[int, int]] = []
        self._too_short: list[tuple[int, int]] = []
        self._foot: list[tuple[int, Row]] = []
        self._after_gap = False
        # Words such as "Total" or "Moyenne" that have turned out to be a level of the first column.
        self._levels: set[str] = set()

    def rows(self) -> Iterator[Row]:
        """The applicants' rows."""
        length = self.length
        lead = self.named[0]
        unusual = _UNUSUAL.match
        titles = {line[lead] for line in (self.header.names, *self.header.lines)}
        padded = length > len(self.header.names)
        # The first row, and any after one that was held back, gets a closer look whatever it starts with.
        number = self.last
        wary = self.last + 1
        try:
            for number, row in enumerate(islice(self.grid.rows(), self.last, self.last + limits.ROWS + 1), wary):
                if (
                    len(row) != length
                    or number == wary
                    or not row[-1]
                    or padded
                    or row[lead] in titles
                    or unusual(str(row[lead]))
                ):
                    if self._holds_back(number, row):
                        wary = number + 1
                        continue
                    if self._foot:
                        yield from self._released()
                yield row
        except BrokenRowError as error:
            details = {"limit": limits.CELL_CHARACTERS}
            raise InputError([Problem(error.code, self.file, error.row, details=details)]) from error
        if number - self.last > limits.ROWS:
            raise refusal("too_many_rows", file=self.file, limit=limits.ROWS)
        self.last = number
        self.left_out += [number for number, _ in self._foot]
        self.skipped = sorted(self.skipped + [number for number, _ in self._foot])

    @property
    def problems(self) -> list[Problem]:
        # Some programs leave out a row's last blanks. A rare short row has lost a cell, and the rest have moved.
        rare = len(self._too_short) <= min(3, self.last // 10)
        found = [self._misfit("row_too_long", *row) for row in self._too_long[: limits.PROBLEMS_OF_A_KIND]]
        found += [self._misfit("row_too_short", *row) for row in self._too_short if rare]
        return found + and_more("row_too_long", self.file, None, len(self._too_long)) + self._unclear()

    def _misfit(self, code: Code, number: int, cells: int) -> Problem:
        return Problem(code, self.file, number, details={"found": cells, "expected": len(self.header.names)})

    def _unclear(self) -> list[Problem]:
        """Max and Min are also people. Such a row is a statistic only in the company of another."""
        labels = {number: _label(row) for number, row in self._foot}
        figures = {number: label for number, label in labels.items() if _STATISTIC.match(label)}
        alone = len({fold(label)[:3] for label in figures.values()}) == 1
        return [
            Problem("row_unclear", self.file, number, value=label)
            for number, label in figures.items()
            if alone and _GIVEN_NAME.match(label)
        ]

    def _holds_back(self, number: int, row: Row) -> bool:
        kind = self._kind(number, row)
        self._after_gap = kind is not None
        if kind is None and len(row) <= self.named[-1]:
            self._too_short.append((number, len(row)))
        if kind in (None, "foot"):
            row += [""] * (self.length - len(row))
        if kind == "foot":
            self._foot.append((number, row))
        elif kind:
            self.left_out.append(number)
            if kind == "skipped":
                self.skipped.append(number)
        return kind is not None

    def _released(self) -> list[Row]:
        rows = [row for _, row in self._foot]
        self._foot = []
        self._levels.update(fold(_label(row)) for row in rows)
        return rows

    def _kind(self, number: int, row: Row) -> _Kind | None:
        if not any(row):
            return "empty"
        if number == self.header.index + 2 and _gives_units(row):
            return "skipped"
        if self.header.lines and tuple(map(text_of, row)) in self.header.lines:  # one export pasted under another
            return "skipped"
        names = self.header.names
        first = str(next(filter(None, row))).strip()
        if (len(row) - row.count("") == 1 or _UNUSUAL.match(first) or first in names) and (kind := self._odd(row)):
            return kind
        if len(row) > self.length or (len(row) > len(names) and any(map(text_of, row[self.named[-1] + 1 :]))):
            self._too_long.append((number, len(row)))
            return "broken"
        return None

    def _odd(self, row: Row) -> _Kind | None:
        texts = [text for text in map(text_of, row) if text]
        filled = [text for text in texts if any(map(str.isalnum, text))]
        if not filled:
            return "empty"
        if len(texts) == self.header.width and all(
            fold(t) == fold(self.header.names[i]) for t, i in zip(texts, self.named, strict=True)
        ):
            return "skipped"
        label = filled[0]
        has_blank = len(filled) < self.header.width
        if (
            (_TOTAL.match(label) or _STATISTIC.match(label))
            and fold(label) not in self._levels
            and all(map(_sums_up, filled[1:]))
        ):
            if _TOTAL.match(label):
                return "skipped" if has_blank else "foot"
            if has_blank and len(filled) > 1:
                return "foot"
        if len(filled) == 1 and has_blank and " " in label:
            if _NOTE.match(label):
                return "skipped"
            if self._after_gap and label.count(" ") > 1:
                return "foot"
        return None


def _label(row: Row) -> str:
    return next(filter(None, map(text_of, row)))


def _sums_up(text: str) -> bool:
    return is_number(text) or means_blank(text) or has_failed(text) or bool(_TOTAL.match(text))


def _gives_units(row: Row) -> bool:
    """Whether a row only says what its columns are measured in: "km", "($)", "/20"."""
    filled = [text for text in map(text_of, row) if text.strip("-–—")]
    units = [
        re.fullmatch(r"[(\[]\D*[)\]]|\(?/ ?\d+\)?", t) or (not t[0].isdigit() and readings(f"1 {t}").unit)
        for t in filled
    ]
    return bool(filled) and all(units)
