import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate
from scipy.special import expit
from sklearn.metrics import precision_score

from scholarship_audit.intake.read import read_history
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.stats.rates import mid_p
from tests.findings.histories import audited, frame, one, policy, with_working

FULL = "awarded ~ r_score + hours_worked + np.log(family_income) + distance_km + first_generation + programme + remote"


@pytest.fixture(scope="module")
def made():
    return generate(10_000, seed=4)


@pytest.fixture(scope="module")
def data(made):
    return made.frame.assign(remote=made.frame["region"].map(Plan().regions).astype(int))


@pytest.fixture(scope="module")
def found(made):
    return audited(made.frame)


def test_weights_and_intervals_are_statsmodels(found, data):
    fit = smf.logit(FULL, data).fit(disp=0)
    names = {"family_income": "np.log(family_income)", "region": "remote"}
    assert found.estimator == "mle" and with_working(data).draws.shape == (1000, len(found.terms))
    for term in found.terms:
        name = f"programme[T.{term.level}]" if term.column == "programme" else names.get(term.column, term.column)
        assert term.estimate == pytest.approx(fit.params[name], abs=1e-7)
        assert (term.low, term.high) == pytest.approx(fit.conf_int().loc[name].tolist(), abs=0.35 * fit.bse[name])
    x = with_working(data).design.matrix(read_history(data, policy()))
    odds = found.intercept + x @ [term.estimate for term in found.terms]
    assert expit(odds) == pytest.approx(fit.predict(), abs=1e-7)


def test_the_planted_weights_are_recovered(found, made):
    for term in found.terms:
        key = term.column, term.level
        assert abs(term.estimate - made.truth.weights[key]) < 0.8 * (term.high - term.low)
        assert abs(term.merit_points - made.truth.merit_points[key]) <= 0.8 * (term.merit_high - term.merit_low)


@pytest.mark.parametrize("controls", ["merit", "all"])
def test_an_adjusted_gap_is_the_planted_one(found, made, controls):
    gap = one(found.gaps, controls=controls)
    assert gap.low < made.truth.gaps["remote", controls] < gap.high and gap.verdict == "gap"
    assert 1 < gap.e_value_bound < gap.e_value


def test_the_gap_at_equal_merit_is_statsmodels_regression_of_residual_on_residual(found, data):
    terms = "bs(r_score, df=6) + bs(hours_worked, df=4)"
    left = {
        name: data[name] - smf.logit(f"{name} ~ {terms}", data).fit(disp=0).predict() for name in ("awarded", "remote")
    }
    fit = smf.ols("awarded ~ remote - 1", pd.DataFrame(left)).fit(cov_type="HC0")
    gap = one(found.gaps, controls="merit")
    assert gap.estimate == pytest.approx(fit.params["remote"], abs=0.001)
    assert (gap.low, gap.high) == pytest.approx(fit.conf_int().loc["remote"].tolist(), abs=0.002)


def test_an_e_value_is_vanderweeles(found):
    centre, remote = found.groups
    ratio = centre.rate / remote.rate
    assert one(found.gaps, controls="none").e_value == pytest.approx(ratio + np.sqrt(ratio * (ratio - 1)))


def test_sources_sum_to_the_raw_gap_whatever_the_order_of_columns(found, made):
    assert sum(s.estimate for s in found.sources) == pytest.approx(one(found.gaps, controls="none").estimate)
    assert abs(one(found.sources, source=None).estimate) < 0.005
    reordered = audited(made.frame, policy(context=dict(reversed(policy().to_dict()["context"].items()))))
    for source in found.sources:
        assert one(reordered.sources, source=source.source).estimate == pytest.approx(source.estimate, abs=1e-7)


def test_the_sources_intervals_match_their_spread_between_cohorts():
    audits = [audited(frame(1500, seed)) for seed in range(30)]
    for column in ("r_score", "hours_worked", "family_income", "region"):
        sources = [one(audit.sources, source=column) for audit in audits]
        claimed = np.mean([(s.high - s.low) / 3.92 for s in sources])
        assert claimed == pytest.approx(np.std([s.estimate for s in sources], ddof=1), rel=0.35)


def test_the_rate_without_the_groups_term_is_the_planted_one(found, made):
    (rates,) = found.adjusted_rates
    assert rates.without_group - rates.rate == pytest.approx(-made.truth.gaps["remote", "all"], abs=0.03)
    assert rates.without_group_and_context > rates.without_group


def test_frames_bands_and_the_affected_are_counted_right(found, data):
    met = with_working(data).merit_standard
    assert found.awarded <= met.sum() < found.awarded + 10
    metrics = {"tpr": true_positive_rate, "fpr": false_positive_rate, "ppv": precision_score}
    known = MetricFrame(
        metrics=metrics | {"selection_rate": selection_rate},
        y_true=met * 1,
        y_pred=data["awarded"],
        sensitive_features=data["remote"],
    ).by_group
    for measure, rates in known.items():
        assert [getattr(row, measure) for row in found.frames] == pytest.approx(rates.tolist())
    remote, affected = data[data["remote"] == 1], one(found.affected, group="remote")
    assert affected.refused == (met & (data["remote"] == 1) & (data["awarded"] == 0)).sum()
    assert affected.excess == pytest.approx(affected.met * (known["tpr"][0] - known["tpr"][1]))
    band = one(found.bands, group="remote", above=28, up_to=29)
    assert band.rate == remote.loc[remote["r_score"].between(28, 29, inclusive="right"), "awarded"].mean()
    assert sum(band.n for band in found.bands) == len(data)


def test_known_confusion_matrices():
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    tallies = {"a": (40, 10, 20, 30), "b": (15, 5, 30, 50)}
    rows = [
        (g, *cell) for g, counts in tallies.items() for cell, n in zip(cells, counts, strict=True) for _ in range(n)
    ]
    data = pd.DataFrame([*rows, ("b", None, 1)], columns=["side", "graduated", "awarded"])
    sections = {"merit": {}, "context": {}, "screen": {}, "applicants": {"decision": "awarded"}}
    found = audited(data, policy(groups={"side": {"reference": "a"}}, outcome={"column": "graduated"}, **sections))
    assert found.yardstick == "outcome"
    rates = [rate for f in found.frames for rate in (f.selection_rate, f.tpr, f.fpr, f.ppv)]
    assert rates == pytest.approx([0.6, 0.8, 0.4, 2 / 3, 0.45, 0.75, 0.375, 1 / 3])
    assert one(found.frame_gaps, measure="ppv").beyond_chance and not one(found.frame_gaps, measure="tpr").beyond_chance
    assert found.trade_offs[0].ppv_at_equal_odds == pytest.approx(0.2 * 0.8 / (0.2 * 0.8 + 0.8 * 0.4))


def test_a_large_fair_history_has_no_material_gap_and_a_small_one_is_inconclusive():
    assert one(audited(frame(10_000, penalty=0, log_income=0)).gaps, controls="merit").verdict == "none"
    small = audited(frame(60, penalty=0, log_income=0, rate=0.15))
    assert {gap.verdict for gap in small.gaps} == {"inconclusive"}
    assert small.estimator == "firth" and not small.reliable


def test_a_gap_of_the_detectable_size_is_found_about_four_times_in_five():
    data = frame(500, penalty=0, log_income=0)
    found = audited(data)
    centre, remote = found.groups
    rng, size = np.random.default_rng(0), one(found.gaps, controls="none").detectable
    wins = zip(rng.binomial(remote.n, centre.rate - size, 1000), rng.binomial(centre.n, centre.rate, 1000), strict=True)
    assert 0.75 < np.mean([mid_p(a, remote.n, b, centre.n) < 0.05 for a, b in wins]) < 0.86


def test_only_active_rows_count_and_the_rest_are_counted():
    data = frame(600).assign(status="In")
    data.loc[:49, "status"] = "Withdrew"
    data.loc[50:69, "family_income"] = np.nan
    who = {"id": "id", "decision": "awarded", "status": "status", "active": ["In"], "withdrawn": ["Withdrew"]}
    found, alone = audited(data, policy(applicants=who)), audited(data[50:])
    assert (found.rows, found.fitted_rows) == (550, 530)
    assert [sum(getattr(g, count) for g in found.groups) for count in ("withdrawn", "left_out")] == [50, 20]
    assert (found.terms, found.gaps, found.frames) == (alone.terms, alone.gaps, alone.frames)
    met = with_working(data, policy(applicants=who)).merit_standard
    assert len(met) == 600 and not met[:50].any()


def test_impact_ratios_cover_intersections():
    data = frame(3000, penalty=0, log_income=0)
    data["gender"] = np.where(np.arange(3000) % 2, "F", "M")
    remote = data["region"].map(Plan().regions)
    data.loc[remote & (data["gender"] == "F") & (data.index % 3 > 0), "awarded"] = 0
    found = audited(data, policy(groups=policy().to_dict()["groups"] | {"gender": {"reference": "M"}}))
    rates = data.groupby([remote, "gender"])["awarded"].mean()
    crossed = [impact for impact in found.impact if len(impact.columns) == 2]
    assert [impact.groups for impact in crossed if impact.status == "below"] == [("remote", "F")]
    assert one(crossed, groups=("remote", "F")).ratio == pytest.approx(rates[True, "F"] / rates.max())


def test_terms_say_how_to_read_them(found):
    steps = {term.column: (term.step, term.binary) for term in found.terms}
    assert steps["distance_km"] == (100, False) and steps["r_score"] == steps["family_income"] == (1, False)
    assert steps["first_generation"] == steps["programme"] == steps["region"] == (1, True)
    assert {t.column for t in found.terms if t.beyond_chance} == {"r_score", "hours_worked", "family_income", "region"}


def test_one_context_term_in_twenty_excluding_zero_is_not_beyond_chance():
    noise = {f"c{i}": np.random.default_rng(200 + i).normal(size=1000) for i in range(40)}
    terms = audited(frame(1000).assign(**noise), policy(context={name: {} for name in noise})).terms
    flukes = [term for term in terms if term.column in noise and term.low * term.high > 0]
    assert flukes and not any(term.beyond_chance for term in flukes)
