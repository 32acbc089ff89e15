"""Audits the committees of benchmarks.staged_committees, and prints the table of docs/method/stages.md.

python -m benchmarks.stages [--fair 1000] [--biased 200]
"""

import argparse
from collections import Counter
from itertools import product

from threadpoolctl import threadpool_limits

from benchmarks.staged_committees import BIASES, STAGES, WATCHED, staged_cohort, staged_policy
from scholarship_audit.findings.stages import audit_stages
from scholarship_audit.intake.read import read_history

ROWS = (300, 1500)
COLUMNS = ("any gap", "shortlist", "interview", "final", "overall", "cleared")


def outcomes(rows: int, seed: int, bias: str) -> dict[str, bool]:
    """Whether any group has a gap anywhere; and what is said of the watched group. Every other cohort has a mark."""
    mark = seed % 2 == 0
    policy = staged_policy(mark=mark)
    found = audit_stages(read_history(staged_cohort(rows, seed, bias, mark=mark), policy), policy)
    stages = [gap for gap in found.stages if gap.controls == "merit" and gap.verdict == "gap"]
    (overall,) = (gap for gap in found.overall.gaps if (gap.group, gap.controls) == (WATCHED, "merit"))
    where = {gap.stage for gap in stages if gap.group == WATCHED}
    return {
        "any gap": bool(stages) or found.overall.accuses,
        **{stage or "final": stage in where for stage in STAGES},
        "overall": overall.verdict == "gap",
        "cleared": overall.verdict == "none",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fair", type=int, default=1000, help="cohorts of a fair committee, at each size")
    parser.add_argument("--biased", type=int, default=200, help="cohorts of each biased one")
    options = parser.parse_args()
    print(f"| Bias | Applicants | Cohorts | {' | '.join(COLUMNS)} |")
    for bias, rows in product(BIASES, ROWS):
        cohorts = options.fair if bias == "fair" else options.biased
        counts: Counter[str] = Counter()
        for seed in range(cohorts):
            counts.update(name for name, holds in outcomes(rows, rows + seed, bias).items() if holds)
        shares = " | ".join(f"{100 * counts[name] / cohorts:.1f}" for name in COLUMNS)
        print(f"| {bias} | {rows} | {cohorts} | {shares} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
