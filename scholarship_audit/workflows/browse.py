"""A programme as its desk shows it: the rounds, one round, a stretch of its ranking and its files."""

import math
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.fund_board import FundBoard, FundToday
from scholarship_audit.casework.offers import Unfilled, unfilled_in
from scholarship_audit.casework.totals import request_totals
from scholarship_audit.errors import InputError
from scholarship_audit.policy.model import Policy
from scholarship_audit.record import store
from scholarship_audit.record.access import at_round, current_of, standings_in
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.rounds import KEPT, Round, all_rounds, get_round, stored_file
from scholarship_audit.record.store import Record
from scholarship_audit.results.current import CurrentRound
from scholarship_audit.results.document import RoundDocument

PAGE = 50


@dataclass(frozen=True)
class Programme:
    """`policy` is the latest round's, and None before the first. Access requests count among `open_appeals`."""

    policy: Policy | None = None
    open_appeals: int = 0


@dataclass(frozen=True)
class RoundView:
    """`draft` changes whenever the round is run again."""

    name: str
    draft: str
    policy: Policy
    document: RoundDocument
    current: CurrentRound
    files: tuple[str, ...]


@dataclass(frozen=True)
class Ranked:
    """Rank and score are the round's own; the `decision` is today's. It `differs` where a committee left the rule."""

    rank: int
    score: Decimal | None
    decision: Decision
    advised: bool
    differs: bool


@dataclass(frozen=True)
class Stretch:
    """Page `page` of `pages` of a pool's ranking. The rule's last pick has the rank `line`, on `line_page`."""

    pool: str
    page: int
    pages: int
    line: int
    line_page: int
    rows: tuple[Ranked, ...]


def programme(home: Path) -> Programme:
    if not store.exists(home):
        return Programme()
    with store.reading(home) as record:
        rounds = all_rounds(record)
        waiting = sum(len(one.state.open_appeals) + request_totals(one.state).open for one in rounds)
        return Programme(rounds[-1].policy if rounds else None, waiting)


def view_rounds(home: Path) -> list[RoundView]:
    """Drafts first, then the latest."""
    if not store.exists(home):
        return []
    with store.reading(home) as record:
        return [_view(record, round_) for round_ in reversed(all_rounds(record))]


def view_round(home: Path, round_name: str | None) -> RoundView:
    with at_round(home, round_name) as (record, round_):
        return _view(record, round_)


def round_file(home: Path, round_name: str, name: str, *, by: str | None = None) -> bytes | None:
    """One of a round's files, if it has it. The record notes a copy of a list of applicants, for the purge."""
    personal = name not in KEPT
    with at_round(home, round_name, write=personal) as (record, round_):
        content = stored_file(record, round_, name)
        if content and personal:
            hand_out(record, round_, "list", content, None, by=by)
        return content


def ranking(home: Path, round_name: str, pool: str | None = None, page: int = 1) -> Stretch:
    """A page of a pool's ranking. An unknown pool gives the first, and a page out of bounds the nearest."""
    with at_round(home, round_name) as (record, round_):
        round_.require_people()
        standings = standings_in(record, round_)
        if pool is None or pool not in standings.pools:
            pool = next(iter(standings.pools))
        totals = standings.pools[pool]
        pages = _page_of(totals.ranked)
        page = min(max(page, 1), pages)
        people = (standings.roll.at_rank(pool, rank) for rank in range((page - 1) * PAGE + 1, page * PAGE + 1))
        rows = tuple(
            Ranked(
                rank=one.rank or 0,
                score=one.score,
                decision=standings.decision(one),
                advised=one.advised,
                differs=one.advised != one.awarded,
            )
            for one in people
            if one
        )
    line = totals.awarded if round_.policy.decided_by == "rule" and not round_.policy.funds else 0
    return Stretch(pool=pool, page=page, pages=pages, line=line, line_page=_page_of(line), rows=rows)


def _page_of(rank: int) -> int:
    return max(1, math.ceil(rank / PAGE))


def _view(record: Record, round_: Round) -> RoundView:
    return RoundView(
        name=round_.name,
        draft=round_.drafted.hash,
        policy=round_.policy,
        document=round_.document,
        current=current_of(record, round_),
        files=tuple(round_.files),
    )


def unfilled(home: Path, round_name: str) -> Unfilled:
    """What a sealed round has left to offer."""
    with at_round(home, round_name, sealed=True) as (record, round_):
        return unfilled_in(standings_in(record, round_))


def funds_today(home: Path, round_name: str) -> list[FundToday]:
    """Each of a sealed round's many funds, with its holders, its waiting list and what it has left."""
    with at_round(home, round_name, sealed=True) as (record, round_):
        return FundBoard(standings_in(record, round_)).today()


def language_of(home: Path) -> str:
    """That of the latest round. Whatever is wrong with the record is left for the command itself to report."""
    with suppress(InputError, OSError, ValueError, LookupError, TypeError), store.reading(home) as record:
        return get_round(record).policy.language
    return "en"
