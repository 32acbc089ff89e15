"""What was done in a round, an event to a line."""

import datetime
from dataclasses import dataclass

from scholarship_audit.casework.events import Entry, Event, NoticesSent, NoticesWritten, Undone
from scholarship_audit.casework.explanation import named
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.undo import can_be_undone


@dataclass(frozen=True, kw_only=True)
class Logged:
    """`reason` is blank where it is restricted. `undone_by` is the number of the event that undid this one."""

    number: int
    at: datetime.datetime
    by: str
    applicant: str | None
    name: str
    event: Event
    reason: str
    undone_by: int | None
    can_be_undone: bool

    @property
    def who(self) -> str:
        return named(self.applicant, self.name) if self.applicant else ""


def logged(standings: Standings, entry: Entry[Event]) -> Logged:
    personal = getattr(entry.event, "personal", None)
    return Logged(
        number=entry.number,
        at=entry.at,
        by=entry.by,
        applicant=entry.applicant,
        name=standings.name_of(entry.applicant),
        event=entry.event,
        reason="" if entry.number in standings.state.restricted else getattr(personal, "reason", ""),
        undone_by=standings.state.undone.get(entry.number),
        can_be_undone=can_be_undone(standings.state, entry),
    )


def log_of(standings: Standings, person: Applicant | None = None) -> list[Logged]:
    """A round's events, oldest first; or one applicant's, with their letters and whatever undid any of those."""
    entries = standings.state.entries
    if person:
        batches = {letter.batch for letter in Post(standings).letters(person)}
        own = {entry.number for entry in entries if entry.applicant == person.id or _is_about(entry, batches)}
        undos = {entry.number for entry in entries if isinstance(entry.event, Undone) and own & {*entry.event.events}}
        entries = [entry for entry in entries if entry.number in own or entry.number in undos]
    return [logged(standings, entry) for entry in entries]


def _is_about(entry: Entry[Event], batches: set[int]) -> bool:
    if isinstance(entry.event, NoticesSent):
        return any(
            batch in entry.event.batches or (not entry.event.batches and batch < entry.number) for batch in batches
        )
    return isinstance(entry.event, NoticesWritten) and entry.number in batches
