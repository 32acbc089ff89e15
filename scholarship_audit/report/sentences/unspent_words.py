"""Why funds have money left, and how much of it could be placed."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.funds import FundResult, FundsAllocation, Idle, Unspent
from scholarship_audit.wording.words import message

REASONS: dict[Idle, str] = {
    "nobody_eligible": message("Nobody is eligible"),
    "too_few_eligible": message("Too few are eligible"),
    "at_cap": message("The others are at their cap"),
    "above_cap": message("Its award is above the cap"),
    "not_chosen": message("Left by the committee"),
}
_SHARES: dict[Idle, str] = {
    "nobody_eligible": message("{money} where nobody is eligible"),
    "too_few_eligible": message("{money} where too few are eligible"),
    "at_cap": message("{money} where those eligible are at their cap"),
    "above_cap": message("{money} in awards that are larger than the cap"),
    "not_chosen": message("{money} that the committee left"),
}


def heading(funds: FundsAllocation, labels: Labels) -> str:
    if not funds.left:
        return labels.words.say("Every fund is spent")
    return labels.words.count(
        "{money} is left unspent in {n:count} fund",
        "{money} is left unspent in {n:count} funds",
        len(funds.left),
        money=labels.money(funds.unspent),
    )


def overview(allocation: Allocation, labels: Labels) -> Iterator[str]:
    """Nothing, where no money is left."""
    if not (funds := allocation.funds) or not funds.left:
        return
    words = labels.words
    sums: dict[Idle, Decimal] = dict.fromkeys(_SHARES, Decimal(0))
    for fund in funds.left:
        for reason, money in _by_reason(fund):
            sums[reason] += money
    shares = [words.say(_SHARES[why], money=labels.money(money)) for why, money in sums.items() if money]
    yield words.count(
        "{n:count} fund has money left: {shares:list}.",
        "{n:count} funds have money left: {shares:list}.",
        len(funds.left),
        shares=shares,
    )
    yield from _at_best(funds, allocation.spent or Decimal(0), labels)


def _by_reason(fund: FundResult) -> Iterator[tuple[Idle, Decimal]]:
    """A committee is not charged with places for which nobody was left to choose."""
    if (left := fund.unspent) is None:
        return
    unfillable = Decimal(0)
    if left.why == "not_chosen":
        unfillable = min(left.money, max(0, left.places - left.with_room) * fund.terms.amount)
        yield "at_cap" if left.at_cap else "too_few_eligible", unfillable
    yield left.why, left.money - unfillable


def _at_best(funds: FundsAllocation, spent: Decimal, labels: Labels) -> Iterator[str]:
    """A list that breaks the terms is not compared with those that keep them."""
    if (best := funds.best) is None:
        return
    say, money = labels.words.say, labels.money
    if best.at_most <= spent and not funds.broken:
        yield say("Within the conditions and caps, no other choice of winners would place more.")
    elif best.at_least < best.at_most:
        yield say(
            "If ranks were ignored, the most that could be placed within the conditions and caps lies between {low} "
            "and {high}. The search stopped before it could say where.",
            low=money(best.at_least),
            high=money(best.at_most),
        )
    elif funds.broken:
        yield say("Within the conditions and caps, {best} could be placed at best.", best=money(best.at_most))
    else:
        yield say(
            "If ranks were ignored, {more} more could be placed within the conditions and caps, or {best} in all.",
            more=money(best.at_most - spent),
            best=money(best.at_most),
        )


def largest_first(funds: FundsAllocation) -> list[FundResult]:
    return sorted(funds.left, key=lambda fund: -fund.unspent.money if fund.unspent else 0)


def why(fund: FundResult, labels: Labels) -> Iterator[str]:
    """The cause, and what would let more people in."""
    if (left := fund.unspent) is None:
        return
    words = labels.words
    yield _cause(fund, left, labels)
    if left.why == "above_cap" or left.places <= left.with_room:
        return
    if left.narrowest and len(fund.terms.conditions) == 1:
        yield words.count(
            "Its condition on “{column}” shuts out {n:count} applicant.",
            "Its condition on “{column}” shuts out {n:count} applicants.",
            left.shut_out,
            column=labels.column(left.narrowest),
        )
    elif left.narrowest:
        yield words.count(
            "The condition on “{column}” shuts out the most: {n:count} applicant who meets the others.",
            "The condition on “{column}” shuts out the most: {n:count} applicants who meet the others.",
            left.shut_out,
            column=labels.column(left.narrowest),
        )
    elif len(fund.terms.conditions) > 1:
        yield words.say("Dropping any one condition would let nobody else in.")
    if fund.blank:
        yield words.count(
            "{n:count} applicant fails only because of a blank.",
            "{n:count} applicants fail only because of a blank.",
            fund.blank,
        )


def _cause(fund: FundResult, left: Unspent, labels: Labels) -> str:
    words, caps = labels.words, labels.policy.funds
    if left.why == "nobody_eligible":
        return words.say("Nobody is eligible.")
    if left.why == "too_few_eligible":
        return words.count(
            "Only {n:count} applicant is eligible, and has won it.",
            "Only {n:count} applicants are eligible, and all have won it.",
            fund.eligible,
        )
    if left.why == "above_cap":
        return words.say(
            "Its award is larger than the cap of {money}.", money=labels.money(caps.max_money if caps else None)
        )
    if left.why == "at_cap":
        return words.count(
            "{n:count} eligible applicant has no room for it under a cap, and nobody else is left.",
            "{n:count} eligible applicants have no room for it under a cap, and nobody else is left.",
            left.at_cap,
        )
    if not left.places:
        return words.say("The committee filled every place, with less than the fund’s amount.")
    return words.count(
        "The committee left it, though {n:count} eligible applicant has room.",
        "The committee left it, though {n:count} eligible applicants have room.",
        left.with_room,
    )


def left_out(funds: FundsAllocation, labels: Labels) -> Iterator[str]:
    """Those whom no fund can take, the blanks, and money that makes no whole award."""
    words = labels.words
    if funds.no_fund:
        yield words.count(
            "{n:count} applicant is eligible for no fund.",
            "{n:count} applicants are eligible for no fund.",
            funds.no_fund,
        )
    if funds.blanks:
        most_first = Counter(funds.blanks).most_common()
        each = [words.say("“{column}” ({n:count})", column=labels.column(column), n=n) for column, n in most_first]
        yield words.say(
            "Some applicants left blank what a fund asks about or ranks by: {counts:list}. A blank fails only the "
            "funds that need it.",
            counts=each,
        )
    if remainder := sum(fund.terms.most - fund.offered for fund in funds.funds):
        yield words.say(
            "The funds also hold {money} beyond their stated awards. It is not counted as unspent.",
            money=labels.money(remainder),
        )
