"""Among many funds, awards are declined or revoked, and each free place goes down its own fund's line."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from scholarship_audit.casework.events import Declined, Moved, Offered, Revoked, Standing, Step
from scholarship_audit.casework.explanation import FundAward
from scholarship_audit.casework.fund_board import FundBoard, is_in_line
from scholarship_audit.casework.fund_field import next_in_line
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.errors import InputError

_NAMED = 10


def declining_funds(standings: Standings, person: Applicant, fund: str | None, chosen: str | None, reason: str) -> Plan:
    """Somebody gives up one fund, or its waiting list; or, without a `fund`, all that they hold and might get."""
    board = FundBoard(standings)
    before = standings.of(person)
    given_up = _among(board, person, fund, [*before.held, *before.waiting_for])
    if not given_up:
        raise standings.round.refusal("nothing_to_decline", person.id)
    freed = [name for name in given_up if name in before.held]
    after = _without(board, person, replace(before, declined=(*before.declined, *given_up)), freed, fund)
    moved = Moved(after, funds=tuple(freed or given_up))
    declined = Declined(award=bool(freed), awards=len(freed), money=after.paid - before.paid or None, personal=moved)
    return _passed_on(standings, (person.id, declined), freed, chosen, reason)


def revoking_funds(standings: Standings, person: Applicant, fund: str | None, reason: str) -> Plan:
    """One fund's award is taken back; or, without a `fund`, all of them, and any claim to another."""
    board = FundBoard(standings)
    before = standings.of(person)
    freed = _among(board, person, fund, list(before.held))
    if not freed:
        raise standings.round.refusal("nothing_to_revoke", person.id)
    if not reason:
        raise standings.round.refusal("reason_needed")
    after = _without(board, person, replace(before, lost=(*before.lost, *freed)), freed, fund)
    revoked = Revoked(awards=len(freed), money=after.paid - before.paid, personal=Moved(after, reason, tuple(freed)))
    return _passed_on(standings, (person.id, revoked), freed, None, "")


def offering_funds(
    standings: Standings, chosen: Applicant | None, fund: str | None, amount: Decimal | None, reason: str
) -> Plan:
    """The free places of one fund, or of all, go to those next in line; or to the applicant who is `chosen`."""
    board = FundBoard(standings)
    round_ = standings.round
    funds = [name for name in ([board.named(fund)] if fund else board.terms) if board.places_left(name) > 0]
    if not funds:
        raise round_.refusal("fund_full", board.named(fund)) if fund else round_.refusal("nothing_free")
    if board.by_committee:
        if fund is None:
            raise round_.refusal("fund_needed", choices=funds[:_NAMED])
        if chosen is None:
            raise round_.refusal("committee_chooses", choices=_alternates(board, funds[0]) or ["—"])
        awards = [(chosen.id, _chosen_award(board, chosen, funds[0], amount, reason))]
    elif amount is not None:
        raise round_.refusal("amount_by_rule")
    elif not (awards := _due(board, funds)):
        raise round_.refusal("nobody_has_room")
    elif chosen:
        who, award = awards[0]
        if not (awards := [(one, own) for one, own in awards if one == chosen.id]):
            raise round_.refusal("not_next", chosen.who, first=f"{standings.person(who).who}, {award.fund}")
    return Plan(tuple(offers_of(board, awards, reason=reason, on_request=True)))


def offers_due(standings: Standings) -> list[Step]:
    """What the rule offers by itself after any change: every free place that somebody eligible has room for."""
    board = FundBoard(standings)
    return [] if board.by_committee else offers_of(board, _due(board, board.terms))


def offers_of(
    board: FundBoard, awards: Iterable[tuple[str, FundAward]], *, reason: str = "", on_request: bool = False
) -> list[Step]:
    """An event for each award. One applicant's second builds on their first."""
    latest: dict[str, Standing] = {}
    steps: list[Step] = []
    for who, award in awards:
        person = board.standings.person(who)
        before = latest.get(who) or board.standings.of(person)
        latest[who] = board.restated(person, replace(before, funds=(*before.funds, award)))
        moved = Moved(latest[who], reason, (award.fund,))
        steps.append((who, Offered(money=award.amount, personal=moved, on_request=on_request)))
    return steps


def cap_refusal(board: FundBoard, person: Applicant, standing: Standing, award: FundAward) -> InputError | None:
    """Why there is no room for an award beside those of a standing, if there is none."""
    cap = board.cap_on(standing.funds, person.values_with(standing.corrected), award.amount)
    if cap == "awards":
        return board.standings.round.refusal("over_award_cap", person.who, fund=award.fund, most=board.caps.max_awards)
    if cap == "money":
        return board.standings.round.refusal("over_money_cap", person.who, fund=award.fund, most=board.caps.max_money)
    return None


def condition_refusal(board: FundBoard, person: Applicant, standing: Standing, fund: str) -> InputError | None:
    """Which of a donor's conditions somebody is not known to meet, if any."""
    unmet = board.unmet(fund, person.values_with(standing.corrected))
    return board.standings.round.refusal("fails_fund", person.who, fund=fund, choices=unmet) if unmet else None


def _due(board: FundBoard, funds: Iterable[str]) -> list[tuple[str, FundAward]]:
    return [
        (who, FundAward(fund=name, amount=board.terms[name].amount, via="offer"))
        for who, name in next_in_line(board, list(filter(board.is_open, funds)))
    ]


def _among(board: FundBoard, person: Applicant, fund: str | None, theirs: list[str]) -> list[str]:
    if fund is None or not theirs:
        return theirs
    if (name := board.named(fund)) not in theirs:
        raise board.standings.round.refusal("not_their_fund", person.who, fund=name, choices=theirs)
    return [name]


def _without(board: FundBoard, person: Applicant, standing: Standing, freed: list[str], fund: str | None) -> Standing:
    kept = tuple(award for award in standing.funds if award.fund not in freed)
    return board.restated(person, replace(standing, funds=kept, has_left=standing.has_left or fund is None))


def _passed_on(standings: Standings, step: Step, freed: list[str], chosen: str | None, reason: str) -> Plan:
    after = standings.after([step])
    board = FundBoard(after)
    if chosen is not None and not (board.by_committee and freed):
        raise standings.round.refusal("offer_not_chosen")
    if chosen is not None and len(freed) > 1:
        raise standings.round.refusal("fund_needed", choices=freed)
    if chosen is not None:
        person = after.person(chosen)
        offers = offers_of(board, [(person.id, _chosen_award(board, person, freed[0], None, reason))], reason=reason)
    else:
        offers = _lone_alternates(after, freed) if board.by_committee else offers_due(after)
    if not freed:
        return Plan((step, *offers), None if offers else "no_award")
    left = FundBoard(after.after(offers))
    unfilled = (fund for fund in freed if left.holders[fund] == board.holders[fund])
    if any(map(left.is_open, unfilled)):
        return Plan((step, *offers), "committee_chooses" if board.by_committee else "nobody_has_room")
    return Plan((step, *offers), None if offers else "fund_overdrawn")


def _lone_alternates(standings: Standings, freed: list[str]) -> list[Step]:
    """A committee's alternates have no order, so only one who waits alone gets a fund without its say."""
    offers: list[Step] = []
    for fund in freed:
        board = FundBoard(standings.after(offers))
        waiting = list(map(standings.person, board.waiting(fund)))
        if len(waiting) == 1 and not _refusal_of(board, waiting[0], award := _award(board, waiting[0], fund, None)):
            offers += offers_of(board, [(waiting[0].id, award)])
    return offers


def _chosen_award(board: FundBoard, chosen: Applicant, fund: str, amount: Decimal | None, reason: str) -> FundAward:
    award = _award(board, chosen, fund, amount)
    if refusal := _refusal_of(board, chosen, award):
        raise refusal
    if fund not in board.standings.of(chosen).waiting_for and not reason and (waiting := _alternates(board, fund)):
        raise board.standings.round.refusal("alternates_wait", chosen.who, choices=waiting)
    return award


def _award(board: FundBoard, chosen: Applicant, fund: str, amount: Decimal | None) -> FundAward:
    """Of the amount that is given now, else of the one that the committee listed, else of the fund's own."""
    listed = next((one.amount for one in board.standings.roll.offers.get(chosen.id, ()) if one.fund == fund), None)
    return FundAward(fund=fund, amount=amount or listed or board.terms[fund].amount, via="offer")


def _refusal_of(board: FundBoard, chosen: Applicant, award: FundAward) -> InputError | None:
    """Why a committee cannot make an offer: it would break a budget, a condition or a cap."""
    standings = board.standings
    now = standings.of(chosen)
    if board.places_left(award.fund) <= 0:
        return standings.round.refusal("fund_full", award.fund)
    if award.amount > board.money_left(award.fund):
        return standings.round.refusal("too_little_free", money=max(board.money_left(award.fund), Decimal(0)))
    if standings.is_unranked(chosen) and now.status == "refused":
        return standings.round.refusal("stages_not_passed", chosen.who)
    if not is_in_line(now, award.fund):
        return standings.round.refusal("not_in_line_for", chosen.who, fund=award.fund)
    return condition_refusal(board, chosen, now, award.fund) or cap_refusal(board, chosen, now, award)


def _alternates(board: FundBoard, fund: str) -> list[str]:
    return [board.standings.person(who).who for who in board.waiting(fund)][:_NAMED]
