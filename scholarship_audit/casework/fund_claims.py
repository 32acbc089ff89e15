"""What a corrected file is due from many funds, and what an appeal therefore leaves an applicant with."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import Values
from scholarship_audit.casework.events import Standing
from scholarship_audit.casework.explanation import FundAward, total_of
from scholarship_audit.casework.fund_board import FundBoard, closed_to
from scholarship_audit.casework.fund_field import would_have_won
from scholarship_audit.casework.fund_offers import cap_refusal, condition_refusal
from scholarship_audit.casework.sealed import Applicant


def due_to(board: FundBoard, person: Applicant, corrected: Corrections) -> list[FundAward]:
    """The awards that the round would have given; then, as room allows, those since offered to somebody no better."""
    judged = board.standings.judge(person, corrected)
    if board.by_committee or judged.score is None:
        return []
    if judged.values == person.values:
        won = list(board.standings.sealed(person).held)
    else:
        won = would_have_won(board, person.id, judged)
    since = (name for name in board.funds if name in board.offered and name not in won)
    passed = [name for name in since if board.position(name, person.id, judged.values) <= max(board.offered[name])]
    awards = (FundAward(fund=name, amount=board.terms[name].amount, via="appeal") for name in (*won, *passed))
    return _as_room_allows(board, [], awards, judged.values)


def with_values(
    board: FundBoard, person: Applicant, values: Corrections, due: list[FundAward], *, restores: bool
) -> Standing:
    """An applicant's standing once some values, by which these awards are `due`, are accepted.

    Nobody ends with less money for having appealed. An award that was revoked comes back only if the reviewer
    `restores` it, and one that was declined never by a value.
    """
    before = board.standings.of(person)
    after = replace(before, corrected=before.corrected | values)
    if before.has_left and not (restores and before.lost):
        return board.restated(person, after)
    # What the sealed file was due, they have had their chance at.
    settled = closed_to(before) | {award.fund for award in due_to(board, person, {})}
    gains = [award for award in due if award.fund not in settled or (restores and award.fund in before.lost)]
    still_due = [award for award in before.funds if award.fund in {one.fund for one in due}]
    others = [award for award in before.funds if award not in still_due]
    corrected = person.values_with(after.corrected)
    added = _as_room_allows(board, before.funds, gains, corrected)
    exchanged = _as_room_allows(board, still_due, (*gains, *sorted(others, key=lambda one: -one.amount)), corrected)

    def worth(awards: list[FundAward]) -> tuple[Decimal, int]:
        met = sum(board.assess(award.fund, corrected).score is not None for award in awards)
        return total_of(awards), met

    return _holding(board, person, after, max(added, exchanged, key=worth))


def with_award(board: FundBoard, person: Applicant, standing: Standing, award: FundAward, *, waives: bool) -> Standing:
    """A standing with one more award, at the reviewer's discretion. An accommodation `waives` a donor's condition."""
    refusal = None if waives else condition_refusal(board, person, standing, award.fund)
    if refusal := refusal or cap_refusal(board, person, standing, award):
        raise refusal
    return _holding(board, person, standing, [*standing.funds, award])


def in_doubt(board: FundBoard, person: Applicant, after: Standing, due: list[FundAward]) -> tuple[str, ...]:
    """The funds that somebody holds `after` some corrections, and that those would have cost them.

    `due` is what the rule gives the corrected file.
    """
    earlier = board.standings.of(person).corrected
    if not after.funds or after.corrected == earlier:
        return ()

    def not_ruled_out(corrected: Corrections) -> set[str]:
        judged = board.standings.judge(person, corrected)
        funds = () if judged.assessed.failed else after.held
        return {fund for fund in funds if not board.assess(fund, judged.values).failed}

    if board.by_committee:
        lapsed = not_ruled_out(earlier) - not_ruled_out(after.corrected)
    else:
        lapsed = {award.fund for award in due_to(board, person, earlier)} - {award.fund for award in due}
    values = person.values_with(after.corrected)
    if board.cap_on(after.funds[:-1], values, after.funds[-1].amount) and not lapsed & after.held.keys():
        return tuple(after.held)
    return tuple(fund for fund in after.held if fund in lapsed)


def opens_a_fund(board: FundBoard, person: Applicant, before: Standing, after: Standing) -> bool:
    """Whether corrections make somebody eligible for a fund that they could not have had."""

    def open_funds(standing: Standing) -> set[str]:
        judged = board.standings.judge(person, standing.corrected)
        funds = () if judged.score is None else board.funds
        return {fund for fund in funds if board.assess(fund, judged.values).score is not None}

    return bool(open_funds(after) - open_funds(before))


def _as_room_allows(
    board: FundBoard, held: Iterable[FundAward], further: Iterable[FundAward], values: Values
) -> list[FundAward]:
    awards = list(held)
    for award in further:
        if not board.cap_on(awards, values, award.amount):
            awards.append(award)
    return awards


def _holding(board: FundBoard, person: Applicant, standing: Standing, awards: list[FundAward]) -> Standing:
    """The new awards come last. One that is given back is no longer declined or lost."""
    new = {award.fund: award for award in awards if award not in standing.funds}
    changed = replace(
        standing,
        funds=(*(award for award in standing.funds if award in awards), *new.values()),
        declined=tuple(fund for fund in standing.declined if fund not in new),
        lost=tuple(fund for fund in standing.lost if fund not in new),
    )
    return board.restated(person, changed)
