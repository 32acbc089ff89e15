"""awards.csv holds no formula, whichever character the spreadsheet that opens it takes for the separator."""

import csv
import io
import re

import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scholarship_audit.report.workbooks.csv_lists import CSV_COLUMNS, awards_csv

texts = st.text("aZ1 ;,|\t\r\n\"'=+-@", max_size=8)


def cells(applicant, pool, separator):
    row = dict.fromkeys(CSV_COLUMNS, 1) | {"id": applicant, "pool": pool}
    written = awards_csv(pd.DataFrame([row])).decode()
    return list(csv.reader(io.StringIO(written, newline=""), delimiter=separator))[1:]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts, texts)
@example("A;=1+1;", "Arts\n=1+1")
@example("A\t@SUM(1)", 'Arts;"=1+1"')
def test_no_cell_is_a_formula_and_the_text_can_be_had_back(applicant, pool):
    for separator in ",;\t|":
        found = [cell.lstrip(" ") for row in cells(applicant, pool, separator) for cell in row]
        assert [cell for cell in found if cell.startswith(tuple("=+-@"))] == []
    (row,) = cells(applicant, pool, ",")
    unmarked = [re.sub(r"""(?:^|(?<=[;|\t\r\n]))'(?=['" ]*[=+\-@\t\r])""", "", cell) for cell in row]
    assert (unmarked[0], unmarked[5]) == (applicant, pool)


def test_ordinary_text_is_left_alone():
    (row,) = cells("2027-001;b", "Arts - Science, 1+", ",")
    assert (row[0], row[5]) == ("2027-001;b", "Arts - Science, 1+")
