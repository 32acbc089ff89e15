"""The audit and the checks of a round of many funds, against committees whose bias is known."""

import math

import numpy as np
import pandas as pd
import pytest

import scholarship_audit
from benchmarks.fund_committees import WATCHED, foundation, fund_policy
from scholarship_audit.errors import InputError
from scholarship_audit.findings.open_funds import room_before_any
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences.check_words import describe
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.stats.turns import Turn, take_turns
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.stress import stress
from tests.award.foundations import Foundation


def audited(committee="one opinion", bias="fair", people=1500, seed=1):
    applicants, funds, awards = foundation(people, seed, committee, bias)
    policy = fund_policy(committee)
    return scholarship_audit.audit(applicants, policy, funds=funds, awards=awards, diagnostics=False).document


def watched(gaps, controls="merit"):
    return next(gap for gap in gaps if (gap.group, gap.controls) == (WATCHED, controls))


def checks_of(document, name):
    return [check for check in document.monitoring if check.check == name]


def with_history(policy):
    return policy.model_copy(update={"applicants": policy.applicants.model_copy(update={"decision": "won"})})


def page_one(document):
    summary = summarise(document, labels_of(document.policy))
    return " ".join([summary.headline, *(text for block in summary.blocks for _, text in block.parts), *summary.steps])


def test_donors_conditions_accuse_no_fair_committee_and_are_told_apart():
    document = audited()
    audit = document.audit
    assert watched(audit.gaps, "none").verdict == "gap"
    assert watched(audit.gaps).verdict == watched(audit.amounts).verdict == "inconclusive"
    assert "That comes from the funds’ terms" in page_one(document)
    assert "[funds]" not in page_one(document)
    assert (audit.terms, audit.frames, audit.sources, audit.bands) == ((), (), (), ())


def test_people_are_counted_and_their_funds_too():
    applicants, funds, awards = foundation(300, 2)
    audit = scholarship_audit.audit(applicants, fund_policy(), funds=funds, awards=awards, diagnostics=False)
    audit = audit.document.audit
    assert audit.awarded == awards["id"].nunique() < len(awards)
    rural = applicants[applicants["home"] == WATCHED]
    open_to = [
        sum(
            fund.school in ("", one.school) and fund.field in ("", one.field) and (not fund.grade or one.grade >= 80)
            for fund in funds.itertuples()
        )
        for one in rural.itertuples()
    ]
    row = next(row for row in audit.access.groups if row.group == WATCHED)
    assert (row.funds, row.no_fund) == (pytest.approx(np.mean(open_to)), open_to.count(0))


def test_a_bias_in_rates_is_found():
    gap = watched(audited(bias="rates").audit.gaps)
    assert gap.verdict == "gap"
    assert gap.high < 0


def test_a_bias_in_money_alone_is_found_and_calls_for_action():
    applicants, funds, awards = foundation(2000, 1, bias="money")
    document = decide_round(applicants, funds=funds, awards=awards, policy=fund_policy()).document
    assert watched(document.provisional.gaps).verdict == "inconclusive"
    assert watched(document.provisional.amounts).verdict == "gap"
    acts = {(check.group, check.measure) for check in checks_of(document, "money_gap") if check.status == "act"}
    assert (WATCHED, "merit_and_awards") in acts


@pytest.mark.parametrize("committee", ["restricted first", "restricted last"])
def test_a_restricted_fund_is_no_bias_whenever_it_is_filled(committee):
    audit = audited(committee, people=900).audit
    assert "gap" not in (watched(audit.gaps).verdict, watched(audit.amounts).verdict)
    assert len(audit.access.restricted) == 9
    winners = {row.group: row.restricted_winners for row in audit.access.groups if row.column == "home"}
    assert winners[WATCHED] > winners["Town"] == 0


def test_a_missing_basis_calls_for_action_and_stops_nothing():
    applicants, funds, _ = foundation(200, 1, "restricted first")
    funds.loc[0, "Basis"] = ""
    document = decide_round(applicants, funds=funds, policy=fund_policy(decided_by="rule")).document
    first, second, *_ = checks_of(document, "restricted_funds")
    labels = labels_of(document.policy)
    assert (first.status, second.status) == ("act", "ok")
    assert describe(first, labels) == "“Fund 000” is restricted by “Home”, and no basis for that is recorded."
    assert "Deed of gift, clause 2" in describe(second, labels)


@pytest.mark.parametrize("seed", range(4))
def test_a_group_affects_no_award_unless_a_fund_is_restricted_by_it(seed):
    applicants, funds, _ = foundation(80, seed, "restricted first")
    policy = fund_policy(decided_by="rule")

    def offers(people, sheet):
        return decide_round(people, funds=sheet, policy=policy).funded.offers

    def shuffled(column):
        return applicants.assign(**{column: np.random.default_rng(seed).permutation(applicants[column])})

    unrestricted = funds.assign(home="")
    assert offers(shuffled("gender"), funds).equals(offers(applicants, funds))
    assert offers(shuffled("home"), unrestricted).equals(offers(applicants, unrestricted))
    assert not offers(shuffled("home"), funds).equals(offers(applicants, funds))


def test_the_rule_is_not_blamed_for_the_conditions_but_is_for_its_criteria():
    def statuses(grade_gap, **conditions):
        applicants, funds, _ = foundation(1500, 1, grade_gap=grade_gap)
        funds = funds.assign(**conditions)
        document = decide_round(applicants, funds=funds, policy=fund_policy(decided_by="rule")).document
        return {check.check: check.status for check in document.monitoring if check.group == WATCHED}

    alike = statuses(0)
    assert "act" not in alike.values()
    assert alike["fund_access"] == "watch"
    assert statuses(9, grade="")["rate_gap"] == "act"


def test_a_history_without_its_sheet_gets_no_verdict_and_teaches_no_weights():
    applicants, funds, awards = foundation(400, 1, bias="rates")
    history = applicants.assign(won=applicants["id"].isin(awards["id"]).astype(int))
    policy = with_history(fund_policy(decided_by="rule"))
    document = decide_round(applicants, history=history, funds=funds, policy=policy).document
    assert watched(document.audit.gaps).estimate is None
    assert (document.comparison, document.audit.affected) == ((), ())
    assert "it is not known which funds were open to whom" in page_one(document)
    unweighted = policy.model_copy(update={"rule": type(policy.rule)()})
    with pytest.raises(InputError, match="no weights can be learned"):
        decide_round(applicants, history=history, funds=funds, policy=unweighted)
    with pytest.raises(InputError, match="many funds"):
        stress(history, policy)
    found = scholarship_audit.audit(history, unweighted, funds=funds, diagnostics=False).document.audit
    assert watched(found.gaps).estimate < 0


def test_a_committee_that_follows_the_rule_has_no_file_to_read_again():
    applicants, funds, _ = foundation(300, 3)
    offers = decide_round(applicants, funds=funds, policy=fund_policy(decided_by="rule")).funded.offers
    awards = offers.loc[offers["status"] == "awarded", ["id", "fund"]].rename(columns={"fund": "Fund"})
    dropped = awards[awards["id"] != awards["id"].iloc[0]]
    for chosen, refused in ((awards, 0), (dropped, 1)):
        results = scholarship_audit.audit(applicants, fund_policy(), funds=funds, awards=chosen, diagnostics=False)
        assert sum(row.refused for row in results.document.audit.affected if row.column == "home") == refused


@pytest.mark.parametrize("decided_by", ["rule", "committee"])
def test_a_shortlist_that_follows_the_funds_is_not_accused_and_a_biased_one_is(decided_by):
    applicants, funds, awards = foundation(1200, 4)
    policy = fund_policy(decided_by=decided_by, more='[stages.shortlist]\ncolumn = "listed"\npassed = ["yes"]')
    chance = np.random.default_rng(0).random(len(applicants))
    won = applicants["id"].isin(awards["id"])

    def verdict(others):
        people = applicants.assign(listed=np.where(won | (chance < others), "yes", "no"))
        chosen = awards if decided_by == "committee" else None
        audit = decide_round(people, funds=funds, awards=chosen, policy=policy).document.provisional
        return watched([gap for gap in audit.stages if gap.stage == "shortlist"]).verdict

    assert verdict(0.2) != "gap"
    assert verdict(np.where(applicants["home"] == WATCHED, 0.05, 0.4)) == "gap"


@pytest.mark.parametrize("seed", range(12))
def test_the_quick_allocator_picks_whom_the_rule_does_by_hand(seed):
    world = Foundation.drawn(seed, people=150 if seed < 2 else None)
    applicants, sheet = world.tables()
    policy = world.policy()
    cohort = decide_round(applicants, funds=sheet, policy=policy).applicants
    ids = pd.Index(cohort.facts["id"])
    turns = [
        Turn(
            ranking=ids.get_indexer([one["id"] for one in world.line(fund)]),
            eligible=np.ones(len(ids), dtype=bool),
            places=fund["Awards"],
            amount=fund["Amount"],
        )
        for fund in world.order()
    ]
    chosen = take_turns(turns, room_before_any(cohort, policy.funds), world.max_awards or math.inf)
    found = {(ids[who], fund["Fund"]) for fund, own in zip(world.order(), chosen, strict=True) for who in own}
    assert found == world.by_hand()
