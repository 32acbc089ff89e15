"""A programme's rounds side by side."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scholarship_audit import clock
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.record import store
from scholarship_audit.record.access import current_of
from scholarship_audit.record.rounds import Round, all_rounds, get_round
from scholarship_audit.record.store import Record
from scholarship_audit.results.checks import worst
from scholarship_audit.results.current import MonitoredRound
from scholarship_audit.serial import dumped
from scholarship_audit.workflows.reports import Report


@dataclass(frozen=True)
class Overview:
    """`rounds` are oldest first, drafts last. `labels` are those of the latest round's policy."""

    today: str
    rounds: tuple[MonitoredRound, ...]
    labels: Labels

    @property
    def needs_action(self) -> bool:
        """Whether a check on the latest round says act."""
        return "act" in self.rounds[-1].statuses.values()

    def to_dict(self) -> dict[str, Any]:
        return {"date": self.today, "rounds": list(map(dumped, self.rounds))}


def monitor_programme(home: Path, *, language: str | None = None) -> Overview:
    """Set a programme's rounds side by side."""
    with store.reading(home) as record:
        latest = get_round(record)
        shown = [round_ for round_ in all_rounds(record) if not round_.is_abandoned] or [latest]
        rounds = [_monitored(record, round_) for round_ in shown]
    return Overview(clock.today().isoformat(), tuple(rounds), labels_of(latest.policy, language))


def _monitored(record: Record, round_: Round) -> MonitoredRound:
    current = current_of(record, round_)
    allocation = round_.allocation
    names = dict.fromkeys(check.check for check in current.checks)
    return MonitoredRound(
        **vars(current),
        round=round_.name,
        statuses={name: worst(check for check in current.checks if check.check == name) for name in names},
        applicants=allocation.applicants,
        eligible=allocation.eligible,
        awarded=allocation.awarded,
        rate=allocation.rate,
        groups=allocation.groups,
        spreads=round_.document.profile.spreads,
    )


def monitor_report(overview: Overview) -> Report:
    from scholarship_audit.report.documents.trends import render_trends

    language = overview.labels.words.language
    return Report(
        f"monitoring-{language}.pdf", language, render_trends(overview.rounds, overview.labels, overview.today)
    )
