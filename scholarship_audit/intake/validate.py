"""One table, read under a policy. Levels are still spelt as the file has them, and rows are in its order."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.attached import AttachedTables
from scholarship_audit.intake.budget_columns import read_amounts, read_pools
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.conditions import failing, guard_choices, question_commas, question_failures, read_answers
from scholarship_audit.intake.criteria import read_levels, read_values
from scholarship_audit.intake.fields import FileKind, fields_of, has_decisions, heading_problems
from scholarship_audit.intake.fund_choices import as_decisions, money_given
from scholarship_audit.intake.funding import guard_funds, read_funding
from scholarship_audit.intake.identity import read_identity, require_one_each
from scholarship_audit.intake.out_of import marked_out_of
from scholarship_audit.intake.reviewed import Reviewing
from scholarship_audit.intake.scales import convert_scales
from scholarship_audit.intake.stages import read_stages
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
from scholarship_audit.policy.funds import GENERAL, under_rule
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.policy.names import is_not_stated
from scholarship_audit.problems import Code, Problem
from scholarship_audit.results.inputs import Source
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables import limits
from scholarship_audit.tables.table import Table


def validate(table: Table, policy: Policy, kind: FileKind, files: AttachedTables) -> tuple[Cohort, list[Problem]]:
    """What can be read of the table and its attached files, and every problem in them."""
    columns = Columns(table, policy.file.decimal)
    who = policy.applicants
    current = kind == "applicants"
    decided = has_decisions(policy, kind) and files.choices is None
    read = read_decisions(columns, who, decided=decided)
    conversions = [] if current else convert_scales(columns, policy, read.standing == ACTIVE)
    funding = read_funding(columns, policy, files, read.standing == ACTIVE, current=current)
    if funding.choices is not None:
        read = as_decisions(funding.choices, read)
    standing = read.standing
    stated = standing.copy()
    reviewing = Reviewing(columns, policy, files, current=current)
    values = _apply_conditions(reviewing, read)
    facts: dict[str, Any] = {"row": table.rows, **read_identity(columns, who, unique=current)}
    if current and policy.eligibility:
        facts["fails_condition"] = standing != stated
    stopped = np.zeros(len(table), dtype=bool)
    if policy.stages:
        facts["stopped_at"] = read_stages(columns, policy, read, standing == ACTIVE, current=current, early=files.early)
        stopped = facts["stopped_at"] > 0
    if funding.choices is not None:
        facts |= {"decision": read.decision, "amount": money_given(funding.choices, len(table))}
    elif who.decision and read.decision is not None:
        read.decision[stopped & columns.blank(who.decision)] = 0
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
    described = policy.columns | {name: own for name, own in funding.columns.items() if name not in policy.columns}
    values = {
        name: values[name] if name in values else read_values(reviewing, name, column, active)
        for name, column in described.items()
    } | values
    if current:
        if who.person and "person" in facts:
            require_one_each(columns, who.person, facts["person"], active)
        # What is only scored after a stage is blank for those who stopped there; and early on, for anybody.
        ranked = active & (facts.get("stopped_at", 0) == 0) & (not files.early)
        for name in policy.eligibility:
            among = ranked if name in policy.merit else active
            _require_answers(reviewing, name, values[name], among, ruled_out=standing != stated)
        # A blank that only some funds' rules count fails those funds, and stops nothing.
        general = under_rule(policy, GENERAL).merit
        for name, merit in policy.merit.items():
            needed = ranked if name in general else ranked & ~pd.isna(values[name])
            _require_score(reviewing, name, merit, values[name], active, needed)
        guard_funds(columns, policy, funding, values, ranked)
    if policy.outcome and columns.has(policy.outcome.column):
        facts["outcome"] = read_outcome(columns, policy.outcome, active)
    if policy.budget.pool and columns.has(policy.budget.pool):
        facts["pool"] = read_pools(columns, policy, policy.budget.pool, active, current=current)
    if policy.budget.amount_column and columns.has(policy.budget.amount_column):
        could_win = active & ~stopped if read.decision is None else active & (read.decision == 1)
        facts["amount"] = read_amounts(columns, policy.budget, active & current, could_win & current, facts.get("pool"))
    _flag_failed_cells(columns, policy, kind, active)
    facts["standing"] = pd.Categorical.from_codes(standing, pd.Index(STANDINGS))
    groups = {name: _groups(columns, policy, name) for name in policy.groups}
    given = [*((kind, part) for part in table.parts), *files.tables.items()]
    frame = partial(pd.DataFrame, index=pd.RangeIndex(len(table)), copy=False)
    cohort = Cohort(
        values=frame(values),
        groups=frame(groups),
        facts=frame(facts),
        sources=tuple(Source(role=role, file=one.file, sha256=one.sha256, rows=len(one)) for role, one in given),
        funds=funding.funds,
        choices=funding.choices,
        strays=tuple(sorted(columns.strays, key=lambda stray: stray.row)),
        reviews=reviewing.reviews,
        conversions=tuple(conversions),
        out_of=tuple(marked_out_of(columns, policy)),
        from_workbook=bool(table.parts[0].sheets),
    )
    of_headings = [one for part in table.parts for one in heading_problems(part, policy, kind, files)]
    return cohort, [*of_headings, *reviewing.problems, *funding.problems, *columns.problems_by_row]


def _flag_failed_cells(columns: Columns, policy: Policy, kind: FileKind, active: Flags) -> None:
    """A cell whose formula failed has been read as blank. It is a problem wherever its value would have been used."""
    in_every_row = {"status", "group"}
    passed_over = {"decision", "stage"}  # seen to as they were read
    if kind == "history":
        passed_over |= {"id", "name", "email", "language", "amount"}
    else:
        in_every_row |= {"id", "name", "email"}
    for field in fields_of(policy, kind):
        if field.role not in passed_over:
            columns.flag_failed(field.name, columns.everyone if field.role in in_every_row else active)


def _apply_conditions(reviewing: Reviewing, read: Decisions) -> dict[str, Any]:
    """Mark who fails a condition. A value at fault fails none: a slip of the pen must not rule somebody out."""
    columns = reviewing.columns
    policy = reviewing.policy
    current = reviewing.current
    standing = read.standing
    active = standing == ACTIVE
    values = {}
    for name, condition in policy.eligibility.items():
        column = policy.columns.get(name) or Column(kind="category" if condition.allowed else "number")
        if not (isinstance(column, Merit) and column.within):
            column = column.model_copy(update={"range": condition.range or column.range})
        values[name] = read_values(reviewing, name, column, active)
        if condition.allowed and column.is_category and len(values[name].categories):
            values[name] = read_answers(columns, name, condition)
        fails = active & failing(condition, values[name])
        if condition.allowed:
            question_failures(columns, name, condition, fails, current=current)
        if condition.ticked:
            question_commas(columns, name, condition, active & ~fails)
        if current:
            guard_choices(columns, reviewing.place_of(name, column), read, fails)
        standing[fails] = INELIGIBLE
    return values


def _require_answers(reviewing: Reviewing, name: str, values: Any, among: Flags, ruled_out: Flags) -> None:
    """Nobody meets a condition on a blank, or fails one on fewer reviews than it takes to be ranked."""
    condition = reviewing.policy.eligibility[name]
    if "" not in condition.allowed:
        _flag_blank(reviewing, "blank_condition", name, among & pd.isna(values))
    if merit := reviewing.policy.merit.get(name):
        reviewing.require_enough(name, merit, ruled_out & failing(condition, values))


def _flag_blank(reviewing: Reviewing, code: Code, name: str, blank: Flags) -> None:
    merit = reviewing.policy.merit.get(name)
    if merit and reviewing.has(merit):
        reviewing.require_enough(name, merit, blank)
    else:
        reviewing.columns.flag(code, name, blank)


def _require_score(reviewing: Reviewing, name: str, merit: Merit, values: Any, active: Flags, ranked: Flags) -> None:
    """Everybody who is `ranked` must get a score: nobody comes last for want of one."""
    columns = reviewing.columns
    _flag_blank(reviewing, "blank_merit", name, ranked & pd.isna(values))
    reviewing.require_enough(name, merit, ranked)
    policy = reviewing.policy
    for points in filter(None, (under_rule(policy, rule).level_points(name) for rule in (GENERAL, *policy.rules))):
        unknown = columns.meanings(name, [points]) == UNKNOWN
        columns.flag("no_points", name, unknown & (ranked | (active & ~columns.blank(name))), points)
    if merit.transform == "log" and not (merit.better == "lower" and merit.cap is not None):
        columns.flag("not_positive", reviewing.place_of(name, merit), active & (values <= 0))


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
