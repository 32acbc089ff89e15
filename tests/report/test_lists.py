import csv
import io

import openpyxl
import pandas as pd

import scholarship_audit
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.report.workbooks.csv_lists import awards_csv
from scholarship_audit.report.workbooks.lists import awards_workbook, second_reading_workbook

POLICY = """
name = "Test"
language = "fr"
decided_by = "committee"
[applicants]
id = "id"
name = "name"
decision = "said"
awarded = ["yes"]
refused = ["no"]
alternate = ["wait"]
withdrawn = ["left"]
[merit.grade]
[budget]
money = 1000
amount = 500
"""
NAMES = ["=1+1", "<r><t>x</t></r>", "https://example.org", "007", "{=A1}"]


def committee_round():
    frame = {"id": ["=2+2", "007", "c,d", "'=x", "e"], "name": NAMES, "grade": [9.5, 8, 7, 6, 5]}
    frame["said"] = ["yes", "wait", "yes", "no", "left"]
    return scholarship_audit.run(pd.DataFrame(frame), policy=parse_policy(POLICY))


def test_awards_csv_is_the_same_in_every_language_and_holds_no_formula():
    rows = list(csv.reader(io.StringIO(awards_csv(committee_round().ranked()).decode())))
    assert [row[:5] for row in rows] == [
        ["id", "rank", "score", "awarded", "status"],
        ["'=2+2", "1", "9.5", "1", "awarded"],
        ["007", "2", "8", "0", "alternate"],
        ["c,d", "3", "7", "1", "awarded"],
        ["''=x", "4", "6", "0", "refused"],
        ["e", "", "", "0", "withdrawn"],
    ]


def test_the_workbook_lists_everyone_with_text_as_text():
    results = committee_round()
    content = awards_workbook(
        results.document, results.applicants, results.ranked(), labels_of(results.document.policy)
    )
    book = openpyxl.load_workbook(io.BytesIO(content))
    rows = {sheet.title: list(sheet.iter_rows(min_row=5, values_only=True)) for sheet in book}
    assert rows["Bourses"] == [(1, "=2+2", NAMES[0], 500, 9.5, 9.5), (3, "c,d", NAMES[2], 500, 7, 7)]
    assert rows["Liste d’attente"][0][1:3] == ("007", NAMES[1])
    assert rows["Hors concours"][0][:2] == ("e", NAMES[4])
    assert [row[1] for row in rows["À relire"]] == ["007", "c,d"]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


def test_the_second_reading_lists_those_whom_the_report_counts(decided):
    history, _, results = decided
    content = second_reading_workbook(results.affected, labels_of(results.document.policy))
    listed = pd.read_excel(io.BytesIO(content), header=3, engine="calamine")
    assert len(listed) == results.table("affected")["refused"].sum() > 0
    assert not history.frame.set_index("id")["awarded"][listed["Id"]].any()
    assert listed["Merit score"].is_monotonic_decreasing
