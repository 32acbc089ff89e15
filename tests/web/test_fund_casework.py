"""The desk after the seal of a round with many funds."""

import pytest

from scholarship_audit.web.server import open_desk
from scholarship_audit.workflows.purge import purge
from tests.casework.funded import held, seal, small, varied
from tests.web.visiting import Visit

BY = {"by": "Secretary"}
FUNDS = [("Birch Fund", 900, 1, "North High"), ("<b>Elm</b> & Co", 300, 2, "")]
ELM = FUNDS[1][0]


@pytest.fixture
def visit(home):
    with open_desk(home, language="en") as server:
        yield Visit(server)


def page_of(visit, letter):
    """A search for a letter that is in every name gives a list."""
    row = visit.look_up("Applicant").page.main.find(string=f"Applicant {letter}").find_parent("tr")
    return visit.open(row.find("a")["href"])


def choices(visit, action):
    form = visit.page.find("button", value=action).find_parent("form")
    return [field["value"] for field in form.select("input[name=fund], select[name=fund] option")]


def test_one_fund_is_declined_then_all_are_revoked_and_that_is_undone(home, visit):
    seal(home, small(FUNDS))
    page_of(visit, "A")
    assert choices(visit, "decline") == choices(visit, "revoke") == ["Birch Fund", ELM, ""]
    visit.press("decline", BY | {"fund": ELM})
    assert f"C (Applicant C): gets {ELM} ($300)" in visit.text and held(home)["A"] == f"{ELM} Birch Fund"
    visit.agree()
    assert held(home) == {"A": "Birch Fund", "B": ELM, "C": ELM} and f"Award declined — {ELM}" in visit.text
    visit.press("revoke", BY | {"fund": "", "reason": "False grades"}).agree()
    assert held(home) == {"B": ELM, "C": f"{ELM} Birch Fund"}
    last = visit.page.select_one("input[name=event]")["value"]
    visit.press("undo", BY | {"event": last, "reason": "Wrong person"}).agree()
    assert held(home) == {"A": "Birch Fund", "B": ELM, "C": ELM}


def test_an_appeal_corrects_what_a_fund_asks_about_or_gives_a_chosen_fund(home, visit):
    seal(home, varied())
    visit.look_up("A3").press("trial", {"try:gpa": "3.5", "try:score": "88"})
    assert "With these values: 2 awards granted, $1,500 in all" in visit.text and not visit.page.select(".picture")
    assert "North High" in [option["value"] for option in visit.page.select("datalist option")]
    visit.look_up("A5").press(
        "appeal", BY | {"grounds": "Wrong file", "claim:school": "north high", "claim:score": "89"}
    )
    visit.press("resolve", BY | {"ruling": "corrected"})
    assert "gets North Fund ($1,000)" in visit.text and "North Fund: its awards exceed its budget by" in visit.text
    assert "Granted on appeal, by a person who reviewed the application: North Fund" in visit.agree().text
    visit.look_up("A8").press("appeal", BY | {"grounds": "Hardship"})
    visit.press("resolve", BY | {"ruling": "upheld", "reason": "Hardship", "fund": "Arts Fund"})
    assert visit.page.select(".notice.bad") and visit.page.find("option", selected=True)["value"] == "Arts Fund"
    assert "Award of $500 granted" in visit.press("resolve", {"fund": "Open Fund"}).agree().text
    assert "Open Fund: its awards exceed its budget by" in visit.open("rounds/round/awards").text


def test_the_rule_offers_a_free_place_from_the_page_of_awards(home, visit):
    seal(home, small(FUNDS))
    page_of(visit, "B").press("decline", BY | {"fund": ""}).agree()
    offered = page_of(visit, "C").page.select_one("input[name=event]")["value"]
    visit.press("undo", BY | {"event": offered, "reason": "Too soon"}).agree()
    assert choices(visit.open("rounds/round/awards"), "offer") == ["", ELM]
    visit.press("offer", BY | {"fund": ELM}).agree()
    assert held(home) == {"A": f"{ELM} Birch Fund", "C": ELM}
    assert f"{ELM},".encode() in visit.open("rounds/round/today.csv?by=fund").response.data


def test_a_committee_offers_only_a_fund_that_has_a_place_and_fits(home, visit):
    seal(home, small(FUNDS), awards=[("C", ELM, "Awarded")])
    assert "Birch Fund 1 $900 Nobody" in visit.open("rounds/round/awards").text
    page_of(visit, "B")
    assert "not chosen by the committee (1)" in visit.text and "Cut-off" not in visit.text
    assert choices(visit, "offer") == ["", ELM]
    visit.press("offer", BY | {"fund": ELM}).agree()
    assert held(home) == {"B": ELM, "C": ELM}


def test_the_pages_of_a_purged_round_still_open(home, clock, visit):
    seal(home, small(FUNDS))
    page_of(visit, "A").press("decline", BY | {"fund": ""}).agree()
    clock("2040-01-31")
    purge("round", home=home, by="Officer")
    assert "2 awards declined" in visit.open("rounds/round/log").text and "Birch" not in visit.text
    for name in ("", "awards", "checks", "notices"):
        assert visit.open(f"rounds/round/{name}").response.status_code < 500 and "Applicant A" not in visit.text
