"""The audit of the scoring: how much of a score is the file, the reader and chance."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import Awards
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.reader_codes import reader_codes
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import fewest_reviews
from scholarship_audit.results.readers import LeftOut, Scoring, Severity
from scholarship_audit.stats.arrays import Z95


@dataclass(frozen=True)
class Studied:
    """The results, and the personal data behind them, which only workbooks and scores.csv may show.

    `cohort` has the reviews with their fit, and `codes` each reader's code by name. `files` has a frame for each
    criterion, aligned with the cohort:
        reviews, mean, adjusted     the means are NaN without a review
        too_few                     in the competition, with fewer reviews than the policy asks for
    and where there is a line to be near:
        wins, wins_adjusted         whom the rule picks on the plain, and on the adjusted scores
        chance                      of being picked, had other readers been drawn; NaN for those who are not ranked
        reread                      from 1 for the file that most needs another reading; 0 for those that need none
    """

    cohort: Cohort
    results: tuple[Scoring, ...] = ()
    codes: dict[str, str] = field(default_factory=dict)
    files: dict[str, pd.DataFrame] = field(default_factory=dict)


def study_readers(cohort: Cohort, policy: Policy, awards: Awards | None = None) -> Studied:
    """Study each criterion that readers scored. Without `awards` there is no line, and so no luck to measure."""
    reviews = {name: own.fitted() for name, own in cohort.reviews.items() if name in policy.merit}
    cohort = replace(cohort, reviews=reviews)
    codes = reader_codes(cohort)
    files = {name: _files(cohort, policy, name) for name in reviews}
    results = tuple(_scoring(name, own, files[name], codes, policy) for name, own in reviews.items())
    return Studied(cohort=cohort, results=results, codes=codes, files=files)


def _files(cohort: Cohort, policy: Policy, name: str) -> pd.DataFrame:
    reviews = cohort.reviews[name]
    counts = reviews.counts(len(cohort))
    too_few = cohort.finalists & (counts < fewest_reviews(policy, policy.merit[name]))
    means = {"mean": reviews.means(len(cohort)), "adjusted": reviews.adjusted(len(cohort))}
    return pd.DataFrame({"reviews": counts, **means, "too_few": too_few})


def _scoring(name: str, reviews: Reviews, files: pd.DataFrame, codes: dict[str, str], policy: Policy) -> Scoring:
    scoring = Scoring(
        criterion=name,
        files=int((files["reviews"] > 0).sum()),
        readers=len(reviews.names),
        reviews=len(reviews),
        too_few=int(files["too_few"].sum()),
        left_out=LeftOut(**{str(why): n for why, n in reviews.left_out["why"].value_counts().items()}),
        numbered=reviews.numbered,
        adjusted=policy.scores.adjust == "severity",
    )
    if (fit := reviews.fit) is None:
        return replace(scoring, unsplit=reviews.unsplit)
    read = np.bincount(reviews.reader)
    severity = (
        Severity(
            reader=codes[reader],
            reviews=int(read[place]),
            set=int(fit.sets[place]) + 1,
            estimate=float(estimate),
            low=float(estimate - Z95 * fit.errors[place]),
            high=float(estimate + Z95 * fit.errors[place]),
        )
        for place, (reader, estimate) in enumerate(zip(reviews.names, reviews.severity, strict=True))
    )
    return replace(
        scoring,
        sd_file=fit.sd_file,
        sd_reader=fit.sd_reader,
        sd_noise=fit.sd_noise,
        reliability=fit.sd_file**2 / (fit.sd_file**2 + fit.sd_reader**2 + fit.sd_noise**2),
        sets=int(fit.sets.max()) + 1,
        severity=tuple(sorted(severity, key=lambda one: one.reader)),
    )
