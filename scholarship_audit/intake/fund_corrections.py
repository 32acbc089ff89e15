"""The funds sheet as the office means it: with the policy's corrections, and without the rows that are no funds."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from scholarship_audit.policy.model import Funds
from scholarship_audit.policy.names import level_key
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.numbers import is_number, parse_amount
from scholarship_audit.tables.table import Table


def as_meant(table: Table, funds: Funds) -> Table:
    """A correction holds only while its cell says what it said, so last year's never hides this year's figure."""
    names = table.cells(funds.name).keys_by_row()
    columns = dict(table.columns)
    for fund, headings in funds.corrections.items():
        for heading, changes in headings.items():
            for place in table.places(heading):
                columns[place] = _corrected(columns[place], names == level_key(fund), changes)
    total = _unlabelled_total(table, funds)
    kept = ~total & ~np.isin(names, [level_key(name) for name in funds.left_out])
    return replace(
        table,
        columns={place: cells.take(kept) for place, cells in columns.items()},
        rows=table.rows[kept],
        skipped=tuple(sorted([*table.skipped, *table.rows[total].tolist()])),
    )


def _corrected(cells: Cells, fund: Flags, changes: dict[str, str]) -> Cells:
    codes = cells.codes.copy()
    for number, written in enumerate(changes, len(cells.distinct)):
        codes[fund & cells.where([level_key(text) == level_key(written) for text in cells.texts])] = number
    return Cells(codes, [*cells.distinct, *changes.values()])


def _unlabelled_total(table: Table, funds: Funds) -> Flags:
    """Marks the last row if it has no name, and each of its figures is the sum of those above it."""
    total = np.zeros(len(table), dtype=bool)
    if len(table) < 3 or table.cells(funds.name).text(-1):
        return total
    figures = [table.cells(heading or "").by_row() for heading in (funds.amount, funds.awards, funds.money)]
    with suppress(ValueError):
        filled = [own for own in figures if own[-1]]
        total[-1] = all(parse_amount(own[-1]) == sum(map(parse_amount, filter(is_number, own[:-1]))) for own in filled)
    return total
