"""Batches of letters: which to write, what has become of each, and whether it can have been sent."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from scholarship_audit.casework.events import Entry, NoticesSent, NoticesWritten
from scholarship_audit.casework.explanation import NOTIFIED, named
from scholarship_audit.casework.letters import Letter, Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal, RoundState

# Further ahead than this, a letter's date is a slip.
MOST_DAYS_AHEAD = 90
_NAMED = 10


@dataclass(frozen=True)
class Contents:
    """What a letter has besides the decision: its date, and the `answer` to an appeal, which may be all its news."""

    date: datetime.date
    answer: Appeal | None = None
    answer_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Batch:
    """So many letters in `folder`, which is from the programme's, dated from `first` to `last`.

    One that is `spare` only repeats what was sent, or has been written again. An `outdated` one has letters that are
    no longer true. `named` are some of its addressees, unless it is for `everybody`.
    """

    number: int
    folder: str
    applicants: int
    everybody: bool
    named: tuple[str, ...]
    first: datetime.date
    last: datetime.date
    state: Literal["sent", "ready", "outdated", "spare"]
    sending: Entry[NoticesSent] | None


def check_date(state: RoundState, date: datetime.date) -> None:
    """Refuse a date that no letter of this round can bear."""
    state.require_since_seal(date, past=False)
    if (date - state.now.date()).days > MOST_DAYS_AHEAD:
        raise state.round.refusal("date_too_far", date.isoformat(), days=MOST_DAYS_AHEAD)


def contents_for(post: Post, person: Applicant | None, date: datetime.date | None) -> Contents | None:
    """An applicant's next letter; None if there is nothing to tell. With no news and no `date`, it is a copy."""
    state = post.state
    today = state.now.date()
    decision = post.standings.decision(person) if person else None
    is_notified = decision is None or decision.status in NOTIFIED
    told = post.told(person)
    answer = post.unanswered(person)
    if not (is_notified or answer):
        return None
    if told and not date and not post.owed(person):
        given = next((one for one in state.appeals if told.answer and one.resolution == told.answer), None)
        if given or not told.answer_only:
            return Contents(told.date, given, told.answer_only)
        return Contents(_notified_on(post, person) or told.date)
    # Something that was recorded while the clock was fast must not post-date its letter.
    events = (min(day, today) for day in (decision and decision.amended, answer and answer.resolved) if day)
    return Contents(max([date or today, *events]), answer, bool(answer) and (not is_notified or post.knows(person)))


def batches_of(standings: Standings) -> list[Batch]:
    """The batch that each of a round's folders holds, oldest first."""
    post = Post(standings)
    return [_described(post, entry) for entry in _on_file(standings.state)]


def sending(standings: Standings, date: datetime.date, folder: str | None) -> tuple[NoticesSent, list[Letter]]:
    """The event that records the letters which were ready on a day as sent, and those letters."""
    state = standings.state
    round_ = standings.round
    state.require_since_seal(date)
    on_file = [one for one in _on_file(state) if folder in (None, one.event.folder, one.event.folder.split("/")[-1])]
    if not on_file:
        raise round_.refusal("nothing_written" if folder is None else "unknown_batch", folder)
    by_then = max((entry.number for entry in state.entries if entry.day_at(state.now) <= date), default=0)
    obstacle = round_.refusal("nothing_to_send")
    sent: dict[int, list[Letter]] = {}
    for batch in (one for one in on_file if one.number not in state.sendings):
        # A letter that was true when it left stays so, whatever has happened since.
        then = Post(standings.as_of(max(by_then, batch.number)))
        ready, untrue = _sorted_out(then, batch)
        place = batch.event.folder
        outdated = round_.refusal("letters_outdated", place, choices=_names(untrue) or ["—"])
        if None in untrue:
            outdated = round_.refusal("contact_outdated", place)
        if not ready:
            obstacle = outdated if untrue else obstacle
        elif date < (dated := max(letter.date for letter in ready)):
            obstacle = round_.refusal("sent_before_dated", place, dated=dated, sent=date)
        elif untrue:
            raise outdated
        elif date > (deadline := earliest_deadline(standings, ready) or date):
            raise round_.refusal("sent_after_deadline", place, deadline=deadline, sent=date)
        else:
            sent[batch.number] = ready
    if not sent:
        raise obstacle
    return NoticesSent(date, tuple(sent)), [letter for letters in sent.values() for letter in letters]


def earliest_deadline(standings: Standings, letters: Iterable[Letter | Contents]) -> datetime.date | None:
    """None if none of the letters opens a time to appeal."""
    first = min((letter.date for letter in letters if not letter.answer_only), default=None)
    return first and first + datetime.timedelta(standings.policy.contact.appeal_days)


def _notified_on(post: Post, person: Applicant | None) -> datetime.date | None:
    deadline = post.deadline(person)
    return deadline and deadline - datetime.timedelta(post.standings.policy.contact.appeal_days)


def _on_file(state: RoundState) -> list[Entry[NoticesWritten]]:
    """A folder holds the last batch that was written into it."""
    last = {entry.event.folder: entry for entry in state.batches if entry.event.personal}
    return sorted(last.values(), key=lambda entry: entry.number)


def _addressees(post: Post, batch: Entry[NoticesWritten]) -> list[Applicant | None]:
    if batch.event.all or not batch.event.personal:
        return post.everybody
    return [post.apart[who] for who in batch.event.personal.dates]


def _sorted_out(post: Post, batch: Entry[NoticesWritten]) -> tuple[list[Letter], list[Applicant | None]]:
    """A batch's letters that are ready to go, and the applicants whose letter in it is no longer true."""
    ready = []
    untrue = []
    for person in _addressees(post, batch):
        if not (letter := post.letter_in(batch, person)):
            continue
        if not post.holds(letter, person):
            untrue.append(person)
        elif letter == post.unsent(person):
            ready.append(letter)
    return ready, untrue


def _described(post: Post, batch: Entry[NoticesWritten]) -> Batch:
    event = batch.event
    people = _addressees(post, batch)
    dates = [letter.date for person in people if (letter := post.letter_in(batch, person))] or [event.date]
    sent = post.state.sendings.get(batch.number)
    ready, untrue = ([], []) if sent else _sorted_out(post, batch)
    return Batch(
        number=batch.number,
        folder=event.folder,
        applicants=event.applicants,
        everybody=event.all,
        named=() if event.all else tuple(_names(people)),
        first=min(dates),
        last=max(dates),
        state="sent" if sent else "outdated" if untrue else "ready" if ready else "spare",
        sending=sent,
    )


def _names(people: list[Applicant | None]) -> list[str]:
    return [named(one.id, one.name) for one in people if one][:_NAMED]
