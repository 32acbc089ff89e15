"""What has happened to a round since its results were made, as the reports take it."""

from collections.abc import Iterable
from dataclasses import fields, replace

from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import RoundState
from scholarship_audit.casework.totals import appeal_totals, fund_counts, notice_totals, request_totals
from scholarship_audit.clock import months_after
from scholarship_audit.monitoring.appeals import appeal_checks
from scholarship_audit.monitoring.checks import beyond
from scholarship_audit.results.checks import Check, CheckStatus, with_checks
from scholarship_audit.results.current import BudgetTotals, CurrentRound, FundCounts, SealNote
from scholarship_audit.results.document import RoundDocument
from scholarship_audit.results.review import ImportedReview, Review


def current_round(standings: Standings, document: RoundDocument) -> CurrentRound:
    """A round's totals and checks as they stand today."""
    state = standings.state
    today = state.now.date()
    appeals = appeal_totals(standings)
    review, checks = _reviewed(state, document)
    if appeals.heard:
        upheld = {(row.column, row.group): row.upheld for row in appeals.groups}
        checks = with_checks(checks, "appeals", appeal_checks(document.allocation, upheld, standings.policy))
    funds = None
    if state.budget.has_changed:
        funds = fund_counts(standings)
        checks = tuple(_today(check, state.budget, funds) for check in checks)
    seal = state.sealed
    # A draft may be purged at any time, but is only flagged once it has been kept as long as a sealed round may be.
    due = state.purge_date if seal else months_after(state.drafted.day, standings.policy.privacy.retention_months)
    return CurrentRound(
        appeals=appeals,
        budget=state.budget,
        requests=request_totals(state),
        redated=sum(one.redated for one in state.appeals) + sum(one.redated for one in state.requests.values()),
        notices=notice_totals(standings),
        seal=seal and SealNote(**vars(seal.event), by=seal.by, at=seal.stamp, hash=seal.hash),
        today=today.isoformat(),
        checks=checks,
        review=review,
        review_outdated=bool(state.reviews and not review),
        purged=state.purged and state.purged.stamp,
        purge_due=due.isoformat(),
        kept_too_long=not state.purged and due < today,
        funds=funds,
    )


def _today(sealed: Check, budget: BudgetTotals, funds: FundCounts | None) -> Check:
    """A check once awards have changed. A committee's breaches are not counted again, and are marked as the seal's."""
    if sealed.check == "budget":
        return _budget_today(sealed, budget, funds)
    if sealed.check == "fund_breaches":
        return replace(sealed, as_sealed=int(sealed.now or 0))
    if sealed.check == "unspent" and funds and sealed.against:
        share = float(funds.unspent) / sealed.against
        crossed = beyond(share, sealed.threshold or 0)
        status: CheckStatus = "watch" if crossed else "ok"
        today = replace(sealed, status=status, crossed=crossed, n=None, now=float(funds.unspent), value=share)
        return replace(today, as_sealed=int(sealed.now or 0))
    return sealed


def _budget_today(sealed: Check, budget: BudgetTotals, funds: FundCounts | None) -> Check:
    """Appeals may exceed the budget by design, so that is to be watched. A breach at the seal stays one to act on."""
    is_over = bool(budget.awards_over or budget.money_over or (funds and funds.overdrawn))
    people = funds.recipients if funds else budget.awarded
    return replace(
        sealed,
        status="watch" if is_over and sealed.status == "ok" else sealed.status,
        crossed=is_over or sealed.crossed,
        now=people,
        value=people / sealed.n if sealed.n else None,
        as_sealed=int(sealed.now or 0) if funds else budget.sealed,
    )


def as_imported(review: Review, drawn: int, state: RoundState) -> ImportedReview:
    """A review of a round's last answers, with who imported them and what they replaced."""
    *earlier, last = state.reviews
    return ImportedReview(
        **{part.name: getattr(review, part.name) for part in fields(Review)},
        drawn=drawn,
        by=last.by,
        at=last.stamp,
        imports=len(state.reviews),
        replaced_act=any(check.status == "act" for entry in earlier for check in entry.event.checks),
    )


def outdated(checks: Iterable[Check], document: RoundDocument) -> list[Check]:
    """The review's rows for results that it no longer stands for. Of an earlier draft's `checks`, acts remain."""
    acts = [check for check in checks if check.check == "review_agreement" and check.status == "act"]
    unreviewed = [check for check in document.monitoring if check.check == "review_agreement"]
    return [replace(check, earlier_draft=True) for check in acts or unreviewed]


def _reviewed(state: RoundState, document: RoundDocument) -> tuple[ImportedReview | None, tuple[Check, ...]]:
    """The review that stands for the round's results, if one does, and the round's checks in its light."""
    if len(state.reviews) == document.review_imports:
        return document.review, document.monitoring
    last = state.reviews[-1]
    if last.number > state.drafted.number:
        review = as_imported(last.event, last.event.drawn, state)
        return review, with_checks(document.monitoring, "review_agreement", review.checks)
    # The answers came in while the draft was being run again, or version 0.1 ran it and did not carry them.
    return None, with_checks(document.monitoring, "review_agreement", outdated(last.event.checks, document))
