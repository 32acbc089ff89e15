"""The scores before the committee meets, when there are no decisions yet, and perhaps no list of applicants."""

from dataclasses import replace

import numpy as np
import pandas as pd

from scholarship_audit.errors import InputError, in_language, refusal
from scholarship_audit.intake.attached import missing_columns
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.read import accepted, applicant_tables, examine
from scholarship_audit.intake.score_files import file_column, open_score_files
from scholarship_audit.intake.swaps import refuse_swaps
from scholarship_audit.policy.model import Applicants, Budget, File, Policy, RuleSettings
from scholarship_audit.problems import Problem
from scholarship_audit.tables.table import Table, TableSource


def read_scores(
    scores: TableSource, applicants: TableSource | None, conflicts: TableSource | None, policy: Policy
) -> tuple[Cohort, Policy]:
    """The files that were read, and as much of the policy as applies to them. A file may still lack reviews.

    Where each reader has a column, `scores` is the applicants' file itself.
    """
    with in_language(policy.language):
        if not any(merit.is_reviewed for merit in policy.merit.values()):
            raise refusal("no_readers")
        if not policy.rubric:
            applicants = scores
        files = replace(open_score_files(scores if policy.rubric else None, conflicts, policy), early=True)
        if applicants is not None:
            policy = _before_decisions(policy)
            tables = applicant_tables(applicants, policy)
            refuse_swaps(tables[0], "applicants", files, policy)
        else:
            refuse_swaps(None, "applicants", files, policy)
            policy = _of_scores_alone(policy)
            tables = [] if files.scores is None else [_files_in(files.scores, policy)]
        cohort = accepted([examine(tables, policy, "applicants", [files])], policy)[0]
    if applicants is None:
        cohort = replace(cohort, sources=cohort.sources[1:])
    return cohort, policy


def _before_decisions(policy: Policy) -> Policy:
    """The decisions need not have been filled in."""
    return policy.model_copy(update={"decided_by": "rule"})


def _of_scores_alone(policy: Policy) -> Policy:
    """Without the applicants, only their groups and the scored criteria are known."""
    merit = {name: own for name, own in policy.merit.items() if own.scored}
    budget = policy.budget
    is_whole = len(merit) == len(policy.merit) and not (
        budget.pool or budget.amount_column or policy.eligibility or policy.funds
    )
    known = {
        "applicants": Applicants(id=file_column(policy)),
        "file": File(decimal=policy.file.decimal),
        "merit": merit,
        "budget": budget if is_whole else Budget(currency=budget.currency),
        "rule": policy.rule if is_whole else RuleSettings(),
        "outcome": None,
        "funds": None,
        "rules": {},
    }
    unknown: dict[str, object] = {section: {} for section in ("context", "screen", "eligibility", "stages")}
    return _before_decisions(policy).model_copy(update=known | unknown)


def _files_in(scores: Table, policy: Policy) -> Table:
    """The first row of each file. Its other rows must give the same groups."""
    name = file_column(policy)
    if problems := missing_columns(scores, [name, *policy.groups]):
        raise InputError([_as_remedied(problem, policy) for problem in problems])
    columns = Columns(replace(scores, problems=()), policy.file.decimal)
    files = spell([columns.levels(name)])[0].codes
    first = pd.Series(np.arange(len(files))).groupby(files).transform("first").to_numpy()
    for group in policy.groups:
        levels = spell([columns.levels(group)])[0].codes
        columns.flag("groups_differ", group, (files >= 0) & (levels != levels[first]), first=scores.rows[first])
    rows = (files >= 0) & (first == np.arange(len(files)))
    cells = {place: own.take(rows) for place, own in scores.columns.items()}
    return replace(scores, columns=cells, rows=scores.rows[rows], problems=tuple(columns.problems))


def _as_remedied(problem: Problem, policy: Policy) -> Problem:
    """Most exports of scores have no groups, which are in the applicants' file."""
    is_group = problem.code == "column_missing" and problem.column in policy.groups
    return replace(problem, code="group_not_in_scores") if is_group else problem
