"""Gaps among applicants to whom many funds offer the same prospects.

No one comparison is safe alone, so several are made, and a gap is only as sure as the least sure of them.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.comparable import Likeness
from scholarship_audit.findings.measures import Measures, measure_gaps, measure_money
from scholarship_audit.findings.open_funds import OpenFunds
from scholarship_audit.findings.prospects import View, views
from scholarship_audit.findings.tallies import paid_amounts, with_decisions
from scholarship_audit.findings.verdicts import Measure
from scholarship_audit.results.audit import SAME_AWARDS
from scholarship_audit.stats.arrays import Z95

# The standard error of the prospects themselves, as a share of the reference group's rate or money.
_PROSPECTS_ERROR = 0.05
# A gap in what the same funds paid is one more chance to accuse, so it must be far surer than the others.
_SAME_FUND_ALPHA = 0.001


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
    limits = opened.limits([reading.column for reading in readings])
    others = [cell for column, cell in opened.cells.items() if column not in limits]
    held = [*readings, *limits.values()]
    for apart in dict.fromkeys(map(opened.restricted, policy.groups)):
        for view in views(opened, apart, merit, paid):
            by_prospects = _measured(opened, view, held)
            by_conditions = _measured(opened, view, [*held, *others]) if others else by_prospects
            for found, loose, close in zip((rates, money), by_prospects, by_conditions, strict=True):
                for key in (key for key in loose if opened.restricted(key[0]) == apart):
                    found[key] += _usable(loose[key], close[key], policy.fairness.margin)
    within_funds = _in_the_same_funds(opened, readings) if money else {}
    return (
        {key: _agreed(own) for key, own in rates.items()},
        {key: _surer(_agreed(own), within_funds.get(key)) for key, own in money.items()},
    )


def _measured(opened: OpenFunds, view: View, readings: Sequence[Measured]) -> tuple[Measures, Measures]:
    cohort = with_decisions(opened.cohort, view.awarded > 0)
    return (
        measure_gaps(Likeness(cohort, opened.policy, [*view.for_awards, *readings]), view.awarded),
        measure_money(cohort, opened.policy, [*view.for_money, *readings], view.paid),
    )


def _usable(by_prospects: Measure, by_conditions: Measure, margin: float) -> list[Measure]:
    """Prospects are never exactly right, and holding a school equal would hide a bias against a group's schools.

    Where the conditions all but give the group away, the prospects must do alone, and their error is allowed for.
    """
    if not by_prospects.contrast.is_measured:
        return [by_prospects]
    alone = _less_sure(by_prospects, _PROSPECTS_ERROR * by_prospects.margin / margin)
    return [by_prospects, by_conditions] if by_conditions.contrast.error <= alone.contrast.error else [alone]


def _in_the_same_funds(opened: OpenFunds, readings: Sequence[Measured]) -> Measures:
    """The groups that are clearly paid more, or less, than others who won the same funds.

    That is only a part of the gap in money, but one that the luck of who wins does not blur.
    """
    beyond = opened.paid_beyond_mean()
    if not (span := float(np.ptp(beyond))):
        return {}
    likeness = Likeness(opened.cohort, opened.policy, readings)
    return {
        key: replace(one, unit=span, contrast=replace(one.contrast, level=math.nan))
        for key, one in measure_gaps(likeness, (beyond - beyond.min()) / span).items()
        if one.contrast.p_value < _SAME_FUND_ALPHA
    }


def _surer(whole: Measure, part: Measure | None) -> Measure:
    """The whole gap in money; or, where only that is sure and material, the part of it that is within funds."""
    if part is None or whole.contrast.p_value < _SAME_FUND_ALPHA:
        return whole
    part = replace(part, margin=whole.margin * whole.unit / part.unit, held=(*whole.held, SAME_AWARDS))
    return whole if part.within_margin else part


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
