import datetime

import pytest

from scholarship_audit.law.duties import DUTIES, Attestation, RoundFacts, checklist
from tests.monitoring.rounds import policy_with
from tests.stand_ins import stand_in

EVERYTHING = dict.fromkeys(DUTIES, Attestation("Privacy officer", "2030-01-01", "Filed"))
CONTACT = {"email": "awards@example.org"}


def states(policy, attested=EVERYTHING, overdue=(), sent=None, late=0):
    appeals = {"heard": late, "overdue": 0, "late": late}
    notices = {"sent": sent, "untold": 0, "contact_given": False}
    current = {"seal": {"at": "2030-02-01"}, "notices": notices, "purge_due": "2031-02-01", "purged": None}
    current |= {"requests": {"overdue": 0, "late": 0, "answered": 0}, "redated": 0}
    facts = RoundFacts("2030", policy.decided_by == "rule", stand_in(current | {"appeals": appeals}))
    return {duty.duty: duty.state for duty in checklist(policy, facts, attested, overdue)}


def test_nobody_can_attest_away_what_the_record_shows():
    policy = policy_with(jurisdiction="quebec-private", privacy={"retention_months": 6})
    found = states(policy, overdue=["2029-01-01"], late=1)
    missing = {duty for duty, state in found.items() if state == "missing"}
    assert missing == {"decision-notice", "human-review", "deadlines", "retention", "destruction"}


def test_the_notice_is_missing_until_it_is_sent():
    policy = policy_with(contact=CONTACT)
    assert states(policy)["decision-notice"] == "missing"
    assert states(policy, sent=datetime.date(2030, 2, 1))["decision-notice"] == "evidenced"


@pytest.mark.parametrize(
    ("jurisdiction", "section", "retention"),
    [
        ("quebec-private", "12.1", "evidenced"),
        ("quebec-public", "65.2", "missing"),
        ("gdpr", "22(3)", "missing"),
        ("none", None, "missing"),
    ],
)
def test_each_jurisdiction_has_its_own_list(jurisdiction, section, retention):
    duties = {duty.duty: duty for duty in checklist(policy_with(jurisdiction=jurisdiction), None, {}, ())}
    assert (duties["human-review"].section, duties["retention"].state) == (section, retention)
    assert ("automation-basis" in duties) == (jurisdiction == "gdpr")


def test_a_committee_is_spared_the_duties_of_automation_unless_a_condition_refuses_people():
    def review(**settings):
        duties = checklist(policy_with(decided_by="committee", contact=CONTACT, **settings), None, {}, ())
        return next(duty.state for duty in duties if duty.duty == "human-review")

    assert review() == "not_applicable"
    assert review(eligibility={"mark": {"min": 60}}) == "missing"
