"""Whether the applicants, or the committee's weights, have moved since the rule was last applied."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from scipy.special import ndtr, stdtr, stdtrit

from scholarship_audit.monitoring.checks import beyond, threshold, unmeasured
from scholarship_audit.monitoring.past import ENOUGH, MOST_ROUNDS, Past
from scholarship_audit.monitoring.profile import FEWEST
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import NOT_STATED, answers_key, key_among
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.audit import Audit
from scholarship_audit.results.checks import Check
from scholarship_audit.results.inputs import Guard, Mix, Profile, Spread
from scholarship_audit.stats.arrays import Z95
from scholarship_audit.stats.rates import mid_p, wilson

# With a standard error above this, a shift of two thirds of a standard deviation would usually be missed.
_WIDEST_ERROR = 0.25
# A spread joins the round's tests only when it is crossed, so it pays for this many that were not.
_UNREPORTED = 10
# In a smaller sample, or under a greater kurtosis, a standard deviation swings further than its own error suggests.
_FEWEST_FOR_SPREAD = 100
_HEAVIEST_TAILS = 10

Part = TypeVar("Part", Spread, Mix)


def input_drift(now: Profile, earlier: Sequence[Profile], policy: Policy) -> list[Check]:
    """Each group's columns against its own in `earlier`, newest first. A pooled test would miss one group's shift."""
    checks: list[Check] = []
    key_of = _part_key(now)
    spreads = [{(key_of(spread), spread.logged): spread for spread in profile.spreads} for profile in earlier]
    for spread in now.spreads:
        key = key_of(spread), spread.logged
        if before := _enough([found[key] for found in spreads if key in found]):
            checks += _shifts(spread, _pooled(before), len(before), policy)
    mixes = [{key_of(mix): mix for mix in profile.mixes} for profile in earlier]
    for mix in now.mixes:
        part = key_of(mix)
        if mix.subject not in policy.groups and (mixed := _enough([m[part] for m in mixes if part in m])):
            checks += _mix_shift(mix, mixed, policy)
    # Everyone together is tested only where the groups cannot be: else a change in who applies would count as drift.
    by_group = {check.subject for check in checks if check.group is not None and check.status != "too_few"}
    kept = [check for check in checks if check.group is not None or check.subject not in by_group]
    excused = [check if check.subject in policy.merit else replace(check, excuse="context") for check in kept]
    return excused or [unmeasured("input_drift", "no_baseline", policy)]


def _part_key(now: Profile) -> Callable[[Spread | Mix], tuple[str | None, str, str]]:
    """What a part of this profile has in common with the same part of an earlier one."""
    parts: list[Spread | Mix] = [*now.spreads, *now.mixes]
    columns = {part.column for part in parts}
    keys = {column: key_among(part.group or "" for part in parts if part.column == column) for column in columns}
    return lambda part: (part.column, keys.get(part.column, answers_key)(part.group or ""), part.subject)


def _enough(parts: list[Part]) -> list[Part]:
    """The first of a group's earlier rounds, until they have enough applicants to compare with."""
    taken: list[Part] = []
    for part in parts[:MOST_ROUNDS]:
        if sum(x.n for x in taken) < ENOUGH:
            taken.append(part)
    return taken


def _pooled(spreads: list[Spread]) -> Spread:
    n = sum(x.n for x in spreads)
    mean = sum(x.n * x.mean for x in spreads) / n
    variance = sum((x.n - 1) * x.sd**2 + x.n * (x.mean - mean) ** 2 for x in spreads) / (n - 1)
    return replace(spreads[0], n=n, mean=mean, sd=math.sqrt(variance), kurtosis=max(x.kurtosis for x in spreads))


def _about(part: Spread | Mix, measure: str, rounds: int, policy: Policy) -> Check:
    return Check(
        "input_drift",
        measure=measure,
        column=part.column,
        group=part.group,
        subject=part.subject,
        n=part.n,
        rounds=rounds,
        threshold=threshold("input_drift", policy),
    )


def _shifts(now: Spread, before: Spread, rounds: int, policy: Policy) -> Iterator[Check]:
    """The mean's shift in standard deviations; and the spread's, which is reported only where it is the larger."""
    limit = threshold("input_drift", policy)
    n = now.n
    m = before.n
    difference = now.mean - before.mean
    size = math.sqrt(1 / n + 1 / m)
    common = math.sqrt(((n - 1) * now.sd**2 + (m - 1) * before.sd**2) / (n + m - 2))
    shown = math.exp if now.logged else float
    check = _about(now, "mean", rounds, policy)
    check = replace(check, now=shown(now.mean), against=shown(before.mean), earlier_sd=before.sd)
    if size > _WIDEST_ERROR:
        check = replace(check, status="too_few")
    if not common:
        moved = not math.isclose(now.mean, before.mean)
        yield replace(check, value=None if moved else 0, crossed=moved, p_value=mid_p(n * moved, n, 0, m))
        return
    # Welch's test is too eager on a skewed column, and Student's on unequal spreads, so the less sure one counts.
    own = now.sd**2 / n
    other = before.sd**2 / m
    freedom = (own + other) ** 2 / (own**2 / (n - 1) + other**2 / (m - 1))
    error = max(math.sqrt(own + other), common * size)
    shift = difference / common
    reach = float(stdtrit(freedom, 0.975)) * error / common
    p_value = 2 * float(stdtr(freedom, -abs(difference) / error))
    yield replace(
        check, value=shift, low=shift - reach, high=shift + reach, crossed=beyond(shift, limit), p_value=p_value
    )
    if before.sd and size <= _WIDEST_ERROR:
        yield from _spread_change(now, before, check, max(2 * limit, abs(shift)))


def _spread_change(now: Spread, before: Spread, check: Check, least: float) -> Iterator[Check]:
    """The ratio of the standard deviations, if its logarithm is beyond `least`."""
    limit = math.exp(2 * (check.threshold or 0))
    check = replace(check, measure="spread", now=now.sd, against=before.sd, threshold=limit, crossed=True)
    steady = min(now.n, before.n) >= _FEWEST_FOR_SPREAD and before.kurtosis <= _HEAVIEST_TAILS
    if not now.sd:
        # A column filled with one value. Before, at least 1 / (kurtosis + 3) of its values were not the commonest.
        p_value = mid_p(0, now.n, before.n / (before.kurtosis + 3), before.n)
        yield replace(check, value=0, p_value=min(1, _UNREPORTED * p_value))
    elif steady and beyond(change := math.log(now.sd / before.sd), least):
        # The variance of a log standard deviation is about (kurtosis - 1) / 4n, whatever the distribution.
        error = math.sqrt((1 / now.n + 1 / before.n) * (max(now.kurtosis, before.kurtosis, 3) - 1)) / 2
        low, value, high = (math.exp(change + z * error) for z in (-Z95, 0, Z95))
        p_value = 2 * float(ndtr(-abs(change) / error))
        yield replace(check, value=value, low=low, high=high, p_value=min(1, _UNREPORTED * p_value))


def _mix_shift(now: Mix, earlier: list[Mix], policy: Policy) -> Iterator[Check]:
    """The level whose share moved most, by Cohen's h, which is in standard deviations too."""
    key = key_among(now.counts)
    tallies: list[Counter[str]] = [Counter() for _ in earlier]
    for tally, mix in zip(tallies, earlier, strict=True):
        for level, count in mix.counts.items():
            tally[key(level)] += count
    shared = {x: sum(t[key(x)] for t in tallies) for x in now.counts if all(key(x) in t for t in tallies)}
    if not shared:
        return
    n = now.n
    m = sum(mix.n for mix in earlier)
    moves = {x: 2 * (math.asin(math.sqrt(now.counts[x] / n)) - math.asin(math.sqrt(shared[x] / m))) for x in shared}
    level = max(moves, key=lambda x: abs(moves[x]))
    size = math.sqrt(1 / n + 1 / m)
    yield replace(
        _about(now, "share", len(earlier), policy),
        status="too_few" if size > _WIDEST_ERROR else "ok",
        level=level,
        now=now.counts[level] / n,
        against=shared[level] / m,
        value=moves[level],
        low=moves[level] - Z95 * size,
        high=moves[level] + Z95 * size,
        crossed=beyond(moves[level], threshold("input_drift", policy)),
        p_value=min(1, len(shared) * mid_p(now.counts[level], n, shared[level], m)),
    )


def unseen_categories(now: Profile, earlier: Sequence[Profile], policy: Policy) -> list[Check]:
    """Per column, the share of applicants at levels that no earlier profile names."""
    checks = []
    limit = threshold("unseen_categories", policy)
    for mix in (mix for mix in now.mixes if mix.group is None):
        before = [x for profile in earlier for x in profile.mixes if x.group is None and x.subject == mix.subject]
        if not before:
            continue
        key = key_among(mix.counts)
        known = {key(level) for x in before for level in x.counts} | {key(NOT_STATED)}
        if group := policy.groups.get(mix.subject):
            known |= set(map(key, group.members))
        new = {level: count for level, count in mix.counts.items() if key(level) not in known}
        count = sum(new.values())
        m = sum(x.n for x in before)
        # A level may have been there, held by too few to be named: the test supposes that as many as possible held it.
        unnamed = sum(min(x.n - sum(x.counts.values()), (FEWEST - 1) * len(new)) for x in before)
        low, high = map(float, wilson(count, mix.n))
        check = Check("unseen_categories", subject=mix.subject, n=mix.n, rounds=len(before), threshold=limit)
        checks.append(
            replace(
                check,
                excuse="context" if policy.role(mix.subject) == "context" else None,
                level=max(new, key=lambda level: new[level], default=None),
                value=count / mix.n,
                low=low,
                high=high,
                crossed=beyond(count / mix.n, limit),
                p_value=mid_p(count, mix.n, unnamed, m) if count / mix.n > unnamed / m else 1,
            )
        )
    return checks or [unmeasured("unseen_categories", "no_baseline", policy)]


def weight_drift(rule: Rule, audit: Audit | None, guard: Guard | None, policy: Policy, past: Past) -> list[Check]:
    """The merit weights that a fresh fit gives, against those of the fit that the rule was learned from."""
    learned = [(one.audit, one.guard) for one in past.rounds if one.allocation.rule.origin == "learned" and one.audit]
    if rule.origin != "adopted" or rule.has_shares or not learned:
        return [unmeasured("weight_drift", "not_adopted", policy)]
    first_audit, first_guard = learned[-1]
    if audit is None or guard is None or (first_guard and guard.fingerprint == first_guard.fingerprint):
        return [unmeasured("weight_drift", "no_new_decisions", policy)]
    key = key_among(level or "" for term in audit.terms for level in (term.level, term.reference))
    before = {(term.column, key(term.level or ""), key(term.reference or "")): term for term in first_audit.terms}
    limit = threshold("weight_drift", policy)
    checks = []
    for term in audit.terms:
        old = before.get((term.column, key(term.level or ""), key(term.reference or "")))
        if old is None or term.role != "merit" or term.merit_points is None or not old.merit_points:
            continue
        if term.merit_low is None or term.merit_high is None or old.merit_low is None or old.merit_high is None:
            continue
        # The two fits usually share rows. Taking them as independent overstates the error, which is the safe side.
        error = math.hypot(term.merit_high - term.merit_low, old.merit_high - old.merit_low) / (2 * Z95)
        if error < 1e-9:
            continue  # The unit of merit points is 1 in every fit.
        size = abs(old.merit_points)
        change = (term.merit_points - old.merit_points) / size
        error = error / size
        checks.append(
            Check(
                "weight_drift",
                "too_few" if error > 2 * max(limit, 0.25) else "ok",
                subject=term.column,
                level=term.level,
                n=audit.fitted_rows,
                now=term.merit_points,
                against=old.merit_points,
                value=change,
                low=change - Z95 * error,
                high=change + Z95 * error,
                threshold=limit,
                crossed=beyond(change, limit),
                p_value=2 * float(ndtr(-abs(change) / error)) if audit.reliable else None,
            )
        )
    return checks or [unmeasured("weight_drift", "no_fit", policy)]
