"""Many funds before their round is run: who qualifies for each, and what deserves a second look."""

from collections.abc import Iterator
from dataclasses import dataclass

from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Funds
from scholarship_audit.policy.names import fold
from scholarship_audit.report.sentences.fund_round_words import terms_in_brief
from scholarship_audit.results.funds import FundResult, FundsAllocation
from scholarship_audit.results.preview import FundsAhead


@dataclass(frozen=True, kw_only=True)
class FundRow:
    """A fund as it was read. So many miss it on a `blank` alone. A `warning` says why it would not be spent."""

    name: str
    awards: str
    terms: str
    eligible: int
    blank: int
    warning: str


def fund_rows(funds: FundsAllocation, labels: Labels) -> tuple[FundRow, ...]:
    """Those with a warning come first, the fewest eligible at the top; then the others by name."""
    rows = (
        FundRow(
            name=fund.terms.name,
            awards=_awards(fund.terms, labels),
            terms=terms_in_brief(fund.terms, labels),
            eligible=fund.eligible,
            blank=fund.blank,
            warning=_warning(fund, labels),
        )
        for fund in funds.funds
    )
    return tuple(sorted(rows, key=lambda row: (not row.warning, row.eligible if row.warning else 0, fold(row.name))))


def fund_in_a_line(terms: FundTerms, labels: Labels) -> str:
    return f"{terms.name} · {_awards(terms, labels)} · {terms_in_brief(terms, labels)}"


def fund_cautions(funds: FundsAllocation, ahead: FundsAhead, labels: Labels) -> Iterator[str]:
    words = labels.words
    say = words.say
    if short := [fund.terms.name for fund in funds.funds if fund.eligible < fund.terms.awards]:
        yield words.count(
            "{n:count} fund has fewer eligible applicants than awards. Check how its conditions were read.",
            "{n:count} funds have fewer eligible applicants than awards. Check how their conditions were read.",
            len(short),
        )
    for column, values in ahead.not_given.items():
        yield say(
            "Under “{column}”, no applicant gave {values:or}. Check that they do not write it another way.",
            column=labels.column(column),
            values=[say("“{text}”", text=value) for value in values],
        )
    for column in ahead.off_scale:
        yield say(
            "A fund’s limit on “{column}” is far from every applicant’s value. Check that both are on one scale.",
            column=labels.column(column),
        )
    if unfounded := [fund.terms.name for fund in funds.funds if fund.terms.restricted and not fund.terms.basis]:
        yield say("Restricted to a group, with no basis stated: {names:list}.", names=unfounded)
    caps = labels.policy.funds
    if caps and caps.left_out:
        yield say("Left out of this round: {names:list}.", names=caps.left_out)
    if caps and caps.max_money is None and caps.max_awards is None and ahead.most_awards > 1:
        yield say(
            "There is no cap. One applicant would get {money}, and one would hold {n:count} awards.",
            money=labels.money(ahead.most_money),
            n=ahead.most_awards,
        )


def who_qualifies(funds: FundsAllocation, labels: Labels) -> Iterator[str]:
    say = labels.words.say
    if funds.no_fund:
        yield say("Eligible for no fund: {n:count}.", n=funds.no_fund)
    for column, blanks in funds.blanks.items():
        yield say(
            "“{column}” is blank for {n:count}. That fails only the funds that ask about it or count it.",
            column=labels.column(column),
            n=blanks,
        )


def read_otherwise(settings: Funds, labels: Labels) -> Iterator[str]:
    """Where the policy overrides the files."""
    say = labels.words.say
    for fund, headings in settings.corrections.items():
        for heading, changes in headings.items():
            for written, meant in changes.items():
                change = say("“{written}” is read as “{meant}”.", written=written, meant=meant)
                yield f"{fund} · {heading} · {change}"
    for written, meant in settings.same.items():
        yield say("“{written}” is read as “{meant}”.", written=written, meant=meant)


def _awards(terms: FundTerms, labels: Labels) -> str:
    return (
        f"{labels.words.number(terms.awards, 'count')}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{labels.money(terms.amount)}"
    )


def _warning(fund: FundResult, labels: Labels) -> str:
    say = labels.words.say
    if fund.eligible < fund.terms.awards:
        return say("Too few") if fund.eligible else say("Nobody")
    return say("Stopped by the cap") if fund.unspent and fund.unspent.why == "at_cap" else ""
