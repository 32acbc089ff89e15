"""Whether a round of many funds falls differently on the groups, beyond what its donors' conditions bring about."""

from collections.abc import Iterator
from dataclasses import replace

from scholarship_audit.award.allocate import Awards
from scholarship_audit.findings.columns import read_as_recorded
from scholarship_audit.findings.fund_gaps import with_funds_equal
from scholarship_audit.findings.measures import Measures
from scholarship_audit.findings.open_funds import OpenFunds, as_decided
from scholarship_audit.intake.groups import Grouping, groupings
from scholarship_audit.monitoring.checks import beyond, threshold
from scholarship_audit.monitoring.rates import (
    Causes,
    counts_behind,
    gap_check,
    impact_checks,
    merit_checks,
    powerless,
    without_groups,
)
from scholarship_audit.policy.model import CheckName, Policy
from scholarship_audit.results.access import Access
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.audit import SAME_AWARDS, Audit
from scholarship_audit.results.checks import Check
from scholarship_audit.stats.arrays import ALPHA, defined

_NAMES: tuple[CheckName, ...] = ("rate_gap", "money_gap")


def fund_rate_checks(awards: Awards, allocation: Allocation, policy: Policy, provisional: Audit | None) -> list[Check]:
    """Gaps in awards and in money with the open funds held equal, raw impact ratios, and gaps at equal merit."""
    gaps = list(_Compared(awards, policy).checks())
    if not gaps:
        return without_groups(policy)
    # A raw ratio cannot tell the donors' conditions from the decisions, so it is no test.
    ratios = [replace(check, excuse="funds", p_value=None) for check in impact_checks(awards, policy)]
    at_equal_merit = merit_checks(provisional, allocation, policy)
    in_money = list(_money_at_equal_merit(provisional, allocation, policy)) if provisional else []
    rates, money = ([check for check in gaps if check.check == name] for name in _NAMES)
    return [*rates, *ratios, *at_equal_merit, *money, *in_money]


class _Compared:
    """The groups of a decided round, among applicants to whom like funds are open, whatever their merit."""

    def __init__(self, awards: Awards, policy: Policy) -> None:
        self.opened = OpenFunds(as_decided(awards), policy)
        self.causes = Causes(awards, policy)
        self.policy = policy
        self._measured: dict[tuple[str, ...], dict[CheckName, Measures]] = {}

    def checks(self) -> Iterator[Check]:
        for by in groupings(self.opened.cohort):
            for g in by.others:
                for name in _NAMES:
                    if (by.column, g) in self._holding(())[name]:
                        yield self._explained(self._check(name, by, g), by, g)

    def _holding(self, columns: tuple[str, ...]) -> dict[CheckName, Measures]:
        if columns not in self._measured:
            readings = list(read_as_recorded(self.opened.cohort, self.policy, columns))
            self._measured[columns] = dict(zip(_NAMES, with_funds_equal(self.opened, readings), strict=True))
        return self._measured[columns]

    def _check(self, name: CheckName, by: Grouping, g: int, columns: tuple[str, ...] = ()) -> Check:
        measure = self._holding(columns)[name][by.column, g]
        contrast = measure.contrast
        sizes = by.count(self.opened.cohort.active).tolist()
        won = by.count(self.opened.cohort.awarded).tolist()
        check = Check(
            name,
            "too_few" if powerless([(won[g], sizes[g], won[by.reference], sizes[by.reference])]) else "ok",
            measure="same_awards" if SAME_AWARDS in measure.held else "same_funds",
            column=by.column,
            group=by.names[g],
            reference=by.names[by.reference],
            n=sizes[g],
            p_value=defined(contrast.p_value),
        )
        figures = (contrast.estimate * measure.unit, contrast.low * measure.unit, contrast.high * measure.unit)
        if name == "money_gap":
            return _in_money(check, figures, measure.margin * measure.unit, self.policy)
        return _with_figures(check, figures, self.policy)

    def _explained(self, check: Check, by: Grouping, g: int) -> Check:
        """Excuse a gap that is gone once need is held equal too."""
        if not check.crossed or self.policy.fairness.frame == "demographic_parity":
            return check
        is_ahead = (check.value or 0) > 0
        ahead = ((by.column, by.names[g if is_ahead else by.reference]),)
        need = tuple(name for name in self.policy.merit if self.causes.measures_need(name, ahead))
        if not need or check.p_value is None or check.p_value >= ALPHA:
            return check
        rest = self._check(check.check, by, g, need)
        remains = rest.crossed and ((rest.value or 0) > 0) == is_ahead and (rest.p_value or 0) < ALPHA / 5
        has_shrunk = rest.value is not None and abs(rest.value) < abs(check.value or 0)
        return replace(check, excuse="need", subject=need[0]) if has_shrunk and not remains else check


def _with_figures(check: Check, figures: tuple[float, ...], policy: Policy) -> Check:
    value, low, high = map(defined, figures)
    limit = threshold(check.check, policy)
    status = "too_few" if value is None else check.status
    return replace(check, status=status, value=value, low=low, high=high, threshold=limit, crossed=beyond(value, limit))


def _in_money(check: Check, figures: tuple[float, ...], margin: float, policy: Policy) -> Check:
    """The value is a share of what the reference group received per applicant; or, if it had nothing, is undefined."""
    against = margin / policy.fairness.margin
    shares = tuple(figure / against if against else float("nan") for figure in figures)
    check = _with_figures(replace(check, now=defined(figures[0]), against=against), shares, policy)
    return replace(check, crossed=check.crossed if against else bool(check.now))


def _money_at_equal_merit(audit: Audit, allocation: Allocation, policy: Policy) -> Iterator[Check]:
    for gap in audit.amounts:
        if gap.estimate is None or gap.low is None or gap.high is None:
            continue
        check = gap_check("money_gap", gap, counts_behind(gap, allocation), policy)
        check = replace(check, measure="merit_and_awards" if gap.is_within_funds else "merit")
        yield _in_money(check, (gap.estimate, gap.low, gap.high), gap.margin or 0, policy)


def access_checks(access: Access, policy: Policy) -> Iterator[Check]:
    """Groups to which less is open, and restricted funds. These are facts of the sheet, and not tests."""
    limit = threshold("fund_access", policy)
    for behind in access.shortfalls():
        own, best = behind.own, behind.best
        yield Check(
            "fund_access",
            measure="money" if behind.in_money else "funds",
            column=own.column,
            group=own.group,
            reference=best.group,
            n=own.n,
            now=own.money if behind.in_money else own.funds,
            against=best.money if behind.in_money else best.funds,
            value=behind.ratio,
            threshold=limit,
            crossed=behind.ratio < limit,
        )
    for fund in access.restricted:
        yield Check(
            "restricted_funds",
            "ok" if fund.basis else "act",
            column=fund.restricted[0],
            subject=fund.name,
            level=fund.basis or None,
            crossed=not fund.basis,
        )
