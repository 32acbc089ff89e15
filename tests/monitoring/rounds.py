"""Small programmes for the monitoring tests, decided without a record."""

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
from scholarship_audit.results.document import RoundDocument
from scholarship_audit.serial import dumped, loaded


def policy_with(**settings):
    base = {
        "name": "Synthetic award",
        "applicants": {"id": "id", "decision": "awarded"},
        "groups": {"place": {"reference": "town"}},
        "merit": {"mark": {}},
        "budget": {"rate": "0.4"},
    }
    return Policy.model_validate(base | settings)


def people(rows, seed, shift=0.0):
    """Two in five are from the coast, whose marks are moved by `shift` standard deviations."""
    rng = np.random.default_rng(seed)
    coast = np.arange(rows) % 5 < 2
    return pd.DataFrame(
        {
            "id": [f"A{number:05}" for number in range(rows)],
            "place": np.where(coast, "coast", "town"),
            "mark": (70 + 8 * (rng.normal(size=rows) + shift * coast)).round(2),
            "income": rng.lognormal(11, 0.4, rows).round(),
            "field": rng.choice(["arts", "health", "science"], rows),
        }
    )


def decide(frame, policy, earlier=(), name="now"):
    """As much of a round's results as monitoring writes and reads."""
    cohort = read_applicants(frame, policy)
    awards = allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, name)
    allocation = summarise_awards(awards, cohort, policy)
    checks = monitor_round(
        awards=awards,
        allocation=allocation,
        history=None,
        audit=None,
        guard=None,
        policy=policy,
        past=Past(tuple(map(typed, earlier))),
    )
    document = RoundDocument(
        round=name,
        date="2030-01-31",
        policy=policy,
        inputs=(),
        versions={},
        allocation=allocation,
        profile=profile_of(awards.eligible, policy),
        monitoring=checks,
    )
    return dumped(document)


def typed(document):
    return loaded(RoundDocument, document)


def found(document, check, **match):
    rows = [row for row in document["monitoring"] if row["check"] == check]
    return [row for row in rows if all(row[key] == value for key, value in match.items())]


def acts(document):
    return {row["check"] for row in document["monitoring"] if row["status"] == "act"}
