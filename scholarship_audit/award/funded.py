"""A whole cohort before many funds: each fund's winners and alternates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, takewhile

import numpy as np
import pandas as pd

from scholarship_audit.award.allocator import Purse
from scholarship_audit.award.budget import Amounts, Chosen, Ranking
from scholarship_audit.award.candidates import Candidates
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funds import Holdings, amount_of, choose, choosing_order, share_out
from scholarship_audit.award.rule import named_rules, ticket
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.funds import GENERAL, FundTerms
from scholarship_audit.policy.model import Funds, Policy


@dataclass(frozen=True)
class Funded:
    """The `funds` and their `terms`, in the order in which they chose. A candidate is a row of those who are eligible.

    `advised` has whom the rule picks for each fund, best first; `holdings` what everybody really holds; `lottery`
    those for whom a ticket decided a fund.

    `offers` has a row per winner and alternate of each fund, in the funds' order and then by rank:
        file, id, fund      the candidate, their id and the fund's name
        rank, score         among the fund's eligible applicants, and a Decimal; None for one who is not eligible
        status, amount      awarded or alternate, and a Decimal
    """

    funds: tuple[Fund, ...]
    terms: tuple[FundTerms, ...]
    caps: Funds
    candidates: Candidates
    advised: list[list[int]]
    holdings: Holdings
    offers: pd.DataFrame
    lottery: Chosen

    def with_status(self, status: str) -> Chosen:
        """Who has this status with any fund."""
        return np.isin(np.arange(len(self.candidates)), self.offers["file"][self.offers["status"] == status])

    def totals(self) -> Amounts:
        """What each candidate receives."""
        totals = np.full(len(self.candidates), Decimal(0), dtype=object)
        for own in self.winners().values():
            for who, amount in own.items():
                totals[who] += amount
        return totals

    def winners(self) -> dict[str, dict[int, Decimal]]:
        """What each fund gives to each of its winners, best first."""
        found: dict[str, dict[int, Decimal]] = {fund.name: {} for fund in self.funds}
        awards = self.offers[self.offers["status"] == "awarded"]
        for who, fund, amount in awards[["file", "fund", "amount"]].to_numpy().tolist():
            found[fund][who] = amount
        return found

    def anyone_of(self, chosen: Sequence[list[int]]) -> Chosen:
        """Who is on any of the funds' lists."""
        return np.isin(np.arange(len(self.candidates)), [who for own in chosen for who in own])

    def refill(self, ranking: Ranking) -> Chosen:
        """Who would win anything if the general rule ranked them so."""
        order = ranking.tolist()
        general = {terms.name for terms in self.terms if terms.rule == GENERAL}

        def line_of(fund: Fund) -> Iterator[int]:
            if fund.name not in general:
                return self.candidates.line(fund)
            return filter(self.candidates.eligible(fund).__getitem__, order)

        return self.anyone_of(share_out(self.funds, line_of, Holdings.before_any(self.caps, self.candidates)))


def candidates_of(cohort: Cohort, tickets: Sequence[str]) -> Candidates:
    """A cohort in plain lists, with its finalists in play."""
    values = {str(name): own.astype(object).where(own.notna(), None).tolist() for name, own in cohort.values.items()}
    return Candidates(tickets, values, cohort.finalists.tolist())


def give_funds(eligible: Cohort, general: Fund, policy: Policy, caps: Funds, round_name: str) -> Funded:
    """Let each fund choose in turn. Where a committee has chosen, that is only advice."""
    ids = eligible.facts["id"].tolist()
    candidates = candidates_of(eligible, [ticket(policy.seed, round_name, who) for who in ids])
    rules = named_rules(policy)
    terms = {row.name: row for row in eligible.funds}
    funds = choosing_order((general.for_row(row, rules) for row in eligible.funds), candidates)
    holdings = Holdings.before_any(caps, candidates)
    lottery = np.zeros(len(ids), dtype=bool)
    lines = _whole_lines(funds, candidates)
    advised = []
    for fund, line in zip(funds, lines, strict=True):
        chosen = choose(fund, line, holdings, Purse.full(fund.budget, len(ids)))
        if eligible.choices is None:
            lottery[_tied(chosen, _next_in_line(fund, line, chosen, holdings), candidates.scores(fund.rule))] = True
        advised.append(chosen)
    if eligible.choices is None:
        lists = [_with_alternates(*turn, holdings) for turn in zip(funds, lines, advised, strict=True)]
    else:
        holdings = Holdings.before_any(caps, candidates)
        lists = _as_chosen(funds, eligible.choices, holdings)
    rows = [row for turn in zip(funds, lines, lists, strict=True) for row in _offers(*turn, candidates)]
    offers = pd.DataFrame(rows, columns=["file", "fund", "rank", "score", "status", "amount"], dtype=object)
    offers = offers.astype({"file": np.intp})
    offers.insert(1, "id", pd.Series([ids[who] for who in offers["file"]], dtype=object))
    return Funded(
        funds=tuple(funds),
        terms=tuple(terms[fund.name] for fund in funds),
        caps=caps,
        candidates=candidates,
        advised=advised,
        holdings=holdings,
        offers=offers,
        lottery=lottery,
    )


# A fund's winners and alternates: each one's status and amount.
_FundList = dict[int, tuple[str, Decimal]]


def _whole_lines(funds: Sequence[Fund], candidates: Candidates) -> list[list[int]]:
    """Each fund's `Candidates.line`, all at once, which is quicker."""
    rankings = {rule: np.array(candidates.ranking(rule), dtype=np.intp) for rule in {fund.rule for fund in funds}}
    lines = []
    for fund in funds:
        ranking = rankings[fund.rule]
        is_eligible = np.frombuffer(candidates.eligible(fund), dtype=bool)
        lines.append(ranking[is_eligible[ranking]].tolist())
    return lines


def _next_in_line(fund: Fund, line: list[int], chosen: list[int], holdings: Holdings) -> Iterator[int]:
    taken = set(chosen)
    return (who for who in holdings.with_room(line, amount_of(fund)) if who not in taken)


def _tied(chosen: list[int], behind: Iterator[int], scores: Sequence[Decimal | None]) -> list[int]:
    """Those who share the last winner's score, if the fund had to leave any of them out."""
    if not chosen:
        return []
    last = scores[chosen[-1]]
    left_out = list(takewhile(lambda who: scores[who] == last, behind))
    if not left_out:
        return []
    return [*left_out, *(who for who in chosen if scores[who] == last)]


def _with_alternates(fund: Fund, line: list[int], chosen: list[int], holdings: Holdings) -> _FundList:
    """An alternate still has room once every fund has chosen."""
    waiting = islice(_next_in_line(fund, line, chosen, holdings), fund.alternates(len(chosen)))
    amount = amount_of(fund)
    return dict.fromkeys(chosen, ("awarded", amount)) | dict.fromkeys(waiting, ("alternate", amount))


def _as_chosen(funds: Sequence[Fund], choices: pd.DataFrame, holdings: Holdings) -> list[_FundList]:
    """A committee's own lists. Its awards are added to the `holdings`."""
    lists: dict[str, _FundList] = {fund.name: {} for fund in funds}
    for who, fund, status, amount in choices[["file", "fund", "status", "amount"]].to_numpy().tolist():
        lists[fund][who] = status, amount
        if status == "awarded":
            holdings.give(who, amount)
    return list(lists.values())


def _offers(fund: Fund, line: list[int], listed: _FundList, candidates: Candidates) -> Iterator[tuple[object, ...]]:
    scores = candidates.scores(fund.rule)
    ranked = ((who, rank) for rank, who in enumerate(line, 1) if who in listed)
    ranks = dict(islice(ranked, len(listed)))
    for who in (*ranks, *sorted(listed.keys() - ranks.keys())):
        yield who, fund.name, ranks.get(who), scores[who] if who in ranks else None, *listed[who]
