"""Which of many funds are open to whom, and how that falls on the groups."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.funded import candidates_of
from scholarship_audit.award.funds import Holdings, choosing_order, share_out
from scholarship_audit.award.rule import named_rules
from scholarship_audit.findings.columns import Measured
from scholarship_audit.findings.tallies import with_decisions
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings
from scholarship_audit.policy.funds import FundCondition, FundTerms
from scholarship_audit.policy.model import Funds, Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.access import Access, GroupAccess
from scholarship_audit.results.audit import OPEN_FUNDS
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.turns import SLACK

_NO_RULE = Rule((), "declared")


@dataclass(frozen=True, kw_only=True)
class OpenFund:
    """A fund that is `open` to some. It gave so many `awards` of this mean `amount`; or, if that is not known, has."""

    terms: FundTerms
    open: Flags
    awards: int
    amount: float


class OpenFunds:
    """A cohort before its funds sheet. Everyone in `cohort` competed."""

    def __init__(self, cohort: Cohort, policy: Policy) -> None:
        assert policy.funds is not None
        self.cohort = cohort
        self.policy = policy
        self.most_awards = policy.funds.max_awards or math.inf
        self.room = room_before_any(cohort, policy.funds)

    @cached_property
    def funds(self) -> list[OpenFund]:
        """In the order in which they choose. A fund is open to those who meet its conditions and have room for it."""
        candidates, general = self._candidates, self._general
        sheet = {terms.name: terms for terms in self.cohort.funds}
        given = self._given()
        found = []
        for fund in choosing_order((general.for_row(terms, {}) for terms in sheet.values()), candidates):
            terms = sheet[fund.name]
            awards, amount = (terms.awards, float(terms.amount)) if given is None else given.get(fund.name, (0, 0.0))
            eligible = np.frombuffer(candidates.eligible(fund), dtype=bool)
            has_room = self.room + SLACK >= float(terms.amount)
            found.append(OpenFund(terms=terms, open=eligible & has_room, awards=awards, amount=amount))
        return found

    @cached_property
    def cells(self) -> dict[str, Measured]:
        """For each column that funds ask about, but the groups: which of the conditions on it an applicant meets."""
        asked: dict[str, dict[FundCondition, None]] = defaultdict(dict)
        for terms in self.cohort.funds:
            for column in terms.conditions.keys() - self.policy.groups.keys():
                asked[column][terms.conditions[column]] = None
        found = {}
        for column, conditions in sorted(asked.items()):
            codes = np.zeros(len(self.cohort), dtype=np.intp)
            for condition in conditions:
                met = self._candidates.eligible(replace(self._general, eligibility={column: condition}))
                codes, levels = pd.factorize(2 * codes + np.frombuffer(met, dtype=bool), sort=True)
            if len(levels) > 1:
                found[column] = Measured(OPEN_FUNDS, codes, np.ones(len(codes), dtype=bool), tuple(map(str, levels)))
        return found

    def limits(self, held: Collection[str]) -> dict[str, Measured]:
        """The `cells` of the columns of numbers, but for those that are `held` equal already.

        Passing a lowest grade both opens funds and tells of merit. Of two applicants with the same prospects, the one
        whose school has fewer funds would then be the stronger, unless the limits that they pass are held equal too.
        """
        numbers = self.cohort.values.select_dtypes("number")
        return {column: cell for column, cell in self.cells.items() if column in numbers and column not in held}

    @cached_property
    def _candidates(self) -> Candidates:
        return _everybody(self.cohort, [""] * len(self.cohort))

    @cached_property
    def _general(self) -> Fund:
        return Fund.of(self.policy, _NO_RULE, TERMS)

    def restricted(self, column: str) -> frozenset[str]:
        """The names of the funds that are for some groups of this column only."""
        return frozenset(terms.name for terms in self.cohort.funds if column in terms.restricted and terms.awards)

    def received(self, names: frozenset[str]) -> tuple[Flags, Floats] | None:
        """Who won any of these funds, and how much; None where it is not known which fund gave what."""
        if self._awards is None:
            return None
        awards = self._awards[self._awards["fund"].isin(names)]
        return np.isin(np.arange(len(self.cohort)), awards["file"]), self._by_applicant(awards)

    def paid_beyond_mean(self) -> Floats:
        """What each applicant received, less the mean award of each fund that they won."""
        if (awards := self._awards) is None:
            return np.zeros(len(self.cohort))
        beyond = (awards["amount"] - awards.groupby("fund")["amount"].transform("mean")).round(4)
        return self._by_applicant(awards.assign(amount=beyond))

    def _by_applicant(self, awards: pd.DataFrame) -> Floats:
        return np.bincount(awards["file"].to_numpy(dtype=np.intp), awards["amount"], len(self.cohort)).astype(float)

    @cached_property
    def _awards(self) -> pd.DataFrame | None:
        choices = self.cohort.choices
        return None if choices is None else choices[choices["status"] == "awarded"].astype({"amount": float})

    def _given(self) -> dict[str, tuple[int, float]] | None:
        if (awards := self._awards) is None:
            return None
        return {str(name): (len(own), float(own.mean())) for name, own in awards.groupby("fund")["amount"]}


def without_conditions(cohort: Cohort, columns: Collection[str]) -> Cohort:
    """The cohort as if no fund asked about these columns."""
    funds = (
        replace(terms, conditions={name: one for name, one in terms.conditions.items() if name not in columns})
        for terms in cohort.funds
    )
    return replace(cohort, funds=tuple(funds))


def as_decided(awards: Awards) -> Cohort:
    """Those who competed for many funds, with what each one won, whether the rule or a committee chose."""
    assert awards.funded is not None
    eligible = with_decisions(awards.eligible, awards.awarded)
    facts = eligible.facts.assign(amount=np.asarray(awards.amounts, dtype=float))
    return replace(eligible, facts=facts, choices=awards.funded.offers[["file", "fund", "status", "amount"]])


def room_before_any(cohort: Cohort, caps: Funds) -> Floats:
    """The money that each applicant may receive, less their outside aid."""
    aid = np.nan_to_num(cohort.values[caps.outside_aid].to_numpy(dtype=float)) if caps.outside_aid else 0
    return np.asarray(np.full(len(cohort), float(caps.max_money or math.inf)) - aid)


def access_of(cohort: Cohort, policy: Policy) -> Access | None:
    """What the funds sheet opens to each group, whoever won. None for a programme with one fund."""
    if not cohort.funds:
        return None
    opened = OpenFunds(cohort.take(cohort.active), policy)
    return Access(
        funds=sum(terms.awards > 0 for terms in cohort.funds),
        groups=tuple(_by_group(opened)),
        restricted=tuple(terms for terms in cohort.funds if terms.restricted and terms.awards),
    )


def _by_group(opened: OpenFunds) -> Iterator[GroupAccess]:
    cohort = opened.cohort
    count = np.zeros(len(cohort))
    share = np.zeros(len(cohort))
    for fund in opened.funds:
        if fund.terms.awards and (eligible := int(fund.open.sum())):
            count += fund.open
            share += fund.open * float(fund.terms.amount) * min(fund.terms.awards / eligible, 1)
    for by in groupings(cohort):
        apart = opened.received(opened.restricted(by.column))
        for g in (by.reference, *by.others):
            members = by.codes == g
            yield GroupAccess(
                column=by.column,
                group=by.names[g],
                n=int(members.sum()),
                funds=float(count[members].mean()),
                money=float(share[members].mean()),
                no_fund=int((count[members] == 0).sum()),
                restricted_winners=None if apart is None else int(apart[0][members].sum()),
                restricted_money=None if apart is None else float(apart[1][members].sum()),
            )


def picked_by_funds(cohort: Cohort, rule: Rule, policy: Policy) -> Flags:
    """Whom the rule would give any fund, of all in the competition. A tie goes to whoever really won more."""
    assert policy.funds is not None
    competing = cohort.take(cohort.active)
    received = competing.facts.get("amount", pd.Series(competing.awarded)).astype(float).fillna(0)
    candidates = _everybody(competing, [f"{rank:012.0f}" for rank in received.rank(method="min", ascending=False)])
    general = Fund.of(policy, rule, TERMS)
    rules = named_rules(policy)
    funds = choosing_order((general.for_row(terms, rules) for terms in cohort.funds), candidates)
    chosen = share_out(funds, candidates.line, Holdings.before_any(policy.funds, candidates))
    picked = np.zeros(len(cohort), dtype=bool)
    picked[np.flatnonzero(cohort.active)[[who for own in chosen for who in own]]] = True
    return picked


def _everybody(cohort: Cohort, tickets: Sequence[str]) -> Candidates:
    """With those who stopped at a stage: the funds were open to them too."""
    return Candidates(tickets, candidates_of(cohort, tickets).values, [True] * len(cohort))
