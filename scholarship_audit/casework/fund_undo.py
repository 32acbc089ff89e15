"""Taking a slip out of a round of many funds. Only an offer that no longer has a place goes with it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import attrgetter

from scholarship_audit.casework.events import Kept, Moved, Step, Undone, Why
from scholarship_audit.casework.explanation import FundAward
from scholarship_audit.casework.fund_board import FundBoard, is_in_line
from scholarship_audit.casework.fund_offers import cap_refusal, condition_refusal, offers_due, offers_of
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Move


def undoing_funds(standings: Standings, slip: Move, reason: str, keeps: Mapping[str, bool]) -> Plan:
    """Take a slip out. Of those who would lose an award by that, `keeps` says who does not."""
    without = standings.without(move.number for move in standings.with_later_offers(slip))
    person = standings.person(slip.applicant)
    returned = [fund for fund in without.of(person).held if fund not in slip.standing.held]
    board = FundBoard(without)
    lapsed = [move for fund in returned for move in _crowded_out(board, fund, slip)]
    void = list(
        {later.number: later for move in (slip, *lapsed) for later in standings.with_later_offers(move)}.values()
    )
    steps: list[Step] = [(slip.applicant, Undone(tuple(move.number for move in void), Why(reason)))]
    # Each move holds the applicant's whole standing, so their later offers go too, and are made again.
    for move in sorted((move for move in void if move is not slip and move not in lapsed), key=attrgetter("number")):
        steps += _made_again(FundBoard(standings.after(steps)), move)

    def settled() -> list[Step]:
        return [] if slip.kind in ("offer", "kept") else offers_due(standings.after(steps))

    touched = [standings.person(who) for who in dict.fromkeys(move.applicant for move in void)]
    losses = _losses(standings, standings.after([*steps, *settled()]), touched)
    if stranger := next((who for who in keeps if who not in losses), None):
        raise standings.round.refusal("loses_nothing", stranger)
    bare = _losses(standings, standings.after(steps), touched)
    steps += [_awards_kept(FundBoard(standings.after(steps)), who, bare[who]) for who in losses if keeps.get(who)]
    steps += settled()
    post = Post(standings)
    losses = _losses(standings, standings.after(steps), touched)
    told = (who for who, own in losses.items() if post.told_of_award(standings.person(who), (one.fund for one in own)))
    return Plan(tuple(steps), undecided=tuple(who for who in told if who not in keeps))


def _crowded_out(board: FundBoard, fund: str, slip: Move) -> Iterator[Move]:
    """The offers that a fund has no room for, once the slip's applicant has its award back.

    Those made since the slip go first: under the rule, the lowest ranked; of a committee's, the one that followed the
    slip, or else the latest. What was added on appeal, or kept, is no reason to take back an offer that came before it.
    """
    holders = dict(board.holders[fund])
    made = (move for move in board.standings.state.moves if move.kind == "offer")
    offers = {move.applicant: move for move in made if move.standing.funds[-1] == holders.get(move.applicant)}
    if board.by_committee:
        order = sorted(offers, key=lambda who: (_follows(board, offers[who], slip), offers[who].number))
    else:
        order = sorted(offers, key=lambda who: (offers[who].number > slip.number, board.position(fund, who)))
    terms = board.terms[fund]
    for who in reversed(order):
        counted: dict[str, FundAward] = {}
        if offers[who].number > slip.number:
            counted = FundBoard(board.standings.as_of(offers[who].number, with_later_undos=True)).holders[fund]
        paid = [award.amount for one, award in holders.items() if award.via in ("round", "offer") or one in counted]
        if sum(paid) <= terms.most and (len(paid) <= terms.awards or not board.caps.has_places):
            return
        del holders[who]
        yield offers[who]


def _follows(board: FundBoard, offer: Move, slip: Move) -> bool:
    between = [move for move in board.standings.state.moves if slip.number < move.number <= offer.number]
    return bool(between) and all(move.kind == "offer" and not move.on_request for move in between)


def _made_again(board: FundBoard, offer: Move) -> list[Step]:
    """The same offer on top of the applicant's new standing; nothing, if it no longer fits them."""
    person = board.standings.person(offer.applicant)
    now = board.standings.of(person)
    award = offer.standing.funds[-1]
    if not is_in_line(now, award.fund):
        return []
    if condition_refusal(board, person, now, award.fund) or cap_refusal(board, person, now, award):
        return []
    if not board.by_committee and _is_outranked(board, offer):
        return []
    return offers_of(board, [(person.id, award)], on_request=offer.on_request)


def _is_outranked(board: FundBoard, offer: Move) -> bool:
    """Whether the offer rested on a score that the undo takes back. The rule then offers the place afresh."""
    person = board.standings.person(offer.applicant)
    fund = offer.standing.funds[-1].fund
    then = person.values_with(offer.standing.corrected)
    return board.position(fund, person.id) > board.position(fund, person.id, then)


def _losses(before: Standings, after: Standings, people: list[Applicant]) -> dict[str, list[FundAward]]:
    found = {one.id: [own for own in before.of(one).funds if own.fund not in after.of(one).held] for one in people}
    return {who: awards for who, awards in found.items() if awards}


def _awards_kept(board: FundBoard, who: str, awards: list[FundAward]) -> Step:
    """The awards stay. All else about the applicant, such as a mistyped value, is undone."""
    person = board.standings.person(who)
    before = standing = board.standings.of(person)
    for award in awards:
        if refusal := cap_refusal(board, person, standing, award):
            raise refusal
        standing = replace(standing, funds=(*standing.funds, replace(award, via="kept")))
    declined = tuple(fund for fund in standing.declined if fund not in standing.held)
    lost = tuple(fund for fund in standing.lost if fund not in standing.held)
    after = board.restated(person, replace(standing, declined=declined, lost=lost))
    moved = Moved(after, funds=tuple(award.fund for award in awards))
    return who, Kept(award=True, awards=len(awards), money=after.paid - before.paid, personal=moved)
