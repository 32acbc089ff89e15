"""Stages, as people keep such sheets."""

import pandas as pd
import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import read_applicants, read_history
from scholarship_audit.policy.model import Policy

SHORTLIST = {"shortlist": {"column": "Shortlist"}}
FURTHEST = {
    "shortlist": {"column": "Furthest", "passed": ["Shortlisted", "Interviewed"]},
    "interview": {"column": "Furthest", "passed": ["Interviewed"]},
}


def cohort(stages, columns, who=None, read=read_applicants):
    policy = Policy.model_validate(
        {
            "name": "Awards",
            "applicants": {"id": "Id"} | (who or {}),
            "merit": {"Grade": {}},
            "budget": {"awards": 1},
            "stages": stages,
        }
    )
    rows = len(next(iter(columns.values())))
    frame = pd.DataFrame({"Id": [f"A{n}" for n in range(rows)], "Grade": range(70, 70 + rows)} | columns)
    return read(frame, policy)


def stopped(*arguments, **keywords):
    return cohort(*arguments, **keywords).facts["stopped_at"].tolist()


def problems(*arguments, **keywords):
    with pytest.raises(InputError) as raised:
        cohort(*arguments, **keywords)
    return [(problem.code, problem.row) for problem in raised.value.problems]


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes", "", "yes ", ""],
        ["Yes", "No", "Y", "no"],
        ["Oui", "Non", "OUI", "non"],
        [1, 0, 1, 0],
        [True, False, True, False],
        ["x", "", "X", ""],
    ],
)
def test_a_column_of_yes_and_no(cells):
    assert stopped(SHORTLIST, {"Shortlist": cells}) == [0, 1, 0, 1]


def test_one_column_for_the_furthest_stage():
    assert stopped(FURTHEST, {"Furthest": ["Applied", "shortlisted", "Interviewed", "Applied"]}) == [1, 2, 0, 1]


def test_a_blank_for_those_who_only_applied():
    assert stopped(FURTHEST, {"Furthest": ["", "Shortlisted", "Interviewed", ""]}) == [1, 2, 0, 1]


def test_french_values_whatever_their_accents():
    stages = {"présélection": {"column": "Étape", "passed": ["Présélectionné", "Présélectionnée"]}}
    assert stopped(stages, {"Étape": ["preselectionne", "Non présélectionné", "Présélectionnée"]}) == [0, 1, 0]


def test_the_opposite_of_a_value_is_no_slip_for_it():
    stages = {"shortlist": {"column": "Shortlist", "passed": ["Shortlisted"]}}
    assert stopped(stages, {"Shortlist": ["Shortlisted", "Not shortlisted"]}) == [0, 1]


def test_the_status_doubles_as_the_stage():
    stages = {"shortlist": {"column": "Status", "passed": ["Finalist"]}}
    who = {"status": "Status", "active": ["Finalist", "Not selected"], "withdrawn": ["Withdrawn"]}
    found = cohort(stages, {"Status": ["Finalist", "Not selected", "Withdrawn"]}, who)
    assert found.facts["stopped_at"].tolist() == [0, 1, 0]
    assert found.finalists.tolist() == [True, False, False]


def test_the_decision_doubles_as_the_stage():
    stages = {"shortlist": {"column": "Result", "passed": ["Awarded", "Finalist"]}}
    who = {"decision": "Result", "awarded": ["Awarded"], "refused": ["Finalist", "Rejected"]}
    assert stopped(stages, {"Result": ["Awarded", "Finalist", "Rejected"]}, who, read_history) == [0, 0, 1]


def test_those_who_stopped_need_no_decision_and_no_merit():
    columns = {"Shortlist": ["Yes", "Yes", "No"], "Won": ["Yes", "No", ""], "Grade": [80, 70, None]}
    found = cohort(SHORTLIST, columns, {"decision": "Won"}, read_history)
    assert found.active.all() and found.awarded.sum() == 1
    assert stopped(SHORTLIST, columns) == [0, 0, 1]


def test_a_finalist_needs_merit():
    assert problems(SHORTLIST, {"Shortlist": ["Yes", "Yes", "No"], "Grade": [80, None, 70]}) == [("blank_merit", 3)]


@pytest.mark.parametrize(
    ("stages", "columns", "expected"),
    [
        (SHORTLIST, {"Shortlist": ["Yes", "Yse", "No"]}, ("unknown_stage_value", 3)),
        (SHORTLIST, {"Shortlist": ["Yes", "x", "No"]}, ("unknown_stage_value", 3)),
        (SHORTLIST, {"Shortlist": ["Yes", "Maybe", "No"]}, ("unknown_stage_value", 3)),
        (FURTHEST, {"Furthest": ["Interviewed", "Shortlsited", "Applied"]}, ("unknown_stage_value", 3)),
        (FURTHEST, {"Furthest": ["Interviewed", "Intervewed", "Applied"]}, ("unknown_stage_value", 3)),
        (SHORTLIST, {"Shortlist": ["Yes", "", "No"]}, ("stage_blank", 3)),
        (SHORTLIST, {"Shortlist": ["No", "No", "No"]}, ("nobody_passed", None)),
        (
            SHORTLIST | {"interview": {"column": "Interview"}},
            {"Shortlist": ["Yes", "No", "Yes"], "Interview": ["Yes", "Yes", "No"]},
            ("stage_skipped", 3),
        ),
    ],
)
def test_a_slip_stops_the_round_once(stages, columns, expected):
    assert problems(stages, columns) == [expected]


def test_a_winner_who_was_not_shortlisted():
    columns = {"Shortlist": ["Yes", "No", "No"], "Won": ["Yes", "Yes", "No"]}
    assert problems(SHORTLIST, columns, {"decision": "Won"}, read_history) == [("stage_skipped", 3)]


def test_a_blank_beside_noes_in_a_history_is_not_known():
    columns = {"Shortlist": ["Yes", "", "No"], "Won": ["Yes", "No", "No"]}
    assert stopped(SHORTLIST, columns, {"decision": "Won"}, read_history) == [0, -1, 1]


def test_a_later_stage_that_says_no_to_those_who_never_reached_it():
    stages = SHORTLIST | {"interview": {"column": "Interview"}}
    assert stopped(stages, {"Shortlist": ["Yes", "Yes", "No"], "Interview": ["Yes", "No", "n/a"]}) == [0, 2, 1]
