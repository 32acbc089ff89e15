"""Times every page of the desk, over HTTP, on a synthetic round that is uploaded, run and sealed through the desk.

    python benchmarks/desk.py [APPLICANTS ...]        by default 400 and 400000

Compile the bytecode first. Exits with 1 if a look-up's 95th percentile is 100 ms or more.
"""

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
from pathlib import Path

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.settings import settings_of
from scholarship_audit.simulate.cohort import generate

HISTORY = 10_000
LOOK_UPS, VIEWS = 60, 7
LIMIT_MS = 100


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

    def finish(self, path, **fields):
        start = time.perf_counter()
        self.ask(path, **fields)
        while self.path == "run":
            assert "data-poll" in self.page, self.page
            time.sleep(0.4)
            self.ask("run")
        return 1000 * (time.perf_counter() - start)


def synthetic(rows):
    history, applicants = generate(HISTORY, seed=1), generate(rows, seed=2, first_id=HISTORY + 1)
    frame = applicants.frame.drop(columns="awarded").assign(name=[f"Applicant {n:07}" for n in range(rows)])
    settings = settings_of(history.policy)
    settings["applicants"]["name"] = "name"
    texts = {"applicants": frame.to_csv(index=False), "history": history.frame.to_csv(index=False)}
    texts["policy"] = policy_text(settings)
    return frame, {name: FileStorage(io.BytesIO(text.encode()), name) for name, text in texts.items()}


def measure(browser, rows):
    frame, files = synthetic(rows)
    chosen = frame.iloc[random.Random(0).sample(range(rows), LOOK_UPS)]

    def views(path):
        return [browser.ask(path) for _ in range(VIEWS)]

    yield "Upload and guess the columns", [browser.ask("new", action="read", **files)]
    for step in ("columns", "criteria", "budget"):
        yield f"Set-up: {step}", views(f"new/{step}")
    yield "Set-up: check", [browser.ask("new/check")]
    stamp = re.search(r'name="stamp" value="(.+?)"', browser.page)[1]
    text = html.unescape(re.search(r"(?s)<textarea.*?>(.*)</textarea>", browser.page)[1])
    yield "Run the round", [browser.finish("new/check", action="run", stamp=stamp, text=text)]
    round_ = browser.path
    yield "Sealing page", views(round_ + "seal")
    draft = re.search(r'name="draft" value="(\w+)"', browser.page)[1]
    signed = {"by": "Chair", "adopt": "yes", "confirmed": "yes", "reason": "Benchmark"}
    yield "Seal the round", [browser.ask(round_ + "seal", action="seal", draft=draft, **signed)]

    addresses, by_id = [], []
    for applicant in chosen["id"]:
        by_id.append(browser.ask("applicants", text=str(applicant)))
        assert "Try a corrected value" in browser.page
        addresses.append(browser.path)
    yield "Look-up: id to explanation", by_id
    yield "Look-up: name to explanation", [browser.ask("applicants", text=name) for name in chosen["name"]]
    yield "Look-up: matches as one types", [browser.ask("applicants", True, text=name[:-2]) for name in chosen["name"]]
    yield "Look-up: no match", [browser.ask("applicants", True, text=f"nobody {n}") for n in range(LOOK_UPS)]
    yield "Look-up: a corrected value", [browser.ask(a, action="trial", **{"try:r_score": "31.5"}) for a in addresses]
    yield "Open an appeal", [browser.ask(a, action="appeal", grounds="Test", by="Officer") for a in addresses[:VIEWS]]
    upheld = {"action": "resolve", "ruling": "corrected", "accept:r_score": "39", "by": "Officer"}
    yield "Resolve an appeal", [browser.ask(address, **upheld) for address in addresses[:VIEWS]]
    yield "Explanation letter", [browser.ask(address, action="letter") for address in addresses[:VIEWS]]

    yield "What if: first opening", [browser.ask(round_ + "what-if")]
    yield "What if: a slider's move", [browser.ask(f"{round_}what-if?strength={n / 10}") for n in range(1, 11)]
    for tab in ("", "findings", "awards", "checks", "review", "notices"):
        yield f"Round: {tab or 'summary'}", views(round_ + tab)
    for page in ("", "appeals", "monitoring", "compliance", "record"):
        yield page.capitalize() or "Rounds", views(page)


def main(sizes):
    slow = False
    for rows in sizes:
        print(f"\n| {rows:,} applicants | Times | Median, ms | 95th percentile, ms |\n|---|--:|--:|--:|")
        with tempfile.TemporaryDirectory() as home:
            command = [Path(sys.executable).with_name("scholarship-audit"), "serve", "--no-browser", "--home", home]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
                try:
                    link = next(line.strip() for line in desk.stdout if "http://" in line)
                    for name, times in measure(Browser(link), rows):
                        high = sorted(times)[int(0.95 * len(times))]
                        slow |= name.startswith("Look-up") and high >= LIMIT_MS
                        print(f"| {name} | {len(times)} | {statistics.median(times):,.0f} | {high:,.0f} |", flush=True)
                finally:
                    desk.terminate()
    return int(slow)


if __name__ == "__main__":
    sys.exit(main([int(rows) for rows in sys.argv[1:]] or [400, 400_000]))
