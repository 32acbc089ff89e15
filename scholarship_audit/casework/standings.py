"""Where applicants stand today: the sealed round, with its appeals, declines and offers on top."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from scholarship_audit.award.allocator import Candidacy, Purse, fixed_count, fixed_count_in, rival
from scholarship_audit.award.corrections import Corrections, pool_of
from scholarship_audit.award.explain import ANY_SCORE, NO_SCORE, Assessment, Line, Value, assess, place
from scholarship_audit.award.rule import ticket
from scholarship_audit.casework.events import Entry, Event, NoticesSent, Standing, Step, Undone
from scholarship_audit.casework.explanation import Decision, FundAward, Status
from scholarship_audit.casework.fold import fold
from scholarship_audit.casework.sealed import Applicant, Roll
from scholarship_audit.casework.state import Move, RoundState
from scholarship_audit.errors import InputError
from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.rule import exact

Position = tuple[Decimal, str]


@dataclass(frozen=True)
class Judgement:
    """What the rule makes of an applicant with some values corrected. `status` is None where it has no say."""

    values: dict[str, Value]
    pool: str
    assessed: Assessment
    score: Decimal | None = None
    rank: int | None = None
    line: Line = NO_SCORE
    status: Status | None = None
    amount: Decimal | None = None


class Standings:
    """Each applicant's standing today, and what it would be with corrected values."""

    def __init__(self, state: RoundState, roll: Roll) -> None:
        self.state = state
        self.roll = roll
        self.round = state.round
        self.policy = state.round.policy
        self.allocation = state.round.allocation
        self.pools = {pool.pool or "": pool for pool in self.allocation.pools}

    def after(self, steps: Iterable[Step]) -> "Standings":
        """As they would stand once some events were recorded."""
        state = self.state
        planned = [
            Entry(number=number, at=state.now, by="", round=self.round.name, applicant=who, hash="", event=event)
            for number, (who, event) in enumerate(steps, state.entries[-1].number + 1)
        ]
        return Standings(fold(self.round, [*state.entries, *planned], state.now), self.roll)

    def without(self, events: Iterable[int]) -> "Standings":
        """As they would stand if these events were undone."""
        return self.after([(None, Undone(tuple(events), None))])

    def as_of(self, number: int, *, with_later_undos: bool = False) -> "Standings":
        """As they stood once an event was recorded. Sendings are recorded after the fact, so those are today's."""

        def counts(entry: Entry[Event]) -> bool:
            if isinstance(entry.event, NoticesSent):
                return entry.number not in self.state.undone
            return entry.number <= number or (with_later_undos and isinstance(entry.event, Undone))

        return Standings(fold(self.round, list(filter(counts, self.state.entries)), self.state.now), self.roll)

    def person(self, applicant: str) -> Applicant:
        """Somebody whom an event or a user names."""
        if not (found := self.roll.find(applicant)):
            raise self.round.refusal("unknown_applicant", applicant)
        return found

    def name_of(self, applicant: str | None) -> str:
        """Blank where there is none, as after a purge."""
        found = applicant and self.roll.find(applicant)
        return found.name if found else ""

    def with_later_offers(self, move: Move) -> list[Move]:
        """A move, and the offers to its applicant since. Refuses where anything else builds on it."""
        found = [one for one in self.state.moves if one.applicant == move.applicant and one.number >= move.number]
        if any(one.kind != "offer" for one in found[1:]):
            raise self.undo_first(move.applicant)
        return found

    def undo_first(self, applicant: str) -> InputError:
        """The refusal of an undo on which this applicant's last move builds."""
        return self.round.refusal(
            "undo_later_first", self.person(applicant).who, number=self.state.moved[applicant].number
        )

    def of(self, applicant: Applicant) -> Standing:
        """As sealed, or as the last appeal, decline or offer left them."""
        if move := self.state.moved.get(applicant.id):
            return move.standing
        return self.sealed(applicant)

    def sealed(self, applicant: Applicant) -> Standing:
        """As the round left them."""
        offers = self.roll.offers.get(applicant.id, ())
        return Standing(
            status=applicant.status,
            pool=applicant.pool,
            score=applicant.score,
            amount=applicant.amount,
            funds=tuple(FundAward(fund=one.fund, amount=one.amount) for one in offers if one.status == "awarded"),
            waiting_for=tuple(one.fund for one in offers if one.status == "alternate"),
        )

    def decision(self, applicant: Applicant) -> Decision:
        """What a notice tells them."""
        now = self.of(applicant)
        move = self.state.moved.get(applicant.id)
        decided_by = applicant.decided_by
        unranked = self.is_unranked(applicant)
        # A correction can lift a condition, or show that it was not met.
        if decided_by != "file" and (now.status == "ineligible") != (applicant.status == "ineligible"):
            decided_by = "rule" if now.status == "ineligible" else self.policy.decided_by
        if unranked and now.status != "ineligible":
            decided_by = "committee"
        return Decision(
            id=applicant.id,
            name=applicant.name,
            email=applicant.email,
            language=applicant.language or self.policy.language,
            status=now.status,
            via=now.via,
            decided_by=decided_by,
            amount=now.amount if now.status == "awarded" else None,
            raised=now.status == "awarded" and now.via in ("round", "offer") and bool(now.extra),
            amended=move.day if move else None,
            corrected=now.corrected,
            reason=self.state.revocation_reason(applicant.id) if now.status == "revoked" and not now.lost else "",
            funds=now.funds,
            waiting_for=now.waiting_for,
            lost=now.lost,
            lost_for=tuple(self.state.revocation_reason(applicant.id, fund=fund) for fund in now.lost),
            declined=now.declined,
            unranked=unranked,
            stopped_at=applicant.stopped_at,
        )

    def is_unranked(self, applicant: Applicant) -> bool:
        """Whether the round has stages, and the record does not show that they passed them."""
        return bool(self.policy.stages) and applicant.rank is None and applicant.decided_by != "file"

    def ticket(self, applicant: str) -> str:
        return ticket(self.policy.seed, self.round.name, applicant)

    def cutoff(self, pool: str) -> Line | None:
        """The lowest score offered in a pool, or the fixed cut-off. An award on appeal does not lower it."""
        sealed = self.pools[pool].cutoff if pool in self.pools else None
        if self.policy.decided_by == "committee":
            return None if sealed is None else Line(sealed)
        lines = self._offer_lines(pool)
        if self.policy.rule.cutoff is not None:
            lines.append(Line(self.policy.rule.cutoff))
        elif sealed is not None:
            lines.append(self._line_at(pool, self.pools[pool].awarded))
        return max(lines, key=_depth, default=None)

    def judge(self, applicant: Applicant, corrected: Corrections) -> Judgement:
        """A corrected file wins if the allocator would have awarded it, the other files being as sealed."""
        policy = self.policy
        budget = policy.budget
        values = applicant.values_with(corrected)
        pool = applicant.pool
        if budget.pool in corrected:
            pool = pool_of(str(corrected[budget.pool]), policy) or ""
        amount = self.usual_amount(applicant, corrected)
        assessed = assess(self.allocation.rule, policy.eligibility, values)
        if budget.pool and pool not in self.pools:
            assessed = replace(assessed, missing=(*assessed.missing, budget.pool))
        if budget.amount_column and amount is None:
            assessed = replace(assessed, missing=(*assessed.missing, budget.amount_column))
        if applicant.decided_by == "file":
            return Judgement(values, pool, Assessment({}, (), ()))
        if self.is_unranked(applicant):
            return self._before_ranking(values, pool, assessed)
        if (score := assessed.score) is None:
            return Judgement(values, pool, assessed, status="ineligible" if assessed.failed else None)
        if self.allocation.funds:
            # Each fund has its own ranking and line: see `fund_claims`.
            return Judgement(values, pool, assessed, score=score)
        rank = self._rank(applicant, pool, score)
        ranked = Judgement(values, pool, assessed, score=score, rank=rank)
        if policy.decided_by == "committee":
            tier = self._higher_tier(applicant, pool, rank)
            return replace(ranked, status="awarded", amount=tier) if tier else ranked
        line = self._line_for(applicant, pool, amount if budget.amount_column else None)
        mine = self.ticket(applicant.id)
        if line.admits(score, mine):
            holder = self.roll.at_rank(pool, rank) if budget.tiers else None
            return replace(ranked, line=line, status="awarded", amount=(holder and holder.amount) or amount)
        listed = self._last_listed(pool)
        waits = listed > self.pools[pool].awarded and self._line_at(pool, listed).admits(score, mine)
        return replace(ranked, line=line, status="alternate" if waits else "refused")

    def _before_ranking(self, values: dict[str, Value], pool: str, assessed: Assessment) -> Judgement:
        """Only the conditions apply. What is scored or set after a stage is not missing."""
        later = (*self.policy.merit, self.policy.budget.amount_column)
        missing = tuple(column for column in assessed.missing if column not in later)
        status: Status | None = None if missing else "refused"
        return Judgement(
            values, pool, Assessment({}, assessed.failed, missing), status="ineligible" if assessed.failed else status
        )

    def usual_amount(self, applicant: Applicant, corrected: Corrections) -> Decimal | None:
        """What an award at the foot of the list is worth to this applicant."""
        budget = self.policy.budget
        if budget.amount_column:
            return exact(corrected[budget.amount_column]) if budget.amount_column in corrected else applicant.asked
        if budget.tiers:
            return min((tier.amount for tier in self.allocation.tiers), default=budget.tiers[-1].amount)
        return budget.amount

    def waiting(self, pool: str) -> Iterator[Applicant]:
        """Today's waiting list, best first."""
        return self._best_first(self.roll.alternates(pool), self._moved_to("alternate", pool))

    def refused(self, pool: str) -> Iterator[Applicant]:
        """The ranked who have neither an award nor a place on the list, best first, where the rule decides."""
        moved = [one for one in self._moved_to("refused", pool) if self.state.moved[one].standing.score is not None]
        return self._best_first(self.roll.refused(pool, self._last_listed(pool)), moved)

    def position(self, applicant: Applicant) -> Position:
        """A key that sorts the best first."""
        return self._position(applicant.id, self.of(applicant).score)

    def _best_first(self, sealed: Iterator[Applicant], moved: list[str]) -> Iterator[Applicant]:
        unmoved = (one for one in sealed if one.id not in self.state.moved)
        return heapq.merge(unmoved, sorted(map(self.person, moved), key=self.position), key=self.position)

    def place_in_waiting(self, applicant: Applicant, pool: str, score: Decimal) -> int:
        """Where a score puts an applicant on today's waiting list, from 1."""
        mine = self._position(applicant.id, score)
        ahead = self.roll.alternates_before(pool, self._ahead(pool, mine) + 1)
        for other in {applicant.id, *self.state.moved}:
            sealed = self.roll.find(other)
            if sealed and sealed.status == "alternate" and sealed.pool == pool:
                ahead -= self._position(other, sealed.score) < mine
        moved = (one for one in self._moved_to("alternate", pool) if one != applicant.id)
        return 1 + ahead + sum(self._position(one, self.state.moved[one].standing.score) < mine for one in moved)

    def _higher_tier(self, applicant: Applicant, pool: str, rank: int) -> Decimal | None:
        """What a committee's winner gets at a better rank, if it is more: the amount of the best winner they pass."""
        if not (score_sets_amounts(self.policy) and applicant.awarded and self.of(applicant).status == "awarded"):
            return None
        passed = (self.roll.at_rank(pool, one) for one in range(rank, applicant.rank or rank))
        tier = next((one.amount for one in passed if one and one.awarded), None)
        return tier if tier and tier > (applicant.amount or 0) else None

    def _line_for(self, applicant: Applicant, pool: str, asked: Decimal | None) -> Line:
        """What this applicant must beat: the round's own line for them, or an alternate who was offered an award."""
        fixed = self.policy.rule.cutoff
        own = self._allocators_line(applicant, pool, asked) if fixed is None else Line(fixed)
        return max([own, *self._offer_lines(pool)], key=_depth)

    def _allocators_line(self, applicant: Applicant, pool: str, asked: Decimal | None) -> Line:
        budget = self.policy.budget
        eligible = self.allocation.eligible + (applicant.rank is None)
        purse = Purse.full(budget, eligible)
        if not purse.has_room(pool, asked):
            return NO_SCORE
        count = fixed_count_in(budget, pool) if budget.pools else fixed_count(budget, eligible)
        if count is not None:
            # The number of awards is the same whoever wins, so the line is a stored rank.
            rank = count + (applicant.pool == pool and (applicant.rank or count + 1) <= count)
            return self._line_at(pool, rank) if rank <= self.pools[pool].ranked else ANY_SCORE
        others = (one for one in self._ranking_against(pool) if one[0][0] != applicant.id)
        if found := rival(purse, others, pool, asked):
            who, score = found
            return Line(Decimal(score), self.ticket(who))
        return ANY_SCORE

    def _ranking_against(self, pool: str) -> Iterator[Candidacy[tuple[str, str]]]:
        """The rankings of the pools that share money with one, each as far as one absence could let it reach."""
        budget = self.policy.budget
        if not budget.pools or budget.money is None:
            return self.roll.ranked(pool)
        reach = {name: count + 1 for name, count in budget.places.items()}
        heads = (islice(self.roll.ranked(name), reach.get(name)) for name in budget.pools)
        return heapq.merge(*heads, key=lambda one: self._position(one[0][0], Decimal(one[0][1])))

    def _offer_lines(self, pool: str) -> list[Line]:
        offers = [move for move in self.state.moves if move.kind == "offer" and move.standing.pool == pool]
        lines = [Line(score, self.ticket(m.applicant)) for m in offers if (score := m.standing.score) is not None]
        if lines and (refused := next(self.refused(pool), None)):
            # An alternate stays on the list after a correction, even below those who were refused. That sets no line.
            return [line for line in lines if _depth(line) < self.position(refused)]
        return lines

    def _line_at(self, pool: str, rank: int) -> Line:
        holder = self.roll.at_rank(pool, rank)
        return Line(holder.score, self.ticket(holder.id)) if holder and holder.score is not None else NO_SCORE

    def _last_listed(self, pool: str) -> int:
        """The rank of the last sealed alternate, or of the last winner."""
        return self.roll.last_alternate(pool) or self.pools[pool].awarded

    def _rank(self, applicant: Applicant, pool: str, score: Decimal) -> int:
        if applicant.rank and (pool, score) == (applicant.pool, applicant.score):
            return applicant.rank
        ahead = self._ahead(pool, self._position(applicant.id, score))
        passes_own_place = bool(applicant.rank and applicant.pool == pool and applicant.rank <= ahead)
        return ahead + 1 - passes_own_place

    def _ahead(self, pool: str, mine: Position) -> int:
        """How many of a pool's sealed scores come before a position."""
        ranks = range(1, self.pools[pool].ranked + 1)
        return bisect_left(ranks, mine, key=lambda rank: _depth(self._line_at(pool, rank)))

    def _moved_to(self, status: Status, pool: str) -> list[str]:
        moves = self.state.moved.values()
        return [move.applicant for move in moves if (move.standing.status, move.standing.pool) == (status, pool)]

    def _position(self, applicant: str, score: Decimal | None) -> Position:
        return place(ANY_SCORE.score if score is None else score, self.ticket(applicant))


def _depth(line: Line) -> Position:
    """How far down the ranking a line lies. Without a ticket, it is below everybody with its score."""
    return place(line.score, line.ticket or "~")
