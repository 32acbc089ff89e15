"""A wrong clock, or another time zone, neither shortens retention nor stops an appeal."""

import datetime

import pytest

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.record_words import appeal_sentences
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.purge import check_purge, purge
from scholarship_audit.workflows.sending import record_sending
from tests.record.programmes import draft, policy, sealed


def dismiss(home):
    return resolve_appeal("ID-12", home=home, ruling="dismissed", by="Reviewer", reason="No error")


@pytest.mark.parametrize("slow", ["seal", "appeal", "offer"])
def test_a_decision_made_with_a_slow_clock_does_not_shorten_retention(home, clock, refused, slow):
    draft(home)
    if slow != "seal":
        finalize("r1", home=home, by="Chair")
    if slow == "appeal":
        open_appeal("ID-12", home=home, grounds="Misread")
    clock("2028-01-31")
    if slow == "seal":
        finalize("r1", home=home, by="Chair")
    elif slow == "appeal":
        dismiss(home)
        assert list_appeals(home=home).appeals[0].misdated
    else:
        decline("ID-01", home=home)
    clock("2031-01-30")
    with refused("still_retained"):
        check_purge("r1", home=home)
    clock("2031-01-31")
    check_purge("r1", home=home)


def test_a_misdated_resolution_is_no_older_than_its_appeal(home, clock, refused):
    sealed(home)
    clock("2030-12-01")
    open_appeal("ID-12", home=home, grounds="Misread")
    clock("2028-12-02")
    dismiss(home)
    clock("2031-11-30")
    with refused("still_retained"):
        check_purge("r1", home=home)


def test_a_seal_made_with_a_fast_clock_stops_no_appeal(home, clock, refused):
    sealed(home)
    clock("2028-01-31")
    write_notices(home=home, letters=False)
    record_sending(datetime.date(2028, 1, 31), home=home)
    (appeal,) = open_appeal("ID-12", home=home, grounds="Misread", received=datetime.date(2028, 1, 28)).appeals
    assert str(appeal.due) == "2028-02-27"
    assert "clock was wrong" in " ".join(appeal_sentences(appeal, Labels(policy(), Words("en"))))
    assert dismiss(home).added[0].event.outcome == "dismissed"
    for impossible in (datetime.date(2028, 2, 1), datetime.date(2018, 1, 28)):
        with refused("date_out_of_time"):
            open_appeal("ID-11", home=home, grounds="Misread", received=impossible)


def test_a_decision_made_with_a_fast_clock_does_not_postdate_its_notice(home, clock):
    sealed(home)
    decline("ID-01", home=home)
    clock("2028-01-31")
    for day in (None, datetime.date(2028, 1, 31)):
        written = write_notices(home=home, only=["ID-05"], date=day, letters=False)
        assert written.deadline == datetime.date(2028, 1, 31) + datetime.timedelta(policy().contact.appeal_days)


def test_a_draft_made_with_a_fast_clock_can_be_purged_at_once(home, clock):
    draft(home)
    clock("2028-01-31")
    assert purge("r1", home=home, by="Officer").certificate.is_file()


def test_a_seal_made_where_it_is_already_tomorrow_stops_no_appeal(home, monkeypatch, refused):
    def at(moment):
        monkeypatch.setattr("scholarship_audit.clock.now", lambda: datetime.datetime.fromisoformat(moment))

    at("2030-02-01T09:00:00+13:00")
    sealed(home)
    at("2030-01-31T16:00:00-05:00")
    assert not open_appeal("ID-12", home=home, grounds="Misread").appeals[0].misdated
    at("2030-02-10T16:00:00-05:00")
    open_appeal("ID-11", home=home, grounds="Misread", received=datetime.date(2030, 1, 31))
    with refused("date_out_of_time"):
        open_appeal("ID-10", home=home, grounds="Misread", received=datetime.date(2030, 1, 30))
