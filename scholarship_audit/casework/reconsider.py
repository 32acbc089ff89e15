"""Which offers would have been made, had a slip not been."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from scholarship_audit.award.allocator import Purse
from scholarship_audit.casework.events import Offered
from scholarship_audit.casework.offers import free, in_line, is_waiting, offers_to
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Move

_HELD = ("awarded", "offer")


@dataclass(frozen=True)
class Reconsidered:
    """The numbers of the offers that have `lapsed`, and those that are `due` in their place.

    An offer that ought to lapse is `blocked` where a later event, about this applicant, builds on it.
    """

    lapsed: list[int]
    due: dict[str, Offered]
    blocked: str | None = None


def reconsider(standings: Standings, slip: Move) -> Reconsidered:
    """Take a slip out, and make the offers since then again."""
    without = standings.without([slip.number])
    heirs = _heirs(standings, slip)
    period = _Period(without, slip.number)
    # After an earlier undo, an older offer may have come to rest on this slip.
    earlier = [move.number for move in without.state.moves if move.kind == "offer" and move.number < slip.number]
    while earlier and period.is_overdrawn and not period.blocked:
        period = _Period(without, earlier.pop())
    if period.is_overdrawn and period.blocked:
        return Reconsidered([], {}, period.blocked)
    if standings.policy.decided_by == "committee":
        return Reconsidered(period.lapsed_choices(heirs), {})
    due = period.due(heirs)
    # An appeal's values are in the offer that followed it, so that one is made anew.
    stay = [
        move for who, move in period.open.items() if who in due and (who != slip.applicant or slip.kind != "appeal")
    ]
    return Reconsidered(
        lapsed=[move.number for move in period.open.values() if move not in stay],
        due={who: offer for who, offer in due.items() if period.open.get(who) not in stay},
    )


@dataclass(frozen=True)
class _Period:
    """The moves from the event `start` on."""

    standings: Standings
    start: int

    @cached_property
    def moves(self) -> list[Move]:
        return [move for move in self.standings.state.moves if move.number >= self.start]

    @cached_property
    def open(self) -> dict[str, Move]:
        """The offers that nothing builds on, by applicant."""
        last = self.standings.state.moved
        return {move.applicant: move for move in self.moves if move.kind == "offer" and last[move.applicant] is move}

    @cached_property
    def bare(self) -> Standings:
        """The standings without those."""
        return self.standings.without(move.number for move in self.open.values())

    @property
    def blocked(self) -> str | None:
        """Somebody who holds one of the other offers."""
        last = self.standings.state.moved
        built_on = (move.applicant for move in self.moves if move.kind == "offer" and move.applicant not in self.open)
        return next((who for who in built_on if (last[who].standing.status, last[who].standing.via) == _HELD), None)

    @property
    def is_overdrawn(self) -> bool:
        """By the round's own awards and offers. What people chose to add is no reason to take one of those back."""
        return free(self.bare, exceptions_from=0).is_overdrawn

    def purse(self) -> Purse:
        return free(self.bare, exceptions_from=self.start)

    def lapsed_choices(self, heirs: set[int]) -> list[int]:
        """A committee's offers that go. One that follows a decline of its own goes only for lack of money."""
        offers = self.open.values()
        own = sorted((move for move in offers if move.number not in heirs), key=attrgetter("on_request"))
        helped = [move for move in offers if move.number in heirs and not _follows(move, heirs) and not move.on_request]
        purse = self.purse()
        lapsed = [move.number for move in offers]
        for move in (*own, *helped):
            pool = move.standing.pool
            if purse.has_room(pool, move.standing.amount) and purse.consider(pool, move.standing.amount):
                lapsed.remove(move.number)
        return lapsed

    def due(self, heirs: set[int]) -> dict[str, Offered]:
        """What the rule would have offered by now. The slip's own `heirs` are no cause for that."""
        bare = self.bare
        causes = [move for move in self.moves if move.kind != "kept"]
        causes = [move for move in causes if move.kind != "offer" or move.number not in heirs]
        if not causes:
            return {}
        purse = self.purse()
        if bare.policy.budget.tiers:
            passed_on = sum(move.kind == "offer" for move in self.moves) - len(self.open)
            one_for_one = sum(move.on_request or move.awards < 0 for move in causes) - passed_on
            purse.limit(max(one_for_one, sum(move.number not in heirs for move in self.open.values())))
        unlisted = (one for one in map(bare.person, self.open) if bare.of(one).status == "refused")
        furthest = max((bare.position(one) for one in unlisted if self._went_past_the_list), default=None)

        def is_within_reach(one: Applicant) -> bool:
            return is_waiting(bare, one) or (furthest is not None and bare.position(one) <= furthest)

        apart = [[pool] for pool in dict.fromkeys(move.standing.pool for move in self.moves)]
        offers: dict[str, Offered] = {}
        for pools in apart if purse.money is None else [list(bare.pools)]:
            offers |= offers_to(bare, purse, in_line(bare, purse, pools), as_far_as=is_within_reach)
        return offers

    @property
    def _went_past_the_list(self) -> bool:
        return any(move.on_request for move in self.moves)


def _heirs(standings: Standings, slip: Move) -> set[int]:
    """The events by which what a slip freed was handed down."""
    by_committee = standings.policy.decided_by == "committee"
    found = {slip.number}
    holders = set()
    for move in (move for move in standings.state.moves if move.number > slip.number):
        if move.kind == "offer" and (_follows(move, found) or (by_committee and _fills(standings, move, found))):
            holders.add(move.applicant)
            found.add(move.number)
        elif move.awards < 0 and move.applicant in holders:
            found.add(move.number)
    return found


def _follows(offer: Move, causes: set[int]) -> bool:
    """An offer that nobody asked for is recorded straight after its cause."""
    return not offer.on_request and offer.number - 1 in causes


def _fills(standings: Standings, offer: Move, causes: set[int]) -> bool:
    """Whether, when an offer was made, the only room for it was what these events had freed."""

    def has_room(then: Standings) -> bool:
        return free(then, exceptions_from=min(causes)).has_room(offer.standing.pool, offer.standing.amount)

    then = standings.as_of(offer.number - 1, with_later_undos=True)
    return has_room(then) and not has_room(then.without(causes))
