"""Sealed rounds of many funds, with stand-ins for the slow report and workbook."""

import pandas as pd

from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.report.workbooks.lists import awards_csv
from scholarship_audit.serial import to_json
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft
from tests.award.foundations import Foundation


def seal(home, foundation, awards=None, more=""):
    """With `awards`, as rows of an id, a fund and a decision, the committee chooses."""
    applicants, funds = foundation.tables()
    chosen = None if awards is None else pd.DataFrame(awards, columns=["id", "Fund", "Decision"])
    policy = foundation.policy(top="" if awards is None else 'decided_by = "committee"', more=more)
    results = decide_round(applicants, funds=funds, awards=chosen, policy=policy)
    files = {
        "report.pdf": b"%PDF draft",
        "results.json": to_json(results.to_dict()).encode(),
        "awards.csv": awards_csv(results.ranked()),
        "awards.xlsx": b"",
    }
    keep_draft(results, files, home=home, by="Secretary")
    finalize("round", home=home, by="Chair", reason="For the test")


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
