"""A round of many funds as its users meet it: the workbook, the checks, the desk, the donors' pages and the API."""

import io
import json
import zipfile

import openpyxl
import pandas as pd
import pypdf
import pytest
from typer.testing import CliRunner

import scholarship_audit
from scholarship_audit.cli.main import app
from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import Attached
from scholarship_audit.law.publication import publish
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.web.server import open_desk
from scholarship_audit.workflows.donors import donor_pages
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.reports import make_report
from scholarship_audit.workflows.round import run_round
from tests.web.visiting import Visit

POLICY = """
name = "Foundation"
applicants = { id = "id", name = "name" }
contact.email = "office@example.org"
[groups.gender]
[merit.score]
[funds]
name = "Fund"
amount = "Amount"
awards = "Awards"
conditions = ["school", "income", "gender"]
max_awards = 1
"""
# A00 scores the most. Those from A00 to A03 are at North High, and A10 and A11 have a low income.
APPLICANTS = pd.DataFrame(
    {
        "id": [f"A{n:02}" for n in range(40)],
        "name": [f"Applicant {n:04}" for n in range(40)],
        "gender": ["Woman", "Man"] * 20,
        "score": [97.25 - n for n in range(40)],
        "school": ["North High"] * 4 + ["Lakeside"] * 36,
        "income": [80_000] * 10 + [20_000] * 2 + [None] + [80_000] * 27,
    }
)
NORTH = "=North <b>& Co</b> / Fund"
SHEET = pd.DataFrame(
    [
        (NORTH, 3000, 2, "North High", "", ""),
        ("Need Fund", 2000, 3, "", "<= 30000", ""),
        ("Open Fund", 500, 16, "", "", ""),
    ],
    columns=["Fund", "Amount", "Awards", "school", "income", "gender"],
)
CHOSEN = pd.DataFrame(
    [("A00", NORTH), ("A03", NORTH), ("A05", "Need Fund"), ("A00", "Open Fund")], columns=["id", "Fund"]
)
BY_COMMITTEE = parse_policy('decided_by = "committee"' + POLICY)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages).split())


def rows_of(home, sheet):
    return list(openpyxl.load_workbook(home / "1" / "awards.xlsx")[sheet].values)[4:]


def call(home, *words):
    return CliRunner().invoke(app, [*words, "--home", str(home)])


@pytest.fixture
def sealed(tmp_path, clock):
    run_round(APPLICANTS, attached=Attached(funds=SHEET), policy=parse_policy(POLICY), round_name="1", home=tmp_path)
    finalize("1", home=tmp_path, by="Chair")
    return tmp_path


def test_the_report_and_the_workbook_say_what_is_left_and_why(sealed):
    report = text_of((sealed / "1" / "report.pdf").read_bytes())
    assert "20 awards go to 20 of 40 applicants, and $2,000 is left unspent" in report
    assert "Only 2 applicants are eligible, and all have won it" in report
    assert "“Income” shuts out 38 applicants" in report
    assert "1 applicant fails only because of a blank" in report
    assert "lowest winning score" not in report
    assert rows_of(sealed, "By fund")[0] == (NORTH, "A00", "Applicant 0000", 3000, 1, 97.25)
    assert sum(row[2] for row in rows_of(sealed, "By applicant")) == 18_000
    assert rows_of(sealed, "Blanks") == [("A12", "Applicant 0012", "Income")]
    checks = {check["check"]: check for check in json.loads((sealed / "1" / "results.json").read_text())["monitoring"]}
    assert (checks["unspent"]["status"], checks["unspent"]["value"]) == ("watch", 0.1)
    assert "fund_breaches" not in checks


def test_a_donor_learns_of_todays_recipients_alone_and_the_purge_knows_the_copies(sealed, tmp_path_factory, clock):
    assert call(sealed, "decline", "A00", "--yes").exit_code == 0
    assert "Applicant 0" not in text_of(donor_pages(NORTH, home=sealed).content)
    made = donor_pages(home=sealed, names=True)
    with zipfile.ZipFile(made.path) as archive:
        north, need, _ = (text_of(archive.read(name)) for name in archive.namelist())
    holders = {name for name in APPLICANTS["name"] if name in north}
    assert holders == {"Applicant 0001"} and NORTH in north
    assert not any(word in north + need for word in ("eligible", ".25", "A0", "alternate", "Income"))
    assert "2 awards, of $4,000" in need and "Applicant 0" not in need and made.withheld == ("Need Fund",)
    away = tmp_path_factory.mktemp("away") / "need.pdf"
    assert call(sealed, "donors", "need fund", "--agreed", "a10", "--out", str(away)).exit_code == 0
    assert "Applicant 0010" in text_of(away.read_bytes()) and "Applicant 0011" not in text_of(away.read_bytes())
    with pytest.raises(InputError, match="A39 holds no award"):
        donor_pages(home=sealed, agreed=["A39"])
    clock("2040-01-31")
    purged = call(sealed, "purge", "--round", "1", "--by", "Chair", "--yes")
    assert "Pages for donors" in purged.output, purged.output
    assert not list(sealed.rglob("donors/*"))
    with open_desk(sealed) as server:
        assert "Need Fund" in Visit(server).open("rounds/1/funds").text


def test_breaches_are_named_everywhere_but_in_the_results_and_need_a_reason(tmp_path):
    attached = Attached(funds=SHEET, awards=CHOSEN)
    found = run_round(APPLICANTS, attached=attached, policy=BY_COMMITTEE, round_name="1", home=tmp_path)
    expected = [("condition", "A05"), ("cap", "A00"), ("passed_over", "A01"), ("passed_over", "A02")]
    assert list(zip(found.breaches["kind"], found.breaches["id"], strict=True)) == expected
    assert [row[1] for row in rows_of(tmp_path, "Breaches")] == ["A05", "A00"]
    assert [row[1] for row in rows_of(tmp_path, "Passed over")] == ["A01", "A02"]
    assert "A05" not in (tmp_path / "1" / "results.json").read_text()
    with pytest.raises(InputError, match="1 applicant is over a cap"):
        finalize("1", home=tmp_path, by="Chair")
    with open_desk(tmp_path) as server:
        visit = Visit(server).open("rounds/1/seal").follow("See each breach")
        assert "A05 (Applicant 0005) Not eligible Does not meet the condition on “Income”" in visit.text
        assert "A02 (Applicant 0002) Passed over Scored 95.25, and a winner scored 94.25" in visit.follow(NORTH).text
        finalize("1", home=tmp_path, by="Chair", reason="The donor agreed")
        visit.open("rounds/1/funds/1").press("donors", {"named": "A03"})
        assert "Applicant 0003 $3,000 1 other recipient" in text_of(visit.response.data)
        assert visit.open("rounds/1/funds/4").response.status_code == 404


def test_a_committee_is_not_charged_with_places_that_nobody_could_fill():
    found = scholarship_audit.run(APPLICANTS, funds=SHEET[:2], awards=CHOSEN[:2], policy=BY_COMMITTEE)
    said = dict(summarise(found.document, labels_of(BY_COMMITTEE)).before.parts)["Unspent money"]
    assert "$2,000 where too few are eligible and $4,000 that the committee left" in said
    assert "$4,000 more could be placed" in said


def test_the_public_summary_has_no_funds_own_figures(sealed):
    text = text_of(make_report(sealed, "public").pdf)
    assert "3 funds offered $20,000 in all" in text and "20 of 40" in text
    assert not any(word in text for word in ("Need Fund", "North", "18,000", "rule alone"))


def test_a_group_is_not_published_where_a_restricted_fund_makes_up_its_awards():
    def published(restricted):
        sheet = [("Women’s Fund", 900, restricted, "", "", "Woman", "Deed"), ("Open", 500, 20 - restricted, *[""] * 4)]
        policy = parse_policy(POLICY + 'basis = "Basis"')
        found = scholarship_audit.run(APPLICANTS, funds=pd.DataFrame(sheet, columns=[*SHEET, "Basis"]), policy=policy)
        return publish(found.document, 5).breakdowns[0].lines

    assert [line.awarded for line in published(2)] == [10, 10]
    assert not published(8)


def test_the_api_gives_offers_and_funds_as_tables():
    found = scholarship_audit.run(APPLICANTS, funds=SHEET, policy=parse_policy(POLICY))
    funds = found.funds.set_index("fund")
    assert funds.loc["Need Fund", ["places", "eligible", "unspent", "why"]].tolist() == [3, 2, 2000, "too_few_eligible"]
    won = found.offers.query("status == 'awarded'")
    assert won.groupby("fund")["amount"].sum().to_dict() == funds["spent"].to_dict()
    assert found.breaches.empty
    plain = scholarship_audit.run(APPLICANTS, policy=parse_policy(POLICY.split("[funds]")[0] + "[budget]\nawards = 3"))
    assert plain.funds.empty and plain.offers.empty and plain.breaches.empty
