"""An award is declined or revoked, and whatever is free goes down the line."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice, takewhile
from operator import attrgetter

from scholarship_audit.award.allocator import Purse, money_for, winners
from scholarship_audit.casework.events import Declined, Moved, Offered, Revoked, Standing, Step
from scholarship_audit.casework.explanation import Decision
from scholarship_audit.casework.plan import NoOffer, Plan
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings

_NAMED = 10


@dataclass(frozen=True)
class Unfilled:
    """Whether anything `can_be_offered`; and a committee's `alternates`, by pool and in no order of merit."""

    can_be_offered: bool
    alternates: dict[str, tuple[Decision, ...]]


def unfilled_in(standings: Standings) -> Unfilled:
    """What a round of one fund has left to offer."""
    purse = free(standings)
    if standings.policy.decided_by == "rule":
        first = islice(in_line(standings, purse, _going_on(standings, purse, standings.pools)), 1)
        return Unfilled(bool(offers_to(standings, purse, first)), {})
    waiting = {pool: sorted(standings.waiting(pool), key=attrgetter("name", "id")) for pool in standings.pools}
    left = (purse.money_in(pool) for pool in standings.pools if purse.has_place(pool))
    has_room = any(money is None or money > 0 for money in left)
    return Unfilled(has_room, {pool: tuple(map(standings.decision, own)) for pool, own in waiting.items()})


def declining(standings: Standings, person: Applicant, chosen: str | None, reason: str) -> Plan:
    """A winner gives an award up, or an alternate leaves the list. A committee may have `chosen` who follows."""
    before = standings.of(person)
    if before.status not in ("awarded", "alternate"):
        raise standings.round.refusal("nothing_to_decline", person.id)
    moved = Moved(replace(before, status="declined"))
    step = person.id, Declined(award=before.status == "awarded", money=-before.paid or None, personal=moved)
    return _passed_on(standings, step, before, chosen, reason)


def revoking(standings: Standings, person: Applicant, reason: str) -> Plan:
    """An award is taken back."""
    before = standings.of(person)
    if before.status != "awarded":
        raise standings.round.refusal("nothing_to_revoke", person.id)
    if not reason:
        raise standings.round.refusal("reason_needed")
    moved = Moved(replace(before, status="revoked"), reason)
    return _passed_on(standings, (person.id, Revoked(money=-before.paid or None, personal=moved)), before, None, "")


def offering(standings: Standings, chosen: Applicant | None, amount: Decimal | None, reason: str) -> Plan:
    """What is free goes to those next in line, on the waiting list or not; or to the one who is `chosen`."""
    round_ = standings.round
    purse = free(standings)
    if not any(map(purse.has_place, standings.pools)):
        raise round_.refusal("nothing_free")
    if standings.policy.decided_by == "committee":
        if chosen is None:
            raise round_.refusal("committee_chooses", choices=_alternates(standings, standings.pools) or ["—"])
        _check_choice(standings, chosen, reason)
        if standings.allocation.spent is not None and not (amount or _worth(standings, chosen)):
            raise round_.refusal("amount_needed")
        line: Iterator[Applicant] = iter([chosen])
    else:
        if amount is not None:
            raise round_.refusal("amount_by_rule")
        pools = list(standings.pools)
        if chosen and purse.money is None and purse.has_place(standings.of(chosen).pool):
            pools = [standings.of(chosen).pool]
        line = _checked_line(standings, in_line(standings, purse, _going_on(standings, purse, pools) or pools), chosen)
    first = next(line)
    offers = offers_to(standings, purse, chain([first], line), amount=amount)
    if not offers:
        pool = standings.of(first).pool
        money = purse.money_in(pool)
        is_full = money is None or not free(standings).has_place(pool)
        raise round_.refusal("nothing_free" if is_full else "too_little_free", money=max(money or 0, 0))
    return Plan(tuple((who, _explained(offer, reason, on_request=True)) for who, offer in offers.items()))


def free(standings: Standings, *, exceptions_from: float = math.inf) -> Purse:
    """What the budget has left, which is negative if it is overdrawn. What was given on top of it is not counted.

    Nor, from the event `exceptions_from` on, is any award on appeal or kept after a slip.
    """
    allocation = standings.allocation
    budget = standings.policy.budget
    state = standings.state
    taken = Counter[str]()
    for move in state.moves:
        taken[move.standing.pool] += move.awards
    holders = [move.standing for move in state.moved.values() if move.standing.status == "awarded"]
    recent = (move.standing for move in state.moved.values() if move.number >= exceptions_from)
    exceptions = [holder for holder in recent if holder.status == "awarded" and holder.budgeted]
    taken.subtract(holder.pool for holder in exceptions)

    def left(places: int | None, awarded: int, since: int) -> int:
        # A fixed cut-off is a standard and not a budget: its awards are only ever replaced.
        return max(0 if _has_cutoff(standings) else places or 0, awarded) - awarded - since

    by_money_alone = allocation.places is None and money_for(budget) is not None and not _has_cutoff(standings)
    pools = {name: left(pool.places, pool.awarded, taken[name]) for name, pool in standings.pools.items()}
    money = None
    if budget.money is not None:
        spent = (state.budget.spent or 0) - sum(holder.extra or 0 for holder in holders)
        spent -= sum(map(_from_budget, exceptions))
        money = max(budget.money, allocation.spent or Decimal(0)) - spent
    pool_money = _pool_money(standings, exceptions) if budget.pool_money else {}
    if pool_money and money is not None and money >= sum(max(own, Decimal(0)) for own in pool_money.values()):
        # A total that covers all that the pools have left does not make them compete.
        money = None
    return Purse(
        budget=budget,
        places=None if by_money_alone else left(allocation.places, allocation.awarded, taken.total()),
        pools=pools if budget.pools and not by_money_alone else {},
        money=money,
        pool_money=pool_money,
    )


def _pool_money(standings: Standings, exceptions: list[Standing]) -> dict[str, Decimal]:
    """What each pool has left of its own money."""
    own = standings.policy.budget.pool_money
    left = {name: max(own[name] - pool.spent, Decimal(0)) for name, pool in standings.pools.items()}
    for who, move in standings.state.moved.items():
        sealed = standings.person(who)
        if sealed.awarded:
            left[sealed.pool] += sealed.amount or 0
        if move.standing.status == "awarded" and move.standing.pool in left:
            left[move.standing.pool] -= _from_budget(move.standing)
    for holder in exceptions:
        left[holder.pool] += _from_budget(holder)
    return left


def _from_budget(holder: Standing) -> Decimal:
    return holder.paid - (holder.extra or 0)


def in_line(standings: Standings, purse: Purse, pools: Iterable[str]) -> Iterator[Applicant]:
    """Whom the rule would try next: in each pool that has a place, the waiting list and then the refused."""

    def line_of(pool: str) -> Iterator[Applicant]:
        refused = () if _has_cutoff(standings) else standings.refused(pool)
        return takewhile(lambda _: purse.has_place(pool), chain(standings.waiting(pool), refused))

    return heapq.merge(*map(line_of, pools), key=standings.position)


def competing_with(standings: Standings, purse: Purse, pool: str) -> list[str]:
    """A pool, and those whose next in line could have the money that it would spend."""
    others = [] if purse.money is None else _going_on(standings, purse, standings.pools)
    return list(dict.fromkeys([pool, *others]))


def _going_on(standings: Standings, purse: Purse, pools: Iterable[str]) -> list[str]:
    """The pools that their own money does not stop. One that it stops holds up no other."""
    if not purse.pool_money:
        return list(pools)
    heads = ((pool, next(in_line(standings, purse, [pool]), None)) for pool in pools)
    return [pool for pool, head in heads if head and purse.pool_covers(pool, _worth(standings, head))]


def offers_to(
    standings: Standings,
    purse: Purse,
    line: Iterable[Applicant],
    *,
    amount: Decimal | None = None,
    as_far_as: Callable[[Applicant], bool] = lambda _: True,
) -> dict[str, Offered]:
    """The allocator's offers down a line, each of the usual amount unless there is an `amount`."""
    candidacies = ((one, standings.of(one).pool, amount or _worth(standings, one)) for one in line)
    offers = {}
    for one in takewhile(as_far_as, winners(purse, candidacies)):
        worth = amount or _worth(standings, one)
        standing = replace(standings.of(one), status="awarded", via="offer", amount=worth, extra=None, budgeted=False)
        offers[one.id] = Offered(money=worth, personal=Moved(standing))
    return offers


def follow_on(standings: Standings, pool: str, *, freed_awards: int) -> dict[str, Offered] | NoOffer:
    """What the rule offers by itself after a change in a pool, which is never past the waiting list; or why nothing."""
    purse = free(standings)
    if standings.policy.budget.tiers:
        # A large award is not split among several alternates unless somebody asks for that.
        purse.limit(freed_awards)
    if not purse.has_place(pool):
        return "no_place"
    pools = _going_on(standings, purse, competing_with(standings, purse, pool)) or [pool]
    first = next(in_line(standings, purse, pools), None)
    if first is None:
        return "list_empty" if _has_cutoff(standings) else "nobody_waits"
    if not is_waiting(standings, first):
        return "list_ended"
    line = in_line(standings, purse, pools)
    return offers_to(standings, purse, line, as_far_as=lambda one: is_waiting(standings, one)) or "money_short"


def is_waiting(standings: Standings, person: Applicant) -> bool:
    return standings.of(person).status == "alternate"


def _passed_on(standings: Standings, step: Step, freed: Standing, chosen: str | None, reason: str) -> Plan:
    by_committee = standings.policy.decided_by == "committee"
    is_freed = freed.status == "awarded" and not freed.is_on_top
    if chosen is not None and not (is_freed and by_committee):
        raise standings.round.refusal("offer_not_chosen")
    after = standings.after([step])
    found: dict[str, Offered] | NoOffer
    if freed.status == "awarded" and not is_freed:
        found = "beyond_budget"
    elif not by_committee:
        found = follow_on(after, freed.pool, freed_awards=int(is_freed))
    else:
        found = _replacement(after, freed, chosen, reason) if is_freed else "no_award"
    if isinstance(found, dict):
        return Plan((step, *found.items()))
    return Plan((step,), found if freed.status == "awarded" else "no_award")


def _replacement(
    standings: Standings, freed: Standing, chosen: str | None, reason: str
) -> dict[str, Offered] | NoOffer:
    """A committee's alternates have no order in its file, and a score must not choose for it."""
    purse = free(standings)
    line = list(islice(standings.waiting(freed.pool), 2)) if chosen is None else [standings.person(chosen)]
    if chosen is not None:
        _check_choice(standings, line[0], reason, freed.pool)
    if not purse.has_place(freed.pool):
        return "no_place"
    if len(line) != 1:
        return "committee_chooses"
    # Where the committee named no amount for them, they take over the freed award as it is.
    offers = offers_to(standings, purse, line, amount=_worth(standings, line[0]) or freed.amount)
    return {who: _explained(offer, reason, on_request=False) for who, offer in offers.items()} or "money_short"


def _check_choice(standings: Standings, chosen: Applicant, reason: str, pool: str | None = None) -> None:
    now = standings.of(chosen)
    _require_offerable(standings, chosen)
    if pool not in (None, now.pool):
        raise standings.round.refusal("cannot_be_offered", chosen.who)
    if now.status == "refused" and not reason and (waiting := _alternates(standings, [now.pool])):
        raise standings.round.refusal("alternates_wait", chosen.who, choices=waiting)


def _require_offerable(standings: Standings, chosen: Applicant) -> None:
    status = standings.of(chosen).status
    if status not in ("alternate", "refused"):
        raise standings.round.refusal("cannot_be_offered", chosen.who)
    if status == "refused" and standings.is_unranked(chosen):
        raise standings.round.refusal("stages_not_passed", chosen.who)


def _checked_line(standings: Standings, line: Iterator[Applicant], chosen: Applicant | None) -> Iterator[Applicant]:
    """Under a rule, the only one who may be named is the next in line."""
    if chosen:
        _require_offerable(standings, chosen)
    if (first := next(line, None)) is None:
        raise standings.round.refusal("nobody_listed" if _has_cutoff(standings) else "nobody_in_line")
    if chosen is None:
        return chain([first], line)
    if chosen.id != first.id:
        raise standings.round.refusal("not_next", chosen.who, first=first.who)
    return iter([first])


def _alternates(standings: Standings, pools: Iterable[str]) -> list[str]:
    """Some of them, in no order of merit."""
    waiting = chain.from_iterable(map(standings.waiting, pools))
    return sorted(one.who for one in islice(waiting, _NAMED))


def _explained(offer: Offered, reason: str, *, on_request: bool) -> Offered:
    return replace(offer, on_request=on_request, personal=offer.personal and replace(offer.personal, reason=reason))


def _worth(standings: Standings, person: Applicant) -> Decimal | None:
    return standings.usual_amount(person, standings.of(person).corrected)


def _has_cutoff(standings: Standings) -> bool:
    return standings.policy.decided_by == "rule" and standings.policy.rule.cutoff is not None
