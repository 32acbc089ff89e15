"""Set-up and `check` with readers' scores, ranks within panels and stages."""

import io
import json
import random
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.report.sentences.preview_words import outlook
from scholarship_audit.setup.answers import answer, shown
from scholarship_audit.setup.finish import finished, policy_of
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.roles import entries
from scholarship_audit.setup.scores import columns_of
from scholarship_audit.setup.start import start_setup, with_files
from scholarship_audit.setup.steps import all_asked, unanswered, where_to_settle
from scholarship_audit.setup.trial import trial_of
from scholarship_audit.tables.table import Upload
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows import check
from scholarship_audit.workflows.check import check_file
from scholarship_audit.workflows.preview import look_before_running
from tests.setup.test_any_answers import any_answer
from tests.web.visiting import ROOT, SAMPLES

WORDS = Words("en")
FILES = SAMPLES / "fellowship"
POLICY = ROOT / "policies" / "fellowship.toml"
APPLICANTS = pd.read_csv(FILES / "applicants.csv")
REVIEWS = pd.read_csv(FILES / "reviews.csv", dtype=str, keep_default_na=False)
CONFLICTS = pd.read_csv(FILES / "conflicts.csv")
SCORE = "Readers’ score"
PROGRAMME = {
    "Name of the programme": "Fellowships",
    "Who decides?": "rule",
    "Which law applies?": "none",
    "How many awards are there?": "awards",
    "Number of awards": "40",
    "What is each award worth?": "none",
}
USUAL = PROGRAMME | {"Which is better?": "higher", "Take severity out of the scores?": "none"}


def csv(name, frame):
    return Upload(name, frame.to_csv(index=False).encode())


@pytest.fixture
def begin(tmp_path):
    def started(applicants=APPLICANTS, history=(), base=None, **attached):
        files = {name: [csv(f"{name}.csv", frame)] for name, frame in attached.items()}
        base = Upload("policy.toml", base.encode()) if isinstance(base, str) else base
        past = [csv("history.csv", frame) for frame in history]
        return start_setup(tmp_path, csv("applicants.csv", applicants), past, base=base, language="en", attached=files)

    return started


def reply(setup, answers):
    """Each question is found by the end of its name, and must be one that is asked."""
    for name, text in answers.items():
        (one,) = [one for one in all_asked(setup, WORDS) if one.name == name or one.name.endswith(f"· {name}")]
        assert not one.ask.choices or text in one.ask.choices
        setup = answer(setup, {one.ask.question: text}, "en")
    return setup


def still_open(setup):
    return [one.ask.label for one in unanswered(setup, WORDS)]


def remedies(setup, home):
    """Each kind of problem, with the question that it links to."""
    found, _ = look_before_running(setup, home, WORDS)
    problems = [*found.problems, *(one for extract in found.extracts for row in extract.rows for one in row.problems)]
    fields = all_asked(setup, WORDS)
    return {one.code: [asked.ask.label for asked in where_to_settle(one, fields, setup)] for one in problems}


def scores_of(setup, home):
    found, _ = look_before_running(setup, home, WORDS)
    return dict(zip(found.applicants.facts["id"], found.applicants.values.iloc[:, 0], strict=True))


def plain_means(reviews=REVIEWS):
    done = reviews[reviews["Status"] == "Complete"]
    return done["Total"].astype(float).groupby(done["Application"]).mean().to_dict()


def test_the_sample_needs_only_the_committees_own_choices(begin, tmp_path):
    setup = begin(scores=REVIEWS, conflicts=CONFLICTS)
    assert set(still_open(setup)) == USUAL.keys() - {"Number of awards"}
    setup = reply(setup, USUAL)
    merit = policy_of(setup).merit[SCORE]
    assert (merit.scored, merit.range) == ({"Project": 3, "Record": 1, "Service": 1}, (0, 50))
    counted = REVIEWS.merge(CONFLICTS, how="left", indicator=True).query("_merge == 'left_only'")
    assert scores_of(setup, tmp_path) == pytest.approx(plain_means(counted), abs=1e-4)
    assert not {"A review of 0 is", "Fewest reviews on which a file may be ranked"} & {
        one.ask.label for one in all_asked(setup, WORDS)
    }


def test_without_readers_nothing_more_is_asked(begin):
    setup = begin(APPLICANTS.assign(GPA=np.linspace(2, 4, 200)))
    asked = all_asked(reply(setup, {"GPA": "merit"}), WORDS)
    assert not {one.ask.question.kind for one in asked} & {"use", "counts", "within", "passes", "adjust"}


@pytest.mark.parametrize(
    ("total", "weights"),
    [
        (lambda a, b, c: a + b + c, [1, 1, 1]),
        (lambda a, b, c: ((a + b + c) / 3).round(2), [1, 1, 1]),
        (lambda a, b, c: ((2 * a + b + c) / 4).round(1), [2, 1, 1]),
        (lambda a, b, c: ((3 * a + 2 * b + c) / 6).round(2), [3, 2, 1]),
        (lambda a, b, c: 0.5 * a + 0.3 * b + 0.2 * c, [Decimal("0.5"), Decimal("0.3"), Decimal("0.2")]),
    ],
)
def test_an_export_with_much_else_in_it(begin, total, weights):
    rng = np.random.default_rng(3)
    file = np.repeat(np.arange(60), 3)
    reader = np.concatenate([rng.choice(12, 3, replace=False) for _ in range(60)])
    marks = rng.integers(1, 6, (3, 180))
    export = pd.DataFrame(
        {
            "ID": np.arange(1, 181),
            "Submission": file + 1,
            "Submission status": "Submitted",
            "Points": total(*marks),
            "Reviewer ID": reader + 1,
            "Reviewer name": [f"Reader {n:02d}" for n in reader],
            "Reviewer email": [f"r{n}@example.org" for n in reader],
            "Reviewer comments": [f"Note {n}" for n in rng.integers(0, 90, 180)],
            "State": rng.choice(["Completed", "In progress"], 180, p=[0.95, 0.05]),
            "Submitted on": [f"2026-03-{day:02d}" for day in rng.integers(1, 29, 180)],
            "Minutes": rng.integers(3, 60, 180),
            "GPA": rng.uniform(2, 4, 60).round(2)[file],
            **dict(zip(("Essay", "Need", "Overall impression"), marks, strict=True)),
            "All reviewers": pd.Series(marks.sum(axis=0)).groupby(file).transform("mean").round(2),
        }
    )
    setup = begin(pd.DataFrame({"Id": np.arange(1, 61), "Gender": ["F", "M"] * 30}), scores=export)
    assert list(columns_of(setup)) == list(export)
    settings = setup.settings
    assert settings["scores"] == {"id": "Submission", "reader": "Reviewer name", "status": "State"}
    rubric = dict(zip(("Essay", "Need", "Overall impression"), weights, strict=True))
    assert settings["merit"] == {SCORE: {"scored": rubric, "range": [0, 5 * sum(weights)]}}


def test_weights_are_asked_where_no_total_shows_them_and_the_range_follows(begin):
    setup = reply(begin(scores=REVIEWS.drop(columns="Total")), USUAL)
    assert still_open(setup) == [f"Weight of “{part}”" for part in ("Project", "Record", "Service")]
    setup = reply(setup, dict(zip(still_open(setup), "211", strict=True)))
    assert policy_of(setup).merit[SCORE].range == (0, 40)
    assert policy_of(reply(setup, {"Weight of “Record”": "2"})).merit[SCORE].range == (0, 50)
    setup = reply(setup, {"Highest possible total": "60", "Weight of “Record”": "2"})
    assert policy_of(setup).merit[SCORE].range == (0, 60)


def test_a_total_that_is_counted_with_its_marks_is_pointed_out(begin, tmp_path):
    setup = reply(begin(scores=REVIEWS), USUAL | {"Total": f"part:{SCORE}", "Weight of “Total”": "1"})
    warning = "“Total” looks like a total of other marks, which then count twice."
    assert look_before_running(setup, tmp_path, WORDS)[0].notes(WORDS) == [[warning]]
    assert check_file(APPLICANTS, policy_of(setup), attached=Attached(scores=REVIEWS)).notes == (warning,)


def test_statuses_words_zeros_and_short_files_are_settled_by_answers(begin, tmp_path):
    reviews = REVIEWS.copy()
    done = reviews.index[reviews["Status"] == "Complete"]
    reviews.loc[done[10:14], "Status"] = "Locked"
    reviews.loc[done[20], "Status"] = ""
    reviews.loc[done[30], "Project"] = "Knows applicant"
    reviews.loc[done[[60, 61, *range(70, 400, 15)]], ["Project", "Record", "Service", "Total"]] = "0"
    setup = reply(begin(scores=reviews), USUAL)
    assert still_open(setup) == ["Locked", "A blank cell", "A review of 0 is"]
    setup = reply(setup, {"Locked": "counted", "A blank cell": "uncounted", "A review of 0 is": "unread"})
    fewest = "Fewest reviews on which a file may be ranked"
    assert remedies(setup, tmp_path) == {"not_a_number": ["Knows applicant"], "too_few_reviews": [fewest]}
    setup = reply(setup, {"Knows applicant": "recused", fewest: "1"})
    counted = reviews.drop(done[30]).query("Total != '0'").replace("Locked", "Complete")
    assert scores_of(setup, tmp_path) == pytest.approx(plain_means(counted), abs=1e-4)


@pytest.mark.parametrize("is_wide", [False, True])
def test_those_said_to_gain_and_lose_are_those_whom_the_two_rounds_tell_apart(begin, tmp_path, is_wide):
    from scholarship_audit.workflows.decide import decide_round

    if is_wide:
        wide = REVIEWS.query("Status == 'Complete'").pivot(index="Application", columns="Reviewer", values="Total")
        applicants, attached = APPLICANTS.join(wide, on="Application"), {}
        setup = reply(begin(applicants), {"Reader": "merit"})
    else:
        applicants, attached = APPLICANTS, {"scores": REVIEWS}
        setup = begin(scores=REVIEWS)
    winners = {}
    for adjust in ("none", "severity"):
        setup = reply(setup, USUAL | {"Take severity out of the scores?": adjust})
        decisions = decide_round(applicants, policy=policy_of(setup), round_name=setup.round_name, **attached).decisions
        winners[adjust] = set(decisions["id"][decisions["awarded"]])
    shift = trial_of(setup).shift
    assert shift.gain.keys() == winners["severity"] - winners["none"] != set()
    assert shift.lose.keys() == winners["none"] - winners["severity"]
    assert look_before_running(setup, tmp_path, WORDS)[1].shift == shift


def test_the_second_year_notices_new_headings_and_a_new_mark(begin, tmp_path):
    assert still_open(begin(base=POLICY, scores=REVIEWS, conflicts=CONFLICTS)) == []
    assert remedies(begin(base=POLICY), tmp_path) == {"scores_needed": ["Reading"]}
    renamed = REVIEWS.rename(columns={"Application": "Entry", "Reviewer": "Judge", "Project": "Proposal"})
    renamed["Style"] = np.where(REVIEWS["Status"] == "Complete", np.arange(len(REVIEWS)) % 7 + 1, np.nan)
    setup = begin(base=POLICY, scores=renamed, conflicts=CONFLICTS.rename(columns={"Reviewer": "Who"}))
    for heading in ("Entry", "Judge", "Proposal", "Who"):
        setup = reply(setup, {still_open(setup)[0]: heading})
    assert still_open(setup) == ["Style"]
    before = scores_of(begin(base=POLICY, scores=REVIEWS, conflicts=CONFLICTS), tmp_path)
    assert scores_of(reply(setup, {"Style": "unused"}), tmp_path) == before


def test_conflicts_may_have_the_applicants_heading_where_the_scores_have_another(begin, tmp_path):
    setup = begin(scores=REVIEWS.rename(columns={"Application": "Entry"}), conflicts=CONFLICTS)
    setup = reply(setup, {still_open(setup)[0]: "Application"} | USUAL)
    assert look_before_running(setup, tmp_path, WORDS)[0].reviews[0].left_out["conflicted"] == len(CONFLICTS)


def test_scores_can_be_added_later_and_taken_away(begin):
    bare = begin()
    scored = with_files(bare, attached={"scores": [csv("reviews.csv", REVIEWS)]})
    assert list(scored.settings["merit"]) == [SCORE]
    assert policy_text(finished(with_files(scored, attached={"scores": []}))) == policy_text(finished(bare))


def test_a_history_has_its_reviews_or_their_mean(begin, tmp_path):
    history = APPLICANTS.assign(Mean=list(plain_means().values()))
    history["Decision"] = np.where(history["Mean"] > 35, "Awarded", "Refused")
    with_reviews = reply(begin(history=[history.drop(columns="Mean")], scores=REVIEWS, history_scores=REVIEWS), USUAL)
    with_means = begin(history=[history], scores=REVIEWS)
    with_means = reply(with_means, {still_open(with_means)[0]: "Mean"} | USUAL)
    for setup in (with_reviews, with_means):
        read = look_before_running(setup, tmp_path, WORDS)[0].history
        assert read.values[SCORE].tolist() == pytest.approx(history["Mean"].tolist(), abs=1e-4)


def test_a_historys_conflicts_are_left_out_by_set_up_and_by_a_run(begin, tmp_path):
    history = APPLICANTS.assign(Decision=np.where(np.array(list(plain_means().values())) > 35, "Awarded", "Refused"))
    files = {"scores": REVIEWS, "history_scores": REVIEWS, "history_conflicts": CONFLICTS}
    setup = reply(begin(history=[history], **files), USUAL)
    counted = REVIEWS.merge(CONFLICTS, how="left", indicator=True).query("_merge == 'left_only'")
    read = look_before_running(setup, tmp_path, WORDS)[0].history
    assert read.values[SCORE].tolist() == pytest.approx(list(plain_means(counted).values()), abs=1e-4)
    (tmp_path / "policy.toml").write_text(policy_text(finished(setup)), "utf-8")
    history.to_csv(tmp_path / "past.csv", index=False)
    (tmp_path / "conflicts.csv").write_text("Application,Reviewer\nA-001,Nobody")
    line = [FILES / "applicants.csv", "--policy", tmp_path / "policy.toml", "--history", tmp_path / "past.csv"]
    line += ["--scores", FILES / "reviews.csv", "--history-scores", FILES / "reviews.csv", "--home", tmp_path]
    for command in (["check"], ["run", "--round", "R"]):
        code, text = call(*command, *line, "--history-conflicts", tmp_path / "conflicts.csv")
        assert code == 2 and "“Nobody”" in text


def test_one_workbook_holds_the_applicants_and_their_reviews(tmp_path):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        APPLICANTS.to_excel(book, sheet_name="People", index=False)
        REVIEWS.replace({"A-002": "A-999"}).to_excel(book, sheet_name="Reviews", index=False)
    both = Upload("all.xlsx", content.getvalue())
    setup = start_setup(tmp_path, both, language="en", attached={"scores": [both]})
    setup = reply(setup, USUAL)
    extracts = look_before_running(setup, tmp_path, WORDS)[0].extracts
    assert [{row.cells[0] for row in extract.rows} for extract in extracts] == [{"A-002"}, {"A-999"}]


def ranked():
    sizes = {"Arts": 8, "Law": 12, "Science": 40}
    panel = [name for name, size in sizes.items() for _ in range(size)]
    ranks = [rank for size in sizes.values() for rank in range(size, 0, -1)]
    return pd.DataFrame({"Id": [f"R{i:02d}" for i in range(60)], "Faculty": panel, "Rank": ranks})


def test_ranks_within_panels_are_proposed_and_survive_the_year(begin, tmp_path):
    setup = reply(begin(ranked()), {"Rank": "merit", "Faculty": "unused", "Which is better?": "lower"})
    assert "Is it a rank within panels?" in still_open(setup)
    setup = reply(setup, {"Is it a rank within panels?": "Faculty"} | PROGRAMME | {"Number of awards": "15"})
    for year in (setup, begin(ranked(), base=policy_text(finished(setup)))):
        assert still_open(year) == []
        scores = pd.Series(scores_of(year, tmp_path)).to_numpy()
        winners = ranked()[scores > 75]
        assert winners.groupby("Faculty")["Rank"].max().to_dict() == {"Arts": 2, "Law": 3, "Science": 10}


def test_check_notes_ranks_that_are_not_declared_but_not_marks():
    policy = 'name = "x"\n[applicants]\nid = "Id"\n[merit.Rank]\nbetter = "lower"\n'
    (note,) = check_file(ranked(), parse_policy(policy)).notes
    assert "ranks within each “Faculty”" in note
    assert check_file(ranked(), parse_policy(policy + 'within = "Faculty"')).notes == ()
    assert check_file(ranked().assign(Rank=[1, 2, 3, 4, 5] * 12), parse_policy(policy)).notes == ()


def staged():
    number = np.arange(60)
    return pd.DataFrame(
        {
            "Id": [f"S{i:02d}" for i in number],
            "Interviewed": np.select([number % 4 == 0, number % 2 == 0], ["Passed", "Failed"], ""),
            "Shortlisted": np.where(number % 2 == 0, "Yes", "No"),
            "Stage": np.select([number % 4 == 0, number % 2 == 0], ["Finalist", "Shortlist"], "Applied"),
            "Score": np.where(number % 4 == 0, 20 + number, np.nan),
        }
    )


FACT = {"Which is better?": "higher", "Is it a fact from the record, or the committee’s judgement?": "yes"}


def test_stages_are_put_in_order_and_the_preview_ranks_only_finalists(begin, tmp_path):
    setup = reply(
        begin(staged()), {"Interviewed": "stage", "Shortlisted": "stage", "Stage": "unused", "Score": "merit"}
    )
    setup = reply(setup, FACT | PROGRAMME | {"Number of awards": "4", "Passed": "1", "Failed": "0"})
    assert "stage_skipped" in remedies(setup, tmp_path)
    setup = reply(setup, {"Shortlisted · Place in the order of the stages": "1"})
    preview = look_before_running(setup, tmp_path, WORDS)[1]
    assert preview.stages == {"Shortlisted": 30, "Interviewed": 15}
    people = [(one.id, one.rank) for one in (*preview.first, *preview.final, *preview.next)]
    assert people == [(f"S{56 - 4 * place}", place + 1) for place in range(7)]


def test_one_column_holds_the_furthest_stage(begin, tmp_path):
    setup = reply(begin(staged().drop(columns=["Interviewed", "Shortlisted"])), {"Stage": "stage", "Score": "merit"})
    setup = reply(setup, FACT | PROGRAMME | {"Applied": "0", "Finalist": "2", "Shortlist": "1"})
    assert list(look_before_running(setup, tmp_path, WORDS)[1].stages.values()) == [30, 15]


@pytest.mark.parametrize("seed", range(4))
def test_any_answers_lead_to_a_round_or_to_a_question(begin, tmp_path, seed):
    draw = random.Random(seed)
    few = APPLICANTS[:60].join(staged()[["Shortlisted", "Stage"]]).join(ranked()[["Faculty", "Rank"]])
    setup = begin(few, scores=REVIEWS[REVIEWS["Application"].isin(few["Application"])])
    setup = reply(setup, USUAL | {"Shortlisted": "stage", "Stage": "stage", "Rank": "merit", "Faculty": "unused"})
    for turn in range(24):
        fields = all_asked(setup, WORDS)
        asked = draw.choice((turn % 3 and unanswered(setup, WORDS)) or fields).ask
        with suppress(InputError):
            setup = answer(setup, {asked.question: any_answer(asked, draw)}, "en")
        if turn % 6 == 5:
            fields = all_asked(setup, WORDS)
            untouched = {one.ask.question: shown(setup, one.ask.question, "en") for one in fields}
            assert answer(setup, untouched, "en").settings == setup.settings
            assert policy_text(finished(setup), entries(setup))
            found, preview = look_before_running(setup, tmp_path, WORDS)
            assert outlook(preview, WORDS).parts if preview else found.faults
            assert [one for one in found.problems if not one.file and not where_to_settle(one, fields, setup)] == []


def call(*words):
    done = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return done.exit_code, " ".join(done.output.split())


def test_check_says_how_the_scores_were_read():
    line = ["check", FILES / "applicants.csv", "--policy", POLICY, "--scores", FILES / "reviews.csv"]
    code, text = call(*line, "--conflicts", FILES / "conflicts.csv")
    assert code == 0
    assert "600 reviews of 200 files, by 30 readers. Left out: unfinished reviews (18), recusals (12) and" in text
    assert json.loads(call(*line, "--json")[1])["scores"]["criteria"][0]["reviews"] == 606
    assert "scores" not in check_file(SAMPLES / "bursary" / "applicants.csv", POLICY.with_stem("bursary")).to_dict()


def test_the_digest_follows_the_reviews_and_not_their_order():
    policy = parse_policy(POLICY.read_text().replace('adjust = "severity"', 'adjust = "none"'))
    swapped = REVIEWS.copy()
    swapped.loc[[0, 1], "Reviewer"] = swapped.loc[[1, 0], "Reviewer"].to_numpy()
    files = (REVIEWS, REVIEWS[::-1].assign(Reviewer=REVIEWS["Reviewer"].str.upper()), swapped)
    first, shuffled, other = (check_file(APPLICANTS, policy, attached=Attached(scores=one)).digest for one in files)
    assert first == shuffled != other


def test_reviews_in_place_of_applicants_are_told_for_what_they_are(tmp_path):
    for line in (["check", "--policy", POLICY], ["init", "--policy", tmp_path / "new.toml"]):
        code, text = call(*line, FILES / "reviews.csv")
        assert (code, "a row for each review" in text, "--scores" in text, "in row" in text) == (2, True, True, False)


def test_people_who_apply_each_year_are_no_reviews(begin):
    years = [APPLICANTS.assign(Year=2023 + n, Reviewer=np.roll(["X", "Y", "Z", "W"] * 50, n)) for n in range(3)]
    assert begin(pd.concat(years)).applicants.of_reviews == []


def test_check_reads_the_applicants_once_with_a_history(monkeypatch):
    kinds = []
    examine = check.examine
    monkeypatch.setattr(check, "examine", lambda *given: kinds.append(given[2]) or examine(*given))
    history = APPLICANTS.assign(Decision=["Yes", "No"] * 100)
    policy = parse_policy(POLICY.read_text().replace('id = "Application"', 'id = "Application"\ndecision = "Decision"'))
    found = check_file(APPLICANTS, policy, history=history, attached=Attached(scores=REVIEWS, history_scores=REVIEWS))
    assert (found.problems, kinds) == ((), ["applicants", "history"])
    assert check_file(history, policy, attached=Attached(scores=REVIEWS)).scores.criteria[0].reviews == 606


def test_init_from_past_decisions_keeps_the_historys_sheets(tmp_path):
    old = tmp_path / "old.toml"
    old.write_text((ROOT / "policies" / "excellence.toml").read_text() + '[file]\nhistory_sheets = ["2024", "2025"]\n')
    assert call("init", SAMPLES / "excellence" / "history.csv", "--from", old, "--out", tmp_path / "new.toml")[0] == 0
    assert load_policy(tmp_path / "new.toml").file.history_sheets == ("2024", "2025")
