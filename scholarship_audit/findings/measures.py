"""One comparison of every group with its reference, before any verdict."""

from dataclasses import replace

import numpy as np

from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.comparable import Likeness, Pair
from scholarship_audit.findings.parts import Partitions, split
from scholarship_audit.findings.verdicts import Measure
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import Grouping
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Floats

_FEWEST_IN_A_CONTEST = 5

# By group column, and the group's code in it.
Measures = dict[tuple[str, int], Measure]


def measure_money(cohort: Cohort, policy: Policy, readings: list[Measured], paid: Floats | None) -> Measures:
    """Compare what each applicant was `paid`, holding the `readings` equal. None is for amounts that do not differ."""
    if paid is None:
        return {}
    largest = float(np.nanmax(paid)) or 1
    measures = measure_gaps(Likeness(cohort, policy, readings, ~np.isnan(paid)), paid / largest)
    return {key: replace(measure, unit=largest) for key, measure in measures.items()}


def measure_gaps(likeness: Likeness, outcome: Floats) -> Measures:
    """Compare an `outcome` from 0 to 1 between each group and its reference."""
    measures = {}
    for by, g, pair in likeness.pairs(outcome):
        margin = likeness.policy.fairness.margin * _mean(outcome[by.codes == by.reference])
        measure = Measure(margin=margin, held=likeness.held(by))
        if pair:
            measure = replace(
                measure,
                contrast=pair.contrast,
                rows=len(pair.overlap.rows),
                comparable=pair.overlap.comparable,
                splits=tuple(split(pair, _partitions(likeness, by))),
                misses_a_contest=_misses_a_contest(likeness, by, g, pair),
            )
        measures[by.column, g] = measure
    return measures


def _misses_a_contest(likeness: Likeness, by: Grouping, g: int, pair: Pair) -> bool:
    for names, codes in likeness.contests.values():
        members = np.bincount(codes[by.codes == g], minlength=len(names))
        others = np.bincount(codes[by.codes == by.reference], minlength=len(names))
        compared = np.bincount(codes[pair.overlap.rows], minlength=len(names))
        if ((np.minimum(members, others) >= _FEWEST_IN_A_CONTEST) & (2 * compared < members + others)).any():
            return True
    return False


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else 0


def _partitions(likeness: Likeness, by: Grouping) -> Partitions:
    groups = {other.column: (other.names, other.codes) for other in likeness.others(by)}
    categories = [reading for reading in likeness.readings if reading.column in likeness.policy.context]
    context = {reading.column: (reading.levels, reading.values) for reading in categories if reading.levels}
    return likeness.contests | groups | context
