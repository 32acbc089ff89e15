"""Amounts that somebody types after the seal."""

from decimal import Decimal

from scholarship_audit.casework.standings import Standings
from scholarship_audit.tables.numbers import parse_amount


def typed_amount(standings: Standings, typed: str | None, *, allow_larger: bool) -> Decimal | None:
    """An award's amount, in place of the usual one."""
    round_ = standings.round
    if typed is None:
        return None
    if round_.allocation.spent is None:
        raise round_.refusal("no_amounts")
    try:
        amount = parse_amount(typed)
    except ValueError:
        amount = Decimal(0)
    if amount <= 0:
        raise round_.refusal("bad_amount", typed)
    require_usual_size(standings, amount, allow_larger=allow_larger)
    return amount


def require_usual_size(standings: Standings, amount: Decimal, *, allow_larger: bool) -> None:
    """Refuse more than the round's largest award, which is most often a zero too many."""
    budget = standings.policy.budget
    largest = standings.roll.largest_amount() or budget.amount or max((t.amount for t in budget.tiers), default=None)
    if funds := standings.allocation.funds:
        largest = max(fund.terms.amount for fund in funds.funds)
    if largest and amount > largest and not allow_larger:
        raise standings.round.refusal("amount_above_largest", amount=amount, largest=largest)
