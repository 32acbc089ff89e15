"""An audit of the scoring, for the week before the committee meets."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from scholarship_audit import clock
from scholarship_audit.award.allocate import Awards, allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.scores import score_all
from scholarship_audit.findings.readers import study_readers
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.early import read_scores
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import without_reader_names
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record.folder import write_files
from scholarship_audit.report.files import reader_files
from scholarship_audit.report.tables import ReaderResults
from scholarship_audit.report.workbooks.readers import READERS
from scholarship_audit.report.workbooks.scores import SCORES
from scholarship_audit.results.document import Document, versions
from scholarship_audit.serial import as_stored
from scholarship_audit.tables.table import TableSource
from scholarship_audit.wording.words import message
from scholarship_audit.workflows.destination import check_destination

WRITTEN = ("report.pdf", "results.json", SCORES, READERS)


def readers(
    scores: TableSource,
    policy: PolicySource,
    *,
    applicants: TableSource | None = None,
    conflicts: TableSource | None = None,
    progress: Progress = silent,
) -> ReaderResults:
    """Audit readers' scores, from a file or a DataFrame. Nothing is written. Bad input raises `InputError`.

    Where each reader has a column, `scores` is the applicants' file itself.
    """
    policy = load_policy(policy)
    progress(message("Reading the files"), 0, 3)
    cohort, applicable = read_scores(scores, applicants, conflicts, policy)
    progress(message("Auditing the scores"), 1, 3)
    studied = study_readers(cohort, applicable, _awards_so_far(cohort, applicable))
    document = Document(
        kind="readers",
        date=clock.today().isoformat(),
        policy=without_reader_names(policy),
        inputs=cohort.sources,
        versions=versions(),
        readers=studied.results,
    )
    return ReaderResults(policy, as_stored(document), studied=studied)


def write_readers(
    scores: Path,
    policy: Policy,
    folder: Path,
    progress: Progress = silent,
    *,
    applicants: Path | None = None,
    conflicts: Path | None = None,
) -> ReaderResults:
    """Audit readers' scores, and write the report and the lists to a folder."""
    check_destination(folder, WRITTEN, [path for path in (scores, applicants, conflicts) if path])
    results = readers(scores, policy, applicants=applicants, conflicts=conflicts, progress=progress)
    progress(message("Writing the report"), 2, 3)
    write_files(folder, reader_files(results))
    return results


def _awards_so_far(cohort: Cohort, policy: Policy) -> Awards | None:
    """Whom the rule would pick among the files that have every score; None where that draws no line."""
    rule = declared_rule(policy)
    if rule is None or not (policy.budget.is_set or policy.rule.cutoff is not None):
        return None
    ranked = cohort.finalists & score_all(rule, cohort.values).known
    if not ranked.any():
        return None
    # The others stay in the competition, unranked, so that a budget by rate still counts them.
    waiting = cohort.active & ~ranked
    so_far = replace(cohort, facts=cohort.facts.assign(stopped_at=waiting.astype(np.int8)))
    awards = allocate(so_far, Fund.of(policy, rule, TERMS), policy, "round")
    wins_unopposed = waiting.any() and awards.advised.sum() == ranked.sum()
    return None if wins_unopposed else awards
