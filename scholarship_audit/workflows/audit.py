"""An audit of past decisions."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.errors import refusal
from scholarship_audit.findings.audit import audit_history, files_to_reread
from scholarship_audit.findings.boosting import check_fit, sample
from scholarship_audit.findings.readers import study_readers
from scholarship_audit.intake.read import Attached, HistorySource, read_history
from scholarship_audit.monitoring.guard import by_people
from scholarship_audit.monitoring.past import Past
from scholarship_audit.parallel import workers
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import without_reader_names
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record import store
from scholarship_audit.record.folder import write_files
from scholarship_audit.record.past import past_of
from scholarship_audit.record.rounds import all_rounds
from scholarship_audit.report.files import files_of, prepare_report
from scholarship_audit.report.tables import AuditResults
from scholarship_audit.report.workbooks.readers import READERS
from scholarship_audit.report.workbooks.second_reading import SECOND_READING
from scholarship_audit.results.document import Document, versions
from scholarship_audit.serial import as_stored
from scholarship_audit.tables.table import TableSource
from scholarship_audit.wording.words import message
from scholarship_audit.workflows.destination import check_destination


def audit(
    history: HistorySource,
    policy: PolicySource,
    *,
    scores: HistorySource | None = None,
    conflicts: HistorySource | None = None,
    funds: TableSource | None = None,
    awards: TableSource | None = None,
    diagnostics: bool = True,
    past: Past | None = None,
    progress: Progress = silent,
) -> AuditResults:
    """Audit past decisions, from a file, a DataFrame or several of them. Nothing is written.

    `diagnostics=False` skips the proxies and the check against gradient boosting. Bad input raises `InputError`.
    Given the `past` of a programme, the decisions that its rule made are left out.
    """
    attached = Attached(history_scores=scores, history_conflicts=conflicts, funds=funds, awards=awards)
    return _audit(history, load_policy(policy), attached, past, progress, diagnostics=diagnostics)


def _audit(
    history: HistorySource,
    policy: Policy,
    attached: Attached,
    past: Past | None,
    progress: Progress,
    *,
    diagnostics: bool,
) -> AuditResults:
    progress(message("Reading the files"), 0, 3)
    read = read_history(history, policy, attached)
    human, guard = by_people(read, policy, past)
    progress(message("Auditing the decisions"), 1, 3)
    with workers(wanted=False) as pool:
        is_fitted = diagnostics and policy.funds is None
        checks = pool.start([partial(check_fit, sample(human, policy), policy)] if is_fitted else [])
        audited = audit_history(human, policy, proxies=diagnostics)
        studied = study_readers(read, policy)
        pool.finish()
    document = Document(
        date=clock.today().isoformat(),
        policy=without_reader_names(policy),
        inputs=read.sources,
        versions=versions(),
        audit=audited.checked(checks[0].result() if is_fitted else None),
        guard=guard,
        readers=studied.results,
    )
    return AuditResults(policy, as_stored(document), files_to_reread(human, audited), studied=studied)


def write_audit(
    history: Sequence[Path], policy: Policy, attached: Attached, folder: Path, *, past: Past | None, progress: Progress
) -> AuditResults:
    """Audit past decisions, and write the brief, the report and the lists to a folder."""
    written = ("brief.pdf", "report.pdf", "results.json", SECOND_READING, READERS)
    check_destination(folder, written, [*history, *_paths_in(attached)])
    with workers() as pool:
        pool.chores.append(partial(prepare_report, policy))
        results = _audit(history, policy, attached, past, progress, diagnostics=True)
        progress(message("Writing the report"), 2, 3)
        files = files_of(results)
    write_files(folder, files)
    for name in {SECOND_READING, READERS} - files.keys():
        (folder / name).unlink(missing_ok=True)
    return results


def _paths_in(attached: Attached) -> Iterator[Path]:
    for given in vars(attached).values():
        yield from (one for one in (given if isinstance(given, list) else [given]) if isinstance(one, Path))


def before_audit(policy: Policy, home: Path, *, named: bool) -> Past | None:
    """Give the sealed rounds that a history might hold, or None where the programme has no record.

    A folder that the user has not `named` may be another programme's, whose round "2026" is not this one's. It is used
    only if one of its rounds has this policy's name or merit columns.
    """
    if not store.exists(home):
        if named:
            raise refusal("no_rounds", file=str(home))
        return None
    with store.reading(home) as record:
        policies = [round_.policy for round_ in all_rounds(record)]
        if named or any(one.name == policy.name or set(one.merit) == set(policy.merit) for one in policies):
            return past_of(record, with_people=True)
    return None
