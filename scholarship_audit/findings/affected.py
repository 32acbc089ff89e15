"""Who met the merit standard, and how many of them were refused."""

import numpy as np

from scholarship_audit.award.scores import score_all
from scholarship_audit.findings.contests import best_of_each
from scholarship_audit.findings.known import assessed
from scholarship_audit.findings.open_funds import picked_by_funds
from scholarship_audit.findings.tallies import with_decisions
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import groupings
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.audit import Affected
from scholarship_audit.stats.arrays import Flags, Floats, defined
from scholarship_audit.stats.rates import share


def apply_standard(history: Cohort, rule: Rule, policy: Policy) -> tuple[Floats, Flags]:
    """Each active row's score, and whether it is among as many of the best as were awarded in its round and pool.

    With many funds, the standard is met by those to whom the rule would give any.
    """
    scores = np.where(history.active, score_all(rule, history.values).floats(), np.nan)
    if history.funds:
        return scores, picked_by_funds(history, rule, policy)
    return scores, best_of_each(history, scores, history.awarded & ~np.isnan(scores))


def stopped_despite_merit(applicants: Cohort, awarded: Flags, rule: Rule, policy: Policy) -> Flags:
    """Those of a round who met the merit standard, and stopped at a stage."""
    _, met = apply_standard(assessed(with_decisions(applicants, awarded), policy), rule, policy)
    return met & ~applicants.finalists


def count_affected(history: Cohort, scores: Floats, met: Flags) -> tuple[Affected, ...]:
    awarded = history.awarded
    found = []
    for by in groupings(history):
        meeting, refused, below = map(by.count, (met, met & ~awarded, awarded & ~met & ~np.isnan(scores)))
        excess = refused - meeting * share(refused[by.reference], meeting[by.reference])
        for g in (by.reference, *by.others):
            beyond = None if g == by.reference else defined(excess[g])
            found.append(
                Affected(
                    column=by.column,
                    group=by.names[g],
                    met=int(meeting[g]),
                    refused=int(refused[g]),
                    excess=beyond,
                    awarded_below=int(below[g]),
                )
            )
    return tuple(found)
