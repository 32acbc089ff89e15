import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from scholarship_audit.web.server import open_desk
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import run_round
from tests.web.browsing import LAPTOP, PATIENCE, QUIET
from tests.web.visiting import ROOT, SAMPLES, Visit


@pytest.fixture(scope="session")
def sealed(tmp_path_factory):
    """The folder of a sample programme that has a sealed round, 2026. Made once, and only if it is asked for."""
    homes = {}

    def home_of(name):
        if name not in homes:
            home, policy = tmp_path_factory.mktemp(name), ROOT / "policies" / f"{name}.toml"
            run_round(SAMPLES / name / "applicants.csv", policy=policy, round_name="2026", home=home)
            finalize("2026", home=home, by="Chair", reason="Discussed")
            homes[name] = home
        return homes[name]

    return home_of


@pytest.fixture
def desk(tmp_path, sealed):
    """Opens a desk on an empty folder, or on a copy of a sample programme's."""
    with ExitStack() as desks:

        def visit(sample=None, language="en"):
            if sample:
                shutil.copytree(sealed(sample), tmp_path / "home")
            return Visit(desks.enter_context(open_desk(tmp_path / "home", language=language)))

        yield visit


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        reason = "the desk's browser tests need Chromium, and there is no `chromium` on PATH"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def opened(browser, desk):
    """A page on a desk that really listens. Nothing may go wrong in its scripts, or be asked of any other address."""
    faults, stops = [], []

    def open_page(*which):
        server = desk(*which).server
        thread = threading.Thread(target=server.serve, daemon=True)
        thread.start()
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda request: request.url.startswith(server.origin) or faults.append(request.url))
        page.on("filechooser", lambda _: None)
        stops.extend((page.close, server.stop, thread.join))
        page.goto(server.single_use_link)
        return page, server

    expect.set_options(timeout=30_000)
    yield open_page
    for stop in stops:
        stop()
    assert faults == []
