"""A problem in words, for the terminal, the page and the PDF alike."""

from typing import Any

from scholarship_audit.problems import Problem
from scholarship_audit.wording import (
    casework_problems,
    desk_problems,
    file_problems,
    fund_problems,
    govern_problems,
    policy_problems,
    record_problems,
    round_problems,
    score_problems,
    stationery_problems,
    stress_problems,
)
from scholarship_audit.wording.words import Words

MESSAGES = file_problems.MESSAGES | policy_problems.MESSAGES | round_problems.MESSAGES | record_problems.MESSAGES
MESSAGES |= govern_problems.MESSAGES | stress_problems.MESSAGES | desk_problems.MESSAGES | casework_problems.MESSAGES
MESSAGES |= score_problems.MESSAGES | fund_problems.MESSAGES | stationery_problems.MESSAGES
LONGEST_VALUE = 80


def describe(problem: Problem, language: str) -> str:
    """Where the problem is, what it is and what to do."""
    words = Words(language)
    place = [
        problem.file,
        problem.row and words.say("row {row}", row=problem.row),
        problem.column and words.say("column “{column}”", column=_shown(problem.column)),
    ]
    where = ", ".join(part for part in place if part)
    what = advice(problem, language)
    return words.say("{where}: {what}", where=where, what=what) if where else what


def advice(problem: Problem, language: str) -> str:
    """What the problem is and what to do, for a page that shows its place apart."""
    words = Words(language)
    text = words.say(MESSAGES[problem.code], **fields_of(problem))
    if problem.suggestion:
        text += " " + words.say("Did you mean “{name}”?", name=_shown(problem.suggestion))
    return text


def fields_of(problem: Problem) -> dict[str, Any]:
    """What a problem's message may name."""
    return {"file": problem.file, "column": problem.column, "value": _shown(problem.value or ""), **problem.details}


def _shown(text: str) -> str:
    """A cell's text, short, on one line, and without control characters that a terminal would obey."""
    text = "".join(character if character.isprintable() else " " for character in text[: LONGEST_VALUE + 1])
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"
