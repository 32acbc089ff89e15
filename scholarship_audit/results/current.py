"""A round as it stands today, in totals that outlive a purge."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated

from scholarship_audit.policy.model import CheckName
from scholarship_audit.results.allocation import GroupAwards
from scholarship_audit.results.checks import Check, CheckStatus
from scholarship_audit.results.inputs import Spread
from scholarship_audit.results.review import ImportedReview
from scholarship_audit.serial import OPTIONAL, Amount


@dataclass(frozen=True)
class AppealCounts:
    column: str
    group: str
    opened: int
    resolved: int
    upheld: int


@dataclass(frozen=True)
class GroupAppeals(AppealCounts):
    refused: int


@dataclass(frozen=True)
class AppealTotals:
    """Those `heard` were decided and not withdrawn. The `late` were answered after their due date."""

    opened: int
    open: int
    overdue: int
    upheld: int
    corrected: int
    dismissed: int
    withdrawn: int
    late: int
    groups: tuple[GroupAppeals, ...]
    heard: int


@dataclass(frozen=True)
class BudgetTotals:
    """Awards as `sealed`, and what is `awarded` and `spent` today.

    In between, some were `added` on appeal, `declined`, `revoked`, `offered`, or `kept` though announced by mistake.
    """

    sealed: int
    added: int
    declined: int
    revoked: int
    offered: int
    kept: int
    awarded: int
    places: int | None
    spent_as_sealed: Amount | None
    spent: Amount | None
    money: Amount | None

    @property
    def has_changed(self) -> bool:
        return bool(
            self.added
            or self.declined
            or self.revoked
            or self.offered
            or self.kept
            or self.spent != self.spent_as_sealed
        )

    @property
    def awards_over(self) -> int:
        return 0 if self.places is None else max(0, self.awarded - self.places)

    @property
    def money_over(self) -> Decimal:
        return Decimal(0) if self.money is None or self.spent is None else max(Decimal(0), self.spent - self.money)


@dataclass(frozen=True, kw_only=True)
class FundCounts:
    """What the sums over many funds do not tell, since one fund's money does not cover another's awards.

    So many `recipients` hold the awards. Some funds are `overdrawn`, by so much, and the others leave money `unspent`.
    """

    recipients: int
    overdrawn: dict[str, Amount]
    unspent: Amount


@dataclass(frozen=True)
class RequestTotals:
    """Access requests. The `late` were answered after their due date."""

    open: int
    overdue: int
    answered: int
    late: int


@dataclass(frozen=True)
class NoticeTotals:
    """`sent` is when the round's notices went out. So many applicants are `waiting` for a letter.

    Of those, the `untold` have yet to learn their decision; the others wait for the answer to an appeal.
    """

    written: bool
    sent: datetime.date | None
    by: str | None
    waiting: int
    untold: int
    contact_given: bool


@dataclass(frozen=True)
class SealNote:
    """`draft` and `applicants` are digests. `reason` says why the round was sealed with checks at `acts`."""

    draft: str
    applicants: str
    adopted: bool
    acts: tuple[str, ...]
    reason: str
    by: str
    at: str
    hash: str


@dataclass(frozen=True)
class CurrentRound:
    """`checks` are the results' own, with the blind review and the appeals brought up to date.

    `review` is the last one imported, against these results; `review_outdated` says that it only stands for an earlier
    draft. So many appeals and requests were `redated`. Dates are ISO.
    Many `funds` are counted once awards have changed.
    """

    appeals: AppealTotals
    requests: RequestTotals
    redated: int
    budget: BudgetTotals
    notices: NoticeTotals
    seal: SealNote | None
    today: str
    checks: tuple[Check, ...]
    review: ImportedReview | None
    review_outdated: bool
    purged: str | None
    purge_due: str
    kept_too_long: bool
    funds: Annotated[FundCounts | None, OPTIONAL] = field(default=None, kw_only=True)


@dataclass(frozen=True)
class MonitoredRound(CurrentRound):
    """The same, with the round's own totals and the worst status of each check."""

    round: str
    statuses: dict[CheckName, CheckStatus]
    applicants: int
    eligible: int
    awarded: int
    rate: float | None
    groups: tuple[GroupAwards, ...]
    spreads: tuple[Spread, ...]
