"""Today's list as a file, with the columns of awards.csv; and with many funds, those of offers.csv too."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import pandas as pd

from scholarship_audit.casework.sealed import Offer
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.workbooks.csv_lists import CSV_COLUMNS, OFFER_COLUMNS, awards_csv, offers_csv
from scholarship_audit.report.workbooks.funds import by_applicant, by_fund
from scholarship_audit.report.workbooks.workbook import MONEY, MOST_ROWS, Sheet, SheetColumn, workbook

Rows = Sequence[Mapping[str, Any]]


def todays_csv(rows: Rows) -> bytes:
    """A row per applicant."""
    return awards_csv(pd.DataFrame(rows).astype({"rank": "Int64"}))


def todays_awards_csv(awards: Sequence[Offer]) -> bytes:
    """A row per applicant and fund."""
    rows = [vars(award) | {"id": award.applicant} for award in awards]
    return offers_csv(pd.DataFrame(rows, columns=OFFER_COLUMNS, dtype=object))


def todays_workbook(rows: Rows, awards: Sequence[Offer], date: datetime.date, labels: Labels) -> bytes:
    """The winners have the first sheet to themselves, so that it can be paid from as it is."""
    words = labels.words
    winners = [row for row in rows if row["awarded"]]
    others = [row for row in rows if not row["awarded"]]
    others.sort(key=lambda row: row["status"] == "refused")
    rest = words.say("No award")
    if len(others) > MOST_ROWS:
        rest = words.say("No award (first {n:count})", n=MOST_ROWS)
    title = words.say("Awards on {date}", date=date.isoformat())
    if not labels.policy.funds:
        return workbook([Sheet(title, _columns(winners)), Sheet(rest, _columns(others[:MOST_ROWS]))])
    contacts = {row["id"]: (row["name"], row["email"]) for row in winners}
    return workbook(
        [
            Sheet(title, by_applicant(awards, contacts, labels)),
            Sheet(words.say("By fund"), by_fund(awards, contacts, labels)),
            Sheet(rest, _columns(others[:MOST_ROWS], ["status"])),
        ]
    )


def _columns(rows: Rows, after_names: Sequence[str] = tuple(CSV_COLUMNS[1:])) -> list[SheetColumn]:
    known = [name for name in ("name", "email") if any(row[name] for row in rows)]
    columns = []
    for name in (CSV_COLUMNS[0], *known, *after_names):
        cells = [row[name] for row in rows]
        if name in ("score", "amount"):
            cells = [Decimal(cell) if cell else None for cell in cells]
        columns.append(SheetColumn(name, cells, MONEY if name == "amount" else "General"))
    return columns
