import io
import os
import signal
import tempfile
import tomllib
from decimal import Decimal

import pandas as pd
import pytest

from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.setup.finish import policy_of
from scholarship_audit.workflows.browse import view_round, view_rounds
from tests.web.visiting import ROOT, SAMPLES, Visit, question, upload

HIDDEN = """
[monitoring.rate_gap]
threshold = 0.08
owner = { en = "Dean", fr = "Décanat" }

[fairness]
frame = "demographic_parity"
margin = 0.15

[privacy]
small_cell = 5
"""
SMALL = b"Id,Grade,Income,Town,Load,Notes\n" + b"".join(
    f"A{n:02},{60 + n},{20_000 + 997 * (n * 7 % 30)},{['North', 'South', 'East'][n % 3]},"
    f"{'Part' if n % 10 == 0 else 'Full'},canary remark {n}\n".encode()
    for n in range(30)
)
ROLES = {"Grade": "merit", "Income": "unused", "Town": "group", "Load": "aside", "Notes": "unused"}
BUDGET = {
    question("text", "name"): "Small awards",
    question("text", "decided_by"): "rule",
    question("text", "jurisdiction"): "none",
    question("worth"): "none",
    question("limit"): "awards",
    question("whole", "budget", "awards", when="awards"): "5",
}


def from_sample(visit, name, extra=""):
    folder = ROOT / "data" if name == "demo" else SAMPLES / name
    text = (ROOT / "policies" / f"{name}.toml").read_text("utf-8") + extra
    files = {"applicants": upload(folder / "applicants.csv"), "policy": upload("policy.toml", text.encode())}
    if (folder / "history.csv").exists():
        files["history"] = upload(folder / "history.csv")
    visit.open("new").press("read", files)
    return parse_policy(text)


def roles(**changed):
    return {question("role", name): role for name, role in changed.items()}


def shares(**given):
    return {question("share", "rule", "shares", name, when="shares"): text for name, text in given.items()}


def facts(*names):
    """Each is better when higher, and a fact from the record."""
    answers = {question("text", "merit", name, "better"): "higher" for name in names}
    return answers | {question("switch", "merit", name, "judged"): "no" for name in names}


def small(visit, content=SMALL, criteria=(), **changed):
    visit.open("new").press("read", {"applicants": upload("small.csv", content)})
    criteria = facts(*(name for name, role in (ROLES | changed).items() if role == "merit")) | dict(criteria)
    return visit.press("criteria", roles(**ROLES | changed)).press("budget", criteria).press("check", BUDGET)


def policy(visit):
    return policy_of(visit.server.desk.setup)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", ["bursary", "excellence", "foundation", "demo"])
def test_a_policy_comes_through_untouched_forms_whole(desk, name, language):
    visit = desk(language=language)
    before = from_sample(visit, name, HIDDEN)
    visit.press("criteria").press("budget").press("check")
    assert visit.page.find("button", value="run")
    assert policy(visit).model_dump() == before.model_dump()
    assert list(policy(visit).merit) == list(before.merit)
    assert parse_policy(visit.press("save").response.text).model_dump() == before.model_dump()


def test_next_year_starts_from_the_last_policy_and_changes_only_what_is_asked(desk):
    visit, expected = desk("bursary"), load_policy(ROOT / "policies" / "bursary.toml").model_dump()
    visit.open("new").press("read", {"applicants": upload(SAMPLES / "bursary" / "applicants.csv")})
    assert "those of round 2026" in visit.text
    visit.press("criteria").press("budget", shares(Logement="8.5", **{"Revenu familial": "70.5"}))
    visit.press("check", {question("money", "budget", "money"): "$45,000", question("text", "name"): "Hardship fund"})
    expected["budget"]["money"], expected["name"]["en"] = 45000, "Hardship fund"
    expected["rule"]["shares"] |= {"Revenu familial": Decimal("70.5"), "Logement": Decimal("8.5")}
    assert policy(visit).model_dump() == expected
    visit.open("new/budget").press("check", {question("round"): "2026"})
    assert "is sealed, and never changes" in visit.text


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [("en", "1,250", "1250"), ("en", "1.25", "1.25"), ("fr", "1,25", "1.25"), ("fr", "1 250", "1250")],
)
def test_a_typed_number_is_read_in_the_pages_language(desk, language, typed, meant):
    visit = small(desk(language=language), criteria={question("number", "merit", "Grade", "cap"): typed})
    assert policy(visit).merit["Grade"].cap == Decimal(meant)


def test_an_unreadable_answer_comes_back_beside_its_field_with_the_others(desk):
    awards = question("whole", "budget", "awards", when="awards")
    visit = small(desk()).open("new/budget").press("check", {awards: "2.5", question("text", "name"): "Renamed"})
    assert visit.response.status_code == 422
    assert "not a whole number" in visit.page.find("input", attrs={"name": awards}).parent.text
    assert visit.page.find("input", value="Renamed")
    assert policy(visit).budget.awards == 5


def test_groups_conditions_and_directions_are_set_without_editing_a_file(desk):
    criteria = {
        question("text", "merit", "Income", "better"): "lower",
        question("weighing"): "weights",
        question("size", "rule", "weights", "Income", when="weights"): "0.001",
        question("size", "rule", "weights", "Grade", when="weights"): "1",
        question("text", "groups", "Town", "reference"): "North",
        question("member", "Town", "North"): "Far",
        question("member", "Town", "East"): "far",
        question("admission", "Load", "Part"): "excluded",
        question("number", "eligibility", "Grade", "min"): "62",
    }
    visit = small(desk(), criteria=criteria, Income="merit")
    found = policy(visit)
    assert found.rule.weights == {"Grade": 1, "Income": Decimal("-0.001")}
    assert {name.lower(): set(values) for name, values in found.groups["Town"].members.items()} == {
        "far": {"North", "East"},
        "south": {"South"},
    }
    assert found.groups["Town"].reference.lower() == "far"
    assert (found.eligibility["Load"].allowed, found.eligibility["Load"].excluded) == (("Full",), ("Part",))
    assert "26 of 30 applicants are in the competition" in visit.text


def test_choosing_another_kind_of_budget_drops_the_last(desk):
    visit = desk()
    from_sample(visit, "excellence")
    typed = {question("limit"): "rate", question("percent", "budget", "rate", when="rate"): "12.5 %"}
    typed |= {question("worth"): "tiers", question("money", "budget", "tiers", 1, "amount", when="tiers"): "900"}
    visit.open("new/budget").press("check", typed)
    budget = policy(visit).budget.model_dump(exclude_unset=True)
    assert budget == {"rate": Decimal("0.125"), "tiers": ({"amount": 900},)}


def test_a_column_that_is_no_longer_read_leaves_every_part_of_the_policy(desk):
    visit = desk()
    from_sample(visit, "bursary")
    visit.press("check", roles(**{"Moyenne": "unused", "Personnes à charge": "context", "État": "unused"}))
    assert "The shares add up to 79" in visit.text
    visit.go_to_field(*shares(**{"Revenu familial": ""})).press("check", shares(Logement="30"))
    found = policy(visit)
    assert (list(found.eligibility), list(found.rule.shares)) == (["Régime"], ["Revenu familial", "Logement"])
    assert found.context["Personnes à charge"].label["en"] == "Dependants"
    assert found.applicants.status is None


def test_readers_are_guessed_and_averaged(desk):
    visit = desk().open("new").press("read", {"applicants": upload(SAMPLES / "foundation" / "applicants.csv")})
    visit.press("criteria", roles(**{"Reader": "merit", "Reader 3": "unused", "Volunteer hours": "context"}))
    assert visit.server.desk.setup.settings["merit"]["Reader"]["readers"] == ["Reader 1", "Reader 2"]


def test_a_page_left_open_in_another_tab_changes_nothing(desk):
    visit = small(desk(), Income="merit")
    stale = Visit(visit.server).open("new/criteria")
    visit.open("new/columns").press("check", roles(Income="unused"))
    stale.press("budget", {question("text", "merit", "Income", "better"): "lower"})
    assert "another tab" in stale.page.select_one(".notice.bad").text
    assert list(policy(visit).merit) == ["Grade"]


def test_a_sheet_that_was_renamed_since_last_year_is_found(desk):
    book, visit = io.BytesIO(), desk()
    with pd.ExcelWriter(book, engine="xlsxwriter") as sheets:
        pd.DataFrame({"Note": ["Exported"]}).to_excel(sheets, sheet_name="Notes", index=False)
        pd.read_csv(SAMPLES / "foundation" / "applicants.csv").to_excel(sheets, sheet_name="2027", index=False)
    old = (ROOT / "policies" / "foundation.toml").read_bytes() + b'[file]\nsheet = "2026"\n'
    visit.open("new").press("read", {"applicants": upload("a.xlsx", book.getvalue()), "policy": upload("p.toml", old)})
    assert "is ready to run" in visit.press("check").text
    assert "Sheets that are not read: Notes" in visit.text


def test_two_columns_cannot_both_be_the_id(desk):
    visit = desk().open("new").press("read", {"applicants": upload("small.csv", SMALL)})
    assert "Id and Notes have the same role" in visit.press("criteria", roles(**ROLES | {"Notes": "id"})).text


def test_problems_stand_beside_their_rows_and_a_corrected_file_keeps_the_answers(desk):
    visit = small(desk(), SMALL.replace(b"A07,67", b"A07,<b>sixty</b>").replace(b"A20,", b"A03,"))
    rows = [[cell.text.strip() for cell in row.select("th, td")] for row in visit.page.select(".sheet tr")[1:]]
    assert [row[:3] for row in rows] == [["9", "A07", "<b>sixty</b>"], ["22", "A03", "80"]]
    assert "not a number" in rows[0][3]
    assert not visit.page.find("button", value="run")
    assert "is ready to run" in visit.press("replace", {"applicants": upload("small.csv", SMALL)}).text


def test_what_is_left_open_links_to_its_page(desk):
    visit = desk().open("new").press("read", {"applicants": upload("small.csv", SMALL)}).press("check")
    assert "This question is still open. Go to “Name of the programme”" in visit.text
    visit.go_to_field(question("role", "Grade"))


@pytest.mark.parametrize(("name", "content"), [("empty.csv", b""), ("letter.pdf", b"%PDF-1.7\0\1\2" * 40)])
def test_a_file_that_is_no_table_is_named(desk, name, content):
    visit = desk().open("new").press("read", {"applicants": upload(name, content)})
    assert (visit.response.status_code, name in visit.text) == (422, True)


def test_the_policy_can_be_edited_as_text(desk):
    visit = small(desk())
    text = visit.page.textarea.text
    assert "colour is not a policy setting" in visit.press("rewrite", {"text": "colour = 1\n" + text}).text
    visit.press("rewrite", {"text": "seed = 7\n" + text})
    assert tomllib.loads(visit.page.textarea.text)["seed"] == policy(visit).seed == 7


def test_a_stopped_or_killed_run_leaves_the_desk_usable_and_no_upload_on_disk(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    visit = small(desk(), SMALL.replace(b"A29", b"<i>A/29?</i>"))
    here = visit.server.desk
    assert "was stopped" in visit.press("run").press("stop").text
    visit.follow("Back to the set-up").press("run")
    os.kill(here.run._process.pid, signal.SIGTERM)
    assert "was interrupted" in visit.wait().text
    assert view_rounds(here.home) == []

    visit.follow("Back to the set-up").press("run").wait()
    assert "Awards go to 5 of 30 applicants" in visit.text
    assert visit.follow("Awards").follow("<i>A/29?</i>").page.h1.text.startswith("<i>A/29?</i>")
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"canary" in path.read_bytes()]

    name = view_round(here.home, None).name
    visit.open(f"rounds/{name}/seal")
    assert "Tick the box" in visit.press("seal", {"by": "Chair"}).text
    assert "in the meantime" in visit.press("seal", {"confirmed": "yes", "draft": "another"}).text
    assert "is sealed by Chair" in visit.press("seal", {"confirmed": "yes"}).text
    assert here.setup is None
    assert "no longer holds the files" in visit.open("new/budget").page.select_one(".notice.bad").text


def test_the_demo_has_a_folder_of_its_own(desk):
    visit = desk().open("").press("demo")
    assert "This is the demo" in visit.page.header.text
    assert visit.server.desk.run is None
    visit.press("stop")
    assert visit.open("demo/new").response.status_code == 404
    assert not visit.server.desk.home.exists()
