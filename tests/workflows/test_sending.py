"""Only true letters are recorded as sent, and everybody gets the one that they need."""

import datetime

import pytest

from scholarship_audit.web.server import open_desk
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.explain import explain, explanation_letter
from scholarship_audit.workflows.notices import one_notice, write_notices
from scholarship_audit.workflows.offers import decline, revoke
from scholarship_audit.workflows.put_right import redate, set_contact, undo
from scholarship_audit.workflows.sending import notices_archive, outbox, record_sending
from tests.casework.test_appeals import appeal
from tests.casework.test_put_right import DAY, duty, post
from tests.record.programmes import contents, sealed
from tests.web.visiting import Visit
from tests.workflows.test_notices import sheet_rows

pytestmark = pytest.mark.usefixtures("clock")


def day(text):
    return datetime.date.fromisoformat(f"2030-{text}")


def messages(written):
    return {row["Id"].value: row["Message"].value for row in sheet_rows(written.sheet)}


def test_a_sending_that_cannot_have_happened_is_refused(home, clock, refused):
    sealed(home)
    with refused("nothing_written"):
        record_sending(DAY, home=home)
    with refused("date_too_far"):
        write_notices(home=home, date=datetime.date(2072, 2, 5))
    write_notices(home=home, letters=False, date=day("02-05"))
    with refused("sent_before_dated"):
        record_sending(DAY, home=home)
    clock("2030-03-20")
    with refused("sent_after_deadline"):
        record_sending(day("03-08"), home=home)
    with refused("unknown_batch"):
        record_sending(day("02-05"), home=home, folder="letters")
    assert duty(home, "decision-notice").state == "missing"
    sent = record_sending(day("02-05"), home=home)
    with refused("nothing_to_send"):
        record_sending(day("02-06"), home=home)
    assert duty(home, "decision-notice").state == "evidenced"
    undo(home=home, event=sent.number, reason="They are still on the desk")
    assert duty(home, "decision-notice").state == "missing"


def test_letters_that_a_decline_has_outdated_were_only_sent_before_it(home, clock, refused):
    sealed(home)
    write_notices(home=home, letters=False)
    clock("2030-02-03")
    decline("ID-01", home=home)
    with refused("letters_outdated"):
        record_sending(day("02-03"), home=home)
    with refused("changed_meanwhile"):
        notices_archive(home, "r1", "r1/notices", by=None)
    record_sending(day("02-02"), home=home)
    assert [(one.decision.id, one.owed) for one in outbox(home=home).waiting] == [("ID-05", "change")]
    assert (duty(home, "decision-notice").why, duty(home, "decision-notice").count) == ("untold", 1)


def test_just_those_who_need_a_letter_get_one_and_each_batch_has_its_own_date_and_names(home, clock):
    sealed(home)
    post(home)
    assert write_notices(home=home).applicants == 0
    clock("2030-02-10")
    revoke("ID-01", home=home, reason="The transcript was false")
    said = messages(write_notices(home=home, letters=False))
    assert list(said) == ["ID-01", "ID-05"] and "March 12, 2030" in said["ID-05"]
    assert "Reason: The transcript was false" in said["ID-01"] and "automated" not in said["ID-01"]
    first, second = outbox(home=home).batches
    assert (first.first, first.state, second.first, second.state) == (DAY, "sent", day("02-10"), "ready")
    assert second.named == ("ID-01 (Candidate Nº01)", "ID-05 (Candidate Nº05)")
    assert record_sending(day("02-10"), home=home).letters == 2 and not outbox(home=home).waiting


def test_somebody_who_had_their_letter_first_is_left_out_of_everybodys(home):
    sealed(home)
    write_notices(home=home, only=["ID-03"], letters=False)
    record_sending(DAY, home=home)
    assert duty(home, "decision-notice").count == 11
    assert "ID-03" not in messages(write_notices(home=home, letters=False))
    record_sending(DAY, home=home)
    assert duty(home, "decision-notice").state == "evidenced"


def test_a_reprint_changes_the_deadline_only_once_it_is_sent(home, clock):
    sealed(home)
    post(home)
    clock("2030-02-20")
    assert not write_notices(home=home, only=["ID-09"], letters=False).is_new
    write_notices(home=home, everybody=True, date=day("02-20"), letters=False)
    assert explain("ID-09", home=home).deadline == day("03-02")
    assert [batch.state for batch in outbox(home=home).batches] == ["sent", "spare", "ready"]
    record_sending(day("02-20"), home=home)
    assert explain("ID-09", home=home).deadline == day("03-22")


def test_a_resolved_appeal_gets_its_answer_and_only_a_new_decision_a_new_deadline(home, clock, pdf_text):
    sealed(home)
    post(home)
    clock("2030-02-25")
    for applicant in ("ID-09", "ID-10"):
        open_appeal(applicant, home=home, grounds="Misread")
    clock("2030-03-10")
    resolve_appeal("ID-09", home=home, ruling="dismissed", reason="<b>It</b> was read rightly", by="Dean of studies")
    resolve_appeal("ID-10", home=home, ruling="withdrawn", by="Dean of studies")
    appeal(home, "ID-12", grade="99")
    written = write_notices(home=home)
    dismissed, upheld = (pdf_text(path.read_bytes()) for path in sorted(written.folder.glob("*.pdf")))
    for words in ("February 25, 2030, is dismissed", "Dean of studies on March 10", "<b>It</b> was read rightly"):
        assert words in dismissed
    assert "deadline" not in dismissed and "office@example.org" in dismissed
    assert "is upheld" in upheld and "Grade = 99" in upheld and "April 9, 2030" in upheld
    record_sending(day("03-10"), home=home)
    assert explain("ID-09", home=home).deadline == day("03-02") and not outbox(home=home).waiting
    assert pdf_text((write_notices(home=home, only=["ID-09"]).folder / "ID-09.pdf").read_bytes()) == dismissed


def test_an_appeal_that_comes_before_any_notice_is_answered_with_the_whole_notice(home):
    sealed(home)
    appeal(home, "ID-09", "dismissed", reason="It was read rightly")
    said = messages(write_notices(home=home, letters=False))
    assert (
        "is dismissed" in said["ID-09"] and "You have the right" in said["ID-09"] and "dismissed" not in said["ID-10"]
    )


def test_the_contact_is_remembered_and_can_be_corrected(home, refused, pdf_text):
    sealed(home, contact={})
    write_notices(home=home, letters=False, contact="wrong@example.org")
    set_contact("right@example.org", home=home, reason="A typing slip")
    with refused("contact_outdated"):
        record_sending(DAY, home=home)
    post(home)
    decline("ID-01", home=home)
    assert "right@example.org" in messages(write_notices(home=home, letters=False))["ID-05"]
    assert "right@example.org" in pdf_text(explanation_letter("ID-09", home=home))


def states(home):
    return [batch.state for batch in outbox(home=home).batches]


def test_the_day_of_a_sending_is_corrected_days_later(home, clock):
    sealed(home)
    sent = post(home)
    clock("2030-02-04")
    undo(home=home, event=sent.number, reason="They left on the first")
    assert record_sending(day("02-01"), home=home).letters == 12


@pytest.mark.parametrize("written_first", [True, False])
def test_a_decline_that_was_undone_later_does_not_bar_a_sending(home, clock, written_first):
    sealed(home)
    if written_first:
        write_notices(home=home, letters=False)
    decline("ID-01", home=home)
    if not written_first:
        write_notices(home=home, letters=False)
    clock("2030-02-04")
    undo("ID-01", home=home, reason="The wrong file")
    record_sending(day("02-01"), home=home)
    assert [one.decision.id for one in outbox(home=home).waiting] == ([] if written_first else ["ID-01", "ID-05"])


def test_letters_that_left_on_the_day_of_a_decline_need_the_word_that_they_left_before_it(home, clock, refused):
    sealed(home)
    write_notices(home=home, letters=False)
    with refused("nothing_outdated"):
        record_sending(DAY, home=home, before_change=True)
    decline("ID-01", home=home)
    with refused("letters_outdated"):
        record_sending(DAY, home=home)
    clock("2030-02-01")
    with refused("outdated_earlier"):
        record_sending(day("02-01"), home=home, before_change=True)
    write_notices(home=home, letters=False)
    decline("ID-02", home=home)
    with refused("which_batch"):
        record_sending(DAY, home=home, before_change=True)
    assert record_sending(DAY, home=home, folder="notices", before_change=True).letters == 12
    assert [one.decision.id for one in outbox(home=home).waiting] == ["ID-05", "ID-06"]


def test_letters_that_may_have_been_mailed_are_never_overwritten(home, clock):
    sealed(home)
    write_notices(home=home, letters=False, date=day("02-20"))
    write_notices(home=home, letters=False)
    first = write_notices(home=home, letters=False)
    assert (first.folder.name, first.earlier) == ("notices", None)
    mailed = contents(first.folder)
    clock("2030-02-05")
    decline("ID-01", home=home)
    assert write_notices(home=home, letters=False).earlier == first.folder and contents(first.folder) == mailed
    assert record_sending(DAY, home=home).letters == 12
    assert list(messages(write_notices(home=home, letters=False))) == ["ID-05"]
    assert record_sending(day("02-05"), home=home).letters == 1 and states(home) == ["sent", "spare", "sent"]
    assert explain("ID-09", home=home).deadline == day("03-02")
    record_sending(day("02-05"), home=home, folder="notices-4")
    assert explain("ID-09", home=home).deadline == day("03-07")


def test_another_reason_for_a_revocation_outdates_its_letter(home, refused):
    sealed(home)
    post(home)
    revoke("ID-01", home=home, reason="Forged")
    write_notices(home=home, letters=False)
    undo("ID-01", home=home, reason="The wrong reason")
    revoke("ID-01", home=home, reason="The registrar's error")
    assert states(home) == ["sent", "outdated"]
    with refused("letters_outdated"):
        record_sending(DAY, home=home)


def test_an_award_that_now_comes_another_way_outdates_its_letter(home):
    sealed(home)
    post(home)
    decline("ID-01", home=home)
    write_notices(home=home, letters=False)
    undo("ID-01", home=home, reason="The wrong file")
    appeal(home, "ID-05", "upheld", reason="Read")
    assert states(home) == ["sent", "outdated"]


def test_an_undone_contact_outdates_the_letters_that_give_it(home):
    sealed(home)
    changed = set_contact("wrong@example.org", home=home, reason="Moved")
    write_notices(home=home, letters=False)
    undo(home=home, event=changed.added[0].number, reason="A slip")
    assert states(home) == ["outdated"]


def test_a_corrected_date_of_receipt_outdates_the_answer(home, clock):
    sealed(home)
    post(home)
    clock("2030-02-20")
    appeal(home, "ID-08", "dismissed", reason="It was read rightly")
    write_notices(home=home, letters=False)
    redate("ID-08", home=home, received=day("02-19"), reason="The stamp")
    assert states(home) == ["sent", "outdated"]
    assert "February 19" in messages(write_notices(home=home, letters=False))["ID-08"]
    undo("ID-08", home=home, reason="A slip")
    assert states(home)[-1] == "outdated"


def test_the_latest_letter_is_the_one_that_waits_to_be_recorded(home, clock, pdf_text):
    sealed(home)
    post(home)
    decline("ID-01", home=home)
    written = write_notices(home=home)
    clock("2030-02-04")
    served = one_notice("ID-05", home=home, round_name="r1", by=None)
    assert pdf_text(served) == pdf_text((written.folder / "ID-05.pdf").read_bytes())
    assert states(home) == ["sent", "ready"] and record_sending(DAY, home=home).letters == 1


def test_every_appeal_of_an_applicant_is_answered(home):
    sealed(home)
    post(home)
    appeal(home, "ID-08", reason="FIRST", grade="77")
    appeal(home, "ID-08", "dismissed", reason="SECOND")
    said = messages(write_notices(home=home, letters=False))["ID-08"]
    assert said.index("FIRST") < said.index("SECOND")
    record_sending(DAY, home=home)
    assert not outbox(home=home).waiting


@pytest.mark.parametrize("today", ["01-31", "04-01"])
def test_a_contact_is_kept_when_nobody_needs_a_letter_and_the_corrected_letters_can_be_sent(home, clock, today):
    sealed(home)
    post(home)
    clock(day(today))
    assert not write_notices(home=home, contact="new@example.org").applicants
    assert outbox(home=home).contact == "new@example.org"
    assert write_notices(home=home, everybody=True, letters=False).is_new
    assert record_sending(day(today), home=home).letters == 12
    assert explain("ID-09", home=home).deadline == day("03-02")


def test_an_answer_to_somebody_who_has_declined_since_does_not_say_that_nothing_changed(home):
    sealed(home)
    post(home)
    appeal(home, "ID-09", "upheld", reason="Read")
    decline("ID-09", home=home)
    said = messages(write_notices(home=home, letters=False))["ID-09"]
    assert "is upheld" in said and "now stands as follows: “Declined" in said and "not changed" not in said


def test_the_letter_after_an_award_is_taken_back_withdraws_the_offer(home, clock):
    sealed(home)
    decline("ID-01", home=home)
    post(home)
    clock("2030-02-04")
    undo("ID-01", home=home, reason="The wrong file", keeps={"ID-05": False})
    said = messages(write_notices(home=home, everybody=True, date=day("02-04"), letters=False))
    assert [who for who, text in said.items() if "letter of January 31, 2030 is withdrawn" in text] == ["ID-05"]
    record_sending(day("02-04"), home=home)
    assert messages(write_notices(home=home, only=["ID-05"], letters=False))["ID-05"] == said["ID-05"]


def test_the_desk_records_letters_that_left_before_that_days_change(home):
    sealed(home)
    write_notices(home=home, letters=False)
    decline("ID-01", home=home)
    with open_desk(home, language="en") as server:
        visit = Visit(server).open("rounds/r1/notices")
        assert "12 letters were sent" in visit.press("sent", {"before_change": "yes", "by": "Secretary"}).text


def test_the_desk_records_letters_that_were_written_again_after_they_left(home, clock):
    sealed(home)
    write_notices(home=home, letters=False)
    clock("2030-02-04")
    write_notices(home=home, letters=False)
    with open_desk(home, language="en") as server:
        visit = Visit(server).open("rounds/r1/notices")
        assert "They were sent all the same" in visit.text
        visit.post(visit.path, {"action": "sent", "folder": "r1/notices", "sent": str(DAY), "by": "Secretary"})
    assert states(home) == ["sent", "spare"]
