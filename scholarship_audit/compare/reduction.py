"""Logistic regressions trained under a fairness constraint, by fairlearn's exponentiated gradient."""

import numpy as np

from scholarship_audit.compare.linear import Logistic, require_groups
from scholarship_audit.compare.trial import Configuration, Examples, Family, Picks, Trial
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.wording.words import message

BOUNDS = (0.005, 0.01, 0.02, 0.05)

# fairlearn bounds each group against the overall rate, so two groups may be up to twice the bound apart.
CONSTRAINTS = {
    "true_positive_rate_parity": message("Each group at the overall true-positive rate ± {bound:percent}"),
    "demographic_parity": message("Each group at the overall award rate ± {bound:percent}"),
}


def train(trial: Trial, constraint: str, bound: float) -> Picks:
    from fairlearn.reductions import ExponentiatedGradient

    from scholarship_audit.compare.moments import EqualRates, EqualTruePositiveRates

    require_groups(trial)
    moment = EqualRates if constraint == "demographic_parity" else EqualTruePositiveRates
    model = ExponentiatedGradient(Logistic(), moment(difference_bound=bound))
    model.fit(trial.past.features.astype(float), trial.awarded.astype(int), sensitive_features=trial.past.groups)
    mixture = [(weight, model.predictors_[i]) for i, weight in model.weights_.items() if weight > 1e-9]

    def chances(sample: Examples) -> Floats:
        return np.asarray(sum(weight * predictor.predict(sample.features) for weight, predictor in mixture))

    lots = np.random.default_rng(trial.seed).random(len(trial.merit))
    chance = chances(trial.new)
    awarded = lots < chance
    return Picks(
        awarded,
        flips=int((awarded != (lots < chances(trial.switched))).sum()),
        draws_lots=bool(((chance > 1e-6) & (chance < 1 - 1e-6)).any()),
        # fairlearn stops at its last iteration without a word.
        details={"converged": bool(model.best_gap_ <= model.nu + 1e-8)},
    )


def configurations(trial: Trial, policy: Policy) -> list[Configuration]:
    return [
        Configuration(f"reduction_{name}_{bound:g}", title, True, train, (name, bound), effort=2, bound=bound)
        for name, title in CONSTRAINTS.items()
        for bound in BOUNDS
    ]


FAMILY = Family("reduction", message("Training under a constraint"), configurations)
