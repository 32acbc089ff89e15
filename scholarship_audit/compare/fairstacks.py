"""FairStacks: a weighted vote of seven learners, with a penalty on their weighted true-positive gap.

A true positive here is a past winner whom a learner awards too. So the penalty evens out how well the committee is
copied in each group, and cannot undo a bias in its decisions.
"""

import warnings
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scholarship_audit.compare.linear import require_groups
from scholarship_audit.compare.trial import Configuration, Family, Picks, Trial, Unfit
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.stacking import stack_weights, weighted_gap
from scholarship_audit.wording.words import message

TRAINING, VALIDATION, TEST = range(3)
# A group's true-positive rate counts only where it rests on this many past winners.
FEWEST_WINNERS = 3


@dataclass(frozen=True)
class Voter:
    """A learner, or their vote, against past decisions. Gaps are between the two groups that are furthest apart.

    `rate`, `accuracy` and `test_gap` are on the test part. A `degenerate` voter awards nobody or everybody there.
    """

    title: str
    weight: float | None
    validation_gap: float | None
    test_gap: float | None
    rate: float
    accuracy: float
    degenerate: bool


def learners(seed: int) -> dict[str, Any]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.svm import LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    return {
        message("Gaussian naive Bayes"): GaussianNB(),
        message("Linear discriminant analysis"): LinearDiscriminantAnalysis(),
        message("Logistic regression"): LogisticRegression(C=np.inf, max_iter=500),
        message("Ridge logistic regression"): LogisticRegression(solver="newton-cholesky"),
        message("Lasso logistic regression"): LogisticRegression(l1_ratio=1, solver="liblinear", random_state=seed),
        message("Linear support vector machine"): LinearSVC(dual=False),
        message("Balanced tree of depth 5"): DecisionTreeClassifier(
            max_depth=5, class_weight="balanced", random_state=seed
        ),
    }


def split(groups: Codes, awarded: Flags, seed: int) -> Codes:
    """Each row's part, dealt 60, 20 and 20 in every 100 within each group and decision."""
    order = np.lexsort((np.random.default_rng(seed).random(len(groups)), groups, awarded))
    parts = np.empty(len(groups), dtype=np.intp)
    parts[order] = np.resize([TRAINING, VALIDATION, TRAINING, TEST, TRAINING], len(groups))
    return parts


def true_positive_rates(votes: Flags, winners: Flags, groups: Codes) -> Floats:
    """A row per group with enough `winners`, a column per voter."""
    counted = np.flatnonzero(np.bincount(groups[winners]) >= FEWEST_WINNERS)
    return np.array([votes[winners & (groups == g)].mean(axis=0) for g in counted]).reshape(-1, votes.shape[1])


def train(trial: Trial, strength: float) -> Picks:
    require_groups(trial)
    past = trial.past.features.astype(float)
    awarded = trial.awarded
    groups = trial.past.groups
    parts = split(groups, awarded, trial.seed)
    training, validation, test = (parts == part for part in (TRAINING, VALIDATION, TEST))
    if np.count_nonzero(np.bincount(groups[validation & awarded]) >= FEWEST_WINNERS) < 2:
        raise Unfit(message("It needs two groups that each have about 15 past awards or more."))
    models = learners(trial.seed)
    with warnings.catch_warnings():
        # A learner that stops short, or meets collinear columns, still votes, and is judged by its votes.
        warnings.simplefilter("ignore")
        for model in models.values():
            model.fit(past[training], awarded[training])
        votes, new, switched = (
            np.column_stack([model.predict(features) for model in models.values()])
            for features in (past, trial.new.features, trial.switched.features)
        )
    rates = true_positive_rates(votes, validation & awarded, groups)
    weights = stack_weights(votes[validation], awarded[validation], rates, strength)

    def majority(cast: Flags) -> Flags:
        """An even split awards nothing, whatever the solver's last digits."""
        return np.asarray(cast @ weights > 0.5 + 1e-7)

    def voter(title: str, weight: float | None, cast: Flags) -> dict[str, Any]:
        by_part = (true_positive_rates(cast[:, None], part & awarded, groups) for part in (validation, test))
        validation_gap, test_gap = (float(np.ptp(own)) if len(own) > 1 else None for own in by_part)
        rate = float(cast[test].mean())
        accuracy = float((cast == awarded)[test].mean())
        return asdict(
            Voter(
                title=title,
                weight=weight,
                validation_gap=validation_gap,
                test_gap=test_gap,
                rate=rate,
                accuracy=accuracy,
                degenerate=rate in (0, 1),
            )
        )

    details = {
        "strength": strength,
        "rows": {"training": int(training.sum()), "validation": int(validation.sum()), "test": int(test.sum())},
        "groups": len(rates),
        "groups_left_out": len(np.unique(groups)) - len(rates),
        "weighted_gap": weighted_gap(weights, rates),
        "baseline_accuracy": float(max(awarded[test].mean(), 1 - awarded[test].mean())),
        "learners": [voter(title, float(weights[i]), votes[:, i]) for i, title in enumerate(models)],
        "vote": voter(message("Their weighted vote"), None, majority(votes)),
    }
    return Picks(majority(new), int((majority(new) != majority(switched)).sum()), details=details)


def configurations(trial: Trial, policy: Policy) -> list[Configuration]:
    strength = policy.comparison.fairstacks_lambda
    return [Configuration("fairstacks", message("FairStacks"), bool(trial.group_columns), train, (strength,), effort=3)]


FAMILY = Family("fairstacks", message("A weighted vote of seven learners"), configurations)
