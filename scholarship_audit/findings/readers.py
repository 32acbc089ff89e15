"""The audit of the scoring: how much of a score is the file, the reader and chance."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from scholarship_audit.award.allocate import Awards
from scholarship_audit.findings.reader_gaps import score_gaps
from scholarship_audit.findings.reader_leans import LEAN_ALPHA, Leans, find_leans
from scholarship_audit.findings.reader_luck import redraw
from scholarship_audit.findings.rescoring import counted_columns, picked
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.reader_codes import reader_codes
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import fewest_reviews
from scholarship_audit.results.readers import LeftOut, Luck, Scoring, Severity
from scholarship_audit.stats.arrays import ALPHA
from scholarship_audit.stats.co_readers import CoReaders
from scholarship_audit.stats.habits import contrary_readers, excess_noise, flat_readers
from scholarship_audit.stats.rates import holm
from scholarship_audit.stats.reliability import reliability, reliability_interval
from scholarship_audit.stats.severity import ReaderFit

# What leans leave of the 5% of fair panels in which anyone may be named: half for flat readers, half for contrary ones.
_HABIT_ALPHA = (ALPHA - LEAN_ALPHA) / 2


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
    if not reviews:
        return Studied(cohort=cohort)
    codes = reader_codes(cohort)
    files = {name: _files(cohort, policy, name) for name in reviews}
    beside = {name: _co_readers(own, own.fit) for name, own in reviews.items() if own.fit}
    gaps = score_gaps(cohort, policy, files)
    leans = find_leans(cohort, {name: own for name, own in beside.items() if not reviews[name].numbered}, codes)
    luck: dict[str, Luck] = {}
    if awards is not None:
        files, luck = _at_the_line(cohort, policy, awards, files)
    results = []
    for name, own in reviews.items():
        scoring = _scoring(name, own, files[name], policy)
        if own.fit:
            severity = _severities(own, own.fit, beside[name], codes, criteria=len(reviews))
            scoring = replace(_split(scoring, own.fit, files[name]), severity=severity)
        found = leans.get(name, Leans())
        results.append(
            replace(scoring, luck=luck.get(name), gaps=gaps[name], leans_tested=found.tested, leans=tuple(found.found))
        )
    return Studied(cohort=cohort, results=tuple(results), codes=codes, files=files)


def _files(cohort: Cohort, policy: Policy, name: str) -> pd.DataFrame:
    reviews = cohort.reviews[name]
    counts = reviews.counts(len(cohort))
    too_few = cohort.finalists & (counts < fewest_reviews(policy, policy.merit[name]))
    means = {"mean": reviews.means(len(cohort)), "adjusted": reviews.adjusted(len(cohort))}
    return pd.DataFrame({"reviews": counts, **means, "too_few": too_few})


def _co_readers(reviews: Reviews, fit: ReaderFit) -> CoReaders:
    whole = CoReaders(
        file=reviews.file,
        reader=reviews.reader,
        total=reviews.total,
        severity=fit.effects,
        errors=fit.errors,
        noise=fit.sd_noise**2,
    )
    return whole.keep(np.ones(len(reviews), dtype=bool))


def _at_the_line(
    cohort: Cohort, policy: Policy, awards: Awards, files: dict[str, pd.DataFrame]
) -> tuple[dict[str, pd.DataFrame], dict[str, Luck]]:
    """The `files` with their further columns, and the luck of each criterion that counts and could be fitted.

    The policy adjusts every criterion or none, and so do `wins` and `wins_adjusted`. Luck takes one at a time.
    """
    active = cohort.active
    criteria = [name for name in counted_columns(awards) if name in files and cohort.reviews[name].fit]
    if not criteria or not awards.advised.any():
        return files, {}
    fitted = {name: replace(own, fit=cohort.reviews[name].fit) for name, own in awards.eligible.reviews.items()}
    awards = replace(awards, eligible=replace(awards.eligible, reviews=fitted))
    competing = {name: files[name][active] for name in criteria}
    wins = {
        column: picked(awards, {name: own[score].to_numpy() for name, own in competing.items()})
        for column, score in (("wins", "mean"), ("wins_adjusted", "adjusted"))
    }
    files = dict(files)
    luck = {}
    for name in criteria:
        if not competing[name]["reviews"].any():
            continue
        found = redraw(awards, name, competing[name], is_adjusted=_adjusts(policy), seed=policy.seed)
        columns = files[name].assign(wins=False, wins_adjusted=False, chance=np.nan, reread=0)
        for column, values in {**wins, "chance": found.chance, "reread": found.reread}.items():
            columns.loc[active, column] = values
        files[name] = columns
        luck[name] = found.luck
    return files, luck


def _adjusts(policy: Policy) -> bool:
    return policy.scores.adjust == "severity"


def _scoring(name: str, reviews: Reviews, files: pd.DataFrame, policy: Policy) -> Scoring:
    return Scoring(
        criterion=name,
        files=int((files["reviews"] > 0).sum()),
        readers=len(reviews.names),
        reviews=len(reviews),
        too_few=int(files["too_few"].sum()),
        left_out=LeftOut(**{str(why): n for why, n in reviews.left_out["why"].value_counts().items()}),
        numbered=reviews.numbered,
        adjusted=_adjusts(policy),
        unsplit=reviews.unsplit,
    )


def _split(scoring: Scoring, fit: ReaderFit, files: pd.DataFrame) -> Scoring:
    counts = files["reviews"].to_numpy()
    counts = counts[counts > 0]
    low, high = reliability_interval(fit, counts)
    return replace(
        scoring,
        sd_file=fit.sd_file,
        sd_reader=fit.sd_reader,
        sd_noise=fit.sd_noise,
        reliability=reliability(fit),
        reliability_low=low,
        reliability_high=high,
        reliability_of_mean=reliability(fit, counts),
        reliability_with_one_more=reliability(fit, counts + 1),
        sets=int(fit.sets.max()) + 1,
        severity_p_value=fit.p_value,
    )


def _severities(
    reviews: Reviews, fit: ReaderFit, beside: CoReaders, codes: dict[str, str], *, criteria: int
) -> tuple[Severity, ...]:
    """By code. A reader who shares no file has nobody to be compared with, and so no interval."""
    read = np.bincount(reviews.reader)
    erratic = excess_noise(beside)
    reach = float(stdtrit(fit.noise_df, 1 - ALPHA / 2)) * fit.errors * erratic
    is_linked = beside.loads > 0
    p_values = holm(np.where(is_linked, 2 * stdtr(fit.noise_df, -np.abs(fit.z) / erratic), np.nan))
    beyond = (p_values < ALPHA) & (np.abs(reviews.severity) > reach) & (fit.p_value < ALPHA)
    flat = flat_readers(beside, _HABIT_ALPHA / criteria)
    contrary = contrary_readers(beside, _HABIT_ALPHA / criteria)
    found = (
        Severity(
            reader=codes[reader],
            reviews=int(read[at]),
            set=int(fit.sets[at]) + 1,
            estimate=estimate,
            low=float(estimate - reach[at]) if is_linked[at] else None,
            high=float(estimate + reach[at]) if is_linked[at] else None,
            beyond_chance=bool(beyond[at]),
            flat=bool(flat[at]),
            contrary=bool(contrary[at]),
        )
        for at, (reader, estimate) in enumerate(zip(reviews.names, reviews.severity.tolist(), strict=True))
    )
    return tuple(sorted(found, key=lambda one: one.reader))
