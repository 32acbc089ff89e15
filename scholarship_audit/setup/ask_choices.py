"""The questions about a committee's awards from many funds: their columns, and words that the other files lack."""

from collections.abc import Iterator
from itertools import chain

from scholarship_audit.intake.fund_choices import DECISION_HEADINGS, USUAL_DECISIONS
from scholarship_audit.policy.names import level_key, nearest
from scholarship_audit.setup.form import Block, Card, ask
from scholarship_audit.setup.funds import fund_names, texts_under
from scholarship_audit.setup.settings import get
from scholarship_audit.setup.state import Setup
from scholarship_audit.wording.file_terms import TERMS
from scholarship_audit.wording.words import Words, message

_CHOSEN = {
    "id": message("Applicant id"),
    "fund": message("The fund’s name"),
    "amount": message("Amount"),
    "decision": message("Decision"),
}


def choice_column_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """Which of the file's columns are read."""
    say = words.say
    if (sheet := setup.choices) is None or setup.funds is None:
        return
    columns = {heading: heading for heading in sheet.headings}
    without = {"amount": say("None: each is the fund’s amount"), "decision": say("None: every row is an award")}
    asks = []
    for key, label in _CHOSEN.items():
        choices = ({"": without[key]} if key in without else {}) | columns
        asks.append(ask("text", ("funds", "chosen", key), say(label), choices=choices, required=key not in without))
    yield Card(say("Which column of {file} holds each of these?", file=sheet.table.file), [Block("", asks)])


def choice_word_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """The funds' names that are not the sheet's, and the decisions that are not among the usual ones."""
    say = words.say
    chosen = get(setup.settings, "funds", "chosen") or {}
    funds = {name: name for name in fund_names(setup)}
    asks = []
    for text in texts_under(setup.choices, [chosen.get("fund", "")]) if funds else ():
        if level_key(text) not in map(level_key, funds):
            hint = say("Did you mean “{name}”?", name=near) if (near := nearest(text, funds)) else ""
            asks.append(
                ask("text", ("funds", "chosen", "names", text), text, hint, choices=funds, required=True, look="row")
            )
    usual = set(map(level_key, chain(*USUAL_DECISIONS)))
    meanings = {code: say(TERMS[code]) for code in ("awarded", "alternate", "refused")}
    for text in texts_under(setup.choices, [chosen["decision"]] if "decision" in chosen else DECISION_HEADINGS):
        if level_key(text) not in usual:
            asks.append(ask("meaning", ("decision", text), text, choices=meanings, required=True, look="row"))
    if asks and setup.choices:
        yield Card(say("What do these words of {file} mean?", file=setup.choices.table.file), [Block("", asks)])
