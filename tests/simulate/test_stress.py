import json
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm

from scholarship_audit.errors import InputError
from scholarship_audit.findings.gaps import Redrawn, find_gaps
from scholarship_audit.findings.tallies import with_decisions
from scholarship_audit.intake.read import read_history
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.stress import NotRun
from scholarship_audit.serial import dumped
from scholarship_audit.simulate import feedback, planted
from scholarship_audit.simulate import subject as subjects
from scholarship_audit.simulate.ceiling import NOISE, noise_ceiling
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.simulate.misrecorded import classify, misrecord, pick
from scholarship_audit.simulate.subject import members, prepare, relearn


def subject_of(rows, plan=None, change=lambda frame: frame, group=None, **settings):
    made = generate(rows, plan=plan)
    policy = Policy.model_validate(made.policy.to_dict() | settings)
    return prepare(read_history(change(made.frame), policy), policy, group)


@pytest.fixture(scope="module")
def large():
    return subject_of(10_000)


@pytest.mark.filterwarnings("ignore:Perfect separation")
def test_the_planted_gap_is_the_one_that_the_audit_defines(large):
    rows, odds = large.model.rows, planted.even_handed(large)
    redrawn, rng = Redrawn(rows, large.policy), np.random.default_rng(1)
    remote = planted.Target(members(rows, "region", "remote"), redrawn.overlap("region", "remote"))
    penalty = planted.penalty_for(large, odds, remote, 0.1)
    chances, size = planted.penalised(large, odds, remote, penalty)
    assert size == pytest.approx(0.1, abs=1e-5)
    assert chances.mean() == pytest.approx(rows.awarded.mean(), abs=1e-5)
    # Fitted to the chances themselves, an independent regression must give back the penalty exactly.
    x = np.column_stack([np.ones(len(rows)), large.model.design.matrix(rows)])
    fit = sm.GLM(chances, x, sm.families.Binomial()).fit(scale=1, maxiter=25)
    assert fit.params[-1] == pytest.approx(-penalty, abs=1e-4)
    decisions = [rng.random(len(rows)) < chances for _ in range(12)]
    drawn = [redrawn.gaps(awarded) for awarded in decisions]
    assert np.mean([gap.estimate for (gap,) in drawn]) == pytest.approx(-0.1, abs=0.005)
    assert drawn[0][0] in find_gaps(with_decisions(rows, decisions[0]), large.policy).gaps


def test_with_nothing_to_compare_on_the_bias_revealed_is_the_textbook_one():
    subject = subject_of(800, merit={}, context={}, screen={})
    found = planted.plant_truth(subject)
    (group,) = found.groups
    rate = subject.history.awarded.mean()
    error = np.sqrt(rate * (1 - rate) * (1 / group.n + 1 / (800 - group.n)))
    assert group.reveals == pytest.approx((norm.ppf(0.975) + norm.ppf(0.8)) * error, rel=0.15)
    assert 2 <= found.false_alarms <= 20
    assert (found.draws, group.plantings[0].size) == (200, 0)
    for row in group.plantings:
        assert row.measured == pytest.approx(-row.size, abs=0.012)
        assert row.covered >= 0.88 * row.draws
        assert row.found + row.cleared + row.inconclusive == row.draws


@pytest.mark.parametrize(
    ("found", "expected"), [([5, 60, 100], 0.15), ([5, 90, 70], None), ([5, 90, 70, 90], 0.25), ([5], None)]
)
def test_a_size_is_revealed_only_if_every_larger_one_is(found, expected):
    rows = [planted.Planting(at / 10, 0, 100, count, 0, 0, None, 0) for at, count in enumerate(found)]
    assert planted.revealed(rows) == pytest.approx(expected)


def test_the_ceiling_is_that_of_two_correlated_normals(large):
    ceiling = noise_ceiling(large)
    rng = np.random.default_rng(0)
    score = rng.normal(size=400_000)
    merit, cut = score + rng.normal(0, NOISE, len(score)), 1 - large.history.awarded.mean()
    expected = ((score > np.quantile(score, cut)) == (merit > np.quantile(merit, cut))).mean()
    assert ceiling.true_weights.agreement == pytest.approx(expected, abs=0.004)
    assert ceiling.learned.agreement == pytest.approx(ceiling.true_weights.agreement, abs=0.003)
    assert ceiling.committee.agreement < 0.88


def test_relearning_gives_the_audits_own_rule(large):
    assert relearn(large.history, large.policy) == large.rule


def test_strategic_relabelling_is_recovered_least_and_obvious_most(large):
    found = misrecord(large)
    random, strategic, obvious = found.relabellings
    assert (random.kind, strategic.kind, obvious.kind) == ("random", "strategic", "obvious")
    assert strategic.recovered + 0.02 < random.recovered < obvious.recovered - 0.02
    assert strategic.blind_recovered < random.blind_recovered < obvious.blind_recovered < obvious.recovered
    assert found.telltale == ("distance_km",)
    assert found.moved == round(found.n / 10)
    assert all(0 < row.shift < -large.followed.estimate for row in found.relabellings)
    assert np.sum(random.confusion, axis=1) == pytest.approx([1, 1])
    assert len(json.dumps(dumped(found))) < 2000, "only totals"


def test_random_relabelling_dilutes_a_raw_gap_by_the_share_of_the_reference_that_is_wrong():
    subject = subject_of(4000, merit={}, context={}, screen={})
    found = misrecord(subject)
    (random,) = found.relabellings
    wrong = found.moved / (4000 - found.n + found.moved)
    assert random.gap == pytest.approx(subject.followed.estimate * (1 - wrong), abs=0.005)
    assert random.recovered is None


def test_picks_follow_their_weights_even_beside_an_outlier():
    rng, among = np.random.default_rng(0), np.array([True, True, True, False])
    picks = [pick(among, np.log([1, 2, 5, 99]), 1, rng) for _ in range(4000)]
    assert np.mean(picks, axis=0) == pytest.approx([1 / 8, 2 / 8, 5 / 8, 0], abs=0.025)
    assert pick(among, np.array([0, 5000, 0, 9000]), 2, rng)[[1, 3]].tolist() == [True, False]


def test_class_weights_put_the_line_halfway_between_a_small_group_and_a_large_one():
    recorded = np.repeat([0, 1, 2], [400, 8000, 2000])
    x = np.random.default_rng(0).normal(2.0 * recorded)[:, None]
    guessed = classify(x, recorded)
    assert [x[guessed == 1].min(), x[guessed == 1].max()] == pytest.approx([1, 3], abs=0.12)


def test_no_class_of_the_model_is_a_small_cell():
    subject = subject_of(500, Plan(groups=3), lambda f: f.assign(region=f["region"].mask(f.index < 3, "Island")))
    assert set(misrecord(subject).classes) == {"Metropolis", "Lakelands", "North Coast"}
    assert isinstance(misrecord(subject_of(40)), NotRun)


@pytest.mark.parametrize("named", [False, True])
def test_the_guard_keeps_the_gap_that_the_loop_would_hide(named):
    applicants = {"id": "id", "decision": "awarded"} | ({"round": "year"} if named else {})
    subject = subject_of(800, change=lambda f: f.assign(year=2024 + f.index % 2), applicants=applicants)
    found = feedback.feed_back(subject)
    guarded, unguarded, copied = (loop.steps for loop in found.loops)
    assert (found.by, found.applicants) == (("name", 400) if named else ("values", 800))
    assert all(replace(step, round=0) == guarded[0] for step in guarded)
    assert (guarded[0].verdict, len(guarded)) == ("gap", 11)
    assert unguarded[-1].automatic == 10 * found.applicants
    assert unguarded[-1].gap == pytest.approx(guarded[0].gap * 800 / unguarded[-1].rows, abs=0.02)
    assert copied[-1].weights["hours_worked"] < 0.7 * copied[0].weights["hours_worked"]


def test_without_a_rule_there_is_no_loop_and_no_ceiling():
    subject = subject_of(300, merit={})
    assert "no merit column" in feedback.feed_back(subject).reason
    assert "no merit column" in noise_ceiling(subject).reason


def test_the_group_followed_is_the_one_with_the_surest_gap_unless_another_is_named():
    plan = Plan(groups=5)
    assert plan.regions[subject_of(3000, plan).followed.group]
    for name in ("capital", "region=Capital"):
        assert subject_of(3000, plan, group=name).followed.group == "Capital"
    with pytest.raises(InputError, match="Did you mean “Capital”"):
        subject_of(300, plan, group="Capitol")


def test_a_long_history_is_sampled_whatever_its_order(monkeypatch):
    monkeypatch.setattr(subjects, "MOST_ROWS", 300)
    one, other = subject_of(900), subject_of(900, change=lambda frame: frame[::-1])
    assert (len(one.history), one.of) == (300, 900)
    assert one.gaps == other.gaps


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"rows": 9}, "stress_too_few"),
        ({"rows": 200, "change": lambda frame: frame.assign(awarded=1)}, "stress_one_decision"),
        ({"rows": 200, "groups": {}}, "stress_no_groups"),
    ],
)
def test_a_history_that_bears_no_test_is_refused(arguments, code):
    with pytest.raises(InputError) as error:
        subject_of(**arguments)
    assert [problem.code for problem in error.value.problems] == [code]
