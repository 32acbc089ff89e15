"""Reports made again from the record, in any language. None of them holds anything about an individual."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scholarship_audit.errors import in_language, refusal
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import PolicySource
from scholarship_audit.record import store
from scholarship_audit.record.access import at_round, current_of
from scholarship_audit.record.copies import place_of, write_whole
from scholarship_audit.record.rounds import IMPERSONAL, last_sealed
from scholarship_audit.workflows.compliance import compliance

Kind = Literal["full", "brief", "compliance", "public"]


@dataclass(frozen=True)
class Report:
    """`place` is where it goes by default, from the programme's folder."""

    place: str
    language: str
    pdf: bytes


def make_report(
    home: Path,
    kind: Kind = "full",
    round_name: str | None = None,
    *,
    language: str | None = None,
    policy: PolicySource | None = None,
) -> Report:
    """As things stand today. A `policy` is for the compliance report of a round that has not been run yet."""
    if kind == "compliance":
        from scholarship_audit.report.documents.compliance import render_compliance

        found = compliance(home, round_name, policy=policy, language=language)
        language = found.labels.words.language
        folder = f"{found.round.name}/" if found.round else ""
        pdf = render_compliance(found.duties, found.round, found.held, found.labels, found.today)
        return Report(f"{folder}compliance-{language}.pdf", language, pdf)
    if policy is not None:
        raise refusal("policy_and_round")
    with at_round(home, round_name) as (record, round_):
        if kind == "public" and round_name is None:
            round_ = last_sealed(record) or round_
        current = current_of(record, round_)
    language = language or round_.policy.language
    if kind == "public":
        from scholarship_audit.report.documents.public import render_public

        if not round_.sealed:
            # Two drafts that differ by one applicant would, once both were published, give that applicant away.
            raise round_.refusal("public_needs_seal")
        pdf = render_public(round_.document, current, labels_of(round_.policy, language))
        return Report(f"{round_.name}/public-summary-{language}.pdf", language, pdf)
    if kind == "brief":
        from scholarship_audit.report.documents.brief import render_brief

        pdf = render_brief(round_.document, language, current=current)
        return Report(f"{round_.name}/brief-{current.today}-{language}.pdf", language, pdf)
    from scholarship_audit.report.documents.governance import render_report

    pdf = render_report(round_.document, language, current=current)
    return Report(f"{round_.name}/report-{current.today}-{language}.pdf", language, pdf)


def deliver(home: Path, report: Report, out: Path | None = None) -> Path:
    """Write a report, never over a round's own files: this programme's, or another's."""
    path = out or home / report.place
    with in_language(report.language):
        if store.exists(home):
            with store.reading(home) as record:
                place_of(record, path)
        if path.suffix.lower() != ".pdf":
            raise refusal("wrong_suffix", file=str(path), suffix=".pdf")
        if path.name.lower() in IMPERSONAL and store.exists(path.resolve().parent.parent):
            raise refusal("file_protected", file=str(path))
    if out is None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, report.pdf)
    return path
