"""Each file's score from its readers: scores.csv, for programs."""

from pathlib import Path

import pandas as pd

from scholarship_audit.findings.readers import Studied
from scholarship_audit.report.workbooks.csv_lists import safe_csv

SCORES = "scores.csv"
COLUMNS = ["id", "reviews", "mean", "adjusted"]


def scores_table(studied: Studied | None) -> pd.DataFrame:
    """A row per file. With several criteria it is a row per file and `criterion`; with several years, `round` too."""
    if studied is None or not studied.files:
        return pd.DataFrame(columns=COLUMNS)
    facts = studied.cohort.facts
    ids = facts["id"] if "id" in facts else facts["row"].astype(str)
    tables = [files.assign(id=ids)[COLUMNS] for files in studied.files.values()]
    if "round" in facts and facts["round"].nunique() > 1:
        tables = [table.assign(round=facts["round"]) for table in tables]
    if len(tables) > 1:
        tables = [table.assign(criterion=name) for name, table in zip(studied.files, tables, strict=True)]
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def scores_csv(table: pd.DataFrame) -> bytes:
    """Write `scores_table`, with nothing in it that a spreadsheet would run."""
    return safe_csv(table, table.columns.difference(COLUMNS[1:]))


def is_scores_csv(path: Path) -> bool:
    """Whether a file is one that `scores_csv` wrote."""
    heading = ",".join(COLUMNS).encode()
    with path.open("rb") as file:
        return file.read(len(heading)) == heading
