"""What makes letters the office's own: its letterhead, its signature and its wording."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

# What a letter is about: a decision, or an answer to an appeal that changes none.
Occasion = Literal["awarded", "alternate", "refused", "ineligible", "revoked", "answer"]
OCCASIONS: tuple[Occasion, ...] = get_args(Occasion)
# The fields of a wording, by each name under which they may be typed.
FIELDS = {
    "name": "name",
    "nom": "name",
    "id": "id",
    "programme": "programme",
    "round": "round",
    "ronde": "round",
    "amount": "amount",
    "montant": "amount",
}
FIELD = re.compile(r"\{(" + "|".join(FIELDS) + r")\}")
# A text by language.
Texts = dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Signature:
    """Who signs. Here and in a letterhead, a `picture` is a data: address that holds the picture itself."""

    name: str
    title: Texts = field(default_factory=dict)
    picture: str = field(default="", repr=False)


@dataclass(frozen=True, kw_only=True)
class Stationery:
    """The letterhead is a `picture`, lines of text, or both. If it `asks_acceptance`, offers give a last day."""

    picture: str = field(default="", repr=False)
    letterhead: Texts = field(default_factory=dict)
    wording: dict[Occasion, Texts] = field(default_factory=dict)
    signature: Signature | None = None
    asks_acceptance: bool = False

    def for_next_round(self) -> "Stationery":
        """A person lends their handwriting to one round's letters."""
        return replace(self, signature=self.signature and replace(self.signature, picture=""))


PLAIN = Stationery()


def fields_in(text: str) -> set[str]:
    return {FIELDS[name] for name in FIELD.findall(text)}


def filled(text: str, values: Mapping[str, str]) -> str:
    """Put the values in, in one pass, so that nothing in a value is taken for a field."""
    return FIELD.sub(lambda found: values[FIELDS[found[1]]], text)
