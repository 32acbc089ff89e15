"""Shares of 100, against fractions and whole-number powers."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import pandas as pd
import pytest

from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.scores import score_all
from scholarship_audit.errors import InputError
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.rule import Criterion, Rule
from scholarship_audit.serial import dumped, loaded
from tests.award.rounds import decide, winners

MILLION = 10**6
BURSARY = """
[merit.income]
better = "lower"
scale = [90000, 10000]
[merit.dependants]
range = [0, 12]
cap = 3
[rule]
shares = { income = 60, dependants = 40 }
"""


def policy_of(text):
    return parse_policy(f'name = "Test"\n{text}')


def rule_of(text):
    return declared_rule(policy_of(text))


def in_fractions(share, value, nothing, whole):
    along = min(max(Fraction(value - nothing) / (whole - nothing), 0), 1)
    return Fraction(math.ceil(share * along * MILLION), MILLION)


def logarithm(ratio):
    """By the series of 2 artanh, to some 40 digits for a ratio between 1/9 and 9."""
    z = (ratio - 1) / (ratio + 1)
    return 2 * sum((z**n / n).limit_denominator(10**45) for n in range(1, 400, 2))


@pytest.mark.parametrize("seed", range(20))
def test_scores_agree_with_fractions_one_by_one_and_in_bulk(seed):
    draw = random.Random(seed)
    low, high = sorted(draw.sample(range(-50, 200), 2))
    cap = draw.randint(low + 1, high + 20)
    rich, poor = draw.randint(50_000, 150_000), draw.randint(0, 30_000)
    points = dict(zip("xyz", draw.sample(range(-5, 20), 3), strict=True))
    first, second = (Decimal(draw.randint(1, 450)) / 10 for _ in range(2))
    rule = rule_of(f"""
        merit.a = {{ scale = [{low}, {high}], cap = {cap} }}
        merit.b = {{ better = "lower", range = [0, {rich}], cap = {poor} }}
        merit.c.points = {{ x = {points["x"]}, y = {points["y"]}, z = {points["z"]} }}
        rule.shares = {{ a = {first}, b = {second}, c = {100 - first - second} }}
    """)
    rows = [
        {"a": draw.randint(-8000, 25000) / 100, "b": float(draw.randint(0, rich)), "c": draw.choice("xyz")}
        for _ in range(50)
    ]
    in_bulk = score_all(rule, pd.DataFrame(rows))
    for at, row in enumerate(rows):
        expected = in_fractions(Fraction(first), min(Fraction(str(row["a"])), cap), low, high)
        expected += in_fractions(Fraction(second), int(row["b"]), rich, poor)
        ends = min(points.values()), max(points.values())
        expected += in_fractions(Fraction(100 - first - second), points[row["c"]], *ends)
        assert Fraction(rule.score(row)) == Fraction(in_bulk.at(at)) == expected
        assert 0 <= expected <= 100


def test_doublings_agree_with_a_series_in_fractions():
    rule = rule_of('merit.income = { better = "lower", transform = "log", scale = [90000, 12000] }')
    length = logarithm(Fraction(90000, 12000))
    for income in random.Random(1).sample(range(12001, 90000), 12):
        expected = in_fractions(100, logarithm(Fraction(90000, income)), 0, length)
        assert Fraction(rule.score({"income": float(income)})) == expected


def test_whole_doublings_earn_whole_points():
    logged = Criterion("income", Decimal(60), logged=True, better="lower", scale=(Decimal(80000), Decimal(10000)))
    assert [logged.points(income) for income in (999_999, 80000, 40000, 20000, 10000, 1)] == [0, 0, 20, 40, 60, 60]
    with pytest.raises(ValueError, match="no logarithm"):
        logged.points(0)


@pytest.mark.parametrize("logged", [False, True])
def test_incomes_a_dollar_apart_never_tie(logged):
    criterion = Criterion("income", Decimal(5), logged=logged, better="lower", scale=(Decimal(250_000), Decimal(5000)))
    for income in [5000, 249_999, *random.Random(2).sample(range(5000, 250_000), 2000)]:
        assert criterion.points(income) > criterion.points(income + 1)


def test_the_smaller_share_still_counts():
    decisions, summary = decide(BURSARY + "[budget]\nawards = 1", income=[30000, 50000, 95000], dependants=[0, 5, 0])
    assert (list(decisions["score"]), winners(decisions)) == (["45", "70", "0"], "b")
    assert [(worth.column, worth.decides) for worth in summary.worth] == [("income", 0), ("dependants", 1)]


def test_thirds_that_add_up_to_a_cutoff_reach_it():
    merit = "".join(f"[merit.{name}]\nscale = [0, 3]\n" for name in ("x", "y", "z"))
    policy = merit + "[rule]\nshares = { x = 40, y = 40, z = 20 }\ncutoff = 40"
    assert winners(decide(policy, x=[1, 1], y=[1, 1], z=[2, 1])[0]) == "a"


def test_points_where_lower_is_better_and_a_share_of_nothing():
    rule = rule_of("""
        merit.band = { better = "lower", points = { low = 1, middle = 2, high = 5 } }
        merit.grade = {}
        rule.shares = { band = 100, grade = 0 }
    """)
    assert [rule.score({"band": band, "grade": 80}) for band in ("low", "middle", "high")] == [100, 75, 0]


def test_a_rule_keeps_its_scales_in_the_record_and_one_of_weights_has_no_such_key():
    rule = rule_of(BURSARY)
    assert [criterion["scale"] for criterion in dumped(rule)["criteria"]] == [["90000", "10000"], ["0", "3"]]
    assert loaded(Rule, dumped(rule)) == rule
    assert "scale" not in dumped(rule_of("[merit.grade]"))["criteria"][0]


def test_a_sealed_rule_suits_a_policy_only_with_the_same_ends():
    rule, unruled = rule_of(BURSARY), BURSARY.partition("[rule]")[0]
    assert rule.suits(policy_of(unruled))
    for old, new in (("90000", "80000"), ("[0, 12]", "[1, 12]"), ("cap = 3", "cap = 4"), ("range = [0, 12]", "")):
        assert not rule.suits(policy_of(unruled.replace(old, new)))
    unscaled = unruled.replace("scale = [90000, 10000]", "")
    of_weights = rule_of(unscaled + "[rule]\nweights = { income = -1, dependants = 1 }")
    assert of_weights.suits(policy_of(unscaled)) and not of_weights.suits(policy_of(unruled))


@pytest.mark.parametrize(
    ("merit", "code", "key"),
    [
        ("{}", "policy_needs", "rule.shares.a"),
        ("{ cap = 3 }", "policy_needs", "rule.shares.a"),
        ("{ range = [3, 9], cap = 2 }", "policy_needs", "rule.shares.a"),
        ('{ range = [0, 9], transform = "log" }', "policy_needs", "rule.shares.a"),
        ('{ kind = "category" }', "policy_needs", "rule.shares.a"),
        ("{ points = { x = 1, y = 1 } }", "policy_value", "merit.a.points"),
        ("{ points = { x = 1, y = 2 }, scale = [0, 2] }", "policy_excludes", "merit.a.scale"),
        ("{ scale = [2, 2] }", "policy_value", "merit.a.scale"),
        ("{ scale = [9, 0] }", "policy_excludes", "merit.a.scale"),
        ('{ scale = [0, 9], better = "lower" }', "policy_excludes", "merit.a.scale"),
        ("{ scale = [5, 9], cap = 5 }", "policy_excludes", "merit.a.scale"),
        ('{ scale = [0, 9], transform = "log" }', "policy_too_low", "merit.a.scale"),
        ("{ scale = [0, 9] }\nmerit.b = {}", "policy_needs", "merit.b"),
        ("{ scale = [0, 9] }\nrule.shares.b = 0", "policy_weight_column", "rule.shares.b"),
        ("{ scale = [0, 9] }\nrule.weights.a = 1", "policy_excludes", "rule.shares"),
    ],
)
def test_each_mistake_names_its_key(merit, code, key):
    with pytest.raises(InputError) as caught:
        policy_of(f"merit.a = {merit}\nrule.shares.a = 100")
    assert [(problem.code, problem.details["key"]) for problem in caught.value.problems] == [(code, key)]


def test_a_scale_beside_weights_is_refused(refused):
    with refused("policy_excludes"):
        policy_of("merit.a.scale = [0, 9]\nrule.weights.a = 1")
