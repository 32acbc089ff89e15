"""Numbers that stand apart: a round stops for them, a history goes on without them, and ordinary ones pass."""

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.intake.apart import amounts_apart, stands_apart
from scholarship_audit.intake.read import read_applicants, read_history, read_round
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.results.inputs import Stray
from scholarship_audit.setup.finish import save_policy
from scholarship_audit.setup.guess import survey
from scholarship_audit.setup.start import start_setup
from scholarship_audit.tables.table import Upload, read_table
from scholarship_audit.workflows.check import check_file
from tests.tables.saving import places, problems

START = 'name = "Test"\n[applicants]\nid = "id"\ndecision = "won"\nalternate = ["wait"]\n'
COMMITTEE = 'decided_by = "committee"\n' + START


def synthetic(n=60, seed=0, **columns):
    rng = np.random.default_rng(seed)
    usual = {"id": [f"A{i:03}" for i in range(n)], "grade": rng.uniform(60, 90, n).round(1), "won": [1, 0] * (n // 2)}
    return pd.DataFrame(usual | columns)


def with_cells(table, column, cells):
    """The table with cells replaced, by their rows in a spreadsheet."""
    table = table.astype({column: object})
    for row, value in cells.items():
        table.loc[row - 2, column] = value
    return table


def test_a_history_goes_on_without_its_stray_values(tmp_path):
    policy = parse_policy(START + "[merit.grade]\n[context.hours]\n[screen.km]")
    hours = np.arange(60) % 20
    first = with_cells(synthetic(hours=hours, km=hours), "grade", {5: 785, 9: 0})
    second = with_cells(with_cells(synthetic(seed=1, hours=hours, km=hours), "hours", {7: -99}), "km", {8: 9999})
    files = [tmp_path / "2025.csv", tmp_path / "2026.csv"]
    first.to_csv(files[0], index=False)
    second.to_csv(files[1], index=False)
    _, history = read_round(synthetic(hours=hours, km=hours), files, policy)
    assert history.strays == (
        Stray(file="2025.csv", row=5, column="grade", value=785),
        Stray(file="2025.csv", row=9, column="grade", value=0),
        Stray(file="2026.csv", row=7, column="hours", value=-99),
    )
    assert sorted(history.facts["row"][history.values["grade"].isna()]) == [5, 9]
    assert history.values.isna().sum().to_dict() == {"grade": 2, "hours": 1, "km": 0}


def test_a_range_admits_a_value_in_a_history():
    policy = parse_policy(START + "[merit.grade]\nrange = [0, 100]")
    history = read_history(with_cells(synthetic(), "grade", {5: 0}), policy)
    assert (history.strays, history.values["grade"].min()) == ((), 0)


@pytest.mark.parametrize("nothing", [0, None])
def test_a_committee_need_give_no_amount_to_those_it_does_not_award(nothing):
    policy = parse_policy(
        COMMITTEE + '[merit.grade]\n[budget]\nmoney = 9000\namount_column = "amount"\namount_range = [500, 2000]'
    )
    table = synthetic(won=["yes"] * 3 + ["wait"] * 2 + ["no"] * 55, amount=[2000, 1000, 2000] + [nothing] * 57)
    for read in (read_applicants, read_history):
        np.testing.assert_array_equal(read(table, policy).facts["amount"], [2000, 1000, 2000] + [np.nan] * 57)
    assert places(read_applicants, with_cells(table, "amount", {3: None}), policy) == [("blank_amount", 3, "amount")]


def test_a_pool_without_places_today_keeps_its_level_in_a_history():
    policy = parse_policy(START + '[merit.grade]\n[budget]\npool = "school"\nplaces = { Law = 1, Arts = 1 }')
    years = [synthetic(4, school=["arts", "Music", None, "Music"]), synthetic(2, school=["MUSIC", "Dance"])]
    pools = read_history(years, policy).facts["pool"]
    assert pools.value_counts(sort=False).to_dict() == {"Law": 0, "Arts": 1, "Dance": 1, "Music": 3}
    assert list(pools.cat.categories) == ["Law", "Arts", "Dance", "Music"]


@pytest.mark.parametrize("seed", range(20))
def test_order_and_blanks_change_nothing(seed):
    rng = np.random.default_rng(seed)
    values = np.append(rng.lognormal(3, rng.uniform(0.1, 1), 50), rng.choice([-99, 0, 999, 1e6], 3))
    mixed = rng.permutation(np.append(values, [np.nan] * 9))
    assert sorted(mixed[stands_apart(mixed)]) == sorted(values[stands_apart(values)])


def draw(kind, n=60):
    rng = np.random.default_rng(1)
    return {
        "gpa": rng.uniform(2.4, 4, n).round(2),
        "percent": rng.normal(76, 7, n).round(1),
        "income": rng.integers(20_000, 90_000, n),
        "children": rng.poisson(0.8, n),
        "change": rng.normal(0, 1, n).round(2),
    }[kind]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("gpa", {5: 78, 9: 71.5}),
        ("gpa", {5: 8.5}),
        ("gpa", {5: 0}),
        ("gpa", {5: -3.2}),
        ("gpa", dict(zip(range(2, 20), range(60, 78), strict=True))),
        ("percent", {5: 785, 6: 7.85, 7: -99, 8: 0, 9: 9999}),
        ("percent", {5: 3.7, 6: 3.2}),
        ("percent", {5: 0.85}),
        ("income", {5: -99}),
        ("income", {5: -1}),
        ("income", {5: 45}),
        ("income", {5: 9999, 6: 999_999}),
        ("income", {5: 4_500_000}),
        ("children", {5: 99}),
        ("children", {5: -9}),
        ("children", {5: -1}),
        ("change", {5: -99}),
    ],
)
@pytest.mark.parametrize("section", ["[merit.x]", "[eligibility.x]\nmin = -5"])
def test_a_round_stops_for_each_slip_until_a_range_admits_it(kind, cells, section):
    table = with_cells(synthetic(x=draw(kind)), "x", cells)
    assert places(read_applicants, table, parse_policy(START + section)) == [("stands_apart", r, "x") for r in cells]
    admitted = read_applicants(table, parse_policy(f"{START}{section}\nrange = [-100, 5000000]"))
    assert admitted.values["x"].tolist() == table["x"].tolist()


def test_the_message_gives_the_rest_of_the_column():
    table = with_cells(synthetic(6, grade=[2.4, 3, 3.1, 3.5, 4, 3]), "grade", {7: 78})
    (problem,) = problems(read_applicants, table, parse_policy(START + "[merit.grade]"))
    assert (problem.value, problem.details) == ("78", {"low": 2.4, "high": 4})


def test_a_readers_slip_is_found_before_the_mean_hides_it():
    scores = np.random.default_rng(0).integers(5, 10, (3, 60))
    table = with_cells(synthetic(a=scores[0], b=scores[1], c=[None] * 60), "c", {4: 7, 5: 25})
    policy = parse_policy(START + '[merit.essay]\nreaders = ["a", "b", "c"]')
    assert places(read_applicants, table, policy) == [("stands_apart", 5, "c")]
    assert read_history(table, policy).strays == (Stray(file="DataFrame", row=5, column="c", value=25),)


def test_what_decides_nothing_stops_nothing():
    table = with_cells(synthetic(x=draw("gpa"), status=["out"] + [""] * 59), "x", {9: 78})
    who = 'status = "status"\nwithdrawn = ["out"]\n'
    cohort = read_applicants(
        with_cells(table, "grade", {2: 785}), parse_policy(f"{START}{who}[merit.grade]\n[context.x]")
    )
    assert cohort.values["x"].max() == 78
    assert np.isnan(cohort.values["grade"][0])  # and so cannot win on appeal


@pytest.mark.parametrize(
    ("asked", "money", "code"),
    [(200_000, 900_000, "amount_apart"), (20_000, 900_000, "amount_apart"), (5000, 4000, "amount_over_budget")],
)
def test_an_amount_stops_a_round_until_its_range_admits_it(asked, money, code):
    table = with_cells(synthetic(asked=[500, 1000, 2000] * 20), "asked", {5: asked})
    budget = f'{START}[merit.grade]\n[budget]\nmoney = {money}\namount_column = "asked"\n'
    assert places(read_applicants, table, parse_policy(budget)) == [(code, 5, "asked")]
    assert read_applicants(table, parse_policy(budget + "amount_range = [0, 200000]")).facts["amount"].max() == asked
    narrow = parse_policy(budget + "amount_range = [0, 2000]")
    assert places(read_applicants, table, narrow) == [("amount_out_of_range", 5, "asked")]


def test_long_tails_and_true_zeros_are_ordinary():
    rng = np.random.default_rng(7)
    kinds = [
        lambda n: rng.weibull(0.8, n) * 100,
        lambda n: np.append(rng.integers(20_000, 90_000, n), 0),
        lambda n: np.append(rng.normal(55_000, 5000, n), 0),
        lambda n: np.append((60 * rng.lognormal(0, 1.2, n)).round(), 0),
        lambda n: 12_000 / rng.random(n) ** 0.5,
        lambda n: rng.geometric(0.4, n) - 1.0,
        lambda n: (100 * rng.beta(7, 2, n)).round(),
    ]
    stopped = [stands_apart(kind(n) * 1.0).any() for kind in kinds for n in (12, 40, 300, 3000) for _ in range(50)]
    assert np.mean(stopped) < 0.01


@pytest.mark.parametrize(
    ("heading", "kind", "value"),
    [("GPA", "gpa", 8.5), ("Grade", "percent", 7.85), ("Note /100", "percent", 0), ("Income", "income", 4_500_000)],
)
def test_a_drafted_policy_does_not_admit_a_slip(tmp_path, heading, kind, value):
    table = with_cells(pd.DataFrame({"id": [f"A{i}" for i in range(60)], heading: draw(kind)}), heading, {5: value})
    path = tmp_path / "policy.toml"
    setup = start_setup(None, Upload("a.csv", table.to_csv(index=False).encode()))
    setup.settings["name"] = "Test"
    save_policy(setup, path)
    path.write_text(path.read_text("utf-8").replace("[undecided.", "[merit."), "utf-8")
    assert [(problem.row, problem.column) for problem in check_file(table, path).problems] == [(5, heading)]


def test_a_drafted_range_does_not_stretch_to_a_reader_on_another_scale():
    marks = np.random.default_rng(0).integers(6, 10, (3, 30))
    table = pd.DataFrame({"Reader 1": marks[0], "Reader 2": marks[1], "Reader 3": marks[2] * 10})
    (mean,) = survey(read_table(table)).columns
    assert (mean.range, mean.apart) == (None, (60, 70, 80, 90))


@pytest.mark.parametrize("large", [6, 30, 54])
def test_an_amount_that_many_share_is_a_tier_however_far_from_the_other(large):
    assert not amounts_apart(np.array([5000.0] * large + [500.0] * (60 - large))).any()


def test_an_amount_above_its_pools_money_stops_a_round():
    table = synthetic(asked=[500, 1000, 2000] * 20, school=["Arts", "Arts", "Law"] * 20)
    budget = f'{START}[merit.grade]\n[budget]\namount_column = "asked"\npool = "school"\n'
    budget += "pool_money = { Arts = 1000, Law = 9000 }\n"
    assert read_applicants(table, parse_policy(budget)).active.all()
    table = with_cells(table, "asked", {5: 2000})
    assert places(read_applicants, table, parse_policy(budget)) == [("amount_over_pool_money", 5, "asked")]
    assert read_applicants(table, parse_policy(budget + "amount_range = [0, 2000]")).active.all()
