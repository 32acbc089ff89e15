"""Several answers in one cell, as a form writes ticked boxes: "Biology;Nursing". Imports nothing heavy."""

import re
from collections.abc import Collection, Iterable

from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.names import Listed, level_key, misspells, ticked_in, without_point
from scholarship_audit.tables.numbers import means_blank

_BETWEEN = re.compile(r"""[;,|/+&\n\r\t•·()\[\]"]|(?<!\w)'|'(?!\w)|\s(?:[-–—]|and|or|et|ou)\s""", re.IGNORECASE)


def as_listed(cell: str, listed: Listed, *, ticked: bool) -> str:
    """A cell with its boxes in the order that the policy lists them. `ticked` boxes may also be a line each."""
    text = " ".join(cell.split())
    if ticked and listed.find(text) is None:
        text = "; ".join(filter(None, map(str.strip, cell.splitlines())))
    found = listed.find(text)
    return without_point(text) if found is None or level_key(found) == level_key(text) else found


def unlisted_answers(text: str, condition: Condition) -> list[str]:
    """What a condition neither allows nor excludes in a cell: the whole of it, or else some of its ticked boxes."""
    listed = (*condition.allowed, *condition.excluded)
    keys = set(map(level_key, listed))
    if level_key(text) in keys:
        return []
    return [answer for answer in ticked_in(text, listed) if answer not in keys] if condition.ticked else [text]


def is_doubtful(cell: str, allowed: Collection[str]) -> bool:
    """Whether a value that is not allowed may be meant as one that is: misspelt, or among other answers."""
    return any(misspells(cell, value) for value in allowed) or holds_one_of(cell, allowed)


def holds_one_of(cell: str, values: Iterable[str]) -> bool:
    """Whether one of the values is among the cell's answers, but for a slip of the keyboard."""
    if means_blank(cell) or not _BETWEEN.search(cell):
        return False
    answers = _answers(cell)
    # A value may have a comma or an "and" of its own, and is then several answers in a row.
    for wanted in filter(None, map(_answers, values)):
        for start in range(len(answers) - len(wanted) + 1):
            pairs = zip(answers[start:], wanted, strict=False)
            if all(one == other or misspells(one, other) for one, other in pairs):
                return True
    return False


def _answers(text: str) -> list[str]:
    return [key for key in map(level_key, _BETWEEN.split(text)) if key]
