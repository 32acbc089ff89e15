"""The questions about how the files are read: which sheets, and what has changed since the last policy."""

from collections.abc import Iterator, Sequence

from scholarship_audit.policy.names import nearest
from scholarship_audit.setup.books import Book
from scholarship_audit.setup.changes import GONE, Missing, missing_from_sheets, off_scale, place_of
from scholarship_audit.setup.form import Ask, Block, Card, ask
from scholarship_audit.setup.roles import named_columns
from scholarship_audit.setup.settings import get
from scholarship_audit.setup.state import Setup
from scholarship_audit.wording.words import Words


def reading_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """What a column has become can only be asked once it is known which sheets are meant."""
    say = words.say
    sheets = list(_sheet_questions(setup, words))
    if sheets:
        text = say("Tick every sheet that is to be read. Several are read as one list.")
        yield Card(say("Which sheets?"), [Block("", sheets)], text)
    if any(one.required and not get(setup.settings, *one.question.key) for one in sheets):
        return
    if missing := [_became(one, words) for one in missing_from_sheets(setup)]:
        text = say("A column that has only changed its name keeps its direction, cap, weight, conditions and label.")
        yield Card(say("What has become of these columns?"), [Block("", missing)], text)
    if scales := [_scale(setup, section, name, words) for section, name in off_scale(setup)]:
        text = say("Its cap, minimum and weight are converted in proportion, as are past years. Check them further on.")
        yield Card(say("Has a scale changed?"), [Block("", scales)], text)
    every_sheet = (*setup.current, *setup.past, *setup.score_sheets)
    if ambiguous := next((sheet.ambiguous for sheet in every_sheet if sheet.ambiguous), None):
        marks = {".": say("A point, as in 28.5"), ",": say("A comma, as in 28,5")}
        label = say("The file has numbers such as “{value}”. Which is its decimal mark?", value=ambiguous)
        yield Card(
            say("Decimal mark"), [Block("", [ask("text", ("file", "decimal"), label, choices=marks, look="radio")])]
        )


def _sheet_questions(setup: Setup, words: Words) -> Iterator[Ask]:
    labels = {"sheets": words.say("This round’s applicants"), "history_sheets": words.say("Past decisions")}
    books: dict[str, Sequence[Book]] = {"sheets": [setup.applicants], "history_sheets": setup.history}
    for key, label in labels.items():
        several = [book for book in books[key] if len(book.likely(named_columns(setup.settings))) > 1]
        choices = {
            str(sheet.table.sheet): words.count(
                "{sheet}: {n:count} row", "{sheet}: {n:count} rows", len(sheet.table), sheet=sheet.table.sheet
            )
            for book in several
            for sheet in book.sheets
        }
        if choices and not get(setup.settings, "file", "sheet"):
            hint = words.join(book.name for book in several)
            yield ask("list", ("file", key), label, hint, choices=choices, required=True, look="boxes")
    for key, label in (("scores", words.say("The readers’ scores")), ("funds", words.say("The funds sheet"))):
        for book in setup.attached.get(key, ()):
            if len(sheets := book.of_reviews if key == "scores" else book.of_funds) > 1:
                names = {str(sheet.table.sheet): str(sheet.table.sheet) for sheet in sheets}
                yield ask("text", (key, "sheet"), label, book.name, choices=names, required=True, look="radio")


def _became(missing: Missing, words: Words) -> Ask:
    say = words.say
    choices = {column.name: column.name for column in missing.spare}
    near = nearest(missing.name, choices)
    if not missing.vital:
        choices[GONE] = say("That year does not have it") if missing.is_past else say("None: it is no longer used")
    file = place_of(missing.sheet)
    if missing.is_past or missing.vital:
        label = say("“{column}” is not in {file}. What is it called there?", column=missing.name, file=file)
    else:
        label = say("“{column}” is not in {file}. Which column is it now?", column=missing.name, file=file)
    hint = say("Did you mean “{name}”?", name=near) if near else ""
    return Ask(missing.question, label, hint, choices, required=True, look="row")


def _scale(setup: Setup, section: str, name: str, words: Words) -> Ask:
    top = get(setup.settings, section, name, "range", 1)
    seen = setup.seen(name, setup.current)
    hint = words.say("It was {top:exact}. If the scale is the same, type that.", top=top)
    label = words.say("What is the highest possible value of “{column}” this year?", column=name)
    hint = f"{seen.in_words(words)} {hint}" if seen else hint
    return ask("rescale", (section, name), label, hint, required=True, look="long")
