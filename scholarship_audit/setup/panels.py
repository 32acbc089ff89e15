"""Columns that look like ranks within panels. Taken as they stand, they favour whoever was in a small panel."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scholarship_audit.setup.guess import SeenSheet, holds_years
from scholarship_audit.setup.settings import Settings, get
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.stats.arrays import Floats

_FEWEST_RANKED = 8


def may_be_ranks(values: Floats) -> bool:
    """Several lists that start at 1 make that the commonest value, or nearly."""
    given = values[~np.isnan(values)]
    if len(given) < _FEWEST_RANKED or given.min() != 1 or (2 * given % 1).any():
        return False
    counts = np.unique(given, return_counts=True)[1]
    return bool(counts[0] > 1 and counts[0] >= 0.6 * counts.max())


def panel_of(sheet: SeenSheet, heading: str) -> str | None:
    """The column within whose values this one's numbers run from 1 to about the number of rows, if there is one."""
    ranks = pd.Series(sheet.numbers(heading))
    if not may_be_ranks(np.asarray(ranks, dtype=np.float64)):
        return None
    for name in sorted(_dividers(sheet, [heading]), key=lambda name: not speaks_of(name, "panel")):
        lists = ranks.groupby(sheet.keys(name)).agg(["min", "max", "count", "nunique"]).query("count > 0")
        size = lists["count"]
        fits = (lists["min"] <= 2) & (lists["max"] <= 1.3 * size + 1) & (lists["nunique"] >= 0.75 * size)
        if len(lists) > 1 and size.mean() >= 4 and size[fits].sum() >= 0.9 * size.sum():
            return name
    return None


def suggested_panel(setup: Setup, name: str) -> str | None:
    """For a column of the applicants, or for a criterion that readers rank."""
    sheets, headings = _ranked_in(setup, name)

    def find() -> str | None:
        own = ((sheet, seen) for sheet in sheets for one in headings if (seen := sheet.under(*setup.names(one))))
        return next(filter(None, (panel_of(sheet, seen.name) for sheet, seen in own if seen.kind == "number")), None)

    return setup.remembered(f"panel of {name}", (list(map(id, sheets)), list(map(setup.names, headings))), find)


def possible_panels(setup: Setup, name: str) -> list[str]:
    sheets, headings = _ranked_in(setup, name)
    return list(dict.fromkeys(one for sheet in sheets for one in _dividers(sheet, headings)))


def _ranked_in(setup: Setup, name: str) -> tuple[Sequence[SeenSheet], list[str]]:
    criterion: Settings = get(setup.settings, "merit", name) or {}
    if parts := list(criterion.get("scored", ())):
        return [setup.reviews] if setup.reviews and len(parts) == 1 else [], parts
    return setup.current, criterion.get("readers") or [name]


def _dividers(sheet: SeenSheet, but: Sequence[str]) -> list[str]:
    columns = (column for column in sheet.as_in_file if column.name not in but and not holds_years(column))
    return [column.name for column in columns if len(column.values) > 1]
