"""Formatted workbooks, in which text is always text: never a formula, a number or a link."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import xlsxwriter

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | Decimal | None
WIDEST = 60
# Nobody reads a longer sheet, and it would take most of a large round's time.
MOST_ROWS = 20_000
# Counted from 0, under a title and a note.
HEADING_ROW = 3
MONEY = "#,##0.00"


@dataclass(frozen=True)
class SheetColumn:
    """A column. `number` is an Excel number format, for a column of numbers; `choices` offers a list to pick from."""

    heading: str
    cells: Sequence[Cell]
    number: str = "General"
    choices: Sequence[str] = ()
    wrap: bool = False


@dataclass(frozen=True)
class Sheet:
    """A table under a `title` and a `note` of up to two lines, if any. A `listing` can be filtered and sorted."""

    name: str
    fields: Sequence[SheetColumn]
    title: str = ""
    note: str = ""
    listing: bool = True


def cells_of(column: "pd.Series[Any]") -> Sequence[Cell]:
    """A table's column as cells, with None for what is missing."""
    return list(column.astype(object).where(column.notna(), None).tolist())


def workbook(sheets: Iterable[Sheet]) -> bytes:
    """The content of an .xlsx file."""
    out = io.BytesIO()
    # In memory, so that no temporary file holds applicants' data.
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for sheet in sheets:
            _add(book, sheet)
    return out.getvalue()


def _add(book: Any, sheet: Sheet) -> None:
    page = book.add_worksheet(sheet.name[:31])
    top = HEADING_ROW if sheet.title or sheet.note else 0
    if top:
        page.write_string(0, 0, sheet.title, book.add_format({"bold": True, "font_size": 14, "font_color": "#17456e"}))
        for row, line in enumerate(sheet.note.split("\n", 1), 1):
            page.write_string(row, 0, line, book.add_format({"font_color": "#566170"}))
    look = {"bold": True, "font_color": "white", "bg_color": "#17456e", "text_wrap": True, "valign": "vcenter"}
    heading = book.add_format(look)
    page.set_row(top, 32)
    last = top + max((len(field.cells) for field in sheet.fields), default=0)
    for column, field in enumerate(sheet.fields):
        widest = max((len(str(cell)) for cell in field.cells[:200] if isinstance(cell, str)), default=0)
        width = min(WIDEST, max(11, widest + 2, len(field.heading) / 2 + 7))
        wrapping = {"text_wrap": True, "valign": "top", "align": "left"} if field.wrap else {}
        page.set_column(column, column, width, book.add_format({"num_format": field.number, **wrapping}))
        page.write_string(top, column, field.heading, heading)
        for row, cell in enumerate(field.cells, top + 1):
            if isinstance(cell, str):
                if cell:
                    _write_text(book, page, row, column, cell)
            elif cell is not None and math.isfinite(cell):
                page.write_number(row, column, cell)
        if field.choices:
            page.data_validation(top + 1, column, last, column, {"validate": "list", "source": list(field.choices)})
    page.freeze_panes(top + 1, 0)
    page.repeat_rows(top)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    if sheet.listing and sheet.fields:
        page.autofilter(top, 0, last, len(sheet.fields) - 1)


def _write_text(book: Any, page: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup, and would write it unescaped.
        page.write_rich_string(row, column, text[:1], book.formats[0], text[1:])
    else:
        page.write_string(row, column, text)
