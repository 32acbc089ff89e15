"""Any table file, as a header, text cells and row numbers. Knows nothing of what the columns mean."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from operator import itemgetter
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.names import fold, heading_key, nearest
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables import limits
from scholarship_audit.tables.body import Body
from scholarship_audit.tables.cells import Cell, Cells, as_cell, text_of
from scholarship_audit.tables.delimited import delimited_grids
from scholarship_audit.tables.grid import (
    Grid,
    Header,
    Row,
    find_header,
)
from scholarship_audit.tables.workbook import OLE, ZIP, workbook_grids

TableSource = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory. It passes for a path, of which it has only the name."""

    name: str
    content: bytes = field(repr=False)

    def __fspath__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Table:
    """`columns` holds the wanted columns by their place in `header`. Rows are numbered as a spreadsheet shows them.

    `skipped` gives the rows under the header that are no applicants, other than empty ones. `problems` are rows that
    could not be split into these columns; whoever uses a table must report them.
    """

    file: str
    sha256: str
    header: tuple[str, ...]
    columns: dict[int, Cells]
    rows: NDArray[np.int64]
    header_row: int = 1
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    separator: str | None = None
    skipped: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()
    hidden: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def writes_points(self) -> bool:
        """What separates cells by commas writes fractions with points, unless some cell shows otherwise."""
        cells = (str(cell) for column in self.columns.values() for cell in column.distinct[:200])
        return self.separator == "," and not any(re.fullmatch(r"\W*[\d.]+,\d\d?\W*", cell) for cell in cells)

    def places(self, name: str) -> list[int]:
        """Where the columns of this name are. Punctuation matters only if it tells two of them apart."""
        loose = [i for i in self.columns if heading_key(self.header[i]) == heading_key(name)]
        return [i for i in loose if fold(self.header[i]) == fold(name)] or loose

    def column(self, name: str) -> Cells | None:
        places = self.places(name)
        return self.columns[places[0]] if places else None


def read_table(
    source: TableSource, wanted: Collection[str] = (), sheet: str | None = None, needed: Collection[str] = ()
) -> Table:
    """The table that has most of the `wanted` columns, and only those; or with none wanted, every named column.

    If several sheets have all that are `needed` (by default, all that are wanted), `sheet` must say which to read.
    """
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, wanted)
    try:
        return _from_file(source, wanted, needed, sheet)
    except MemoryError:
        raise refusal("out_of_memory", file=Path(source).name) from None


def _from_file(
    source: str | PathLike[str], wanted: Collection[str], needed: Collection[str], sheet: str | None
) -> Table:
    path = Path(source)
    data = source.content if isinstance(source, Upload) else _bytes_of(path)
    if data.startswith((ZIP, OLE)):
        sheets, grids = workbook_grids(data, path.name, lambda names: _named(names, sheet, path.name))
    else:
        sheets = ()
        grids = delimited_grids(data, path.name)
    sha256 = hashlib.sha256(data).hexdigest()
    del data
    grid, header = _choose(grids, wanted, needed or wanted, path.name)
    places = _kept(header.names, wanted, path.name)
    body = Body(grid, header, path.name)
    columns = _factorised(body.rows(), places)
    rows = np.setdiff1d(np.arange(header.index + 2, body.last + 1), body.left_out, assume_unique=True)
    notes = (header.index + 1, grid.sheet, sheets, grid.separator, tuple(body.skipped), tuple(body.problems))
    return Table(path.name, sha256, header.names, columns, rows, *notes, hidden=grid.hidden)


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for.
            size = path.stat().st_size or limits.FILE_BYTES
            data = file.read(size + 1) if size <= limits.FILE_BYTES else None
    except OSError as error:
        code: Code = "file_missing" if isinstance(error, FileNotFoundError) else "file_unreadable"
        raise refusal(code, file=str(path), reason=error.strerror) from error
    if data is None or len(data) > limits.FILE_BYTES:
        raise refusal("file_too_large", file=path.name, limit=limits.FILE_BYTES // limits.MEGABYTE)
    return data


def _named(names: list[str], sheet: str | None, file: str) -> list[str]:
    """The sheets to look at. One policy serves several files, so a workbook's only sheet may have any name."""
    if sheet is None and len(names) > limits.SHEETS:
        raise refusal("too_many_sheets", file=file, limit=limits.SHEETS)
    if sheet is None or len(names) == 1:
        return names
    if found := [name for name in names if fold(name) == fold(sheet)]:
        return found
    problem = Problem("sheet_missing", file, value=sheet, details={"choices": names}, suggestion=nearest(sheet, names))
    raise InputError([problem])


def _choose(grids: list[Grid], wanted: Collection[str], needed: Collection[str], file: str) -> tuple[Grid, Header]:
    found = [(grid, header) for grid in grids if (header := find_header(grid, wanted))]
    if not found:
        raise refusal("file_empty", file=file)

    def fit(candidate: tuple[Grid, Header]) -> tuple[int, ...]:
        grid, header = candidate
        body = [row for row in grid.top[header.index + 1 :] if any(row)]
        regular = sum(len(row) >= header.width for row in body) * (header.width > 1)
        size = grid.height * header.width if grid.sheet else regular * header.width
        complete = bool(body) and set(map(heading_key, needed)) <= set(map(heading_key, header.names))
        return complete, complete and not grid.hidden, header.matches, size

    best = max(found, key=fit)
    rivals = [grid.sheet for grid, header in found if fit((grid, header))[:2] == fit(best)[:2]]
    if best[0].sheet and needed and fit(best)[0] and len(rivals) > 1:
        raise refusal("sheet_ambiguous", file=file, choices=rivals)
    return best


def _kept(names: tuple[str, ...], wanted: Collection[str], file: str) -> list[int]:
    if len(names) > limits.COLUMNS:
        raise refusal("too_many_columns", file=file, limit=limits.COLUMNS)
    keys = set(map(heading_key, wanted))
    return [i for i, name in enumerate(names) if name and (not keys or heading_key(name) in keys)]


def _factorised(rows: Iterator[Row], places: list[int]) -> dict[int, Cells]:
    seen: dict[int, dict[Cell, int]] = {place: defaultdict(count().__next__) for place in places}
    codes = {place: [np.empty(0, dtype=np.int32)] for place in places}
    # Small batches stay in the processor's cache, and die young, before the garbage collector looks at them.
    while batch := list(islice(rows, 500)):
        for place in places:
            found = map(seen[place].__getitem__, map(itemgetter(place), batch))
            codes[place].append(np.fromiter(found, np.int32, len(batch)))
    return {place: Cells(np.concatenate(codes[place]), list(seen[place])) for place in places}


def _from_frame(frame: pd.DataFrame, wanted: Collection[str]) -> Table:
    file = "DataFrame"
    if len(frame) > limits.ROWS:
        raise refusal("too_many_rows", file=file, limit=limits.ROWS)
    if indexed := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(indexed)
    header = tuple(text_of(str(name)) for name in frame.columns)
    filled = np.flatnonzero(frame.notna().any(axis=1))
    columns = {}
    digest = hashlib.sha256()
    for place in _kept(header, wanted, file):
        series = frame.iloc[filled, place]
        if str(series.dtype).lower() == "float32":  # 28.06 would otherwise widen to 28.059999465942383
            series = series.astype(str).astype(float)
        codes, distinct = pd.factorize(series)
        cells: list[Cell] = list(map(as_cell, distinct.tolist()))
        if (codes < 0).any():
            codes = np.where(codes < 0, len(cells), codes)
            cells = [*cells, ""]
        columns[place] = Cells(codes.astype(np.int32), cells)
        digest.update(repr((header[place], cells)).encode() + codes.astype("<i4").tobytes())
    return Table(file, digest.hexdigest(), header, columns, filled + 2)
