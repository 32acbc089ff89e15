"""The columns that a policy names, and which of them a history or a round's file must have."""

from dataclasses import dataclass, replace
from typing import Literal

from scholarship_audit.intake.attached import AttachedTables, missing_columns
from scholarship_audit.policy.model import Column, Merit, Policy
from scholarship_audit.problems import Problem
from scholarship_audit.tables.choice import Sought
from scholarship_audit.tables.table import Table

FileKind = Literal["history", "applicants"]


@dataclass(frozen=True)
class Field:
    """`role` is the policy's section, or its key under [applicants] or [budget]."""

    name: str
    role: str
    required: bool


def has_decisions(policy: Policy, kind: FileKind) -> bool:
    """Whether a column of the file holds them. A committee's awards from many funds have a file of their own."""
    return kind == "history" or (policy.decided_by == "committee" and policy.funds is None)


def fields_of(policy: Policy, kind: FileKind) -> list[Field]:
    who = policy.applicants
    current = kind == "applicants"
    reviewed = [name for name, merit in policy.merit.items() if merit.is_reviewed]
    named: list[tuple[str | None, str, bool]] = [
        (who.id, "id", current),
        (who.decision, "decision", has_decisions(policy, kind)),
        # Without it, somebody who withdrew could win.
        (who.status, "status", current),
        *((name, "group", True) for name in policy.groups),
    ]
    for role in ("merit", "context", "screen", "undecided"):
        for name, column in getattr(policy, role).items():
            named += _criterion(name, role, column, current=current)
    named += [
        *((name, "eligibility", current and name not in reviewed) for name in policy.eligibility),
        *((stage.column, "stage", True) for stage in policy.stages.values()),
        *((name, "fund", current and name not in reviewed) for name in (policy.funds.columns if policy.funds else ())),
        (policy.budget.pool, "pool", current),
        (policy.budget.amount_column, "amount", current),
        (policy.outcome.column if policy.outcome else None, "outcome", False),
        (who.round, "round", False),
        (who.person, "person", False),
        *((name, "name", False) for name in who.names),
        (who.email, "email", False),
        (who.language, "language", False),
    ]
    # A history is nothing without its decisions.
    spared = set() if current else set(policy.file.lacking) - {who.decision}
    return [Field(name, role, required and name not in spared) for name, role, required in named if name]


def _criterion(name: str, role: str, column: Column, *, current: bool) -> list[tuple[str | None, str, bool]]:
    """A column that describes applicants, and those that it is made from."""
    if not isinstance(column, Merit):
        return [(name, role, True)]
    return [
        (name, role, not column.is_reviewed),
        *((reader, "reader", current) for reader in column.readers),
        (column.within, "panel", not column.scored and (current or not column.readers)),
    ]


def sought_in(policy: Policy, *kinds: FileKind) -> Sought:
    """The columns to look for in a file of any of these kinds."""
    required = ({field.name for field in fields_of(policy, kind) if field.required} for kind in kinds)
    wanted = {field.name for field in fields_of(policy, kinds[0])}
    return Sought(wanted=wanted, needed=set.intersection(*required), other_names=policy.headings)


def under_headings(table: Table, policy: Policy) -> Table:
    """The table, in which each of the policy's columns also goes by its other names."""
    return table if table.other_names == policy.headings else replace(table, other_names=policy.headings)


def heading_problems(table: Table, policy: Policy, kind: FileKind, files: AttachedTables) -> list[Problem]:
    """The columns that a table lacks or has twice, and whether it has any rows."""
    fields = fields_of(policy, kind)
    spared = {"decision": files.choices is not None, "stage": files.early}
    required = {field.name for field in fields if field.required and not spared.get(field.role)}
    problems = []
    for name, merit in policy.merit.items():
        # Past years may have had fewer readers, or have kept only their mean.
        names = (name, *merit.readers)
        may_lack = name in policy.file.lacking or bool(merit.readers and set(merit.readers) <= set(policy.file.lacking))
        if not may_lack and not any(map(table.places, names)):
            required.update(merit.readers)
            if merit.scored and kind == "history" and files.scores is None:
                problems.append(Problem("history_scores_needed", table.file, value=name))
    named = dict.fromkeys(field.name for field in fields)
    problems += missing_columns(table, named, optional=named.keys() - required)
    if not table.columns:
        found = ", ".join(table.unread)
        return [Problem("no_header", table.file, value=found, details={"names": sorted(required)[:3]}), *problems]
    return problems if len(table) or table.problems else [*problems, Problem("no_rows", table.file)]
