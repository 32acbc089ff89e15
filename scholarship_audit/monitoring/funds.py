"""The checks of a round with many funds. They are counts, so chance has no part in them."""

from collections.abc import Iterator

from scholarship_audit.monitoring.checks import beyond, threshold
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.checks import Check, CheckStatus
from scholarship_audit.results.funds import FundBreach

# A committee may weigh more than the score, so to pass somebody over breaks nothing.
_STATUSES: dict[FundBreach, CheckStatus] = {
    "condition": "act",
    "cap": "act",
    "places": "act",
    "money": "act",
    "alternate": "act",
    "passed_over": "watch",
}


def fund_checks(allocation: Allocation, policy: Policy) -> Iterator[Check]:
    """A row for each kind of a committee's breaches, and the share of the money that is unspent."""
    if (funds := allocation.funds) is None:
        return
    for kind, status in _STATUSES.items():
        if count := funds.breaches.get(kind):
            yield Check("fund_breaches", status, measure=kind, now=count, value=count, crossed=True)
    if allocation.decided_by == "committee" and not funds.breaches:
        yield Check("fund_breaches", now=0, value=0)
    share = float(funds.unspent / funds.money) if funds.money else 0.0
    limit = threshold("unspent", policy)
    yield Check(
        "unspent",
        n=len(funds.left),
        now=float(funds.unspent),
        against=float(funds.money),
        value=share,
        threshold=limit,
        crossed=beyond(share, limit),
    )
