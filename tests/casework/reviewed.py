"""Small synthetic rounds with a row per review, and with stages."""

import random

import pandas as pd

from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft
from tests.record.programmes import ladder, policy

MERIT = {"grade": {"range": [0, 100]}, "Reading": {"scored": {"Essay": 2, "Service": 1}, "range": [0, 30]}}
READERS = [f"Lector {letter * 3}" for letter in "QRSTUV"]


def reviews_of(people, seed):
    """Two or three reviews of each file, by readers who mark up to two points apart."""
    draw = random.Random(seed)
    rows = []
    for who in people["id"]:
        worth = draw.uniform(4, 7)
        for reader in draw.sample(range(len(READERS)), draw.choice([2, 3, 3])):
            marks = [min(10, max(1, round(worth + 0.8 * reader - 2 + draw.gauss(0, 0.6)))) for _ in range(2)]
            rows.append((who, READERS[reader], *marks))
    return pd.DataFrame(rows, columns=["id", "reader", "Essay", "Service"])


def seal(home, people, reviews=None, **settings):
    results = decide_round(people, scores=reviews, policy=policy(**settings), round_name="r1")
    keep_draft(results, {"report.pdf": b"%PDF draft"}, home=home, by="Secretary")
    finalize("r1", home=home, by="Chair", reason="For the test")
    return results


def seal_reviewed(home, seed=0, adjust="severity", people=None, **settings):
    """By default, thirty applicants with equal grades, for eight awards."""
    people = ladder(30, grade=70) if people is None else people
    scores = reviews_of(people, seed)
    usual = {
        "merit": MERIT,
        "rule": {"weights": {"grade": 1, "Reading": 2}},
        "scores": {"adjust": adjust},
        "budget": {"awards": 8, "alternates": 2},
    }
    return seal(home, people, scores, **usual | settings), scores


def seal_staged(home, **settings):
    """ID-01 and ID-02, with the best grades, stop at the two stages. ID-03 is ineligible. ID-04 to ID-07 are ranked."""
    people = ladder(
        10,
        age=[20, 20, 40, *[20] * 7],
        short=["No", "Yes", "No", *["Yes"] * 4, *["No"] * 3],
        met=[None, "No", None, *["Yes"] * 4, *[None] * 3],
        hours=[None, 40, 40, 0, 0, 0, 0, None, None, None],
        chosen=["No", "No", "No", "Yes", "Yes", *["No"] * 5],
    )
    usual = {
        "stages": {
            "shortlist": {"column": "short"},
            "interview": {"column": "met", "label": {"en": "Interview", "fr": "Entrevue"}},
        },
        "eligibility": {"age": {"max": 30}},
        "budget": {"awards": 2, "alternates": 1},
    }
    return seal(home, people, **usual | settings)
