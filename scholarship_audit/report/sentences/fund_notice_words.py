"""What a notice says of an applicant's funds, where a round has many. Imports nothing heavy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scholarship_audit.casework.explanation import Decision, Via
from scholarship_audit.policy.labels import Labels
from scholarship_audit.wording.words import Words, message

# A fund's name may be anything, so no sentence gives it an article or makes a verb agree with it.
_SINCE: dict[Via, str] = {
    "offer": message("Became available after the round: {funds:list}."),
    "appeal": message("Granted on appeal, by a person who reviewed the application: {funds:list}."),
    "kept": message("Announced by mistake, and honoured by the programme: {funds:list}."),
}


class FundLine(NamedTuple):
    """A fund, and `what` the applicant has from it: an amount, or a word such as "Declined"."""

    fund: str
    what: str
    is_total: bool = False


def news(decision: Decision, words: Words) -> Iterator[str]:
    """The sentences above the list. They name no fund and no amount, so that many letters share them."""
    if decision.lost:
        yield words.count(
            "We regret that an award has been revoked, as shown below.",
            "We regret that {n:count} awards have been revoked, as shown below.",
            len(decision.lost),
        )
    if decision.funds and (decision.lost or decision.declined):
        yield words.count("You hold {n:count} award.", "You hold {n:count} awards.", len(decision.funds))
    elif decision.funds:
        yield words.count(
            "We are pleased to offer you this award.",
            "We are pleased to offer you these {n:count} awards.",
            len(decision.funds),
        )
    elif decision.waiting_for and not (decision.lost or decision.declined):
        yield words.say("We cannot offer you an award for now.")
    if decision.waiting_for:
        yield words.count(
            "You are on the waiting list of one fund, and we will write to you if its award becomes available for you.",
            "You are on the waiting lists of {n:count} funds, and we will write to you if one of their awards becomes "
            "available for you.",
            len(decision.waiting_for),
        )


def lines(decision: Decision, labels: Labels) -> Iterator[FundLine]:
    """Each award and their total, then the waiting lists, then what is no longer theirs."""
    say = labels.words.say
    for award in decision.funds:
        yield FundLine(award.fund, labels.money(award.amount))
    if len(decision.funds) > 1:
        yield FundLine(say("Total"), labels.money(decision.amount), is_total=True)
    for funds, what in (
        (decision.waiting_for, message("Waiting list")),
        (decision.lost, message("Award revoked")),
        (decision.declined, message("Declined by you")),
    ):
        for fund in funds:
            yield FundLine(fund, say(what))


def as_text(listed: Sequence[FundLine], words: Words) -> str:
    """The list, for an e-mail."""
    return "\n".join("• " + words.say("{where}: {what}", where=line.fund, what=line.what) for line in listed)


def since_the_round(decision: Decision, words: Words) -> Iterator[str]:
    """How each award came that the round did not give, and why any was revoked."""
    for via, text in _SINCE.items():
        if funds := [award.fund for award in decision.funds if award.via == via]:
            yield words.say(text, funds=funds)
    revoked: dict[str, list[str]] = {}
    for fund, reason in zip(decision.lost, decision.lost_for, strict=True):
        revoked.setdefault(reason, []).append(fund)
    for reason, funds in revoked.items():
        yield words.say("Revoked by a person, after the round: {funds:list}.", funds=funds)
        full_stop = "" if reason.endswith((".", "!", "?")) else "."
        yield words.say("Reason: {text}", text=reason) + full_stop
