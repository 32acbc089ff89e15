"""A round with many funds, in totals: `allocation.funds` in results.json."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Literal

from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.rule import Exact, Rule
from scholarship_audit.serial import OPTIONAL, Amount

# Why a fund has places left: nobody is eligible; everybody who is has won it; the others have no room under a cap; its
# award alone is above the cap; or the committee left them, though somebody eligible had room.
Idle = Literal["nobody_eligible", "too_few_eligible", "at_cap", "above_cap", "not_chosen"]
# A committee's award to somebody who fails a condition, or that takes them over a cap; more awards, or more money, than
# the fund has; an alternate who is not eligible; an award while a better-ranked applicant with room was passed over.
FundBreach = Literal["condition", "cap", "places", "money", "alternate", "passed_over"]


@dataclass(frozen=True, kw_only=True)
class Unspent:
    """Of the eligible who did not win it, so many are `at_cap`, and so many are left `with_room` by a committee.

    The condition on `narrowest` has `shut_out` the most applicants who meet all the others.
    """

    places: int
    money: Amount
    why: Idle
    at_cap: int
    narrowest: str | None
    shut_out: int
    with_room: Annotated[int, OPTIONAL] = 0


@dataclass(frozen=True, kw_only=True)
class FundResult:
    """`cutoff` is the lowest score that the rule picks. So many applicants fail its conditions on a `blank` alone.

    `breaches` counts the committee's, where it chooses.
    """

    terms: FundTerms
    eligible: int
    awarded: int
    alternates: int
    spent: Amount
    cutoff: Exact | None
    blank: Annotated[int, OPTIONAL] = 0
    unspent: Annotated[Unspent | None, OPTIONAL] = None
    breaches: Annotated[dict[FundBreach, int] | None, OPTIONAL] = None

    @property
    def offered(self) -> Decimal:
        """What its awards come to, and as much of any remainder as a committee drew on."""
        return max(self.terms.total, min(self.spent, self.terms.most))


@dataclass(frozen=True, kw_only=True)
class BestPlacement:
    """The most money that any list could place within the conditions and caps lies from `at_least` to `at_most`."""

    at_least: Amount
    at_most: Amount


@dataclass(frozen=True, kw_only=True)
class FundsAllocation:
    """The `funds` in the order in which they chose, and the named `rules` that some of them rank by.

    `blanks` counts, for each column that a fund asks about, the applicants who left it blank. So many applicants are
    eligible for `no_fund`. A committee's `breaches` count awards that fail a condition, applicants over a cap, funds
    over their places or money, alternates who are not eligible, and the times that an applicant was passed over.
    """

    funds: tuple[FundResult, ...]
    rules: dict[str, Rule]
    blanks: dict[str, int]
    no_fund: int
    best: BestPlacement | None = None
    breaches: Annotated[dict[FundBreach, int], OPTIONAL] = field(default_factory=dict)

    @property
    def places(self) -> int:
        return sum(fund.terms.awards for fund in self.funds)

    @property
    def awards(self) -> int:
        """One applicant may hold several."""
        return sum(fund.awarded for fund in self.funds)

    @property
    def asked(self) -> list[str]:
        """The columns on which some fund sets a condition."""
        return sorted({column for fund in self.funds for column in fund.terms.conditions})

    @property
    def left(self) -> tuple[FundResult, ...]:
        """The funds with money unspent."""
        return tuple(fund for fund in self.funds if fund.unspent)

    @property
    def unspent(self) -> Decimal:
        return sum((fund.unspent.money for fund in self.funds if fund.unspent), Decimal(0))

    @property
    def broken(self) -> dict[FundBreach, int]:
        """The breaches proper: a committee is free to pass somebody over."""
        return {kind: count for kind, count in self.breaches.items() if kind != "passed_over"}

    @property
    def money(self) -> Decimal:
        """What the funds offer."""
        return sum((fund.offered for fund in self.funds), Decimal(0))
