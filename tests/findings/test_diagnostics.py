import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from scholarship_audit.findings import boosting
from scholarship_audit.findings.proxies import find_proxies, is_proxy
from scholarship_audit.intake.read import read_history
from scholarship_audit.simulate.cohort import Plan
from tests.findings.histories import frame, one, policy


def proxies(data, rules):
    return find_proxies(read_history(data, rules), rules)


def test_a_numbers_auc_is_scikit_learns_folded():
    data = frame(2000)
    found, remote = proxies(data, policy()), data["region"].map(Plan().regions)
    for column in ("r_score", "hours_worked", "family_income", "distance_km"):
        area = roc_auc_score(remote, data[column])
        assert one(found, column=column).auc == pytest.approx(max(area, 1 - area))
    named = {proxy.column for proxy in found if is_proxy(proxy)}
    assert named == {None, "postal_prefix", "distance_km", "hours_worked", "family_income"}
    assert one(found, column="postal_prefix").auc == 1


def test_two_innocent_columns_can_be_a_proxy_together():
    data = frame(1000)
    noise = np.random.default_rng(0).normal(0, 10, 1000)
    data = data.assign(a=noise, b=noise + data["region"].map(Plan().regions))
    found = proxies(data, policy(merit={}, context={"a": {}, "b": {}}, screen={}))
    assert [proxy.column for proxy in found if is_proxy(proxy)] == [None]


@pytest.mark.parametrize(("rows", "groups"), [(60, 2), (300, 5)])
def test_noise_and_identifiers_are_seldom_called_proxies(rows, groups):
    levels = {"few": 3, "many": 25, "unique": 10**9}
    rules = policy(groups, merit={}, context={"noise": {}}, screen={name: {"kind": "category"} for name in levels})
    alarms = 0
    for seed in range(60):
        rng = np.random.default_rng(seed + 1000)
        columns = {name: [f"L{i}" for i in rng.integers(count, size=rows)] for name, count in levels.items()}
        found = proxies(frame(rows, seed, groups=groups).assign(noise=rng.normal(size=rows), **columns), rules)
        alarms += any(proxy.beyond_chance for proxy in found)
        assert one(found, column="unique").auc < 0.6
    assert alarms <= 5


def test_boosting_is_better_only_where_the_rule_bends():
    data = frame(3000)
    straight = boosting.check_fit(read_history(data, policy()), policy())
    assert straight.log_loss < straight.boosted_log_loss < straight.baseline_log_loss and not straight.boosting_better
    bent = data.assign(awarded=data["awarded"] * (data["r_score"] < 32))
    assert boosting.check_fit(read_history(bent, policy()), policy()).boosting_better


def test_a_large_history_is_checked_on_a_sample(monkeypatch):
    monkeypatch.setattr(boosting, "MOST_ROWS", 300)
    sample = boosting.sample(read_history(frame(1000), policy()), policy())
    assert boosting.check_fit(sample, policy()).rows == 300
