"""The funds of one table of applicants, and what a committee chose to give from them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from scholarship_audit.errors import refusal
from scholarship_audit.intake.attached import AttachedTables, missing_columns, named_frame
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.fund_choices import needed_headings, open_choices, read_choices
from scholarship_audit.intake.fund_corrections import as_meant
from scholarship_audit.intake.fund_sheet import read_funds
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.model import Column, Policy
from scholarship_audit.problems import Problem
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.table import TableSource, read_table


@dataclass(frozen=True)
class Funding:
    """`columns` says how to read each of the applicants' that a fund asks about. See `Cohort` for the first two."""

    funds: tuple[FundTerms, ...] = ()
    choices: pd.DataFrame | None = None
    columns: dict[str, Column] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()


def open_fund_files(funds: TableSource | None, awards: TableSource | None, policy: Policy) -> AttachedTables:
    """Raises InputError for a file that cannot be opened, or that the policy has no use for."""
    files = AttachedTables()
    if (settings := policy.funds) is None:
        if funds is not None or awards is not None:
            raise refusal("funds_unused")
        return files
    if funds is not None:
        table = read_table(funds, settings.headings, settings.sheet, other_names=policy.headings)
        files = replace(files, funds=as_meant(named_frame(table, "funds"), settings))
    if awards is not None:
        files = replace(files, choices=open_choices(awards, policy, settings))
    return files


def read_funding(applicants: Columns, policy: Policy, files: AttachedTables, among: Flags, *, current: bool) -> Funding:
    """A history needs no funds, and without them is audited as one award."""
    settings = policy.funds
    if settings is None:
        return Funding()
    if files.funds is None:
        is_needed = (current and not files.early) or files.choices is not None
        return Funding(problems=(Problem("funds_needed"),) if is_needed else ())
    problems = missing_columns(files.funds, settings.headings)
    if not current:
        problems += missing_columns(applicants.table, [name for name in settings.columns if name not in policy.columns])
    if problems or not len(files.funds):
        return Funding(problems=tuple(problems or [Problem("no_funds", files.funds.file)]))
    sheet = Columns(files.funds, policy.file.decimal)
    read = read_funds(sheet, applicants, policy, settings, among)
    problems = sheet.problems_by_row
    by_committee = not current or policy.decided_by == "committee"
    choices = None
    if files.choices is None:
        problems += [Problem("choices_needed")] if current and by_committee else []
    elif not by_committee:
        problems.append(Problem("choices_unused", files.choices.file))
    elif missing := missing_columns(files.choices, needed_headings(policy, settings)):
        problems += missing
    elif not len(files.choices):
        problems.append(Problem("no_choices", files.choices.file))
    else:
        listed = Columns(files.choices, policy.file.decimal)
        choices = read_choices(listed, applicants, policy, settings, read.funds)
        problems += listed.problems_by_row
    columns = read.columns
    if aid := settings.outside_aid:
        columns = columns | {aid: Column(range=settings.ranges.get(aid))}
    return Funding(funds=read.funds, choices=choices, columns=columns, problems=tuple(problems))


def guard_funds(columns: Columns, policy: Policy, funding: Funding, values: dict[str, object], in_play: Flags) -> None:
    """Flag outside aid below zero, and a committee's choice of somebody who is out of the competition."""
    if policy.funds and (aid := policy.funds.outside_aid) and aid in values:
        columns.flag("not_a_sum", aid, in_play & (np.asarray(values[aid], dtype=float) < 0))
    if funding.choices is not None:
        chosen = np.isin(np.arange(len(in_play)), funding.choices["file"])
        columns.flag("choice_out_of_play", policy.applicants.id or "id", chosen & ~in_play)
