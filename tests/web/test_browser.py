"""The desk in Chromium, by keyboard alone, with axe looking at each page."""

from playwright.sync_api import expect

from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.verify import verify
from tests.web.browsing import Keyboard, accessible
from tests.web.visiting import SAMPLES


def test_from_an_upload_to_a_sealed_round_to_an_upheld_appeal(opened, tmp_path):
    page, server = opened()
    keys, main, files = Keyboard(page), page.locator("main"), SAMPLES / "excellence"
    accessible(page)
    keys.go("Start a round")
    mistyped = tmp_path / "applicants.csv"
    mistyped.write_text((files / "applicants.csv").read_text().replace("Woman,No,3.73,", "Woman,No,37.3.,", 1))
    keys.choose_file("This round’s applicants", mistyped)
    keys.choose_file("Past decisions", files / "history.csv")
    expect(main).to_contain_text("history.csv")
    accessible(page)
    keys.go("Continue")

    for column, role in (("GPA", "Merit"), ("Research", "Merit"), ("Faculty", "Not"), ("Private school", "Context")):
        keys.type(column, role)
    accessible(page)
    keys.go("Continue")
    for field in page.get_by_label("Which is better?").all():
        keys.reach(field)
        page.keyboard.type("Higher")
    for field in page.get_by_label("Is it a fact from the record").all():
        keys.reach(field)
        page.keyboard.type("A fact")
    keys.tick("Learned from the past decisions")
    accessible(page)
    keys.go("Continue")
    keys.type("Name of the programme", "Excellence awards")
    keys.type("Name of this round", "Spring")
    for choice in ("The rule:", "Quebec, public body", "A fixed number", "Amounts are not recorded"):
        keys.tick(choice)
    keys.type("Number of awards", "40")
    keys.type("Office or role", "Awards office")
    accessible(page)
    keys.go("Continue")

    expect(page.locator(".sheet tbody tr")).to_contain_text("E260002")
    accessible(page)
    keys.choose_file("This round’s applicants", files / "applicants.csv")
    keys.go("Read the files again")
    accessible(page)
    keys.go("Run the round")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.wait_for_url("**/rounds/Spring/")
    expect(main).to_contain_text("Awards go to 40 of 236 applicants")
    accessible(page)
    keys.go("Findings")
    assert page.locator(".chart svg").count() >= 3
    accessible(page)

    keys.go("What if")
    keys.reach(page.get_by_label("past leanings"))
    page.keyboard.press("End")
    expect(page.locator("#strength-shown")).to_have_text("100% put back")
    expect(page.locator("#outcome dd").nth(1)).not_to_have_text("0")
    keys.reach(page.get_by_label("Budget"))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#outcome dd").first).to_contain_text("41")
    accessible(page)

    keys.go("Sealing")
    if page.get_by_label("Why the committee").count():
        keys.type("Why the committee", "Discussed in committee")
    keys.type("Your name", "Committee chair")
    keys.tick("has adopted these weights")
    keys.tick("I seal this round")
    accessible(page)
    keys.go("Seal the round")
    expect(page.get_by_role("status").first).to_contain_text("Round Spring is sealed by Committee chair")

    keys.go("Awards")
    applicant = page.locator("tr.cut + tr a").inner_text()
    keys.go("Applicants", "header")
    keys.type("Id or name", applicant.lower())
    expect(page.locator("#matches")).to_contain_text("1 match")
    accessible(page)
    keys.go(applicant)
    expect(page.locator(".picture")).to_contain_text("Cut-off")
    keys.type("GPA", "4.3")
    expect(page.locator("#explanation h2")).to_have_text("With these values: Award granted")
    keys.enter("Open an appeal")
    keys.type("The applicant’s grounds", "The transcript was corrected.")
    expect(page.locator("[name='claim:GPA']")).to_have_value("4.3")
    accessible(page)
    keys.go("Record the appeal")

    keys.go("Appeals", "header")
    expect(main).to_contain_text("Open, 20 days left")
    accessible(page)
    keys.go(applicant)
    keys.tick("Accept the corrected values")
    keys.type("The reviewer’s name", "Appeals officer")
    accessible(page)
    keys.go("See what the decision does")
    accessible(page)
    keys.go("Record it")
    expect(page.locator(".notice")).to_contain_text("Appeal 1: Upheld")
    with page.expect_download() as letter:
        keys.enter("Explanation letter")

    assert letter.value.path().read_bytes().startswith(b"%PDF")
    decision = explain(applicant, home=server.desk.home).decision
    assert (decision.status, decision.via, decision.corrected) == ("awarded", "appeal", {"GPA": 4.3})
    assert verify(home=server.desk.home).faults == ()


def test_the_other_pages_in_french(opened):
    page, server = opened("foundation", "fr")
    keys = Keyboard(page)
    for path in (
        "",
        "monitoring",
        "compliance",
        "record",
        "absent",
        *(f"rounds/2026/{tab}" for tab in ("awards", "checks", "review", "notices")),
    ):
        page.goto(server.link + path)
        accessible(page)
    keys.type("Votre nom", "Secrétariat")
    keys.go("Produire les avis")
    page.wait_for_url("**/notices")
    with page.expect_download() as notices:
        keys.enter("Télécharger (ZIP)")
    assert notices.value.path().read_bytes().startswith(b"PK")
    keys.go("Consigner l’envoi")
    expect(page.locator(".notice")).to_contain_text("78 lettres ont été envoyées")
    keys.go("Conformité", "header")
    keys.enter("Attester")
    keys.type("Ce qui a été fait", "Classée au procès-verbal")
    keys.go("Consigner l’attestation")
    expect(page.locator(".duties")).to_contain_text("Classée au procès-verbal")
