"""Access requests, and finding the person who asks."""

import datetime
import json
import sqlite3
from contextlib import closing

import pytest

from scholarship_audit.web.server import open_desk
from scholarship_audit.workflows.explain import explanation_letter, find_applicants
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.put_right import redate, undo
from scholarship_audit.workflows.requests import close_request, list_requests, open_request
from scholarship_audit.workflows.verify import verify
from tests.casework.test_put_right import duty
from tests.record.programmes import draft, ladder, sealed
from tests.web.visiting import Visit

NAMES = ["Søren Dahl", "Lech Wałęsa", "Ayşe Yıldız", "Pat O’Brien", "Đặng Thị", "Иван Петров"]


def test_a_request_is_tracked_from_its_receipt_to_its_answer(home, clock, refused):
    sealed(home, jurisdiction="quebec-public", privacy={"retention_months": 0})
    (opened,) = open_request("ID-09", home=home).requests
    assert (str(opened.due), opened.name) == ("2030-02-20", "Candidate Nº09")
    for code, attempt in [
        ("request_already_open", lambda: open_request("ID-09", home=home)),
        ("request_date", lambda: open_request("ID-10", home=home, received=datetime.date(2003, 1, 31))),
        ("nothing_exported", lambda: close_request("ID-09", home=home)),
        ("no_open_request", lambda: close_request("ID-10", home=home)),
        ("requests_open", lambda: purge("r1", home=home, by="Officer")),
    ]:
        with refused(code):
            attempt()
    clock("2030-02-18")
    assert export_applicant("ID-09", home=home).request
    close_request("ID-09", home=home)
    assert duty(home, "deadlines").state == "evidenced"
    redate("ID-09", home=home, received=datetime.date(2030, 1, 20), reason="It lay in another office")
    assert duty(home, "deadlines").state == "missing"
    for _ in range(2):
        undo("ID-09", home=home, reason="A slip")
    assert list_requests(home=home).requests[0].days_left == 2


def test_the_pdf_beside_the_json_gives_each_readers_score_and_no_readers_name(home, tmp_path, pdf_text):
    frame = ladder(Okafor=[7.5, None] * 6, Tremblay=[9, 4] * 6, Singh=6).iloc[::-1]
    merit = {"grade": {}, "essay": {"readers": ["Okafor", "Tremblay", "Singh"], "range": [0, 10]}}
    sealed(home, frame, merit=merit, rule={"weights": {"grade": 1, "essay": 1}})
    for applicant, scores, words in (("ID-01", [6, 7.5, 9], "6; 7.5; 9"), ("ID-02", [4, 6], "4; 6")):
        data, readable = export_applicant(applicant, home=home, to=tmp_path / "answer.json").paths
        assert json.loads(data.read_bytes())["applications"][0]["held"]["reviews"] == {"essay": scores}
        text = pdf_text(readable.read_bytes())
        assert f"readers’ scores: {words}" in text and "731,00" in text and "Tremblay" not in text
    assert not verify(home=home).faults


def test_the_pdf_never_replaces_a_letter(home, tmp_path, refused):
    sealed(home)
    explanation_letter("ID-01", home=home, to=tmp_path / "ID-01.pdf")
    with refused("file_exists"):
        export_applicant("ID-01", home=home, to=tmp_path / "ID-01.json")
    assert not (tmp_path / "ID-01.json").exists()


@pytest.mark.parametrize("as_first_stored", [False, True])
def test_names_are_found_from_any_keyboard(home, as_first_stored):
    sealed(home, ladder(6, name=NAMES))
    if as_first_stored:
        stored = ["søren dahl", "lech wałesa", "ayse yıldız", "pat o'brien", "đang thi", "иван петров"]
        lines = "".join(f"id-0{n} {name}\n" for n, name in enumerate(stored, 1))
        with closing(sqlite3.connect(home / "record.sqlite")) as db, db:
            db.execute("UPDATE directories SET lines = ?", (lines.encode(),))
    for name, typed in zip(NAMES, ["soren", "walesa", "yildiz", "obrien", "dang", "petrov"], strict=True):
        for text in (typed, name, name.replace("’", "'")):
            assert [hit.decision.name for hit in find_applicants(text, home=home)] == [name]
    assert not verify(home=home).faults


def test_an_answer_is_recorded_with_the_day_on_which_it_was_sent(home, clock, refused):
    sealed(home)
    open_request("ID-09", home=home)
    clock("2030-02-05")
    export_applicant("ID-09", home=home)
    clock("2030-04-01")
    for code, month, day in [("answer_out_of_time", 1, 30), ("answer_out_of_time", 4, 2), ("sent_before_export", 2, 4)]:
        with refused(code):
            close_request("ID-09", home=home, sent=datetime.date(2030, month, day))
    (closed,) = close_request("ID-09", home=home, sent=datetime.date(2030, 2, 6)).requests
    assert str(closed.answered) == "2030-02-06" and duty(home, "deadlines").state == "evidenced"


def test_a_request_cannot_have_come_after_its_answer(home, clock, refused):
    sealed(home)
    export_applicant("ID-09", home=home)
    clock("2030-02-10")
    open_request("ID-09", home=home, received=datetime.date(2030, 1, 30))
    close_request("ID-09", home=home, sent=datetime.date(2030, 1, 31))
    with refused("received_after_answer"):
        redate("ID-09", home=home, received=datetime.date(2030, 2, 5), reason="The stamp")


@pytest.mark.parametrize("at_the_desk", [False, True])
def test_a_request_is_closed_after_the_draft_was_run_again_without_its_applicant(home, clock, at_the_desk):
    draft(home)
    open_request("ID-12", home=home)
    draft(home, ladder(10))
    if at_the_desk:
        with open_desk(home, language="en") as server:
            assert "recorded as answered" in Visit(server).open("appeals").press("answered", {"by": "Officer"}).text
    else:
        close_request("id-12", home=home)
    assert list_requests(home=home).requests[0].answered and not verify(home=home).faults
