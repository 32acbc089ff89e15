"""From events to the present state. Nothing else interprets an event."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, assert_never

from scholarship_audit.casework.events import (
    MOVES,
    AppealOpened,
    AppealRead,
    AppealResolved,
    Attested,
    BackedUp,
    BackupNoted,
    ContactSet,
    Copied,
    Declined,
    Drafted,
    Entry,
    Event,
    Filed,
    Grounds,
    Kept,
    NoticesSent,
    NoticesWritten,
    Offered,
    Purged,
    Reasons,
    Redated,
    RequestAnswered,
    Requested,
    ReviewImported,
    ReviewSampled,
    Revoked,
    Sealed,
    StationerySet,
    Undone,
)
from scholarship_audit.casework.sealed import SealedRound
from scholarship_audit.casework.state import CERTIFICATE, Appeal, Move, MoveKind, Request, RoundState


def fold(sealed: SealedRound, entries: Sequence[Entry[Any]], now: datetime.datetime) -> RoundState:
    """Lay a round's events, oldest first, over what was decided. The first is its draft."""
    state = RoundState(round=sealed, now=now, entries=entries, drafted=entries[0], latest_step=entries[0].day)
    undos = [entry for entry in entries if isinstance(entry.event, Undone)]
    state.undone = {number: undo.number for undo in undos for number in undo.event.events}
    state.restricted = _restricted(state, entries)
    awards_changed = {entry.number for entry in entries if isinstance(entry.event, MOVES)}
    opened_on: dict[int, datetime.date] = {}
    for entry in entries:
        event: Event = entry.event
        state.appeals_opened += isinstance(event, AppealOpened)
        if move := _move_of(entry):
            state.past_moves.setdefault(move.applicant, []).append(move)
        if entry.number in state.undone:
            continue
        if move:
            state.moves.append(move)
            state.moved[move.applicant] = move
        match event:
            case Drafted():
                state.drafted = entry
                state.latest_step = entry.day
                # A purged draft may be run again. Of its files, only the certificate stays.
                state.purged = None
                state.files = event.files | {name: file for name, file in state.files.items() if name == CERTIFICATE}
            case Filed():
                state.files |= event.files
            case Sealed():
                state.sealed = entry
            case Purged():
                state.purged = entry
                state.last_purge = entry.number
            case NoticesWritten():
                state.batches.append(entry)
            case NoticesSent():
                sent = event.batches or [batch.number for batch in state.batches]
                state.sendings = dict.fromkeys(sent, entry) | state.sendings
            case ContactSet():
                state.contacts.append(entry)
            case StationerySet():
                state.stationeries.append(entry)
            case AppealOpened():
                opened_on[event.number] = entry.day_at(now)
                _open(state, entry)
            case AppealResolved():
                _resolve(state, entry, opened_on[event.number])
            case Declined():
                state.declined += event.awards or event.award
                state.money_moved += event.money or 0
            case Revoked():
                state.revoked += event.awards or 1
                state.money_moved += event.money or 0
            case Offered():
                state.offered += 1
                state.money_moved += event.money or 0
            case Kept():
                state.kept += event.awards or event.award
                state.money_moved += event.money or 0
            case Requested():
                _request(state, entry)
            case RequestAnswered():
                request = state.requests[event.request]
                state.requests[event.request] = replace(request, answered=event.sent or entry.day, days_left=None)
            case Redated():
                _redate(state, event)
            case ReviewSampled():
                state.samples.append(entry)
            case ReviewImported():
                state.reviews.append(entry)
            case Copied():
                state.copies.append(entry)
            case BackupNoted():
                state.backups.append(entry)
            case Undone() | AppealRead() | BackedUp() | Attested():
                pass
            case _:
                assert_never(event)
        _keep_time(state, entry, awards_changed)
    _excuse_untold(state, entries)
    return state


def _restricted(state: RoundState, entries: Sequence[Entry[Any]]) -> set[int]:
    """An undo does not make a disability anybody's business."""
    resolutions = (entry.event for entry in entries if isinstance(entry.event, AppealResolved))
    appeals = {event.number for event in resolutions if event.personal and event.personal.accommodation}
    openings = (entry for entry in entries if isinstance(entry.event, AppealOpened) and entry.event.number in appeals)
    return {number for opening in openings for number in state.events_of_appeal(opening)}


def _excuse_untold(state: RoundState, entries: Sequence[Entry[Any]]) -> None:
    """An appeal is not late by the deadline in a letter whose sending was undone."""
    once_sent: set[int] = set()
    for entry in entries:
        if isinstance(entry.event, NoticesSent):
            once_sent.update(entry.event.batches or (one.number for one in state.batches if one.number < entry.number))
    for appeal in [one for one in state.appeals_in_full.values() if one.late]:
        earlier = (one for one in state.batches if one.number in once_sent and one.number < appeal.opening)
        notices = [one.number for one in earlier if _notifies(one.event, appeal.applicant)]
        if notices and notices[-1] not in state.sendings:
            state.appeals_in_full[appeal.number] = replace(appeal, late=False)


def _notifies(batch: NoticesWritten, applicant: str | None) -> bool:
    own = batch.personal
    if not own or applicant in own.answered_only:
        return False
    return applicant in own.dates or (batch.all and applicant not in own.skipped)


def _keep_time(state: RoundState, entry: Entry[Event], awards_changed: set[int]) -> None:
    """The chain's order is surer than any clock: a decision is never older than the steps that led to it."""
    undoes_decision = isinstance(entry.event, Undone) and not awards_changed.isdisjoint(entry.event.events)
    is_decision = undoes_decision or isinstance(entry.event, Sealed | AppealResolved | Offered | Revoked)
    if is_decision or isinstance(entry.event, NoticesWritten | NoticesSent | AppealOpened | Declined):
        state.latest_step = max(state.latest_step, entry.day)
    if is_decision:
        state.last_decision = state.latest_step


def _open(state: RoundState, entry: Entry[AppealOpened]) -> None:
    event = entry.event
    given = event.personal or Grounds(grounds="", observations="", claimed={})
    state.appeals_in_full[event.number] = Appeal(
        round=state.round.name,
        number=event.number,
        opening=entry.number,
        received=event.received,
        due=event.due,
        late=event.late,
        opened_by=entry.by,
        misdated=entry.day_at(state.now) < (state.sealed or entry).day_at(state.now),
        applicant=entry.applicant,
        grounds=given.grounds,
        observations=given.observations,
        claimed=given.claimed,
        restricted=entry.number in state.restricted,
        days_left=(event.due - state.now.date()).days,
    )


def _resolve(state: RoundState, entry: Entry[AppealResolved], opened_on: datetime.date) -> None:
    event = entry.event
    given = event.personal or Reasons(reason="", observations="", accepted={})
    appeal = state.appeals_in_full[event.number]
    state.appeals_in_full[event.number] = replace(
        appeal,
        resolution=entry.number,
        outcome=event.outcome,
        resolved=entry.day,
        reviewer=entry.by,
        added=event.added,
        misdated=appeal.misdated or entry.day_at(state.now) < opened_on,
        observations="\n".join(filter(None, (appeal.observations, given.observations))),
        reason=given.reason,
        accepted=given.accepted,
        days_left=None,
    )
    state.added += event.added if event.awards is None else event.awards
    state.money_moved += event.money


def _request(state: RoundState, entry: Entry[Requested]) -> None:
    state.requests[entry.number] = Request(
        round=state.round.name,
        opening=entry.number,
        applicant=entry.applicant,
        received=entry.event.received,
        due=entry.event.due,
        days_left=(entry.event.due - state.now.date()).days,
    )


def _redate(state: RoundState, event: Redated) -> None:
    days_left = (event.due - state.now.date()).days
    if request := state.requests.get(event.opening):
        left = None if request.answered else days_left
        request = replace(request, received=event.received, due=event.due, days_left=left, redated=True)
        state.requests[event.opening] = request
        return
    appeal = next(one for one in state.appeals_in_full.values() if one.opening == event.opening)
    left = None if appeal.outcome else days_left
    appeal = replace(appeal, received=event.received, due=event.due, late=event.late, days_left=left, redated=True)
    state.appeals_in_full[appeal.number] = appeal


def _move_of(entry: Entry[Event]) -> Move | None:
    """None for an event that moved nobody, and for all once the round is purged."""
    event = entry.event
    kind: MoveKind
    match event:
        case AppealResolved():
            kind = "appeal"
            awards = int(event.added)
        case Declined():
            kind = "decline"
            awards = -event.award
        case Revoked():
            kind = "revocation"
            awards = -1
        case Offered():
            kind = "offer"
            awards = 1
        case Kept():
            kind = "kept"
            awards = int(event.award)
        case _:
            return None
    if not (entry.applicant and event.personal and (standing := event.personal.standing)):
        return None
    return Move(
        number=entry.number,
        kind=kind,
        on_request=isinstance(event, Offered) and event.on_request,
        reason=event.personal.reason if kind == "revocation" else "",
        day=entry.day,
        applicant=entry.applicant,
        standing=standing,
        awards=0 if standing.is_on_top else awards,
        funds=event.personal.funds,
    )


@dataclass(frozen=True)
class ProgrammeState:
    """The duties that stand `attested`, and the `backups` that version 0.1 noted in the chain."""

    attested: dict[str, Entry[Attested]]
    backups: list[Entry[BackedUp]]


def fold_programme(entries: Sequence[Entry[Any]]) -> ProgrammeState:
    """The present state of the events that belong to no round."""
    last = {entry.event.duty: entry for entry in entries if isinstance(entry.event, Attested)}
    return ProgrammeState(
        attested={duty: entry for duty, entry in last.items() if not entry.event.withdrawn},
        backups=[entry for entry in entries if isinstance(entry.event, BackedUp)],
    )
