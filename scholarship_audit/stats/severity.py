"""A score as its file's quality, plus its reader's severity, plus noise: crossed random effects, by REML."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.csgraph import connected_components

from scholarship_audit.stats.arrays import Codes, Floats


@dataclass(frozen=True)
class ReaderFit:
    """`effects` has what each reader adds to a score, shrunk, and `errors` its standard error.

    `sets` numbers the readers who are linked by the files that they share. Effects add up to zero in each set.
    """

    sd_file: float
    sd_reader: float
    sd_noise: float
    effects: Floats
    errors: Floats
    sets: Codes


def fit_readers(files: Codes, readers: Codes, scores: Floats) -> ReaderFit | None:
    """`readers` are numbered from 0, with none skipped. None where the three parts cannot be told apart."""
    files = np.unique(files, return_inverse=True)[1]
    n = len(scores)
    if not n or n - files.max() - 1 < 2 or readers.max() < 1 or np.ptp(scores) == 0:
        return None
    y = scores - scores.mean()
    design = np.column_stack([np.eye(readers.max() + 1)[readers], np.ones(n), y])
    member = sparse.csr_array((np.ones(n), (files, np.arange(n))))
    sums = member @ design
    counts = np.bincount(files)
    whole = design.T @ design
    q = len(whole) - 2

    def factor(theta: Floats) -> Floats:
        scale = np.r_[np.full(q, theta[1]), 1, 1]
        inner = whole - sums.T * (theta[0] ** 2 / (1 + theta[0] ** 2 * counts)) @ sums
        return np.diag(linalg.cholesky(inner * np.outer(scale, scale) + np.diag(np.r_[np.ones(q), 0, 1e-9])))

    def deviance(theta: Floats) -> float:
        logs = 2 * np.log(factor(theta))
        return float(np.log1p(theta[0] ** 2 * counts).sum() + logs[:-1].sum() + (n - 1) * logs[-1])

    theta = optimize.minimize(deviance, [1, 0.5], method="Nelder-Mead", bounds=[(0, 300)] * 2).x
    noise = float(factor(theta)[-1] / np.sqrt(n - 1))
    within = whole - sums.T / counts @ sums
    covariance = theta[1] ** 2 * np.linalg.inv(theta[1] ** 2 * within[:q, :q] + np.eye(q))
    sets = connected_components(sparse.csr_array(sums[:, :q].T @ sums[:, :q]))[1]
    return ReaderFit(
        sd_file=float(theta[0] * noise),
        sd_reader=float(theta[1] * noise),
        sd_noise=noise,
        effects=covariance @ within[:q, -1],
        errors=noise * np.sqrt(np.diag(covariance)),
        sets=sets,
    )
