"""A round of many funds in plain sentences: what it gives, its caps and conditions, and how to redo it by hand."""

from collections.abc import Iterator

from scholarship_audit.policy.funds import GENERAL, FundTerms, has_general_rule
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.values import wanted
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.funds import FundsAllocation


def headline(allocation: Allocation, funds: FundsAllocation, labels: Labels) -> str:
    words = labels.words
    awards = words.count(
        "{n:count} award goes to {awarded:count} of {eligible:count} applicants",
        "{n:count} awards go to {awarded:count} of {eligible:count} applicants",
        funds.awards,
        awarded=allocation.awarded,
        eligible=allocation.eligible,
    )
    if funds.broken:
        return words.say("{awards}, in breach of a condition, a cap or a budget", awards=awards)
    if funds.unspent:
        return words.say("{awards}, and {money} is left unspent", awards=awards, money=labels.money(funds.unspent))
    return words.say("{awards}, and every fund is spent", awards=awards)


def money(allocation: Allocation, funds: FundsAllocation, labels: Labels) -> str:
    return labels.words.count(
        "The awards come to {spent}, of {money} offered by {n:count} fund.",
        "The awards come to {spent}, of {money} offered by {n:count} funds.",
        len(funds.funds),
        spent=labels.money(allocation.spent),
        money=labels.money(funds.money),
    )


def budget(allocation: Allocation, funds: FundsAllocation, labels: Labels) -> Iterator[str]:
    words = labels.words
    yield money(allocation, funds, labels)
    if allocation.decided_by == "committee":
        yield words.say("The committee chooses, and the rule only advises.")
    else:
        yield words.say("Each fund has its own line, so there is no single cut-off.")


def caps(labels: Labels) -> Iterator[str]:
    words, limits = labels.words, labels.policy.funds
    if limits is None:
        return
    money = labels.money(limits.max_money)
    if limits.max_money is not None and limits.outside_aid:
        aid = labels.column(limits.outside_aid)
        yield words.say("Nobody may receive more than {money}, counting their “{aid}”.", money=money, aid=aid)
    elif limits.max_money is not None:
        yield words.say("Nobody may receive more than {money}.", money=money)
    if limits.max_awards is not None:
        yield words.count(
            "Nobody may hold more than {n:count} award.",
            "Nobody may hold more than {n:count} awards.",
            limits.max_awards,
        )
    elif limits.max_money is None:
        yield words.say("There is no cap on what one applicant may receive.")


def by_hand(labels: Labels) -> list[str]:
    """The steps of the rule."""
    say = labels.words.say
    return [
        say(
            "Put the funds in order: the largest award first; then the fewest eligible applicants for each award; "
            "then by name."
        ),
        say(
            "Take the first fund. List those who meet all its conditions, best score first. Equal scores go by "
            "lottery, with one ticket for all funds."
        ),
        say(
            "Go down the list, skipping anyone whom the whole award would take over a cap, until the places are filled."
        ),
        say(
            "Do the same for each fund in turn. Its alternates are the next on its list who still have room at the end."
        ),
    ]


def score_heading(labels: Labels) -> str:
    """Where funds have their own rules, the score that every applicant has is under one of them."""
    policy, say = labels.policy, labels.words.say
    if not policy.rules:
        return say("Score")
    return say("Score ({rule})", rule=labels.rule(GENERAL if has_general_rule(policy) else next(iter(policy.rules))))


def conditions(terms: FundTerms, labels: Labels) -> list[str]:
    say = labels.words.say
    return [
        say("{column}: {wanted}", column=labels.column(column), wanted=wanted(column, condition, labels))
        for column, condition in terms.conditions.items()
    ]


def terms_in_brief(terms: FundTerms, labels: Labels) -> str:
    """A fund's conditions, and its rule if it has its own."""
    say = labels.words.say
    own_rule = [say("Rule: {name}", name=labels.rule(terms.rule))] if terms.rule else []
    return " · ".join([*(conditions(terms, labels) or [say("Open to all")]), *own_rule])


def alternates_order(labels: Labels, by_rule: str) -> str:
    """What the order of a list of alternates means. It is as `by_rule` says, unless the committee chooses."""
    if labels.policy.decided_by == "rule":
        return by_rule
    return labels.words.say("The committee chooses among its alternates. The order of this list gives no priority.")
