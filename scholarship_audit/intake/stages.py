"""How far each applicant came, where a shortlist or an interview comes before the decision."""

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.standing import Decisions
from scholarship_audit.policy.model import Policy, Stage
from scholarship_audit.policy.names import misspells
from scholarship_audit.problems import Problem
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.numbers import NO, YES

NOT_KNOWN = -1
PASSED_ALL = 0
_TICKS = {"x", "✓", "✔", "☑"}


def read_stages(
    columns: Columns, policy: Policy, read: Decisions, active: Flags, *, current: bool, early: bool
) -> NDArray[np.int8]:
    """The number, from 1, of the stage at which each stopped; or PASSED_ALL. A history may have NOT_KNOWN.

    While it is `early`, a stage may not have been decided yet, for some or for all. They have then not stopped.
    """
    stopped = np.full(len(active), PASSED_ALL, dtype=np.int8)
    if not early and not all(columns.has(stage.column) for stage in policy.stages.values()):
        return stopped + np.int8(NOT_KNOWN)
    names = np.array(["", *policy.stages], dtype=object)
    for number, stage in enumerate(policy.stages.values(), 1):
        if not columns.has(stage.column):
            break
        reached = active & (stopped == PASSED_ALL)
        columns.flag_failed(stage.column, reached)
        passed = _passed(columns, stage, reached)
        columns.flag("stage_skipped", stage.column, active & passed & (stopped > 0), stage=names[stopped.clip(0)])
        if reached.any() and not (reached & passed).any():
            if early:
                break
            heading = columns.table.heading(stage.column)
            columns.problems.append(Problem("nobody_passed", columns.table.file, column=heading))
            return np.full(len(active), NOT_KNOWN, dtype=np.int8)
        stopped[reached & ~passed] = number
        # Where others are marked "No", a blank may be a file that was overlooked.
        blank = reached & ~passed & columns.blank(stage.column)
        if "" not in stage.failed and (reached & ~passed & ~blank).any():
            columns.flag("stage_blank", stage.column, blank & (current and not early))
            stopped[blank] = NOT_KNOWN
    if policy.applicants.decision and read.decision is not None:
        chosen = (read.decision == 1) | (False if read.alternate is None else read.alternate)
        rows = active & chosen & (stopped > 0)
        columns.flag("stage_skipped", policy.applicants.decision, rows, stage=names[stopped.clip(0)])
    return stopped.clip(PASSED_ALL) if early else stopped


def _passed(columns: Columns, stage: Stage, reached: Flags) -> Flags:
    """Without a list of `failed` values, any other value fails; unless it may be a slip for one that passes."""
    passing = stage.passed or _lone_tick(columns, stage) or tuple(sorted(YES))
    found = columns.meanings(stage.column, [passing, stage.failed, NO])
    unlisted = reached & (found == UNKNOWN) & ~columns.blank(stage.column)
    if stage.passed and not stage.failed:
        cells = columns.cells(stage.column)
        unlisted &= cells.where([any(_is_near(text, value) for value in passing) for text in cells.texts])
    columns.flag("unknown_stage_value", stage.column, unlisted, (*passing, *stage.failed))
    return np.asarray((found == 0) | unlisted)


def _lone_tick(columns: Columns, stage: Stage) -> tuple[str, ...]:
    """A column that holds one tick and nothing else marks those who passed. Beside anything else, an x may mean no."""
    marks = {text.strip().lower() for text in columns.cells(stage.column).texts} - {""}
    return tuple(marks) if len(marks) == 1 and marks <= _TICKS and not any(stage.failed) else ()


def _is_near(text: str, value: str) -> bool:
    return misspells(text, value) or (text.lower() in YES and value.lower() in YES)
