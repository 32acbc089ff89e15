"""What each applicant was last told, and who still needs a letter.

Nearly everybody gets one letter and is never heard of again. They are dealt with as one, whose applicant is None.
"""

import datetime
import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from scholarship_audit.casework.events import Entry, Letters, NoticesSent, NoticesWritten
from scholarship_audit.casework.explanation import NOTIFIED, Status
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal

# Why somebody needs a letter: they have had none; their decision is no longer the one they were told; or their appeal
# was resolved.
Owed = Literal["notice", "change", "answer"]
News = tuple[Status, Decimal | None]

_NO_LETTERS = Letters(files=(), dates={})


@dataclass(frozen=True, kw_only=True)
class Letter:
    """One that was written. It gave the `news` of its day, and the `answer` that this event had recorded."""

    batch: int
    date: datetime.date
    news: News
    answer: int | None
    answer_only: bool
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
        news = self._news(person, batch.number)
        if news[0] not in NOTIFIED and who not in own.answers:
            return None
        return Letter(
            batch=batch.number,
            date=own.dates.get(who, batch.event.date),
            news=news,
            answer=own.answers.get(who),
            answer_only=who in own.answered_only,
            sending=self.state.sendings.get(batch.number),
        )

    def told(self, person: Applicant | None) -> Letter | None:
        """The last letter that is recorded as sent."""
        return next((letter for letter in reversed(self.letters(person)) if letter.sending), None)

    def told_of_award(self, person: Applicant) -> bool:
        told = self.told(person)
        return bool(told and told.news[0] == "awarded" and self.knows(person))

    def knows(self, person: Applicant | None) -> bool:
        """Whether the decision that they were last told is today's."""
        told = self.told(person)
        return bool(told and told.news == self._news(person))

    def unsent(self, person: Applicant | None) -> Letter | None:
        """The last letter, unless it was sent or only repeats one that was."""
        letters = self.letters(person)
        if not letters or (last := letters[-1]).sending:
            return None
        told = self.told(person)
        repeats = told and (told.news, told.answer, told.date) == (last.news, last.answer, last.date)
        return None if repeats else last

    def holds(self, letter: Letter, person: Applicant | None) -> bool:
        """Whether all that a letter says is still true."""
        return (
            letter.news == self._news(person)
            and (letter.answer is None or self.state.stood(letter.answer))
            and self.state.contact(before=letter.batch) == self.state.contact()
        )

    def unanswered(self, person: Applicant | None) -> Appeal | None:
        """Their last appeal that was decided, if its answer has not gone out."""
        decided = self._decided.get(person.id) if person else None
        sent = [letter.answer for letter in self.letters(person) if letter.sending] if decided else []
        return decided if decided and decided.resolution not in sent else None

    def owed(self, person: Applicant | None) -> Owed | None:
        if self._news(person)[0] in NOTIFIED and not self.knows(person):
            return "change" if self.told(person) else "notice"
        return "answer" if self.unanswered(person) else None

    def deadline(self, person: Applicant | None) -> datetime.date | None:
        """The last day to appeal today's decision, by the letter that was sent; until one is, by the one written."""
        notices = [letter for letter in self.letters(person) if not letter.answer_only]
        # A decline is the applicant's own doing, and leaves their notice as it was.
        has_declined = self._news(person)[0] == "declined"
        if self.knows(person) or has_declined:
            notices = [letter for letter in notices if letter.sending]
        if not notices or (notices[-1].news != self._news(person) and not has_declined):
            return None
        return notices[-1].date + datetime.timedelta(self.standings.policy.contact.appeal_days)

    @cached_property
    def _decided(self) -> dict[str | None, Appeal]:
        return {one.applicant: one for one in self.state.appeals if one.outcome not in (None, "withdrawn")}

    def _news(self, person: Applicant | None, at: float = math.inf) -> News:
        if person is None:
            return "refused", None
        moves = [move for move in self.state.past_moves.get(person.id, ()) if self.state.stood(move.number, at)]
        now = moves[-1].standing if moves else person
        return now.status, now.amount if now.status == "awarded" else None
