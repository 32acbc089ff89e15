"""From scores to a decision for every applicant."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.award.budget import Amounts, Chosen, Competition, Ranking, draw_lots, rank_by
from scholarship_audit.award.fund import Fund
from scholarship_audit.award.funded import Funded, give_funds
from scholarship_audit.award.scores import Scores, score_all, score_criterion
from scholarship_audit.errors import InputError
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Budget, Policy
from scholarship_audit.policy.rule import Rule, written
from scholarship_audit.problems import Problem


@dataclass(frozen=True)
class Awards:
    """A decided round. The arrays have a value per applicant of `eligible`.

    `advised` is whom the rule picks, and `awarded` who wins; they differ only where the committee decides. Those who
    stopped at a stage are refused by the committee, and are not in the `ranking`. With many funds, `funded` has each
    one's part; the rest is then by applicant, under the general rule, and counts an award from any fund.

    `decisions` has a row per applicant of the file, in the cohort's order:
        id, pool, score, amount    text, "" where there is none; numbers are exact
        rank                       within the pool, missing for those who are not ranked
        status                     awarded, alternate, refused, ineligible or withdrawn
        decided_by                 rule, committee, or file (its status column took the applicant out)
        awarded, advised, lottery  booleans; `lottery` where a ticket decided the award or its amount
    """

    fund: Fund
    eligible: Cohort
    competition: Competition
    scores: Scores
    draw: NDArray[np.intp]
    ranking: Ranking
    advised: Chosen
    awarded: Chosen
    amounts: Amounts | None
    decisions: pd.DataFrame
    funded: Funded | None = None

    @property
    def rule(self) -> Rule:
        return self.fund.rule

    @cached_property
    def same_size(self) -> Competition:
        """The budget; or, under a fixed cut-off, as many awards as reach it."""
        if self.fund.cutoff is None:
            return self.competition
        return Competition.of(self.eligible.facts, Budget(awards=int(self.advised.sum())))

    def among_finalists(self) -> "Awards":
        """The same round, with arrays for those alone who were ranked."""
        kept = self.eligible.finalists
        if kept.all():
            return self
        places = np.cumsum(kept) - 1
        return replace(
            self,
            eligible=self.eligible.take(kept),
            competition=self.competition.among(kept),
            scores=replace(self.scores, units=self.scores.units[kept], known=self.scores.known[kept]),
            draw=places[self.draw[kept[self.draw]]],
            ranking=places[self.ranking],
            advised=self.advised[kept],
            awarded=self.awarded[kept],
            amounts=None if self.amounts is None else self.amounts[kept],
            funded=None,
        )

    def refill(self, scores: NDArray[np.generic]) -> Chosen:
        """Who would win under other scores, with the same budget and the same lottery tickets."""
        ranking = rank_by(scores, self.draw)
        ranking = ranking[self.eligible.finalists[ranking]]
        return self.funded.refill(ranking) if self.funded else self.same_size.fill(ranking)


def allocate(applicants: Cohort, fund: Fund, policy: Policy, round_name: str) -> Awards:
    """Rank those in the competition, and decide each one's candidacy for a fund."""
    eligible = applicants.take(applicants.active)
    scores = score_all(fund.rule, eligible.values)
    ranked = eligible.finalists
    if not scores.known[ranked].all():
        raise InputError(_unscored(eligible, fund.rule, scores), policy.language)
    competition = Competition.of(eligible.facts, fund.budget)
    draw = draw_lots(policy.seed, round_name, eligible.facts["id"].tolist())
    ranking = rank_by(scores.units, draw)
    ranking = ranking[ranked[ranking]]
    funded = None
    if policy.funds and eligible.funds:
        funded = give_funds(eligible, fund, policy, policy.funds, round_name)
        outcome = _of_many_funds(funded)
        # Whatever refills a budget without regard to funds makes as many winners.
        competition = Competition.of(eligible.facts, Budget(awards=int(outcome.advised.sum())))
    else:
        outcome = _of_one_fund(
            eligible, fund, competition, scores, ranking, by_committee=policy.decided_by == "committee"
        )
    awarded = outcome.awarded
    texts = np.full(len(eligible), "", dtype=object)
    if outcome.amounts is not None:
        texts[awarded] = list(map(cache(written), outcome.amounts[awarded]))

    competing = pd.DataFrame(
        {
            "rank": pd.arrays.IntegerArray(competition.ranks(ranking), mask=~ranked),
            "score": np.where(ranked, scores.texts(), ""),
            "awarded": awarded,
            "status": np.select([awarded, outcome.alternate], ["awarded", "alternate"], "refused"),
            "amount": texts,
            "decided_by": np.where(ranked, policy.decided_by, "committee"),
            "advised": outcome.advised,
            "lottery": outcome.lottery,
        },
        index=np.flatnonzero(applicants.active),
    )
    decisions = pd.concat([competing, _set_apart(applicants)]).sort_index()
    decisions.insert(0, "id", applicants.facts["id"])
    decisions.insert(5, "pool", applicants.facts["pool"].astype("str").fillna("") if fund.budget.pools else "")
    return Awards(
        fund=fund,
        eligible=eligible,
        competition=competition,
        scores=scores,
        draw=draw,
        ranking=ranking,
        advised=outcome.advised,
        awarded=awarded,
        amounts=outcome.amounts,
        decisions=decisions,
        funded=funded,
    )


@dataclass(frozen=True)
class _Outcome:
    advised: Chosen
    awarded: Chosen
    alternate: Chosen
    amounts: Amounts | None
    lottery: Chosen


def _of_one_fund(
    eligible: Cohort, fund: Fund, competition: Competition, scores: Scores, ranking: Ranking, *, by_committee: bool
) -> _Outcome:
    ranked = eligible.finalists
    advised = competition.fill(ranking) if fund.cutoff is None else ranked & scores.reach(fund.cutoff)
    awarded = eligible.awarded if by_committee else advised
    amounts = None
    best_first = ranking[awarded[ranking]]
    if (paid := competition.amounts(best_first)) is not None:
        amounts = np.full(len(eligible), Decimal(0), dtype=object)
        amounts[best_first] = paid
    if by_committee:
        alternate = np.asarray(eligible.facts.get("alternate", False), dtype=bool)
    else:
        won = np.bincount(competition.pools[awarded], minlength=len(fund.budget.pools) or 1).tolist()
        last_listed = np.array([count + fund.alternates(count) for count in won])
        alternate = ranked & ~awarded & (competition.ranks(ranking) <= last_listed[competition.pools])
    tier = pd.factorize(amounts)[0] if fund.budget.tiers and amounts is not None else awarded
    # No ticket decides between those whom people set apart: by a stage, or by a committee's choice.
    lottery = _split_ties(
        tier, among=[competition.pools, ranked, awarded & by_committee, pd.factorize(scores.units)[0]]
    )
    return _Outcome(advised=advised, awarded=awarded, alternate=alternate, amounts=amounts, lottery=lottery)


def _of_many_funds(funded: Funded) -> _Outcome:
    return _Outcome(
        advised=funded.anyone_of(funded.advised),
        awarded=funded.with_status("awarded"),
        alternate=funded.with_status("alternate"),
        amounts=funded.totals(),
        lottery=funded.lottery,
    )


def _split_ties(result: NDArray[np.generic], among: list[NDArray[np.generic]]) -> Chosen:
    """Who is equal, in each of these respects, to somebody whose result differs."""
    tied = pd.Series(result).groupby(among)
    return np.asarray(tied.transform("min") != tied.transform("max"))


def _set_apart(applicants: Cohort) -> pd.DataFrame:
    facts = applicants.facts[~applicants.active]
    return pd.DataFrame(
        {
            "rank": pd.array([None] * len(facts), dtype="Int64"),
            "score": "",
            "awarded": False,
            "status": facts["standing"].astype(str),
            "amount": "",
            "decided_by": np.where(facts["fails_condition"], "rule", "file") if "fails_condition" in facts else "file",
            "advised": False,
            "lottery": False,
        },
        index=facts.index,
    )


def _unscored(eligible: Cohort, rule: Rule, scores: Scores) -> list[Problem]:
    """Intake has checked the values against the policy; a learned rule may still have no points for a new level."""
    places = np.flatnonzero(~scores.known & eligible.finalists)
    values = eligible.values.iloc[places]
    rows = eligible.facts["row"].to_numpy()
    problems = []
    for criterion in rule.criteria:
        lacking = ~score_criterion(criterion, values).known
        for place, value in zip(places[lacking].tolist(), values[criterion.column][lacking], strict=True):
            file = eligible.file_of(place)
            problems.append(Problem("no_points", file, int(rows[place]), criterion.column, str(value)))
    return sorted(problems, key=lambda problem: (problem.file or "", problem.row or 0))
