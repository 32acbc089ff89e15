"""Look-ups against the round itself: what they say would have won must win when the round is decided again."""

import os
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import pytest

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.explain import explain, explanation_letter, find_applicants
from tests.record.programmes import contents, crowd, draft, ladder, sealed

NEED = {
    "merit": {
        "income": {"better": "lower", "transform": "log", "cap": 15000},
        "hours": {"cap": 6},
        "housing": {"points": {"home": 0, "hall": 3, "flat": 5}},
    },
    "context": {},
    "rule": {"weights": {"income": -4, "hours": 1}},
}
SHARES = {
    "merit": {
        "income": NEED["merit"]["income"] | {"scale": [80000, 12000]},
        "grade": {"range": [55, 76]},
        "hours": {"cap": 6, "scale": [0, 7]},
        "housing": NEED["merit"]["housing"],
    },
    "context": {},
    "rule": {"shares": {"income": 40, "grade": 35, "hours": 10, "housing": 15}},
}
OWN = {"pool": "faculty", "pool_money": {"Arts": 3500, "Science": 6000}}
KINDS = {
    "shares": {"budget": {"awards": 9}, **SHARES},
    "pool money": {"budget": OWN | {"amount_column": "asked"}},
    "awards": {"budget": {"awards": 9}},
    "rate": {"budget": {"rate": "0.3"}, **NEED},
    "pools": {"budget": {"pool": "faculty", "places": {"Arts": 3, "Science": 6}, "amount": 100}},
    "tiers": {"budget": {"money": 9000, "tiers": [{"amount": 2000, "awards": 2}, {"amount": 700}]}},
    "fixed": {"budget": {}, "rule": {"weights": {"grade": 1, "hours": "0.145"}, "cutoff": "68.29"}},
    "conditions": {"budget": {"awards": 5}, "eligibility": {"grade": {"min": 63, "max": 70}}},
    "level weights": {
        "merit": {"grade": {}, "housing": {"kind": "category"}},
        "rule": {"weights": {"grade": "0.1", "housing": {"home": 0, "hall": "0.25", "flat": "-0.3"}}},
    },
}


def sentences(found, language="en"):
    said = account(found, Labels(found.policy, Words(language)))
    parts = (*said.cautions, said.headline, *said.decision, *said.standing, said.changes_lead, *said.changes)
    return " ".join((*parts, said.no_use, *said.not_used))


def again(results, row, column, value):
    """The applicant's row when the whole round is decided with one value changed."""
    values = results.applicants.values.astype({column: object}) if isinstance(value, str) else results.applicants.values
    values = values.copy()
    values.loc[row, column] = value if isinstance(value, str) else float(value)
    rule = results.document.allocation.rule
    return allocate(
        replace(results.applicants, values=values), Fund.of(results.policy, rule, TERMS), results.policy, "r1"
    ).decisions.loc[row]


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_change_wins_and_a_smaller_one_does_not(home, kind):
    results = sealed(home, crowd(30, seed=3), **KINDS[kind])
    tried = 0
    for row, decision in results.decisions.iterrows():
        found = explain(decision["id"], home=home)
        assert (found.status, found.score) == (decision["status"], Decimal(decision["score"]) if found.rank else None)
        assert bool(found.changes) == (found.status in ("alternate", "refused"))
        assert bool(found.lottery) == decision["lottery"]
        assert sentences(found) != sentences(found, "fr")
        for change in found.changes if row % 2 else ():
            if change.value is None:
                continue
            tried += 1
            won = again(results, row, change.column, change.value)
            trial = explain(decision["id"], home=home, tried={change.column: str(change.value)})
            assert won["awarded"] and trial.awarded
            assert (trial.rank, str(trial.amount or "")) == (won["rank"], won["amount"])
            if change.by is not None:
                less = change.value - Decimal(1).copy_sign(change.by)
                assert not again(results, row, change.column, less)["awarded"]
    assert tried >= 5


POOLS = {"pool": "faculty", "places": {"Arts": 4, "Science": 6}}
BUDGETS = {
    **{kind: KINDS[kind]["budget"] for kind in ("awards", "rate", "pools", "tiers")},
    "money": {"money": 7500, "amount": 1000},
    "asked": {"money": 9000, "amount_column": "asked"},
    "asked, with places": {"money": 9000, "awards": 6, "amount_column": "asked"},
    "pools short of money": POOLS | {"money": 700, "amount": 100},
    "pools, asked": POOLS | {"money": 8000, "amount_column": "asked"},
    "pool money": OWN | {"amount": 1000},
    "pool money, asked": OWN | {"amount_column": "asked"},
    "pool money, with places": POOLS | OWN | {"amount": 800},
    "pool money, asked, with places": POOLS | OWN | {"amount_column": "asked"},
    "pool money, and less in all": OWN | {"money": 8000, "amount_column": "asked"},
}


@pytest.mark.parametrize("seed", [4, 5])
@pytest.mark.parametrize("kind", BUDGETS)
def test_a_trial_agrees_with_the_round_decided_again_for_winners_too(home, kind, seed):
    results = sealed(home, crowd(30, seed=seed), budget=BUDGETS[kind])
    for row, decision in results.decisions.iterrows():
        grade = 62 + row % 9
        found = explain(decision["id"], home=home, tried={"grade": str(grade)})
        truth = again(results, row, "grade", grade)
        assert [found.awarded, found.rank, str(found.amount or "")] == list(truth[["awarded", "rank", "amount"]])


def test_the_figures_of_a_plain_refusal(home):
    sealed(home)
    found = explain(" id-09 ", home=home).to_dict()
    assert [found[key] for key in ("id", "awarded", "rank", "score", "cutoff")] == ["ID-09", False, 9, 74, 84]
    assert found["points"] == {"grade": 74, "hours": 0}
    assert found["to_reach_cutoff"]["grade"] in (10, 11)
    assert found["not_used"] == ["region", "income"]
    assert explain("ID-06", home=home).waiting == 2


def test_a_value_out_of_range_or_beyond_a_cap_is_never_suggested(home):
    sealed(home, merit={"grade": {"range": [0, 100]}, "hours": {"cap": 4}})
    found = explain("ID-12", home=home)
    assert found.to_dict()["to_reach_cutoff"]["hours"] is None
    assert "No possible value of Hours" in sentences(found)


def test_a_draft_says_so_and_a_trial_writes_nothing(home):
    draft(home)
    before = contents(home)
    found = explain("ID-09", home=home, tried={"Grade": "95,5", "income": "1"})
    assert found.awarded and found.to_dict()["draft"] and found.decision.status == "refused"
    assert "draft" in sentences(found) and "The actual decision: No award" in sentences(found)
    assert contents(home) == before


def test_a_failed_condition_is_named_and_can_be_corrected(home):
    frame = ladder(load=["part", *["full"] * 11], hours=[None, *[0] * 11])
    sealed(home, frame, eligibility={"load": {"allowed": ["full"]}, "grade": {"min": 70}})
    assert "Load is “part”; to be eligible, it must be “full”." in sentences(explain("ID-01", home=home))
    assert "it must be at least 70" in sentences(explain("ID-12", home=home))
    assert "without a usable value for Hours" in sentences(explain("ID-01", home=home, tried={"load": "FULL"}))
    found = explain("ID-01", home=home, tried={"load": "full", "hours": "0"})
    assert (found.status, found.rank, found.ranked) == ("awarded", 1, 11)
    assert explain("ID-02", home=home, tried={"load": "part"}).status == "ineligible"


def test_a_place_that_nobody_filled_goes_to_any_eligible_score(home):
    sealed(home, eligibility={"income": {"max": 731_003}})
    assert explain("ID-12", home=home, tried={"income": "5"}).awarded


def test_a_committee_round_promises_nothing(home):
    frame = ladder(decision=[0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0])
    sealed(home, frame, decided_by="committee", applicants={"id": "id", "decision": "decision"})
    found = explain("ID-01", home=home)
    assert not found.awarded and found.rank == 1 and not found.changes
    assert "people on the committee" in sentences(found)
    assert "cut-off" not in sentences(found) and "automated" not in sentences(found)
    assert not explain("ID-12", home=home, tried={"grade": "100"}).awarded


def test_a_lottery_is_told_to_those_it_decided(home):
    sealed(home, ladder(grade=[90, 89, 88, 80, 80, 80, 70, 69, 68, 67, 66, 65]))
    told = {n: sentences(explain(f"ID-0{n}", home=home)) for n in (3, 4, 5, 6, 7)}
    assert [n for n in told if "3 applications had exactly this score, for 1 award" in told[n]] == [4, 5, 6]
    assert [n for n in told if "No lottery decided" in told[n]] == [3, 7]


@pytest.mark.parametrize(
    ("tried", "code"),
    [
        ({"grad": "1"}, "not_held"),
        ({"grade": "eighty"}, "typed_not_a_number"),
        ({"grade": "nan"}, "typed_not_a_number"),
        ({"grade": "850"}, "typed_out_of_range"),
        ({"grade": ""}, "correction_blank"),
        ({"grade": "1", "GRADE": "2"}, "corrected_twice"),
        ({"income": "1,234"}, "typed_ambiguous"),
        ({"income": "0"}, "typed_not_positive"),
        ({"housing": "tent"}, "typed_unknown_level"),
        ({"faculty": "Law"}, "typed_unknown_level"),
        ({"first reader": "3"}, "correct_the_mean"),
    ],
)
def test_a_typed_value_is_held_to_the_policy(home, refused, tried, code):
    merit = {
        "grade": {"range": [0, 100], "readers": ["first reader"]},
        "income": {"transform": "log"},
        "housing": NEED["merit"]["housing"],
    }
    frame = crowd(12, seed=1).rename(columns={"grade": "first reader"})
    draft(home, frame, merit=merit, context={}, rule={"weights": {"grade": 1, "income": 1}}, **KINDS["pools"])
    with refused(code):
        explain("ID-01", home=home, tried=tried)


def test_an_id_in_two_rounds_needs_the_round(home, refused):
    sealed(home)
    draft(home, ladder(14), "r2")
    assert explain("ID-14", home=home).round == "r2"
    assert explain("ID-01", home=home, round_name="R1").round == "r1"
    with refused("several_rounds"):
        explain("ID-01", home=home)
    with refused("unknown_applicant"):
        explain("ID-14", home=home, round_name="r1")
    with refused("applicant_like"):
        explain("candidate", home=home)
    with refused("unknown_round"):
        explain("ID-01", home=home, round_name="r3")
    with refused("no_record"):
        explain("ID-01", home=home / "elsewhere")


def test_names_are_found_by_any_part_without_accents_or_case(home):
    draft(home, ladder(4, name=["Élève Côté-Nord", "Eleve Sud", "Nord 100%", "L’Étudiante Œuvre"]))

    def found(text):
        return [match.decision.id for match in find_applicants(text, home=home)]

    assert found("ELEVE") == ["ID-01", "ID-02"]
    assert found("cote nord, élève") == ["ID-01"]
    assert found("l'etudiante oeuvre") == ["ID-04"]
    assert found("%") == found("id-03") == ["ID-03"]
    assert found("sud nord") == found("") == []
    assert len(find_applicants("id", home=home, limit=3)) == 3


@pytest.mark.parametrize(("language", "words"), [("en", "exclusively on automated"), ("fr", "exclusivement sur un")])
def test_the_letter_tells_of_its_applicant_alone(home, pdf_text, language, words):
    names = [f"<b>Candidate</b> {letter * 3}" for letter in "ABCDEFGHIJKL"]
    sealed(home, ladder(name=names, tongue=language), applicants={"id": "id", "name": "name", "language": "tongue"})
    text = pdf_text(explanation_letter("ID-09", home=home, to=home.parent / "letter.pdf"))
    assert words in text and "office@example.org" in text
    assert [name for name in names if name in text] == [names[8]] and text.count("ID-") == 1
    assert pdf_text((home.parent / "letter.pdf").read_bytes()) == text


def test_a_letter_is_never_written_over_the_record_or_a_sealed_file(home, refused):
    sealed(home)
    before = contents(home)
    for name in ("record.sqlite", "r1/report.pdf", "r1/../r1/awards.csv"):
        with refused("file_protected"):
            explanation_letter("ID-01", home=home, to=home / name)
    assert contents(home) == before
    (home.parent / "applicants.csv").write_text("somebody's data")
    with refused("file_exists"):
        explanation_letter("ID-01", home=home, to=home.parent / "applicants.csv")
    letters = [explanation_letter(one, home=home, to=home.parent / "letter.pdf") for one in ("ID-01", "ID-02")]
    assert (home.parent / "letter.pdf").read_bytes() == letters[1]


def test_the_command_imports_nothing_heavy(home):
    sealed(home)
    script = "import sys; from scholarship_audit.cli.main import app; app(sys.argv[1:], standalone_mode=False); "
    script += "print(sorted({'numpy', 'pandas', 'jinja2', 'weasyprint'} & set(sys.modules)))"
    command = [sys.executable, "-c", script, "explain", "ID-09", "--set", "grade=99", "--home", home]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, env=windows).stdout
    assert "Award granted" in printed and printed.endswith("[]\n")
