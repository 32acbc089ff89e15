"""The readers command and a round's workbook, on a synthetic panel with planted faults."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

import scholarship_audit
from scholarship_audit.cli.main import app
from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents.readers import readers_html
from scholarship_audit.report.workbooks.readers import readers_workbook
from scholarship_audit.report.workbooks.scores import scores_csv
from scholarship_audit.report.workbooks.workbook import HEADING_ROW
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.workflows.audit import before_audit
from scholarship_audit.workflows.browse import round_file
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.readers import write_readers
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.stress import stress
from tests.report.panels import CONTRARY, FLAT, HARSH, LEANING, panel, settings

APPLICANTS, REVIEWS, CONFLICTS = panel(readers=20)
ADJUSTED = {"status": "status", "adjust": "severity"}


def policy(**changes):
    return Policy.model_validate(settings(**changes))


def sheets(content):
    opened = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = {
        name: opened.get_sheet_by_name(name, load_merged_cells=False).to_python()[HEADING_ROW:]
        for name in opened.sheet_names
    }
    return {name: pd.DataFrame(body, columns=headings) for name, (headings, *body) in rows.items()}


def book(results):
    return sheets(readers_workbook(results.document, results.studied, labels_of(results.policy)))


@pytest.fixture(scope="module")
def studied():
    return scholarship_audit.readers(REVIEWS, policy(), applicants=APPLICANTS, conflicts=CONFLICTS)


def test_the_workbook_names_the_planted_readers_and_what_was_left_out(studied):
    found = book(studied)
    readers = found["Readers"].set_index("Reader")
    planted = {HARSH: "Clearly harsh", FLAT: "same mark", CONTRARY: "opposite way", LEANING: "“Remote” group worse"}
    assert all(finding in readers.loc[name, "Findings"] for name, finding in planted.items())
    assert studied.reader_names[readers.loc[HARSH, "Code"]] == HARSH
    assert found["Reviews left out"].iloc[0].tolist() == [*CONFLICTS.iloc[0], "Conflict of interest"]
    luck = studied.document.readers[0].luck
    assert found["Read again"]["Order"].tolist() == list(range(1, luck.to_reread + 1))


def test_adjusted_scores_and_who_gains_can_be_redone_from_the_workbook(studied):
    found = book(studied)
    reviews = found["Reviews"]
    assert reviews["Review number"].tolist() == (reviews.groupby("Id").cumcount() + 1).tolist()
    by_hand = (reviews["Review’s total"] - reviews["Severity"]).groupby(reviews["Id"]).mean()
    scores = studied.scores.set_index("id")
    assert (scores["adjusted"] - by_hand).abs().max() < 6e-5

    def winners(**changes):
        awards = scholarship_audit.run(APPLICANTS, scores=REVIEWS, conflicts=CONFLICTS, policy=policy(**changes)).awards
        return set(awards["id"][awards["awarded"]])

    plain, adjusted = winners(), winners(scores=ADJUSTED)
    changes = found["Gains and losses"].groupby("With severity taken out")["Id"].agg(set)
    assert changes.to_dict() == {"Gains an award": adjusted - plain, "Loses an award": plain - adjusted}


def test_a_long_list_keeps_whole_files_and_the_winners(studied, monkeypatch):
    monkeypatch.setattr("scholarship_audit.report.workbooks.readers.MOST_ROWS", 400)
    listed = book(studied)["Reviews"].groupby("Id").size()
    scores = studied.scores.set_index("id")
    assert 397 < listed.sum() <= 400 and listed.tolist() == scores["reviews"][listed.index].tolist()
    assert set(scores["mean"].nlargest(40).index) <= set(listed.index)


def test_unread_files_still_count_towards_a_budget_by_rate():
    so_far = scholarship_audit.readers(REVIEWS[:600], policy(budget={"rate": 0.1}), applicants=APPLICANTS)
    assert so_far.readers.loc[0, ["luck_awards", "too_few", "files"]].tolist() == [30, 100, 200]
    assert len(book(so_far)["Too few reviews"]) == 100


STAGES = {
    "merit": settings()["merit"] | {"Interview": {}},
    "rule": {"weights": {"Reading": 1, "Interview": 1}},
    "stages": {"shortlist": {"column": "Shortlisted"}, "interview": {"column": "Finalist"}},
}


@pytest.mark.parametrize("later", [{}, {"Finalist": ""}])
def test_what_is_not_decided_yet_may_be_blank_and_those_who_stopped_need_no_review(later):
    so_far = APPLICANTS.assign(Shortlisted=["Yes"] * 205 + [""] * 3 + ["No"] * 92, Interview="", **later)
    results = scholarship_audit.readers(REVIEWS[:600], policy(**STAGES), applicants=so_far)
    assert results.document.readers[0].too_few == 8
    assert "any other criteria are filled in" in readers_html(results.document)


def test_nobody_who_stopped_at_a_stage_is_near_the_line():
    so_far = APPLICANTS.assign(Shortlisted=["Yes", "No"] * 150, Interview=5)
    listed = book(scholarship_audit.readers(REVIEWS, policy(**STAGES), applicants=so_far))["Read again"]["Id"]
    assert len(listed) and set(listed) <= set(so_far["id"][::2])


def test_groups_that_the_scores_lack_call_for_the_applicants(refused):
    with refused("group_not_in_scores"):
        scholarship_audit.readers(REVIEWS, policy())


def test_a_conflict_without_a_reader_says_so(refused):
    with refused("blank_reader"):
        scholarship_audit.readers(REVIEWS, policy(), applicants=APPLICANTS, conflicts=CONFLICTS.assign(reader=""))


GRADE = {"merit": settings()["merit"] | {"Grade": {}}, "groups": {}}


@pytest.mark.parametrize(
    ("changes", "applicants", "remedy"),
    [
        ({"budget": {}}, APPLICANTS, "Add a [budget]"),
        (GRADE, APPLICANTS.assign(Grade=range(300)), "Add its weights"),
        (GRADE | {"rule": {"weights": {"Reading": 1, "Grade": 1}}}, None, "Give the applicants’ file too"),
        ({}, APPLICANTS, "when more reviews are in"),
    ],
)
def test_without_a_line_the_report_says_what_to_give(changes, applicants, remedy):
    results = scholarship_audit.readers(REVIEWS[:150], policy(**changes), applicants=applicants)
    assert results.document.readers[0].luck is None
    assert remedy in readers_html(results.document)


def test_several_criteria_share_the_lists_and_users_text_stays_text():
    merit = {"Essay": {"scored": {"Essay": 1}}, "Service": {"scored": {"Service": 1}}}
    reviews = REVIEWS[:150].replace({"A-0005": "=1+1", HARSH: "=2+2"})
    results = scholarship_audit.readers(reviews, policy(merit=merit, groups={}))
    lines = scores_csv(results.scores).decode().splitlines()
    assert lines[0] == "id,reviews,mean,adjusted,criterion" and len(lines) == 101
    assert sum(line.startswith("'=1+1,3,") for line in lines) == 2
    readers = book(results)["Readers"]
    assert readers["Criterion"][readers["Reader"] == "=2+2"].tolist() == ["Essay", "Service"]
    assert 'id="readers-2"' in readers_html(results.document)


def test_the_command_keeps_names_out_of_the_report_and_never_overwrites_an_export(
    tmp_path, monkeypatch, pdf_text, refused
):
    monkeypatch.chdir(tmp_path)
    wide = REVIEWS[9:].pivot(index="id", columns="reader", values="Service").add_suffix(" of Law")
    wide = wide.rename(columns={f"{HARSH} of Law": "Chair"})
    wide.to_csv("scores.csv")
    chosen = settings(merit={"Reading": {"readers": list(wide)}}, groups={}, scores={})
    Path("policy.toml").write_text(policy_text(chosen), "utf-8")
    done = CliRunner().invoke(app, ["readers", "scores.csv", "--policy", "policy.toml", "--json"])
    written = Path("readers/results.json").read_text("utf-8")
    assert done.exit_code == 0 and json.loads(done.stdout) == json.loads(written)
    assert json.loads(written)["kind"] == "readers"
    text = pdf_text(Path("readers/report.pdf").read_bytes())
    assert "awards hang on who read the file" in text and "of Law" not in text + written
    assert set(sheets(Path("readers/readers.xlsx").read_bytes())["Readers"]["Reader"]) == set(wide)
    assert pd.read_csv("readers/scores.csv")["mean"].tolist() == pytest.approx(wide.mean(axis=1).tolist(), abs=1e-4)

    export = Path("scores.csv").read_bytes()
    for source in ("scores.csv", "elsewhere.csv"):
        with refused("file_exists"):
            write_readers(Path(source), Policy.model_validate(chosen), tmp_path)
    assert Path("scores.csv").read_bytes() == export


@pytest.mark.parametrize("is_input", [False, True])
def test_an_audit_neither_replaces_nor_removes_somebodys_own_readers_workbook(tmp_path, monkeypatch, is_input):
    monkeypatch.chdir(tmp_path)
    APPLICANTS.assign(Won=["Yes", "No"] * 150).to_csv("history.csv", index=False)
    Path("policy.toml").write_text(policy_text(settings(applicants={"id": "id", "decision": "Won"})), "utf-8")
    REVIEWS.to_csv("reviews.csv", index=False)
    REVIEWS.to_excel("readers.xlsx", index=False)
    own = Path("readers.xlsx").read_bytes()
    if is_input:
        Path("results.json").write_text("{}")
    scores = "readers.xlsx" if is_input else "reviews.csv"
    done = CliRunner().invoke(
        app, ["audit", "history.csv", "--policy", "policy.toml", "--scores", scores, "--out", "."]
    )
    assert done.exit_code == 2 and "This file exists" in done.output
    assert Path("readers.xlsx").read_bytes() == own


def test_a_purge_leaves_no_readers_name(home, clock, pdf_text):
    results = run_round(
        APPLICANTS, attached=Attached(scores=REVIEWS), policy=policy(scores=ADJUSTED), round_name="r1", home=home
    )
    text = pdf_text((home / "r1" / "report.pdf").read_bytes())
    assert all(code in text and name not in text for code, name in results.reader_names.items())
    assert HARSH in sheets(round_file(home, "r1", "readers.xlsx", by="Chair"))["Readers"]["Reader"].tolist()
    finalize("r1", home=home, by="Chair", reason="Discussed")
    clock("2032-01-31")
    purge("r1", home=home, by="Chair")
    left = [path for path in home.rglob("*") if path.is_file()]
    assert not any(path.suffix == ".xlsx" or HARSH.encode() in path.read_bytes() for path in left)


def test_a_purge_leaves_no_name_that_headed_a_readers_column(home, clock):
    wide = REVIEWS[9:].pivot(index="id", columns="reader", values="Service").add_suffix(" of Law")
    wide = wide.rename(columns={f"{HARSH} of Law": "Dean of Law"})
    chosen = policy(merit={"Reading": {"readers": list(wide)}}, groups={}, scores={"adjust": "severity"})
    run_round(wide.reset_index(), policy=chosen, round_name="r1", home=home)
    finalize("r1", home=home, by="Chair", reason="Discussed")
    clock("2032-01-31")
    purge("r1", home=home, by="Chair")
    assert not any(b"of Law" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_the_guard_knows_a_round_without_severity_by_its_plain_means(home, refused):
    chosen = policy(scores=ADJUSTED, applicants={"id": "id", "decision": "Won"})
    awards = run_round(APPLICANTS, attached=Attached(scores=REVIEWS), policy=chosen, round_name="r1", home=home).awards
    finalize("r1", home=home, by="Chair", reason="Discussed")
    history = APPLICANTS.merge(awards[["id", "awarded"]]).rename(columns={"awarded": "Won"})
    past = before_audit(chosen, home, named=True)
    with refused("history_by_rule"):
        scholarship_audit.audit(history, chosen, scores=REVIEWS, past=past)
    other_year = scholarship_audit.audit(history, chosen, scores=panel(seed=2)[1], past=past, diagnostics=False)
    assert other_year.document.guard.left_out == 0


def test_the_stress_tests_read_the_conflicts(refused):
    history = APPLICANTS.assign(Won=["Yes", "No"] * 150)
    chosen = policy(applicants={"id": "id", "decision": "Won"})
    with refused("unknown_reader"):
        stress(history, chosen, scores=REVIEWS, conflicts=CONFLICTS.assign(reader="Nobody"))
