"""From what each configuration awards to the comparison's rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scholarship_audit.award.allocate import Awards
from scholarship_audit.award.budget import Chosen
from scholarship_audit.compare.evaluate import Yardstick, share
from scholarship_audit.compare.standards import rival_standards
from scholarship_audit.compare.trial import Configuration, Family, Picks, Unfit
from scholarship_audit.intake.groups import reference_of
from scholarship_audit.results.comparison import Intervals, Judged, Rival


def tabulate(
    trained: Sequence[tuple[Family, Configuration, Picks | Unfit]], awards: Awards, committee: Chosen | None
) -> tuple[Judged, ...]:
    """Judge each configuration against the rule's awards, and against those of the `committee`'s fitted rule."""
    groups = awards.eligible.groups.copy()
    for name, column in awards.eligible.groups.items():
        # A yardstick compares with the first group, and the policy's reference may have nobody in this round.
        reference = reference_of(awards.eligible, str(name))
        groups[name] = column.cat.reorder_categories(
            sorted(column.cat.categories, key=lambda group: group != reference)
        )
    yardstick = Yardstick(groups, awards.advised)
    rivals = {name: Yardstick(groups, chosen) for name, chosen in rival_standards(awards).items()}
    rows = []
    for family, plan, picks in trained:
        row = Judged(
            name=plan.name,
            family=family.name,
            family_title=family.title,
            title=plan.title,
            strength=plan.strength,
            bound=plan.bound,
            needs_group=plan.needs_group,
        )
        if isinstance(picks, Unfit):
            rows.append(replace(row, reason=str(picks)))
            continue
        judged = yardstick.judge(picks.awarded)
        measures = Intervals(
            rate=share(picks.awarded),
            accuracy=judged.accuracy,
            agreement=None if committee is None else share(picks.awarded == committee),
            parity_gap=judged.largest_gap("rate"),
            eo_gap=judged.largest_gap("tpr"),
            odds_gap=judged.largest_gap("tpr", "fpr"),
            ppv_gap=judged.largest_gap("ppv"),
        )
        estimates: dict[str, Any] = {name: getattr(measure, "estimate", None) for name, measure in measures.items()}
        under = {name: rival.judge(picks.awarded) for name, rival in rivals.items()}
        rows.append(
            replace(
                row,
                awarded=int(picks.awarded.sum()),
                within_budget=not awards.competition.breaches(picks.awarded),
                degenerate=bool(picks.awarded.all() or not picks.awarded.any()),
                draws_lots=picks.draws_lots,
                flips=picks.flips,
                intervals=measures,
                groups=tuple(judged.groups()),
                rivals=tuple(Rival(name, j.largest_gap("tpr"), j.accuracy.estimate) for name, j in under.items()),
                details=picks.details,
                **estimates,
            )
        )
    return _with_pareto_front(rows)


def _with_pareto_front(rows: list[Judged]) -> tuple[Judged, ...]:
    """Among the usable rows, those that no other beats on both the gap and agreement with the committee's rule."""
    usable = {
        row.name: (row.eo_gap, -row.agreement)
        for row in rows
        if row.within_budget and not row.degenerate and row.eo_gap is not None and row.agreement is not None
    }
    front = {
        name
        for name, own in usable.items()
        if not any(other != own and other[0] <= own[0] and other[1] <= own[1] for other in usable.values())
    }
    return tuple(replace(row, pareto=row.name in front) for row in rows)
