"""The brief for a board, which never runs past two pages."""

from scholarship_audit.policy.labels import labels_of
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.sentences.brief import Room, brief_of
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import Document

BRIEF = "brief.pdf"
PAGES = 2
_STYLES = ("report.css", "brief.css")
# Tried in turn: the size of the type gives way first, and then the length of the lists.
_FITS = (
    ("roomy", Room(groups=8, members=8, items=3, pauses=8)),
    ("close", Room(groups=8, members=8, items=3, pauses=8)),
    ("close", Room(groups=4, members=4, items=2, pauses=6)),
    ("tight", Room(groups=3, members=3, items=1, pauses=5)),
    ("tight", Room(groups=0, members=0, items=1, pauses=4)),
)


def render_brief(document: Document, language: str | None = None, *, current: CurrentRound | None = None) -> bytes:
    """Make the PDF, with what has happened since the results were made if the round is `current`."""
    labels = labels_of(document.policy, language)
    seal = current and current.seal
    for fit, room in _FITS:
        brief = brief_of(document, labels, current, room)
        html = pdf.fill("brief.html", labels, brief=brief, fit=fit, results=document, date=document.date, seal=seal)
        pages = pdf.lay_out(html, _STYLES)
        if len(pages.pages) <= PAGES:
            break
    return pdf.print_page(html, labels, _STYLES, pages)
