"""The gaps between each group and its reference, in awards and in money."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scholarship_audit.findings.columns import Measured, read_as_recorded, unrecorded_merit, usable_context
from scholarship_audit.findings.comparable import Likeness
from scholarship_audit.findings.fund_gaps import with_funds_equal
from scholarship_audit.findings.measures import Measures, measure_gaps, measure_money
from scholarship_audit.findings.open_funds import OpenFunds, without_conditions
from scholarship_audit.findings.placeholders import without_placeholders
from scholarship_audit.findings.rounds import gaps_by_round
from scholarship_audit.findings.tallies import paid_amounts, unpriced_winners, with_decisions
from scholarship_audit.findings.verdicts import Evidence, Measure, headline_p_values, judge
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings, people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import Controls, Gap, RoundChange, RoundGap, Uneven
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.shares import Shares

# With more of a group's winners lacking an amount, those who have one do not show that amounts were equal.
_MOST_UNPRICED = 0.25

Depth = Literal["raw", "headline", "full"]


@dataclass(frozen=True)
class Gaps:
    """The fields of the same names in `Audit`."""

    deciding: Controls
    gaps: tuple[Gap, ...]
    amounts: tuple[Gap, ...]
    uneven: tuple[Uneven, ...]
    round_gaps: tuple[RoundGap, ...]
    round_changes: tuple[RoundChange, ...]

    @property
    def accuses(self) -> bool:
        """Whether page one will report a gap among comparable applicants, of whatever kind."""
        adjusted = [gap for gap in self.gaps if gap.controls in (self.deciding, "records")]
        return any(gap.verdict == "gap" for gap in (*adjusted, *self.amounts)) or any(u.shown for u in self.uneven)


@dataclass(frozen=True)
class Gathered:
    """What was measured of one set of decisions, before any verdict."""

    cohort: Cohort
    policy: Policy
    depth: Depth
    deciding: Controls
    evidence: list[Evidence]


def find_gaps(cohort: Cohort, policy: Policy, *, depth: Depth = "full") -> Gaps:
    """Measure and judge the gaps in a cohort's decisions.

    At the `depth` "raw" nothing is held equal. "headline" leaves out context, unless there is no merit to go by.
    """
    if depth != "raw":
        cohort, _ = without_placeholders(cohort, policy)
    return conclude(gather(cohort, policy, depth=depth))


def gather(cohort: Cohort, policy: Policy, *, depth: Depth = "full", without: Collection[str] = ()) -> Gathered:
    """Measure the gaps in a cohort's decisions, never holding equal the columns that it is to do `without`."""
    cohort = cohort.take(cohort.active)
    held = _held(cohort, policy, depth, without)
    deciding = _deciding(cohort, policy, held)
    if lacks_funds(cohort, policy) or any(name not in without for name in unrecorded_merit(cohort, policy)):
        evidence = [_unmeasured(own, held) for own in _evidence(cohort, policy, {}, {})]
    elif cohort.funds and held:
        opened = OpenFunds(without_conditions(cohort, without), policy)
        evidence = list(_evidence(cohort, policy, *_of_many_funds(opened, held, deciding)))
    else:
        money = measure_money(cohort, policy, held.get(deciding, []), paid_amounts(cohort)) if held else {}
        evidence = list(_evidence(cohort, policy, _rates(cohort, policy, held), money))
    return Gathered(cohort=cohort, policy=policy, depth=depth, deciding=deciding, evidence=evidence)


def conclude(own: Gathered, beside: Sequence[Gathered] = ()) -> Gaps:
    """Judge the gaps, allowing also for those measured `beside` them, which could as well make the headline."""
    rivals = [p_value for other in beside for p_value in headline_p_values(other.evidence, other.deciding)]
    gaps, amounts, uneven = judge(own.evidence, own.deciding, own.policy, rivals)
    round_gaps, round_changes = gaps_by_round(own.cohort, own.policy, own.evidence) if own.depth == "full" else ((), ())
    return Gaps(
        deciding=own.deciding,
        gaps=gaps,
        amounts=amounts,
        uneven=uneven,
        round_gaps=round_gaps,
        round_changes=round_changes,
    )


class Redrawn:
    """The headline's gaps for many sets of decisions about the same competitors, none of whom lacks a value."""

    def __init__(self, cohort: Cohort, policy: Policy) -> None:
        held = _held(cohort, policy, "headline")
        self.cohort = cohort
        self.policy = policy
        self.deciding = _deciding(cohort, policy, held)
        self.likenesses = {controls: Likeness(cohort, policy, readings) for controls, readings in held.items()}

    def gaps(self, awarded: Flags) -> tuple[Gap, ...]:
        outcome = awarded.astype(float)
        rates = {controls: measure_gaps(likeness, outcome) for controls, likeness in self.likenesses.items()}
        evidence = list(_evidence(with_decisions(self.cohort, awarded), self.policy, rates, {}))
        gaps, _, _ = judge(evidence, self.deciding, self.policy)
        return tuple(gap for gap in gaps if gap.controls == self.deciding)

    def overlap(self, column: str, group: str) -> Floats:
        """How much each applicant counts in this group's gap."""
        likeness = self.likenesses["merit" if self.policy.merit else "all"]
        by = next(by for by in groupings(self.cohort) if by.column == column)
        g = by.names.index(group)
        weights = np.where(by.codes == g, 1.0, 0.0)
        if g in by.others and (found := likeness.overlap(by, g)):
            weights[found.rows] = found.propensity * (1 - found.propensity)
        return weights


def _held(
    cohort: Cohort, policy: Policy, depth: Depth, without: Collection[str] = ()
) -> dict[Controls, list[Measured]]:
    """The columns of each comparison that the policy calls for."""
    held: dict[Controls, list[Measured]] = {}
    if depth == "raw":
        return held
    known = [name for name in policy.merit if name not in without]
    merit = list(read_as_recorded(cohort, policy, known))
    if any(policy.merit[name].is_judged for name in known):
        held["records"] = [reading for reading in merit if not policy.merit[reading.column].is_judged]
    if policy.merit:
        held["merit"] = merit
    if depth == "full" or not policy.merit:
        context = [name for name in usable_context(cohort, policy) if name not in without]
        held["all"] = [*merit, *read_as_recorded(cohort, policy, context)]
    return held


def _names(readings: list[Measured]) -> tuple[str, ...]:
    return tuple(reading.column for reading in readings)


def _deciding(cohort: Cohort, policy: Policy, held: dict[Controls, list[Measured]]) -> Controls:
    """Merit is what ought to count. Without any, applicants are compared as closely as the file allows."""
    if "merit" in held:
        return "merit"
    if "all" not in held:
        return "none"
    if policy.funds:
        return "all"
    fullest = Likeness(cohort, policy, held["all"])
    return "all" if any(map(fullest.held, fullest.groupings)) else "none"


def _rates(cohort: Cohort, policy: Policy, held: dict[Controls, list[Measured]]) -> dict[Controls, Measures]:
    # A comparison's terms can be far larger than the file, so each is let go before the next is built.
    distinct = {_names(readings): readings for readings in held.values()}
    outcome = cohort.awarded.astype(float)
    measured = {names: measure_gaps(Likeness(cohort, policy, own), outcome) for names, own in distinct.items()}
    return {controls: measured[_names(readings)] for controls, readings in held.items()}


def lacks_funds(cohort: Cohort, policy: Policy) -> bool:
    """Whether decisions about many funds came without their sheet, so that nobody knows who could have had which."""
    return policy.funds is not None and not cohort.funds


def _of_many_funds(
    opened: OpenFunds, held: dict[Controls, list[Measured]], deciding: Controls
) -> tuple[dict[Controls, Measures], Measures]:
    rates = {}
    found = {}
    for controls in sorted(held, key=lambda controls: controls != deciding):
        names = _names(held[controls])
        if names not in found:
            found[names] = with_funds_equal(opened, held[controls], in_money=controls == deciding)
        rates[controls] = found[names][0]
    return {controls: rates[controls] for controls in held}, found[_names(held[deciding])][1]


def _unmeasured(raw: Evidence, comparisons: Iterable[Controls]) -> Evidence:
    """The raw gap alone. Holding only part of merit equal could make a gap where there is none, or hide one."""
    nothing = Measure(margin=raw.rates["none"].margin)
    return replace(raw, rates=raw.rates | dict.fromkeys(comparisons, nothing))


def _evidence(
    cohort: Cohort, policy: Policy, adjusted: dict[Controls, Measures], money: Measures
) -> Iterator[Evidence]:
    people = people_of(cohort)
    for by in groupings(cohort):
        shares = Shares.of(by.codes, len(by.names), cohort.active, cohort.awarded, people)
        unpriced = by.count(unpriced_winners(cohort)) > _MOST_UNPRICED * shares.count
        for g in by.others:
            members = int(shares.total[g])
            raw = Measure(
                contrast=shares.contrast(g, by.reference),
                margin=policy.fairness.margin * float(shares.rate[by.reference]),
                rows=members + int(shares.total[by.reference]),
                comparable=members,
            )
            rates: dict[Controls, Measure] = {"none": raw}
            for controls, measures in adjusted.items():
                rates[controls] = _as_named(controls, measures[by.column, g], raw, policy)
            yield Evidence(
                column=by.column,
                group=by.names[g],
                reference=by.names[by.reference],
                members=members,
                rates=rates,
                money=money.get((by.column, g)),
                lacks_amounts=not money and bool(unpriced[g] or unpriced[by.reference]),
            )


def _as_named(controls: Controls, measure: Measure, raw: Measure, policy: Policy) -> Measure:
    """There is no gap at equal merit if no merit column varies. With nothing held equal, the gap is the raw one."""
    if controls == "merit" and not policy.merit.keys() & measure.held:
        return Measure(margin=raw.margin)
    return measure if measure.held else raw
