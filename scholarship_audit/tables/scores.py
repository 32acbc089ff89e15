"""Scores as forms write them: "4 - Very good", "Très bien (4)", "8/10". Imports nothing heavy."""

import re
from decimal import Decimal
from typing import NamedTuple

from scholarship_audit.policy.names import fold, is_not_stated

_NUMBER = r"(?:0|[1-9]\d{0,2})(?:[.,]\d\d?)?"
_VALUE = rf"(?P<value>[-+−]?{_NUMBER})"
_WORDS = r"(?P<words>[^\W\d_]\D*)"
_FRACTION = re.compile(rf"(?P<value>{_NUMBER}) ?(?:/|out of|sur) ?(?P<out_of>{_NUMBER}|1000)", re.IGNORECASE)
_WORDED = [
    re.compile(rf"{_VALUE}(?: [-–—] ?|[-–—] | ?[=:] ?|[.)] ){_WORDS}"),
    re.compile(rf"{_VALUE}[-–—](?=[A-ZÀ-Ý]){_WORDS}"),  # not "4-year degree"
    re.compile(rf"{_VALUE} ?\({_WORDS}\)"),
    re.compile(rf"{_WORDS}\({_VALUE}\)"),
]
# Beside these words, a number is a day, the end of a bracket, a quantity, or a code for having no score.
_NO_SCORE = re.compile(
    r"(?:jan|janv|january|janvier|feb|february|fevr?|fevrier|mar|mars|march|apr|april|avr|avril|may|mai|june?|juin"
    r"|july?|juil|juill|juillet|aug|august|aou|aout|sept?|september|septembre|oct|october|octobre|nov|november"
    r"|novembre|dec|december|decembre|k|m|plus|more|over|less|moins|sans objet|absente?)\.?$"
    r"|(?:or|and|ou|et|to|years?|ans?|months?|mois|thousands?|mille|millions?|unable|cannot|can't|impossible"
    r"|conflict|conflit|recused?|n[/.]?a|s[/.]o)\b"
    r"|(?:not|non) (?:applicable|rated|scored|assessed|observed|evaluated|evaluee?|observee?|notee?)\b"
    r"|no (?:basis|opinion)|ne s'applique pas"
)
# "1/2" is a half more often than a mark.
_LEAST_OUT_OF = Decimal(3)


class Score(NamedTuple):
    """`out_of` is 10 for "8/10", and None for a score in words."""

    value: Decimal
    out_of: Decimal | None = None


def read_score(text: str) -> Score | None:
    """The score that a text gives. A plain number, a date or a bracket gives none."""
    text = " ".join(text.split())
    if fraction := _FRACTION.fullmatch(text):
        value = _decimal(fraction["value"])
        out_of = _decimal(fraction["out_of"])
        return Score(value, out_of) if out_of >= max(value, _LEAST_OUT_OF) else None
    for pattern in _WORDED:
        if (worded := pattern.fullmatch(text)) and _describes_a_score(worded["words"]):
            return Score(_decimal(worded["value"]))
    return None


def _describes_a_score(words: str) -> bool:
    return not _NO_SCORE.match(fold(words)) and not is_not_stated(words)


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", ".").replace("−", "-"))
