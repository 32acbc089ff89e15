"""Make every kind of PDF from the synthetic samples, in both languages, and check each with veraPDF.

python -m benchmarks.conformance FOLDER [--verapdf PROGRAM]

PDFs that the folder already has are checked again without being remade.
"""

import argparse
import datetime
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
from PIL import Image
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.wording.words import LANGUAGES

ROOT = Path(__file__).parents[1]
FLAVOURS = ("3a", "ua1")
SEAL = "finalize --round r --by Chair --adopt-weights --reason Conformance"
# Each sample's commands. Those with a {language} are run in each.
COMMANDS = {
    "excellence": (
        "run {files}/applicants.csv --history {files}/history.csv --policy {policy} --round draft",
        "purge --round draft --by Officer --yes",
        "run {files}/applicants.csv --history {files}/history.csv --policy {policy} --round r",
    ),
    "fellowship": (
        "run {files}/applicants.csv --scores {files}/reviews.csv --policy {policy} --round r",
        "readers {files}/reviews.csv --applicants {files}/applicants.csv --policy {policy} --out {out}/{language}",
    ),
    "community": (
        "run {files}/applicants.csv --scores {files}/reviews.csv --funds {files}/funds.csv --policy {policy} --round r",
    ),
}
AFTER_THE_SEAL = (
    *(f"report {kind} --out {{out}}/{kind}-{{language}}.pdf" for kind in ("full", "brief", "compliance", "public")),
    "monitor --pdf {out}/monitor-{language}.pdf",
    "explain {winner} --round r --pdf {out}/explanation-{language}.pdf",
    "export {winner} --round r --out {out}/export.json",
    "notices --only {winner} --only {last}",
)
STATIONERY = """
letterhead = { picture = "picture.png", lines.en = "Awards office" }
signature = { picture = "picture.png", name = "The Secretary" }
wording.awarded = { en = "Dear {name},", fr = "Bonjour {nom}," }
"""
ALSO = {
    "excellence": ("stress {files}/history.csv --policy {policy} --out {out}/stress-{language}",),
    "community": (
        "donors {fund} --out {out}/donor-{language}.pdf",
        "stationery {out}/letters.toml --preview {out}/specimens-{language}.pdf",
        "stationery {out}/letters.toml",
        "notices --only {winner} --only {last} --accept-by {soon}",
        "explain {winner} --pdf {out}/on-letterhead-{language}.pdf",
    ),
}


def run(line, **fields):
    for language in LANGUAGES if "{language}" in line else [None]:
        arguments = [part.format(language=language, **fields) for part in shlex.split(line)]
        arguments += ["--language", language] if language else []
        arguments += ["--home", str(fields["out"] / "home")] if arguments[0] != "readers" else []
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        if done.exit_code not in (0, 3):
            sys.exit(f"{shlex.join(arguments)}\n{done.output}")


def make(folder):
    for sample, lines in COMMANDS.items():
        out = folder / sample
        fields = {"files": ROOT / "data/samples" / sample, "policy": ROOT / f"policies/{sample}.toml", "out": out}
        for line in (*lines, SEAL):
            run(line, **fields)
        awards = pd.read_csv(out / "home/r/awards.csv", dtype=str)
        fields["winner"] = awards["id"][awards["status"] == "awarded"].iloc[0]
        fields["last"] = awards["id"][awards["status"] == "refused"].iloc[-1]
        if (offers := out / "home/r/offers.csv").exists():
            fields["fund"] = pd.read_csv(offers)["fund"].iloc[0]
        fields["soon"] = datetime.date.today() + datetime.timedelta(14)
        Image.radial_gradient("L").save(out / "picture.png")
        (out / "letters.toml").write_text(STATIONERY, "utf-8")
        for line in (*AFTER_THE_SEAL, *ALSO.get(sample, ())):
            run(line, **fields)


def failures(verapdf, flavour, files):
    """Each rule that a file breaks."""
    done = subprocess.run([verapdf, "--format", "json", "--flavour", flavour, *files], capture_output=True, check=False)
    for job in json.loads(done.stdout)["report"]["jobs"]:
        for rule in job["validationResult"][0]["details"]["ruleSummaries"]:
            name = job["itemDetails"]["name"]
            yield f"{name}: {rule['clause']}-{rule['testNumber']}, {rule['failedChecks']} times: {rule['description']}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verapdf", default="verapdf")
    given = parser.parse_args()
    if not any(given.folder.rglob("*.pdf")):
        make(given.folder.resolve())
    files = sorted(given.folder.rglob("*.pdf"))
    found = [text for flavour in FLAVOURS for text in failures(given.verapdf, flavour, files)]
    print(*found, f"{len(files)} files, {len(found)} failures", sep="\n")
    sys.exit(bool(found))
