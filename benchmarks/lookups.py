"""Time the record: storing, sealing and looking up a large synthetic round.

python benchmarks/lookups.py [--applicants 400000]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scholarship_audit.policy.model import Policy
from scholarship_audit.report.files import files_of
from scholarship_audit.simulate.cohort import generate
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.explain import explain, find_applicants
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.round import keep_draft
from scholarship_audit.workflows.verify import verify

COMMAND = [sys.executable, "-c", "from scholarship_audit.cli.main import app; app()"]
SYLLABLES = [consonant + vowel for consonant in "bdlmnrstv" for vowel in "aeioué"]


def clocks():
    """Wall time, and processor time with that of child processes, which other work on the machine disturbs less."""
    used = os.times()
    return time.perf_counter(), time.process_time() + used.children_user + used.children_system


def show(name, job, repeats=1, scale=1):
    laps = []
    for _ in range(repeats):
        start = clocks()
        job()
        laps.append([(end - begun) * scale for begun, end in zip(start, clocks(), strict=True)])
    wall, processor = map(statistics.median, zip(*laps, strict=True))
    print(f"{name:44} {wall:8.3f} s {processor:8.3f} s of processor", flush=True)


def process(*command):
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)


def sealed_round(rows, home):
    """Applicants have made-up names, so that the search has something to do."""
    cohort, draw = generate(rows, seed=5), random.Random(5)
    names = [" ".join("".join(draw.choices(SYLLABLES, k=k)).title() for k in (2, 3)) for _ in range(rows)]
    settings = cohort.policy.to_dict() | {"rule": {"weights": {"r_score": 1, "hours_worked": "0.145"}}}
    policy = Policy.model_validate(settings | {"applicants": {"id": "id", "name": "name"}})
    results = decide_round(cohort.frame.assign(name=names), policy=policy, round_name="r1")
    files = files_of(results)
    show(f"store {rows:,} applicants", lambda: keep_draft(results, files, home=home, by="Secretary"))
    show("finalize", lambda: finalize("r1", home=home, by="Chair", reason="A benchmark"))
    return results


def look_ups(rows, home):
    results = sealed_round(rows, home)
    ids = results.ranked()["id"].tolist()
    alternate, refused, last_name = ids[rows * 47 // 100], ids[-9], results.applicants.facts["name"].iloc[-1]
    print(f"{'record.sqlite':44} {(home / 'record.sqlite').stat().st_size / 1e6:8.0f} MB")
    show("verify", lambda: verify(home=home))
    show("decline", lambda: decline(ids[0], home=home))
    open_appeal(ids[-1], home=home, grounds="A benchmark", claimed={"r_score": "39"})
    show("resolve an appeal", lambda: resolve_appeal(ids[-1], home=home, ruling="corrected", by="Reviewer"))
    show("look up a refusal", lambda: explain(refused, home=home), 9)
    show("look up an alternate, with a trial", lambda: explain(alternate, home=home, tried={"hours_worked": "9"}), 9)
    for text in (last_name, "ba", "ba no lu", "nobody"):
        show(f"find {text!r}", lambda text=text: find_applicants(text, home=home), 9)
    for language in ("en", "fr"):
        show(
            f"explain command, {language}",
            process(*COMMAND, "explain", refused, "--home", home, "--language", language),
            11,
        )
    show("python -c 'import pandas'", process(sys.executable, "-c", "import pandas"), 11)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--applicants", type=int, default=400_000)
    with tempfile.TemporaryDirectory() as folder:
        look_ups(parser.parse_args().applicants, Path(folder))
