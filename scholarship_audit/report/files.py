"""The files of an audit, a round or a report on the readers."""

from functools import partial

from scholarship_audit.parallel import workers
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.tables import AuditResults, ReaderResults, RoundResults
from scholarship_audit.report.workbooks.csv_lists import awards_csv, offers_csv
from scholarship_audit.report.workbooks.lists import awards_workbook, second_reading_workbook
from scholarship_audit.report.workbooks.readers import READERS, readers_workbook
from scholarship_audit.report.workbooks.scores import SCORES, scores_csv
from scholarship_audit.report.workbooks.second_reading import SECOND_READING
from scholarship_audit.serial import dumped, to_json


def prepare_report(policy: Policy) -> None:
    """Load what a report needs before there is one to write: libraries, fonts, styles and templates."""
    from scholarship_audit.report.documents.governance import prepare

    prepare(policy.language)


def files_of(results: AuditResults) -> dict[str, bytes]:
    """The workbooks are written by a worker, if one is at hand, while the report is laid out here."""
    from scholarship_audit.report.documents.brief import BRIEF, render_brief
    from scholarship_audit.report.documents.governance import render_report

    document = results.document
    labels = labels_of(results.policy)
    files = {"results.json": to_json(dumped(document)).encode()}
    jobs = {}
    if isinstance(results, RoundResults):
        ranked = results.ranked()
        jobs["awards.xlsx"] = partial(
            awards_workbook, results.document, results.applicants, ranked, labels, results.funded
        )
        jobs["awards.csv"] = partial(awards_csv, ranked)
        if results.funded:
            jobs["offers.csv"] = partial(offers_csv, results.funded.offers)
    if len(affected := results.affected):
        jobs[SECOND_READING] = partial(second_reading_workbook, affected, labels)
    if results.studied and document.readers:
        jobs[READERS] = partial(readers_workbook, document, results.studied, labels)
    with workers(wanted=False) as pool:
        started = pool.start(list(jobs.values()))
        files["report.pdf"] = render_report(document)
        files[BRIEF] = render_brief(document)
        pool.finish()
        return files | {name: job.result() for name, job in zip(jobs, started, strict=True)}


def reader_files(results: ReaderResults) -> dict[str, bytes]:
    """The files of a report on the readers alone."""
    from scholarship_audit.report.documents.readers import render_readers

    document = results.document
    files = {
        "report.pdf": render_readers(document),
        "results.json": to_json(dumped(document)).encode(),
        SCORES: scores_csv(results.scores),
    }
    if results.studied:
        files[READERS] = readers_workbook(document, results.studied, labels_of(results.policy))
    return files
