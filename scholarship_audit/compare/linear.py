"""The logistic regression under the threshold and reduction families."""

from typing import Any, Self

import numpy as np

from scholarship_audit.compare.trial import Trial, Unfit
from scholarship_audit.stats.arrays import Floats
from scholarship_audit.stats.logistic import fit_logistic
from scholarship_audit.wording.words import message


class Logistic:
    """scikit-learn's default model (a ridge of 1), for a reduction that fits it again and again to the same rows.

    Clones share their earlier fits. One that was asked for before is not done again, and any other starts from the
    nearest of them.
    """

    def __init__(self, earlier: dict[str, Any] | None = None) -> None:
        self._earlier = {} if earlier is None else earlier

    def __sklearn_clone__(self) -> Self:
        return type(self)(self._earlier)

    def fit(self, features: Any, awarded: Any, sample_weight: Any = None) -> Self:
        if self._earlier.get("features") is not features:
            x = np.asfortranarray(np.column_stack([np.ones(len(features)), features]))
            self._earlier.update(features=features, x=x, fits=[])
        y = np.asarray(awarded, dtype=float)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        pulls = weights * (2 * y - 1)
        near = ((np.abs(pulls - other).max(), fit) for other, fit in self._earlier["fits"])
        distance, fit = min(near, key=lambda pair: pair[0], default=(np.inf, None))
        if distance > 1e-12:
            coefficients = fit_logistic(self._earlier["x"], y, weights, ridge=1, start=fit and fit[0]).coefficients
            fit = coefficients, (self._earlier["x"] @ coefficients > 0).astype(int)
            self._earlier["fits"].append((pulls, fit))
        assert fit is not None
        self.coefficients, self._own_predictions = fit
        self._features = features
        return self

    def decision_function(self, features: Any) -> Floats:
        return np.asarray(self.coefficients[0] + features @ self.coefficients[1:])

    def predict(self, features: Any) -> Any:
        if features is self._features:
            return self._own_predictions
        return (self.decision_function(features) > 0).astype(int)


def require_groups(trial: Trial) -> None:
    if not trial.past.groups.any():
        raise Unfit(message("It needs two groups that each have several past awards and several refusals."))
