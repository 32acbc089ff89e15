"""Lists for programs, as CSV files in which a spreadsheet finds nothing to run."""

import re
from collections.abc import Iterable

import pandas as pd

from scholarship_audit.policy.rule import written

CSV_COLUMNS = ["id", "rank", "score", "awarded", "status", "pool", "amount", "decided_by", "lottery"]
OFFER_COLUMNS = ["id", "fund", "rank", "score", "status", "amount"]

# Where a spreadsheet may start a cell. Quotes shield a comma, but nothing else once another character separates.
_CELL_START = r"(?:^|(?<=[;|\t\r\n]))"
# What it would run as a formula. An apostrophe before one is marked too, so that marking can be undone.
_FORMULA = re.compile(_CELL_START + r"""(?=['" ]*[=+\-@\t\r])""")


def awards_csv(ranked: pd.DataFrame) -> bytes:
    """A row per applicant. Today's list may add their `funds`."""
    funds = ["funds"] if "funds" in ranked else []
    table = ranked[[*CSV_COLUMNS, *funds]].astype({"awarded": int, "lottery": int})
    return safe_csv(table, ["id", "pool", *funds])


def offers_csv(offers: pd.DataFrame) -> bytes:
    """Each fund's winners and alternates."""
    table = offers[OFFER_COLUMNS].copy()
    for name in ("score", "amount"):
        table[name] = ["" if number is None else written(number) for number in table[name]]
    return safe_csv(table, ["id", "fund"])


def safe_csv(table: pd.DataFrame, texts: Iterable[str]) -> bytes:
    """Write a table, with an apostrophe before whatever could be taken for a formula in its columns of `texts`."""
    marked = {name: table[name].astype("string").str.replace(_FORMULA, "'", regex=True) for name in texts}
    return table.assign(**marked).to_csv(index=False, lineterminator="\r\n").encode()
