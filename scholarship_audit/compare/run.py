"""The comparison from start to finish."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

import numpy as np

from scholarship_audit.award.allocate import Awards
from scholarship_audit.compare.setup import describe_training, set_up
from scholarship_audit.compare.table import tabulate
from scholarship_audit.compare.trial import Family, Picks, Unfit, train
from scholarship_audit.findings.audit import Audited
from scholarship_audit.findings.known import past_stage
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.parallel import Workers
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.comparison import Judged, Training


@dataclass(frozen=True)
class Compared:
    """Bit i of an applicant's `picks` says that row i awards them. For `leaning`, see `Trial`."""

    rows: tuple[Judged, ...] = ()
    training: Training | None = None
    picks: np.ndarray | int = 0
    leaning: np.ndarray | None = None


def _finalists(history: Cohort, policy: Policy) -> Cohort:
    """Those known to have passed every stage; or everybody, where the history does not say."""
    if policy.stages and (passed := past_stage(history, len(policy.stages))).any():
        return history.take(passed)
    return history


def compare_families(
    chosen: Sequence[Family],
    history: Cohort,
    awards: Awards,
    found: Audited,
    policy: Policy,
    pool: Workers,
    done: Callable[[float], None],
) -> Compared:
    """Train the configurations, the slow ones in other processes. `done` is told the share that is finished.

    With stages, the configurations stand in for the final decision: they learn from finalists, and choose among them.
    """
    awards = awards.among_finalists()
    history = _finalists(history, policy)
    trial, committee = set_up(history, awards, found, policy)
    plans = [(family, plan) for family in chosen for plan in family.configurations(trial, policy)]
    distinct = {(plan.train, plan.arguments): plan for _, plan in sorted(plans, key=lambda pair: -pair[1].effort)}
    slow = {key: plan for key, plan in distinct.items() if plan.effort}
    futures: list[Future[Picks | Unfit]] = pool.start([partial(train, plan, trial) for plan in slow.values()])

    def report() -> None:
        done(sum(future.done() for future in futures) / len(futures))

    report()
    results = {key: train(plan, trial) for key, plan in distinct.items() if not plan.effort}
    training = describe_training(trial, history, awards, found)
    pool.finish(report)
    results |= {key: future.result() for key, future in zip(slow, futures, strict=True)}

    trained = [(family, plan, results[plan.train, plan.arguments]) for family, plan in plans]
    picks = np.zeros(len(awards.eligible), dtype=np.int64)
    for bit, (_, _, result) in enumerate(trained):
        if isinstance(result, Picks):
            picks |= result.awarded.astype(np.int64) << bit
    return Compared(tabulate(trained, awards, committee), training, picks, trial.leaning)
