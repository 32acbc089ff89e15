"""Readers' scores as platforms export them, and as committees keep them."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.cautions import listen
from scholarship_audit.intake.early import read_scores
from scholarship_audit.intake.read import Attached, read_applicants, read_history, read_round
from scholarship_audit.intake.reader_codes import reader_codes
from scholarship_audit.intake.zeros import doubtful_zeros
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.reviews import without_reader_names
from scholarship_audit.wording.problems import describe
from tests.tables.saving import problems

PEOPLE = pd.DataFrame({"id": ["A", "B"], "won": [1, 0]})
FOUR = [("A", "R1", 9), ("A", "R2", 8), ("B", "R1", 7), ("B", "R3", 6)]


def rules(merit="scored = { mark = 1 }", scores="", more=""):
    who = '[applicants]\nid = "id"\ndecision = "won"\nround = "year"'
    return parse_policy(f'name = "x"\n{who}\n[merit.panel]\n{merit}\n[scores]\n{scores}\n{more}')


def sheet(rows, *more):
    return pd.DataFrame(rows, columns=["id", "reader", *(more or ["mark"])], dtype=object)


def read(scores, policy=None, people=PEOPLE, conflicts=None):
    return read_applicants(people, policy or rules(), Attached(scores=scores, conflicts=conflicts))


def values(*given, **more):
    return read(*given, **more).values["panel"].tolist()


def stops(*given, reader=read):
    found = problems(reader, *given)
    assert all(describe(one, "en") != describe(one, "fr") for one in found)
    return [(one.code, one.row) for one in found]


def left_out(cohort):
    return cohort.reviews["panel"].left_out.to_numpy().tolist()


@pytest.mark.parametrize("seed", range(12))
def test_any_export_gives_the_means_that_fractions_do(seed):
    rng = random.Random(seed)
    ids = [f"F{number}" for number in range(rng.randint(3, 25))]
    rows, expected = [], {}
    for file in ids:
        readers = rng.sample(range(9), rng.randint(4, 7))
        totals = []
        for reader in readers[2:]:
            essay, service = Fraction(rng.randint(40, 90), 10), Fraction(rng.randint(8, 18), 2)
            totals.append(Fraction(7, 10) * essay + 3 * service)
            name = rng.choice([f"Reader {reader}", f" READER  {reader}"])
            rows.append((rng.choice([file, file.lower()]), name, float(essay), float(service), "Complete"))
        rows.append((file, f"Reader {readers[0]}", 1, "", "In progress"))
        rows.append((file, f"Reader {readers[1]}", "coi", "", "Complete"))
        expected[file] = int(sum(totals) / len(totals) * 10**4 + Fraction(1, 2)) / 10**4
    rng.shuffle(rows)
    policy = rules("scored = { essay = 0.7, service = 3 }\nrange = [0, 37]", 'status = "state"')
    cohort = read(sheet(rows, "essay", "service", "state"), policy, pd.DataFrame({"id": rng.sample(ids, len(ids))}))
    assert dict(zip(cohort.facts["id"], cohort.values["panel"], strict=True)) == expected
    assert cohort.reviews["panel"].left_out["why"].value_counts().to_dict() == dict.fromkeys(
        ["unfinished", "recused"], len(ids)
    )


def panel(seed, files=60, readers=8):
    rng = np.random.default_rng(seed)
    quality, severity = rng.normal(20, 3, files), rng.normal(0, 3, readers)
    rows = [
        (f"F{file}", f"R{reader}", round(quality[file] + severity[reader] + rng.normal(), 1))
        for file in range(files)
        for reader in rng.choice(readers, 3, replace=False)
    ]
    return pd.DataFrame({"id": [f"F{file}" for file in range(files)]}), sheet(rows)


def test_both_layouts_and_any_order_give_the_same_adjusted_scores_which_can_be_redone_by_hand():
    people, scores = panel(1)
    adjust = 'adjust = "severity"'
    cohort = read(scores, rules(scores=adjust), people)
    shuffled = read(scores.sample(frac=1, random_state=1), rules(scores=adjust), people[::-1])
    wide = scores.pivot_table(index="id", columns="reader", values="mark").reset_index()
    in_columns = read(None, rules(f"readers = {list(wide.columns[1:])}", adjust), wide)
    for other in (shuffled, in_columns):
        assert other.values.equals(cohort.values) and reader_codes(other) == reader_codes(cohort)
    reviews = cohort.reviews["panel"]
    severity = dict(zip(reviews.names, reviews.severity.tolist(), strict=True))
    assert max(severity.values()) > 1 and all(round(one, 2) == one for one in severity.values())
    by_hand = (scores["mark"] - scores["reader"].map(severity)).groupby(scores["id"]).mean()
    assert cohort.values["panel"].tolist() == pytest.approx(by_hand[cohort.facts["id"]].tolist(), abs=5.1e-5)


def test_codes_are_distinct_and_do_not_follow_from_the_names():
    people, scores = panel(2)
    codes = reader_codes(read(scores, rules(), people))
    scores.loc[0, "mark"] += 1
    assert len(set(codes.values())) == 8
    assert not set(codes.values()) & set(reader_codes(read(scores, rules(), people)).values())


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("a", "r1 ", 5), [("review_twice", 6)]),
        (("Z", "R1", 5), [("unknown_file", 6)]),
        (("", "R1", 5), [("unknown_file", 6)]),
        (("A", "", 5), [("blank_reader", 6)]),
        (("A", "R3", "great"), [("not_a_number", 6)]),
        (("A", "R3", "#N/A"), [("error_cell", 6)]),
        (("A", "R3", 0), [("zero_unread", 6)]),
        (("A", "R3", 750), [("stands_apart", 6)]),
    ],
)
def test_a_slip_stops_the_round_at_its_row(row, expected):
    assert stops(sheet([*FOUR, row])) == expected


def test_too_few_reviews_stop_a_round_but_not_a_file_that_is_out_of_it():
    assert stops(sheet(FOUR[:3])) == [("too_few_reviews", 3)]
    assert stops(sheet(FOUR[:2])) == [("no_reader", 3)]
    assert values(sheet(FOUR[:3]), rules(scores="fewest = 1")) == [8.5, 7]
    condition = rules(more="[eligibility.won]\nmin = 1")
    assert values(sheet([*FOUR[:2], ("B", "R1", "x")]), condition)[0] == 8.5


def test_nobody_is_ruled_out_on_too_few_reviews():
    policy = rules(more="[eligibility.panel]\nmin = 8")
    assert read(sheet(FOUR), policy).active.tolist() == [True, False]
    assert stops(sheet(FOUR[:3]), policy) == [("too_few_reviews", 3)]


def test_the_policy_says_what_a_zero_is():
    scores = sheet([*FOUR, ("A", "R3", 0)])
    assert values(scores, rules(scores='zero = "score"')) == [5.6667, 6.5]
    for setting in ('zero = "unread"', "recused = [0]"):
        cohort = read(scores, rules("scored = { mark = 1 }\nrange = [1, 10]", setting))
        assert (cohort.values["panel"].tolist(), left_out(cohort)) == ([8.5, 6.5], [[0, "R3", "unread"]])


def test_recusals_typed_as_zero_are_told_from_the_foot_of_a_scale():
    rng = np.random.default_rng(0)
    file = np.repeat(np.arange(600), 3)
    natural, planted = 0, 0
    for _ in range(40):
        low = np.clip(np.round(rng.normal(2.6, 1, 600)[file] + rng.normal(0, 0.7, 1800)), 0, 5)
        natural += doubtful_zeros(file, low).any()
        wide = np.clip(np.round(rng.normal(6, 1.5, 600)[file] + rng.normal(0, 1.2, 1800)), 0, 10)
        wide[rng.choice(1800, 32, replace=False)] = 0
        planted += doubtful_zeros(file, wide).any()
    assert natural <= 2 and planted == 40
    assert not doubtful_zeros(file, rng.integers(0, 2, 1800).astype(float)).any()


@pytest.mark.parametrize("zeros", [1, 3])
def test_a_few_zeros_on_a_scale_from_one_are_seldom_missed(zeros):
    rng = np.random.default_rng(0)
    file = np.repeat(np.arange(200), 3)
    missed = 0
    for _ in range(200):
        marks = np.clip(np.round(rng.normal(6, 1.1, 200)[file] + rng.normal(0, 1.3, 600)), 1, 10)
        marks[rng.choice(600, zeros, replace=False)] = 0
        missed += not doubtful_zeros(file, marks).any()
    assert missed <= 4


def test_statuses():
    rows = [(*row, "Terminé") for row in FOUR]
    drafts = sheet([*rows, ("A", "R3", 1, "Brouillon"), ("Z", "R9", "", "")], "mark", "Statut")
    assert values(drafts, rules(scores='status = "statut"')) == [8.5, 6.5]
    assert stops(drafts) == [("status_undeclared", 6)]
    for status in ("On hold", ""):
        unknown = sheet([*rows, ("A", "R3", 5, status)], "mark", "Statut")
        assert stops(unknown, rules(scores='status = "statut"')) == [("unknown_review_status", 6)]


def test_a_rubric_is_filled_whole_and_its_range_is_the_totals():
    policy = rules("scored = { mark = 2, more = 1 }\nrange = [0, 30]")
    rows = [(*row, 5) for row in FOUR]
    assert stops(sheet([*rows, ("A", "R3", 5, "")], "mark", "more"), policy) == [("review_incomplete", 6)]
    assert stops(sheet([*rows, ("A", "R3", 12, 9)], "mark", "more"), policy) == [("total_out_of_range", 6)]


def test_one_file_serves_two_criteria():
    rows = [*((*row, "") for row in FOUR), *((file, reader, "", mark - 4) for file, reader, mark in FOUR)]
    cohort = read(sheet(rows, "mark", "talk"), rules(more="[merit.interview]\nscored = { talk = 1 }"))
    assert cohort.values.to_numpy().tolist() == [[8.5, 4.5], [6.5, 2.5]]


def test_a_conflicted_review_never_counts():
    conflicts = pd.DataFrame({"id": ["a", "B"], "reader": ["r3", "R2"]})
    wide = PEOPLE.assign(R1=[9, 7], R2=[8, "COI"], R3=[100, 6])
    long = read(sheet([*FOUR, ("A", "R3", 100)]), conflicts=conflicts)
    in_columns = read(None, rules('readers = ["R1", "R2", "R3"]'), wide, conflicts)
    for cohort in (long, in_columns):
        assert (cohort.values["panel"].tolist(), left_out(cohort)[0]) == ([8.5, 6.5], [0, "R3", "conflicted"])
    assert values(sheet([*FOUR, ("A", "R3", 5), ("A", "R3", "Recused")])) == [8.5, 6.5]
    misspelt = pd.DataFrame({"id": ["A", "Z"], "reader": ["R33", "R1"]})
    assert stops(sheet(FOUR), rules(), PEOPLE, misspelt) == [("unknown_reader", 2), ("unknown_file", 3)]


def test_a_conflict_holds_for_its_own_year():
    years = pd.concat([PEOPLE.assign(year=2025), PEOPLE.assign(year=2026)])
    scores = pd.concat([sheet(FOUR).assign(year=2025), sheet(FOUR).assign(year=2026)])
    conflicts = pd.DataFrame({"id": ["A"], "reader": ["R1"], "year": [2025]})
    past = read_history(years, rules(), Attached(history_scores=scores, history_conflicts=conflicts))
    assert dict(zip(past.facts["round"][:2], past.values["panel"][:2], strict=True)) == {"2025": 8, "2026": 8.5}
    assert stops(sheet(FOUR), rules(), PEOPLE.assign(year=2026), conflicts) == [("unknown_file", 2)]


def test_a_rounds_conflicts_are_not_its_historys_and_the_user_is_told():
    heard = listen()
    conflicts = pd.DataFrame({"id": ["A"], "reader": ["R3"]})
    scores = sheet([*FOUR, ("A", "R3", 10)])
    new, past = read_round(PEOPLE, PEOPLE, rules(), Attached(scores=scores, conflicts=conflicts, history_scores=scores))
    assert (new.values["panel"][0], past.values["panel"][0]) == (8.5, 9)
    assert [one.problem.code for one in heard] == ["conflicts_not_past"]
    both = Attached(scores=scores, conflicts=conflicts, history_scores=[scores, scores[::-1]])
    years = [PEOPLE.assign(year=2025), PEOPLE.assign(year=2026)]
    _, past = read_round(PEOPLE, years, rules(), replace(both, history_conflicts=[conflicts, conflicts[:0]]))
    assert past.values["panel"].tolist()[:2] == [8.5, 9] and len(heard) == 1
    unmatched = replace(both, history_conflicts=conflicts)
    assert stops(PEOPLE, years, rules(), unmatched, reader=read_round) == [("scores_per_year", None)]


def test_the_files_and_the_policy_must_go_together():
    assert stops(None) == [("scores_needed", None)]
    assert stops(sheet(FOUR), rules(""), PEOPLE.assign(panel=[1, 2])) == [("scores_unused", None)]
    assert stops(sheet(FOUR, "marks")) == [("column_missing", None)]


def test_a_history_takes_its_scores_by_year_or_keeps_their_means():
    years = [PEOPLE.assign(year=2025), PEOPLE.assign(year=2026)]
    scores = [sheet(FOUR).assign(year=2025), sheet([("A", "r1", 3), ("B", "R4", 2)]).assign(year=2026)]
    for history, own in ((years, scores), (pd.concat(years), pd.concat(scores))):
        past = read_history(history, rules(), Attached(history_scores=own))
        assert sorted(past.values["panel"]) == [2, 3, 6.5, 8.5]
        assert past.reviews["panel"].means(4).tolist() == past.values["panel"].tolist()
        assert len(past.reviews["panel"].names) == 4
    unsure = Attached(history_scores=sheet(FOUR[:1]))
    assert stops(pd.concat(years), rules(), unsure, reader=read_history) == [("several_files", 2)]
    assert stops(years, rules(), unsure, reader=read_history) == [("scores_per_year", None)]
    assert stops(PEOPLE, rules(), reader=read_history) == [("history_scores_needed", None)]
    new, past = read_round(PEOPLE, PEOPLE.assign(panel=[5, 4]), rules(), Attached(scores=sheet(FOUR)))
    assert (new.values["panel"].tolist(), past.values["panel"].tolist()) == ([8.5, 6.5], [5, 4])


def test_before_the_meeting_the_scores_are_enough():
    policy = rules(more="[groups.region]\n[merit.grade]\n[budget]\nawards = 1")
    scores = sheet(FOUR[:3]).assign(region=["North", "north", "South"])
    cohort, part = read_scores(scores, None, None, policy)
    assert (cohort.values["panel"].tolist(), cohort.groups["region"].tolist()) == ([8.5, 7], ["North", "South"])
    assert not part.budget.is_set and [source.role for source in cohort.sources] == ["scores"]
    assert stops(scores.assign(region=["North", "South", "South"]), None, None, policy, reader=read_scores) == [
        ("groups_differ", 3)
    ]


def ranked(sizes=(5, 50)):
    rows = [(f"{size}-{rank:02}", f"P{size}", rank) for size in sizes for rank in range(1, size + 1)]
    return pd.DataFrame(rows, columns=["id", "faculty", "panel"])


@pytest.mark.parametrize(("better", "thirds"), [("", [50, 95]), ('better = "lower"', [50, 5])])
def test_ranks_become_percentiles(better, thirds):
    cohort = read(None, rules(f'within = "faculty"\n{better}'), ranked())
    assert cohort.values["panel"][cohort.facts["id"].str.endswith("03")].tolist() == thirds


def test_each_readers_list_in_each_panel_is_converted_before_the_mean():
    people = ranked()
    first = people.rename(columns={"panel": "mark"}).assign(reader="R1")
    tied = first.assign(reader="R2", mark=first["mark"].replace(2, 1))
    policy = rules('scored = { mark = 1 }\nwithin = "faculty"')
    scores = pd.concat([first, tied])
    in_scores = values(scores, policy, people[["id"]])
    assert in_scores[:5] == [85, 75, 50, 30, 10]
    assert values(scores.drop(columns="faculty"), policy, people[["id", "faculty"]]) == in_scores
    assert stops(scores.drop(columns="faculty"), policy, people[["id"]])[0] == ("column_missing", None)


def test_marks_are_not_taken_for_ranks_nor_a_rank_without_its_panel():
    marks = ranked().assign(panel=lambda frame: frame["panel"] + 40)
    assert {code for code, _ in stops(None, rules('within = "faculty"'), marks)} == {"unlike_ranks"}
    assert values(None, rules('within = "faculty"\nbetter = "higher"'), marks)[:5] == [10, 30, 50, 70, 90]
    astray = ranked().assign(faculty=lambda frame: frame["faculty"].mask(frame.index == 7, ""))
    assert stops(None, rules('within = "faculty"'), astray) == [("blank_panel", 9)]


def test_a_stored_policy_names_no_reader():
    named = rules('readers = ["Okay", "Fine"]', more='[headings]\nOkay = ["Alright"]\n[file]\nlacking = ["Fine"]')
    stored = str(without_reader_names(named).to_dict())
    assert "Reader (2)" in stored and not any(name in stored for name in ("Okay", "Fine", "Alright"))
    for headings in (["Reader 1", "Reader 2"], ["Juge A", "Juge B"], ["r1", "r2"]):
        assert without_reader_names(rules(f"readers = {headings}")).merit["panel"].readers == tuple(headings)
