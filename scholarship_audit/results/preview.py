"""A round before it is run. It names applicants, so it is shown and never stored."""

from dataclasses import dataclass, field
from decimal import Decimal

from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.allocation import Allocation


@dataclass(frozen=True, kw_only=True)
class Example:
    id: str
    name: str
    pool: str
    rank: int
    score: Decimal
    amount: Decimal | None
    values: dict[str, float | str]


@dataclass(frozen=True, kw_only=True)
class ReviewsRead:
    """How a criterion's reviews were read. A file that has any has from `fewest` to `most`. `left_out` is by reason."""

    criterion: str
    reviews: int
    readers: int
    files: int
    fewest: int
    most: int
    left_out: dict[str, int]


@dataclass(frozen=True)
class LastRule:
    round: str
    policy: Policy
    rule: Rule
    funds: tuple[FundTerms, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SeverityShift:
    """Who would `gain` and who would `lose` one of the `awards`, were severity taken out: names by id, best first.

    `of_funds`, it is a matter of holding any award, and `awards` counts people.
    """

    measured: bool
    awards: int
    gain: dict[str, str]
    lose: dict[str, str]
    of_funds: bool = False


@dataclass(frozen=True, kw_only=True)
class FundsAhead:
    """By column, the values that funds ask for and that were `not_given`; and the columns whose limits are `off_scale`.

    Nobody would get more than `most_money`, or `most_awards`.
    """

    not_given: dict[str, list[str]]
    off_scale: tuple[str, ...]
    most_money: Decimal
    most_awards: int


@dataclass(frozen=True, kw_only=True)
class Preview:
    """`ruled_out` counts those who fail each condition. The applicants are those of the sealed round that it `repeats`.

    There is no `allocation` while the weights are still to be learned. With one come the `first` and the `final`
    winners, and those who are `next`. `stages` counts those who passed each.
    """

    policy: Policy
    applicants: int
    eligible: int
    ruled_out: dict[str, int]
    last: LastRule | None
    repeats: str | None
    favouring_the_rich: tuple[str, ...]
    allocation: Allocation | None = None
    first: tuple[Example, ...] = ()
    final: tuple[Example, ...] = ()
    next: tuple[Example, ...] = ()
    stages: dict[str, int] = field(default_factory=dict)
    shift: SeverityShift | None = None
    funds: FundsAhead | None = None
