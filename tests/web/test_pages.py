import datetime
import io
import json
import zipfile

import openpyxl
import pytest

from scholarship_audit import clock
from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.settings import settings_of
from scholarship_audit.workflows.browse import ranking
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.round import run_round
from tests.web.visiting import ROOT, SAMPLES, upload


def first(visit, status):
    home = visit.server.desk.home
    rows = (row for page in (1, 2) for row in ranking(home, "2026", page=page).rows)
    return next(row.decision.id for row in rows if row.decision.status == status)


def status(visit, applicant):
    return explain(applicant, home=visit.server.desk.home).status


@pytest.fixture
def downloaded(pdf_text):
    """The text of the PDF that a visit has just been given."""

    def text_of(visit):
        assert visit.response.mimetype == "application/pdf"
        return pdf_text(visit.response.data)

    return text_of


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("sample", [None, "bursary", "foundation"])
def test_every_link_leads_to_a_page(desk, sample, language):
    visit = desk(sample, language)
    seen, waiting, people = set(), [visit.root], 0
    while waiting:
        path = waiting.pop()
        is_person = "/applicants/" in path
        if path in seen or "report" in path or (is_person and people > 3):
            continue
        seen.add(path)
        people += is_person
        assert visit.open(path).response.status_code == 200, path
        if visit.response.mimetype == "text/html":
            assert visit.page.html["lang"] == language
            addresses = [tag.get("href") or tag["src"] for tag in visit.page.select("a, link, script")]
            assert all(address[0] in "/#?" for address in addresses)
            waiting += [address.partition("#")[0] for address in addresses if address[0] == "/"]
    assert len(seen) > (20 if sample else 8)


def test_the_language_is_the_programmes_until_another_is_chosen(desk):
    visit = desk("bursary", None)
    assert visit.open("").page.h1.text == "Rondes"
    assert visit.open("rounds/2026/awards?page=2&language=en").path.endswith("awards?page=2")
    assert visit.open("").page.h1.text == "Rounds"


def test_a_trial_changes_the_page_and_not_the_record(desk):
    visit = desk("bursary")
    applicant = first(visit, "refused")
    visit.look_up(f"{applicant[1:]} candidat")
    better = {"try:Revenu familial": "9 000", "try:Personnes à charge": "3", "try:Logement": "en appartement"}
    assert "With these values: Award of" in visit.press("trial", better).text
    assert status(visit, applicant) == "refused"
    assert "“lots” is not a number" in visit.press("trial", {"try:Revenu familial": "lots"}).text


def test_the_picture_lays_the_points_end_to_end(desk, tmp_path):
    settings = settings_of(load_policy(ROOT / "policies" / "bursary.toml"))
    settings["rule"] = {"weights": {"Revenu familial": -10, "Personnes à charge": 4}}
    del settings["merit"]["Revenu familial"]["scale"]
    policy = parse_policy(policy_text(settings))
    run_round(SAMPLES / "bursary" / "applicants.csv", policy=policy, round_name="2026", home=tmp_path / "home")
    visit = desk()
    found = explain(first(visit, "refused"), home=visit.server.desk.home)
    bars = [
        bar["style"].replace("%", "").split("; ") for bar in visit.look_up(found.decision.id).page.select(".track i")
    ]
    (_, income), *others, (_, score) = [[float(part.split()[1]) for part in bar] for bar in bars]
    assert income == pytest.approx(100 / 1.1, abs=0.02)
    scale = income / float(-found.points["Revenu familial"])
    assert [width for _, width in others] == pytest.approx(
        [scale * float(p) for p in found.points.values()][1:], abs=0.02
    )
    assert score == pytest.approx(100 + scale * float(found.score), abs=0.03)
    assert f"{(found.cutoff - found.score).normalize()} short of the cut-off" in visit.text


def test_an_applicants_letters_and_data_are_downloads(desk, downloaded):
    visit = desk("bursary").look_up("00042")
    assert "Candidat 0042" in downloaded(visit.press("letter"))
    assert "Candidat 0042" in downloaded(visit.press("notice"))
    assert json.loads(visit.press("export").response.data)["applications"][0]["held"]["id"] == "00042"
    archive = zipfile.ZipFile(io.BytesIO(visit.open("rounds/2026/notices").press("fetch").response.data))
    assert archive.namelist() == ["00042.pdf", "mail-merge.xlsx"]


def test_a_dismissal_needs_a_reason_and_accepts_nothing(desk):
    visit = desk("bursary")
    applicant = first(visit, "refused")
    visit.look_up(applicant).press("appeal", {"grounds": "<b>Wrong</b>", "claim:Moyenne": "70,1250", "by": "Officer"})
    assert "Grounds: <b>Wrong</b>" in visit.text
    assert visit.page.find("input", attrs={"name": "accept:Moyenne"})["value"] == "70.1250"
    assert "Give the reviewer’s reason." in visit.press("resolve", {"ruling": "dismissed"}).text
    assert "Appeal 1: Dismissed" in visit.press("resolve", {"reason": "No proof"}).agree().text
    assert explain(applicant, home=visit.server.desk.home).decision.corrected == {}


def test_an_accommodations_grounds_are_shown_only_on_request(desk):
    visit = desk("bursary")
    applicant = first(visit, "refused")
    visit.look_up(applicant).press("appeal", {"grounds": "A long illness", "by": "Officer"})
    visit.press("resolve", {"ruling": "accommodation", "reason": "Documented"}).agree()
    assert status(visit, applicant) == "awarded"
    assert "illness" not in visit.text
    assert "A long illness" in visit.press("reveal").text


def test_appeals_are_listed_with_what_is_due_first(desk, monkeypatch):
    visit, sealed = desk("bursary"), clock.now()
    monkeypatch.setattr("scholarship_audit.clock.now", lambda: sealed + datetime.timedelta(35))
    for applicant, days in (("00001", 20), ("00002", 1)):
        received = str(sealed.date() + datetime.timedelta(days))
        visit.look_up(applicant).press("appeal", {"grounds": "Unfair", "received": received, "by": "Officer"})
    rows = [row.select("td") for row in visit.open("appeals").page.select("table tr")[1:]]
    assert [(row[0].text, row[-1].text) for row in rows] == [
        ("00002 (Candidat 0002)", "Overdue by 4 days"),
        ("00001 (Candidat 0001)", "Open, 15 days left"),
    ]
    assert visit.page.select_one("nav .count").text == "2"


def test_a_decline_goes_to_the_alternate_that_a_committee_chooses(desk):
    visit = desk("foundation")
    winner, alternate = first(visit, "awarded"), first(visit, "alternate")
    assert "committee chooses" in visit.look_up(winner).press("decline", {"by": "Secretary"}).text
    assert alternate in visit.press("yes").press("decline", {"offer_to": alternate}).text
    assert status(visit, winner) == "awarded"
    visit.agree()
    assert (status(visit, winner), status(visit, alternate)) == ("declined", "awarded")


def test_the_blind_review_goes_out_and_comes_back(desk):
    visit = desk("bursary").open("rounds/2026/review").press("sample", {"size": "30"})
    book, filled = openpyxl.load_workbook(io.BytesIO(visit.response.data)), io.BytesIO()
    heading = next(c for sheet in book for row in sheet.iter_rows() for c in row if c.value == "Deserves an award?")
    for row in range(30):
        heading.offset(row + 1).value = "Yes" if row % 3 else "No"
    book.save(filled)
    visit.press("take_back", {"workbooks": upload("reader.xlsx", filled.getvalue()), "by": "Secretary"})
    assert "1 reader answered 30 of the 30 files" in visit.text


def test_a_second_round_brings_trends_and_a_choice_of_applicant(desk):
    visit, policy = desk("bursary"), ROOT / "policies" / "bursary.toml"
    run_round(SAMPLES / "bursary" / "applicants.csv", policy=policy, round_name="Été (2)", home=visit.server.desk.home)
    assert [cell.text for cell in visit.open("monitoring").page.select("thead a")] == ["2026", "Été (2)"]
    assert visit.page.select(".chart svg")
    assert "Round 2026" in visit.open("compliance").follow("2026").text
    assert "2 matches" in visit.look_up("00042").text
    assert "will be those of the draft" in visit.open("").follow("Été (2)").follow("Change it and run again").text
    assert "is destroyed" in visit.open("record").press("purge", {"name": "Été (2)", "by": "Officer"}).text
    assert visit.look_up("00042").page.h1.text.startswith("Candidat 0042")


def test_monitoring_shows_a_check_that_an_earlier_round_did_not_have(desk):
    visit, files = desk("bursary"), SAMPLES / "community"
    attached = Attached(scores=files / "reviews.csv", funds=files / "funds.csv")
    policy = ROOT / "policies" / "community.toml"
    run_round(
        files / "applicants.csv", attached=attached, policy=policy, round_name="2027", home=visit.server.desk.home
    )
    rows = [[cell.text.strip() for cell in row.select("td")] for row in visit.open("monitoring").page.select("tr")]
    assert ["Unspent money", "Not measured", "Watch 3%"] in rows
    assert ["Budget", "OK", "OK"] in rows


def test_an_attestation_can_be_made_and_withdrawn(desk, downloaded):
    visit = desk("bursary").open("compliance").press("attest", {"note": "Filed in the minutes", "by": "Officer"})
    assert "“Filed in the minutes”" in visit.text
    assert "Filed in the minutes" in downloaded(visit.follow("Compliance report (PDF)"))
    assert "Filed in the minutes" not in visit.press("withdraw").text


def test_the_record_is_verified_mended_and_backed_up(desk):
    visit = desk("bursary")
    (visit.server.desk.home / "2026" / "awards.csv").unlink()
    assert "awards.csv: This file is missing." in visit.open("record").press("verify").text
    assert "No fault was found" in visit.press("restore").press("verify").text
    assert visit.press("backup").response.data.startswith(b"SQLite format 3")


def test_after_a_purge_nobody_can_be_found_and_the_totals_remain(desk, downloaded, monkeypatch):
    visit, sealed = desk("bursary"), clock.now()
    address = visit.look_up("00042").path
    assert not visit.open("record").page.find("button", value="purge")
    visit.open("rounds/2026/files/awards.xlsx")
    monkeypatch.setattr("scholarship_audit.clock.now", lambda: sealed + datetime.timedelta(400))
    assert "type the round’s name exactly" in visit.open("record").press("purge", {"name": "x", "by": "Officer"}).text
    assert "Award lists that were downloaded: 1" in visit.press("purge", {"name": "2026"}).text
    assert visit.open(address).response.status_code == 404
    assert "Nobody matches" in visit.look_up("00042").text
    assert "has been destroyed" in visit.open("rounds/2026/what-if").text
    for path in ("", "appeals", "monitoring", "compliance", "rounds/2026/findings", "rounds/2026/"):
        assert visit.open(path).response.status_code == 200
    assert "awards.xlsx" not in [link["href"].rpartition("/")[2] for link in visit.page.select(".files a")]
    assert "2026" in downloaded(visit.follow("Certificate of destruction"))
