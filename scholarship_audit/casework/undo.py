"""Undoing an event, with the offers that would not have been made without it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from scholarship_audit.casework.events import (
    MOVES,
    AppealOpened,
    AppealResolved,
    ContactSet,
    Entry,
    Event,
    Kept,
    Moved,
    NoticesSent,
    Offered,
    Redated,
    RequestAnswered,
    Requested,
    Standing,
    StationerySet,
    Step,
    Undone,
    Why,
)
from scholarship_audit.casework.fund_undo import undoing_funds
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.offers import free, offers_to
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.reconsider import reconsider
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import RoundState

_UNDOABLE = (*MOVES, AppealOpened, NoticesSent, ContactSet, StationerySet, Redated, Requested, RequestAnswered)


def can_be_undone(state: RoundState, entry: Entry[Event]) -> bool:
    return isinstance(entry.event, _UNDOABLE) and entry.number not in state.undone and not state.purged


def latest_entry(state: RoundState, applicant: str) -> Entry[Event]:
    """The last thing that was recorded of an applicant, and can be undone."""
    for entry in reversed(state.entries):
        if entry.applicant == applicant and can_be_undone(state, entry):
            return entry
    raise state.round.refusal("nothing_to_undo", applicant)


def undoing(standings: Standings, slip: Entry[Event], reason: str, keeps: Mapping[str, bool]) -> Plan:
    """Take a slip out. Of those who would lose an award by that, `keeps` says who does not."""
    state = standings.state
    round_ = standings.round
    if not can_be_undone(state, slip):
        raise round_.refusal("already_undone" if slip.number in state.undone else "not_undoable", str(slip.number))
    if not reason:
        raise round_.refusal("reason_needed")
    void = [slip.number, *_parts_of(state, slip)]
    offers: dict[str, Offered] = {}
    if move := next((move for move in state.moves if move.number == slip.number), None):
        if standings.policy.funds:
            return undoing_funds(standings, move, reason, keeps)
        # Only for its refusal: which of the later offers go is worked out below.
        standings.with_later_offers(move)
        if move.kind not in ("offer", "kept"):
            found = reconsider(standings, move)
            if found.blocked:
                raise standings.undo_first(found.blocked)
            void += found.lapsed
            offers = found.due
    undo = slip.applicant, Undone(tuple(void), Why(reason))
    bare = standings.after([undo])
    offers = offers_to(bare, free(bare), map(bare.person, offers))
    after = bare.after(offers.items())
    touched = map(standings.person, dict.fromkeys(move.applicant for move in state.moves if move.number in void))
    losers = {one.id: one for one in touched if _loses(standings.of(one), after.of(one))}
    if stranger := next((who for who in keeps if who not in losers), None):
        raise round_.refusal("loses_nothing", stranger)
    kept: list[Step] = [
        (who, _award_kept(standings.of(one), bare.of(one))) for who, one in losers.items() if keeps.get(who)
    ]
    # Nobody gains by an undo what somebody else is to keep.
    settled = standings.after([undo, *kept])
    offers = offers_to(settled, free(settled), [settled.person(who) for who in offers if not keeps.get(who)])
    post = Post(standings)
    undecided = [who for who, one in losers.items() if who not in keeps and post.told_of_award(one)]
    return Plan((undo, *kept, *offers.items()), undecided=tuple(undecided))


def _parts_of(state: RoundState, slip: Entry[Event]) -> Iterator[int]:
    """The events that mean nothing without this one. Refuses where a reviewer's work would go with it."""
    for appeal in state.appeals:
        if appeal.opening == slip.number and appeal.resolution:
            raise state.round.refusal("undo_later_first", appeal.applicant, number=appeal.resolution)
        is_a_later_one = appeal.applicant == slip.applicant and appeal.opening > slip.number
        if is_a_later_one and isinstance(slip.event, AppealResolved):
            raise state.round.refusal("undo_later_first", appeal.applicant, number=appeal.resolution or appeal.opening)
    for request in state.requests.values() if isinstance(slip.event, RequestAnswered) else ():
        if request.applicant == slip.applicant and request.opening > slip.number:
            raise state.round.refusal("undo_later_first", request.applicant, number=request.opening)
    for entry in state.entries:
        match entry.event:
            case Redated(opening=slip.number) | RequestAnswered(request=slip.number) if state.stood(entry.number):
                yield entry.number


def _loses(now: Standing, after: Standing) -> bool:
    return now.status == "awarded" and (after.status != "awarded" or after.paid < now.paid)


def _award_kept(now: Standing, after: Standing) -> Kept:
    """The award stays as it is. All else about the applicant, such as a mistyped value, is undone."""
    money = now.paid - after.paid
    if after.status == "awarded":
        standing = replace(after, amount=now.amount, extra=(after.extra or Decimal(0)) + money)
        return Kept(award=False, money=money, personal=Moved(standing))
    standing = replace(now, via="kept", budgeted=not now.is_on_top, corrected=after.corrected, score=after.score)
    return Kept(award=True, money=money or None, personal=Moved(standing))
