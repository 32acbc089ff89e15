"""Time the `notices` command on synthetic rounds in which more and more differs from one letter to the next.

python -m benchmarks.notices [--applicants 4000] [CASE ...]
"""

import argparse
import io
import random
import tempfile
from pathlib import Path

import pandas as pd
import weasyprint
from PIL import Image, ImageDraw

from benchmarks.funds import POLICY, foundation
from benchmarks.lookups import COMMAND, SYLLABLES, process, show
from scholarship_audit.casework.batches import Contents
from scholarship_audit.clock import today
from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.letters import STYLES
from scholarship_audit.report.documents.notices import notice_page
from scholarship_audit.report.sentences.notice_words import notice
from scholarship_audit.setup.stationery import TypedStationery
from scholarship_audit.tables.table import Upload
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.stationery import set_stationery

CASES = ("alike", "amounts", "funds", "stationery")
SAMPLE = 100
WORDING = (
    "Dear {name},\n\nThe committee has read your application with great interest, and is glad to give you {amount} "
    "towards your studies. We hope, {name}, that you will join us at the ceremony.\n\nYours sincerely,"
)


def seal(case, rows, home):
    """Except with funds, nine in ten win. Only those that are `alike` have one amount."""
    draw = random.Random(5)
    if case == "funds":
        applicants, funds = foundation(rows, rows // 10)
        given = {"attached": Attached(funds=funds), "policy": parse_policy(POLICY + "max_awards = 3")}
    else:
        names = [" ".join("".join(draw.choices(SYLLABLES, k=k)).title() for k in (2, 3)) for _ in range(rows)]
        columns = {
            "name": names,
            "score": draw.sample(range(rows), rows),
            "asked": draw.sample(range(500, 30_000), rows),
        }
        applicants = pd.DataFrame(columns).assign(id=range(1, rows + 1), gender=draw.choices("FM", k=rows))
        settings = {
            "name": "Synthetic awards",
            "applicants": {"id": "id", "name": "name"},
            "groups": {"gender": {}},
            "merit": {"score": {}},
            "rule": {"weights": {"score": 1}},
            "budget": {"rate": "0.9"} | ({"amount": 1000} if case == "alike" else {"amount_column": "asked"}),
        }
        given = {"policy": Policy.model_validate(settings)}
    run_round(applicants, **given, round_name="r1", home=home, by="Secretary")
    finalize("r1", home=home, by="Chair", reason="A benchmark")
    return applicants["id"], given["policy"]


def scribble(width, height):
    picture = Image.new("RGB", (width, height), "white")
    draw = random.Random(1)
    ImageDraw.Draw(picture).line([(x, draw.randrange(height)) for x in range(0, width, 40)], "navy", 6)
    content = io.BytesIO()
    picture.save(content, "PNG")
    return Upload("picture.png", content.getvalue())


def yardsticks(ids, policy, home):
    """The same letters with a layout each, scaled up from a sample."""
    labels = labels_of(policy)
    decisions = [explain(str(one), home=home).decision for one in ids[:SAMPLE]]
    pages = [notice_page([(one, notice(one, "r1", Contents(today()), labels))], labels, "r1") for one in decisions]
    sheets = "".join((pdf.TEMPLATES / name).read_text("utf-8") for name in ("fonts.css", *STYLES))
    style = "<style>" + sheets.replace("bundled:", Path(str(pdf.TEMPLATES / "fonts")).as_uri() + "/") + "</style>"

    def plain():
        for page in pages:
            weasyprint.HTML(string=page.replace("</head>", style + "</head>")).write_pdf(pdf_variant=pdf.VARIANT)

    def tuned():
        for page in pages:
            pdf.write(pdf.lay_out(page, STYLES))

    show("a WeasyPrint call each", plain, scale=len(ids) / len(pages))
    show("the same, with fonts and styles kept loaded", tuned, scale=len(ids) / len(pages))


def time_case(case, rows, home):
    ids, policy = seal(case, rows, home)
    if case == "alike":
        yardsticks(ids, policy, home)
    if case == "stationery":
        pictures = {"picture": scribble(2000, 300), "signature": scribble(600, 200)}
        typed = TypedStationery(**pictures, signer="Secretary", wording={"awarded": {"en": WORDING}})
        set_stationery(typed, home=home, by="Secretary")
    show(f"notices: {case}", process(*COMMAND, "notices", "--home", home))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--applicants", type=int, default=4000)
    asked = parser.parse_args()
    for name in asked.cases:
        with tempfile.TemporaryDirectory() as folder:
            time_case(name, asked.applicants, Path(folder))
