"""The funds sheet as offices keep it, and a committee's awards from it."""

from decimal import Decimal

import pandas as pd
import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import Attached, read_applicants, read_history
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.wording.problems import describe
from tests.tables.saving import problems

PEOPLE = pd.DataFrame(
    {
        "id": list("ABCDEF"),
        "score": [90, 85, 80, 75, 70, 65],
        "field": ["Nursing", "Law", "Music", "Law; Music", "Arts, Media and Design", ""],
        "school": ["School A", "School B", "School C", "School A", "School B", "School H"],
        "gpa": [3.0, 3.5, 2.5, 3.25, 4.0, None],
        "income": [20000, 40000, 40001, 60000, 35000, 50000],
        "year": [1, 2, 3, 1, 2, 4],
        "rural": ["Y", "N", "yes", "No", "", "Oui"],
    }
)


def rules(funds="", top="", more=""):
    section = f'[funds]\nname = "Fund"\namount = "Amount"\n{funds}'
    return parse_policy(f'name = "x"\n{top}\napplicants.id = "id"\n[merit.score]\n{more}\n{section}')


def sheet(**columns):
    return pd.DataFrame([{"Fund": "One", "Amount": 500} | columns], dtype=object)


def read(funds, policy, people=PEOPLE, awards=None):
    return read_applicants(people, policy, Attached(funds=funds, awards=awards))


def admitted(column, cell, more="", people=PEOPLE):
    cohort = read(sheet(**{column: cell}), rules(f'conditions = ["{column}"]\n{more}'), people)
    condition = cohort.funds[0].conditions.get(column)
    answers = zip(cohort.facts["id"], cohort.values[column], strict=True)
    return "".join(who for who, value in answers if not condition or (pd.notna(value) and condition.admits(value)))


def stops(reader, *given):
    found = problems(reader, *given)
    assert all(describe(one, "en") != describe(one, "fr") for one in found)
    return [one.code for one in found]


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("field", ["", " ", "Any", "tous", "-"], "ABCDEF"),
        ("field", ["Law; Nursing", "nursing, LAW", "Law or Nursing", "Law/Nursing", "Law\nNursing;"], "ABD"),
        ("field", ["Arts, Media and Design", "Arts, Media and Design; Forestry"], "E"),
        ("field", ["Forestry"], ""),
        ("school", ["School A; School I"], "AD"),
        (
            "gpa",
            [">= 3", "≥3,0", "3.0+", "at least 3", "3 or higher", "min. 3.0", "3 et plus", "3 - 4", "3 à 4"],
            "ABDE",
        ),
        ("gpa", ["> 3", "over 3.0", "plus de 3"], "BDE"),
        ("gpa", [">= 3; < 3.5", ">=3 and <3.5", "3 to 3.25"], "AD"),
        ("gpa", ["= 3"], "A"),
        ("gpa", [">= 4.2", "under 2"], ""),
        ("income", ["<= 0", "<= 10 000"], ""),
        ("year", [">= 20"], ""),
        ("income", ["<= 40 000", "<= 40,000", "max $40,000", "40k or less", "≤ 40.000 €", "40 000 $ ou moins"], "ABE"),
        ("income", ["under 40000"], "AE"),
        ("year", ["1; 2", "1, 2", "<= 2"], "ABDE"),
        ("year", [3], "C"),
        ("rural", ["Yes", "oui", True], "ACF"),
    ],
)
def test_conditions_as_people_type_them(column, cells, expected):
    assert [admitted(column, cell) for cell in cells] == [expected] * len(cells)


@pytest.mark.parametrize(
    ("column", "cell", "code"),
    [
        ("field", "Nursnig", "condition_misspelt"),
        ("field", "Law; Musci", "condition_misspelt"),
        ("field", "not Law", "condition_misspelt"),
        ("field", "L", "condition_misspelt"),
        ("field", "NUR; LLB", "condition_unmatched"),
        ("field", ">= 3", "limit_on_text"),
        ("field", "#REF!", "error_cell"),
        ("gpa", 3.5, "limit_unclear"),
        ("gpa", "3", "limit_unclear"),
        ("income", 40000, "limit_unclear"),
        ("gpa", "B or better", "limit_unclear"),
        ("gpa", "4 to 3", "limit_unclear"),
        ("gpa", ">= 35", "limit_off_scale"),
        ("gpa", "80 to 100", "limit_off_scale"),
        ("income", "under 4000", "limit_off_scale"),
        ("gpa", ">= 3,125", "ambiguous_number"),
        ("rural", "No", "condition_or_anyone"),
        ("rural", "Preferred", "condition_or_anyone"),
        ("field", "Law; Arts, Media & Design", "condition_misspelt"),
    ],
)
def test_a_cell_that_could_be_meant_two_ways_stops_the_round(column, cell, code):
    assert stops(admitted, column, cell) == [code]


def test_the_policy_settles_them():
    assert admitted("rural", "No", 'anyone = ["No"]') == "ABCDEF"
    assert admitted("rural", "No", 'known = ["No"]') == "BD"
    assert admitted("field", "Nursery", 'known = ["Nursery"]') == ""
    assert admitted("income", "under 4000", 'known = ["under 4000"]') == ""
    assert admitted("gpa", 3.25, 'at_least = ["gpa"]') == "BDE"
    both = rules('at_least = ["From"]\nat_most = ["To"]\nabout = { From = "year", To = "year" }')
    (condition,) = read(sheet(From=2, To=3), both).funds[0].conditions.values()
    assert (condition.min, condition.max) == (2, 3)
    assert stops(read, sheet(From=3, To=2), both) == ["conditions_clash"]


def test_a_limit_is_on_the_scale_that_the_fund_looks_at():
    ranks = rules('conditions = ["gpa"]', more='[merit.gpa]\nwithin = "school"\nbetter = "higher"')
    assert read(sheet(gpa=">= 75"), ranks, PEOPLE[:5]).funds[0].conditions["gpa"].min == 75
    rescaled = rules('conditions = ["gpa"]', more="[context.gpa]\nrange = [0, 100]\nearlier_ranges = [[0, 4]]")
    attached = Attached(funds=sheet(gpa=">= 75"), awards=pd.DataFrame({"id": ["A"], "Fund": ["One"]}))
    assert read_history(PEOPLE, rescaled, attached).values["gpa"].max() == 100
    assert stops(read, attached.funds, rescaled) == ["limit_off_scale"]


def test_an_applicants_slip_does_not_cost_them_a_fund():
    people = PEOPLE.assign(field=["Nursing", "Nursng", "Arts", "Law; Arts", "Arts, Media and Design", ""])
    assert stops(admitted, "field", "Nursing", "", people) == ["answer_misspelt"]
    assert stops(admitted, "field", "Arts", "", people) == ["answer_unclear"]
    assert admitted("field", "Arts", 'known = ["Arts, Media and Design"]', people) == "CD"
    assert stops(admitted, "gpa", ">= 3", "", PEOPLE.assign(gpa=[3, 3.5, 2.5, 3.25, 3.1, 325])) == ["stands_apart"]


def test_a_name_that_is_punctuated_two_ways_shuts_nobody_out():
    people = PEOPLE.assign(school=["St. Mary's", "St. Mary's", "North", "North", "North", "North"])
    assert stops(admitted, "school", "St Marys", "", people) == ["condition_misspelt"]
    people.loc[2:3, "school"] = "Saint Marys"
    assert set(stops(admitted, "school", "St. Mary's", "", people)) == {"answer_misspelt"}
    apart = PEOPLE.assign(school=["Grades 1-2"] * 3 + ["Grades 12"] * 3, field=["< 5 years"] * 3 + ["> 5 years"] * 3)
    assert admitted("school", "Grades 12", "", apart) == admitted("field", "> 5 years", "", apart) == "DEF"
    both = pd.concat([sheet(school="St. Mary's"), sheet(Fund="Two", school="Saint Marys")])
    assert set(stops(read, both, rules('conditions = ["school"]'), people)) == {"answer_misspelt"}
    assert admitted("school", "St. Mary's", """same = { "Saint Marys" = "St. Mary's" }""", people) == "ABCD"


def test_a_condition_on_a_group_makes_a_restricted_fund():
    policy = rules(
        'conditions = ["school"]\nbases.One = "Deed"',
        more='[groups.school]\nmembers.east = ["School A", "School B"]\nmembers.west = ["School C", "School H"]',
    )
    (fund,) = read(sheet(school="west"), policy).funds
    assert (fund.restricted, fund.basis) == (("school",), "Deed")
    assert fund.conditions["school"].admits("School H") and not fund.conditions["school"].admits("School A")


def test_amounts_and_numbers_of_awards():
    policy = rules('awards = "Awards"\nmoney = "Money"')
    (fund,) = read(sheet(Amount="2,500", Awards="", Money="$8 000"), policy).funds
    assert (fund.amount, fund.awards, fund.money) == (2500, 3, 8000)
    for cells, code in [
        ({"Amount": ""}, "fund_amount"),
        ({"Amount": "500-1000"}, "not_a_sum"),
        ({"Awards": "1-2"}, "not_a_count"),
        ({"Awards": "up to 2", "Money": ""}, "not_a_count"),
        ({"Awards": 1.5}, "fund_awards"),
        ({"Awards": "", "Money": ""}, "fund_awards"),
        ({"Awards": 3}, "fund_overdrawn"),
        ({"Fund": ""}, "fund_unnamed"),
    ]:
        assert stops(read, sheet(**{"Awards": 1, "Money": 1000} | cells), policy) == [code]
    assert stops(read, pd.concat([sheet(), sheet(Fund="ONE ")]), rules()) == ["fund_twice"]
    assert stops(read, None, rules()) == ["funds_needed"]


def test_rules_by_name_and_a_blank_that_only_one_of_them_counts():
    more = '[merit.gpa]\n[rules.grades]\nlabel = "By grades"\ngpa = 1'
    policy = rules('rule = "Rule"', more=f"{more}\n[rule.weights]\nscore = 1")
    assert [read(sheet(Rule=cell), policy).funds[0].rule for cell in ("", "GRADES", "by grades")] == [
        "",
        *["grades"] * 2,
    ]
    assert stops(read, sheet(Rule="grade"), policy) == ["unknown_rule"]
    assert stops(read, sheet(Rule=""), rules('rule = "Rule"', more=more), PEOPLE[:5]) == ["rule_needed"]


@pytest.mark.parametrize(
    ("funds", "more"),
    [
        ("", "[budget]\nawards = 3"),
        ("", "[rule]\ncutoff = 3"),
        ('outside_aid = "aid"', ""),
        ('rule = "Rule"', "[rules.a]\nscroe = 1"),
        ('rule = "Rule"', "[rules.a]\nscore = -1"),
        ("", "[rules.a]\nscore = 1"),
        ('conditions = ["Score"]', ""),
    ],
)
def test_settings_that_do_not_go_with_funds(funds, more):
    with pytest.raises(InputError):
        rules(funds, more=more)


def test_a_committees_awards():
    policy = rules(top='decided_by = "committee"')
    funds = pd.concat([sheet(), sheet(Fund="Two", Amount=1000)])
    rows = [
        ("b", "one", "", "Offered"),
        ("B", "Two", 750, "Offered"),
        ("A", "Two", "", "Alternate"),
        ("C", "One", "", "No"),
    ]
    awards = pd.DataFrame(rows, columns=["id", "Fund", "Amount", "Status"])
    for cohort in (
        read(funds, policy, PEOPLE[::-1], awards),
        read_history(PEOPLE, policy, Attached(funds=funds, awards=awards)),
    ):
        assert cohort.choices.to_numpy().tolist() == [
            [0, "Two", "alternate", Decimal(1000)],
            [1, "One", "awarded", Decimal(500)],
            [1, "Two", "awarded", Decimal(750)],
        ]
        assert (
            cohort.awarded.tolist() == [False, True, False, False, False, False] and cohort.facts["amount"][1] == 1250
        )
    for row, code in [
        (("Z", "One", "", "Offered"), "unknown_file"),
        (("D", "Three", "", "Offered"), "unknown_fund"),
        (("B", "One", "", "Offered"), "award_twice"),
        (("D", "One", "", "Declined"), "unknown_decision"),
    ]:
        assert stops(read, funds, policy, PEOPLE, pd.DataFrame([*rows, row], columns=awards.columns)) == [code]
    strict = rules(top='decided_by = "committee"', more="[eligibility.year]\nmax = 1")
    assert "choice_out_of_play" in stops(read, funds, strict, PEOPLE, awards)
    assert stops(read, funds, policy) == ["choices_needed"]
    assert stops(read, funds, rules(), PEOPLE, awards) == ["choices_unused"]


def test_a_refusal_in_a_column_that_is_not_read_stops_the_round():
    awards = pd.DataFrame({"id": ["A", "B"], "Fund": "One", "Verdict": ["Not selected", "Selected"]})
    assert stops(read, sheet(), rules(top='decided_by = "committee"'), PEOPLE, awards) == ["decision_unnamed"]


@pytest.mark.parametrize("heading", ["Decision", "Outcome", "Résultat"])
def test_a_refusal_is_no_award_though_the_policy_names_no_column_for_it(heading):
    awards = pd.DataFrame({"id": ["A", "B"], "Fund": "One", heading: ["Not selected", "Selected"]})
    assert read(sheet(), rules(top='decided_by = "committee"'), PEOPLE, awards).choices["file"].tolist() == [1]
