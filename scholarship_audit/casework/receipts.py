"""Access requests, and the day on which a request or an appeal came in."""

import datetime

from scholarship_audit.casework.events import Redated, RequestAnswered, Requested, Why
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal, Request, RoundState

# A request may come before the seal, but one that is older than this has a mistyped year.
_OLDEST_REQUEST = datetime.timedelta(days=300)


def open_request_of(state: RoundState, applicant: str) -> Request | None:
    return next((one for one in state.requests.values() if one.applicant == applicant and not one.answered), None)


def new_request(state: RoundState, applicant: str, received: datetime.date, due: datetime.date) -> Requested:
    if open_request_of(state, applicant):
        raise state.round.refusal("request_already_open", applicant)
    _check_request_date(state, received)
    return Requested(received=received, due=due)


def answering(standings: Standings, applicant: str, sent: datetime.date) -> RequestAnswered:
    """The event that closes a request. There must have been an export, unless the round no longer has the applicant."""
    state = standings.state
    today = state.now.date()
    if not (request := open_request_of(state, applicant)):
        raise state.round.refusal("no_open_request", applicant)
    if not request.received <= sent <= today:
        raise state.round.refusal("answer_out_of_time", sent.isoformat(), received=request.received, today=today)
    if standings.roll.find(applicant):
        exports = (entry for entry in state.copies if entry.event.what == "export" and entry.applicant == applicant)
        days = [entry.day for entry in exports if entry.day >= request.received]
        if not days:
            raise state.round.refusal("nothing_exported", applicant)
        if sent < min(*days, today):
            raise state.round.refusal("sent_before_export", sent.isoformat(), exported=min(days))
    return RequestAnswered(request=request.opening, sent=sent)


def is_late(standings: Standings, person: Applicant, received: datetime.date) -> bool:
    """Whether an appeal came after the deadline in a notice that was sent."""
    deadline = Post(standings).deadline(person, sent_only=True)
    return deadline is not None and received > deadline


def redating(
    standings: Standings,
    person: Applicant,
    opening: int | None,
    received: datetime.date,
    due: datetime.date,
    reason: str,
) -> Redated:
    """Correct the date of what the event `opening` recorded; by default, of the applicant's last appeal or request."""
    state = standings.state
    round_ = standings.round
    every: list[Appeal | Request] = [*state.appeals, *state.requests.values()]
    own = [one for one in every if one.applicant == person.id and opening in (None, one.opening)]
    if not own:
        raise round_.refusal("nothing_to_redate", person.id)
    if not reason:
        raise round_.refusal("reason_needed")
    found = max(own, key=lambda one: one.opening)
    if received == found.received:
        raise round_.refusal("same_date", received.isoformat())
    if isinstance(found, Appeal):
        state.require_since_seal(received)
    else:
        _check_request_date(state, received)
    recorded = next(entry for entry in state.entries if entry.number == found.opening).day_at(state.now)
    # Otherwise a late answer could be made to look timely.
    if received > recorded >= state.earliest_day:
        raise round_.refusal("received_after_recorded", received.isoformat(), recorded=recorded)
    if isinstance(found, Request) and found.answered and received > found.answered:
        raise round_.refusal("received_after_answer", received.isoformat(), answered=found.answered)
    late = isinstance(found, Appeal) and is_late(standings.as_of(found.opening), person, received)
    return Redated(opening=found.opening, received=received, due=due, late=late, personal=Why(reason))


def _check_request_date(state: RoundState, received: datetime.date) -> None:
    today = state.now.date()
    if not min(state.earliest_day, today) - _OLDEST_REQUEST <= received <= today:
        raise state.round.refusal("request_date", received.isoformat(), today=today)
