"""Audits the committees of benchmarks.fund_committees, and prints the tables of docs/method/funds.md.

python -m benchmarks.fund_audit [fair] [biased] [rule] [--people 600] [--cohorts 100]
"""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

from threadpoolctl import threadpool_limits

from benchmarks.fund_committees import BIASES, COMMITTEES, WATCHED, foundation, fund_policy
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.intake.read import Attached, read_history
from scholarship_audit.workflows.decide import decide_round

BIASED_COMMITTEES = ("one opinion", "apart", "restricted first")


def audited(committee: str, bias: str, people: int, seed: int) -> dict[str, bool]:
    """Whether any group has a gap of any kind; and what is said of the watched group."""
    policy = fund_policy(committee)
    applicants, funds, awards = foundation(people, seed, committee, bias)
    found = find_gaps(read_history(applicants, policy, Attached(funds=funds, awards=awards)), policy, depth="headline")
    verdicts = {gap.controls: gap.verdict for gap in found.gaps if gap.group == WATCHED}
    in_money = [gap.verdict for gap in found.amounts if gap.group == WATCHED]
    return {
        "any gap": found.accuses,
        "in rates": verdicts["merit"] == "gap",
        "in money": "gap" in in_money,
        "either": "gap" in (verdicts["merit"], *in_money),
        "cleared": verdicts["merit"] == "none",
        "raw rates differ": verdicts["none"] == "gap",
    }


def checked(committee: str, grade_gap: float, people: int, seed: int, *, limits: bool = True) -> dict[str, bool]:
    """The checks of a round that the rule decides, in the world of that committee."""
    applicants, funds, _ = foundation(people, seed, committee, grade_gap=grade_gap)
    funds = funds if limits else funds.assign(grade="")
    checks = decide_round(applicants, funds=funds, policy=fund_policy(committee, "rule")).document.monitoring
    return {
        "a gap at act": any(one.status == "act" and one.check in ("rate_gap", "money_gap") for one in checks),
        "less open to a group": any(one.status == "watch" and one.check == "fund_access" for one in checks),
    }


def report(title: str, outcomes: Callable[[int, int], dict[str, bool]], people: int, cohorts: int) -> None:
    counts: Counter[str] = Counter()
    for seed in range(1000, 1000 + cohorts):
        counts.update(outcomes(people, seed))
    shares = "; ".join(f"{name} {100 * count / cohorts:.1f}%" for name, count in counts.items())
    print(f"{title}, {cohorts} cohorts of {people}: {shares}", flush=True)


def main() -> None:
    jobs = {
        "fair": {f"{name}, fair": partial(audited, name, "fair") for name in COMMITTEES},
        "biased": {
            f"{name}, biased in {bias}": partial(audited, name, bias)
            for bias, name in product(BIASES[1:], BIASED_COMMITTEES)
        },
        "rule": {
            f"the rule, {name}, grades {gap} lower": partial(checked, name, gap)
            for name, gap in (("one opinion", 0), ("apart", 0), ("restricted first", 0), ("one opinion", 7))
        }
        | {"the rule, grades 7 lower, no lowest grade": partial(checked, "one opinion", 7, limits=False)},
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(jobs))
    parser.add_argument("--people", type=int, default=600)
    parser.add_argument("--cohorts", type=int, default=100)
    options = parser.parse_args()
    for job in options.jobs:
        for title, outcomes in jobs[job].items():
            report(title, outcomes, options.people, options.cohorts)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
