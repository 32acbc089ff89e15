"""The questions about how each criterion counts, and how much."""

from collections.abc import Iterator

from scholarship_audit.setup.answers import NO_PANELS, WEIGHING, shown
from scholarship_audit.setup.ask_scores import rubric_asks
from scholarship_audit.setup.brackets import in_order
from scholarship_audit.setup.form import Ask, Block, Card, ask, bounds
from scholarship_audit.setup.panels import possible_panels, suggested_panel
from scholarship_audit.setup.roles import ColumnUse, entries
from scholarship_audit.setup.settings import get, is_category, is_weighed, rules_in
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import each_once
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.wording.words import Words


def criteria_cards(setup: Setup, words: Words) -> Iterator[Card]:
    say = words.say
    merit = [entry for entry in entries(setup) if entry.role == "merit"]
    text = "" if merit else say("No column is marked as merit. Say which ones ought to count.")
    blocks = [block for entry in merit for block in _criterion(setup, entry, words)]
    yield Card(say("How does each criterion count?"), blocks, text)
    if len(merit) > 1 or (merit and any(map(is_weighed, rules_in(setup.settings)))):
        yield Card(say("How much does each criterion weigh?"), [Block("", [_weighing(setup, merit, words)])])


def how_it_is_read(setup: Setup, entry: ColumnUse, words: Words) -> list[Ask]:
    """What can be said of any column that describes an applicant."""
    say = words.say
    key = (entry.role, entry.name)
    asks = [ask("text", (*key, "label"), say("Name in reports"), placeholder=entry.name)]
    if not entry.is_reviewed:
        kinds = {"number": say("Numbers"), "category": say("Categories")}
        asks.append(ask("kind", key, say("The column holds"), choices=kinds))
    if not is_category(get(setup.settings, *key)):
        ways = {"": say("By the unit"), "log": say("By doublings, as for income")}
        asks += [] if entry.scored else bounds((*key, "range"), words)
        asks.append(ask("text", (*key, "transform"), say("It counts"), choices=ways))
    return asks


def _criterion(setup: Setup, entry: ColumnUse, words: Words) -> Iterator[Block]:
    say = words.say
    key = ("merit", entry.name)
    column = get(setup.settings, *key)
    directions = {"higher": say("Higher"), "lower": say("Lower, as for need")}
    points = _points(setup, entry, words) if is_category(column) else []
    more = how_it_is_read(setup, entry, words)
    if not is_category(column):
        asks = [*_within(setup, entry, words), _direction(setup, entry, directions, words)]
        asks += rubric_asks(setup, entry.name, words) if entry.scored else ()
        more.append(ask("number", (*key, "cap"), say("Cap"), say("No more points beyond it")))
    elif in_order(entry.values) and not isinstance(get(setup.settings, "rule", "weights", entry.name), dict):
        hint = say("Each bracket earns a point more than the next")
        asks = [ask("order", key, say("Which is better?"), hint, choices=directions, required=not column.get("points"))]
        more += points
    else:
        asks = points
    if not entry.is_reviewed and not column.get("within") and not _is_ranked(setup, entry, words):
        sources = {"no": say("A fact from the record"), "yes": say("The committee’s judgement")}
        label = say("Is it a fact from the record, or the committee’s judgement?")
        asks.append(ask("switch", (*key, "judged"), label, choices=sources, required=True, look="long"))
    hint = say("The report shows this beside what the criterion is worth.")
    more.append(ask("text", (*key, "barrier"), say("Who cannot earn these points?"), hint, look="wide"))
    in_use = bool(column.get("transform") or column.get("cap") is not None or (entry.seen and entry.seen.apart))
    yield Block(entry.name, asks, entry.seen.in_words(words) if entry.seen else "")
    yield Block(say("{column}: name, range and cap", column=entry.name), more, folded=True, in_use=in_use)


def _is_ranked(setup: Setup, entry: ColumnUse, words: Words) -> bool:
    """Whether it looks like ranks within panels, and nobody has said otherwise."""
    question = Question("within", ("merit", entry.name, "within"))
    return shown(setup, question, words.language) != NO_PANELS and bool(suggested_panel(setup, entry.name))


def _within(setup: Setup, entry: ColumnUse, words: Words) -> Iterator[Ask]:
    say = words.say
    key = ("merit", entry.name, "within")
    present = get(setup.settings, *key)
    suggested = suggested_panel(setup, entry.name)
    headings = [entry.name, *(get(setup.settings, "merit", entry.name, "scored") or ())]
    panels = each_once(filter(None, [present, suggested]), possible_panels(setup, entry.name))
    if present or suggested or (panels and any(speaks_of(heading, "rank") for heading in headings)):
        choices = {panel: say("Yes, within each “{panel}”", panel=panel) for panel in panels} | {NO_PANELS: say("No")}
        hint = say("Third of 5 is not third of 50, so it then counts as a percentile")
        label = say("Is it a rank within panels?")
        yield ask("within", key, label, hint, choices=choices, required=bool(suggested), look="long")


def _direction(setup: Setup, entry: ColumnUse, directions: dict[str, str], words: Words) -> Ask:
    say = words.say
    key = ("merit", entry.name)
    is_within = bool(get(setup.settings, *key, "within"))
    if is_within:
        directions = {"": say("1 is the best rank"), "higher": say("Higher"), "lower": say("Lower")}
    elif entry.is_reviewed or suggested_panel(setup, entry.name):
        directions = directions | {"lower": say("Lower, as for a rank")}
    return ask("text", (*key, "better"), say("Which is better?"), choices=directions, required=not is_within)


def _points(setup: Setup, entry: ColumnUse, words: Words) -> list[Ask]:
    table = ("rule", "weights", entry.name)
    if not isinstance(get(setup.settings, *table), dict):
        table = ("merit", entry.name, "points")
    levels = each_once(get(setup.settings, *table), in_order(entry.values), entry.values)
    return [
        ask("number", (*table, level), words.say("Points for “{value}”", value=level), placeholder="0")
        for level in levels
    ]


def _weighing(setup: Setup, merit: list[ColumnUse], words: Words) -> Ask:
    say = words.say
    choices = {
        "shares": say("As shares of 100, such as 60 for income and 40 for grades"),
        "weights": say("As points for each unit of each criterion"),
    }
    if setup.adopted:
        choices["learn"] = say("As in the rule that was last sealed")
    elif (setup.decided and "funds" not in setup.settings) or shown(setup, WEIGHING, words.language) == "learn":
        choices["learn"] = say("Learned from the past decisions, as a proposal")
    follow = {
        "shares": [one for entry in merit for one in _share(setup, entry.name, words)],
        "weights": [one for entry in merit for one in _weight(setup, entry.name, words)],
    }
    return Ask(WEIGHING, say("How are the weights given?"), choices=choices, required=True, follow=follow, look="radio")


def _share(setup: Setup, name: str, words: Words) -> Iterator[Ask]:
    say = words.say
    label = say("{column}: share of 100", column=name)
    yield ask("share", ("rule", "shares", name), label, when="shares", required=_must_count(setup), look="row")
    if not is_category(setup.settings["merit"][name]):
        labels = (say("{column}: counted from", column=name), say("{column}: counted up to", column=name))
        for end, label in enumerate(labels):
            yield ask("scale", ("merit", name, "scale", end), label, when="shares")


def _weight(setup: Setup, name: str, words: Words) -> Iterator[Ask]:
    column = setup.settings["merit"][name]
    key = ("rule", "weights", name)
    if is_category(column):
        if not isinstance(get(setup.settings, *key), dict):
            yield ask("size", key, name, words.say("Times its points"), when="weights", placeholder="1")
        return
    hint = words.say("Points per doubling") if column.get("transform") else words.say("Points per unit")
    if column.get("within"):
        hint = words.say("Points per percentile")
    yield ask("size", key, name, hint, when="weights", required=_must_count(setup))


def _must_count(setup: Setup) -> bool:
    """Where funds name other rules, the general one may leave a criterion to those."""
    return not get(setup.settings, "funds", "rule")
