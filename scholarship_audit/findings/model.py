"""A fit of the decisions on some columns, by the estimator that the data can bear."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.findings.columns import column_of
from scholarship_audit.findings.contests import contest_parts
from scholarship_audit.findings.design import Design, learn_design
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import Grouping, people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import OTHER_LEVELS
from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.clusters import design_effect
from scholarship_audit.stats.collinear import correlations, dependencies
from scholarship_audit.stats.likelihood import fit_firth
from scholarship_audit.stats.logistic import Fit, fit_logistic, logistic, refit_intercept
from scholarship_audit.stats.surface import indicators

# With fewer of the rarer decision per term, the plain fit's weights are biased enough to matter.
FIRTH_BELOW = 100
FEWEST_ROWS = 10


@dataclass(frozen=True)
class Model:
    """`x` is the intercept, the design's terms, then terms that are fitted but not shown: the rounds' and pools'.

    Each is centred by `means` and divided by `scales`; `columns` names the column that each comes from. `rows` are
    the fitted applicants. `inflation` is the factor by which people seen twice multiply each coefficient's variance.
    """

    design: Design
    rows: Cohort
    x: Floats
    y: Floats
    columns: tuple[str | None, ...]
    means: Floats
    scales: Floats
    fit: Fit
    coefficients: Floats
    people: Codes | None
    inflation: Floats

    @property
    def shown(self) -> slice:
        """Where the design's terms are in `x`."""
        return slice(1, 1 + len(self.design.terms))

    def thinned(self, most: int) -> NDArray[np.intp]:
        """At most so many of the rows, evenly spaced."""
        return np.arange(0, len(self.y), math.ceil(len(self.y) / most))

    def compared(self, by: Grouping) -> dict[int, int]:
        """Each group that this fit can compare with its reference, and its term's place."""
        places = {
            term.level: place
            for place, term in enumerate(self.design.terms, 1)
            if (term.column, term.reference) == (by.column, by.names[by.reference])
            and (term.column, term.level) not in self.design.confounded
        }
        return {g: places[by.names[g]] for g in by.others if by.names[g] in places}


def fit_columns(history: Cohort, policy: Policy, columns: Sequence[str]) -> Model | None:
    return fit_model(history, learn_design(history, policy, columns))


def full_models(cohort: Cohort, policy: Policy, whole: Model | None) -> dict[str, Model | None]:
    """For each group column, its fit on every column.

    That is the `whole` fit, unless an earlier group column fixes some of this one, as a region does its districts'
    total. This one then goes first in a fit of its own.
    """
    displaced = {note.column for note in whole.design.notes if note.code == "collinear"} if whole else set()
    others = [*policy.groups, *policy.merit, *policy.context]
    return {
        column: fit_columns(cohort, policy, list(dict.fromkeys([column, *others]))) if column in displaced else whole
        for column in policy.groups
    }


def fit_model(history: Cohort, design: Design) -> Model | None:
    """None where the fitted rows all have one decision, or are under two per term."""
    rows = history.take(design.fitted)
    y = rows.awarded.astype(float)
    rarer = min(y.sum(), len(y) - y.sum())
    if not rarer or len(y) < max(FEWEST_ROWS, 2 * len(design.terms)):
        return None
    x, columns = full_matrix(rows, design)
    means = x.mean(axis=0)
    scales = np.array([column.std() for column in x.T])
    means[0], scales[0] = 0, 1
    x -= means
    x /= scales
    fit = fit_logistic(x, y)
    coefficients = fit.coefficients
    if fit.separated or rarer < FIRTH_BELOW * (x.shape[1] - 1):
        fit = fit_firth(x, y, fit)
        coefficients = refit_intercept(x, y, fit.coefficients)
    people = people_of(rows)
    inflation = np.ones(x.shape[1])
    if people is not None:
        residuals = y - logistic(x @ fit.coefficients)
        inflation = np.array([design_effect(residuals * (x @ row), people) for row in fit.covariance])
    return Model(
        design=design,
        rows=rows,
        x=x,
        y=y,
        columns=columns,
        means=means,
        scales=scales,
        fit=fit,
        coefficients=coefficients,
        people=people,
        inflation=inflation,
    )


def full_matrix(rows: Cohort, design: Design) -> tuple[Floats, tuple[str | None, ...]]:
    """Ones, the design's terms and the unshown terms, with the column that each comes from."""
    shown = design.matrix(rows)
    contests = contest_parts(rows, design.policy).items()
    unshown = [(column, level * 1.0) for column, (_, codes) in contests for level in indicators(codes)[1:]]
    unshown += _pooled_shares(rows, design, shown)
    x = np.vstack([np.ones(len(rows)), shown.T, *(values for _, values in unshown)]).T
    columns = (None, *(term.column for term in design.terms), *(name for name, _ in unshown))
    fixed = dependencies(correlations(x[:, 1:])) if unshown else {}
    kept = [j for j in range(len(columns)) if j <= len(design.terms) or j - 1 not in fixed]
    return np.asfortranarray(x[:, kept] if fixed else x), tuple(columns[j] for j in kept)


def _pooled_shares(rows: Cohort, design: Design, shown: Floats) -> list[tuple[str, Floats]]:
    """Each group's share of each pooled level (Mundlak, 1978).

    Pooling levels would bring back the confounding that they were named to remove. With these terms, groups are
    still compared within levels.
    """
    groups = [j for j, term in enumerate(design.terms) if term.role == "group"]
    many = {note.column for note in design.notes if note.code == "rare_levels" and (note.count or 0) > 2 * len(groups)}
    found = []
    for j, term in enumerate(design.terms):
        if term.level == OTHER_LEVELS and term.column in many:
            codes = column_of(rows, term.column).cat.codes.to_numpy()
            sizes = np.bincount(codes)[codes]
            found += [(term.column, shown[:, j] * np.bincount(codes, shown[:, g])[codes] / sizes) for g in groups]
    return found
