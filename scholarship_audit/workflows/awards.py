"""Today's list: who holds an award, and for how much, after all that has happened since the seal."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from scholarship_audit import clock
from scholarship_audit.casework.explanation import FundAward
from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.casework.sealed import Applicant, Offer
from scholarship_audit.casework.standings import Standings
from scholarship_audit.errors import refusal
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import fold
from scholarship_audit.policy.rule import written
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.applicants import table
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record
from scholarship_audit.results.current import BudgetTotals

SUFFIXES = (".csv", ".xlsx")
_STORED = ("id", "name", "email", "rank", "score", "status", "pool", "amount", "decided_by", "lottery")


@dataclass(frozen=True)
class TodaysList:
    """`rows` are every applicant's, in the order of awards.csv, with its columns and a name and an e-mail address.

    With many funds, a winner's row has their total and their `funds`, and `awards` has an entry per winner and fund.
    Some funds may be `overdrawn`, by so much, or have holders whose awards are `in_breach` today.
    """

    policy: Policy
    round: str
    date: datetime.date
    budget: BudgetTotals
    rows: list[dict[str, Any]]
    awards: tuple[Offer, ...] = ()
    overdrawn: dict[str, Decimal] = field(default_factory=dict)
    in_breach: dict[str, list[str]] = field(default_factory=dict)

    @property
    def winners(self) -> list[dict[str, Any]]:
        return [row for row in self.rows if row["awarded"]]


def todays_list(*, home: Path, round_name: str | None = None) -> TodaysList:
    """Today's list of a round: by default, the last that was sealed."""
    with at_round(home, round_name, sealed=True) as (record, round_):
        return _listed(record, round_)


def todays_file(
    suffix: str,
    *,
    home: Path,
    round_name: str | None = None,
    to: Path | None = None,
    by_fund: bool = False,
    by: str | None = None,
) -> tuple[TodaysList, bytes]:
    """The list, and its file. The record notes the copy, for the purge.

    With many funds, a CSV file has a row per applicant, or else per award `by_fund`. A workbook has both.
    """
    from scholarship_audit.report.workbooks.today import todays_awards_csv, todays_csv, todays_workbook

    with at_round(home, round_name, write=True, sealed=True) as (record, round_):
        if suffix.lower() not in SUFFIXES:
            raise refusal("wrong_suffix", file=str(to), suffix=" / ".join(SUFFIXES))
        found = _listed(record, round_)
        if suffix.lower() == ".xlsx":
            content = todays_workbook(found.rows, found.awards, found.date, labels_of(round_.policy))
        elif by_fund and round_.policy.funds:
            content = todays_awards_csv(found.awards)
        else:
            content = todays_csv(found.rows)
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
    found = TodaysList(
        policy=round_.policy, round=round_.name, date=clock.today(), budget=round_.state.budget, rows=rows
    )
    return _with_funds(found, FundBoard(standings)) if round_.policy.funds else found


def _with_funds(found: TodaysList, board: FundBoard) -> TodaysList:
    awards = [
        _as_offer(board, who, award)
        for fund in sorted(board.funds, key=fold)
        for who, award in sorted(board.holders[fund].items())
    ]
    held: dict[str, list[str]] = defaultdict(list)
    for award in awards:
        held[award.applicant].append(award.fund)
    rows = [row | {"funds": "; ".join(held.get(row["id"], ()))} for row in found.rows]
    return replace(found, rows=rows, awards=tuple(awards), overdrawn=board.overdrawn(), in_breach=board.in_breach)


def _as_offer(board: FundBoard, who: str, award: FundAward) -> Offer:
    """With the rank and score that it was sealed with. Somebody who was on none of the fund's lists has neither."""
    later = Offer(applicant=who, fund=award.fund, rank=None, score=None, status="awarded", amount=award.amount)
    sealed = (one for one in board.standings.roll.offers.get(who, ()) if one.fund == award.fund)
    return replace(next(sealed, later), status="awarded", amount=award.amount)


def _as_today(standings: Standings, person: Applicant) -> dict[str, str]:
    decision = standings.decision(person)
    by_hand = decision.status == "awarded" and decision.via in ("appeal", "kept")
    return {
        "status": decision.status,
        "pool": standings.of(person).pool,
        "amount": "" if decision.amount is None else written(decision.amount),
        "decided_by": decision.via if by_hand else decision.decided_by,
    }
