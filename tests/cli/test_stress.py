import copy
import json
import re
from importlib.resources import files

import pytest
from pypdf import PdfReader
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents.stress import stress_html
from scholarship_audit.report.sentences.stress_words import StressText
from scholarship_audit.results.stress import StressDocument
from scholarship_audit.serial import loaded
from scholarship_audit.simulate import subject
from scholarship_audit.simulate.cohort import generate

POLICY = str(files("scholarship_audit.policies") / "demo.toml")


def stress(*arguments):
    return CliRunner().invoke(app, ["stress", *map(str, arguments)])


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """The command with no files, on a sample and with the fewest trials."""
    out = tmp_path_factory.mktemp("stress")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subject, "MOST_ROWS", 900)
        patch.setattr(subject.Subject, "cost", 100)
        result = stress("--out", out)
    assert result.exit_code == 0, result.output
    return result, out, json.loads((out / "stress.json").read_text("utf-8"))


def summary_of(results):
    document = loaded(StressDocument, results)
    summary = StressText(document, labels_of(document.policy)).summary()
    return " ".join([summary.headline, *(text for _, text in summary.parts), *summary.steps])


def test_it_runs_on_the_bundled_cohort_and_says_that_it_sampled(bundled):
    result, out, results = bundled
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(out / "stress.pdf").pages]
    assert len(pages) <= 5
    for text in (pages[0], " ".join(result.stdout.split())):
        assert "for the audit to find it reliably" in text
        assert "random sample of the 10,000" in text
        assert "These applicants are synthetic" in text
    assert "Planting known biases" in result.stderr
    assert (results["kind"], results["rows"], results["followed"]["group"]) == ("stress", 900, "remote")


def test_nothing_is_about_an_individual(bundled):
    assert not re.search(r"\bA\d{5}\b|Simulated\d", json.dumps(bundled[2]))


def test_the_french_report_has_no_english(bundled):
    text = re.sub(r"<style>.*?</style>|<[^>]*>", " ", stress_html(loaded(StressDocument, bundled[2]), "fr"), flags=re.S)
    assert "Régions éloignées" in text
    assert not re.search(r"\b(the|and|gap|bias|with|trials)\b", text, re.I)


def test_a_programmes_own_history_as_json(tmp_path, monkeypatch):
    monkeypatch.setattr(subject.Subject, "cost", 100)
    generate(36).frame.to_csv(tmp_path / "history.csv", index=False)
    result = stress(tmp_path / "history.csv", "--policy", POLICY, "--out", tmp_path, "--json")
    results = json.loads(result.stdout)
    assert results == json.loads((tmp_path / "stress.json").read_text("utf-8"))
    assert results["planted"]["groups"][0]["reveals"] > 0.25
    results["planted"]["groups"][0]["reveals"] = None
    text = summary_of(results)
    assert "the audit could miss it even at" in text
    assert "This test could not be run. It needs at least 20 applicants" in text
    assert "Do not read “Cannot tell” as “no bias”" in text


def test_bad_news_is_told(bundled):
    results = copy.deepcopy(bundled[2]) | {"bundled": False}
    assert "did not fully hold" not in summary_of(results)
    results["planted"].update(false_alarms=12, too_many=True)
    results["planted"]["groups"][0].update(reveals=None, plantings=results["planted"]["groups"][0]["plantings"][:1])
    results["feedback"]["loops"][0]["steps"][-1].update(rows=950, automatic=80)
    results["misrecorded"]["relabellings"][0]["same_verdict"] = 0
    text = summary_of(results)
    assert "clearly more than the 1 in 20" in text
    assert "too few awards for a bias to show" in text
    assert "let 80 of the rule’s decisions through and left out 30 made by people" in text
    assert "Check how “Region” is collected" in text
    assert "too few awards to plant a bias" in stress_html(loaded(StressDocument, results))


def test_a_groups_name_stays_text(bundled):
    results = copy.deepcopy(bundled[2])
    results["policy"]["groups"]["region"]["labels"]["remote"] = "<i>{far}</i>"
    html = stress_html(loaded(StressDocument, results))
    assert "&lt;i&gt;{far}" in html
    assert "<i>" not in html


def test_a_policy_without_a_history_is_refused_and_nothing_is_written(tmp_path):
    result = stress("--policy", POLICY, "--out", tmp_path / "out", "--language", "fr")
    assert result.exit_code == 2
    assert "Donnez à la fois" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_that_cannot_take_the_report_is_refused_before_the_tests(tmp_path):
    (tmp_path / "taken").write_text("kept")
    result = stress("--out", tmp_path / "taken")
    assert result.exit_code == 2
    assert "Planting" not in result.stderr
    assert (tmp_path / "taken").read_text() == "kept"
