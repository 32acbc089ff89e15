"""A round as it was sealed, which is all that casework asks of the record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, Protocol

from scholarship_audit.award.allocator import Candidacy
from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.explain import Value
from scholarship_audit.award.reviews import ReviewKey, ReviewScore, amended, mean_of, review_corrections, sealed_reviews
from scholarship_audit.casework.explanation import named
from scholarship_audit.errors import InputError
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Code
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.serial import OPTIONAL, Amount

if TYPE_CHECKING:
    from scholarship_audit.award.funded import Funded

SealedStatus = Literal["awarded", "alternate", "refused", "ineligible", "withdrawn"]


@dataclass(frozen=True)
class Applicant:
    """As the round left them; see `award.allocate.Awards`. `asked` is the amount in their row, where there is one.

    `reviews` has the readers' scores behind each mean, and `severities` what was taken out of each, if anything was.
    `stopped_at` names the stage that they did not pass. Bit i of `picks` says that the i-th configuration compared
    would award them, and `leaning` is what the past committee's context and group terms would add to their score.
    """

    id: str
    name: str
    email: str
    language: str
    person: str
    row: int
    pool: str
    asked: Amount | None
    rank: int | None
    score: Amount | None
    status: SealedStatus
    amount: Amount | None
    decided_by: str
    advised: bool
    lottery: bool
    picks: int
    leaning: float | None
    values: dict[str, Value]
    groups: dict[str, str]
    points: dict[str, Amount]
    reviews: Annotated[dict[str, list[float]], OPTIONAL]
    severities: Annotated[dict[str, list[float]], OPTIONAL]
    stopped_at: Annotated[str, OPTIONAL]

    @property
    def awarded(self) -> bool:
        return self.status == "awarded"

    @property
    def who(self) -> str:
        return named(self.id, self.name)

    def values_with(self, corrected: Corrections) -> dict[str, Value]:
        """Their values, as some corrections leave them."""
        changed = self.columns_changed(corrected)
        return self.values | {name: value for name, value in changed.items() if name in self.values}

    def reviews_with(self, corrected: Corrections) -> dict[str, tuple[ReviewScore, ...]]:
        """Each criterion's reviews, as some corrections leave them."""
        return {
            column: amended(sealed_reviews(totals, self.severities.get(column, ())), column, corrected)
            for column, totals in self.reviews.items()
        }

    def columns_changed(self, corrected: Corrections) -> Corrections:
        """Corrections by column: a new mean stands for those of its reviews, unless the mean itself was corrected."""
        direct = {name: value for name, value in corrected.items() if not ReviewKey.parse(name)}
        reviewed = (key.column for key in review_corrections(corrected))
        means = {column: mean_of(self.reviews_with(corrected)[column]) for column in reviewed}
        return {column: mean for column, mean in means.items() if mean is not None} | direct


@dataclass(frozen=True, kw_only=True)
class Offer:
    """A winner or an alternate of one of many funds, as the round left them.

    `rank` and `score` are the fund's own. A committee's choice who is not eligible for it has neither.
    """

    applicant: str
    fund: str
    rank: int | None
    score: Amount | None
    status: Literal["awarded", "alternate"]
    amount: Amount


def offers_in(funded: "Funded | None") -> list[Offer]:
    """Each fund's winners and alternates."""
    rows = funded.offers[["id", "fund", "rank", "score", "status", "amount"]].to_numpy().tolist() if funded else []
    return [
        Offer(applicant=who, fund=fund, rank=rank, score=score, status=status, amount=amount)
        for who, fund, rank, score, status, amount in rows
    ]


@dataclass(frozen=True, kw_only=True)
class Entrants:
    """All of a round's applicants, in columns. Those who are `ranked` were in the competition to its end."""

    ids: list[str]
    values: dict[str, list[Value]]
    ranked: list[bool]

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each id's place in the columns."""
        return {who: row for row, who in enumerate(self.ids)}


class SealedRound(Protocol):
    """A round's own terms and totals, as it was decided."""

    @property
    def name(self) -> str: ...
    @property
    def policy(self) -> Policy: ...
    @property
    def allocation(self) -> Allocation: ...
    @property
    def decimals(self) -> Mapping[str, int]: ...
    def refusal(self, code: Code, value: str | None = None, **details: object) -> InputError: ...


class Roll(Protocol):
    """Its applicants, a few at a time, so that a round's size does not matter. Lists are best first."""

    def find(self, applicant: str) -> Applicant | None: ...
    def at_rank(self, pool: str, rank: int) -> Applicant | None: ...
    def ranked(self, pool: str) -> Iterator[Candidacy[tuple[str, str]]]: ...
    def alternates(self, pool: str) -> Iterator[Applicant]: ...
    def refused(self, pool: str, below: int) -> Iterator[Applicant]: ...
    def largest_amount(self) -> Amount | None: ...
    def alternates_before(self, pool: str, rank: int) -> int: ...
    def last_alternate(self, pool: str) -> int | None: ...

    @property
    def offers(self) -> Mapping[str, Sequence[Offer]]:
        """With many funds, each applicant's, in the funds' order."""

    @property
    def entrants(self) -> Entrants:
        """Everybody at once, which only an offer or a correction among many funds needs."""
