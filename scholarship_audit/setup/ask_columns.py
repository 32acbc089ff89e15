"""The questions about what each column is."""

from collections.abc import Iterator

from scholarship_audit.setup.changes import place_of
from scholarship_audit.setup.form import Ask, Block, Card, ask, shortened, yes_or_no
from scholarship_audit.setup.fund_uses import fund_columns
from scholarship_audit.setup.panels import suggested_panel
from scholarship_audit.setup.roles import ColumnUse, entries, named_columns
from scholarship_audit.setup.settings import SECTIONS, get
from scholarship_audit.setup.stages import looks_like_a_stage
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.undeclared import returning_column, year_column
from scholarship_audit.wording.words import Words, message

_ROLES = {
    "unused": message("Not read"),
    "merit": message("Merit: it ought to count"),
    "reader": message("A reader’s score, to be averaged"),
    "context": message("Context: it ought not to count"),
    "group": message("Group: compare award rates"),
    "screen": message("Only test it as a proxy"),
    "aside": message("Only a condition, a pool or an amount"),
    "id": message("Applicant id"),
    "decision": message("The committee’s decision"),
    "status": message("Status, such as withdrawn"),
    "round": message("Year or round"),
    "person": message("What links a person across rounds"),
    "name": message("Name"),
    "email": message("E-mail"),
    "language": message("Language"),
    "stage": message("A stage, such as a shortlist"),
}
_HEADINGS = {
    "merit": message("For the awards and the audit"),
    "id": message("About the application"),
    "name": message("For letters and look-ups only"),
    "stage": message("Before the decision"),
}
_LEGEND = (
    (message("Merit"), message("Earns points, and nothing else does. In a need-based award, income is merit.")),
    (message("Context"), message("May have swayed the committee. It is audited, and never scored.")),
    (message("Group"), message("Says who is compared with whom. It never moves a score.")),
)


def column_cards(setup: Setup, words: Words) -> Iterator[Card]:
    say = words.say
    origins = {
        "round": say(
            "The answers are those of round {name}. The last step shows what differs from its rule.", name=setup.earlier
        ),
        "file": say(
            "The answers are those of the policy file. Settings that these pages do not show are kept as they were."
        ),
        "guess": say("These are guesses from the headings. What ought to count is for the committee to say."),
    }
    legend = [say("{where}: {what}", where=say(term), what=say(text)) for term, text in _LEGEND]
    roles = [_role(setup, entry, words) for entry in entries(setup) if not (entry.scored and setup.reviews)]
    yield Card(say("What is each column?"), [Block("", roles)], "\n".join([origins[setup.origin], *legend]))
    if undeclared := list(_undeclared(setup, words)):
        text = say("If the audit does not know this, it may find a gap where there is none.")
        yield Card(say("About the past decisions"), [Block("", undeclared)], text)


def _role(setup: Setup, entry: ColumnUse, words: Words) -> Ask:
    hints = []
    if entry.seen and entry.role not in ("id", "name", "email"):
        hints.append(shortened(entry.seen.in_words(words)))
    sheets = [*setup.current, *setup.past]
    lacking = [] if entry.is_reviewed else setup.lacking(entry.name, sheets)
    if lacking and (len(lacking) == len(sheets) or entry.role in (*SECTIONS, "group", "unused")):
        hints.append(words.say("Not in {files:list}.", files=map(place_of, lacking)))
    if entry.role in ("unused", "undecided") and entry.seen:
        if looks_like_a_stage(entry.seen):
            hints.insert(0, words.say("This looks like a stage, such as a shortlist."))
        elif entry.is_number and (panel := suggested_panel(setup, entry.name)):
            hints.append(words.say("These look like ranks within each “{panel}”.", panel=panel))
    choices = {
        role: words.say(text) for role, text in _ROLES.items() if not entry.is_reviewed or role in ("unused", "merit")
    }
    if entry.role == "panel":
        choices["panel"] = words.say("The panel that gave a rank")
    if entry.name in fund_columns(setup.settings) and not entry.is_reviewed:
        # Not to read it would lift the donors' conditions, so that is said of the funds sheet's own column.
        del choices["unused"]
        choices = {"fund": words.say("Only for the funds’ conditions or cap"), **choices}
    headings = {role: words.say(text) for role, text in _HEADINGS.items()}
    hint = " ".join(hints)
    return ask("role", (entry.name,), entry.name, hint, choices=choices, required=True, look="row", headings=headings)


def _undeclared(setup: Setup, words: Words) -> Iterator[Ask]:
    named = named_columns(setup.settings)
    in_use = [name for name, role in named.items() if role != "undecided"]
    found = {}
    if not get(setup.settings, "applicants", "round") and (name := year_column(setup.decided, in_use)):
        found["round", name] = words.say("Is “{column}” the year in which each decision was made?", column=name)
    if not get(setup.settings, "applicants", "person") and (name := returning_column(setup.decided)):
        found["person", name] = words.say(
            "Some values of “{column}” come back. Is that the same person, applying again?", column=name
        )
    for key, label in found.items():
        yield ask("declare", key, label, choices=yes_or_no(words), required=True, look="radio")
