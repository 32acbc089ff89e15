"""From many funds' winners to each fund's totals, with why it has money left."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from scholarship_audit.award.breaches import breaches_in
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funded import Funded
from scholarship_audit.award.funds import cap_in_the_way
from scholarship_audit.award.placement import best_placement
from scholarship_audit.award.rule import named_rules
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.funds import FundBreach, FundResult, FundsAllocation, Idle, Unspent


def summarise_funds(funded: Funded, eligible: Cohort, policy: Policy) -> FundsAllocation:
    candidates = funded.candidates
    winners = funded.winners()
    alternates = Counter(funded.offers["fund"][funded.offers["status"] == "alternate"])
    in_all, by_fund = _count_breaches(funded) if policy.decided_by == "committee" else ({}, {})
    has_a_fund = np.zeros(len(eligible), dtype=bool)
    results = []
    by_rule = Decimal(0)
    for fund, terms, advised in zip(funded.funds, funded.terms, funded.advised, strict=True):
        marked = candidates.eligible(fund)
        has_a_fund |= np.frombuffer(marked, dtype=bool)
        by_rule += terms.amount * len(advised)
        own = winners[fund.name]
        results.append(
            FundResult(
                terms=terms,
                eligible=marked.count(1),
                awarded=len(own),
                alternates=alternates[fund.name],
                spent=sum(own.values(), Decimal(0)),
                cutoff=candidates.scores(fund.rule)[advised[-1]] if advised else None,
                blank=candidates.not_ruled_out(fund).count(1) - marked.count(1),
                unspent=_unspent(fund, terms, own, funded),
                breaches=by_fund.get(fund.name),
            )
        )
    used = {terms.rule for terms in funded.terms}
    rules = {name: rule for name, rule in named_rules(policy).items() if name in used}
    asked = {column for terms in funded.terms for column in terms.conditions}
    asked |= {criterion.column for rule in rules.values() for criterion in rule.criteria}
    blanks = {column: int((eligible.values[column].isna() & eligible.finalists).sum()) for column in sorted(asked)}
    return FundsAllocation(
        funds=tuple(results),
        rules=rules,
        blanks={column: count for column, count in blanks.items() if count},
        no_fund=int((eligible.finalists & ~has_a_fund).sum()),
        best=best_placement(funded.funds, candidates, funded.caps, by_rule),
        breaches=in_all,
    )


def _count_breaches(funded: Funded) -> tuple[dict[FundBreach, int], dict[str, dict[FundBreach, int]]]:
    """In the round, and by fund. Somebody over a cap counts once in the round, and once in each of their funds."""
    in_all: Counter[FundBreach] = Counter()
    by_fund: dict[str, Counter[FundBreach]] = defaultdict(Counter)
    for breach in breaches_in(funded):
        in_all[breach.kind] += 1
        for name in breach.funds:
            by_fund[name][breach.kind] += 1
    return dict(in_all), {name: dict(own) for name, own in by_fund.items()}


def _unspent(fund: Fund, terms: FundTerms, winners: Mapping[int, Decimal], funded: Funded) -> Unspent | None:
    money = terms.total - sum(winners.values())
    if money <= 0:
        return None
    candidates = funded.candidates
    eligible = np.flatnonzero(np.frombuffer(candidates.eligible(fund), dtype=bool)).tolist()
    others = [who for who in eligible if who not in winners]
    with_room = sum(1 for _ in funded.holdings.with_room(others, terms.amount))
    places = max(0, terms.awards - len(winners))
    why: Idle
    if with_room or not places:
        why = "not_chosen"
    elif cap_in_the_way(funded.caps, 0, Decimal(0), terms.amount):
        why = "above_cap"
    elif others:
        why = "at_cap"
    else:
        why = "too_few_eligible" if eligible else "nobody_eligible"
    shut_out = {
        name: candidates.eligible(fund, waived=name).count(1) - len(eligible) for name in sorted(terms.conditions)
    }
    most = max(shut_out.values(), default=0)
    return Unspent(
        places=places,
        money=money,
        why=why,
        at_cap=len(others) - with_room,
        with_room=with_room,
        narrowest=max(shut_out, key=shut_out.__getitem__) if most else None,
        shut_out=most,
    )
