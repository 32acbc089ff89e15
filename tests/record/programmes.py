"""Small programmes for the tests of the record: real rounds, with stand-ins for the slow report and workbook."""

import io
import random

import pandas as pd
from PIL import Image

from scholarship_audit.policy.model import Policy
from scholarship_audit.report.workbooks.csv_lists import awards_csv
from scholarship_audit.serial import to_json
from scholarship_audit.tables.table import Upload
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft


def policy(**settings):
    usual = {
        "name": {"en": "Test awards", "fr": "Bourses d’essai"},
        "jurisdiction": "quebec-private",
        "applicants": {"id": "id", "name": "name"},
        "groups": {"region": {"reference": "city"}},
        "merit": {"grade": {"range": [0, 100]}, "hours": {"range": [0, 40]}},
        "context": {"income": {}},
        "rule": {"weights": {"grade": 1, "hours": "0.5"}},
        "budget": {"awards": 4, "alternates": 3},
        "contact": {"email": "office@example.org"},
    }
    return Policy.model_validate(usual | settings)


def ladder(rows=12, **columns):
    """Under the usual policy, ID-01 scores 90, ID-02 88, and so on down."""
    usual = {
        "id": [f"ID-{n:02}" for n in range(1, rows + 1)],
        "name": [f"Candidate Nº{n:02}" for n in range(1, rows + 1)],
        "region": ["city", "village"] * (rows // 2),
        "grade": [90 - 2 * n for n in range(rows)],
        "hours": 0,
        "income": [731_001 + n for n in range(rows)],
    }
    return pd.DataFrame(usual | columns)


def crowd(rows, seed):
    """Coarse values, so that there are ties at every line."""
    draw = random.Random(seed)
    choices = {
        "grade": range(60, 72),
        "hours": range(0, 12, 2),
        "income": range(10_000, 90_000, 10_000),
        "housing": ("home", "hall", "flat"),
        "faculty": ("Arts", "Science"),
        "asked": (500, 1000, 2000),
    }
    return ladder(rows, **{name: draw.choices(values, k=rows) for name, values in choices.items()})


def decided(frame=None, name="r1", **settings):
    results = decide_round(ladder() if frame is None else frame, policy=policy(**settings), round_name=name)
    files = {
        "report.pdf": b"%PDF draft",
        "results.json": to_json(results.to_dict()).encode(),
        "awards.csv": awards_csv(results.ranked()),
        "awards.xlsx": " ".join(results.decisions["id"]).encode(),
    }
    return results, files


def draft(home, frame=None, name="r1", **settings):
    results, files = decided(frame, name, **settings)
    keep_draft(results, files, home=home, by="Secretary")
    return results


def sealed(home, frame=None, name="r1", **settings):
    results = draft(home, frame, name, **settings)
    finalize(name, home=home, by="Chair", reason="For the test")
    return results


def picture(colour="navy", size=(60, 20), mode="RGB", kind="PNG", **options):
    content = io.BytesIO()
    Image.new(mode, size, colour).save(content, kind, **options)
    return Upload("picture.png", content.getvalue())


def quick_report(document, language=None, *, current):
    return b"%PDF " + current.seal.hash.encode()


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
