"""Why an applicant stands where they do, and what would change it."""

from collections.abc import Mapping, Sequence
from functools import partial

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import Change, Value, smallest_changes
from scholarship_audit.award.reviews import ReviewScore, mean_severity
from scholarship_audit.casework.explanation import Explanation, FundStanding, Lottery, Status
from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.casework.fund_explain import as_tried, fund_standings
from scholarship_audit.casework.letters import Post
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.casework.standings import Judgement, Standings


def explanation(standings: Standings, person: Applicant, tried: Corrections) -> Explanation:
    """Explain an applicant's standing, with some values `tried` in place of theirs."""
    round_ = standings.round
    policy = standings.policy
    decision = standings.decision(person)
    corrected = decision.corrected | tried
    judged = standings.judge(person, corrected)
    status = decision.status
    amount = decision.amount
    # A value that the rule does not look at leaves an appeal's award, or a decline, as it is.
    if tried and judged.status and _bearing(judged) != _bearing(standings.judge(person, decision.corrected)):
        status = judged.status
        amount = judged.amount
    funds: tuple[FundStanding, ...] = ()
    if policy.funds:
        board = FundBoard(standings)
        standing = as_tried(board, person, tried)
        status = standing.status
        amount = standing.paid or None
        funds = fund_standings(board, person, standing)
    has_one_ranking = not (decision.unranked or policy.funds)
    pool = standings.pools.get(judged.pool) if has_one_ranking else None
    cutoff = standings.cutoff(judged.pool) if has_one_ranking else None
    waiting = None
    if has_one_ranking and status == "alternate" and judged.score is not None and policy.decided_by == "rule":
        waiting = standings.place_in_waiting(person, judged.pool, judged.score)
    is_new_to_pool = person.rank is None or person.pool != judged.pool
    reviews = {column: own for column, own in person.reviews_with(corrected).items() if own}
    return Explanation(
        policy=policy,
        rule=standings.allocation.rule,
        sheet=standings.allocation.funds,
        round=round_.name,
        sealed=standings.state.sealed.day if standings.state.sealed else None,
        deadline=Post(standings).deadline(person),
        contact=standings.state.contact(),
        decision=decision,
        tried=tried,
        original={column: _original(standings, person, column) for column in person.columns_changed(corrected)},
        status=status,
        amount=amount,
        values=judged.values,
        points={} if judged.score is None else judged.assessed.points,
        score=judged.score,
        failed=judged.assessed.failed,
        missing=() if judged.assessed.failed else judged.assessed.missing,
        pool=judged.pool,
        rank=judged.rank,
        ranked=pool.ranked + is_new_to_pool if pool and judged.rank else None,
        waiting=waiting,
        cutoff=cutoff.score if cutoff else None,
        fixed=cutoff is not None and cutoff.score == policy.rule.cutoff,
        lottery=_lottery(standings, person, judged) if has_one_ranking else None,
        tied=pool.tied if pool else 0,
        tied_awarded=pool.tied_awarded if pool else 0,
        ticket=standings.ticket(person.id),
        changes=_changes(standings, person, judged, status, reviews),
        reviews=reviews,
        funds=funds,
    )


def _bearing(judged: Judgement) -> tuple[object, ...]:
    """All that the rule makes of a file."""
    return judged.score, judged.pool, judged.status, judged.amount


def _original(standings: Standings, person: Applicant, column: str) -> Value:
    budget = standings.policy.budget
    held: dict[str | None, Value] = {budget.pool: person.pool or None}
    held[budget.amount_column] = None if person.asked is None else float(person.asked)
    return person.values.get(column, person.groups.get(column, held.get(column)))


def _lottery(standings: Standings, person: Applicant, judged: Judgement) -> Lottery | None:
    """What the round's own draw decided for this applicant, unless a correction has moved them out of the tie."""
    if not person.lottery or (judged.score, judged.pool) != (person.score, person.pool):
        return None
    pool = standings.pools[person.pool]
    return "award" if pool.tied and person.score == pool.cutoff else "amount"


def _changes(
    standings: Standings,
    person: Applicant,
    judged: Judgement,
    status: Status,
    reviews: Mapping[str, Sequence[ReviewScore]],
) -> tuple[Change, ...]:
    if judged.score is None:
        return ()
    if status not in ("alternate", "refused") or judged.status not in ("alternate", "refused"):
        return ()
    round_ = standings.round
    mine = standings.ticket(person.id)
    wins = partial(judged.line.admits, ticket=mine)
    severities = {column: mean_severity(own) for column, own in reviews.items()}
    return smallest_changes(round_.allocation.rule, round_.policy, judged.values, wins, round_.decimals, severities)
