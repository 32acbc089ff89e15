"""The awards of many funds as two sheets, by fund and by applicant, for the list as sealed and for today's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

import pandas as pd

from scholarship_audit.casework.sealed import Offer
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.workbooks.workbook import MONEY, SheetColumn

# The name and the e-mail address of each id. Either may be empty.
Contacts = Mapping[str, tuple[str, str]]


def by_fund(offers: Sequence[Offer], contacts: Contacts, labels: Labels) -> list[SheetColumn]:
    """A row per offer, in the order given. Pass awards and alternates apart, so that the amounts can be summed."""
    say = labels.words.say
    return [
        SheetColumn(say("Fund"), [offer.fund for offer in offers]),
        *identities([offer.applicant for offer in offers], contacts, labels),
        money_column([offer.amount for offer in offers], labels),
        SheetColumn(say("Rank in the fund"), [offer.rank for offer in offers]),
        SheetColumn(say("Score"), [offer.score for offer in offers]),
    ]


def by_applicant(awards: Sequence[Offer], contacts: Contacts, labels: Labels) -> list[SheetColumn]:
    """A row per recipient, by id, with their total and the funds that make it up."""
    say = labels.words.say
    held: dict[str, list[Offer]] = defaultdict(list)
    for award in sorted(awards, key=lambda award: award.applicant):
        held[award.applicant].append(award)
    parts = ["; ".join(f"{award.fund} ({labels.money(award.amount)})" for award in own) for own in held.values()]
    return [
        *identities(list(held), contacts, labels),
        money_column([sum((award.amount for award in own), Decimal(0)) for own in held.values()], labels),
        SheetColumn(say("Awards"), [len(own) for own in held.values()]),
        SheetColumn(say("Funds"), parts),
    ]


def contacts_in(facts: pd.DataFrame) -> Contacts:
    """Those of some rows of a cohort's facts."""
    people = facts.reindex(columns=["id", "name", "email"], fill_value="")
    return {who: (name, email) for who, name, email in people.to_numpy().tolist()}


def identities(ids: Sequence[str], contacts: Contacts, labels: Labels) -> list[SheetColumn]:
    """The ids, and the names and addresses where there are any."""
    say = labels.words.say
    known = [contacts.get(who, ("", "")) for who in ids]
    details = (
        SheetColumn(say("Name"), [name for name, _ in known]),
        SheetColumn(say("E-mail"), [email for _, email in known]),
    )
    return [SheetColumn(say("Id"), ids), *(column for column in details if any(column.cells))]


def money_column(amounts: Sequence[Decimal], labels: Labels) -> SheetColumn:
    return SheetColumn(amount_heading(labels), amounts, MONEY)


def amount_heading(labels: Labels) -> str:
    return labels.words.say("Amount ({currency})", currency=labels.policy.budget.currency)
