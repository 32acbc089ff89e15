"""A score as its file's quality, plus its reader's severity, plus noise: crossed random effects, by REML.

A reader who scores low may have had weak files. So severities, and the test that there are any, rest only on
comparisons between reviews of one file. docs/method/readers.md has the reasons and the measurements.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg
from scipy.special import fdtr, fdtrc

from scholarship_audit.results.readers import Unsplit
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.crossed import Design, Equations, minimise

# The largest ratio of a variance to the noise's. Readers who agree perfectly reach it.
_MOST_RATIO = 1e6
# How sure it must be that the crossed model has taken differences between piles of files for severity.
_MISLED_ALPHA = 0.05


@dataclass(frozen=True, kw_only=True)
class ReaderFit:
    """The three spreads, and arrays with a value per reader.

    `sets` numbers the readers who are linked by the files that they share. A reader `has_level` if their set is large
    enough for a level of its own. `effects` has what each adds to a score, shrunk; they add up to zero in each set.
    `errors` are their standard errors, and `z` tests each against the set's average.
    `p_value` is of all being equally severe within their sets. `precision` is the inverse of the effects' covariance.
    """

    sd_file: float
    sd_reader: float
    sd_noise: float
    effects: Floats
    errors: Floats
    z: Floats
    sets: Codes
    has_level: Flags
    p_value: float
    noise_df: float
    precision: sparse.csr_array = field(repr=False)

    @property
    def levels(self) -> Codes:
        """Each reader's set, from 1, where it has a level of its own; otherwise 0."""
        return np.where(self.has_level, self.sets + 1, 0)

    def variance_of(self, weights: Floats | Codes) -> float:
        """That of the error in a weighted sum of the effects."""
        scale = sparse.diags_array(1 / self.precision.diagonal())
        return float(weights @ cg(self.precision, weights, M=scale, rtol=1e-4, maxiter=500)[0])


@dataclass(frozen=True, kw_only=True)
class _Variances:
    """`file` and `reader` are ratios to the `noise`."""

    file: float
    reader: float
    noise: float


def fit_readers(files: Codes, readers: Codes, scores: Floats) -> ReaderFit | Unsplit:
    """Split scores into file, reader and noise, or say why not. `readers` are numbered from 0, with none skipped."""
    if not len(scores):
        return "few_shared"
    if readers.max() < 1:
        return "one_reader"
    if np.ptp(scores) == 0:
        return "no_spread"
    design = Design((np.cumsum(np.bincount(files) > 0) - 1)[files], readers)
    if design.within_df < 2 or design.noise_df < 1:
        return "few_shared"
    if design.is_too_large:
        return "too_many"
    equations = Equations(design, scores)
    moments, f_ratio = _by_moments(equations, scores)
    # Without noise the likelihood has no maximum, and the moments are exact.
    is_exact = moments.noise <= 10 * scores.var() / _MOST_RATIO
    found = moments if is_exact else _by_reml(equations, moments)
    if _is_misled(equations, found.reader, f_ratio):
        found = moments
    return _with_effects(equations, found, float(fdtrc(design.reader_df, design.noise_df, f_ratio)))


def _by_moments(equations: Equations, scores: Floats) -> tuple[_Variances, float]:
    """Henderson's third method, which takes files as fixed; and the F ratio of the readers."""
    design = equations.design
    explained = max(float(equations.effects(100 * _MOST_RATIO) @ equations.departures), 0)
    noise = max((equations.within_squares - explained) / design.noise_df, float(scores.var()) / _MOST_RATIO)
    f_ratio = explained / design.reader_df / noise
    reader = max(f_ratio - 1, 0) * design.reader_df / float(equations.within.trace())
    information = reader * equations.within.diagonal()
    precision = sparse.eye_array(len(information)) + reader * equations.within
    effects = reader * cg(precision, equations.departures, rtol=1e-6, maxiter=200)[0]
    means = np.bincount(design.files, scores - effects[design.readers]) / design.counts
    level = design.levels[design.first]
    apart = means - (np.bincount(level, means) / np.bincount(level))[level]
    blur = np.bincount(design.files, (1 + reader / (1 + information))[design.readers]) / design.counts**2
    file = apart @ apart / max(len(apart) - level.max() - 1, 1) / noise - blur.mean()
    return _Variances(file=max(float(file), 0), reader=reader, noise=noise), f_ratio


def _by_reml(equations: Equations, start: _Variances) -> _Variances:
    """The search is over the logs of the expected mean squares, in which the likelihood is nearly a parabola."""
    design = equations.design
    sizes = np.array([design.counts.mean(), design.loads.mean()])
    best = minimise(
        lambda point: equations.deviance(*np.expm1(point) / sizes)[0],
        np.log1p(sizes * [start.file, start.reader]),
        np.log1p(sizes * _MOST_RATIO),
    )
    file, reader = (np.expm1(best) / sizes).tolist()
    return _Variances(file=file, reader=reader, noise=equations.deviance(file, reader)[1])


def _is_misled(equations: Equations, reader: float, f_ratio: float) -> bool:
    """Whether readers of the same files differ too little for that much severity. The df are Satterthwaite's."""
    design = equations.design
    trace = equations.within.trace()
    expected = design.reader_df + reader * trace
    spread = design.reader_df + 2 * reader * trace + reader**2 * (equations.within.data**2).sum()
    return bool(fdtr(expected**2 / spread, design.noise_df, f_ratio * design.reader_df / expected) < _MISLED_ALPHA)


def _with_effects(equations: Equations, found: _Variances, p_value: float) -> ReaderFit:
    """Errors take the readers' variance a standard error higher: an estimate of zero does not make them certain."""
    design = equations.design
    effects = equations.effects(found.reader)
    information = equations.within.diagonal()
    information = information / (1 + found.reader * information)
    ample = found.reader + np.sqrt(2 / (information @ information))
    bolder, left = equations.unexplained(ample)
    # The level of a set is no part of anyone's severity.
    level = 1 / design.set_sizes[design.sets]
    before = 1 - level
    after = np.maximum(left - level, 0)
    null_variance = found.noise * ample * after * (before - after) / np.maximum(before, 0.5)
    return ReaderFit(
        sd_file=float(np.sqrt(found.file * found.noise)),
        sd_reader=float(np.sqrt(found.reader * found.noise)),
        sd_noise=float(np.sqrt(found.noise)),
        effects=effects,
        errors=np.sqrt(found.noise * ample * after + (bolder - effects) ** 2),
        z=bolder / np.sqrt(np.where(null_variance > 0, null_variance, np.inf)),
        sets=design.sets,
        has_level=design.has_level[design.sets],
        p_value=p_value,
        noise_df=design.within_df - min(float(found.reader * information.sum()), design.reader_df),
        precision=((equations.within + sparse.eye_array(len(effects)) / ample) / found.noise).tocsr(),
    )
