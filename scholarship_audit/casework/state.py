"""The present state of a round, which every list, letter, total and page after the seal reads."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from scholarship_audit.award.allocator import money_for
from scholarship_audit.award.corrections import Corrections
from scholarship_audit.casework.events import (
    AppealOpened,
    AppealResolved,
    BackupNoted,
    ContactSet,
    Copied,
    Drafted,
    Entry,
    Event,
    NoticesSent,
    NoticesWritten,
    Outcome,
    Purged,
    Redated,
    ReviewImported,
    ReviewSampled,
    Sealed,
    Standing,
    StationerySet,
    Undone,
)
from scholarship_audit.casework.sealed import SealedRound
from scholarship_audit.casework.stationery import PLAIN, Stationery
from scholarship_audit.clock import months_after
from scholarship_audit.results.current import BudgetTotals

CERTIFICATE = "purge-certificate.pdf"
MoveKind = Literal["appeal", "decline", "revocation", "offer", "kept"]


@dataclass(frozen=True, kw_only=True)
class Appeal:
    """`late` came after the deadline in the notices; `added` gave an award. A purge blanks what is personal.

    The texts of an appeal that was ever upheld as an accommodation are `restricted`: blank unless they were asked for.
    `days_left` is negative once an open one is overdue.
    It is `misdated` if a step of it is stamped before the seal or the step that it follows, and `redated` if its date
    of receipt was corrected. `opening` and `resolution` are the numbers of its events.
    """

    round: str
    number: int
    opening: int
    resolution: int | None = None
    redated: bool = False
    received: datetime.date
    due: datetime.date
    late: bool
    opened_by: str
    outcome: Outcome | None = None
    resolved: datetime.date | None = None
    reviewer: str | None = None
    added: bool = False
    misdated: bool = False
    applicant: str | None = None
    name: str = ""
    grounds: str = ""
    observations: str = ""
    reason: str = ""
    claimed: Corrections = field(default_factory=dict)
    accepted: Corrections = field(default_factory=dict)
    restricted: bool = False
    days_left: int | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    """An access request, which the event `opening` recorded. `days_left` is as an appeal's."""

    round: str
    opening: int
    applicant: str | None
    name: str = ""
    received: datetime.date
    due: datetime.date
    redated: bool = False
    answered: datetime.date | None = None
    days_left: int | None = None


@dataclass(frozen=True, kw_only=True)
class Move:
    """An event that changed where an applicant stands. It added one to the budget's `awards`, took one, or neither.

    Of many `funds`, it concerned those named.
    """

    number: int
    kind: MoveKind
    on_request: bool
    reason: str
    day: datetime.date
    applicant: str
    standing: Standing
    awards: int
    funds: tuple[str, ...]


@dataclass
class RoundState:
    """Where a round stands `now`. Only `fold` changes one.

    `files` has the digest of each file that the round should have. `moves` are oldest first, and `moved` has each
    applicant's last. Nothing counts an event that is `undone`, which gives the number of the undo; but each applicant's
    `past_moves` has those too, since letters told of them. `sendings` gives each batch that was sent its sending.
    `restricted` has the events whose texts are about an accommodation, undone or not.
    """

    round: SealedRound
    now: datetime.datetime
    entries: Sequence[Entry[Event]]
    drafted: Entry[Drafted]
    latest_step: datetime.date
    last_decision: datetime.date | None = None
    sealed: Entry[Sealed] | None = None
    purged: Entry[Purged] | None = None
    last_purge: int = 0
    files: dict[str, str] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    moved: dict[str, Move] = field(default_factory=dict)
    past_moves: dict[str, list[Move]] = field(default_factory=dict)
    undone: dict[int, int] = field(default_factory=dict)
    restricted: set[int] = field(default_factory=set)
    added: int = 0
    declined: int = 0
    revoked: int = 0
    offered: int = 0
    kept: int = 0
    money_moved: Decimal = Decimal(0)
    appeals_in_full: dict[int, Appeal] = field(default_factory=dict)
    appeals_opened: int = 0
    requests: dict[int, Request] = field(default_factory=dict)
    contacts: list[Entry[ContactSet]] = field(default_factory=list)
    stationeries: list[Entry[StationerySet]] = field(default_factory=list)
    batches: list[Entry[NoticesWritten]] = field(default_factory=list)
    sendings: dict[int, Entry[NoticesSent]] = field(default_factory=dict)
    samples: list[Entry[ReviewSampled]] = field(default_factory=list)
    reviews: list[Entry[ReviewImported]] = field(default_factory=list)
    copies: list[Entry[Copied]] = field(default_factory=list)
    backups: list[Entry[BackupNoted]] = field(default_factory=list)

    @property
    def appeals(self) -> list[Appeal]:
        """In the order of their numbers, which start at 1, and without the texts that are restricted."""
        found = self.appeals_in_full.values()
        return [replace(one, grounds="", observations="", reason="") if one.restricted else one for one in found]

    @property
    def open_appeals(self) -> list[Appeal]:
        return [appeal for appeal in self.appeals if not appeal.outcome]

    @property
    def budget(self) -> BudgetTotals:
        allocation = self.round.allocation
        funds = allocation.funds
        sealed = funds.awards if funds else allocation.awarded
        places = allocation.places
        money = money_for(self.round.policy.budget)
        if funds and (sheet := self.round.policy.funds):
            places = funds.places if sheet.has_places else None
            money = sum((fund.terms.most for fund in funds.funds), Decimal(0))
        return BudgetTotals(
            sealed=sealed,
            added=self.added,
            declined=self.declined,
            revoked=self.revoked,
            offered=self.offered,
            kept=self.kept,
            awarded=sealed + self.added + self.offered + self.kept - self.declined - self.revoked,
            places=places,
            spent_as_sealed=allocation.spent,
            spent=None if allocation.spent is None else allocation.spent + self.money_moved,
            money=money,
        )

    @property
    def purge_date(self) -> datetime.date:
        """The end of the retention period, counted from the last decision about anybody. A draft decided nothing."""
        if self.last_decision is None:
            return min(self.drafted.day, self.now.date())
        return months_after(self.last_decision, self.round.policy.privacy.retention_months)

    @property
    def earliest_day(self) -> datetime.date:
        """The first day on which anything can have followed the seal.

        A seal that is dated after today shows that a clock was wrong, and then says nothing of when it was made.
        """
        seal = self.sealed or self.drafted
        if seal.day_at(self.now) > self.now.date():
            return self.now.date() - datetime.timedelta(days=365)
        return min(seal.day, seal.day_at(self.now))

    def require_since_seal(self, day: datetime.date, *, past: bool = True) -> None:
        """Refuse a date from before the seal; and one to come, for something that is `past`."""
        today = self.now.date()
        if self.sealed and (day < self.earliest_day or (past and day > today)):
            raise self.round.refusal("date_out_of_time", day.isoformat(), sealed=self.sealed.day, today=today)

    def contact(self, before: float = math.inf) -> str:
        """What letters give in place of the policy's contact, if anything does: now, or before an event."""
        events = (entry.event for entry in reversed(self.entries) if self.stood(entry.number, before))
        return next((event.personal.text for event in events if isinstance(event, ContactSet) and event.personal), "")

    def stationery(self, before: float = math.inf) -> Stationery:
        """The office's letterhead, signature and wording: now, or before an event."""
        events = (entry.event for entry in reversed(self.entries) if self.stood(entry.number, before))
        return next((event.stationery for event in events if isinstance(event, StationerySet)), PLAIN)

    @property
    def stationery_from(self) -> str:
        """The round that the stationery was carried over from, until somebody records this round's own."""
        return self.stationeries[-1].event.carried_from if self.stationeries else ""

    def revocation_reason(self, applicant: str, at: float = math.inf, *, fund: str | None = None) -> str:
        """That of an applicant's last revocation which stands, of any award or of one `fund`: now, or at an event."""
        moves = (move for move in reversed(self.past_moves.get(applicant, ())) if move.kind == "revocation")
        concerned = (move for move in moves if fund is None or fund in move.funds)
        return next((move.reason for move in concerned if self.stood(move.number, at)), "")

    def events_of_appeal(self, opening: Entry[AppealOpened]) -> set[int]:
        """An appeal's opening, its resolutions and corrected dates, and whatever undid any of those."""
        found = {opening.number}
        for entry in self.entries:
            match entry.event:
                case AppealResolved(number=opening.event.number) | Redated(opening=opening.number):
                    found.add(entry.number)
                case Undone(events=events) if found.intersection(events):
                    found.add(entry.number)
        return found

    def stood(self, number: int, at: float = math.inf) -> bool:
        """Whether an event counts: now, or as things were at another."""
        return number < at and (number not in self.undone or self.undone[number] > at)
