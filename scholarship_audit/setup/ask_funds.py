"""The questions about many funds: the sheet's columns, its doubtful cells, the rules that it names, and the caps."""

from collections.abc import Iterable, Iterator

from scholarship_audit.policy.names import level_key
from scholarship_audit.setup.form import Ask, Block, Card, ask, bounds, shortened
from scholarship_audit.setup.fund_doubts import ANYONE, KNOWN, LEFT_OUT, MEANT, TYPED, Doubt, fund_doubts
from scholarship_audit.setup.fund_uses import condition_use, fund_uses
from scholarship_audit.setup.funds import GENERAL, askable, fund_names, headings_of, rule_names, texts_under
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.roles import entries
from scholarship_audit.setup.settings import get
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import each_once
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.wording.desk_advice import reworded
from scholarship_audit.wording.file_terms import ROLES_OF_FUNDS, fund_role
from scholarship_audit.wording.problems import advice
from scholarship_audit.wording.words import Words

_MAY_BE_RIGHT = ("condition_misspelt", "condition_unmatched", "limit_off_scale")


def fund_column_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """What each column of the funds sheet is."""
    say = words.say
    if (sheet := setup.funds) is None:
        return
    conditions = []
    for entry in askable(setup):
        ways = ("conditions", "at_least", "at_most") if entry.is_number else ("conditions",)
        conditions += [condition_use(way, entry.name) for way in ways]
    uses = dict.fromkeys([*ROLES_OF_FUNDS, *conditions, *fund_uses(setup.settings).values()])
    choices = {use: fund_role(use, words) for use in uses}
    headings = {"name": say("About the fund")} | dict.fromkeys(conditions[:1], say("Who may have it"))
    asks = []
    for name in headings_of(setup):
        hint = _cells_in_words(sheet, setup.names(name), words)
        if speaks_of(name, "no_requirement"):
            hint = say("A condition lets in only those that it lists. It cannot be a preference or an exclusion.")
        asks.append(ask("fund_use", (name,), name, hint, choices=choices, required=True, look="row", headings=headings))
    lines = [
        say("An applicant must meet all of a fund’s conditions. A column that is not read shuts nobody out."),
        say("Without a number of awards, a fund gives as many as its money pays for; without that either, one."),
    ]
    yield Card(say("What is each column of {file}?", file=sheet.table.file), [Block("", asks)], "\n".join(lines))


def _cells_in_words(sheet: SeenSheet, names: list[str], words: Words) -> str:
    texts = texts_under(sheet, names)
    return shortened(words.say("In the file: {values}", values=" · ".join(texts))) if texts else ""


def rule_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """How each rule that the sheet names weighs the criteria."""
    say = words.say
    merit = [entry.name for entry in entries(setup) if entry.role == "merit"]
    choices = {
        GENERAL: say("By the general rule"),
        "shares": say("By its own shares of 100"),
        "weights": say("By its own points for each unit"),
    }
    asks = []
    for name in rule_names(setup):
        follow = {
            way: [
                ask(kind, ("rules", name, way, column), column, when=way, placeholder="0")
                for column in merit
                if not isinstance(get(setup.settings, "rules", name, way, column), dict)
            ]
            for way, kind in (("shares", "share"), ("weights", "size"))
        }
        label = say("How does “{rule}” rank the applicants?", rule=name)
        asks.append(ask("ranking", ("rules", name), label, choices=choices, required=True, follow=follow, look="radio"))
    if asks:
        text = say(
            "The weights above are the general rule, for the funds that name no other. Any rule may leave a criterion "
            "blank. To count another column, mark it as merit under “Columns”."
        )
        yield Card(say("The rules that the funds name"), [Block("", asks)], text)


def doubt_cards(setup: Setup, words: Words) -> Iterator[Card]:
    """The cells that could be read more than one way, and the funds that are restricted to a group."""
    say = words.say
    if setup.funds is None:
        return
    found = fund_doubts(setup)
    blocks = [_settling(question, doubt, words) for question, doubt in found.doubts.items()]
    if blocks:
        text = say("The answers go into the policy, and your files stay as they are.")
        yield Card(say("What do these cells mean?"), blocks, text)
    asks = []
    for key, values in found.unheld.items():
        *_, name, heading, written = key
        hint = say("No applicant gave {values:or}.", values=_quoted(values, words))
        asks.append(ask("text", key, f"{name} · {heading}", hint, look="long", placeholder=written))
    if asks:
        text = say(
            "If nobody like that applied, leave it. If the applicants write it otherwise, type the cell their way."
        )
        yield Card(say("Values that no applicant gave"), [Block("", asks)], text)
    stated = {level_key(name): name for name in get(setup.settings, "funds", "bases") or ()}
    asks = []
    for fund in found.read.funds:
        if fund.restricted and not fund.basis:
            hint = say("It asks about {columns:list}.", columns=_quoted(fund.restricted, words))
            key = ("funds", "bases", stated.get(level_key(fund.name), fund.name))
            asks.append(ask("text", key, fund.name, hint, look="wide"))
    if asks:
        text = say("Give the clause of the deed, or the law, that allows each. The audit keeps these funds apart.")
        yield Card(say("On what basis are these funds restricted to a group?"), [Block("", asks)], text)


def _quoted(texts: Iterable[str], words: Words) -> list[str]:
    return [words.say("“{text}”", text=text) for text in texts]


def _settling(question: Question, doubt: Doubt, words: Words) -> Block:
    say = words.say
    problem = doubt.problem
    value = str(question.key[-1])
    choices = {MEANT: say("Read it as “{value}”", value=doubt.meant)} if doubt.meant else {}
    follow = {}
    if question.kind == "either":
        label = say("“{value}”, in the funds sheet", value=value)
        choices = {ANYONE: say("It is no condition"), KNOWN: say("It lets in only those who gave that answer")}
    elif question.kind == "slip":
        label = say("“{value}”, in an application", value=value)
        choices[KNOWN] = say("It is right as it stands")
    else:
        label = f"{question.key[2]} · {question.key[3]}"
        choices |= {KNOWN: say("It is right as it stands")} if problem.code in _MAY_BE_RIGHT else {}
        choices[TYPED] = say("Read it as I type it")
        follow[TYPED] = [ask("text", question.key, say("The cell should say"), when=TYPED, required=True, look="long")]
        choices |= {ANYONE: say("It is no condition")} if "about" in problem.details else {}
        choices[LEFT_OUT] = say("Leave this row out of the round")
    one = Ask(
        question, say("How is it to be read?"), choices=choices, required=bool(doubt.still), follow=follow, look="radio"
    )
    return Block(label, [one], advice(reworded(doubt.still or problem, words), words.language))


def caps_card(setup: Setup, words: Words) -> Card:
    """In place of the budget, which the sheet is."""
    say = words.say
    settings = setup.settings
    aid = get(settings, "funds", "outside_aid")
    numbers = [one.name for one in askable(setup) if one.name == aid or (one.is_number and not one.is_reviewed)]
    columns = {"": say("No column")} | {name: name for name in numbers}
    blank = say("Leave it blank for no cap")
    caps = [
        ask("money", ("funds", "max_money"), say("Most money for one applicant"), blank),
        ask("whole", ("funds", "max_awards"), say("Most awards for one applicant"), blank),
        ask("text", ("funds", "outside_aid"), say("Outside aid"), say("It counts towards that money"), choices=columns),
    ]
    more = [
        ask("whole", ("budget", "alternates"), say("Length of each fund’s waiting list")),
        ask("text", ("budget", "currency"), say("Currency"), placeholder="CAD"),
    ]
    blocks = [Block("", caps), Block(say("Waiting lists and currency"), more, folded=True)]
    left_out = get(settings, "funds", "left_out") or ()
    if names := {name: name for name in each_once(left_out, fund_names(setup))}:
        boxes = ask("list", ("funds", "left_out"), say("Leave out"), choices=names, look="boxes")
        blocks.append(Block(say("Funds that give nothing this round"), [boxes], folded=True, in_use=bool(left_out)))
    only_asked = [entry.name for entry in entries(setup) if entry.role == "fund" and entry.is_number]
    for name in each_once(get(settings, "funds", "ranges"), only_asked):
        ends = bounds(("funds", "ranges", name), words, say("Rules nobody out"))
        blocks.append(Block(say("{column}: possible values", column=name), ends, folded=True))
    return Card(say("How much may one applicant receive?"), blocks)
