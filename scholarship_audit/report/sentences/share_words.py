"""A rule of shares in words: as a committee would say it, and as an applicant would work it out."""

from collections.abc import Iterator
from decimal import Decimal

from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import CellValue, Criterion, Rule, exact
from scholarship_audit.policy.shares import Scale, held
from scholarship_audit.wording.words import NO_BREAK, Words

MOST_LEVELS_INLINE = 5


def formula(rule: Rule, labels: Labels) -> str:
    terms = (_term(one, one.scale, labels) for one in rule.criteria if one.scale and one.weight)
    return labels.words.say("Score out of 100 = {terms}", terms=f" +{NO_BREAK}".join(terms))


def method(rule: Rule, words: Words) -> Iterator[str]:
    """What somebody needs besides the formula to redo a score. A rule of weights needs nothing."""
    if not rule.has_shares:
        return
    yield words.say(
        "The score is out of 100. A criterion earns its share in proportion between the two ends of its scale, and "
        "its points are rounded up to six decimals."
    )
    if any(criterion.logged for criterion in rule.criteria):
        yield words.say("On a scale by doublings, each doubling of the value makes the same difference in points.")


def working(criterion: Criterion, scale: Scale, value: CellValue, words: Words) -> str:
    """The arithmetic that leads from a value to its points."""
    nothing, whole = scale
    counted = held(criterion.measured(value), scale)
    fields = {"share": criterion.weight, "end": counted}
    if criterion.levels is not None and counted in scale:
        if counted == whole:
            return words.say("the whole share of {share:exact}, for this answer", **fields)
        return words.say("none of the share of {share:exact}, for this answer", **fields)
    if counted == whole:
        return words.say("the whole share of {share:exact}, at or beyond {end:exact}", **fields)
    if counted == nothing:
        return words.say("none of the share of {share:exact}, at or beyond {end:exact}", **fields)
    along, length = (_distance(nothing, end, criterion.logged, words) for end in (counted, whole))
    arithmetic = f"{words.number(criterion.weight)} × {along} ÷ {length}"
    if criterion.levels is not None:
        return words.say("{sum}, as this answer counts for {end:exact}", sum=arithmetic, end=counted)
    if counted != exact(value):
        return words.say("{sum}, as the limit is {end:exact}", sum=arithmetic, end=counted)
    return arithmetic


def _term(criterion: Criterion, scale: Scale, labels: Labels) -> str:
    words = labels.words
    fields = {"share": criterion.weight, "column": labels.column(criterion.column)}
    if criterion.levels is None:
        return words.say("up to {share:exact} for {column} ({how})", how=_ends(criterion, scale, words), **fields)
    if len(criterion.levels) > MOST_LEVELS_INLINE:
        return words.say("up to {share:exact} for {column}", **fields)
    points = {labels.group(criterion.column, level): criterion.points(level) for level in criterion.levels}
    each = "; ".join(f"{level} = {words.number(earned)}" for level, earned in points.items())
    return words.say("up to {share:exact} for {column} ({how})", how=each, **fields)


def _ends(criterion: Criterion, scale: Scale, words: Words) -> str:
    text = words.say("none at {nothing:exact}, all at {whole:exact}", nothing=scale[0], whole=scale[1])
    if criterion.logged:
        text = words.say("{ends}, by doublings", ends=text)
    if criterion.cap is None or held(criterion.cap, scale) == scale[1]:
        return text
    if criterion.rises:
        return words.say("{ends}, but counted up to {cap:exact}", ends=text, cap=criterion.cap)
    return words.say("{ends}, but counted down to {cap:exact}", ends=text, cap=criterion.cap)


def _distance(one: Decimal, other: Decimal, logged: bool, words: Words) -> str:
    """With the larger first, so that nothing in the sum is negative."""
    low, high = sorted((one, other))
    larger, smaller = words.number(high), words.number(low)
    if logged:
        return f"log₂({larger}{NO_BREAK}÷{NO_BREAK}{smaller})"
    if not low:
        return larger
    return f"({larger}{NO_BREAK}{'+' if low < 0 else '−'}{NO_BREAK}{words.number(low.copy_abs())})"
