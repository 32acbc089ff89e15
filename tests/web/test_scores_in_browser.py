"""A row per review, in Chromium: from its upload, through sealing, to an appeal that strikes a review."""

import pandas as pd
from playwright.sync_api import expect

from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.verify import verify
from tests.web.browsing import Keyboard, accessible, run_and_seal
from tests.web.visiting import ROOT, SAMPLES, upload
from tests.workflows.test_readers import sheets

FILES = SAMPLES / "fellowship"


def test_from_an_export_of_reviews_to_an_appeal_that_strikes_one(opened):
    page, server = opened()
    keys, main = Keyboard(page), page.locator("main")
    keys.go("Start a round")
    keys.choose_file("This round’s applicants", FILES / "reviews.csv")
    keys.go("Continue")
    expect(main).to_contain_text("This file has a row for each review")
    keys.choose_file("This round’s applicants", FILES / "applicants.csv")
    keys.choose_file("The readers’ scores", FILES / "reviews.csv")
    keys.choose_file("Declared conflicts", FILES / "conflicts.csv")
    accessible(page)
    keys.go("Continue")

    expect(page.get_by_label("This looks like a total")).to_have_value("unused")
    keys.go("Continue")
    expect(page.get_by_label("Weight of “Project”")).to_have_value("3")
    keys.type("Which is better?", "Higher")
    accessible(page)
    keys.go("Continue")
    keys.type("Name of the programme", "Project fellowships")
    keys.type("Name of this round", "Spring")
    for choice in ("The rule:", "None of these", "A fixed number", "Amounts are not recorded"):
        keys.tick(choice)
    keys.type("Number of awards", "40")
    keys.type("E-mail", "office@example.org")
    keys.go("Continue")
    expect(main).to_contain_text("gain one: A-")
    keys.tick("Yes: take each reader’s severity out")
    accessible(page)
    keys.go("Continue")
    expect(main).to_contain_text("600 reviews of 200 files, by 30 readers")
    run_and_seal(keys, "Spring")
    keys.go("Awards")
    applicant = page.locator("tr.cut + tr a").inner_text().split()[0]
    keys.go("Applicants", "header")
    keys.type("Id or name", applicant)
    expect(page.locator("#matches")).to_contain_text("1 match")
    keys.go(applicant)
    before = explain(applicant, home=server.desk.home).decision

    keys.enter("Open an appeal")
    keys.type("The applicant’s grounds", "One reader scored another file.")
    keys.enter("correct, strike or add a review", "#appeal")
    keys.reach(page.locator("[name^='claim-strike:']").first)
    page.keyboard.press("Space")
    keys.go("Record the appeal")
    keys.tick("Accept the corrected values")
    keys.type("The reviewer’s name", "Appeals officer")
    keys.go("See what the decision does")
    keys.go("Record it")
    expect(page.locator(".notice")).to_contain_text("Appeal 1: Upheld")

    after = explain(applicant, home=server.desk.home).decision
    assert (before.status, after.status, after.via) == ("alternate", "awarded", "appeal")
    assert verify(home=server.desk.home).faults == ()


def test_the_readers_workbook_is_offered_while_reviews_are_missing(desk):
    lines = (FILES / "reviews.csv").read_bytes().splitlines(keepends=True)
    files = {
        "applicants": upload(FILES / "applicants.csv"),
        "scores": upload("reviews.csv", b"".join(lines[:-30])),
        "policy": upload(ROOT / "policies" / "fellowship.toml"),
    }
    visit = desk().open("new").press("read", files).open("new/check")
    assert "No reader has scored this applicant" in visit.text
    assert visit.page.find("button", value="readers_workbook")
    book = visit.post("new/check", {"action": "readers_workbook"}).response.data
    cells = pd.concat(sheets(book)).to_numpy()
    assert {"Reader 07", "A-200"} <= set(cells.ravel())
