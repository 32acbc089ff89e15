"""Who applied and who was awarded, by group."""

import math
from dataclasses import replace

import numpy as np

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings, people_of
from scholarship_audit.policy.rule import exact
from scholarship_audit.results.audit import GroupCount
from scholarship_audit.stats.arrays import Flags, Floats, defined
from scholarship_audit.stats.shares import Shares


def with_decisions(cohort: Cohort, awarded: Flags) -> Cohort:
    """The cohort with these decisions in place of its own."""
    return replace(cohort, facts=cohort.facts.assign(decision=awarded.astype(np.int8)))


def without_amounts(cohort: Cohort) -> Cohort:
    """The cohort as if its file gave no amounts."""
    return replace(cohort, facts=cohort.facts.drop(columns="amount", errors="ignore"))


def paid_amounts(cohort: Cohort) -> Floats | None:
    """What each applicant received: 0 if refused, NaN if a winner's amount is blank. None unless winners' differ."""
    if "amount" not in cohort.facts:
        return None
    won = cohort.active & cohort.awarded
    paid = np.where(won, cohort.facts["amount"].to_numpy(dtype=float), 0)
    paid[paid < 0] = np.nan
    return paid if len(np.unique(paid[won & ~np.isnan(paid)])) > 1 else None


def unpriced_winners(cohort: Cohort) -> Flags:
    """The winners without an amount, if other winners have one."""
    won = cohort.active & cohort.awarded
    priced = np.asarray(cohort.facts.get("amount", np.nan) > 0)
    return np.asarray(won & ~priced & (won & priced).any())


def count_groups(history: Cohort, fitted: Flags) -> tuple[GroupCount, ...]:
    active = history.active
    people = people_of(history)
    absent = [np.asarray(history.facts["standing"] == why) for why in ("withdrawn", "ineligible", "ignored")]
    paid = paid_amounts(history)
    counts = []
    for by in groupings(history):
        shares = Shares.of(by.codes, len(by.names), active, history.awarded, people)
        rates = np.array([shares.rate, *shares.interval()]).T
        left_out, withdrawn, ineligible, ignored = (by.count(rows).tolist() for rows in (active & ~fitted, *absent))
        for g, name in enumerate(by.names):
            rate, low, high = map(defined, rates[g])
            total = math.nan if paid is None else float(paid[by.codes == g].sum())
            count = GroupCount(
                column=by.column,
                group=name,
                reference=g == by.reference,
                n=int(shares.total[g]),
                awarded=int(shares.count[g]),
                rate=rate,
                low=low,
                high=high,
                left_out=left_out[g],
                withdrawn=withdrawn[g],
                ineligible=ineligible[g],
                ignored=ignored[g],
                amount=None if np.isnan(total) else exact(round(total, 4)),
            )
            counts.append(count)
    return tuple(counts)
