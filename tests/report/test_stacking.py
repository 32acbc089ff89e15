"""A letter that shared a layout must be the letter that a layout of its own gives, to the position of each word."""

import io
import random

import pypdf
import pytest

from scholarship_audit.report.documents import pdf
from scholarship_audit.setup.stationery import TypedStationery
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.stationery import set_stationery
from tests.casework.funded import seal, varied
from tests.record.programmes import ladder, sealed


def placed(path):
    found = []
    reader = pypdf.PdfReader(io.BytesIO(path.read_bytes()))
    for number, page in enumerate(reader.pages):
        page.extract_text(
            visitor_text=lambda text, _, at, *rest, n=number: found.append((n, text, [round(x) for x in at]))
        )
    return [one for one in found if one[1].strip()], reader.trailer["/Size"]


@pytest.fixture
def layouts_if_as_alone(home, monkeypatch):
    """Writes everybody's letters together, then one by one. Gives the number of layouts that the first took."""

    def compare():
        layouts = []
        lay_out = pdf.lay_out
        monkeypatch.setattr(pdf, "lay_out", lambda *given: layouts.append(1) or lay_out(*given))
        shared = {path.name: placed(path) for path in write_notices(home=home).folder.glob("*.pdf")}
        count = len(layouts)
        monkeypatch.setattr("scholarship_audit.report.documents.notices.BATCH", 1)
        assert {path.name: placed(path) for path in write_notices(home=home).folder.glob("*.pdf")} == shared
        assert len(layouts) - count == len(shared) > 0
        return count

    return compare


def test_letters_whose_amounts_all_differ_share_one_layout(home, layouts_if_as_alone):
    sealed(home, ladder(6, asked=range(995, 1001)), budget={"awards": 6, "amount_column": "asked"})
    assert layouts_if_as_alone() == 1


@pytest.mark.parametrize("lines", [0, 26, 29, 45])
def test_names_of_any_length_in_wording_that_ends_anywhere_on_the_page(home, layouts_if_as_alone, lines):
    draw = random.Random(lines)
    names = [f"Name{n} " + "Long " * draw.choice((0, 1, 9, 30)) + "End" for n in range(6)]
    sealed(home, ladder(6, name=names), budget={"awards": 6, "amount": 900})
    text = "Line\n" * lines + "\nDear {name}, who has {amount}:\n{name}\nand {id}.\n\nYours,"
    set_stationery(TypedStationery(signer="The Registrar", wording={"awarded": {"en": text}}), home=home)
    layouts = layouts_if_as_alone()
    assert lines not in (0, 45) or layouts < len(names)


def test_letters_about_many_funds(home, layouts_if_as_alone):
    seal(home, varied())
    set_stationery(TypedStationery(wording={"awarded": {"en": "Dear {name}: {amount}"}}), home=home)
    assert layouts_if_as_alone() < 8
