"""An applicant's values, as a sentence or a table shows them."""

from collections.abc import Mapping
from decimal import Decimal

from scholarship_audit.award.explain import Value
from scholarship_audit.award.reviews import STRUCK, ReviewKey
from scholarship_audit.policy.funds import FundCondition
from scholarship_audit.policy.labels import Labels
from scholarship_audit.wording.words import Words, message


def shown(column: str, value: Value | Decimal, labels: Labels) -> str:
    return labels.group(column, value) if isinstance(value, str) else labels.words.number(value)


def quoted(column: str, value: Value | Decimal, labels: Labels) -> str:
    """For a value inside a sentence, where a level would run into the words around it."""
    text = shown(column, value, labels)
    return labels.words.say("“{text}”", text=text) if isinstance(value, str) else text


def wanted(column: str, condition: FundCondition, labels: Labels) -> str:
    """The values that meet a fund's condition."""
    words = labels.words
    if condition.allowed:
        return words.join((quoted(column, level, labels) for level in condition.allowed), "or")
    if condition.min == condition.max:
        return words.number(condition.min)
    limits = []
    if condition.min is not None:
        text = message("more than {limit:exact}") if condition.strict_min else message("at least {limit:exact}")
        limits.append(words.say(text, limit=condition.min))
    if condition.max is not None:
        text = message("less than {limit:exact}") if condition.strict_max else message("at most {limit:exact}")
        limits.append(words.say(text, limit=condition.max))
    return words.join(limits)


def settings_shown(values: Mapping[str, Value], labels: Labels) -> list[str]:
    return [_setting(name, value, labels) for name, value in values.items()]


def rubric_sum(weights: Mapping[str, Decimal], words: Words) -> str:
    """How a review's marks add up to its total."""
    marks = (
        mark if weight == 1 else f"{words.number(weight)}\N{NO-BREAK SPACE}× {mark}" for mark, weight in weights.items()
    )
    return " + ".join(marks)


def review_label(review: ReviewKey, labels: Labels) -> str:
    text = message("{column}, added review {number}") if review.added else message("{column}, review {number}")
    return labels.words.say(text, column=labels.column(review.column), number=review.number)


def _setting(name: str, value: Value, labels: Labels) -> str:
    if not (review := ReviewKey.parse(name)):
        return f"{labels.column(name)} = {quoted(name, value, labels)}"
    if value == STRUCK:
        return labels.words.say("{review} struck", review=review_label(review, labels))
    return f"{review_label(review, labels)} = {shown(name, value, labels)}"
