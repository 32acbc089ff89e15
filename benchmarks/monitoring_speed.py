"""Processor time that monitoring and the retraining guard add to a round.

python benchmarks/monitoring_speed.py
"""

import time

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.summary import summarise_awards
from scholarship_audit.intake.read import read_history
from scholarship_audit.monitoring.guard import guard_history
from scholarship_audit.monitoring.past import Decided, Past
from scholarship_audit.monitoring.profile import profile_of
from scholarship_audit.monitoring.round import monitor_round
from scholarship_audit.policy.model import Policy
from scholarship_audit.simulate.cohort import generate


def measure(rows):
    """With a history of the same size, all of which the guard has to recognise."""
    synthetic = generate(rows)
    policy = Policy.model_validate(
        synthetic.policy.to_dict() | {"rule": {"weights": {"r_score": 1, "hours_worked": 1}}}
    )
    cohort = read_history(synthetic.frame, policy)
    awards = allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, "round")
    allocation = summarise_awards(awards, cohort, policy)
    values = {name: cohort.values[name].tolist() for name in (*policy.merit, *policy.context)}
    past = Past(decided=(Decided("last", cohort.facts["id"].tolist(), cohort.awarded.tolist(), values),))

    start = time.process_time()
    monitor_round(
        awards=awards, allocation=allocation, history=cohort, audit=None, guard=None, policy=policy, past=Past()
    )
    profile_of(awards.eligible, policy)
    middle = time.process_time()
    guard_history(cohort, policy, past)
    return middle - start, time.process_time() - middle


if __name__ == "__main__":
    for rows in (4_000, 400_000):
        print("{:,} applicants: monitoring {:.3f} s, guard {:.3f} s".format(rows, *measure(rows)))
