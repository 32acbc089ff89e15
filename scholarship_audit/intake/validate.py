"""One table, read under a policy. Levels are still spelt as the file has them, and rows are in its order."""

from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.budget_columns import read_amounts, read_pools
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.columns import UNKNOWN, Columns, Mask
from scholarship_audit.intake.conditions import failing, guard_choices, question_commas, question_failures, read_answers
from scholarship_audit.intake.criteria import if_apart, read_levels, read_values, readers_of
from scholarship_audit.intake.fields import FileKind, fields_of, heading_problems
from scholarship_audit.intake.identity import read_identity, require_one_each
from scholarship_audit.intake.out_of import marked_out_of
from scholarship_audit.intake.scales import convert_scales
from scholarship_audit.intake.standing import (
    ACTIVE,
    IGNORED,
    INELIGIBLE,
    STANDINGS,
    Decisions,
    blanks_for_refusals,
    read_decisions,
    read_outcome,
)
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.policy.names import is_not_stated
from scholarship_audit.problems import Code, Problem
from scholarship_audit.results.inputs import Source
from scholarship_audit.tables import limits
from scholarship_audit.tables.table import Table


def validate(table: Table, policy: Policy, kind: FileKind) -> tuple[Cohort, list[Problem]]:
    columns = Columns(table, policy.file.decimal)
    who = policy.applicants
    current = kind == "applicants"
    read = read_decisions(columns, who, decided=not current or policy.decided_by == "committee")
    standing = read.standing
    stated = standing.copy()
    conversions = [] if current else convert_scales(columns, policy, standing == ACTIVE)
    values = _apply_conditions(columns, policy, read, current)
    facts: dict[str, Any] = {"row": table.rows, **read_identity(columns, who, unique=current)}
    if current and policy.eligibility:
        facts["fails_condition"] = standing != stated
    if who.decision and read.decision is not None:
        undecided = (standing == ACTIVE) & (read.decision == -1)
        if current:
            columns.flag("blank_decision", who.decision, undecided)
        else:
            blanks_for_refusals(columns, who.decision, read.decision, undecided)
            standing[undecided & ~columns.faulty(who.decision)] = IGNORED
        facts["decision"] = read.decision
    if read.alternate is not None:
        facts["alternate"] = read.alternate
    active = standing == ACTIVE
    values = {
        name: values[name]
        if name in values
        else read_values(columns, name, column, active, if_apart(policy, name, current=current))
        for name, column in policy.columns.items()
    } | values
    if current:
        if who.person and "person" in facts:
            require_one_each(columns, who.person, facts["person"], active)
        for name, merit in policy.merit.items():
            _require_score(columns, policy, name, merit, values[name], active)
    if policy.outcome and columns.has(policy.outcome.column):
        facts["outcome"] = read_outcome(columns, policy.outcome, active)
    if policy.budget.pool and columns.has(policy.budget.pool):
        facts["pool"] = read_pools(columns, policy, policy.budget.pool, active, current=current)
    if policy.budget.amount_column and columns.has(policy.budget.amount_column):
        could_win = active if read.decision is None else active & (read.decision == 1)
        facts["amount"] = read_amounts(columns, policy.budget, active & current, could_win & current, facts.get("pool"))
    _flag_failed_cells(columns, policy, kind, active)
    facts["standing"] = pd.Categorical.from_codes(standing, pd.Index(STANDINGS))
    groups = {name: _groups(columns, policy, name) for name in policy.groups}
    reviews = {name: np.column_stack(scores) for name, scores in columns.reviews.items()}
    frames = [pd.DataFrame(data, index=pd.RangeIndex(len(table)), copy=False) for data in (values, groups, facts)]
    cohort = Cohort(
        values=frames[0],
        groups=frames[1],
        facts=frames[2],
        sources=tuple(Source(role=kind, file=part.file, sha256=part.sha256, rows=len(part)) for part in table.parts),
        strays=tuple(sorted(columns.strays, key=lambda stray: stray.row)),
        reviews=reviews if current else {},
        conversions=tuple(conversions),
        out_of=tuple(marked_out_of(columns, policy)),
    )
    of_headings = [problem for part in table.parts for problem in heading_problems(part, policy, kind)]
    return cohort, of_headings + _in_order(columns.problems, table)


def _in_order(problems: list[Problem], table: Table) -> list[Problem]:
    """By sheet, then by row."""
    sheets: dict[str | None, int] = {part.file: place for place, part in enumerate(table.parts)}
    return sorted(problems, key=lambda one: (one.code == "and_more", sheets.get(one.file, 0), one.row or 0))


def _flag_failed_cells(columns: Columns, policy: Policy, kind: FileKind, active: Mask) -> None:
    """A cell whose formula failed has been read as blank. It is a problem wherever its value would have been used."""
    in_every_row = {"status", "group"}
    passed_over = {"decision"}  # read_decisions has seen to it
    if kind == "history":
        passed_over |= {"id", "name", "email", "language", "amount"}
    else:
        in_every_row |= {"id", "name", "email"}
    for field in fields_of(policy, kind):
        if field.role not in passed_over:
            columns.flag_failed(field.name, columns.everyone if field.role in in_every_row else active)


def _apply_conditions(columns: Columns, policy: Policy, read: Decisions, current: bool) -> dict[str, Any]:
    """Mark who fails a condition. A value at fault fails none: a slip of the pen must not rule somebody out."""
    standing = read.standing
    active = standing == ACTIVE
    values = {}
    for name, condition in policy.eligibility.items():
        column = policy.columns.get(name) or Column(kind="category" if condition.allowed else "number")
        column = column.model_copy(update={"range": condition.range or column.range})
        values[name] = read_values(columns, name, column, active, if_apart(policy, name, current=current))
        if condition.allowed and column.is_category and len(values[name].categories):
            values[name] = read_answers(columns, name, condition)
        fails = active & failing(condition, values[name])
        if condition.allowed:
            question_failures(columns, name, condition, fails, current=current)
        if condition.ticked:
            question_commas(columns, name, condition, active & ~fails)
        if current:
            guard_choices(columns, next(iter(readers_of(columns, column)), name), read, fails)
        standing[fails] = INELIGIBLE
    for name, condition in policy.eligibility.items() if current else ():
        if "" not in condition.allowed:
            blank = (standing == ACTIVE) & pd.isna(values[name])
            _flag_blank(columns, "blank_condition", name, policy.columns.get(name) or Column(), blank)
    return values


def _flag_blank(columns: Columns, code: Code, name: str, column: Column, blank: Mask) -> None:
    readers = readers_of(columns, column)
    for reader in readers:
        blank = blank & ~columns.faulty(reader)
    columns.flag("no_reader" if readers else code, readers[0] if readers else name, blank)


def _require_score(columns: Columns, policy: Policy, name: str, merit: Merit, values: Any, active: Mask) -> None:
    """Everybody in the competition must get a score: nobody is ranked last for want of one."""
    _flag_blank(columns, "blank_merit", name, merit, active & pd.isna(values))
    if points := policy.level_points(name):
        columns.flag("no_points", name, active & (columns.meanings(name, [points]) == UNKNOWN), points)
    if merit.transform == "log" and not (merit.better == "lower" and merit.cap is not None):
        columns.flag("not_positive", next(iter(readers_of(columns, merit)), name), active & (values <= 0))


def _groups(columns: Columns, policy: Policy, name: str) -> pd.Categorical:
    """Each row's group. It is missing where not stated, unless `members` has a group for those words."""
    members = policy.groups[name].members
    if not members or not columns.has(name):
        groups = read_levels(columns, name, "too_many_groups", limits.GROUPS)
        stated = [group for group in groups.categories if not is_not_stated(group)]
        return groups.set_categories(pd.Index(stated, dtype=str))
    groups = columns.named(name, members)
    cells = columns.cells(name)
    listed = [value for values in members.values() for value in values]
    columns.flag("unknown_group", name, groups.isna() & ~cells.where(list(map(is_not_stated, cells.texts))), listed)
    return groups
