"""A record is kept for years, so each format that was ever written must still open. See make_fixture.py."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.record.store import FORMAT
from scholarship_audit.workflows.appeals import list_appeals, resolve_appeal
from scholarship_audit.workflows.backup import restore
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.verify import verify
from tests.record.make_fixture import FIXTURES


def restored(folder, number):
    copy = folder / "backup.sqlite"
    copy.write_bytes(gzip.decompress((FIXTURES / f"format-{number}.sqlite.gz").read_bytes()))
    restore(copy, home=folder / "awards")
    return folder / "awards"


@pytest.mark.parametrize("number", range(3, FORMAT + 1))
def test_an_earlier_round_of_many_funds_stands_as_it_did_and_can_be_added_to(tmp_path, number):
    home = restored(tmp_path, number)

    def held():
        found = {who: explain(who, home=home).decision.funds for who in "ABCDEFGH"}
        return {who: award.fund for who, awards in found.items() for award in awards}

    assert held() == {"A": "Big", "B": "Open", "C": "Open", "D": "Big", "E": "North"}
    undo("D", home=home, reason="Wrong file")
    assert held() == {"A": "Big", "B": "Open", "D": "Open", "E": "North"}
    assert not verify(home=home).faults


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_an_earlier_record_can_be_read_reported_and_added_to(tmp_path, pdf_text, number):
    home = restored(tmp_path, number)
    found = verify(home=home)
    assert not found.faults
    states = [(one.round, bool(one.seal), one.purged) for one in found.rounds if one.round != "funds"]
    assert states == [("purged", True, True), ("sealed", True, False), ("draft", False, False)]

    standing = {n: explain(f"ID-{n:02}", home=home, round_name="sealed") for n in (1, 5, 6, 12)}
    assert [one.status for one in standing.values()] == ["declined", "awarded", "alternate", "awarded"]
    assert (standing[12].score, standing[12].amount, standing[6].cutoff) == (85, 1000, 82)
    assert [(one.applicant, one.outcome) for one in list_appeals(home=home, round_name="sealed").appeals] == [
        ("ID-11", None),
        ("ID-12", "upheld"),
    ]

    monitored = CliRunner().invoke(app, ["monitor", "--json", "--home", str(home)], catch_exceptions=False)
    rounds = {one["round"]: one for one in json.loads(monitored.stdout)["rounds"]}
    assert (rounds["sealed"]["awarded"], rounds["sealed"]["budget"]["awarded"]) == (4, 5)
    report = tmp_path / "purged.pdf"
    CliRunner().invoke(app, ["report", "--round", "purged", "--out", str(report), "--home", str(home)])
    assert "personal data in the record was destroyed" in pdf_text(report.read_bytes())
    resolve_appeal("ID-11", home=home, round_name="sealed", ruling="withdrawn", by="Reviewer")
    assert not verify(home=home).faults
