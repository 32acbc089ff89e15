"""A round, from its files to its results. Nothing is written."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from scholarship_audit import clock
from scholarship_audit.award.allocate import Awards, allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule, learned_rule, require_settings
from scholarship_audit.award.summary import summarise_awards
from scholarship_audit.compare.families import families
from scholarship_audit.compare.run import Compared, compare_families
from scholarship_audit.errors import InputError
from scholarship_audit.findings.audit import audit_history, files_to_reread
from scholarship_audit.findings.boosting import check_fit, sample
from scholarship_audit.findings.open_funds import access_of, as_decided
from scholarship_audit.findings.readers import study_readers
from scholarship_audit.findings.tallies import with_decisions, without_amounts
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.doubles import likely_doubles
from scholarship_audit.intake.read import Attached, HistorySource, read_round
from scholarship_audit.monitoring.guard import guard_history
from scholarship_audit.monitoring.past import Past
from scholarship_audit.monitoring.profile import profile_of
from scholarship_audit.monitoring.round import monitor_round
from scholarship_audit.parallel import workers
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import without_reader_names
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.progress import STEPS, Progress, silent, stage
from scholarship_audit.report.sentences.shape_words import no_sum
from scholarship_audit.report.tables import RoundResults
from scholarship_audit.results.audit import Audit
from scholarship_audit.results.document import RoundDocument, versions
from scholarship_audit.serial import as_stored
from scholarship_audit.tables.table import TableSource
from scholarship_audit.wording.words import message

NO_PAST = Past()


def decide_round(
    applicants: TableSource,
    *,
    history: HistorySource | None = None,
    scores: TableSource | None = None,
    conflicts: TableSource | None = None,
    history_scores: HistorySource | None = None,
    history_conflicts: HistorySource | None = None,
    funds: TableSource | None = None,
    awards: TableSource | None = None,
    policy: PolicySource,
    round_name: str = "round",
    past: Past = NO_PAST,
    progress: Progress = silent,
) -> RoundResults:
    """Decide a round from files or DataFrames. `round_name` keys the tie lottery. Bad input raises `InputError`."""
    policy = load_policy(policy)
    compared_families = families(policy)
    require_settings(policy, can_learn=history is not None or past.rule is not None)
    with workers(wanted=history is not None and policy.funds is None) as pool:
        progress(message("Reading the files"), 0, STEPS)
        attached = Attached(
            scores=scores,
            conflicts=conflicts,
            history_scores=history_scores,
            history_conflicts=history_conflicts,
            funds=funds,
            awards=awards,
        )
        new, read = read_round(applicants, history, policy, attached)
        require_competition(new, policy)
        human, guard = (None, None) if read is None else guard_history(read, policy, past)

        audited = None
        if human is not None:
            progress(message("Auditing the decisions"), 5, STEPS)
            audited = audit_history(human, policy)

        progress(message("Applying the award rule"), 20, STEPS)
        found = audited.audit if audited else None
        decided = allocate(new, Fund.of(policy, rule_for(policy, past, found), TERMS), policy, round_name)
        allocation = summarise_awards(decided, new, policy)
        studied = study_readers(new, policy, decided)

        compared = Compared()
        # The configurations each make one list for one award.
        if human is not None and audited is not None and policy.funds is None:
            (fit_check,) = pool.start([partial(check_fit, sample(human, policy), policy)])
            training = stage(progress, message("Training the configurations"), 25, 75)
            compared = compare_families(compared_families, human, decided, audited, policy, pool, training)
            found = audited.checked(fit_check.result())

        progress(message("Running the checks"), 75, STEPS)
        provisional = _audit_round(new, decided, policy)
        access = access_of(as_decided(decided), policy) if decided.funded else None
        checks = monitor_round(
            access=access,
            awards=decided,
            allocation=allocation,
            history=human,
            audit=found,
            provisional=provisional,
            guard=guard,
            policy=policy,
            past=past,
            readers=studied.results,
        )

    document = RoundDocument(
        round=round_name,
        date=clock.today().isoformat(),
        policy=without_reader_names(policy),
        inputs=(*(read.sources if read else ()), *new.sources),
        versions=versions(),
        audit=found,
        provisional=provisional,
        guard=guard,
        access=access,
        allocation=allocation,
        trial=compared.training,
        profile=profile_of(decided.eligible, policy),
        comparison=compared.rows,
        monitoring=checks,
        readers=studied.results,
        doubles=likely_doubles(new, decided.decisions["awarded"].to_numpy(dtype=bool)),
    )
    decisions = decided.decisions.assign(picks=0, leaning=np.nan)
    decisions.loc[new.finalists, "picks"] = compared.picks
    decisions.loc[new.finalists, "leaning"] = np.nan if compared.leaning is None else compared.leaning
    return RoundResults(
        policy,
        as_stored(document),
        files_to_reread(human, audited),
        new,
        decisions,
        studied=studied,
        funded=decided.funded,
    )


def require_competition(new: Cohort, policy: Policy) -> None:
    """Refuse a round in which somebody's decision is one to be ignored, or nobody competes."""
    file = new.sources[0].file
    ignored = np.flatnonzero(new.facts["standing"] == "ignored").tolist()
    undecided = sorted((new.file_of(place), int(new.facts["row"].iloc[place])) for place in ignored)
    problems = [Problem("ignored_in_round", sheet, row, policy.applicants.decision) for sheet, row in undecided]
    if problems or not new.active.any():
        raise InputError(problems or [Problem("nobody_competes", file)], policy.language)


def _audit_round(new: Cohort, awards: Awards, policy: Policy) -> Audit | None:
    """The audit of what people decided in this round: the awards, or the stages before the rule's choice."""
    if policy.decided_by == "committee":
        return audit_history(_as_paid(new, awards), policy, rule=awards.rule).audit
    if not policy.stages or not policy.groups:
        return None
    decided = with_decisions(without_amounts(new), awards.decisions["awarded"].to_numpy(dtype=bool))
    if awards.funded:
        choices = awards.funded.offers
        decided = replace(decided, choices=choices.assign(file=np.flatnonzero(new.active)[choices["file"]]))
    return audit_history(decided, policy, rule=awards.rule, proxies=False, by_rule=True).audit


def _as_paid(new: Cohort, awards: Awards) -> Cohort:
    """The applicants with what each winner is to receive, which under tiers is not in the file."""
    amounts = pd.to_numeric(awards.decisions["amount"]).astype(float)
    return replace(new, facts=new.facts.assign(amount=amounts))


def rule_for(policy: Policy, past: Past, found: Audit | None) -> Rule:
    """The policy's own weights; else those sealed in an earlier round; else a proposal learned from the history."""
    if declared := declared_rule(policy):
        return declared
    if past.rule:
        if not past.rule.suits(policy):
            raise InputError([Problem("sealed_rule_differs")], policy.language)
        return replace(past.rule, origin="adopted")
    if policy.funds:
        raise InputError([Problem("funds_need_weights")], policy.language)
    if scaled := next((name for name, merit in policy.merit.items() if merit.scale), None):
        details = {"key": f"merit.{scaled}.scale", "other": "rule.shares"}
        raise InputError([Problem("policy_needs", details=details)], policy.language)
    if found and found.shape and not found.shape.is_sum:
        seen = " ".join(no_sum(found.shape, labels_of(policy)))
        raise InputError([Problem("rule_not_a_sum", details={"seen": seen})], policy.language)
    if learned := found and learned_rule(policy, found.terms):
        return learned
    raise InputError([Problem("rule_not_learned")], policy.language)
