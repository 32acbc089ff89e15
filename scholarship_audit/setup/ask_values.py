"""The questions about a column's values: what they mean, who is compared with whom, and who is eligible."""

from collections.abc import Iterator

from scholarship_audit.policy.names import is_not_stated
from scholarship_audit.setup.ask_criteria import how_it_is_read
from scholarship_audit.setup.form import Block, Card, ask, bounds, yes_or_no
from scholarship_audit.setup.roles import ColumnUse, entries
from scholarship_audit.setup.settings import get, is_category
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.values import MEANINGS, answers_of, each_once, group_of
from scholarship_audit.setup.vocabulary import near_twins
from scholarship_audit.wording.file_terms import TERMS
from scholarship_audit.wording.words import Words


def value_cards(setup: Setup, words: Words) -> Iterator[Card]:
    say = words.say

    def having(*roles: str) -> list[ColumnUse]:
        return [entry for entry in entries(setup) if entry.role in roles]

    if worded := having("decision", "status"):
        yield Card(say("What does each value mean?"), [_meanings(entry, words) for entry in worded])
    if groups := having("group"):
        yield Card(
            say("Who is compared with whom?"), [block for entry in groups for block in _group(setup, entry, words)]
        )
    usable = [
        entry
        for entry in having("merit", "context", "screen", "group", "aside", "fund")
        if entry.is_number or entry.values
    ]
    if usable:
        text = say("An applicant who fails a condition is set apart before the ranking. Open a column to give it one.")
        yield Card(say("Who is eligible?"), [_condition(setup, entry, words) for entry in usable], text)
    if context := having("context", "screen"):
        blocks = [Block(entry.name, how_it_is_read(setup, entry, words), folded=True) for entry in context]
        yield Card(say("Columns for the audit alone"), blocks)


def _meanings(entry: ColumnUse, words: Words) -> Block:
    choices = {code: words.say(TERMS[code]) for code in MEANINGS[entry.role]}
    asks = [ask("meaning", (entry.role, value), value, choices=choices, required=True) for value in entry.values]
    if entry.role == "decision":
        blanks = {"": words.say("There should be none"), "refused": choices["refused"], "ignored": choices["ignored"]}
        asks.append(ask("meaning", ("decision", ""), words.say("A blank cell"), choices=blanks))
    return Block(entry.name, asks)


def _group(setup: Setup, entry: ColumnUse, words: Words) -> Iterator[Block]:
    say = words.say
    key = ("groups", entry.name)
    members = get(setup.settings, *key, "members") or {}
    stated = [value for value in entry.values if not is_not_stated(value)]
    choices = {"": say("The largest group")} | {name: name for name in members or stated}
    asks = [ask("text", (*key, "reference"), say("Compare each group with"), choices=choices)]
    for value, commoner in near_twins(stated):
        if not group_of(setup.base, entry.name, value) and _are_apart(setup, entry.name, value, commoner):
            label = say("Is “{value}” the same as “{other}”?", value=value, other=commoner)
            asks.append(ask("twin", (entry.name, value, commoner), label, choices=yes_or_no(words), required=True))
    yield Block(entry.name, asks, entry.seen.in_words(words) if entry.seen else "")
    more = [ask("text", (*key, "label"), say("Name in reports"), placeholder=entry.name)]
    if len(stated) > 2 or members:
        more += [ask("member", (entry.name, value), say("Group of “{value}”", value=value)) for value in stated]
    note = say("Give the same group name to the values that go together.") if more[1:] else ""
    yield Block(
        say("{column}: name, and larger groups", column=entry.name), more, note, folded=True, in_use=bool(members)
    )


def _condition(setup: Setup, entry: ColumnUse, words: Words) -> Block:
    say = words.say
    settings = setup.settings
    key = ("eligibility", entry.name)
    condition = get(settings, *key) or {}
    is_amount = entry.name == get(settings, "budget", "amount_column")
    is_counted = entry.role != "group" and not is_category(get(settings, entry.role, entry.name) or {})
    if entry.is_number and is_counted and "allowed" not in condition:
        asks = [ask("number", (*key, "min"), say("At least")), ask("number", (*key, "max"), say("At most"))]
        if "range" in condition or (entry.role == "aside" and (condition or not is_amount)):
            asks += bounds((*key, "range"), words, say("Rules nobody out"))
    else:
        choices = {"allowed": say("Eligible"), "excluded": say("Ineligible")}
        listed = each_once(condition.get("allowed"), condition.get("excluded"), answers_of(entry.values))
        asks = [
            ask("admission", (entry.name, value), value or say("A blank cell"), choices=choices) for value in listed
        ]
        if condition.get("ticked") or answers_of(entry.values) != list(entry.values):
            ways = {"any": say("One of them is eligible"), "all": say("All of them are eligible")}
            label = say("Somebody who ticked several answers is eligible if")
            asks.append(ask("text", (*key, "ticked"), label, choices=ways, look="long"))
    is_waiting = entry.role == "aside" and not is_amount and entry.name != get(settings, "budget", "pool")
    return Block(entry.name, asks, folded=True, in_use=bool(condition) or is_waiting)


def _are_apart(setup: Setup, column: str, *values: str) -> bool:
    return len({group_of(setup.settings, column, value) or value for value in values}) > 1
