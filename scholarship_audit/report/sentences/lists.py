"""Lists inside a sentence. Imports nothing heavy."""

from collections.abc import Iterable, Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.wording.words import Words


def in_quotes(names: Iterable[str], words: Words) -> list[str]:
    return [words.say("“{name}”", name=name) for name in names]


def quoted_columns(columns: Iterable[str], labels: Labels) -> list[str]:
    """Each column's label once, in quotation marks."""
    return in_quotes(map(labels.column, dict.fromkeys(columns)), labels.words)


def first_few(names: Sequence[str], most: int, words: Words) -> list[str]:
    """At `most` so many, and then a count of the others."""
    if len(names) <= most:
        return list(names)
    return [*names[:most], words.count("one other", "{n:count} others", len(names) - most)]
