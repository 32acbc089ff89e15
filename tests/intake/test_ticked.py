"""Ticked boxes in one cell, and answers that state no group."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scholarship_audit.award.rule import declared_rule
from scholarship_audit.intake.conditions import failing
from scholarship_audit.intake.read import read_applicants
from scholarship_audit.intake.summary import content_digest
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.names import NOT_STATED, is_not_stated
from tests.intake.test_scores import SCORE, corrected, people
from tests.tables.saving import places, problems

GROUP = SCORE + "[groups.x]\n"
ALLOWED = ["Nursing", "Law", "Arts, Media and Design"]
FIELD = SCORE + f"[eligibility.x]\nallowed = {ALLOWED}\n"
BOXES = st.lists(st.sampled_from([*ALLOWED, "Biology", "Music/Dance"]), min_size=1, unique=True)
BETWEEN = st.sampled_from([";", "; ", ",", ", ", " | "])


def read(text, *cells):
    return read_applicants(people(x=cells, score=1), parse_policy(text))


def groups(text, *cells):
    return read(text, *cells).groups["x"].tolist()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(BOXES, BETWEEN, st.data())
def test_the_order_of_the_boxes_changes_nothing(boxes, between, data):
    one = between.join(boxes)
    other = between.join(data.draw(st.permutations(boxes))).upper()
    assert len(set(groups(GROUP, one, other))) == 1
    assert content_digest(read(GROUP, one, "Law")) == content_digest(read(GROUP, other, "Law"))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(BOXES, BETWEEN, st.sampled_from([any, all]))
def test_intake_appeals_and_replays_agree(boxes, between, rule):
    text = FIELD + f'ticked = "{rule.__name__}"'
    condition = parse_policy(text).eligibility["x"]
    cell = between.join(boxes)
    expected = rule(box in ALLOWED for box in boxes)
    cohort = read(text, cell)
    assert cohort.active.tolist() == [expected]
    assert failing(condition, cohort.values["x"]).tolist() == [not expected]
    assert condition.admits(corrected(text, x=cell)["x"]) == expected


def test_a_value_with_a_comma_or_a_slash_stays_itself():
    cells = ["Arts, Media", "Arts", "French/English", "English/French", "1,2", "2,1", "York, York", "York"]
    assert groups(GROUP, *cells) == cells


def test_members_references_and_points_match_in_any_order():
    assert groups(GROUP + 'members.Mixed = ["A;B"]\nmembers.One = ["A"]', "B;A", "A;") == ["Mixed", "One"]
    assert read(GROUP + 'reference = "B;A"', "C", "C", "A;B").groups["x"].cat.categories[0] == "B;A"
    text = SCORE + '[merit.x]\npoints = { "A;B" = 2, "C;D" = 3, "D;C" = 4 }\n[rule]\nweights = { score = 1, x = 1 }'
    criterion = declared_rule(parse_policy(text)).criteria[-1]
    assert [criterion.points(level) for level in read(text, "B, A", "C;D", "D;C").values["x"]] == [2, 3, 4]
    assert corrected(text, x="b;a") == {"x": "A;B"}


def test_a_listed_cell_matches_in_any_order():
    text = SCORE + '[eligibility.x]\nallowed = ["Law;Music", "Nursing"]\nexcluded = ["Biology;Nursing"]'
    cohort = read(text, "Music;Law", "Music;Law", "Law;Music", "Nursing;Biology", "Nursing;")
    assert cohort.active.tolist() == [True, True, True, False, True]
    assert (failing(parse_policy(text).eligibility["x"], cohort.values["x"]) != cohort.active).all()
    assert corrected(text, x="Music;Law") == {"x": "Law;Music"}
    assert read(text + '\nticked = "any"', "Nursing;Biology").active.tolist() == [False]


def test_a_cell_ruled_out_in_a_sealed_round_stays_so():
    assert failing(Condition(allowed=["Law;Music"]), pd.Categorical(["Music;Law"])).tolist() == [True]


def test_boxes_may_be_a_line_each():
    cohort = read(FIELD + 'ticked = "all"', "Law\nNursing", "Arts, Media\nand Design", "Law\nBiology")
    assert cohort.active.tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("more", "cell", "code"),
    [
        ("", "Biology;Nursing", "several_answers"),
        ('ticked = "any"', "Biology/Nursing", "answers_unclear"),
        ('ticked = "any"', "Biology;Nursng", "doubtful_condition"),
        ('ticked = "all"\nexcluded = ["Biology"]', "Law;Music", "doubtful_condition"),
    ],
)
def test_a_doubtful_cell_stops_a_round_and_an_appeal(more, cell, code):
    assert places(read, FIELD + more, cell) == [(code, 2, "x")]
    assert problems(lambda: corrected(FIELD + more, x=cell))[0].code == "typed_unknown_level"


def test_a_comma_among_semicolons_admits_nobody_unasked():
    cells = "Law, Society and Justice", "Law;Biology"
    assert places(read, FIELD + 'ticked = "any"', *cells) == [("answers_unclear", 2, "x")]
    assert read(FIELD + f'ticked = "any"\nexcluded = ["{cells[0]}"]', *cells).active.tolist() == [False, True]


@pytest.mark.parametrize(
    "cell",
    [
        *("", NOT_STATED, "Prefer not to say", "I prefer not to answer.", "I’d rather not say", "Decline to state"),
        *("UNKNOWN", "Not specified", "Don't know/Refused", "I do not wish to disclose", "Race/ethnicity unknown"),
        *("Je préfère ne pas répondre", "Préfère ne pas le dire", "Inconnu(e)", "Non précisée", "Ne sait pas", "n/d"),
    ],
)
def test_not_stated_is_one_group_and_the_last(cell):
    assert is_not_stated(cell)
    for text in (GROUP, GROUP + 'members.Woman = ["F"]'):
        found = read(text, cell, cell, " ", "Woman").groups["x"]
        assert found.cat.categories.tolist() == ["Woman", NOT_STATED]
        assert (found == NOT_STATED).sum() == 3


@pytest.mark.parametrize(
    "cell",
    ["None", "No", "NA", "N/A", "-", "Other", "Undeclared", "Non-binary", "Prefer to self-describe", "White;Unknown"],
)
def test_real_answers_stay(cell):
    assert groups(GROUP, cell) == [cell]


def test_only_members_makes_a_group_of_not_stated():
    assert groups(GROUP + 'members.Withheld = ["Unknown"]', "unknown", "Inconnu") == ["Withheld", NOT_STATED]
    assert places(read, GROUP + 'reference = "Unknown"', "Unknown", "F") == [("reference_not_stated", None, "x")]
