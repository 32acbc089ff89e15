"""A formula's error, or its want of a result, is never read as a value."""

import re

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from scholarship_audit.intake.read import read_applicants, read_history
from scholarship_audit.setup.guess import survey
from scholarship_audit.tables.table import read_table
from tests.tables.saving import EXPECTED, ROWS, changed, content, places, policy, save_book, save_csv, with_column
from tests.tables.test_workbook import SHEET, rewrite

ERRORS = ["#N/A", "#n/a", "#N/D", "#REF!", "#VALEUR!", "#DIV/0\xa0!", "#NOM ?", "#SPILL!", "Err:502", "########"]
CONDITION = '[eligibility.programme]\nallowed = ["Génie", "Arts", ""]'


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("column", ["id", "region", "grade", "income", "programme"])
def test_an_error_saved_as_text_is_one_problem(tmp_path, error, column):
    rows = changed(**{f"{column}_2": error})
    for source in (save_csv(tmp_path / "a.csv", rows), pd.DataFrame(rows[1:], columns=rows[0])):
        assert places(read_applicants, source, policy(CONDITION)) == [("error_cell", 2, column)]


@pytest.mark.parametrize("key", ["status", "name", "email", "person", "round"])
def test_an_error_in_any_other_column_that_is_read(tmp_path, key):
    path = save_csv(tmp_path / "a.csv", with_column("x", ["", "#N/A", "#N/A", ""]))
    found = places(read_applicants, path, policy(applicants=f'{key} = "x"'))
    assert found == [("error_cell", 3, "x"), ("error_cell", 4, "x")]


@pytest.mark.parametrize("blank", ["refused", "ignored"])
def test_an_error_is_not_a_blank_decision(tmp_path, blank):
    path = save_csv(tmp_path / "a.csv", changed(decision_3="#N/A"))
    assert places(read_history, path, policy(applicants=f'{blank} = ["", "x"]\nalternate = [0]')) == [
        ("error_cell", 3, "decision")
    ]


def test_an_error_stops_nothing_where_no_value_is_needed(tmp_path):
    rows = with_column("unread", ["#N/A"] * 4, changed(grade_3="#N/A", decision_2="#N/A", id_2="#3"))
    rows.append(["Total", "", "#DIV/0!", "", "", "", ""])
    cohort = read_applicants(save_csv(tmp_path / "a.csv", rows), policy(CONDITION))
    assert cohort.facts["id"][cohort.active].tolist() == ["#3", "002", "004"]


def test_errors_do_not_shape_a_draft():
    table = pd.DataFrame({"GPA": [3.1, 3.5, "#N/A", "#REF!"], "Region": ["North", "North", "#N/A", "South"]})
    assert [(column.kind, column.values) for column in survey(read_table(table)).columns] == [
        ("number", ("3.1", "3.5")),
        ("category", ("North", "South")),
    ]


def with_formula(path, cell, *result):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.write_formula(cell, "=VLOOKUP(A2,Z:Z,1)", None, *result)
    return path


def test_an_error_in_a_workbook(tmp_path):
    assert places(read_applicants, with_formula(tmp_path / "a.xlsx", "E2", "#N/A"), policy(CONDITION)) == [
        ("error_cell", 2, "programme")
    ]


@pytest.mark.parametrize("addressed", [True, False])
def test_a_zero_that_stands_for_no_result(tmp_path, addressed):
    path = with_formula(tmp_path / "a.xlsx", "C3")
    if not addressed:
        rewrite(path, SHEET, lambda xml: re.sub(rb' r="\w+"', b"", xml))
    assert places(read_applicants, path, policy()) == [("uncalculated", 3, "grade")]


def test_a_calculated_result_is_read_even_if_it_is_zero_or_empty(tmp_path):
    assert content(read_history(with_formula(tmp_path / "a.xlsx", "C3", 70.25), policy())) == EXPECTED
    path = with_formula(tmp_path / "a.xlsx", "D3")
    rewrite(path, "xl/workbook.xml", lambda xml: xml.replace(b' fullCalcOnLoad="1"', b""))
    assert read_applicants(path, policy()).values["income"][0] == 0
    rewrite(path, SHEET, lambda xml: xml.replace(b'r="D3"', b'r="D3" t="str"').replace(b"</f><v>0", b"</f><v>"))
    assert read_applicants(path, policy()).values["income"].isna().tolist() == [True, False, False, False]


def test_formulas_with_no_result_beyond_the_last_value(tmp_path):
    book = openpyxl.Workbook()
    for row in [*changed(income_3="=1+1"), [f"=Other!{letter}9" for letter in "ABC"], ["Total", None, "=SUM(C2:C5)"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert places(read_applicants, tmp_path / "a.xlsx", policy()) == [
        ("uncalculated", *place) for place in [(3, "income"), (6, "id"), (6, "region"), (6, "grade")]
    ]


def test_a_formula_with_no_result_in_xls(tmp_path, monkeypatch):
    rows = changed(income_3=xlwt.Formula("1+1"))
    assert places(read_applicants, save_book(tmp_path / "a.xls", rows), policy()) == [("uncalculated", 3, "income")]
    # With the record that LibreOffice adds, the same cell is a formula that gave an empty text.
    monkeypatch.setattr(xlwt.Workbook, "_Workbook__ext_sst_rec", lambda *_: bytes.fromhex("ff00 0200 0800"))
    incomes = read_applicants(save_book(tmp_path / "b.xls", rows), policy()).values["income"]
    assert incomes.isna().tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        (b'table:formula="of:=1+1"/>', "uncalculated"),
        (b'table:formula="of:=1+1" office:value-type="float"/>', "uncalculated"),
        (b'office:value-type="float" office:value="0"><text:p>#N/A</text:p></table:table-cell>', "error_cell"),
    ],
)
def test_a_failed_formula_in_ods(tmp_path, cell, code):
    path = save_book(tmp_path / "a.ods", changed(income_3="HERE"))
    typed = b'office:value-type="string"><text:p>HERE</text:p></table:table-cell>'
    rewrite(path, "content.xml", lambda xml: xml.replace(typed, cell))
    assert places(read_applicants, path, policy()) == [(code, 3, "income")]


def test_a_formulas_text_rules_nobody_out(tmp_path):
    path = save_csv(tmp_path / "a.csv", changed(programme_2="=VLOOKUP(A2,Z:Z,1)"))
    assert places(read_applicants, path, policy(CONDITION)) == [("uncalculated", 2, "programme")]
