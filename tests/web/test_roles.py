from functools import cache
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from scholarship_audit.policy.load import parse_policy
from scholarship_audit.setup.answers import answer
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.roles import entries
from scholarship_audit.setup.start import start_setup
from scholarship_audit.setup.state import Question
from scholarship_audit.tables.table import Upload
from tests.web.visiting import ROOT, SAMPLES

COLUMNS = ["Région", "Revenu familial", "Personnes à charge", "Logement", "Nom", "État"]
ROLES = ["context", "screen", "group", "name", "unused"]


@cache
def bursary():
    files = (SAMPLES / "bursary" / "applicants.csv", ROOT / "policies" / "bursary.toml")
    applicants, policy = (Upload(path.name, path.read_bytes()) for path in files)
    return start_setup(Path(__file__).with_name("no record"), applicants, [], base=policy, language="en")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.dictionaries(st.sampled_from(COLUMNS), st.sampled_from(ROLES)), max_size=4))
def test_after_any_changes_of_role_the_policy_holds_together_and_the_rest_is_as_it_was(pages):
    setup = bursary()
    expected = {entry.name: entry.role for entry in entries(setup)}
    for roles in pages:
        setup = answer(setup, {Question("role", (name,)): role for name, role in roles.items()}, "en")
        expected |= roles
    assert {entry.name: entry.role for entry in entries(setup)} == expected
    # Shares that no longer add up are for the committee to give again.
    setup.settings.pop("rule", None)
    for column in setup.settings["merit"].values():
        column.pop("scale", None)
    after, before = (parse_policy(policy_text(one.settings)) for one in (setup, bursary()))
    assert (after.budget, after.eligibility, after.contact) == (before.budget, before.eligibility, before.contact)
