"""Settings as commented TOML, which a secretary can finish in a text editor."""

import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import tomlkit

from scholarship_audit.law.jurisdiction import jurisdiction_labels
from scholarship_audit.policy.model import UNDECIDED
from scholarship_audit.setup.brackets import in_order
from scholarship_audit.setup.roles import ColumnUse
from scholarship_audit.setup.settings import Settings, is_category
from scholarship_audit.setup.values import MEANINGS, meaning_of
from scholarship_audit.wording.words import Words, message

DECIDERS = {
    "rule": message("The rule: awards follow the scores, and applicants must be told that the decision was automated"),
    "committee": message("The committee: the round’s file holds its decisions, and the rule is a second opinion"),
}
# The sections that have a table for each column or check.
_NESTED = ("groups", "merit", "undecided", "context", "screen", "eligibility", "stages", "rules", "monitoring")
_ORDER = ("file", "headings", "applicants", *_NESTED[:-2], "scores", "budget", "rule", "rules", "funds", "contact")
_ABOUT = {
    "headings": message("Other names under which each of the policy’s columns has been exported."),
    "groups": message(
        "Groups: whose award rates are compared. They never affect a score. Each is compared with the largest, "
        "unless reference names another."
    ),
    "merit": message("merit: it ought to count. The first is the unit of merit points."),
    "undecided": message(
        "Still undecided. Change “undecided” in each heading to “merit” if the column ought to count, to “context” if "
        "it ought not to, or to “groups”; or delete its section. Until then, no round is run."
    ),
    "context": message("context: it may have swayed the committee, and ought not to count."),
    "screen": message("screen: it is only tested as a proxy for a group, as a postal code would be."),
    "scores": message('How readers’ scores are read. With adjust = "severity", each reader’s severity is taken out.'),
    "funds": message("The headings of the funds sheet, and the most that one applicant may receive."),
    "contact": message("Whom an applicant writes to. Letters show this."),
}
_TOP = ("name", "language", "jurisdiction", "decided_by", "paper", "seed")
_BESIDE = ("eligibility", "stages", "rules")
_SHOWN = 8


def policy_text(settings: Settings, columns: Sequence[ColumnUse] = ()) -> str:
    """With the files' `columns`, it also says what they hold, and shows how to write what is still open."""
    words = Words(settings.get("language", "en"))
    parts = [list(_opening(settings, words))]
    for section in dict.fromkeys([*_ORDER, *(key for key in settings if key not in _TOP)]):
        table = settings.get(section) or {}
        hints = list(_hints(section, settings, columns, words)) if columns else []
        if (table or hints) and section in _ABOUT:
            parts.append([_comment(words.say(_ABOUT[section]))])
        if section in _NESTED:
            parts += [list(_column(section, name, own, columns, words)) for name, own in table.items()]
        elif table or hints:
            parts.append([f"[{section}]", *_pairs(table), *hints])
    if unused := [column.name for column in columns if column.role == "unused"]:
        parts.append([_comment(words.say("Columns that are not read: {names}", names=", ".join(unused)))])
    return "\n\n".join(map("\n".join, parts)) + "\n"


def _opening(settings: Settings, words: Words) -> Iterator[str]:
    yield _comment(words.say("The programme’s policy. A line that starts with # is a comment: remove the # to use it."))
    questions = {
        "jurisdiction": (words.say("Which law applies?"), jurisdiction_labels(words)),
        "decided_by": (words.say("Who decides?"), {code: words.say(text) for code, text in DECIDERS.items()}),
    }
    for key in (key for key in _TOP if key in settings):
        if settings[key] == UNDECIDED and key in questions:
            question, choices = questions[key]
            yield "\n" + _comment(question)
            yield from (_comment(f'"{code}"  {text}', "  ") for code, text in choices.items())
        yield from _pairs({key: settings[key]})


def _column(section: str, name: str, own: Settings, columns: Sequence[ColumnUse], words: Words) -> Iterator[str]:
    yield f"[{section}.{_key(name)}]"
    seen = next((column.seen for column in columns if column.name == name and section not in _BESIDE), None)
    if seen and seen.in_words(words):
        yield _comment(seen.in_words(words))
    if seen and seen.apart:
        shown = [words.number(value) for value in seen.apart[:_SHOWN]]
        yield _comment(words.say("Apart from the rest, and worth checking: {values:list}.", values=shown))
    if columns and "scored" in own:
        yield _comment(words.say("Check each mark’s weight in a review’s total, and the range of that total."))
    yield from _pairs(own)
    if section != "undecided" or not (seen or (columns and "scored" in own)):
        return
    if seen and is_category(own) and "points" not in own:
        yield f"# points = {_value(dict.fromkeys(in_order(seen.values) or seen.values[:_SHOWN], 0))}"
    if "scored" in own and "better" not in own:
        yield '# better = "lower"  ' + _comment(words.say("Where the lowest mark is the best."))
    elif not is_category(own) and not own.keys() & {"better", "within"}:
        yield '# better = "lower"  ' + _comment(words.say("For merit where less is better, such as need by income."))
    if not own.keys() & {"judged", "readers", "scored"}:
        yield "# judged = true  " + _comment(words.say("For merit that is the committee’s own judgement."))


def _hints(section: str, settings: Settings, columns: Sequence[ColumnUse], words: Words) -> Iterator[str]:
    """How to write what a section still lacks."""
    say = words.say
    table = settings.get(section) or {}
    names = [column.name for column in columns if column.role in ("merit", "undecided")]
    if section == "applicants":
        if "id" not in table:
            yield _comment(say("No column looks like an id. To award a round, name one that tells applicants apart."))
            yield '# id = ""'
        if "decision" not in table:
            yield _comment(say("No column looks like a decision. To audit past rounds, name theirs."))
            yield '# decision = ""'
        for column in (column for column in columns if column.role in ("decision", "status")):
            if unsaid := [value for value in column.values if not meaning_of(settings, value, column.role)]:
                text = message("Still undecided: list each of {values} under {keys:or}.")
                yield _comment(say(text, values=_value(unsaid), keys=MEANINGS[column.role]))
    elif section == "budget" and not table and "funds" not in settings:
        yield _comment(say("Still undecided: give a number of awards, or the share of eligible applicants."))
        yield "# awards = 20\n# rate = 0.25"
        yield _comment(say("What each award is worth. The policy reference has tiers, money and places per pool."))
        yield "# amount = 1000"
    elif section == "rule" and not table and len(names) > 1:
        yield _comment(say("Each criterion’s share of 100. Without them, weights are learned from past decisions."))
        yield f"# shares = {_value(dict.fromkeys(names, 0))}"
    elif section == "funds" and table and not table.keys() & {"max_money", "max_awards"}:
        yield "# max_money = 6000\n# max_awards = 2"
    elif section == "contact" and not table:
        yield '# name = ""\n# email = ""'


def _comment(text: str, indent: str = "") -> str:
    # A file's text may hold anything, and a comment ends at a line break.
    line = "".join(c if c.isprintable() or c in "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}" else " " for c in text)
    return textwrap.fill(line, 110, initial_indent="# " + indent, subsequent_indent="# " + indent * 2)


def _pairs(table: Settings) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_value(item) for item in value if item is not None) + "]"
    return f"{value:f}" if isinstance(value, Decimal) else str(tomlkit.item(value).as_string())
