"""The commands that assume one list, and the audit, in a programme of many funds."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks.fund_committees import POLICY, SCHOOLS, foundation
from scholarship_audit.errors import InputError
from scholarship_audit.law.duties import checklist
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.review import import_review, sample_review
from scholarship_audit.workflows.whatif import what_if
from tests.award.foundations import Foundation
from tests.cli.test_commands import call, text_of
from tests.law.test_legal_statements import compliance_text

FILES = ("applicants.csv", "--funds", "funds.csv", "--policy", "policy.toml")


def policy_text(decided_by, more=""):
    known = [*SCHOOLS.tolist(), "Farming"]
    return POLICY.format(decided_by=decided_by, max_money=6000, max_awards=3, known=known) + more


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    applicants, funds, awards = foundation(300, 1, "restricted last")
    applicants["listed"] = np.where(applicants["id"].isin(awards["id"]) | (applicants.index % 3 == 0), "yes", "no")
    for name, table in (("applicants", applicants), ("funds", funds), ("awards", awards)):
        table.to_csv(f"{name}.csv", index=False)


def test_a_past_round_in_stages_is_audited_with_its_sheet(files):
    Path("policy.toml").write_text(policy_text("committee", '[stages.shortlist]\ncolumn = "listed"\npassed = ["yes"]'))
    call("audit", *FILES, "--awards", "awards.csv", "--out", "audit")
    text = text_of("audit/report.pdf")
    assert "What each could expect from the funds open to them was held equal" in text
    assert "Deed of gift, clause 2" in text
    assert "[funds]" not in text
    assert Path("audit/second-reading.xlsx").exists()


def test_what_assumes_one_list_is_refused_and_years_are_still_set_side_by_side(files):
    Path("policy.toml").write_text(policy_text("rule").split("[funds]")[0] + "[budget]\nawards = 40")
    call("run", "applicants.csv", "--policy", "policy.toml", "--round", "2026")
    call("finalize", "--round", "2026", "--by", "Chair", "--reason", "Read")
    Path("policy.toml").write_text(policy_text("rule"))
    call("run", *FILES, "--round", "2027")
    home = Path("awards")
    with pytest.raises(InputError, match="no single budget or ranking"):
        what_if(home, "2027")
    with pytest.raises(InputError, match="no blind review is offered"):
        sample_review(home, "2027")
    with pytest.raises(InputError, match="no blind review is offered"):
        import_review(home, ["funds.csv"])
    call("monitor", "--pdf", "monitor.pdf")
    text = text_of("monitor.pdf")
    assert "Gap in money" in text
    assert "These rates take no account of which funds were open to whom" in text


@pytest.mark.parametrize("seed", range(6))
def test_a_tiny_or_wholly_restricted_round_clears_and_accuses_nobody(seed):
    world = Foundation.drawn(seed)
    applicants, funds = world.tables()
    policy = world.policy('decided_by = "committee"')
    if seed % 2:
        funds["gender"] = "Woman"
        settings = policy.funds.model_copy(update={"conditions": (*policy.funds.conditions, "gender")})
        policy = policy.model_copy(update={"funds": settings})
    awards = applicants[["id"]][:2].assign(Fund="Fund 000")
    audit = decide_round(applicants, funds=funds, awards=awards, policy=policy).document.provisional
    assert {gap.verdict for gap in (*audit.gaps, *audit.amounts)} == {"inconclusive"}


@pytest.mark.parametrize(("language", "words"), [("en", "given second-hand"), ("fr", "rapporté de seconde main")])
def test_a_united_states_foundation_has_its_own_duties(tmp_path, language, words):
    policy = parse_policy('jurisdiction = "us-foundation"' + policy_text("rule"))
    cited = {duty.duty: duty.section for duty in checklist(policy, None, {}, ()) if duty.section}
    assert cited["independent-committee"] == "4966(d)(2)"
    assert not cited.keys() & {duty.duty for duty in checklist(parse_policy(policy_text("rule")), None, {}, ())}
    text = compliance_text(policy, tmp_path / "compliance.pdf", language)
    assert words in text
    assert "School, Field, Grade" in text
