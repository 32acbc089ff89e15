"""Life after the seal among many funds, case by case."""

import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.policy.model import Policy
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.donors import donor_pages
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.offers import decline, offer, revoke
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.verify import verify
from tests.casework.funded import held, seal, small

FUNDS = [("Big", 3000, 1, ""), ("North", 1000, 1, "North High"), ("Lake", 1000, 1, "Lakeside"), ("Open", 500, 2, "")]
CHOSEN = [
    ("A", "Big", "Awarded"),
    ("B", "Big", "Alternate"),
    ("C", "North", "Awarded"),
    ("E", "North", "Alternate"),
    ("G", "North", "Alternate"),
    ("D", "Lake", "Awarded"),
]


def refused(work, *arguments, **more):
    with pytest.raises(InputError) as caught:
        work(*arguments, **more)
    assert "{" not in str(caught.value)
    return caught.value.problems[0].code


def appeal(home, who, ruling="corrected", values=None, **more):
    open_appeal(who, home=home, grounds="Misread")
    return resolve_appeal(who, home=home, ruling=ruling, by="Reviewer", accepted=values, **more)


def test_one_fund_is_declined_and_the_others_stay(home):
    seal(home, small(FUNDS))
    assert held(home) == {"A": "Big North Open", "B": "Lake Open"}
    done = decline("A", home=home, fund=" NORTH")
    assert held(home) == {"A": "Big Open", "B": "Lake Open", "C": "North"}
    assert (done.budget.awarded, done.budget.spent) == (5, 6000)
    assert refused(decline, "A", home=home, fund="Lake") == "not_their_fund"
    assert refused(decline, "A", home=home, fund="Nroth") == "unknown_fund"
    assert not verify(home=home).faults


def test_who_declines_all_is_offered_nothing_more_and_one_undo_brings_all_back(home):
    seal(home, small(FUNDS))
    done = decline("A", home=home)
    assert held(home) == {"B": "Big Lake Open", "C": "North Open"}
    assert (done.budget.declined, done.budget.offered) == (3, 3)
    decline("C", home=home, fund="Open")
    assert held(home)["D"] == "Open"
    assert refused(undo, "A", home=home, reason="Wrong id") == "undo_later_first"
    undo("C", home=home, reason="Wrong id")
    undo("A", home=home, reason="Wrong id")
    assert held(home) == {"A": "Big North Open", "B": "Lake Open"}


def test_a_freed_place_goes_past_the_waiting_list_and_moves_nobody_from_another_fund(home):
    seal(home, small(FUNDS, max_awards=1), more="[budget]\nalternates = 0")
    assert held(home) == {"A": "Big", "B": "Lake", "C": "North", "D": "Open", "E": "Open"}
    revoke("A", home=home, reason="False values")
    assert held(home) == {"B": "Lake", "C": "North", "D": "Open", "E": "Open", "F": "Big"}
    assert refused(offer, home=home) == "nothing_free"


def test_each_fund_is_explained(home):
    seal(home, small(FUNDS, max_awards=1), more="[budget]\nalternates = 1")

    def statuses(who):
        return {one.fund: (one.status, one.cutoff, one.cap, one.waiting) for one in explain(who, home=home).funds}

    assert statuses("C") == {
        "Big": ("below_line", 90, None, None),
        "Lake": ("ineligible", None, None, None),
        "North": ("awarded", 86, None, None),
        "Open": ("at_cap", 82, "awards", None),
    }
    assert statuses("F")["Big"] == ("alternate", 90, None, 1)


def test_a_corrected_score_exchanges_a_small_award_for_a_larger_and_takes_none_from_others(home):
    seal(home, small(FUNDS, max_awards=1))
    done = appeal(home, "D", values={"score": "95"})
    assert held(home) == {"A": "Big", "B": "Lake", "C": "North", "D": "Big", "E": "Open", "F": "Open"}
    assert (done.added[0].event.outcome, done.budget.awarded, done.budget.money_over) == ("upheld", 6, 3000)
    # The fund has given one award too many, and a decline makes up for it.
    assert decline("A", home=home).no_offer == "fund_overdrawn"
    undo("D", home=home, reason="Wrong file")
    assert held(home) == {"B": "Lake", "C": "North", "D": "Open", "E": "Open", "F": "Big"}


def test_a_fund_whose_condition_turns_out_unmet_stays_and_is_pointed_out(home):
    seal(home, small(FUNDS))
    done = appeal(home, "A", values={"school": "lakeside"})
    assert held(home)["A"] == "Big Lake North Open"
    assert done.in_doubt == ("North",)


def test_a_typed_answer_that_looks_like_a_slip_has_to_be_confirmed(home):
    seal(home, small(FUNDS))
    assert refused(explain, "A", home=home, tried={"school": "Lakesdie"}) == "typed_fund_answer"
    assert explain("A", home=home, tried={"school": "Lakesdie!"}).tried == {"school": "Lakesdie"}
    assert explain("A", home=home, tried={"school": "Central"}).amount == 3500


def test_a_reviewer_names_the_fund_and_only_an_accommodation_waives_its_condition(home):
    seal(home, small(FUNDS, max_money=3000))
    open_appeal("H", home=home, grounds="Ill")
    decide = {"home": home, "by": "Reviewer", "reason": "Ill at the time"}
    assert refused(resolve_appeal, "H", ruling="upheld", **decide) == "fund_of_award"
    assert refused(resolve_appeal, "H", ruling="upheld", fund="North", **decide) == "fails_fund"
    resolve_appeal("H", ruling="accommodation", fund="North", **decide)
    open_appeal("H", home=home, grounds="Still ill")
    assert refused(resolve_appeal, "H", ruling="accommodation", fund="Big", **decide) == "over_money_cap"
    resolve_appeal("H", ruling="upheld", fund="Big", amount="2000", **decide)
    assert explain("H", home=home).amount == 3000


def test_a_correction_alone_does_not_give_back_what_was_revoked(home):
    seal(home, small(FUNDS))
    revoke("B", home=home, reason="False values")
    appeal(home, "B", values={"score": "89"})
    assert "B" not in held(home)
    appeal(home, "B", "upheld", values={"score": "89"})
    assert held(home)["B"] == "Lake Open"


def test_a_committee_chooses_within_the_conditions_the_caps_and_the_money(home):
    seal(home, small(FUNDS, max_awards=1), CHOSEN)
    decline("A", home=home)
    assert held(home)["B"] == "Big"
    assert decline("C", home=home).no_offer == "committee_chooses"
    assert refused(offer, "E", home=home) == "fund_needed"
    assert refused(offer, "F", home=home, fund="North", reason="Chosen") == "fails_fund"
    assert refused(offer, "C", home=home, fund="North", reason="Chosen") == "not_in_line_for"
    assert refused(offer, "D", home=home, fund="Open") == "over_award_cap"
    assert refused(offer, "E", home=home, fund="North", amount="1500") == "too_little_free"
    offer("G", home=home, fund="North")
    offer("H", home=home, fund="Open")
    undo("C", home=home, reason="Wrong id")
    assert held(home) == {"B": "Big", "C": "North", "D": "Lake", "H": "Open"}
    assert not verify(home=home).faults


def test_a_committee_may_divide_a_fund_that_has_only_money(home):
    foundation = small([("Open", 1000, 2, "")])
    settings = foundation.policy('decided_by = "committee"').to_dict()
    settings["funds"] |= {"awards": None, "money": "Money"}
    foundation.funds[0]["Money"] = 2500
    seal(home, foundation, [(who, "Open", "Awarded", 500) for who in "ABCDE"], policy=Policy.model_validate(settings))
    assert view_round(home, "round").document.allocation.funds.money == 2500
    done = decline("A", home=home)
    assert done.no_offer == "committee_chooses" and not (done.before.awards_over or done.before.money_over)
    assert refused(offer, "F", home=home, fund="Open") == "too_little_free"
    offer("F", home=home, fund="Open", amount="500")
    assert set(held(home)) == set("BCDEF")
    undo("A", home=home, reason="Wrong id")
    assert set(held(home)) == set("ABCDE")


def test_a_donors_page_is_refused_if_its_recipient_changed_while_it_was_written(home):
    seal(home, small(FUNDS))
    decline("A", home=home, fund="North")

    def meanwhile(*_):
        undo("A", home=home, reason="Wrong id")
        decline("B", home=home, fund="Lake")

    assert refused(donor_pages, "North", home=home, progress=meanwhile) == "changed_meanwhile"
