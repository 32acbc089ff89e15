"""Freeze a sealed round of each kind, with what was then said of it: `python -m tests.record.make_kinds`.

Each is a synthetic programme that leaves every default unset, and has notices, a decline and an appeal. Once a format
has been released, its files are never made again: a new format gets a folder of its own.
"""

import gzip
import io
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pypdf

from scholarship_audit import clock
from scholarship_audit.policy.model import Policy
from scholarship_audit.record import store
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.backup import download_backup
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.reports import make_report
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.sending import record_sending
from tests.record.make_fixture import FIXTURES, on

APPLICANTS = 60
READ_ON = "2026-06-15"
WEIGHTS = {"weights": {"grade": 1, "hours": "0.5"}}
KINDS = {
    "count": {"budget": {"awards": 12}},
    "rate": {"budget": {"rate": "0.4"}, "rule": {}},
    "cutoff": {"rule": WEIGHTS | {"cutoff": 86}},
    "tiers": {"budget": {"money": 31000, "tiers": [{"amount": 5000, "awards": 3}, {"amount": 1500}]}},
    "asked": {"budget": {"money": 20000, "amount_column": "asked"}},
    "pools": {"budget": {"pool": "faculty", "places": {"Arts": 8, "Law": 8}, "amount": 1000, "money": 13000}},
    "conditions": {
        "budget": {"awards": 10},
        "eligibility": {"credits": {"min": 12}, "faculty": {"allowed": ["Arts"]}},
    },
    "committee": {"decided_by": "committee", "budget": {"awards": 24, "amount": 2000}},
}
WITH_HISTORY = ("rate", "committee")


def applicants(rows, seed, prefix):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"{prefix}{n:03}" for n in range(rows)],
            "name": [f"Candidate {prefix}{n:03}" for n in range(rows)],
            "region": rng.choice(["city", "village"], rows),
            "grade": rng.integers(60, 91, rows),
            "hours": 2 * rng.integers(0, 11, rows),
            "faculty": rng.choice(["Arts", "Law"], rows),
            "credits": rng.choice([9, 12, 15, 15], rows),
            "asked": rng.choice([500, 1000, 2500], rows),
        }
    )
    seen = frame.grade + frame.hours / 2 - 4 * (frame.region == "village") + 3 * rng.logistic(size=rows)
    place = seen.rank(ascending=False)
    return frame.assign(won=np.select([place <= 0.4 * rows, place <= 0.5 * rows], ["yes", "wait"], "no"))


def policy_of(kind):
    usual = {
        "name": "Synthetic awards",
        "applicants": {"id": "id", "name": "name", "decision": "won", "alternate": ["wait"]},
        "groups": {"region": {}},
        "merit": {"grade": {}, "hours": {}},
        "rule": WEIGHTS,
        "contact": {"email": "office@example.org"},
    }
    return Policy.model_validate(usual | KINDS[kind])


def make(kind, home):
    frame = applicants(APPLICANTS, 1, "A")
    history = applicants(400, 2, "H") if kind in WITH_HISTORY else None
    if kind != "committee":
        frame = frame.drop(columns="won")
    on("2026-05-01")
    results = run_round(frame, history=history, policy=policy_of(kind), round_name="2026", home=home, by="Secretary")
    finalize("2026", home=home, by="Chair", reason="A fixture", adopt_weights=kind == "rate")
    write_notices(home=home, by="Secretary")
    record_sending(clock.today(), home=home, by="Secretary")

    on("2026-05-11")
    ids = results.awards.groupby("status")["id"].agg(list)
    decline(ids["awarded"][0], home=home, by="Secretary", offer_to=ids["alternate"][0] if kind == "committee" else None)
    appellant = ids["refused"][0]
    open_appeal(appellant, home=home, grounds="A grade was misread", claimed={"grade": "90"}, by="Secretary")
    on("2026-05-20")
    resolve_appeal(appellant, home=home, ruling="corrected", by="Reviewer")
    return list(frame["id"])


def report_text(home, kind, language="en"):
    pages = pypdf.PdfReader(io.BytesIO(make_report(home, kind, language=language).pdf)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


if __name__ == "__main__":
    target = FIXTURES / f"kinds-{store.FORMAT}"
    target.mkdir()
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            ids = make(kind, home)
            on(READ_ON)
            said = {
                "explanations": {one: explain(one, home=home).to_dict() for one in ids},
                "reports": {name: report_text(home, name) for name in ("full", "compliance", "public")},
            }
            content = download_backup(home=home, by="Secretary")
        (target / f"{kind}.sqlite.gz").write_bytes(gzip.compress(content, mtime=0))
        (target / f"{kind}.json.gz").write_bytes(gzip.compress(json.dumps(said).encode(), mtime=0))
