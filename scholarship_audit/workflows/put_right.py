"""Putting a slip right. Nothing is erased: each correction is an event of its own."""

import datetime
from collections.abc import Mapping
from pathlib import Path

from scholarship_audit.casework.consequence import GIVEN, Consent, Consequence
from scholarship_audit.casework.events import Contact, ContactSet, Entry, Event
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.receipts import redating
from scholarship_audit.casework.undo import latest_entry, undoing
from scholarship_audit.errors import refusal
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.record.access import at_applicant, at_either, at_round, standings_in
from scholarship_audit.record.plans import enact
from scholarship_audit.record.rounds import Round, all_rounds
from scholarship_audit.record.store import Record


def undo(
    applicant: str | None = None,
    *,
    home: Path,
    reason: str,
    event: int | None = None,
    keeps: Mapping[str, bool] | None = None,
    round_name: str | None = None,
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Undo an `event`, or else an applicant's latest. `keeps` says, by id, who keeps an award that this would take."""
    if applicant is None and event is None:
        raise refusal("undo_what")
    write = not consent.preview
    with at_either(home, applicant if event is None else None, round_name, write=write) as (record, round_, person):
        if event is not None:
            named = round_
            round_, slip = _holding(record, named, event)
            if round_name is not None and round_.number != named.number:
                raise named.refusal("event_of_other_round", round_.name, number=event)
            round_.require_people()
        standings = standings_in(record, round_)
        if person:
            slip = latest_entry(round_.state, person.id)
        if applicant is not None and standings.person(applicant).id != slip.applicant:
            raise round_.refusal("not_their_event", applicant, number=slip.number)
        choices = {standings.person(who).id: kept for who, kept in (keeps or {}).items()}
        return enact(record, standings, undoing(standings, slip, reason.strip(), choices), by=by, consent=consent)


def redate(
    applicant: str,
    *,
    home: Path,
    received: datetime.date,
    reason: str,
    event: int | None = None,
    round_name: str | None = None,
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Correct the day on which an appeal or an access request came: the one that an `event` opened, or the latest."""
    with at_applicant(home, applicant, round_name, write=not consent.preview) as (record, round_, person):
        due = jurisdiction_of(round_.policy).due_date(received)
        standings = standings_in(record, round_)
        corrected = redating(standings, person, event, received, due, reason.strip())
        return enact(record, standings, Plan(((person.id, corrected),)), by=by, consent=consent)


def set_contact(
    contact: str,
    *,
    home: Path,
    reason: str,
    round_name: str | None = None,
    by: str | None = None,
    consent: Consent = GIVEN,
) -> Consequence:
    """Have a round's letters give another contact from now on."""
    with at_round(home, round_name, write=not consent.preview, sealed=True) as (record, round_):
        given = Contact(text=" ".join(contact.split()), reason=reason.strip())
        if given.text in ("", round_.state.contact()):
            raise round_.refusal("same_contact")
        if not given.reason:
            raise round_.refusal("reason_needed")
        return enact(record, standings_in(record, round_), Plan(((None, ContactSet(given)),)), by=by, consent=consent)


def _holding(record: Record, named: Round, event: int) -> tuple[Round, Entry[Event]]:
    """Events are numbered across the rounds."""
    for round_ in all_rounds(record):
        for entry in round_.state.entries:
            if entry.number == event:
                return round_, entry
    raise named.refusal("not_undoable", str(event))
