"""What the stress tests are run on: a history, its committee's fitted rule, and the groups to follow."""

from dataclasses import dataclass

import numpy as np

from scholarship_audit.award.budget import Competition, rank_by
from scholarship_audit.award.rule import learned_rule
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.findings.audit import audit_history
from scholarship_audit.findings.design import learn_design
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.findings.known import assessed
from scholarship_audit.findings.model import Model, fit_model
from scholarship_audit.findings.placeholders import without_placeholders
from scholarship_audit.findings.tallies import without_amounts
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Budget, Policy
from scholarship_audit.policy.names import NOT_STATED, level_key, nearest
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.results.audit import Gap
from scholarship_audit.stats.arrays import Z95, Flags, Floats

MOST_ROWS = 20_000


@dataclass(frozen=True)
class Subject:
    """`history` is the competitors, or a random sample of them; there are `of` in all.

    `gaps` has the gap that decides the headline, for each group that can be compared. The tests follow the first.
    """

    history: Cohort
    of: int
    policy: Policy
    model: Model
    rule: Rule | None
    gaps: tuple[Gap, ...]

    @property
    def followed(self) -> Gap:
        return self.gaps[0]

    def random(self, *stream: int) -> np.random.Generator:
        """Each part of a test draws from a stream of its own, so that none moves another's figures."""
        return np.random.default_rng([self.policy.seed, *stream])

    @property
    def cost(self) -> float:
        """Of one audit; about 1 for 10,000 rows and ten terms. Reckoned, not timed, so that machines agree."""
        rows, terms = self.model.x.shape
        # A group column nested in another is not in the model, and has a fit of its own.
        terms = max(terms, len(self.gaps) + 10)
        return float((rows + 2000) * (terms + 10) * (len(self.gaps) + 4) / 1.3e6)

    def repeats(self, wanted: int, fewest: int) -> int:
        """Fewer where one audit is slow."""
        return max(fewest, min(wanted, int(wanted / self.cost / 10) * 10))


def prepare(history: Cohort, policy: Policy, group: str | None = None) -> Subject:
    """`group` is a group's name, or COLUMN=NAME. By default: the surest gap against a group, else the largest group."""
    history, _ = without_placeholders(history, policy)
    # The tests redraw one decision, so they take those who have every criterion, and know no stages.
    history = assessed(history, policy)
    policy = policy.model_copy(update={"stages": {}})
    competitors = int(history.active.sum())
    history = history.sample(MOST_ROWS, policy.seed)
    # Redrawn winners have no amounts, so the tests are of award rates alone.
    history = without_amounts(history)
    audit = audit_history(history, policy, proxies=False).audit
    if audit.unrecorded:
        raise refusal("stress_merit_unrecorded", column=audit.unrecorded[0])
    model = fit_model(history, learn_design(history, policy))
    if model is None:
        raise refusal("stress_too_few" if audit.unfitted == "too_few" else "stress_one_decision")
    sizes = {(count.column, count.group): count.n for count in audit.groups}

    def priority(gap: Gap) -> tuple[bool, float, int]:
        against = min(gap.high or 0, 0) if gap.verdict == "gap" else 0
        return gap.group == NOT_STATED, against, -sizes[gap.column, gap.group]

    deciding = [gap for gap in audit.gaps if gap.controls == audit.deciding]
    gaps = sorted((gap for gap in deciding if gap.estimate is not None), key=priority)
    if not gaps:
        raise refusal("stress_no_groups")
    if group is not None:
        gaps.insert(0, gaps.pop(_named(gaps, group, policy)))
    return Subject(history=history, of=competitors, policy=policy, model=model, rule=audit.standard, gaps=tuple(gaps))


def _named(gaps: list[Gap], name: str, policy: Policy) -> int:
    full = [f"{gap.column}={gap.group}" for gap in gaps]
    short = [gap.group for gap in gaps]
    for names in (full, short):
        found = [at for at, one in enumerate(names) if level_key(one) == level_key(name)]
        if len(found) == 1:
            return found[0]
    choices = full if len(policy.groups) > 1 else short
    details = {"choices": choices}
    raise InputError([Problem("stress_unknown_group", value=name, details=details, suggestion=nearest(name, choices))])


def members(cohort: Cohort, column: str, group: str) -> Flags:
    return np.asarray(cohort.groups[column] == group)


def same_gap(gaps: tuple[Gap, ...], like: Gap) -> Gap | None:
    wanted = (like.column, like.group, like.reference, like.controls)
    return next((gap for gap in gaps if (gap.column, gap.group, gap.reference, gap.controls) == wanted), None)


def measure(cohort: Cohort, subject: Subject) -> Gap | None:
    """What the audit makes of the followed group in these decisions."""
    return same_gap(find_gaps(cohort, subject.policy, depth="headline").gaps, subject.followed)


def best(scores: Floats, places: int, rng: np.random.Generator) -> Flags:
    """Whom these scores award. Ties go by lot, and an applicant without a score comes last."""
    competition = Competition(Budget(awards=places), np.zeros(len(scores), dtype=np.intp), None)
    return competition.fill(rank_by(np.nan_to_num(scores, nan=-np.inf), rng.permutation(len(scores))))


@dataclass(frozen=True)
class _Weight:
    column: str
    level: str | None
    reference: str | None
    estimate: float
    low: float
    high: float


def relearn(history: Cohort, policy: Policy) -> Rule | None:
    """The rule that these decisions teach. Its intervals only choose the unit, so Wald's spare it the bootstrap."""
    model = fit_model(history, learn_design(history, policy))
    if model is None:
        return None
    estimates = (model.coefficients / model.scales)[model.shown]
    reach = (Z95 * np.sqrt(np.diag(model.fit.covariance) * model.inflation) / model.scales)[model.shown]
    terms = zip(model.design.terms, estimates.tolist(), reach.tolist(), strict=True)
    return learned_rule(policy, [_Weight(t.column, t.level, t.reference, e, e - r, e + r) for t, e, r in terms])
