"""What each column of a file seems to be for. What ought to count is never guessed."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scholarship_audit.intake.apart import stands_apart
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.number_column import Numbers, read_numbers
from scholarship_audit.policy.names import fold, heading_key, level_key
from scholarship_audit.setup.seen import FEW_LEVELS, ColumnRole, Seen, look_at, widest
from scholarship_audit.setup.vocabulary import speaks_of, usual_meaning
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.numbers import NO, YES
from scholarship_audit.tables.table import Table


@dataclass(frozen=True)
class SeenSheet:
    """One table and its columns. `ambiguous` is a number that needs the decimal mark, which others may show."""

    table: Table
    columns: tuple[Seen, ...]
    language: str
    ambiguous: str | None
    decimal: str | None

    def under(self, *names: str) -> Seen | None:
        """The column that goes by one of these names, be it a reader's."""
        headings = [self.table.header[place] for name in names for place in self.table.places(name)]
        return next((column for column in self.as_in_file if column.name in headings), None)

    def numbers(self, heading: str) -> Floats:
        """A column's number in each row; NaN where it has none."""
        cells = self.table.cells(heading)
        return read_numbers(cells, self.decimal, assume_point=self.table.writes_points).values[cells.codes]

    def keys(self, heading: str) -> Any:
        """A column's text in each row, whatever its case and accents."""
        return self.table.cells(heading).keys_by_row()

    @cached_property
    def as_in_file(self) -> list[Seen]:
        """With each reader's column in place of their mean."""
        return [
            replace(column, name=name, readers=(), extremes=None) if column.readers else column
            for column in self.columns
            for name in column.readers or (column.name,)
        ]

    @property
    def headings(self) -> list[str]:
        """From left to right."""
        return sorted((column.name for column in self.as_in_file), key=self.table.header.index)

    @property
    def has_decisions(self) -> bool:
        return any(column.role == "decision" and len(column.values) > 1 for column in self.columns)


def survey(table: Table) -> SeenSheet:
    """Look at every column of a table, and guess its role."""
    named = {table.header[place]: cells.sound for place, cells in table.columns.items()}
    single = {name: cells for name, cells in named.items() if len(table.places(name)) == 1}
    numbers = {name: read_numbers(cells, assume_point=table.writes_points) for name, cells in single.items()}
    marks = {mark for read in numbers.values() for mark in read.marks}
    decimal = marks.pop() if len(marks) == 1 else None
    doubtful = {name: cells[0] for name, read in numbers.items() if (cells := read.faults.get("ambiguous_number"))}
    numbers |= {name: read_numbers(single[name], decimal) for name in doubtful}
    levels = Columns(table, None)
    columns = [
        look_at(name, cells, numbers[name], levels) if name in single else Seen(name, "unused", "empty")
        for name, cells in named.items()
    ]
    french = sum(speaks_of(name, "french") or bool(re.search("[éèêàçô]", name.lower())) for name in named)
    return SeenSheet(
        table=table,
        columns=tuple(_with_readers(_with_roles(columns, single), numbers, single)),
        language="fr" if french > len(named) / 5 else "en",
        ambiguous=next((single[name].texts[index] for name, index in doubtful.items()), None),
        decimal=decimal,
    )


def _with_roles(columns: list[Seen], cells: dict[str, Cells]) -> list[Seen]:
    roles: dict[str, ColumnRole] = {}

    def give(role: ColumnRole, scores: list[float]) -> None:
        """To the first of the columns that suit it best."""
        free = [(score, c.name) for c, score in zip(columns, scores, strict=True) if c.name not in roles and score > 0]
        if best := max((pair for pair in free if pair[1] in cells), key=lambda pair: pair[0], default=None):
            roles[best[1]] = role

    give("email", [c.name in cells and _email_score(c, cells[c.name]) for c in columns])
    give("id", [c.name in cells and _id_score(c, cells[c.name], place) for place, c in enumerate(columns)])
    give("decision", list(map(_decision_score, columns)))
    give("status", list(map(_status_score, columns)))
    give("round", [_is_round(column) for column in columns])
    give("language", [speaks_of(c.name, "language") and _is_language(c) for c in columns])
    named = [replace(column, role=roles.get(column.name) or _other_role(column)) for column in columns]
    # A name is written given name first, and the first merit column is the unit of points.
    named = _first(named, "name", lambda column: speaks_of(column.name, "first_name"))
    return _first(named, "undecided", lambda column: column.kind == "number" and speaks_of(column.name, "score"))


def _first(columns: list[Seen], role: ColumnRole, leads: Callable[[Seen], bool]) -> list[Seen]:
    """Reorders the columns of one role among their own places."""
    ordered = iter(sorted((column for column in columns if column.role == role), key=leads, reverse=True))
    return [next(ordered) if column.role == role else column for column in columns]


def _email_score(column: Seen, cells: Cells) -> float:
    addresses = np.mean([bool(re.fullmatch(r"\S+@\S+\.\w+", text)) for text in cells.texts[:200]] or [False])
    return float(addresses > 0.5) * (1 + speaks_of(column.name, "email") - speaks_of(column.name, "institution") / 2)


def _id_score(column: Seen, cells: Cells, place: int) -> float:
    codes = all(re.fullmatch(r"(?=.*\d)[^\s.,]{1,40}|", text) for text in cells.texts[:200]) and column.kind != "empty"
    if speaks_of(column.name, "postal") or speaks_of(column.name, "private") or speaks_of(column.name, "score"):
        return 0
    if speaks_of(column.name, "id") and (column.unique or (codes and not column.values)):
        return 2 + column.unique + codes
    return float(column.unique and codes and (place == 0 or column.kind == "text"))


def _decision_score(column: Seen) -> float:
    if len(column.values) > FEW_LEVELS or (not column.values and column.kind != "empty"):
        return 0
    meanings = {usual_meaning(value) for value in column.values}
    worded = any(usual_meaning(v) in ("awarded", "refused") and level_key(v) not in YES | NO for v in column.values)
    headed = speaks_of(column.name, "decision") and (column.kind != "number" or None not in meanings)
    answered = "awarded" in meanings and (
        headed or worded or fold(column.name) in ("bourse", "award", "statut", "status")
    )
    return 2 * headed + 3 * worded + answered


def _status_score(column: Seen) -> float:
    meanings = {usual_meaning(value) for value in column.values}
    return float(len(column.values) <= FEW_LEVELS and bool(meanings & {"withdrawn", "ineligible"})) or (
        0.5 * (speaks_of(column.name, "status") and "active" in meanings)
    )


def _is_round(column: Seen) -> bool:
    return holds_years(column) and speaks_of(column.name, "round")


def holds_years(column: Seen) -> bool:
    years = bool(column.values) and all(re.search(r"(?<!\d)20\d\d(?!\d)", value) for value in column.values)
    return years and not speaks_of(column.name, "private")


def _is_language(column: Seen) -> bool:
    known = any(fold(value)[:2] in ("fr", "en", "an") for value in column.values)
    return known and not speaks_of(column.name, "mother_tongue")


def _other_role(column: Seen) -> ColumnRole:
    name = column.name
    if column.kind == "empty" or speaks_of(name, "after_decision") or _decision_score(column) >= 3:
        return "unused"
    if speaks_of(name, "postal"):
        return "screen" if column.values else "unused"
    if speaks_of(name, "group") and column.values and (column.kind != "number" or len(column.values) <= FEW_LEVELS):
        return "group"
    if speaks_of(name, "private") or (speaks_of(name, "id") and column.unique and not speaks_of(name, "score")):
        return "unused"
    personal = speaks_of(name, "first_name") or (speaks_of(name, "name") and len(name.split()) <= 4)
    if personal and column.kind != "number" and not speaks_of(name, "institution"):
        plainly = speaks_of(name, "first_name") or re.search(r"\b(nom|name|surname)\b", fold(name).replace("_", " "))
        return "name" if plainly or column.unique else column.role
    return column.role


def _with_readers(columns: list[Seen], numbers: dict[str, Numbers], cells: dict[str, Cells]) -> list[Seen]:
    """Columns such as "Reader 1" and "Reader 2" become one, their mean."""
    alike = defaultdict(list)
    for column in columns:
        if column.role == "undecided" and column.kind == "number" and speaks_of(column.name, "reader"):
            stem = re.sub(
                r"[\s_#-]*(?<![\d/])(?<!/ )(?<!sur )(\d\d?|(?<![^\s_])[A-E])(?![^\W_])", "", column.name, count=1
            )
            alike[stem.strip(" _-")].append(column)
    taken = {heading_key(column.name) for column in columns}
    for name, same in alike.items():
        if len(same) > 1 and heading_key(name) not in taken:
            span = max((reader.range for reader in same if reader.range), default=None)
            readers = tuple(reader.name for reader in same)
            scores = np.concatenate([numbers[reader].values[cells[reader].codes] for reader in readers])
            mean = Seen(
                name=name,
                role="undecided",
                kind="number",
                extremes=widest(reader.extremes for reader in same),
                usual=widest(reader.usual for reader in same),
                range=span,
                readers=readers,
                apart=tuple(np.unique(scores[stands_apart(scores)]).tolist()),
            ).without_stretch()
            columns = [mean if c is same[0] else c for c in columns if c not in same[1:]]
    return columns
