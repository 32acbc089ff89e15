"""A table's columns under the policy's names, read as numbers, levels or meanings, with each fault noted by row."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.intake.number_column import Numbers, read_numbers
from scholarship_audit.policy.names import Listed, nearest, without_point
from scholarship_audit.problems import Code, Problem
from scholarship_audit.results.inputs import Stray
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.failed_cells import UNCALCULATED
from scholarship_audit.tables.limits import PROBLEMS_OF_A_KIND
from scholarship_audit.tables.problems import and_more
from scholarship_audit.tables.table import Table

UNKNOWN = -1


class Fault(NamedTuple):
    """What is wrong with some rows of a column."""

    code: Code
    rows: Flags
    details: Mapping[str, Any]


class Columns:
    """A column that the file lacks reads as blank, and has no faults of its own. So does a cell that has failed."""

    def __init__(self, table: Table, decimal: str | None) -> None:
        self.table = table
        self.decimal = decimal
        self.problems: list[Problem] = list(table.problems)
        self.strays: list[Stray] = []
        self.everyone: Flags = np.ones(len(table), dtype=bool)
        self._numbers: dict[str, Numbers] = {}
        self._converted: dict[str, tuple[Floats, list[Fault]]] = {}
        self._flagged: dict[str, Flags] = {}
        self._failures_noted: dict[str, Flags] = {}

    @property
    def problems_by_row(self) -> list[Problem]:
        """By sheet, then by row."""
        sheets: dict[str | None, int] = {part.file: place for place, part in enumerate(self.table.parts)}
        return sorted(self.problems, key=lambda one: (one.code == "and_more", sheets.get(one.file, 0), one.row or 0))

    def has(self, name: str | None) -> bool:
        return name is not None and self.table.column(name) is not None

    def cells(self, name: str) -> Cells:
        return self.table.cells(name)

    def _as_saved(self, name: str) -> Cells:
        return self.table.column(name) or Cells.blank(len(self.table))

    def flag(self, code: Code, name: str, rows: Flags, near: Collection[str] = (), **details: Any) -> None:
        """Note a fault in these rows, unless their cell has one already. `near` are the values that would do."""
        if not rows.any() or not self.has(name):
            return
        rows = rows & np.array([bool(part.places(name)) for part in self.table.parts])[self.table.part_of]
        before = self.faulty(name)
        self._flagged[name] = before | rows
        self._note(code, name, rows & ~before, near, details)

    def flag_apart(self, code: Code, name: str, rows: Flags, rest: Floats) -> None:
        """Note the numbers that stand apart from the `rest`."""
        if rows.any():
            self.flag(code, name, rows, low=float(np.nanmin(rest)), high=float(np.nanmax(rest)))

    def flag_failed(self, name: str, among: Flags) -> None:
        """Note the errors and the formulas without a result, once each however many roles the column has."""
        cells = self._as_saved(name)
        noted = self._failures_noted.get(name, ~self.everyone)
        rows = cells.failed & among & ~noted
        if rows.any():
            self._failures_noted[name] = noted | rows
            uncalculated = cells.where([cell == UNCALCULATED for cell in cells.distinct])
            self._note("uncalculated", name, rows & uncalculated, (), {})
            self._note("error_cell", name, rows & ~uncalculated, (), {})

    def _note(self, code: Code, name: str, rows: Flags, near: Collection[str], details: Mapping[str, Any]) -> None:
        found = np.flatnonzero(rows)
        if not len(found):
            return
        cells = self._as_saved(name)
        for index in found[:PROBLEMS_OF_A_KIND]:
            value = cells.text(index)
            part = self.table.parts[self.table.part_of[index]]
            self.problems.append(
                Problem(
                    code=code,
                    file=part.file,
                    row=int(self.table.rows[index]),
                    column=part.heading(name),
                    value=value,
                    details={key: v.item(index) if isinstance(v, np.ndarray) else v for key, v in details.items()},
                    suggestion=nearest(value, near),
                )
            )
        self.problems += and_more(code, self.table.file, part.heading(name), len(found))

    def set_aside(self, name: str, values: Floats, rows: Flags) -> None:
        """Note a history's numbers that stand apart. They stop nothing."""
        for index in np.flatnonzero(rows):
            row = int(self.table.rows[index])
            self.strays.append(Stray(file=self.table.file, row=row, column=name, value=float(values[index])))

    def faulty(self, name: str) -> Flags:
        """The rows whose cell has a fault already, or has failed."""
        return self._flagged.get(name, self._as_saved(name).failed)

    def numbers(self, name: str, limits: tuple[Decimal, Decimal] | None, among: Flags) -> Floats:
        """NaN where blank or at fault. Faults are noted only `among` the rows that matter."""
        values, faults = self._converted.get(name) or self._read(name)
        for fault in faults:
            self.flag(fault.code, name, fault.rows & among, **fault.details)
        values = values.copy()
        if limits:
            self.keep_within(name, values, limits, among, "out_of_range")
        return values

    def _read(self, name: str) -> tuple[Floats, list[Fault]]:
        cells = self.cells(name)
        if name not in self._numbers:
            self._numbers[name] = read_numbers(cells, self.decimal, assume_point=self.table.writes_points)
        read = self._numbers[name]
        faults = [Fault(code, np.isin(cells.codes, wrong), {}) for code, wrong in read.faults.items()]
        return read.values[cells.codes], faults

    def read_rows(self, name: str, rows: Flags) -> tuple[Floats, list[Fault]]:
        """The numbers of some rows, read without regard to the units of the others, and their faults."""
        cells = self.cells(name).take(rows)
        read = read_numbers(cells, self.decimal, assume_point=self.table.writes_points)
        faults = []
        for code, wrong in read.faults.items():
            at_fault = rows.copy()
            at_fault[rows] = np.isin(cells.codes, wrong)
            faults.append(Fault(code, at_fault, {}))
        return read.values[cells.codes], faults

    def read_as(self, name: str, values: Floats, faults: list[Fault]) -> None:
        """Have `numbers` give these values, and note these faults, in place of the file's."""
        self._converted[name] = values, faults

    def out_of(self, name: str) -> Decimal | None:
        """10 for a column of scores such as "8/10", once its numbers have been read as they stand."""
        return self._numbers[name].out_of if name in self._numbers else None

    def keep_within(self, name: str, values: Floats, limits: tuple[Decimal, Decimal], among: Flags, code: Code) -> None:
        """Blank the values outside a range, and note those `among` the rows that matter."""
        outside = (values < float(limits[0])) | (values > float(limits[1]))
        self.flag(code, name, outside & among, low=limits[0], high=limits[1])
        values[outside] = np.nan

    def levels(self, name: str, read_as: Iterable[str] | None = None) -> pd.Categorical:
        """The texts as the file spells them, or as each distinct cell is to be `read_as`; missing where blank."""
        cells = self.cells(name)
        spelt = [without_point(text) or None for text in (cells.texts if read_as is None else read_as)]
        codes, texts = pd.factorize(np.array(spelt, dtype=object))
        return pd.Categorical.from_codes(codes[cells.codes], pd.Index(texts, dtype=str))

    def meanings(self, name: str, lists: Iterable[Iterable[str]]) -> NDArray[np.intp]:
        """Which of the lists holds each row's value, or UNKNOWN. The first one wins."""
        known: dict[str, int] = {}
        for meaning, values in enumerate(lists):
            for value in values:
                known.setdefault(value, meaning)
        cells = self.cells(name)
        found = map(Listed(known).find, cells.texts)
        return np.array([UNKNOWN if value is None else known[value] for value in found], dtype=np.intp)[cells.codes]

    def blank(self, name: str) -> Flags:
        cells = self.cells(name)
        return cells.where([not text for text in cells.texts])

    def named(self, name: str, members: Mapping[str, Collection[str]]) -> pd.Categorical:
        """Each row's name among `members`, whether the file holds one of its values or the name itself."""
        found = self.meanings(name, [*members.values(), *([key] for key in members)])
        codes = np.where(found == UNKNOWN, UNKNOWN, found % len(members))
        return pd.Categorical.from_codes(codes, pd.Index(np.array(list(members), dtype=object), dtype=str))
