"""From a history and a decided round to the trial that every configuration runs."""

import numpy as np

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.budget import Chosen
from scholarship_audit.compare.features import Encoder, switch_groups
from scholarship_audit.compare.forest import MOST_DRAWS, TREES, leaf_size
from scholarship_audit.compare.standards import movable_awards
from scholarship_audit.compare.trial import Trial
from scholarship_audit.findings.audit import Audited
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.comparison import Training
from scholarship_audit.stats.arrays import Floats

MOST_TRAINING_ROWS = 10_000


def set_up(history: Cohort, awards: Awards, audited: Audited, policy: Policy) -> tuple[Trial, Chosen | None]:
    """The trial, and whom the committee's fitted rule would award."""
    past = history.sample(MOST_TRAINING_ROWS, policy.seed)
    new = awards.eligible
    encoder = Encoder.learn(past, policy)
    switched = switch_groups(new)
    merit = awards.scores.floats()
    committee = leaning = switched_leaning = None
    if audited.audit.terms and audited.design is not None:
        fitted_merit, rest = _log_odds(audited, new)
        committee = awards.refill(fitted_merit + rest)
        # A declared rule has units of its own. Matching spreads puts the committee's leanings into them.
        if fitted_merit.std() > 1e-12 and merit.std() > 0:
            scale = merit.std() / fitted_merit.std()
            _, switched_rest = _log_odds(audited, switched)
            leaning = scale * (rest - rest.mean())
            switched_leaning = scale * (switched_rest - rest.mean())
    strongest: dict[str, float] = {}
    for proxy in audited.audit.proxies:
        if proxy.column is not None and proxy.beyond_chance and proxy.column not in policy.groups:
            strongest[proxy.column] = max(proxy.auc, strongest.get(proxy.column, 0))
    trial = Trial(
        past=encoder.encode(past),
        awarded=past.awarded,
        new=encoder.encode(new),
        switched=encoder.encode(switched),
        columns=encoder.columns,
        group_columns=tuple(policy.groups),
        proxies=strongest,
        merit=merit,
        leaning=leaning,
        switched_leaning=switched_leaning,
        competition=awards.same_size,
        draw=awards.draw,
        standard=awards.advised,
        seed=policy.seed,
    )
    return trial, committee


def _log_odds(audited: Audited, cohort: Cohort) -> tuple[Floats, Floats]:
    """The committee's fitted log-odds, as its merit part and the rest."""
    assert audited.design is not None
    weights = np.array([term.estimate for term in audited.audit.terms])
    is_merit = np.array([term.role == "merit" for term in audited.audit.terms])
    x = audited.design.matrix(cohort)
    return x @ (weights * is_merit), x @ (weights * ~is_merit)


def describe_training(trial: Trial, history: Cohort, awards: Awards, audited: Audited) -> Training:
    constrained = len(np.unique(trial.past.groups))
    return Training(
        rows=len(trial.awarded),
        of=int(history.active.sum()),
        trees=TREES,
        leaf=leaf_size(len(trial.awarded)),
        rows_per_tree=min(len(trial.awarded), MOST_DRAWS),
        constrained_groups=constrained,
        pooled_groups=len(history.groups[history.active].drop_duplicates()) > constrained,
        met=int(trial.standard.sum()),
        movable=movable_awards(awards, audited),
    )
