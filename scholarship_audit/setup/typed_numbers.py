"""Numbers in answers. Whatever could be meant in two ways is asked again, never guessed."""

from collections.abc import Callable
from decimal import Decimal

from scholarship_audit.errors import refusal
from scholarship_audit.policy.rule import written
from scholarship_audit.problems import Code
from scholarship_audit.tables.numbers import AmbiguousNumberError, parse_amount, parse_number

# Each kind of number: what it must be, and the problem if it is not.
NUMBERS: dict[str, tuple[Callable[[Decimal], bool], Code]] = {
    "number": (lambda n: True, "answer_number"),
    "scale": (lambda n: True, "answer_number"),
    "size": (lambda n: n >= 0, "answer_size"),
    "part": (lambda n: n > 0, "answer_money"),
    "rescale": (lambda n: n > 0, "answer_money"),
    "money": (lambda n: n > 0, "answer_money"),
    "whole": (lambda n: n >= 0 and n == n.to_integral_value(), "answer_whole"),
    "percent": (lambda n: 0 <= n <= 100, "answer_percent"),
    "share": (lambda n: 0 <= n <= 100, "answer_percent"),
}


def read_typed(kind: str, text: str, language: str) -> Decimal | int:
    """A "percent" becomes a fraction, and a "share" stays in per cent."""
    fits, code = NUMBERS[kind]
    try:
        if kind in ("money", "whole"):
            number = parse_amount(text)
        else:
            # Only in English does a comma before three digits surely mean thousands.
            number = parse_number(text, "." if language == "en" and "," in text else None)
    except AmbiguousNumberError:
        raise refusal("typed_ambiguous", value=text) from None
    except ValueError:
        raise refusal(code, value=text) from None
    if not fits(number):
        raise refusal(code, value=text)
    if kind in ("percent", "share") and 0 < number < 1 and "%" not in text:
        raise refusal("answer_fraction", value=text, percent=number * 100, number=number)
    if kind == "whole":
        return int(number)
    return number / 100 if kind == "percent" else number


def as_typed(kind: str, value: Decimal, language: str) -> str:
    """A value as text that reads back the same. Three decimals could be taken for thousands, so they get a fourth."""
    number = value * 100 if kind == "percent" else abs(value) if kind == "size" else value
    text = written(number)
    if len(text.partition(".")[2]) == 3 and abs(number) >= 1:
        text += "0"
    if kind in ("percent", "share") and 0 < number < 1:
        text += "%"
    return text.replace(".", ",") if language == "fr" else text
