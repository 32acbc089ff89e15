"""Opening and resolving an appeal: what is allowed, and what it changes."""

import datetime
from dataclasses import replace
from decimal import Decimal

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import place
from scholarship_audit.casework.amounts import require_usual_size, typed_amount
from scholarship_audit.casework.events import AppealOpened, AppealResolved, Grounds, Outcome, Reasons, Ruling, Standing
from scholarship_audit.casework.fund_appeals import resolving_funds
from scholarship_audit.casework.offers import competing_with, follow_on, free, in_line
from scholarship_audit.casework.plan import Plan
from scholarship_audit.casework.receipts import is_late
from scholarship_audit.casework.reviews import left_short
from scholarship_audit.casework.sealed import Applicant, SealedRound
from scholarship_audit.casework.standings import Judgement, Standings
from scholarship_audit.casework.state import Appeal, RoundState
from scholarship_audit.errors import InputError
from scholarship_audit.policy.rule import exact


def new_appeal(
    standings: Standings, person: Applicant, given: Grounds, received: datetime.date, due: datetime.date
) -> AppealOpened:
    """The event that opens an appeal. A late one is taken, and marked."""
    state = standings.state
    if not given.grounds:
        raise state.round.refusal("no_grounds")
    if any(one.applicant == person.id for one in state.open_appeals):
        raise state.round.refusal("appeal_already_open", person.id)
    state.require_since_seal(received)
    late = is_late(standings, person, received)
    return AppealOpened(number=state.appeals_opened + 1, received=received, due=due, late=late, personal=given)


def open_appeal_of(state: RoundState, applicant: str) -> Appeal:
    """The appeal that waits for an answer."""
    for appeal in state.open_appeals:
        if appeal.applicant == applicant:
            return appeal
    raise state.round.refusal("no_open_appeal", applicant)


def resolving(
    standings: Standings,
    person: Applicant,
    ruling: Ruling,
    given: Reasons,
    amount: str | None,
    *,
    allow_larger: bool,
    fund: str | None = None,
) -> Plan:
    """The answer to an appeal, and any offer that it makes room for. `amount` is as typed, in place of the usual."""
    _check_ruling(standings.round, ruling, given.accepted, given.reason, fund or amount)
    if ruling == "upheld" and standings.is_unranked(person) and not given.reason:
        raise standings.round.refusal("no_reason")
    if (column := standings.policy.budget.amount_column) in given.accepted and amount is None:
        require_usual_size(standings, exact(given.accepted[column]), allow_larger=allow_larger)
    worth = typed_amount(standings, amount, allow_larger=allow_larger)
    number = open_appeal_of(standings.state, person.id).number
    if ruling in ("dismissed", "withdrawn"):
        ending: Outcome = "withdrawn" if ruling == "withdrawn" else "dismissed"
        ended = AppealResolved(number=number, outcome=ending, added=False, money=Decimal(0), personal=given)
        return Plan(((person.id, ended),))
    short = list(left_short(person, standings.of(person).corrected, given.accepted, standings.policy))
    if short and not given.reason:
        raise InputError(short, standings.policy.language)
    if standings.policy.funds or fund:
        return resolving_funds(standings, person, number, ruling, given, fund, worth)
    before = standings.of(person)
    now = _amended(standings, person, ruling, given.accepted, worth)
    resolved = _resolution(standings, person, number, ruling, given, now)
    if resolved.money:
        require_usual_size(standings, now.paid, allow_larger=allow_larger)
    step = person.id, resolved
    if standings.policy.decided_by == "committee":
        return Plan((step,))
    pool = before.pool if now.status == "awarded" else now.pool
    offers = follow_on(standings.after([step]), pool, freed_awards=0)
    falls_short = bool(given.accepted) and standings.judge(person, now.corrected).status != "awarded"
    offered = offers if isinstance(offers, dict) else {}
    return Plan((step, *offered.items()), would_not_win=falls_short and before.status == "awarded")


def _resolution(
    standings: Standings, person: Applicant, number: int, ruling: Ruling, given: Reasons, after: Standing
) -> AppealResolved:
    round_ = standings.round
    before = standings.of(person)
    added = after.status == "awarded" and before.status != "awarded"
    money = after.paid - before.paid
    if not (added or money) and ruling != "corrected":
        raise round_.refusal("nothing_to_add", person.id)
    admitted = before.status == "ineligible" and after.status == "refused"
    if admitted and standings.is_unranked(person) and not given.reason:
        raise round_.refusal("stages_to_decide")
    if admitted and round_.policy.decided_by == "committee" and not given.reason:
        raise round_.refusal("committee_to_decide")
    return AppealResolved(
        number=number,
        outcome="upheld" if added or money else "corrected",
        added=added,
        money=money,
        personal=replace(given, standing=after, accommodation=ruling == "accommodation"),
    )


def _check_ruling(round_: SealedRound, ruling: Ruling, values: Corrections, reason: str, amount: str | None) -> None:
    if ruling == "corrected" and not values:
        raise round_.refusal("nothing_corrected")
    if ruling in ("dismissed", "withdrawn") and (values or amount is not None):
        raise round_.refusal("dismissed_with_changes")
    if not reason.strip() and (ruling in ("accommodation", "dismissed") or (ruling == "upheld" and not values)):
        raise round_.refusal("no_reason")


def _amended(
    standings: Standings, person: Applicant, ruling: Ruling, values: Corrections, amount: Decimal | None
) -> Standing:
    """The standing that a ruling leaves. Nobody loses any of an award, and no eligible alternate leaves the list."""
    round_ = standings.round
    before = standings.of(person)
    corrected = before.corrected | values
    judged = standings.judge(person, corrected)
    after = replace(before, corrected=corrected, score=judged.score)
    # An award that was declined or revoked comes back only by the reviewer's own decision.
    wins = judged.status == "awarded" and before.status not in ("declined", "revoked")
    if ruling == "corrected" and judged.assessed.missing and not judged.assessed.failed:
        raise round_.refusal("values_missing", choices=judged.assessed.missing)
    rule_is_silent = judged.status is None or (judged.status == "refused" and standings.is_unranked(person))
    if ruling == "upheld" and values and judged.status != "awarded" and not rule_is_silent:
        raise round_.refusal("correction_falls_short")
    if ruling == "corrected" and not wins:
        if amount is not None:
            raise round_.refusal("correction_falls_short")
        return _still_without(after, judged)
    worth = amount or judged.amount or standings.usual_amount(person, corrected)
    if before.status == "awarded":
        if worth is None or before.amount is None or worth <= before.amount:
            return after
        return replace(after, amount=worth, extra=(before.extra or 0) + worth - before.amount)
    if worth is None and standings.allocation.spent is not None:
        raise round_.refusal("amount_needed")
    won = replace(after, status="awarded", via="appeal", pool=judged.pool, amount=worth, extra=worth, budgeted=False)
    return replace(won, extra=None, budgeted=True) if wins and _is_next(standings, person, won) else won


def _is_next(standings: Standings, person: Applicant, won: Standing) -> bool:
    """Whether the budget has room, and nobody who waits for it ranks higher. The award is then not on top of it."""
    purse = free(standings)
    if standings.policy.decided_by == "committee" or won.score is None or not purse.has_room(won.pool, won.amount):
        return False
    line = in_line(standings, purse, competing_with(standings, purse, won.pool))
    first = next((one for one in line if one.id != person.id), None)
    return first is None or place(won.score, standings.ticket(person.id)) < standings.position(first)


def _still_without(after: Standing, judged: Judgement) -> Standing:
    if after.status in ("awarded", "declined", "revoked"):
        return after
    if judged.score is None:
        pool = judged.pool if judged.status == "refused" else after.pool
        return replace(after, status=judged.status or after.status, pool=pool)
    waits = "alternate" in (after.status, judged.status)
    return replace(after, status="alternate" if waits else "refused", pool=judged.pool)
