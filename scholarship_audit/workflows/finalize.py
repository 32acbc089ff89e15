"""Seal a draft. From then on the round never changes."""

from dataclasses import dataclass
from pathlib import Path

from scholarship_audit.casework.events import Sealed
from scholarship_audit.errors import InputError
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.progress import Progress, silent
from scholarship_audit.record.access import at_round, current_of, reread
from scholarship_audit.record.applicants import rows_digest
from scholarship_audit.record.events import append
from scholarship_audit.record.faults import chain_faults, round_faults
from scholarship_audit.record.mentions import applicant_named
from scholarship_audit.record.rounds import Round, carried_stationery, file_away
from scholarship_audit.report.documents.brief import BRIEF, render_brief
from scholarship_audit.report.documents.governance import render_report
from scholarship_audit.report.sentences.check_words import describe
from scholarship_audit.results.checks import Check
from scholarship_audit.wording.words import message


@dataclass(frozen=True)
class Seal:
    policy: Policy
    round: str
    by: str
    at: str
    hash: str
    awarded: int
    report: Path


def finalize(
    round_name: str,
    *,
    home: Path,
    by: str,
    reason: str = "",
    adopt_weights: bool = False,
    draft: str | None = None,
    progress: Progress = silent,
) -> Seal:
    """Seal a draft, despite a check at act if there is a `reason`. `draft` is the hash of the one that was read."""
    with at_round(home, round_name, write=True) as (record, round_):
        round_.require_people()
        if round_.sealed:
            raise round_.refusal("already_sealed", by=round_.sealed.by, date=round_.sealed.day)
        if draft not in (None, round_.drafted.hash):
            raise round_.refusal("changed_meanwhile")
        acts = [check for check in current_of(record, round_).checks if check.status == "act"]
        if obstacles := _obstacles(round_, [] if reason.strip() else acts, adopt_weights):
            raise InputError(obstacles)
        if acts and (named := applicant_named(record, round_, reason)):
            raise round_.refusal("names_applicant", named)
        progress(message("Replaying the decisions"), 0, 2)
        if faults := [*chain_faults(record), *round_faults(record, round_)]:
            raise InputError(faults)
        sealed = Sealed(
            draft=round_.drafted.hash,
            applicants=rows_digest(record, round_),
            adopted=adopt_weights or round_.rule.origin != "learned",
            acts=tuple(sorted({check.check for check in acts})),
            reason=reason.strip() if acts else "",
        )
        carried = carried_stationery(record, round_)
        seal = append(record, sealed, by=by, round_name=round_.name)
        if carried:
            append(record, carried, by=by, round_name=round_.name)
        progress(message("Writing the report"), 1, 2)
        current = current_of(record, reread(record, round_))
        report = render_report(round_.document, current=current)
        brief = render_brief(round_.document, current=current)
        file_away(record, round_, {"report.pdf": report, BRIEF: brief}, by=by)
    return Seal(
        policy=round_.policy,
        round=round_.name,
        by=seal.by,
        at=seal.stamp,
        hash=seal.hash,
        awarded=round_.state.budget.sealed,
        report=home / round_.name / "report.pdf",
    )


def _obstacles(round_: Round, acts: list[Check], adopt_weights: bool) -> list[Problem]:
    labels = labels_of(round_.policy)
    problems = [Problem("check_at_act", details={"check": describe(check, labels)}) for check in acts]
    if round_.rule.origin == "learned" and round_.policy.decided_by == "rule" and not adopt_weights:
        weights = [
            labels.column(c.column) if c.levels else f"{labels.column(c.column)} × {labels.words.number(c.weight)}"
            for c in round_.rule.criteria
        ]
        problems.append(Problem("weights_not_adopted", details={"weights": weights}))
    return problems
