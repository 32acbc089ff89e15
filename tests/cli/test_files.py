"""`init` and `check`, as a secretary meets them."""

import json
import re
import shutil
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.errors import InputError
from scholarship_audit.intake.read import read_applicants
from scholarship_audit.policy.load import load_policy
from scholarship_audit.setup.start import start_setup
from tests.tables.saving import POLICY, ROWS, changed, save_book, save_csv

HEADINGS = [
    "Nom",
    "Prénom",
    "N° de dossier",
    "Courriel",
    "Téléphone",
    "Région",
    "Cote R",
    "Revenu familial",
    "Décision",
]
DECISIONS = ["Accordée", "Refusée", "Refusée", "Désistement", "Reportée"]
FRENCH = [
    ["Bourses 2026"],
    [],
    HEADINGS,
    *(
        [f"Nom {i}", f"Prénom {i}", f"{i:04d}", f"c{i}@example.org", f"555 01{i:02d}", ["Nord", "Sud"][i % 2],
         20 + i / 4, f"{20 + i} 000 $", DECISIONS[i % 5]]
        for i in range(1, 41)
    ),
]  # fmt: skip


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.toml").write_text(POLICY)
    save_book(tmp_path / "fr.xlsx", FRENCH, Consignes=[["À lire"]])


def call(*arguments, typed=None):
    done = CliRunner().invoke(app, [str(argument) for argument in arguments], input=typed)
    assert done.exception is None or isinstance(done.exception, SystemExit), done.exception
    return done


def checked(path, *options, policy="p.toml"):
    done = call("check", path, "--policy", policy, "--json", *options)
    found = json.loads(done.stdout)
    assert done.exit_code == (0 if found["ok"] else 2)
    return found


def test_check_shows_how_each_column_was_read(tmp_path):
    found = checked(save_csv(tmp_path / "a.csv", [*ROWS, ["Total", "", 1]]))
    columns = {column["column"]: column for column in found["columns"]}
    assert (found["kind"], found["rows"], found["layouts"][0]["skipped_rows"]) == ("history", 4, [6])
    assert (columns["grade"]["sum"], columns["income"]["max"]) == (310.875, 1234567)
    assert columns["decision"]["levels"] == {"awarded": 2, "refused": 2}
    assert checked(save_book(tmp_path / "a.ods", ROWS[:1] + ROWS[:0:-1]))["digest"] == found["digest"]
    assert checked(save_csv(tmp_path / "b.csv", changed(grade_2=91, grade_4=85.5)))["digest"] != found["digest"]


def test_check_tells_applicants_from_a_history(tmp_path):
    pending = changed(grade_2="", **{f"decision_{row}": "Pending" for row in range(2, 6)})
    for rows in (pending, [row[:-1] for row in pending]):
        found = checked(save_csv(tmp_path / "a.csv", rows))
        assert (found["kind"], [problem["code"] for problem in found["problems"]]) == ("applicants", ["blank_merit"])
    decided = save_csv(tmp_path / "b.csv", changed(grade_2=""))
    assert checked(decided)["ok"] and not checked(decided, "--as", "applicants")["ok"]


def test_check_gives_json_whatever_is_wrong(tmp_path):
    assert checked("no.csv")["problems"][0]["code"] == "file_missing"
    assert checked("fr.xlsx", policy="no.toml")["problems"][0]["code"] == "policy_unreadable"
    assert checked("fr.xlsx")["problems"][0]["code"] == "column_missing"


def test_check_in_words(tmp_path):
    path = save_csv(tmp_path / "a.csv", changed(grade_3=285, programme_2="[red]x\x1b[2J", income_1="incomes"))
    done = call("check", path, "--policy", "p.toml")
    assert done.exit_code == 2 and "[red]x" in done.stdout and "\x1b" not in done.output
    assert "a.csv, row 3, column “grade”: “285” is outside the range 0 to 100." in done.stderr
    assert "Did you mean “incomes”?" in done.stderr
    assert "ligne 3" in call("check", path, "--policy", "p.toml", "--language", "fr").stderr


def test_check_counts_no_decision_as_missing_for_those_who_withdrew():
    root = Path(__file__).parents[2]
    done = call("check", root / "data/samples/foundation/applicants.csv", "--policy", root / "policies/foundation.toml")
    lines = [line.rstrip() for line in done.stdout.splitlines()]
    assert "Withdrawn (2)" in lines[1]
    assert next(line for line in lines if line.startswith("Decision")).endswith("Alternate (4)")


def test_init_guesses_facts_and_leaves_judgements(tmp_path):
    assert call("init", "fr.xlsx").exit_code == 0
    policy = load_policy("policy.toml", draft=True)
    who = policy.applicants
    assert (who.id, who.name, who.email, who.decision) == ("N° de dossier", ("Prénom", "Nom"), "Courriel", "Décision")
    assert (who.awarded, who.refused, who.withdrawn) == (("Accordée",), ("Refusée",), ("Désistement",))
    assert (policy.language, policy.file.sheet, list(policy.groups)) == ("fr", None, ["Région"])
    assert {name: column.range for name, column in policy.undecided.items()} == {
        "Cote R": (0, 50),
        "Revenu familial": (0, 200000),
    }
    assert not policy.merit and not policy.budget.is_set
    text = (tmp_path / "policy.toml").read_text("utf-8")
    assert all(word in text for word in ("quebec-private", "quebec-public", '"Reportée"'))
    with pytest.raises(InputError) as caught:
        load_policy("policy.toml")
    assert len(caught.value.problems) == 4
    assert {problem["value"] for problem in checked("fr.xlsx", policy="policy.toml")["problems"]} == {"Reportée"}


def test_init_never_overwrites(tmp_path):
    assert call("init", "fr.xlsx", "--policy", "p.toml").exit_code == 2
    assert (tmp_path / "p.toml").read_text() == POLICY


def test_the_command_that_init_suggests_names_the_file_as_it_is(tmp_path):
    shutil.copy(tmp_path / "fr.xlsx", tmp_path / "l'export 2027.xlsx")
    done = call("init", "l'export 2027.xlsx", "--out", "new.toml")
    assert """check "l'export 2027.xlsx" --policy new.toml""" in done.stdout


ON = ("continuer", "")
ANSWERS = [
    ("Cote R", "99"), ("1 à 16", "2"), ("Revenu familial", "2"), ON,
    ("favoriser", "1"), ("jugement", "1"), ("favoriser", "2"), ("jugement", "1"),
    ("pondération", "2"), ("Cote R", "1"), ("Revenu", "0,0001"), ("Reportée", "2"), ON,
    ("programme", "Bourses d’essai"), ("Qui décide", "1"), ("loi", "2"),
    ("Combien y a-t-il", "2"), ("pourcentage", "0,25"), ("signe", "25 %"), ("valeur", "1"), ("Montant", "1 500 $"),
    *[(">", "")] * 3, ON,
]  # fmt: skip


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_init_asks_in_a_terminal():
    import pexpect

    command = ["-c", "from scholarship_audit.cli.main import app; app()", "init", "fr.xlsx"]
    terminal = pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)
    for question, answer in ANSWERS:
        terminal.expect_exact(question)
        terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
    policy = load_policy("policy.toml")
    assert (policy.name, policy.jurisdiction, policy.decided_by) == ("Bourses d’essai", "quebec-public", "rule")
    assert policy.rule.weights == {"Cote R": 1, "Revenu familial": Decimal("-0.0001")}
    assert (policy.budget.rate, policy.budget.amount) == (0.25, 1500)
    assert policy.applicants.refused == ("Refusée", "Reportée")
    assert read_applicants("fr.xlsx", policy).active.sum() == 32


def test_enter_alone_decides_nothing():
    assert call("init", "fr.xlsx", "--ask", typed="\n" * 40).exit_code == 0
    policy = load_policy("policy.toml", draft=True)
    assert (policy.jurisdiction, policy.decided_by, policy.merit) == ("undecided", "undecided", {})


def test_an_interrupted_interview_writes_nothing(tmp_path):
    assert call("init", "fr.xlsx", "--ask", typed="x\n").exit_code != 0
    assert not (tmp_path / "policy.toml").exists()


@pytest.mark.parametrize("section", ["merit", "context", "screen"])
def test_a_draft_survives_any_heading_and_any_choice(tmp_path, section):
    names = ['a "b"', "c.d", "e\\f", "[g]", "h\n= 1", "; i"]
    rows = [["id", *names], *([f"A{i}", i, i % 3, f'x"{i % 2}', f"y\n{i % 3}", i / 2, i] for i in range(12))]
    assert call("init", save_csv(tmp_path / "a.csv", rows)).exit_code == 0
    path = tmp_path / "policy.toml"
    text = re.sub(r"(?m)^\[undecided", f"[{section}", path.read_text("utf-8"))
    path.write_text(re.sub(r'(?m)^(jurisdiction|decided_by) = "undecided"', "", text), "utf-8")
    assert read_applicants("a.csv", load_policy(path)).values.shape == (12, 6)


def test_guesses_for_an_award_systems_export(tmp_path):
    head = ["Application ID", "Applicant", "School name", "Status", "Gender", "Postal code", "Reviewer 1 score",
            "Reviewer 2 score", "GPA", "Income", "Date submitted", "Essay", "Amount awarded", "Language"]  # fmt: skip
    rows = [
        [1000 + i, f"Applicant {i}", f"School {i % 3}", ["Offered", "Not Offered", "Declined"][i % 3], "FMX"[i % 3],
         f"H{i % 5}A", i % 10, (i + 3) % 10, 350 if i == 7 else 3 + i / 40, f"{30 + i},000", f"2026-01-0{i % 3 + 1}",
         f"Essay number {i}", 500 * (i % 3 == 0), ["English", "French"][i % 2]]
        for i in range(30)
    ]  # fmt: skip
    setup = start_setup(None, save_csv(tmp_path / "a.csv", [head, *rows]))
    (draft,) = setup.current
    columns = {column.name: column for column in draft.columns}
    assert {name: column.role for name, column in columns.items()} == {
        "Application ID": "id", "Applicant": "name",
        "School name": "undecided", "Status": "decision", "Gender": "group",
        "Postal code": "screen", "Reviewer score": "undecided", "GPA": "undecided", "Income": "undecided",
        "Date submitted": "unused", "Essay": "unused", "Amount awarded": "unused", "Language": "language",
    }  # fmt: skip
    assert {key: setup.settings["applicants"].get(key) for key in ("awarded", "refused", "withdrawn")} == {
        "awarded": ["Offered"], "refused": ["Not Offered"], "withdrawn": None,
    }  # fmt: skip
    assert (columns["GPA"].range, columns["Income"].extremes, draft.decimal) == ((0, 5), (30000, 59000), ".")
    assert columns["Reviewer score"].readers == ("Reviewer 1 score", "Reviewer 2 score")
