"""A sealed round's applicants, met again in another file."""

import pytest

from scholarship_audit.intake.read import read_applicants
from scholarship_audit.record.repeats import already_sealed
from tests.record.programmes import ladder, policy, sealed

NAMES_A_SHEET = policy(file={"sheet": "2030"})


@pytest.mark.parametrize("name", ["export.csv", "export.xls", "export"])
def test_a_text_file_has_no_newer_sheet_whatever_its_name(home, tmp_path, name):
    sealed(home)
    ladder().to_csv(tmp_path / name, index=False)
    assert already_sealed(home, read_applicants(tmp_path / name, NAMES_A_SHEET), NAMES_A_SHEET) == "r1"


@pytest.mark.parametrize("name", ["export.xlsx", "export.csv"])
def test_a_new_workbooks_sealed_sheet_is_refused_whatever_its_name(home, tmp_path, refused, name):
    sealed(home)
    ladder().to_excel(tmp_path / "book.xlsx", sheet_name="2030", index=False)
    applicants = read_applicants((tmp_path / "book.xlsx").rename(tmp_path / name), NAMES_A_SHEET)
    with refused("sheet_already_sealed"):
        already_sealed(home, applicants, NAMES_A_SHEET)
