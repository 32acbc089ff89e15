"""Weights by which complete rows stand for those that lack a value."""

from collections.abc import Sequence

import numpy as np

from scholarship_audit.findings.columns import Measured, terms_of
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.stats.arrays import Codes, Flags, Floats
from scholarship_audit.stats.flexible import fit_flexible

_LEAST_CHANCE = 0.02


def stand_in_weights(readings: Sequence[Measured], strata: Codes, groups: Sequence[Flags], cohort: Cohort) -> Floats:
    """One over each complete row's chance of being complete, and 0 for the others.

    Offices keep winners' scores and discard others', or only score a shortlist. So the chance may depend on the
    decision, the groups, the round and pool, and every column that has fewer blanks.

    Nobody stands for the rows that are set aside. If their value is true, they are unlike all those who would.
    """
    awarded = cohort.awarded
    weights = np.ones(len(cohort))
    for reading in readings:
        if reading.column in cohort.set_aside:
            weights[cohort.set_aside[reading.column]] = 0
    fullest_first = sorted(readings, key=lambda reading: -reading.known.sum())
    for place, reading in enumerate(fullest_first):
        for decided in (awarded, ~awarded):
            rows = np.flatnonzero(decided & (weights > 0))
            known = reading.known[rows]
            if not known.all():
                terms = terms_of(fullest_first[:place], strata, groups, rows)
                chance = fit_flexible(terms, known.astype(float), weights[rows]).chances(terms)
                weights[rows] *= known / np.maximum(chance, _LEAST_CHANCE)
    return weights
