"""A round in stages, from its files to its lists, checks and reports."""

import io
from dataclasses import replace
from decimal import Decimal

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from benchmarks.staged_committees import staged_cohort, staged_policy
from scholarship_audit.intake.read import read_history
from scholarship_audit.law.publication import publish
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents.governance import render_report, report_context
from scholarship_audit.report.documents.pages import environment
from scholarship_audit.report.sentences import check_words
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.report.workbooks.lists import awards_workbook
from scholarship_audit.report.workbooks.workbook import HEADING_ROW
from scholarship_audit.simulate.subject import prepare
from scholarship_audit.workflows.browse import ranking
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.review import sample_review
from scholarship_audit.workflows.round import keep_draft
from scholarship_audit.workflows.whatif import what_if

WEIGHTS = {"weights": {"Grade": 1, "Need": 1, "Mark": 1}}
FRAME = staged_cohort(600, 3, "shortlist")


@pytest.fixture(scope="module")
def by_rule():
    return decide_round(
        FRAME.drop(columns="Awarded"), history=staged_cohort(400, 1, "shortlist"), policy=staged_policy(rule=WEIGHTS)
    )


@pytest.fixture(scope="module")
def by_committee():
    policy = staged_policy(mark=False, rule={"weights": {"Grade": 1, "Need": 1}}, decided_by="committee")
    return decide_round(staged_cohort(600, 3, "shortlist", mark=False), policy=policy)


def sheets(results):
    content = awards_workbook(results.document, results.applicants, results.ranked(), labels_of(results.policy))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    tables = {}
    for name in book.sheet_names:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        headings, *cells = rows[HEADING_ROW:]
        tables[name] = pd.DataFrame(cells, columns=headings).replace("", None)
    return tables


def test_the_rule_gives_a_share_of_all_applicants_to_the_best_finalists(by_rule):
    finalists = FRAME[FRAME["Finalist"] == "Yes"].set_index("Id")
    totals = finalists[["Grade", "Need", "Mark"]].sum(axis=1).round(6)
    awards = by_rule.awards.set_index("id")
    won = awards.index[awards["awarded"]]
    assert len(won) == 60 and totals[won].min() >= totals.drop(won).max()
    stopped = awards.drop(finalists.index)
    assert set(zip(stopped["status"], stopped["decided_by"], strict=True)) == {("refused", "committee")}
    assert stopped["rank"].isna().all() and stopped["score"].isna().all()


def test_the_stages_before_the_rule_are_audited_and_checked(by_rule):
    document = by_rule.document
    assert {gap.stage for gap in document.provisional.stages} == {"shortlist", "interview"}
    assert summarise(document, labels_of(by_rule.policy)).headline.startswith("At the “Shortlist” stage")
    assert all(check.unmeasured != "by_construction" for check in document.monitoring)
    (act,) = (check for check in document.monitoring if (check.check, check.status) == ("merit_gap", "act"))
    assert (act.subject, act.group) == ("shortlist", "South")
    assert check_words.describe(act, labels_of(by_rule.policy)).startswith("Region (South): at the “Shortlist”")
    assert act.action.startswith("At the stage where the gap opens")


def test_the_model_card_does_not_call_the_stages_automated(by_rule, pdf_text):
    text = pdf_text(render_report(by_rule.document))
    assert "People decide who passes each stage" in text and "The decisions are wholly automated" not in text


def test_no_configuration_awards_somebody_who_stopped(by_rule):
    assert not by_rule.decisions["picks"][~by_rule.applicants.finalists].any()
    filling = [row for row in by_rule.document.comparison if row.family == "neutralized"]
    assert {(row.awarded, row.within_budget) for row in filling} == {(60, True)}
    assert by_rule.document.trial.rows == 100


def test_the_workbook_says_where_each_stopped(by_rule):
    book = sheets(by_rule)
    assert "Set apart" not in book
    assert book["Not awarded"]["Stopped at"].value_counts().to_dict() == {"Shortlist": 300, "Interview": 150}
    assert "Stopped at" not in book["Awards"]


@pytest.mark.parametrize("round_", ["by_rule", "by_committee"])
def test_the_second_reading_has_everybody_whom_the_report_counts(round_, request):
    results = request.getfixturevalue(round_)
    listed = sheets(results)["Second reading"]
    counted = sum(row.refused for row in results.document.provisional.affected if row.column == "Region")
    assert listed["Stopped at"].notna().any()
    assert (listed["Decision"] != "Awarded").sum() >= counted > 0
    if round_ == "by_rule":
        assert len(listed) == counted


@pytest.mark.parametrize(("language", "heading"), [("en", "A gap opens at"), ("fr", "Un écart se creuse à")])
def test_the_section_says_where_the_gap_opens(by_committee, language, heading):
    labels = labels_of(by_committee.policy, language)
    context = report_context(by_committee.document, labels, None)
    template = environment(language).get_template("sections/stages.html")
    assert heading in template.render(labels=labels, policy=labels.policy, words=labels.words, **context)


def test_what_if_and_the_blind_review_take_the_finalists(by_rule, tmp_path):
    keep_draft(by_rule, {}, home=tmp_path, by="Secretary")
    same = what_if(tmp_path, "round")
    assert (same.everyone.n, same.everyone.now, same.everyone.gain, same.everyone.lose) == (600, 60, 0, 0)
    assert what_if(tmp_path, "round", size=Decimal(70), strength=1).everyone.then == 70
    assert sample_review(tmp_path, size=200, write=False, by="Secretary").files == 150


def test_the_rankings_last_page_has_the_last_finalist(by_rule, tmp_path):
    keep_draft(by_rule, {}, home=tmp_path, by="Secretary")
    last = ranking(tmp_path, "round", page=99)
    assert (last.pages, last.rows[-1].rank) == (3, 150)


def test_the_public_summary_has_no_count_of_a_stage_and_no_false_all_clear(by_rule):
    public = publish(by_rule.document, 5)
    assert public.total.n == 600
    (south,) = (
        gap
        for gap in publish(replace(by_rule.document, audit=by_rule.document.provisional), 5).past_gaps
        if gap.group == "South"
    )
    assert south.elsewhere and south.verdict != "none"


def test_the_stress_tests_take_those_who_have_every_criterion():
    policy = staged_policy()
    subject = prepare(read_history(FRAME, policy), policy)
    assert subject.of == len(subject.model.rows) == 300
    assert "Mark" in subject.followed.held
