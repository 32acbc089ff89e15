"""What results say of the files behind them: digests, likely doubles, what the guard left out, and totals."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from scholarship_audit.serial import OPTIONAL, Real

SourceRole = Literal["history", "applicants", "scores", "conflicts", "funds", "awards"]


@dataclass(frozen=True)
class Source:
    """A file that was read. `sha256` is of its bytes, or of a DataFrame's kept cells."""

    role: SourceRole
    file: str
    sha256: str
    rows: int


@dataclass(frozen=True)
class Conversion:
    """A year of a history whose `rows` of a column were brought from an `earlier` scale onto that of `today`.

    `round` is the value of the round column, or None where the file or sheet is the year.
    """

    column: str
    file: str
    round: str | None
    earlier: tuple[Decimal, Decimal]
    today: tuple[Decimal, Decimal]
    rows: int


Shared = Literal["both", "email", "name"]


@dataclass(frozen=True)
class Double:
    """Rows of a round's file, as a spreadsheet numbers them, and what they have in common.

    `sheets` has each row's sheet, where several were read.
    """

    rows: tuple[int, ...]
    shared: Shared
    sheets: Annotated[tuple[str, ...], OPTIONAL] = ()


@dataclass(frozen=True)
class Doubles:
    """How many likely doubles there are, and the first few. They name nobody, so they may outlive a purge."""

    count: int = 0
    first: tuple[Double, ...] = ()


@dataclass(frozen=True)
class Recognised:
    """Rows of the history that the rule decided in a sealed round: known by its name, or by their ids and values."""

    round: str
    by_name: int
    by_values: int


@dataclass(frozen=True)
class Guard:
    """Of the history's `rows`, `kept` are taken for people's decisions; `fingerprint` is one digest of all of those.

    `unchecked` names the rounds of the rule that the history could hold unnoticed: the record no longer has their
    applicants, or the history has no ids and the values alone do not tell people apart.
    """

    rows: int
    kept: int
    left_out: int
    recognised: tuple[Recognised, ...]
    unchecked: tuple[str, ...]
    fingerprint: str | None


@dataclass(frozen=True)
class Spread:
    """A group's values of `subject`, logged if the policy logs them. `column` and `group` are None for everyone."""

    column: str | None
    group: str | None
    subject: str
    logged: bool
    n: int
    mean: Real
    sd: Real
    kurtosis: Real


@dataclass(frozen=True)
class Mix:
    """How many of a group's `n` hold each of the category's levels that several applicants hold."""

    column: str | None
    group: str | None
    subject: str
    n: int
    counts: dict[str, int]


@dataclass(frozen=True)
class Profile:
    spreads: tuple[Spread, ...]
    mixes: tuple[Mix, ...]


@dataclass(frozen=True)
class Stray:
    """A number in a history that stands apart from the rest of its column. `Cohort.values` has a blank in its place."""

    file: str
    row: int
    column: str
    value: float
