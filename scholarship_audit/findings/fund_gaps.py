"""Gaps among applicants to whom many funds offer the same prospects.

No one comparison is safe alone, so several are made, and a gap is only as sure as the least sure of them.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.comparable import Likeness
from scholarship_audit.findings.measures import Measures, measure_gaps, measure_money
from scholarship_audit.findings.open_funds import OpenFunds
from scholarship_audit.findings.prospects import View, views
from scholarship_audit.findings.tallies import paid_amounts, with_decisions
from scholarship_audit.findings.verdicts import Measure
from scholarship_audit.stats.arrays import Z95

# Holding the conditions equal must leave this share of those who were comparable, or it speaks for too few.
_LEAST_KEPT = 0.5
# The standard error of the prospects themselves, as a share of the reference group's rate or money.
_PROSPECTS_ERROR = 0.1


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
            by_prospects = _measured(opened, view, readings)
            by_conditions = _measured(opened, view, [*readings, *opened.cells]) if opened.cells else by_prospects
            for found, loose, close in zip((rates, money), by_prospects, by_conditions, strict=True):
                for key in (key for key in loose if opened.restricted(key[0]) == apart):
                    found[key] += _usable(loose[key], close[key], policy.fairness.margin)
    return {key: _agreed(own) for key, own in rates.items()}, {key: _agreed(own) for key, own in money.items()}


def _measured(opened: OpenFunds, view: View, readings: Sequence[Measured]) -> tuple[Measures, Measures]:
    cohort = with_decisions(opened.cohort, view.awarded > 0)
    return (
        measure_gaps(Likeness(cohort, opened.policy, [*view.for_awards, *readings]), view.awarded),
        measure_money(cohort, opened.policy, [*view.for_money, *readings], view.paid),
    )


def _usable(by_prospects: Measure, by_conditions: Measure, margin: float) -> Iterator[Measure]:
    """Prospects are never exactly right, and holding a school equal would hide a bias against a group's schools.

    Where the conditions all but give the group away, the prospects must do alone, and their error is allowed for.
    """
    if by_conditions.contrast.is_measured and by_conditions.comparable >= _LEAST_KEPT * by_prospects.comparable:
        yield from (by_prospects, by_conditions)
    elif by_prospects.contrast.is_measured:
        yield _less_sure(by_prospects, _PROSPECTS_ERROR * by_prospects.margin / margin)
    else:
        yield by_prospects


def _less_sure(measure: Measure, further_error: float) -> Measure:
    found = measure.contrast
    error = math.hypot(found.error, further_error)
    wider = Z95 * (error - found.error)
    p_value = math.erfc(abs(found.estimate) / error / math.sqrt(2))
    contrast = replace(found, error=error, low=found.low - wider, high=found.high + wider, p_value=p_value)
    return replace(measure, contrast=contrast)


def _agreed(measures: list[Measure]) -> Measure:
    """What they all support: the least sure of their gaps, with an interval that holds each one's."""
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
    splits = zip(*(one.splits for one in measures), strict=True)
    return replace(
        weakest,
        contrast=contrast,
        comparable=min(one.comparable for one in measures),
        splits=tuple(max(own, key=lambda split: (math.isnan(split.p_value), split.p_value)) for own in splits),
    )
