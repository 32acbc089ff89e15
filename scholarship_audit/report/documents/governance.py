"""The governance report, rendered from a results document alone."""

from functools import partial
from typing import Any

from scholarship_audit.compare.reduction import CONSTRAINTS
from scholarship_audit.compare.unaware import NEAR_PERFECT_AUC
from scholarship_audit.findings.proxies import PROXY_AUC
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.report.charts import figures, reader_figures, stage_figures
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.outline import Contents, outline
from scholarship_audit.report.documents.pages import environment
from scholarship_audit.report.sentences import (
    access_words,
    blind_review_words,
    breach_words,
    findings_words,
    fund_round_words,
    gap_words,
    reader_words,
    round_words,
    shape_words,
    stage_words,
    unspent_words,
)
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.report.sentences.monitoring import MonitoringChapter
from scholarship_audit.report.sentences.reading import Reading, row_of, rows_of
from scholarship_audit.report.sentences.summary import access_in, main_reading, summarise
from scholarship_audit.results.comparison import Judged
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import Document


def title_of(row: Judged) -> str:
    """A configuration's title. Version 0.1 stored one for the constraints that promised more than they bound."""
    titles = (title for name, title in CONSTRAINTS.items() if row.name.startswith(f"reduction_{name}"))
    return next(titles, row.title)


def prepare(language: str) -> None:
    """Compile the templates and load the fonts, so that a report then takes only its own pages."""
    pages = environment(language)
    for name in pages.list_templates(filter_func=lambda name: name.startswith("sections/") and "stress" not in name):
        pages.get_template(name)
    pages.get_template("governance.html")
    pages.get_template("brief.html")
    pdf.write(pdf.lay_out(f"<html lang={language}><p>.<b>."))


def render_report(document: Document, language: str | None = None, *, current: CurrentRound | None = None) -> bytes:
    """Make the PDF, with what has happened since the results were made if the round is `current`."""
    labels = labels_of(document.policy, language)
    return pdf.render("governance.html", labels, **report_context(document, labels, current))


def report_context(document: Document, labels: Labels, current: CurrentRound | None) -> dict[str, Any]:
    """What the report's sections are written from, here and on the desk."""
    contents = Contents()
    seal = current and current.seal
    return {
        "results": document,
        "date": document.date,
        "current": current,
        "rows_of": rows_of,
        "row_of": row_of,
        "seal": seal,
        "summary": summarise(document, labels, current),
        "outline": outline(document, labels),
        "partial": partial,
        "reading": main_reading(document, labels),
        "history": document.audit and Reading(document.audit, labels),
        "rule": document.allocation and document.allocation.rule,
        "contents": contents.entries,
        "chapter": contents.chapter,
        "appendix": contents.appendix,
        "govern": MonitoringChapter.of(current or document, labels),
        "title_of": title_of,
        "access": access_in(document),
        "quoted_columns": partial(quoted_columns, labels=labels),
        "proxy_auc": PROXY_AUC,
        "near_perfect_auc": NEAR_PERFECT_AUC,
        "access_words": access_words,
        "figures": figures,
        "findings_words": findings_words,
        "gap_words": gap_words,
        "shape_words": shape_words,
        "stage_words": stage_words,
        "stage_figures": stage_figures,
        "round_words": round_words,
        "fund_round_words": fund_round_words,
        "unspent_words": unspent_words,
        "blind_review_words": blind_review_words,
        "breach_words": breach_words,
        "reader_words": reader_words,
        "reader_figures": reader_figures,
    }
