"""Sentences, numbers and dates in one language.

A message is its English text. Its fields name a format, which each language applies in its own way:
`words.say("{n:count} awards, or {rate:percent}", n=1600, rate=0.4)`.
"""

import datetime
import math
import re
import string
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from babel import Locale

LANGUAGES = ("en", "fr")
NO_BREAK = "\N{NO-BREAK SPACE}"
UNDEFINED = "\N{EM DASH}"

# Format name: (multiplier, decimals). "points" are percentage points. A leading "+" always shows the sign.
FIXED = {
    "count": (1, 0),
    "1": (1, 1),
    "2": (1, 2),
    "3": (1, 3),
    "percent": (100, 1),
    "percent0": (100, 0),
    "points": (100, 1),
    "points0": (100, 0),
}


def message(text: str) -> str:
    """Mark a text for the catalogue where its language is not known yet."""
    return text


@cache
def catalogue(language: str) -> dict[str, Any]:
    """English text to its translation, or to its (singular, plural) translations."""
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    found: dict[str, Any] = {}
    for path in (files("scholarship_audit.templates") / "messages" / language).iterdir():
        with path.open("rb") as file:
            found |= {m.id if isinstance(m.id, str) else m.id[0]: m.string for m in read_po(file) if m.id and m.string}
    return found


class Words(string.Formatter):
    """One language's way of saying things."""

    def __init__(self, language: str) -> None:
        self.language = language

    @cached_property
    def locale(self) -> Locale:
        return Locale(self.language, "CA")

    def say(self, text: str, /, **fields: Any) -> str:
        """A message in this language, with its fields filled."""
        return self._fill(catalogue(self.language).get(text, text), fields)

    def choose(self, texts: str | Mapping[Any, str], /, **fields: Any) -> str:
        """A message that comes with its own translations."""
        return self._fill(texts if isinstance(texts, str) else texts[self.language], fields)

    def count(self, one: str, many: str, n: int, /, **fields: Any) -> str:
        """The singular or the plural message, with `n` among its fields. French keeps the singular for zero."""
        forms = catalogue(self.language).get(one, (one, many))
        return self._fill(forms[self.locale.plural_form(n) != "one"], {"n": n, **fields})

    def _fill(self, text: str, fields: dict[str, Any]) -> str:
        if self.language == "fr":
            # Done before the fields go in, so that users' text is left as they wrote it.
            text = re.sub(r" (?=[:%»])|(?<=«) ", NO_BREAK, text)
        return self.vformat(text, (), fields)

    def format_field(self, value: Any, format_spec: str) -> str:
        """Formats: those of FIXED, `exact`, `significant` (three digits), `date`, `list` and `or`."""
        match format_spec:
            case "":
                return str(value)
            case "date":
                return self.date(value)
            case "list":
                return self.join(value)
            case "or":
                return self.join(value, "or")
        return self.number(value, format_spec)

    def number(self, value: float | Decimal | str | None, style: str = "exact") -> str:
        """A number in a format of FIXED, or `exact` or `significant`. A dash stands for what is undefined."""
        if value is None or not math.isfinite(float(value)):
            return UNDEFINED
        exact = Decimal(str(value))
        name = style.removeprefix("+")
        if name in FIXED:
            multiplier, decimals = FIXED[name]
            digits = f"{_rounded(abs(exact) * multiplier, decimals):,f}"
        elif name == "significant":
            digits = f"{_rounded(abs(exact), 2 - exact.adjusted() if exact else 0):,f}"
        elif name == "exact":
            digits = f"{exact.copy_abs():,f}"
            digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
        else:
            raise ValueError(f"unknown number format {style!r}")
        plus = "+" if style.startswith("+") else ""
        sign = "\N{MINUS SIGN}" if exact < 0 else plus
        symbols = self.locale.number_symbols["latn"]
        text = digits.translate({ord(","): symbols["group"], ord("."): symbols["decimal"]})
        if digits.strip("0."):
            text = sign + text
        return self.say("{number}%", number=text) if name.startswith("percent") else text

    def money(self, value: float | Decimal | str | None, currency: str) -> str:
        """An amount with its currency, and with cents only if it has any."""
        from babel.numbers import format_currency

        if value is None:
            return UNDEFINED
        amount = Decimal(str(value))
        pattern = self.locale.currency_formats["standard"].pattern
        whole = amount == amount.to_integral_value()
        return format_currency(
            amount, currency, pattern.replace(".00", "") if whole else pattern, self.locale, currency_digits=not whole
        )

    def date(self, value: datetime.date | str) -> str:
        """A date, or the day of an ISO date or time stamp, written out."""
        from babel.dates import format_date

        day = datetime.date.fromisoformat(value[:10]) if isinstance(value, str) else value
        text = format_date(day, "long", self.locale)
        return re.sub(r"^1 ", "1er ", text) if self.language == "fr" else text

    def join(self, items: Iterable[object], style: Any = "standard") -> str:
        from babel.lists import format_list

        return format_list([str(item) for item in items], style, self.locale)


def _rounded(value: Decimal, decimals: int) -> Decimal:
    """Halves go up, as a reader who checks by hand would round them."""
    return value.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals) + Decimal(0).scaleb(-decimals)
