"""The terminal and the desk ask the same questions, and `check` shows what the desk shows."""

import json
import re
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.problems import Problem
from scholarship_audit.setup.finish import policy_of
from scholarship_audit.web.server import open_desk
from scholarship_audit.wording.desk_advice import reworded
from scholarship_audit.wording.problems import MESSAGES
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.check import check_file
from scholarship_audit.workflows.round import run_round
from tests.web.test_second_year import NEED, applicants, neediest, saved
from tests.web.test_starting import BUDGET, facts, roles
from tests.web.visiting import ROOT, SAMPLES, Visit, question, upload


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "need.toml").write_text(NEED)
    saved("a.csv", applicants(2))


def call(line, typed=()):
    done = CliRunner().invoke(app, line.split(), input="".join(f"{text}\n" for text in typed), catch_exceptions=False)
    return done.exit_code, " ".join(done.output.split())


def test_the_same_answers_give_the_same_policy(tmp_path):
    columns = ["2", "2", "1", ""]
    criteria = ["1", "1", "2", "1", "1", "40", "60", ""]
    budget = ["Small awards", "1", "5", "1", "5", "3", "", "", "", ""]
    assert call("init a.csv --ask", columns + criteria + budget)[0] == 0
    with open_desk(tmp_path / "home", language="en") as server:
        visit = Visit(server).open("new").press("read", {"applicants": upload("a.csv")})
        visit.press("criteria", roles(**{"Family income": "merit", "GPA": "merit", "Programme": "unused"}))
        shares = {"Family income": "60", "GPA": "40"}
        answers = {question("share", "rule", "shares", name, when="shares"): text for name, text in shares.items()}
        answers |= {question("weighing"): "shares", question("text", "merit", "Family income", "better"): "lower"}
        visit.press("budget", facts(*shares) | answers).press("check", BUDGET)
        assert load_policy("policy.toml").model_dump() == policy_of(server.desk.setup).model_dump()
    ahead = check_file("a.csv", "policy.toml")
    for text in (ahead.outlook.headline, *(line for lines in ahead.outlook.parts.values() for line in lines)):
        assert " ".join(text.split()) in visit.text


def test_the_preview_names_those_whom_the_run_awards(tmp_path):
    code, text = call("check a.csv --policy need.toml --round R")
    shown = set(re.findall(r"S2-\d\d", text.partition("Next, without")[0]))
    decisions = run_round("a.csv", policy="need.toml", round_name="R", home=tmp_path / "home").decisions
    assert (code, shown) == (0, neediest(applicants(2)))
    assert shown == set(decisions["id"][decisions["status"] == "awarded"])


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("min = 2.5", "min = 4.5", "nobody_competes"), ("Arts = 2, Nursing = 3", "Arts = 0, Nursing = 0", "nobody_wins")],
)
def test_check_is_not_content_with_a_round_that_nobody_wins(tmp_path, old, new, code):
    (tmp_path / "need.toml").write_text(NEED.replace(old, new))
    status, text = call("check a.csv --policy need.toml --json")
    assert (status, [problem["code"] for problem in json.loads(text)["problems"]]) == (2, [code])


def test_check_points_out_twins_a_year_and_returning_applicants():
    frame = applicants(2).assign(Gender=(["Woman"] * 5 + ["Man"] * 4 + ["Womn"]) * 4, Won=["yes", "no"] * 20)
    saved("past.csv", frame.iloc[list(range(40)) * 2].assign(Filed=[2025] * 40 + [2026] * 40))
    policy = parse_policy('name = "x"\n[applicants]\ndecision = "Won"\n[merit.GPA]\n[groups.Gender]')
    notes = " ".join(check_file("past.csv", policy).notes)
    assert all(text in notes for text in ("“Womn” and “Woman”", "“Filed” looks like the year", "“Id” come back"))


def test_last_years_policy_is_carried_over_to_new_headings_and_a_new_scale(tmp_path):
    (tmp_path / "need.toml").write_text(NEED + "[context.GPA]\nrange = [0, 4]\n")
    frame = applicants(2)
    saved("b.csv", frame.assign(GPA=frame["GPA"] * 25).rename(columns={"Family income": "Household income"}))
    assert "Still open: “Family income” is not in b.csv" in call("init b.csv --from need.toml --out open.toml")[1]
    assert call("init b.csv --from need.toml --ask", ["1", "100", *[""] * 12])[0] == 0
    policy = load_policy("policy.toml")
    assert (policy.eligibility["GPA"].min, policy.context["GPA"].earlier_ranges) == (Decimal("62.5"), ((0, 4),))
    people = check_file("b.csv", policy).outlook.people
    assert {row[1] for title in ("First winners", "Last winners") for row in people[title]} == neediest(frame)


# These come only from a command's options, or from a policy that is typed or uploaded as text.
ELSEWHERE = {
    "demo_in_programme", "several_rounds", "bad_setting", "letter_of_trial", "record_exists", "policy_needed",
    "policy_and_round", "stress_needs_both", "stress_no_groups", "port_taken", "sent_alone", "undo_what", "list_alone",
    "folder_without_sent", "policy_exists", "policy_two_roles", "policy_heading_twice", "nothing_outdated",
    "which_batch", "before_without_sent", "bad_review_option", "which_criterion", "group_not_in_scores",
    "stationery_alone", "stationery_unreadable",
}  # fmt: skip


class Unfilled(Words):
    def say(self, text, /, **fields):
        return text


@pytest.mark.parametrize("code", sorted(MESSAGES.keys() - ELSEWHERE))
def test_no_message_at_the_desk_speaks_of_a_key_or_an_option(code):
    details = {"key": "a.b"} if "{key}" in MESSAGES[code] else {}
    problem = reworded(Problem(code, details=details), Unfilled("en"))
    text = problem.details.get("text", MESSAGES[code])
    assert not re.search(r"\[\w|[a-z]_[a-z]|--\w| = ", re.sub(r"\{(?!key).*?\}", "", text))
    assert "{key}" not in text


def test_the_preview_does_not_say_that_a_criterion_moves_a_committees_awards():
    ahead = check_file(SAMPLES / "foundation" / "applicants.csv", ROOT / "policies" / "foundation.toml").outlook
    assert "What each criterion decides" not in ahead.parts
    assert "Awards of $2,000: as many as the budget allows" in ahead.parts["The budget"]
