"""600 applicants, 45 funds and 30 readers, in Chromium: from three exports to sealed letters."""

import zipfile

import pandas as pd
from playwright.sync_api import expect

from scholarship_audit.workflows.verify import verify
from tests.web.browsing import Keyboard, accessible, run_and_seal
from tests.web.visiting import SAMPLES, upload

COMMITTEE = b"""
name = "Funds"
decided_by = "committee"
applicants.id = "Application"
merit.GPA = {}
funds = { name = "Fund", amount = "Amount", conditions = ["County"] }
"""
FILES = SAMPLES / "community"


def test_from_three_exports_to_sealed_letters(opened, tmp_path):
    sheet = tmp_path / "funds.csv"
    sheet.write_bytes((FILES / "funds.csv").read_bytes().replace(b"Nursing or", b"Nursnig or"))
    page, server = opened()
    keys, main = Keyboard(page), page.locator("main")
    keys.go("Start a round")
    expect(page.get_by_label("The funds sheet")).to_be_hidden()
    keys.choose_file("This round’s applicants", FILES / "applicants.csv")
    keys.enter("Readers’ scores in a file")
    keys.choose_file("The readers’ scores", FILES / "reviews.csv")
    keys.enter("Many funds")
    keys.choose_file("The funds sheet", sheet)
    keys.go("Continue")

    expect(page.get_by_label("Minimum GPA")).to_have_value("at_least:GPA")
    keys.type("GPA", "Merit")
    keys.type("Family income", "Merit")
    accessible(page)
    keys.go("Continue")

    for criterion, better in {"Readers’ score": "higher", "GPA": "higher", "Family income": "lower"}.items():
        block = page.get_by_role("group", name=criterion).first
        block.get_by_label("Which is better?").select_option(better)
        if criterion != "Readers’ score":
            block.get_by_label("Is it a fact").select_option("no")
    keys.tick("As shares of 100")
    keys.type("GPA: share of 100", "40")
    keys.type("Readers’ score: share of 100", "60")
    keys.tick("By its own shares")
    need = page.get_by_role("group", name="How does “Need” rank")
    need.get_by_label("Family income").first.fill("70")
    need.get_by_label("Readers’ score").first.fill("30")
    accessible(page)
    keys.go("Continue")

    keys.tick("Read it as “Nursing; Science”")
    accessible(page)
    keys.go("Continue")
    keys.type("Name of the programme", "Community scholarships")
    keys.type("Name of this round", "Spring")
    for choice in ("The rule:", "None of these"):
        keys.tick(choice)
    keys.type("Most money for one applicant", "$6,000")
    keys.type("E-mail", "office@example.org")
    keys.go("Continue")
    keys.tick("Yes: take each reader’s severity out")
    keys.go("Continue")

    expect(main).to_contain_text("“Nursnig or Science” is read as “Nursing; Science”")
    expect(page.locator("#funds tbody tr")).to_have_count(45)
    expect(page.locator("#funds tbody tr").first).to_contain_text("Nobody")
    accessible(page)
    run_and_seal(keys, "Spring")
    keys.go("Notices")
    keys.go("Write the notices")
    page.wait_for_url("**/notices")
    with page.expect_download() as notices:
        keys.enter("Download (ZIP)")
    assert zipfile.ZipFile(notices.value.path()).testzip() is None
    expect(main).to_contain_text("592")

    home = server.desk.home
    offers = pd.read_csv(home / "Spring" / "offers.csv").query("status == 'awarded'")
    people = pd.read_csv(FILES / "applicants.csv", index_col="Application")
    aid = people["Other aid"].str.replace(r"\D", "", regex=True).astype(float).fillna(0)
    assert (offers.groupby("id")["amount"].sum() + aid).max() == 6000
    assert set(people.loc[offers.query("fund == 'Health and Science Fund'")["id"], "Field of study"]) <= {
        "Nursing",
        "Science",
    }
    assert verify(home=home).faults == ()


def test_the_desk_asks_for_each_missing_file_and_passes_it_to_the_run(desk):
    files = {"applicants": upload(FILES / "applicants.csv"), "policy": upload("policy.toml", COMMITTEE)}
    visit = desk().open("new").press("read", files).open("new/check")
    assert "Add the sheet with a row for each fund" in visit.text
    visit.press("replace", {"funds": upload("funds.csv", b"Fund,Amount,County\nOak,500,East\nElm,400,\n")})
    assert "Add its awards" in visit.text
    visit.press("replace", {"awards": upload("awards.csv", b"File,Scholarship\nC-0002,Elm\n")})
    assert "1 award goes to 1 of 600" in visit.text
    visit.press("run").wait()
    (offers,) = visit.server.desk.home.glob("*/offers.csv")
    assert pd.read_csv(offers)[["id", "fund", "amount"]].to_numpy().tolist() == [["C-0002", "Elm", 400]]
