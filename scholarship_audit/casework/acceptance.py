"""The date by which a letter asks that its offer be accepted."""

import datetime

from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.state import RoundState

# Further than this from its letter, the date is a slip.
MOST_DAYS = 365


def date_for(
    post: Post, person: Applicant | None, dated: datetime.date, given: datetime.date | None
) -> datetime.date | None:
    """The date to accept by in an applicant's next letter, which is `dated`, if it is about an award.

    A new offer has the date that is `given`, or that of the unsent letter which made it. An offer that was sent keeps
    its own, unless its letter is asked for again with another.
    """
    letters = [letter for letter in post.letters(person) if not letter.answer_only]
    if post.has_new_offer(person):
        is_rewritten = letters and not letters[-1].sending and letters[-1].news == post.news(person)
        return given or (letters[-1].accept_by if is_rewritten and post.stationery.asks_acceptance else None)
    if given and not post.owed(person):
        return given
    told = next((letter.accept_by for letter in reversed(letters) if letter.sending), None)
    return told if told and told >= dated else None


def check_acceptance(state: RoundState, accept_by: datetime.date, dated: datetime.date) -> None:
    """Refuse a date that leaves no time to accept, or that is years away."""
    earliest = max(dated, state.now.date())
    if accept_by <= earliest:
        raise state.round.refusal("accept_by_passed", accept_by.isoformat(), earliest=earliest)
    if (accept_by - earliest).days > MOST_DAYS:
        raise state.round.refusal("accept_by_too_far", accept_by.isoformat())
