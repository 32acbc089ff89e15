"""Who was in the competition, and what was decided for them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.policy.model import Applicants, Outcome
from scholarship_audit.problems import Problem
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.numbers import NO, YES

STANDINGS = ("active", "withdrawn", "ineligible", "ignored")
ACTIVE, WITHDRAWN, INELIGIBLE, IGNORED = range(4)
_WITHDRAWN, _INELIGIBLE, _IGNORED, _ALTERNATE, _AWARDED, _REFUSED = range(6)
_SHOWN = ("1", "0", "yes", "no", "oui", "non", "true", "false")


@dataclass(frozen=True)
class Decisions:
    standing: NDArray[np.intp]
    decision: NDArray[np.int8] | None = None
    alternate: Flags | None = None


def read_decisions(columns: Columns, who: Applicants, *, decided: bool) -> Decisions:
    """Standing by the status and decision columns. A file that is not `decided` yet may hold anything in the second."""
    standing = np.full(len(columns.table), ACTIVE, dtype=np.intp)
    if who.status and columns.has(who.status):
        # One column may serve as both status and decision.
        outcomes = (*who.awarded, *who.refused, *who.alternate, *who.ignored)
        found = columns.meanings(who.status, [who.withdrawn, who.ineligible, who.active, outcomes])
        unknown = (found == UNKNOWN) & ~columns.blank(who.status)
        if columns.table.places(who.status) != columns.table.places(who.decision or "") or not decided:
            columns.flag("unknown_status", who.status, unknown, (*who.active, *who.withdrawn, *who.ineligible))
        standing[found == _WITHDRAWN] = WITHDRAWN
        standing[found == _INELIGIBLE] = INELIGIBLE
    if not who.decision or not (decided or columns.has(who.decision)):
        return Decisions(standing)
    lists = [who.withdrawn, who.ineligible, who.ignored, who.alternate, who.awarded, who.refused]
    found = _with_answers(columns, who.decision, lists)
    active = standing == ACTIVE
    if decided or (not who.status and (who.withdrawn or who.ineligible)):
        columns.flag_failed(who.decision, active)
    standing[active & (found == _WITHDRAWN)] = WITHDRAWN
    standing[active & (found == _INELIGIBLE)] = INELIGIBLE
    if not decided:
        return Decisions(standing)
    near = [value for values in lists for value in values] + list(() if who.awarded else _SHOWN)
    columns.flag("unknown_decision", who.decision, active & (found == UNKNOWN) & ~columns.blank(who.decision), near)
    standing[active & (found == _IGNORED)] = IGNORED
    decision = np.select([found == _AWARDED, (found == _REFUSED) | (found == _ALTERNATE)], [1, 0], -1).astype(np.int8)
    return Decisions(standing, decision, found == _ALTERNATE if who.alternate else None)


def blanks_for_refusals(columns: Columns, name: str, decision: NDArray[np.int8], undecided: Flags) -> None:
    """A list that only marks its winners would read as a history in which everybody won."""
    if columns.has(name) and (undecided & columns.blank(name)).any() and (decision == 1).any() and 0 not in decision:
        columns.problems.append(Problem("blank_refusals", columns.table.file, column=columns.table.heading(name)))


def read_outcome(columns: Columns, outcome: Outcome, among: Flags) -> NDArray[np.int8]:
    found = _with_answers(columns, outcome.column, [outcome.unknown, outcome.success, outcome.failure])
    unknown = among & (found == UNKNOWN) & ~columns.blank(outcome.column)
    columns.flag("unknown_outcome", outcome.column, unknown, (*outcome.success, *outcome.failure))
    return np.select([found == 1, found == 2], [1, 0], -1).astype(np.int8)


def _with_answers(columns: Columns, name: str, lists: list[tuple[str, ...]]) -> NDArray[np.intp]:
    """Meanings, where the last two lists are the good and the bad answer: yes and no, unless the policy has its own.

    A policy that lists only `awarded = [0]` has turned the usual answers round, so it gets none of them.
    """
    good, bad = lists[-2:]
    usual = not NO.intersection(map(str.lower, good)) and not YES.intersection(map(str.lower, bad))
    lists = [*lists[:-2], good or tuple(YES if usual else ()), bad or tuple(NO if usual else ())]
    return columns.meanings(name, lists)
