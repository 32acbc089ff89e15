"""Excel 97-2003 workbooks."""

import io
import struct
from collections.abc import Iterator
from functools import partial
from typing import Any

import xlrd

from scholarship_audit.tables.cells import Cell, as_cell
from scholarship_audit.tables.failed_cells import UNCALCULATED
from scholarship_audit.tables.grid import Grid, Row
from scholarship_audit.tables.sheet import Choice, Room, Sheets, as_formatted, merged_down, telling_format

_FORMULA = 0x0006
_TEXT_INDEX = 0x00FF  # EXTSST: a spreadsheet program writes one, and has calculated what it saves
# What a program that cannot calculate writes in a formula's record: an empty text, no flags and no calculation chain.
_NO_RESULT = bytes.fromhex("030000000000ffff 0000 00000000")


def xls_sheets(data: bytes, file: str, choose: Choice) -> Sheets:
    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), **options)
    known = book.format_map
    forms = [style.format_key in known and telling_format(known[style.format_key].format_str) for style in book.xf_list]
    grids = []
    room = Room(file)
    empty_text = UNCALCULATED if _was_never_calculated(book) else ""
    for name in choose(book.sheet_names()):
        sheet = book.sheet_by_name(name)
        room.take(name, sheet.nrows, sheet.ncols)
        grids.append(
            Grid(partial(_rows, sheet, forms, empty_text), name, hidden=bool(sheet.visibility), height=sheet.nrows)
        )
    return tuple(book.sheet_names()), grids


def _was_never_calculated(book: Any) -> bool:
    """Whether the workbook has formulas, and none has a result. xlrd reads those as empty texts."""
    place = book.base
    found = False
    while place + 4 <= book.base + book.stream_len:
        kind, length = struct.unpack_from("<HH", book.mem, place)
        if kind == _TEXT_INDEX or (kind == _FORMULA and book.mem[place + 10 : place + 24] != _NO_RESULT):
            return False
        found |= kind == _FORMULA
        place += 4 + length
    return found


def _rows(sheet: Any, forms: list[Any], empty_text: str) -> Iterator[Row]:
    datemode = sheet.book.datemode
    rows = ([_cell(cell, forms[cell.xf_index], datemode, empty_text) for cell in row] for row in sheet.get_rows())
    merges = [(first, end - 1, column) for first, end, column, _ in sheet.merged_cells]
    return merged_down((row + [""] * (sheet.ncols - len(row)) for row in rows), merges)


def _cell(cell: Any, form: str | None, datemode: int, empty_text: str) -> Cell:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return str(cell.value) or empty_text
    if cell.ctype == xlrd.XL_CELL_NUMBER and form:
        return as_formatted(cell.value, form)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_000_000:
        return as_cell(xlrd.xldate_as_datetime(cell.value, datemode))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#VALUE!"))
    return as_cell(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
