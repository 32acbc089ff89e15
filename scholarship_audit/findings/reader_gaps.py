"""Gaps in readers' scores between each group and its reference, allowing for who read each file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scholarship_audit.findings.contests import contest_codes
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings, people_of
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import FEWEST_CLEARED, Verdict
from scholarship_audit.results.readers import ScoreGap
from scholarship_audit.stats.arrays import ALPHA, Codes, Floats
from scholarship_audit.stats.clusters import design_effect
from scholarship_audit.stats.leans import Difference, Sides
from scholarship_audit.stats.rates import holm

# With fewer of a group's files beside its reference's, there is nothing to estimate a spread from.
_FEWEST_COMPARED = 3


@dataclass(frozen=True, kw_only=True)
class Compared:
    """A group and its reference, among those in the competition."""

    column: str
    group: str
    reference: str
    sides: Sides


def comparisons(cohort: Cohort) -> Iterator[Compared]:
    """Each group against its reference. Each pool and each round is a contest of its own, and is compared apart."""
    strata = contest_codes(cohort)
    for by in groupings(cohort):
        codes = np.where(cohort.active, by.codes, -1)
        for code in by.others:
            sides = Sides(members=codes == code, reference=codes == by.reference, strata=strata)
            yield Compared(column=by.column, group=by.names[code], reference=by.names[by.reference], sides=sides)


def score_gaps(cohort: Cohort, policy: Policy, files: dict[str, pd.DataFrame]) -> dict[str, tuple[ScoreGap, ...]]:
    """The gaps by criterion. Chance is ruled out by Holm's method over all groups and criteria."""
    people = people_of(cohort)
    found = [(name, *gap) for name, own in files.items() for gap in _measured(cohort, policy, name, own, people)]
    p_values = holm([math.nan if gap.p_value is None else gap.p_value for _, gap, _ in found])
    judged: dict[str, list[ScoreGap]] = {name: [] for name in files}
    for (name, gap, compared), p_value in zip(found, p_values.tolist(), strict=True):
        judged[name].append(replace(gap, verdict=_verdict(gap, compared, p_value)))
    return {name: tuple(gaps) for name, gaps in judged.items()}


def _verdict(gap: ScoreGap, compared: int, p_value: float) -> Verdict:
    """A group is cleared only if many of its files, and most of them, could be `compared`."""
    if gap.low is None or gap.high is None or gap.margin is None:
        return "inconclusive"
    if max(gap.high, -gap.low) < gap.margin:
        return "none" if compared >= max(FEWEST_CLEARED, gap.files / 2) else "inconclusive"
    return "gap" if p_value < ALPHA else "inconclusive"


def _measured(
    cohort: Cohort, policy: Policy, name: str, files: pd.DataFrame, people: Codes | None
) -> Iterator[tuple[ScoreGap, int]]:
    """Each gap before its verdict, and how many files the smaller side had to compare."""
    reviews = cohort.reviews[name]
    counts = files["reviews"].to_numpy()
    scores = files["adjusted"].to_numpy()
    read = cohort.active & (counts > 0)
    if not read.any() or cohort.groups.columns.empty:
        return
    # The shift in scores that would change an award rate of a half by the policy's margin, which is a share of it.
    margin = 0.5 * policy.fairness.margin * math.sqrt(2 * math.pi) * float(scores[read].std())
    panels = np.zeros(len(cohort), dtype=np.intp)
    weights = np.ones(len(cohort))
    if fit := reviews.fit:
        panels[reviews.file] = fit.levels[reviews.reader]
        weights = 1 / (fit.sd_file**2 + fit.sd_noise**2 / np.maximum(counts, 1))
    else:
        # Severity is unknown, so only files with a reader in common are compared.
        np.maximum.at(panels, reviews.file, reviews.reader)
    for one in comparisons(cohort):
        members = one.sides.members & read
        strata = pd.factorize(one.sides.strata * (panels.max() + 1) + panels)[0]
        in_both = (np.bincount(strata, members) > 0) & (np.bincount(strata, one.sides.reference & read) > 0)
        rows = np.flatnonzero((members | one.sides.reference) & read & in_both[strata])
        compared = int(min(members[rows].sum(), (~members[rows]).sum()))
        gap = ScoreGap(
            column=one.column,
            group=one.group,
            reference=one.reference,
            files=int(members.sum()),
            estimate=None,
            low=None,
            high=None,
            p_value=None,
            margin=margin or None,
            verdict="inconclusive",
        )
        if compared >= _FEWEST_COMPARED and margin:
            sample = _Sample(rows=rows, strata=strata[rows], weights=weights[rows])
            found = sample.difference(members[rows].astype(float), scores[rows], reviews, people)
            gap = replace(
                gap,
                estimate=found.estimate,
                low=found.estimate - found.reach,
                high=found.estimate + found.reach,
                p_value=found.p_value(),
            )
        yield gap, compared


@dataclass(frozen=True, kw_only=True)
class _Sample:
    """The files of a group and its reference: their `rows` in the cohort, and a stratum and a weight for each."""

    rows: Codes
    strata: Codes
    weights: Floats

    def difference(self, member: Floats, scores: Floats, reviews: Reviews, people: Codes | None) -> Difference:
        """By weighted least squares. The variance is the larger of the modelled one and HC2, plus the severities'."""
        apart = self._centred(member)
        pull = self.weights * apart / (self.weights @ apart**2)
        estimate = float(pull @ scores)
        left = self._centred(scores) - estimate * apart
        free = 1 - self.weights / np.bincount(self.strata, self.weights)[self.strata] - pull * apart
        modelled = (self.weights @ left**2) / free.sum() * (pull**2 / self.weights).sum()
        robust = ((pull * left) ** 2 / np.maximum(free, 0.1)).sum()
        variance = max(modelled, robust) * design_effect(pull * left, None if people is None else people[self.rows])
        if fit := reviews.fit:
            counts = reviews.counts(self.rows.max() + 1)
            by_review = np.bincount(self.rows, pull, len(counts))[reviews.file] / counts[reviews.file]
            variance += fit.variance_of(np.bincount(reviews.reader, by_review, len(fit.effects)))
        df = min(free.sum(), (pull @ pull) ** 2 / (pull**4).sum())
        return Difference(estimate=estimate, error=math.sqrt(variance), df=float(df))

    def _centred(self, values: Floats) -> Floats:
        sums = np.bincount(self.strata, self.weights * values)
        return np.asarray(values - sums[self.strata] / np.bincount(self.strata, self.weights)[self.strata])
