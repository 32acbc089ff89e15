"""From many funds' winners to each fund's totals."""

from decimal import Decimal

import numpy as np

from scholarship_audit.award.funded import Funded
from scholarship_audit.award.rule import named_rules
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.funds import FundResult, FundsAllocation


def summarise_funds(funded: Funded, eligible: Cohort, policy: Policy) -> FundsAllocation:
    candidates = funded.candidates
    lists = dict(list(funded.offers.groupby(["fund", "status"])["amount"]))
    has_a_fund = np.zeros(len(eligible), dtype=bool)
    results = []
    for fund, terms, advised in zip(funded.funds, funded.terms, funded.advised, strict=True):
        marked = np.frombuffer(candidates.eligible(fund), dtype=bool)
        has_a_fund |= marked
        paid = lists.get((fund.name, "awarded"), ())
        results.append(
            FundResult(
                terms=terms,
                eligible=int(marked.sum()),
                awarded=len(paid),
                alternates=len(lists.get((fund.name, "alternate"), ())),
                spent=sum(paid, Decimal(0)),
                cutoff=candidates.scores(fund.rule)[advised[-1]] if advised else None,
            )
        )
    used = {terms.rule for terms in funded.terms}
    asked = dict.fromkeys(column for terms in funded.terms for column in terms.conditions)
    blanks = {column: int((eligible.values[column].isna() & eligible.finalists).sum()) for column in asked}
    return FundsAllocation(
        funds=tuple(results),
        rules={name: rule for name, rule in named_rules(policy).items() if name in used},
        blanks={column: count for column, count in blanks.items() if count},
        no_fund=int((eligible.finalists & ~has_a_fund).sum()),
    )
