"""A history without one of the merit columns neither accuses nor clears, and one on another scale says so."""

import numpy as np
import pytest

import scholarship_audit
from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import read_history
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.simulate.subject import prepare
from tests.findings.test_verdicts import page_one
from tests.intake.test_years import BY_YEAR, LACKING, fair_year

BUDGET = "[budget]\nawards = 40\n"


def audited(history, text=LACKING):
    results = scholarship_audit.audit(history, parse_policy(text), diagnostics=False)
    return results.document.audit, page_one(results.document)


def lacking_years(seed=0):
    return [fair_year(2 * seed + year, 0.4).drop(columns="essay") for year in (1, 2)]


@pytest.mark.parametrize("seed", range(6))
def test_a_fair_committee_is_not_accused(seed):
    audit, page = audited(lacking_years(seed))
    assert {(gap.estimate, gap.verdict) for gap in audit.gaps if gap.controls != "none"} == {(None, "inconclusive")}
    assert (audit.terms, audit.uneven, audit.sources, audit.affected) == ((), (), (), ())
    assert page["headline"].endswith("compared at equal merit, because “Essay” is not in the history")
    assert "Add “Essay” to the past files" in page["steps"]


@pytest.mark.parametrize("cells", [[np.nan], [np.nan, 70]])
def test_a_blank_column_clears_nobody_either(cells):
    history = fair_year(1, 0.4).assign(essay=np.resize(cells, 400), region=np.resize(list("NNSS"), 400))
    text = LACKING.partition("[file]")[0] + "[fairness]\nmargin = 1"
    audit, page = audited(history, text)
    assert [gap.verdict for gap in audit.gaps if gap.controls == "merit"] == ["inconclusive"]
    assert "“Essay” is not in the history" in page["headline"]


def test_amounts_are_not_compared():
    years = [year.assign(paid=np.where(year["region"] == "North", 3000, 1000)) for year in lacking_years()]
    text = LACKING + '[budget]\namount_column = "paid"'
    audit, page = audited(years, text)
    assert not audit.amounts and "all the same" not in page["What was found"]
    assert "no amounts were compared" in audited([year.assign(won=1) for year in years], text)[1]["headline"]


def test_a_merit_column_that_is_yes_for_all_is_questioned_on_page_one():
    audit, page = audited(fair_year(1, 0.4).assign(essay=1))
    assert not audit.unrecorded and "“Essay” counts the same for everyone" in page["To check"]


def test_no_weights_are_learned_and_no_stress_test_is_run():
    policy = parse_policy(LACKING + BUDGET)
    with pytest.raises(InputError) as caught:
        scholarship_audit.run(fair_year(9, 0.4), history=lacking_years(), policy=policy)
    assert [problem.code for problem in caught.value.problems] == ["rule_not_learned"]
    with pytest.raises(InputError) as caught:
        prepare(read_history(lacking_years(), policy), policy)
    assert [(one.code, one.column) for one in caught.value.problems] == [("stress_merit_unrecorded", "essay")]


def test_declared_weights_still_decide_a_round():
    policy = parse_policy(LACKING + BUDGET + "[rule.weights]\nscore = 1\nessay = 1")
    document = scholarship_audit.run(fair_year(9, 0.4), history=lacking_years(), policy=policy).document
    assert document.allocation.awarded == 40
    assert "“Essay” is not in the history" in page_one(document)["headline"]


def test_page_one_names_the_converted_years():
    history = fair_year(1, 0.4).assign(year=np.resize([2024, 2025, 2026], 400))
    results = scholarship_audit.audit(history, parse_policy(BY_YEAR), diagnostics=False)
    assert not results.to_dict()["audit"].keys() & {"conversions", "unrecorded"}
    assert "To check" not in page_one(results.document)
    history.loc[history["year"] < 2026, "score"] /= 25
    assert audited(history, BY_YEAR)[1]["To check"] == (
        "For 2024 and 2025, “Score” was taken to run from 0 to 4, and was converted in proportion to today’s 0 to 100."
    )
