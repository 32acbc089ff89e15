"""The report on the readers, rendered from a results document alone."""

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.charts import reader_figures
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.outline import Contents
from scholarship_audit.report.sentences import reader_words, round_words
from scholarship_audit.report.sentences.reader_summary import summarise_readers
from scholarship_audit.results.document import Document


def render_readers(document: Document, language: str | None = None) -> bytes:
    """Make the PDF."""
    return pdf.print_page(readers_html(document, language), labels_of(document.policy, language))


def readers_html(document: Document, language: str | None = None) -> str:
    labels = labels_of(document.policy, language)
    contents = Contents()
    return pdf.fill(
        "readers.html",
        labels,
        results=document,
        date=document.date,
        summary=summarise_readers(document, labels),
        chapter=contents.chapter,
        appendix=contents.appendix,
        reader_words=reader_words,
        reader_figures=reader_figures,
        round_words=round_words,
    )
