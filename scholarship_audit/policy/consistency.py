"""Settings that are each well formed, but cannot hold together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, permutations
from typing import Any

from scholarship_audit.policy.funds import GENERAL, has_general_rule, under_rule
from scholarship_audit.policy.model import UNDECIDED, Budget, Column, Condition, Merit, Policy
from scholarship_audit.policy.names import fold, heading_key, level_key, nearest
from scholarship_audit.policy.shares import TOTAL, held, scale_of
from scholarship_audit.problems import Code, Problem

# The funds sheet is the rest of the budget.
BUDGET_BESIDE_FUNDS = {"currency", "alternates", "min_rate", "max_rate"}
# Of a budget's keys: those of which one at most may be given, and those that need one of some others.
_RIVALS = (
    ("rate", "awards", "places"),
    ("amount", "amount_column", "tiers"),
    ("tiers", "places"),
    *((key, "pool_money") for key in ("rate", "awards", "tiers")),
)
_NEEDS = (
    ("pool", ["places", "pool_money"]),
    ("places", ["pool"]),
    ("money", ["amount", "tiers", "amount_column"]),
    ("pool_money", ["pool"]),
    ("pool_money", ["amount", "amount_column"]),
)


def undecided(policy: Policy) -> Iterator[Problem]:
    """The value judgements that a drafted policy leaves to the committee."""
    for key in ("jurisdiction", "decided_by"):
        if getattr(policy, key) == UNDECIDED:
            yield _problem("policy_undecided", key)
    for column in policy.undecided:
        yield Problem("policy_undecided_column", column=column)


def left_open(policy: Policy) -> list[str]:
    """The settings and columns to decide before a round can be run."""
    names = [problem.column or problem.details["key"] for problem in undecided(policy)]
    return names if policy.has_budget else [*names, "budget"]


def contradictions(policy: Policy) -> Iterator[Problem]:
    """Every clash between settings. Even a draft may have none."""
    yield from _roles(policy)
    yield from _meanings(policy)
    yield from _files(policy)
    yield from _scores(policy)
    yield from _stages(policy)
    for name, column in policy.columns.items():
        yield from _column(f"{policy.role(name)}.{name}", column)
    for name, condition in policy.eligibility.items():
        yield from _condition(policy, name, condition)
    yield from _budget(policy.budget)
    yield from _funds(policy)
    for name in (GENERAL, *policy.rules):
        yield from _rule(policy, name)


def _problem(code: Code, key: str, value: object = None, **details: Any) -> Problem:
    return Problem(code, value=None if value is None else str(value), details={"key": key, **details})


def _two_roles(column: str, first: str, second: str) -> Problem:
    return Problem("policy_two_roles", column=column, details={"first": first, "second": second})


def _ordered(key: str, low: Decimal | None, high: Decimal | None) -> Iterator[Problem]:
    if low is not None and high is not None and low > high:
        yield _problem("policy_order", key)


def _roles(policy: Policy) -> Iterator[Problem]:
    """One role per column: a group that was merit too, or a decision that explained itself, would void the audit."""
    sections = ("groups", "merit", "context", "screen", "undecided")
    roles = [(name, f"[{role}]") for role in sections for name in getattr(policy, role)]
    for key in ("id", "decision", "email"):
        if name := getattr(policy.applicants, key):
            roles.append((name, f"applicants.{key}"))
    roles += [(name, "applicants.name") for name in policy.applicants.names]
    roles += [(reader, f"merit.{name}.readers") for name, merit in policy.merit.items() for reader in merit.readers]
    if policy.outcome:
        roles.append((policy.outcome.column, "[outcome]"))
    by_heading = defaultdict(list)
    for name, role in roles:
        by_heading[heading_key(name)].append((name, role))
    for (name, first), (other, second) in (pair for same in by_heading.values() for pair in combinations(same, 2)):
        # Small committees often have no id but the applicant's name or e-mail address.
        identifies = first == "applicants.id" and second in ("applicants.email", "applicants.name")
        # Headings such as "A-1" and "A1" are told apart where a file has both.
        if not identifies and (fold(name) == fold(other) or first != second):
            yield _two_roles(name, first, second)


def _files(policy: Policy) -> Iterator[Problem]:
    if policy.file.sheet is not None and policy.file.sheets:
        yield _problem("policy_excludes", "file.sheet", other="file.sheets")
    columns = _column_names(policy)
    for key, names in (("[headings]", policy.headings), ("file.lacking", policy.file.lacking)):
        for name in names:
            if name not in columns:
                yield replace(_problem("policy_no_such_column", key, name), suggestion=nearest(name, columns))
    owners = {heading_key(name): name for name in columns}
    for name, others in policy.headings.items():
        for other in others:
            owner = owners.setdefault(heading_key(other), name)
            if name in columns and heading_key(owner) != heading_key(name):
                yield Problem("policy_heading_twice", value=other, details={"first": owner, "second": name})


def _column_names(policy: Policy) -> list[str]:
    """Every column that the policy reads from a file."""
    who = policy.applicants
    names = [who.id, who.decision, who.status, who.round, who.person, who.email, who.language, *who.names]
    names += [*policy.groups, *policy.columns, *policy.eligibility, policy.budget.pool, policy.budget.amount_column]
    for merit in (*policy.merit.values(), *policy.undecided.values()):
        names += [*merit.readers, *merit.scored, merit.within]
    names += [policy.scores.id, policy.scores.status, *(stage.column for stage in policy.stages.values())]
    if policy.funds:
        names += [*policy.funds.headings, *policy.funds.columns]
    if policy.rubric:
        names.append(policy.scores.reader)
    if policy.outcome:
        names.append(policy.outcome.column)
    return [name for name in names if name]


def _scores(policy: Policy) -> Iterator[Problem]:
    scores = policy.scores
    criteria = policy.merit | policy.undecided
    yield from _distinct("scores", [scores.counted, scores.uncounted, scores.recused])
    for key in ("counted", "uncounted"):
        if getattr(scores, key) and not scores.status:
            yield _problem("policy_needs", f"scores.{key}", other="scores.status")
    if scores.adjust != "none" and not any(merit.is_reviewed for merit in criteria.values()):
        yield _problem("policy_needs", "scores.adjust", other="merit.….scored/readers")
    for name, merit in criteria.items():
        if merit.readers and merit.scored:
            yield _problem("policy_excludes", f"merit.{name}.readers", other=f"merit.{name}.scored")
        if merit.within and merit.earlier_ranges:
            yield _problem("policy_excludes", f"merit.{name}.within", other=f"merit.{name}.earlier_ranges")
    keys = {
        "scores.id": scores.id or policy.applicants.id,
        "scores.reader": scores.reader,
        "scores.status": scores.status,
    }
    roles = [(name, key) for key, name in keys.items() if name] + [(name, "scored") for name in policy.rubric]
    for (name, first), (other, second) in combinations(roles, 2) if policy.rubric else ():
        if fold(name) == fold(other):
            yield _two_roles(name, first, second)


def _stages(policy: Policy) -> Iterator[Problem]:
    """A stage may share its column with another stage, the status or the decision, but with no criterion or group."""
    described = {heading_key(name): name for name in (*policy.groups, *policy.columns)}
    for name, stage in policy.stages.items():
        yield from _distinct(f"stages.{name}", [stage.passed, stage.failed])
        if twin := described.get(heading_key(stage.column)):
            yield _two_roles(twin, f"[{policy.role(twin)}]", f"stages.{name}")


def _meanings(policy: Policy) -> Iterator[Problem]:
    who = policy.applicants
    apart = (who.withdrawn, who.ineligible)
    yield from _distinct("applicants", [who.awarded, who.refused, who.alternate, who.ignored, *apart])
    yield from _distinct("applicants.active", [who.active, who.withdrawn + who.ineligible])
    if who.active and not who.status:
        yield _problem("policy_needs", "applicants.active", other="applicants.status")
    for key in ("withdrawn", "ineligible"):
        if getattr(who, key) and not (who.status or who.decision):
            yield _problem("policy_needs", f"applicants.{key}", other="applicants.status/decision")
    if policy.decided_by == "committee" and not (who.decision or policy.funds):
        yield _problem("policy_needs", 'decided_by = "committee"', other="applicants.decision")
    if policy.outcome:
        yield from _distinct("outcome", [policy.outcome.success, policy.outcome.failure, policy.outcome.unknown])
    for name, group in policy.groups.items():
        yield from _distinct(f"groups.{name}.members", group.members.values())
        yield from _distinct(f"groups.{name}.members", ([member] for member in group.members))
        yield from _among(f"groups.{name}.reference", group.reference, group.members)
        for label in group.labels:
            if group.members and label not in group.members:
                yield _problem("policy_reference", f"groups.{name}.labels", label, choices=[*group.members])


def _among(key: str, value: str | None, choices: Collection[str]) -> Iterator[Problem]:
    if choices and value and level_key(value) not in map(level_key, choices):
        yield _problem("policy_reference", key, value, choices=[*choices])


def _distinct(key: str, lists: Iterable[Iterable[str]]) -> Iterator[Problem]:
    seen: set[str] = set()
    for values in lists:
        by_key = {level_key(value): value for value in values}
        yield from (_problem("policy_twice", key, by_key[twice]) for twice in sorted(seen & by_key.keys()))
        seen |= by_key.keys()


def _column(key: str, column: Column) -> Iterator[Problem]:
    if column.range:
        yield from _ordered(f"{key}.range", *column.range)
    if column.is_category:
        for setting in ("transform", "range", "earlier_ranges", "cap", "scale", "readers", "scored", "within"):
            if getattr(column, setting, None) not in (None, (), {}):
                yield _problem("policy_excludes", f"{key}.{setting}", other='kind = "category"')
    else:
        yield from _earlier_ranges(key, column)
        if column.reference is not None:
            yield _problem("policy_needs", f"{key}.reference", other='kind = "category"')
    if isinstance(column, Merit):
        yield from _distinct(f"{key}.points", ([level] for level in column.points))
        yield from _among(f"{key}.reference", column.reference, column.points)
        if column.transform and column.cap is not None and column.cap <= 0:
            yield _problem("policy_too_low", f"{key}.cap", column.cap, limit=0)
        if column.scale and not column.is_category:
            yield from _scale(key, column, *column.scale)


def _earlier_ranges(key: str, column: Column) -> Iterator[Problem]:
    if column.earlier_ranges and not column.range:
        yield _problem("policy_needs", f"{key}.earlier_ranges", other=f"{key}.range")
    for low, high in column.earlier_ranges:
        yield from _ordered(f"{key}.earlier_ranges", low, high)
        if low == high:
            yield _problem("policy_value", f"{key}.earlier_ranges", f"[{low}, {high}]")


def _scale(key: str, merit: Merit, nothing: Decimal, whole: Decimal) -> Iterator[Problem]:
    if nothing == whole:
        yield _problem("policy_value", f"{key}.scale", f"[{nothing}, {whole}]")
    elif (whole < nothing) != (merit.better == "lower"):
        yield _problem("policy_excludes", f"{key}.scale", other=f'better = "{merit.better}"')
    elif merit.transform and min(nothing, whole) <= 0:
        yield _problem("policy_too_low", f"{key}.scale", min(nothing, whole), limit=0)
    elif merit.cap is not None and held(merit.cap, (nothing, whole)) == nothing:
        # Nobody could earn a point.
        yield _problem("policy_excludes", f"{key}.scale", other=f"cap = {merit.cap}")


def _condition(policy: Policy, name: str, condition: Condition) -> Iterator[Problem]:
    key = f"eligibility.{name}"
    bounded = (condition.min, condition.max) != (None, None)
    yield from _ordered(key, condition.min, condition.max)
    if condition.range:
        yield from _ordered(f"{key}.range", *condition.range)
    yield from _distinct(key, [condition.allowed, condition.excluded])
    category = policy.columns[name].is_category if name in policy.columns else name in policy.groups or None
    if bounded and (condition.allowed or category):
        yield _problem("policy_excludes", f"{key}.min/max", other="allowed" if condition.allowed else "category")
    elif condition.allowed and category is False:
        yield _problem("policy_needs", f"{key}.allowed", other='kind = "category"')
    elif condition.excluded and not condition.allowed:
        yield _problem("policy_needs", f"{key}.excluded", other="allowed")
    elif condition.ticked and not condition.allowed:
        yield _problem("policy_needs", f"{key}.ticked", other="allowed")
    elif not bounded and not condition.allowed:
        yield _problem("policy_needs", key, other="min/max/allowed")
    for other in (*policy.columns, *policy.groups):
        if other != name and heading_key(other) == heading_key(name):
            yield _problem("policy_spelling", key, other)
    # A condition looks at the file's values. Given a group's name, it would rule all of its members out.
    for group, values in policy.groups[name].members.items() if name in policy.groups else ():
        if condition.allowed and condition.admits(group) and not any(map(condition.admits, values)):
            yield _problem("policy_group_condition", f"{key}.allowed", group, choices=[*values])


def _budget(budget: Budget) -> Iterator[Problem]:
    given = {key for key, value in budget if value not in (None, (), {})}
    for rivals in _RIVALS:
        for one, other in combinations([key for key in rivals if key in given], 2):
            yield _problem("policy_excludes", f"budget.{one}", other=f"budget.{other}")
    for key, needed in _NEEDS:
        if key in given and not given.intersection(needed):
            yield _problem("policy_needs", f"budget.{key}", other="budget." + "/".join(needed))
    closed = budget.tiers[:-1] if given & {"money", "rate", "awards"} else budget.tiers
    if any(tier.awards is None for tier in closed):
        yield _problem("policy_open_tier", "budget.tiers")
    yield from _pools(budget)
    yield from _ordered("budget.min_rate/max_rate", budget.min_rate, budget.max_rate)
    yield from _ordered("budget.min_rate/rate", budget.min_rate, budget.rate)
    yield from _ordered("budget.rate/max_rate", budget.rate, budget.max_rate)
    if budget.amount_range:
        yield from _ordered("budget.amount_range", *budget.amount_range)
        if not budget.amount_column:
            yield _problem("policy_needs", "budget.amount_range", other="budget.amount_column")


def _pools(budget: Budget) -> Iterator[Problem]:
    named: dict[str, Collection[str]] = {"budget.places": budget.places, "budget.pool_money": budget.pool_money}
    for key, other in permutations(named):
        yield from _distinct(key, ([pool] for pool in named[key]))
        for pool in named[key]:
            if named[other] and pool not in named[other]:
                yield _problem("policy_needs", f"{key}.{pool}", other=f"{other}.{pool}")


def _funds(policy: Policy) -> Iterator[Problem]:
    """The sheet is the budget. A condition may look at anything but the decision."""
    funds = policy.funds
    if funds is None:
        if policy.rules:
            yield _problem("policy_needs", "[rules]", other="[funds]")
        return
    for key in sorted(policy.budget.model_fields_set - BUDGET_BESIDE_FUNDS):
        if getattr(policy.budget, key) not in (None, (), {}):
            yield _problem("policy_excludes", f"budget.{key}", other="[funds]")
    if policy.rule.cutoff is not None:
        yield _problem("policy_excludes", "rule.cutoff", other="[funds]")
    if not (funds.amount or (funds.money and funds.awards)):
        yield _problem("policy_needs", "[funds]", other="funds.amount")
    if policy.rules and not funds.rule:
        yield _problem("policy_needs", "[rules]", other="funds.rule")
    if funds.outside_aid and funds.max_money is None:
        yield _problem("policy_needs", "funds.outside_aid", other="funds.max_money")
    yield from _distinct("funds.at_least/at_most", [funds.at_least, funds.at_most])
    yield from _distinct("funds.anyone/known", [funds.anyone, funds.known])
    yield from _distinct("rules", ([name] for name in (*policy.rules, *funds.general)))
    for name, limits in funds.ranges.items():
        yield from _among("funds.ranges", name, funds.columns)
        yield from _ordered(f"funds.ranges.{name}", *limits)
    for name in funds.columns:
        if heading_key(name) == heading_key(policy.applicants.decision or ""):
            yield _two_roles(name, "applicants.decision", "[funds]")
        for other in (*policy.columns, *policy.groups, *policy.eligibility):
            if other != name and heading_key(other) == heading_key(name):
                yield _problem("policy_spelling", f"funds.conditions.{name}", other)


def _rule(policy: Policy, name: str) -> Iterator[Problem]:
    """The general rule, or one of the funds' own."""
    own = under_rule(policy, name)
    if name != GENERAL and not (own.rule.weights or own.rule.shares):
        yield _problem("policy_needs", f"rules.{name}", other="weights/shares")
    if name != GENERAL or has_general_rule(policy):
        for problem in (*_weights(own), *_shares(own)):
            key = problem.details.get("key", "")
            if name != GENERAL and key.startswith("rule."):
                yield replace(problem, details={**problem.details, "key": f"rules.{name}{key.removeprefix('rule')}"})
            else:
                yield problem


def _weights(policy: Policy) -> Iterator[Problem]:
    weights = policy.rule.weights
    if weights is None:
        return
    for name, weight in weights.items():
        key = f"rule.weights.{name}"
        column = policy.merit.get(name) or policy.undecided.get(name)
        if column is None:
            yield Problem("policy_weight_column", details={"key": key}, suggestion=nearest(name, policy.merit))
        elif isinstance(weight, dict) != (column.is_category and not column.points):
            yield _problem("policy_weight_kind", key)
        elif isinstance(weight, dict):
            yield from _distinct(key, ([level] for level in weight))
        elif weight and (weight < 0) != (column.better == "lower"):
            yield _problem("policy_weight_sign", key, weight, better=column.better)
    for name, column in policy.merit.items():
        if name not in weights and not column.points:
            yield Problem("policy_weight_missing", column=name)
        if column.scale and policy.rule.shares is None:
            yield _problem("policy_excludes", f"merit.{name}.scale", other="rule.weights")


def _shares(policy: Policy) -> Iterator[Problem]:
    shares = policy.rule.shares
    if shares is None:
        return
    if policy.rule.weights is not None:
        yield _problem("policy_excludes", "rule.shares", other="rule.weights")
    if (total := sum(shares.values())) != TOTAL:
        yield _problem("policy_shares_sum", "rule.shares", total)
    for name, share in shares.items():
        if name in policy.merit:
            yield from _share(name, policy.merit[name], share)
        elif name not in policy.undecided:
            details = {"key": f"rule.shares.{name}"}
            yield Problem("policy_weight_column", details=details, suggestion=nearest(name, policy.merit))
    for name in policy.merit:
        if name not in shares:
            yield _problem("policy_needs", f"merit.{name}", other=f"rule.shares.{name}")


def _share(name: str, merit: Merit, share: Decimal) -> Iterator[Problem]:
    """A share needs two ends to be earned between. A scale that is written out is checked with its column."""
    key = f"rule.shares.{name}"
    if merit.is_category:
        if not merit.points:
            yield _problem("policy_needs", key, other=f"merit.{name}.points")
        elif share and len(set(merit.points.values())) == 1:
            yield _problem("policy_value", f"merit.{name}.points", ", ".join(map(str, merit.points.values())))
    elif share and not merit.scale:
        ends = scale_of(merit)
        if ends is None:
            yield _problem("policy_needs", key, other=f"merit.{name}.scale/range")
        elif any(_scale(key, merit, *ends)):
            yield _problem("policy_needs", key, other=f"merit.{name}.scale")
