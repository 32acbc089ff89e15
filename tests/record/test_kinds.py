"""A round of each kind, sealed by the first release, says today what it said then. See make_kinds.py."""

import gzip
import json
import re

import pytest

from scholarship_audit.workflows.backup import restore
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.verify import verify
from tests.record.make_fixture import FIXTURES
from tests.record.make_kinds import APPLICANTS, KINDS, READ_ON, report_text


@pytest.fixture(params=KINDS)
def frozen(request, tmp_path, clock):
    """The programme's folder, and what the first release said of it."""

    def content(suffix):
        return gzip.decompress((FIXTURES / "kinds-1" / f"{request.param}.{suffix}.gz").read_bytes())

    clock(READ_ON)
    home, copy = tmp_path / "awards", tmp_path / "backup.sqlite"
    copy.write_bytes(content("sqlite"))
    restore(copy, home=home)
    return home, json.loads(content("json"))


def as_then(now, then):
    """Today's answer without the keys that have been added since."""
    if isinstance(then, dict) and then:
        return {key: as_then(now[key], value) for key, value in then.items()}
    return now


def figures(text):
    """Rates, weights, amounts and counts such as "12 of 60"; not page numbers, nor sections of an Act."""
    text = re.sub(r"Page \d+ of \d+|(?:ss?\.|art\.|[Ss]ections?) [\d.]+", "", text)
    return set(re.findall(r"\d+\.\d+%?|\d+%|\$[\d,]*\d|\d+ of \d+", text))


def is_restated(figure, text):
    """Whether a ratio is there as a percentage, a check without a needless decimal, or a weight with three."""
    if figure in {f"{float(weight):.2f}" for weight in re.findall(r"[+−](\d+\.\d{3})\b", text)}:
        return True
    if whole := re.fullmatch(r"(\d+)\.0(%?)", figure):
        return bool(re.search(rf"(to\s|[+−]){whole[1]}{whole[2]}\s", text))
    return bool(re.fullmatch(r"\d\.\d\d?", figure)) and f"{float(figure):.0%}" in figures(text)


def test_it_verifies_and_explains_every_applicant_the_same(frozen):
    home, said = frozen
    assert not verify(home=home).faults
    assert len(said["explanations"]) == APPLICANTS
    for applicant, then in said["explanations"].items():
        now = explain(applicant, home=home)
        if now.policy.budget.money and (now.policy.budget.amount_column or now.policy.budget.places):
            # The first release did not ask the allocator what would have won: see tests/casework/test_explain.py.
            then = {key: value for key, value in then.items() if key not in ("changes", "to_reach_cutoff")}
        if then["decision"]["corrected"] and then["status"] == "refused":
            # It forgot the notice's deadline after a correction, even one that changed nothing.
            then = then | {"deadline": "2026-05-31"}
        assert as_then(now.to_dict(), then) == then


@pytest.mark.parametrize("report", ["full", "compliance", "public"])
def test_its_reports_keep_their_figures(frozen, report):
    home, said = frozen
    now = report_text(home, report)
    assert "Synthetic awards" in now
    # The checks now give a drift in its column's own unit, and no threshold where nothing was measured.
    then = re.sub(r"[\d.]+\sSD(\s\S+\sto\s\S+)?|—\s[<>±]\s?[\d.]+%", "", said["reports"][report])
    assert [figure for figure in figures(then) - figures(now) if not is_restated(figure, now)] == []
