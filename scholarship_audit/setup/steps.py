"""The steps of set-up with their questions; which are still open; and the one that settles a problem."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from scholarship_audit.problems import Code, Problem
from scholarship_audit.setup.answers import shown
from scholarship_audit.setup.ask_budget import budget_cards
from scholarship_audit.setup.ask_choices import choice_column_cards, choice_word_cards
from scholarship_audit.setup.ask_columns import column_cards
from scholarship_audit.setup.ask_criteria import criteria_cards
from scholarship_audit.setup.ask_funds import doubt_cards, fund_column_cards, rule_cards
from scholarship_audit.setup.ask_readers import reader_cards
from scholarship_audit.setup.ask_reading import reading_cards
from scholarship_audit.setup.ask_scores import score_column_cards, status_cards
from scholarship_audit.setup.ask_stages import stage_cards
from scholarship_audit.setup.ask_values import value_cards
from scholarship_audit.setup.form import Ask, Block, Card
from scholarship_audit.setup.fund_doubts import fund_doubts, place_in_file
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.roles import named_columns
from scholarship_audit.setup.scores import uses
from scholarship_audit.setup.settings import criteria_with
from scholarship_audit.setup.state import Setup
from scholarship_audit.wording.words import Words, message

STEPS = {
    "reading": message("Sheets and headings"),
    "columns": message("Columns"),
    "criteria": message("Criteria"),
    "funds": message("Funds"),
    "budget": message("Budget"),
    "readers": message("Readers"),
}
_CARDS: dict[str, tuple[Callable[[Setup, Words], Iterator[Card]], ...]] = {
    "reading": (reading_cards,),
    "columns": (column_cards, score_column_cards, fund_column_cards, choice_column_cards),
    "criteria": (criteria_cards, rule_cards, status_cards, stage_cards, value_cards),
    "funds": (doubt_cards, choice_word_cards),
    "budget": (budget_cards,),
    "readers": (reader_cards,),
}
# For a problem that names no setting: part of the kind and key of the question that settles it. * is its column,
# or the criterion that this is a mark of; ? is the column itself; = is its value; + is any scored criterion.
_SETTLED_BY: dict[tuple[str, ...], tuple[Code, ...]] = {
    ("*", "range"): ("total_out_of_range", "out_of_range", "stands_apart", "half_a_range"),
    ("*", "ranges"): ("out_of_range", "stands_apart", "half_a_range"),
    ("fund_use", "?"): ("limit_unclear", "limit_on_text", "condition_unmatched", "conditions_clash"),
    ("ranking", "="): ("unknown_rule",),
    ("kind", "*"): ("not_a_number",),
    ("counts", "="): ("unknown_review_status", "not_a_number"),
    ("scores", "zero"): ("zero_unread",),
    ("scores", "fewest"): ("too_few_reviews",),
    ("use", "?"): ("status_undeclared", "review_incomplete", "blank_reader", "unknown_file", "column_missing"),
    ("use",): ("scores_unused",),
    ("role", "+"): ("scores_needed",),
    ("*", "better"): ("unlike_ranks",),
    ("*", "within"): ("blank_panel",),
    ("passes", "*", "="): ("unknown_stage_value", "stage_blank"),
    ("place",): ("stage_skipped",),
    ("passes", "*"): ("nobody_passed", "stage_skipped"),
    ("*", "cap"): ("not_positive",),
    ("*", "points"): ("no_points",),
    ("member", "*"): ("unknown_group",),
    ("*", "reference"): ("reference_missing", "reference_not_stated"),
    ("admission", "*"): ("doubtful_condition",),
    ("*", "ticked"): ("several_answers",),
    ("eligibility", "*"): ("awarded_but_ineligible", "alternate_but_ineligible"),
    ("eligibility",): ("nobody_competes",),
    ("meaning", "decision"): ("unknown_decision", "blank_decision", "blank_refusals", "ignored_in_round"),
    ("meaning", "status"): ("unknown_status",),
    ("weighing",): (
        "no_rule",
        "rule_needed",
        "funds_need_weights",
        "rule_not_learned",
        "rule_not_a_sum",
        "sealed_rule_differs",
        "policy_weight_missing",
    ),
    ("decided_by",): ("choices_needed", "choices_unused"),
    ("points",): ("no_rule", "funds_need_weights"),
    ("kind", "merit"): ("no_rule", "funds_need_weights"),
    ("limit",): ("no_budget", "unknown_pool", "nobody_wins"),
    ("amount_range",): (
        "amount_apart",
        "amount_over_budget",
        "amount_over_pool_money",
        "amount_out_of_range",
        "half_a_range",
    ),
    ("round",): ("bad_round_name", "round_sealed"),
    ("decimal",): ("ambiguous_number", "mixed_marks"),
    ("list", "file"): ("sheet_ambiguous", "sheet_missing", "sheet_unsure", "sheet_already_sealed"),
    ("role", "*"): (
        "column_missing",
        "policy_two_roles",
        "policy_undecided_column",
        "too_many_groups",
        "too_many_levels",
    ),
    ("role",): ("no_merit", "no_readers", "policy_missing_key", "role_twice"),
}


@dataclass(frozen=True)
class Asked:
    """A question, and where it is asked."""

    step: str
    block: Block
    ask: Ask

    @property
    def name(self) -> str:
        """Its label, with its block's title where the label alone would not tell."""
        is_titled = self.block.title and not self.block.folded
        return f"{self.block.title} · {self.ask.label}" if is_titled else self.ask.label


def cards_of(setup: Setup, step: str, words: Words) -> list[Card]:
    return list(chain.from_iterable(make(setup, words) for make in _CARDS[step]))


def all_asked(setup: Setup, words: Words) -> list[Asked]:
    """Every question, but for those of a choice that was not taken."""
    return [
        Asked(step, block, one)
        for step in STEPS
        for card in cards_of(setup, step, words)
        for block in card.blocks
        for one in in_force(setup, block.asks, words)
    ]


def in_force(setup: Setup, asks: list[Ask], words: Words) -> Iterator[Ask]:
    for one in asks:
        yield one
        if one.follow:
            yield from one.follow.get(shown(setup, one.question, words.language), ())


def unanswered(setup: Setup, words: Words) -> list[Asked]:
    found = all_asked(setup, words)
    return [one for one in found if one.ask.required and not shown(setup, one.ask.question, words.language)]


def where_to_settle(problem: Problem, fields: list[Asked], setup: Setup) -> list[Asked]:
    """The question whose answer settles a problem, if one does; or both of two whose answers clash."""
    found = [_settling(problem, fields, setup)]
    if setup.funds and (own := fund_doubts(setup).at.get(place_in_file(problem))):
        found.insert(0, next((one for one in fields if one.ask.question == own), None))
    if problem.code in ("policy_needs", "policy_excludes"):
        found.append(_for_setting(problem.details["other"], fields))
    return [one for place, one in enumerate(found) if one and one not in found[:place]]


def _settling(problem: Problem, fields: list[Asked], setup: Setup) -> Asked | None:
    if question := problem.details.get("question"):
        return next((one for one in fields if one.ask.question == question), None)
    stand_for = _stand_for(problem, setup)
    patterns = [
        [stand_for.get(part, part) for part in parts] for parts, codes in _SETTLED_BY.items() if problem.code in codes
    ]
    for pattern in patterns:
        for one in fields:
            if set(pattern) <= {one.ask.question.kind, *one.ask.question.key}:
                return one
    return _for_setting(str(problem.details.get("key", "")), fields)


def _stand_for(problem: Problem, setup: Setup) -> dict[str, str]:
    settings = setup.settings
    named = (name for name in (*named_columns(settings), *uses(settings)) if problem.column in setup.names(name))
    column = next(named, problem.column or "")
    rubrics = criteria_with(settings, "scored")
    marks = {name: own["scored"] for name, own in rubrics.items() if problem.file in _files(setup.score_sheets)}
    if problem.code not in ("column_missing", "not_a_number"):
        marks |= {name: own["readers"] for name, own in criteria_with(settings, "readers").items()}
    criterion = next((name for name in marks if column in marks[name]), column)
    return {"*": criterion, "?": column, "=": problem.value or "", "+": next(iter(rubrics), "")}


def _files(sheets: list[SeenSheet]) -> list[str]:
    return [sheet.table.file for sheet in sheets]


def _for_setting(key: str, fields: list[Asked]) -> Asked | None:
    if key in ("funds.name", "funds.amount"):
        return next((one for one in fields if one.ask.question.kind == "fund_use"), None)
    key = key.partition("/")[0]
    while key:
        for one in fields:
            path = ".".join(map(str, one.ask.question.key))
            if path == key or path.startswith(key + "."):
                return one
        key = key.rpartition(".")[0]
    return None
