"""Which of an audit's findings a report leads with. Nothing is estimated here, only chosen."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, TypeVar, get_args

from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.results.audit import (
    FEWEST_CLEARED,
    Audit,
    Controls,
    Gap,
    GroupCount,
    Impact,
    Proxy,
    StageGap,
    Term,
    TradeOff,
    Uneven,
)

MOST_INTERSECTIONS = 24
# Under this share of a group, those who can be compared do not speak for it.
_FEW_COMPARABLE = 0.5
_MOST_STAGE_LEADS = 4

Kind = Literal["gap", "stage", "money", "uneven", "judged"]
Case = Literal["no_groups", "no_contrast", "unrecorded", "no_sheet", "raw_gap", "none", "inconclusive"] | Kind
# A gap may be shown only among the `unstated`; or none may matter, but for them.
ColumnCase = Literal["unstated", "uncompared", "inconclusive", "none_if_stated", "none"] | Kind


class OfGroup(Protocol):
    """Any row of an audit that is about one group."""

    @property
    def column(self) -> str: ...
    @property
    def group(self) -> str: ...


GroupRow = TypeVar("GroupRow", bound=OfGroup)


class Interval(NamedTuple):
    """A measured gap."""

    estimate: float
    low: float
    high: float

    @property
    def least(self) -> float:
        return min(abs(self.low), abs(self.high))

    @property
    def most(self) -> float:
        return max(abs(self.low), abs(self.high))


def measured(row: Gap | Uneven) -> Interval:
    """The figures of a gap that has them; zeros for one that has none."""
    return Interval(row.estimate or 0, row.low or 0, row.high or 0)


def rows_of(rows: Iterable[GroupRow], about: OfGroup) -> list[GroupRow]:
    """The rows for the same group as `about`."""
    return [row for row in rows if (row.column, row.group) == (about.column, about.group)]


def stated(rows: Iterable[GroupRow]) -> list[GroupRow]:
    """Without "not stated", which is a mix of the other groups and no group itself."""
    return [row for row in rows if row.group != NOT_STATED]


def row_of(rows: Iterable[GroupRow], about: OfGroup) -> GroupRow | None:
    """The first of them."""
    return next(iter(rows_of(rows, about)), None)


@dataclass(frozen=True)
class Finding:
    """A gap that is shown. Its `row` is one of the audit's gaps, stages, amounts or uneven parts, by its `kind`."""

    kind: Kind
    row: Gap | Uneven

    @property
    def is_loose(self) -> bool:
        """Whether it is so near the limit of what could be found that its size is probably overstated."""
        figures = measured(self.row)
        return figures.least < abs(figures.estimate) / 2


@dataclass(frozen=True)
class Reading:
    """An audit as a report tells it."""

    audit: Audit
    labels: Labels

    def who(self, column: str, group: str) -> str:
        return self.labels.who(column, group)

    def reference(self, column: str) -> str:
        return next(row.group for row in self.audit.groups if row.column == column and row.reference)

    def counts(self, column: str, group: str) -> GroupCount:
        return next(row for row in self.audit.groups if (row.column, row.group) == (column, group))

    def gaps_at(self, controls: Controls) -> list[Gap]:
        return [gap for gap in self.audit.gaps if gap.controls == controls]

    def gap(self, about: OfGroup, controls: Controls) -> Gap | None:
        return row_of(self.gaps_at(controls), about)

    @cached_property
    def controls(self) -> list[Controls]:
        """The comparisons that differ from one another under this policy, the most even-handed last."""
        policy = self.labels.policy
        audit = self.audit
        fullest_differs = policy.context or audit.deciding == "all" or (audit.assumes_rule and len(policy.groups) > 1)
        found = {gap.controls for gap in audit.gaps if gap.estimate is not None}
        return [
            controls for controls in get_args(Controls) if controls in found and (controls != "all" or fullest_differs)
        ]

    @cached_property
    def gaps(self) -> list[Gap]:
        return [gap for gap in self.audit.gaps if gap.controls in self.controls]

    @cached_property
    def adjusted(self) -> list[Gap]:
        """The stated groups' gaps that decide the headline; raw where the policy gives nothing to compare on."""
        return stated(self.gaps_at(self.audit.deciding))

    @cached_property
    def unstated_open(self) -> list[Gap]:
        """The same gaps of those whose group is not stated, unless they are cleared."""
        unstated = [gap for gap in self.gaps_at(self.audit.deciding) if gap.group == NOT_STATED]
        return [gap for gap in unstated if gap.verdict != "none"]

    def decided(self, about: OfGroup) -> Gap:
        """The one of them for the same group as `about`."""
        return rows_of([*self.gaps_at(self.audit.deciding), *self.audit.gaps], about)[0]

    def is_comparable(self, gap: Gap) -> bool:
        """Whether enough of a group could be set beside similar applicants to speak for it."""
        if gap.estimate is None:
            return False
        return self.audit.assumes_rule or gap.comparable >= _FEW_COMPARABLE * self.counts(gap.column, gap.group).n

    @cached_property
    def uncompared(self) -> list[Gap]:
        return [gap for gap in self.adjusted if gap.estimate is None]

    @property
    def is_only_uncompared(self) -> bool:
        """Whether all that prevents an all-clear is a group that could not be compared."""
        settled = all(gap.verdict == "none" or gap.estimate is None for gap in self.adjusted)
        return self.case == "inconclusive" and settled

    @property
    def is_only_small(self) -> bool:
        """Whether some groups are cleared, and all the others are too small ever to be."""
        sizes = [self.counts(gap.column, gap.group).n for gap in self.adjusted if gap.verdict != "none"]
        return len(sizes) < len(self.adjusted) and all(size < FEWEST_CLEARED for size in sizes)

    def counts_disagree(self, gap: Gap) -> bool:
        """Whether the plain counts point one way, and a gap among similar applicants the other."""
        own, other = (self.counts(gap.column, group).rate or 0 for group in (gap.group, gap.reference))
        return gap.controls != "none" and (own - other) * measured(gap).estimate < 0

    def is_pool(self, about: OfGroup) -> bool:
        """Whether a group is one of the budget's pools, which do not compete with each other."""
        return about.column == self.labels.policy.budget.pool

    @cached_property
    def findings(self) -> list[Finding]:
        """What is shown of the stated groups. The first makes the headline."""
        return [finding for finding in self._all_findings if finding.row.group != NOT_STATED]

    @cached_property
    def unstated_findings(self) -> list[Finding]:
        """What is shown of those whose group is not stated. Page one reports it, but never as the headline."""
        return [finding for finding in self._all_findings if finding.row.group == NOT_STATED]

    @cached_property
    def _all_findings(self) -> list[Finding]:
        """All that is shown among comparable applicants: by kind, and then the surest first."""
        kinds: dict[Kind, Sequence[Gap | Uneven]] = {
            "gap": _shown(self.gaps_at(self.audit.deciding)),
            "stage": self.stage_findings,
            "money": _shown(self.audit.amounts),
            "uneven": [part for part in self.audit.uneven if part.shown],
            "judged": [gap for gap in _shown(self.gaps_at("records")) if self.decided(gap).verdict != "gap"],
        }
        found = [Finding(kind, row) for kind, rows in kinds.items() for row in sorted(rows, key=self._precedence)]
        # An overall gap that leaves part of merit out only confirms a stage's. One without the scores is the weakest.
        leading = "stage" if self.later_merit else "gap"
        return sorted(found, key=lambda one: (_is_without_scores(one.row), one.kind != leading))

    def _precedence(self, row: Gap | Uneven) -> tuple[int, float]:
        """An earlier stage comes first, because a gap there can bring about one at the next."""
        stages = [*self.labels.policy.stages, None]
        return stages.index(row.stage) if isinstance(row, StageGap) else 0, _unsureness(row)

    @cached_property
    def later_merit(self) -> list[str]:
        """The merit columns that are only filled in after a stage, which the overall gaps cannot hold equal."""
        funnel = self.audit.funnel
        return [column for column in funnel.later if column in self.labels.policy.merit] if funnel else []

    @property
    def judged(self) -> list[str]:
        """The committee's own scores, among the merit columns that the overall gaps hold equal."""
        merit = self.labels.policy.merit
        return [column for column in merit if merit[column].is_judged and column not in self.later_merit]

    @cached_property
    def stage_verdicts(self) -> list[StageGap]:
        """At each stage, the gaps that decide its verdict."""
        steps = self.audit.funnel.steps if self.audit.funnel else ()
        deciding = {step.stage: step.deciding for step in steps}
        return [gap for gap in self.audit.stages if gap.controls == deciding[gap.stage]]

    @cached_property
    def stage_findings(self) -> list[StageGap]:
        """The gaps shown at a stage; or, where a group has none there, shown without the committee's own scores."""
        shown = [gap for gap in self.stage_verdicts if gap.verdict == "gap"]
        judged = [gap for gap in self.audit.stages if gap.controls == "records" and gap.verdict == "gap"]
        return shown + [gap for gap in judged if all(other.stage != gap.stage for other in rows_of(shown, gap))]

    @cached_property
    def stage_leads(self) -> list[Finding]:
        """The first few of those findings."""
        return [one for one in (*self.findings, *self.unstated_findings) if one.kind == "stage"][:_MOST_STAGE_LEADS]

    @property
    def lead_stage(self) -> StageGap | None:
        """The gap at a stage that makes the headline, if one does."""
        row = self.findings[0].row if self.findings else None
        return row if isinstance(row, StageGap) else None

    @property
    def by_rule(self) -> bool:
        """Whether people decided only the stages, and the rule chose among the finalists."""
        return bool(self.audit.funnel and self.audit.funnel.by_rule)

    @property
    def accuses(self) -> bool:
        return bool(self.findings) and self.case != "no_contrast"

    @cached_property
    def case(self) -> Case:
        if self.lead_stage:
            return "stage"
        if self.audit.awarded == 0 or (self.audit.awarded == self.audit.rows and not self.findings):
            return "no_contrast"
        if not self.controls or not self.adjusted:
            return "no_groups"
        if self.audit.lack_funds:
            return "no_sheet"
        if self.audit.unrecorded:
            return "unrecorded"
        if self.findings:
            return self.findings[0].kind
        if _shown(stated(self.gaps_at("none"))):
            return "raw_gap"
        return "none" if all(gap.verdict == "none" for gap in self.adjusted) else "inconclusive"

    def findings_on(self, column: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.row.column == column and self.accuses]

    def case_of(self, column: str) -> ColumnCase:
        """The verdict on one group column."""
        gaps = [gap for gap in self.adjusted if gap.column == column]
        if findings := self.findings_on(column):
            return findings[0].kind
        if any(finding.row.column == column for finding in self.unstated_findings):
            return "unstated"
        if self.case == "no_contrast" or all(gap.estimate is None for gap in gaps):
            return "uncompared"
        if self.case in ("unrecorded", "no_sheet") or any(gap.verdict != "none" for gap in gaps):
            return "inconclusive"
        return "none_if_stated" if any(gap.column == column for gap in self.unstated_open) else "none"

    @cached_property
    def lead(self) -> Gap | None:
        """The gap in awards of the group that the headline is about. Where none is shown, the largest not ruled out."""
        if self.findings:
            first = self.findings[0]
            own = self.gap(first.row, "records") if first.kind == "judged" else self.decided(first.row)
            return own if own and own.estimate is not None else self.gap(first.row, "none")
        if self.case == "raw_gap":
            return min(_shown(stated(self.gaps_at("none"))), key=_unsureness)
        compared = [gap for gap in self.adjusted if gap.estimate is not None]
        unsettled = [gap for gap in compared if gap.verdict != "none"] or compared or stated(self.gaps)
        known = [gap for gap in unsettled if gap.estimate is not None]
        return max(known, key=lambda gap: measured(gap).most, default=None)

    @property
    def is_sum(self) -> bool:
        """Whether nothing shows that a sum of points fails to describe the committee."""
        return not self.audit.shape or self.audit.shape.is_sum

    @cached_property
    def to_reread(self) -> int | None:
        """How many met the merit standard and were refused. Each group column counts everyone once."""
        affected = self.audit.affected
        return sum(row.refused for row in affected if row.column == affected[0].column) if affected else None

    @cached_property
    def proxies(self) -> list[Proxy]:
        """Single columns that tell groups apart beyond chance, the strongest first."""
        named = [proxy for proxy in self.audit.proxies if proxy.column is not None and proxy.beyond_chance]
        return sorted(named, key=lambda proxy: -proxy.auc)

    @cached_property
    def leanings(self) -> list[Term]:
        """The context and group terms that are shown to have weighed in the decisions."""
        return [term for term in self.terms if term.role != "merit" and term.beyond_chance and term.level != NOT_STATED]

    @cached_property
    def terms(self) -> list[Term]:
        """The weights per step of their column (100 km, not 1), but for the unit of merit points, which stays 1."""
        return [_per(term, 1 if term is self.unit else term.step) for term in self.audit.terms]

    @cached_property
    def unit(self) -> Term | None:
        """The term that is one merit point."""
        return next((t for t in self.audit.terms if t.role == "merit" and t.merit_points is not None), None)

    def one_point(self, unit: Term) -> str:
        words = self.labels.words
        column = self.labels.column(unit.column)
        if unit.level is not None:
            return words.say("One merit point is what “{term}” is worth.", term=self.term(unit))
        if unit.estimate < 0 and self.logged(unit):
            return words.say("One merit point is what a halving of “{column}” is worth.", column=column)
        if unit.estimate < 0:
            return words.say("One merit point is what one unit less of “{column}” is worth.", column=column)
        if self.logged(unit):
            return words.say("One merit point is what a doubling of “{column}” is worth.", column=column)
        return words.say("One merit point is what one unit of “{column}” is worth.", column=column)

    def logged(self, term: Term) -> bool:
        return term.level is None and self.labels.policy.columns[term.column].transform is not None

    def largest_source(self, gap: Gap) -> str | None:
        """The column that does most to make the raw gap what it is."""
        parts = rows_of(self.audit.sources, gap)
        whole = sum(part.estimate for part in parts)
        pulls = {part.source: part.estimate * whole for part in parts if part.source}
        return max(pulls, key=pulls.__getitem__, default=None)

    @cached_property
    def impact(self) -> list[Impact]:
        """Every group's impact ratio; of many intersections, the largest and those shown to be low."""
        crossed = [row for row in self.audit.impact if len(row.columns) > 1]
        kept = sorted(crossed, key=lambda row: (not row.highest, row.status != "below", -row.n))
        return [row for row in self.audit.impact if len(row.columns) == 1 or row in kept[:MOST_INTERSECTIONS]]

    def departures(self, measures: Collection[str]) -> list[str]:
        """The groups that differ from their reference beyond chance in any of these rates."""
        shown = (gap for gap in self.audit.frame_gaps if gap.beyond_chance and gap.measure in measures)
        return list(dict.fromkeys(self.who(gap.column, gap.group) for gap in shown))

    @cached_property
    def trade_offs(self) -> list[TradeOff]:
        """Those of the groups that are shown to qualify at another rate than their reference, the lead's first."""
        apart = [gap for gap in self.audit.frame_gaps if gap.beyond_chance and gap.measure == "base_rate"]
        rows = [row for row in self.audit.trade_offs if row_of(apart, row)]
        return sorted(rows, key=lambda row: not (self.lead and row_of([row], self.lead)))

    def term(self, term: Term) -> str:
        """What a weight is the weight of."""
        words = self.labels.words
        column = self.labels.column(term.column)
        if term.level is not None:
            level = self.labels.group(term.column, term.level)
            return level if level == column else words.say("{column}: {group}", column=column, group=level)
        if self.logged(term):
            return words.say("{column}, doubled", column=column)
        return column if term.binary else words.say("{column}, {step:+exact}", column=column, step=term.step)


def _shown(gaps: Iterable[Gap]) -> list[Gap]:
    return [gap for gap in gaps if gap.verdict == "gap"]


def _is_without_scores(row: Gap | Uneven) -> bool:
    return isinstance(row, Gap) and row.controls == "records"


def _unsureness(row: Gap | Uneven) -> float:
    return -measured(row).least


def _per(term: Term, step: float) -> Term:
    return replace(
        term,
        step=step,
        estimate=term.estimate * step,
        low=term.low and term.low * step,
        high=term.high and term.high * step,
        merit_points=term.merit_points and term.merit_points * step,
        merit_low=term.merit_low and term.merit_low * step,
        merit_high=term.merit_high and term.merit_high * step,
    )
