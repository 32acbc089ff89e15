"""LibreOffice workbooks. A few bytes can repeat a cell a billion times, so repeats are counted before they are made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from scholarship_audit.tables.cells import Cell, as_cell
from scholarship_audit.tables.failed_cells import UNCALCULATED, has_failed
from scholarship_audit.tables.grid import Grid, Row
from scholarship_audit.tables.sheet import PERCENT, Choice, Room, Sheets, as_formatted, merged_down

_TABLE, _OFFICE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("table", "office", "text"))
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_RESULTS = {f"{_OFFICE}{kind}value" for kind in ("", "string-", "boolean-", "date-", "time-")}


@dataclass
class _Sheet:
    """`filled` holds (first row, repeats, cells) for the rows that have a value."""

    name: str
    hidden: bool
    filled: list[tuple[int, int, Row]] = field(default_factory=list)
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    next_row: int = 0
    height: int = 0
    width: int = 0

    def add(self, element: Element, room: Room) -> None:
        repeats = int(element.get(_TABLE + "number-rows-repeated", 1))
        column = 0
        row: Row = []
        for cell in element:
            times = int(cell.get(_TABLE + "number-columns-repeated", 1))
            if value := _value(cell):
                self.height = self.next_row + repeats
                self.width = max(self.width, column + times)
                room.check(self.name, self.height, self.width)
                row += [""] * (column - len(row)) + [value] * times
                if spanned := cell.get(_TABLE + "number-rows-spanned"):
                    self.merges.append((self.next_row, self.next_row + int(spanned) - 1, column))
            column += times
        if row:
            self.filled.append((self.next_row, repeats, row))
        self.next_row += repeats

    def rows(self) -> Iterator[Row]:
        return merged_down(self._unmerged(), self.merges)

    def _unmerged(self) -> Iterator[Row]:
        done = 0
        for first, repeats, row in self.filled:
            for index in range(done, first + repeats):
                cells = row if index >= first else []
                yield cells + [""] * (self.width - len(cells))
            done = first + repeats


def ods_sheets(archive: ZipFile, file: str, choose: Choice) -> Sheets:
    sheets: list[_Sheet] = []
    hiding: set[str] = set()
    room = Room(file)
    with archive.open("content.xml") as content:
        for event, element in iterparse(content, ("start", "end")):
            if element.tag == _TABLE + "table":
                if event == "start":
                    hidden = element.get(_TABLE + "style-name") in hiding
                    sheets.append(_Sheet(element.get(_TABLE + "name", ""), hidden))
                else:
                    room.take(sheets[-1].name, sheets[-1].height, sheets[-1].width)
            elif event == "end" and element.tag == _TABLE + "table-row":
                sheets[-1].add(element, room)
                element.clear()
            elif event == "end" and element.tag == _STYLE + "style" and _hides(element):
                hiding.add(element.get(_STYLE + "name", ""))
    names = [sheet.name for sheet in sheets]
    chosen = choose(names)
    return tuple(names), [Grid(s.rows, s.name, hidden=s.hidden, height=s.height) for s in sheets if s.name in chosen]


def _hides(style: Element) -> bool:
    return any(settings.get(_TABLE + "display") == "false" for settings in style.iterfind(_STYLE + "table-properties"))


def _value(cell: Element) -> Cell:
    # A cell's comment is a child too, so only its own paragraphs are read.
    shown = "\n".join(map(_text, cell.iterfind(_TEXT + "p")))
    if has_failed(shown):  # some programs store an error as the number 0
        return shown
    if cell.get(_TABLE + "formula") and cell.find(_TEXT + "p") is None and not _RESULTS.intersection(cell.keys()):
        return UNCALCULATED
    match cell.get(_OFFICE + "value-type"):
        case "percentage":
            return as_formatted(float(cell.attrib[_OFFICE + "value"]), PERCENT)
        case "float" | "currency":
            return shown if re.fullmatch(r"0\d+", shown) else as_cell(float(cell.attrib[_OFFICE + "value"]))
        case "boolean":
            return as_cell(cell.get(_OFFICE + "boolean-value") == "true")
        case "date":
            return cell.attrib[_OFFICE + "date-value"].removesuffix("T00:00:00").replace("T", " ")
    return shown or cell.get(_OFFICE + "string-value", "")


def _text(element: Element) -> str:
    if element.tag in (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break"):
        return " "
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
