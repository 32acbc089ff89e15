"""Look an applicant up. Everything is read from the record: nothing is fitted, and nothing heavy is imported."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.explain import explanation
from scholarship_audit.casework.explanation import Decision, Explanation
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.record.access import at_applicant, at_round, standings_in
from scholarship_audit.record.applicants import search
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.rounds import all_rounds
from scholarship_audit.record.typed_values import checked_corrections


@dataclass(frozen=True)
class SearchHit:
    round: str
    draft: bool
    decision: Decision


def explain(
    applicant: str, *, home: Path, round_name: str | None = None, tried: Mapping[str, str] | None = None
) -> Explanation:
    """Explain an applicant's standing. Values may be `tried`, as typed, by column or review: that records nothing."""
    with at_applicant(home, applicant, round_name) as (record, round_, person):
        values = checked_corrections(record, round_, person, tried)
        return explanation(standings_in(record, round_), person, values)


def find_applicants(text: str, *, home: Path, round_name: str | None = None, limit: int = 20) -> list[SearchHit]:
    """Find applicants by any parts of a name or id: in one round, or in all from the newest."""
    with at_round(home, round_name) as (record, named):
        found: list[SearchHit] = []
        for round_ in [named] if round_name is not None else reversed(all_rounds(record)):
            if people := search(record, round_, text, limit - len(found)):
                standings = standings_in(record, round_)
                found += [SearchHit(round_.name, not round_.sealed, standings.decision(one)) for one in people]
        return found


def explanation_letter(
    applicant: str,
    *,
    home: Path,
    round_name: str | None = None,
    to: Path | None = None,
    language: str | None = None,
    by: str | None = None,
) -> bytes:
    """A PDF, in the applicant's language unless another is given. The record notes the copy, for the purge."""
    from scholarship_audit.report.documents.letters import render_explanation

    with at_applicant(home, applicant, round_name, write=True) as (record, round_, person):
        found = explanation(standings_in(record, round_), person, {}).for_applicant()
        labels = labels_of(round_.policy, language or found.decision.language)
        letter = render_explanation(found, labels, clock.today(), round_.state.stationery())
        hand_out(record, round_, "letter", letter, to, by=by, applicant=person.id)
    return letter
