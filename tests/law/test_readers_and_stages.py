"""The compliance report of a programme with readers, panels and stages."""

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents.compliance import inventory, questions, render_compliance
from tests.casework.reviewed import MERIT
from tests.record.programmes import policy

POLICY = policy(
    merit=MERIT | {"place": {"within": "panel"}},
    rule={"weights": {"grade": 1, "Reading": 1, "place": 1}},
    scores={"reader": "assessor", "status": "state", "adjust": "severity"},
    stages={"shortlist": {"column": "short"}},
)


def test_the_inventory_has_every_column_that_is_read():
    stored = {name: kept for names, _, kept in inventory(labels_of(POLICY)) for name in names}
    expected = {"Essay": True, "Service": True, "Assessor": True, "Short": True, "State": False, "Panel": False}
    assert expected.items() <= stored.items()


def test_the_notice_asks_applicants_for_no_score_and_says_who_decides(pdf_text):
    assert questions(POLICY)[0] == ["grade"]
    text = pdf_text(render_compliance([], None, [], labels_of(POLICY), "2030-01-31"))
    assert "passes each of these stages: Shortlist. Among those that pass, the decision is made" in text
    assert "adjusted for how strictly" in text
    assert "leaves every decision wholly automated" not in text
