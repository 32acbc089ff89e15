"""An Excel sheet's cells, one by one. This is slow, and kept for the sheets that need it."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse


def placed_cells(sheet: IO[bytes]) -> Iterator[tuple[int, int, Element]]:
    """Each cell with its row and column, from 0. One that does not give its place follows the one before."""
    row = 0
    for _, element in iterparse(sheet):
        if element.tag.rpartition("}")[2] != "row":
            continue
        row = int(element.get("r", row + 1))
        column = 0
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_number(letters.encode()) if letters else column + 1
            yield row - 1, column - 1, cell
        element.clear()


def column_number(letters: bytes) -> int:
    """1 for column A, 27 for AA."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
