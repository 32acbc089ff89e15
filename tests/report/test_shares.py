"""What the documents say of a rule of shares, and of pools with their own money."""

import io
import math
import re
from decimal import Decimal

import openpyxl
import pytest

import scholarship_audit
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.charts.explanation_picture import picture
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.report.sentences.round_words import formula
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.reports import make_report
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.verify import verify
from tests.casework.test_explain import OWN, SHARES
from tests.record.programmes import crowd, policy, sealed


def test_the_formula_reads_as_a_committee_would_say_it():
    shared = policy(**SHARES)
    english, french = (" ".join(formula(declared_rule(shared), labels_of(shared, one)).split()) for one in ("en", "fr"))
    assert english == (
        "Score out of 100 = up to 40 for Income (none at 80,000, all at 12,000, by doublings, but counted down to "
        "15,000) + up to 35 for Grade (none at 55, all at 76) + up to 10 for Hours (none at 0, all at 7, but counted "
        "up to 6) + up to 15 for Housing (home = 0; hall = 9; flat = 15)"
    )
    assert french.startswith("Pointage sur 100 = jusqu’à 40 pour Income (rien à 80 000, tout à 12 000, par doublements")


def test_the_sum_that_an_applicant_is_shown_gives_their_points(home):
    sums = 0
    for who in sealed(home, crowd(30, seed=3), **SHARES).decisions["id"]:
        found = explain(who, home=home)
        labels = labels_of(found.policy)
        for row in account(found, labels).rows:
            numbers = [int(one.replace(",", "")) for one in re.findall(r"[0-9][0-9,]*", row.sum)]
            if row.sum.startswith(("the whole", "none")):
                by_hand = numbers[0] if row.sum.startswith("the whole") else 0
            elif "log₂" in row.sum:
                by_hand = numbers[0] * math.log2(numbers[1] / numbers[2]) / math.log2(numbers[3] / numbers[4])
            elif "−" in row.sum:
                by_hand = numbers[0] * (numbers[1] - numbers[2]) / (numbers[3] - numbers[4])
            else:
                by_hand = numbers[0] * numbers[1] / numbers[2]
            assert Decimal(row.points) == Decimal(math.ceil(round(by_hand * 10**6, 4))).scaleb(-6)
            sums += "÷" in row.sum
        assert picture(found, labels).score.width == pytest.approx(float(found.score), abs=0.006)
    assert sums > 60 and not verify(home=home).faults


def test_a_later_round_adopts_the_sealed_shares(home, refused):
    frame = crowd(30, seed=3)
    first = sealed(home, frame, **SHARES)
    unruled = SHARES | {"rule": {}}
    later = run_round(frame, policy=policy(**unruled), round_name="r2", home=home)
    assert later.document.allocation.rule.origin == "adopted"
    assert list(later.decisions["score"]) == list(first.decisions["score"])
    rescaled = unruled | {"merit": SHARES["merit"] | {"grade": {"range": [0, 100]}}}
    with refused("sealed_rule_differs"):
        run_round(frame, policy=policy(**rescaled), round_name="r3", home=home)


def test_an_audit_and_the_rival_standards_follow_the_shares(decided):
    history, applicants, _ = decided
    merit = {
        name: one.model_copy(update={"scale": (Decimal(0), Decimal(64))}) for name, one in history.policy.merit.items()
    }
    first, *others = merit
    shares = {first: Decimal(80)} | dict.fromkeys(others, Decimal(20) / len(others))
    shared = history.policy.model_copy(
        update={"merit": merit, "rule": history.policy.rule.model_copy(update={"shares": shares})}
    )
    frame = applicants.frame.drop(columns="awarded").head(300)
    document = scholarship_audit.run(frame, history=history.frame.head(600), policy=shared).document
    assert document.audit.standard == document.allocation.rule == declared_rule(shared)
    (row,) = (row for row in document.comparison if row.name == "neutralized_0")
    agreement = {rival.standard: rival.accuracy for rival in row.rivals}
    assert agreement["first_alone"] < agreement["others_halved"] < 1


def test_the_report_the_workbook_and_the_public_summary(home, pdf_text):
    shared = policy(**SHARES, budget=OWN | {"amount": 1000})
    run_round(crowd(60, seed=3), policy=shared, round_name="r1", home=home)
    report = pdf_text((home / "r1" / "report.pdf").read_bytes())
    assert "The awards come to $9,000, of $9,500 available." in report
    assert re.search(r"Arts \d+ 3 \$3,500 \$3,000", report) and "log₂ is" not in report
    book = openpyxl.load_workbook(io.BytesIO((home / "r1" / "awards.xlsx").read_bytes()))
    cells = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    assert "Points: Grade" in cells and "Score out of 100" in cells
    finalize("r1", home=home, by="Chair", reason="For the test")
    for text in (report, pdf_text(make_report(home, "public").pdf)):
        assert "Score out of 100 = up to 40 for Income" in text and "rounded up to six decimals" in text


def test_weights_are_not_learned_for_a_policy_with_a_scale(decided, refused):
    history, applicants, _ = decided
    scale = {"scale": (Decimal(0), Decimal(64))}
    merit = {name: one.model_copy(update=scale) for name, one in history.policy.merit.items()}
    scaled = history.policy.model_copy(update={"merit": merit})
    with refused("policy_needs"):
        scholarship_audit.run(applicants.frame.drop(columns="awarded"), history=history.frame.head(300), policy=scaled)
