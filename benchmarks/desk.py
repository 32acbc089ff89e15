"""Time the desk's pages, over HTTP, on synthetic rounds that are uploaded, run and sealed through the desk.

python -m benchmarks.desk [small] [large] [readers] [funds] [many-funds]     (all by default)

It prints median milliseconds, and for look-ups the 95th percentile too. It exits with 1 if one of those reaches 100 ms
in a round without many funds.
"""

import compileall
import csv
import html
import io
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks import funds
from benchmarks.speed import COMMAND, ROOT
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.settings import settings_of
from scholarship_audit.simulate.cohort import generate

HISTORY = 10_000
LOOK_UPS = 100
VIEWS = 3
LIMIT_MS = 100
SIGNED = {"by": "Officer", "reason": "A timing"}
READERS_POLICY = """
name = "Synthetic fellowship"
applicants = { id = "id", name = "name" }
contact.email = "office@example.org"
budget = { rate = 0.1, amount = 4000 }
scores = { reader = "reader", adjust = "severity" }
stages.Shortlist = { column = "shortlisted", passed = ["Yes"] }
[groups.gender]
[merit.Reading]
scored = { essay = 1 }
range = [0, 100]
"""


@dataclass(frozen=True, kw_only=True)
class Round:
    """The `applicants`, the other `uploads` by the name of their field, and a `correction` that fits any applicant."""

    applicants: pd.DataFrame
    uploads: dict[str, pd.DataFrame]
    policy: str
    correction: tuple[str, str]


def with_history(rows):
    history = generate(HISTORY, seed=1)
    applicants = generate(rows, seed=2, first_id=HISTORY + 1).frame.drop(columns="awarded")
    settings = settings_of(history.policy)
    settings["applicants"]["name"] = "name"
    return Round(
        applicants=applicants.assign(name=[f"Applicant {n:07}" for n in range(rows)]),
        uploads={"history": history.frame},
        policy=policy_text(settings),
        correction=("r_score", "39"),
    )


def with_readers(rows, readers):
    """Three readers of unequal severity score each file, and about a third of the files are shortlisted."""
    rng = np.random.default_rng(7)
    applicants = funds.foundation(rows, 1)[0][["id", "name", "gender"]]
    merit = rng.normal(55, 8, rows)
    file = np.repeat(np.arange(rows), 3)
    reader = rng.random((rows, readers)).argsort()[:, :3].ravel()
    essay = merit[file] + rng.normal(0, 4, readers)[reader] + rng.normal(0, 5, len(file))
    scores = {"id": applicants["id"].to_numpy()[file], "reader": reader, "essay": essay.round().clip(1, 100)}
    return Round(
        applicants=applicants.assign(shortlisted=np.where(merit + rng.normal(0, 4, rows) > 59, "Yes", "No")),
        uploads={"scores": pd.DataFrame(scores)},
        policy=READERS_POLICY,
        correction=("Reading, review 1", "90"),
    )


def with_funds(rows, count):
    applicants, sheet = funds.foundation(rows, count)
    return Round(
        applicants=applicants,
        uploads={"funds": sheet},
        policy=funds.POLICY + "max_awards = 3\nmax_money = 6000",
        correction=("score", str(rows / 100 - 0.5)),
    )


ROUNDS = {
    "small": ("400", partial(with_history, 400)),
    "large": ("400,000", partial(with_history, 400_000)),
    "readers": ("5,000, with 200 readers and a stage", partial(with_readers, 5000, 200)),
    "funds": ("600, with 45 funds", partial(with_funds, 600, 45)),
    "many-funds": ("20,000, with 1,000 funds", partial(with_funds, 20_000, 1000)),
}


class Browser:
    def __init__(self, link):
        self.link, self.origin = link, link.rsplit("/", 2)[0]
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, path, live=False, **fields):
        """Milliseconds for a page, with any redirection that leads to it."""
        headers, body = {"X-Live": "1"} if live else {}, None
        if fields:
            boundary, body = encode_multipart(fields)
            headers |= {"Origin": self.origin, "Content-Type": f"multipart/form-data; boundary={boundary}"}
        start = time.perf_counter()
        with self.opener.open(urllib.request.Request(self.link + path, body, headers)) as response:
            content = response.read()
        elapsed = 1000 * (time.perf_counter() - start)
        self.path, self.page = response.url.removeprefix(self.link), content.decode(errors="replace")
        return elapsed

    def views(self, *paths, **fields):
        """The times of the slowest of some pages."""
        return max(([self.ask(path, **fields) for _ in range(VIEWS)] for path in paths), key=statistics.median)

    def finish(self, path, **fields):
        """Milliseconds for long work, to the page that follows it."""
        start = time.perf_counter()
        self.ask(path, **fields)
        while self.path == "run":
            assert "data-poll" in self.page, self.page
            time.sleep(0.4)
            self.ask("run")
        return 1000 * (time.perf_counter() - start)

    def record(self, path, **fields):
        """Milliseconds to see what a form will do and then to record it, together."""
        elapsed = self.ask(path, **fields, **SIGNED)
        elapsed += self.ask(path, agreed=self.value_of("agreed"), **fields, **SIGNED)
        assert "It is recorded." in self.page, self.page
        return elapsed

    def value_of(self, field):
        return re.search(f'name="{field}" value="(.+?)"', self.page)[1]

    def look_up(self, applicant):
        elapsed = self.ask("applicants", text=str(applicant))
        assert "Try a corrected value" in self.page
        return elapsed


def to_the_seal(browser, given):
    """Here and below: what was done, and its times; none, if this round has no such thing."""
    tables = {"applicants": given.applicants, **given.uploads}
    texts = {name: table.to_csv(index=False) for name, table in tables.items()} | {"policy": given.policy}
    files = {name: FileStorage(io.BytesIO(text.encode()), name) for name, text in texts.items()}
    yield "Upload and guess the columns", [browser.ask("new", action="read", **files)]
    yield "Set-up: columns, criteria or budget", browser.views("new/columns", "new/criteria", "new/budget")
    yield "Set-up: who gains without severity", [browser.ask("new/readers")] if "scores" in given.uploads else []
    yield "Set-up: check", [browser.ask("new/check")]
    text = html.unescape(re.search(r"(?s)<textarea.*?>(.*)</textarea>", browser.page)[1])
    yield "Run the round", [browser.finish("new/check", action="run", stamp=browser.value_of("stamp"), text=text)]
    at = browser.path
    browser.ask(at + "seal")
    sealing = {"draft": browser.value_of("draft"), "adopt": "yes", "confirmed": "yes"}
    yield "Seal the round", [browser.ask(at + "seal", action="seal", **sealing, **SIGNED)]


def look_ups(browser, given):
    chosen = given.applicants.sample(LOOK_UPS, random_state=0)
    column, value = given.correction
    by_id = []
    trials = []
    for applicant in chosen["id"]:
        by_id.append(browser.look_up(applicant))
        trials.append(browser.ask(browser.path, live=True, action="trial", **{f"try:{column}": value}))
        assert "With these values" in browser.page, browser.page
    yield "Look-up: id to explanation", by_id
    yield "Look-up: a corrected value", trials
    yield "Look-up: matches as one types", [browser.ask("applicants", True, text=name[:-2]) for name in chosen["name"]]
    yield "Look-up: no match", [browser.ask("applicants", True, text=f"nobody {n}") for n in range(LOOK_UPS)]


def casework(browser, given, at):
    yield "Today’s list, as XLSX", [browser.ask(at + "today.xlsx")]
    yield "Today’s list, as CSV", [browser.ask(at + "today.csv")]
    rows = list(csv.DictReader(io.StringIO(browser.page)))
    winner, alternate = (
        random.Random(0).choice([row["id"] for row in rows if row["status"] == status])
        for status in ("awarded", "alternate")
    )
    column, value = given.correction
    browser.look_up(alternate)
    page = browser.path
    yield "Open an appeal", [browser.ask(page, action="appeal", grounds="A timing", **SIGNED)]
    yield "Resolve it", [browser.record(page, action="resolve", ruling="corrected", **{f"accept:{column}": value})]
    yield "Explanation letter", browser.views(page, action="letter")
    browser.look_up(winner)
    yield "Decline", [browser.record(browser.path, action="decline")]
    decline = re.search(r'name="event" value="(\d+)"[^>]*declined', browser.page)[1]
    yield "Undo the decline", [browser.record(at + "log", action="undo", event=decline)]


def pages(browser, given, at):
    has_funds = "funds" in given.uploads
    yield "Funds, side by side", browser.views(at + "funds") if has_funds else []
    yield "One fund", browser.views(at + "funds/1") if has_funds else []
    yield "What if: first opening", [] if has_funds else [browser.ask(at + "what-if")]
    yield "What if: a slider’s move", [] if has_funds else [browser.ask(f"{at}what-if?size={n}") for n in range(20, 25)]
    yield "Today’s awards", browser.views(at + "awards")
    yield "Findings", browser.views(at + "findings")
    yield "Notices", browser.views(at + "notices")
    yield "Log", browser.views(at + "log")
    yield "Summary or checks", browser.views(at, at + "checks")
    yield "Any page of the top bar", browser.views("", "appeals", "monitoring", "compliance", "record")
    yield "Brief for the board", browser.views(at + "reports/brief")
    specimens = {"action": "preview_en", "awarded:en": "Dear {name}, well done."}
    yield "Specimens of the stationery", [browser.ask(at + "stationery", **specimens)]


def measure(given):
    """The times of everything that is done in one round, at a desk of its own."""
    with tempfile.TemporaryDirectory() as home:
        command = [COMMAND, "serve", "--no-browser", "--home", home]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
            try:
                browser = Browser(next(line.strip() for line in desk.stdout if "http://" in line))
                times = dict(to_the_seal(browser, given))
                at = browser.path.removesuffix("notices")
                times.update(look_ups(browser, given))
                times.update(casework(browser, given, at))
                times.update(pages(browser, given, at))
                return times
            finally:
                desk.terminate()


def high(times):
    return sorted(times)[int(0.95 * len(times))]


def cell(action, times):
    if not times:
        return ""
    median = f"{statistics.median(times):,.0f}"
    return f"{median} ({high(times):,.0f})" if action.startswith("Look-up") else median


def main(names):
    measured = {name: measure(ROUNDS[name][1]()) for name in names}
    print("| Milliseconds, by number of applicants |", " | ".join(ROUNDS[name][0] for name in names), "|")
    print("|---|" + "--:|" * len(names))
    for action in measured[names[0]]:
        cells = [cell(action, times[action]) for times in measured.values()]
        if any(cells):
            print(f"| {action} |", " | ".join(cells), "|")
    held = [times for name, times in measured.items() if "funds" not in name]
    return any(high(own) >= LIMIT_MS for times in held for action, own in times.items() if action.startswith("Look-up"))


if __name__ == "__main__":
    compileall.compile_dir(ROOT / "scholarship_audit", quiet=1)
    sys.exit(main(sys.argv[1:] or list(ROUNDS)))
