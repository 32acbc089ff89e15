"""A round's many funds as the desk shows them: who holds each today, and a committee's breaches by name."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from scholarship_audit.award.breaches import Infraction, breaches_in
from scholarship_audit.casework.fund_board import FundBoard, FundToday
from scholarship_audit.law.donors import revealed_by_a_name
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.record.replay import decided_again
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record

MOST_PASSED_OVER = 500


@dataclass(frozen=True, kw_only=True)
class NamedBreach:
    """The `id` is empty where the breach is a fund's own."""

    breach: Infraction
    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class OnList:
    """A holder, with their `amount`, or an alternate. `score` is under the fund's rule, if they are eligible for it."""

    id: str
    name: str
    score: Decimal | None
    amount: Decimal | None


@dataclass(frozen=True, kw_only=True)
class FundsView:
    """The funds as they are `today`, in their order, and the `breaches` proper as the round was decided."""

    today: list[FundToday]
    breaches: list[NamedBreach]


@dataclass(frozen=True, kw_only=True)
class FundView:
    """One fund, best first. A recipient's name would tell its donor something of the `private` columns."""

    today: FundToday
    holders: list[OnList]
    waiting: list[OnList]
    breaches: list[NamedBreach]
    private: list[str]


def view_funds(home: Path, round_name: str) -> FundsView | None:
    """A round's funds; None once it has been purged."""
    with at_round(home, round_name) as (record, round_):
        if round_.purged:
            return None
        return FundsView(today=FundBoard(standings_in(record, round_)).today(), breaches=_breaches(record, round_))


def view_fund(home: Path, round_name: str, fund: str) -> FundView:
    with at_round(home, round_name) as (record, round_):
        round_.require_people()
        board = FundBoard(standings_in(record, round_))
        name = board.named(fund)
        today = next(one for one in board.today() if one.terms.name == name)

        def listed(who: str, amount: Decimal | None = None) -> OnList:
            score = board.assess(name, board.values(who)).score
            return OnList(id=who, name=board.standings.name_of(who), score=score, amount=amount)

        best_first = sorted(today.holders, key=lambda who: board.position(name, who))
        return FundView(
            today=today,
            holders=[listed(who, today.holders[who].amount) for who in best_first],
            waiting=list(map(listed, today.waiting)),
            breaches=_breaches(record, round_, name),
            private=revealed_by_a_name(today.terms, board.funds[name].rule, round_.policy),
        )


def _breaches(record: Record, round_: Round, fund: str | None = None) -> list[NamedBreach]:
    """The round's breaches proper; or one fund's, with the first of those whom it passed over."""
    if not (funds := round_.allocation.funds):
        return []
    counts = next((one.breaches or {} for one in funds.funds if one.terms.name == fund), funds.broken)
    wanted = sum(min(n, MOST_PASSED_OVER) if kind == "passed_over" else n for kind, n in counts.items())
    if not wanted:
        return []
    awards = decided_again(record, round_)
    found = breaches_in(awards.funded) if awards.funded else ()
    ids = awards.eligible.facts["id"].tolist()
    standings = standings_in(record, round_)
    named = []
    for breach in islice((one for one in found if fund is None or fund in one.funds), wanted):
        who = "" if breach.who is None else ids[breach.who]
        named.append(NamedBreach(breach=breach, id=who, name=standings.name_of(who)))
    return named
