"""The study of readers, against planted truths and against really drawing other readers."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from benchmarks.readers import DESIGNS, errors
from benchmarks.readers_calibration import coverage, luck
from benchmarks.readers_naming import FAIR, PLANTED, fair, planted
from benchmarks.readers_panels import Panel, World
from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.findings import reader_luck
from scholarship_audit.findings.readers import study_readers
from scholarship_audit.intake.early import read_scores
from scholarship_audit.monitoring.checks import ROUND_ALPHA, settle
from scholarship_audit.monitoring.readers import severity_checks
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats import crossed

SMALL = World(files=120, readers=8)


@pytest.fixture(autouse=True)
def _fewer_draws(monkeypatch):
    monkeypatch.setattr(reader_luck, "_MOST_DRAWS", 100)


def round_of(panel, *, merit=(), columns=(), **settings):
    """A panel's scores, read from tables and decided under a policy."""
    applicants = pd.DataFrame({"id": np.arange(panel.world.files), "group": np.where(panel.in_b, "B", "A")})
    scores = pd.DataFrame({"id": panel.file, "reader": [f"Reader {n}" for n in panel.reader], "mark": panel.total + 20})
    base = {
        "name": "Awards",
        "applicants": {"id": "id"},
        "groups": {"group": {"reference": "A"}},
        "merit": {"mark": {"scored": {"mark": 1}, "range": [0, 40], **dict(merit)}},
        "scores": {"reader": "reader"},
        "budget": {"awards": 24},
    }
    cohort, policy = read_scores(
        scores, applicants.assign(**dict(columns)), None, Policy.model_validate(base | settings)
    )
    awards = allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, "2027")
    return study_readers(cohort, policy, awards), awards, policy


def test_adjustment_nears_the_true_severities_and_spares_unconnected_panels():
    mixed, _, _, fields, panels, bridged = (
        np.mean([errors(Panel(world, seed)) for seed in range(4)], axis=0) for world in list(DESIGNS.values())[:6]
    )
    for plain, _, _, adjusted, true in (mixed, fields, panels, bridged):
        assert adjusted <= min(true + 3, plain + 1)


def test_intervals_hold_the_truth():
    *held, shown = np.mean([coverage(Panel(SMALL, seed)) for seed in range(40)], axis=0)
    assert min(held) >= 87 and shown <= 10


def test_the_awards_said_to_hang_are_those_that_other_readers_change():
    said, real, in_range = np.mean([luck(Panel(World(files=200, readers=12), seed)) for seed in range(8)], axis=0)
    assert said == pytest.approx(real, rel=0.1) and in_range >= 85


def test_fair_panels_name_hardly_anyone():
    assert sum(fair(Panel(world, seed))[-1] for world in FAIR.values() for seed in range(3)) <= 1


@pytest.mark.parametrize("world", list(PLANTED.values())[5:])
def test_the_odd_reader_is_named_and_their_co_readers_are_not(world):
    assert planted(Panel(world, 0)) == [True, False]


def test_a_lean_has_its_size_and_its_group():
    (lean,) = Panel(World(readers=6, lean=1), 0).study().results[0].leans
    assert (lean.group, lean.reference) == ("B", "A") and lean.low < -1 < lean.high < 0


def test_of_two_readers_neither_is_named():
    assert not Panel(World(readers=2, reviews=2, lean=2), 0).study().results[0].leans


def test_numbered_columns_name_nobody_for_a_lean():
    panel = Panel(World(files=200, readers=3, lean=2), 0)
    marks = pd.DataFrame({"file": panel.file, "reader": panel.reader, "mark": panel.total + 20})
    marks = marks.pivot(index="file", columns="reader", values="mark")
    for headings, leans in ((["Reader 1", "Reader 2", "Reader 3"], 0), (["Chair", "Dean", "Alumna"], 1)):
        table = marks.set_axis(headings, axis=1).assign(id=marks.index, group=np.where(panel.in_b, "B", "A"))
        settings = {"name": "Awards", "applicants": {"id": "id"}, "groups": {"group": {}}}
        policy = Policy.model_validate(settings | {"merit": {"mark": {"readers": headings}}})
        assert len(study_readers(*read_scores(table, None, None, policy)).results[0].leans) == leans


def test_a_gap_in_scores_is_material_from_the_shift_that_costs_a_tenth_of_the_awards():
    (scoring,) = Panel(World(files=4000), 0).study().results
    spread = np.sqrt(scoring.sd_file**2 + scoring.sd_noise**2 * scoring.files / scoring.reviews)
    assert norm.sf(scoring.gaps[0].margin / spread) == pytest.approx(0.45, abs=0.005)


def test_gaps_are_shown_cleared_or_left_open():
    gaps = {gap.group: gap for gap in Panel(World(files=4000, behind=0.5), 0).study().results[0].gaps}
    assert gaps["B"].verdict == "gap" and gaps["B"].low < -0.5 < gaps["B"].high
    assert gaps["North"].verdict == "none"
    few = round_of(Panel(SMALL, 0), columns={"group": ["B"] * 20 + ["A"] * 100}, fairness={"margin": 1})[0]
    (gap,) = few.results[0].gaps
    assert max(gap.high, -gap.low) < gap.margin and gap.verdict == "inconclusive"


def test_a_group_with_a_panel_to_itself_cannot_be_compared():
    panel = Panel(SMALL.but(fields=2, field_spread=2), 0)
    (gap,) = round_of(panel, columns={"group": np.where(panel.field, "B", "A")})[0].results[0].gaps
    assert (gap.estimate, gap.verdict) == (None, "inconclusive")


def test_wins_are_the_awards_of_the_round_with_and_without_adjustment():
    plain, plain_awards, _ = round_of(Panel(SMALL, 0))
    adjusted, adjusted_awards, _ = round_of(Panel(SMALL, 0), scores={"reader": "reader", "adjust": "severity"})
    for studied in (plain, adjusted):
        assert np.array_equal(studied.files["mark"]["wins"], plain_awards.advised)
        assert np.array_equal(studied.files["mark"]["wins_adjusted"], adjusted_awards.advised)
        assert studied.results[0].luck.moved == (plain_awards.advised & ~adjusted_awards.advised).sum() > 0
    found = plain.results[0].luck
    assert found.if_adjusted == adjusted.results[0].luck.hang < found.hang and found.with_one_more < found.hang
    assert sorted(plain.files["mark"]["reread"])[-found.to_reread - 1 :] == list(range(found.to_reread + 1))
    assert plain.results == round_of(Panel(SMALL, 0))[0].results


def test_chances_keep_to_each_pool_and_to_the_direction_of_the_scale():
    budget = {"pool": "pool", "places": {"East": 5, "West": 20}}
    studied, *_ = round_of(
        Panel(SMALL, 0), merit={"better": "lower"}, columns={"pool": ["East", "West"] * 60}, budget=budget
    )
    files = studied.files["mark"].assign(pool=studied.cohort.facts["pool"])
    assert files.groupby("pool")["chance"].sum().to_dict() == pytest.approx({"East": 5, "West": 20})
    assert files["chance"].corr(files["adjusted"]) < -0.5


@pytest.mark.parametrize("merit", [{}, {"better": "lower"}, {"cap": 20}])
def test_a_large_rounds_shortcut_gives_the_chances_that_counting_does(monkeypatch, merit):
    panel = Panel(World(files=1000), 0)
    counted = round_of(panel, merit=merit, budget={"awards": 200})[0].files["mark"]["chance"]
    monkeypatch.setattr(reader_luck, "_MOST_WORK", 3000)
    quick = round_of(panel, merit=merit, budget={"awards": 200})[0].files["mark"]["chance"]
    assert (quick - counted).abs().mean() < 0.035


def test_the_check_acts_on_severity_and_not_on_panels_that_differ():
    def statuses(world, seed=0, **settings):
        studied, _, policy = round_of(Panel(world, seed), **settings)
        return [check.status for check in settle(severity_checks(studied.results, policy), policy, ROUND_ALPHA)]

    # Severity moves one award of the 24 in the first round, which is not material, and four in the second.
    for seed, moved, status in ((0, 1, "ok"), (2, 4, "act")):
        files = Panel(SMALL, seed).study().files["mark"]
        assert len(files["mean"].nlargest(24).index.difference(files["adjusted"].nlargest(24).index)) == moved
        assert statuses(SMALL, seed) == [status]
    assert statuses(SMALL.but(severity=0, fields=2, field_spread=2)) == ["ok"]
    assert statuses(SMALL, scores={"reader": "reader", "adjust": "severity"}) == []


def test_an_adjustment_that_could_not_be_made_shows(monkeypatch):
    monkeypatch.setattr(crossed, "MOST_LINKED", 4)
    studied, *_ = round_of(Panel(SMALL, 0), scores={"reader": "reader", "adjust": "severity"})
    (scoring,) = studied.results
    assert (scoring.adjusted, scoring.unsplit, scoring.severity) == (True, "too_many", ())
    assert studied.files["mark"]["adjusted"].equals(studied.files["mark"]["mean"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_round_gives_finite_and_ordered_figures(seed):
    rng = np.random.default_rng(seed)
    readers = int(rng.integers(1, 9))
    world = World(
        files=int(rng.choice([2, 3, 5, 12, 40])),
        readers=readers,
        reviews=int(rng.integers(1, min(readers, 3) + 1)),
        noise=rng.choice([0, 0.8]),
        severity=rng.choice([0, 0.8]),
        marks=int(rng.choice([0, 2, 5])),
        lean=rng.choice([0, 3]),
    )
    (scoring,) = Panel(world, seed).study(awards=2, adjust=str(rng.choice(["none", "severity"]))).results
    json.dumps(asdict(scoring), allow_nan=False)
    assert (scoring.unsplit is None) == (scoring.luck is not None)
    if scoring.luck:
        assert 0 <= scoring.reliability_low <= scoring.reliability <= scoring.reliability_high <= 1
        assert 0 <= scoring.luck.low <= scoring.luck.hang <= scoring.luck.high <= 2
