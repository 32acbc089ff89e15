"""A check's value and its accepted range are in one unit, and agree with its status."""

import re
from decimal import Decimal

import numpy as np
import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences.check_figures import Figures, budget_figures, figures
from scholarship_audit.report.sentences.monitoring import topics
from scholarship_audit.results.checks import Check
from tests.monitoring.rounds import decide, people, policy_with, typed

POLICY = policy_with(
    groups={"place": {}, "field": {}}, context={"income": {"transform": "log"}, "school": {"kind": "category"}}
)


def numbers_in(text):
    return [float(one.replace("−", "-").replace(",", "")) for one in re.findall(r"[−+]?\d[\d,.]*", text)]


def is_inside(shown):
    """As a chair would read the two cells."""
    (value,), ends = numbers_in(shown.value), numbers_in(shown.accepted)
    if len(ends) == 2:
        return ends[0] <= value <= ends[1]
    return value >= ends[0] if shown.accepted.startswith("at least") else value <= ends[0]


def with_schools(frame, private):
    return frame.assign(
        school=np.where(np.random.default_rng(len(frame)).random(len(frame)) < private, "private", "public")
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_value_reads_as_outside_its_range_exactly_when_the_check_is_crossed(seed):
    earlier = [decide(with_schools(people(500, 9), 0.2), POLICY)]
    frame = with_schools(people(600, seed, shift=-seed / 6), 0.2 + seed / 25)
    frame["income"] *= 1 + seed / 20
    checks = [one for one in typed(decide(frame, POLICY, earlier)).monitoring if one.check != "budget" and one.value]
    assert len(checks) > 20
    for check in checks:
        shown = figures(check, labels_of(POLICY))
        assert is_inside(shown) != check.crossed, (check, shown)
        assert all((unit in shown.value) == (unit in shown.accepted) for unit in ("%", "point", "times"))


@pytest.mark.parametrize(("groups", "is_shared"), [(["town"], False), (["town", "coast"], True)])
def test_a_drift_that_groups_share_is_not_told_of_one_alone(groups, is_shared):
    drift = {"column": "place", "measure": "mean", "subject": "mark", "now": 74, "against": 70, "value": 0.5}
    labels = labels_of(POLICY)
    (topic,) = topics([Check("input_drift", "act", group=group, **drift) for group in groups], labels)
    assert ("outside this group too" in " ".join(topic.lead(labels))) == is_shared


def test_drift_is_given_in_the_columns_own_unit():
    check = Check("input_drift", measure="mean", subject="mark", now=74, against=70, value=0.5, threshold=0.25)
    assert figures(check, labels_of(POLICY)) == Figures("+4", accepted="−2 to +2")


def test_rounding_never_hides_that_a_limit_is_crossed():
    check = Check("impact_ratio", value=0.7996, threshold=0.8, crossed=True)
    assert figures(check, labels_of(POLICY)).value.startswith("79.96%")


def test_each_limit_of_the_budget_stands_beside_a_value_of_its_own_kind():
    labels = labels_of(policy_with(budget={"awards": 50, "amount": 2500, "money": 130_000}))
    check = Check("budget", n=228, now=50, against=50, value=50 / 228)
    assert budget_figures(check, Decimal(125_000), Decimal(130_000), labels) == [
        Figures("50 awards", accepted="at most 50 awards"),
        Figures("$125,000", accepted="at most $130,000"),
    ]
