"""How readers scored: `readers` in results.json. A reader goes by a code, and no applicant appears.

Scores are in the criterion's own units. `low` and `high` bound a 95% interval, and what is undefined is None.
"""

from dataclasses import dataclass
from typing import Literal

from scholarship_audit.results.audit import Verdict
from scholarship_audit.serial import Real

# Why a score cannot be split into file, reader and chance: too few files were read twice; there is one reader; the
# scores are all the same; or there are too many readers to fit.
Unsplit = Literal["few_shared", "one_reader", "no_spread", "too_many"]


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    """Reviews that do not count: see `intake.reviews.Uncounted`."""

    unfinished: int = 0
    recused: int = 0
    conflicted: int = 0
    unread: int = 0


@dataclass(frozen=True, kw_only=True)
class Severity:
    """`estimate` is what a reader adds to a score, as published: an adjusted review is its total less this.

    It is relative to the readers of the same `set`, who are linked by the files that they share; sets count from 1.
    A `flat` reader gives nearly every file the same mark, and a `contrary` one ranks files against the other readers.
    Those two and `beyond_chance` each allow for the number of readers.
    """

    reader: str
    reviews: int
    set: int
    estimate: Real
    low: float | None
    high: float | None
    beyond_chance: bool = False
    flat: bool = False
    contrary: bool = False


@dataclass(frozen=True, kw_only=True)
class ScoreGap:
    """A group's mean score less its reference's, allowing for who read each file. Files differ, so it proves no bias.

    `files` counts the group's. `margin` is the largest gap that counts as immaterial.
    """

    column: str
    group: str
    reference: str
    files: int
    estimate: float | None
    low: float | None
    high: float | None
    p_value: float | None
    margin: float | None
    verdict: Verdict


@dataclass(frozen=True, kw_only=True)
class Lean:
    """How much more a reader gave a group than its reference, beyond what the other readers of those files did.

    Only a lean that chance does not explain, over all readers, groups and criteria together, is listed.
    """

    reader: str
    column: str
    group: str
    reference: str
    files: int
    estimate: Real
    low: Real
    high: Real
    p_value: Real


@dataclass(frozen=True, kw_only=True)
class Luck:
    """Of the `awards` that the rule picks, how many would go to others on average had other readers been drawn.

    `hang` is with the scores as the policy counts them; `low` and `high` hold that number in 19 draws of 20.
    `with_one_more` is the same with a further review of every file, and `if_adjusted` with severity taken out.
    `moved` awards change hands between the plain and the adjusted scores. `to_reread` files are near the line.
    """

    awards: int
    hang: Real
    low: Real
    high: Real
    with_one_more: Real
    if_adjusted: Real
    moved: int
    to_reread: int


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """One criterion that readers scored. Of its `files` with a review, `too_few` have fewer than the policy asks for.

    `numbered` readers are columns such as "Reader 1", each of which may hold several people's scores.
    `reliability` is the file's share of the variance of one review; `reliability_of_mean` that of a file's mean as the
    files were read, and `reliability_with_one_more` with a further review each. `severity_p_value` is of readers
    being equally severe, within each of the `sets`. `leans_tested` counts the readers with enough files to be tested.
    """

    criterion: str
    files: int
    readers: int
    reviews: int
    too_few: int
    left_out: LeftOut
    numbered: bool
    adjusted: bool
    unsplit: Unsplit | None = None
    sd_file: float | None = None
    sd_reader: float | None = None
    sd_noise: float | None = None
    reliability: float | None = None
    reliability_low: float | None = None
    reliability_high: float | None = None
    reliability_of_mean: float | None = None
    reliability_with_one_more: float | None = None
    sets: int = 0
    severity_p_value: float | None = None
    severity: tuple[Severity, ...] = ()
    luck: Luck | None = None
    gaps: tuple[ScoreGap, ...] = ()
    leans_tested: int = 0
    leans: tuple[Lean, ...] = ()
