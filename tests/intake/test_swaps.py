"""Two files given in each other's place are told as such, whichever they are."""

from itertools import combinations

import pytest

from scholarship_audit.intake.early import read_scores
from scholarship_audit.intake.read import Attached, read_applicants
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.setup.start import start_setup
from scholarship_audit.tables.table import Upload
from scholarship_audit.wording.problems import describe
from tests.tables.saving import problems

POLICY = """
name = "x"
decided_by = "committee"
applicants.id = "id"
groups.region = {}
merit.panel.scored = { mark = 1 }
funds = { name = "Fund", amount = "Amount" }
"""
TEXTS = {
    "applicants": "id,region\n" + "".join(f"A{n},North\n" for n in range(6)),
    "scores": "id,reader,mark\n" + "".join(f"A{n},R{r},{4 + (n + r) % 3}\n" for n in range(6) for r in range(3)),
    "conflicts": "id,reader\nA1,R1\n",
    "funds": "Funds of the year\n\nFund,Amount\nOak,500\n",
    "awards": "id,Fund\nA1,Oak\n",
}
FILES = {name: Upload(f"{name}.csv", text.encode()) for name, text in TEXTS.items()}


def swapped(one, other):
    return FILES | {one: FILES[other], other: FILES[one]}


def run(applicants, **attached):
    return read_applicants(applicants, parse_policy(POLICY), Attached(**attached))


def set_up(applicants, base=Upload("policy.toml", POLICY.encode()), **attached):  # noqa: B008
    return start_setup(None, applicants, base=base, attached={name: [file] for name, file in attached.items()})


@pytest.mark.parametrize("read", [run, set_up])
@pytest.mark.parametrize("pair", list(combinations(FILES, 2)), ids="-".join)
def test_any_two_files_swapped_are_one_problem_that_names_both(read, pair):
    (problem,) = problems(lambda: read(**swapped(*pair)))
    assert (problem.code, problem.file, problem.details["other"]) == (
        "files_swapped",
        *(f"{n}.csv" for n in pair[::-1]),
    )
    assert "intervertis" in describe(problem, "fr")


def test_a_swap_is_told_without_a_policy_and_before_the_meeting():
    assert problems(lambda: set_up(base=None, **swapped("scores", "funds")))[0].code == "files_swapped"
    for applicants in (None, FILES["applicants"]):
        found = problems(read_scores, FILES["conflicts"], applicants, FILES["scores"], parse_policy(POLICY))
        assert [problem.code for problem in found] == ["files_swapped"]


def test_files_in_their_places_or_one_wrong_file_are_no_swap():
    assert run(**FILES).awarded.sum() == 1
    found = problems(lambda: run(**FILES | {"funds": FILES["scores"]}))
    assert {problem.code for problem in found} == {"column_missing"}
