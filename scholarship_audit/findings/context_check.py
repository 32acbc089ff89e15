"""Whether a context term's weight survives when merit is free to count in any way."""

import numpy as np
from scipy.special import ndtr

from scholarship_audit.findings.columns import read_as_recorded, terms_of
from scholarship_audit.findings.contests import contest_codes
from scholarship_audit.findings.model import Model
from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.stats.flexible import fit_flexible
from scholarship_audit.stats.surface import FAINT, Surface

MOST_ROWS = 20_000


def at_equal_merit(model: Model, places: Codes) -> Floats:
    """The p-value of each of these terms, on a sample of a long history.

    Where a committee's preference bends, a straight line puts the bend on any column that goes with merit.
    """
    policy = model.design.policy
    rows = model.thinned(MOST_ROWS)
    fitted = dict.fromkeys(term.column for term in model.design.terms if term.role == "merit")
    merit = terms_of(list(read_as_recorded(model.rows, policy, fitted)), contest_codes(model.rows), (), rows)
    others = [j for j, term in enumerate(model.design.terms, 1) if term.role != "merit"]
    terms = Surface(
        x=np.column_stack([model.x[rows][:, others], merit.x]),
        ridge=np.append([FAINT] * len(others), merit.ridge),
        levels=merit.levels,
    )
    fit = fit_flexible(terms, model.y[rows], np.ones(len(rows)))
    own = [others.index(place) for place in places]
    errors = np.sqrt(np.diag(fit.covariance)[own] * model.inflation[places])
    return np.asarray(2 * ndtr(-np.abs(fit.slopes[own]) / errors))
