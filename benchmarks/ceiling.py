"""How often a loss of 10 per 100 could be found at forty schools, by a test that is told the committee's true rule.

    python -m benchmarks.ceiling [--cohorts 1000]

With 1,000 applicants in five groups. The test is a likelihood ratio, scaled to its spread over fair cohorts and
corrected for four comparisons, as the audit's is.
"""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import norm

from benchmarks.committees import WATCHED, decide, penalty_for
from benchmarks.verdicts import Cell, trial
from scholarship_audit.stats.logistic import fit_logistic, softplus

CELL = Cell("schools", 1000, 5, "ten")
RIDGE = 0.01


def signed_root(number: int, penalty: float) -> float:
    frame = decide(CELL.kind, CELL.rows, CELL.groups, number, penalty).frame
    preference = (frame["grade"] - 76) / 5 + 0.6 * (frame["need"] - 50) / 9
    regions = [frame["region"] == name for name in ("Valley", "Plains", "Isles", WATCHED)]
    design = np.column_stack([np.ones(len(frame)), preference, pd.get_dummies(frame["school"]), *regions]).astype(float)
    won = frame["won"].to_numpy(float)

    def fitted(columns: np.ndarray) -> tuple[float, float]:
        weights = fit_logistic(columns, won, ridge=RIDGE).coefficients
        odds = columns @ weights
        return won @ odds - softplus(odds).sum() - RIDGE / 2 * weights[1:] @ weights[1:], weights[-1]

    (whole, weight), (without, _) = fitted(design), fitted(design[:, :-1])
    return np.sign(weight) * np.sqrt(max(0, 2 * (whole - without)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cohorts", type=int, default=1000)
    numbers = range(parser.parse_args().cohorts)
    with Parallel(2) as each:
        penalties = (0, penalty_for(CELL.kind, CELL.groups, 0.1))
        fair, biased = (np.array(each(delayed(signed_root)(n, one) for n in numbers)) for one in penalties)
        audits = each(delayed(trial)(CELL, n) for n in numbers)
    print(f"Told the rule: {100 * np.mean(biased / fair.std() < norm.ppf(0.025 / 4)):.1f}")
    print(f"The audit: {100 * np.mean([one['found'] for one in audits]):.1f}")


if __name__ == "__main__":
    main()
