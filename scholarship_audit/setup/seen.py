"""What a column of a file holds. A bad cell must not shape any of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

import numpy as np

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.number_column import Numbers
from scholarship_audit.policy.names import fold, level_key
from scholarship_audit.setup.brackets import in_order
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.tables import limits
from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.numbers import NO, YES, means_blank
from scholarship_audit.wording.words import Words

ColumnRole = Literal[
    "id", "name", "email", "language", "round", "decision", "status", "group", "screen", "undecided", "unused"
]
Span = tuple[Decimal, Decimal]

FEW_LEVELS = 12
MANY_LEVELS = 50
# Written without a thousands separator.
_YEARS = range(1900, 2101)
_SHOWN = 8
# So many different numbers make a column one of numbers, even if half of its cells are words.
_MANY_NUMBERS = 6


@dataclass(frozen=True)
class Seen:
    """A column, and the `role` that it seems to have.

    `values` are its levels, commonest first. A number's `extremes` are its least and greatest; the `usual` ones leave
    out those that stand `apart`, which no guessed `range` may hold. A column with `readers` is not in the file: it is
    the mean of those that are. A `unique` one could serve as the id.
    """

    name: str
    role: ColumnRole
    kind: Literal["number", "category", "text", "empty"]
    values: tuple[str, ...] = ()
    extremes: Span | None = None
    usual: Span | None = None
    range: Span | None = None
    unique: bool = False
    readers: tuple[str, ...] = ()
    apart: tuple[float, ...] = ()

    def without_stretch(self) -> Self:
        """The column with no range, if the guess holds a number that stands apart. Intake then looks for those."""
        if self.range and any(self.range[0] <= value <= self.range[1] for value in self.apart):
            return replace(self, range=None)
        return self

    def in_words(self, words: Words) -> str:
        if self.readers:
            return words.say("The mean of {names:list}.", names=self.readers)
        is_worded = any(re.search(r"[^\W\d_]{2}", value) for value in self.values)
        if self.kind == "number" and self.extremes and not is_worded:
            low, high = self.extremes
            if low in _YEARS and high in _YEARS:
                return words.say("In the file: {low} to {high}.", low=int(low), high=int(high))
            return words.say("In the file: {low:exact} to {high:exact}.", low=low, high=high)
        values = ", ".join(self.values[:_SHOWN]) + ("…" if len(self.values) > _SHOWN else "")
        return words.say("In the file: {values}", values=values) if values else ""


def look_at(name: str, cells: Cells, numbers: Numbers, columns: Columns) -> Seen:
    counts = cells.counts
    filled = int(counts[[bool(text) for text in cells.texts]].sum())
    if not filled:
        return Seen(name, "unused", "empty")
    distinct = len(set(cells.texts) - {""})
    values: tuple[str, ...] = ()
    if distinct <= limits.GROUPS and (distinct <= FEW_LEVELS or distinct <= filled / 2):
        sizes = spell([columns.levels(name)])[0].value_counts().sort_values(ascending=False, kind="stable")
        values = tuple(map(str, sizes.index))
    unique = distinct >= 0.9 * len(cells.codes)
    read = numbers.values[cells.codes]
    read = read[~np.isnan(read)]
    unclear = sum(counts[i] for code, wrong in numbers.faults.items() if code != "not_a_number" for i in wrong)
    unreadable = counts[numbers.faults.get("not_a_number", [])].sum()
    answers = bool(values) and all(level_key(v) in YES | NO or means_blank(v) for v in values)
    is_varied = len(np.unique(read)) >= _MANY_NUMBERS or speaks_of(name, "quantity") or speaks_of(name, "score")
    is_number = len(read) + unclear > (0.99 if is_varied and not in_order(values) else 4) * unreadable
    if is_number and not (answers and not any(map(str.isdigit, values))):
        apart = stands_apart(read) | _above_a_gap(name, read)
        return Seen(
            name=name,
            role="undecided",
            kind="number",
            values=values,
            extremes=_span_of(read),
            usual=_span_of(read[~apart]),
            range=None if unclear or not len(read) else _range(name, read[~apart], cells, has_strays=bool(apart.any())),
            unique=unique,
            apart=tuple(np.unique(read[apart]).tolist()),
        ).without_stretch()
    dated = bool(re.match(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}", max(cells.texts)))
    short = values and max(map(len, values)) <= 80 and len(values) <= MANY_LEVELS and not dated
    if short and (len(values) < filled or answers):
        return Seen(name, "undecided" if len(values) > 1 else "unused", "category", values, unique=unique)
    return Seen(name, "unused", "text", values, unique=unique)


def _span_of(values: Floats) -> Span | None:
    return (Decimal(str(values.min())), Decimal(str(values.max()))) if len(values) else None


def widest(spans: Iterable[Span | None]) -> Span | None:
    ends = [end for span in spans for end in span or ()]
    return (min(ends), max(ends)) if ends else None


def round_number_above(value: float | Decimal) -> Decimal:
    return Decimal(next(m * 10**p for p in range(17) for m in (1, 2, 5) if m * 10**p >= value))


def _above_a_gap(name: str, values: Floats) -> Flags:
    """A score's few highest values, if they are half as much again as all the rest: 8.5 among grade points."""
    top = np.sort(values)[-(2 + len(values) // 10) :]
    gaps = np.flatnonzero((top[:-1] > 0) & (top[1:] > 1.5 * top[:-1]))
    if not (speaks_of(name, "score") and len(gaps) and len(np.unique(values)) >= _MANY_NUMBERS):
        return np.zeros(len(values), dtype=bool)
    return np.asarray(values > top[gaps[0]])


def _range(name: str, values: Floats, cells: Cells, *, has_strays: bool) -> Span | None:
    """Wide enough for next year's applicants, narrow enough to catch a lost decimal mark."""
    if values.min() < 0:
        return None
    # "Average /20" gives its scale, but "Average 2024/25" gives a school year.
    if out_of := re.search(r"(?:(?<!\d{4})(?<!\d{4} )/|\bsur |\bout of ) ?(\d+(?:[.,]\d+)?)\)?$", fold(name)):
        return Decimal(0), Decimal(out_of[1].replace(",", "."))
    usual = values[values <= 5 * max(np.quantile(values, 0.9, method="lower"), 1)].max()
    if np.quantile(values, 0.9) <= 100 and ("%" in name or any(text.endswith("%") for text in cells.texts[:20])):
        return Decimal(0), Decimal(100)
    scored = speaks_of(name, "score") or speaks_of(name, "reader") or set(np.unique(values)) == {0, 1}
    if has_strays and not scored:
        # With no scale to go by, the column's role is left to say whether they stop a run.
        return None
    return Decimal(0), round_number_above(usual if scored else 2 * values.max())
