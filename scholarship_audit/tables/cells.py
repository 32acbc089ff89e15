"""A column of a file, with each distinct cell held once, so that it is read once."""

import datetime
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.policy.names import level_key
from scholarship_audit.tables.failed_cells import has_failed

# A float is a fraction that a workbook or a DataFrame stored as a number: unlike text, it has only one meaning.
Cell = str | float


def as_cell(value: object) -> Cell:
    """A workbook's or a DataFrame's value, as a spreadsheet would show it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    if isinstance(value, Decimal):
        return as_cell(float(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def text_of(cell: Cell) -> str:
    """A cell without stray spaces or invisible characters."""
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    if cell.isascii() and cell.isprintable() and "  " not in cell:
        return cell.strip()
    # Joiners stay: they are part of how some scripts and emoji are written.
    visible = (c for c in cell if c.isspace() or c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def lines_of(cell: Cell) -> str:
    """The same with its line breaks, which may part several answers."""
    return "\n".join(map(text_of, cell.splitlines())) if isinstance(cell, str) else text_of(cell)


@dataclass(frozen=True)
class Cells:
    """Row i holds `distinct[codes[i]]`."""

    codes: NDArray[np.int32]
    distinct: list[Cell]

    @classmethod
    def blank(cls, rows: int) -> Self:
        return cls(np.zeros(rows, dtype=np.int32), [""])

    @classmethod
    def stacked(cls, columns: Sequence["Cells"]) -> Self:
        """One column under the other."""
        seen: dict[Cell, int] = {}
        codes = []
        for column in columns:
            renumbered = [seen.setdefault(cell, len(seen)) for cell in column.distinct]
            codes.append(np.array(renumbered, dtype=np.int32)[column.codes])
        return cls(np.concatenate(codes), list(seen))

    def take(self, rows: NDArray[np.bool_]) -> "Cells":
        """Some of the rows, and only the cells that they hold."""
        codes, kept = pd.factorize(self.codes[rows])
        return Cells(codes.astype(np.int32), [self.distinct[code] for code in kept])

    @cached_property
    def texts(self) -> list[str]:
        """The text of each distinct cell."""
        return list(map(text_of, self.distinct))

    @cached_property
    def failed(self) -> NDArray[np.bool_]:
        """The rows that hold an error, or a formula without a result."""
        return self.where(list(map(has_failed, self.distinct)))

    @property
    def sound(self) -> "Cells":
        """The column with a blank in place of each cell that has failed."""
        return self._blanked if self.failed.any() else self

    @cached_property
    def _blanked(self) -> "Cells":
        codes, distinct = pd.factorize(np.array(["" if has_failed(c) else c for c in self.distinct], dtype=object))
        return Cells(codes[self.codes].astype(np.int32), distinct.tolist())

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def text(self, index: int) -> str:
        return text_of(self.distinct[self.codes[index]])

    def by_row(self) -> NDArray[np.object_]:
        """Every row's text."""
        return np.array(self.texts, dtype=object)[self.codes]

    def keys_by_row(self) -> NDArray[np.object_]:
        """Every row's text, whatever its case and accents."""
        return np.array(list(map(level_key, self.texts)), dtype=object)[self.codes]

    def where(self, flags: list[bool]) -> NDArray[np.bool_]:
        """The rows whose distinct cell is flagged."""
        return np.array(flags, dtype=bool)[self.codes]
