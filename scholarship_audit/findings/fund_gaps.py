"""Gaps among applicants to whom many funds offer the same prospects."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.comparable import Likeness
from scholarship_audit.findings.measures import Measures, measure_gaps, measure_money
from scholarship_audit.findings.open_funds import OpenFunds
from scholarship_audit.findings.prospects import views
from scholarship_audit.findings.tallies import paid_amounts, with_decisions
from scholarship_audit.findings.verdicts import Measure


def with_funds_equal(
    opened: OpenFunds, readings: Sequence[Measured], *, in_money: bool = True
) -> tuple[Measures, Measures]:
    """The gaps in winning anything, and in money where amounts differ, with the `readings` held equal too.

    Each group column is compared without the funds that are restricted by it.
    """
    policy = opened.policy
    merit = [reading for reading in readings if reading.column in policy.merit]
    paid = paid_amounts(opened.cohort) if in_money else None
    rates: dict[tuple[str, int], list[Measure]] = defaultdict(list)
    money: dict[tuple[str, int], list[Measure]] = defaultdict(list)
    for apart in dict.fromkeys(map(opened.restricted, policy.groups)):
        for view in views(opened, apart, merit, paid):
            cohort = with_decisions(opened.cohort, view.awarded > 0)
            in_awards = measure_gaps(Likeness(cohort, policy, [*view.for_awards, *readings]), view.awarded)
            in_amounts = measure_money(cohort, policy, [*view.for_money, *readings], view.paid)
            for gathered, measures in ((rates, in_awards), (money, in_amounts)):
                for (column, g), measure in measures.items():
                    if opened.restricted(column) == apart:
                        gathered[column, g].append(measure)
    return _in_every_view(rates), _in_every_view(money)


def _in_every_view(measures: dict[tuple[str, int], list[Measure]]) -> Measures:
    return {key: _agreed(own) for key, own in measures.items()}


def _agreed(measures: list[Measure]) -> Measure:
    """What all the views support: the least sure of their gaps, with an interval that holds each one's."""
    if unmeasured := [one for one in measures if not one.contrast.is_measured]:
        return unmeasured[0]
    weakest = max(measures, key=lambda one: one.contrast.p_value)
    is_one_way = len({one.contrast.estimate > 0 for one in measures}) == 1
    contrast = replace(
        weakest.contrast,
        low=min(one.contrast.low * one.unit for one in measures) / weakest.unit,
        high=max(one.contrast.high * one.unit for one in measures) / weakest.unit,
        p_value=weakest.contrast.p_value if is_one_way else 1,
    )
    return replace(weakest, contrast=contrast, comparable=min(one.comparable for one in measures))
