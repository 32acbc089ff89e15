import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.simulate.cohort import generate
from tests.record.programmes import contents

POLICY = (Path(__file__).parents[2] / "policies" / "demo.toml").read_text("utf-8")
RULE = "\n[rule]\nweights = { r_score = 1, hours_worked = 0.1 }\n"


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generate(80, seed=1).frame.to_csv("people.csv", index=False)
    Path("policy.toml").write_text(POLICY + RULE, "utf-8")
    return lambda line: CliRunner().invoke(app, [*line.split(), "--policy", "policy.toml"])


def test_audit_writes_its_files_and_bad_input_leaves_them_untouched(call):
    done = call("audit people.csv --out out --json")
    assert done.exit_code == 0
    assert json.loads(done.stdout) == json.loads(Path("out/results.json").read_text("utf-8"))
    before = contents(Path("out"))
    assert set(before) == {"brief.pdf", "report.pdf", "results.json", "second-reading.xlsx"}

    frame = generate(80, seed=1).frame.astype(str)
    frame.loc[3, "r_score"], frame.loc[10, "region"] = "285", "Atlantis"
    frame.to_csv("people.csv", index=False)
    refused = call("audit people.csv --out out")
    assert refused.exit_code == 2 and not refused.stdout
    assert all(part in refused.stderr for part in ("people.csv, row 5", "285", "row 12", "Atlantis", "2 problems"))
    assert contents(Path("out")) == before


def test_a_broken_budget_exits_with_3_and_an_audit_never_overwrites_a_round(call):
    Path("policy.toml").write_text(POLICY + RULE + "cutoff = 20\n", "utf-8")
    done = call("run people.csv --round r1")
    assert done.exit_code == 3 and "outside the budget" in " ".join(done.stdout.split())
    before = contents(Path("awards"))
    assert call("audit people.csv --out awards/r1").exit_code == 2
    assert CliRunner().invoke(app, ["demo"]).exit_code == 2
    assert contents(Path("awards")) == before


def test_help_imports_no_heavy_library():
    code = "import sys, scholarship_audit.cli.main; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
