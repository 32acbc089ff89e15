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

from scholarship_audit.errors import refusal
from scholarship_audit.policy.names import fold, heading_key
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables import limits
from scholarship_audit.tables.body import Body
from scholarship_audit.tables.cells import Cell, Cells, as_cell, text_of
from scholarship_audit.tables.choice import OtherNames, Sought, best_grid, named_sheets
from scholarship_audit.tables.delimited import delimited_grids
from scholarship_audit.tables.grid import Header, Row, find_header
from scholarship_audit.tables.surveys import Line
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

    A column also goes by its `aliases`, such as a survey's code; and a name stands for each of its `other_names`.
    A table that `joins` several sheets has the rows of each in turn.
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
    aliases: tuple[Line, ...] = ()
    other_names: OtherNames = field(default_factory=dict)
    joins: tuple["Table", ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def writes_points(self) -> bool:
        """What separates cells by commas writes fractions with points, unless some cell shows otherwise."""
        cells = (str(cell) for column in self.columns.values() for cell in column.distinct[:200])
        return self.separator == "," and not any(re.fullmatch(r"\W*[\d.]+,\d\d?\W*", cell) for cell in cells)

    @property
    def parts(self) -> tuple["Table", ...]:
        """The sheets that it joins, or else itself."""
        return self.joins or (self,)

    @cached_property
    def part_of(self) -> NDArray[np.intp]:
        """Which of its `parts` each row is from."""
        return np.repeat(np.arange(len(self.parts)), [len(part) for part in self.parts])

    @property
    def unread(self) -> list[str]:
        """The headings of the columns that were not wanted."""
        return [heading for place, heading in enumerate(self.header) if heading and place not in self.columns]

    def places(self, name: str) -> list[int]:
        """Where the columns of this name are, or of any of its other names."""
        names = (name, *self.other_names.get(name, ()))
        return list(dict.fromkeys(place for one in names for place in self.headed(one)))

    def headed(self, name: str) -> list[int]:
        """Where the columns with this very heading or alias are. Punctuation matters only if it tells two apart."""
        for key in (fold, heading_key):
            wanted = key(name)
            found = [place for place in self.columns if key(self.header[place]) == wanted]
            if not found and self.aliases:
                found = [place for place in self.columns if wanted in map(key, filter(None, self.aliases[place]))]
            if found:
                return found
        return []

    def heading(self, name: str) -> str:
        """What the file calls a column, if it has it."""
        return next((self.header[place] for place in self.places(name)), name)

    def column(self, name: str) -> Cells | None:
        places = self.places(name)
        return self.columns[places[0]] if places else None

    def cells(self, name: str) -> Cells:
        """A column with a blank for each cell that has failed; all blank if the table lacks it."""
        return (self.column(name) or Cells.blank(len(self))).sound


def read_table(
    source: TableSource,
    wanted: Collection[str] = (),
    sheet: str | None = None,
    needed: Collection[str] = (),
    other_names: OtherNames | None = None,
) -> Table:
    """The table that has most of the `wanted` columns, and only those; or with none wanted, every named column.

    If several sheets have all that are `needed` (by default, all that are wanted), `sheet` must say which to read.
    """
    sought = Sought(wanted, needed or wanted, other_names or {})
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, sought)
    try:
        return _from_file(source, sought, sheet)
    except MemoryError:
        raise refusal("out_of_memory", file=Path(source).name) from None


def likely_sheets(source: str | PathLike[str], sought: Sought, among: Collection[str]) -> dict[str, bool]:
    """Those `among` a workbook's sheets that could hold the table, and whether each is hidden."""
    chosen = list(among)[: limits.SHEETS]
    _, grids = workbook_grids(_content(source), Path(source).name, lambda _: chosen)
    headers = [(grid, find_header(grid, sought.names)) for grid in grids]
    return {grid.sheet or "": grid.hidden for grid, header in headers if header and sought.may_be_in(grid, header)}


def _from_file(source: str | PathLike[str], sought: Sought, sheet: str | None) -> Table:
    file = Path(source).name
    data = _content(source)
    if data.startswith((ZIP, OLE)):
        sheets, grids = workbook_grids(data, file, lambda names: named_sheets(names, sheet, file))
    else:
        sheets = ()
        grids = delimited_grids(data, file)
    sha256 = hashlib.sha256(data).hexdigest()
    del data
    grid, header = best_grid(grids, sought, file)
    places = _kept(header, sought, file)
    body = Body(grid, header, file)
    columns = _factorised(body.rows(), places)
    return Table(
        file=file,
        sha256=sha256,
        header=header.names,
        columns=columns,
        rows=np.setdiff1d(np.arange(header.index + 2, body.last + 1), body.left_out, assume_unique=True),
        header_row=header.row,
        sheet=grid.sheet,
        sheets=sheets,
        separator=grid.separator,
        skipped=tuple(body.skipped),
        problems=tuple(body.problems),
        hidden=grid.hidden,
        aliases=header.aliases,
        other_names=sought.other_names,
    )


def _content(source: str | PathLike[str]) -> bytes:
    return source.content if isinstance(source, Upload) else _bytes_of(Path(source))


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


def _kept(header: Header, sought: Sought, file: str) -> list[int]:
    if len(header.names) > limits.COLUMNS:
        raise refusal("too_many_columns", file=file, limit=limits.COLUMNS)
    kept = []
    for place, name in enumerate(header.names):
        names = (name, *header.aliases[place]) if header.aliases else (name,)
        if name and (not sought.keys or sought.keys.intersection(map(heading_key, names))):
            kept.append(place)
    return kept


def _factorised(rows: Iterator[Row], places: list[int]) -> dict[int, Cells]:
    seen: dict[int, dict[Cell, int]] = {place: defaultdict(count().__next__) for place in places}
    codes = {place: [np.empty(0, dtype=np.int32)] for place in places}
    # Small batches stay in the processor's cache, and die young, before the garbage collector looks at them.
    while batch := list(islice(rows, 500)):
        for place in places:
            found = map(seen[place].__getitem__, map(itemgetter(place), batch))
            codes[place].append(np.fromiter(found, np.int32, len(batch)))
    return {place: Cells(np.concatenate(codes[place]), list(seen[place])) for place in places}


def _from_frame(frame: pd.DataFrame, sought: Sought) -> Table:
    file = "DataFrame"
    if len(frame) > limits.ROWS:
        raise refusal("too_many_rows", file=file, limit=limits.ROWS)
    if indexed := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(indexed)
    header = tuple(text_of(str(name)) for name in frame.columns)
    filled = np.flatnonzero(frame.notna().any(axis=1))
    columns = {}
    digest = hashlib.sha256()
    for place in _kept(Header(0, header), sought, file):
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
    return Table(file, digest.hexdigest(), header, columns, rows=filled + 2, other_names=sought.other_names)
