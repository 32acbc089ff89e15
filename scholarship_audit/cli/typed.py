"""Corrected values and dates, as they are typed after an option."""

import datetime
import re
from typing import overload

from scholarship_audit import clock
from scholarship_audit.errors import refusal


def corrections(
    values: list[str] | None, reviews: list[str] | None, struck: list[str] | None, added: list[str] | None
) -> dict[str, str]:
    """What --set, --review, --strike and --add-review say, as corrected values."""
    return _values(values or []) | _reviews(reviews or [], struck or [], added or [])


@overload
def day(typed: str) -> datetime.date: ...
@overload
def day(typed: None) -> None: ...
def day(typed: str | None) -> datetime.date | None:
    """The date that an option gives, if it was given."""
    if typed is None:
        return None
    if typed.casefold() in ("today", "aujourd'hui", "aujourd’hui"):
        return clock.today()
    try:
        return datetime.date.fromisoformat(typed.strip())
    except ValueError:
        raise refusal("bad_date", value=typed) from None


def _values(typed: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in typed:
        column, equals, value = text.partition("=")
        if not (equals and column.strip()):
            raise refusal("bad_setting", value=text)
        if column.strip() in found:
            raise refusal("corrected_twice", column=column.strip())
        found[column.strip()] = value
    return found


def _reviews(corrected: list[str], struck: list[str], added: list[str]) -> dict[str, str]:
    from scholarship_audit.award.reviews import STRUCK, ReviewKey

    found = {}
    given = [(text, text) for text in corrected] + [(text, f"{text}={STRUCK}") for text in struck]
    for text, setting in given:
        if not (parts := re.fullmatch(r"(?:(.*):)? *([0-9]{1,6}) *=([^=]*)", setting)):
            raise refusal("bad_review_option", value=text)
        review = ReviewKey((parts[1] or "").strip(), int(parts[2]))
        if review.name in found:
            raise refusal("review_given_twice", number=review.number)
        found[review.name] = parts[3]
    for number, text in enumerate(added, 1):
        column, _, total = text.rpartition(":")
        found[ReviewKey(column.strip(), number, added=True).name] = total
    return found
