"""Ridge logistic regression on a `Surface`. Its levels are solved apart, so that hundreds cost no more than one."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from scholarship_audit.stats.arrays import Floats
from scholarship_audit.stats.logistic import information, logistic, softplus
from scholarship_audit.stats.surface import BLOCK, FAINT, Surface

_ITERATIONS = 50
# A step is the last if it promises to gain under half this much log-likelihood.
_CLOSE = 0.02
# A longer history starts from the fit of every eighth row.
_LONG = 30_000


@dataclass(frozen=True)
class FlexibleFit:
    """`means` are each level's weighted mean terms, `sizes` its information, and `covariance` the slopes'."""

    slopes: Floats
    intercepts: Floats
    means: Floats
    sizes: Floats
    covariance: Floats

    def odds(self, terms: Surface) -> Floats:
        return np.asarray(terms.x @ self.slopes + self.intercepts[terms.levels])

    def chances(self, terms: Surface) -> Floats:
        return logistic(self.odds(terms))

    def leverage(self, terms: Surface, curvature: Floats) -> tuple[Floats, Floats]:
        """How far each row draws its own fitted chance after it: through its level, and through the slopes.

        `curvature` is each row's weight times its variance.
        """
        spread = np.empty(len(curvature))
        for start in range(0, len(spread), BLOCK):
            block = slice(start, start + BLOCK)
            centred = terms.x[block] - self.means[terms.levels[block]]
            spread[block] = np.einsum("ij,ij->i", centred @ self.covariance, centred)
        return curvature / self.sizes[terms.levels], curvature * spread

    def beyond(self, terms: Surface, curvature: Floats, values: Floats) -> Floats:
        """The part of `values` that the fit cannot follow. Only that part of an error is left in its residuals."""
        weighted = curvature * values
        by_level = np.bincount(terms.levels, weighted, len(self.sizes))
        slopes = self.covariance @ (weighted @ terms.x - by_level @ self.means)
        intercepts = by_level / self.sizes - self.means @ slopes
        return np.asarray(values - terms.x @ slopes - intercepts[terms.levels])


def fit_flexible(terms: Surface, y: Floats, weights: Floats, levels: int | None = None) -> FlexibleFit:
    """Fit by Newton's method. `y` may be any share from 0 to 1."""
    x, codes, ridge = terms.x, terms.levels, terms.ridge
    levels = levels or int(codes.max()) + 1
    slopes = np.zeros(x.shape[1])
    intercepts = np.zeros(levels)
    if len(y) > _LONG:
        rough = fit_flexible(terms.take(slice(None, None, 8)), y[::8], weights[::8], levels)
        slopes, intercepts = rough.slopes, rough.intercepts

    def height(odds: Floats, slopes: Floats, intercepts: Floats) -> float:
        return float(weights @ (y * odds - softplus(odds)) - (ridge @ slopes**2 + FAINT * intercepts @ intercepts) / 2)

    by_level = csc_array((weights.copy(), codes, np.arange(len(y) + 1)), shape=(levels, len(y)))
    odds = x @ slopes + intercepts[codes]
    reached = height(odds, slopes, intercepts)
    for _ in range(_ITERATIONS):
        chance = logistic(odds)
        pull = weights * (y - chance)
        curvature = weights * chance * (1 - chance)
        by_level.data = curvature
        sizes = np.bincount(codes, curvature, levels).astype(float) + FAINT
        means = (by_level @ x) / sizes[:, None]
        covariance = np.linalg.inv(information(x, curvature) - (means.T * sizes) @ means + np.diag(ridge))
        score = pull @ x - ridge * slopes
        level_score = np.bincount(codes, pull, levels) - FAINT * intercepts
        step = covariance @ (score - level_score @ means)
        level_step = level_score / sizes - means @ step
        shift = x @ step + level_step[codes]
        for size in 0.5 ** np.arange(20):
            tried = odds + size * shift, slopes + size * step, intercepts + size * level_step
            if (higher := height(*tried)) >= reached:
                break
        odds, slopes, intercepts = tried
        reached = higher
        if score @ step + level_score @ level_step < _CLOSE:
            break
    return FlexibleFit(slopes=slopes, intercepts=intercepts, means=means, sizes=sizes, covariance=covariance)
