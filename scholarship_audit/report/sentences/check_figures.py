"""A check's value beside the range in which it is fine: in one unit, and always said from the good side."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.check_words import is_logged
from scholarship_audit.results.checks import Check
from scholarship_audit.wording.words import UNDEFINED, Words, message

_MOST_DECIMALS = 6
_POINT = message("{value} point")
_POINTS = message("{value} points")
_TIMES = message("{value} times")


@dataclass(frozen=True)
class Figures:
    """What was measured, its 95% interval if it has one, and what is `accepted`."""

    value: str = UNDEFINED
    interval: str = ""
    accepted: str = UNDEFINED


@dataclass(frozen=True)
class Scale:
    """How a check's numbers are shown. `convert` takes one to the unit that a committee knows."""

    convert: Callable[[float], float] = lambda value: 100 * value
    decimals: int = 0
    is_signed: bool = False
    is_percent: bool = False
    unit: str = "{value}"

    def number(self, value: float, words: Words, decimals: int | None = None) -> str:
        rounded = round(self.convert(value), self.decimals if decimals is None else decimals)
        text = words.number(rounded, "+exact" if self.is_signed else "exact")
        return words.say("{number}%", number=text) if self.is_percent else text

    def between(self, low: float, high: float, words: Words, decimals: int | None = None) -> str:
        return words.say(
            "{low} to {high}", low=self.number(low, words, decimals), high=self.number(high, words, decimals)
        )


_GAP = Scale(decimals=1, is_signed=True, unit=_POINTS)
_CHANGE = Scale(is_signed=True, is_percent=True)
_SHARE = Scale(is_percent=True)
_SMALL_SHARE = Scale(decimals=1, is_percent=True)
_OF_HIGHEST = Scale(is_percent=True, unit=message("{value} of the highest"))
_SPREAD = Scale(float, decimals=2, unit=_TIMES)
_SCALES = {
    "budget": _SMALL_SHARE,
    "fund_breaches": Scale(float),
    "unspent": _SMALL_SHARE,
    "impact_ratio": _OF_HIGHEST,
    "fund_access": _OF_HIGHEST,
    "money_gap": _CHANGE,
    "unseen_categories": _SMALL_SHARE,
    "weight_drift": _CHANGE,
    "review_agreement": _SHARE,
    "reader_severity": _SHARE,
}
_FLOORS = ("impact_ratio", "fund_access", "review_agreement")


def figures(check: Check, labels: Labels) -> Figures:
    """A value that is past its limit gets as many decimals as it takes to show that."""
    words = labels.words
    scale = _scale(check, labels)
    if check.value is None or scale is None:
        return Figures()
    low, high = _accepted(check, scale)
    decimals = scale.decimals
    while (
        check.crossed and decimals < _MOST_DECIMALS and _looks_equal(check.value, (low, high), scale, words, decimals)
    ):
        decimals += 1
    value = scale.number(check.value, words, decimals)
    is_one_point = scale.unit == _POINTS and value.lstrip("+−") == "1"
    return Figures(
        value=words.say(_POINT if is_one_point else scale.unit, value=value),
        interval="" if check.low is None or check.high is None else scale.between(check.low, check.high, words),
        accepted=_range(low, high, scale, words, decimals),
    )


def budget_figures(check: Check, spent: Decimal | None, money: Decimal | None, labels: Labels) -> list[Figures]:
    """A line for each limit of the budget: in awards, as a share of applicants, or in money."""
    return list(_budget_lines(check, spent, money, labels)) or [Figures(figures(check, labels).value)]


def _budget_lines(check: Check, spent: Decimal | None, money: Decimal | None, labels: Labels) -> Iterator[Figures]:
    words, budget = labels.words, labels.policy.budget
    is_widened = budget.rate is not None and budget.max_rate is not None
    if check.against is not None and not is_widened:
        now, places = (
            words.count("{n:count} award", "{n:count} awards", int(n or 0)) for n in (check.now, check.against)
        )
        yield Figures(now, accepted=words.say("at most {limit}", limit=places))
    if check.value is not None and (budget.min_rate is not None or budget.max_rate is not None):
        low, high = (None if rate is None else float(rate) for rate in (budget.min_rate, budget.max_rate))
        yield Figures(_SMALL_SHARE.number(check.value, words), accepted=_range(low, high, _SMALL_SHARE, words, 1))
    if spent is not None and money is not None:
        yield Figures(labels.money(spent), accepted=words.say("at most {limit}", limit=labels.money(money)))


def _scale(check: Check, labels: Labels) -> Scale | None:
    if check.check == "input_drift":
        return _drift_scale(check, labels)
    return _GAP if check.measure == "opportunity" else _SCALES.get(check.check, _GAP)


def _drift_scale(check: Check, labels: Labels) -> Scale | None:
    """Drift is tested in standard deviations. It is shown in the column's own unit, where it tells what that is."""
    now, before = check.now or 0, check.against or 0
    if check.measure == "spread":
        return _SPREAD
    if check.measure == "share":
        angle = math.asin(math.sqrt(before))
        return Scale(
            lambda move: 100 * (math.sin(min(max(angle + move / 2, 0), math.pi / 2)) ** 2 - before),
            is_signed=True,
            unit=_POINTS,
        )
    if not (shift := check.value) or now == before:
        return None
    if is_logged(check, labels) and min(now, before) > 0:
        return Scale(lambda move: 100 * ((now / before) ** (move / shift) - 1), is_signed=True, is_percent=True)
    deviation = (now - before) / shift
    return Scale(
        lambda move: move * deviation, decimals=max(0, 1 - math.floor(math.log10(deviation / 2))), is_signed=True
    )


def _accepted(check: Check, scale: Scale) -> tuple[float | None, float | None]:
    limit = 0 if check.check == "fund_breaches" else check.threshold
    if limit is None:
        return None, None
    if scale.is_signed:
        return -limit, limit
    if scale is _SPREAD:
        return 1 / limit, limit
    return (limit, None) if check.check in _FLOORS else (None, limit)


def _looks_equal(value: float, ends: tuple[float | None, ...], scale: Scale, words: Words, decimals: int) -> bool:
    return scale.number(value, words, decimals) in [
        scale.number(end, words, decimals) for end in ends if end is not None
    ]


def _range(low: float | None, high: float | None, scale: Scale, words: Words, decimals: int) -> str:
    if low is not None and high is not None:
        return words.say(scale.unit, value=scale.between(low, high, words, decimals))
    if (end := high if low is None else low) is None:
        return UNDEFINED
    limit = words.say(scale.unit, value=scale.number(end, words, decimals))
    if low is not None:
        return words.say("at least {limit}", limit=limit)
    return words.say("at most {limit}", limit=limit) if high else limit
