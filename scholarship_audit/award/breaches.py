"""Where a committee's awards from many funds break a condition, a cap or a budget, or pass somebody over."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funded import Funded
from scholarship_audit.award.funds import Cap, cap_in_the_way
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.results.funds import FundBreach


@dataclass(frozen=True, kw_only=True, slots=True)
class Infraction:
    """One breach, of one or several `funds`. `who` is a candidate, or None where it is a fund's own.

    A condition is `failed` in some columns, or these are `blank`. Otherwise what was `found` is above a `limit`: the
    awards or money of a fund; those of an applicant, by the `cap`; or the score of one who was passed over, against
    the lowest that won. They may have had room only `in_place_of` a smaller award.
    """

    kind: FundBreach
    funds: tuple[str, ...]
    who: int | None = None
    failed: tuple[str, ...] = ()
    blank: tuple[str, ...] = ()
    found: Decimal | int | None = None
    limit: Decimal | int | None = None
    cap: Cap | None = None
    in_place_of: str | None = None


# Each candidate's awards: the amount from each fund.
_Held = Mapping[int, Mapping[str, Decimal]]


def breaches_in(funded: Funded) -> Iterator[Infraction]:
    """What breaks a condition, a cap or a budget; and then who was passed over, fund by fund and best first."""
    winners = funded.winners()
    held: dict[int, dict[str, Decimal]] = defaultdict(dict)
    for name, own in winners.items():
        for who, amount in own.items():
            held[who][name] = amount
    waiting = funded.offers[funded.offers["status"] == "alternate"].groupby("fund")["file"].agg(list)
    for fund, terms in zip(funded.funds, funded.terms, strict=True):
        yield from _not_eligible("condition", fund, winners[fund.name], funded.candidates)
        yield from _not_eligible("alternate", fund, waiting.get(fund.name, []), funded.candidates)
        yield from _overdrawn(terms, winners[fund.name], has_places=funded.caps.has_places)
    yield from _over_caps(held, funded)
    for fund, terms in zip(funded.funds, funded.terms, strict=True):
        yield from _passed_over(fund, terms.amount, winners[fund.name], held, funded)


def _not_eligible(kind: FundBreach, fund: Fund, listed: Iterable[int], candidates: Candidates) -> Iterator[Infraction]:
    eligible = candidates.eligible(fund)
    asked = dict.fromkeys((*fund.eligibility, *(criterion.column for criterion in fund.rule.criteria)))
    for who in listed:
        if eligible[who]:
            continue
        given = {column: value for column in asked if (value := candidates.values[column][who]) is not None}
        yield Infraction(
            kind=kind,
            funds=(fund.name,),
            who=who,
            failed=tuple(
                name for name, one in fund.eligibility.items() if name in given and not one.admits(given[name])
            ),
            blank=tuple(column for column in asked if column not in given),
        )


def _overdrawn(terms: FundTerms, winners: Mapping[int, Decimal], *, has_places: bool) -> Iterator[Infraction]:
    if has_places and len(winners) > terms.awards:
        yield Infraction(kind="places", funds=(terms.name,), found=len(winners), limit=terms.awards)
    if (spent := sum(winners.values(), Decimal(0))) > terms.most:
        yield Infraction(kind="money", funds=(terms.name,), found=spent, limit=terms.most)


def _over_caps(held: _Held, funded: Funded) -> Iterator[Infraction]:
    caps = funded.caps
    for who, own in sorted(held.items()):
        money = funded.holdings.money[who]
        if caps.max_money is not None and money > caps.max_money:
            yield Infraction(kind="cap", funds=tuple(own), who=who, cap="money", found=money, limit=caps.max_money)
        elif caps.max_awards is not None and len(own) > caps.max_awards:
            yield Infraction(kind="cap", funds=tuple(own), who=who, cap="awards", found=len(own), limit=caps.max_awards)


def _passed_over(
    fund: Fund, amount: Decimal, winners: Mapping[int, Decimal], held: _Held, funded: Funded
) -> Iterator[Infraction]:
    """Those who scored more than an eligible winner, and had room, or would have in place of one smaller award.

    Between equal scores a committee may choose as it likes.
    """
    candidates = funded.candidates
    holdings = funded.holdings
    eligible = candidates.eligible(fund)
    scores = candidates.scores(fund.rule)
    lowest = min((scores[who] or Decimal(0) for who in winners if eligible[who]), default=None)
    if lowest is None:
        return
    for who in takewhile(lambda who: (scores[who] or 0) > lowest, candidates.line(fund)):
        if who in winners:
            continue
        smaller = None
        if holdings.cap_on(who, amount):
            own = held.get(who, {})
            exchanges = (
                name
                for name in sorted(own, key=own.__getitem__)
                if own[name] < amount
                and not cap_in_the_way(funded.caps, len(own) - 1, holdings.money[who] - own[name], amount)
            )
            if (smaller := next(exchanges, None)) is None:
                continue
        yield Infraction(
            kind="passed_over", funds=(fund.name,), who=who, found=scores[who], limit=lowest, in_place_of=smaller
        )
