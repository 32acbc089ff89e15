"""Today's list as a file, with the columns of awards.csv."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import pandas as pd

from scholarship_audit.report.workbooks.lists import CSV_COLUMNS, MOST_REFUSED, awards_csv
from scholarship_audit.report.workbooks.workbook import MONEY, Sheet, SheetColumn, workbook
from scholarship_audit.wording.words import Words

Rows = Sequence[Mapping[str, Any]]


def todays_csv(rows: Rows) -> bytes:
    return awards_csv(pd.DataFrame(rows).astype({"rank": "Int64"}))


def todays_workbook(rows: Rows, date: datetime.date, words: Words) -> bytes:
    """The winners have the first sheet to themselves, so that it can be paid from as it is."""
    winners = [row for row in rows if row["awarded"]]
    others = [row for row in rows if not row["awarded"]]
    others.sort(key=lambda row: row["status"] == "refused")
    rest = (
        words.say("No award")
        if len(others) <= MOST_REFUSED
        else words.say("No award (first {n:count})", n=MOST_REFUSED)
    )
    return workbook(
        [
            Sheet(words.say("Awards on {date}", date=date.isoformat()), _columns(winners)),
            Sheet(rest, _columns(others[:MOST_REFUSED])),
        ]
    )


def _columns(rows: Rows) -> list[SheetColumn]:
    known = [name for name in ("name", "email") if any(row[name] for row in rows)]
    columns = []
    for name in (CSV_COLUMNS[0], *known, *CSV_COLUMNS[1:]):
        cells = [row[name] for row in rows]
        if name in ("score", "amount"):
            cells = [Decimal(cell) if cell else None for cell in cells]
        columns.append(SheetColumn(name, cells, MONEY if name == "amount" else "General"))
    return columns
