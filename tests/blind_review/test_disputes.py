"""A review gives its count, says whether that is good, and names the disputed files outside the reports."""

import pandas as pd
import pytest

from scholarship_audit.web.server import open_desk
from tests.cli.test_commands import answered, call, drafted, here, text_of  # noqa: F401
from tests.web.visiting import Visit

pytestmark = pytest.mark.usefixtures("here")


def imported(*frames, code=0):
    for number, frame in enumerate(frames):
        frame.to_csv(f"reader{number}.csv", index=False)
    return " ".join(call("review", "import", *(f"reader{n}.csv" for n in range(len(frames))), code=code).split())


def test_the_disputed_files_are_those_between_the_readers_line_and_the_rules(tmp_path):
    frame = answered(line=71)
    awards = pd.read_csv("awards/r1/awards.csv")
    marks = frame["Mark"].astype(float)
    between = sorted(marks[(marks > 71) & (marks < awards["score"][awards["awarded"] == 1].min())])
    said = imported(frame)
    assert len(between) > 2 and f"agree with {120 - len(between)} of the 120 decisions" in said
    assert "That level of agreement is good." in said
    ids = said.partition("Disputed, and not awarded: ")[2].split(", ")
    assert sorted(awards.set_index("id")["score"][ids]) == between

    with open_desk(tmp_path / "awards") as server:
        page = Visit(server).open("rounds/r1/review").page
    assert [link.text for link in page.select("#disputed a")] == ids
    call("report", "full", "--out", "today.pdf")
    report = text_of("today.pdf")
    assert f"{120 - len(between)} of the 120 decisions" in report and not [one for one in ids if one in report]


def test_poor_agreement_is_called_poor():
    said = imported(answered(yes="No", no="Yes"), code=3)
    assert "That is poor" in said and "good" not in said and "Disputed, and awarded:" in said


def test_an_even_split_is_a_dispute():
    first = answered()
    second = first.copy()
    second.iloc[:, -1] = first.iloc[:, -1].map({"Yes": "No", "No": "Yes"})
    assert "agree with 0 of the 120 decisions" in imported(first, second, code=3)
