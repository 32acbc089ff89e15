"""A file with all of its sheets, and which of them could hold the applicants."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.names import fold
from scholarship_audit.setup.fund_guess import holds_funds
from scholarship_audit.setup.guess import SeenSheet, survey
from scholarship_audit.setup.review_guess import holds_reviews
from scholarship_audit.tables.table import read_table

Source = str | PathLike[str]


@dataclass(frozen=True)
class Book:
    """`sheets` are those with any rows. A text file has one."""

    source: Source
    sheets: tuple[SeenSheet, ...] = field(repr=False)

    @property
    def name(self) -> str:
        return Path(self.source).name

    @cached_property
    def of_reviews(self) -> list[SeenSheet]:
        """The sheets that have a row per review."""
        return [sheet for sheet in self.sheets if holds_reviews(sheet)]

    @cached_property
    def of_funds(self) -> list[SeenSheet]:
        """The visible sheets that have a row per fund."""
        return [sheet for sheet in self.sheets if not sheet.table.hidden and holds_funds(sheet)]

    def reviews(self, name: str | None) -> SeenSheet:
        """The sheet of a scores file: the one that is named, or else the first that has reviews."""
        return (self._named(name) or self.of_reviews or [self.best(())])[0]

    def funds(self, name: str | None) -> SeenSheet:
        """The same for funds."""
        return (self._named(name) or self.of_funds or [self.best(())])[0]

    def _named(self, name: str | None) -> list[SeenSheet]:
        return [sheet for sheet in self.sheets if name and fold(sheet.table.sheet or "") == fold(name)]

    def best(self, wanted: Collection[str]) -> SeenSheet:
        """The visible sheet with most of the `wanted` columns, and then the largest. Reviews come last."""

        def fit(sheet: SeenSheet) -> tuple[bool, bool, int, int]:
            found = sum(bool(sheet.under(name)) for name in wanted)
            is_other = all(sheet is not one for one in self.of_reviews)
            return not sheet.table.hidden, is_other, found, len(sheet.table) * len(sheet.columns)

        return max(self.sheets, key=fit)

    def likely(self, wanted: Collection[str]) -> list[SeenSheet]:
        """That one, and every visible sheet that has half of its headings or of those `wanted`, or a column of ids."""
        best = self.best(wanted)

        def is_like(sheet: SeenSheet) -> bool:
            shared = sum(bool(sheet.under(column.name)) for column in best.as_in_file)
            has_people = len(sheet.columns) > 2 and any(column.role == "id" for column in sheet.columns)
            has_wanted = 0 < len(wanted) <= 2 * sum(bool(sheet.under(name)) for name in wanted)
            return not sheet.table.hidden and (2 * shared >= len(best.as_in_file) or has_people or has_wanted)

        return [sheet for sheet in self.sheets if sheet is best or is_like(sheet)]

    def chosen(self, names: Collection[str], wanted: Collection[str]) -> list[SeenSheet]:
        named = [sheet for sheet in self.sheets if fold(sheet.table.sheet or "") in map(fold, names)]
        return named or [self.best(wanted)]


def open_book(source: Source) -> Book:
    """Read every sheet of a file. Raises InputError if none has a row."""
    largest = read_table(source)
    tables = []
    for name in largest.sheets or [None]:
        # Instructions and charts are no tables.
        with suppress(InputError):
            tables.append(largest if name == largest.sheet else read_table(source, sheet=name))
    if not any(map(len, tables)):
        raise refusal("no_rows", file=largest.file)
    return Book(source, tuple(survey(table) for table in tables if len(table)))
