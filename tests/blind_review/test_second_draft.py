"""A blind review outlives the draft that it was made of, and each reader counts once."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.blind_review.answers import read_answers
from scholarship_audit.errors import InputError
from tests.cli.test_commands import POLICY, answered, call, drafted, here, monitored, run, text_of  # noqa: F401
from tests.monitoring.rounds import people

pytestmark = pytest.mark.usefixtures("here")
SEAL = ("finalize", "--round", "r1", "--by", "Chair")


def imported(frame, code=0):
    frame.to_csv("reader.csv", index=False)
    return json.loads(call("review", "import", "reader.csv", "--json", code=code))


def test_an_unchanged_draft_keeps_its_review_and_its_act():
    review = imported(answered(yes="No", no="Yes"), code=3)
    for _ in range(2):
        results = json.loads(run("r1", pd.read_csv("r1.csv"), "--json", code=3))
        assert results["review"] | {"round": "r1"} == review
    assert [check for check in monitored(code=3)["r1"]["checks"] if check["status"] == "act"] == [
        check for check in review["checks"] if check["status"] == "act"
    ]
    assert "No blind review" not in text_of("awards/r1/report.pdf")
    assert "Blind readers agree" in call(*SEAL, code=2)
    call(*SEAL, "--reason", "The readers misread the task")
    assert re.search(
        "The readers misread the task.*Blind readers agree with [0-9]+ of the 120", text_of("awards/r1/report.pdf")
    )
    call("verify")


def test_the_answers_are_compared_with_the_new_decisions(tmp_path):
    assert imported(answered())["agreement"]["estimate"] > 0.95
    (tmp_path / "policy.toml").write_text(POLICY.replace("[merit.mark]", '[merit.mark]\nbetter = "lower"'))
    carried = json.loads(run("r1", pd.read_csv("r1.csv"), "--json", code=3))["review"]
    assert carried["agreement"]["estimate"] < 0.3
    assert carried["checks"] == imported(answered(), code=3)["checks"]


def test_an_act_stands_through_a_draft_that_changed_too_much_until_a_new_review():
    imported(answered(yes="No", no="Yes"), code=3)
    for seed in (2, 4):
        run("r1", people(600, seed), code=3)
    assert monitored(code=3)["r1"]["review_outdated"]
    assert "found in an earlier draft" in call(*SEAL, code=2)
    assert "No blind review" not in text_of("awards/r1/report.pdf")
    assert "changed too much" in call("review", "import", "reader.csv", code=2)
    call("review", "sample", "--out", "second.xlsx")
    imported(answered("second.xlsx"))
    call(*SEAL)
    assert "The answers that they replaced called for action." in text_of("awards/r1/report.pdf")


def test_a_good_review_does_not_vouch_for_other_applicants():
    imported(answered())
    run("r1", people(600, 2))
    found = monitored()["r1"]
    assert (found["review"], found["statuses"]["review_agreement"]) == (None, "watch")
    assert "The blind review was of an earlier draft" in text_of("awards/r1/report.pdf")


def test_an_act_stands_for_a_draft_that_was_run_again_without_its_review(monkeypatch):
    imported(answered(yes="No", no="Yes"), code=3)
    monkeypatch.setattr("scholarship_audit.workflows.round.with_review", lambda results, home: results)
    run("r1", pd.read_csv("r1.csv"))
    assert "found in an earlier draft" in call(*SEAL, code=2)


@pytest.mark.parametrize("seed", range(5))
def test_a_workbook_saved_again_is_not_a_second_reader(seed):
    rng, first = np.random.default_rng(seed), answered()
    first.to_excel("finished.xlsx", index=False)
    copy = first.replace({"Yes": "oui", "No": "non"}).sample(frac=1, random_state=seed)
    copy.iloc[: 20 * seed, -1] = ""
    copy.to_csv("copy.csv", sep=";", index=False)
    other = first.copy()
    row = rng.integers(len(other))
    other.iloc[row, -1] = "No" if other.iloc[row, -1] == "Yes" else "Yes"
    other.to_csv("other.csv", index=False)
    with pytest.raises(InputError) as refused:
        read_answers(rng.permutation(["finished.xlsx", "copy.csv", "other.csv"]).tolist())
    assert [problem.code for problem in refused.value.problems] == ["review_same_answers"]
    assert read_answers(["finished.xlsx", "other.csv"]).table.shape == (120, 2)


def test_readers_may_share_the_files_out():
    answered().head(60).to_csv("one.csv", index=False)
    answered().tail(60).to_csv("two.csv", index=False)
    review = json.loads(call("review", "import", "one.csv", "two.csv", "--json"))
    assert (review["readers"], review["files"], review["between_readers"]) == (2, 120, None)


def test_a_difference_that_only_the_pools_make_is_no_alarm_but_another_is(tmp_path):
    places = 'pool = "place"\nplaces = { town = 40, coast = 200 }'
    (tmp_path / "policy.toml").write_text(POLICY.replace("rate = 0.4", places))
    run("pooled", people(600, 1), code=3)
    call("review", "sample")
    sample = "awards/pooled/blind-review.xlsx"
    crossed = [check for check in imported(answered(sample))["checks"] if check["crossed"]]
    assert {check["status"] for check in crossed} == {"watch"}
    assert "pools" in {check["excuse"] for check in crossed}
    assert imported(answered(sample, yes="No", no="Yes"), code=3)["checks"][0]["status"] == "act"
