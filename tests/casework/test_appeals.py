import datetime
import json
import random
from decimal import Decimal

import pytest

from scholarship_audit.award.rule import ticket
from scholarship_audit.casework.consequence import PREVIEW
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal, show_appeals
from scholarship_audit.workflows.explain import explain, explanation_letter
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.sending import record_sending
from scholarship_audit.workflows.verify import verify
from tests.record.programmes import contents, crowd, draft, ladder, sealed

TIERS = {"money": 7000, "tiers": [{"amount": 4000, "awards": 1}, {"amount": 1000}], "alternates": 3}


def appeal(home, applicant, ruling="corrected", reason="", amount=None, allow_larger=False, **claimed):
    open_appeal(applicant, home=home, grounds="A transcript was misread", claimed=claimed)
    return resolve_appeal(
        applicant, home=home, ruling=ruling, by="Reviewer", reason=reason, amount=amount, allow_larger=allow_larger
    )


def offered(home, applicant, **options):
    return [offer.id for offer in decline(applicant, home=home, **options).offers]


def test_an_upheld_appeal_adds_an_award_and_changes_nothing_sealed(home, pdf_text):
    sealed(home, budget={"awards": 4, "amount": 1000, "money": 4000})
    files = contents(home / "r1")
    done = appeal(home, "ID-10", grade="85")
    assert (done.added[0].event.outcome, done.explanation.amount, done.explanation.rank) == ("upheld", 1000, 4)
    assert (done.budget.awarded, done.budget.spent, done.budget.money) == (5, 5000, 4000)
    assert [n for n in range(1, 13) if explain(f"ID-{n:02}", home=home).awarded] == [1, 2, 3, 4, 10]
    assert contents(home / "r1") == files and not verify(home=home).faults
    letter = pdf_text(explanation_letter("ID-10", home=home))
    assert "corrected on appeal, from 72 to 85" in letter and "automated" not in letter


def test_a_correction_is_judged_against_the_lowest_score_offered(home):
    sealed(home)
    assert not explain("ID-12", home=home, tried={"grade": "83"}).awarded
    assert offered(home, "ID-01") == ["ID-05"]
    assert explain("ID-12", home=home).cutoff == 82
    assert appeal(home, "ID-12", grade="83").added[0].event.outcome == "upheld"
    appeal(home, "ID-11", "accommodation", reason="Cannot work")
    assert explain("ID-10", home=home).cutoff == 82


def test_a_correction_that_falls_short_moves_up_the_waiting_list(home, refused):
    sealed(home)
    open_appeal("ID-12", home=home, grounds="Misread", claimed={"grade": "81"})
    assert explain("ID-12", home=home).score == 68
    with refused("correction_falls_short"):
        resolve_appeal("ID-12", home=home, ruling="upheld", by="Reviewer")
    done = resolve_appeal("ID-12", home=home, ruling="corrected", by="Reviewer")
    assert (done.added[0].event.outcome, done.explanation.status, done.explanation.waiting) == (
        "corrected",
        "alternate",
        2,
    )
    assert explain("ID-06", home=home).waiting == 3
    assert [offered(home, f"ID-0{n}") for n in (1, 2, 3)] == [["ID-05"], ["ID-12"], ["ID-06"]]


def test_a_correction_downwards_takes_no_award_away(home):
    sealed(home, budget=TIERS)
    done = appeal(home, "ID-01", grade="10")
    assert (done.added[0].event.outcome, done.explanation.status, done.explanation.amount) == (
        "corrected",
        "awarded",
        4000,
    )


def test_a_correction_can_raise_a_tier(home):
    sealed(home, budget=TIERS)
    done = appeal(home, "ID-03", grade="99")
    assert (done.added[0].event.outcome, done.added[0].event.added, done.explanation.amount) == ("upheld", False, 4000)
    assert (done.budget.awarded, done.budget.spent) == (4, 10_000)
    assert [(offer.id, offer.amount) for offer in decline("ID-02", home=home).offers] == [("ID-05", 1000)]


def test_a_correction_can_lift_a_condition_or_change_the_pool(home):
    frame = ladder(faculty=["Arts"] * 8 + ["Science"] * 4)
    budget = {"pool": "faculty", "places": {"Arts": 2, "Science": 2}}
    sealed(home, frame, budget=budget, eligibility={"income": {"min": 731_002}})
    assert appeal(home, "ID-01", income="800000").explanation.awarded
    moved = appeal(home, "ID-08", faculty="science").explanation
    assert (moved.awarded, moved.pool, moved.rank, moved.ranked) == (True, "Science", 1, 5)
    assert offered(home, "ID-09") == ["ID-11"]


def test_an_alternate_who_turns_out_ineligible_gets_no_offer(home):
    sealed(home, eligibility={"income": {"max": 800_000}})
    assert appeal(home, "ID-05", income="900000").explanation.status == "ineligible"
    assert appeal(home, "ID-02", income="900000").explanation.awarded
    assert offered(home, "ID-01") == ["ID-06"]


def test_a_committee_must_hear_somebody_whom_a_correction_admits(home, refused):
    who, conditions = {"id": "id", "decision": "decision"}, {"grade": {"min": 70}}
    sealed(home, ladder(decision=[1] * 4 + [0] * 8), decided_by="committee", applicants=who, eligibility=conditions)
    assert explain("ID-12", home=home).decision.decided_by == "rule"
    with refused("committee_to_decide"):
        appeal(home, "ID-12", grade="75")
    found = resolve_appeal("ID-12", home=home, ruling="corrected", by="Chair", reason="Not chosen").explanation
    assert (found.status, found.decision.decided_by) == ("refused", "committee")


def test_an_accommodation_is_told_to_nobody_but_the_applicant(home, pdf_text):
    sealed(home)
    open_appeal("ID-12", home=home, grounds="SECRET illness", observations="SECRET letter")
    resolve_appeal("ID-12", home=home, ruling="accommodation", by="Reviewer", reason="SECRET diagnosis")
    notices = write_notices(home=home, only=["ID-12"])
    shown = [
        list_appeals(home=home).appeals,
        show_appeals("ID-12", home=home).appeals,
        explain("ID-12", home=home).to_dict(),
        pdf_text(explanation_letter("ID-12", home=home)),
        pdf_text((notices.folder / "ID-12.pdf").read_bytes()),
    ]
    assert "SECRET" not in str(shown) and "accommodation" not in str(shown)
    assert show_appeals("ID-12", home=home, restricted=True, by="Officer").appeals[0].reason == "SECRET diagnosis"
    events = export_applicant("ID-12", home=home).document["applications"][0]["events"]
    assert "SECRET diagnosis" in str(events) and ("appeal_read", "Officer") in [(e["kind"], e["by"]) for e in events]


@pytest.mark.parametrize(
    ("jurisdiction", "due"),
    [("quebec-private", "2030-03-02"), ("quebec-public", "2030-02-20"), ("gdpr", "2030-02-28"), ("none", "2030-03-02")],
)
def test_the_due_date_follows_the_jurisdiction(home, clock, jurisdiction, due):
    sealed(home, jurisdiction=jurisdiction)
    assert str(open_appeal("ID-09", home=home, grounds="Misread").appeals[0].due) == due


def test_overdue_appeals_come_first_and_late_ones_are_marked(home, clock):
    sealed(home)
    write_notices(home=home, letters=False)
    record_sending(datetime.date(2030, 1, 31), home=home)
    appeal(home, "ID-12", "dismissed", reason="The transcript is right")
    clock("2030-03-10")
    open_appeal("ID-09", home=home, grounds="Misread")
    open_appeal("ID-10", home=home, grounds="Misread", received=datetime.date(2030, 2, 1))
    listed = [(one.applicant, one.days_left, one.late) for one in list_appeals(home=home).appeals]
    assert listed == [("ID-10", -7, False), ("ID-09", 30, True), ("ID-12", None, False)]


def test_what_cannot_be_recorded(home, refused, clock):
    draft(home)
    with refused("round_not_sealed"):
        open_appeal("ID-09", home=home, grounds="Misread")
    with refused("round_not_sealed"):
        decline("ID-01", home=home)
    sealed(home)
    open_appeal("ID-01", home=home, grounds="Misread")
    before = contents(home)
    for code, options in [
        ("no_grounds", {"grounds": " "}),
        ("date_out_of_time", {"grounds": "Misread", "received": datetime.date(2030, 2, 1)}),
        ("date_out_of_time", {"grounds": "Misread", "received": datetime.date(2030, 1, 30)}),
        ("no_actor", {"grounds": "Misread", "by": " "}),
    ]:
        with refused(code):
            open_appeal("ID-09", home=home, **options)
    with refused("appeal_already_open"):
        open_appeal("ID-01", home=home, grounds="Again")
    for code, applicant, options in [
        ("no_open_appeal", "ID-09", {"ruling": "withdrawn"}),
        ("nothing_corrected", "ID-01", {"ruling": "corrected"}),
        ("no_reason", "ID-01", {"ruling": "accommodation"}),
        ("nothing_to_add", "ID-01", {"ruling": "upheld", "reason": "Fair"}),
        ("no_amounts", "ID-01", {"ruling": "upheld", "reason": "Fair", "amount": "5"}),
        ("dismissed_with_changes", "ID-01", {"ruling": "dismissed", "reason": "No", "accepted": {"grade": "1"}}),
    ]:
        with refused(code):
            resolve_appeal(applicant, home=home, by="Reviewer", **options)
    with refused("nothing_to_decline"):
        decline("ID-12", home=home)
    with refused("offer_not_chosen"):
        decline("ID-01", home=home, offer_to="ID-12")
    assert contents(home) == before


def test_declines_go_down_the_list_until_it_ends(home, refused):
    sealed(home)
    assert decline("ID-06", home=home).no_offer == "no_award"
    assert offered(home, "ID-01") == ["ID-05"]
    assert offered(home, "ID-05") == ["ID-07"]
    last = decline("ID-02", home=home)
    assert (last.no_offer, last.budget.awarded) == ("list_ended", 3)
    with refused("nothing_to_decline"):
        decline("ID-01", home=home)


def test_an_award_added_on_appeal_is_not_passed_on(home):
    sealed(home)
    appeal(home, "ID-12", grade="99")
    done = decline("ID-12", home=home)
    assert (done.no_offer, done.budget.awarded) == ("beyond_budget", 4)


def test_freed_money_pays_for_what_fits_and_skips_nobody(home):
    frame = ladder(asked=[3000, 500, 500, 1000, 1500, 1000, 2000, 100, 100, 100, 100, 100])
    sealed(home, frame, budget={"money": 5000, "amount_column": "asked", "alternates": 5})
    assert decline("ID-02", home=home).no_offer == "money_short"
    appeal(home, "ID-12", "upheld", reason="Fair", amount="9 000 $", allow_larger=True)
    done = decline("ID-01", home=home)
    assert [offer.id for offer in done.offers] == ["ID-05", "ID-06"] and done.budget.spent == 4000 + 9000


def test_a_committee_chooses_among_its_alternates(home, refused):
    frame = ladder(decision=["yes"] * 3 + ["no"] * 6 + ["wait"] * 3)
    who = {"id": "id", "decision": "decision", "awarded": ["yes"], "refused": ["no"], "alternate": ["wait"]}
    sealed(home, frame, decided_by="committee", applicants=who)
    assert decline("ID-01", home=home, consent=PREVIEW).no_offer == "committee_chooses"
    with refused("alternates_wait"):
        decline("ID-01", home=home, offer_to="ID-05")
    with refused("cannot_be_offered"):
        decline("ID-01", home=home, offer_to="ID-02")
    assert offered(home, "ID-01", offer_to="ID-12") == ["ID-12"]
    assert appeal(home, "ID-09", grade="100").explanation.status == "refused"
    assert appeal(home, "ID-09", "upheld", reason="The committee read it again").explanation.awarded


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_corrections_and_declines_keeps_the_list_in_order(home, seed):
    results, draw = sealed(home, crowd(30, seed), budget={"awards": 8, "alternates": 12}), random.Random(seed)
    ids, holders = list(results.decisions["id"]), 8
    for _ in range(12):
        standing = {one: explain(one, home=home) for one in ids}
        waiting = [one for one in ids if standing[one].status == "alternate"]
        waiting.sort(key=lambda one: (-standing[one].score, ticket(0, "r1", one)))
        assert [standing[one].waiting for one in waiting] == list(range(1, len(waiting) + 1))
        assert sum(found.awarded for found in standing.values()) == holders
        if draw.random() < 0.4:
            winner = draw.choice(
                [one for one in ids if standing[one].awarded and standing[one].decision.via != "appeal"]
            )
            assert offered(home, winner) == waiting[:1]
            holders -= not waiting
        else:
            holders = appeal(home, draw.choice(ids), grade=str(draw.randrange(60, 72))).budget.awarded
    assert not verify(home=home).faults


def test_an_export_has_all_of_one_person_and_nothing_of_another(home):
    who = {"id": "id", "name": "name", "person": "student"}
    sealed(home, ladder(student=[f"S{n:02}" for n in range(1, 13)]), applicants=who)
    decline("ID-01", home=home)
    names = list(reversed(ladder()["name"]))
    sealed(home, ladder(student=[f"S{n:02}" for n in range(12, 0, -1)], name=names), "r2", applicants=who)
    found = export_applicant("ID-05", home=home, round_name="r1", to=home.parent / "answer.json")
    first, second = json.loads((home.parent / "answer.json").read_text("utf-8"))["applications"]
    assert (first["held"]["values"], first["held"]["groups"]) == (
        {"grade": 82, "hours": 0, "income": 731_005},
        {"region": "city"},
    )
    assert [event["kind"] for event in first["events"]] == ["offered"]
    assert (second["round"], second["held"]["id"], Decimal(second["explanation"]["score"])) == ("r2", "ID-08", 76)
    assert b"ID-01" not in found.content


def test_an_offer_to_an_alternate_corrected_below_the_refused_does_not_lower_the_cutoff(home):
    sealed(home)
    assert appeal(home, "ID-05", grade="10").explanation.status == "alternate"
    assert [offered(home, f"ID-0{n}") for n in (1, 2, 3)] == [["ID-06"], ["ID-07"], ["ID-05"]]
    found = explain("ID-12", home=home)
    assert (found.status, found.score, found.cutoff) == ("refused", 68, 78)
    assert not appeal(home, "ID-12", grade="60").explanation.awarded
    assert appeal(home, "ID-11", grade="79").explanation.awarded


@pytest.mark.parametrize("nothing", [0, None])
def test_a_committees_alternate_without_an_amount_takes_over_the_declined_one(home, nothing):
    frame = ladder(won=["yes", "yes", "wait", *["no"] * 9], paid=[3000, 1000, *[nothing] * 10])
    who = {"id": "id", "decision": "won", "alternate": ["wait"]}
    sealed(home, frame, decided_by="committee", applicants=who, budget={"money": 4000, "amount_column": "paid"})
    (offer,) = decline("ID-01", home=home).offers
    assert (offer.id, offer.amount) == ("ID-03", 3000)
    assert not verify(home=home).faults
