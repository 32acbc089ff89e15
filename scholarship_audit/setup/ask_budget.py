"""The questions about the programme, its budget, and whom applicants write to."""

from collections.abc import Iterator

from scholarship_audit.law.jurisdiction import jurisdiction_labels
from scholarship_audit.setup.answers import DECIDER, LIMIT, WORTH
from scholarship_audit.setup.ask_funds import caps_card
from scholarship_audit.setup.form import Ask, Block, Card, ask, bounds
from scholarship_audit.setup.policy_text import DECIDERS
from scholarship_audit.setup.roles import ColumnUse, entries
from scholarship_audit.setup.seen import MANY_LEVELS
from scholarship_audit.setup.settings import get
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.values import each_once
from scholarship_audit.wording.words import Words

_FEWEST_TIERS = 3


def budget_cards(setup: Setup, words: Words) -> Iterator[Card]:
    say = words.say
    yield Card(say("The programme and the round"), [Block("", list(_programme(setup, words)))])
    yield caps_card(setup, words) if "funds" in setup.settings else _budget(setup, words)
    yield _contact(words)


def _budget(setup: Setup, words: Words) -> Card:
    say = words.say
    settings = setup.settings
    hint = say("Awards stop at the first that does not fit.")
    money = ask("money", ("budget", "money"), say("Money available (optional)"), hint, look="long")
    limits = [
        ask("number", ("rule", "cutoff"), say("Fixed cut-off score")),
        ask("whole", ("budget", "alternates"), say("Length of the waiting list")),
        ask("percent", ("budget", "min_rate"), say("Lowest share, in per cent")),
        ask("percent", ("budget", "max_rate"), say("Highest share, in per cent")),
        ask("text", ("budget", "currency"), say("Currency"), placeholder="CAD"),
    ]
    is_limited = any(get(settings, *one.question.key) is not None for one in limits[:-1])
    folded = Block(say("Fixed cut-off, waiting list and limits"), limits, folded=True, in_use=is_limited)
    return Card(say("The budget"), [Block("", [_how_many(setup, words), _worth(setup, words), money]), folded])


def _contact(words: Words) -> Card:
    say = words.say
    contact = [
        ask("text", ("contact", "name"), say("Office or role")),
        ask("text", ("contact", "email"), say("E-mail")),
    ]
    more = [
        ask("text", ("contact", "phone"), say("Telephone")),
        ask("text", ("contact", "address"), say("Postal address"), look="long"),
        ask("whole", ("contact", "appeal_days"), say("Days to appeal"), placeholder="30"),
        ask("text", ("privacy", "officer"), say("Person in charge of personal information"), look="long"),
        ask("whole", ("privacy", "retention_months"), say("Months to keep the data"), placeholder="12"),
    ]
    blocks = [Block("", contact), Block(say("Address, deadline and privacy"), more, folded=True)]
    return Card(
        say("Whom applicants write to"), blocks, say("Notices and letters show this, for an explanation or an appeal.")
    )


def _programme(setup: Setup, words: Words) -> Iterator[Ask]:
    say = words.say
    yield ask("text", ("name",), say("Name of the programme"), required=True, look="long")
    if setup.round_name is not None:
        yield ask("round", (), say("Name of this round"), required=True)
    yield ask("text", ("language",), say("Language of reports"), choices={"en": "English", "fr": "Français"})
    follow = {}
    if not get(setup.settings, "applicants", "decision") and "funds" not in setup.settings:
        hint = say("Add a column for the committee’s decisions to the file, with yes or no in each row.")
        key = ("applicants", "decision")
        label = say("What will it be called?")
        follow["committee"] = [ask("text", key, label, hint, when="committee", required=True, look="wide")]
    deciders = {code: say(text) for code, text in DECIDERS.items()}
    yield Ask(DECIDER, say("Who decides?"), choices=deciders, required=True, follow=follow, look="radio")
    laws = jurisdiction_labels(words)
    yield ask("text", ("jurisdiction",), say("Which law applies?"), choices=laws, required=True, look="radio")


def _how_many(setup: Setup, words: Words) -> Ask:
    say = words.say
    choices = {"awards": say("A fixed number"), "rate": say("A share of the eligible applicants")}
    follow = {
        "awards": [ask("whole", ("budget", "awards"), say("Number of awards"), when="awards", required=True)],
        "rate": [ask("percent", ("budget", "rate"), say("Share, in per cent"), when="rate", required=True)],
    }
    for entry in entries(setup):
        can_divide = entry.role in ("aside", "group") or (entry.role in ("context", "screen") and not entry.is_number)
        if entry.name == get(setup.settings, "budget", "pool") or (can_divide and 1 < len(entry.values) <= MANY_LEVELS):
            choices[f"pool:{entry.name}"] = say("Places or money for each value of “{column}”", column=entry.name)
            follow[f"pool:{entry.name}"] = list(_pools(setup, entry, words))
    choices["none"] = say("As many as the money, the tiers or a fixed cut-off allow")
    hint = say("To share places out by faculty or the like, mark that column as a pool under “Columns”.")
    label = say("How many awards are there?")
    return Ask(LIMIT, label, "" if len(follow) > 2 else hint, choices, required=True, follow=follow, look="radio")


def _pools(setup: Setup, entry: ColumnUse, words: Words) -> Iterator[Ask]:
    budget = setup.settings.get("budget", {}) if entry.name == get(setup.settings, "budget", "pool") else {}
    seen = setup.seen(entry.name, setup.current)
    levels = get(setup.settings, "groups", entry.name, "members") or sorted(seen.values if seen else ())
    when = f"pool:{entry.name}"
    for level in each_once(budget.get("places"), budget.get("pool_money"), levels):
        name = f"{entry.name} {level}" if entry.is_number else level
        yield ask("whole", ("budget", "places", level), words.say("{pool}: places", pool=name), when=when, look="row")
        yield ask("money", ("budget", "pool_money", level), words.say("{pool}: money (optional)", pool=name), when=when)


def _worth(setup: Setup, words: Words) -> Ask:
    say = words.say
    choices = {"amount": say("The same amount")}
    follow = {"amount": [ask("money", ("budget", "amount"), say("Amount"), when="amount", required=True)]}
    usable = (entry for entry in entries(setup) if entry.role in ("aside", "context", "screen", "unused"))
    columns = each_once(
        filter(None, [get(setup.settings, "budget", "amount_column")]), (one.name for one in usable if one.is_number)
    )
    if columns:
        choices["amount_column"] = say("The amount in the applicant’s row")
        named = {name: name for name in columns}
        follow["amount_column"] = [
            ask("text", ("budget", "amount_column"), say("Column"), when="amount_column", choices=named, required=True),
            *bounds(("budget", "amount_range"), words, say("Optional"), "amount_column"),
        ]
    choices |= {"tiers": say("Tiers, from the top of the ranking down"), "none": say("Amounts are not recorded")}
    follow["tiers"] = []
    for place in range(max(_FEWEST_TIERS, len(get(setup.settings, "budget", "tiers") or ()) + 1)):
        key = ("budget", "tiers", place)
        follow["tiers"] += [
            ask("money", (*key, "amount"), say("Tier {n}: amount", n=place + 1), when="tiers", look="row"),
            ask("whole", (*key, "awards"), say("Tier {n}: awards", n=place + 1), when="tiers"),
        ]
    return Ask(WORTH, say("What is each award worth?"), choices=choices, required=True, follow=follow, look="radio")
