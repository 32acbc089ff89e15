"""A programme's life through the commands alone, with its real reports."""

import json

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.simulate.cohort import generate
from tests.record.programmes import contents

POLICY = """
name = "Synthetic awards"
jurisdiction = "quebec-public"
[applicants]
id = "id"
decision = "awarded"
[groups.region]
reference = "centre"
members.centre = ["Metropolis", "Capital"]
members.remote = ["Lakelands", "North Coast", "Peninsula"]
[merit.r_score]
[merit.hours_worked]
[context.family_income]
transform = "log"
[budget]
rate = 0.4
[contact]
email = "office@example.org"
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, *more, code=0):
        done = CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return json.loads(done.stdout) if "--json" in line else " ".join(done.output.split())

    return call


def applicants(path, seed, shift=0):
    frame = generate(600, seed=seed).frame.drop(columns="awarded")
    frame.loc[~frame["region"].isin(["Metropolis", "Capital"]), "r_score"] += shift
    frame.round(2).to_csv(path, index=False)


def read_blind(path):
    """A reader who goes by the R score."""
    book = openpyxl.load_workbook(path)
    for row in book.worksheets[0].iter_rows(min_row=5):
        row[-1].value = "Yes" if row[1].value + 0.15 * row[2].value > 30 else "No"
    book.save(path)


def test_three_rounds(command, tmp_path, clock, pdf_text):
    home = tmp_path / "awards"
    (tmp_path / "policy.toml").write_text(POLICY, "utf-8")
    generate(800, seed=1).frame.to_csv("history.csv", index=False)

    applicants("first.csv", seed=2)
    first = command("run first.csv --history history.csv --policy policy.toml --round 2030 --json")
    assert first["allocation"]["rule"]["origin"] == "learned"
    assert "--adopt-weights" in command("finalize --round 2030 --by Chair", code=2)
    command("review sample --size 60")
    read_blind(home / "2030" / "blind-review.xlsx")
    command("review import awards/2030/blind-review.xlsx")
    command("finalize --round 2030 --by Chair --adopt-weights")
    seal = command("verify --json")["rounds"][0]["seal"]
    brief = pdf_text((home / "2030" / "brief.pdf").read_bytes())
    assert "The awards are final" in brief and "be made final?" not in brief
    assert seal in pdf_text((home / "2030" / "report.pdf").read_bytes()).replace(" ", "")
    sealed_files = contents(home / "2030")
    command("notices --no-pdf")
    assert "January 31, 2030" in command("notices --sent today")

    ranking = pd.read_csv(home / "2030" / "awards.csv")["id"]
    winner, alternate, refused = ranking[0], ranking[240], ranking[400]
    assert alternate in command(f"decline {winner}")
    needed = command(f"explain {refused} --json")
    corrected = round(needed["values"]["r_score"] + needed["to_reach_cutoff"]["r_score"], 2)
    clock("2030-02-05")
    assert "February 25, 2030" in command(f"appeal open {refused} --set r_score={corrected} --grounds", "Misread")
    clock("2030-03-01")
    assert "Overdue by 4 days" in command("appeal list")
    assert "added on appeal: 1" in command(f"appeal resolve {refused} --outcome upheld --by Reviewer")
    assert command(f"appeal show {refused} --json")[0]["accepted"] == {"r_score": corrected}
    command(f"explain {refused} --pdf awards/letter.pdf")
    assert "granted on appeal" in pdf_text((home / "letter.pdf").read_bytes())
    assert command(f"export {refused} --json")["applications"][0]["explanation"]["awarded"]

    clock("2031-01-31")
    applicants("second.csv", seed=3)
    second = command("run second.csv --policy policy.toml --round 2031 --json")
    assert second["allocation"]["rule"]["origin"] == "adopted"
    assert second["allocation"]["weights"] == first["allocation"]["weights"]
    command("finalize --round 2031 --by Chair")
    assert "--round" in command(f"explain {refused}", code=2)
    assert "March 1, 2031" in command("purge --round 2030 --by Officer", code=2)

    clock("2032-01-31")
    applicants("third.csv", seed=4, shift=-3)
    third = command("run third.csv --policy policy.toml --round 2032 --json", code=3)
    drifted = [c for c in third["monitoring"] if c["check"] == "input_drift" and c["status"] == "act"]
    assert [(check["subject"], check["group"]) for check in drifted] == [("r_score", "remote")]
    assert "--reason" in command("finalize --round 2032 --by Chair", code=2)
    command("finalize --round 2032 --by Chair --reason", "The ministry rescaled the score")
    assert "The ministry rescaled the score" in pdf_text((home / "2032" / "report.pdf").read_bytes())

    command("backup before.sqlite")
    assert "before.sqlite" in command("purge --round 2030 --by Officer")
    left = contents(home / "2030")
    assert sorted(left) == ["brief.pdf", "purge-certificate.pdf", "report.pdf", "results.json"]
    assert all(left[name] == sealed_files[name] for name in ("report.pdf", "results.json"))
    assert not (home / "letter.pdf").exists()
    assert "destroyed" in command(f"explain {refused} --round 2030", code=2)
    assert command("appeal list --json")[0]["outcome"] == "upheld"
    assert all(year in command("monitor", code=3) for year in ("2030", "2031", "2032"))
    assert "No fault was found" in command(f"verify --seal {seal}")

    command("restore before.sqlite --home copy")
    assert command(f"explain {refused} --round 2030 --home copy --json")["awarded"]
    (home / "2031" / "awards.csv").write_text("id,rank,score,awarded\n")
    assert "awards.csv" in command("verify", code=3)
