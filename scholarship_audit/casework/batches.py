"""Batches of letters: which to write, what has become of each, and whether it can have been sent."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from scholarship_audit.casework.acceptance import date_for
from scholarship_audit.casework.events import (
    MOVES,
    ContactSet,
    Entry,
    NoticesSent,
    NoticesWritten,
    Redated,
    StationerySet,
    Undone,
)
from scholarship_audit.casework.explanation import NOTIFIED
from scholarship_audit.casework.letters import Letter, Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal, RoundState

# Further ahead than this, a letter's date is a slip.
MOST_DAYS_AHEAD = 90
_NAMED = 10
_CHANGES = (*MOVES, ContactSet, NoticesSent, Redated, StationerySet, Undone)


@dataclass(frozen=True)
class Contents:
    """What a letter has besides the decision: its date, and the `answers` to appeals, which may be all its news.

    It `withdraws` the offer that a letter of that date made. If it is about an award, it may give a date to
    `accept_by`. A copy has the stationery of the batch that is its `original`.
    """

    date: datetime.date
    answers: tuple[Appeal, ...] = ()
    answer_only: bool = False
    withdraws: datetime.date | None = None
    accept_by: datetime.date | None = None
    original: int | None = None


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


def contents_for(
    post: Post, person: Applicant | None, date: datetime.date | None, accept_by: datetime.date | None = None
) -> Contents | None:
    """An applicant's next letter; None if there is nothing to tell. With no news and no `date`, it is a copy."""
    contents = _next_letter(post, person, date)
    if not contents or contents.answer_only or (person and post.news(person).status != "awarded"):
        return contents
    return replace(contents, accept_by=date_for(post, person, contents.date, accept_by))


def _next_letter(post: Post, person: Applicant | None, date: datetime.date | None) -> Contents | None:
    state = post.state
    today = state.now.date()
    decision = post.standings.decision(person) if person else None
    is_notified = decision is None or decision.status in NOTIFIED
    told = post.told(person)
    answers = post.unanswered(person)
    if not (is_notified or answers):
        return None
    withdraws = post.withdrawn_offer(person)
    if told and not date and not post.owed(person):
        given = post.answered_in(told)
        original = told.original or told.batch
        if given or not told.answer_only:
            return Contents(told.date, given, told.answer_only, withdraws, original=original)
        return Contents(_notified_on(post, person) or told.date, withdraws=withdraws, original=original)
    # Something that was recorded while the clock was fast must not post-date its letter.
    days = (decision and decision.amended, *(answer.resolved for answer in answers))
    dated = max([date or today, *(min(day, today) for day in days if day)])
    return Contents(dated, answers, bool(answers) and (not is_notified or post.knows(person)), withdraws)


def unsent_contents(post: Post, person: Applicant) -> Contents | None:
    """The letter that waits to be recorded as sent, if it is still true and has all that there is to tell."""
    if not (letter := post.ready(person)):
        return None
    if any(appeal.resolution not in letter.answers for appeal in post.unanswered(person)):
        return None
    return Contents(
        date=letter.date,
        answers=post.answered_in(letter),
        answer_only=letter.answer_only,
        withdraws=post.withdrawn_offer(person),
        accept_by=letter.accept_by,
        original=letter.original,
    )


def can_be_replaced(
    post: Post, folder: str, date: datetime.date, contact: str, accept_by: datetime.date | None
) -> bool:
    """Whether nothing that may have been mailed is lost, if everybody's letters are written into a folder."""
    state = post.state
    if not (batch := next((one for one in reversed(state.batches) if one.event.folder == folder), None)):
        return True
    if batch.number in state.sendings:
        return False
    own = batch.event.personal
    dates = {batch.event.date, *(own.dates.values() if own else ())}
    if min(dates) > state.now.date():
        return True
    if accept_by and not (own and set(own.accept_by.values()) == {accept_by}):
        return False
    is_changed = any(isinstance(entry.event, _CHANGES) for entry in state.entries if entry.number > batch.number)
    return dates == {date} and contact == post.contact and not is_changed


def batches_of(standings: Standings) -> list[Batch]:
    """The batch that each of a round's folders holds, oldest first."""
    post = Post(standings)
    return [_described(post, entry) for entry in _on_file(standings.state)]


def sending(
    standings: Standings, date: datetime.date, folder: str | None, *, before_change: bool = False
) -> tuple[NoticesSent, list[Letter]]:
    """The event that records the letters which were ready on a day as sent, and those letters.

    They must have been true at the end of that day; or, if they left `before_change`, at its start or when written.
    """
    state = standings.state
    round_ = standings.round
    state.require_since_seal(date)
    on_file = [one for one in _on_file(state) if folder in (None, one.event.folder, one.event.folder.split("/")[-1])]
    if not on_file:
        raise round_.refusal("nothing_written" if folder is None else "unknown_batch", folder)
    unsent = [one for one in on_file if one.number not in state.sendings]
    if before_change and folder is None:
        unsent = _only_outdated(standings, unsent)
    obstacle = round_.refusal("nothing_to_send")
    restyled = Post(standings).restyled
    sent: dict[int, list[Letter]] = {}
    for batch in unsent:
        ready, untrue = _on_the_day(standings, batch, date, before_change=before_change, reprints=folder is not None)
        place = batch.event.folder
        outdated = round_.refusal("letters_outdated", place, choices=_names(untrue) or ["—"])
        if before_change:
            outdated = round_.refusal("outdated_earlier", place, sent=date)
        elif batch.number in restyled:
            outdated = round_.refusal("stationery_outdated", place)
        elif None in untrue:
            outdated = round_.refusal("contact_outdated", place)
        if not ready:
            obstacle = outdated if untrue else obstacle
        elif date < (dated := max(letter.date for letter in ready)):
            obstacle = round_.refusal("sent_before_dated", place, dated=dated, sent=date)
        elif untrue:
            raise outdated
        else:
            _require_in_time(standings, _first_told(standings, batch, ready), date, place)
            sent[batch.number] = ready
    if not sent:
        raise obstacle
    return NoticesSent(date, tuple(sent)), [letter for letters in sent.values() for letter in letters]


def earliest_deadline(standings: Standings, letters: Iterable[Letter | Contents]) -> datetime.date | None:
    """None if none of the letters opens a time to appeal."""
    first = min((letter.date for letter in letters if not letter.answer_only), default=None)
    return first and first + datetime.timedelta(standings.policy.contact.appeal_days)


def _require_in_time(standings: Standings, letters: list[Letter], sent: datetime.date, folder: str) -> None:
    """Letters must leave while there is still time to appeal, and to accept."""
    if sent > (deadline := earliest_deadline(standings, letters) or sent):
        raise standings.round.refusal("sent_after_deadline", folder, deadline=deadline, sent=sent)
    if sent > (accept_by := min((letter.accept_by for letter in letters if letter.accept_by), default=sent)):
        raise standings.round.refusal("sent_after_accept_by", folder, accept_by=accept_by, sent=sent)


def _only_outdated(standings: Standings, unsent: list[Entry[NoticesWritten]]) -> list[Entry[NoticesWritten]]:
    """The one batch that can be meant by "sent before the change"."""
    post = Post(standings)
    outdated = [batch for batch in unsent if _sorted_out(post, batch)[1]]
    if len(outdated) > 1:
        raise standings.round.refusal("which_batch", choices=[one.event.folder.split("/")[-1] for one in outdated])
    if unsent and not outdated:
        raise standings.round.refusal("nothing_outdated")
    return outdated


def _on_the_day(
    standings: Standings, batch: Entry[NoticesWritten], date: datetime.date, *, before_change: bool, reprints: bool
) -> tuple[list[Letter], list[Applicant | None]]:
    """Sort a batch out as on a day. A letter was true if the record then said so, or would have without its slips."""
    state = standings.state
    last_days = [date, date - datetime.timedelta(1)] if before_change else [date]
    found = []
    for day, with_later_undos in product(last_days, (True, False)):
        by_then = max((entry.number for entry in state.entries if entry.day_at(state.now) <= day), default=0)
        then = standings.as_of(max(by_then, batch.number), with_later_undos=with_later_undos)
        ready, untrue = _sorted_out(Post(then), batch, reprints=reprints)
        if ready and not untrue:
            return ready, untrue
        found.append((ready, untrue))
    return found[0]


def _first_told(standings: Standings, batch: Entry[NoticesWritten], ready: list[Letter]) -> list[Letter]:
    """Without the copies that only correct the contact: their deadline was given in time."""
    post = Post(standings)
    letters = ((post.letter_in(batch, person), post.told(person)) for person in _addressees(post, batch))
    new = {one for one, told in letters if one and not (told and told.date == one.date and told.news.tells(one.news))}
    return [letter for letter in ready if letter in new]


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


def _sorted_out(
    post: Post, batch: Entry[NoticesWritten], *, reprints: bool = False
) -> tuple[list[Letter], list[Applicant | None]]:
    """A batch's letters that are ready to go, and the applicants whose letter in it is no longer true."""
    ready = []
    untrue = []
    for person in _addressees(post, batch):
        if not (letter := post.letter_in(batch, person)):
            continue
        if not post.holds(letter, person):
            untrue.append(person)
        elif letter == post.unsent(person, reprints=reprints):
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
    return [one.who for one in people if one][:_NAMED]
