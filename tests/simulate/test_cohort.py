from importlib.resources import files

import numpy as np
import pytest
import statsmodels.formula.api as smf

from scholarship_audit.policy.load import parse_policy
from scholarship_audit.simulate.cohort import Plan, generate


def test_the_bundled_files_come_from_the_generator():
    applicants = generate(4_000, seed=2, first_id=10_001).frame.drop(columns="awarded")
    for name, frame in {"history.csv": generate(10_000, seed=1).frame, "applicants.csv": applicants}.items():
        stored = (files("scholarship_audit.data") / name).read_text("utf-8")
        assert stored.splitlines() == frame.to_csv(index=False).splitlines()


def test_the_demo_policy_gives_columns_the_roles_that_the_generator_does():
    demo = parse_policy((files("scholarship_audit.policies") / "demo.toml").read_text("utf-8"))
    policy = generate(10).policy
    assert {c: demo.role(c) for c in demo.columns} == {c: policy.role(c) for c in policy.columns}
    assert demo.groups["region"].members == policy.groups["region"].members


def test_a_large_cohort_shows_what_was_planted():
    made = generate(100_000, seed=3, plan=Plan(rate=0.1, penalty=1))
    frame = made.frame.assign(remote=made.frame["region"].map(Plan().regions).astype(int))
    fit = smf.logit("awarded ~ r_score + hours_worked + np.log(family_income) + remote", frame).fit(disp=0)
    assert np.all(np.abs(fit.params.iloc[1:] - [1.39, 0.2, 1.78, -1]) < 3.5 * fit.bse.iloc[1:])
    assert frame["awarded"].mean() == pytest.approx(0.1, abs=0.003)
    raw = frame.groupby("remote")["awarded"].mean().diff().iloc[1]
    assert raw == pytest.approx(made.truth.gaps["remote", "none"], abs=0.005)
    remote = frame[frame["remote"] == 1]
    adjusted = (fit.predict(remote) - fit.predict(remote.assign(remote=0))).mean()
    assert adjusted == pytest.approx(made.truth.gaps["remote", "all"], abs=0.005)


@pytest.mark.parametrize("groups", [3, 5, 40])
def test_each_region_is_a_group_beyond_two(groups):
    made = generate(4000, plan=Plan(groups=groups))
    assert made.frame["region"].nunique() == groups
    assert len(made.truth.gaps) == 3 * (groups - 1)
    assert made.frame.groupby("postal_prefix")["region"].nunique().max() == 1
