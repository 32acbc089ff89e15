"""Many funds today: who holds each, what it has left, its line and its waiting list."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from scholarship_audit.award.allocator import Purse
from scholarship_audit.award.explain import ANY_SCORE, Assessment, Line, Values, assess, place
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funds import Cap, amount_of, cap_in_the_way, outside_aid
from scholarship_audit.casework.events import Standing
from scholarship_audit.casework.explanation import FundAward, Status, total_of
from scholarship_audit.casework.sealed import Applicant, Offer
from scholarship_audit.casework.standings import Judgement, Position, Standings
from scholarship_audit.errors import InputError
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.names import level_key, nearest
from scholarship_audit.problems import Problem

_LAST = place(ANY_SCORE.score, "")


@dataclass(frozen=True, kw_only=True)
class FundToday:
    """`holders` are by id, and so are those `waiting`: best first, or in no order where a committee chooses.

    The `places` and `money` that are left are negative if appeals or a committee have overdrawn the fund. Some
    holders' awards may be `in_breach` today.
    """

    terms: FundTerms
    holders: dict[str, FundAward]
    waiting: tuple[str, ...]
    places: int
    money: Decimal
    in_breach: list[str]

    @property
    def spent(self) -> Decimal:
        return total_of(self.holders.values())


class FundBoard:
    """The `terms` of a round's many funds, by name and in the order in which they chose."""

    def __init__(self, standings: Standings) -> None:
        allocation = standings.allocation
        if not (allocation.funds and standings.policy.funds):
            raise standings.round.refusal("one_fund_only")
        self.standings = standings
        self.caps = standings.policy.funds
        self.by_committee = standings.policy.decided_by == "committee"
        self.terms = {result.terms.name: result.terms for result in allocation.funds.funds}
        self.turns = {name: turn for turn, name in enumerate(self.terms)}
        self._rules = allocation.funds.rules
        self.moved = {who: move.standing for who, move in standings.state.moved.items()}

    @cached_property
    def funds(self) -> dict[str, Fund]:
        """Each as the allocator takes it."""
        standings = self.standings
        general = Fund.of(standings.policy, standings.allocation.rule, standings.state.drafted.event.terms)
        return {name: general.for_row(terms, self._rules) for name, terms in self.terms.items()}

    def named(self, typed: str) -> str:
        """The fund that somebody means, whatever their capitals and accents."""
        if found := next((name for name in self.terms if level_key(name) == level_key(typed)), None):
            return found
        problem = Problem("unknown_fund", value=typed, suggestion=nearest(typed, self.terms))
        raise InputError([problem], self.standings.policy.language)

    def today(self) -> list[FundToday]:
        return [
            FundToday(
                terms=terms,
                holders=self.holders[name],
                waiting=tuple(self.waiting(name)),
                places=self.places_left(name),
                money=self.money_left(name),
                in_breach=self.in_breach.get(name, []),
            )
            for name, terms in self.terms.items()
        ]

    @cached_property
    def holders(self) -> dict[str, dict[str, FundAward]]:
        """Each fund's awards, by id."""
        found: dict[str, dict[str, FundAward]] = {}
        for name, offers in self._sealed.items():
            unmoved = (one for one in offers if one.status == "awarded" and one.applicant not in self.moved)
            found[name] = {one.applicant: FundAward(fund=name, amount=one.amount) for one in unmoved}
        for who, standing in self.moved.items():
            for award in standing.funds:
                found[award.fund][who] = award
        return found

    def places_left(self, fund: str) -> int:
        """An award on appeal counts, so the next place to come free makes up for it."""
        if self.by_committee and not self.caps.has_places:
            return math.ceil(self.money_left(fund) / self.terms[fund].amount)
        return self.terms[fund].awards - len(self.holders[fund])

    def money_left(self, fund: str) -> Decimal:
        return self.terms[fund].most - total_of(self.holders[fund].values())

    def unspent(self) -> Decimal:
        """What the funds' places are worth beyond their awards, as it is counted when the round is decided."""
        left = (terms.total - total_of(self.holders[name].values()) for name, terms in self.terms.items())
        return sum((money for money in left if money > 0), Decimal(0))

    def overdrawn(self) -> dict[str, Decimal]:
        """By how much any fund's awards exceed its money."""
        return {name: -left for name in self.terms if (left := self.money_left(name)) < 0}

    @cached_property
    def in_breach(self) -> dict[str, list[str]]:
        """By fund, the holders whom a correction or a kept slip leaves outside a condition or a cap.

        A breach that a committee or a reviewer made knowingly is not one of them.
        """
        found: dict[str, list[str]] = {}
        for who, now in sorted(self.moved.items()):
            person = self.standings.person(who)
            for award in now.funds:
                if not self._breaks_terms(person, now, award):
                    continue
                past = (move.standing for move in self.standings.state.moves if move.applicant == who)
                given = next(one for one in (self.standings.sealed(person), *past) if award in one.funds)
                if award.via == "kept" or not self._breaks_terms(person, given, award):
                    found.setdefault(award.fund, []).append(who)
        return found

    def purse(self, fund: str) -> Purse:
        """What a fund has left to give."""
        full = Purse.full(self.funds[fund].budget, 0)
        return replace(full, places=max(self.places_left(fund), 0), money=self.money_left(fund))

    def is_open(self, fund: str) -> bool:
        """Whether it could give one more of its usual awards; or, where a committee chooses, a smaller one."""
        money = self.money_left(fund)
        return self.places_left(fund) > 0 and (money > 0 if self.by_committee else money >= self.terms[fund].amount)

    def values(self, who: str) -> Values:
        """Today's, with the corrections that were accepted."""
        person = self.standings.person(who)
        return person.values_with(self.standings.of(person).corrected)

    def assess(self, fund: str, values: Values) -> Assessment:
        return assess(self.funds[fund].rule, self.funds[fund].eligibility, values)

    def unmet(self, fund: str, values: Values) -> list[str]:
        """The columns in which a donor's condition is not known to be met."""
        assessed = self.assess(fund, values)
        return [column for column in (*assessed.failed, *assessed.missing) if column in self.terms[fund].conditions]

    def cap_on(self, held: Collection[FundAward], values: Values, amount: Decimal) -> Cap | None:
        """The cap, if any, that leaves no room for `amount` beside these awards."""
        aid = outside_aid(values.get(self.caps.outside_aid or ""))
        return cap_in_the_way(self.caps, len(held), aid + total_of(held), amount)

    def position(self, fund: str, who: str, values: Values | None = None) -> Position:
        """A key that sorts a fund's applicants, best first."""
        score = self.assess(fund, values or self.values(who)).score
        return _LAST if score is None else place(score, self.standings.ticket(who))

    def line(self, fund: str) -> Line | None:
        """The lowest that the rule has given an award, with the round or by an offer. None if it has given none."""
        sealed = [one for one in self._sealed[fund] if one.status == "awarded"]
        lowest = max([*map(self._sealed_position, sealed[-1:]), *self.offered.get(fund, ())], default=None)
        return None if lowest is None or self.by_committee else Line(lowest[0].copy_negate(), lowest[1])

    @cached_property
    def offered(self) -> dict[str, list[Position]]:
        """Where those stood to whom each fund was offered after the seal."""
        found: dict[str, list[Position]] = {}
        for move in self.standings.state.moves:
            if move.kind == "offer":
                values = self.standings.person(move.applicant).values_with(move.standing.corrected)
                fund = move.standing.funds[-1].fund
                found.setdefault(fund, []).append(self.position(fund, move.applicant, values))
        return found

    def waiting(self, fund: str) -> Mapping[str, Position]:
        """Today's waiting list, by id."""
        listed = (one for one in self._sealed[fund] if one.status == "alternate" and one.applicant not in self.moved)
        found = {one.applicant: self._sealed_position(one) for one in listed}
        found |= {who: self.position(fund, who) for who, now in self.moved.items() if fund in now.waiting_for}
        return {who: found[who] for who in sorted(found, key=None if self.by_committee else found.__getitem__)}

    def restated(self, person: Applicant, standing: Standing) -> Standing:
        """A standing whose funds or values have changed, with all that follows from them."""
        judged = self.standings.judge(person, standing.corrected)
        waiting_for = tuple(self._lists(person, standing, judged))
        return replace(
            standing,
            status=_status(person, standing, judged, waiting_for),
            via=standing.funds[-1].via if standing.funds else "round",
            score=judged.score,
            amount=total_of(standing.funds) or None,
            waiting_for=waiting_for,
        )

    def _breaks_terms(self, person: Applicant, standing: Standing, award: FundAward) -> bool:
        judged = self.standings.judge(person, standing.corrected)
        others = [one for one in standing.funds if one != award]
        is_unmet = judged.assessed.failed or self.unmet(award.fund, judged.values)
        return bool(is_unmet or self.cap_on(others, judged.values, award.amount))

    def _lists(self, person: Applicant, standing: Standing, judged: Judgement) -> Iterable[str]:
        """The funds that they could still have, and for which they rank no lower than the last alternate."""
        if standing.has_left or judged.score is None:
            return
        chosen = {one.fund for one in self.standings.roll.offers.get(person.id, ()) if one.status == "alternate"}
        closed = closed_to(standing)
        for name, fund in self.funds.items():
            if name in closed or self.cap_on(standing.funds, judged.values, amount_of(fund)):
                continue
            position = self.position(name, person.id, judged.values)
            if position != _LAST and (name in chosen if self.by_committee else self._is_listed(name, position)):
                yield name

    def _is_listed(self, fund: str, position: Position) -> bool:
        places = self.terms[fund].awards
        sealed = self._sealed[fund]
        if len(sealed) < places + self.funds[fund].alternates(places):
            return True
        return any(position <= end for end in (*map(self._sealed_position, sealed[-1:]), *self.offered.get(fund, ())))

    @cached_property
    def _sealed(self) -> dict[str, list[Offer]]:
        """Each fund's winners and alternates, best first."""
        found: dict[str, list[Offer]] = {name: [] for name in self.terms}
        for offers in self.standings.roll.offers.values():
            for offer in offers:
                found[offer.fund].append(offer)
        return {name: sorted(own, key=lambda offer: offer.rank or 0) for name, own in found.items()}

    def _sealed_position(self, offer: Offer) -> Position:
        return _LAST if offer.score is None else place(offer.score, self.standings.ticket(offer.applicant))


def closed_to(standing: Standing) -> set[str]:
    """The funds that are not offered to somebody: they hold, declined or lost them."""
    return {*standing.held, *standing.declined, *standing.lost}


def is_in_line(standing: Standing, fund: str) -> bool:
    """Whether somebody still competes for a fund, whatever its conditions and the caps."""
    return standing.score is not None and not standing.has_left and fund not in closed_to(standing)


def _status(person: Applicant, standing: Standing, judged: Judgement, waiting_for: tuple[str, ...]) -> Status:
    if standing.funds:
        return "awarded"
    if standing.lost:
        return "revoked"
    if waiting_for:
        return "alternate"
    if standing.declined or standing.has_left:
        return "declined"
    if judged.status or judged.score is not None:
        return judged.status or "refused"
    return "refused" if person.status in ("awarded", "alternate") else person.status
