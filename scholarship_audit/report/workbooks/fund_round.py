"""The sheets that awards.xlsx has in a round of many funds."""

from collections.abc import Iterator, Sequence
from itertools import islice

from scholarship_audit.award.breaches import Infraction, breaches_in
from scholarship_audit.award.funded import Funded
from scholarship_audit.casework.sealed import offers_in
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import breach_words, fund_round_words, unspent_words
from scholarship_audit.report.workbooks.funds import (
    Contacts,
    by_applicant,
    by_fund,
    contacts_in,
    identities,
    money_column,
)
from scholarship_audit.report.workbooks.workbook import MONEY, MOST_ROWS, Sheet, SheetColumn
from scholarship_audit.results.funds import FundsAllocation


def fund_sheets(
    funded: Funded, funds: FundsAllocation, applicants: Cohort, labels: Labels, title: str, note: str
) -> list[Sheet]:
    """The awards, under the `note`; the alternates; the funds; and any breaches and blanks."""
    say = labels.words.say
    contacts = contacts_in(applicants.facts[applicants.active])
    ids = list(contacts)
    offers = offers_in(funded)
    awards = [offer for offer in offers if offer.status == "awarded"]
    waiting = [offer for offer in offers if offer.status == "alternate"]
    order = fund_round_words.alternates_order(labels, say("Each fund’s, best first."))
    sheets = [
        Sheet(say("By fund"), by_fund(awards, contacts, labels), title, note),
        Sheet(say("By applicant"), by_applicant(awards, contacts, labels), title, note),
        Sheet(say("Alternates"), by_fund(waiting, contacts, labels), title, order),
        Sheet(say("Funds"), _totals(funds, labels), title, say("In the order in which they choose.")),
    ]
    if funds.breaches:
        sheets += _breach_sheets(funded, funds, ids, contacts, labels, title)
    if funds.blanks:
        note = say("Each of these blanks fails the funds that ask about it or rank by it.")
        sheets.append(Sheet(say("Blanks"), _blanks(funds, applicants, contacts, labels), title, note))
    return sheets


def _totals(funds: FundsAllocation, labels: Labels) -> list[SheetColumn]:
    say = labels.words.say
    rows = funds.funds
    return [
        SheetColumn(say("Turn"), range(1, len(rows) + 1)),
        SheetColumn(say("Fund"), [fund.terms.name for fund in rows]),
        money_column([fund.terms.amount for fund in rows], labels),
        SheetColumn(say("Places"), [fund.terms.awards for fund in rows]),
        SheetColumn(say("Number eligible"), [fund.eligible for fund in rows]),
        SheetColumn(say("Failing only on a blank"), [fund.blank for fund in rows]),
        SheetColumn(say("Awards"), [fund.awarded for fund in rows]),
        SheetColumn(say("The rule’s line"), [fund.cutoff for fund in rows]),
        SheetColumn(say("Spent"), [fund.spent for fund in rows], MONEY),
        SheetColumn(say("Unspent"), [fund.unspent.money if fund.unspent else None for fund in rows], MONEY),
        SheetColumn(say("Why"), [" ".join(unspent_words.why(fund, labels)) for fund in rows], wrap=True),
        SheetColumn(say("Terms"), [fund_round_words.terms_in_brief(fund.terms, labels) for fund in rows], wrap=True),
    ]


def _breach_sheets(
    funded: Funded, funds: FundsAllocation, ids: Sequence[str], contacts: Contacts, labels: Labels, title: str
) -> Iterator[Sheet]:
    say = labels.words.say

    def columns(rows: Sequence[Infraction]) -> list[SheetColumn]:
        return [
            SheetColumn(say("Fund"), ["; ".join(row.funds) for row in rows]),
            *identities(["" if row.who is None else ids[row.who] for row in rows], contacts, labels),
            SheetColumn(say("Finding"), [say(breach_words.KINDS[row.kind]) for row in rows]),
            SheetColumn(say("Details"), [breach_words.detail(row, labels) for row in rows], wrap=True),
        ]

    found = breaches_in(funded)
    if broken := list(islice(found, sum(funds.broken.values()))):
        yield Sheet(say("Breaches"), columns(broken), title, say("Of a condition, a cap or a fund’s budget."))
    if passed_over := list(islice(found, MOST_ROWS)):
        note = say("They scored more than a winner. That does not make the committee’s choice wrong.")
        if len(passed_over) < funds.breaches["passed_over"]:
            note += "\n" + say("The first {n:count} only. Each fund’s page at the desk has its own.", n=MOST_ROWS)
        yield Sheet(say("Passed over"), columns(passed_over), title, note)


def _blanks(funds: FundsAllocation, applicants: Cohort, contacts: Contacts, labels: Labels) -> list[SheetColumn]:
    """Whom to ask for what."""
    blank = applicants.values.loc[applicants.finalists, list(funds.blanks)].isna()
    blank = blank[blank.any(axis="columns")]
    missing = [", ".join(map(labels.column, blank.columns[row])) for row in blank.to_numpy()]
    ids = applicants.facts.loc[blank.index, "id"].tolist()
    return [*identities(ids, contacts, labels), SheetColumn(labels.words.say("Left blank"), missing)]
