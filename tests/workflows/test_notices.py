import datetime
import io

import openpyxl
import pypdf
import pytest

from scholarship_audit.record import store
from scholarship_audit.record.access import current_of
from scholarship_audit.record.rounds import get_round
from scholarship_audit.serial import dumped
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.sending import record_sending
from tests.record.programmes import contents, draft, ladder, sealed

WHO = {
    "id": "id",
    "name": "name",
    "language": "tongue",
    "status": "state",
    "withdrawn": ["gone"],
    "ineligible": ["out"],
}


def sheet_rows(path):
    head, *rows = openpyxl.load_workbook(path).active.iter_rows()
    return [{title.value: cell for title, cell in zip(head, row, strict=True)} for row in rows]


def test_each_notice_is_true_of_its_applicant_and_in_their_language(home, clock, pdf_text):
    frame = ladder(tongue=["en", "fr"] * 6, state=[""] * 8 + ["out", "gone", "", ""])
    budget = {"awards": 4, "amount": 1500, "alternates": 2}
    sealed(home, frame, applicants=WHO, budget=budget, eligibility={"grade": {"min": 71}})
    done = write_notices(home=home)
    text = {path.stem: pdf_text(path.read_bytes()) for path in done.folder.glob("*.pdf")}
    assert done.letters == len(text) == 11 and "ID-10" not in text
    for applicant, words in {
        "ID-01": ("an award of $1,500", "exclusively on automated", "section 12.1", "March 2, 2030"),
        "ID-02": ("une bourse de 1 500 $", "traitement automatisé", "2 mars 2030"),
        "ID-05": ("on the waiting list",),
        "ID-07": ("cannot offer you an award in this round", "office@example.org"),
        "ID-09": ("already marked as ineligible",),
        "ID-11": ("not eligible", "conditions of eligibility"),
    }.items():
        assert [part for part in words if part not in text[applicant]] == []
    assert "automated" not in text["ID-09"] and "12.1" not in text["ID-09"]
    assert explain("ID-07", home=home).deadline == done.deadline == datetime.date(2030, 3, 2)


def test_a_committee_notice_does_not_claim_automation(home, pdf_text):
    frame = ladder(decision=[1, 0] * 6)
    sealed(home, frame, decided_by="committee", applicants={"id": "id", "decision": "decision"}, budget={"awards": 6})
    text = pdf_text((write_notices(home=home, only=["ID-02"]).folder / "ID-02.pdf").read_bytes())
    assert "people on the committee" in text and "automated" not in text


@pytest.mark.parametrize("in_parallel", [False, True])
def test_letters_that_share_a_layout_hold_no_trace_of_each_other(home, pdf_text, monkeypatch, in_parallel):
    monkeypatch.setattr("scholarship_audit.report.documents.notices.WORTH_SHARING", 0 if in_parallel else 1000)
    names = [f"Candidate {letter * 3}" for letter in "ABCDEFGHÇÉØ"] + ["Very long " * 30 + "name"]
    sealed(home, ladder(name=names))
    done = write_notices(home=home)
    for number, name in enumerate(names, 1):
        content = (done.folder / f"ID-{number:02}.pdf").read_bytes()
        text = pdf_text(content)
        assert [one for one in names if one in text] == [name] and text.count("ID-") == 1
    # A letter from a batch has as many objects, tags included, as the same letter laid out alone.
    alone = (write_notices(home=home, only=["ID-09"]).folder / "ID-09.pdf").read_bytes()
    shared = (done.folder / "ID-09.pdf").read_bytes()
    assert len({pypdf.PdfReader(io.BytesIO(content)).trailer["/Size"] for content in (alone, shared)}) == 1
    assert pdf_text(alone) == pdf_text(shared)


def test_any_id_gets_a_file_of_its_own_and_stays_text_in_the_sheet(home):
    ids = ["../up", "a/b", "a:b", "CON", "=1+1", "007"]
    sealed(home, ladder(6, id=ids))
    done = write_notices(home=home)
    rows = sheet_rows(done.sheet)
    assert sorted(row["Id"].value for row in rows) == sorted(ids) and {row["Id"].data_type for row in rows} == {"s"}
    assert {row["Letter"].value for row in rows} == {path.name for path in (home / "r1" / "notices").glob("*.pdf")}
    assert len({row["Letter"].value for row in rows} - {"CON.pdf"}) == 6
    assert all("You have the right" in row["Message"].value for row in rows)


def test_notices_are_written_again_after_a_change_and_sent_ones_are_kept(home, clock, refused):
    def sent():
        with store.reading(home) as record:
            return dumped(current_of(record, get_round(record)))["notices"]["sent"]

    sealed(home)
    write_notices(home=home)
    decline("ID-01", home=home)
    first = write_notices(home=home)
    assert not (first.folder / "ID-01.pdf").exists() and sent() is None
    with refused("date_out_of_time"):
        record_sending(datetime.date(2030, 2, 1), home=home)
    clock("2030-02-10")
    assert record_sending(datetime.date(2030, 2, 3), home=home).days_left == 27 and sent() == "2030-02-03"
    as_sent = contents(first.folder)
    decline("ID-02", home=home)
    assert explain("ID-06", home=home).deadline is None
    clock("2030-02-15")
    assert write_notices(home=home, only=["ID-06"]).deadline == explain("ID-06", home=home).deadline
    record_sending(datetime.date(2030, 2, 15), home=home)
    clock("2030-02-20")
    deadlines = {
        row["Id"].value: row["Appeal deadline"].value
        for row in sheet_rows(write_notices(home=home, everybody=True).sheet)
    }
    assert (deadlines["ID-12"], deadlines["ID-06"]) == ("2030-03-02", "2030-03-17")
    assert contents(first.folder) == as_sent


def test_a_draft_has_no_notices(home, refused):
    draft(home)
    with refused("round_not_sealed"):
        write_notices(home=home)
    sealed(home)
    draft(home, name="r2")
    assert write_notices(home=home, letters=False).round == "r1"
