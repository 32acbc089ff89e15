"""Many funds and the groups, in words: what is open to whom, what was kept apart, and the checks on both."""

from collections.abc import Iterator, Mapping

from scholarship_audit.monitoring.checks import threshold
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.access import Access, Shortfall
from scholarship_audit.results.checks import Check
from scholarship_audit.wording.words import message

_MOST_NAMED = 2
_IN_MONEY = {
    ("same_awards", True): message("{who}: the same funds paid {size} less per applicant than in “{reference}”."),
    ("same_awards", False): message("{who}: the same funds paid {size} more per applicant than in “{reference}”."),
    ("merit_and_awards", True): message(
        "{who}: at equal merit, the same funds paid {size} less per applicant than in “{reference}”."
    ),
    ("merit_and_awards", False): message(
        "{who}: at equal merit, the same funds paid {size} more per applicant than in “{reference}”."
    ),
    ("same_funds", True): message(
        "{who}: with like funds open to them, applicants receive {size} less each than in “{reference}”."
    ),
    ("same_funds", False): message(
        "{who}: with like funds open to them, applicants receive {size} more each than in “{reference}”."
    ),
    ("merit", True): message(
        "{who}: at equal merit and with like funds open to them, applicants receive {size} less each than in "
        "“{reference}”."
    ),
    ("merit", False): message(
        "{who}: at equal merit and with like funds open to them, applicants receive {size} more each than in "
        "“{reference}”."
    ),
}


def shortfalls(access: Access, labels: Labels) -> list[Shortfall]:
    """Those that are large enough to tell of."""
    return [one for one in access.shortfalls() if one.ratio < threshold("fund_access", labels.policy)]


def heading(access: Access, labels: Labels) -> str:
    say = labels.words.say
    behind = shortfalls(access, labels)
    if not behind:
        return say("No group of ten or more has much less open to it than another")
    own = behind[0].own
    if behind[0].in_money:
        return say(
            "The donors’ conditions open less money to the “{group}” group", group=labels.who(own.column, own.group)
        )
    return say(
        "The donors’ conditions open fewer funds to the “{group}” group", group=labels.who(own.column, own.group)
    )


def summary(access: Access | None, labels: Labels) -> Iterator[str]:
    """For page one: nothing unless a group has less open to it, or a fund is restricted."""
    if access is None:
        return
    yield from less_open(access, labels)
    if access.restricted:
        yield labels.words.count(
            "One fund is restricted to a group, and is kept apart when those groups are compared.",
            "{n:count} funds are restricted to a group, and are kept apart when those groups are compared.",
            len(access.restricted),
        )


def less_open(access: Access, labels: Labels) -> Iterator[str]:
    words = labels.words
    behind = shortfalls(access, labels)
    for one in behind[:_MOST_NAMED]:
        own, best = one.own, one.best
        yield words.say(
            "On average, an applicant in the “{group}” group can have {own.funds:1} of the {funds:count} funds, "
            "against {best.funds:1} in “{other}”. An equal share of those funds would be {own_money}, against "
            "{best_money}.",
            group=labels.who(own.column, own.group),
            other=labels.who(best.column, best.group),
            funds=access.funds,
            own=own,
            best=best,
            own_money=labels.money(round(own.money)),
            best_money=labels.money(round(best.money)),
        )
    if (more := len(behind) - _MOST_NAMED) > 0:
        yield words.count("One more group has less open to it.", "{n:count} more groups have less open to them.", more)
    if behind:
        yield words.say("That comes from the funds’ terms, not from the choice of winners.")


def restriction(fund: FundTerms, labels: Labels) -> str:
    """Whom a restricted fund is for."""
    words = labels.words
    parts = []
    for column in fund.restricted:
        groups = [labels.group(column, value) for value in fund.conditions[column].allowed]
        name = labels.column(column)
        parts.append(
            words.say("{column}: {group}", column=name, group=words.format_field(groups, "or")) if groups else name
        )
    return "; ".join(parts)


def check_finding(check: Check, named: Mapping[str, str], labels: Labels) -> str | None:
    """What one of the checks that only many funds have has measured; None for any other."""
    say = labels.words.say
    if check.check == "restricted_funds":
        fields = {"fund": check.subject, "column": labels.column(check.column or ""), "basis": check.level}
        if check.level:
            return say("“{fund}” is restricted by “{column}”, on this stated basis: “{basis}”.", **fields)
        return say("“{fund}” is restricted by “{column}”, and no basis for that is recorded.", **fields)
    if check.check == "fund_access" and check.measure == "money":
        return say(
            "{who}: an equal share of the funds open to them is {now} each, against {against} for {reference}.",
            now=labels.money(round(check.now or 0)),
            against=labels.money(round(check.against or 0)),
            **named,
        )
    if check.check == "money_gap" and check.now is not None:
        size = labels.money(round(abs(check.now)))
        text = say(_IN_MONEY[check.measure or "", check.now < 0], size=size, **named)
        return text + " " + say("The average there is {mean}.", mean=labels.money(round(check.against or 0)))
    return None
