import re
from decimal import Decimal
from pathlib import Path

import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.load import _sections, load_policy, parse_policy
from scholarship_audit.policy.model import Condition, Policy
from scholarship_audit.policy.names import NOT_STATED, fold, misspells
from scholarship_audit.wording.problems import describe
from scholarship_audit.wording.words import Words

ROOT = Path(__file__).parents[2]


def faults(text):
    with pytest.raises(InputError) as caught:
        parse_policy('name = "x"\n' + text)
    assert all(describe(problem, language) for problem in caught.value.problems for language in ("en", "fr"))
    return caught.value.problems


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("language = fr", "policy_syntax"),
        ('language = "de"', "policy_choice"),
        ("[budget]\nrate = 40", "policy_too_high"),
        ('[budget]\nrate = "40%"', "policy_number"),
        ("[budget]\nawards = 2.5", "policy_whole_number"),
        ("[budget]\nawards = true", "policy_whole_number"),
        ("[budget]\nawards = -1", "policy_too_low"),
        ("[rule]\ncutoff = nan", "policy_number"),
        ("[outcome]", "policy_missing_key"),
        ("[merit.a]\nrange = [1]", "policy_value"),
        ("[merit.a]\nrange = 5", "policy_list"),
        ("[merit.a]\nrange = [5, 1]", "policy_order"),
        ("[context.a]\ncap = 3", "policy_key_misplaced"),
        ("[budget]\nseed = 3", "policy_key_too_late"),
        ('jurisdiction = "undecided"', "policy_undecided"),
        ("[undecided.a]", "policy_undecided_column"),
        ('[groups."Région"]\n[merit.region]', "policy_two_roles"),
        ('[groups.first_gen]\n[merit."First gen"]', "policy_two_roles"),
        ('[applicants]\ndecision = "a"\n[merit.m]\nreaders = ["a", "b"]', "policy_two_roles"),
        ('[merit.m]\nreaders = ["a", "a"]', "policy_two_roles"),
        ('[applicants]\nawarded = ["Oui"]\nrefused = ["oui"]', "policy_twice"),
        ('[groups.g]\nmembers.a = ["x"]\nmembers.b = ["X"]', "policy_twice"),
        ('[groups.g]\nmembers.a = ["x"]\nreference = "x"', "policy_reference"),
        ('[groups.g]\nmembers.a = ["x"]\nlabels.b = "B"', "policy_reference"),
        ('[applicants]\nwithdrawn = ["x"]', "policy_needs"),
        ('decided_by = "committee"', "policy_needs"),
        ("[budget]\nmoney = 100", "policy_needs"),
        ("[budget]\nrate = 0.1\nawards = 3", "policy_excludes"),
        ("[budget]\ntiers = [{ amount = 5 }]", "policy_open_tier"),
        ("[eligibility.a]", "policy_needs"),
        ('[eligibility.a]\nmin = 1\nticked = "any"', "policy_needs"),
        ("[merit.a]\nearlier_ranges = [[0, 4]]", "policy_needs"),
        ("[merit.a]\nrange = [0, 9]\nearlier_ranges = [[4, 0]]", "policy_order"),
        ("[context.a]\nrange = [0, 9]\nearlier_ranges = [[4, 4]]", "policy_value"),
        ('[context.a]\nkind = "category"\nearlier_ranges = [[0, 4]]', "policy_excludes"),
        ('[file]\nsheet = "a"\nsheets = ["a", "b"]', "policy_excludes"),
        ('[merit.gpa]\n[file]\nlacking = ["GPA"]', "policy_no_such_column"),
        ('[merit.gpa]\n[headings]\nAverage = ["gpa"]', "policy_no_such_column"),
        ('[merit.a]\n[merit.b]\n[headings]\na = ["Old mark"]\nb = ["old_mark"]', "policy_heading_twice"),
        ('[merit.a]\n[groups.b]\n[headings]\na = ["B"]', "policy_heading_twice"),
        ("[merit.gpa]\n[eligibility.GPA]\nmin = 3", "policy_spelling"),
        ('[groups.g]\nmembers.a = ["x"]\n[eligibility.g]\nallowed = ["a"]', "policy_group_condition"),
        ("[context.a]\n[rule.weights]\na = 1", "policy_weight_column"),
        ("[merit.a]\n[merit.b]\n[rule.weights]\na = 1", "policy_weight_missing"),
        ('[merit.a]\nbetter = "lower"\n[rule.weights]\na = 1', "policy_weight_sign"),
        ('[merit.a]\nkind = "category"\n[rule.weights]\na = 1', "policy_weight_kind"),
    ],
)
def test_each_mistake_has_its_problem(text, code):
    assert [problem.code for problem in faults(text)] == [code]


def test_near_misses_come_from_the_same_section():
    found = faults('jurisdiction = "quebec-privat"\n[merits.a]\n[budget]\nrat = 1\n[merit.b]\nrang = [1, 2]')
    assert {problem.suggestion for problem in found} == {"quebec-private", "merit", "rate", "range"}


def test_a_syntax_error_gives_its_line_in_the_policys_language():
    with pytest.raises(InputError) as caught:
        parse_policy('language = "fr"\n\n[merit.Cote R]')
    assert (caught.value.problems[0].row, caught.value.language) == (3, "fr")


def test_numbers_stay_exact_through_the_record():
    policy = parse_policy(
        'name = "x"\n[applicants]\nawarded = 1\n[merit.a]\n[rule]\nweights.a = 0.145\ncutoff = 30.025'
    )
    again = Policy.model_validate(policy.to_dict())
    assert again == policy and again.rule.weights == {"a": Decimal("0.145")} and again.applicants.awarded == ("1",)


def test_files_and_objects_are_checked_alike(tmp_path):
    (tmp_path / "p.toml").write_text('name = "é"\r\n[undecided.a]\r\n', "utf-8-sig")
    draft = load_policy(tmp_path / "p.toml", draft=True)
    assert draft.name == "é"
    for source in (draft, tmp_path / "p.toml", tmp_path / "no.toml", Policy(name="x", budget={"rate": 1, "awards": 1})):
        with pytest.raises(InputError):
            load_policy(source)


def test_a_condition_is_exact():
    assert [Condition(min=Decimal("0.3")).admits(value) for value in (0.3, "0.30", 0.29999)] == [True, True, False]
    assert Condition(allowed=("Côte-Nord", "1")).admits("COTE–NORD") and Condition(allowed=("1",)).admits(1.0)


def test_names():
    assert fold(" Gaspésie – Îles\xa0 d’Œuf ") == "gaspesie-iles d'oeuf"
    assert misspells("Quebc", "Québec")
    assert not any(
        misspells(*pair) for pair in [("Male", "Female"), ("Year 2", "Year 1"), ("Inadmissible", "Admissible")]
    )


def test_labels_fall_back_on_what_is_written():
    policy = parse_policy('name.en = "Awards"\n[groups.home_region]\nlabels.n = { en = "North", fr = "Nord" }')
    labels = Labels(policy, Words("fr"))
    assert (labels.programme, labels.column("home_region"), labels.group("home_region", "n")) == (
        "Awards",
        "Home region",
        "Nord",
    )
    assert labels.group("home_region", NOT_STATED) == "Non précisé"


def test_the_reference_has_every_key_and_examples_that_load():
    page = (ROOT / "docs" / "reference" / "policy.md").read_text("utf-8")
    parts = re.findall(r"(?ms)^##+ ([^\n]*)(.*?)(?=^##|\Z)", page)
    for section, keys in _sections(Policy, ""):
        # An undecided column takes the keys of a merit column.
        name = section.partition(".")[0].replace("undecided", "merit")
        text = "".join(body for title, body in parts if re.search(rf"`\[{name}\b", title)) if name else page
        assert [key for key in keys if not re.search(rf"`\[?{key}\b", text)] == [], section
    for example in re.findall(r"```toml\n(.*?)```", page, re.DOTALL):
        parse_policy(example if example.startswith("name") else 'name = "x"\n' + example)
