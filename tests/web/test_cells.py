"""The desk stops for the same cells as the commands, and has a field for each remedy that it names."""

from tests.web.test_starting import BUDGET, facts, policy, roles
from tests.web.visiting import question, upload


def start(visit, row, criteria=(), budget=()):
    lines = [f"A{n},Test Name{n},{60 + n},{20 + n},{500 * (1 + n % 3)}" for n in range(30)]
    content = "\n".join(["Id,Name,Grade,Hours,Asked", *lines, row]).encode()
    visit.open("new").press("read", {"applicants": upload("round.csv", content)})
    visit.press("criteria", roles(Grade="merit", Hours="aside", Asked="aside"))
    return visit.press("budget", facts("Grade") | dict(criteria)).press("check", BUDGET | dict(budget))


def bounds(*key, high, when=""):
    return {question("number", *key, end, when=when): text for end, text in enumerate(("0", high))}


def test_a_guessed_range_does_not_admit_a_slip_but_a_given_one_does(desk):
    visit = start(desk(), "B,Test Other,7.5,30,500")
    assert "“7.5” stands apart from the other values, which run from 60 to 89." in visit.text
    visit.go_to_field(question("number", "merit", "Grade", "range", 0)).press(
        "check", bounds("merit", "Grade", "range", high="100")
    )
    assert "is ready to run" in visit.text


def test_a_condition_takes_a_range(desk):
    visit = start(desk(), "B,Test Other,75,999,500", {question("number", "eligibility", "Hours", "min"): "25"})
    assert "“999” stands apart" in visit.text
    visit.go_to_field(question("number", "eligibility", "Hours", "range", 0)).press(
        "check", bounds("eligibility", "Hours", "range", high="1000")
    )
    assert "is ready to run" in visit.text


def test_an_amount_takes_a_range(desk):
    column = question("text", "budget", "amount_column", when="amount_column")
    visit = start(desk(), "B,Test Other,75,30,200000", budget={question("worth"): "amount_column", column: "Asked"})
    assert "“200000” stands apart from the other amounts" in visit.text
    visit.go_to_field(question("number", "budget", "amount_range", 0, when="amount_column")).press(
        "check", bounds("budget", "amount_range", high="", when="amount_column")
    )
    assert "Give both the lowest and the highest" in visit.text
    visit.open("new/budget").press("check", bounds("budget", "amount_range", high="200000", when="amount_column"))
    assert "is ready to run" in visit.text
    assert policy(visit).budget.amount_range == (0, 200_000)


def test_likely_doubles_are_pointed_out_before_the_run(desk):
    visit = start(desk(), "B,Test Name3,75,30,500")
    assert "is ready to run" in visit.text
    assert "Rows 5 and 32 have the same name." in visit.text


def test_several_answers_in_a_cell_can_be_ruled_on(desk):
    rule = b'name = "Test"\n[applicants]\nid = "id"\n[merit.grade]\n[budget]\nawards = 1\n'
    rule += b'[eligibility.field]\nallowed = ["Nursing"]'
    content = b"id,grade,field\nA,90,Biology;Nursing\nB,80,Nursing\nC,70,Law\nD,60,Nursing"
    files = {"applicants": upload("round.csv", content), "policy": upload("policy.toml", rule)}
    visit = desk().open("new").press("read", files).open("new/check")
    assert "“Biology;Nursing” holds an eligible answer among others." in visit.text
    visit.go_to_field(ticked := question("text", "eligibility", "field", "ticked")).press("check", {ticked: "all"})
    assert "2 of 4 applicants are in the competition" in visit.text
