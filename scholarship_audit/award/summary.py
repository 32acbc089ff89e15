"""From a decided round to its totals."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.fund_totals import summarise_funds
from scholarship_audit.award.scores import score_criterion
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Criterion, Weight
from scholarship_audit.results.allocation import Allocation, Breach, GroupAwards, Pool, TierAwards, Worth
from scholarship_audit.results.funds import FundBreach, FundsAllocation
from scholarship_audit.stats.arrays import defined
from scholarship_audit.stats.shares import Shares


def summarise_awards(awards: Awards, applicants: Cohort, policy: Policy) -> Allocation:
    """A round in totals, which name nobody."""
    status = awards.decisions["status"].value_counts()
    eligible = len(awards.eligible)
    awarded = int(awards.awarded.sum())
    pools = tuple(_pools(awards, policy))
    funds = summarise_funds(awards.funded, awards.eligible, policy) if awards.funded else None
    breaches = _overdrawn(funds) if funds else awards.competition.breaches(awards.awarded)
    tiers: tuple[TierAwards, ...] = ()
    if policy.budget.tiers and awards.amounts is not None:
        counts = Counter(awards.amounts[awards.awarded])
        tiers = tuple(TierAwards(amount, counts[amount]) for amount in sorted(counts, reverse=True))
    return Allocation(
        applicants=len(applicants),
        eligible=eligible,
        withdrawn=int(status.get("withdrawn", 0)),
        ineligible=int(status.get("ineligible", 0)),
        awarded=awarded,
        alternates=int(status.get("alternate", 0)),
        rate=awarded / eligible if eligible else None,
        places=None if awards.funded else awards.competition.places,
        spent=None if awards.amounts is None else sum(awards.amounts[awards.awarded], Decimal(0)),
        within_budget=not breaches,
        breaches=breaches,
        decided_by="committee" if policy.decided_by == "committee" else "rule",
        passed_over=int((awards.advised & ~awards.awarded).sum()),
        preferred=int((awards.awarded & ~awards.advised).sum()),
        lottery=int(awards.decisions["lottery"].sum()),
        weights={criterion.column: _weight(criterion) for criterion in awards.rule.criteria},
        cutoff=pools[0].cutoff if len(pools) == 1 else policy.rule.cutoff,
        rule=awards.rule,
        pools=pools,
        tiers=tiers,
        worth=tuple(_worth(awards)),
        groups=tuple(_groups(awards, applicants)),
        funds=funds,
    )


def _overdrawn(funds: FundsAllocation) -> tuple[Breach, ...]:
    """A round is outside its budget if any of its funds is."""
    kinds: dict[FundBreach, Breach] = {"places": "too_many", "money": "money"}
    return tuple(breach for kind, breach in kinds.items() if kind in funds.breaches)


def _weight(criterion: Criterion) -> Weight:
    if criterion.levels is None:
        return criterion.weight
    return {level: criterion.points(level) for level in criterion.levels}


def _pools(awards: Awards, policy: Policy) -> Iterator[Pool]:
    competition = awards.competition
    scores = awards.scores
    budget = policy.budget
    spent = competition.spent_by_pool(awards.awarded)
    for code, name in enumerate(budget.pools or ("",)):
        members = competition.pools == code
        picked = awards.ranking[(members & awards.advised)[awards.ranking]]
        cutoff = policy.rule.cutoff
        tied = np.zeros(len(members), dtype=bool)
        if cutoff is None and len(picked) and not awards.funded:
            cutoff = scores.at(picked[-1])
            level = members & awards.eligible.finalists & (scores.units == scores.units[picked[-1]])
            if policy.decided_by == "rule" and not awards.advised[level].all():
                tied = level
        yield Pool(
            pool=name if budget.pools else None,
            eligible=int(members.sum()),
            places=None if awards.funded else budget.places.get(name, competition.places),
            awarded=int(awards.awarded[members].sum()),
            cutoff=cutoff,
            tied=int(tied.sum()),
            tied_awarded=int(awards.awarded[tied].sum()),
            money=budget.pool_money.get(name),
            spent=spent.get(name, Decimal(0)),
            stopped=int((members & ~awards.eligible.finalists).sum()),
        )


def _worth(awards: Awards) -> Iterator[Worth]:
    if not len(awards.ranking):
        return
    total = awards.scores.floats()
    for criterion in awards.rule.criteria:
        points = score_criterion(criterion, awards.eligible.values).floats()
        low, high = np.quantile(points[awards.ranking], [0.1, 0.9])
        # Rounded so that scores that are equal without the criterion are not told apart by float error.
        without = awards.refill(np.round(total - points, 9))
        yield Worth(criterion.column, float(high - low), int((awards.advised & ~without).sum()))


def _groups(awards: Awards, applicants: Cohort) -> Iterator[GroupAwards]:
    status = awards.decisions["status"].to_numpy()
    awarded, advised = (awards.decisions[name].to_numpy(dtype=bool) for name in ("awarded", "advised"))
    for by in groupings(applicants):
        shares = Shares.of(by.codes, len(by.names), applicants.active, awarded, None)
        low, high = shares.interval()
        picked, withdrawn, ineligible = map(by.count, (advised, status == "withdrawn", status == "ineligible"))
        for g, group in enumerate(by.names):
            winners = awards.awarded & (by.codes[applicants.active] == g)
            yield GroupAwards(
                column=by.column,
                group=group,
                reference=g == 0,
                n=int(shares.total[g]),
                awarded=int(shares.count[g]),
                advised=int(picked[g]),
                rate=defined(shares.rate[g]),
                low=defined(low[g]),
                high=defined(high[g]),
                amount=None if awards.amounts is None else sum(awards.amounts[winners], Decimal(0)),
                withdrawn=int(withdrawn[g]),
                ineligible=int(ineligible[g]),
            )
