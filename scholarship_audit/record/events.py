"""The chain of events: who did what and when, each entry hashed together with the one before."""

import datetime
import getpass
import hashlib
import json
from typing import Any, NamedTuple, TypeVar

from scholarship_audit import clock
from scholarship_audit.casework import events
from scholarship_audit.casework.events import Entry, Event
from scholarship_audit.casework.fold import ProgrammeState, fold_programme
from scholarship_audit.errors import refusal
from scholarship_audit.record.folder import RECORD
from scholarship_audit.record.store import Record, raise_format
from scholarship_audit.record.upgrade import upgraded_event
from scholarship_audit.serial import dumped, loaded

# As the chain names each kind of event.
_KINDS: dict[str, type[Event]] = {
    "drafted": events.Drafted,
    "filed": events.Filed,
    "sealed": events.Sealed,
    "purged": events.Purged,
    "notices_written": events.NoticesWritten,
    "notices_sent": events.NoticesSent,
    "appeal_opened": events.AppealOpened,
    "appeal_resolved": events.AppealResolved,
    "appeal_read": events.AppealRead,
    "declined": events.Declined,
    "offered": events.Offered,
    "revoked": events.Revoked,
    "undone": events.Undone,
    "kept": events.Kept,
    "redated": events.Redated,
    "contact_set": events.ContactSet,
    "stationery_set": events.StationerySet,
    "requested": events.Requested,
    "request_answered": events.RequestAnswered,
    "review_sampled": events.ReviewSampled,
    "review_imported": events.ReviewImported,
    "copied": events.Copied,
    "backup_noted": events.BackupNoted,
    "backed_up": events.BackedUp,
    "restored": events.Restored,
    "attested": events.Attested,
}
KIND_NAMES: dict[type, str] = {kind: name for name, kind in _KINDS.items()}

Appended = TypeVar("Appended", bound=Event)


class StoredEvent(NamedTuple):
    """A row of the chain, with its personal note if it still has one."""

    number: int
    at: str
    by: str
    kind: str
    round: str | None
    data: str
    hash: str
    applicant: str | None
    personal: str | None

    def entry(self) -> Entry[Any]:
        """The typed event, as today's format has it."""
        data = upgraded_event(self.kind, json.loads(self.data))
        event = loaded(_KINDS[self.kind], data | {"personal": self.personal and json.loads(self.personal)})
        return Entry(
            number=self.number,
            at=datetime.datetime.fromisoformat(self.at),
            by=self.by,
            round=self.round,
            applicant=self.applicant,
            hash=self.hash,
            event=event,
        )


def stored_events(record: Record, since: int = 0) -> list[StoredEvent]:
    """The chain, oldest first. A kind that this version does not know is refused: it may undo what others did."""
    query = """
        SELECT number, at, actor, kind, events.round, events.data, hash, applicant, personal.data
        FROM events LEFT JOIN personal ON event = number WHERE number >= ? ORDER BY number"""
    found = list(map(StoredEvent._make, record.db.execute(query, (since,))))
    if unknown := next((one for one in found if one.kind not in _KINDS), None):
        raise refusal("unknown_event", file=str(record.home / RECORD), value=unknown.kind, number=unknown.number)
    return found


def programme_state(record: Record) -> ProgrammeState:
    """What stands of the events that belong to no round."""
    return fold_programme([one.entry() for one in stored_events(record) if one.round is None])


def append(
    record: Record, event: Appended, *, by: str | None, round_name: str | None = None, applicant: str | None = None
) -> Entry[Appended]:
    """Add to the chain. Without a round, the event is the programme's. What is personal is purged with its round."""
    db = record.db
    # Version 0.1 passes over what it does not know, so it must not open a record that this one has added to.
    raise_format(db)
    data = dumped(event)
    personal = data.pop("personal", None)
    held = None
    number = _last_issued(record) + 1
    if applicant is not None or personal is not None:
        db.execute("INSERT INTO personal VALUES (?, ?, ?, ?)", (number, round_name, applicant, _text(personal or {})))
        if (held := held_digest(record, round_name or "")) is None:
            raise refusal("round_purged", value=round_name)
    at = clock.now().isoformat(timespec="seconds")
    row = (number, at, actor(by), KIND_NAMES[type(event)], round_name, _text(data), held)
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, _link(record.head, row)))
    return stored_events(record, since=number)[0].entry()


def actor(by: str | None) -> str:
    """The person named, or else whoever is signed in to this computer."""
    try:
        name = getpass.getuser() if by is None else " ".join(by.split())
    except (KeyError, OSError, ImportError):
        name = ""
    if not name:
        raise refusal("no_actor")
    return name


def held_digest(record: Record, round_name: str) -> str | None:
    """One digest of all the personal notes of a round, salted. A purge destroys the salt, so it then tests no guess."""
    salt = record.db.execute("SELECT salt FROM rounds WHERE name = ?", (round_name,)).fetchone()
    if not salt or salt[0] is None:
        return None
    notes = record.db.execute("SELECT * FROM personal WHERE round = ? ORDER BY event", (round_name,)).fetchall()
    return hashlib.sha256(salt[0] + _text(notes).encode()).hexdigest()


def notes_are_whole(record: Record, round_name: str, *, since: int) -> bool:
    """Whether a round's personal notes are those that its events after number `since` vouch for."""
    query = "SELECT held FROM events WHERE round = ? AND held IS NOT NULL AND number > ? ORDER BY number DESC"
    if last := record.db.execute(query, (round_name, since)).fetchone():
        return bool(last[0] == held_digest(record, round_name))
    return not record.db.execute("SELECT 1 FROM personal WHERE round = ?", (round_name,)).fetchone()


def first_break(record: Record) -> int | None:
    """The number of the first event that was changed or removed, if one was."""
    previous = ""
    count = 0
    for *entry, stored in record.db.execute("SELECT * FROM events ORDER BY number"):
        count += 1
        if entry[0] != count or stored != _link(previous, tuple(entry)):
            return count
        previous = stored
    return count + 1 if _last_issued(record) > count else None


def _last_issued(record: Record) -> int:
    """The highest number that any event has had, even one that was removed."""
    return int(record.db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0])


def _link(previous: str, entry: tuple[Any, ...]) -> str:
    return hashlib.sha256(_text([previous, *entry]).encode()).hexdigest()


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
