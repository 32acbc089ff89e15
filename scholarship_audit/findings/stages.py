"""Each stage among those who reached it, and the final decision among the finalists, judged with the overall gaps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scholarship_audit.findings.gaps import Gaps, Gathered, conclude, gather
from scholarship_audit.findings.known import assessed, later_columns, not_known, past_stage
from scholarship_audit.findings.tallies import with_decisions, without_amounts
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import Funnel, FunnelStep, Gap, StageCount, StageGap
from scholarship_audit.stats.arrays import Flags

# With more of a group's stages not known, those that are known do not clear it.
_MOST_NOT_KNOWN = 0.25


@dataclass(frozen=True)
class Staged:
    """The gaps over the whole programme, and the fields of the same names in `Audit`."""

    overall: Gaps
    stages: tuple[StageGap, ...] = ()
    funnel: Funnel | None = None


@dataclass(frozen=True)
class _Hurdle:
    """A stage, or with `stage` None the final decision. The `later` columns were not yet known."""

    stage: str | None
    reached: Flags
    passed: Flags
    later: tuple[str, ...]

    @property
    def selects(self) -> bool:
        return bool(0 < self.passed.sum() < self.reached.sum())


def audit_stages(cohort: Cohort, policy: Policy, *, by_rule: bool = False) -> Staged:
    """The gaps overall and at each stage, as one family of tests. A final decision `by_rule` is counted, not audited.

    Where some merit is only known after a stage, the overall gap cannot hold it equal. That gap then only confirms
    what a stage shows, and amounts are compared among the finalists.
    """
    if not policy.stages:
        return Staged(conclude(gather(cohort, policy)))
    later = later_columns(cohort, policy)
    is_partial = bool(later.keys() & policy.merit.keys())
    hurdles = list(_hurdles(cohort, policy, later))
    whole = gather(without_amounts(cohort) if is_partial else cohort, policy, without=later)
    gathered = {}
    for hurdle in hurdles:
        is_final = hurdle.stage is None
        with_money = is_final and is_partial and "amount" in cohort.facts
        if (hurdle.selects or with_money) and not (is_final and by_rule):
            own = with_decisions(cohort if with_money else without_amounts(cohort), hurdle.passed)
            # No fund's name goes with passing a stage.
            own = own if is_final else replace(own, choices=None)
            gathered[hurdle.stage] = gather(own.take(hurdle.reached), policy, without=hurdle.later)

    family = [*gathered.values(), *([] if is_partial else [whole])]
    found = {stage: _judged(own, family) for stage, own in gathered.items()}
    unseen = _mostly_not_known(cohort)
    stages = tuple(
        StageGap(**vars(_unless_unseen(gap, unseen)), stage=hurdle.stage)
        for hurdle in hurdles
        if hurdle.selects and hurdle.stage in found
        for gap in found[hurdle.stage].gaps
    )
    overall = _judged(whole, family)
    if is_partial:
        overall = replace(_confirmed(overall, stages), amounts=found[None].amounts if None in found else ())
    deciding = [gap for gap in stages if gap.controls == found[gap.stage].deciding]
    unsettled = unseen | {(gap.column, gap.group) for gap in (*deciding, *overall.amounts) if gap.verdict != "none"}
    overall = replace(overall, gaps=tuple(_unless_unsettled(gap, unsettled) for gap in overall.gaps))
    funnel = Funnel(
        steps=tuple(_step(hurdle, found.get(hurdle.stage)) for hurdle in hurdles),
        groups=tuple(_counts(cohort, hurdles)),
        not_known=int(not_known(cohort).sum()),
        assessed=int(assessed(cohort, policy).active.sum()),
        by_rule=by_rule,
    )
    return Staged(overall=overall, stages=stages, funnel=funnel)


def _hurdles(cohort: Cohort, policy: Policy, later: dict[str, int]) -> Iterator[_Hurdle]:
    for number, stage in enumerate(policy.stages, 1):
        yield _Hurdle(
            stage=stage,
            reached=past_stage(cohort, number - 1),
            passed=past_stage(cohort, number),
            later=tuple(name for name, after in later.items() if after >= number),
        )
    finalists = past_stage(cohort, len(policy.stages))
    yield _Hurdle(stage=None, reached=finalists, passed=finalists & cohort.awarded, later=())


def _judged(own: Gathered, family: Sequence[Gathered]) -> Gaps:
    return conclude(own, beside=[other for other in family if other is not own])


def _confirmed(overall: Gaps, stages: Sequence[StageGap]) -> Gaps:
    """Keep a finding over the whole programme only where a stage shows one in the same direction."""
    shown = {
        (gap.column, gap.group, (gap.estimate or 0) < 0)
        for gap in stages
        if gap.verdict == "gap" and gap.controls == overall.deciding
    }

    def qualified(gap: Gap) -> Gap:
        stands = gap.controls == "none" or (gap.column, gap.group, (gap.estimate or 0) < 0) in shown
        return gap if stands or gap.verdict != "gap" else replace(gap, verdict="inconclusive")

    uneven = [
        replace(part, shown=part.shown and (part.column, part.group, part.estimate < 0) in shown)
        for part in overall.uneven
    ]
    return replace(overall, gaps=tuple(map(qualified, overall.gaps)), uneven=tuple(uneven))


def _mostly_not_known(cohort: Cohort) -> set[tuple[str, str]]:
    """The groups of which, or of whose reference, too many came nobody knows how far."""
    found = set()
    for by in groupings(cohort):
        unseen = by.count(not_known(cohort)) > _MOST_NOT_KNOWN * by.count(cohort.active)
        found |= {(by.column, by.names[g]) for g in by.others if unseen[g] or unseen[by.reference]}
    return found


def _unless_unseen(gap: Gap, unseen: set[tuple[str, str]]) -> Gap:
    if gap.verdict == "none" and (gap.column, gap.group) in unseen:
        return replace(gap, verdict="inconclusive", withheld="few_comparable")
    return gap


def _unless_unsettled(gap: Gap, unsettled: set[tuple[str, str]]) -> Gap:
    """Gaps at two stages can cancel, so a group is cleared overall only if it is cleared at each."""
    if gap.verdict == "none" and (gap.column, gap.group) in unsettled:
        return replace(gap, verdict="inconclusive", withheld="stages")
    return gap


def _step(hurdle: _Hurdle, found: Gaps | None) -> FunnelStep:
    return FunnelStep(
        stage=hurdle.stage,
        reached=int(hurdle.reached.sum()),
        passed=int(hurdle.passed.sum()),
        deciding=found.deciding if found and hurdle.selects else None,
        later=hurdle.later,
    )


def _counts(cohort: Cohort, hurdles: Sequence[_Hurdle]) -> Iterator[StageCount]:
    for by in groupings(cohort):
        for g in (by.reference, *by.others):
            for hurdle in hurdles:
                yield StageCount(
                    stage=hurdle.stage,
                    column=by.column,
                    group=by.names[g],
                    reached=int(by.count(hurdle.reached)[g]),
                    passed=int(by.count(hurdle.passed)[g]),
                )
