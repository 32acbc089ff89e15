"""A fund: what is given out, to whom it may go, and on which terms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, Self

from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.model import Budget, Condition, Policy
from scholarship_audit.policy.rule import Rule


@dataclass(frozen=True)
class Terms:
    """What decides awards and is in no policy. A round is sealed with its own, so these may change.

    By default a pool has an alternate for every `awards_per_alternate`, and at least `fewest_alternates`.
    """

    version: Literal[1]
    fewest_alternates: int
    awards_per_alternate: int


TERMS = Terms(version=1, fewest_alternates=3, awards_per_alternate=5)


@dataclass(frozen=True)
class Fund:
    """Money or places, who may have them, and the rule that ranks those who may."""

    name: str
    eligibility: Mapping[str, Condition]
    rule: Rule
    budget: Budget
    cutoff: Decimal | None
    terms: Terms

    @classmethod
    def of(cls, policy: Policy, rule: Rule, terms: Terms) -> Self:
        """The one fund of a round whose policy has a budget. With a funds sheet, it has only what all funds share."""
        return cls(
            name="",
            eligibility=policy.eligibility,
            rule=rule,
            budget=policy.budget,
            cutoff=policy.rule.cutoff,
            terms=terms,
        )

    def for_row(self, row: FundTerms, rules: Mapping[str, Rule]) -> Self:
        """A fund of the sheet, in a round whose general fund this is. `rules` are the policy's named ones."""
        budget = self.budget.model_copy(update={"awards": row.awards, "amount": row.amount})
        return replace(
            self, name=row.name, eligibility=row.conditions, rule=rules.get(row.rule, self.rule), budget=budget
        )

    def alternates(self, awards: int) -> int:
        """The length of a pool's waiting list. A fixed cut-off is a standard to meet, and has none unless asked."""
        if self.budget.alternates is not None:
            return self.budget.alternates
        if self.cutoff is not None or not awards:
            return 0
        return max(self.terms.fewest_alternates, math.ceil(awards / self.terms.awards_per_alternate))
