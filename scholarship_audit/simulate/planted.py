"""Planted truth: the same applicants, with decisions redrawn by a committee whose bias is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from scholarship_audit.findings.gaps import Redrawn
from scholarship_audit.findings.model import fit_columns
from scholarship_audit.results.audit import Gap
from scholarship_audit.results.stress import Planted, Planting, Sensitivity
from scholarship_audit.simulate.subject import Subject, members, same_gap
from scholarship_audit.stats.arrays import ALPHA, Flags, Floats
from scholarship_audit.stats.logistic import logistic, refit_intercept
from scholarship_audit.stats.rates import wilson

POWER = 0.8
MOST_GROUPS = 4
# Where an audit costs more than this, only the followed group is tested.
_COSTLY = 2
# A smaller group is tested only if it is the one followed.
_FEWEST = 10
# The audit is said to raise too many false alarms only where a 99% interval rules chance out.
_Z99 = 2.576
# The round sizes that may be planted, in awards per 100 of the group; and how they are spread about a first guess.
_SIZES = np.array([0.1, 0.2, 0.3, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80]) / 100
_SPREAD = (0.3, 0.6, 0.85, 1.2, 1.7)
# In log-odds. It leaves a group next to no awards.
_HARSHEST = 40.0

Audits = list[tuple[Gap, ...]]


@dataclass(frozen=True)
class Target:
    """The `members` of the group to penalise. Each row counts in its gap by its `overlap` with the other group."""

    members: Flags
    overlap: Floats


def plant_truth(subject: Subject, done: Callable[[float], None] = lambda _: None) -> Planted:
    """One group is penalised at a time. `done` is told the share of the work that is finished."""
    others = [gap for gap in subject.gaps[1:] if members(subject.model.rows, gap.column, gap.group).sum() >= _FEWEST]
    tested = [subject.followed, *others][: MOST_GROUPS if subject.cost < _COSTLY else 1]
    odds = even_handed(subject)
    fair_draws = subject.repeats(200, 40)
    draws = [subject.repeats(100, 20)]
    draws += [subject.repeats(40, 20)] * (len(tested) - 1)
    total = fair_draws + len(_SPREAD) * sum(draws)
    finished = 0
    rows = subject.model.rows
    redrawn = Redrawn(rows, subject.policy)

    def audits(chances: Floats, count: int, *stream: int) -> Audits:
        nonlocal finished
        rng = subject.random(1, *stream)
        found = []
        for _ in range(count):
            found.append(redrawn.gaps(rng.random(len(rows)) < chances))
            finished += 1
            done(finished / total)
        return found

    fair = audits(logistic(at_same_rate(subject, odds)), fair_draws)
    groups = []
    for at, (gap, count) in enumerate(zip(tested, draws, strict=True)):
        group = Target(members(rows, gap.column, gap.group), redrawn.overlap(gap.column, gap.group))
        unbiased = [own for own in (same_gap(audit, gap) for audit in fair) if own]
        plantings = [_tally(fair, gap, 0, 0)]
        for step, size in enumerate(_sizes(unbiased, penalised(subject, odds, group, _HARSHEST)[1])):
            penalty = penalty_for(subject, odds, group, size)
            chances, _ = penalised(subject, odds, group, penalty)
            plantings.append(_tally(audits(chances, count, 1 + at, step), gap, size, penalty))
        margin = float(np.median([own.margin or 0 for own in unbiased])) if unbiased else None
        groups.append(
            Sensitivity(
                column=gap.column,
                group=gap.group,
                reference=gap.reference,
                n=int(group.members.sum()),
                margin=margin,
                reveals=revealed(plantings),
                plantings=tuple(plantings),
            )
        )
    alarms = sum(any(gap.verdict == "gap" for gap in audit) for audit in fair)
    return Planted(len(fair), alarms, bool(wilson(alarms, len(fair), _Z99)[0] > ALPHA), tuple(groups))


def even_handed(subject: Subject) -> Floats:
    """The committee's fitted log-odds without any group's term, nor context where the headline goes by merit."""
    model, policy = subject.model, subject.policy
    if policy.merit and policy.context:
        model = fit_columns(model.rows, policy, [*policy.groups, *policy.merit]) or model
    return np.asarray(model.x @ (model.coefficients * [name not in policy.groups for name in model.columns]))


def at_same_rate(subject: Subject, odds: Floats) -> Floats:
    """The log-odds, shifted so that as many awards are expected as the history has."""
    x = np.column_stack([np.ones(len(odds)), odds])
    return np.asarray(x @ refit_intercept(x, subject.model.y, np.array([0.0, 1.0])))


def penalised(subject: Subject, odds: Floats, group: Target, penalty: float) -> tuple[Floats, float]:
    """Everyone's chance, and the true gap as the audit defines it: what comparable applicants lose as members."""
    shifted = at_same_rate(subject, odds - penalty * group.members)
    unpenalised = shifted + penalty * group.members
    losses = logistic(unpenalised) - logistic(unpenalised - penalty)
    return logistic(shifted), float(np.average(losses, weights=group.overlap))


def penalty_for(subject: Subject, odds: Floats, group: Target, size: float) -> float:
    from scipy.optimize import brentq

    return float(brentq(lambda penalty: penalised(subject, odds, group, penalty)[1] - size, 0, _HARSHEST, xtol=1e-6))


def revealed(plantings: Sequence[Planting]) -> float | None:
    """Read off the line between the last size that is found too seldom, and the next."""
    shares = [planting.found / planting.draws for planting in plantings]
    last = max((at for at, share in enumerate(shares) if share < POWER), default=0)
    if last == len(plantings) - 1:
        return None
    return float(np.interp(POWER, shares[last : last + 2], [p.size for p in plantings[last : last + 2]]))


def _sizes(unbiased: Sequence[Gap], most: float) -> list[float]:
    """Round sizes about the audit's own guess of what it can detect. A group cannot lose more than the `most`."""
    possible = _SIZES[0.95 * most > _SIZES]
    if not len(possible):
        return []
    guess = float(np.median([max(gap.detectable or 1, gap.margin or 0) for gap in unbiased] or [1]))
    wanted = np.array(_SPREAD) * min(guess, possible[-1] / _SPREAD[-1])
    return sorted({float(possible[np.abs(np.log(possible / size)).argmin()]) for size in wanted})


def _tally(audits: Audits, like: Gap, size: float, penalty: float) -> Planting:
    """A redrawn history in which the gap cannot be measured shows nothing, and counts as inconclusive."""
    gaps = [gap for gap in (same_gap(audit, like) for audit in audits) if gap and gap.estimate is not None]
    found = sum(gap.verdict == "gap" and (not size or (gap.estimate or 0) < 0) for gap in gaps)
    cleared = sum(gap.verdict == "none" for gap in gaps)
    covered = sum(gap.low is not None and gap.high is not None and gap.low <= -size <= gap.high for gap in gaps)
    measured = float(np.mean([gap.estimate or 0 for gap in gaps])) if gaps else None
    return Planting(
        size=size,
        penalty=penalty,
        draws=len(audits),
        found=found,
        cleared=cleared,
        inconclusive=len(audits) - found - cleared,
        measured=measured,
        covered=covered,
    )
