"""From measured gaps to verdicts. One family of tests can accuse, and an all-clear must pass every other look."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scipy.special import ndtri

from scholarship_audit.findings.comparable import LEAST_COMPARABLE
from scholarship_audit.findings.parts import Split
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import FEWEST_CLEARED, Controls, Gap, Uneven, Verdict, Withheld
from scholarship_audit.stats.arrays import ALPHA, Z95, defined
from scholarship_audit.stats.contrast import Contrast
from scholarship_audit.stats.rates import holm

# Where no gap is shown, any further finding is one more chance to accuse a fair committee, so it must be far surer.
FURTHER_ALPHA = ALPHA / 20
_POWER = 0.8
_MOST_PARTS = 3
# A pool's interval must lie within so many margins. Under 2, so that a gap of twice the margin seldom slips through.
_POOL_MARGINS = 1.75


@dataclass(frozen=True)
class Measure:
    """A gap before its verdict. `contrast` and `margin` are multiples of `unit`.

    It `misses_a_contest` if most of some pool or round could not be compared, although both groups competed there.
    """

    margin: float
    contrast: Contrast = field(default_factory=Contrast)
    held: tuple[str, ...] = ()
    rows: int = 0
    comparable: int = 0
    splits: tuple[Split, ...] = ()
    unit: float = 1
    misses_a_contest: bool = False

    @property
    def within_margin(self) -> bool:
        return self.contrast.most < self.margin


@dataclass(frozen=True)
class Evidence:
    """All that was measured of one group. It `lacks_amounts` if the file gives too few of its or its reference's."""

    column: str
    group: str
    reference: str
    members: int
    rates: dict[Controls, Measure]
    money: Measure | None
    lacks_amounts: bool

    def splits(self, deciding: Controls) -> list[Split]:
        """The deciding comparison's; and those by context, which only the fullest holds equal."""
        fullest = self.rates["all"].splits if "all" in self.rates else ()
        return list({split.by: split for split in (*fullest, *self.rates[deciding].splits)}.values())

    def telling_splits(self, deciding: Controls) -> Sequence[Split]:
        """Those that can make a finding. Where context all but gives the group away, its parts speak for too few."""
        if "all" in self.rates and self.rates["all"].comparable < LEAST_COMPARABLE * self.members:
            return self.rates[deciding].splits
        return self.splits(deciding)


@dataclass(frozen=True)
class _Test:
    """Whether chance is ruled out, in a family of so many `tests`."""

    significant: bool
    tests: int


def judge(
    evidence: Sequence[Evidence], deciding: Controls, policy: Policy, rivals: Sequence[float] = ()
) -> tuple[tuple[Gap, ...], tuple[Gap, ...], tuple[Uneven, ...]]:
    """The gaps in awards, the gaps in money, and the parts that stand out.

    `rivals` are the p-values of any other tests that could make the headline.
    """
    tests = _tests(evidence, deciding, rivals)
    splits = sum(not math.isnan(split.p_value) for own in evidence for split in own.splits(deciding))
    gaps: list[Gap] = []
    amounts: list[Gap] = []
    uneven: list[Uneven] = []
    for at, own in enumerate(evidence):
        lead = own.rates[deciding]
        shown = tests[at, deciding].significant and not lead.within_margin
        parts = list(_uneven(own, deciding, (ALPHA if shown else FURTHER_ALPHA) / max(splits, 1)))
        if not parts and lead.within_margin:
            doubtful = _in_doubt(own.splits(deciding), lead.margin, policy)
            parts = [_part(own, split, name, shown=False) for split, name in doubtful[:1]]
        uneven += parts
        for controls, measure in own.rates.items():
            test = tests[at, controls]
            if controls == "all" and deciding != "all" and not shown:
                # Holding more equal may qualify a finding. It cannot make one.
                test = _Test(significant=False, tests=test.tests)
            withheld = _too_little(own, measure)
            if controls == deciding or (controls != "none" and not shown):
                withheld = withheld or _doubt(own, controls, bool(parts), policy)
            gaps.append(_gap(own, controls, measure, test, withheld))
        if own.money:
            withheld = _too_little(own, own.money) or ("parts" if parts or not _is_clear(own.money, policy) else None)
            amounts.append(_gap(own, deciding, own.money, tests[at, "money"], withheld))
    return tuple(gaps), tuple(amounts), tuple(uneven)


def headline_p_values(evidence: Sequence[Evidence], deciding: Controls) -> list[float]:
    """Of the tests that can make the headline."""
    contrasts = _families(evidence, deciding).get(deciding, {})
    return [contrast.p_value for contrast in contrasts.values() if contrast.is_measured]


def _families(evidence: Sequence[Evidence], deciding: Controls) -> dict[str, dict[tuple[int, str], Contrast]]:
    families: dict[str, dict[tuple[int, str], Contrast]] = {}
    for at, own in enumerate(evidence):
        measures = [*own.rates.items(), *([("money", own.money)] if own.money else [])]
        for kind, measure in measures:
            family = deciding if kind in ("records", "money") else kind
            families.setdefault(family, {})[at, kind] = measure.contrast
    return families


def _tests(evidence: Sequence[Evidence], deciding: Controls, rivals: Sequence[float]) -> dict[tuple[int, str], _Test]:
    """Holm's method over all that can make the headline; and over each other comparison apart."""
    found = {}
    for family, contrasts in _families(evidence, deciding).items():
        others = rivals if family == deciding else ()
        corrected = holm([*(contrast.p_value for contrast in contrasts.values()), *others])[: len(contrasts)]
        count = max(1, sum(contrast.is_measured for contrast in contrasts.values()) + len(others))
        for (key, contrast), p_value in zip(contrasts.items(), corrected, strict=True):
            found[key] = _Test(significant=bool(p_value < ALPHA and contrast.least > 0), tests=count)
    return found


def _uneven(own: Evidence, deciding: Controls, alpha: float) -> Iterator[Uneven]:
    """Where the gap differs between parts beyond chance: the parts in which it is both sure and material."""
    margin = own.rates[deciding].margin
    for split in own.telling_splits(deciding):
        if split.p_value < alpha:
            parts = sorted(split.testable.items(), key=lambda pair: -pair[1].least)
            sure = [name for name, part in parts if part.p_value < ALPHA / len(parts) and abs(part.estimate) > margin]
            yield from (_part(own, split, name, shown=True) for name in sure[:_MOST_PARTS])


def _in_doubt(splits: Sequence[Split], margin: float, policy: Policy) -> list[tuple[Split, str]]:
    """Parts that prevent an all-clear. Each pool awards on its own, so each must rule out a large gap."""
    found = []
    for split in splits:
        doubtful = {}
        if split.p_value < ALPHA:
            doubtful = {name: abs(part.estimate) / part.error for name, part in split.testable.items()}
        elif split.by == policy.budget.pool:
            doubtful = {name: part.most for name, part in split.parts.items() if part.most >= _POOL_MARGINS * margin}
        if doubtful:
            found.append((split, max(doubtful, key=doubtful.__getitem__)))
    return found


def _is_clear(measure: Measure, policy: Policy) -> bool:
    """Whether a gap is within its margin, and no part of the programme casts doubt on that."""
    doubted = measure.misses_a_contest or _in_doubt(measure.splits, measure.margin, policy)
    return measure.within_margin and not doubted


def _part(own: Evidence, split: Split, name: str, *, shown: bool) -> Uneven:
    part = split.parts[name]
    return Uneven(
        column=own.column,
        group=own.group,
        by=split.by,
        part=name,
        estimate=part.estimate,
        low=part.low,
        high=part.high,
        shown=shown,
    )


def _too_little(own: Evidence, measure: Measure) -> Withheld | None:
    if own.members < FEWEST_CLEARED:
        return "too_small"
    return "few_comparable" if measure.comparable < LEAST_COMPARABLE * own.members else None


def _doubt(own: Evidence, controls: Controls, parts: bool, policy: Policy) -> Withheld | None:
    """What else about the group stands in the way of clearing it."""
    records = own.rates.get("records")
    fullest = own.rates.get("all")
    if own.lacks_amounts or (own.money and not _is_clear(own.money, policy)):
        return "money"
    if records and not _is_clear(records, policy):
        return "judged"
    if controls != "all" and fullest and fullest.contrast.least > 0 and abs(fullest.contrast.estimate) > fullest.margin:
        return "context"
    return "parts" if parts or own.rates[controls].misses_a_contest else None


def _gap(own: Evidence, controls: Controls, measure: Measure, test: _Test, withheld: Withheld | None) -> Gap:
    found, unit = measure.contrast, measure.unit
    verdict: Verdict = "inconclusive"
    if measure.within_margin and not withheld:
        verdict = "none"
    elif test.significant and not measure.within_margin:
        verdict = "gap"
    detectable = (found.high - found.low) / (2 * Z95) * (ndtri(1 - ALPHA / 2 / test.tests) + ndtri(_POWER))
    reference_level = found.level - found.estimate
    return Gap(
        column=own.column,
        group=own.group,
        reference=own.reference,
        controls=controls,
        estimate=defined(found.estimate * unit),
        low=defined(found.low * unit),
        high=defined(found.high * unit),
        p_value=defined(found.p_value),
        verdict=verdict,
        margin=measure.margin * unit,
        detectable=float(detectable * unit) if detectable <= 1 else None,
        e_value=_e_value(found.level, reference_level),
        e_value_bound=_e_value(reference_level + math.copysign(found.least, found.estimate), reference_level),
        held=measure.held,
        rows=measure.rows,
        comparable=measure.comparable,
        withheld=withheld if measure.within_margin else None,
    )


def _e_value(rate: float, other: float) -> float | None:
    """VanderWeele and Ding's (2017): the risk ratio that an unrecorded factor needs with both group and decision."""
    if not (rate > 0 and other > 0):
        return None
    ratio = max(rate / other, other / rate)
    return float(ratio + math.sqrt(ratio * (ratio - 1)))
