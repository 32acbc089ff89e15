"""Whether one group's refusals are overturned on appeal more often than another's."""

from collections.abc import Iterator, Mapping

from scholarship_audit.monitoring.checks import LATER_ALPHA, beyond, settle, threshold, unmeasured
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.checks import Check
from scholarship_audit.stats.rates import mid_p, newcombe

# Under this many upheld appeals, no split between two groups of a size could be beyond chance.
FEWEST_UPHELD = 7


def appeal_checks(allocation: Allocation, upheld: Mapping[tuple[str, str], int], policy: Policy) -> tuple[Check, ...]:
    """As a share of refusals, not of appeals: a fault that strikes one group also makes it appeal more."""
    checks = list(_by_group(allocation, upheld, policy)) or [unmeasured("appeals", "no_groups", policy)]
    return settle(checks, policy, LATER_ALPHA)


def _by_group(allocation: Allocation, upheld: Mapping[tuple[str, str], int], policy: Policy) -> Iterator[Check]:
    limit = threshold("appeals", policy)
    compared = allocation.references
    refused = {(row.column, row.group): row.refused for row in allocation.groups}
    for (column, group), n in refused.items():
        reference = compared[column]
        if group == reference or not n or not (m := refused[column, reference]):
            continue
        own = min(n, upheld.get((column, group), 0))
        other = min(m, upheld.get((column, reference), 0))
        gap = own / n - other / m
        low, high = map(float, newcombe(own, n, other, m))
        yield Check(
            "appeals",
            "too_few" if own + other < FEWEST_UPHELD and max(-low, high) > limit else "ok",
            column=column,
            group=group,
            reference=reference,
            n=n,
            now=own / n,
            against=other / m,
            value=gap,
            low=low,
            high=high,
            threshold=limit,
            crossed=beyond(gap, limit),
            p_value=mid_p(own, n, other, m),
        )
