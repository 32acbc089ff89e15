"""One logistic score, with a different bar for each group."""

import numpy as np

from scholarship_audit.compare.linear import Logistic, require_groups
from scholarship_audit.compare.trial import Configuration, Examples, Family, Picks, Trial
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.wording.words import message

_CONSTRAINTS = {
    "demographic_parity": message("Group thresholds, demographic parity"),
    "true_positive_rate_parity": message("Group thresholds, true-positive parity"),
    "equalized_odds": message("Group thresholds, equalized odds"),
}


def train_optimizer(trial: Trial, constraint: str) -> Picks:
    from fairlearn.postprocessing import ThresholdOptimizer
    from sklearn.linear_model import LogisticRegression

    require_groups(trial)
    past = trial.past.features.astype(float)
    labels = trial.awarded.astype(int)
    scorer = LogisticRegression(solver="newton-cholesky").fit(past, labels)
    model = ThresholdOptimizer(estimator=scorer, constraints=constraint, prefit=True, predict_method="predict_proba")
    model.fit(past, labels, sensitive_features=trial.past.groups)
    # With one seed, each applicant draws the same lot under both groups.
    awarded, switched = (
        model.predict(sample.features.astype(float), sensitive_features=sample.groups, random_state=trial.seed) == 1
        for sample in (trial.new, trial.switched)
    )
    rules = model.interpolated_thresholder_.interpolation_dict.values()
    lots = any(1e-9 < rule.p0 < 1 - 1e-9 or rule.get("p_ignore", 0) > 1e-9 for rule in rules)
    return Picks(awarded, int((awarded != switched).sum()), lots)


def train_cutoffs(trial: Trial, among_past_winners: bool) -> Picks:
    """Rank each applicant by their percentile in their own group: of this round, or of its past winners."""
    require_groups(trial)
    model = Logistic().fit(trial.past.features, trial.awarded)
    yardstick = trial.past if among_past_winners else trial.new
    counted = trial.awarded if among_past_winners else True
    marks = model.decision_function(yardstick.features)

    def percentiles(sample: Examples) -> Floats:
        scores = model.decision_function(sample.features)
        result = np.zeros(len(scores))
        for group in np.unique(sample.groups):
            peers = marks[(yardstick.groups == group) & counted]
            peers = np.sort(peers if len(peers) else marks)
            members = sample.groups == group
            result[members] = np.interp(scores[members], peers, (np.arange(len(peers)) + 0.5) / len(peers), 0, 1)
        # Beyond the best and the weakest of the peers, the score still orders applicants.
        return np.asarray(result + scores * 1e-9)

    return trial.fill_budget(percentiles(trial.new), percentiles(trial.switched))


def configurations(trial: Trial, policy: Policy) -> list[Configuration]:
    cutoffs = (
        ("cutoffs_equal_rates", message("Group cut-offs, equal award rates"), False),
        ("cutoffs_equal_tpr", message("Group cut-offs, equal true-positive rates"), True),
    )
    return [
        *(
            Configuration(f"threshold_{name}", title, True, train_optimizer, (name,), effort=1)
            for name, title in _CONSTRAINTS.items()
        ),
        *(Configuration(name, title, True, train_cutoffs, (winners,)) for name, title, winners in cutoffs),
    ]


FAMILY = Family("threshold", message("A bar for each group"), configurations)
