"""Today's list: who holds an award, and for how much, after all that has happened since the seal."""

import datetime
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scholarship_audit import clock
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.errors import refusal
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import written
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.applicants import table
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record
from scholarship_audit.results.current import BudgetTotals
from scholarship_audit.wording.words import Words

SUFFIXES = (".csv", ".xlsx")
_STORED = ("id", "name", "email", "rank", "score", "status", "pool", "amount", "decided_by", "lottery")


@dataclass(frozen=True)
class TodaysList:
    """`rows` are every applicant's, in the order of awards.csv, with its columns and a name and an e-mail address."""

    policy: Policy
    round: str
    date: datetime.date
    budget: BudgetTotals
    rows: list[dict[str, Any]]

    @property
    def winners(self) -> list[dict[str, Any]]:
        return [row for row in self.rows if row["awarded"]]


def todays_list(*, home: Path, round_name: str | None = None) -> TodaysList:
    """By default, of the last round that was sealed."""
    with at_round(home, round_name, sealed=True) as (record, round_):
        return _listed(record, round_)


def todays_file(
    suffix: str, *, home: Path, round_name: str | None = None, to: Path | None = None, by: str | None = None
) -> tuple[TodaysList, bytes]:
    """The list, and its file. The record notes the copy, for the purge."""
    from scholarship_audit.report.workbooks.today import todays_csv, todays_workbook

    with at_round(home, round_name, write=True, sealed=True) as (record, round_):
        if suffix.lower() not in SUFFIXES:
            raise refusal("wrong_suffix", file=str(to), suffix=" / ".join(SUFFIXES))
        found = _listed(record, round_)
        if suffix.lower() == ".csv":
            content = todays_csv(found.rows)
        else:
            content = todays_workbook(found.rows, found.date, Words(round_.policy.language))
        hand_out(record, round_, "list", content, to, by=by)
    return found, content


def _listed(record: Record, round_: Round) -> TodaysList:
    standings = standings_in(record, round_)
    columns = table(record, round_, *_STORED)
    rows = [dict(zip(_STORED, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    rows.sort(key=lambda row: (row["rank"] is None, row["pool"], row["rank"] or 0))
    for row in rows:
        if row["id"] in round_.state.moved:
            row |= _as_today(standings, standings.person(row["id"]))
        row["awarded"] = int(row["status"] == "awarded")
    return TodaysList(
        policy=round_.policy, round=round_.name, date=clock.today(), budget=round_.state.budget, rows=rows
    )


def _as_today(standings: Standings, person: Applicant) -> dict[str, str]:
    decision = standings.decision(person)
    by_hand = decision.status == "awarded" and decision.via in ("appeal", "kept")
    return {
        "status": decision.status,
        "pool": standings.of(person).pool,
        "amount": "" if decision.amount is None else written(decision.amount),
        "decided_by": decision.via if by_hand else decision.decided_by,
    }
