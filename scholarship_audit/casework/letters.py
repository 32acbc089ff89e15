"""What each applicant was last told, and who still needs a letter.

Nearly everybody gets one letter and is never heard of again. They are dealt with as one, whose applicant is None.
"""

import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from scholarship_audit.casework.events import Entry, Letters, NoticesSent, NoticesWritten, Redated
from scholarship_audit.casework.explanation import NOTIFIED, Status, Via
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal
from scholarship_audit.casework.stationery import Stationery

# Why somebody needs a letter: they have had none; their decision is no longer the one they were told; or their appeal
# was resolved.
Owed = Literal["notice", "change", "answer"]

_NO_LETTERS = Letters(files=(), dates={})


class News(NamedTuple):
    """A decision as a letter gives it: an award with its amount and how it came, a revocation with its reason.

    With many funds, the rest names those of a `Standing`, whatever their order.
    """

    status: Status
    amount: Decimal | None = None
    via: Via | None = None
    reason: str = ""
    funds: frozenset[str] = frozenset()
    waiting_for: frozenset[str] = frozenset()
    declined: frozenset[str] = frozenset()
    lost: frozenset[str] = frozenset()
    lost_for: frozenset[tuple[str, str]] = frozenset()

    def tells(self, today: "News") -> bool:
        """Whether somebody who read this knows today's decision. To keep an award as announced is no news."""
        return self == today or (today.via == "kept" and self._replace(via="kept") == today)


@dataclass(frozen=True, kw_only=True)
class Letter:
    """One that was written. It gave the `news` and `contact` of its day. Its `answers` are resolutions' numbers.

    A copy has the stationery of the batch that is its `original`.
    """

    batch: int
    date: datetime.date
    news: News
    contact: str
    answers: tuple[int, ...]
    answer_only: bool
    accept_by: datetime.date | None
    original: int | None
    sending: Entry[NoticesSent] | None


class Post:
    """A round's letters, by applicant."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        self.state = standings.state

    @cached_property
    def apart(self) -> dict[str, Applicant]:
        """Those whose letters may differ from everybody else's."""
        ids = {*self.state.past_moves, *(appeal.applicant for appeal in self.state.appeals)}
        for batch in self.state.batches:
            own = batch.event.personal or _NO_LETTERS
            ids.update(own.dates, own.skipped)
        return {one.id: one for one in map(self.standings.person, sorted(filter(None, ids)))}

    @cached_property
    def others(self) -> int:
        """How many the rest are, but for those who withdrew."""
        allocation = self.standings.allocation
        return allocation.applicants - allocation.withdrawn - sum(x.status != "withdrawn" for x in self.apart.values())

    @property
    def everybody(self) -> list[Applicant | None]:
        return [*([None] if self.others else []), *self.apart.values()]

    def letters(self, person: Applicant | None) -> list[Letter]:
        """Oldest first."""
        return [letter for batch in self.state.batches if (letter := self.letter_in(batch, person))]

    def letter_in(self, batch: Entry[NoticesWritten], person: Applicant | None) -> Letter | None:
        own = batch.event.personal or _NO_LETTERS
        who = person.id if person else ""
        if who not in own.dates and (not batch.event.all or who in own.skipped):
            return None
        news = self.news(person, batch.number)
        if news.status not in NOTIFIED and who not in own.answers:
            return None
        key = who if who in own.dates else ""
        return Letter(
            batch=batch.number,
            date=own.dates.get(who, batch.event.date),
            news=news,
            contact=self._contacts[batch.number],
            answers=own.answers.get(who, ()),
            answer_only=who in own.answered_only,
            accept_by=own.accept_by.get(key) if person is None or news.status == "awarded" else None,
            original=own.copies.get(key),
            sending=self.state.sendings.get(batch.number),
        )

    def told(self, person: Applicant | None) -> Letter | None:
        """The last letter that is recorded as sent."""
        return next((letter for letter in reversed(self.letters(person)) if letter.sending), None)

    def told_of_award(self, person: Applicant, funds: Iterable[str] = ()) -> bool:
        """With many funds: whether they were told of any of these."""
        told = self.told(person)
        if self.standings.policy.funds:
            return bool(told and told.news.funds.intersection(funds))
        today = self.news(person)
        return bool(told and told.news.status == today.status == "awarded" and told.news.amount == today.amount)

    def knows(self, person: Applicant | None) -> bool:
        """Whether the decision that they were last told is today's."""
        told = self.told(person)
        return bool(told and told.news.tells(self.news(person)))

    def has_new_offer(self, person: Applicant | None) -> bool:
        """Whether they hold more than they have been told of. There may be winners among the rest."""
        told = self.told(person)
        if not (told and person):
            return not told
        today = self.news(person)
        is_more = (today.amount or 0) > (told.news.amount or 0) or not today.funds <= told.news.funds
        return today.status == "awarded" and (told.news.status != "awarded" or is_more)

    def withdrawn_offer(self, person: Applicant | None) -> datetime.date | None:
        """The date of the letter that offered an award, if today's decision takes it back or lowers it."""
        today = self.news(person)
        sent = (letter for letter in reversed(self.letters(person)) if letter.sending and not letter.answer_only)
        earlier = next((letter for letter in sent if not letter.news.tells(today)), None)
        if not earlier or earlier.news.status != "awarded" or today.status in ("revoked", "declined"):
            return None
        if earlier.news.funds:
            return earlier.date if earlier.news.funds - today.funds - today.declined - today.lost else None
        is_lower = (today.amount or 0) < (earlier.news.amount or 0)
        return earlier.date if today.status != "awarded" or is_lower else None

    def unsent(self, person: Applicant | None, *, reprints: bool = False) -> Letter | None:
        """The last letter, unless it was sent or only repeats one that was.

        A new date is news, but not in a letter that was written only because the first was not yet recorded as sent.
        Those count as `reprints`.
        """
        letters = self.letters(person)
        if not letters or (last := letters[-1]).sending:
            return None
        told = self.told(person)
        if not (told and told.sending and told.news.tells(last.news)):
            return last
        if (told.answers, told.contact, told.accept_by) != (last.answers, last.contact, last.accept_by):
            return last
        is_needless = told.sending.number > last.batch and not reprints
        return None if told.date == last.date or is_needless else last

    def ready(self, person: Applicant | None) -> Letter | None:
        """The letter that waits to be sent, if it is still true."""
        letter = self.unsent(person)
        return letter if letter and self.holds(letter, person) else None

    def holds(self, letter: Letter, person: Applicant | None) -> bool:
        """Whether all that a letter says is still true."""
        return (
            letter.news == self.news(person)
            and all(self._answer_holds(answer, letter.batch) for answer in letter.answers)
            and letter.contact == self.contact
            and (letter.original is not None or letter.batch not in self.restyled)
        )

    def answered_in(self, letter: Letter) -> tuple[Appeal, ...]:
        """The appeals that a letter answers, but for any whose resolution was undone."""
        return tuple(self._resolved[answer] for answer in letter.answers if answer in self._resolved)

    def unanswered(self, person: Applicant | None) -> tuple[Appeal, ...]:
        """Their appeals that were decided, and whose answers have not gone out."""
        if not (person and (decided := self._decided.get(person.id))):
            return ()
        sent = {answer for letter in self.letters(person) if letter.sending for answer in letter.answers}
        return tuple(appeal for appeal in decided if appeal.resolution not in sent)

    def owed(self, person: Applicant | None) -> Owed | None:
        """Why they need a letter, if they do."""
        if self.news(person).status in NOTIFIED and not self.knows(person):
            return "change" if self.told(person) else "notice"
        return "answer" if self.unanswered(person) else None

    def deadline(self, person: Applicant | None, *, sent_only: bool = False) -> datetime.date | None:
        """The last day to appeal today's decision, by the letter that was sent; until one is, by the one written."""
        notices = [letter for letter in self.letters(person) if not letter.answer_only]
        # A decline is the applicant's own doing, and leaves their notice as it was.
        has_declined = self.news(person).status == "declined"
        if sent_only or self.knows(person) or has_declined:
            notices = [letter for letter in notices if letter.sending]
        if not notices or not (notices[-1].news.tells(self.news(person)) or has_declined):
            return None
        return notices[-1].date + datetime.timedelta(self.standings.policy.contact.appeal_days)

    @cached_property
    def contact(self) -> str:
        return self.state.contact()

    @cached_property
    def stationery(self) -> Stationery:
        return self.state.stationery()

    @cached_property
    def restyled(self) -> set[int]:
        """The batches that were written while the stationery was another."""
        return {one.number for one in self.state.batches if self.state.stationery(before=one.number) != self.stationery}

    @cached_property
    def _contacts(self) -> dict[int, str]:
        return {batch.number: self.state.contact(before=batch.number) for batch in self.state.batches}

    @cached_property
    def _resolved(self) -> dict[int | None, Appeal]:
        return {one.resolution: one for one in self.state.appeals if one.outcome not in (None, "withdrawn")}

    @cached_property
    def _decided(self) -> dict[str | None, list[Appeal]]:
        found: dict[str | None, list[Appeal]] = {}
        for appeal in self._resolved.values():
            found.setdefault(appeal.applicant, []).append(appeal)
        return found

    @cached_property
    def _redatings(self) -> list[tuple[int, Redated]]:
        return [(entry.number, entry.event) for entry in self.state.entries if isinstance(entry.event, Redated)]

    def _answer_holds(self, resolution: int, batch: int) -> bool:
        """An answer gives the day on which the appeal came."""
        if not (appeal := self._resolved.get(resolution)):
            return False
        own = [(number, event.received) for number, event in self._redatings if event.opening == appeal.opening]
        then = [received for number, received in own if self.state.stood(number, batch)]
        now = [received for number, received in own if self.state.stood(number)]
        return then[-1:] == now[-1:]

    def news(self, person: Applicant | None, at: float = math.inf) -> News:
        """An applicant's decision: today, or at an event."""
        if person is None:
            return News("refused")
        moves = [move for move in self.state.past_moves.get(person.id, ()) if self.state.stood(move.number, at)]
        now = moves[-1].standing if moves else self.standings.sealed(person)
        is_awarded = now.status == "awarded"
        return News(
            now.status,
            amount=now.amount if is_awarded else None,
            via=now.via if is_awarded else None,
            reason=self.state.revocation_reason(person.id, at) if now.status == "revoked" and not now.lost else "",
            funds=frozenset(now.held),
            waiting_for=frozenset(now.waiting_for),
            declined=frozenset(now.declined),
            lost=frozenset(now.lost),
            lost_for=frozenset((fund, self.state.revocation_reason(person.id, at, fund=fund)) for fund in now.lost),
        )
