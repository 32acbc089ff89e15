"""A real browser at a desk that really listens, worked by keyboard alone, with axe looking at each page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAPTOP, TABLET = {"width": 1366, "height": 768}, {"width": 768, "height": 1024}
PATIENCE = 180_000


class Keyboard:
    """Reaches each control with Tab, as somebody without a mouse must."""

    def __init__(self, page):
        self.page = page

    def reach(self, control):
        expect(control).to_have_count(1)
        target = control.element_handle()
        for _ in range(150):
            if target.evaluate("e => e === document.activeElement"):
                assert target.evaluate("e => getComputedStyle(e).outlineStyle") != "none"
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {control}")

    def field(self, label):
        return self.page.get_by_label(label).filter(visible=True).first

    def type(self, label, text):
        self.reach(self.field(label))
        self.page.keyboard.type(text)

    def tick(self, label):
        control = self.field(label)
        if control.get_attribute("type") == "radio":
            group = control.locator("xpath=ancestor::fieldset[1]")
            chosen = group.locator("[type=radio]:checked")
            self.reach(chosen if chosen.count() else group.locator("[type=radio]").first)
            for _ in range(group.locator("[type=radio]").count()):
                self.page.keyboard.press("Space" if control.evaluate("e => e.matches(':focus')") else "ArrowDown")
        else:
            self.reach(control)
            self.page.keyboard.press("Space")
        expect(control).to_be_checked()

    def choose_file(self, label, path):
        self.reach(self.field(label))
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files(path)

    def enter(self, name, within="main"):
        self.reach(self.page.locator(within).locator("a, button, summary").filter(has_text=name, visible=True).first)
        self.page.keyboard.press("Enter")

    def go(self, name, within="main"):
        with self.page.expect_navigation():
            self.enter(name, within)


def accessible(page):
    found = Axe().run(page).response["violations"]
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found if rule["impact"] in ("serious", "critical")] == []
    page.set_viewport_size(TABLET)
    assert page.evaluate("document.documentElement.scrollWidth") <= TABLET["width"]
    page.set_viewport_size(LAPTOP)


def run_and_seal(keys, name):
    """From the last page of set-up."""
    page = keys.page
    keys.go("Run the round")
    page.wait_for_url(f"**/rounds/{name}/")

    keys.go("Sealing")
    if page.get_by_label("Why the committee").count():
        keys.type("Why the committee", "Discussed in committee")
    keys.type("Your name", "Committee chair")
    keys.tick("I seal this round")
    keys.go("Seal the round")
