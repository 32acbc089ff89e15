"""Synthetic committees that decide in three steps, none of them by a sum of points.

Each also weighs something that the file does not record, which carries over from step to step. The groups differ in
grades, in need and in the interview mark, so even a fair committee passes them at different rates.
"""

from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.policy.model import Policy

STAGES = ("shortlist", "interview", None)
GROUPS = ("North", "South", "East")
WATCHED = "South"
# What each step takes from the watched group, in standard deviations of what it goes by.
BIASES = {
    "fair": (0, 0, 0),
    "shortlist": (0.6, 0, 0),
    "interview": (0, 0.6, 0),
    "final": (0, 0, 0.9),
    "cancelling": (0.5, -0.75, 0),
}


def staged_policy(*, mark: bool = True, **sections: Any) -> Policy:
    """The committees' policy, with or without the interview `mark`, and with whole sections replaced."""
    return Policy.model_validate(
        {
            "name": "Synthetic awards",
            "applicants": {"id": "Id", "decision": "Awarded"},
            "groups": {"Region": {"reference": "North"}, "Gender": {"reference": "Men"}},
            "merit": {"Grade": {}, "Need": {}} | ({"Mark": {}} if mark else {}),
            "stages": {"shortlist": {"column": "Shortlisted"}, "interview": {"column": "Finalist"}},
            "budget": {"rate": "0.1"},
        }
        | sections
    )


def staged_cohort(rows: int, seed: int, bias: str = "fair", *, mark: bool = True) -> pd.DataFrame:
    """Half are shortlisted, half of those pass the interview, and two finalists in five win."""
    rng = np.random.default_rng(seed)
    region = rng.choice(GROUPS, rows, p=(0.5, 0.35, 0.15))
    watched = region == WATCHED
    unseen = rng.normal(size=rows)
    grade = rng.normal(size=rows) - 0.4 * watched
    need = rng.normal(size=rows) * np.where(region == "East", 1.4, 1) + 0.3 * watched
    marks = (0.4 * grade + rng.normal(size=rows) - 0.5 * watched) * mark
    preferences = (np.maximum(grade, need - 0.3), marks + np.minimum(grade, 1), marks + np.minimum(grade, need))
    reached = np.ones(rows, dtype=bool)
    passed = []
    for preference, penalty, share in zip(preferences, BIASES[bias], (0.5, 0.5, 0.4), strict=True):
        liking = preference + 0.5 * unseen + 0.4 * rng.standard_t(5, rows)
        liking = liking / liking[reached].std() - penalty * watched
        reached = reached & (liking > np.quantile(liking[reached], 1 - share))
        passed.append(reached)
    # A few of those who stopped have a mark all the same.
    has_mark = passed[0] | (rng.random(rows) < 0.03)
    return pd.DataFrame(
        {
            "Id": [f"A{number:05}" for number in range(rows)],
            "Region": region,
            "Gender": rng.choice(["Men", "Women"], rows),
            "Grade": (75 + 6 * grade).round(1),
            "Need": (50 + 8 * need).round(),
            **({"Mark": np.where(has_mark, (60 + 8 * marks).round(), np.nan)} if mark else {}),
            "Shortlisted": np.where(passed[0], "Yes", "No"),
            "Finalist": np.where(passed[0], np.where(passed[1], "Yes", "No"), ""),
            "Awarded": np.where(passed[2], "Yes", "No"),
        }
    )
