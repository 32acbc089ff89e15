"""Remake the manual's pictures, by taking the synthetic samples through the desk in each language.

Run `make pictures`. It needs Chromium and pdftoppm. Controls are found by their names in the forms, not by their words.
"""

import datetime
import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from scholarship_audit import clock
from scholarship_audit.web.server import open_desk

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
SAMPLES = ROOT / "data" / "samples"
ROUND = "2026"
WIDTH = 1040
MARGIN = 12
COLOURS = 256
OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]

# The people of the guide's worked examples.
APPELLANT = "E260092"
DECLINER = "E260068"
TYPED = {
    "en": {
        "chair": "Committee chair",
        "secretary": "Secretary",
        "reviewer": "Appeals officer",
        "average": "3.75",
        "grounds": "The transcript was misread.",
        "slip": "Entered on the wrong file",
    },
    "fr": {
        "chair": "Présidence du comité",
        "secretary": "Secrétariat",
        "reviewer": "Responsable des révisions",
        "average": "3,75",
        "grounds": "Le relevé de notes a été mal lu.",
        "slip": "Saisi dans le mauvais dossier",
    },
}


def fixed_time() -> datetime.datetime:
    return datetime.datetime.fromisoformat("2026-05-15T10:00:00-04:00")


# At the top level, because the desk runs a round in a new process, which imports this file again.
clock.now = fixed_time


def save(image: Image.Image, path: Path) -> None:
    """Write a PNG with a small palette."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image.convert("RGB").quantize(COLOURS, Image.Quantize.MEDIANCUT).save(path, optimize=True)


@dataclass(frozen=True)
class Visit:
    """A browser at one desk, in one language."""

    page: Page
    link: str
    language: str

    def open(self, path: str) -> None:
        self.page.goto(self.link + path)

    def click(self, selector: str) -> None:
        """Follow a link or a button to the next page."""
        with self.page.expect_navigation():
            self.page.locator(selector).filter(visible=True).first.click()

    def unfold(self, action: str) -> None:
        self.page.locator(f"details:has(button[value={action}]) > summary").click()

    def fill(self, action: str, **texts: str) -> None:
        """Type into the form of that action. Each field is given the name of a text in `TYPED`."""
        form = self.page.locator(f"form:has(button[value={action}])")
        for name, text in texts.items():
            form.locator(f"[name='{name}']").fill(TYPED[self.language][text])

    def submit(self, action: str, **texts: str) -> None:
        self.fill(action, **texts)
        self.click(f"button[value={action}]")

    def find(self, applicant: str) -> None:
        self.open("applicants")
        self.page.fill("[name=text]", applicant)
        self.click(f"#matches a:text-is('{applicant}')")

    def picture(self, first: str, last: str | None = None) -> Image.Image:
        """The part of the page from the top of one element to the foot of another."""
        self.page.evaluate("document.activeElement.blur(); scrollTo(0, 0); document.fonts.ready")
        self.page.mouse.move(0, 0)
        boxes = [
            self.page.locator(selector).first.evaluate("e => e.getBoundingClientRect().toJSON()")
            for selector in (first, last or first)
        ]
        left = max(0, min(box["left"] for box in boxes) - MARGIN)
        right = min(WIDTH, max(box["right"] for box in boxes) + MARGIN)
        top = max(0, boxes[0]["top"] - MARGIN)
        # A margin under a table's row would show a slice of the next.
        is_row = self.page.locator(last or first).first.evaluate("e => e.matches('tr')")
        height = boxes[1]["bottom"] + (1 if is_row else MARGIN) - top
        png = self.page.screenshot(
            full_page=True,
            clip={"x": left, "y": top, "width": right - left, "height": height},
            style="footer { visibility: hidden }",  # It gives the temporary folder's path.
        )
        return Image.open(io.BytesIO(png))

    def shoot(self, name: str, first: str, last: str | None = None) -> None:
        save(self.picture(first, last), IMAGES / self.language / f"{name}.png")

    def first_page(self, path: str) -> Image.Image:
        """Page one of a PDF that the desk gives."""
        pdf = self.page.request.get(self.link + path).body()
        drawn = subprocess.run(["pdftoppm", "-png", "-r", "110", "-l", "1"], input=pdf, capture_output=True, check=True)
        return Image.open(io.BytesIO(drawn.stdout))


@contextmanager
def visiting(browser: Browser, home: Path, language: str) -> Iterator[Visit]:
    with open_desk(home, language=language) as server:
        thread = threading.Thread(target=server.serve, daemon=True)
        thread.start()
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, locale=f"{language}-CA")
        page.set_default_timeout(90_000)
        try:
            yield Visit(page=page, link=server.link, language=language)
        finally:
            page.close()
            server.stop()
            thread.join()


def set_up(visit: Visit) -> None:
    visit.open("")
    visit.shoot("welcome", "header", "main .pair")
    visit.open("new")
    visit.page.set_input_files("[name=applicants]", SAMPLES / "excellence" / "applicants.csv")
    visit.page.set_input_files("[name=history]", SAMPLES / "excellence" / "history.csv")
    visit.shoot("spreadsheets", ".wizard", "button[value=read]")
    visit.page.set_input_files("[name=policy]", ROOT / "policies" / "excellence.toml")
    visit.click("button[value=read]")
    visit.shoot("columns", "main .card")
    visit.click("button[name=to]")
    visit.shoot("criteria", "main .card", "main .card >> nth=1")
    visit.click("button[name=to]")
    visit.page.locator("[name*='round']").first.fill(ROUND)
    visit.click("button[name=to]")


def run_the_round(visit: Visit) -> None:
    visit.shoot("ready", "main .card", ".outlook dd")
    visit.click("button[value=run]")
    visit.page.wait_for_url(f"**/rounds/{ROUND}/")
    visit.shoot("summary", "main .heading", ".split .card")
    visit.shoot("gap", "figure:has(.chart), .chart")
    brief = visit.first_page(f"rounds/{ROUND}/reports/brief")
    save(brief, IMAGES / visit.language / "brief.png")
    if visit.language == "en":
        save(visit.picture("header", "main .chart"), IMAGES / "desk.png")
        save(brief, IMAGES / "report.png")
    visit.open(f"rounds/{ROUND}/checks")
    visit.shoot("checks", "main .card", "main tr >> nth=2")


def seal_and_write(visit: Visit) -> None:
    visit.open(f"rounds/{ROUND}/seal")
    visit.fill("seal", by="chair")
    visit.page.check("[name=adopt]")
    visit.page.check("[name=confirmed]")
    visit.shoot("seal", "main .card")
    visit.submit("seal")
    visit.open(f"rounds/{ROUND}/notices")
    visit.submit("write", by="secretary")
    visit.page.wait_for_selector(".batches")
    visit.shoot("notices", ".card:has(.batches)")
    visit.submit("sent", by="secretary")


def hear_an_appeal(visit: Visit) -> None:
    visit.find(APPELLANT)
    visit.shoot("applicant", ".crumb", "#explanation")
    visit.unfold("appeal")
    visit.submit("appeal", grounds="grounds", by="secretary", **{"claim:GPA": "average"})
    visit.page.check("[name=ruling][value=corrected]")
    visit.shoot("appeal", "#appeal", "#appeal .choices")
    visit.submit("resolve", by="reviewer")
    visit.click("button[name=agreed]")


def decline_and_undo(visit: Visit) -> None:
    visit.find(DECLINER)
    visit.unfold("decline")
    visit.submit("decline", by="secretary")
    visit.shoot("decline", "main .card")
    visit.click("button[name=agreed]")
    visit.open(f"rounds/{ROUND}/awards")
    visit.shoot("today", "main .heading", "main .card")
    visit.open(f"rounds/{ROUND}/log")
    visit.page.locator(f"tr:has-text('{DECLINER}') [name=event]").check()
    visit.fill("undo", reason="slip", by="secretary")
    visit.shoot("log", "main .card")
    visit.submit("undo")
    visit.click("button[name=agreed]")


def oversee(visit: Visit) -> None:
    visit.open("compliance")
    visit.shoot("compliance", "main .heading", ".duties li >> nth=2")
    visit.open("record")
    visit.shoot("record", "main .pair", "main > .card")


def show_readers(visit: Visit) -> None:
    visit.open(f"rounds/{ROUND}/findings")
    visit.shoot("readers", ".card:has(#readers)", ".card:has(#readers) .chart")


def show_funds(visit: Visit) -> None:
    visit.open(f"rounds/{ROUND}/funds")
    visit.shoot("unspent", "main .card")
    visit.shoot("funds", ".card:has(table.funds.dense)", "table.funds.dense tr >> nth=4")


def run_sample(name: str, scratch: Path, *options: str) -> Path:
    """Run a sample that has readers' scores by command, and give its programme's folder."""
    home = scratch / name
    command = [str(Path(sys.executable).with_name("scholarship-audit")), "run", "applicants.csv", *options]
    command += ["--scores", "reviews.csv", "--policy", str(ROOT / "policies" / f"{name}.toml")]
    command += ["--round", ROUND, "--home", str(home)]
    subprocess.run(command, cwd=SAMPLES / name, stdout=subprocess.DEVNULL, check=True)
    return home


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium or not shutil.which("pdftoppm"):
        raise SystemExit("The pictures need chromium and pdftoppm on PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        fellowship = run_sample("fellowship", Path(scratch), "--conflicts", "conflicts.csv")
        community = run_sample("community", Path(scratch), "--funds", "funds.csv")
        for language, typed in TYPED.items():
            # The record signs with the login wherever the desk asks for no name.
            os.environ["LOGNAME"] = typed["secretary"]
            with visiting(browser, Path(scratch) / language, language) as visit:
                for job in (set_up, run_the_round, seal_and_write, hear_an_appeal, decline_and_undo, oversee):
                    job(visit)
            with visiting(browser, fellowship, language) as visit:
                show_readers(visit)
            with visiting(browser, community, language) as visit:
                show_funds(visit)


if __name__ == "__main__":
    main()
