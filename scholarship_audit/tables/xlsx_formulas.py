"""The formulas of an Excel sheet that were never calculated, which calamine reads as blank or as 0."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from scholarship_audit.tables.xlsx_cells import placed_cells

# A formula's end, then no result, an empty one or 0.
_NO_RESULT = re.compile(rb"(?:f>|/>)\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v>0?</(?:\w+:)?v>)?\s*</(?:\w+:)?c>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")


def may_lack_results(xml: bytes) -> bool:
    """A quick look at a piece of a sheet, which spares most sheets the slow one."""
    return bool(_FORMULA.search(xml) and _NO_RESULT.search(xml))


def awaits_calculation(workbook: Element) -> bool:
    """A program that cannot calculate says so, and writes 0 or nothing for each result."""
    return any(settings.get("fullCalcOnLoad") in ("1", "true") for settings in workbook.iterfind("{*}calcPr"))


def uncalculated(sheet: IO[bytes], *, awaited: bool) -> Iterator[tuple[int, int]]:
    """The row and column, from 0, of each formula without a result."""
    return ((row, column) for row, column, cell in placed_cells(sheet) if _lacks_result(cell, awaited))


def _lacks_result(cell: Element, awaited: bool) -> bool:
    if cell.find("{*}f") is None or cell.find("{*}is") is not None:
        return False
    result = cell.findtext("{*}v") or ""
    if awaited:
        return result in ("", "0")
    # A formula such as IF(A1, "x", "") does give an empty text.
    return not result and (cell.get("t") != "str" or cell.find("{*}v") is None)
