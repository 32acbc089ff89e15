"""A condition as an office types it: "Law; Music", ">= 3", "3.0+", "under 25", "18 to 25". Imports nothing heavy."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import lru_cache

from scholarship_audit.policy.funds import FundCondition
from scholarship_audit.policy.names import fold, level_key, misspells, nearest
from scholarship_audit.tables.numbers import parse_number

ANYONE = (
    *("any", "all", "anyone", "open", "no restriction", "unrestricted", "n/a", "na", "-", "*", "none"),
    *("open to all", "no restrictions", "no preference", "not required", "optional", "either"),
    *("tous", "toutes", "tout", "aucune", "aucune restriction", "s.o.", "s/o"),
)
# How a sheet marks that a yes is required.
TICKS = ("x", "✓", "✔", "required", "requis", "obligatoire")
_NUMBER = r"([-$€£]?\s?\d[\d\s.,']*?\s?[k%$€£]?)"
_AT_LEAST = rf"(?:>=|=>|≥|at least|no less than|min(?:imum)?\.?(?: of| de)?:?|au moins) ?{_NUMBER}"
_OR_MORE = rf"{_NUMBER} ?(?:\+|(?:or|and) (?:more|higher|above|over|up|better|older)|(?:et|ou) plus|min(?:imum)?\.?)"
_AT_MOST = rf"(?:<=|=<|≤|at most|no more than|up to|max(?:imum)?\.?(?: of| de)?:?|au plus|jusqu'a) ?{_NUMBER}"
_OR_LESS = rf"{_NUMBER} ?(?:(?:or|and) (?:less|lower|below|under|fewer|younger)|(?:et|ou) moins|max(?:imum)?\.?)"
_LIMITS = {
    _AT_LEAST: ("min", False),
    _OR_MORE: ("min", False),
    rf"(?:>|over|above|more than|plus de) ?{_NUMBER}": ("min", True),
    _AT_MOST: ("max", False),
    _OR_LESS: ("max", False),
    rf"(?:<|under|below|less than|moins de) ?{_NUMBER}": ("max", True),
}
_SPAN = re.compile(rf"(?:between |from |de |entre )?{_NUMBER}(?:-| to | a | and | et |\.\.){_NUMBER}")
# A sign is no mere style, nor is what parts two digits: "Grades 1-2" are not "Grades 12".
_WORD = re.compile(r"(?:[\w+#<>=≤≥]|(?<=\d)\W(?=\d))+")
_SHORT_FOR = {"saint": "st", "sainte": "ste", "mount": "mt", "and": "", "et": ""}
_SURE = re.compile(r"[;|\n]")
_LIKELY = re.compile(r",(?!\d)|(?<!\d),|/| or | ou ", re.IGNORECASE)


def limit_number(text: str, decimal: str | None) -> Decimal:
    """Raises as `parse_number` does. Nobody writes three zeros as decimals, and "40k" is 40,000."""
    text = text.strip()
    if text.lower().endswith("k"):
        return 1000 * parse_number(text[:-1], decimal)
    if thousands := re.search(r"\d\d([.,])000\D*$", text):
        return parse_number(text, "," if thousands[1] == "." else ".")
    return parse_number(text, decimal)


def read_limits(text: str, number: Callable[[str], Decimal]) -> FundCondition | None:
    """One limit, two, or a span. None for any other text; `number` raises for a limit that is no clear number."""
    key = fold(text)
    if span := _SPAN.fullmatch(key):
        low = number(span[1])
        high = number(span[2])
        if 0 < low < 1000 <= high / 10:
            raise ValueError(text)  # In "20-40k", the thousands may belong to both.
        return FundCondition(min=low, max=high)
    if just := re.fullmatch(rf"(?:=|exactly|only|exactement) ?{_NUMBER}", key):
        return FundCondition(min=number(just[1]), max=number(just[1]))
    found: dict[str, Decimal | bool] = {}
    for part in re.split(r" ?(?:;|, | and | et ) ?(?=[<>≤≥=])", key):
        matches = ((match, end) for pattern, end in _LIMITS.items() if (match := re.fullmatch(pattern, part)))
        match, (end, is_strict) = next(matches, (None, ("", False)))
        if match is None or end in found:
            return None
        found |= {end: number(match[1]), f"strict_{end}": is_strict}
    return FundCondition.model_validate(found)


def is_on_scale(limit: float, lowest: float, highest: float) -> bool:
    """Whether a limit could be meant for such values. A lowest GPA of 3 is not meant for marks out of 100."""
    return min(lowest, lowest / 3) <= limit <= 3 * highest


def read_list(text: str, held: Collection[str]) -> list[str]:
    """The values of a list. A comma, a slash or an "or" only separates where that gives a key that is `held`."""
    values = []
    for part in [text] if level_key(text) in held else _SURE.split(text):
        pieces = _LIKELY.split(part)
        is_several = level_key(part) not in held and any(level_key(piece) in held for piece in pieces)
        values += pieces if is_several else [part]
    return [" ".join(value.split()) for value in values if value.strip()]


def slip_for(text: str, values: Collection[str]) -> str | None:
    """The value of which a text looks like a misspelling. "School H" is no slip for "School A"."""
    if same := next((value for value in values if style_key(text) == style_key(value)), None):
        return same
    words = set(fold(text).split())
    near = [value for value in values if misspells(text, value)]
    near = [value for value in near if max(map(len, words ^ set(fold(value).split())), default=3) > 2]
    return nearest(text, near) or next(iter(near), None)


@lru_cache(maxsize=4096)
def style_key(text: str) -> str:
    """A key under which "St Marys" and "Saint Mary's" are one, as are "Arts & Law" and "Arts and Law"."""
    bare = "".join(_SHORT_FOR.get(word, word) for word in _WORD.findall(fold(text)))
    return bare if sum(map(str.isalpha, bare)) > 2 else level_key(text)


def named_in(text: str, values: Collection[str]) -> str | None:
    """A value that a text holds among other words, as "not Law" and "Law students" do; or that holds the text."""
    words = _spaced(text)
    return next((value for value in values if len(own := _spaced(value)) > 4 and (own in words or words in own)), None)


def by_initial(text: str, values: Collection[str]) -> str | None:
    """A value that is a text's first letter, as "F" is of "Female"; or the other way round."""
    key = fold(text)
    alike = (value for value in values if key[:1].isalpha() and fold(value)[:1] == key[:1])
    return next((value for value in alike if 1 in (len(key), len(fold(value)))), None)


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", fold(text))) + " "
