"""Where a round's rule comes from, declared or learned; and the tie lottery."""

import hashlib
import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Protocol

from scholarship_audit.errors import InputError
from scholarship_audit.policy.funds import GENERAL, under_rule
from scholarship_audit.policy.model import Merit, Policy
from scholarship_audit.policy.rule import Criterion, Rule, Weight
from scholarship_audit.policy.shares import shares_in
from scholarship_audit.problems import Code, Problem


def ticket(seed: int, round_name: str, applicant: str) -> str:
    """An applicant's lottery ticket. Among equal scores, the ticket that sorts first ranks first."""
    return hashlib.sha256(f"{seed}|{round_name}|{applicant}".encode()).hexdigest()


def declared_rule(policy: Policy, name: str = GENERAL) -> Rule | None:
    """The rule that a policy states: by its shares or weights, or by points on every merit column, or by having one."""
    policy = under_rule(policy, name)
    if shares := shares_in(policy):
        shared = (Criterion.of_share(column, merit, shares[column]) for column, merit in policy.merit.items())
        return Rule(tuple(shared), "declared") if policy.merit else None
    weights = policy.rule.weights
    if weights is None:
        alone = len(policy.merit) == 1 and not next(iter(policy.merit.values())).is_category
        if not (alone or all(merit.points for merit in policy.merit.values())):
            return None
    criteria = tuple(
        Criterion.of(column, merit, (weights or {}).get(column, Decimal(_direction(merit))))
        for column, merit in policy.merit.items()
    )
    return Rule(criteria, "declared") if criteria else None


def named_rules(policy: Policy) -> dict[str, Rule]:
    """Those that a fund may name in place of the general one."""
    return {name: rule for name in policy.rules if (rule := declared_rule(policy, name))}


class FittedTerm(Protocol):
    """A weight of the committee's, as an audit or a stress test fitted it."""

    @property
    def column(self) -> str: ...
    @property
    def level(self) -> str | None: ...
    @property
    def reference(self) -> str | None: ...
    @property
    def estimate(self) -> float: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def learned_rule(policy: Policy, terms: Iterable[FittedTerm]) -> Rule | None:
    """The committee's merit weights in merit points, to three significant digits.

    The unit is the first merit term that clearly counts in its declared direction. Without one there is no rule.
    """
    fitted = [term for term in terms if term.column in policy.merit]
    usable = [t for t in fitted if t.level is not None or t.estimate * _direction(policy.merit[t.column]) > 0]
    clear = [t for t in usable if _is_clear(t)]
    if not clear:
        return None

    def size(term: FittedTerm) -> float:
        return term.estimate * (math.log(2) if policy.merit[term.column].transform else 1)

    def in_points(term: FittedTerm) -> Decimal:
        return Decimal(f"{size(term) / abs(size(clear[0])):.3g}")

    weights: dict[str, Weight] = {}
    for term in usable:
        if term.level is None:
            weights[term.column] = in_points(term)
        elif term.column not in weights:
            # A rare level's estimate can be large, and of the wrong sign, by the small-sample penalty alone.
            own = [t for t in usable if t.column == term.column]
            levels = {t.level or "": in_points(t) if _is_clear(t) else Decimal(0) for t in own}
            weights[term.column] = {term.reference or "": Decimal(0), **levels}
    criteria = tuple(
        Criterion.of(name, merit, weights[name]) for name, merit in policy.merit.items() if name in weights
    )
    return Rule(criteria, "learned", tuple(name for name in policy.merit if name not in weights))


def _is_clear(term: FittedTerm) -> bool:
    return term.low is not None and term.high is not None and term.low * term.high > 0


def _direction(merit: Merit) -> int:
    return 1 if merit.better == "higher" else -1


def require_settings(policy: Policy, *, can_learn: bool) -> None:
    """Refuse a policy that cannot decide a round: it needs merit, a budget, and weights or a way to learn them."""
    lacking: list[Code] = []
    if not policy.merit:
        lacking.append("no_merit")
    if not policy.has_budget:
        lacking.append("no_budget")
    if policy.merit and not can_learn and declared_rule(policy) is None:
        lacking.append("funds_need_weights" if policy.funds else "no_rule")
    if lacking:
        raise InputError(map(Problem, lacking), policy.language)
