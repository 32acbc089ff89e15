"""The monitoring checks of a round: `monitoring` in results.json."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from typing import Annotated, Literal

from pydantic import Field

from scholarship_audit.policy.model import CheckName
from scholarship_audit.serial import OPTIONAL

CheckStatus = Literal["ok", "watch", "act", "too_few"]
WORST_FIRST: tuple[CheckStatus, ...] = ("act", "watch", "ok", "too_few")
# Why a check has no value. Its status is then too_few, and reports say "Not measured".
Unmeasured = Literal[
    "no_groups",
    "by_construction",
    "no_baseline",
    "not_adopted",
    "no_new_decisions",
    "no_fit",
    "no_appeals",
    "many_funds",
]
# Why a check stays at watch, however far it is beyond chance.
Excuse = Literal["need", "context", "earlier_rounds", "no_review", "pools", "funds", "not_stated"]


@dataclass(frozen=True)
class Check:
    """One comparison of `group` (of `column`) with `reference`, about the input column `subject` and its `level`.

    `value` has the 95% interval `low` to `high`, and comes from the two figures `now` and `against`. `measure` tells
    apart the values that one check can have. `p_value` allows for the other checks; `rounds` is above 1 where earlier
    rounds were pooled with this one. A blind review's check may stand from an `earlier_draft`. Once awards have
    changed, the budget's check is of today's, and `as_sealed` counts those at the seal. For the drift of a number,
    `earlier_sd` is its standard deviation among the earlier applicants, on the scale on which it is compared.
    """

    check: CheckName
    status: CheckStatus = "ok"
    unmeasured: Unmeasured | None = None
    excuse: Excuse | None = None
    measure: str | None = None
    column: str | None = None
    group: str | None = None
    reference: str | None = None
    subject: str | None = None
    level: str | None = None
    intersection: tuple[tuple[str, str], ...] = ()
    n: int | None = None
    rounds: int = 1
    now: int | float | None = None
    against: int | float | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    threshold: float | None = None
    crossed: bool = False
    p_value: float | None = None
    owner: str = ""
    action: str = ""
    earlier_draft: Annotated[bool, OPTIONAL] = False
    as_sealed: Annotated[int | None, Field(exclude_if=lambda count: count is None)] = None
    earlier_sd: Annotated[float | None, Field(exclude_if=lambda sd: sd is None)] = None


def worst(checks: Iterable[Check]) -> CheckStatus:
    """The status that stands for several checks."""
    found = {check.status for check in checks}
    return next((status for status in WORST_FIRST if status in found), "too_few")


def drift_acts(checks: Iterable[Check]) -> list[Check]:
    """The changes in the applicants that call for files to be verified."""
    return [check for check in checks if check.check == "input_drift" and check.status == "act"]


def with_checks(checks: Iterable[Check], name: CheckName, rows: Iterable[Check]) -> tuple[Check, ...]:
    """Put `rows` in the place of those of the check `name`."""
    parts = (rows if check == name else list(own) for check, own in groupby(checks, key=attrgetter("check")))
    return tuple(chain.from_iterable(parts))
