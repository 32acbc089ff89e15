"""The questions about a file with a row per review: its columns, the rubric, and which reviews count."""

from collections.abc import Iterator, Sequence

import numpy as np

from scholarship_audit.policy.names import level_key
from scholarship_audit.setup.form import Ask, Block, Card, ask, shortened
from scholarship_audit.setup.scores import OWN, PART, columns_of, guessed_columns, status_of, statuses
from scholarship_audit.setup.seen import FEW_LEVELS
from scholarship_audit.setup.settings import Settings, criteria_with, get
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.values import each_once
from scholarship_audit.tables.numbers import means_blank
from scholarship_audit.wording.file_terms import ROLES_OF_SCORES
from scholarship_audit.wording.words import Words, message

_STATUSES = {
    "counted": message("Finished: it counts"),
    "uncounted": message("Unfinished: left out"),
    "recused": message("A recusal: left out"),
}


def score_column_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """What each column of the scores file is."""
    say = words.say
    if not (sheet := setup.reviews) or not (guess := guessed_columns(setup)):
        return
    choices = {use: say(text) for use, text in ROLES_OF_SCORES.items()}
    for name in criteria_with(setup.settings, "scored"):
        choices[PART + name] = say("A mark that counts towards “{criterion}”", criterion=name)
    choices[OWN] = say("A mark for a new criterion")
    asks = []
    for name in columns_of(setup):
        seen = sheet.under(*setup.names(name))
        hint = shortened(seen.in_words(words)) if seen else ""
        if seen and seen.name in guess.totals:
            hint = say("This looks like a total of other marks. Count it or them, not both.")
        asks.append(ask("use", (name,), name, hint, choices=choices, required=True, look="row"))
    text = say("An applicant’s score is the mean of their reviews, and a review’s total is the sum of its marks.")
    yield Card(say("What is each column of {file}?", file=sheet.table.file), [Block("", asks)], text)


def rubric_asks(setup: Setup, name: str, words: Words) -> Iterator[Ask]:
    """The weight of each mark in a review's total, and the range of that."""
    say = words.say
    key = ("merit", name)
    criterion = get(setup.settings, *key)
    for part, weight in criterion["scored"].items():
        if len(criterion["scored"]) > 1 or weight != 1:
            seen = setup.reviews and setup.reviews.under(*setup.names(part))
            label = say("Weight of “{column}”", column=part)
            yield ask("part", (*key, "scored", part), label, seen.in_words(words) if seen else "", required=True)
    if not criterion.get("within"):
        hint = say("Left alone, it follows the weights")
        yield ask("number", (*key, "range", 0), say("Lowest possible total"), hint, look="row")
        yield ask("number", (*key, "range", 1), say("Highest possible total"), hint)


def status_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """What each status means, and any word that a reader typed in place of a mark."""
    say = words.say
    choices = {code: say(text) for code, text in _STATUSES.items()}
    blocks = []
    if values := statuses(setup):
        if _has_marks_without_status(setup):
            values.append("")
        asks = [ask("counts", (one,), one or say("A blank cell"), choices=choices, required=True) for one in values]
        blocks.append(Block(get(setup.settings, "scores", "status"), asks))
    known = set(map(level_key, values))
    if typed := [word for word in _words_for_marks(setup) if level_key(word) not in known]:
        meanings = {"": say("A mistake, to be corrected"), "recused": choices["recused"]}
        blocks.append(
            Block(say("In place of a mark"), [ask("counts", (word,), word, choices=meanings) for word in typed])
        )
    if blocks:
        yield Card(say("Which reviews count?"), blocks)


def _has_marks_without_status(setup: Setup) -> bool:
    parts = _marks(setup.settings, "scored")
    for sheet in setup.score_sheets:
        if status := sheet.under(*setup.names(get(setup.settings, "scores", "status"))):
            marks = [sheet.numbers(seen.name) for part in parts if (seen := sheet.under(*setup.names(part)))]
            if any((~np.isnan(own) & (sheet.keys(status.name) == "")).any() for own in marks):
                return True
    return False


def _words_for_marks(setup: Setup) -> list[str]:
    """Those that are not among the usual words for a recusal. A mistyped number is no word."""
    found: list[str] = []
    for sheets, key in ((setup.score_sheets, "scored"), ([*setup.current, *setup.past], "readers")):
        for sheet in sheets:
            for name in _marks(setup.settings, key):
                if seen := sheet.under(*setup.names(name)):
                    cells = sheet.table.cells(seen.name)
                    found += [cells.texts[code] for code in np.unique(cells.codes[np.isnan(sheet.numbers(seen.name))])]
    words = [text for text in each_once(found) if text and not means_blank(text) and not any(map(str.isdigit, text))]
    return [word for word in words if not status_of({}, word)][:FEW_LEVELS]


def _marks(settings: Settings, key: str) -> Sequence[str]:
    return [name for criterion in criteria_with(settings, key).values() for name in criterion[key]]
