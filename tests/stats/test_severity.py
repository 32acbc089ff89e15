"""The crossed fit, against statsmodels, against dense algebra and on awkward rounds."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from benchmarks.readers_panels import Panel, World
from scholarship_audit.stats import crossed
from scholarship_audit.stats.severity import fit_readers


def scores_of(world, seed=0, kept=1.0):
    panel = Panel(world, seed)
    rows = panel.rng.random(len(panel.file)) < kept
    return panel.file[rows], np.unique(panel.reader[rows], return_inverse=True)[1], panel.total[rows]


@pytest.mark.parametrize(("fields", "seed"), [(1, 0), (1, 1), (2, 2)])
def test_spreads_are_those_of_statsmodels_with_a_level_for_each_panel(fields, seed):
    file, reader, score = scores_of(World(files=40, readers=10, fields=fields, field_spread=2), seed, kept=0.8)
    frame = pd.DataFrame({"file": file, "reader": reader, "score": score, "panel": file % fields, "all": 1})
    parts = {"file": "0 + C(file)", "reader": "0 + C(reader)"}
    with warnings.catch_warnings(action="ignore"):
        model = smf.mixedlm("score ~ C(panel)", frame, groups="all", vc_formula=parts, re_formula="0")
        theirs = model.fit(reml=True, method="lbfgs")
    fit = fit_readers(file, reader, score)
    assert [fit.sd_file, fit.sd_reader, fit.sd_noise] == pytest.approx(np.sqrt([*theirs.vcomp, theirs.scale]), abs=3e-3)


def test_severities_and_their_test_are_those_of_a_regression_with_a_term_for_each_file():
    file, reader, score = scores_of(World(files=50, readers=8, severity=0.3), kept=0.8)
    fit = fit_readers(file, reader, score)
    design = np.column_stack([reader[:, None] == np.arange(8), file[:, None] == np.unique(file)]).astype(float)
    ridge = np.diag((np.arange(design.shape[1]) < 8) * (fit.sd_noise / fit.sd_reader) ** 2)
    assert fit.effects == pytest.approx(np.linalg.solve(design.T @ design + ridge, design.T @ score)[:8])
    frame = pd.DataFrame({"file": file, "reader": reader, "score": score})
    full, files_only = (smf.ols(f"score ~ C(file){more}", frame).fit() for more in (" + C(reader)", ""))
    assert fit.p_value == pytest.approx(full.compare_f_test(files_only)[1], rel=1e-4)


@pytest.mark.parametrize(
    "layout",
    [
        {"readers": 24, "fields": 6},
        {"readers": 24, "fields": 6, "bridges": 1},
        {"readers": 120, "fields": 40, "reviews": 2},
    ],
)
def test_stronger_piles_of_files_are_not_taken_for_severity(layout):
    fit = fit_readers(*scores_of(World(files=300, severity=0, field_spread=2, **layout)))
    assert fit.sd_reader < 0.25 and fit.p_value > 0.05
    assert np.bincount(fit.sets, fit.effects) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("is_noisy", [True, False])
def test_a_chair_who_sits_on_every_panel_changes_only_how_the_fit_is_solved(is_noisy, monkeypatch):
    file, reader, score = scores_of(World(files=400, readers=200, fields=20))
    reader[:180:3] = 200
    score = score if is_noisy else file + reader / 100
    with_hub = fit_readers(file, reader, score)
    monkeypatch.setattr(crossed, "hubs_of", lambda pattern: np.zeros(pattern.shape[0], dtype=bool))
    plain = fit_readers(file, reader, score)
    assert with_hub.effects == pytest.approx(plain.effects, abs=1e-4)
    assert with_hub.errors == pytest.approx(plain.errors, abs=1e-4)


def test_the_fit_follows_the_unit_and_not_the_order_or_the_numbering():
    file, reader, score = scores_of(World(files=200, readers=150), kept=0.8)
    fit = fit_readers(file, reader, score)
    order = np.random.default_rng(0).permutation(len(file))
    other = fit_readers(3 * file[order], reader.max() - reader[order], 1e6 + 100 * score[order])
    assert other.effects[::-1] == pytest.approx(100 * fit.effects, abs=1e-3)
    assert np.array_equal(fit_readers(file, reader, score).effects, fit.effects)


@pytest.mark.parametrize("step", [0, 1])
def test_readers_who_agree_but_for_a_constant_leave_no_noise(step):
    file, reader = np.divmod(np.arange(30), 3)
    fit = fit_readers(file, reader, (file + step * reader).astype(float))
    assert [fit.sd_file, fit.sd_reader, fit.sd_noise] == pytest.approx([np.arange(10).std(ddof=1), step, 0], abs=0.01)
    assert fit.effects == pytest.approx([-step, 0, step], abs=1e-4)


@pytest.mark.parametrize(
    ("file", "reader", "score", "why"),
    [
        ([], [], [], "few_shared"),
        ([0, 1, 2], [0, 0, 0], [1, 2, 3], "one_reader"),
        ([0, 0, 1, 1], [0, 1, 0, 1], [4, 4, 4, 4], "no_spread"),
        ([0, 1, 2, 2], [0, 1, 0, 1], [1, 2, 3, 5], "few_shared"),
        ([0, 0, 1, 1, 2, 2], [0, 1, 2, 3, 4, 5], [1, 2, 3, 5, 4, 4], "few_shared"),
    ],
)
def test_what_cannot_be_split_says_why(file, reader, score, why):
    assert fit_readers(np.array(file, dtype=int), np.array(reader, dtype=int), np.array(score, dtype=float)) == why


def test_too_many_linked_readers_are_declined_at_once():
    readers = crossed.MOST_LINKED + 1
    file, place = np.divmod(np.arange(3 * readers), 3)
    assert fit_readers(file, (file + place) % readers, np.sin(file + place**2)) == "too_many"
