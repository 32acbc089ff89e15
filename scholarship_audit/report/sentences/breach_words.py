"""A committee's breaches of its funds' terms, counted and one by one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.funds import FundBreach, FundResult
from scholarship_audit.wording.words import Words, message

if TYPE_CHECKING:
    from scholarship_audit.award.breaches import Infraction

KINDS: dict[FundBreach, str] = {
    "condition": message("Not eligible"),
    "cap": message("Over a cap"),
    "places": message("Too many awards"),
    "money": message("Too much money"),
    "alternate": message("Alternate not eligible"),
    "passed_over": message("Passed over"),
}


def counted(breaches: Mapping[FundBreach, int], words: Words) -> Iterator[str]:
    """A sentence for each kind that occurs in a round."""
    if n := breaches.get("condition"):
        yield words.count(
            "{n:count} award goes to an applicant whose file does not make them eligible for the fund.",
            "{n:count} awards go to applicants whose files do not make them eligible for the fund.",
            n,
        )
    if n := breaches.get("cap"):
        yield words.count("{n:count} applicant is over a cap.", "{n:count} applicants are over a cap.", n)
    if n := breaches.get("places"):
        yield words.count(
            "{n:count} fund gives more awards than it has.", "{n:count} funds give more awards than they have.", n
        )
    if n := breaches.get("money"):
        yield words.count(
            "{n:count} fund gives more money than it has.", "{n:count} funds give more money than they have.", n
        )
    if n := breaches.get("alternate"):
        yield words.count(
            "{n:count} place on a waiting list goes to an applicant who is not eligible for the fund.",
            "{n:count} places on waiting lists go to applicants who are not eligible for the fund.",
            n,
        )
    if n := breaches.get("passed_over"):
        yield words.count(
            "In {n:count} case, an eligible applicant was passed over for one with a lower score.",
            "In {n:count} cases, an eligible applicant was passed over for one with a lower score.",
            n,
        )


def overview(breaches: Mapping[FundBreach, int], words: Words) -> Iterator[str]:
    """The same, and that there is no breach proper if there is none."""
    if not breaches.keys() - {"passed_over"}:
        yield words.say("The committee’s awards break no condition, cap or budget.")
    yield from counted(breaches, words)


def gravest_first(funds: Sequence[FundResult]) -> list[FundResult]:
    """The funds that have any, by their count of each kind in turn."""
    listed = [fund for fund in funds if fund.breaches]
    return sorted(listed, key=lambda fund: [-(fund.breaches or {}).get(kind, 0) for kind in KINDS])


def detail(breach: "Infraction", labels: Labels) -> str:
    words = labels.words
    figures = {"found": breach.found, "limit": breach.limit}
    sums = {name: labels.money(figure) for name, figure in figures.items()}
    match breach.kind:
        case "condition" | "alternate":
            return " ".join(_not_met(breach, labels))
        case "cap" if breach.cap == "money" and labels.policy.funds and labels.policy.funds.outside_aid:
            return words.say("Receives {found} with any outside aid, and the cap is {limit}.", **sums)
        case "cap" if breach.cap == "money":
            return words.say("Receives {found}, and the cap is {limit}.", **sums)
        case "cap":
            return words.say("Holds {found:count} awards, and the cap is {limit:count}.", **figures)
        case "places":
            return words.say("Awards given: {found:count}. Places: {limit:count}.", **figures)
        case "money":
            return words.say("The fund gives {found}, and has {limit}.", **sums)
    scores = words.say("Scored {found:exact}, and a winner scored {limit:exact}.", **figures)
    if breach.in_place_of is None:
        return scores
    return f"{scores} " + words.say("Has room only in place of the smaller award from {fund}.", fund=breach.in_place_of)


def _not_met(breach: "Infraction", labels: Labels) -> Iterator[str]:
    say = labels.words.say
    for column in breach.failed:
        yield say("Does not meet the condition on “{column}”.", column=labels.column(column))
    for column in breach.blank:
        yield say("Left “{column}” blank.", column=labels.column(column))
    if not (breach.failed or breach.blank):
        yield say("The fund’s rule gives this file no score.")
