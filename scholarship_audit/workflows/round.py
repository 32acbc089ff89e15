"""Decide a round in the light of the earlier ones, and keep it in the record as a draft."""

from functools import partial
from pathlib import Path

from scholarship_audit.award.fund import TERMS
from scholarship_audit.casework.sealed import offers_in
from scholarship_audit.cautions import caution
from scholarship_audit.errors import in_language
from scholarship_audit.intake.read import NOTHING_ATTACHED, Attached, HistorySource
from scholarship_audit.parallel import workers
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.problems import Problem
from scholarship_audit.progress import STEPS, Progress, silent
from scholarship_audit.record import store
from scholarship_audit.record.applicants import save_applicants
from scholarship_audit.record.events import actor
from scholarship_audit.record.offers import save_offers
from scholarship_audit.record.past import before_round
from scholarship_audit.record.repeats import already_sealed
from scholarship_audit.record.rounds import checked_name, save_draft
from scholarship_audit.record.rows import layout_of, stored_columns
from scholarship_audit.report.files import files_of, prepare_report
from scholarship_audit.report.tables import RoundResults
from scholarship_audit.tables.table import TableSource
from scholarship_audit.wording.words import message
from scholarship_audit.workflows.clear_lists import clear_after_old_purges, without_the_purged
from scholarship_audit.workflows.decide import decide_round
from scholarship_audit.workflows.review import with_review


def run_round(
    applicants: TableSource,
    *,
    history: HistorySource | None = None,
    attached: Attached = NOTHING_ATTACHED,
    policy: PolicySource,
    round_name: str,
    home: Path,
    by: str | None = None,
    progress: Progress = silent,
) -> RoundResults:
    """Make or replace a draft. Its folder is `home / results.document.round`; `by` defaults to the login."""
    policy = load_policy(policy)
    with in_language(policy.language), workers(wanted=history is not None) as pool:
        by = actor(by)
        pool.chores.append(partial(prepare_report, policy))
        name, past = before_round(home, checked_name(round_name), with_people=history is not None)
        results = decide_round(
            applicants, history=history, policy=policy, round_name=name, past=past, progress=progress, **vars(attached)
        )
        if repeated := already_sealed(home, results.applicants, policy):
            caution(Problem("already_a_round", value=repeated), policy.language)
        results = with_review(results, home)
        progress(message("Writing the report"), 80, STEPS)
        files = files_of(results)
        progress(message("Saving the round"), 95, STEPS)
        keep_draft(results, files, home=home, by=by)
    return results


def keep_draft(results: RoundResults, files: dict[str, bytes], *, home: Path, by: str | None) -> None:
    """The draft, its applicants and its files: all of them, or none."""
    cohort = results.applicants
    rule = results.document.allocation.rule
    columns = stored_columns(results.decisions, cohort, rule)
    with store.writing(home, create=True) as record:
        clear_after_old_purges(record, by=by)
        files = without_the_purged(record, files, results.document, results.policy)
        draft = save_draft(record, results.document, TERMS, layout_of(cohort, rule), files, by=by)
        save_applicants(record, draft, columns)
        if results.funded:
            save_offers(record, draft, offers_in(results.funded))
