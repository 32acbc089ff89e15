"""Each group against its reference, among applicants who are alike. No form is assumed for the committee's rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scholarship_audit.findings.blanks import stand_in_weights
from scholarship_audit.findings.columns import Measured, determines, terms_of
from scholarship_audit.findings.contests import contest_codes, contest_parts
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import Grouping, groupings, people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.contrast import Contrast, Residuals
from scholarship_audit.stats.flexible import fit_flexible
from scholarship_audit.stats.steps import with_steps
from scholarship_audit.stats.surface import Surface

FEWEST_ROWS = 10
# A member is comparable unless, among applicants like them, members outnumber the reference's by more than this.
_MOST_ODDS = 9
LEAST_COMPARABLE = 0.75
# With so many of the rarer decision for each term fitted, a group and its reference are compared by themselves.
_SELF_SUFFICIENT = 10


@dataclass(frozen=True)
class Overlap:
    """The complete `rows` of a group and its reference, and each one's `propensity` to be a `member`.

    `among` has their places among all complete rows.
    """

    rows: Codes
    among: Codes
    member: Flags
    propensity: Floats

    @property
    def comparable(self) -> int:
        """How many members have applicants like them in the reference group."""
        most_odds = _MOST_ODDS * max(1, self.member.sum() / (~self.member).sum())
        return int((self.propensity[self.member] <= most_odds / (1 + most_odds)).sum())


@dataclass(frozen=True)
class Pair:
    """A group and its reference, with what is left unexplained in each of the cohort's complete `rows`."""

    overlap: Overlap
    rows: Codes
    residuals: Residuals
    contrast: Contrast


class Likeness:
    """Who is like whom, holding equal the `readings`, the round, the pool and the other group columns.

    Everyone in `cohort` competed. Only rows that are `recorded`, and have every reading, are compared.
    """

    def __init__(
        self, cohort: Cohort, policy: Policy, readings: Sequence[Measured], recorded: Flags | None = None
    ) -> None:
        self.cohort = cohort
        self.policy = policy
        self.readings = readings
        self.groupings = [by for by in groupings(cohort) if by.others]
        self.contests = contest_parts(cohort, policy)
        self._recorded = np.ones(len(cohort), dtype=bool) if recorded is None else recorded
        self._members = {(by.column, g): by.codes == g for by in self.groupings for g in by.others}
        self._overlaps: dict[tuple[str, int], Overlap | None] = {}
        self._apart: dict[str, dict[int, Floats]] = {}

    def others(self, by: Grouping) -> list[Grouping]:
        """The other group columns that can be held equal: not one nested with this one, as districts are in regions."""
        return [other for other in self.groupings if other.column not in self._nested[by.column]]

    def held(self, by: Grouping) -> tuple[str, ...]:
        """The names of all that is held equal."""
        columns = [reading.column for reading in self.readings]
        columns += self.contests
        columns += [other.column for other in self.others(by)]
        return tuple(dict.fromkeys(columns))

    def pairs(self, outcome: Floats) -> Iterator[tuple[Grouping, int, Pair | None]]:
        """Each group with its reference, or None. `outcome` is the decision, or an amount over the largest."""
        rows = self._complete
        outcome = outcome[rows]
        terms = None
        if self.groupings and len(rows) >= FEWEST_ROWS and np.ptp(outcome):
            numbers = [reading.values[rows] for reading in self.readings if reading.levels is None]
            terms = with_steps(self._terms, numbers, outcome, self._weights[rows])
        for by in self.groupings:
            for g in by.others:
                overlap = self.overlap(by, g) if terms else None
                yield by, g, self._pair(by, g, overlap, terms, outcome) if terms and overlap else None

    def _pair(self, by: Grouping, g: int, overlap: Overlap, terms: Surface, outcome: Floats) -> Pair:
        rows = self._complete
        # The other groups' decisions help to show what the committee does, each group with a term of its own.
        nested = [column for column in self._nested[by.column] if column != by.column]
        terms = terms.without([list(self._members).index((by.column, g)), *self._places(nested)])
        weights = self._weights[rows]
        fit = fit_flexible(terms, outcome, weights)
        expected = fit.chances(terms)
        curvature = weights * expected * (1 - expected)
        apart = np.zeros(len(rows))
        apart[overlap.among] = overlap.member - overlap.propensity
        residuals = Residuals(
            member=by.codes[rows] == g,
            apart=apart,
            influence=fit.beyond(terms, curvature, apart),
            outcome=outcome,
            expected=expected,
            leverage=fit.leverage(terms, curvature),
            weights=weights,
            people=None if self._people is None else self._people[rows],
        )
        contrast = residuals.whole()
        if contrast.is_measured and self._needs_others(overlap):
            apart = self._beyond_others(by)[g]
            contrast = replace(residuals, apart=apart, influence=fit.beyond(terms, curvature, apart)).whole()
        return Pair(overlap=overlap, rows=rows, residuals=residuals, contrast=contrast)

    def _needs_others(self, overlap: Overlap) -> bool:
        """Whether the two are too few to be compared by themselves, yet alike enough for others to fill in."""
        awards = int(self.cohort.awarded[overlap.rows].sum())
        fitted = len(self._terms.ridge) + self._terms.levels.max()
        is_small = min(awards, len(overlap.rows) - awards) < _SELF_SUFFICIENT * fitted
        is_alike = overlap.comparable >= LEAST_COMPARABLE * overlap.member.sum()
        return is_small and is_alike and len(overlap.rows) < len(self._complete)

    def _beyond_others(self, by: Grouping) -> dict[int, Floats]:
        """Each group's membership, less what is held equal and the other groups' memberships predict of it."""
        if by.column not in self._apart:
            weights = self._weights[self._complete]
            terms = self._terms.without(self._places(self._nested[by.column]))
            members = np.array([by.codes[self._complete] == g for g in by.others], dtype=float)
            left = np.array([member - fit_flexible(terms, member, weights).chances(terms) for member in members])
            inverse = np.linalg.inv((left * weights) @ left.T + 1e-9 * np.eye(len(left)))
            self._apart[by.column] = dict(zip(by.others, inverse @ left / np.diag(inverse)[:, None], strict=True))
        return self._apart[by.column]

    def overlap(self, by: Grouping, g: int) -> Overlap | None:
        """None where the group cannot be compared with its reference."""
        if (by.column, g) not in self._overlaps:
            can_compare = self._can_compare(by.codes == g, by.codes == by.reference)
            self._overlaps[by.column, g] = self._fit_membership(by, g) if can_compare else None
        return self._overlaps[by.column, g]

    def _fit_membership(self, by: Grouping, g: int) -> Overlap:
        among = np.flatnonzero(np.isin(by.codes[self._complete], (g, by.reference)))
        rows = self._complete[among]
        member = by.codes[rows] == g
        terms = self._terms.take(among).without(self._places(self._nested[by.column]))
        propensity = fit_flexible(terms, member * 1.0, self._weights[rows]).chances(terms)
        return Overlap(rows=rows, among=among, member=member, propensity=propensity)

    def _can_compare(self, members: Flags, reference: Flags) -> bool:
        complete = self._weights > 0
        awarded = self.cohort.awarded
        # Where all of a group's refused lack a value, nobody can stand for them; and so for its winners.
        cells = [side & decided for side in (members, reference) for decided in (awarded, ~awarded)]
        if any(cell.any() and not (cell & complete).any() for cell in cells):
            return False
        numbers = [reading.values for reading in self.readings if reading.levels is None]
        return all(_ranges_meet(values[members & complete], values[reference & complete]) for values in numbers)

    def _places(self, columns: Sequence[str]) -> list[int]:
        return [place for place, (column, _) in enumerate(self._members) if column in columns]

    @cached_property
    def _nested(self) -> dict[str, list[str]]:
        """For each group column: itself, and those that it determines or that determine it."""
        return {
            by.column: [other.column for other in self.groupings if _are_nested(by.codes, other.codes)]
            for by in self.groupings
        }

    @cached_property
    def _strata(self) -> Codes:
        return contest_codes(self.cohort)

    @cached_property
    def _people(self) -> Codes | None:
        return people_of(self.cohort)

    @cached_property
    def _weights(self) -> Floats:
        # A constant stands in for the outcome, which must not predict who has a value.
        recorded = Measured("", np.zeros(len(self.cohort)), self._recorded)
        members = list(self._members.values())
        return stand_in_weights([*self.readings, recorded], self._strata, members, self.cohort)

    @cached_property
    def _complete(self) -> Codes:
        return np.flatnonzero(self._weights)

    @cached_property
    def _terms(self) -> Surface:
        return terms_of(self.readings, self._strata, list(self._members.values()), self._complete)


def _are_nested(one: Codes, other: Codes) -> bool:
    return determines(one, other) or determines(other, one)


def _ranges_meet(one: Floats, other: Floats) -> bool:
    return bool(one.min() <= other.max() and other.min() <= one.max())
