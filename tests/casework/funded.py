"""Sealed rounds of many funds, with stand-ins for the slow report and workbook."""

import pandas as pd

from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.report.workbooks.csv_lists import awards_csv, offers_csv
from scholarship_audit.serial import to_json
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft
from tests.award.foundations import Foundation

_CHOSEN = ["id", "Fund", "Decision", "Amount"]


def seal(home, foundation, awards=None, more="", top="", policy=None):
    """With `awards`, as rows of an id, a fund, a decision and perhaps an amount, the committee chooses."""
    applicants, funds = foundation.tables()
    chosen = None if awards is None else pd.DataFrame(awards, columns=_CHOSEN[: len(awards[0])])
    policy = policy or foundation.policy(top=top if awards is None else 'decided_by = "committee"', more=more)
    results = decide_round(applicants, funds=funds, awards=chosen, policy=policy)
    files = {
        "report.pdf": b"%PDF draft",
        "results.json": to_json(results.to_dict()).encode(),
        "awards.csv": awards_csv(results.ranked()),
        "awards.xlsx": b"",
        "offers.csv": offers_csv(results.funded.offers),
    }
    keep_draft(results, files, home=home, by="Secretary")
    return finalize("round", home=home, by="Chair", reason="For the test")


def small(funds, max_money=None, max_awards=None):
    """A scores 90, B 88, and so on down to H. A, C, E and G went to North High, and the others to Lakeside.

    Each of the `funds` is a name, an amount, a number of awards and a school.
    """
    applicants = [
        {
            "id": letter,
            "name": f"Applicant {letter}",
            "gender": "Woman" if place < 4 else "Man",
            "score": 90 - 2 * place,
            "need": 5,
            "school": "Lakeside" if place % 2 else "North High",
            "field": "Law",
            "gpa": 3 + place / 10,
            "aid": 0,
        }
        for place, letter in enumerate("ABCDEFGH")
    ]
    rest = {"field": "", "gpa": "", "Rule": ""}
    sheet = [dict(zip(("Fund", "Amount", "Awards", "school"), fund, strict=True)) | rest for fund in funds]
    return Foundation(applicants, sheet, max_money, max_awards)


def held(home):
    """Today's funds of each of a small round's winners, in alphabetical order."""
    with at_round(home, None) as (record, round_):
        standings = standings_in(record, round_)
        found = {who: sorted(standings.of(standings.person(who)).held) for who in "ABCDEFGH"}
    return {who: " ".join(funds) for who, funds in found.items() if funds}


def varied():
    """Every outcome, few enough to follow by hand. With a cap of $3,000, the funds choose in this order:

    Arts Fund, $2,500       A1; A4 waits
    North Fund, $1,000      A2, whose outside aid fills the cap; A1 has no room
    Open Fund, 2 × $500     A1 and A3; A2 has no room; A4, A5 and A6 wait
    Need Fund, $500         A5, by need; A6, A7 and A4 wait
    """
    people = [
        (90, None, "North High", "Music", 3.8, None),
        (85, None, "North High", "Nursing", 3.2, 2000),
        (80, 1, "North High", "Law", None, None),
        (75, 3, "North High", "Music", 2.5, None),
        (70, 9, "Central", "Nursing", 3.5, None),
        (65, 8, "Lakeside", "Law", 3.0, None),
        (60, 8, "Central", "Law", 3.1, None),
        (55, None, "Lakeside", "Trades", 2.9, None),
    ]
    funds = [
        ("Arts Fund", 2500, 1, "", "Music", "", ""),
        ("North Fund", 1000, 1, "North High", "", "> 3", ""),
        ("Open Fund", 500, 2, "", "", "", ""),
        ("Need Fund", 500, 1, "", "", "", "need"),
        ("Resting Fund", 500, 0, "", "", "", ""),
    ]
    applicants = [
        {"id": f"A{number}", "name": f"Candidate Nº{number}", "gender": ("Woman", "Man")[number % 2]}
        | dict(zip(("score", "need", "school", "field", "gpa", "aid"), row, strict=True))
        for number, row in enumerate(people, 1)
    ]
    headings = ("Fund", "Amount", "Awards", "school", "field", "gpa", "Rule")
    return Foundation(applicants, [dict(zip(headings, row, strict=True)) for row in funds], 3000, None)
