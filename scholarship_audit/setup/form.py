"""Questions as data. The desk shows them on a page, and the terminal asks them in turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from scholarship_audit.setup.state import Question
from scholarship_audit.wording.words import Words

_LONGEST_HINT = 110


def shortened(hint: str) -> str:
    return hint if len(hint) <= _LONGEST_HINT else hint[:_LONGEST_HINT].rstrip("…") + "…"


@dataclass(frozen=True)
class Ask:
    """A question in words. It is typed unless it has `choices`, each of which may have questions that `follow` it.

    No round runs while one that is `required` is open. `headings` gives the choice that starts each group of them.
    """

    question: Question
    label: str
    hint: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    required: bool = False
    follow: Mapping[str, "list[Ask]"] = field(default_factory=dict)
    look: Literal["", "long", "wide", "radio", "boxes", "row"] = ""
    placeholder: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Block:
    """Questions that go together. A `folded` block is for those who want it; it starts open if it is `in_use`."""

    title: str
    asks: list[Ask]
    note: str = ""
    folded: bool = False
    in_use: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    blocks: list[Block]
    text: str = ""


def ask(kind: str, key: tuple[str | int, ...], label: str, hint: str = "", *, when: str = "", **more: Any) -> Ask:
    return Ask(Question(kind, key, when), label, hint, **more)


def bounds(key: tuple[str, ...], words: Words, hint: str = "", when: str = "") -> list[Ask]:
    labels = (words.say("Lowest possible"), words.say("Highest possible"))
    return [ask("number", (*key, end), label, hint, when=when) for end, label in enumerate(labels)]


def yes_or_no(words: Words) -> dict[str, str]:
    return {"yes": words.say("Yes"), "no": words.say("No")}
