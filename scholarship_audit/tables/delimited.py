"""CSV and TSV files."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import cast

from bs4.dammit import UnicodeDammit

from scholarship_audit.errors import refusal
from scholarship_audit.tables import limits
from scholarship_audit.tables.grid import BrokenRowError, Grid, Row

SEPARATORS = ",;\t|"


def delimited_grids(data: bytes, file: str) -> list[Grid]:
    """The file split at each separator that it may have. The header tells which is right."""
    # By its byte-order mark, else as the first of these that fits. Statistical guesses garble some Windows-1252 files.
    text = UnicodeDammit(data or b"\n", user_encodings=["utf-8", "windows-1252", "mac-roman"]).unicode_markup or ""
    if text.count("\0", 0, 200) > 2 or re.match(r"\s*(%PDF|<(\?xml|!doctype|html|table))", text, re.IGNORECASE):
        raise refusal("file_format", file=file)
    for end in range(limits.LINE_CHARACTERS, len(text), limits.LINE_CHARACTERS):
        if all(text.find(mark, end - limits.LINE_CHARACTERS, end) < 0 for mark in "\n\r"):
            raise refusal("file_format", file=file)
    separators = [separator for separator in SEPARATORS if separator in text[:1_000_000]] or [","]
    if declared := re.match(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', text):  # a hint for Excel, which does not show it
        separators = [declared[1]]
        text = text[declared.end() :]
    # As UTF-8, the text is read in pieces; StringIO would hold four bytes for each character.
    encoded = text.encode()
    return [Grid(partial(_rows, encoded, separator), separator=separator) for separator in separators]


def _rows(encoded: bytes, separator: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline="")
    # Without `strict`, a quotation mark that is never closed would swallow the applicants after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, 1):  # noqa: B007
            yield cast("Row", row)
    except csv.Error as error:
        raise BrokenRowError("cell_too_long" if "limit" in str(error) else "open_quote", number + 1) from error
