import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import binom, norm
from sklearn.linear_model import LogisticRegression, Ridge
from statsmodels.stats.meta_analysis import combine_effects

from scholarship_audit.stats import flexible
from scholarship_audit.stats.contrast import Residuals
from scholarship_audit.stats.flexible import fit_flexible
from scholarship_audit.stats.rates import cochran_q
from scholarship_audit.stats.steps import with_steps
from scholarship_audit.stats.surface import FAINT, normal_scores, surface


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    one, other, school = rng.normal(size=1500), rng.lognormal(size=1500), rng.integers(40, size=1500)
    y = rng.random(1500) < expit(np.minimum(one, 0) * 3 + np.log(other) + school / 20)
    return surface(1500, [one, other], [school]), y * 1.0, rng.uniform(1, 3, 1500)


def test_the_fit_and_its_leverages_are_those_of_a_plain_ridge_fit_with_a_column_per_level(problem):
    terms, y, weights = problem
    x = np.column_stack([terms.x / np.sqrt(terms.ridge), np.eye(40)[terms.levels] / np.sqrt(FAINT)])
    plain = LogisticRegression(C=1, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    chances = plain.fit(x, y, sample_weight=weights).predict_proba(x)[:, 1]
    fit = fit_flexible(terms, y, weights)
    assert fit.chances(terms) == pytest.approx(chances, abs=0.002)
    scaled = x * np.sqrt(weights * chances * (1 - chances))[:, None]
    hat = np.diag(scaled @ np.linalg.solve(scaled.T @ scaled + np.eye(x.shape[1]), scaled.T))
    curvature = weights * chances * (1 - chances)
    assert sum(fit.leverage(terms, curvature)) == pytest.approx(hat, abs=0.01)
    values = np.random.default_rng(2).normal(size=1500)
    followed = Ridge(alpha=1, fit_intercept=False).fit(x, values, sample_weight=curvature).predict(x)
    assert fit.beyond(terms, curvature, values) == pytest.approx(values - followed, abs=0.1)


def test_starting_a_long_fit_from_a_sample_changes_nothing(problem, monkeypatch):
    terms, y, weights = problem
    whole = fit_flexible(terms, y, weights).chances(terms)
    monkeypatch.setattr(flexible, "_LONG", 500)
    assert fit_flexible(terms, y, weights).chances(terms) == pytest.approx(whole, abs=0.005)


def test_a_term_that_is_left_out_has_no_effect(problem):
    terms, y, weights = problem
    telling = surface(1500, [], [terms.levels], flags=[y == 1])
    blind = surface(1500, [], [terms.levels])
    left_out = fit_flexible(telling.without([0]), y, weights).chances(telling)
    assert left_out == pytest.approx(fit_flexible(blind, y, weights).chances(blind), abs=1e-6)


def test_normal_scores_do_not_see_how_far_out_a_value_is():
    assert (normal_scores(np.array([1, 2, 2, 785.0])) == normal_scores(np.array([1, 2, 2, 3.0]))).all()


def test_within_strata_the_contrast_is_mantel_and_haenszels_risk_difference():
    rng = np.random.default_rng(1)
    stratum = rng.integers(4, size=4000)
    member = rng.random(4000) < 0.2 + 0.15 * stratum
    y = (rng.random(4000) < 0.15 + 0.1 * stratum + 0.08 * member) * 1.0
    means = [(np.bincount(stratum, values) / np.bincount(stratum))[stratum] for values in (member, y)]
    apart = member - means[0]
    residuals = Residuals(member, apart, apart, y, means[1], (0, 0), np.ones(4000), None)
    fit = sm.OLS(y, np.column_stack([member, np.eye(4)[stratum]])).fit(cov_type="HC0")
    found = residuals.whole()
    assert found.estimate == pytest.approx(fit.params[0])
    assert found.error == pytest.approx(fit.bse[0], rel=0.03)
    first = stratum == 0
    assert residuals.within(stratum, 4)[0].estimate == pytest.approx(
        y[first & member].mean() - y[first & ~member].mean()
    )


def test_cochrans_q_is_statsmodels():
    estimates, errors = np.array([0.1, -0.05, 0.02, 0.2]), np.array([0.05, 0.04, 0.1, 0.07])
    expected = combine_effects(estimates, errors**2, method_re="dl").test_homogeneity().pvalue
    assert cochran_q(estimates, errors) == pytest.approx(expected)


@pytest.mark.parametrize("wins", [0, 1, 2, 11, 13, 15])
def test_where_awards_are_rare_the_p_value_is_near_the_binomials_mid_p(wins):
    member = np.arange(120_000) < 120
    y = np.where(member, np.arange(120_000) < wins, np.arange(120_000) % 20 == 0) * 1.0
    apart = member - member.mean()
    found = Residuals(member, apart, apart, y, np.full(len(y), 0.05), (0, 0), np.ones(len(y)), None).whole()
    tail = min(binom.cdf(wins, 120, 0.05), binom.sf(wins - 1, 120, 0.05)) - binom.pmf(wins, 120, 0.05) / 2
    plain = abs(wins - 6) / np.sqrt(120 * 0.05 * 0.95)
    exact, ours = norm.isf(tail), norm.isf(found.p_value / 2)
    assert (found.low * found.high > 0) == (found.p_value < 0.05)
    # Many wins also raise the observed variance, which is a floor: that side may only err towards caution.
    assert ours < exact + 0.05
    assert wins > 6 or abs(ours - exact) < abs(plain - exact)


def test_a_planted_threshold_gets_a_step_and_a_smooth_rule_seldom_does():
    smooth = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        grade, need = rng.normal(size=(2, 1000))
        terms, luck, weights = surface(1000, [grade, need], []), rng.logistic(size=1000), np.ones(1000)
        stepped = with_steps(terms, [grade, need], (4 * (grade > 0.7) + need + luck > 2) * 1.0, weights)
        assert (stepped.x[:, len(terms.ridge)] != (grade > 0.7)).sum() <= 15
        smooth += with_steps(terms, [grade, need], (2 * grade + need + luck > 1) * 1.0, weights) is not terms
    assert smooth <= 2
