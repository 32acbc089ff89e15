"""A round's appeals, requests and notices in totals, which outlive a purge."""

from collections import Counter

from scholarship_audit.casework.fund_board import FundBoard
from scholarship_audit.casework.letters import Owed, Post
from scholarship_audit.casework.standings import Standings
from scholarship_audit.casework.state import Appeal, RoundState
from scholarship_audit.results.current import (
    AppealCounts,
    AppealTotals,
    FundCounts,
    GroupAppeals,
    NoticeTotals,
    RequestTotals,
)


def appeal_counts(standings: Standings) -> tuple[AppealCounts, ...]:
    """Each group's appeals. A purge keeps the counts, since it destroys the applicants' groups."""
    state = standings.state
    if state.purged:
        return state.purged.event.groups
    appeals: dict[tuple[str, str], list[Appeal]] = {(row.column, row.group): [] for row in standings.allocation.groups}
    for appeal in state.appeals:
        applicant = standings.roll.find(appeal.applicant or "")
        for group in applicant.groups.items() if applicant else ():
            appeals[group].append(appeal)
    return tuple(
        AppealCounts(
            column=column,
            group=group,
            opened=len(own),
            resolved=sum(bool(appeal.outcome) for appeal in own),
            upheld=sum(appeal.outcome == "upheld" for appeal in own),
        )
        for (column, group), own in appeals.items()
    )


def appeal_totals(standings: Standings) -> AppealTotals:
    """A round's appeals in figures."""
    appeals = standings.state.appeals
    outcomes = Counter(appeal.outcome for appeal in appeals)
    groups = zip(appeal_counts(standings), standings.allocation.groups, strict=True)
    return AppealTotals(
        opened=len(appeals),
        open=outcomes[None],
        overdue=sum((appeal.days_left or 0) < 0 for appeal in appeals),
        upheld=outcomes["upheld"],
        corrected=outcomes["corrected"],
        dismissed=outcomes["dismissed"],
        withdrawn=outcomes["withdrawn"],
        late=sum(bool(appeal.resolved and appeal.resolved > appeal.due) for appeal in appeals),
        groups=tuple(GroupAppeals(**vars(counts), refused=row.refused) for counts, row in groups),
        heard=outcomes["upheld"] + outcomes["corrected"] + outcomes["dismissed"],
    )


def fund_counts(standings: Standings) -> FundCounts | None:
    """None with one fund. A purge keeps the counts, since it destroys who holds what."""
    if standings.state.purged:
        return standings.state.purged.event.funds
    if not standings.policy.funds:
        return None
    board = FundBoard(standings)
    return FundCounts(
        recipients=len(set().union(*board.holders.values())), overdrawn=board.overdrawn(), unspent=board.unspent()
    )


def request_totals(state: RoundState) -> RequestTotals:
    requests = state.requests.values()
    return RequestTotals(
        open=sum(not one.answered for one in requests),
        overdue=sum((one.days_left or 0) < 0 for one in requests),
        answered=sum(bool(one.answered) for one in requests),
        late=sum(bool(one.answered and one.answered > one.due) for one in requests),
    )


def notice_totals(standings: Standings) -> NoticeTotals:
    """How far a round's applicants have been told."""
    state = standings.state
    owed = Counter[Owed | None]()
    if state.purged:
        owed["notice"] = state.purged.event.untold
    elif state.sealed:
        post = Post(standings)
        for person in post.everybody:
            owed[post.owed(person)] += 1 if person else post.others
    sent = [batch for batch in state.batches if batch.number in state.sendings]
    main = next((batch for batch in sent if batch.event.all), sent[-1] if sent else None)
    sending = state.sendings[main.number] if main else None
    return NoticeTotals(
        written=bool(state.batches),
        sent=sending and sending.event.date,
        by=sending and sending.by,
        waiting=0 if state.purged else owed["notice"] + owed["change"] + owed["answer"],
        untold=owed["notice"] + owed["change"],
        contact_given=bool(state.contacts),
    )
