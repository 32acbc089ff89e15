"""Set-up and `check` with a funds sheet: the guesses, the answers that mend it, and the round before it is run."""

import csv
import io
import json
import random
from contextlib import suppress

import pandas as pd
import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import Attached
from scholarship_audit.policy.load import load_policy
from scholarship_audit.report.sentences.preview_words import outlook
from scholarship_audit.setup.answers import answer, shown
from scholarship_audit.setup.finish import finished, policy_of
from scholarship_audit.setup.funds import guessed_uses
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.start import start_setup, with_files
from scholarship_audit.setup.steps import all_asked, unanswered, where_to_settle
from scholarship_audit.tables.table import Upload
from scholarship_audit.workflows.check import check_file
from scholarship_audit.workflows.preview import look_before_running
from tests.setup.test_any_answers import any_answer
from tests.setup.test_scores import WORDS, remedies, reply, still_open
from tests.web.visiting import ROOT, SAMPLES

FILES = SAMPLES / "community"
POLICY = ROOT / "policies" / "community.toml"
# Of 24: each school has 8, each field 6, and the marks run from 61 to 84.
APPLICANTS = pd.DataFrame(
    {
        "ID": [f"A{n:02}" for n in range(24)],
        "Gender": ["Woman", "Man"] * 12,
        "School": ["North High", "Lakeside", "Central"] * 8,
        "Field": [field for field in ("Nursing", "Law", "Music", "Trades") for _ in range(6)],
        "Volunteer": ["Yes", "No", "No", "No"] * 6,
        "Average": range(61, 85),
        "Age": [17, 18, 19, 20, 25, 30] * 4,
    }
)
USUAL = {
    "Average": "merit",
    "Which is better?": "higher",
    "Is it a fact from the record, or the committee’s judgement?": "no",
    "Name of the programme": "Funds",
    "Who decides?": "rule",
    "Which law applies?": "none",
}


def sheet(text, name="funds.csv"):
    return Upload(name, text.replace("|", "\t").encode())


@pytest.fixture
def begin(tmp_path):
    def started(funds, applicants=APPLICANTS, base=None, awards=None, answers=USUAL):
        attached = {"funds": [sheet(funds)], "awards": [sheet(awards, "awards.csv")] if awards else []}
        base = base and Upload("policy.toml", policy_text(finished(base)).encode())
        people = Upload("applicants.csv", applicants.to_csv(index=False).encode())
        setup = start_setup(tmp_path, people, base=base, language="en", attached=attached)
        if base or not answers:
            return setup
        roles = [one.ask.question for one in unanswered(setup, WORDS) if one.ask.question.kind == "role"]
        given = {role: "merit" if role.key == ("Average",) else "unused" for role in roles}
        setup = answer(setup, {role: "fund" if is_asked(setup, role) else own for role, own in given.items()}, "en")
        setup = answer(setup, {role: own for role, own in given.items() if own == "merit"}, "en")
        return reply(setup, {name: text for name, text in answers.items() if name != "Average"})

    return started


def is_asked(setup, role):
    return any("fund" in one.ask.choices for one in all_asked(setup, WORDS) if one.ask.question == role)


def ahead(setup, home):
    found, preview = look_before_running(setup, home, WORDS)
    assert preview, found
    return outlook(preview, WORDS)


def eligible(setup, home):
    return {row.name: row.eligible for row in ahead(setup, home).funds}


def settle(setup, kind, *texts):
    """Answer the one open question of a kind, and then any that follows it."""
    (one,) = [one.ask for one in unanswered(setup, WORDS) if one.ask.question.kind == kind]
    assert texts[0] in one.choices
    questions = [one.question, *(follower.question for follower in one.follow.get(texts[0], ()))]
    return answer(setup, dict(zip(questions, texts, strict=True)), "en")


def test_the_samples_sheet_is_guessed_as_its_policy_reads_it(tmp_path):
    attached = {"scores": [FILES / "reviews.csv"], "funds": [FILES / "funds.csv"]}
    setup = start_setup(tmp_path, FILES / "applicants.csv", attached=attached)
    written = load_policy(POLICY).funds.model_dump(exclude_unset=True, mode="json")
    assert setup.settings["funds"] == {key: own for key, own in written.items() if not key.startswith("max_")}
    labels = {one.ask.label for one in all_asked(setup, WORDS)}
    assert "Most money for one applicant" in labels and "How many awards are there?" not in labels


def test_the_samples_policy_comes_through_set_up_unchanged(tmp_path):
    attached = {"scores": [FILES / "reviews.csv"], "funds": [FILES / "funds.csv"]}
    setup = start_setup(tmp_path, FILES / "applicants.csv", base=POLICY, attached=attached)
    untouched = {one.ask.question: shown(setup, one.ask.question, "en") for one in all_asked(setup, WORDS)}
    assert still_open(setup) == []
    assert policy_of(answer(setup, untouched, "en")) == load_policy(POLICY)


def test_check_counts_the_eligible_as_the_raw_files_do():
    found = check_file(
        FILES / "applicants.csv", POLICY, attached=Attached(scores=FILES / "reviews.csv", funds=FILES / "funds.csv")
    )
    with (FILES / "applicants.csv").open(encoding="utf-8") as file:
        people = [row for row in csv.DictReader(file) if row["Status"] == "Submitted"]
    incomes = [int(row["Family income"][1:].replace(",", "")) for row in people if row["Family income"]]
    rows = {row.name: row for row in found.outlook.funds}
    assert len(rows) == 45 and found.outlook.people == {}
    assert rows["Access Bursary"].eligible == sum(income < 60000 for income in incomes)
    assert rows["Access Bursary"].blank == len(people) - len(incomes)
    assert rows["Scholar Athlete Award"].eligible == sum(
        "Athletics" in row["Activities"] and float(row["GPA"]) >= 3.5 for row in people
    )
    first, second = found.outlook.funds[:2]
    assert (first.name, first.warning, second.warning) == ("Veterinary Studies Fund", "Nobody", "Too few")


def test_a_programme_with_one_fund_is_asked_nothing_about_funds(tmp_path):
    setup = start_setup(tmp_path, SAMPLES / "bursary" / "applicants.csv")
    texts = [text for one in all_asked(setup, WORDS) for text in (one.name, *one.ask.choices.values())]
    assert [text for text in texts if "fund" in text.lower()] == []


@pytest.mark.parametrize(
    ("heading", "cells", "use"),
    [
        ("Graduating from", ["Lakeside", "North High; Central"], "conditions:School"),
        ("Domaine d’études", ["Law ou Music", "Tous"], "conditions:Field"),
        ("Min. GPA", ["70", "80"], "at_least:Average"),
        ("Âge maximal", ["25", ""], "at_most:Age"),
        ("Must volunteer", ["X", ""], "conditions:Volunteer"),
        ("Total available", ["$9,000", "$2,000"], "money"),
        ("# of recipients", ["2", "1"], "awards"),
        ("Donor’s school", ["Lakeside", "Central"], "unused"),
        # These could be misread, so they are asked.
        ("Min. GPA", ["3.0", "3.5"], ""),
        ("Preferred school", ["Lakeside", "Central"], ""),
        ("Excluded fields", ["Law", ""], ""),
        ("Athlete", ["Yes", ""], ""),
        ("Years renewable", ["4", "1"], ""),
        ("Fund balance", ["$90,000", "$20,000"], ""),
        ("Criteria", ["A senior at Lakeside who will study law", ""], ""),
    ],
)
def test_a_heading_is_guessed_only_where_it_is_clear(begin, heading, cells, use):
    setup = begin(f"Scholarship|Value|{heading}\nOak|1000|{cells[0]}\nElm|500|{cells[1]}", answers=None)
    assert guessed_uses(setup) == {"Scholarship": "name", "Value": "amount", heading: use}
    assert (heading in still_open(setup)) == (use == "")


def test_bare_numbers_wait_for_their_direction(begin, tmp_path):
    setup = begin("Fund|Amount|Age\nOak|1000|19\nElm|500|")
    assert eligible(settle(setup, "fund_use", "at_most:Age"), tmp_path) == {"Oak": 12, "Elm": 24}
    assert eligible(settle(setup, "fund_use", "at_least:Age"), tmp_path) == {"Oak": 16, "Elm": 24}


@pytest.mark.parametrize(
    ("row", "kind", "texts", "count"),
    [
        ("1000|Nursnig; Law||", "mend", ["meant"], 12),
        ("1000|Nursnig; Law||", "mend", ["known"], 6),
        ("1000|not Law||", "mend", ["typed", "Nursing; Music; Trades"], 18),
        ("1000||B average|", "mend", ["typed", "at least 80"], 5),
        ("1000||B average|", "mend", ["anyone"], 24),
        ("1000||at least 800|", "mend", ["typed", "at least 80"], 5),
        ("1000||at least 800|", "mend", ["known"], 0),
        ("Varies|Law||", "mend", ["typed", "750"], 6),
        ("|||", "mend", ["left_out"], None),
        ("1000|||No", "either", ["anyone"], 24),
        ("1000|||No", "either", ["known"], 18),
        ("1000|||0", "either", ["anyone"], 24),
        ("1000||20-40k|", "mend", ["anyone"], 24),
    ],
)
def test_a_doubtful_cell_is_settled_by_an_answer(begin, tmp_path, row, kind, texts, count):
    funds = f"Fund|Amount|Field|Average|Volunteer\nElm|500|Law|70+|Yes\nOak|{row}\nAsh|500|||"
    setup = settle(begin(funds), kind, *texts)
    assert eligible(setup, tmp_path).get("Oak") == count
    assert eligible(begin(funds, base=setup), tmp_path).get("Oak") == count


def test_an_exclusion_is_never_offered_as_what_it_excludes(begin):
    (one,) = unanswered(begin("Fund|Amount|Field\nElm|500|Music\nOak|500|All except Law"), WORDS)
    assert one.ask.question.kind == "mend" and "meant" not in one.ask.choices


def test_codes_may_be_listed_without_spaces(begin, tmp_path):
    setup = begin("Fund|Amount|Level\nElm|500|1,2\nOak|500|2+", APPLICANTS.assign(Level=[1, 2, 3, 4] * 6))
    assert eligible(settle(setup, "fund_use", "conditions:Level"), tmp_path) == {"Elm": 12, "Oak": 18}


def test_a_correction_lapses_when_its_cell_changes(begin, tmp_path):
    first = settle(begin("Fund|Amount\nElm|500\nAsh|500\nOak|Varies"), "mend", "typed", "750")
    second = ahead(begin("Fund|Amount\nElm|500\nAsh|500\nOak|900", base=first), tmp_path)
    assert second.funds[-1].awards.endswith("$900")


def test_a_correction_that_is_no_clearer_links_back_to_its_question(begin, tmp_path):
    setup = settle(begin("Fund|Amount\nElm|500\nAsh|500\nOak|Varies"), "mend", "typed", "plenty")
    assert remedies(setup, tmp_path) == {"not_a_sum": ["How is it to be read?"]}


@pytest.mark.parametrize(("choice", "count"), [("meant", 6), ("known", 5)])
def test_an_applicants_slip_is_settled_by_an_answer(begin, tmp_path, choice, count):
    applicants = APPLICANTS.assign(Field=["Nursnig", *APPLICANTS["Field"][1:]])
    setup = begin("Fund|Amount|Field\nOak|500|Nursing\nElm|500|", applicants)
    assert eligible(settle(setup, "slip", choice), tmp_path)["Oak"] == count


def test_a_value_that_nobody_gave_is_pointed_out_and_can_be_retyped(begin, tmp_path):
    setup = begin("Fund|Amount|School\nOak|500|Lakeside; NHS\nElm|500|Central")
    assert any("no applicant gave “NHS”" in text for text in ahead(setup, tmp_path).cautions)
    assert eligible(reply(setup, {"Oak · School": "Lakeside; North High"}), tmp_path)["Oak"] == 16


@pytest.mark.parametrize(
    "funds",
    [
        "Funds for 2027||\n||\nFund|Amount|Awards\nOak|$2,500|2\nElm|$500|1\nTotal|$3,000|3",
        "Fund|Amount|Awards\nOak|2500|2\nElm|500|1\n|3000|3",
        "Fund|Per award|Total available\nOak|2500|5,400\nElm|500|500",
        "Fund|Total available|Recipients\nOak|5000|2\nElm|500|1",
    ],
)
def test_sheets_as_offices_keep_them(begin, tmp_path, funds):
    rows = ahead(begin(funds), tmp_path).funds
    assert {row.name: row.awards.split() for row in rows} == {"Oak": ["2", "×", "$2,500"], "Elm": ["1", "×", "$500"]}


def test_one_workbook_may_hold_the_applicants_and_the_funds(tmp_path):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        APPLICANTS.to_excel(book, sheet_name="People", index=False)
        pd.DataFrame({"Fund": ["Oak", "Elm"], "Amount": [900, 500]}).to_excel(book, sheet_name="Money", index=False)
    both = Upload("round.xlsx", content.getvalue())
    funds = start_setup(tmp_path, both, attached={"funds": [both]}).settings["funds"]
    assert funds == {"sheet": "Money", "name": "Fund", "amount": "Amount"}


def test_a_named_rule_ranks_by_its_own_weights(begin, tmp_path):
    setup = begin("Fund|Amount|Ranked by\nOak|500|Merit\nElm|400|Youth\nAsh|300|")
    setup = reply(setup, {"How does “Merit” rank the applicants?": "general"})
    setup = answer(setup, {one.ask.question: "merit" for one in all_asked(setup, WORDS) if one.name == "Age"}, "en")
    given = {("merit", "Age", "better"): "lower", ("merit", "Age", "judged"): "no", ("rules", "Youth"): "weights"}
    given |= {("rule", "weights", "Average"): "1", ("rules", "Youth", "weights", "Age"): "2"}
    setup = reply(setup, {"How are the weights given?": "weights"})
    for key, text in given.items():
        setup = answer(
            setup, {one.ask.question: text for one in all_asked(setup, WORDS) if one.ask.question.key == key}, "en"
        )
    funds = look_before_running(setup, tmp_path, WORDS)[1].allocation.funds.funds
    assert {fund.terms.name: fund.cutoff for fund in funds} == {"Oak": 84, "Elm": -34, "Ash": 84}


def test_caps_and_the_basis_of_a_restricted_fund(begin, tmp_path):
    setup = begin("Fund|Amount|Gender\nOak|500|Man\nElm|400|")
    assert {text[:14] for text in ahead(setup, tmp_path).cautions} == {"Restricted to ", "There is no ca"}
    setup = reply(setup, {"Oak": "Deed, clause 2", "Most money for one applicant": "$800"})
    assert ahead(setup, tmp_path).cautions == ()
    assert ahead(setup, tmp_path).headline.startswith("2 awards go to 2 of 24")


def test_the_committees_awards_are_read_under_their_own_headings(begin, tmp_path):
    awards = "Student|Scholarship|Amount offered|Outcome\nA01|Oak|$450|Selected\nA02|Oak|$500|Not selected"
    setup = begin("Fund|Amount\nOak|500\nElm|400", awards=awards)
    assert remedies(setup, tmp_path) == {"choices_unused": ["Who decides?"]}
    setup = reply(setup, {"Who decides?": "committee"})
    assert look_before_running(setup, tmp_path, WORDS)[1].allocation.spent == 450


def test_the_committees_own_words_are_asked_about(begin, tmp_path):
    awards = "ID|Award|Recommendation\nA01|Oak|Fund it\nA02|Elm Fund|Fund it\nA03|Oak|Pass"
    setup = begin("Fund|Amount\nOak|500\nElm|400", awards=awards, answers=USUAL | {"Who decides?": "committee"})
    assert still_open(setup) == ["Elm Fund", "Fund it", "Pass"]
    setup = reply(setup, {"Elm Fund": "Elm", "Fund it": "awarded", "Pass": "refused"})
    assert look_before_running(setup, tmp_path, WORDS)[1].allocation.spent == 900


def test_awards_without_a_row_stop_the_round(begin):
    policy = policy_of(begin("Fund|Amount\nOak|500\nElm|400", answers=USUAL | {"Who decides?": "committee"}))
    found = check_file(
        APPLICANTS, policy, attached=Attached(funds=sheet("Fund|Amount\nOak|500"), awards=sheet("ID|Fund\n"))
    )
    assert [problem.code for problem in found.problems] == ["no_choices"]


def test_a_second_year_follows_a_renamed_heading_and_asks_about_a_new_one(begin, tmp_path):
    first = reply(begin("Fund|Amount|School\nOak|500|Lakeside\nElm|400|"), {"Most awards for one applicant": "1"})
    second = begin("Name|Value|High school|Field\nOak|500|Central|Law\nElm|400||", base=first)
    assert still_open(second) == ["Field"]
    second = settle(second, "fund_use", "conditions:Field")
    assert eligible(second, tmp_path) == {"Oak": 2, "Elm": 24} and policy_of(second).funds.max_awards == 1


def test_a_column_that_is_not_read_is_asked_about_once_and_always_pointed_out(begin, tmp_path):
    funds = "Fund|Amount|Wishes\nOak|500|A keen student\nElm|400|"
    second = begin(funds, base=settle(begin(funds), "fund_use", "unused"))
    assert still_open(second) == []
    assert "“Wishes”. Any condition" in look_before_running(second, tmp_path, WORDS)[0].doubts[0]


def test_a_condition_is_not_lost_with_the_applicants_column(begin):
    funds = "Fund|Amount|School\nOak|500|Lakeside\nElm|400|"
    second = begin(funds, APPLICANTS.drop(columns="School"), base=begin(funds))
    assert still_open(settle(second, "became", "-")) == ["School"]


def test_without_its_sheet_a_programme_has_a_budget_again(begin):
    setup = with_files(begin("Fund|Amount\nOak|500\nElm|400"), attached={"funds": []})
    assert "How many awards are there?" in still_open(setup)


@pytest.mark.parametrize("seed", range(4))
def test_any_answers_lead_to_a_round_or_to_a_question(begin, tmp_path, seed):
    draw = random.Random(seed)
    setup = begin("Fund|Amount|Field|Age|Gender|Rule\nOak|500|Lwa; Musci|19|Man|Need\nElm|Varies||<20||\nAsh|90||||")
    for turn in range(40):
        asked = draw.choice((turn % 2 and unanswered(setup, WORDS)) or all_asked(setup, WORDS)).ask
        with suppress(InputError):
            setup = answer(setup, {asked.question: any_answer(asked, draw)}, "en")
        if turn % 4 == 3:
            fields = all_asked(setup, WORDS)
            untouched = {one.ask.question: shown(setup, one.ask.question, "en") for one in fields}
            assert answer(setup, untouched, "en").settings == setup.settings
            found, preview = look_before_running(setup, tmp_path, WORDS)
            assert outlook(preview, WORDS).parts if preview else found.faults
            assert [one for one in found.problems if not one.file and not where_to_settle(one, fields, setup)] == []


def test_init_and_check_take_the_funds_sheet(tmp_path):
    files = [FILES / "applicants.csv", "--scores", FILES / "reviews.csv", "--funds", FILES / "funds.csv"]
    files = list(map(str, [*files, "--policy", tmp_path / "policy.toml"]))
    drafted = CliRunner().invoke(app, ["init", *files, "--from", str(POLICY)])
    assert "The lowest “GPA” that will do" in drafted.output and "--funds" in drafted.output
    checked = json.loads(CliRunner().invoke(app, ["check", *files, "--json", "--home", str(tmp_path)]).output)
    assert checked["ok"] and checked["funds"][0]["unused_columns"] == ["Donor", "Notes"]
    assert checked["outlook"]["funds"][0]["eligible"] == 0
