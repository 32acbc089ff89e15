"""The files that a drift check at act asks to have verified, as the desk lists them."""

from dataclasses import dataclass
from pathlib import Path

from scholarship_audit.casework.explanation import Decision
from scholarship_audit.record import applicants
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.results.checks import drift_acts

MOST_SHOWN = 100


@dataclass(frozen=True)
class Claim:
    """A `value` as the round was run, with today's `decision`."""

    decision: Decision
    column: str
    value: float | str


@dataclass(frozen=True)
class ToVerify:
    """The first `claims` of so many in `total`."""

    claims: tuple[Claim, ...]
    total: int


def to_verify(home: Path, round_name: str) -> ToVerify | None:
    """None where no drift check is at act, or a purge has taken the files."""
    with at_round(home, round_name) as (record, round_):
        checks = round_.document.monitoring
        if round_.purged or not drift_acts(checks):
            return None
        import pandas as pd

        from scholarship_audit.monitoring.to_verify import files_to_verify

        stored = applicants.table(record, round_, "id", "status", "values", "groups")
        index = pd.RangeIndex(len(stored["id"]))
        values, groups = (pd.DataFrame(stored[part], index) for part in ("values", "groups"))
        found = files_to_verify(checks, pd.Series(stored["status"]), values, groups, round_.policy)
        standings = standings_in(record, round_)
        claims = tuple(
            Claim(standings.decision(standings.person(stored["id"][row])), column, value)
            for row, column, value in found[:MOST_SHOWN].itertuples(index=False)
        )
    return ToVerify(claims, len(found))
