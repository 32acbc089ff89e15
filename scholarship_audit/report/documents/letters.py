"""The letter that explains a decision, the answer to an access request, and the certificate of a purge."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from scholarship_audit.casework.explanation import Decision, Explanation
from scholarship_audit.casework.log import Logged
from scholarship_audit.casework.sealed import Applicant, Offer
from scholarship_audit.casework.state import Appeal
from scholarship_audit.casework.stationery import Stationery
from scholarship_audit.cautions import caution
from scholarship_audit.policy.labels import Labels
from scholarship_audit.problems import Problem
from scholarship_audit.report.documents import pdf
from scholarship_audit.report.documents.unprintable import lacking, remedies
from scholarship_audit.report.sentences.explanation_words import account
from scholarship_audit.report.sentences.log_words import what_was_done
from scholarship_audit.report.sentences.notice_words import OUTCOMES, contact_line, rights
from scholarship_audit.report.sentences.office_words import letterhead_of
from scholarship_audit.report.sentences.record_words import appeal_sentences, purge_account
from scholarship_audit.report.sentences.review_score_words import on_file
from scholarship_audit.report.sentences.values import shown
from scholarship_audit.results.purge import Purge

STYLES = ("letter.css",)


@dataclass(frozen=True, kw_only=True)
class HeldFile:
    """All that is held of one application. `answers` are blind readers': 1 to award, 0 not to, -1 none."""

    person: Applicant
    explanation: Explanation
    appeals: tuple[Appeal, ...]
    log: tuple[Logged, ...]
    answers: tuple[int, ...]
    configurations: int
    offers: tuple[Offer, ...]


def render_explanation(found: Explanation, labels: Labels, today: datetime.date, stationery: Stationery) -> bytes:
    """Make the letter that explains a decision to the applicant."""

    def page(addressee: Decision) -> str:
        return pdf.fill(
            "letters/explanation.html",
            labels,
            date=today.isoformat(),
            own_letterhead=letterhead_of(stationery, labels),
            found=replace(found, decision=addressee),
            account=account(found, labels),
            rights=rights(found.decision, found.deadline, labels, found.contact),
        )

    printed = pdf.write(pdf.lay_out(page(found.decision), STYLES))
    if not printed.missing:
        return printed.content
    addressee = printable_addressee(found.decision, printed.missing)
    if addressee != found.decision:
        for problem in (nameless(found.decision), *remedies(lacking(found.decision.name, printed.missing))):
            caution(problem, labels.policy.language)
    return pdf.print_page(page(addressee), labels, STYLES)


def render_export(files: Sequence[HeldFile], labels: Labels, today: datetime.date) -> bytes:
    """Make the readable answer to an access request. Each application is labelled by its own round's policy."""
    labelled = [(held, Labels(held.explanation.policy, labels.words)) for held in files]
    return pdf.render(
        "letters/export.html",
        labels,
        styles=STYLES,
        date=today.isoformat(),
        files=[(held, own, account(held.explanation, own, every_fund=True)) for held, own in labelled],
        contact=contact_line(labels, files[0].explanation.contact),
        shown=shown,
        outcomes=OUTCOMES,
        on_file=on_file,
        appeal_sentences=appeal_sentences,
        what_was_done=what_was_done,
    )


def printable_addressee(decision: Decision, missing: Collection[str]) -> Decision:
    """Leave out a name that cannot be printed. Nobody should get a letter with their name in boxes or in numbers."""
    return replace(decision, name="") if lacking(decision.name, missing) else decision


def nameless(decision: Decision) -> Problem:
    """Say whose letter lacks their name."""
    return Problem("name_left_out", value=f"{decision.id} ({decision.name})")


def render_certificate(purge: Purge, labels: Labels) -> bytes:
    """Make the certificate of a purge."""
    said = purge_account(purge, labels.words)
    return pdf.render("letters/certificate.html", labels, styles=STYLES, date=purge.at, purge=purge, account=said)
