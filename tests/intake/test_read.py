"""What a file means under a policy, and what stops a run."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scholarship_audit.intake.read import Attached, read_applicants, read_history, read_round
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.load import load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import NOT_STATED
from tests.tables.saving import (
    BODY,
    EXPECTED,
    HEAD,
    ROWS,
    changed,
    content,
    places,
    policy,
    problems,
    save_csv,
    with_column,
)
from tests.web.visiting import ROOT, SAMPLES

MEMBERS = 'members.city = ["Montreal"]\nmembers.remote = ["Cote-Nord"]'
STATUS = 'status = "status"\nactive = ["Sent"]\nwithdrawn = ["Withdrawn"]\nineligible = ["Late"]'


def frame(rows=ROWS):
    return pd.DataFrame(rows[1:], columns=rows[0], dtype=object)


def test_every_problem_is_reported_with_its_place(tmp_path):
    rows = changed(grade_2="", grade_3="285", grade_4="vingt", region_4="Montreall", id_5="003")
    found = problems(read_applicants, save_csv(tmp_path / "a.csv", [["Title"], *rows]), policy(region=MEMBERS))
    assert [(p.code, p.file, p.row, p.column, p.value, p.suggestion) for p in found] == [
        ("blank_merit", "a.csv", 3, "grade", "", None),
        ("out_of_range", "a.csv", 4, "grade", "285", None),
        ("not_a_number", "a.csv", 5, "grade", "vingt", None),
        ("unknown_group", "a.csv", 5, "region", "Montreall", "Montreal"),
        ("repeated_id", "a.csv", 6, "id", "003", None),
    ]
    assert found[-1].details == {"first": 3}


def test_both_files_problems_come_together():
    found = places(read_round, frame(changed(id_2="")), frame(changed(decision_3="Declined")), policy())
    assert found == [("unknown_decision", 3, "decision"), ("blank_id", 2, "id")]


def test_a_missing_column_hides_no_other_problem():
    rows = changed(grade_3="x", income_1="incomes")
    missing, other = problems(read_applicants, frame(rows), policy())
    assert (missing.code, missing.column, missing.suggestion, other.row) == ("column_missing", "income", "incomes", 3)
    assert places(read_applicants, frame(with_column("Grade", [1] * 4)), policy()) == [("column_twice", 1, "grade")]


def test_a_long_list_of_one_problem_is_cut_short():
    found = problems(read_history, frame([HEAD, *[changed(grade_2="x")[1]] * 50]), policy())
    assert len(found) == 21 and (found[-1].code, found[-1].details["n"]) == ("and_more", 30)


def test_blanks_that_block_nothing():
    cohort = read_applicants(
        frame(changed(region_3="", income_3="n/a", programme_3=" ", decision_3="Pending")), policy()
    )
    assert cohort.groups["region"].cat.categories.tolist() == ["Montréal", "Côte-Nord", NOT_STATED]
    assert cohort.values.iloc[0].isna().tolist() == [False, True, True]
    assert cohort.active.all() and "decision" not in cohort.facts


def test_a_history_may_lack_values_and_repeat_ids():
    history = read_history(frame(changed(grade_3="", id_5="001", decision_4="")), policy())
    assert history.values["grade"].isna().sum() == 1
    assert history.facts["standing"].tolist() == ["active", "active", "active", "ignored"]
    assert len(read_history(frame([row[1:] for row in ROWS]), policy())) == 4


def test_a_list_that_marks_only_winners():
    rows = frame(changed(decision_3="", decision_5=""))
    assert places(read_history, rows, policy()) == [("blank_refusals", None, "decision")]
    assert content(read_history(rows, policy(applicants='refused = [""]'))) == EXPECTED


def test_decisions_follow_the_policys_lists():
    lists = 'awarded = ["Offered"]\nrefused = ["No"]\nalternate = ["Waitlist"]\nignored = ["Test"]'
    rows = changed(decision_3="offered", decision_5="WAITLIST", decision_2="no", decision_4="Test")
    facts = read_history(frame(rows), policy(applicants=lists)).facts
    assert facts["decision"].tolist() == [1, 0, 0, -1] and facts["alternate"].tolist() == [False, True, False, False]
    assert read_history(frame(), policy(applicants="awarded = 0\nrefused = 1")).awarded.tolist() == [
        True,
        True,
        False,
        False,
    ]
    assert {code for code, *_ in places(read_history, frame(), policy(applicants="awarded = 0"))} == {
        "unknown_decision"
    }


def test_a_committee_must_have_decided_everyone():
    committee = policy(top='decided_by = "committee"')
    assert content(read_applicants(frame(), committee)) == EXPECTED
    assert places(read_applicants, frame(changed(decision_2="")), committee) == [("blank_decision", 2, "decision")]


def test_those_out_of_the_competition_need_no_values():
    rows = with_column(
        "status", ["Sent", "late", "Sent", ""], changed(grade_3="", grade_4="?!", decision_4="Withdrawn")
    )
    standing = read_applicants(frame(rows), policy(applicants=STATUS)).facts["standing"]
    assert standing.tolist() == ["ineligible", "active", "active", "withdrawn"]
    found = problems(read_applicants, frame(changed(rows, status_2="Withdrwan")), policy(applicants=STATUS))
    assert [(p.code, p.suggestion) for p in found] == [("unknown_status", "Withdrawn")]
    assert places(read_applicants, frame(), policy(applicants=STATUS)) == [("column_missing", None, "status")]


def test_conditions_include_their_limits():
    cohort = read_applicants(frame(), policy("[eligibility.grade]\nmin = 70.25\nmax = 85.5"))
    assert cohort.facts["standing"].tolist() == ["active", "ineligible", "active", "ineligible"]


def test_a_slip_makes_nobody_ineligible():
    graded = policy("[eligibility.grade]\nmin = 60")
    assert places(read_applicants, frame(changed(grade_2=-85)), graded) == [("out_of_range", 2, "grade")]
    ranged = policy("[eligibility.income]\nmin = 2000\nrange = [1000, 2000000]")
    assert places(read_applicants, frame(), ranged) == [("out_of_range", 4, "income")]
    loads = with_column("load", ["Full time", "Part time", "Ful time", ""])
    allowed = '[eligibility.load]\nallowed = ["Full time"]\n'
    assert places(read_applicants, frame(loads), policy(allowed)) == [
        ("doubtful_condition", 4, "load"),
        ("blank_condition", 5, "load"),
    ]
    mended = frame(changed(loads, load_4="FT", load_5="full time"))
    assert read_applicants(mended, policy(allowed)).active.tolist() == [False, True, True, False]
    assert places(read_applicants, mended, policy(allowed + 'excluded = ["Part time"]')) == [
        ("doubtful_condition", 4, "load")
    ]


def test_every_merit_value_must_have_points():
    rows = frame(with_column("need", ["High", "low", "Hgh", "Low"]))
    for extra in (
        "points = { High = 2, Low = 0 }",
        'kind = "category"\n[rule.weights]\ngrade = 1\nneed = { High = 2, Low = 0 }',
    ):
        assert places(read_applicants, rows, policy("[merit.need]\n" + extra)) == [("no_points", 4, "need")]


def test_only_a_cap_rescues_a_logged_zero():
    rows, logged = frame(changed(grade_2=0)), 'transform = "log"\nbetter = "lower"'
    assert places(read_applicants, rows, policy(grade=logged)) == [("not_positive", 2, "grade")]
    assert read_applicants(rows, policy(grade=logged + "\ncap = 10")).values["grade"][2] == 0


def test_pools_and_amounts():
    budget = policy('[budget]\npool = "programme"\nplaces = { GENIE = 1, NA = 1, Arts = 0 }\namount_column = "asked"')
    rows = with_column("asked", ["1 000 $", 500, 0, 250.5])
    facts = read_applicants(frame(rows), budget).facts
    assert facts["pool"].tolist() == ["NA", "GENIE", "GENIE", "Arts"] and facts["amount"].tolist() == [
        500,
        250.5,
        1000,
        0,
    ]
    spoilt = changed(rows, programme_2="Law", programme_3="", asked_4="", asked_5=-1)
    codes = [code for code, *_ in places(read_applicants, frame(spoilt), budget)]
    assert codes == ["unknown_pool", "blank_pool", "blank_amount", "negative_amount"]


def test_readers_are_averaged():
    panel = policy('[merit.panel]\nreaders = ["r1", "r2"]\nrange = [0, 10]\n[scores]\nfewest = 1\nzero = "score"')
    rows = with_column("r2", [8, "", "7,5", 0.0001], with_column("r1", [7, 9, "n/a", 0]))
    assert read_applicants(frame(rows), panel).values["panel"].tolist() == [9, 0.0001, 7.5, 7.5]
    spoilt = changed(rows, r1_3="", r2_2=80)
    assert places(read_applicants, frame(spoilt), panel) == [("out_of_range", 2, "r2"), ("no_reader", 3, "r1")]
    assert read_history(frame(with_column("panel", [1, 2, 3, 4])), panel).values["panel"].tolist() == [2, 4, 1, 3]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.integers(0, 10**6), min_size=4, max_size=4), min_size=1, max_size=8))
def test_means_are_rounded_as_fractions_would_be(rows):
    file, reader = np.indices((len(rows), 4)).reshape(2, -1)
    reviews = Reviews.of(file, pd.Categorical(reader.astype(str)), np.ravel(rows) / 10**4, None, numbered=True)
    means = reviews.means(len(rows))
    assert means.tolist() == [int(Fraction(sum(row), 4) + Fraction(1, 2)) / 10**4 for row in rows]


def test_both_files_share_spellings_and_references():
    applicants = changed(
        region_2="COTE-NORD", region_3="cote-nord", region_4="Cote - Nord", programme_2="genie", programme_4="Law"
    )
    current, past = read_round(frame(applicants), frame(), policy())
    for cohort in (current, past):
        assert cohort.groups["region"].cat.categories.tolist() == ["Montréal", "Côte-Nord"]
    assert current.values["programme"].cat.categories.tolist() == ["Génie", "Law", "NA"]
    assert content(past) == EXPECTED


def test_the_policys_reference_comes_first():
    groups = read_history(frame(), policy(region='reference = "Cote-Nord"')).groups
    assert groups["region"].cat.categories.tolist() == ["Cote-Nord", "Montréal"]
    (problem,) = problems(read_history, frame(), policy(region='reference = "Cote-Nrd"'))
    assert (problem.code, problem.suggestion) == ("reference_missing", "Côte-Nord")


def test_a_history_in_a_file_per_year(tmp_path):
    graduated = policy('[outcome]\ncolumn = "graduated"')
    first = save_csv(tmp_path / "2024.csv", with_column("graduated", ["oui", "non"], ROWS[:3]), "cp1252", delimiter=";")
    second = save_csv(tmp_path / "2025.csv", [row[::-1] for row in (HEAD, *BODY[2:])])
    history = read_history([second, first], graduated)
    assert content(history) == EXPECTED and history.facts["outcome"].tolist() == [0, -1, 1, -1]
    assert history.facts["round"].tolist() == ["2024.csv", "2025.csv"] * 2
    assert places(read_history, [first, first], graduated) == [("file_twice", None, None)]
    assert places(read_history, second, graduated) == [("column_missing", None, "graduated")]


def test_names_and_languages_stay_as_written():
    rows = with_column("first", ["=1+1", "<img src=x>", "../x", ""], with_column("last", "ABCD"))
    rows = with_column("lang", ["Français", "EN-ca", "Anglais", "Español"], rows)
    cohort = read_applicants(
        frame(rows), policy(applicants='name = ["first", "last"]\nlanguage = "lang"\nemail = "mail"')
    )
    assert cohort.facts["name"].tolist() == ["<img src=x> B", "D", "=1+1 A", "../x C"]
    assert cohort.facts["language"].tolist() == ["en", "", "fr", "en"] and "email" not in cohort.facts


ROW = st.tuples(
    st.sampled_from(["1", "2", "é"]),
    st.sampled_from(["Nord", "NORD", "nord", "Sud", "sud", ""]),
    st.sampled_from(["1", "2,5", ""]),
    st.just("3"),
    st.sampled_from(["A", "a", "B", ""]),
    st.sampled_from(["1", "non"]),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(ROW, min_size=1, max_size=12), st.randoms(), st.booleans())
def test_row_order_changes_nothing(rows, random, with_ids):
    shuffled = random.sample(rows, len(rows))
    one, other = (
        read_history(frame([HEAD, *body]).iloc[:, 0 if with_ids else 1 :], policy()) for body in (rows, shuffled)
    )
    pd.testing.assert_frame_equal(one.values, other.values)
    pd.testing.assert_frame_equal(one.groups, other.groups)
    pd.testing.assert_frame_equal(one.facts.drop(columns="row"), other.facts.drop(columns="row"))


@pytest.mark.parametrize("read", [read_history, read_applicants])
def test_an_empty_data_frame_is_refused(read):
    assert places(read, frame([HEAD]), policy()) == [("no_rows", None, None)]


@pytest.mark.parametrize(
    ("french", "english"), [("Française", "Anglaise"), ("En français", "En anglais"), ("Francophone", "Anglophone")]
)
def test_a_language_is_read_as_a_form_words_it(french, english):
    rows = with_column("lang", [french, english, french, english])
    cohort = read_applicants(frame(rows), policy(applicants='language = "lang"'))
    assert cohort.facts.sort_values("row")["language"].tolist() == ["fr", "en", "fr", "en"]


def test_a_placeholder_for_a_person_links_nobody():
    settings = Policy.model_validate({"name": "Test", "applicants": {"decision": "won", "person": "who"}})
    history = read_history(pd.DataFrame({"who": ["N/A", "000", "-", "100"], "won": [1, 0, 1, 0]}), settings)
    assert sorted(history.facts["person"]) == ["", "", "", "100"]


@pytest.mark.parametrize(
    ("name", "attached"),
    [
        ("fellowship", {"scores": "reviews.csv", "conflicts": "conflicts.csv"}),
        ("community", {"scores": "reviews.csv", "funds": "funds.csv"}),
        ("foundation", {}),
    ],
)
def test_an_export_with_no_applicant_is_one_problem_whatever_comes_with_it(name, attached):
    headings = pd.read_csv(SAMPLES / name / "applicants.csv", nrows=0)
    files = Attached(**{role: SAMPLES / name / file for role, file in attached.items()})
    under = load_policy(ROOT / "policies" / f"{name}.toml")
    assert places(read_applicants, headings, under, files) == [("no_rows", None, None)]
