"""Each slip after the seal, made and put right in Chromium."""

import csv
import datetime
import re

import pytest
from playwright.sync_api import expect

from scholarship_audit import clock
from scholarship_audit.workflows.appeals import list_appeals
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.verify import verify
from tests.casework.test_offers import COMMITTEE
from tests.record.programmes import ladder, sealed
from tests.web.browsing import accessible

NAMES = ["Ann", "Bob", "Cy", "Di", "Søren", "Flo", "Gil", "Hal", "Ida", "Jo", "Kim", "Lech Wałęsa"]


class Secretary:
    def __init__(self, page, server):
        self.page, self.server, self.main = page, server, page.locator("main")

    def at(self, tab):
        self.page.goto(f"{self.server.link}rounds/r1/{tab}")

    def look_up(self, text):
        self.page.goto(f"{self.server.link}applicants")
        self.page.get_by_label("Id or name").fill(text)
        self.press("Search")

    def press(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).first.click()

    def send(self, panel, button, fields=()):
        """Open a panel, if the form is in one, fill it in, sign it and send it."""
        if panel:
            self.page.locator("summary", has_text=panel).first.click()
        form = self.page.locator("form", has=self.page.get_by_role("button", name=button, exact=True)).first
        for label, text in dict(fields).items():
            form.get_by_label(label).first.fill(text)
        form.locator("[name=by]").fill("Secretary")
        self.press(button)

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)

    def agrees(self, *texts):
        self.sees("Nothing is recorded yet", *texts)
        self.press("Record it")

    def undoes(self, what):
        self.page.get_by_role("radio", name=re.compile(what)).first.check()
        self.send(None, "See what undoing it does", {"Why it is undone": "A slip"})

    def writes(self, button="Write the notices", fields=()):
        self.at("notices")
        self.send(None, button, fields)
        self.page.wait_for_url("**/notices")

    def posts(self):
        self.writes()
        self.send(None, "Record the sending")

    @property
    def holders(self):
        return [row["name"] for row in todays_list(home=self.server.desk.home).winners]


@pytest.fixture
def secretary(opened, tmp_path):
    def at_work(frame=None, **settings):
        sealed(tmp_path / "home", ladder(name=NAMES) if frame is None else frame, **settings)
        return Secretary(*opened())

    yield at_work
    assert not verify(home=tmp_path / "home").faults


def test_the_wrong_applicant_is_declined_and_the_alternate_has_been_told(secretary):
    one = secretary(budget={"awards": 4, "amount": 2500, "alternates": 1})
    one.posts()
    one.look_up("bob")
    one.send("Record a decline", "See what the decline does")
    accessible(one.page)
    one.agrees("ID-02 (Bob): Declined", "ID-05 (Søren): Award of $2,500 granted", "$10,000")
    one.at("notices")
    one.sees("1 applicant needs a letter", "Søren")
    one.posts()
    one.sees("Nobody needs a letter", "To ID-05 (Søren)")
    accessible(one.page)

    one.at("log")
    accessible(one.page)
    one.undoes("Bob.*Award declined")
    one.sees("ID-05 (Søren) has been told")
    one.page.get_by_label("Yes, even if").check()
    accessible(one.page)
    one.press("Record it")
    one.agrees("The result has changed", "exceeded by 1")
    one.sees("Undone by event")
    assert one.holders == ["Ann", "Bob", "Cy", "Di", "Søren"]
    one.page.goto(f"{one.server.link}monitoring")
    one.sees("Awards as sealed", "Awards today", "exceeded by 1")

    one.look_up("soren")
    one.undoes("Award kept")
    one.page.get_by_label("No, take it back").check()
    one.agrees("A letter is needed for ID-05 (Søren)")
    assert one.holders == ["Ann", "Bob", "Cy", "Di"]


def test_a_wrong_grade_a_wrong_amount_and_a_wrong_date_on_an_appeal(secretary, monkeypatch):
    one = secretary(budget={"awards": 4, "amount": 2500})
    later = clock.now() + datetime.timedelta(40)
    received = [str((later - datetime.timedelta(days)).date()) for days in (39, 9)]
    monkeypatch.setattr(clock, "now", lambda: later)
    one.look_up("walesa")
    one.send("Open an appeal", "Record the appeal", {"grounds": "Misread", "Received on": received[0]})
    one.sees("Overdue by 9 days")
    one.send("Correct the date of receipt", "Check the new date", {"Really": received[1], "Why": "The wrong month"})
    one.agrees("corrected to")

    one.page.locator("[name='try:grade']").fill("96")
    one.page.get_by_label("Uphold the appeal").check()
    one.send(None, "See what the decision does", {"Amount": "25000"})
    one.sees("25,000 is more than the round’s largest award")
    one.send(None, "See what the decision does", {"Amount": "2,500"})
    one.press("Go back")
    expect(one.page.locator("[name='accept:grade']")).to_have_value("96")
    one.press("See what the decision does")
    one.agrees("Upheld (Grade = 96)", "Award of $2,500 granted")
    one.undoes("Upheld")
    one.agrees("ID-12 (Lech Wałęsa): No award")
    accessible(one.page)
    (appeal,) = list_appeals(home=one.server.desk.home).appeals
    assert (appeal.outcome, appeal.days_left, one.holders) == (None, 21, ["Ann", "Bob", "Cy", "Di"])


def test_an_award_is_revoked_and_offered_past_the_list_and_both_are_undone(secretary):
    one = secretary(budget={"awards": 4, "amount": 2500, "alternates": 0})
    one.look_up("ann")
    one.send("Revoke the award", "See what revoking it does", {"Why it is revoked": "A false transcript"})
    one.agrees("ID-01 (Ann): Award revoked", "not on the waiting list")
    one.at("awards")
    one.send("Offer what is free", "See the offer")
    one.agrees("ID-05 (Søren): Award of")
    one.sees("Award list as sealed", "revoked: 1")
    accessible(one.page)
    one.at("")
    one.sees("Today’s list")
    with one.page.expect_download() as today:
        one.page.locator(".files li").first.get_by_role("link", name="CSV").click()
    with today.value.path().open() as file:
        assert [row["id"][3:] for row in csv.DictReader(file) if row["awarded"] == "1"] == ["02", "03", "04", "05"]
    one.at("log")
    one.undoes("Award revoked")
    one.agrees("ID-05 (Søren): No award")
    assert one.holders == ["Ann", "Bob", "Cy", "Di"]


def test_a_wrong_contact_a_wrong_year_and_a_sending_that_never_happened(secretary):
    one = secretary(contact={})
    one.at("notices")
    one.send(None, "Write the notices", {"Whom applicants": "wrong@example.org", "Day of sending": "2072-01-05"})
    one.sees("more than 90 days away")
    one.writes(fields={"Whom applicants": "wrong@example.org"})
    one.send(None, "Record the sending")
    one.at("log")
    one.undoes("recorded as sent")
    one.agrees("Undone: event")
    one.at("notices")
    one.send("Correct the contact", "Check the new contact", {"The right": "right@example.org", "Why": "A slip"})
    one.agrees("right@example.org")
    one.sees("Outdated: do not send", "12 applicants have yet to be sent")
    one.posts()
    one.sees("Nobody needs a letter", "Contact: right@example.org")


def test_a_committees_replacement_is_chosen_by_name_and_an_access_request_is_answered(secretary):
    one = secretary(ladder(name=NAMES, won=["yes"] * 4 + ["wait"] * 3 + ["no"] * 5), **COMMITTEE)
    one.look_up("ann")
    one.send("Record a decline", "See what the decline does")
    one.agrees("The committee chooses")
    one.look_up("kim")
    one.send("Offer an award", "See the offer")
    one.sees("its alternates are waiting: ID-05 (Søren)")
    one.at("awards")
    one.page.locator("summary", has_text="Offer what is free").click()
    one.page.get_by_label("The alternate whom").select_option(label="ID-07 (Gil)")
    one.send(None, "See the offer")
    one.agrees("ID-07 (Gil): Award granted")

    one.look_up("gil")
    one.send("Record an access request", "Record the request")
    with one.page.expect_download() as answer:
        one.page.get_by_role("button", name="All data held").click()
    assert answer.value.path().read_bytes().startswith(b"%PDF")
    one.send(None, "Record that it was answered")
    one.page.goto(f"{one.server.link}appeals")
    one.sees("ID-07 (Gil)", "Answered on")
    accessible(one.page)
