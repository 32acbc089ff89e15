"""The duties of a programme's jurisdiction, and how far its record evidences each. None of this is legal advice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.current import CurrentRound

State = Literal["evidenced", "attested", "missing", "not_applicable"]

_OF_GRANTS = (
    "approved-procedure",
    "objective-selection",
    "independent-committee",
    "grant-records",
    "grant-follow-up",
)
DUTIES = (
    *_OF_GRANTS,
    "automation-basis",
    "impact-assessment",
    "collection-notice",
    "privacy-officer",
    "decision-notice",
    "explanation",
    "human-review",
    "deadlines",
    "retention",
    "destruction",
)
# Not even good practice, where no law asks for it.
_ONLY_BY_LAW = (*_OF_GRANTS, "automation-basis")
# What happens outside this program, so that only a person can vouch for it. Nobody can vouch the others away.
ATTESTABLE = (*_ONLY_BY_LAW, "impact-assessment", "collection-notice", "privacy-officer", "human-review", "retention")
_OF_AUTOMATION = ("automation-basis", "decision-notice", "explanation", "human-review")


@dataclass(frozen=True)
class Attestation:
    by: str
    at: str
    note: str


@dataclass(frozen=True)
class RoundFacts:
    """What the record shows of a round."""

    name: str
    automated: bool
    current: CurrentRound


@dataclass(frozen=True)
class Held:
    """A round's personal data: how many `applicants`, and until when."""

    round: str
    applicants: int
    purge_due: str
    purged: str | None
    kept_too_long: bool


@dataclass(frozen=True)
class Duty:
    """`why` is a code for what gives the duty its state; `date`, `count` and `redated` belong to it."""

    state: State
    why: str
    date: str | None = None
    count: int | None = None
    attestation: Attestation | None = None
    redated: int = 0
    duty: str = ""
    section: str | None = None


def is_automated(policy: Policy, allocation: Allocation | None = None) -> bool:
    """Even where a committee decides, a refusal for failing a condition is automated, and so is an amount by score."""
    screened = bool(policy.eligibility) and (allocation is None or allocation.ineligible > 0)
    return policy.decided_by != "committee" or screened or score_sets_amounts(policy)


def checklist(
    policy: Policy, facts: RoundFacts | None, attested: Mapping[str, Attestation], overdue: Sequence[str]
) -> tuple[Duty, ...]:
    """For one round, or without `facts` for the round to come.

    `overdue` has the date on which each round kept too long was due for destruction, whichever round it is.
    """
    duties = []
    sections = jurisdiction_of(policy).sections
    for name in DUTIES:
        if name in _ONLY_BY_LAW and name not in sections:
            continue
        duty = _of_programme(name, policy, facts) or _of_round(name, facts.current if facts else None)
        if name == "destruction" and overdue:
            duty = Duty("missing", "kept_too_long", min(overdue), len(overdue))
        if duty.why == "unattested" and name in attested:
            duty = Duty("attested", "attested", attestation=attested[name])
        duties.append(replace(duty, duty=name, section=sections.get(name)))
    return tuple(duties)


def _of_programme(name: str, policy: Policy, facts: RoundFacts | None) -> Duty | None:
    if name in _OF_AUTOMATION and not (facts.automated if facts else is_automated(policy)):
        return Duty("not_applicable", "people_decide")
    if name == "privacy-officer" and policy.privacy.officer:
        return Duty("evidenced", "officer_named")
    can_be_reached = policy.contact.can_be_reached or (facts and facts.current.notices.contact_given)
    if name == "human-review" and not can_be_reached:
        return Duty("missing", "no_contact")
    if name == "human-review" and facts and (heard := facts.current.appeals.heard):
        return Duty("evidenced", "appeals_heard", count=heard)
    if name == "retention" and (least := jurisdiction_of(policy).least_retention_months):
        long_enough = policy.privacy.retention_months >= least
        return Duty("evidenced", "kept") if long_enough else Duty("missing", "under_a_year")
    return Duty("missing", "unattested") if name in ATTESTABLE else None


def _of_round(name: str, current: CurrentRound | None) -> Duty:
    if current is None:
        return Duty("not_applicable", "no_round")
    if name == "destruction":
        if current.purged:
            return Duty("evidenced", "purged", current.purged)
        return Duty("not_applicable", "not_due", current.purge_due)
    if name == "decision-notice":
        if not (sent := current.notices.sent):
            return Duty("missing", "not_sent")
        if untold := current.notices.untold:
            return Duty("missing", "untold", count=untold)
        return Duty("evidenced", "notices_sent", sent.isoformat())
    if name == "explanation":
        if current.purged:
            return Duty("not_applicable", "purged", current.purged)
        return Duty("evidenced", "facts_sealed", current.seal.at) if current.seal else Duty("missing", "draft")
    if late := current.appeals.overdue + current.appeals.late + current.requests.overdue + current.requests.late:
        return Duty("missing", "late", count=late, redated=current.redated)
    if answered := current.appeals.heard + current.requests.answered:
        return Duty("evidenced", "in_time", count=answered, redated=current.redated)
    return Duty("not_applicable", "no_requests")
