"""Which of many funds an event concerns, and what it does to them. Imports nothing heavy."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from scholarship_audit.casework.consequence import Consequence, Shift
from scholarship_audit.casework.events import AppealResolved, Declined, Event, Kept, Offered, Reasons, Revoked
from scholarship_audit.casework.explanation import FundAward
from scholarship_audit.policy.labels import Labels
from scholarship_audit.wording.words import Words


def with_funds(what: str, event: Event, words: Words) -> str:
    """A line of the log, followed by the event's funds. A purge takes their names with the applicant's."""
    if not isinstance(event, AppealResolved | Declined | Kept | Offered | Revoked) or not event.personal:
        return what
    own = event.personal
    if not own.funds:
        return what
    if isinstance(own, Reasons) and own.replaced:
        return words.say("{what} — {funds:list}, in place of {old:list}", what=what, funds=own.funds, old=own.replaced)
    return f"{what} — {words.join(own.funds)}"


def moved(shift: Shift, labels: Labels) -> str:
    """The awards that somebody gains and no longer holds, and their total."""
    say = labels.words.say

    def listed(awards: Sequence[FundAward]) -> list[str]:
        return [f"{award.fund} ({labels.money(award.amount)})" for award in awards]

    changes = []
    if shift.gained:
        changes.append(say("gets {awards:list}", awards=listed(shift.gained)))
    if shift.taken:
        changes.append(say("no longer holds {awards:list}", awards=listed(shift.taken)))
    return say(
        "{who}: {changes}. Total: {after}, instead of {before}.",
        who=shift.after.who,
        changes="; ".join(changes),
        after=labels.money(shift.after.amount or 0),
        before=labels.money(shift.before.amount or 0),
    )


def notes(found: Consequence, labels: Labels) -> Iterator[str]:
    """What somebody should know before they agree."""
    say = labels.words.say
    for line in found.added:
        if isinstance(line.event, Declined | Revoked) and line.event.personal and line.event.personal.standing.has_left:
            yield say("{who} leaves the round, and will be offered no other fund.", who=line.who)
    if found.in_doubt:
        yield say(
            "With these values the applicant would not have had {funds:list}. An award stays, unless you revoke it.",
            funds=found.in_doubt,
        )
    yield from overdrawn(found.overdrawn, labels)


def overdrawn(funds: Mapping[str, Decimal], labels: Labels) -> Iterator[str]:
    """One fund's unspent money does not cover another's, so the round's total would hide these."""
    for fund, over in funds.items():
        yield labels.words.say("{fund}: its awards exceed its budget by {over}.", fund=fund, over=labels.money(over))


def in_breach(holders: Mapping[str, Sequence[str]], words: Words) -> Iterator[str]:
    """For whoever pays: the awards that a correction, or a slip that was kept, leaves outside the terms."""
    for fund, ids in holders.items():
        yield words.say(
            "{fund}: with today’s values, a condition or a cap is not met for {ids:list}. An award stays, unless you "
            "revoke it.",
            fund=fund,
            ids=ids,
        )
