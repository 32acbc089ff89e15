"""The audit of a committee's past decisions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from scholarship_audit.award.rule import declared_rule, learned_rule
from scholarship_audit.findings.affected import apply_standard, count_affected
from scholarship_audit.findings.bands import merit_bands
from scholarship_audit.findings.columns import unrecorded_merit
from scholarship_audit.findings.contests import round_codes
from scholarship_audit.findings.design import Design, learn_design
from scholarship_audit.findings.frames import Frames, compare_frames
from scholarship_audit.findings.gaps import lacks_funds
from scholarship_audit.findings.impact import impact_ratios
from scholarship_audit.findings.known import assessed, later_columns
from scholarship_audit.findings.model import fit_model, full_models
from scholarship_audit.findings.open_funds import access_of
from scholarship_audit.findings.placeholders import without_placeholders
from scholarship_audit.findings.proxies import find_proxies
from scholarship_audit.findings.shape import check_shape
from scholarship_audit.findings.sources import explain_gaps
from scholarship_audit.findings.stages import audit_stages
from scholarship_audit.findings.tallies import count_groups
from scholarship_audit.findings.weights import RESAMPLES, intercept_of, resample_weights, weigh
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.audit import Audit, FitCheck, Strays, Unfitted
from scholarship_audit.stats.arrays import Flags, Floats

# With fewer of the rarer decision than this, weights are marked unreliable.
RELIABLE_FROM = 15
_STRAYS_NAMED = 3


@dataclass(frozen=True)
class Audited:
    """An audit, and the working material behind it, which has a value per applicant and is never stored.

    `draws` holds the weights of each resample, a column per term. `merit_standard` is true for each row of the
    cohort that meets the standard, and `merit_scores` is its score, NaN where it has none.
    """

    audit: Audit
    design: Design | None
    draws: Floats | None
    merit_standard: Flags | None
    merit_scores: Floats | None

    def checked(self, fit_check: FitCheck | None) -> Audit:
        """The audit with the check against boosting, which is slow enough to be made in another process."""
        return replace(self.audit, fit_check=None if self.audit.unrecorded or self.audit.has_many_funds else fit_check)


def audit_history(
    history: Cohort, policy: Policy, *, rule: Rule | None = None, proxies: bool = True, by_rule: bool = False
) -> Audited:
    """Audit the decisions about those who competed.

    `rule` sets the merit standard. By default it is the policy's rule, or else the one learned from this history,
    if a sum of points describes it. Where the finalists were chosen among `by_rule`, only the stages before were
    people's decisions, and no rule is fitted.
    """
    # The products here are small, so more threads only contend; and one thread adds in the same order everywhere.
    with threadpool_limits(1, "blas"):
        return _audit(history, policy, rule, proxies=proxies, by_rule=by_rule)


def _audit(history: Cohort, policy: Policy, rule: Rule | None, *, proxies: bool, by_rule: bool) -> Audited:
    access = access_of(history, policy)
    history, placeholders = without_placeholders(history, policy)
    active = history.active
    rows = int(active.sum())
    awarded = int(history.awarded[active].sum())
    later = later_columns(history, policy)
    scored = assessed(history, policy)
    design = learn_design(scored, policy)
    unrecorded = unrecorded_merit(scored, policy)
    # A fit would credit an unrecorded column's weight to whatever goes with it, a group included.
    # With many funds, it would take the donors' conditions for the committee's leanings.
    has_no_rule = by_rule or policy.funds is not None
    model = None if unrecorded or has_no_rule else fit_model(scored, design)
    with ThreadPoolExecutor(1) as beside:
        refits = beside.submit(resample_weights, model) if model else None
        staged = audit_stages(history, policy, by_rule=by_rule)
    found = staged.overall
    terms, draws = weigh(model, refits.result(), found) if model and refits else ((), None)
    # A rule fitted on those who passed a stage cannot account for the gap among all who applied.
    models = full_models(history, policy, None if later else model)
    sources, adjusted_rates = explain_gaps(history, models, found.gaps)
    shape = check_shape(model) if model else None
    rule = None if unrecorded or lacks_funds(history, policy) else (rule or declared_rule(policy))
    if rule is None and (shape is None or shape.is_sum):
        rule = learned_rule(policy, terms)
    scores, met = (None, None)
    # Among the finalists alone, the rule would only be set against itself.
    if rule and not (by_rule and (scored.active == history.finalists).all()):
        scores, met = apply_standard(scored, rule, policy)
    yardstick, frames = (None, Frames()) if has_no_rule else _frames(history, scores, met)
    audit = Audit(
        rows=rows,
        awarded=awarded,
        awarded_though_ineligible=int((history.awarded & (history.facts["standing"] == "ineligible")).sum()),
        fitted_rows=int(design.fitted.sum()),
        rounds=round_codes(history.take(active))[0],
        estimator=None if model is None else "mle" if model.fit.pseudo is None else "firth",
        unfitted=None if model or has_no_rule else _why_unfitted(int(scored.active.sum()), awarded, unrecorded),
        separated=bool(model and model.fit.separated),
        reliable=bool(model and min(model.y.sum(), len(model.y) - model.y.sum()) >= RELIABLE_FROM),
        resamples=RESAMPLES if model else 0,
        intercept=intercept_of(model) if model else None,
        groups=count_groups(history, design.fitted | ~scored.active | has_no_rule),
        terms=terms,
        notes=() if has_no_rule else design.notes,
        strays=_strays(history),
        deciding=found.deciding,
        gaps=found.gaps,
        amounts=found.amounts,
        uneven=found.uneven,
        round_gaps=found.round_gaps,
        round_changes=found.round_changes,
        sources=sources,
        adjusted_rates=adjusted_rates,
        impact=impact_ratios(history),
        bands=() if policy.funds else merit_bands(history, policy, without=later),
        proxies=find_proxies(history, policy) if proxies else (),
        fit_check=None,
        shape=shape,
        standard=rule,
        yardstick=yardstick,
        frames=frames.groups,
        frame_gaps=frames.gaps,
        trade_offs=frames.trade_offs,
        affected=() if scores is None or met is None else count_affected(history, scores, met),
        unrecorded=unrecorded,
        placeholders=placeholders,
        conversions=history.conversions,
        stages=staged.stages,
        funnel=staged.funnel,
        access=access,
        lack_funds=lacks_funds(history, policy),
    )
    design_used = design if model or history.funds else None
    return Audited(audit=audit, design=design_used, draws=draws, merit_standard=met, merit_scores=scores)


def _strays(history: Cohort) -> tuple[Strays, ...]:
    by_column: dict[str, list[float]] = {}
    for stray in history.strays:
        by_column.setdefault(stray.column, []).append(stray.value)
    return tuple(
        Strays(column=column, n=len(values), values=tuple(sorted(set(values))[:_STRAYS_NAMED]))
        for column, values in by_column.items()
    )


def _why_unfitted(rows: int, awarded: int, unrecorded: tuple[str, ...]) -> Unfitted:
    if rows and awarded in (0, rows):
        return "everybody_awarded" if awarded else "nobody_awarded"
    return "merit_unrecorded" if unrecorded else "too_few"


def _frames(
    history: Cohort, scores: Floats | None, met: Flags | None
) -> tuple[Literal["outcome", "merit"] | None, Frames]:
    if "outcome" in history.facts:
        outcome = history.facts["outcome"].to_numpy()
        if (outcome[history.active] >= 0).any():
            return "outcome", compare_frames(history, history.awarded, outcome == 1, outcome >= 0)
    if scores is None or met is None:
        return None, Frames()
    return "merit", compare_frames(history, history.awarded, met, ~np.isnan(scores))


def files_to_reread(history: Cohort | None, found: Audited | None) -> pd.DataFrame:
    """Those who met the merit standard and were refused, the strongest first, with what a second reader needs."""
    if history is None or found is None or found.merit_standard is None or found.design is None:
        return pd.DataFrame()
    facts = [name for name in ("round", "row", "id", "name") if name in history.facts]
    parts = {
        "facts": history.facts[facts].assign(score=found.merit_scores),
        "merit": history.values[list(found.design.policy.merit)],
        "groups": history.groups,
    }
    table = pd.concat(parts, axis=1)[found.merit_standard & history.active & ~history.awarded]
    return table.sort_values(("facts", "score"), ascending=False, kind="stable").reset_index(drop=True)
