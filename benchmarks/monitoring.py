"""How often monitoring cries wolf, and how often it catches what was planted, on synthetic rounds.

python benchmarks/monitoring.py [ROUNDS]
"""

import sys
from collections import Counter, deque
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.summary import summarise_awards
from scholarship_audit.intake.read import read_applicants
from scholarship_audit.monitoring.past import Past
from scholarship_audit.monitoring.profile import profile_of
from scholarship_audit.monitoring.round import monitor_round
from scholarship_audit.policy.model import Policy
from scholarship_audit.simulate.cohort import Plan, generate

SIZES = (60, 150, 400, 4000)
R_SCORE_SD = 3


@dataclass(frozen=True)
class Programme:
    """Groups are dealt at random, so their expected award rates are equal. A committee goes by merit, with noise."""

    rate: float = 0.4
    many_groups: bool = False
    committee: bool = False
    skewed: bool = False

    @property
    def policy(self):
        settings = generate(1, plan=Plan(rate=self.rate)).policy.to_dict()
        settings["groups"] = {"place": {"reference": "g0"}} | ({"gender": {}} if self.many_groups else {})
        settings["rule"] = {"weights": {"r_score": 1, "hours_worked": "0.145"}}
        settings["merit"]["r_score"] = {}
        if self.skewed:
            settings["merit"]["prizes"] = {}
            settings["rule"]["weights"]["prizes"] = "0.5"
        return Policy.model_validate(settings | {"decided_by": "committee" if self.committee else "rule"})

    def applicants(self, rows, seed, shift=0.0, penalty=0.0):
        """`shift` moves the R scores of g1, 40% of applicants, in standard deviations; `penalty` is the committee's."""
        frame, rng = generate(rows, seed=seed).frame, np.random.default_rng([seed, 1])
        shares = [0.3, 0.4, 0.15, 0.1, 0.05] if self.many_groups else [0.6, 0.4]
        place = rng.choice(len(shares), rows, p=shares)
        place[0] = 0
        frame["place"] = [f"g{code}" for code in place]
        frame["gender"] = rng.choice(["woman", "man", "another"], rows, p=[0.55, 0.42, 0.03])
        frame["prizes"] = (rng.lognormal(0, 1.2, rows) * (rng.random(rows) < 0.4)).round(1)
        frame["r_score"] = (frame["r_score"] + shift * R_SCORE_SD * (place == 1)).round(2)
        merit = frame["r_score"] + 0.145 * frame["hours_worked"] + 0.5 * self.skewed * frame["prizes"]
        judged = pd.Series(merit + rng.logistic(0, 0.7, rows) - penalty * (place == 1))
        frame["awarded"] = (judged.rank(ascending=False) <= int(self.rate * rows)).astype(int)
        return frame


def decide(frame, policy, past):
    """A round's checks, and as much of its results as later rounds look at."""
    cohort = read_applicants(frame, policy)
    awards = allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, "round")
    allocation = summarise_awards(awards, cohort, policy)
    checks = monitor_round(
        awards=awards, allocation=allocation, history=None, audit=None, guard=None, policy=policy, past=past
    )
    return checks, SimpleNamespace(allocation=allocation, profile=profile_of(awards.eligible, policy), audit=None)


def alarms(programme, rows, rounds, *, seed=0, **planted):
    """Per check, and under "any", the share of rounds at act. Each round follows three with nothing planted."""
    policy, counts, earlier = programme.policy, Counter(), deque(maxlen=3)
    for number in range(rounds + earlier.maxlen):
        past, own_seed = Past(tuple(earlier)), seed + 2 * number
        checks, document = decide(programme.applicants(rows, own_seed), policy, past)
        if planted:
            checks, _ = decide(programme.applicants(rows, own_seed + 1, **planted), policy, past)
        if len(earlier) == earlier.maxlen:
            acts = {check.check for check in checks if check.status == "act"}
            counts.update([*acts, *["any"] * bool(acts)])
        earlier.append(document)
    return Counter({name: count / rounds for name, count in counts.items()})


def main(rounds):
    programmes = {
        "Two groups, 40% awarded": Programme(),
        "Two groups, 10% awarded, a skewed criterion": Programme(rate=0.1, skewed=True),
        "Five groups and three, with intersections": Programme(many_groups=True),
        "A committee decides": Programme(committee=True),
    }
    print(f"Rounds with any act, of {rounds}, at {SIZES} applicants")
    for number, (name, programme) in enumerate(programmes.items()):
        shares = [
            alarms(programme, rows, rounds, seed=10**6 * number + 10**4 * i)["any"] for i, rows in enumerate(SIZES)
        ]
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
    sizes, rounds = (150, 400, 1000), rounds // 4
    print(f"Rounds caught, of {rounds}, at {sizes} applicants")
    plants = {
        "Half a standard deviation, two groups": (Programme(), "input_drift", {"shift": -0.5}),
        "Half a standard deviation, five groups and three": (
            Programme(many_groups=True),
            "input_drift",
            {"shift": -0.5},
        ),
        "A committee's penalty of 1.5 merit points": (Programme(committee=True), "merit_gap", {"penalty": 1.5}),
    }
    for name, (programme, check, planted) in plants.items():
        shares = [alarms(programme, rows, rounds, seed=10**7 + 10 * rows, **planted)[check] for rows in sizes]
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
