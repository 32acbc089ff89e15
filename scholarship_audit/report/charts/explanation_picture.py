"""An explanation as a picture: each criterion's points laid end to end, the score that they reach, and the cut-off."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import EXACT
from scholarship_audit.policy.shares import TOTAL


@dataclass(frozen=True)
class Bar:
    """`left` and `width` are percentages of the picture."""

    label: str
    points: Decimal
    left: float
    width: float


@dataclass(frozen=True)
class Picture:
    """`zero` and `cutoff` are places, like a bar's. Where the committee decides, no cut-off decided anything."""

    criteria: tuple[Bar, ...]
    score: Bar
    zero: float
    cutoff: float | None
    short: Decimal | None


def picture(found: Explanation, labels: Labels) -> Picture | None:
    """None without a score, and with many funds, where no one score decides."""
    if found.score is None or found.sheet:
        return None
    cutoff = found.cutoff if found.policy.decided_by == "rule" else None
    ends = list(accumulate(found.points.values(), initial=Decimal(0)))
    marks = ends if cutoff is None else [*ends, cutoff]
    # Below zero there is a margin, so that the lowest score still has a bar.
    low = min(marks) - (max(marks) - min(marks)) / 10 if min(marks) < 0 else Decimal(0)
    high = max(*marks, TOTAL) if found.rule.has_shares else max(marks)
    span = high - low or Decimal(1)

    def place(points: Decimal) -> float:
        return round(float(100 * (points - low) / span), 2)

    def bar(label: str, start: Decimal, points: Decimal) -> Bar:
        left, right = sorted((place(start), place(start + points)))
        return Bar(label, points, left, round(right - left, 2))

    criteria = (bar(labels.column(c), start, p) for (c, p), start in zip(found.points.items(), ends, strict=False))
    # From the left edge, so that a longer bar is a better score even where scores are negative.
    score = Bar(labels.words.say("Score"), found.score, 0, place(found.score))
    # A near miss is too small to see, so it is written out.
    missed = found.status in ("refused", "alternate")
    short = EXACT.subtract(cutoff, found.score) if missed and cutoff is not None and found.score < cutoff else None
    return Picture(tuple(criteria), score, place(Decimal(0)), None if cutoff is None else place(cutoff), short)
