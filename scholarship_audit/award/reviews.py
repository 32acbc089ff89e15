"""One applicant's reviews after the seal: what an appeal makes of each, and the mean that follows.

Among corrected values, a review goes by a name such as "Essay, review 2", whose value is its total or STRUCK.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, NamedTuple, Self

from scholarship_audit.policy.reviews import mean_score
from scholarship_audit.policy.rule import exact
from scholarship_audit.serial import OPTIONAL, Amount

STRUCK = "struck"
_NAME = re.compile(r"(?P<column>.*), (?P<added>added )?review (?P<number>[0-9]{1,6})", re.DOTALL)


class ReviewKey(NamedTuple):
    """Which of a criterion's reviews, from 1. One that is `added` was made for an appeal."""

    column: str
    number: int
    added: bool = False

    @classmethod
    def parse(cls, name: str) -> Self | None:
        """None for the name of a column."""
        found = _NAME.fullmatch(name)
        return cls(found["column"], int(found["number"]), bool(found["added"])) if found else None

    @property
    def name(self) -> str:
        kind = "added review" if self.added else "review"
        return f"{self.column}, {kind} {self.number}"


@dataclass(frozen=True, kw_only=True)
class ReviewScore:
    """A review's `total` today, and as it was `sealed` unless it was added since.

    `severity` is its reader's, as sealed; None where none is taken out.
    """

    number: int
    total: Amount
    sealed: Amount | None
    severity: Amount | None
    struck: Annotated[bool, OPTIONAL] = False

    @property
    def counted(self) -> Decimal:
        return self.total - (self.severity or 0)


def sealed_reviews(totals: Sequence[float], severities: Sequence[float]) -> tuple[ReviewScore, ...]:
    """From what the record holds. There are no `severities` where scores were not adjusted."""
    taken_out = [exact(one) for one in severities] if severities else [None for _ in totals]
    return tuple(
        ReviewScore(number=number, total=total, sealed=total, severity=severity)
        for number, (total, severity) in enumerate(zip(map(exact, totals), taken_out, strict=True), 1)
    )


def review_corrections(corrected: Mapping[str, float | str]) -> dict[ReviewKey, float | str]:
    """Those of some corrected values that are about one review."""
    return {key: value for name, value in corrected.items() if (key := ReviewKey.parse(name))}


def amended(
    sealed: Sequence[ReviewScore], column: str, corrected: Mapping[str, float | str]
) -> tuple[ReviewScore, ...]:
    """A criterion's reviews with those that were added, corrected or struck. Each keeps its number and severity."""
    reviews = {one.number: one for one in sealed}
    own = {key: value for key, value in review_corrections(corrected).items() if key.column == column}
    for key in sorted(own, key=lambda key: (key.number, not key.added)):
        if key.added:
            reviews[key.number] = ReviewScore(number=key.number, total=exact(own[key]), sealed=None, severity=None)
        elif own[key] == STRUCK:
            reviews[key.number] = replace(reviews[key.number], struck=True)
        else:
            reviews[key.number] = replace(reviews[key.number], total=exact(own[key]))
    return tuple(reviews.values())


def counting(reviews: Sequence[ReviewScore]) -> list[ReviewScore]:
    """Those that were not struck."""
    return [one for one in reviews if not one.struck]


def mean_of(reviews: Sequence[ReviewScore]) -> float | None:
    """The criterion's value, as intake works it out. None if no review counts."""
    counted = [one.counted for one in counting(reviews)]
    return float(mean_score(sum(counted, Decimal(0)), len(counted))) if counted else None


def mean_severity(reviews: Sequence[ReviewScore]) -> Decimal:
    """How far below their plain mean the criterion's value lies."""
    severities = [one.severity or Decimal(0) for one in counting(reviews)]
    return sum(severities, Decimal(0)) / len(severities) if severities else Decimal(0)
