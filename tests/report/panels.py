"""A synthetic panel of readers, with faults planted in it."""

import numpy as np
import pandas as pd

HARSH, FLAT, CONTRARY, LEANING = "Reader 01", "Reader 02", "Reader 03", "Reader 04"


def panel(files=300, readers=12, seed=1):
    """The applicants, their reviews and a list of conflicts. Each file is read three times."""
    rng = np.random.default_rng(seed)
    ids = [f"A-{number:04}" for number in range(files)]
    applicants = pd.DataFrame({"id": ids, "region": rng.choice(["City", "Remote"], files)})
    quality = rng.normal(60, 8, files)
    severity = np.r_[-12, 0, 0, 0, rng.normal(0, 3, readers)]
    rows = []
    for file, region in enumerate(applicants["region"]):
        for reader in rng.choice(readers, 3, replace=False):
            name = f"Reader {reader + 1:02}"
            mark = quality[file] + severity[reader] + rng.normal(0, 3)
            mark = {FLAT: 60, CONTRARY: 120 - mark, LEANING: mark - 16 * (region == "Remote")}.get(name, mark)
            rows.append((ids[file], name, "Complete", round(mark / 3), round(mark / 3)))
    reviews = pd.DataFrame(rows, columns=["id", "reader", "status", "Essay", "Service"]).astype({"Essay": object})
    reviews.loc[0, "status"] = "Draft"
    reviews.loc[3, "Essay"] = "COI"
    return applicants, reviews, reviews.loc[[6], ["id", "reader"]]


def settings(**changes):
    return {
        "name": "Synthetic awards",
        "applicants": {"id": "id"},
        "groups": {"region": {"reference": "City"}},
        "merit": {"Reading": {"scored": {"Essay": 2, "Service": 1}, "range": [0, 120]}},
        "scores": {"status": "status"},
        "budget": {"awards": 60},
    } | changes
