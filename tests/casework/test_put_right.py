import datetime
from functools import partial

import pytest

from scholarship_audit.casework.consequence import PREVIEW
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.sentences.log_words import effects
from scholarship_audit.report.sentences.monitoring import topics
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal, show_appeals
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.compliance import compliance
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.log import read_log
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline, offer, revoke
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.put_right import redate, set_contact, undo
from scholarship_audit.workflows.requests import open_request
from scholarship_audit.workflows.sending import outbox, record_sending
from scholarship_audit.workflows.verify import verify
from tests.casework.test_appeals import TIERS, appeal
from tests.casework.test_offers import COMMITTEE, holders
from tests.record.programmes import contents, ladder, sealed

DAY = datetime.date(2030, 1, 31)


def post(home, day=DAY):
    write_notices(home=home, letters=False)
    return record_sending(day, home=home)


def duty(home, name):
    return next(one for one in compliance(home).duties if one.duty == name)


def test_the_last_offer_lapses_whichever_decline_is_undone(home):
    sealed(home)
    for applicant in ("ID-01", "ID-02"):
        decline(applicant, home=home)
    done = undo("ID-01", home=home, reason="The wrong file")
    assert holders(home) == [1, 3, 4, 5] and (done.budget.declined, done.budget.offered) == (1, 1)
    assert explain("ID-06", home=home).waiting == 1 and explain("ID-12", home=home).cutoff == 82
    undo("ID-02", home=home, reason="The wrong file")
    assert holders(home) == [1, 2, 3, 4] and not verify(home=home).faults


def test_an_alternate_who_never_declined_gets_the_offer_that_passed_them(home):
    sealed(home)
    decline("ID-05", home=home)
    decline("ID-01", home=home)
    undo("ID-05", home=home, reason="The wrong file")
    assert holders(home) == [2, 3, 4, 5]


def test_a_committees_replacement_lapses_with_the_decline_that_it_followed(home):
    sealed(home, ladder(won=["yes"] * 4 + ["wait"] * 4 + ["no"] * 4), **COMMITTEE)
    decline("ID-01", home=home, offer_to="ID-08")
    decline("ID-02", home=home, offer_to="ID-05")
    decline("ID-08", home=home, offer_to="ID-07")
    undo("ID-01", home=home, reason="The wrong file")
    assert holders(home) == [1, 3, 4, 5]


@pytest.mark.parametrize(("keeps", "after", "letters"), [(True, [1, 2, 3, 4, 5], []), (False, [1, 2, 3, 4], ["ID-05"])])
def test_somebody_who_was_told_keeps_the_award_or_not_as_the_user_chooses(home, clock, refused, keeps, after, letters):
    sealed(home)
    post(home)
    decline("ID-01", home=home)
    post(home)
    with refused("told_of_award"):
        undo("ID-01", home=home, reason="The wrong file")
    with refused("loses_nothing"):
        undo("ID-01", home=home, reason="The wrong file", keeps={"ID-06": True})
    done = undo("ID-01", home=home, reason="The wrong file", keeps={"id-05": keeps})
    assert (holders(home), done.budget.awards_over, done.budget.offered) == (after, keeps, 0)
    assert [one.decision.id for one in outbox(home=home).waiting] == letters
    # The kept award is the one that the next decline would have given.
    decline("ID-02", home=home)
    assert holders(home) == [1, 3, 4, 5]


def test_an_undone_resolution_reopens_the_appeal_and_a_kept_award_loses_the_wrong_value(home, clock):
    sealed(home, budget=TIERS)
    appeal(home, "ID-12", grade="96")
    post(home)
    undo("ID-12", home=home, reason="69 was meant", keeps={"ID-12": True})
    found = explain("ID-12", home=home)
    assert (found.amount, found.score, found.decision.via, found.decision.corrected) == (4000, 68, "kept", {})
    assert view_round(home, "r1").current.appeals.upheld == 0
    resolve_appeal("ID-12", home=home, ruling="corrected", accepted={"grade": "69"}, by="Reviewer")
    assert [one.id for one in decline("ID-02", home=home).offers] == ["ID-05"]


def test_an_offer_that_a_wrong_correction_led_to_goes_with_it(home, refused):
    sealed(home)
    resolution = appeal(home, "ID-12", grade="83").added[0].number
    decline("ID-01", home=home)
    assert holders(home) == [2, 3, 4, 12]
    undo(home=home, event=resolution, reason="63 was meant")
    assert holders(home) == [2, 3, 4, 5] and explain("ID-12", home=home).status == "refused"


def test_a_revocation_an_offer_and_an_appeal_on_the_wrong_file_are_undone(home):
    sealed(home, budget={"awards": 4, "alternates": 0})
    revoke("ID-01", home=home, reason="False")
    offer(home=home)
    undo("ID-05", home=home, reason="Too soon")
    assert holders(home) == [2, 3, 4]
    undo("ID-01", home=home, reason="The wrong file")
    open_appeal("ID-09", home=home, grounds="Misread")
    undo("ID-09", home=home, reason="The wrong file")
    open_appeal("ID-10", home=home, grounds="Misread")
    assert holders(home) == [1, 2, 3, 4] and not view_round(home, "r1").current.budget.has_changed
    assert [(one.number, one.applicant) for one in list_appeals(home=home).appeals] == [(2, "ID-10")]


def test_what_cannot_be_undone(home, refused):
    sealed(home)
    sealed(home, name="r2")
    at = {"home": home, "round_name": "r1"}
    first = decline("ID-01", **at).added[0].number
    open_appeal("ID-05", grounds="Misread", claimed={"grade": "83"}, **at)
    resolve_appeal("ID-05", ruling="corrected", by="Reviewer", **at)
    before = contents(home)
    for code, options in [
        ("undo_what", {}),
        ("nothing_to_undo", {"applicant": "ID-09"}),
        ("not_undoable", {"event": 1}),
        ("not_undoable", {"event": 999}),
        ("not_their_event", {"applicant": "ID-02", "event": first}),
        ("undo_later_first", {"event": first}),
        ("undo_later_first", {"event": first + 1}),
        ("undo_later_first", {"event": first + 2}),
        ("reason_needed", {"applicant": "ID-05", "reason": " "}),
        ("event_of_other_round", {"event": first, "round_name": "r2"}),
    ]:
        with refused(code):
            undo(**at | {"reason": "A slip"} | options)
    assert contents(home) == before
    undo("ID-05", reason="A slip", **at)
    undo(home=home, event=first, reason="A slip")
    with refused("already_undone"):
        undo(home=home, event=first, reason="A slip")


def test_a_wrong_date_of_receipt_leaves_no_late_answer(home, clock, refused):
    sealed(home)
    post(home)
    clock("2030-03-20")
    open_appeal("ID-09", home=home, grounds="Misread", received=datetime.date(2030, 2, 3))
    resolve_appeal("ID-09", home=home, ruling="dismissed", reason="It was read rightly", by="Reviewer")
    assert duty(home, "deadlines").state == "missing"
    clock("2030-03-25")
    with refused("received_after_recorded"):
        redate("ID-09", home=home, received=datetime.date(2030, 3, 22), reason="To look timely")
    redate("ID-09", home=home, received=datetime.date(2030, 3, 3), reason="The month was mistyped")
    (found,) = list_appeals(home=home).appeals
    assert (str(found.due), found.late) == ("2030-04-02", True)
    assert (duty(home, "deadlines").state, duty(home, "deadlines").redated) == ("evidenced", 1)


def test_the_log_keeps_everything_and_shows_nothing_restricted(home):
    sealed(home)
    decline("ID-01", home=home, by="Secretary")
    undo("ID-01", home=home, reason="Meant for ID-02", by="Officer")
    appeal(home, "ID-12", "accommodation", reason="SECRET")
    log = read_log(home=home)
    rows = log.to_rows(lambda line: "")
    assert [(row["kind"], row["applicant"], row["undone_by"], row["can_be_undone"]) for row in rows[3:]] == [
        ("declined", "ID-01", 6, False),
        ("offered", "ID-05", 6, False),
        ("undone", "ID-01", None, False),
        ("appeal_opened", "ID-12", None, True),
        ("appeal_resolved", "ID-12", None, True),
    ]
    assert (rows[5]["by"], rows[5]["reason"]) == ("Officer", "Meant for ID-02") and "SECRET" not in str(rows)
    assert [line.number for line in read_log("ID-05", home=home).lines] == [5, 6]


def test_a_bystanders_export_says_that_their_offer_was_undone_but_not_why(home, pdf_text):
    sealed(home)
    decline("ID-01", home=home)
    undo("ID-01", home=home, reason="SECRET of another")
    found = export_applicant("ID-05", home=home, readable=True)
    assert found.document["applications"][0]["events"][0]["undone"] and "Undone by event 6" in pdf_text(found.pdf)
    assert not {"SECRET", "ID-01", "Nº01"} & set((pdf_text(found.pdf) + found.content.decode()).split())


def test_a_purge_destroys_every_reason_and_keeps_every_total(home, clock):
    sealed(home, budget={"awards": 4, "amount": 1000}, privacy={"retention_months": 1})
    post(home)
    decline("ID-01", home=home)
    undo("ID-01", home=home, reason="SECRET slip", keeps={"ID-05": True})
    revoke("ID-02", home=home, reason="SECRET fraud")
    set_contact("SECRET office", home=home, reason="SECRET move")
    clock("2030-02-10")
    appeal(home, "ID-12", "dismissed", reason="SECRET reason")
    redate("ID-12", home=home, received=DAY, reason="SECRET stamp")
    clock("2030-04-01")
    before = view_round(home, "r1").current
    purge("r1", home=home, by="Officer")
    after = view_round(home, "r1").current
    assert (after.budget, after.appeals, after.notices.untold) == (before.budget, before.appeals, 2)
    assert not any(b"SECRET" in content for content in contents(home).values()) and not verify(home=home).faults
    assert len(read_log(home=home).lines) > 10


def test_a_preview_names_who_loses_who_gains_and_which_letter_must_not_go(home, clock):
    sealed(home)
    post(home)
    decline("ID-01", home=home)
    write_notices(home=home, letters=False)
    shown = undo("ID-01", home=home, reason="A slip", consent=PREVIEW)
    moves = [(one.after.who, one.after.status, one.loses, one.unsent_letter) for one in shown.shifts]
    assert moves == [
        ("ID-01 (Candidate Nº01)", "awarded", False, False),
        ("ID-05 (Candidate Nº05)", "alternate", True, True),
    ]


@pytest.mark.parametrize("slip", [decline, partial(revoke, reason="False")])
def test_a_committees_later_offer_lapses_with_the_vacancy_that_it_filled(home, slip):
    sealed(home, ladder(won=["yes"] * 4 + ["wait"] * 4 + ["no"] * 4), **COMMITTEE)
    slip("ID-01", home=home)
    offer("ID-05", home=home)
    decline("ID-03", home=home, offer_to="ID-06")
    undo("ID-01", home=home, reason="The wrong file")
    assert holders(home) == [1, 2, 4, 6]


def test_a_committees_offer_stays_if_another_place_was_free_for_it(home):
    sealed(home, ladder(won=["yes"] * 4 + ["wait"] * 4 + ["no"] * 4), **COMMITTEE)
    for applicant in ("ID-01", "ID-03"):
        decline(applicant, home=home)
    offer("ID-05", home=home)
    undo("ID-01", home=home, reason="The wrong file")
    assert holders(home) == [1, 2, 4, 5]


@pytest.mark.parametrize("ruling", ["accommodation", "corrected", "dismissed"])
def test_an_appeal_on_the_wrong_file_is_not_exported_to_that_applicant(home, clock, pdf_text, ruling):
    sealed(home)
    clock("2030-02-05")
    open_appeal("ID-08", home=home, grounds="SECRET illness", claimed={"grade": "83.17"})
    resolve_appeal("ID-08", home=home, ruling=ruling, reason="SECRET letter", by="Reviewer")
    decline("ID-01", home=home)
    undo(home=home, event=5, reason="SECRET file")
    redate("ID-08", home=home, received=DAY, reason="SECRET stamp")
    undo(home=home, event=4, reason="SECRET name")
    found = export_applicant("ID-08", home=home, readable=True)
    given = found.content.decode() + pdf_text(found.pdf)
    assert "SECRET" not in given and "83.17" not in given and "Undone by event" in given


@pytest.mark.parametrize("rulings", [("accommodation",), ("upheld", "accommodation"), ("accommodation", "dismissed")])
def test_an_appeal_that_was_ever_an_accommodation_stays_restricted(home, rulings):
    sealed(home)
    open_appeal("ID-08", home=home, grounds="SECRET illness")
    for ruling in rulings:
        resolve_appeal("ID-08", home=home, ruling=ruling, reason="SECRET letter", by="Reviewer")
        undo("ID-08", home=home, reason="SECRET slip")
    assert "SECRET" not in str((list_appeals(home=home).appeals, read_log(home=home).to_rows(lambda line: "")))
    assert show_appeals("ID-08", home=home, restricted=True).appeals[0].grounds == "SECRET illness"


def test_an_amount_from_the_file_needs_the_word_for_a_larger_one(home, refused):
    budget = {"money": 4000, "amount_column": "asked", "amount_range": [1, 30000]}
    sealed(home, ladder(asked=[1000] * 7 + [25000] + [1000] * 4), budget=budget)
    with refused("amount_above_largest"):
        appeal(home, "ID-08", "upheld", reason="Read")
    done = resolve_appeal("ID-08", home=home, ruling="upheld", reason="Read", by="Reviewer", allow_larger=True)
    assert done.budget.spent == 29000


def test_a_correction_leaves_a_revocation_and_its_reason(home):
    sealed(home)
    revoke("ID-01", home=home, reason="Forged")
    done = appeal(home, "ID-01", grade="95")
    assert (done.explanation.decision.status, done.explanation.decision.reason) == ("revoked", "Forged")
    assert "stays revoked" in effects(done, labels_of(done.policy)).notes[0]


def test_only_the_undo_of_a_decision_restarts_retention(home, clock):
    sealed(home)
    decline("ID-05", home=home)
    due = view_round(home, "r1").current.purge_due
    clock("2030-06-01")
    open_request("ID-12", home=home)
    undo("ID-12", home=home, reason="The wrong file")
    assert view_round(home, "r1").current.purge_due == due
    undo("ID-05", home=home, reason="The wrong file")
    assert view_round(home, "r1").current.purge_due == "2031-06-01"


def test_only_a_letter_that_was_sent_makes_an_appeal_late(home, clock):
    sealed(home)
    write_notices(home=home, letters=False)
    clock("2030-03-20")
    assert not open_appeal("ID-09", home=home, grounds="Misread").appeals[0].late
    sent = record_sending(DAY, home=home)
    assert open_appeal("ID-10", home=home, grounds="Misread").appeals[0].late
    undo(home=home, event=sent.number, reason="They never left")
    assert not any(one.late for one in list_appeals(home=home).appeals)


def test_a_sealed_round_over_its_budget_is_told_what_it_can_still_do(home):
    sealed(home)
    done = appeal(home, "ID-12", grade="99")
    budget = topics(view_round(home, "r1").current.checks, labels_of(done.policy))[0]
    assert budget.status == "watch" and "Once the round is sealed, have the difference approved" in budget.action
