"""Appeals: opened with their grounds, resolved by a reviewer, and listed with what is due first."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.appeals import new_appeal, open_appeal_of, resolving
from scholarship_audit.casework.consequence import GIVEN, Consent, Consequence
from scholarship_audit.casework.events import AppealRead, Grounds, Reasons, Ruling
from scholarship_audit.casework.explain import explanation
from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.casework.state import Appeal
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_applicant, at_round, reread, standings_in
from scholarship_audit.record.events import append
from scholarship_audit.record.plans import enact
from scholarship_audit.record.rounds import all_rounds
from scholarship_audit.record.typed_values import checked_corrections


@dataclass(frozen=True)
class Docket:
    """Some appeals, and the policy of their (latest) round, for its language and labels."""

    appeals: tuple[Appeal, ...]
    policy: Policy


@dataclass(frozen=True, kw_only=True)
class Resolution(Consequence):
    """An answered appeal, and where it leaves the applicant."""

    explanation: Explanation


def open_appeal(
    applicant: str,
    *,
    home: Path,
    grounds: str,
    round_name: str | None = None,
    observations: str = "",
    claimed: Mapping[str, str] | None = None,
    received: datetime.date | None = None,
    by: str | None = None,
) -> Docket:
    """Record an appeal. The values `claimed` change nothing until a reviewer accepts them."""
    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        round_.require_seal()
        received = received or clock.today()
        values = checked_corrections(record, round_, person, claimed)
        given = Grounds(grounds=grounds.strip(), observations=observations.strip(), claimed=values)
        due = jurisdiction_of(round_.policy).due_date(received)
        opened = new_appeal(standings_in(record, round_), person, given, received, due)
        append(record, opened, by=by, round_name=round_.name, applicant=person.id)
        return Docket((replace(reread(record, round_).state.appeals[-1], name=person.name),), round_.policy)


def resolve_appeal(
    applicant: str,
    *,
    home: Path,
    ruling: Ruling,
    by: str,
    round_name: str | None = None,
    reason: str = "",
    observations: str = "",
    accepted: Mapping[str, str] | None = None,
    fund: str | None = None,
    amount: str | None = None,
    allow_larger: bool = False,
    consent: Consent = GIVEN,
) -> Resolution:
    """Record a reviewer's decision. Without `accepted` values, "corrected" and "upheld" take those claimed."""
    with at_applicant(home, applicant, round_name, write=not consent.preview) as (record, round_, person):
        round_.require_seal()
        appeal = open_appeal_of(round_.state, person.id)
        values = checked_corrections(record, round_, person, accepted)
        if accepted is None and ruling in ("corrected", "upheld"):
            values = appeal.claimed
        given = Reasons(reason=reason.strip(), observations=observations.strip(), accepted=values)
        standings = standings_in(record, round_)
        plan = resolving(standings, person, ruling, given, amount, allow_larger=allow_larger, fund=fund)
        done = enact(record, standings, plan, by=by, consent=consent)
        after = standings.after(plan.steps) if consent.preview else standings_in(record, reread(record, round_))
        return Resolution(**vars(done), explanation=explanation(after, person, {}))


def list_appeals(*, home: Path, round_name: str | None = None) -> Docket:
    """Open appeals by their due dates, so that overdue ones come first; then the resolved ones, latest first."""
    with at_round(home, round_name) as (record, named):
        rounds = [named] if round_name is not None else all_rounds(record)
        found = [
            replace(appeal, name=standings_in(record, round_).name_of(appeal.applicant))
            for round_ in rounds
            for appeal in round_.state.appeals
        ]
    found.sort(key=lambda one: (1, -one.resolved.toordinal()) if one.resolved else (0, one.due.toordinal()))
    return Docket(tuple(found), named.policy)


def show_appeals(
    applicant: str, *, home: Path, round_name: str | None = None, restricted: bool = False, by: str | None = None
) -> Docket:
    """One applicant's appeals. The record notes who reads a restricted text."""
    with at_applicant(home, applicant, round_name, write=restricted) as (record, round_, person):
        appeals = round_.state.appeals
        if restricted:
            appeals = list(round_.state.appeals_in_full.values())
            append(record, AppealRead(), by=by, round_name=round_.name, applicant=person.id)
        return Docket(
            tuple(replace(one, name=person.name) for one in appeals if one.applicant == person.id), round_.policy
        )
