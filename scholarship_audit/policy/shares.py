"""A criterion's share of 100 points: the scale along which it is earned, and how much of it a value earns."""

import math
from decimal import ROUND_CEILING, Context, Decimal

from scholarship_audit.policy.model import Merit, Policy

TOTAL = Decimal(100)
DECIMALS = 6
# The value that earns nothing, and the value that earns the whole share.
Scale = tuple[Decimal, Decimal]

_STEP = Decimal(1).scaleb(-DECIMALS)
_WIDE = Context(prec=80)
_NARROW = Context(prec=40)


def shares_in(policy: Policy) -> dict[str, Decimal] | None:
    """The shares that a policy gives. A lone merit column with a scale has them all."""
    is_unsaid = policy.rule.shares is None and policy.rule.weights is None
    if is_unsaid and len(policy.merit) == 1 and next(iter(policy.merit.values())).scale:
        return dict.fromkeys(policy.merit, TOTAL)
    return policy.rule.shares


def scale_of(merit: Merit) -> Scale | None:
    """A column's own scale, or else the one that its points, or its range and cap, give it."""
    if merit.scale:
        return merit.scale
    ends = (min(merit.points.values()), max(merit.points.values())) if merit.points else merit.bounds
    if ends is None:
        return None
    low, high = ends
    if merit.better == "higher":
        return low, high if merit.cap is None else min(high, merit.cap)
    return high, low if merit.cap is None else max(low, merit.cap)


def held(value: Decimal, scale: Scale) -> Decimal:
    """A value beyond an end counts as that end."""
    return min(max(value, min(scale)), max(scale))


def earned(share: Decimal, value: Decimal, scale: Scale, *, logged: bool) -> Decimal:
    """The points for a value. They are rounded up, so that three thirds never fall short of a cut-off."""
    nothing, whole = scale
    value = held(value, scale)
    if value == nothing:
        return Decimal(0)
    if value == whole:
        return share
    points = (_by_doublings if logged else _in_proportion)(share, value, nothing, whole)
    return min(share, points.quantize(_STEP, ROUND_CEILING))


def _in_proportion(share: Decimal, value: Decimal, nothing: Decimal, whole: Decimal) -> Decimal:
    return _WIDE.divide(_WIDE.multiply(share, _WIDE.subtract(value, nothing)), _WIDE.subtract(whole, nothing))


def _by_doublings(share: Decimal, value: Decimal, nothing: Decimal, whole: Decimal) -> Decimal:
    """Decimal logarithms are slow, so they are kept for where a float's error could change the rounding."""
    rough = float(share) * math.log(value / nothing) / math.log(whole / nothing)
    if abs(rough - round(rough, DECIMALS)) > 1e-9:
        return Decimal(rough)
    along, length = (_WIDE.ln(_WIDE.divide(end, nothing)) for end in (value, whole))
    # Without its last digits, two doublings out of three are exactly two thirds of the share.
    return _NARROW.divide(_WIDE.multiply(share, along), length)
