"""What the record knows when a new round is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.document import RoundDocument

# A group with fewer applicants than this in the last round is compared with the rounds before it too.
ENOUGH = 200
MOST_ROUNDS = 4


@dataclass(frozen=True)
class Corrected:
    """An applicant as an appeal left them. `values` has only the columns that were corrected."""

    id: str
    awarded: bool
    values: Mapping[str, float | str]


@dataclass(frozen=True)
class Decided:
    """The applicants of a sealed round that the rule decided, for as long as the record holds them.

    `values` has the round's merit and context columns as intake read them: a float or a level, None if blank. Each
    sequence has an item per applicant of the file, in the same order. A history may hold an applicant as they were
    sealed, or as they were `corrected`. Where severity was taken out, it holds the `plain` means instead.
    """

    round: str
    ids: Sequence[str]
    awarded: Sequence[bool]
    values: Mapping[str, Sequence[float | str | None]]
    corrected: Sequence[Corrected] = ()
    plain: Mapping[str, Sequence[float | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class People:
    """Who applied in a sealed round: their id, person, e-mail and name, and their groups, an item per applicant."""

    facts: Mapping[str, Sequence[str]]
    groups: Mapping[str, Sequence[str | None]]


@dataclass(frozen=True)
class Past:
    """`rounds` holds the results of the sealed rounds, oldest first, and `rule` the rule of the last of them.

    Only the guard reads `decided`, so it may be left empty for a round without a history. `people` are those of
    the last round that the record holds, where its groups were small enough to be pooled with the next.
    """

    rounds: tuple[RoundDocument, ...] = ()
    rule: Rule | None = None
    decided: tuple[Decided, ...] = ()
    people: People | None = None
