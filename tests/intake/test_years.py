"""Years that name a column otherwise, lack it, or mark it on another scale."""

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.findings.audit import audit_history
from scholarship_audit.intake.read import read_applicants, read_history, read_round
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.names import NOT_STATED
from tests.intake.test_scores import SCORE, START, people
from tests.tables.saving import (
    BODY,
    EXPECTED,
    HEAD,
    changed,
    content,
    places,
    policy,
    problems,
    save_book,
    save_csv,
    with_column,
)

RENAMED = "[headings]\n" + "".join(f'{name} = ["Old {name}", "New {name}"]\n' for name in HEAD)
SCALES = "range = [0, 100]\nearlier_ranges = [[0, 20], [0, 4]]\n"
BY_YEAR = START + 'round = "year"\n[merit.score]\n' + SCALES
LACKING = SCORE + '[merit.essay]\n[groups.region]\n[file]\nlacking = ["essay", "region"]\n'


def test_each_file_has_its_own_headings(tmp_path):
    old = save_csv(tmp_path / "a.csv", [["Title"], [f"old_{name}" for name in HEAD], *BODY[:2]])
    new = save_book(tmp_path / "b.xlsx", [[f"New {name}" for name in HEAD], *BODY[2:]], Notes=[["id"], ["x"]])
    assert content(read_history([old, new], policy(RENAMED))) == EXPECTED


def test_problems_quote_the_files_heading(tmp_path):
    path = save_csv(tmp_path / "a.csv", changed(grade_2="x", grade_1="New grade"))
    assert places(read_applicants, path, policy(RENAMED)) == [("not_a_number", 2, "New grade")]


def test_two_names_of_one_column_are_refused(tmp_path):
    path = save_csv(tmp_path / "a.csv", with_column("Old grade", [1] * 4))
    (problem,) = problems(read_applicants, path, policy(RENAMED))
    assert (problem.code, problem.details["headings"]) == ("column_two_names", ["grade", "Old grade"])


def test_only_a_history_may_lack_a_column():
    under = parse_policy(LACKING.replace("[file]", 'members.North = ["N", ""]\n[file]'))
    full = people(score=[1, 2], essay=[3, 4], region=["N", "N"])
    history = read_history([full, people(score=[5, 6])], under)
    old = (history.values["score"] > 4).to_numpy()
    assert history.values["essay"].isna().tolist() == old.tolist()
    assert (history.groups["region"] == NOT_STATED).tolist() == old.tolist()
    assert places(read_applicants, full.drop(columns="essay"), under) == [("column_missing", None, "essay")]


def test_a_year_may_lack_every_reader():
    under = parse_policy(SCORE + 'readers = ["one", "two"]\n[file]\nlacking = ["score"]')
    assert read_history(people(other=[1, 2]), under).values["score"].isna().all()
    assert {code for code, _, _ in places(read_applicants, people(other=[1]), under)} == {"column_missing"}


def fair_year(seed, rate):
    """The committee goes by score and essay, and the North writes the better essays."""
    rng = np.random.default_rng(seed)
    north = rng.random(400) < 0.5
    year = people(score=rng.normal(70, 5, 400), essay=rng.normal(70, 5, 400) + 5 * north)
    total = year["score"] + year["essay"] + rng.normal(0, 3, 400)
    return year.assign(region=np.where(north, "North", "South"), won=(total > total.quantile(1 - rate)).astype(int))


@pytest.mark.parametrize("lacked", ["essay", "region"])
def test_a_year_that_lacks_a_column_accuses_nobody(lacked):
    under = parse_policy(LACKING)
    history = read_history([fair_year(1, 0.6).drop(columns=lacked), fair_year(2, 0.3)], under)
    audit = audit_history(history, under, proxies=False).audit
    assert {gap.verdict for gap in audit.gaps if gap.controls == audit.deciding} <= {"none", "inconclusive"}


def test_each_year_is_converted_from_its_own_scale():
    years = {2024: ["3", "4", "0.5", ""], 2025: ["15/20", "20/20", "2,5/20", ""], 2026: ["75%", "100%", "12.5%", ""]}
    table = people(year=np.repeat(list(years), 4), score=[cell for cells in years.values() for cell in cells])
    files = [table[table["year"] == year].drop(columns="year") for year in years]
    for source in (table, table.sample(frac=1, random_state=1), files):
        history = read_history(source, parse_policy(BY_YEAR))
        assert history.values["score"].fillna(-1).tolist() == [75, 100, 12.5, -1] * 3
        assert [(one.earlier, one.rows) for one in history.conversions] == [((0, 4), 3), ((0, 20), 3)]


def test_this_round_is_never_converted():
    applicants, history = read_round(people(score=[3, 4]), people(score=[3, 4]), parse_policy(BY_YEAR))
    assert (applicants.values["score"].tolist(), history.values["score"].tolist()) == ([3, 4], [75, 100])


def test_readers_and_conditions_see_converted_values():
    text = (
        SCORE + 'readers = ["one", "two"]\nrange = [0, 100]\nearlier_ranges = [[1, 5]]\n[eligibility.score]\nmin = 50'
    )
    history = read_history(people(one=[1, 5, 4], two=[2, 5, 3]), parse_policy(text))
    assert history.values["score"].tolist() == [12.5, 100, 62.5]
    assert history.active.tolist() == [False, True, True]


@pytest.mark.parametrize("slips", [[4.5], [78], [78, 81, 85]])
def test_slips_do_not_change_a_years_scale(slips):
    table = people(score=pd.Series([*np.linspace(2.4, 4, 17), *slips]))
    assert places(read_history, table, parse_policy(BY_YEAR)) == [
        ("off_earlier_scale", 19 + i, "score") for i in range(len(slips))
    ]
