"""How much of a score is the file, and how sure that is."""

from dataclasses import dataclass

import numpy as np

from scholarship_audit.stats.arrays import ALPHA, Codes, Floats
from scholarship_audit.stats.severity import ReaderFit

_DRAWS = 4000


@dataclass(frozen=True, kw_only=True)
class Plausible:
    """Variances that could have given the scores, one of each for a draw."""

    file: Floats
    reader: Floats
    noise: Floats


def plausible_variances(fit: ReaderFit, counts: Codes, draws: int, rng: np.random.Generator) -> Plausible:
    """Each mean square over a chi-square: generalised pivots (Weerahandi, 1993). `counts` has each file's reviews."""

    def doubt(df: float) -> Floats:
        return df / rng.chisquare(df, draws)

    noise = fit.sd_noise**2 * doubt(fit.noise_df)
    readers = len(fit.effects)
    per_reader = readers / counts.sum()
    reader = (fit.sd_reader**2 + fit.sd_noise**2 * per_reader) * doubt(readers - 1) - noise * per_reader
    per_file = np.mean(1 / counts)
    blur = np.mean(fit.errors**2) * per_file
    between = fit.sd_file**2 + fit.sd_noise**2 * per_file + blur
    file = between * doubt(max(len(counts) - len(np.unique(fit.levels)), 1)) - noise * per_file - blur
    return Plausible(file=np.maximum(file, 0), reader=np.maximum(reader, 0), noise=noise)


def reliability(fit: ReaderFit, reviews: Codes | int = 1) -> float:
    """The file's share of the variance of a mean of so many reviews, which may differ from file to file."""
    rest = (fit.sd_reader**2 + fit.sd_noise**2) * np.mean(1 / np.asarray(reviews))
    return float(fit.sd_file**2 / (fit.sd_file**2 + rest))


def reliability_interval(fit: ReaderFit, counts: Codes) -> tuple[float, float]:
    """That of one review. The draws are a way to integrate, and are always the same."""
    drawn = plausible_variances(fit, counts, _DRAWS, np.random.default_rng(0))
    low, high = np.quantile(drawn.file / (drawn.file + drawn.reader + drawn.noise), [ALPHA / 2, 1 - ALPHA / 2])
    estimate = reliability(fit)
    return min(float(low), estimate), max(float(high), estimate)
