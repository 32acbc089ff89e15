"""Access requests: when each came, when its answer is due, and whether it was given."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.events import RequestAnswered
from scholarship_audit.casework.receipts import new_request, open_request_of
from scholarship_audit.casework.state import Request
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_applicant, at_round, reread, standings_in
from scholarship_audit.record.events import append
from scholarship_audit.record.rounds import all_rounds


@dataclass(frozen=True)
class Requests:
    """Some requests, and the policy of their (latest) round."""

    requests: tuple[Request, ...]
    policy: Policy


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


def close_request(applicant: str, *, home: Path, round_name: str | None = None, by: str | None = None) -> Requests:
    """Record that the answer was sent. Making an export informs nobody, but there must be one to send."""
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        if not (waiting := open_request_of(round_.state, person.id)):
            raise round_.refusal("no_open_request", person.id)
        exports = (entry for entry in round_.state.copies if entry.event.what == "export")
        if not any(entry.applicant == person.id and entry.day >= waiting.received for entry in exports):
            raise round_.refusal("nothing_exported", person.id)
        append(record, RequestAnswered(waiting.opening), by=by, round_name=round_.name, applicant=person.id)
        answered = reread(record, round_).state.requests[waiting.opening]
        return Requests((replace(answered, name=person.name),), round_.policy)


def list_requests(*, home: Path, round_name: str | None = None) -> Requests:
    """Open requests by their due dates, then the answered ones."""
    with at_round(home, round_name) as (record, named):
        found = [
            replace(request, name=standings_in(record, round_).name_of(request.applicant))
            for round_ in ([named] if round_name is not None else all_rounds(record))
            for request in round_.state.requests.values()
        ]
    return Requests(tuple(sorted(found, key=lambda one: (bool(one.answered), one.due))), named.policy)
