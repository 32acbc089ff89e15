"""A round in people, before it is run: who is eligible, who would win, and what each criterion decides."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

import pandas as pd

from scholarship_audit.award.allocate import Awards, allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.funded import Funded
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.summary import summarise_awards
from scholarship_audit.errors import InputError
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.conditions import failing
from scholarship_audit.intake.fund_cells import is_on_scale
from scholarship_audit.intake.fund_conditions import not_given
from scholarship_audit.monitoring.past import Past
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.record import store
from scholarship_audit.record.past import past_of
from scholarship_audit.record.repeats import already_sealed
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.preview import Example, FundsAhead, LastRule, Preview
from scholarship_audit.setup.doubts import favouring_the_rich
from scholarship_audit.setup.finish import policy_of
from scholarship_audit.setup.inspection import Inspection, inspect
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.trial import severity_shift
from scholarship_audit.setup.values import each_once
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.decide import require_competition, rule_for

# At each end of the list of winners, and after it.
_SHOWN = 3
_MOST_POOLS = 10
# To learn from a longer history takes too long for a look before the run.
_MOST_PAST_ROWS = 20_000


def preview_round(
    applicants: Cohort,
    history: Cohort | None,
    policy: Policy,
    *,
    round_name: str,
    home: Path | None,
    otherwise: Cohort | None = None,
) -> Preview:
    """Decide a round for a look, and write nothing. Raises InputError where a run would, and where nobody would win.

    `otherwise` is the same file, read with the opposite choice about readers' severity.
    """
    require_competition(applicants, policy)
    past = Past()
    if home and store.exists(home):
        with store.reading(home) as record:
            past = past_of(record, with_people=history is not None)
    last = past.rounds[-1] if past.rounds else None
    preview = Preview(
        policy=policy,
        applicants=len(applicants),
        eligible=int(applicants.active.sum()),
        ruled_out={name: int(failing(one, applicants.values[name]).sum()) for name, one in policy.eligibility.items()},
        last=_last_rule(last.round, last.policy, last.allocation) if last else None,
        favouring_the_rich=tuple(favouring_the_rich(policy)),
        repeats=already_sealed(home, applicants, policy) if home else None,
        stages=_passed(applicants, policy),
    )
    if (rule := _rule(history, policy, past)) is None:
        return preview
    awards = allocate(applicants, Fund.of(policy, rule, TERMS), policy, round_name)
    if not awards.awarded.any():
        raise InputError([Problem("nobody_wins")], policy.language)
    winners = awards.ranking[awards.awarded[awards.ranking]].tolist()
    others = awards.ranking[~awards.awarded[awards.ranking]].tolist()
    if otherwise is not None:
        both = (otherwise, applicants) if policy.scores.adjust == "severity" else (applicants, otherwise)
        with suppress(InputError):
            preview = replace(preview, shift=severity_shift(*both, policy, rule, round_name))
    preview = replace(preview, allocation=summarise_awards(awards, applicants, policy))
    if awards.funded:
        # No one ranking says who wins, so there are no first and last winners to show.
        return replace(preview, funds=_funds_ahead(awards.funded, applicants, policy))
    final = winners[_SHOWN:][-_SHOWN:]
    following = others[:_SHOWN]
    if policy.budget.pool:
        lasts = _one_a_pool(awards, winners, "last")
        # A short list of winners is still shown whole.
        final = lasts if len(winners) > 2 * _SHOWN else sorted({*final, *lasts}, key=winners.index)
        following = _one_a_pool(awards, others, "first")
    return replace(
        preview,
        first=_people(awards, winners[:_SHOWN]),
        final=_people(awards, final),
        next=_people(awards, following),
    )


def look_before_running(setup: Setup, home: Path, words: Words) -> tuple[Inspection, Preview | None]:
    """There is a preview only of a round that can be run."""
    found = inspect(setup, home, words)
    if not (found.policy and found.applicants):
        return found, None
    try:
        preview = preview_round(
            found.applicants,
            found.history,
            found.policy,
            round_name=setup.round_name or "",
            home=home,
            otherwise=found.otherwise,
        )
    except InputError as error:
        return Inspection(error.problems), None
    return found, preview


def readers_so_far(setup: Setup) -> dict[str, bytes]:
    """The readers' report and its lists, by file name. Files may still lack reviews. Nothing is written."""
    from scholarship_audit.report.files import reader_files
    from scholarship_audit.workflows.readers import readers

    applicants = setup.applicants.source
    attached = setup.sources
    policy = policy_of(setup)
    if policy.rubric and attached.scores is None:
        raise InputError([Problem("scores_needed")], policy.language)
    scores = applicants if attached.scores is None else attached.scores
    return reader_files(readers(scores, policy, applicants=applicants, conflicts=attached.conflicts))


def _last_rule(name: str, policy: Policy, allocation: Allocation) -> LastRule:
    funds = tuple(fund.terms for fund in allocation.funds.funds) if allocation.funds else ()
    return LastRule(round=name, policy=policy, rule=allocation.rule, funds=funds)


def _funds_ahead(funded: Funded, applicants: Cohort, policy: Policy) -> FundsAhead:
    unheld = {}
    off_scale = []
    for column in dict.fromkeys(funded.caps.asked.values()):
        values = applicants.values[column].dropna()
        by_fund = not_given(applicants.funds, column, map(str, values.unique()), policy)
        unheld[column] = each_once(*by_fund.values())
        conditions = [fund.conditions[column] for fund in applicants.funds if column in fund.conditions]
        limits = [float(end) for one in conditions for end in (one.min, one.max) if end]
        if len(values) and not all(is_on_scale(limit, values.min(), values.max()) for limit in limits):
            off_scale.append(column)
    return FundsAhead(
        not_given={column: values for column, values in unheld.items() if values},
        off_scale=tuple(off_scale),
        most_money=max(funded.totals(), default=Decimal(0)),
        most_awards=max(funded.holdings.awards.values(), default=0),
    )


def _passed(applicants: Cohort, policy: Policy) -> dict[str, int]:
    stopped = applicants.facts.get("stopped_at", 0)
    went_on = (applicants.active & ((stopped == 0) | (stopped > n)) for n in range(1, len(policy.stages) + 1))
    return {name: int(own.sum()) for name, own in zip(policy.stages, went_on, strict=True)}


def _rule(history: Cohort | None, policy: Policy, past: Past) -> Rule | None:
    """None where it is still to be learned."""
    if declared_rule(policy) or past.rule:
        return rule_for(policy, past, None)
    if history is None or len(history) > _MOST_PAST_ROWS:
        return None
    from scholarship_audit.findings.audit import audit_history
    from scholarship_audit.monitoring.guard import guard_history

    human, _ = guard_history(history, policy, past)
    return rule_for(policy, past, None if human is None else audit_history(human, policy, proxies=False).audit)


def _one_a_pool(awards: Awards, rows: list[int], keep: Literal["first", "last"]) -> list[int]:
    """Each pool has its own line, so scores can be compared only within one."""
    pools = pd.Series(awards.competition.pools[rows], index=rows)
    return pools.drop_duplicates(keep=keep).sort_values().index[:_MOST_POOLS].tolist()


def _people(awards: Awards, rows: list[int]) -> tuple[Example, ...]:
    facts = awards.eligible.facts
    values = awards.eligible.values
    decisions = awards.decisions[awards.decisions["id"].isin(facts["id"])]
    return tuple(
        Example(
            id=facts["id"].iloc[row],
            name=facts["name"].iloc[row] if "name" in facts else "",
            pool=decisions["pool"].iloc[row],
            rank=int(decisions["rank"].iloc[row]),
            score=awards.scores.at(row),
            amount=Decimal(amount) if (amount := decisions["amount"].iloc[row]) else None,
            values={criterion.column: values[criterion.column].iloc[row] for criterion in awards.rule.criteria},
        )
        for row in rows
    )
