"""Excel workbooks. Calamine reads the values; it neither bounds a sheet's size nor tells 85% from 0.85."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from scholarship_audit.tables import limits
from scholarship_audit.tables.cells import as_cell
from scholarship_audit.tables.grid import Grid, Row
from scholarship_audit.tables.sheet import (
    PERCENT,
    Choice,
    Room,
    Sheets,
    TooLargeError,
    as_formatted,
    merged_down,
    telling_format,
    with_uncalculated,
)
from scholarship_audit.tables.xlsx_cells import column_number, placed_cells
from scholarship_audit.tables.xlsx_formulas import awaits_calculation, may_lack_results, uncalculated
from scholarship_audit.tables.xlsx_parts import Parts

_CELL = rb"<(?:\w+:)?c"
_PLACE = rb"""\br=["']([A-Za-z]+)(\d+)["']"""
_FILLED = re.compile(_CELL + rb"\s[^>]*?" + _PLACE + rb"[^>/]*>")
_UNPLACED = re.compile(_CELL + rb"(?=[\s/>])(?![^>]*\sr=)")
_ROW = re.compile(rb"""<(?:\w+:)?row(?=[\s/>])(?:[^>]*?\sr=["'](\d+))?""")
_SHARED = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_BUILT_IN = {"9": PERCENT, "10": PERCENT}


@dataclass
class _Scan:
    """What a quick pass over a sheet's XML shows, before calamine is trusted with it."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    may_lack_results: bool = False
    has_unplaced: bool = False
    # By row, then column, counted from 0.
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))


def xlsx_sheets(data: bytes, parts: Parts, file: str, choose: Choice) -> Sheets:
    archive = parts.archive
    formats = _formats(parts.styles)
    room = Room(file)
    lengths = _string_lengths(archive, parts.strings)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    about = {sheet.name: sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
    grids = []
    text = 0
    for name in choose(list(about)):
        part = parts.sheets[name]
        scan = _scan(archive, part, formats)
        room.take(name, scan.rows, scan.columns)
        if scan.has_unplaced and formats:
            scan.formats = _counted_formats(archive, part, formats)
        # A text is stored once, however many cells show it.
        if scan.cells * max(lengths, default=0) > limits.UNPACKED_BYTES - text:
            text += sum(lengths[int(i)] for piece in _pieces(archive, part) for i in _SHARED.findall(piece))
            if text > limits.UNPACKED_BYTES:
                raise TooLargeError
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [(first[0], last[0], first[1]) for first, last in sheet.merged_cell_ranges]
        formulas = _uncalculated(parts, part) if scan.may_lack_results else []
        rows = partial(_merged_rows, sheet, scan, formulas, merges)
        grids.append(Grid(rows, name, hidden=about[name].visible != SheetVisibleEnum.Visible, height=sheet.height))
    return tuple(about), grids


def _merged_rows(
    sheet: CalamineSheet, scan: _Scan, formulas: list[tuple[int, int]], merges: list[tuple[int, int, int]]
) -> Iterator[Row]:
    rows = _rows(sheet, scan.formats)
    return merged_down(with_uncalculated(rows, formulas, scan.columns) if formulas else rows, merges)


def _uncalculated(parts: Parts, name: str) -> list[tuple[int, int]]:
    with parts.archive.open(name) as sheet:
        return list(uncalculated(sheet, awaited=awaits_calculation(parts.workbook)))


def _counted_formats(archive: ZipFile, name: str, formats: dict[bytes, str]) -> dict[int, dict[int, str]]:
    """The formats of a sheet whose cells do not all give their place."""
    found: dict[int, dict[int, str]] = defaultdict(dict)
    with archive.open(name) as sheet:
        for row, column, cell in placed_cells(sheet):
            if form := formats.get(cell.get("s", "0").encode()):
                found[row][column] = form
    return found


def _rows(sheet: CalamineSheet, formats: dict[int, dict[int, str]]) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    stored: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for index, values in enumerate(stored):
        margin = sheet.end[1] + 1 - len(values)
        row: Row = [""] * margin
        row += [v if type(v) is str else v.value if type(v) is CellError else as_cell(v) for v in values]
        for column, form in formats.get(index, {}).items():
            if margin <= column < len(row) and type(value := values[column - margin]) in (int, float):
                row[column] = as_formatted(value, form)
        yield row


def _formats(styles: Element) -> dict[bytes, str]:
    """The styles whose number format matters, by their number."""
    own = {f.get("numFmtId"): telling_format(f.get("formatCode", "")) for f in styles.iterfind("{*}numFmts/*")}
    forms = ((_BUILT_IN | own).get(style.get("numFmtId")) for style in styles.iterfind("{*}cellXfs/*"))
    return {b"%d" % number: form for number, form in enumerate(forms) if form}


def _string_lengths(archive: ZipFile, name: str | None) -> list[int]:
    if name is None:
        return []
    lengths = [0]
    for piece in _pieces(archive, name):
        rest, *whole = map(len, re.split(rb"<(?:\w+:)?si(?=[\s/>])", piece))
        lengths[-1] += rest
        lengths += whole
        if len(lengths) > limits.SHEET_CELLS // 2:
            raise TooLargeError
    return lengths[1:]


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A part's XML in pieces, cut before a tag, and before a row's where there is one."""
    rest = b""
    with archive.open(name) as part:
        while block := part.read(limits.MEGABYTE):
            block = rest + block
            cut = next((i for i in (block.rfind(b"<row"), block.rfind(b"<")) if i > 0), len(block))
            rest = block[cut:]
            yield block[:cut]
    yield rest


def _scan(archive: ZipFile, name: str, formats: dict[bytes, str]) -> _Scan:
    scan = _Scan()
    row = 0
    in_row = 0
    styled = re.compile(_CELL + rb"""(?=\s[^>]*?\bs=["'](%s)["'])[^>]*?""" % b"|".join(formats) + _PLACE + b"[^>/]*>")
    for piece in _pieces(archive, name):
        scan.may_lack_results |= may_lack_results(piece)
        if places := _FILLED.findall(piece):
            letters, numbers = zip(*places, strict=True)
            scan.rows = max(scan.rows, *map(int, set(numbers)))
            scan.columns = max(scan.columns, *map(column_number, set(letters)))
            scan.cells += len(places)
        if _UNPLACED.search(piece):  # some exporters leave a cell's place to be counted
            scan.has_unplaced = True
            for i, between in enumerate(_ROW.split(piece)):
                if i % 2:
                    row = int(between or row + 1)
                    in_row = 0
                elif found := len(_UNPLACED.findall(between)):
                    in_row += found
                    scan.cells += found
                    scan.rows = max(scan.rows, row)
                    scan.columns = max(scan.columns, in_row)
        if scan.rows * scan.columns > limits.SHEET_CELLS:
            break
        for style, letter, number in styled.findall(piece) if formats else ():
            scan.formats[int(number) - 1][column_number(letter) - 1] = formats[style]
    return scan
