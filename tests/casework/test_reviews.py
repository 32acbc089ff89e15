"""Reviews after the seal: stored, shown, corrected, struck and added."""

import json
import random
import sqlite3
from fractions import Fraction
from math import floor

import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.record.folder import RECORD
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.explain import explain, explanation_letter
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.notices import one_notice
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.verify import verify
from tests.casework.reviewed import seal, seal_reviewed
from tests.record.programmes import ladder

FIRST, SECOND, THIRD = (f"Reading, review {number}" for number in (1, 2, 3))
ADDED = "Reading, added review 1"


def by_hand(results, scores):
    """Each applicant's totals from the scores file, lowest first, with their readers' published severities."""
    reviews = results.applicants.reviews["Reading"]
    severity = dict(zip(reviews.names, reviews.severity.tolist(), strict=True))
    found = {}
    for total, reader, who in sorted((2 * r.Essay + r.Service, r.reader, r.id) for r in scores.itertuples()):
        found.setdefault(who, []).append((total, Fraction(str(severity[reader]))))
    return found


def mean(reviews):
    exact = Fraction(sum(total - severity for total, severity in reviews), len(reviews))
    return Fraction(floor(exact * 10_000 + Fraction(1, 2)), 10_000)


def appeal(home, who, values, reason=""):
    open_appeal(who, home=home, grounds="A review is wrong", claimed=values, by="Officer")
    return resolve_appeal(who, home=home, ruling="corrected", reason=reason, by="Reviewer")


def having(held, reviews):
    return next(who for who, own in held.items() if len(own) == reviews)


@pytest.fixture
def held(home):
    return by_hand(*seal_reviewed(home))


@pytest.mark.parametrize(("seed", "adjust"), [(1, "severity"), (2, "severity"), (3, "none")])
def test_any_change_to_a_review_gives_the_score_and_decision_of_a_recount(home, seed, adjust):
    held = by_hand(*seal_reviewed(home, seed, adjust))
    assert any(severity for own in held.values() for _, severity in own) == (adjust == "severity")
    draw = random.Random(seed)
    outcomes = set()
    for who, own in held.items():
        place, total = draw.randrange(len(own)), draw.randint(1, 30)
        others = own[:place] + own[place + 1 :]
        name = f"Reading, review {place + 1}"
        tried, reviews = draw.choice(
            [
                ({name: str(total)}, [*others, (total, own[place][1])]),
                ({name: "struck"}, others),
                ({name: "struck", ADDED: str(total)}, [*others, (total, 0)]),
            ]
        )
        found = explain(who, home=home, tried=tried)
        assert Fraction(found.score) == 70 + 2 * mean(reviews)
        eighth = sorted((mean(theirs) for other, theirs in held.items() if other != who), reverse=True)[7]
        if mean(reviews) != eighth:
            assert found.awarded == (mean(reviews) > eighth)
            outcomes.add(found.awarded)
    assert outcomes == {True, False}


def test_appeals_build_on_each_other_and_an_undo_takes_back_the_last(home, held, pdf_text):
    who = min((one for one in held if len(held[one]) == 3), key=lambda one: mean(held[one]))
    _, second, third = held[who]
    appeal(home, who, {FIRST: "struck"})
    done = appeal(home, who, {SECOND: "30", ADDED: "29"})
    assert done.added[0].event.personal.accepted == {SECOND: 30, "Reading, added review 4": 29}
    done = appeal(home, who, {"Reading, review 4": "30", THIRD: "30"})
    assert Fraction(done.explanation.score) == 70 + 2 * mean([(30, second[1]), (30, third[1]), (30, 0)])
    assert who in [row["id"] for row in todays_list(home=home).winners]
    assert "Values accepted: Reading, review 1 struck" in pdf_text(
        one_notice(who, home=home, round_name="r1", by="Officer")
    )

    undo(who, home=home, reason="A slip", by="Officer")
    assert Fraction(explain(who, home=home).score) == 70 + 2 * mean([(30, second[1]), third, (29, 0)])
    assert not verify(home=home).faults


def test_what_cannot_be_done_to_a_review_is_refused(home, held, refused):
    who = having(held, 2)
    for tried, code in [
        ({THIRD: "20"}, "no_such_review"),
        ({"Reading, review 0": "20"}, "no_such_review"),
        ({FIRST: "31"}, "typed_out_of_range"),
        ({FIRST: "0"}, "typed_zero_review"),
        ({ADDED: "struck"}, "typed_not_a_number"),
        ({FIRST: "struck", SECOND: "struck"}, "all_struck"),
        ({FIRST: "20", "Reading": "20"}, "mean_and_review"),
        ({FIRST: "20", ", review 1": "21"}, "corrected_twice"),
        ({"grade, review 1": "20"}, "which_criterion"),
    ]:
        with refused(code):
            explain(who, home=home, tried=tried)
    assert explain(who, home=home, tried={FIRST: "0!"}).reviews["Reading"][0].total == 0
    assert appeal(home, who, {"Reading": "20"}).explanation.score == 110
    with refused("mean_was_corrected"):
        explain(who, home=home, tried={FIRST: "20"})


def test_fewer_reviews_than_the_policy_asks_need_a_new_one_or_a_reason(home, held, refused):
    who = having(held, 2)
    with refused("too_few_left"):
        appeal(home, who, {FIRST: "struck"})
    found = resolve_appeal(who, home=home, ruling="corrected", reason="No reader is left", by="Reviewer").explanation
    assert Fraction(found.score) == 70 + 2 * mean(held[who][1:])
    assert "normally asks for 2 reviews" in account(found, labels_of(found.policy)).reviews[0].working
    assert appeal(home, who, {SECOND: "struck", ADDED: "12"}).explanation.score == 94


def test_the_letter_and_the_export_show_the_sum_and_name_no_reader(home, held, pdf_text):
    who = having(held, 2)
    export = export_applicant(who, home=home, readable=True, by="Officer")
    stored = export.document["applications"][0]["held"]
    assert stored["reviews"] == {"Reading": [total for total, _ in held[who]]}
    assert stored["severities"] == {"Reading": [float(severity) for _, severity in held[who]]}
    letter = pdf_text(explanation_letter(who, home=home, by="Officer"))
    one, other = (f"{float(total - severity):g}" for total, severity in held[who])
    assert f"The mean is ({one} + {other}) ÷ 2 = {float(mean(held[who])):g}." in letter
    with sqlite3.connect(home / RECORD) as db:
        rows = db.execute("SELECT * FROM applicants").fetchall() + db.execute("SELECT * FROM events").fetchall()
    db.close()
    assert "Lector" not in f"{letter} {pdf_text(export.pdf)} {export.content} {rows}"


def test_no_smallest_change_asks_for_more_than_full_marks_would_give(home):
    people = ladder(30, grade=[70] * 8 + [70 - 2 * n for n in range(22)])
    held = by_hand(*seal_reviewed(home, people=people))
    verdicts = set()
    for who, own in held.items():
        found = explain(who, home=home)
        if not found.awarded:
            full_marks = {f"Reading, review {number}": "30" for number in range(1, len(own) + 1)}
            can_win = explain(who, home=home, tried=full_marks).awarded
            assert (found.to_dict()["to_reach_cutoff"]["Reading"] is not None) == can_win
            verdicts.add(can_win)
    assert verdicts == {True, False}


def test_verify_finds_a_score_that_does_not_follow_from_its_reviews(home, held):
    with sqlite3.connect(home / RECORD) as db:
        (text,) = db.execute("SELECT inputs FROM applicants WHERE id = 'ID-05'").fetchone()
        inputs = json.loads(text)
        inputs[-1]["severities"]["Reading"][0] += 0.01
        db.execute("UPDATE applicants SET inputs = ? WHERE id = 'ID-05'", (json.dumps(inputs),))
    db.close()
    (fault,) = verify(home=home).faults
    assert (fault.code, fault.details["first"]) == ("replay_differs", "ID-05")


def test_the_commands_correct_strike_and_add(home, held):
    who = having(held, 3)

    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, "--home", str(home)])

    options = ("--strike", "1", "--review", "Reading:2=25", "--add-review", "18")
    expected = float(70 + 2 * mean([(25, held[who][1][1]), held[who][2], (18, 0)]))
    assert json.loads(run("explain", who, *options, "--json").stdout)["score"] == expected
    assert run("appeal", "open", who, "--grounds", "A conflict", *options).exit_code == 0
    printed = run("appeal", "resolve", who, "--outcome", "corrected", "--by", "Reviewer", "--yes").stdout
    assert "1 (struck)" in printed
    assert "4 (added)" in printed
    assert float(explain(who, home=home).score) == expected
    assert "given twice" in run("explain", who, "--strike", "2", "--review", "2=9").output
    assert "is not understood" in run("explain", who, "--strike", "second").output


@pytest.mark.parametrize(("better", "weight", "second_of_eight"), [({}, 1, 81.25), ({"better": "lower"}, -1, 18.75)])
def test_a_percentile_cannot_be_corrected_as_if_it_were_a_rank(home, refused, better, weight, second_of_eight):
    people = ladder(12, panel=["A"] * 8 + ["B"] * 4, rank=[*range(1, 9), *range(1, 5)])
    seal(home, people, merit={"rank": {"within": "panel", **better}}, rule={"weights": {"rank": weight}})
    with refused("typed_not_a_percentile"):
        explain("ID-08", home=home, tried={"rank": "2"})
    with refused("typed_not_a_percentile"):
        explain("ID-08", home=home, tried={"rank": "9 of 8"})
    assert explain("ID-02", home=home).values["rank"] == second_of_eight
    for typed in ("2 of 8", "2 sur 8", f"{second_of_eight} %"):
        assert explain("ID-08", home=home, tried={"Rank (percentile)": typed}).values["rank"] == second_of_eight
    found = explain("ID-08", home=home)
    said = account(found, labels_of(found.policy))
    assert said.rows[0].label == "Rank (percentile)"
    assert "even first place may not reach it" in said.changes[0]
