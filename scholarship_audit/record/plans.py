"""Showing what a plan of events would do, or recording it."""

from dataclasses import replace

from scholarship_audit.casework.consequence import Consent, Consequence, consequence
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.standings import Standings
from scholarship_audit.record.events import actor, append
from scholarship_audit.record.store import Record


def enact(record: Record, standings: Standings, plan: Plan, *, by: str | None, consent: Consent) -> Consequence:
    """Record a plan, unless it is only to be shown, and say what it does."""
    round_ = standings.round
    found = consequence(standings, plan)
    by = actor(by)
    if consent.preview:
        return found
    if found.undecided:
        raise round_.refusal("told_of_award", found.undecided[0].id, choices=[one.who for one in found.undecided])
    if consent.digest not in (None, found.digest):
        raise round_.refusal("changed_meanwhile")
    entries = [append(record, event, by=by, round_name=round_.name, applicant=who) for who, event in plan.steps]
    added = (replace(line, number=entry.number, by=entry.by) for line, entry in zip(found.added, entries, strict=True))
    return replace(found, added=tuple(added))
