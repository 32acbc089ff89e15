"""Access requests: when each came, when its answer is due, and whether it was given."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.receipts import answering, new_request
from scholarship_audit.casework.state import Request
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_applicant, at_round, reread, standings_in
from scholarship_audit.record.events import append
from scholarship_audit.record.rounds import Round, all_rounds
from scholarship_audit.record.store import Record


@dataclass(frozen=True)
class Requests:
    """Some requests, and the policy of their (latest) round.

    `dropped` has the openings of those whose applicant is no longer in a draft that was run again.
    """

    requests: tuple[Request, ...]
    policy: Policy
    dropped: frozenset[int] = frozenset()


def open_request(
    applicant: str,
    *,
    home: Path,
    round_name: str | None = None,
    received: datetime.date | None = None,
    by: str | None = None,
) -> Requests:
    """Record that an applicant asked for their data."""
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        received = received or clock.today()
        event = new_request(round_.state, person.id, received, jurisdiction_of(round_.policy).due_date(received))
        entry = append(record, event, by=by, round_name=round_.name, applicant=person.id)
        return Requests(
            (replace(reread(record, round_).state.requests[entry.number], name=person.name),), round_.policy
        )


def close_request(
    applicant: str,
    *,
    home: Path,
    round_name: str | None = None,
    sent: datetime.date | None = None,
    by: str | None = None,
) -> Requests:
    """Record that the answer was `sent`, by default today. Making an export informs nobody."""
    with at_round(home, round_name, write=True) as (record, named):
        rounds = [named] if round_name is not None else all_rounds(record)
        typed = applicant.strip().casefold()
        waiting = [(one, who) for one in rounds for who in _waiting_in(one) if who.casefold() == typed]
        if len(waiting) > 1 and round_name is None:
            raise named.refusal("several_rounds", applicant, choices=[one.name for one, _ in waiting])
        # A draft that was run again may no longer hold the applicant who asked.
        for round_, who in waiting:
            if not standings_in(record, round_).roll.find(who):
                return _close(record, round_, who, sent, by)
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        return _close(record, round_, person.id, sent, by)


def _waiting_in(round_: Round) -> list[str]:
    return [one.applicant for one in round_.state.requests.values() if one.applicant and not one.answered]


def _close(record: Record, round_: Round, applicant: str, sent: datetime.date | None, by: str | None) -> Requests:
    standings = standings_in(record, round_)
    event = answering(standings, applicant, sent or clock.today())
    append(record, event, by=by, round_name=round_.name, applicant=applicant)
    answered = reread(record, round_).state.requests[event.request]
    return Requests((replace(answered, name=standings.name_of(applicant)),), round_.policy)


def list_requests(*, home: Path, round_name: str | None = None) -> Requests:
    """Open requests by their due dates, then the answered ones."""
    with at_round(home, round_name) as (record, named):
        found = []
        dropped = set()
        for round_ in [named] if round_name is not None else all_rounds(record):
            standings = standings_in(record, round_)
            for request in round_.state.requests.values():
                found.append(replace(request, name=standings.name_of(request.applicant)))
                if request.applicant and not standings.roll.find(request.applicant):
                    dropped.add(request.opening)
    found.sort(key=lambda one: (bool(one.answered), one.due))
    return Requests(tuple(found), named.policy, frozenset(dropped))
