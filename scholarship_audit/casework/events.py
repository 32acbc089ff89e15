"""All that can happen to a round or a programme, as types.

An event's `personal` part is kept apart from the chain, and is None once its round is purged. The rest is kept for
good, and holds nothing about an applicant.
"""

import datetime
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, TypeVar, final

from pydantic import Field

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.fund import Terms
from scholarship_audit.casework.explanation import FundAward, Status, Via
from scholarship_audit.casework.stationery import Signature, Stationery
from scholarship_audit.policy.rule import Exact
from scholarship_audit.results.current import AppealCounts, FundCounts
from scholarship_audit.results.review import Review
from scholarship_audit.serial import OPTIONAL

# "corrected": the applicant's values were put right, and the decision stands.
Outcome = Literal["upheld", "corrected", "dismissed", "withdrawn"]
# What the reviewer decides. Under "corrected" they accept the values, and the rule says whether these win.
Ruling = Literal["corrected", "upheld", "accommodation", "dismissed", "withdrawn"]
Handout = Literal["letter", "export", "review", "list", "notices", "donors"]
# With many funds, one event may be about several awards, and says how many.
_WITH_FUNDS = Field(exclude_if=lambda awards: awards is None)


@dataclass(frozen=True, kw_only=True)
class Standing:
    """Where an applicant stands. `extra` is the part of `amount` that was given on top of the budget.

    An award on appeal, or a kept one, is `budgeted` if it takes a place or money that the alternates could have had.

    With many funds, they hold `funds`, in the order in which those came, and are `waiting_for` others. They gave up the
    `declined`, and the `lost` were revoked. One who `has_left` did either for all funds, and is in line for none.
    """

    status: Status
    via: Via = "round"
    pool: str
    corrected: Corrections = field(default_factory=dict)
    score: Exact | None
    amount: Exact | None
    extra: Exact | None = None
    budgeted: Annotated[bool, OPTIONAL] = False
    funds: Annotated[tuple[FundAward, ...], OPTIONAL] = ()
    waiting_for: Annotated[tuple[str, ...], OPTIONAL] = ()
    declined: Annotated[tuple[str, ...], OPTIONAL] = ()
    lost: Annotated[tuple[str, ...], OPTIONAL] = ()
    has_left: Annotated[bool, OPTIONAL] = False

    @property
    def held(self) -> dict[str, FundAward]:
        return {award.fund: award for award in self.funds}

    @property
    def is_on_top(self) -> bool:
        return self.via in ("appeal", "kept") and not self.budgeted

    @property
    def paid(self) -> Decimal:
        return self.amount if self.status == "awarded" and self.amount else Decimal(0)


@dataclass(frozen=True)
class Drafted:
    """Digests of the results and of the files; and all that decided them: every setting, and the allocator's terms."""

    document: str
    files: dict[str, str]
    settings: dict[str, Any] | None
    terms: Terms


@dataclass(frozen=True)
class Filed:
    """Digests of files that were made after the draft."""

    files: dict[str, str]


@dataclass(frozen=True)
class Sealed:
    """`draft` and `applicants` are digests. `reason` says why the round was sealed with checks at `acts`."""

    draft: str
    applicants: str
    adopted: bool
    acts: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Letters:
    """A batch's `files`, and the `dates` of those applicants' notices that differ from the batch's.

    A batch for everybody has `skipped` those who needed no letter. `answers` has the events that resolved the appeals
    which a letter answers. The letters to `answered_only` announce no decision, so they open no time to appeal.

    An offer may have a date to `accept_by`. Letters that are `copies` have the stationery of an earlier batch. In both,
    a blank id stands for all who are not in `dates`.
    """

    files: tuple[str, ...]
    dates: dict[str, datetime.date]
    skipped: Annotated[tuple[str, ...], OPTIONAL] = ()
    answers: Annotated[dict[str, tuple[int, ...]], OPTIONAL] = field(default_factory=dict)
    answered_only: Annotated[tuple[str, ...], OPTIONAL] = ()
    accept_by: Annotated[dict[str, datetime.date], OPTIONAL] = field(default_factory=dict)
    copies: Annotated[dict[str, int], OPTIONAL] = field(default_factory=dict)


@dataclass(frozen=True)
class NoticesWritten:
    date: datetime.date
    all: bool
    applicants: int
    folder: str
    personal: Letters | None


@dataclass(frozen=True)
class NoticesSent:
    """`batches` are the events that wrote them. Version 0.1 named none, and meant all."""

    date: datetime.date
    batches: Annotated[tuple[int, ...], OPTIONAL] = ()


@dataclass(frozen=True)
class Why:
    reason: str


@dataclass(frozen=True)
class Contact:
    text: str
    reason: str


@dataclass(frozen=True)
class ContactSet:
    """From now on, letters give this contact in place of the policy's."""

    personal: Contact | None


@dataclass(frozen=True, kw_only=True)
class StationerySet:
    """From now on, letters have this stationery, which may have been `carried_from` the round before.

    It is kept for good but for its signature, which is `personal` to whoever signs.
    """

    unsigned: Stationery
    carried_from: Annotated[str, OPTIONAL] = ""
    personal: Signature | None

    @classmethod
    def to(cls, stationery: Stationery, carried_from: str = "") -> "StationerySet":
        unsigned = replace(stationery, signature=None)
        return cls(unsigned=unsigned, carried_from=carried_from, personal=stationery.signature)

    @property
    def stationery(self) -> Stationery:
        return replace(self.unsigned, signature=self.personal)


@dataclass(frozen=True)
class Grounds:
    grounds: str
    observations: str
    claimed: Corrections


@dataclass(frozen=True)
class AppealOpened:
    """It is `late` if it came after the deadline in the notice."""

    number: int
    received: datetime.date
    due: datetime.date
    late: bool
    personal: Grounds | None


@dataclass(frozen=True)
class Reasons:
    """An appeal that was dismissed or withdrawn leaves no new `standing`.

    It gave awards from `funds`, which may have taken the place of others that they held: the `replaced`.
    """

    reason: str
    observations: str
    accepted: Corrections
    standing: Annotated[Standing | None, OPTIONAL] = None
    accommodation: bool = False
    funds: Annotated[tuple[str, ...], OPTIONAL] = ()
    replaced: Annotated[tuple[str, ...], OPTIONAL] = ()


@dataclass(frozen=True)
class AppealResolved:
    """Whether it `added` an award, and how much `money`. With many funds, they hold so many more `awards`, or fewer."""

    number: int
    outcome: Outcome
    added: bool
    money: Exact
    personal: Reasons | None
    awards: Annotated[int | None, _WITH_FUNDS] = None


@dataclass(frozen=True)
class AppealRead:
    """Somebody read an appeal's restricted texts."""


@dataclass(frozen=True)
class Requested:
    """An applicant asked for the data that is held on them."""

    received: datetime.date
    due: datetime.date


@dataclass(frozen=True)
class RequestAnswered:
    """The answer was `sent` on that day, or else on the day of this event."""

    request: int
    sent: Annotated[datetime.date | None, OPTIONAL] = None


@dataclass(frozen=True)
class Redated:
    """The appeal or request that the event `opening` recorded came on another day."""

    opening: int
    received: datetime.date
    due: datetime.date
    late: bool
    personal: Why | None


@dataclass(frozen=True)
class Moved:
    """`funds` are those whose awards the event gave or took; or, of an alternate, whose lists they left."""

    standing: Standing
    reason: Annotated[str, OPTIONAL] = ""
    funds: Annotated[tuple[str, ...], OPTIONAL] = ()


@dataclass(frozen=True)
class Declined:
    """By a winner, who frees an `award` and its `money`, as a negative sum; or by an alternate."""

    award: bool
    money: Exact | None
    personal: Moved | None
    awards: Annotated[int | None, _WITH_FUNDS] = None


@dataclass(frozen=True)
class Revoked:
    """An award was taken back. It frees its `money`, as a negative sum."""

    money: Exact | None
    personal: Moved | None
    awards: Annotated[int | None, _WITH_FUNDS] = None


@dataclass(frozen=True)
class Offered:
    """It was made `on_request`, or else followed from the event before it."""

    money: Exact | None
    personal: Moved | None
    on_request: Annotated[bool, OPTIONAL] = False


@dataclass(frozen=True)
class Undone:
    """These `events` no longer count: the one that was a slip, then what followed from it."""

    events: tuple[int, ...]
    personal: Why | None


@dataclass(frozen=True)
class Kept:
    """An applicant keeps the `award`, or the further `money`, that an undo would have taken."""

    award: bool
    money: Exact | None
    personal: Moved | None
    awards: Annotated[int | None, _WITH_FUNDS] = None


@dataclass(frozen=True)
class Sample:
    """`files` has each one's code, stratum and id. `sizes` gives each stratum's applicants."""

    files: dict[str, list[str | int]]
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class ReviewSampled:
    files: int
    personal: Sample | None


@dataclass(frozen=True)
class Answered:
    """A table split into its index of codes, its columns and its data: 1 to award, 0 not to, -1 no answer."""

    answers: dict[str, list[Any]]


@dataclass(frozen=True)
class ReviewImported(Review):
    drawn: int
    personal: Answered | None


@dataclass(frozen=True)
class Place:
    """Where a copy went: from the programme's folder if it lies there, else in full. None is a download."""

    path: str | None


@dataclass(frozen=True)
class Copied:
    what: Handout
    personal: Place | None


@dataclass(frozen=True)
class BackupNoted:
    """A backup holds this round."""

    personal: Place | None


@dataclass(frozen=True)
class Purged:
    """The fields of `results.purge.Purge`, and the appeals by group. Version 0.1 cleared no other round's `lists`.

    So many applicants were still `untold` of their decision. A round of many `funds` keeps its last count of people.
    """

    applicants: int
    groups: tuple[AppealCounts, ...]
    retained_until: datetime.date | None
    files: int
    unknown: int
    loose: int
    lists: tuple[str, ...] | None
    inputs: tuple[str, ...]
    backups: tuple[str | None, ...]
    untold: Annotated[int, OPTIONAL] = 0
    funds: Annotated[FundCounts | None, OPTIONAL] = None


@dataclass(frozen=True)
class BackedUp:
    """Version 0.1 kept the `paths` here, and not in each round."""

    paths: Annotated[tuple[str | None, ...], OPTIONAL] = ()


@dataclass(frozen=True, kw_only=True)
class Restored(BackedUp):
    files: tuple[str, ...]


@dataclass(frozen=True)
class Attested:
    duty: str
    note: str
    withdrawn: bool


Event = (
    Drafted | Filed | Sealed | Purged | NoticesWritten | NoticesSent | AppealOpened | AppealResolved | AppealRead
    | Declined | Offered | ReviewSampled | ReviewImported | Copied | BackupNoted | BackedUp | Restored | Attested
    | Revoked | Undone | Kept | Redated | ContactSet | Requested | RequestAnswered | StationerySet
)  # fmt: skip
# The events that can change where an applicant stands.
MOVES = (AppealResolved, Declined, Revoked, Offered, Kept)
# An event that is yet to be recorded, and whom it is about.
Step = tuple[str | None, Event]
Kind_co = TypeVar("Kind_co", bound=Event, covariant=True)


@final
@dataclass(frozen=True, kw_only=True)
class Entry(Generic[Kind_co]):
    """An event in the chain: who did it and when. One of the whole programme has no `round`."""

    number: int
    at: datetime.datetime
    by: str
    round: str | None
    applicant: str | None
    hash: str
    event: Kind_co

    @property
    def day(self) -> datetime.date:
        """By the clock of the computer that recorded it."""
        return self.at.date()

    @property
    def stamp(self) -> str:
        return self.at.isoformat()

    def day_at(self, now: datetime.datetime) -> datetime.date:
        """The day in another computer's time zone."""
        return self.at.astimezone(now.tzinfo).date()
