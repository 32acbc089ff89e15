"""Files as unusual programs save them."""

import re
import zipfile

import pytest

from scholarship_audit.intake.read import read_history
from scholarship_audit.tables.table import read_table
from tests.tables.saving import BODY, EXPECTED, HEAD, changed, content, places, policy, save_book, save_csv
from tests.tables.test_workbook import SHEET, rewrite

PERCENTAGES = [HEAD, *([i, r, (g / 100, "0.0%"), *rest] for i, r, g, *rest in BODY)]


def repack(path, change):
    """The archive with each part's name and content changed."""
    with zipfile.ZipFile(path) as archive:
        parts = [change(name, archive.read(name)) for name in archive.namelist()]
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in parts:
            archive.writestr(name, data)
    return path


def moved(old, new):
    return lambda name, data: (name.replace(old, new), data.replace(old.encode(), new.encode()))


@pytest.mark.parametrize(
    "change",
    [
        moved("xl/", "book/"),
        moved("xl/", ""),
        moved("workbook.xml", "Main.xml"),
        lambda name, data: (name.replace("/", "\\"), data),
    ],
    ids=["folder", "root", "name", "backslashes"],
)
def test_parts_in_other_places(tmp_path, change):
    path = repack(save_book(tmp_path / "a.xlsx", PERCENTAGES), change)
    assert content(read_history(path, policy())) == EXPECTED


def test_a_text_document_is_no_workbook(tmp_path):
    path = rewrite(save_book(tmp_path / "a.xlsx"), "xl/workbook.xml", lambda _: b"<document/>")
    assert places(read_history, path, policy()) == [("file_format", None, None)]


@pytest.mark.parametrize("unplaced", [rb' r="[A-Z]\d+"', rb' r="C\d+"', rb' r="[A-Z]?\d+"'])
def test_percentages_in_cells_without_a_place(tmp_path, unplaced):
    path = rewrite(save_book(tmp_path / "a.xlsx", PERCENTAGES), SHEET, lambda xml: re.sub(unplaced, b"", xml))
    assert content(read_history(path, policy())) == EXPECTED


def test_a_hidden_ods_sheet_comes_second(tmp_path):
    style = (
        b'<office:automatic-styles><s:style xmlns:s="urn:oasis:names:tc:opendocument:xmlns:style:1.0" s:name="ta2">'
        b'<s:table-properties table:display="false"/></s:style></office:automatic-styles><office:body>'
    )

    def hide(xml):
        return xml.replace(b"<office:body>", style).replace(b'name="Old"', b'name="Old" table:style-name="ta2"')

    path = rewrite(save_book(tmp_path / "a.ods", Old=changed(grade_2=1)), "content.xml", hide)
    assert content(read_history(path, policy())) == EXPECTED
    assert [read_table(path, sheet=name).hidden for name in ("Old", "Data")] == [True, False]


@pytest.mark.parametrize("letter", "çèêÅù")
def test_a_macintosh_file_that_cannot_be_windows(tmp_path, letter):
    path = save_csv(tmp_path / "a.csv", [["id", "x"], [1, "Montréal"], [2, letter]], "mac_roman", lineterminator="\r")
    assert read_table(path).column("x").by_row().tolist() == ["Montréal", letter]
