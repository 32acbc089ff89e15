"""Numbers as people type them: "28,5", "45 000 $", "$45,000", "85 %", "(1 200)". Imports nothing heavy."""

import re
from decimal import Decimal
from typing import NamedTuple

from scholarship_audit.policy.names import fold

YES = frozenset({"1", "yes", "y", "oui", "o", "true", "vrai"})
NO = frozenset({"0", "no", "n", "non", "false", "faux"})
# Where a number is expected, these say that there is none. In a category they are levels like any other.
_NO_NUMBER = frozenset({"", "-", "--", ".", "?", "na", "n/a", "n.a.", "nan", "null", "none"}) | frozenset(
    {"nd", "n/d", "n.d.", "n. d.", "s/o", "s.o.", "s. o."}
)
_CURRENCIES = {
    "$": ("$", "ca$", "c$", "$ca", "$ ca", "$ can", "$ cad", "cad", "cad$"),
    "US$": ("us$", "$us", "$ us", "usd"),
    "€": ("€", "eur"),
    "£": ("£", "gbp"),
    "CHF": ("chf",),
}
_MEASURES = {
    "%": ("%",),
    "km": ("km",),
    "h": ("h", "hr", "hrs", "hour", "hours", "heure", "heures"),
    "years": ("an", "ans", "year", "years"),
    "points": ("pt", "pts", "point", "points"),
}
_UNITS = {spelling: unit for unit, spellings in (_CURRENCIES | _MEASURES).items() for spelling in spellings}
_PLAIN = str.maketrans(
    {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "−–‑"), ord("-"))
    | {ord("’"): ord("'")}
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff"))
)
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_TYPED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_UNIT})? ?(?P<inner>-?)(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)"
    rf"(?P<power>e[-+]?\d\d?)?(?P<trailing>-?) ?(?P<after>{_UNIT})?",
    re.ASCII,
)
_DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([ '{other}])\d{{3}}(?:\2\d{{3}})*)(?:[{mark}](\d*))?")
    for mark, other in (".,", ",.")
}
_LARGEST = Decimal("1e15")


class AmbiguousNumberError(ValueError):
    """Text such as "1,234", which is a thousand times larger in one convention than in the other."""


class Readings(NamedTuple):
    """What a text means where the decimal mark is a point, and where it is a comma; None where it means nothing."""

    point: Decimal | None
    comma: Decimal | None
    unit: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return self.point is not None and self.comma is not None and self.point != self.comma

    @property
    def mark(self) -> str | None:
        """The decimal mark that this text gives away, if it does."""
        if (self.point is None) == (self.comma is None):
            return None
        return "." if self.comma is None else ","

    def value(self, decimal: str | None) -> Decimal | None:
        if self.is_ambiguous:
            return {".": self.point, ",": self.comma}.get(decimal or "")
        return self.comma if self.point is None else self.point


def parse_number(text: str, decimal: str | None = None) -> Decimal:
    """One typed value. `decimal` ("." or ",") settles only what could be read both ways.

    Raises AmbiguousNumberError for that if it is not given, and ValueError for what is no number.
    """
    found = readings(text)
    if (value := found.value(decimal)) is None:
        raise (AmbiguousNumberError if found.is_ambiguous else ValueError)(text)
    return value


def parse_amount(text: str) -> Decimal:
    """One typed sum of money. It has no third decimal, so "2,500" and "2.500" are both thousands."""
    found = readings(text)
    amount = max((one for one in (found.point, found.comma) if one is not None), key=abs, default=None)
    if amount is None or amount != round(amount, 2) or found.unit in _MEASURES:
        raise ValueError(text)
    return amount


def means_blank(text: str) -> bool:
    return fold(text) in _NO_NUMBER


def is_number(text: str) -> bool:
    return readings(text)[:2] != (None, None)


def readings(text: str) -> Readings:
    text = " ".join(text.translate(_PLAIN).lower().split())
    if bracketed := re.fullmatch(r"\(([^-+()]*)\)([^()]*)", text):  # an accountant's negative
        text = "-" + bracketed[1].strip() + bracketed[2]
    typed = _TYPED.fullmatch(text)
    if not typed or not typed["digits"].strip(".,' "):
        return Readings(None, None)
    signs = typed["sign"] + typed["inner"] + typed["trailing"]
    units = {_UNITS[unit] for unit in (typed["before"], typed["after"]) if unit}
    if len(signs) > 1 or len(units) > 1 or _UNITS.get(typed["before"]) in _MEASURES:
        return Readings(None, None)
    point, comma = (_read(signs, typed["digits"], typed["power"] or "", mark) for mark in ".,")
    found = Readings(point, comma, "".join(units))
    if found.is_ambiguous:
        # Money has no third decimal, and a number with an exponent has no thousands.
        is_comma = "," in typed["digits"]
        if typed["power"] or found.unit in _CURRENCIES:
            by_point = is_comma != bool(typed["power"])
            return found._replace(comma=None) if by_point else found._replace(point=None)
    return found


def _read(sign: str, digits: str, power: str, mark: str) -> Decimal | None:
    parts = _DIGITS[mark].fullmatch(digits)
    if not parts:
        return None
    whole = parts[1].replace(parts[2], "") if parts[2] else parts[1]
    value = Decimal(f"{sign}{whole or 0}.{parts[3] or ''}{power}")
    return value if value.copy_abs() < _LARGEST else None
