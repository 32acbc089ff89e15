"""A fund as its row in the funds sheet describes it, and the policy as each of the funds' rules sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any

from pydantic import PlainSerializer

from scholarship_audit.policy.model import Condition, Policy, RuleSettings
from scholarship_audit.policy.rule import Exact, exact
from scholarship_audit.serial import OPTIONAL

# The name of the rule under [rule], which ranks for every fund that names no other.
GENERAL = ""


class FundCondition(Condition):
    """A donor's condition. Unlike the policy's, a limit may be `strict`, as in "under 25"."""

    strict_min: bool = False
    strict_max: bool = False

    def admits(self, value: float | Decimal | str) -> bool:
        if not super().admits(value):
            return False
        return not ((self.strict_min and exact(value) == self.min) or (self.strict_max and exact(value) == self.max))


def _as_written(condition: FundCondition) -> dict[str, Any]:
    return condition.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True, kw_only=True)
class FundTerms:
    """So many `awards` of one `amount`, for those who meet every condition, ranked by one of the policy's rules.

    `restricted` names the group columns that its conditions ask about, and `basis` is why the office may do that.
    Where the sheet gives the fund's `money`, the awards may leave a remainder of it.
    """

    name: str
    amount: Exact
    awards: int
    conditions: dict[str, Annotated[FundCondition, PlainSerializer(_as_written)]] = field(default_factory=dict)
    money: Annotated[Exact | None, OPTIONAL] = None
    rule: Annotated[str, OPTIONAL] = GENERAL
    restricted: Annotated[tuple[str, ...], OPTIONAL] = ()
    basis: Annotated[str, OPTIONAL] = ""

    @property
    def total(self) -> Decimal:
        """What its awards come to."""
        return self.amount * self.awards

    @property
    def most(self) -> Decimal:
        """All that it may give, with any remainder."""
        return self.total if self.money is None else self.money


def has_general_rule(policy: Policy) -> bool:
    """Beside named rules, the general one must be stated: it is neither learned nor implied."""
    return not policy.rules or policy.rule.weights is not None or policy.rule.shares is not None


def under_rule(policy: Policy, name: str) -> Policy:
    """The policy with one of the funds' rules as its only one, and without the criteria that this rule leaves out.

    Without a general rule, the first of the named ones gives each applicant their overall rank.
    """
    if not policy.rules:
        return policy
    is_general = name == GENERAL and has_general_rule(policy)
    own = policy.rule if is_general else policy.rules[name or next(iter(policy.rules))]
    counted: Mapping[str, object] = own.weights or own.shares or {}
    merit = {column: section for column, section in policy.merit.items() if counted.get(column)}
    if own.shares is None:
        merit = {column: section.model_copy(update={"scale": None}) for column, section in merit.items()}
    rule = RuleSettings(weights=_without_zeros(own.weights), shares=_without_zeros(own.shares))
    return policy.model_copy(update={"merit": merit, "rule": rule, "rules": {}})


def _without_zeros(weights: dict[str, Any] | None) -> dict[str, Any] | None:
    return None if weights is None else {column: weight for column, weight in weights.items() if weight}
