"""A survey's export reads as the clean file does."""

import pytest

from scholarship_audit.intake.read import read_applicants, read_history
from scholarship_audit.tables.table import read_table
from tests.tables.saving import BODY, EXPECTED, HEAD, content, places, policy, save_book, save_csv

CODES = ["ResponseId", "Q1", "Q2", "Q3", "Q4", "Q5"]
QUESTIONS = ["Response ID", "Your region?", "Your grade?", "Your income?", "Programme", "Decision"]
IMPORT_IDS = [f'{{"ImportId":"QID{n}","timeZone":"Z"}}' for n in range(6)]
MONKEY = [
    ["Respondent ID", "region", "grade", "About you", "", "decision"],
    ["", "Response", "Open-Ended Response", "income", "programme", "Response"],
]


@pytest.fixture(params=[".csv", ".xlsx", ".ods"])
def save(request, tmp_path):
    return lambda rows: (save_csv if request.param == ".csv" else save_book)(tmp_path / f"a{request.param}", rows)


def going_by(names):
    return policy("[headings]\n" + "".join(f'{own} = "{name}"\n' for own, name in zip(HEAD, names, strict=True)))


@pytest.mark.parametrize("names", [CODES, QUESTIONS])
@pytest.mark.parametrize("top", [[CODES, QUESTIONS], [CODES, QUESTIONS, IMPORT_IDS], [["Export"], CODES, QUESTIONS]])
def test_qualtrics_by_code_or_question(save, top, names):
    path = save([*top, *BODY])
    cohort = read_history(path, going_by(names))
    assert content(cohort) == EXPECTED
    assert cohort.facts["row"].min() == len(top) + 1
    assert read_table(path).header == tuple(QUESTIONS)


def test_qualtrics_with_a_row_or_its_own_columns_deleted(save):
    assert content(read_history(save([CODES, IMPORT_IDS, *BODY]), going_by(CODES))) == EXPECTED
    table = read_table(save([row[1:] for row in (CODES, QUESTIONS, *BODY)]))
    assert (len(table), table.header_row, table.skipped) == (4, 1, (2,))


def test_one_export_under_another(save):
    top = [CODES, QUESTIONS, IMPORT_IDS]
    assert content(read_history(save([*top, *BODY[:2], *top, *BODY[2:]]), going_by(CODES))) == EXPECTED


def test_a_question_asked_twice_goes_by_its_codes(save):
    table = read_table(
        save([["ResponseId", "Q1_1", "Q11", "Q2"], ["Response ID", "Age", "Why?", "Why?"], list("abcd")])
    )
    assert table.header == ("Response ID", "Age", "Q11", "Q2")
    assert [table.places(name) for name in ("Q1_1", "Q11", "why?")] == [[1], [2], [2, 3]]


def test_survey_monkey(save):
    path = save([*MONKEY, *BODY])
    assert content(read_history(path, policy('[headings]\nid = "Respondent ID"'))) == EXPECTED
    assert read_table(path).header[2:5] == ("grade", "About you - income", "About you - programme")


def test_choices_have_distinct_names_however_few_the_questions(save):
    top = [["Respondent ID", "Now", "", "", "Before", "", ""], ["", *["Rural", "Veteran", "Other"] * 2]]
    table = read_table(save([*top, ["11", "Rural", "Veteran", "x", "", "", "y"]]))
    assert len(table) == 1 and len(set(table.header)) == 7
    assert (table.places("Before - Rural"), table.places("Rural")) == ([4], [1, 4])


@pytest.mark.parametrize(
    "rows",
    [
        [["ResponseId", "Q1", "Q2"], ["R_1", "Why not?", "x"]],
        [["id", "Q1", "Q2", "Q3"], ["A", "Why not?", "Who knows?", 3.5]],
        [["Respondent ID", "Gender", "GPA"], ["", "Woman", "pending"]],
        [["Respondent ID", "GPA", "Which?", ""], ["", 3.5, "Rural", "Veteran"]],
        [["id", "status", "note"], ["A", "Response", ""]],
    ],
)
def test_a_first_applicant_is_never_taken_for_headings(save, rows):
    assert read_table(save(rows), rows[0][:2]).rows.tolist() == [2]


def test_problems_give_the_row_and_the_question(save):
    path = save([CODES, QUESTIONS, IMPORT_IDS, ["9", "Laval", "high", 1, "Law", 0]])
    assert places(read_applicants, path, going_by(CODES)) == [("not_a_number", 4, "Your grade?")]
