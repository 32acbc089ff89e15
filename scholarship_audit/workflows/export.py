"""Everything that the record holds on one person, for an access request."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from scholarship_audit import clock
from scholarship_audit.casework.events import AppealOpened, Entry, Event
from scholarship_audit.casework.explain import explanation
from scholarship_audit.casework.log import Logged, log_of
from scholarship_audit.casework.receipts import open_request_of
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Request, RoundState
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.record.access import at_applicant, standings_in
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.events import KIND_NAMES
from scholarship_audit.record.persons import Application, Applications, applications_of
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record
from scholarship_audit.results.export import ApplicationId, ExportScope
from scholarship_audit.serial import dumped, to_json
from scholarship_audit.wording.words import Words


@dataclass(frozen=True)
class Export:
    """`content` is `document` as JSON, in UTF-8. `scope` is that of `export_scope`, and is not for the applicant.

    The JSON and the readable `pdf` were written to `paths`. `request` is the applicant's, if one is open.
    """

    document: dict[str, Any]
    content: bytes
    language: str
    scope: ExportScope
    pdf: bytes | None
    paths: tuple[Path, ...]
    request: Request | None


def export_applicant(
    applicant: str,
    *,
    home: Path,
    round_name: str | None = None,
    to: Path | None = None,
    readable: bool = False,
    by: str | None = None,
) -> Export:
    """Gather one person's data, restricted texts included, from each application that is surely theirs.

    A file `to` has a PDF beside it. Without one, a PDF is made if it is to be `readable`. The record notes the copies.
    """
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        found = applications_of(record, Application(round_, person))
        scope = _scope(found)
        labels = labels_of(round_.policy, person.language)
        document = {
            "programme": labels.programme,
            "date": clock.today().isoformat(),
            "holds": list(map(dumped, scope.holds)),
            "applications": [_application(record, one.round, one.applicant, labels.words) for one in found.own],
        }
        content = to_json(document).encode()
        pdf = _readable(record, found, labels) if to or readable else None
        copies: dict[Path | None, bytes] = {to: content}
        if to and pdf:
            copies = {to.with_suffix(".json") if to.suffix.lower() == ".pdf" else to: content, _as_pdf(to): pdf}
        for one, (path, copy) in product(found.own, copies.items()):
            hand_out(record, one.round, "export", copy, path, by=by, applicant=one.applicant.id, beside=path != to)
    return Export(
        document=document,
        content=content,
        language=round_.policy.language,
        scope=scope,
        pdf=pdf,
        paths=tuple(filter(None, copies)),
        request=open_request_of(round_.state, person.id),
    )


def export_scope(applicant: str, *, home: Path, round_name: str | None = None) -> ExportScope:
    """The round and id of the applications that an export `holds`, and of those with the same code `left_out`."""
    with at_applicant(home, applicant, round_name) as (record, round_, person):
        return _scope(applications_of(record, Application(round_, person)))


def _as_pdf(path: Path) -> Path:
    return path if path.suffix.lower() == ".pdf" else path.with_suffix(".pdf")


def _readable(record: Record, found: Applications, labels: Labels) -> bytes:
    from scholarship_audit.report.documents.letters import HeldFile, render_export

    files = []
    for one in found.own:
        standings = standings_in(record, one.round)
        person = one.applicant
        misfiled = _misfiled(standings.state, person.id)
        held = HeldFile(
            person=person,
            explanation=explanation(standings, person, {}).for_applicant(),
            appeals=tuple(x for x in standings.state.appeals_in_full.values() if x.applicant == person.id),
            log=tuple(_own_line(x, person, misfiled) for x in log_of(standings, person)),
            answers=tuple(
                x for sampled in _review(standings.state, person.id) for given in sampled["answers"] for x in given
            ),
            configurations=len(one.round.document.comparison),
            offers=tuple(standings.roll.offers.get(person.id, ())),
        )
        files.append(held)
    return render_export(files, labels, clock.today())


def _misfiled(state: RoundState, applicant: str) -> set[int]:
    """The events of each appeal that was undone. It was opened on the wrong file, so its texts are somebody else's."""
    own: list[Entry[Any]] = [entry for entry in state.entries if entry.applicant == applicant]
    found: set[int] = set()
    for opening in own:
        if isinstance(opening.event, AppealOpened) and opening.number in state.undone:
            found |= state.events_of_appeal(opening)
    return found


def _own_line(line: Logged, person: Applicant, misfiled: set[int]) -> Logged:
    """The reason for undoing somebody else's entry is theirs."""
    if line.applicant != person.id:
        return replace(line, applicant=None, reason="")
    if line.number in misfiled:
        event: Any = line.event
        return replace(line, event=replace(event, personal=None), reason="")
    return line


def _scope(found: Applications) -> ExportScope:
    def named(applications: Iterable[Application]) -> tuple[ApplicationId, ...]:
        return tuple(ApplicationId(one.round.name, one.applicant.id) for one in applications)

    return ExportScope(holds=named(found.own), left_out=named(found.unconfirmed))


def _application(record: Record, round_: Round, person: Applicant, words: Words) -> dict[str, Any]:
    labels = Labels(round_.policy, words)
    standings = standings_in(record, round_)
    held = dumped(person)
    del held["picks"]
    misfiled = _misfiled(round_.state, person.id)
    own = (entry for entry in round_.state.entries if entry.applicant == person.id)
    rows = enumerate(round_.document.comparison)
    held["awarded_by_configurations"] = [row.name for bit, row in rows if person.picks >> bit & 1]
    return {
        "round": round_.name,
        "labels": {column: labels.column(column) for column in (*person.values, *person.groups)},
        "held": held,
        "rule": dumped(round_.rule),
        **_funds(standings, person),
        "explanation": explanation(standings, person, {}).for_applicant().to_dict(),
        "events": [_event(entry, round_.state, misfiled) for entry in own],
        "blind_review": _review(round_.state, person.id),
    }


def _funds(standings: Standings, person: Applicant) -> dict[str, Any]:
    """With many funds: their places on the funds' lists as sealed, and the rules that some funds rank by."""
    if not (funds := standings.allocation.funds):
        return {}
    return {
        "offers": list(map(dumped, standings.roll.offers.get(person.id, ()))),
        "fund_rules": {name: dumped(rule) for name, rule in funds.rules.items()},
    }


def _event(entry: Entry[Event], state: RoundState, misfiled: set[int]) -> dict[str, Any]:
    """Without a copy's path, which may name somebody else, or anything from a `misfiled` appeal."""
    data = dumped(entry.event)
    personal = data.pop("personal", None) or {}
    personal.pop("path", None)
    if entry.number in misfiled:
        personal = {}
    if entry.number in state.undone:
        data["undone"] = True
        # An offer or a decline that came while such an appeal stood has its values.
        if any(number < entry.number < state.undone.get(number, 0) for number in misfiled):
            personal.pop("standing", None)
    return {"at": entry.stamp, "by": entry.by, "kind": KIND_NAMES[type(entry.event)], **data, **personal}


def _review(state: RoundState, applicant: str) -> list[dict[str, Any]]:
    """The codes under which the file was sampled, and each reader's answer: 1 to award, 0 not to, -1 none."""
    tables = [note.answers for entry in state.reviews if (note := entry.event.personal)]
    answers = [dict(zip(table["index"], table["data"], strict=True)) for table in tables]
    samples = [sample.files for entry in state.samples if (sample := entry.event.personal)]
    return [
        {"code": code, "answers": [given[code] for given in answers if code in given]}
        for files in samples
        for sampled, code in zip(files["id"], files["code"], strict=True)
        if sampled == applicant
    ]
