"""Where one applicant stands and why: what a look-up, a letter and a page all show."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import Change, Value
from scholarship_audit.award.funds import Cap
from scholarship_audit.award.reviews import ReviewScore
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.funds import FundsAllocation
from scholarship_audit.serial import OPTIONAL, Amount, dumped

Status = Literal["awarded", "alternate", "refused", "ineligible", "withdrawn", "declined", "revoked"]
# How an award came: with the round, by a later offer, on appeal; or it was announced by mistake, and kept.
Via = Literal["round", "offer", "appeal", "kept"]
# Those who have a decision to be told of.
NOTIFIED: tuple[Status, ...] = ("awarded", "alternate", "refused", "ineligible", "revoked")
Lottery = Literal["award", "amount"]
# Why an applicant stands as they do with one of many funds. One who is `at_cap` ranked high enough, and had no room
# left; one who is `not_chosen` was eligible where a committee chose.
FundStatus = Literal["awarded", "alternate", "below_line", "at_cap", "ineligible", "not_chosen", "declined", "revoked"]


@dataclass(frozen=True, kw_only=True)
class FundAward:
    """An award that an applicant holds from one of many funds."""

    fund: str
    amount: Amount
    via: Via = "round"


def total_of(awards: Iterable[FundAward]) -> Decimal:
    return sum((award.amount for award in awards), Decimal(0))


@dataclass(frozen=True, kw_only=True)
class FundStanding:
    """Where an applicant stands with one fund, which ranks by the `rule` of that name and gives this `amount`.

    They are ineligible for the conditions that they `failed`, and the values that are `missing`. Otherwise they have a
    `score`. `cutoff` is the lowest that the fund has awarded, and None while it has places left. At that very score, a
    `lottery` may have decided. `cap` is the one that they reached, and `waiting` their place among its alternates.
    """

    fund: str
    amount: Amount
    rule: str
    status: FundStatus
    failed: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    score: Amount | None = None
    cutoff: Amount | None = None
    lottery: bool = False
    cap: Cap | None = None
    waiting: int | None = None
    is_cutoff_withheld: Annotated[bool, OPTIONAL] = False


@dataclass(frozen=True)
class Decision:
    """An applicant's present standing, which is all that a notice says.

    `decided_by` is "rule", "committee" or "file", of the round's own decision. `amended` is the day on which an appeal,
    a decline or an offer last changed anything; `corrected` holds the accepted values. An amount that an appeal
    added to is `raised`. `reason` is why an award was revoked.

    With many funds, they are awarded while they hold any of `funds`, `amount` is the total, and they are on the lists
    of the funds that they are `waiting_for`. `lost` are the funds whose awards were revoked, each `lost_for` its own
    reason, and `declined` those that they gave up.

    In a round with stages, those who did not pass them all are `unranked`: they `stopped_at` one, or were ineligible.
    """

    id: str
    name: str
    email: str
    language: str
    status: Status
    via: Via
    decided_by: str
    amount: Amount | None
    raised: bool
    amended: datetime.date | None
    corrected: Corrections
    reason: Annotated[str, OPTIONAL] = ""
    funds: Annotated[tuple[FundAward, ...], OPTIONAL] = ()
    waiting_for: Annotated[tuple[str, ...], OPTIONAL] = ()
    lost: Annotated[tuple[str, ...], OPTIONAL] = ()
    lost_for: Annotated[tuple[str, ...], OPTIONAL] = ()
    declined: Annotated[tuple[str, ...], OPTIONAL] = ()
    unranked: Annotated[bool, OPTIONAL] = False
    stopped_at: Annotated[str, OPTIONAL] = ""

    @property
    def who(self) -> str:
        return named(self.id, self.name)


def named(applicant: str, name: str) -> str:
    """An id with its name beside it."""
    return applicant if name in ("", applicant) else f"{applicant} ({name})"


@dataclass(frozen=True)
class Explanation:
    """`status` and all that follows it take in the corrected and the `tried` values; `decision` is what holds today.

    `sealed` is None for a draft. `original` has the round's own value of each corrected or tried column. `rank` is
    among the `ranked` of the `pool`, as they were sealed; `waiting` is a place on today's waiting list. `cutoff` is the
    `fixed` one, or else the lowest score offered an award; where the committee decides, the lowest that the rule picks.
    `tied_awarded` of `tied` won the lottery at the round's own cut-off. `contact` stands in for the policy's.
    `reviews` are those behind the `values`, by criterion. With many `funds`, each has its part here, in the order in
    which they chose; there is then no one rank, cut-off or waiting list. The `sheet` has their conditions and rules.
    """

    policy: Annotated[Policy, Field(exclude=True)] = field(repr=False)
    rule: Annotated[Rule, Field(exclude=True)] = field(repr=False)
    sheet: Annotated[FundsAllocation | None, Field(exclude=True)] = field(repr=False)
    round: str
    sealed: datetime.date | None
    deadline: datetime.date | None
    contact: Annotated[str, OPTIONAL]
    decision: Decision
    tried: Corrections
    original: dict[str, Value]
    status: Status
    amount: Amount | None
    values: dict[str, Value]
    points: dict[str, Amount]
    score: Amount | None
    failed: tuple[str, ...]
    missing: tuple[str, ...]
    pool: str
    rank: int | None
    ranked: int | None
    waiting: int | None
    cutoff: Amount | None
    fixed: bool
    lottery: Lottery | None
    tied: int
    tied_awarded: int
    ticket: str
    changes: tuple[Change, ...]
    reviews: Annotated[dict[str, tuple[ReviewScore, ...]], OPTIONAL]
    funds: Annotated[tuple[FundStanding, ...], OPTIONAL] = ()

    @property
    def awarded(self) -> bool:
        return self.status == "awarded"

    @property
    def not_used(self) -> list[str]:
        """The columns that are held, and played no part in the score, the conditions, the pool or the amount."""
        policy = self.policy
        used = {c.column for c in self.rule.criteria} | {*policy.eligibility, policy.budget.pool}
        if self.sheet and policy.funds:
            used |= {*policy.funds.columns, *(c.column for rule in self.sheet.rules.values() for c in rule.criteria)}
        return [name for name in (*policy.groups, *policy.columns) if name not in {*used, policy.budget.amount_column}]

    def for_applicant(self) -> "Explanation":
        """Without the cut-offs that they do not need: each is the score of somebody whose name may be announced.

        Those are the cut-offs of a fund that has one award, and of one whose line they cleared and do not wait for.
        """
        single = {fund.terms.name for fund in (self.sheet.funds if self.sheet else ()) if fund.terms.awards == 1}

        def discreet(own: FundStanding) -> FundStanding:
            if own.cutoff is None or own.score is None or own.cutoff == own.score:
                return own
            is_needed = own.score < own.cutoff or own.status in ("alternate", "below_line")
            if is_needed and own.fund not in single:
                return own
            return replace(own, cutoff=None, is_cutoff_withheld=True)

        return replace(self, funds=tuple(map(discreet, self.funds)))

    def to_dict(self) -> dict[str, Any]:
        """`to_reach_cutoff` has a change for a number, a level for a category, and null where no value is enough."""
        found = dumped(self)
        reach = {one["column"]: one["value"] if one["by"] is None else one["by"] for one in found["changes"]}
        head = {"id": self.decision.id, "awarded": self.awarded, "draft": self.sealed is None}
        return {**head, **found, "to_reach_cutoff": reach, "not_used": self.not_used}
