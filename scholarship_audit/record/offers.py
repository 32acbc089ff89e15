"""The winners and alternates of each fund, in a round that has many."""

from collections.abc import Iterable
from decimal import Decimal

from scholarship_audit.casework.sealed import Offer
from scholarship_audit.policy.rule import written
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record, add_offers_table

_SELECT = "SELECT applicant, fund, rank, score, status, amount FROM offers WHERE round = ? ORDER BY position"


def save_offers(record: Record, round_: Round, offers: Iterable[Offer]) -> None:
    add_offers_table(record)
    rows = (
        (round_.number, place, one.applicant, one.fund, one.rank, _text(one.score), one.status, written(one.amount))
        for place, one in enumerate(offers)
    )
    record.db.executemany("INSERT INTO offers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def stored_offers(record: Record, round_: Round) -> list[Offer]:
    """As sealed, in the funds' order and then by rank."""
    if not round_.policy.funds:
        return []
    rows = record.db.execute(_SELECT, (round_.number,))
    return [
        Offer(
            applicant=who,
            fund=fund,
            rank=rank,
            score=Decimal(score) if score else None,
            status=status,
            amount=Decimal(amount),
        )
        for who, fund, rank, score, status, amount in rows
    ]


def _text(score: Decimal | None) -> str:
    return "" if score is None else written(score)
