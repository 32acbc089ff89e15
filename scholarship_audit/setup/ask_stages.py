"""The questions about a shortlist or an interview: who went on, and in what order the stages came."""

from collections.abc import Iterator

from scholarship_audit.setup.form import Block, Card, ask
from scholarship_audit.setup.settings import get
from scholarship_audit.setup.stages import stage_columns, stages_in
from scholarship_audit.setup.state import Setup
from scholarship_audit.wording.words import Words

_MOST_IN_A_COLUMN = 4


def stage_cards(setup: Setup, words: Words) -> Iterator[Card]:
    if columns := stage_columns(setup.settings):
        text = words.say("Those who stop at a stage cannot win, and need no later scores. Each stage is audited.")
        blocks = [block for column in columns for block in _stage(setup, column, words)]
        yield Card(words.say("Who went on at each stage?"), blocks, text)


def _stage(setup: Setup, column: str, words: Words) -> Iterator[Block]:
    say = words.say
    stages = stages_in(setup.settings, column)
    seen = setup.seen(column)
    values = seen.values if seen else ()
    choices = {"0": say("Stopped here"), "1": say("Went on")}
    if (most := max(len(stages), min(len(values) - 1, _MOST_IN_A_COLUMN))) > 1:
        choices = {"0": say("Passed no stage")}
        choices |= {str(n): words.count("Passed {n} stage", "Passed {n} stages", n) for n in range(1, most + 1)}
    # A stage that shares the status or the decision has values that are about something else.
    is_own = column not in (get(setup.settings, "applicants", role) for role in ("status", "decision"))
    asks = [ask("passes", (column, value), value, choices=choices, required=is_own) for value in values]
    blanks = {"": say("Only for those who stopped earlier"), "0": choices["0"]}
    asks.append(ask("passes", (column, ""), say("A blank cell"), choices=blanks))
    if len(columns := stage_columns(setup.settings)) > 1:
        places = {str(n): str(n) for n in range(1, len(columns) + 1)}
        asks.append(ask("place", (column,), say("Place in the order of the stages"), choices=places))
    yield Block(column, asks)
    labels = [
        ask("text", ("stages", name, "label"), say("Name of “{stage}” in letters", stage=name), placeholder=name)
        for name in stages
    ]
    yield Block(say("{column}: names of its stages", column=column), labels, folded=True, in_use=len(stages) > 1)
