"""Write applicants their notices of decision, and the answers to their appeals."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from scholarship_audit.casework.batches import (
    Contents,
    can_be_replaced,
    check_date,
    earliest_deadline,
    unsent_contents,
)
from scholarship_audit.casework.events import (
    AppealOpened,
    AppealRead,
    BackupNoted,
    Contact,
    ContactSet,
    Copied,
    NoticesWritten,
    StationerySet,
)
from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.mailing import mailing_for
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record.access import at_applicant, at_round, standings_in
from scholarship_audit.record.applicants import all_applicants
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.events import actor, append
from scholarship_audit.record.rounds import Round, file_names
from scholarship_audit.report.sentences.notice_words import Notice, notice
from scholarship_audit.wording.words import Words, message

FOLDER = "notices"
SHEET = "mail-merge.xlsx"
# Beyond this, files by the hundred thousand help nobody, and the mail-merge sheet is written alone.
MOST_LETTERS = 25_000


@dataclass(frozen=True)
class Notices:
    """`letters` of the `applicants` have a PDF in `folder`. `deadline` is the earliest that any of them gives.

    Nothing was written if there are no `applicants`: nobody needed a letter. Unless one `is_new`, all are copies.
    `earlier` is a folder of everybody's letters that these stand in for, which is not recorded as sent.
    `accept_by` has the dates that the offers give. The stationery may be `carried_from` another round.
    """

    policy: Policy
    round: str
    applicants: int
    letters: int
    folder: Path
    sheet: Path
    deadline: datetime.date | None
    has_contact: bool
    is_new: bool
    earlier: Path | None
    accept_by: tuple[datetime.date, ...]
    carried_from: str


def write_notices(
    *,
    home: Path,
    round_name: str | None = None,
    only: Sequence[str] = (),
    everybody: bool = False,
    date: datetime.date | None = None,
    accept_by: datetime.date | None = None,
    contact: str = "",
    letters: bool = True,
    by: str | None = None,
    progress: Progress = silent,
) -> Notices:
    """Write to those who need a letter; or to `only` some; or to `everybody`.

    `date` is the day of sending, from which the time to appeal runs. By default it is today; but a letter that was
    sent, and still holds, keeps its date. A `contact` is kept for later letters. Once offers have had a date to
    `accept_by`, each later one needs its own.
    """
    with at_round(home, round_name, sealed=True) as (record, round_):
        by = actor(by)
        state = round_.state
        mailing = mailing_for(
            standings_in(record, round_),
            partial(all_applicants, record, round_),
            only=only,
            to_all=everybody,
            date=date,
            accept_by=accept_by,
        )
        post = mailing.post
        contact = " ".join(contact.split()) or state.contact()
        asked = list(map(post.standings.person, only)) or post.everybody
        is_new = bool(date or accept_by) or any(post.owed(x) or _had_other_contact(post, x, contact) for x in asked)
        if not mailing.decisions and not state.sendings:
            raise round_.refusal("nobody_to_notify")
        worded = _worded(mailing.letters, round_, contact)
    policy = round_.policy
    decisions = mailing.decisions
    is_for_all = mailing.is_for_all
    # What was sent, or may have been, is evidence, and stays.
    folder = f"{round_.name}/{FOLDER}"
    if not (is_for_all and can_be_replaced(post, folder, mailing.general.date, contact, accept_by)):
        folder += f"-{len(state.batches) + 1}"
    unsent = [one.event.folder for one in state.batches if one.event.all and one.number not in state.sendings]
    is_repeated = is_for_all and bool(post.owed(None)) and bool(unsent) and unsent[-1] != folder
    names = file_names([decision.id for decision in decisions]) if letters and len(decisions) <= MOST_LETTERS else {}
    if decisions:
        files = _files(worded, names, round_, progress)
        event = NoticesWritten(
            date=mailing.general.date if is_for_all else min(contents.date for contents in mailing.own.values()),
            all=is_for_all,
            applicants=len(decisions),
            folder=folder,
            personal=mailing.noted(files),
        )
        _keep(home, round_, event, files, contact, by, asks_acceptance=bool(accept_by and mailing.accept_by))
    elif contact != state.contact():
        with at_round(home, round_.name, write=True, sealed=True) as (record, _):
            append(record, ContactSet(Contact(text=contact, reason="")), by=by, round_name=round_.name)
    return Notices(
        policy=policy,
        round=round_.name,
        applicants=len(decisions),
        letters=len(names),
        folder=home / folder,
        sheet=home / folder / SHEET,
        deadline=earliest_deadline(post.standings, (contents for _, contents in mailing.letters)),
        is_new=is_new,
        earlier=home / unsent[-1] if is_repeated else None,
        has_contact=bool(contact or policy.contact.name or policy.contact.can_be_reached),
        accept_by=tuple(sorted(set(mailing.accept_by.values()))),
        carried_from=state.stationery_from,
    )


def check_notices(
    *, home: Path, round_name: str, everybody: bool, date: datetime.date | None, accept_by: datetime.date | None
) -> None:
    """Refuse the dates that `write_notices` would, before a long job is started."""
    with at_round(home, round_name, sealed=True) as (record, round_):
        if round_.state.stationery().asks_acceptance:
            roll = partial(all_applicants, record, round_)
            mailing_for(standings_in(record, round_), roll, to_all=everybody, date=date, accept_by=accept_by)
        elif date:
            check_date(round_.state, date)


def one_notice(applicant: str, *, home: Path, round_name: str, by: str | None) -> bytes:
    """An applicant's letter as they stand today: the one that waits to be sent, or else one in a batch of its own."""
    with at_applicant(home, applicant, round_name) as (record, round_, person):
        post = Post(standings_in(record, round_))
        decision = post.standings.decision(person)
        unsent = unsent_contents(post, person)
    if unsent:
        worded = _worded([(decision, unsent)], round_, post.contact)
        letter = _files(worded, {decision.id: "letter"}, round_, silent)["letter"]
    else:
        written = write_notices(home=home, round_name=round_name, only=[applicant], by=by)
        letter = next(written.folder.glob("*.pdf")).read_bytes()
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        hand_out(record, round_, "notices", b"", None, by=by, applicant=person.id)
    return letter


def _had_other_contact(post: Post, person: Applicant | None, contact: str) -> bool:
    told = post.told(person)
    return bool(told and told.contact != contact)


def _worded(letters: list[tuple[Decision, Contents]], round_: Round, contact: str) -> list[tuple[Decision, Notice]]:
    """Each distinct text is made once."""
    made: dict[tuple[object, ...], Notice] = {}
    worded = []
    for one, contents in letters:
        news = (one.status, one.via, one.decided_by, one.amount, one.raised, not one.corrected, one.reason)
        stages = (one.unranked, one.stopped_at)
        funds = (one.funds, one.waiting_for, one.lost, one.lost_for, one.declined)
        dates = (contents.date, contents.withdraws, contents.accept_by, contents.original)
        key = (one.language, *dates, contents.answers and one.id, *news, *stages, *funds)
        if key not in made:
            labels = labels_of(round_.policy, one.language)
            stationery = round_.state.stationery(before=contents.original or math.inf)
            made[key] = notice(one, round_.name, contents, labels, contact, stationery)
        worded.append((one, made[key]))
    return worded


def _files(
    worded: list[tuple[Decision, Notice]], names: dict[str, str], round_: Round, progress: Progress
) -> dict[str, bytes]:
    from scholarship_audit.report.documents.notices import merge_sheet, render_notices

    files: dict[str, bytes] = {}
    progress(message("Writing the notices"), 0, len(names))
    for batch in render_notices(worded if names else [], round_.policy, round_.name):
        files |= {names[applicant]: content for applicant, content in batch.items()}
        progress(message("Writing the notices"), len(files), len(names))
    return files | {SHEET: merge_sheet(worded, names, Words(round_.policy.language))}


def _keep(
    home: Path,
    read: Round,
    event: NoticesWritten,
    files: dict[str, bytes],
    contact: str,
    by: str,
    *,
    asks_acceptance: bool,
) -> None:
    """The letters took a while, so they are kept only if the round is still as it was `read`."""
    with at_round(home, read.name, write=True, sealed=True) as (record, round_):
        since = round_.state.entries[len(read.state.entries) :]
        if not all(isinstance(entry.event, Copied | BackupNoted | AppealRead | AppealOpened) for entry in since):
            raise round_.refusal("changed_meanwhile")
        if contact != round_.state.contact():
            append(record, ContactSet(Contact(text=contact, reason="")), by=by, round_name=round_.name)
        stationery = round_.state.stationery()
        if asks_acceptance and not stationery.asks_acceptance:
            asking = StationerySet.to(replace(stationery, asks_acceptance=True), round_.state.stationery_from)
            append(record, asking, by=by, round_name=round_.name)
        for replaced in (entry.event for entry in round_.state.batches):
            if replaced.folder == event.folder and replaced.personal:
                record.changes.remove.update(f"{event.folder}/{name}" for name in replaced.personal.files)
        record.changes.write.update({f"{event.folder}/{name}": content for name, content in files.items()})
        append(record, event, by=by, round_name=round_.name)
