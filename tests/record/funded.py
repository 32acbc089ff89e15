"""A synthetic foundation small enough to follow by hand, sealed in a record.

With a cap of $3,000, the funds choose in this order:
    Arts Fund, $2,500       A1; A4 waits
    North Fund, $1,000      A2, whose outside aid fills the cap; A1 has no room
    Open Fund, 2 × $500     A1 and A3; A2 has no room; A4, A5 and A6 wait
    Need Fund, $500         A5, by need; A6, A7 and A4 wait
"""

from scholarship_audit.report.workbooks.lists import awards_csv, offers_csv
from scholarship_audit.serial import to_json
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import keep_draft
from tests.award.foundations import Foundation

_PEOPLE = [
    (90, None, "North High", "Music", 3.8, None),
    (85, None, "North High", "Nursing", 3.2, 2000),
    (80, 1, "North High", "Law", None, None),
    (75, 3, "North High", "Music", 2.5, None),
    (70, 9, "Central", "Nursing", 3.5, None),
    (65, 8, "Lakeside", "Law", 3.0, None),
    (60, 8, "Central", "Law", 3.1, None),
    (55, None, "Lakeside", "Trades", 2.9, None),
]
_FUNDS = [
    ("Arts Fund", 2500, 1, "", "Music", "", ""),
    ("North Fund", 1000, 1, "North High", "", "> 3", ""),
    ("Open Fund", 500, 2, "", "", "", ""),
    ("Need Fund", 500, 1, "", "", "", "need"),
    ("Resting Fund", 500, 0, "", "", "", ""),
]


def small_foundation():
    applicants = [
        {"id": f"A{number}", "name": f"Candidate Nº{number}", "gender": ("Woman", "Man")[number % 2]}
        | dict(zip(("score", "need", "school", "field", "gpa", "aid"), row, strict=True))
        for number, row in enumerate(_PEOPLE, 1)
    ]
    headings = ("Fund", "Amount", "Awards", "school", "field", "gpa", "Rule")
    return Foundation(applicants, [dict(zip(headings, row, strict=True)) for row in _FUNDS], 3000, None)


def seal_funds(home, foundation=None, top='jurisdiction = "quebec-private"', awards=None):
    foundation = foundation or small_foundation()
    applicants, funds = foundation.tables()
    results = decide_round(applicants, policy=foundation.policy(top), round_name="r1", funds=funds, awards=awards)
    files = {
        "report.pdf": b"%PDF draft",
        "results.json": to_json(results.to_dict()).encode(),
        "awards.csv": awards_csv(results.ranked()),
        "offers.csv": offers_csv(results.funded.offers),
    }
    keep_draft(results, files, home=home, by="Secretary")
    finalize("r1", home=home, by="Chair", reason="For the test")
