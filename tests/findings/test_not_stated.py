"""Those whose group is not stated are never the reference or the headline, and are never cleared with the rest."""

import numpy as np

import scholarship_audit
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import NOT_STATED
from tests.findings.test_blind_spots import best, committee
from tests.findings.test_verdicts import page_one

AMONG_STATED = "Among those who stated their group, "
NOT_CLEARED = "; the other decisions are not cleared"


def audited(frame, groups=("sex",)):
    settings = {"name": "Awards", "applicants": {"decision": "won"}, "merit": {"grade": {}}}
    policy = Policy.model_validate(settings | {"groups": {name: {} for name in groups}})
    document = scholarship_audit.audit(frame, policy, diagnostics=False).document
    return document.audit, page_one(document)


def unstated_behind(rows, women=0):
    frame = committee(rows)
    frame.loc[frame.index % 4 == 0, "sex"] = "Prefer not to say"
    penalty = frame["sex"].map({"M": 0, "F": women, "Prefer not to say": 6})
    return frame.assign(won=best(frame, frame["grade"] - penalty + np.random.default_rng(1).normal(0, 2, rows)))


def test_their_gap_is_on_page_one_and_qualifies_the_all_clear():
    _, page = audited(unstated_behind(12000))
    assert page["headline"] == AMONG_STATED + "no material gap was found between the groups compared" + NOT_CLEARED
    assert "fewer applicants in every 100 won an award in the “Not stated” group" in page["What was found"]
    assert "does not clear" in page["How sure"]


def test_their_gap_is_not_denied_where_the_rest_is_open():
    _, page = audited(unstated_behind(400).assign(campus="Main"), ["sex", "campus"])
    assert page["headline"].startswith(AMONG_STATED + "these records cannot tell")
    assert "Sex: a gap is shown only where it is not stated." in page["Group by group"]


def test_a_stated_groups_smaller_gap_leads():
    _, page = audited(unstated_behind(3000, women=3))
    assert "“Sex: F” group" in page["headline"] and "“Not stated” group" in page["What was found"]


def test_they_do_not_lead_beside_a_single_stated_group():
    _, page = audited(unstated_behind(1000).replace({"F": "M"}))
    assert page["headline"] == AMONG_STATED + "no two groups could be compared" + NOT_CLEARED
    assert "“Not stated” group" in page["What was found"]


def test_their_raw_gap_does_not_lead():
    frame = committee(600)
    frame.loc[(frame["grade"] < 78) & (frame.index % 2 == 0), "sex"] = None
    audit, page = audited(frame)
    assert [gap.group for gap in audit.gaps if gap.verdict == "gap"] == [NOT_STATED]
    assert "Not stated" not in page["headline"]


def test_they_are_not_the_highest_even_when_every_stated_group_is_small():
    frame = committee(200)
    frame.loc[10:, "sex"] = None
    crossed = [row for row in audited(frame, ["sex", "faculty"])[0].impact if "sex" in row.columns]
    assert not any(row.highest for row in crossed if NOT_STATED in row.groups)
    assert {(row.status, row.p_value) for row in crossed} == {("too_few", None)}


def test_they_are_not_the_fits_reference_when_the_policys_has_no_complete_row():
    frame = committee(900)
    frame.loc[:449, "sex"] = None
    frame.loc[frame["sex"] == "M", "grade"] = np.nan
    assert {term.reference for term in audited(frame)[0].terms if term.column == "sex"} == {"F"}
