"""The commands after the seal, in a script and in a terminal."""

import json
import sys
from pathlib import Path

import pytest

from scholarship_audit.workflows.explain import explain
from tests.cli.test_commands import call
from tests.record.programmes import contents, sealed

COMMAND = str(Path(sys.executable).with_name("scholarship-audit"))


@pytest.fixture
def said(home):
    sealed(home, budget={"awards": 4, "amount": 2500, "alternates": 1})
    return lambda line, code=0: " ".join(call(*line.split(), "--home", home, code=code).split())


def test_a_script_is_told_who_loses_who_gains_and_the_new_total(said, tmp_path):
    said("notices --no-pdf")
    assert "12 letters were sent" in said("notices --sent today")
    assert "ID-05 (Candidate Nº05): Award of $2,500 granted" in said("revoke ID-01 --reason False")
    assert "not on the waiting list" in said("decline ID-02")
    assert "ID-06 (Candidate Nº06): Award of" in said("offer")
    assert "ID-05 (Candidate Nº05) Decision changed" in said("notices --list")
    said("notices --no-pdf")
    said("notices --sent today")
    assert "choose --keep or --take-back" in said("undo ID-06 --reason Slip", 2)
    assert "cannot both" in said("undo ID-06 --reason Slip --keep ID-06 --take-back ID-06", 2)
    assert "Awards today: 3 (4 as sealed" in said("undo ID-06 --reason Slip --take-back ID-06")
    assert "ID-05 (Candidate Nº05) $2,500 Awards today: 3" in said("awards")
    assert "Awards as sealed 4 Awards today 3" in said("monitor")
    assert "Award of $2,500 offered Undone by event" in said("log ID-06")
    assert [row["kind"] for row in json.loads(said("log ID-02 --json"))][-1] == "declined"
    assert ".csv / .xlsx" in said(f"awards --out {tmp_path}/today.pdf", 2)


def test_yes_is_not_the_word_for_a_larger_amount(said):
    said("appeal open ID-12 --grounds Misread --set grade=99")
    assert "--allow-larger" in said("appeal resolve ID-12 --outcome corrected --by Reviewer --amount 25000 --yes", 2)
    assert "is exceeded by 1" in said("appeal resolve ID-12 --outcome corrected --by Reviewer --amount 2,500")
    assert "ID-12 (Candidate Nº12)" in said("appeal list")


def test_an_access_request(said, tmp_path):
    assert "Open, 30 days left" in said("request open ID-09")
    assert "request close" in said(f"export ID-09 --out {tmp_path}/answer.json")
    assert "Answered on" in said("request close ID-09") and "ID-09 (Candidate Nº09)" in said("request list")


def test_a_terminal_shows_the_consequence_and_asks(said, home):
    pexpect = pytest.importorskip("pexpect")

    def typed(line, *dialogue):
        session = pexpect.spawn(COMMAND, [*line.split(), "--home", str(home)], encoding="utf-8", timeout=120)
        for shown, answer in dialogue:
            session.expect_exact(shown)
            session.expect_exact("(yes/no)")
            session.sendline(answer)
        session.expect(pexpect.EOF)
        session.close()
        return session.exitstatus

    before = contents(home)
    assert typed("decline ID-01", ("ID-05 (Candidate Nº05)", "no")) == 2 and contents(home) == before
    assert typed("decline ID-01", ("Record this?", "perhaps"), ("Record this?", "yes")) == 0
    said("notices --no-pdf")
    said("notices --sent today")
    assert typed("undo ID-01 --reason Slip", ("Do they keep it?", "yes"), ("exceeded by 1", "oui")) == 0
    assert [explain(who, home=home).decision.via for who in ("ID-01", "ID-05")] == ["round", "kept"]
    assert typed("decline ID-02 --yes") == 0


def test_a_refused_sending_names_the_way_out(said):
    said("notices --no-pdf")
    said("decline ID-01")
    assert "--before-change" in said("notices --sent today", 2)
    assert "needs --sent" in said("notices --before-change", 2)
    assert "--folder notices --sent" in said("notices --no-pdf")
    assert "12 letters were sent" in said("notices --sent today --before-change")


def test_an_answer_takes_its_date(said, tmp_path):
    said("request open ID-09")
    said(f"export ID-09 --out {tmp_path}/answer.json")
    assert "cannot have been sent" in said("request close ID-09 --sent 2001-01-01", 2)
    assert "Answered on" in said("request close ID-09 --sent today")
