"""Those who stopped at a stage: what they are told, and that nothing but a person's decision gives them an award."""

import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.explain import explain, explanation_letter
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline, offer
from scholarship_audit.workflows.verify import verify
from tests.casework.reviewed import seal_staged

BY_COMMITTEE = {"decided_by": "committee", "applicants": {"id": "id", "name": "name", "decision": "chosen"}}


@pytest.fixture(params=[{}, BY_COMMITTEE], ids=["rule", "committee"])
def staged(home, request):
    seal_staged(home, **request.param)
    return home


def appeal(home, who, values, ruling="corrected", reason=""):
    open_appeal(who, home=home, grounds="A value is wrong", claimed=values, by="Officer")
    return resolve_appeal(who, home=home, ruling=ruling, reason=reason, by="Reviewer")


def winners(home):
    return [row["id"] for row in todays_list(home=home).winners]


def test_they_have_a_stage_and_no_rank_or_cut_off(staged):
    assert not verify(home=staged).faults
    for who, stage in (("ID-01", "Shortlist"), ("ID-02", "Interview")):
        found = explain(who, home=staged)
        assert (found.score, found.rank, found.cutoff, found.missing, found.changes) == (None, None, None, (), ())
        said = account(found, labels_of(found.policy))
        assert said.decision[0] == f"The application did not go beyond the stage “{stage}”."
        assert not (said.rows or said.standing or said.changes_lead)
    finalist = explain("ID-07", home=staged)
    assert (finalist.rank, finalist.ranked) == (4, 4)


def test_each_letter_gives_its_own_stage_and_says_who_decided(home, pdf_text):
    seal_staged(home)
    write_notices(home=home, by="Secretary")
    notices = {who: pdf_text(next(home.rglob(f"*{who}*.pdf")).read_bytes()) for who in ("ID-01", "ID-02", "ID-07")}
    assert "“Shortlist”" in notices["ID-01"]
    assert "“Interview”" in notices["ID-02"]
    assert "made by people" in notices["ID-02"]
    assert "automated" not in notices["ID-02"]
    assert "final decision was based exclusively on automated processing" in notices["ID-07"]
    assert "Entrevue" in pdf_text(explanation_letter("ID-02", home=home, language="fr", by="Officer"))
    held = export_applicant("ID-02", home=home, by="Officer").document["applications"][0]["held"]
    assert held["stopped_at"] == "interview"


def test_no_corrected_value_passes_a_stage(staged, refused):
    assert not explain("ID-02", home=staged, tried={"grade": "100"}).awarded
    assert appeal(staged, "ID-01", {"grade": "100"}).added[0].event.outcome == "corrected"
    assert appeal(staged, "ID-01", {"age": "35"}).explanation.status == "ineligible"
    with refused("stages_to_decide"):
        appeal(staged, "ID-03", {"age": "20"})
    found = resolve_appeal("ID-03", home=staged, ruling="corrected", reason="Not shortlisted", by="R").explanation
    assert (found.status, found.score, found.decision.decided_by) == ("refused", None, "committee")
    assert winners(staged) == ["ID-04", "ID-05"]


def test_they_are_never_next_in_line(home, refused):
    seal_staged(home)
    appeal(home, "ID-02", {"grade": "100"})
    appeal(home, "ID-03", {"age": "20"}, reason="Not shortlisted")
    for who in ("ID-04", "ID-05", "ID-06"):
        decline(who, home=home, by="Secretary")
    offer(home=home, by="Secretary")
    assert winners(home) == ["ID-07"]
    with refused("nobody_in_line"):
        offer(home=home, by="Secretary")


def test_they_cannot_be_offered_an_award_but_an_appeal_can_be_upheld(staged, refused):
    for who in ("ID-04", "ID-05"):
        decline(who, home=staged, by="Secretary")
    with refused("stages_not_passed"):
        offer("ID-02", home=staged, reason="A good file", by="Secretary")
    with refused("no_reason"):
        appeal(staged, "ID-02", {"grade": "99"}, "upheld")
    found = resolve_appeal("ID-02", home=staged, ruling="upheld", reason="The interview was unfair", by="R").explanation
    assert (found.status, found.decision.via, found.rank) == ("awarded", "appeal", None)
    assert "ID-02" in winners(staged)
