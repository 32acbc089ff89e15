"""Whether this round's awards fall differently on the groups."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.scores import score_criterion
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.findings.impact import impact_ratios
from scholarship_audit.findings.tallies import with_decisions
from scholarship_audit.monitoring.checks import beyond, threshold, unmeasured
from scholarship_audit.monitoring.past import ENOUGH, MOST_ROUNDS, Past
from scholarship_audit.monitoring.returning import returning_share
from scholarship_audit.policy.model import CheckName, Policy
from scholarship_audit.policy.names import key_among
from scholarship_audit.results.allocation import Allocation, GroupAwards
from scholarship_audit.results.audit import Audit, Gap
from scholarship_audit.results.checks import Check
from scholarship_audit.stats.arrays import ALPHA, Z95, Flags, Floats
from scholarship_audit.stats.rates import mid_p

# Cochran's rule: a comparison of rates needs this many awards, and refusals, expected in the smaller group.
FEWEST_EXPECTED = 5

Cell = tuple[tuple[str, str], ...]
# A group's awards and size, then those of the group that it is compared with.
Counts = tuple[int, int, int, int]


@dataclass(frozen=True)
class Causes:
    """What in the rule a difference between two groups goes with."""

    awards: Awards
    policy: Policy

    @cached_property
    def points(self) -> dict[str, Floats]:
        rule, values = self.awards.rule, self.awards.eligible.values
        return {c.column: score_criterion(c, values).floats() for c in rule.criteria}

    def members(self, cell: Cell) -> Flags:
        groups = self.awards.eligible.groups
        return np.asarray(np.logical_and.reduce([np.asarray(groups[column] == group) for column, group in cell]))

    def explain(self, check: Check, ahead: Cell, behind: Cell) -> Check:
        """Name the criterion that most favours the group ahead, and excuse a difference that measuring need makes."""
        high = self.members(ahead)
        low = self.members(behind)
        # The rule's points count only among the finalists.
        first, second = (side & self.awards.eligible.finalists for side in (high, low))
        if not first.any() or not second.any():
            return check
        leads = {name: points[first].mean() - points[second].mean() for name, points in self.points.items()}
        most = max(leads, key=lambda name: leads[name])
        if leads[most] <= 0:
            return check
        # With stages, the difference may have opened before any points were counted.
        check = check if self.policy.stages else replace(check, subject=most)
        need = [name for name in leads if leads[name] > 0 and self.measures_need(name, ahead)]
        if not need or self.policy.fairness.frame == "demographic_parity":
            return check
        rest = self.awards.scores.floats() - sum(self.points[name] for name in need)
        without = self.awards.refill(np.round(rest, 9))
        counts = without[high].sum(), high.sum(), without[low].sum(), low.sum()
        remains = without[high].mean() - without[low].mean() > threshold("rate_gap", self.policy)
        if remains and mid_p(*counts) < ALPHA / 5:
            return check
        return replace(check, excuse="need", subject=max(need, key=lambda name: leads[name]))

    def measures_need(self, column: str, ahead: Cell) -> bool:
        """Unless the policy says, more points for less is taken for need, but never where it favours the reference.

        A class rank is better lower too, and a gap against the groups being watched must not pass on a guess.
        """
        merit, groups = self.policy.merit[column], self.awards.eligible.groups
        if merit.need is not None:
            return merit.need
        return merit.better == "lower" and any(group != groups[of].cat.categories[0] for of, group in ahead)


def rate_checks(
    awards: Awards, allocation: Allocation, policy: Policy, past: Past, provisional: Audit | None
) -> list[Check]:
    """Raw gaps, impact ratios and gaps at equal merit. With stages, the last come from the `provisional` audit."""
    causes = Causes(awards, policy)
    returning = returning_share(awards.eligible, past)
    is_one_decision = policy.decided_by == "committee" and not policy.stages
    decided = with_decisions(awards.eligible, awards.awarded)
    raw: list[Check] = []
    at_equal_merit: list[Check] = []
    for gap in find_gaps(decided, policy, depth="headline" if is_one_decision else "raw").gaps:
        counts = counts_behind(gap, allocation)
        if gap.controls == "merit":
            at_equal_merit.append(gap_check("merit_gap", gap, counts, policy))
        if gap.controls != "none":
            continue
        won, n, other_won, other_n = counts
        check = replace(gap_check("rate_gap", gap, counts, policy), now=won / n, against=other_won / other_n)
        groups = [row.group for row in allocation.groups if row.column == gap.column]
        together = _with_earlier_rounds(check, counts, past, returning, groups)
        raw += [_explained(own, causes) for own in (check, *together)]
    if not raw:
        return without_groups(policy)
    at_equal_merit = at_equal_merit or merit_checks(provisional, allocation, policy)
    return [*raw, *impact_checks(awards, policy, causes), *at_equal_merit]


def without_groups(policy: Policy) -> list[Check]:
    """The rows of a round that has no two groups to compare."""
    return [unmeasured(name, "no_groups", policy) for name in ("rate_gap", "impact_ratio", "merit_gap")]


def counts_behind(gap: Gap, allocation: Allocation) -> Counts:
    """This round's awards and applicants in a gap's two groups."""
    rows = {row.group: row for row in allocation.groups if row.column == gap.column}
    own = rows[gap.group]
    other = rows[gap.reference]
    return own.awarded, own.n, other.awarded, other.n


def gap_check(name: CheckName, gap: Gap, counts: Counts, policy: Policy) -> Check:
    """An audit's gap as a row of the check `name`."""
    return Check(
        name,
        "too_few" if gap.estimate is None or powerless([counts]) else "ok",
        column=gap.column,
        group=gap.group,
        reference=gap.reference,
        n=counts[1],
        value=gap.estimate,
        low=gap.low,
        high=gap.high,
        threshold=threshold(name, policy),
        crossed=beyond(gap.estimate, threshold(name, policy)),
        p_value=gap.p_value,
    )


def merit_checks(provisional: Audit | None, allocation: Allocation, policy: Policy) -> list[Check]:
    """The gaps at equal merit in what people decided, or a row that says why there are none."""
    checks = list(_at_equal_merit(provisional, allocation, policy)) if provisional else []
    by_people = policy.decided_by == "committee" or policy.stages
    return checks or [unmeasured("merit_gap", "no_fit" if by_people else "by_construction", policy)]


def _at_equal_merit(audit: Audit, allocation: Allocation, policy: Policy) -> Iterator[Check]:
    """At each stage; and overall, if all of merit could be held equal there."""
    funnel = audit.funnel
    is_partial = funnel and policy.merit.keys() & funnel.later
    for gap in () if is_partial else audit.gaps:
        if gap.controls == "merit":
            yield gap_check("merit_gap", gap, counts_behind(gap, allocation), policy)
    cells = {(row.stage, row.column, row.group): (row.passed, row.reached) for row in (funnel.groups if funnel else ())}
    for own in audit.stages:
        if own.controls == "merit":
            counts = (*cells[own.stage, own.column, own.group], *cells[own.stage, own.column, own.reference])
            check = gap_check("merit_gap", own, counts, policy)
            yield replace(check, measure="finalists" if own.stage is None else "stage", subject=own.stage)


def _explained(check: Check, causes: Causes) -> Check:
    if not check.crossed or check.excuse:
        return check
    group, reference = (((check.column or "", name or ""),) for name in (check.group, check.reference))
    return causes.explain(check, *((group, reference) if (check.value or 0) > 0 else (reference, group)))


def powerless(rounds: Sequence[Counts]) -> bool:
    """Whether too few awards, or refusals, are expected in the smaller group to compare rates."""
    expected = sum(min(n, m) * min(won + other, n + m - won - other) / (n + m) for won, n, other, m in rounds)
    return expected < FEWEST_EXPECTED


def _totals(rows: Sequence[GroupAwards]) -> tuple[int, int]:
    return sum(row.awarded for row in rows), sum(row.n for row in rows)


def _with_earlier_rounds(
    check: Check, counts: Counts, past: Past, returning: float, groups: Iterable[str]
) -> Iterator[Check]:
    """A small round's gap with those of the rounds before it, each compared within itself (Mantel and Haenszel).

    `groups` are all those of the check's column in this round.
    """
    key = key_among(groups)
    rounds = [counts]
    for document in reversed(past.rounds[1 - MOST_ROUNDS :]):
        # Raw rates from many funds go with their conditions.
        if document.allocation.funds:
            continue
        rows = [row for row in document.allocation.groups if row.column == check.column]
        own = [row for row in rows if key(row.group) == key(check.group or "")]
        other = [row for row in rows if key(row.group) == key(check.reference or "")]
        before = (*_totals(own), *_totals(other))
        if before[1] and before[3] and sum(min(n, m) for _, n, _, m in rounds) < ENOUGH:
            rounds.append(before)
    if len(rounds) == 1:
        return
    won, n, other_won, m = np.array(rounds, dtype=float).T
    weights = n * m / (n + m)
    rate = (won + other_won) / (n + m)
    excess = float(weights @ (won / n - other_won / m))
    by_chance = float((weights * rate * (1 - rate) * (n + m) / (n + m - 1)).sum())
    # Half a success and half a failure in each group keep the interval from closing on a rate of 0 or 1.
    own_rate = (won + 0.5) / (n + 1)
    other_rate = (other_won + 0.5) / (m + 1)
    variance = weights**2 @ (own_rate * (1 - own_rate) / n + other_rate * (1 - other_rate) / m)
    # At worst, somebody who applies again gets the same decision again, and adds no evidence.
    repeated = 1 + (len(rounds) - 1) * returning
    by_chance *= repeated
    variance *= repeated
    gap = excess / float(weights.sum())
    reach = Z95 * math.sqrt(variance) / float(weights.sum())
    yield replace(
        check,
        status="too_few" if powerless(rounds) else "ok",
        excuse=None if check.crossed and gap * (check.value or 0) > 0 else "earlier_rounds",
        n=int(n.sum()),
        rounds=len(rounds),
        now=float(weights @ (won / n) / weights.sum()),
        against=float(weights @ (other_won / m) / weights.sum()),
        value=gap,
        low=max(-1, gap - reach),
        high=min(1, gap + reach),
        crossed=beyond(gap, check.threshold or 0),
        p_value=min(1, 2 * float(ndtr((0.5 - abs(excess)) / math.sqrt(by_chance)))) if by_chance else 1,
    )


def impact_checks(awards: Awards, policy: Policy, causes: Causes | None = None) -> Iterator[Check]:
    """Every group against the highest of its column. Intersections are many, and listed only below the threshold."""
    limit = threshold("impact_ratio", policy)
    impacts = impact_ratios(with_decisions(awards.eligible, awards.awarded), limit)
    highest = {impact.columns: impact for impact in impacts if impact.highest}
    for impact in impacts:
        top = highest[impact.columns]
        crossed = impact.status in ("below", "within_chance")
        alone = len(impact.columns) == 1
        if impact.highest or not (alone or crossed):
            continue
        ahead, behind = (tuple(zip(cell.columns, cell.groups, strict=True)) for cell in (top, impact))
        too_few = impact.status == "too_few" or powerless([(impact.awarded, impact.n, top.awarded, top.n)])
        check = Check(
            "impact_ratio",
            "too_few" if too_few else "ok",
            column=impact.columns[0] if alone else None,
            group=impact.groups[0] if alone else None,
            reference=top.groups[0] if alone else None,
            intersection=() if alone else behind,
            n=impact.n,
            now=impact.rate,
            against=top.rate,
            value=impact.ratio,
            low=impact.low,
            high=impact.high,
            threshold=limit,
            crossed=crossed,
            p_value=impact.p_value,
        )
        yield causes.explain(check, ahead, behind) if causes and crossed else check
