"""Brackets such as "Under $20,000" and "20 000 $ à 39 999 $", which a form gives in place of a number."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise

from scholarship_audit.policy.names import fold, is_not_stated, level_key

_NUMBER = re.compile(r"(\d+(?:[ ,.']\d{3})*(?!\d))(?:[.,](\d\d?))? ?(k\b)?")
_BELOW = re.compile(r"<|≤|\b(under|below|less|fewer|up to|moins|jusqu|inferieur)")
_ABOVE = re.compile(r">|≥|\+|\b(over|above|more|plus|superieur)")
_NOTHING = re.compile(r"(none|no income|aucune?( revenu)?|nil)")


def in_order(values: Sequence[str]) -> list[str]:
    """The brackets from the lowest up, without answers such as "Prefer not to say"; none if they are no brackets."""
    bounds = {value: _bounds(fold(value)) for value in values if not is_not_stated(value)}
    known = {value: ends for value, ends in bounds.items() if ends}
    ordered = sorted(known, key=known.__getitem__)
    overlap = any(known[lower][1] > known[higher][0] for lower, higher in pairwise(ordered))
    has_spans = any(low < high for low, high in known.values())
    return ordered if len(ordered) == len(bounds) > 1 and has_spans and not overlap else []


def _bounds(text: str) -> tuple[float, float] | None:
    found = _NUMBER.findall(text)
    numbers = [float(re.sub(r"\D", "", whole) + "." + cents) * (1000 if k else 1) for whole, cents, k in found]
    if len(numbers) == 2:
        # In "20-39k", the k is both ends'.
        low = numbers[0] * (1000 if found[1][2] and not found[0][2] else 1)
        return (low, numbers[1]) if low <= numbers[1] else None
    if len(numbers) != 1:
        return (-math.inf, -math.inf) if _NOTHING.fullmatch(text) else None
    (number,) = numbers
    if _BELOW.search(text) and "au moins" not in text:
        return -math.inf, number
    return (number, math.inf) if _ABOVE.search(text) or "au moins" in text or "at least" in text else (number, number)


def points_in_order(brackets: Sequence[str], better: str) -> dict[str, int]:
    """From 0 for the worst bracket, a point more for each."""
    worst_first = {"higher": brackets, "lower": brackets[::-1]}.get(better, ())
    return {bracket: points for points, bracket in enumerate(worst_first)}


def order_of(points: Mapping[str, Decimal | int], brackets: Sequence[str]) -> str:
    """Whether the "higher" or the "lower" brackets earn more; blank if neither end does."""
    if not brackets:
        return ""
    by_key = {level_key(level): worth for level, worth in points.items()}
    lowest, highest = (by_key.get(level_key(end), 0) for end in (brackets[0], brackets[-1]))
    return "" if lowest == highest else "higher" if highest > lowest else "lower"
