"""Resolving an appeal in a round of many funds."""

from dataclasses import replace
from decimal import Decimal

from scholarship_audit.casework.events import AppealResolved, Reasons, Ruling, Standing
from scholarship_audit.casework.explanation import FundAward
from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.casework.fund_claims import due_to, in_doubt, opens_a_fund, with_award, with_values
from scholarship_audit.casework.fund_offers import offers_due
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Standings


def resolving_funds(
    standings: Standings,
    person: Applicant,
    number: int,
    ruling: Ruling,
    given: Reasons,
    fund: str | None,
    amount: Decimal | None,
) -> Plan:
    """Accept values, with whatever they win; and give a `fund`, if the reviewer names one."""
    board = FundBoard(standings)
    round_ = standings.round
    before = standings.of(person)
    if ruling == "corrected" and (fund or amount):
        raise round_.refusal("fund_by_rule")
    after = before
    due = []
    if given.accepted:
        due = due_to(board, person, before.corrected | given.accepted)
        after = with_values(board, person, given.accepted, due, restores=ruling != "corrected")
    if ruling == "corrected":
        _check_correction(board, person, before, after, given.reason)
    elif fund:
        after = _with_named(board, person, after, board.named(fund), amount, given, waives=ruling == "accommodation")
    elif amount or after.held.keys() <= before.held.keys():
        is_by_values = ruling == "upheld" and given.accepted and not (amount or board.by_committee)
        raise round_.refusal("correction_falls_short" if is_by_values else "fund_of_award")
    gained = tuple(name for name in after.held if name not in before.held)
    replaced = tuple(name for name in before.held if name not in after.held)
    resolved = AppealResolved(
        number=number,
        outcome="upheld" if gained else "corrected",
        added=bool(gained),
        awards=len(gained) - len(replaced),
        money=after.paid - before.paid,
        personal=replace(
            given, standing=after, accommodation=ruling == "accommodation", funds=gained, replaced=replaced
        ),
    )
    step = person.id, resolved
    doubted = in_doubt(board, person, after, due)
    return Plan((step, *offers_due(standings.after([step]))), in_doubt=doubted)


def _check_correction(board: FundBoard, person: Applicant, before: Standing, after: Standing, reason: str) -> None:
    """Where people decide, a file that is newly eligible needs their word."""
    standings = board.standings
    assessed = standings.judge(person, after.corrected).assessed
    if assessed.missing and not assessed.failed:
        raise standings.round.refusal("values_missing", choices=assessed.missing)
    if reason:
        return
    if standings.is_unranked(person) and (before.status, after.status) == ("ineligible", "refused"):
        raise standings.round.refusal("stages_to_decide")
    if board.by_committee and opens_a_fund(board, person, before, after):
        raise standings.round.refusal("committee_to_decide")


def _with_named(
    board: FundBoard,
    person: Applicant,
    standing: Standing,
    fund: str,
    amount: Decimal | None,
    given: Reasons,
    *,
    waives: bool,
) -> Standing:
    round_ = board.standings.round
    if fund in board.standings.of(person).held:
        raise round_.refusal("holds_fund", person.id, fund=fund)
    if fund in standing.held:
        if amount:
            raise round_.refusal("amount_by_rule")
        return standing
    if not given.reason:
        raise round_.refusal("no_reason")
    award = FundAward(fund=fund, amount=amount or board.terms[fund].amount, via="appeal")
    return with_award(board, person, standing, award, waives=waives)
