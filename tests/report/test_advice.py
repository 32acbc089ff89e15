"""Advice that is true when it is read: nothing that the seal has settled, and no command in a PDF."""

import re

import pandas as pd
import pytest

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.governance import report_context
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.reports import make_report
from scholarship_audit.workflows.round import run_round
from tests.monitoring.rounds import people, policy_with

COMMANDS = r"\bcommande?\b|--[a-z]|scholarship-audit [a-z]"


def report_today(home, language="en"):
    view = view_round(home, "r1")
    labels = labels_of(view.policy, language)
    html = pdf.fill("governance.html", labels, **report_context(view.document, labels, view.current))
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.S).split())


def decided_by_mark(frame, noise):
    return frame.assign(awarded=(frame["mark"] + noise["mark"] / 2 > 108).astype(int))


def test_a_sealed_report_asks_for_nothing_that_the_seal_has_settled(home, pdf_text):
    run_round(people(600, 1, shift=-1), policy=policy_with(), round_name="r1", home=home)
    settled = ("Deal with", "call for action", "Committee chair: Find the criterion", "seal the round")
    assert all(text in report_today(home) for text in settled)
    finalize("r1", home=home, by="Chair", reason="The marks were checked")
    sealed = report_today(home)
    assert [text for text in settled if text in sealed] == []
    assert "The round was sealed despite 2 checks at “act”" in sealed and "The marks were checked" in sealed
    for language in ("en", "fr"):
        duties = pdf_text(make_report(home, "compliance", language=language).pdf)
        assert not re.search(COMMANDS, report_today(home, language) + duties)


@pytest.mark.parametrize(("is_adopted", "said"), [(True, "and adopted when"), (False, "were not adopted")])
def test_a_committees_weights_and_alternates_are_called_what_they_are(home, is_adopted, said):
    policy = policy_with(decided_by="committee", merit={"mark": {}, "income": {}}, budget={"rate": "0.6"})
    history, frame = (decided_by_mark(people(200, seed), people(200, seed + 9)) for seed in (1, 2))
    run_round(frame, history=history.assign(id="H" + history["id"]), policy=policy, round_name="r1", home=home)
    assert "a proposal" in report_today(home)
    finalize("r1", home=home, by="Chair", reason="Discussed", adopt_weights=is_adopted)
    sealed = report_today(home)
    assert said in sealed and "propos" not in sealed
    sheets = pd.read_excel(home / "r1" / "awards.xlsx", None, header=None, engine="openpyxl")
    assert "propos" not in sheets["Summary"].to_csv()
    assert sheets["Alternates"].iloc[1, 0].startswith("The committee chooses among its alternates")
