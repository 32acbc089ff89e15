"""An applicant's values, as a sentence or a table shows them."""

from collections.abc import Mapping
from decimal import Decimal

from scholarship_audit.award.explain import Value
from scholarship_audit.policy.labels import Labels


def shown(column: str, value: Value | Decimal, labels: Labels) -> str:
    return labels.group(column, value) if isinstance(value, str) else labels.words.number(value)


def quoted(column: str, value: Value | Decimal, labels: Labels) -> str:
    """For a value inside a sentence, where a level would run into the words around it."""
    text = shown(column, value, labels)
    return labels.words.say("“{text}”", text=text) if isinstance(value, str) else text


def settings_shown(values: Mapping[str, Value], labels: Labels) -> list[str]:
    return [f"{labels.column(column)} = {quoted(column, value, labels)}" for column, value in values.items()]
