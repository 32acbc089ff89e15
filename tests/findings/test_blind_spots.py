"""What the audit could not see is never cleared, and page one says what it was."""

import numpy as np
import pandas as pd

import scholarship_audit
from scholarship_audit.policy.model import Policy
from tests.findings.test_verdicts import page_one

POOLS = {"pool": "faculty", "places": {"Arts": 10, "Law": 10}}


def committee(rows, law=0.5, seed=0):
    """It is fair in its awards: the best 40% of each faculty by grade, with some noise."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["M", "F"], rows, p=[0.55, 0.45]),
            "faculty": rng.choice(["Arts", "Law"], rows, p=[1 - law, law]),
            "grade": rng.normal(78, 6, rows).round(1),
            "essay": rng.normal(6, 1, rows).round(1),
        }
    )
    return frame.assign(won=best(frame, frame["grade"] + rng.normal(0, 2, rows)))


def best(frame, scores):
    return (scores.groupby(frame["faculty"]).rank(pct=True) > 0.6).astype(int)


def audited(frame, **settings):
    usual = {"name": "Awards", "applicants": {"decision": "won"}, "groups": {"sex": {}}, "merit": {"grade": {}}}
    document = scholarship_audit.audit(frame, Policy.model_validate(usual | settings), diagnostics=False).document
    gap = next(gap for gap in document.audit.gaps if gap.controls == document.audit.deciding)
    return (gap.verdict, gap.withheld), page_one(document)


def test_a_pool_that_lacks_a_criterion_is_not_cleared_with_the_rest():
    frame, settings = committee(9000, law=0.06), {"merit": {"grade": {}, "essay": {}}, "budget": POOLS}
    frame.loc[frame["faculty"] == "Law", "essay"] = np.nan
    assert audited(frame, **settings)[0] == ("inconclusive", "parts")
    assert audited(frame[frame["faculty"] == "Arts"], **settings)[0] == ("none", None)


def test_amounts_that_favour_another_group_in_each_pool_are_not_cleared():
    frame, budget = committee(9000), POOLS | {"amount_column": "paid"}
    favoured = (frame["sex"] == "M") == (frame["faculty"] == "Law")
    assert audited(frame.assign(paid=np.where(favoured, 5000, 2000)), budget=budget)[0] == ("inconclusive", "money")
    assert audited(frame.assign(paid=np.resize([5000, 4000], 9000)), budget=budget)[0] == ("none", None)


def test_scores_that_favour_another_group_in_each_pool_are_not_cleared():
    frame, noise = committee(9000), np.random.default_rng(1).normal(0, 2, (2, 9000))
    favoured = (frame["sex"] == "M") == (frame["faculty"] == "Law")
    frame["panel"] = (frame["grade"] + np.where(favoured, 1.2, -1.2) + noise[0]).round(1)
    frame["won"] = best(frame, frame["panel"] + noise[1])
    found, _ = audited(frame, merit={"grade": {}, "panel": {"judged": True}}, budget=POOLS)
    assert found == ("inconclusive", "judged")


def test_amounts_that_were_not_read_are_said_to_be_so():
    frame = committee(9000)
    blank = frame.assign(paid=np.where(frame["sex"] == "M", 5000, np.nan))
    found, page = audited(blank, budget={"amount_column": "paid"})
    assert found == ("inconclusive", "money") and "Amounts were not compared" in page["What was found"]
    _, page = audited(frame, budget={"tiers": [{"amount": 5000, "awards": 5}, {"amount": 500, "awards": 5}]})
    assert "Amounts were not compared" in page["What was found"]
    assert "Amounts" not in audited(frame, budget={"amount": 500})[1]["What was found"]


def test_where_everybody_won_the_amounts_make_the_headline():
    frame, budget = committee(300).assign(won=1), {"amount_column": "paid"}
    _, page = audited(frame.assign(paid=np.resize([1000, 2000, 3000], 300)), budget=budget)
    assert page["headline"] == "Everybody was awarded; these records cannot tell whether there is a gap in the amounts"
    _, page = audited(frame.assign(paid=np.where(frame["sex"] == "M", 4000, 2000)), budget=budget)
    assert "$2,000 more per applicant" in page["headline"]


def test_a_gap_is_not_called_unexplained_when_context_could_not_be_held_equal():
    frame = committee(1000)
    frame["hall"] = frame["sex"].map({"M": "North", "F": "South"}) + np.resize(["1", "2"], 1000)
    frame["won"] = best(frame, frame["grade"] + 3 * frame["essay"] - 9 * (frame["hall"] == "South1"))
    _, page = audited(frame, context={"hall": {"kind": "category"}})
    assert "may come from “Hall”, which could not be held equal" in page["How sure"]
    assert "unexplained" not in page["How sure"]


def test_three_blanks_do_not_make_a_large_fair_history_sound_doubtful():
    frame = committee(9000)
    frame.loc[:2, "sex"] = None
    assert audited(frame)[1]["headline"].startswith("Among those who stated their group, no material gap was found")


def test_pools_are_not_said_to_lack_comparable_applicants():
    frame = committee(900)
    frame.loc[(frame["faculty"] == "Law") & (frame.index % 3 > 0), "won"] = 0
    _, page = audited(frame, groups={"faculty": {}}, budget=POOLS)
    assert "each pool has its own places" in page["headline"] and "more rounds" not in page["steps"]
