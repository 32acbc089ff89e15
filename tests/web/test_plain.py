"""What the desk shows first, what it folds away, and the files that it asks to have verified."""

from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft, run_round
from tests.monitoring.test_to_verify import POLICY, with_false_claims, working


def test_the_analysts_terms_are_folded_away(desk, decided, tmp_path):
    keep_draft(decided[2], {}, home=tmp_path / "home", by="Secretary")
    visit = desk().open(f"rounds/{decided[2].document.round}/findings")
    terms = ("Log-odds", "AUC", "λ", "E-value")
    assert all(term in visit.text for term in terms)
    for folded in visit.page.select("details:not([open])"):
        folded.replace_with(folded.summary)
    assert [term for term in terms if term in visit.text] == []
    assert "Past decisions At equal merit" in visit.text


def test_a_drift_at_act_lists_its_files_under_checks(desk, home, tmp_path):
    at = {"policy": POLICY, "home": tmp_path / "home"}
    run_round(working(300, 2), round_name="r1", **at)
    finalize("r1", home=at["home"], by="Chair", reason="Discussed")
    frame, planted = with_false_claims(working(300, 1))
    run_round(frame, round_name="r2", **at)
    visit = desk()
    assert not visit.open("rounds/r1/checks").page.select("#to-verify")
    visit.open("rounds/r2/seal").follow("See the files to verify")
    assert {link.text for link in visit.page.select("#to-verify a")[:25]} == planted
