"""Getting the letters out: who still needs one, which are ready, and the day on which they were sent."""

import datetime
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from scholarship_audit.casework.batches import Batch, batches_of, earliest_deadline, sending
from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.letters import Owed, Post
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.events import append


@dataclass(frozen=True)
class Waiting:
    """Somebody who needs a letter, and the date of the one that is `written` for them, if it is still true."""

    decision: Decision
    owed: Owed
    written: datetime.date | None


@dataclass(frozen=True)
class Outbox:
    """Besides those `waiting`, so many `others` have had no letter at all. `contact` stands in for the policy's.

    If the office `asks_acceptance`, offers have a date for it. Its stationery may be `carried_from` another round.
    """

    policy: Policy
    round: str
    waiting: tuple[Waiting, ...]
    others: int
    batches: tuple[Batch, ...]
    contact: str
    asks_acceptance: bool
    carried_from: str


@dataclass(frozen=True)
class Sent:
    """The event `number` recorded so many `letters`. `days_left` is the least time to appeal that any then gave."""

    policy: Policy
    round: str
    number: int
    date: datetime.date
    letters: int
    days_left: int | None


def outbox(*, home: Path, round_name: str | None = None) -> Outbox:
    with at_round(home, round_name, sealed=True) as (record, round_):
        post = Post(standings_in(record, round_))
        waiting = []
        others = post.others if post.owed(None) else 0
        for person in post.apart.values():
            owed = post.owed(person)
            if others and owed == "notice":
                others += 1
            elif owed:
                letter = post.ready(person)
                waiting.append(Waiting(post.standings.decision(person), owed, letter.date if letter else None))
        return Outbox(
            policy=round_.policy,
            round=round_.name,
            waiting=tuple(waiting),
            others=others,
            batches=tuple(batches_of(post.standings)),
            contact=round_.state.contact(),
            asks_acceptance=post.stationery.asks_acceptance,
            carried_from=round_.state.stationery_from,
        )


def record_sending(
    date: datetime.date,
    *,
    home: Path,
    round_name: str | None = None,
    folder: str | None = None,
    before_change: bool = False,
    by: str | None = None,
) -> Sent:
    """Writing letters informs nobody. This records all that were ready on a day, or one `folder` of them, as sent.

    Letters that were outdated on that very day are taken only if they left `before_change`.
    """
    with at_round(home, round_name, write=True, sealed=True) as (record, round_):
        standings = standings_in(record, round_)
        event, letters = sending(standings, date, folder, before_change=before_change)
        entry = append(record, event, by=by, round_name=round_.name)
        deadline = earliest_deadline(standings, letters)
        return Sent(
            policy=round_.policy,
            round=round_.name,
            number=entry.number,
            date=date,
            letters=sum(one.event.applicants for one in round_.state.batches if one.number in event.batches),
            days_left=None if deadline is None else (deadline - date).days,
        )


def notices_archive(home: Path, round_name: str, folder: str, *, by: str | None) -> bytes:
    """A ZIP of a batch's letters and its mail-merge sheet. The record notes the copy, for the purge."""
    with at_round(home, round_name, write=True, sealed=True) as (record, round_):
        usable = (one for one in batches_of(standings_in(record, round_)) if one.state != "outdated")
        number = next((one.number for one in usable if one.folder == folder), None)
        noted = next((entry.event.personal for entry in round_.state.batches if entry.number == number), None)
        if noted is None:
            raise round_.refusal("changed_meanwhile")
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
            for name in noted.files:
                archive.write(home / folder / name, name)
        hand_out(record, round_, "notices", b"", None, by=by)
    return packed.getvalue()
