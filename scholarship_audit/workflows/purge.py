"""Destroy a round's personal data, keep its totals, and certify what was done and what could not be."""

from dataclasses import dataclass, replace
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.events import Purged
from scholarship_audit.casework.state import CERTIFICATE
from scholarship_audit.casework.totals import appeal_counts, fund_counts, notice_totals, request_totals
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.events import append
from scholarship_audit.record.folder import COMPACT
from scholarship_audit.record.mentions import Paths
from scholarship_audit.record.rounds import Round, destroy_personal, file_away
from scholarship_audit.record.whereabouts import discreet, elsewhere, other_files, own_files
from scholarship_audit.results.purge import Purge
from scholarship_audit.workflows.clear_lists import clear_lists_of


@dataclass(frozen=True)
class Certified:
    """The paths in `facts` are in full, to be shown once. The certificate hides whatever could name an applicant."""

    policy: Policy
    facts: Purge
    certificate: Path


def check_purge(round_name: str, *, home: Path) -> Policy:
    """Refuse what `purge` would refuse, so that nobody is asked to confirm it. Returns the round's policy."""
    with at_round(home, round_name) as (_, round_):
        _require_due(round_)
        return round_.policy


def purge(round_name: str, *, home: Path, by: str) -> Certified:
    """Destroy a round's personal data, once it is due."""
    from scholarship_audit.report.documents.letters import render_certificate

    with at_round(home, round_name, write=True) as (record, round_):
        _require_due(round_)
        ours = own_files(record, round_)
        emptied = _emptied_folders(home, round_, ours)
        unknown, loose = other_files(record, round_, ours)
        listing = clear_lists_of(record, round_, by=by)
        places = elsewhere(record, round_, listing)
        shown = discreet(places, Paths(record))
        standings = standings_in(record, round_)
        purged = Purged(
            applicants=round_.allocation.applicants,
            groups=appeal_counts(standings),
            retained_until=round_.state.purge_date if round_.sealed else None,
            files=sum((home / place).is_file() for place in ours),
            unknown=unknown,
            loose=loose,
            lists=tuple(one.name for one in listing),
            inputs=shown.inputs,
            backups=shown.backups,
            untold=notice_totals(standings).untold,
            funds=fund_counts(standings),
        )
        destroy_personal(record, round_)
        entry = append(record, purged, by=by, round_name=round_.name)
        facts = Purge(
            round=round_.name,
            by=entry.by,
            at=entry.stamp,
            hash=entry.hash,
            applicants=purged.applicants,
            retained_until=purged.retained_until,
            files=purged.files,
            unknown=unknown,
            loose=loose,
            lists=purged.lists or (),
            elsewhere=shown,
            hides=shown != places,
        )
        certificate = render_certificate(facts, labels_of(round_.policy))
        file_away(record, round_, {CERTIFICATE: certificate}, by=by)
        record.changes.remove.update(ours, emptied)
        record.changes.write[COMPACT] = b""
    return Certified(round_.policy, replace(facts, elsewhere=places), home / round_.name / CERTIFICATE)


def _require_due(round_: Round) -> None:
    round_.require_people()
    if waiting := len(round_.state.open_appeals):
        raise round_.refusal("appeals_open", n=waiting)
    if waiting := request_totals(round_.state).open:
        raise round_.refusal("requests_open", n=waiting)
    if clock.today() < (due := round_.state.purge_date):
        raise round_.refusal("still_retained", until=due)


def _emptied_folders(home: Path, round_: Round, ours: set[str]) -> set[str]:
    inside = {Path(place).parent.as_posix() for place in ours if Path(place).parent.parent == Path(round_.name)}
    return {one for one in inside if all(path.relative_to(home).as_posix() in ours for path in (home / one).glob("*"))}
