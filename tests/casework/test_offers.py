"""Declines, revocations and offers, and the list that finance pays from."""

import csv
import io
from decimal import Decimal

import openpyxl
import pytest

from scholarship_audit.casework.consequence import PREVIEW, Consent
from scholarship_audit.workflows.awards import todays_file, todays_list
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.monitor import monitor_programme
from scholarship_audit.workflows.offers import decline, offer, revoke
from scholarship_audit.workflows.verify import verify
from tests.casework.test_appeals import TIERS, appeal, offered
from tests.record.programmes import contents, ladder, sealed

ASKED = {"money": 4000, "amount_column": "asked", "alternates": 3}
COMMITTEE = {
    "decided_by": "committee",
    "applicants": {"id": "id", "name": "name", "decision": "won", "alternate": ["wait"]},
}


def holders(home):
    return [int(row["id"][3:]) for row in todays_list(home=home).winners]


@pytest.mark.parametrize("order", [("ID-01", "ID-03"), ("ID-03", "ID-01")])
def test_the_order_of_two_declines_does_not_matter(home, order):
    sealed(home, ladder(6, asked=[2000, 2000, 3000, 1000, 1000, 1000]), budget=ASKED)
    for applicant in order:
        decline(applicant, home=home)
    assert holders(home) == [2, 4, 5]


def test_money_is_not_left_idle_behind_an_alternate_who_turns_out_ineligible(home):
    frame = ladder(6, asked=[2000, 2000, 3000, 1000, 1000, 1000])
    sealed(home, frame, budget=ASKED, eligibility={"income": {"max": 800_000}})
    decline("ID-01", home=home)
    assert [one.id for one in appeal(home, "ID-03", income="900000").offers] == ["ID-04", "ID-05"]


def test_a_request_corrected_downwards_wins_from_the_money_that_it_blocked(home):
    frame = ladder(6, asked=[3000, 200_000, 2000, 3000, 2000, 1000])
    sealed(home, frame, budget=ASKED | {"money": 10_000, "amount_range": [1, 200_000]})
    assert holders(home) == [1]
    done = appeal(home, "ID-02", asked="2,000")
    assert (holders(home), done.budget.spent, done.budget.money_over) == ([1, 2, 3, 4], 10_000, 0)


def test_under_tiers_one_decline_makes_one_offer_and_the_difference_can_be_offered(home):
    sealed(home, budget=TIERS)
    assert offered(home, "ID-01") == ["ID-05"]
    done = offer(home=home)
    assert ([one.id for one in done.offers], done.budget.spent) == (["ID-06", "ID-07", "ID-08"], 7000)


def test_pools_that_share_money_pass_nobody_over(home):
    frame = ladder(faculty=["Arts", "Arts", "Law", "Law"] + ["Arts"] * 8)
    sealed(home, frame, budget={"pool": "faculty", "places": {"Arts": 2, "Law": 2}, "amount": 1000, "money": 2000})
    assert decline("ID-01", home=home).no_offer == "list_ended"
    assert [one.id for one in offer(home=home).offers] == ["ID-03"]


def test_an_offer_goes_past_the_end_of_the_list_and_to_nobody_out_of_turn(home, refused):
    sealed(home, budget={"awards": 4, "alternates": 0})
    with refused("nothing_free"):
        offer(home=home)
    for applicant in ("ID-01", "ID-02"):
        assert decline(applicant, home=home).no_offer == "list_ended"
    with refused("not_next"):
        offer("ID-06", home=home)
    offer("ID-05", home=home)
    assert holders(home) == [3, 4, 5]
    offer(home=home)
    assert holders(home) == [3, 4, 5, 6] and explain("ID-07", home=home).cutoff == 80


def test_a_fixed_cutoff_offers_nothing_below_its_list(home, refused):
    sealed(home, rule={"weights": {"grade": 1, "hours": 1}, "cutoff": 85}, budget={"amount": 1000})
    assert decline("ID-01", home=home).no_offer == "list_empty"
    with refused("nobody_listed"):
        offer(home=home)


def test_an_award_that_rested_on_false_values_is_revoked_and_offered_on(home, refused):
    sealed(home, budget={"awards": 4, "amount": 1000})
    assert appeal(home, "ID-01", grade="10").would_not_win
    with refused("reason_needed"):
        revoke("ID-01", home=home, reason=" ")
    done = revoke("ID-01", home=home, reason="The transcript was false")
    assert (holders(home), done.budget.revoked, done.budget.spent) == ([2, 3, 4, 5], 1, 4000)
    with refused("nothing_to_revoke"):
        revoke("ID-01", home=home, reason="Again")
    assert appeal(home, "ID-01", grade="90").explanation.status == "revoked"
    assert appeal(home, "ID-01", "upheld", reason="The transcript was true").explanation.awarded


def test_a_committee_gives_its_reason_to_pass_over_its_alternates_and_stays_within_its_money(home, refused):
    frame = ladder(won=["yes"] * 2 + ["wait"] * 2 + ["no"] * 8, paid=[3000, 1000] + [None] * 10)
    sealed(home, frame, budget={"money": 4000, "amount_column": "paid"}, **COMMITTEE)
    assert decline("ID-01", home=home).no_offer == "committee_chooses"
    for code, applicant, options in [
        ("committee_chooses", None, {}),
        ("alternates_wait", "ID-09", {"amount": "500"}),
        ("amount_needed", "ID-03", {}),
        ("too_little_free", "ID-03", {"amount": "3500", "allow_larger": True}),
    ]:
        with refused(code):
            offer(applicant, home=home, **options)
    offer("ID-09", home=home, amount="2,500", reason="Read again on Monday")
    assert explain("ID-09", home=home).amount == 2500


@pytest.mark.parametrize("typed", ["2,500", "2.500", "2 500 $", "$2,500.00", "2500,00"])
def test_an_amount_is_read_as_people_type_it(home, typed):
    sealed(home, budget=TIERS)
    assert appeal(home, "ID-12", "upheld", reason="Fair", amount=typed).explanation.amount == 2500


@pytest.mark.parametrize("typed", [{"amount": "25000"}, {"asked": "3500"}])
def test_more_than_the_largest_award_needs_its_own_word(home, refused, typed):
    sealed(home, ladder(asked=[2500, 1500] + [2000] * 10), budget=ASKED)
    with refused("amount_above_largest"):
        appeal(home, "ID-12", grade="99", **typed)
    assert appeal(home, "ID-11", grade="99", allow_larger=True, **typed).explanation.amount > 2500


def test_only_what_was_shown_is_recorded(home, refused):
    sealed(home)
    before = contents(home)
    shown = decline("ID-01", home=home, consent=PREVIEW)
    assert [one.id for one in shown.offers] == ["ID-05"] and contents(home) == before
    decline("ID-05", home=home)
    with refused("changed_meanwhile"):
        decline("ID-01", home=home, consent=Consent(digest=shown.digest))


def test_todays_list_is_the_sealed_one_until_something_happens(home):
    frame = ladder(faculty=["Law", "Arts"] * 6, id=["=1+1", *(f"ID-{n:02}" for n in range(2, 13))])
    budget = {"pool": "faculty", "places": {"Law": 2, "Arts": 2}, "amount": "1000.50"}
    sealed(home, frame, budget=budget, eligibility={"grade": {"min": 72}})
    as_sealed = (home / "r1" / "awards.csv").read_bytes()
    assert todays_file(".csv", home=home)[1] == as_sealed
    decline("ID-02", home=home)
    appeal(home, "ID-09", "upheld", reason="Fair", amount="700")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(todays_file(".csv", home=home)[1].decode()))}
    assert [rows["ID-02"][key] for key in ("awarded", "status", "amount")] == ["0", "declined", ""]
    assert [rows["ID-09"][key] for key in ("awarded", "decided_by", "amount")] == ["1", "appeal", "700"]
    head, *paid = openpyxl.load_workbook(io.BytesIO(todays_file(".xlsx", home=home)[1])).worksheets[0].iter_rows()
    cells = {title.value: [row[place] for row in paid] for place, title in enumerate(head)}
    assert sum(Decimal(str(cell.value)) for cell in cells["amount"]) == Decimal("4702") and len(cells["name"]) == 5
    assert {cell.data_type for cell in cells["id"]} == {"s"}
    assert (home / "r1" / "awards.csv").read_bytes() == as_sealed and not verify(home=home).faults


def test_monitoring_shows_both_counts_and_a_budget_that_appeals_have_exceeded(home):
    def budget_check():
        (check,) = (one for one in monitor_programme(home).rounds[0].checks if one.check == "budget")
        return check.status, check.now, check.as_sealed

    sealed(home, budget={"awards": 4, "alternates": 0})
    assert budget_check() == ("ok", 4, None)
    appeal(home, "ID-12", grade="99")
    assert budget_check() == ("watch", 5, 4)
    decline("ID-12", home=home)
    assert budget_check() == ("ok", 4, 4)
