"""A cohort by group and by person."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.names import reference_among
from scholarship_audit.stats.arrays import Codes, Flags


@dataclass(frozen=True)
class Grouping:
    """A group column: each row's index in `names`, the `reference`'s, and those of the `others` with anyone active."""

    column: str
    names: tuple[str, ...]
    codes: Codes
    reference: int
    others: tuple[int, ...]

    def count(self, rows: Flags) -> Codes:
        return np.bincount(self.codes[rows], minlength=len(self.names))


def groupings(cohort: Cohort) -> Iterator[Grouping]:
    """Each group column of those in the competition."""
    active = cohort.active
    for column in cohort.groups if active.any() else ():
        groups = cohort.groups[column].cat
        names = tuple(map(str, groups.categories))
        codes = groups.codes.to_numpy()
        sizes = np.bincount(codes[active], minlength=len(names)).tolist()
        reference = names.index(reference_among(dict(zip(names, sizes, strict=True))))
        others = tuple(g for g, size in enumerate(sizes) if size and g != reference)
        yield Grouping(column=str(column), names=names, codes=codes, reference=reference, others=others)


def people_of(cohort: Cohort) -> Codes | None:
    """A number from 0 for each row's person, or None if nobody is seen twice. A blank is a person of its own."""
    if "person" not in cohort.facts:
        return None
    person = cohort.facts["person"]
    codes = np.where(person == "", -1 - np.arange(len(person)), pd.factorize(person)[0])
    codes, distinct = pd.factorize(codes)
    return codes if len(distinct) < len(codes) else None


def reference_of(cohort: Cohort, column: str) -> str | None:
    """The group that a column's others are compared with; None where nobody competed."""
    return next((by.names[by.reference] for by in groupings(cohort) if by.column == column), None)
