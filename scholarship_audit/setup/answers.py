"""Answers, laid over a policy. One that is still as it was shown changes nothing.

So a setting that no question shows, such as a label's other language or a monitoring threshold, is never lost.
"""

import copy
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from scholarship_audit.errors import InputError
from scholarship_audit.policy.model import UNDECIDED
from scholarship_audit.problems import Problem
from scholarship_audit.setup import funds, scores, stages, values
from scholarship_audit.setup.brackets import in_order, order_of, points_in_order
from scholarship_audit.setup.changes import rescale, say_what_it_became
from scholarship_audit.setup.finish import share_ends
from scholarship_audit.setup.fund_doubts import fund_doubts, give_mend, mend_of
from scholarship_audit.setup.guessing import guess_again
from scholarship_audit.setup.roles import declare, entries, give_roles, named_columns
from scholarship_audit.setup.settings import WAYS, Settings, criteria_with, get, is_category, put, tidy
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.typed_numbers import NUMBERS, as_typed, read_typed

LIMIT = Question("limit", ())
WORTH = Question("worth", ())
WEIGHING = Question("weighing", ())
DECIDER = Question("text", ("decided_by",))
# The answer for a criterion that is no rank within panels.
NO_PANELS = "-"
# Each choice's section of the policy, and the settings among which it chooses.
_RIVALS = {
    "limit": ("budget", ("awards", "rate", "pool", "places", "pool_money")),
    "worth": ("budget", ("amount", "amount_column", "tiers")),
    "weighing": ("rule", WAYS),
}
# The kinds whose answer may leave no trace in the settings.
_REMEMBERED = (*_RIVALS, "twin", "declare", "rescale", "use", "fund_use", "mend", "within")
# The kinds that other answers may depend on.
_GIVEN_FIRST = ("role", "use", "fund_use", *_RIVALS)
# The kinds that are about one value of a column, and are applied a column at a time.
_OF_VALUES = {"member": values.gather, "admission": values.admit, "passes": stages.give_passes}


def shown(setup: Setup, question: Question, language: str) -> str:
    """The present answer, as it would be typed. It is blank while the question is open."""
    settings = setup.settings
    key = [str(step) for step in question.key]
    value = get(settings, *question.key) if question.key else None
    match question.kind:
        case "round":
            return setup.round_name or ""
        case "role":
            role = named_columns(settings).get(key[0], "aside" if key[0] in setup.aside else "unused")
            return "" if role == "undecided" else role
        case "limit" | "worth" | "weighing":
            return _chosen(setup, question)
        case "twin" | "declare" | "rescale" | "became":
            return setup.replies.get(question, "")
        case "meaning":
            return values.meaning_of(settings, key[1], key[0])
        case "member":
            return values.group_of(settings, *key)
        case "admission":
            return values.admission_of(settings, *key)
        case "use":
            return scores.use_of(setup, question)
        case "fund_use":
            return funds.fund_use_of(setup, question)
        case "ranking":
            return funds.ranking_of(settings, key[1])
        case "mend" | "slip" | "either":
            return mend_of(setup, question)
        case "counts":
            return scores.status_of(settings, key[0])
        case "adjust" if not value and (criteria_with(setup.base, "scored") or criteria_with(setup.base, "readers")):
            return "none"
        case "within" if not value:
            return NO_PANELS if setup.replies.get(question) == NO_PANELS else ""
        case "passes":
            return stages.passed_by(settings, *key)
        case "place":
            columns = stages.stage_columns(settings)
            return str(columns.index(key[0]) + 1) if key[0] in columns else ""
        case "kind":
            return "category" if is_category(value or {}) else "number"
        case "order":
            return order_of(get(settings, *key, "points") or {}, in_order(_values(setup, key[1])))
        case "scale":
            ends = share_ends(setup, key[1])
            value = ends[int(key[3])] if ends else None
    is_other_pool = question.when.startswith("pool:") and question.when != f"pool:{get(settings, 'budget', 'pool')}"
    if value in (None, UNDECIDED) or is_other_pool:
        return ""
    if question.kind in NUMBERS:
        return as_typed(question.kind, Decimal(value), language)
    if question.kind == "switch":
        return "yes" if value else "no"
    if isinstance(value, dict):
        return str(value.get(language) or next(iter(value.values()), ""))
    return "\n".join(value) if question.kind == "list" else str(value)


def answer(setup: Setup, answers: Mapping[Question, str], language: str) -> Setup:
    """The set-up with these answers applied.

    Raises InputError with every answer that cannot be read; each problem's `question` detail says which.
    """
    choices = (LIMIT, WORTH, WEIGHING, DECIDER)
    chosen = {"", *(answers.get(choice, shown(setup, choice, language)) for choice in choices)}
    asked = {question: text.strip() for question, text in answers.items() if _applies(question, answers, chosen)}
    before = setup
    setup = replace(setup, settings=copy.deepcopy(setup.settings))

    roles = {str(question.key[0]): text for question, text in asked.items() if question.kind == "role" and text}
    aside = {entry.name for entry in entries(setup) if roles.get(entry.name, entry.role) == "aside"}
    give_roles(setup, roles)
    if uses := {str(question.key[0]): text for question, text in asked.items() if question.kind == "use" and text}:
        scores.give_uses(setup, uses)
    if uses := {str(question.key[0]): text for question, text in asked.items() if question.kind == "fund_use" and text}:
        funds.give_fund_uses(setup, uses)
    replies = {question: text for question, text in asked.items() if question.kind in _REMEMBERED and text}
    for question in (LIMIT, WORTH, WEIGHING):
        if replies.get(question, shown(before, question, language)) != shown(before, question, language):
            _choose(setup.settings, question.kind, replies[question])
    unchanged = replace(setup, settings=copy.deepcopy(setup.settings))
    setup = replace(setup, aside=frozenset(aside), replies={**setup.replies, **replies})

    problems: list[Problem] = []
    by_column = defaultdict[tuple[str, str], dict[str, str]](dict)
    places = {}
    for question, text in asked.items():
        if question.kind in _GIVEN_FIRST or text.split() == shown(unchanged, question, language).split():
            continue
        if question.kind == "round":
            setup = replace(setup, round_name=text)
        elif question.kind in ("mend", "slip", "either"):
            if doubt := fund_doubts(before).doubts.get(question):
                give_mend(setup, question, text, doubt)
        elif question.kind == "place":
            places[str(question.key[0])] = text
        elif question.kind in _OF_VALUES:
            by_column[question.kind, str(question.key[0])][str(question.key[1])] = " ".join(text.split())
        else:
            try:
                _apply(setup, question, text, language)
            except InputError as error:
                problems += (replace(one, details={**one.details, "question": question}) for one in error.problems)
    if problems:
        raise InputError(problems)
    for (kind, column), given in by_column.items():
        _OF_VALUES[kind](setup.settings, column, _values(setup, column), given)
    if places:
        stages.give_places(setup.settings, places)
    _count_as_percentiles(before, setup)
    scores.follow_weights(before, setup)
    for question in (question for question, text in replies.items() if (question.kind, text) == ("twin", "yes")):
        column, value, commoner = map(str, question.key)
        group = values.group_of(setup.settings, column, commoner) or commoner
        values.gather(setup.settings, column, _values(setup, column), {value: group, commoner: group})
    if _sheets_read(setup) != _sheets_read(before):
        guess_again(before, setup)
    tidy(setup.settings)
    return setup


def _applies(question: Question, answers: Mapping[Question, str], chosen: set[str]) -> bool:
    """Whether the choice that a question belongs to is taken. A rule or a cell of the funds sheet has its own."""
    if question.when and question.key[0] in ("rules", "funds"):
        own = (Question("ranking", question.key[:2]), Question("mend", question.key))
        return all(answers.get(choice, question.when) == question.when for choice in own)
    return question.when in chosen


def _sheets_read(setup: Setup) -> list[int]:
    return list(map(id, (*setup.current, *setup.past, *setup.score_sheets, setup.funds)))


def _count_as_percentiles(before: Setup, after: Setup) -> None:
    """What was said of bare ranks does not hold of their percentiles, of which the highest is the first rank's."""
    for name, criterion in criteria_with(after.settings, "within").items():
        if name not in criteria_with(before.settings, "within"):
            for key in ("range", "earlier_ranges", "scale"):
                criterion.pop(key, None)
            if criterion.get("better") == "lower":
                del criterion["better"]


def _chosen(setup: Setup, question: Question) -> str:
    """What the settings show; else what was last answered; else what the policy that it started from implied."""
    settings = setup.settings
    section, rivals = _RIVALS[question.kind]
    if chosen := next((rival for rival in rivals if get(settings, section, rival) not in (None, [], {})), None):
        return f"pool:{get(settings, 'budget', 'pool')}" if chosen == "pool" else chosen
    if question in setup.replies:
        reply = setup.replies[question]
        return "" if reply.startswith("pool:") else reply
    if question == WORTH:
        return "none" if setup.base else ""
    if question == LIMIT:
        limits = (get(settings, "budget", "money"), get(settings, "budget", "tiers"), get(settings, "rule", "cutoff"))
        return "none" if any(limit is not None for limit in limits) else ""
    merit = settings.get("merit", {})
    if not setup.base or merit.keys() != setup.base.get("merit", {}).keys():
        return ""
    return "weights" if all(column.get("points") for column in merit.values()) else "learn"


def _choose(settings: Settings, kind: str, choice: str) -> None:
    for name, weight in (get(settings, "rule", "weights") or {}).items() if kind == "weighing" else ():
        if isinstance(weight, dict):
            put(settings, ("merit", name, "points"), weight)
    section, rivals = _RIVALS[kind]
    for rival in rivals:
        put(settings, (section, rival), None)
    if choice.startswith("pool:"):
        put(settings, ("budget", "pool"), choice.removeprefix("pool:"))


def _apply(setup: Setup, question: Question, text: str, language: str) -> None:
    settings = setup.settings
    kind = question.kind
    key = question.key
    value: Any = " ".join(text.split()) or None
    if text and kind in NUMBERS:
        value = read_typed(kind, text, language)
    match kind:
        case "meaning":
            role = str(key[0])
            seen = _values(setup, get(settings, "applicants", role) or "")
            values.give_meaning(settings, seen, str(key[1]), text, role)
        case "became":
            say_what_it_became(setup, question, text)
        case "rescale" if value:
            rescale(setup, str(key[0]), str(key[1]), value)
        case "declare" if text == "yes":
            declare(setup, role=str(key[0]), name=str(key[1]))
        case "twin" | "rescale" | "declare":
            pass
        case "counts":
            scores.give_status(setup, str(key[0]), text)
        case "ranking":
            funds.give_ranking(settings, str(key[1]), text)
        case "part":
            get(settings, *key[:-1])[key[-1]] = value
        case "within":
            put(settings, key, None if text == NO_PANELS else value)
        case "kind":
            put(settings, (*key, "points"), None)
            put(settings, (*key, "kind"), value)
        case "order":
            put(settings, (*key, "points"), points_in_order(in_order(_values(setup, str(key[1]))), text) or None)
        case "scale":
            put(settings, key[:3], list(share_ends(setup, str(key[1])) or (None, None)))
            put(settings, key, value)
        case "switch":
            put(settings, key, text == "yes" if text else None)
        case "list":
            put(settings, key, text.splitlines() or None)
        case _ if isinstance(both := get(settings, *key), dict):
            put(settings, key, {code: said for code, said in (both | {language: value}).items() if said} or None)
        case _:
            put(settings, key, UNDECIDED if value is None and key in (("jurisdiction",), ("decided_by",)) else value)


def _values(setup: Setup, column: str) -> tuple[str, ...]:
    return seen.values if (seen := setup.seen(column)) else ()
