"""Whether a straight-line rule describes the committee, by setting it against gradient boosting."""

import numpy as np
from threadpoolctl import threadpool_limits

from scholarship_audit.findings.design import learn_design
from scholarship_audit.findings.known import assessed
from scholarship_audit.findings.model import full_matrix
from scholarship_audit.findings.placeholders import without_placeholders
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import FitCheck
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.stats.logistic import fit_logistic, softplus

MOST_ROWS = 10_000
_FOLDS = 3
# Below this many of the rarer decision, boosting has nothing to learn from, and its losing would prove nothing.
_FEWEST = 15
# Boosting is clearly better if it gains this share of the log-loss of knowing only the award rate, beyond chance.
_MATERIAL = 0.01


def sample(history: Cohort, policy: Policy) -> Cohort:
    """The rows to give `check_fit`, which are all that another process needs to be sent."""
    history, _ = without_placeholders(history, policy)
    return assessed(history, policy).sample(MOST_ROWS, policy.seed)


def check_fit(history: Cohort, policy: Policy) -> FitCheck | None:
    """Three-fold cross-validated log-loss on the `sample` of a history. None if there is too little."""
    rng = np.random.default_rng(policy.seed)
    design = learn_design(history, policy)
    history = history.take(design.fitted)
    y = history.awarded.astype(float)
    people = people_of(history)
    folds = np.empty(len(y), dtype=np.intp)
    folds[np.lexsort([rng.random(len(y)), y])] = np.arange(len(y)) % _FOLDS
    if people is not None:
        folds = folds[np.unique(people, return_index=True)[1]][people]
    held_out = [folds == fold for fold in range(_FOLDS)]
    if not design.terms or min(y.sum(), len(y) - y.sum()) < _FEWEST or any(len(set(y[~out])) < 2 for out in held_out):
        return None
    x, _ = full_matrix(history, design)
    x[:, 1:] = (x[:, 1:] - x[:, 1:].mean(axis=0)) / x[:, 1:].std(axis=0)
    odds = np.empty((3, len(y)))
    for out in held_out:
        # A faint ridge, so that a level that is separated within a fold does not cost the straight line everything.
        odds[0, out] = x[out] @ fit_logistic(x[~out], y[~out], ridge=0.1).coefficients
        odds[1, out] = _boost(x[~out, 1:], y[~out], x[out, 1:])
        odds[2, out] = np.log(y[~out].mean() / (1 - y[~out].mean()))
    losses = softplus(odds) - y * odds
    line, boosted, baseline = losses.mean(axis=1).tolist()
    error = float((losses[0] - losses[1]).std()) / len(y) ** 0.5
    return FitCheck(
        rows=len(y),
        log_loss=line,
        boosted_log_loss=boosted,
        baseline_log_loss=baseline,
        boosting_better=line - boosted > max(2.33 * error, _MATERIAL * baseline),
    )


def _boost(x: Floats, y: Floats, unseen: Floats) -> Floats:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(
        learning_rate=0.2,
        max_iter=min(60, max(20, len(y) // 50)),
        max_leaf_nodes=8,
        min_samples_leaf=min(20, max(5, len(y) // 20)),
        l2_regularization=1,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    with threadpool_limits(1):  # at this size, threads cost more than they save
        return np.asarray(model.fit(x, y).decision_function(unseen))
