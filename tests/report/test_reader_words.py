"""Each sentence about the readers follows from the numbers, whichever way they fall."""

import html
import re
from dataclasses import replace

import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.report.charts import reader_figures
from scholarship_audit.report.documents.readers import readers_html
from scholarship_audit.report.sentences import reader_words
from scholarship_audit.report.sentences.scored import scored_in
from scholarship_audit.results.document import Document
from scholarship_audit.results.readers import Lean, LeftOut, Luck, ScoreGap, Scoring, Severity
from tests.report.panels import settings

WHO = {"column": "region", "group": "Remote", "reference": "City", "files": 20}
GAP = ScoreGap(**WHO, estimate=2.0, low=1.0, high=3.0, p_value=0.001, margin=0.5, verdict="gap")
LEAN = Lean(**WHO, reader="B2B", estimate=-4.0, low=-6.0, high=-2.0, p_value=0.001)
LUCK = Luck(awards=60, hang=12.2, low=8, high=17, with_one_more=10, if_adjusted=9, moved=7, to_reread=20)
READERS = (
    Severity(reader="B2B", reviews=30, set=1, estimate=1.5, low=1, high=2, beyond_chance=True, flat=True),
    Severity(reader="C3C", reviews=30, set=1, estimate=-0.25, low=-1, high=0.5),
)
SCORING = Scoring(
    criterion="Reading",
    files=30,
    readers=2,
    reviews=60,
    too_few=0,
    left_out=LeftOut(),
    numbered=False,
    adjusted=False,
    sd_file=5**0.5,
    sd_reader=2**0.5,
    sd_noise=3**0.5,
    sets=1,
    severity_p_value=0.001,
    severity=READERS,
)


def document(better="higher", kind="readers", policy=None, **changes):
    merit = {"Reading": {"scored": {"Essay": 2, "Service": 1}, "better": better}}
    policy = Policy.model_validate(settings(**{"merit": merit, **(policy or {})}))
    scoring = replace(SCORING, **changes)
    return Document(kind=kind, date="2030-01-31", policy=policy, inputs=(), versions={}, readers=(scoring,))


def told(**changes):
    results = document(**changes)
    assert "{" not in readers_html(results, "fr").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", readers_html(results))).split())


def test_the_shares_are_of_the_variance_and_the_rubric_is_given():
    text = told()
    assert "50% come from the file, 20% from how harsh or generous its reader is, and 30% from chance" in text
    assert "a review’s total is 2 × Essay + Service" in text


@pytest.mark.parametrize(
    ("better", "gap", "lean", "apart"),
    [("higher", "better", "worse", "0 harsh, 1 generous"), ("lower", "worse", "better", "1 harsh, 0 generous")],
)
def test_worse_and_harsh_follow_the_direction_of_the_scale(better, gap, lean, apart):
    text = told(better=better, gaps=(GAP,), leans=(LEAN,), leans_tested=2)
    assert f"“Remote” group are {gap} than in the “City” group by 2.00 on average (95% interval: 1.00 to 3.00)" in text
    assert f"{gap.title()} scores" in text
    assert f"B2B scored the “Remote” group {lean} by 4.00" in text and "2.00 to 6.00" in text
    assert apart in text and "no proof of bias" in text


def test_naming_nobody_clears_nobody():
    open_gap = replace(GAP, low=-1.0, verdict="inconclusive")
    text = told(gaps=(open_gap,), leans_tested=1)
    assert (
        "to be tested: 1 of 2" in text
        and "clears nobody" in text
        and "cannot tell whether there is a gap in scores" in text
    )
    assert "No reader could be tested" in told(gaps=(open_gap,))
    assert "lean towards" not in told()


def test_a_few_who_state_no_group_leave_the_others_verdict_as_it_is():
    cleared = replace(GAP, estimate=0.1, low=-0.2, high=0.4, verdict="none")
    unstated = replace(GAP, group=NOT_STATED, low=-1.0, verdict="inconclusive")
    assert "Among those who stated their group, there is no material gap" in told(gaps=(cleared, unstated))


def test_numbered_columns_have_nothing_laid_at_their_door():
    text = told(numbered=True, gaps=(GAP,), leans=(LEAN,), leans_tested=2, luck=LUCK)
    assert "in 2 numbered columns" in text
    assert not any(claim in text for claim in ("B2B", "harsher", "same mark", "depart", "take severity out"))


def test_severity_that_chance_explains_is_not_asserted():
    text = told(severity_p_value=0.3, severity=READERS[1:])
    assert "No difference in readers’ severity is shown" in text and "could be nil" in text
    assert "harsher" not in text and "take severity out" not in text


def test_an_adjusted_round_publishes_the_recipe_but_a_history_was_never_adjusted():
    text = told(adjusted=True, luck=LUCK, sets=2)
    assert "the severity of B2B is +1.50, so each of that reader’s totals changes by −1.50" in text
    assert "B2B +1.50 C3C −0.25" in text and "7 awards go to people" in text and "only within a set" in text
    assert "takes severity out" not in told(adjusted=True, kind="audit")


@pytest.mark.parametrize(
    ("awards", "hang", "heading"),
    [
        (60, 12.2, "About 12 of the 60"),
        (60, 0.02, "Hardly any"),
        (1, 0.45, "An award may"),
        (1, 0.7, "The award hangs"),
    ],
)
def test_the_headline_counts_the_awards_that_hang(awards, hang, heading):
    results = document(luck=replace(LUCK, awards=awards, hang=hang))
    assert next(reader_words.summary(results, labels_of(results.policy))).startswith(heading)


def test_a_share_that_is_hardly_known_is_not_the_headline():
    text = told(reliability_low=0.0, reliability_high=0.9)
    assert "too few reviews to say" in text and "from 0% to 90%" in text and "account for 50%" not in text


@pytest.mark.parametrize("why", ["few_shared", "one_reader", "no_spread", "too_many"])
def test_scores_that_cannot_be_split_claim_nothing(why):
    text = told(unsplit=why, sd_file=None, sd_reader=None, sd_noise=None, severity=(), adjusted=True)
    assert "cannot be measured" in text and "the plain means stand" in text
    assert "come from the file" not in text and "first subtracted" not in text


@pytest.mark.parametrize("readers", [3, 32, 33, 4555])
def test_the_chart_keeps_both_extremes_and_fits_a_page(readers):
    many = tuple(replace(READERS[1], reader=f"R{n}", estimate=n / 4) for n in range(readers))
    results = document(severity=many, readers=readers)
    chart = reader_figures.severities(scored_in(results, labels_of(results.policy))[0])
    assert "0.00" in chart.description and f"{(readers - 1) / 4:,.2f}" in chart.description
    assert float(re.search(r'height="([\d.]+)pt"', chart.svg)[1]) < 400
