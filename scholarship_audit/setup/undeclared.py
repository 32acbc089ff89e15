"""What past decisions seem to have that a policy does not declare. Either makes a fair committee look unfair."""

from collections.abc import Collection, Sequence

import numpy as np

from scholarship_audit.policy.names import heading_key
from scholarship_audit.setup.guess import SeenSheet, holds_years
from scholarship_audit.setup.seen import FEW_LEVELS
from scholarship_audit.setup.vocabulary import speaks_of


def year_column(sheets: Sequence[SeenSheet], in_use: Collection[str]) -> str | None:
    """A column that holds several years, if one is not `in_use`."""
    for column in (column for sheet in sheets for column in sheet.as_in_file):
        if holds_years(column) and len(column.values) > 1 and heading_key(column.name) not in map(heading_key, in_use):
            return column.name
    return None


def returning_column(sheets: Sequence[SeenSheet]) -> str | None:
    """A column of ids or addresses in which a twentieth of the rows, or more, repeat an earlier one."""
    for column in sheets[0].as_in_file if sheets else ():
        if column.role not in ("id", "email") and not speaks_of(column.name, "id"):
            continue
        texts = np.concatenate([cells.by_row() for sheet in sheets if (cells := sheet.table.column(column.name))])
        texts = texts[texts != ""]
        people = len(set(texts.tolist()))
        if max(FEW_LEVELS, len(texts) / 8) < people <= 0.95 * len(texts) and not speaks_of(column.name, "postal"):
            return column.name
    return None
