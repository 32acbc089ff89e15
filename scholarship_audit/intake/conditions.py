"""Who fails a condition of eligibility, and which of those failures must be put to a person first."""

import re
from itertools import product, starmap
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.standing import Decisions
from scholarship_audit.intake.ticked import as_listed, holds_one_of, unlisted_answers
from scholarship_audit.policy.model import Condition
from scholarship_audit.policy.names import Listed, misspells
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.cells import lines_of

# A formula's own text, as a program that does not calculate exports it.
_FORMULA = re.compile(r"=\S*[(!]|=\$?[A-Z]+\$?\d")
_SURE_SEPARATOR = re.compile(r"[;|]|[^\d],\S")


def failing(condition: Condition, values: Any) -> Flags:
    """The rows whose value fails the condition. A blank fails none."""
    codes, distinct = pd.factorize(values)
    # A blank has the code -1, which picks the last.
    fails: Flags = np.array([*(not condition.admits(value) for value in distinct.tolist()), False])[codes]
    return fails


def read_answers(columns: Columns, name: str, condition: Condition) -> pd.Categorical:
    """A condition's column, with each cell as the condition is to judge it, now and in a replay."""
    return columns.levels(name, _answers(columns, name, condition))


def question_failures(columns: Columns, name: str, condition: Condition, fails: Flags, *, current: bool) -> None:
    """Flag the values that fail a list of allowed ones, but may not be meant to. `excluded` is the answer."""
    cells = columns.cells(name)
    unlisted = [unlisted_answers(text, condition) for text in _answers(columns, name, condition)]
    fails = fails & cells.where(list(map(bool, unlisted)))
    # Not their texts, which have lost the line breaks between answers.
    wholes = unlisted if condition.ticked else [[str(cell)] for cell in cells.distinct]
    several = [any(holds_one_of(answer, condition.allowed) for answer in answers) for answers in wholes]
    columns.flag("answers_unclear" if condition.ticked else "several_answers", name, fails & cells.where(several))
    columns.flag("uncalculated", name, fails & cells.where([bool(_FORMULA.match(text)) for text in cells.texts]))
    if condition.excluded:
        columns.flag("doubtful_condition", name, fails, condition.allowed)
    elif current:
        misspelt = [any(starmap(misspells, product(answers, condition.allowed))) for answers in unlisted]
        columns.flag("doubtful_condition", name, fails & cells.where(misspelt), condition.allowed)


def question_commas(columns: Columns, name: str, condition: Condition, admitted: Flags) -> None:
    """Where other cells have semicolons between their boxes, "Arts, Media and Design" is one answer, and not "Arts"."""
    cells = columns.cells(name)
    if any(_SURE_SEPARATOR.search(text) for text in cells.texts):
        listed = Listed(condition.allowed)
        split = [", " in text and not _SURE_SEPARATOR.search(text.strip(";")) for text in cells.texts]
        unlisted = [listed.find(text) is None for text in cells.texts]
        columns.flag("answers_unclear", name, admitted & cells.where(split) & cells.where(unlisted))


def _answers(columns: Columns, name: str, condition: Condition) -> list[str]:
    listed = Listed((*condition.allowed, *condition.excluded))
    return [as_listed(lines_of(cell), listed, ticked=bool(condition.ticked)) for cell in columns.cells(name).distinct]


def guard_choices(columns: Columns, name: str, decisions: Decisions, fails: Flags) -> None:
    """Flag a committee's winners and alternates who fail a condition: the rule must not overrule people unasked."""
    if decisions.decision is not None:
        columns.flag("awarded_but_ineligible", name, fails & (decisions.decision == 1))
    if decisions.alternate is not None:
        columns.flag("alternate_but_ineligible", name, fails & decisions.alternate)
