"""What a blind review shows: the decisions against the readers' labels, weighted back to the whole round."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from operator import attrgetter

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betainc

from scholarship_audit.monitoring.checks import LATER_ALPHA, beyond, settle, threshold
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.checks import Check
from scholarship_audit.results.review import Estimate, Opportunity, Review, Scored
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.rates import mid_p, newcombe, wilson

# With fewer of a group's files found deserving, its gap is shown but not relied on.
FEWEST_DESERVING = 10
# Where awards are rarer than this, refusing everybody would agree with the readers, so the awards are checked apart.
RARE_AWARDS = 0.25


@dataclass(frozen=True)
class Read:
    """The files that were answered. `answers` has a column per reader: 1 deserves an award, 0 does not, NaN blank.

    `sizes` gives each stratum's applicants in the round, and every stratum has a file here.
    """

    answers: Floats
    strata: Codes
    sizes: NDArray[np.intp]
    groups: pd.DataFrame

    @property
    def labels(self) -> Floats:
        """The majority's answer; a half where the readers are evenly split."""
        return np.asarray(0.5 + np.sign(np.nanmean(self.answers, axis=1) - 0.5) / 2)

    @property
    def weights(self) -> Floats:
        return np.asarray((self.sizes / np.bincount(self.strata))[self.strata])


def judge_review(
    read: Read,
    awarded: Flags,
    references: Mapping[str, str],
    policy: Policy,
    *,
    advised: Flags | None = None,
    configurations: Mapping[str, Flags] | None = None,
    without_pools: Flags | None = None,
) -> Review:
    """Compare the awards with the readers' answers.

    `advised` is whom the rule picks, where the committee decided. `without_pools` is whom it would pick from one list,
    where it decided pool by pool: readers draw one line for all, so a difference that the pools make is no alarm.
    """
    review = Review(
        files=len(awarded),
        readers=read.answers.shape[1],
        agreement=_agreement(read, awarded),
        confirmed=_share(read, read.labels * awarded, awarded) if awarded.any() else None,
        deserving=_share(read, read.labels, np.ones(len(awarded))),
        between_readers=_between_readers(read),
        gaps=tuple(_gaps(read, awarded, references)),
        rule=None if advised is None else _scored("rule", read, advised, references),
        configurations=tuple(_scored(name, read, picks, references) for name, picks in (configurations or {}).items()),
        checks=(),
    )
    rate = float(np.average(awarded, weights=read.weights))
    agreed = int(np.count_nonzero(read.labels == awarded))
    checks = settle(_checks(review, agreed, rate, policy), policy, LATER_ALPHA)
    if without_pools is not None:
        checks = tuple(_excused(checks, judge_review(read, without_pools, references, policy).checks))
    return replace(review, checks=checks)


def _excused(checks: tuple[Check, ...], without_pools: tuple[Check, ...]) -> Iterator[Check]:
    subject = attrgetter("measure", "column", "group")
    remaining = {subject(check) for check in without_pools if check.status == "act"}
    for check in checks:
        from_pools = check.status == "act" and subject(check) not in remaining
        yield replace(check, status="watch", excuse="pools") if from_pools else check


def _share(read: Read, part: Floats, whole: Floats | Flags) -> Estimate:
    """A ratio of weighted totals, with Wilson's interval at the effective sample size of Korn and Graubard (1998).

    There is no finite population correction: read again, the same files would not all get the same answers.
    """
    weights = read.weights
    n = int(np.count_nonzero(whole))
    total = float(weights @ whole)
    share = min(1.0, float(weights @ part) / total)
    residuals = weights * (part - share * whole) / total
    drawn = np.bincount(read.strata)
    centres = np.where(drawn > 1, np.bincount(read.strata, residuals) / drawn, 0)
    variance = float(
        (drawn / np.maximum(drawn - 1, 1)) @ np.bincount(read.strata, (residuals - centres[read.strata]) ** 2)
    )
    kish = total**2 / float(weights**2 @ whole)
    # A stratum in which every answer happens to be the same shows no variance, so the design's credit is capped.
    effective = kish if variance < 1e-12 else min(share * (1 - share) / variance, 2 * n)
    low, high = wilson(share * effective, effective)
    return Estimate(share, float(low), float(high), n, effective)


def _agreement(read: Read, awarded: Flags) -> Estimate:
    return _share(read, 1 - np.abs(read.labels - awarded), np.ones(len(awarded)))


def _between_readers(read: Read) -> Estimate | None:
    """How often two readers of one file give the same answer."""
    apart = [np.abs(one - other) for one, other in combinations(read.answers.T, 2)]
    pairs = np.isfinite(apart).sum(axis=0)
    if not pairs.any():
        return None
    return _share(read, (pairs - np.nansum(apart, axis=0)) / np.maximum(pairs, 1), pairs > 0)


def _gaps(read: Read, awarded: Flags, references: Mapping[str, str]) -> Iterator[Opportunity]:
    labels = read.labels
    for column, reference in references.items():
        cells = read.groups[column].to_numpy()
        deserving = {group: labels * (cells == group) for group in sorted(set(cells))}
        rates = {group: _share(read, own * awarded, own) for group, own in deserving.items() if own.any()}
        for group, own in rates.items():
            if group != reference and (other := rates.get(reference)):
                low, high = map(float, newcombe(*own.counts, *other.counts))
                yield Opportunity(
                    column=column,
                    group=group,
                    reference=reference,
                    own=own,
                    other=other,
                    estimate=own.estimate - other.estimate,
                    low=low,
                    high=high,
                )


def _scored(name: str, read: Read, awarded: Flags, references: Mapping[str, str]) -> Scored:
    largest = max(_gaps(read, awarded, references), key=lambda gap: (_enough(gap), abs(gap.estimate)), default=None)
    return Scored(name, _agreement(read, awarded), largest)


def _enough(gap: Opportunity) -> bool:
    return min(gap.own.n, gap.other.n) >= FEWEST_DESERVING


def _checks(review: Review, agreed: int, rate: float, policy: Policy) -> Iterator[Check]:
    """`agreed` counts the files on which most readers agreed with the decision, without weights."""
    floor = threshold("review_agreement", policy)
    shares = {"agreement": review.agreement, "confirmed": review.confirmed if rate < RARE_AWARDS else None}
    for measure, share in shares.items():
        if share is not None:
            count, n = share.counts
            yield Check(
                "review_agreement",
                "too_few" if share.n < FEWEST_DESERVING else "ok",
                measure=measure,
                n=share.n,
                now=agreed if measure == "agreement" else None,
                value=share.estimate,
                low=share.low,
                high=share.high,
                threshold=floor,
                crossed=share.estimate < floor - 1e-12,
                # The binomial chance of so little agreement, were it truly at the threshold.
                p_value=float(betainc(n - count, count + 1, max(0, 1 - floor))) if count < n else 1,
            )
    limit = threshold("merit_gap", policy)
    for gap in review.gaps:
        yield Check(
            "review_agreement",
            "ok" if _enough(gap) else "too_few",
            measure="opportunity",
            column=gap.column,
            group=gap.group,
            reference=gap.reference,
            n=gap.own.n,
            now=gap.own.estimate,
            against=gap.other.estimate,
            value=gap.estimate,
            low=gap.low,
            high=gap.high,
            threshold=limit,
            crossed=beyond(gap.estimate, limit),
            p_value=mid_p(*gap.own.counts, *gap.other.counts),
        )
