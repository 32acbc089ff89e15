"""What the commands say and write after the seal of a round with many funds. See `varied` for who gets what."""

import csv
import json
import re
import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest

from scholarship_audit.policy.model import Policy
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.explain import explain
from tests.award.foundations import Foundation
from tests.casework.funded import seal, small, varied
from tests.cli.test_commands import call
from tests.record.searching import places_of


@pytest.fixture
def said(home):
    return lambda *words, code=0: " ".join(call(*words, "--home", home, code=code).split())


@pytest.fixture
def sealed(home, clock):
    seal(home, varied(), top='jurisdiction = "quebec-private"')


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def merged(folder):
    head, *rows = openpyxl.load_workbook(folder / "mail-merge.xlsx").active.values
    return {row[0]: dict(zip(head, row, strict=True)) for row in rows}


def test_each_funds_outcome_is_given_with_its_reason(sealed, said):
    first = said("explain", "A1")
    assert "2 awards granted, $3,000 in all" in first and "Arts Fund $2,500 90 general Open Fund $500 90" in first
    assert "Nobody may receive more than $3,000, and this application holds $3,000." in first
    assert "Need Fund. Its rule needs a usable value for Need." in first
    assert "No award to give this round (1) Resting Fund" in first
    assert "holds $1,000 from the round, and has $2,000 of outside aid" in said("explain", "A2")
    third = said("explain", "A3")
    assert "North Fund. Gpa must be more than 3, and was left blank." in third
    assert "Arts Fund. Field must be “Music”, not “Law”." in third
    assert "Need Fund $500 42 53 Need 11 short" in third
    assert "under the rule “Need” Criterion Value How it counts Points Score 80 80 × 0.5 40 Need 1 1 × 2 2" in third
    fourth = said("explain", "A4")
    assert "Open Fund $500 75 80 1 general 5 short" in fourth and "Need Fund $500 43.5 53 3 Need" in fourth
    assert "Gpa : il faut plus de 3, et le dossier indique 2,5." in said("explain", "A4", "--language", "fr")
    for text in (first, third, fourth):
        assert not re.search(r"ranks \d|The cut-off is|on the waiting list\.|Only the criteria", text)
        assert text.endswith("No fund’s conditions or rule use any of these: Gender.")


def test_a_trial_and_a_departure_are_not_taken_for_what_was_decided(sealed, said):
    tried = said("explain", "A3", "--set", "gpa=3.5", "--set", "score=88")
    assert "The actual decision: Award of $500 granted. 2 awards granted, $1,500 in all" in tried
    said("decline", "A1")
    gone = said("explain", "A1")
    assert "Declined (2)" in gone and "awards that have since been declined or revoked" in gone
    for who in ("A7", "A6", "A5", "A4"):
        said("decline", who)
    passed = said("explain", "A7")
    assert "Declined (1) Fund Amount Score Rule Need Fund" in passed
    assert "had left the round (1) Fund Amount Score Rule Open Fund" in passed


def test_an_explanation_stays_short_among_very_many_funds_and_accounts_for_each(home, said):
    foundation = Foundation.drawn(3, people=40, funds=400)
    seal(home, foundation)
    short, full = said("explain", "A007"), said("explain", "A007", "--every-fund")
    assert sum(map(int, re.findall(r"\((\d+)\)", short))) == 400
    assert sorted(re.findall(r"Fund \d{3}", full)) == [fund["Fund"] for fund in foundation.funds]
    others = sum(map(int, re.findall(r"The same goes for (\d+) other", short)))
    assert others > 150 and len(re.findall(r"Fund \d{3}", short)) == 400 - others


def test_a_notice_has_its_own_funds_and_no_trace_of_those_that_shared_its_layout(home, clock, said, pdf_text):
    foundation = small([("Birch Fund", 900, 1, ""), ("Cedar Fund", 700, 1, ""), ("Elm Fund", 300, 1, "")], max_awards=1)
    seal(home, foundation)
    said("notices")
    own = {"A": ("Birch Fund", "$900"), "B": ("Cedar Fund", "$700"), "C": ("Elm Fund", "$300")}
    for who, (fund, amount) in own.items():
        text = pdf_text((home / "round" / "notices" / f"{who}.pdf").read_bytes())
        assert f"We are pleased to offer you this award. {fund} {amount}" in text
        assert re.findall(r"\w+ Fund|\$\d+|Applicant \w", text) == [f"Applicant {who}", fund, amount]


def test_letters_follow_a_decline_a_revocation_and_an_appeal(sealed, said, home, pdf_text):
    said("notices", "--no-pdf")
    first = merged(home / "round" / "notices")
    assert (first["A1"]["Amount"], first["A1"]["Funds awarded"]) == (3000, "Arts Fund; Open Fund")
    assert "• Arts Fund: $2,500\n• Open Fund: $500\n• Total: $3,000" in first["A1"]["Message"]
    assert first["A4"]["Waiting lists"] == "Arts Fund; Open Fund; Need Fund"
    assert all("exclusively on automated" in row["Message"] and "12.1" in row["Message"] for row in first.values())
    said("notices", "--sent", "today")

    revoked = said("revoke", "A1", "--fund", "arts fund", "--reason", "Not enrolled in music")
    assert "A1 (Candidate Nº1): Award revoked — Arts Fund" in revoked
    assert "no longer holds Arts Fund ($2,500). Total: $500, instead of $3,000." in revoked
    assert "A4 (Candidate Nº4): gets Arts Fund ($2,500)." in revoked
    said("decline", "A5", "--fund", "Open Fund")
    said("appeal", "open", "A8", "--grounds", "Hardship")
    upheld = said(
        "appeal", "resolve", "A8", "--outcome", "upheld", "--fund", "Open Fund", "--reason", "So", "--by", "R"
    )
    assert "Appeal 1: Upheld — Open Fund" in upheld and "Open Fund: its awards exceed its budget by $500." in upheld
    said("notices")
    letters = {path.stem: pdf_text(path.read_bytes()) for path in (home / "round" / "notices-2").glob("*.pdf")}
    assert "You hold 1 award." in letters["A1"] and "Arts Fund Award revoked" in letters["A1"]
    assert "Reason: Not enrolled in music" in letters["A1"] and "withdrawn" not in letters["A1"]
    assert "Became available after the round: Arts Fund." in letters["A4"]
    assert "Need Fund $500 Open Fund Declined by you" in letters["A5"]
    assert "is upheld" in letters["A8"] and "who reviewed the application: Open Fund." in letters["A8"]
    for who, text in letters.items():
        assert set(re.findall(r"\bA\d\b", text)) == {who} and "Your rights" in text


def test_todays_list_has_totals_by_applicant_and_awards_by_fund(sealed, said, tmp_path, home):
    assert "A1 (Candidate Nº1) leaves the round" in said("decline", "A1")
    today = {("A4", "Arts Fund", "2500"), ("A2", "North Fund", "1000"), ("A5", "Need Fund", "500")}
    today |= {("A3", "Open Fund", "500"), ("A4", "Open Fund", "500")}
    assert "2 awards declined — Arts Fund and Open Fund" in said("log")
    listed = said("awards")
    assert "A4 (Candidate Nº4) $3,000 Arts Fund; Open Fund" in listed and "They go to 4 applicants." in listed
    said("awards", "--out", tmp_path / "people.csv")
    said("awards", "--out", tmp_path / "funds.csv", "--by-fund")
    said("awards", "--out", tmp_path / "both.xlsx")
    totals = {row["id"]: row["amount"] for row in rows_of(tmp_path / "people.csv") if row["awarded"] == "1"}
    assert totals == {"A2": "1000", "A3": "500", "A4": "3000", "A5": "500"}
    assert {(row["id"], row["fund"], row["amount"]) for row in rows_of(tmp_path / "funds.csv")} == today
    people, funds, _ = (list(sheet.values)[1:] for sheet in openpyxl.load_workbook(tmp_path / "both.xlsx"))
    assert {row[0]: f"{row[2]:g}" for row in people} == totals
    assert {(row[1], row[0], f"{row[3]:g}") for row in funds} == today


def test_what_an_applicant_is_given_lacks_the_score_of_a_funds_only_recipient(sealed, said, tmp_path, pdf_text):
    assert "Need Fund $500 42 53" in said("explain", "A3", "--pdf", tmp_path / "letter.pdf")
    said("export", "A3", "--out", tmp_path / "export.json")
    for name in ("letter.pdf", "export.pdf"):
        assert "Need Fund $500 42 — Need Single award" in pdf_text((tmp_path / name).read_bytes())
    (application,) = json.loads((tmp_path / "export.json").read_text("utf-8"))["applications"]
    cutoffs = {fund["fund"]: fund["cutoff"] for fund in application["explanation"]["funds"]}
    assert cutoffs["Need Fund"] is None and float(cutoffs["Open Fund"]) == 80


def test_an_export_has_the_offers_as_sealed_and_nobody_elses(sealed, said, tmp_path, pdf_text):
    said("decline", "A1", "--fund", "Arts Fund")
    said("export", "A4", "--out", tmp_path / "A4.json")
    content = (tmp_path / "A4.json").read_text("utf-8")
    (application,) = json.loads(content)["applications"]
    offers = [(one["fund"], one["rank"], one["status"]) for one in application["offers"]]
    assert offers == [("Arts Fund", 2, "alternate"), ("Open Fund", 4, "alternate"), ("Need Fund", 4, "alternate")]
    assert set(application["fund_rules"]) == {"need"}
    readable = pdf_text((tmp_path / "A4.pdf").read_bytes())
    assert "Arts Fund 2 75 $2,500 On the waiting list" in readable and "Award of $2,500 offered — Arts Fund" in readable
    assert set(re.findall(r"\bA\d\b", content + readable)) == {"A4"}


def test_a_backup_restores_the_offers_and_verify_finds_one_that_was_altered(sealed, said, home, tmp_path):
    said("decline", "A1", "--fund", "Arts Fund")
    said("backup", tmp_path / "copy.sqlite")
    elsewhere = tmp_path / "elsewhere"
    call("restore", tmp_path / "copy.sqlite", "--home", elsewhere)
    assert "No fault" in call("verify", "--home", elsewhere)
    assert call("awards", "--home", elsewhere) == call("awards", "--home", home)
    assert (elsewhere / "round" / "offers.csv").read_bytes() == (home / "round" / "offers.csv").read_bytes()
    with closing(sqlite3.connect(home / "record.sqlite")) as db, db:
        db.execute("UPDATE offers SET status = 'awarded' WHERE applicant = 'A7'")
    assert "1 fault was found" in said("verify", code=3)


def test_a_purge_leaves_no_offer_and_keeps_the_count_of_people(home, clock, said):
    foundation = varied()
    for person in foundation.applicants:
        person["id"] = "ZQX-" + person["id"]
    seal(home, foundation)
    said("revoke", "ZQX-A1", "--reason", "Forged transcript")
    said("appeal", "open", "ZQX-A8", "--grounds", "Hardship")
    said("appeal", "resolve", "ZQX-A8", "--outcome", "upheld", "--fund", "Open Fund", "--reason", "So", "--by", "R")
    said("notices")
    said("export", "ZQX-A4", "--out", home / "export.json")
    said("awards", "--out", home / "today.xlsx")
    said("awards", "--out", home / "round" / "today.csv", "--by-fund")
    assert {"record.sqlite", "round/offers.csv", "round/today.csv", "today.xlsx"} <= set(places_of("ZQX", home))

    def budget():
        current = view_round(home, "round").current
        (check,) = (one for one in current.checks if one.check == "budget")
        return current.budget.awarded, check.now, check.as_sealed, check.status

    assert budget() == (6, 5, 4, "watch")
    clock("2040-01-31")
    said("purge", "--round", "round", "--by", "Officer")
    assert [places_of(text, home) for text in ("ZQX", "Candidate N", "Forged")] == [[], [], []]
    with closing(sqlite3.connect(home / "record.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM offers").fetchone() == (0,)
    assert budget() == (6, 5, 4, "watch") and "No fault" in said("verify")
    assert "2 awards revoked" in said("log") and "Fund" not in said("log")


def test_the_seal_counts_awards_and_not_people(home, clock):
    assert seal(home, varied()).awarded == 5


def test_each_revoked_fund_has_its_own_reason_and_no_letter_has_anothers(home, clock, said):
    seal(home, small([("Big", 3000, 2, ""), ("Open", 500, 2, "")]))
    for who in "AB":
        said("revoke", who, "--fund", "Big", "--reason", f"{who} left the school")
        said("revoke", who, "--fund", "Open", "--reason", "Paid twice.")
    said("notices", "--no-pdf")
    letters = merged(home / "round" / "notices")
    for who in "AB":
        assert f"round: Big. Reason: {who} left the school. Revoked" in letters[who]["Message"]
        assert "round: Open. Reason: Paid twice." in letters[who]["Message"]
    said("appeal", "open", "A", "--grounds", "Paid once")
    said("appeal", "resolve", "A", "--outcome", "upheld", "--fund", "Open", "--reason", "So it was", "--by", "R")
    assert "A left the school" in (restored := said("explain", "A")) and "Paid twice" not in restored


def test_the_cap_that_is_given_is_the_one_that_was_in_the_way(home, clock, said):
    seal(home, small([("Big", 3000, 1, ""), ("Middle", 2000, 1, ""), ("Open", 500, 1, "")], 4000, 2))
    assert "Nobody may receive more than $4,000" in (first := said("explain", "A")) and "more than 2" not in first


def test_a_larger_award_that_came_free_is_not_put_down_to_the_funds_order(home, clock, said):
    seal(home, small([("Big", 3000, 1, ""), ("Open", 500, 1, "")], None, 1))
    said("decline", "A")
    assert "is not exchanged for a larger one" in (second := said("explain", "B")) and "in turn" not in second


def test_a_winners_export_has_no_other_winners_score(home, clock, said, tmp_path):
    seal(home, small([("Big", 3000, 2, "")]))
    found = {who: explain(who, home=home).for_applicant().funds[0].cutoff for who in "ABC"}
    assert found == {"A": None, "B": 88, "C": 88}


def test_a_lone_alternates_offer_is_not_said_to_wait_for_the_committee(home, clock, said):
    seal(home, small([("Open", 500, 3, "")]), [("A", "Open", "Awarded"), ("B", "Open", "Alternate")])
    assert "gets Open" in (done := said("decline", "A")) and "kept until" not in done
    assert "kept until you offer it" in said("decline", "B")


def test_the_checks_follow_each_funds_money(home, clock, said):
    seal(home, small([("Big", 3000, 1, ""), ("North", 1000, 4, "North High")]))
    said("decline", "G")
    said("appeal", "open", "H", "--grounds", "Hardship")
    said("appeal", "resolve", "H", "--outcome", "upheld", "--fund", "Big", "--reason", "Hardship", "--by", "R")
    checks = said("monitor")
    assert "One fund is over its own budget, by $3,000: Big." in checks
    assert "[Watch] $1,000 of the funds’ $7,000 is unspent. That is today’s figure." in checks


def test_an_award_on_appeal_to_somebody_who_withdrew_does_not_call_them_ineligible(home, clock, said):
    foundation = small([("Open", 500, 1, "")])
    for person in foundation.applicants:
        person["status"] = "Withdrawn" if person["id"] == "H" else "Complete"
    policy = foundation.policy().to_dict()
    policy["applicants"] |= {"status": "status", "active": ["Complete"], "withdrawn": ["Withdrawn"]}
    seal(home, foundation, policy=Policy.model_validate(policy))
    said("appeal", "open", "H", "--grounds", "I did not withdraw")
    done = said("appeal", "resolve", "H", "--outcome", "upheld", "--fund", "Open", "--reason", "Our slip", "--by", "R")
    assert "Granted on appeal" in done and "ineligible" not in done


def test_the_list_to_pay_from_names_the_awards_that_a_correction_has_put_in_breach(home, clock, said):
    seal(home, small([("North", 1000, 2, "North High"), ("Open", 500, 2, "")], 3000))

    def appeal(who, *ruling):
        said("appeal", "open", who, "--grounds", "Misread")
        said("appeal", "resolve", who, "--by", "R", "--outcome", *ruling)

    appeal("A", "corrected", "--set", "school=Lakeside")
    appeal("B", "corrected", "--set", "aid=2600!")
    appeal("C", "corrected", "--set", "score=70")
    appeal("D", "accommodation", "--fund", "North", "--reason", "Moved for treatment")
    assert re.findall(r"! (\w+): with today’s values, .*? for (\w+)\.", said("awards")) == [
        ("North", "A"),
        ("Open", "B"),
    ]
    said("revoke", "A", "--fund", "North", "--reason", "Another school")
    assert "North: with" not in said("awards")


def test_a_committees_alternate_who_is_not_eligible_is_a_breach():
    applicants, funds = (foundation := small([("North", 1000, 1, "North High")])).tables()
    awards = pd.DataFrame({"id": list("ABC"), "Fund": "North", "Decision": ["Awarded", "Alternate", "Alternate"]})
    found = decide_round(applicants, funds=funds, awards=awards, policy=foundation.policy('decided_by = "committee"'))
    assert found.breaches[["kind", "id"]].to_numpy().tolist() == [["alternate", "B"]]
    assert found.monitoring.query("check == 'fund_breaches'")["status"].tolist() == ["act"]


def test_one_award_in_the_place_of_two_is_not_a_negative_addition(home, clock, said):
    seal(home, small([("Big", 3000, 1, ""), ("Elm", 500, 1, ""), ("Oak", 500, 1, "")], 3000))
    said("appeal", "open", "B", "--grounds", "Misread", "--set", "score=95")
    done = said("appeal", "resolve", "B", "--outcome", "corrected", "--by", "R")
    assert "4 (3 as sealed; offered since: 2, fewer through exchanges on appeal: 1)" in done
