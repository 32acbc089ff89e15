"""A round's applicants in totals, which later rounds are compared with: `profile` in results.json."""

from collections.abc import Iterator

import numpy as np

from scholarship_audit.findings.columns import column_of, numbers
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.inputs import Mix, Profile, Spread
from scholarship_audit.stats.arrays import Flags, Floats

# The moments of fewer values than this would give the values away; so would the name of a level that fewer hold.
FEWEST = 5


def profile_of(cohort: Cohort, policy: Policy) -> Profile:
    """Merit, context and each other group column, for everyone in the competition and for each group."""
    parts = list(_parts(cohort))
    spreads, mixes = [], []
    for name, column in {**policy.merit, **policy.context}.items():
        if name not in cohort.values:
            continue
        if column.is_category:
            mixes += _mixes(cohort, name, parts)
            continue
        values = numbers(cohort.values[name], column)
        known = np.isfinite(values)
        for of, group, members in parts:
            if len(own := values[members & known]) >= FEWEST:
                mean, sd, kurtosis = _moments(own)
                spreads.append(
                    Spread(
                        column=of,
                        group=group,
                        subject=name,
                        logged=column.transform == "log",
                        n=len(own),
                        mean=mean,
                        sd=sd,
                        kurtosis=kurtosis,
                    )
                )
    for of_groups in cohort.groups:
        mixes += _mixes(cohort, str(of_groups), [part for part in parts if part[0] != of_groups])
    return Profile(tuple(spreads), tuple(mixes))


def _parts(cohort: Cohort) -> Iterator[tuple[str | None, str | None, Flags]]:
    active = cohort.active
    yield None, None, active
    for column in cohort.groups:
        groups = cohort.groups[column].cat
        codes = groups.codes.to_numpy()
        for code, group in enumerate(groups.categories):
            yield str(column), group, active & (codes == code)


def _moments(values: Floats) -> tuple[float, float, float]:
    if values.min() == values.max():
        return float(values[0]), 0.0, 3.0
    squares = np.square(values - values.mean())
    variance = float(squares.mean())
    sd = (variance * len(values) / (len(values) - 1)) ** 0.5
    return float(values.mean()), sd, float(np.square(squares / variance).mean())


def _mixes(cohort: Cohort, name: str, parts: list[tuple[str | None, str | None, Flags]]) -> list[Mix]:
    cells = column_of(cohort, name).cat
    codes = cells.codes.to_numpy()
    levels = cells.categories
    tallies = [np.bincount(codes[members & (codes >= 0)], minlength=len(levels)) for _, _, members in parts]
    # The results name every group in any case.
    named = np.flatnonzero(tallies[0] >= (1 if name in cohort.groups else FEWEST)).tolist()
    return [
        Mix(of, group, name, int(tally.sum()), {str(levels[code]): int(tally[code]) for code in named})
        for (of, group, _), tally in zip(parts, tallies, strict=True)
        if tally.sum() >= FEWEST
    ]
