"""A page for a fund's donor. Its template gets nothing but what `law.donors` lets through."""

import datetime

from scholarship_audit.law.donors import DonorPage
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.sentences.notice_words import contact_line


def render_donor(page: DonorPage, round_name: str, date: datetime.date, labels: Labels) -> bytes:
    return pdf.render(
        "letters/donor.html",
        labels,
        styles=("letter.css",),
        page=page,
        round_name=round_name,
        date=date.isoformat(),
        contact=contact_line(labels, "") if labels.policy.contact.can_be_reached else "",
    )
