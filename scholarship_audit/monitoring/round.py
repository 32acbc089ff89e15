"""The checks that run when a round is decided."""

from collections.abc import Sequence

from scholarship_audit.award.allocate import Awards
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.monitoring.checks import ROUND_ALPHA, settle, threshold, unmeasured
from scholarship_audit.monitoring.drift import input_drift, unseen_categories, weight_drift
from scholarship_audit.monitoring.fund_rates import access_checks, fund_rate_checks
from scholarship_audit.monitoring.funds import fund_checks
from scholarship_audit.monitoring.past import Past
from scholarship_audit.monitoring.profile import profile_of
from scholarship_audit.monitoring.rates import rate_checks
from scholarship_audit.monitoring.readers import severity_checks
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.access import Access
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.audit import Audit
from scholarship_audit.results.checks import Check
from scholarship_audit.results.inputs import Guard
from scholarship_audit.results.readers import Scoring


def monitor_round(
    *,
    awards: Awards,
    allocation: Allocation,
    history: Cohort | None,
    audit: Audit | None,
    guard: Guard | None,
    policy: Policy,
    past: Past,
    readers: Sequence[Scoring] = (),
    provisional: Audit | None = None,
    access: Access | None = None,
) -> tuple[Check, ...]:
    """Applicants are compared with those of the sealed rounds, or before there is one with those of the history."""
    now = profile_of(awards.eligible, policy)
    sealed = [document.profile for document in reversed(past.rounds)]
    before = [] if history is None else [profile_of(history, policy)]
    review = Check("review_agreement", "watch", excuse="no_review", threshold=threshold("review_agreement", policy))
    if access:
        by_group = [*fund_rate_checks(awards, allocation, policy, provisional), *access_checks(access, policy)]
        review = unmeasured("review_agreement", "many_funds", policy)
    else:
        by_group = rate_checks(awards, allocation, policy, past, provisional)
    checks = [
        _budget(allocation),
        *fund_checks(allocation, policy),
        *by_group,
        *input_drift(now, sealed or before, policy),
        *unseen_categories(now, sealed + before, policy),
        *weight_drift(awards.rule, audit, guard, policy, past),
        *severity_checks(readers, policy),
        review,
        unmeasured("appeals", "no_appeals", policy),
    ]
    return settle(checks, policy, ROUND_ALPHA)


def _budget(allocation: Allocation) -> Check:
    """A count, so chance has no part in it. `measure` names the first limit broken."""
    return Check(
        "budget",
        "ok" if allocation.within_budget else "act",
        measure=allocation.breaches[0] if allocation.breaches else None,
        n=allocation.eligible,
        now=allocation.awarded,
        against=allocation.places,
        value=allocation.rate,
        crossed=not allocation.within_budget,
    )
