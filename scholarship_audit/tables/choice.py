"""Which sheet, or which separator, gives the table that is looked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.names import fold, heading_key, nearest
from scholarship_audit.problems import Problem
from scholarship_audit.tables import limits
from scholarship_audit.tables.grid import Grid, Header, Row, find_header

OtherNames = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Sought:
    """The columns that are `wanted`, those of them that are `needed`, and the `other_names` that each may have."""

    wanted: Collection[str]
    needed: Collection[str]
    other_names: OtherNames

    @cached_property
    def names(self) -> list[str]:
        return [one for name in self.wanted for one in self._names_of(name)]

    @cached_property
    def keys(self) -> set[str]:
        return set(map(heading_key, self.names))

    def count(self, names: Collection[str], header: Header) -> int:
        """How many of these columns a header has."""
        return sum(any(heading_key(one) in header.keys for one in self._names_of(name)) for name in names)

    def is_in(self, grid: Grid, header: Header) -> bool:
        """Whether a sheet has rows, and every column that is needed."""
        return bool(_body(grid, header)) and self.count(self.needed, header) == len(self.needed)

    def may_be_in(self, grid: Grid, header: Header) -> bool:
        """Whether a sheet has rows, and half of the columns: the others may have been renamed."""
        has_half = any(2 * self.count(names, header) >= len(names) for names in (self.needed, self.wanted))
        return bool(_body(grid, header)) and has_half and header.width >= len(self.needed) - 1

    def _names_of(self, name: str) -> tuple[str, ...]:
        return name, *self.other_names.get(name, ())


def named_sheets(names: list[str], sheet: str | None, file: str) -> list[str]:
    """The sheets to look at. One policy serves several files, so a workbook's only sheet may have any name."""
    if sheet is None and len(names) > limits.SHEETS:
        raise refusal("too_many_sheets", file=file, limit=limits.SHEETS)
    if sheet is None or len(names) == 1:
        return names
    if found := [name for name in names if fold(name) == fold(sheet)]:
        return found
    problem = Problem("sheet_missing", file, value=sheet, details={"choices": names}, suggestion=nearest(sheet, names))
    raise InputError([problem])


def best_grid(grids: list[Grid], sought: Sought, file: str) -> tuple[Grid, Header]:
    """The one with every needed column, a visible one first; else the one with most of them; else the largest."""
    found = [(grid, header) for grid in grids if (header := find_header(grid, sought.names))]
    if not found:
        raise refusal("file_empty", file=file)

    def fit(candidate: tuple[Grid, Header]) -> tuple[int, ...]:
        grid, header = candidate
        regular = sum(len(row) >= header.width for row in _body(grid, header)) * (header.width > 1)
        size = grid.height * header.width if grid.sheet else regular * header.width
        complete = sought.is_in(grid, header)
        return complete, complete and not grid.hidden, sought.count(sought.wanted, header), size

    best = max(found, key=fit)
    rivals = [grid.sheet for grid, header in found if fit((grid, header))[:2] == fit(best)[:2]]
    if best[0].sheet and sought.needed and fit(best)[0] and len(rivals) > 1:
        raise refusal("sheet_ambiguous", file=file, choices=rivals)
    return best


def _body(grid: Grid, header: Header) -> list[Row]:
    return [row for row in grid.top[header.index + 1 :] if any(row)]
