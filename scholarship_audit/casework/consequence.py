"""What a plan does, by name and in totals: shown before it is recorded, and again afterwards."""

import hashlib
from dataclasses import dataclass, field
from decimal import Decimal

from scholarship_audit.casework.batches import batches_of
from scholarship_audit.casework.events import MOVES
from scholarship_audit.casework.explanation import Decision, FundAward
from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.log import Logged, logged
from scholarship_audit.casework.plan import NoOffer, Plan
from scholarship_audit.casework.standings import Standings
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.current import BudgetTotals


@dataclass(frozen=True)
class Consent:
    """A `preview` records nothing. With a `digest`, only what that preview showed is recorded."""

    preview: bool = False
    digest: str | None = None


GIVEN = Consent()
PREVIEW = Consent(preview=True)


@dataclass(frozen=True)
class Shift:
    """One applicant, before and after.

    They then `need_letter`; and an `unsent_letter` to them, which was true, no longer is. They were `told` of an award,
    and it may be `undecided` whether they keep it.
    """

    before: Decision
    after: Decision
    need_letter: bool
    unsent_letter: bool
    told: bool
    undecided: bool

    @property
    def has_moved(self) -> bool:
        if self.gained or self.taken:
            return True
        return (self.before.status, self.before.amount) != (self.after.status, self.after.amount)

    @property
    def gained(self) -> tuple[FundAward, ...]:
        return _only_in(self.after, self.before)

    @property
    def taken(self) -> tuple[FundAward, ...]:
        return _only_in(self.before, self.after)

    @property
    def loses(self) -> bool:
        is_less = (self.after.amount or 0) < (self.before.amount or 0)
        return self.before.status == "awarded" and (self.after.status != "awarded" or is_less or bool(self.taken))


def _only_in(one: Decision, other: Decision) -> tuple[FundAward, ...]:
    held = {award.fund for award in other.funds}
    return tuple(award for award in one.funds if award.fund not in held)


@dataclass(frozen=True, kw_only=True)
class Consequence:
    """The events that are `added` and `undone`, the `shifts` of those concerned, and the budget `before` and after.

    A change of stationery `outdates_letters` that were ready to be sent. Funds that give an award by this may then be
    `overdrawn`, by so much. The rest is as in `Plan`.
    """

    policy: Policy = field(repr=False)
    round: str
    added: tuple[Logged, ...]
    undone: tuple[Logged, ...]
    shifts: tuple[Shift, ...]
    before: BudgetTotals
    budget: BudgetTotals
    no_offer: NoOffer | None
    would_not_win: bool
    in_doubt: tuple[str, ...]
    overdrawn: dict[str, Decimal]
    outdates_letters: bool

    @property
    def offers(self) -> tuple[Decision, ...]:
        if self.policy.funds:
            return tuple(shift.after for shift in self.shifts if any(one.via == "offer" for one in shift.gained))
        gains = (shift.after for shift in self.shifts if shift.has_moved and shift.before.status != "awarded")
        return tuple(one for one in gains if (one.status, one.via) == ("awarded", "offer"))

    @property
    def undecided(self) -> tuple[Decision, ...]:
        return tuple(shift.before for shift in self.shifts if shift.undecided)

    @property
    def digest(self) -> str:
        """Changes if anything does that somebody agreed to."""
        people = [
            (shift.after.id, shift.before.status, shift.after.status, shift.after.amount) for shift in self.shifts
        ]
        events = [one.event for one in self.added]
        return hashlib.sha256(repr((people, events, self.budget)).encode()).hexdigest()[:16]


def consequence(before: Standings, plan: Plan) -> Consequence:
    """Work out what a plan would do. Nothing is recorded."""
    after = before.after(plan.steps)
    known = len(before.state.entries)
    added = after.state.entries[known:]
    newly_undone = after.state.undone.keys() - before.state.undone.keys()
    undone = [entry for entry in before.state.entries if entry.number in newly_undone]
    decisions = (entry for entry in (*undone, *added) if isinstance(entry.event, MOVES))
    concerned = dict.fromkeys(entry.applicant for entry in decisions if entry.applicant)
    then = Post(before)
    now = Post(after)
    shifts = []
    for person in map(before.person, concerned):
        ready = then.ready(person)
        shift = Shift(
            before=before.decision(person),
            after=after.decision(person),
            need_letter=bool(now.owed(person)),
            unsent_letter=bool(ready and not now.holds(ready, person)),
            told=then.told_of_award(person, before.of(person).held.keys() - after.of(person).held.keys()),
            undecided=person.id in plan.undecided,
        )
        shifts.append(shift)
    return Consequence(
        policy=before.policy,
        round=before.round.name,
        added=tuple(logged(after, entry) for entry in added),
        undone=tuple(logged(before, entry) for entry in undone),
        shifts=tuple(shifts),
        before=before.state.budget,
        budget=after.state.budget,
        no_offer=plan.no_offer,
        would_not_win=plan.would_not_win,
        in_doubt=plan.in_doubt,
        overdrawn=_overdrawn(after, shifts),
        outdates_letters=then.stationery != now.stationery and bool(_ready(before) - _ready(after)),
    )


def _ready(standings: Standings) -> set[int]:
    return {batch.number for batch in batches_of(standings) if batch.state == "ready"}


def _overdrawn(after: Standings, shifts: list[Shift]) -> dict[str, Decimal]:
    """Of the funds that give an award by this, those that are then over their money, and by how much."""
    if not (giving := {award.fund for shift in shifts for award in shift.gained}):
        return {}
    return {fund: over for fund, over in FundBoard(after).overdrawn().items() if fund in giving}
