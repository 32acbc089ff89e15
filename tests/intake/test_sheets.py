"""A round's applicants on several sheets."""

from decimal import Decimal

import openpyxl
import pytest

import scholarship_audit
from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.cautions import listen
from scholarship_audit.errors import InputError
from scholarship_audit.intake.doubles import likely_doubles
from scholarship_audit.intake.read import examine, read_applicants
from scholarship_audit.intake.summary import content_digest
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.rule import Criterion, Rule
from scholarship_audit.report.sentences.file_notes import double_notes
from scholarship_audit.tables.table import read_table
from scholarship_audit.wording.words import Words
from tests.intake.test_scores import SCORE
from tests.tables.saving import BODY, HEAD, ROWS, changed, policy, problems, save_book, save_csv

BOTH = '[file]\nsheets = ["A", "B"]\n'


@pytest.fixture
def book(tmp_path):
    return lambda **sheets: save_book(tmp_path / "a.xlsx", None, **sheets)


def found(path, under):
    return [(one.code, one.file, one.row, one.column) for one in problems(read_applicants, path, under)]


@pytest.mark.parametrize("cut", [1, 2, 3])
def test_sheets_read_as_one_file(tmp_path, book, cut):
    path = book(B=[row[::-1] for row in (HEAD, *BODY[cut:])], A=[["Title"], HEAD, *BODY[:cut]])
    cohort = read_applicants(path, policy(BOTH))
    assert content_digest(cohort) == content_digest(read_applicants(save_csv(tmp_path / "a.csv"), policy()))
    assert [(source.file, source.rows) for source in cohort.sources] == [("a.xlsx (A)", cut), ("a.xlsx (B)", 4 - cut)]
    assert (cohort.facts["sheet"] == "A").sum() == cut


def test_reviews_follow_their_applicants(book):
    path = book(A=[["id", "one", "two"], ["z", 1, 2]], B=[["id", "Second", "one"], ["a", 4, 3]])
    under = parse_policy(SCORE + 'readers = ["one", "two"]\n[headings]\ntwo = "Second"\n' + BOTH)
    assert read_applicants(path, under).reviews["score"].total.tolist() == [3, 4, 1, 2]
    cohort, wrong = examine([read_table(path, sheet=name) for name in "AB"], under, "applicants")
    assert (cohort.values["score"].tolist(), wrong) == ([3.5, 1.5], [])


def test_repeats_name_both_sheets_and_rows(book):
    head = ["id", "score", "code"]
    path = book(A=[head, ["a", 1, 7], ["b", 1, 8]], B=[head, ["A", 1, 9], ["c", 1, 8], ["d", 1, 5], ["d", 1, 6]])
    under = parse_policy(SCORE.replace("[merit", 'person = "code"\n[merit') + BOTH)
    assert [(one.code, one.file, one.row, one.details) for one in problems(read_applicants, path, under)] == [
        ("id_on_two_sheets", "a.xlsx (B)", 2, {"first": 2, "sheet": "A"}),
        ("person_on_two_sheets", "a.xlsx (B)", 3, {"first": 3, "sheet": "A"}),
        ("repeated_id", "a.xlsx (B)", 5, {"first": 4}),
    ]


def test_a_value_stands_apart_from_all_the_sheets(book):
    path = book(A=[["id", "score"], *([i, 2.5 + i / 10] for i in range(15))], B=[["id", "SCORE"], ["x", 78]])
    assert found(path, parse_policy(SCORE + BOTH)) == [("stands_apart", "a.xlsx (B)", 2, "SCORE")]


def test_a_column_that_one_sheet_lacks_is_one_problem(book):
    path = book(A=ROWS[:3], B=changed([HEAD, *BODY[2:]], grade_1="mark"))
    assert found(path, policy(BOTH)) == [("column_missing", "a.xlsx (B)", None, "grade")]


def test_a_lone_sheet_is_all_of_them_unless_it_is_one_of_them(tmp_path, book):
    assert len(read_applicants(book(All=ROWS), policy(BOTH))) == 4
    assert len(read_applicants(save_csv(tmp_path / "a.csv"), policy(BOTH))) == 4
    assert [(one.code, one.value) for one in problems(read_applicants, book(A=ROWS), policy(BOTH))] == [
        ("sheet_missing", "B")
    ]


def test_a_sheet_with_a_renamed_column_is_not_passed_over(book):
    path = book(Old=ROWS, New=changed(grade_1="Cumulative GPA"), Lists=[["region"], ["Laval"]])
    assert [(one.code, one.value) for one in problems(read_applicants, path, policy())] == [("sheet_unsure", "New")]


def test_a_sheet_left_out_by_choice_or_hidden_is_a_caution(book):
    path = book(Old=ROWS, New=ROWS, Past=ROWS)
    heard = listen()
    read_applicants(path, policy('[file]\nsheet = "Old"\nhistory_sheets = "Past"'))
    saved = openpyxl.load_workbook(path)
    saved["New"].sheet_state = saved["Past"].sheet_state = "hidden"
    saved.save(path)
    read_applicants(path, policy())
    assert [one.problem.value for one in heard] == ["New", "New", "Past"]


def test_likely_doubles_name_their_sheets(book):
    head = ["id", "score", "name"]
    path = book(A=[head, ["x", 1, "Bo Li"], ["z", 1, "Ann Roy"]], B=[head, ["a", 1, "Roy, Ann"]])
    doubles = likely_doubles(
        read_applicants(path, parse_policy(SCORE.replace("[merit", 'name = "name"\n[merit') + BOTH))
    )
    assert double_notes(doubles, Words("en"))[1] == "The same name is in row 3 of sheet “A” and row 2 of sheet “B”."
    assert "à la ligne 2 de la feuille" in double_notes(doubles, Words("fr"))[1]


def test_an_ignored_row_names_its_sheet(book):
    head = ["id", "score", "won"]
    path = book(A=[head, ["z", 1, 1]], B=[head, ["a", 1, 0], ["b", 2, "test"]])
    text = SCORE.replace("[merit", 'ignored = ["test"]\n[merit') + "[budget]\nawards = 1\n" + BOTH
    with pytest.raises(InputError) as caught:
        scholarship_audit.run(path, policy=parse_policy('decided_by = "committee"\n' + text))
    assert [(one.code, one.file, one.row) for one in caught.value.problems] == [("ignored_in_round", "a.xlsx (B)", 3)]


def test_a_level_without_points_names_its_sheet(book):
    path = book(A=[["id", "score"], ["z", "old"]], B=[["id", "score"], ["a", "old"], ["b", "new"]])
    under = parse_policy(SCORE + 'kind = "category"\n[budget]\nawards = 1\n' + BOTH)
    rule = Rule((Criterion.of("score", under.merit["score"], {"old": Decimal(1)}),), "learned")
    with pytest.raises(InputError) as caught:
        allocate(read_applicants(path, under), Fund.of(under, rule, TERMS), under, "2027")
    assert [(one.code, one.file, one.row) for one in caught.value.problems] == [("no_points", "a.xlsx (B)", 3)]
