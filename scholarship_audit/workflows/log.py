"""What was done in a round, by whom and when."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scholarship_audit.casework.log import Logged, log_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.record.access import at_either, standings_in
from scholarship_audit.record.events import KIND_NAMES


@dataclass(frozen=True)
class Log:
    policy: Policy
    round: str
    lines: tuple[Logged, ...]

    def to_rows(self, in_words: Callable[[Logged], str]) -> list[dict[str, Any]]:
        """As JSON values. An event's own parts are left out, since some are restricted."""
        return [
            {name: value for name, value in vars(line).items() if name != "event"}
            | {"at": line.at.isoformat(), "kind": KIND_NAMES[type(line.event)], "what": in_words(line)}
            for line in self.lines
        ]


def read_log(applicant: str | None = None, *, home: Path, round_name: str | None = None) -> Log:
    """One applicant's events, or a whole round's: by default the last that was sealed."""
    with at_either(home, applicant, round_name) as (record, round_, person):
        return Log(round_.policy, round_.name, tuple(log_of(standings_in(record, round_), person)))
