"""The funds sheet in set-up: its guesses in the settings, each heading's use, and the rules that it names."""

from collections.abc import Mapping, Sequence

from scholarship_audit.intake.fund_cells import ANYONE
from scholarship_audit.policy.consistency import BUDGET_BESIDE_FUNDS
from scholarship_audit.policy.names import level_key
from scholarship_audit.setup.fund_guess import UNSURE, answers_under, guess_chosen, guess_uses, has_bare_numbers
from scholarship_audit.setup.fund_uses import KEYS, column_asked, condition_use, fund_columns, fund_uses, give_fund_use
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.roles import ONE_COLUMN, ColumnUse, entries, give_roles, require_one_column
from scholarship_audit.setup.settings import WAYS, Settings, get, put
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import each_once, list_under, list_with
from scholarship_audit.setup.vocabulary import speaks_of

# The answer for a rule that the sheet names, and that is the general one.
GENERAL = "general"


def askable(setup: Setup) -> list[ColumnUse]:
    """The applicants' columns that a fund could have a condition on."""
    asked = fund_columns(setup.settings)
    others = (*ONE_COLUMN, "name", "reader")
    return [one for one in entries(setup) if one.name in asked or (one.role not in others and (one.seen or one.scored))]


def guessed_uses(setup: Setup) -> dict[str, str]:
    """What each column of the funds sheet looks like."""
    if (sheet := setup.funds) is None:
        return {}
    columns = {one.name: one.seen for one in askable(setup) if one.seen and not one.readers}

    def guess() -> dict[str, str]:
        return guess_uses(sheet, {name: (seen, _answers(setup, name)) for name, seen in columns.items()})

    return setup.remembered("fund_uses", (id(sheet), list(columns), list(map(id, setup.current))), guess)


def guess_funds(before: Setup | None, setup: Setup) -> None:
    """Bring the [funds] section into line with a new sheet, or new awards."""
    if setup.funds is None:
        return
    is_new = before is None or setup.funds is not before.funds
    if is_new:
        is_first = "funds" not in setup.settings
        _guess_headings(setup, is_first=is_first)
        _forget_other_funds(setup)
        if is_first:
            _make_way(setup)
        for name in rule_names(setup):
            if not ranking_of(setup.settings, name) and (level_key(name) in ANYONE or speaks_of(name, "general")):
                give_ranking(setup.settings, name, GENERAL)
    if setup.choices and (is_new or (before and setup.choices is not before.choices)):
        ids = _answers(setup, get(setup.settings, "applicants", "id") or "")
        guess = guess_chosen(setup.choices, ids, set(map(level_key, fund_names(setup))))
        said = (get(setup.settings, "funds", "chosen") or {}).items()
        kept = {key: own for key, own in said if key == "names" or setup.choices.under(own)}
        put(setup.settings, ("funds", "chosen"), guess | kept)


def headings_of(setup: Setup) -> dict[str, str]:
    """The use of each column of the funds sheet, under the policy's name for it."""
    return setup.uses_in(setup.funds, fund_uses(setup.settings))


def fund_use_of(setup: Setup, question: Question) -> str:
    """It is open for a column that may be a condition and is not read, and for limits that could run either way."""
    heading = str(question.key[0])
    use = fund_uses(setup.settings).get(heading, "unused")
    if use == "unused":
        is_settled = heading in (get(setup.settings, "funds", "unread") or ())
        return use if is_settled or guessed_uses(setup).get(heading, use) == use else UNSURE
    if setup.funds is None or use in (setup.replies.get(question), fund_uses(setup.base).get(heading)):
        return use
    seen = setup.seen(column_asked(use))
    is_of_numbers = use == condition_use("conditions", column_asked(use)) and seen and seen.kind == "number"
    return UNSURE if is_of_numbers and has_bare_numbers(setup.funds, heading) else use


def give_fund_uses(setup: Setup, given: Mapping[str, str]) -> None:
    """Only the headings whose use changes are touched."""
    before = headings_of(setup)
    require_one_column({**before, **given}, KEYS)
    for heading, use in given.items():
        is_doubtful = use == "unused" and guessed_uses(setup).get(heading, use) != use
        if use != before.get(heading) or is_doubtful:
            give_fund_use(setup.settings, heading, use)
            list_under(setup.settings["funds"], "unread", [heading], is_in=is_doubtful)


def fund_names(setup: Setup) -> list[str]:
    return _under(setup, "name")


def rule_names(setup: Setup) -> list[str]:
    """The policy's rules, and any others that the sheet names."""
    spellings = {}
    for name, rule in setup.settings.get("rules", {}).items():
        label = rule.get("label", name)
        spellings[name] = [name, *(label.values() if isinstance(label, dict) else [label])]
    named = [list_with(spellings, name) or name for name in _under(setup, "rule")]
    return each_once(named, spellings) if get(setup.settings, "funds", "rule") else []


def ranking_of(settings: Settings, name: str) -> str:
    """Whether a rule that the sheet names is GENERAL, or in which of the WAYS it weighs the criteria."""
    if list_with({GENERAL: get(settings, "funds", "general") or ()}, name):
        return GENERAL
    return next((way for way in WAYS if get(settings, "rules", name, way) is not None), "")


def give_ranking(settings: Settings, name: str, choice: str) -> None:
    list_under(settings["funds"], "general", [name], is_in=choice == GENERAL)
    label = {key: own for key, own in (get(settings, "rules", name) or {}).items() if key not in WAYS}
    put(settings, ("rules", name), label | {choice: {}} if choice in WAYS else None)


def texts_under(sheet: SeenSheet | None, names: Sequence[str]) -> list[str]:
    """The different texts in the column that goes by one of these names."""
    seen = sheet and sheet.under(*names)
    return each_once(filter(None, sheet.table.cells(seen.name).texts)) if sheet and seen else []


def _guess_headings(setup: Setup, *, is_first: bool) -> None:
    """After the first time, a guess only gives a new heading the use of one that has gone."""
    settings = setup.settings
    sheet = setup.funds
    assert sheet is not None
    if len(sheet.table.sheets) > 1 and len(setup.attached["funds"][0].of_funds) < 2:
        put(settings, ("funds", "sheet"), sheet.table.sheet)
    gone = {name: use for name, use in fund_uses(settings).items() if not sheet.under(*setup.names(name))}
    for heading in gone:
        give_fund_use(settings, heading, "unused")
    free = {column_asked(use) or use for use in gone.values()}
    present = headings_of(setup)
    settings.setdefault("funds", {})
    for heading, use in guessed_uses(setup).items():
        if use != UNSURE and present.get(heading) == "unused" and (is_first or (column_asked(use) or use) in free):
            give_fund_use(settings, heading, use)


def _make_way(setup: Setup) -> None:
    """The sheet is the budget. A list that funds ask about needs no other role; a number may still be merit."""
    settings = setup.settings
    settings["budget"] = {key: own for key, own in settings.get("budget", {}).items() if key in BUDGET_BESIDE_FUNDS}
    put(settings, ("rule", "cutoff"), None)
    open_ones = [one for one in entries(setup) if one.role == "undecided"]
    aid = [one.name for one in open_ones if one.is_number and speaks_of(one.name, "outside_aid")]
    if len(aid) == 1:
        put(settings, ("funds", "outside_aid"), aid[0])
    asked = fund_columns(settings)
    plain = [one.name for one in open_ones if one.name in asked and (one.name in aid or not one.is_number)]
    give_roles(setup, dict.fromkeys(plain, "fund"))


def _forget_other_funds(setup: Setup) -> None:
    """What was said of a fund that the sheet no longer has."""
    funds = setup.settings["funds"]
    names = set(map(level_key, fund_names(setup)))
    for key in funds.keys() & {"bases", "corrections"} if names else ():
        funds[key] = {name: own for name, own in funds[key].items() if level_key(name) in names}
    if names and "left_out" in funds:
        funds["left_out"] = [name for name in funds["left_out"] if level_key(name) in names]


def _under(setup: Setup, key: str) -> list[str]:
    return texts_under(setup.funds, setup.names(get(setup.settings, "funds", key) or ""))


def _answers(setup: Setup, name: str) -> set[str]:
    columns = ((sheet, sheet.under(*setup.names(name))) for sheet in setup.current)
    return {answer for sheet, seen in columns if seen for answer in answers_under(sheet, seen.name)}
