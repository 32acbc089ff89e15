from dataclasses import replace

import numpy as np
import pytest
from fairlearn.metrics import MetricFrame, true_positive_rate

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.compare import fairstacks
from scholarship_audit.compare.families import families
from scholarship_audit.compare.setup import set_up
from scholarship_audit.compare.table import tabulate
from scholarship_audit.compare.trial import train
from scholarship_audit.findings.audit import audit_history
from scholarship_audit.intake.read import read_round
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.documents import pdf
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.wording.words import Words

WEAK = Plan(rate=0.024, r_score=0.08, hours_worked=0.01, log_income=0.1, penalty=0.2)


def prepared(rows, plan, seed=0):
    made = generate(rows, plan=plan, seed=seed)
    added = {"comparison": {"add": ["fairstacks"]}, "rule": {"weights": {"r_score": 1, "hours_worked": "0.15"}}}
    policy = Policy.model_validate(made.policy.to_dict() | added)
    new, past = read_round(generate(1500, plan=plan, seed=99).frame.drop(columns="awarded"), made.frame, policy)
    awards = allocate(new, Fund.of(policy, declared_rule(policy), TERMS), policy, "round")
    return (*set_up(past, awards, audit_history(past, policy, proxies=False), policy), awards, policy)


def judged(trial, committee, awards, policy):
    family = families(policy)[-1]
    (plan,) = family.configurations(trial, policy)
    (row,) = tabulate([(family, plan, train(plan, trial))], awards, committee)
    labels = Labels(policy, Words("en"))
    return row, pdf.fill("sections/family_fairstacks.html", labels, results={"comparison": [row]})


@pytest.fixture(scope="module")
def usual():
    return prepared(3000, Plan())


def test_it_joins_the_28_only_on_request(usual):
    trial, _, _, policy = usual
    counts = [sum(len(f.configurations(trial, p)) for f in families(p)) for p in (generate(10).policy, policy)]
    assert counts == [28, 29]


def test_it_evens_out_copying_and_leaves_the_committees_bias(usual):
    row, page = judged(*usual)
    learners = row.details["learners"]
    assert len(learners) == 7
    assert sum(learner["weight"] for learner in learners) == pytest.approx(1)
    assert row.details["weighted_gap"] <= min(learner["validation_gap"] for learner in learners) + 0.005
    assert row.details["vote"]["accuracy"] > 0.8
    assert row.intervals["eo_gap"].signed < -0.1
    assert row.flips > 0
    assert not row.degenerate
    assert "not against merit" in page
    assert all(learner["title"] in page for learner in learners)
    assert "degenerate" not in page.lower()


@pytest.mark.parametrize("groups", [2, 5])
def test_each_learners_figures_are_fairlearns(groups):
    trial = prepared(3000, Plan(groups=groups))[0]
    details = fairstacks.train(trial, 10).details
    parts = fairstacks.split(trial.past.groups, trial.awarded, trial.seed)
    assert details["rows"] == {"training": 1800, "validation": 600, "test": 600}
    assert details["groups"] == groups
    x, y = trial.past.features.astype(float), trial.awarded
    for model, shown in zip(fairstacks.learners(trial.seed).values(), details["learners"], strict=True):
        votes = model.fit(x[parts == 0], y[parts == 0]).predict(x)
        for own, key in ((parts == 1, "validation_gap"), (parts == 2, "test_gap")):
            by = trial.past.groups[own]
            frame = MetricFrame(metrics=true_positive_rate, y_true=y[own], y_pred=votes[own], sensitive_features=by)
            assert shown[key] == pytest.approx(frame.difference())
        assert shown["accuracy"] == pytest.approx((votes == y)[parts == 2].mean())


def test_the_validation_gap_never_rises_with_lambda():
    trial = prepared(3000, Plan(groups=3))[0]
    gaps = [fairstacks.train(trial, strength).details["weighted_gap"] for strength in (0, 0.03, 0.3, 10, 1000)]
    assert np.diff(gaps).max() < 1e-6
    assert gaps[-1] < gaps[0]


def test_a_vote_that_selects_nobody_is_degenerate_and_not_praised():
    row, page = judged(*prepared(10_000, WEAK))
    vote = row.details["vote"]
    assert vote["accuracy"] == pytest.approx(0.976, abs=0.005)
    assert (vote["test_gap"], row.awarded, row.eo_gap) == (0, 0, 0)
    assert row.degenerate
    assert vote["degenerate"]
    assert not row.pareto
    assert "FairStacks awards nobody, so its gaps are no sign of fairness" in page
    assert "must not be used" in page
    assert "the vote’s equal-opportunity gap" not in page


def test_a_group_with_too_few_winners_is_left_out_of_the_penalty(usual):
    trial = usual[0]
    groups = trial.past.groups.copy()
    groups[np.flatnonzero(trial.awarded)[:6]] = 2
    details = fairstacks.train(replace(trial, past=replace(trial.past, groups=groups)), 10).details
    assert (details["groups"], details["groups_left_out"]) == (2, 1)


def test_a_history_too_small_gives_a_reason():
    row, page = judged(*prepared(50, Plan()))
    assert "two groups" in row.reason
    assert not page.strip()
