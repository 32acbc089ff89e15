"""Scores in words, or out of a number."""

import pandas as pd
import pytest

from scholarship_audit.award.corrections import read_corrections
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.intake.read import read_applicants, read_round
from scholarship_audit.policy.load import parse_policy
from tests.tables.saving import places, problems

START = 'name = "Test"\n[applicants]\nid = "id"\ndecision = "won"\n'
SCORE = START + "[merit.score]\n"


def people(**columns):
    table = pd.DataFrame(columns)
    return table.assign(id=[f"P{i:03}" for i in table.index], won=table.index % 2)


def corrected(text, **typed):
    policy = parse_policy(text)
    return read_corrections(typed, declared_rule(policy), policy)


@pytest.mark.parametrize(
    "cell",
    [
        *("4 - Very good", "4 – Très bien", "4-Good", "4 = good", "4: Good", "4. Good", "4) Good", "4 (Good)"),
        *("Très bien (4)", "4 - Not at all", "4 - None", "4 - Marginal", "4/5", "4 / 10", "4,0 sur 20", "4 out of 4.3"),
    ],
)
def test_a_score_reads_as_its_number_in_a_file_and_in_an_appeal(cell):
    assert read_applicants(people(score=[cell, "3"]), parse_policy(SCORE)).values["score"].tolist() == [4, 3]
    assert corrected(SCORE, score=cell) == {"score": 4}


@pytest.mark.parametrize(
    "cell",
    [
        *("3/4/2027", "03/04", "2026/2027", "8-Oct", "4 - mars", "20 000 - 39 999", "1 - 2 years", "4-year degree"),
        *("5 - or more", "3 - Less than $20,000", "9 - Not applicable", "0 - N/A", "99 - Don't know", "11/10", "1/2"),
    ],
)
def test_dates_brackets_and_codes_are_no_scores(cell):
    assert places(read_applicants, people(score=[cell, "3"]), parse_policy(SCORE)) == [("not_a_number", 2, "score")]
    assert problems(lambda: corrected(SCORE, score=cell))[0].code == "typed_not_a_number"


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (["4/5", "8/10", "7/10"], "mixed_scales"),
        (["85", "8/10", "7/10"], "mixed_scales"),
        (["3/4", "12", "20"], "mixed_scales"),
        (["8/10", "7%", "9%"], "mixed_units"),
    ],
)
def test_a_column_keeps_to_one_scale(cells, code):
    assert places(read_applicants, people(score=cells), parse_policy(SCORE)) == [(code, 2, "score")]


def test_readers_and_years_keep_to_one_scale():
    readers = parse_policy(SCORE + 'readers = ["one", "two"]')
    assert read_applicants(people(one=["5 - Best"], two=["4/5"]), readers).values["score"].tolist() == [4.5]
    assert places(read_applicants, people(one=["4/5"], two=["8/10"]), readers) == [("scales_differ", None, "two")]
    files = people(score=["8/10"]), people(score=["4/5", "2/5"])
    assert places(read_round, *files, parse_policy(SCORE)) == [("scales_differ", None, "score")]
    _, history = read_round(*files, parse_policy(SCORE + "range = [0, 10]\nearlier_ranges = [[0, 5]]"))
    assert history.values["score"].tolist() == [8, 4]


def test_an_appeal_keeps_to_the_range():
    assert corrected(SCORE + "range = [0, 10]", score="8/10") == {"score": 8}
    assert problems(lambda: corrected(SCORE + "range = [0, 10]", score="4/5"))[0].code == "typed_other_scale"
