"""The luck of the readers' draw where each of many funds has its own rule and line."""

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.findings import reader_luck
from scholarship_audit.findings.readers import study_readers
from scholarship_audit.findings.rescoring import ManyFunds, picked
from scholarship_audit.intake.read import Attached, read_applicants
from scholarship_audit.policy.load import parse_policy

POLICY = """
name = "Foundation"
applicants.id = "id"
scores.reader = "reader"
[merit.grade]
[merit.essay]
scored = { essay = 1 }
range = [0, 40]
[rule.weights]
grade = 1
[rules.writing]
essay = 1
grade = 0.1
[funds]
name = "Fund"
amount = "Amount"
awards = "Awards"
rule = "Rule"
conditions = ["school", "essay"]
max_money = 3000
"""
SHEET = pd.DataFrame(
    [
        ("Grades", 3000, 10, "", "North", ""),
        ("Writing", 2000, 12, "writing", "North", ""),
        ("Good enough", 1000, 8, "", "South", ">= 21"),
        ("All of East", 1000, 99, "writing", "East", ""),
    ],
    columns=["Fund", "Amount", "Awards", "Rule", "school", "essay"],
)
FILES = 160


@pytest.fixture(scope="module")
def decided():
    """The general rule does not count the essay. No fund is open to West."""
    rng = np.random.default_rng(0)
    schools = np.resize(["North", "North", "North", "North", "South", "South", "East", "West"], FILES)
    applicants = pd.DataFrame({"id": np.arange(FILES), "school": schools, "grade": rng.permutation(FILES) / 8 + 60})
    file = np.repeat(np.arange(FILES), 3)
    reader = np.concatenate([rng.choice(10, 3, replace=False) for _ in range(FILES)])
    marks = rng.normal(20, 2, FILES)[file] + rng.normal(0, 2, 10)[reader] + rng.normal(0, 1.5, len(file))
    scores = pd.DataFrame({"id": file, "reader": [f"R{n}" for n in reader], "essay": marks.round(1)})
    policy = parse_policy(POLICY)
    cohort = read_applicants(applicants, policy, Attached(scores=scores, funds=SHEET))
    return cohort, policy, allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, "2027")


def test_other_scores_go_through_every_funds_rule_and_conditions(decided):
    _, _, awards = decided
    round_ = ManyFunds(awards, awards.funded, "essay", np.arange(FILES), np.linspace(0, 40, 257))
    for seed in range(5):
        values = np.random.default_rng(seed).normal(20, 3, FILES).round(4)
        assert (round_.winners(values) == picked(awards, {"essay": values})).all()
        assert (round_.winners(values) != awards.advised).any()


@pytest.mark.parametrize("work", [32_000, 3000])
def test_only_those_near_a_line_that_readers_move_are_in_doubt(decided, monkeypatch, work):
    cohort, policy, awards = decided
    monkeypatch.setattr(reader_luck, "_MOST_WORK", work)
    studied = study_readers(cohort, policy, awards)
    files, luck = studied.files["essay"], studied.results[0].luck
    school = cohort.values["school"]
    offers = awards.funded.offers
    on_grades = offers.loc[(offers["fund"] == "Grades") & (offers["status"] == "awarded"), "file"]
    assert (files["chance"][school == "West"] == 0).all()
    assert (files["chance"][school == "East"] == 1).all()
    assert (files["chance"][on_grades] == 1).all()
    assert set(school[files["reread"] > 0]) == {"North", "South"}
    assert luck.awards == 50
    assert 2 < luck.hang < 14
    assert files["chance"].sum() == pytest.approx(50, abs=4)
    assert luck.moved == (files["wins"] & ~files["wins_adjusted"]).sum() > 0
