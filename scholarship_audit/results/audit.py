"""What an audit finds. These fields are the keys of `audit` in results.json.

Rates and gaps are fractions, a gap is a group minus its reference, `low` and `high` bound a 95% interval, and what is
undefined is None. `column` and `group` are as the policy names them.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from scholarship_audit.policy.model import Role
from scholarship_audit.policy.rule import Rule
from scholarship_audit.results.access import Access
from scholarship_audit.results.inputs import Conversion
from scholarship_audit.serial import OPTIONAL, Amount, Real

Controls = Literal["none", "records", "merit", "all"]
Verdict = Literal["gap", "none", "inconclusive"]
FrameRate = Literal["base_rate", "selection_rate", "tpr", "fpr", "ppv"]
# In what a gap holds equal: the worth of the funds that are open to an applicant. It is no column.
OPEN_FUNDS = "[funds]"
# The same for the funds that they won: such a gap in money is only in what those funds paid.
SAME_AWARDS = "[awards]"
# A group with fewer members is never cleared.
FEWEST_CLEARED = 30
Unfitted = Literal["nobody_awarded", "everybody_awarded", "too_few", "merit_unrecorded"]
Withheld = Literal["too_small", "few_comparable", "money", "judged", "context", "parts", "stages"]


@dataclass(frozen=True)
class GroupCount:
    """`n` counts those in the competition; `left_out` those of them who lack a value that the fit needs.

    `amount` is what the group's winners received in all, where amounts differ and every one is known.
    """

    column: str
    group: str
    reference: bool
    n: int
    awarded: int
    rate: float | None
    low: float | None
    high: float | None
    left_out: int
    withdrawn: int
    ineligible: int
    ignored: int
    amount: Amount | None


@dataclass(frozen=True)
class Term:
    """A weight in log-odds per unit (per natural log if logged), and in merit points (per doubling if logged).

    `beyond_chance` allows for the number of context terms; for a group, it is the verdict at equal merit and context.
    `step` is a round amount of the column in which the weight reads well. A level, or a 0 or 1 column, is `binary`.
    """

    column: str
    level: str | None
    reference: str | None
    role: Role
    estimate: Real
    low: float | None
    high: float | None
    merit_points: float | None
    merit_low: float | None
    merit_high: float | None
    beyond_chance: bool
    step: Real
    binary: bool


@dataclass(frozen=True)
class Note:
    """Something about a column that limits the fit.

    constant          it has one value, and is left out
    collinear         it is fixed by `others`, and is left out (`level` if only that level is)
    reveals_decision  it alone gives the decision away; a context column is then left out, any other stays
    rare_levels       `count` of its levels were too rare to have a weight each, and share the level OTHER_LEVELS
    """

    code: Literal["constant", "collinear", "reveals_decision", "rare_levels"]
    column: str
    level: str | None = None
    others: tuple[str, ...] = ()
    count: int | None = None


@dataclass(frozen=True)
class Gap:
    """A group against its reference, among applicants alike in the `held` columns.

    `margin` is the largest gap that counts as immaterial; `detectable` the smallest found four times in five. The gap
    rests on `rows` applicants of the two groups. `comparable` of the group's members have someone to be compared with.

    `withheld` says why a gap whose interval is within the margin is not cleared:
        too_small       the group has too few members
        few_comparable  too many of them lack a value, or are like nobody in the reference group
        money           the amounts are not cleared
        judged          the gap without the committee's own judgements is not cleared
        context         a gap appears once context is held equal
        parts           the gap may be larger in a pool, or differ between parts (see Uneven); or a part is unseen
        stages          the group is not cleared at every stage
    """

    column: str
    group: str
    reference: str
    controls: Controls
    estimate: float | None
    low: float | None
    high: float | None
    p_value: float | None
    verdict: Verdict
    margin: float | None
    detectable: float | None
    e_value: float | None
    e_value_bound: float | None
    held: tuple[str, ...]
    rows: int
    comparable: int
    withheld: Withheld | None

    @property
    def is_within_funds(self) -> bool:
        return SAME_AWARDS in self.held


@dataclass(frozen=True)
class StageGap(Gap):
    """A gap in passing a `stage`, among those who reached it. None is the final decision, among the finalists."""

    stage: str | None


@dataclass(frozen=True)
class FunnelStep:
    """A stage, or with `stage` None the final decision. Its verdicts are the gaps whose `controls` are `deciding`.

    That is None where there is nothing to audit: everybody passed, nobody did, or the rule decided. The `later`
    columns are only filled in for those who passed, and are not held equal.
    """

    stage: str | None
    reached: int
    passed: int
    deciding: Controls | None
    later: tuple[str, ...]


@dataclass(frozen=True)
class StageCount:
    """How many of a group `reached` a stage, and how many of them `passed` it."""

    stage: str | None
    column: str
    group: str
    reached: int
    passed: int


@dataclass(frozen=True)
class Funnel:
    """The way from application to award. Applicants whose stages are `not_known` are in none of its counts.

    So many were `assessed`: they came far enough for every column to be filled in. The fitted rule and the merit
    standard are about them. The final decision was made `by_rule`, or by people.
    """

    steps: tuple[FunnelStep, ...]
    groups: tuple[StageCount, ...]
    not_known: int
    assessed: int
    by_rule: bool

    @property
    def later(self) -> tuple[str, ...]:
        """The columns that are only filled in after some stage."""
        return self.steps[0].later

    @property
    def assessed_after(self) -> str | None:
        """The stage that the assessed had passed; None if they are everybody."""
        return next((step.stage for step in reversed(self.steps) if step.later), None)


@dataclass(frozen=True)
class Uneven:
    """A group's gap within one `part` of the column `by`: a pool, a round, another group or a level of context.

    It is `shown` if the gap differs between that column's parts beyond chance. If not, it only prevents an all-clear.
    """

    column: str
    group: str
    by: str
    part: str
    estimate: Real
    low: Real
    high: Real
    shown: bool


@dataclass(frozen=True)
class RoundGap:
    """One round of a history of several: its raw gap, and its gap at equal merit."""

    round: str
    column: str
    group: str
    n: int
    awarded: int
    controls: Controls
    estimate: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class RoundChange:
    """Whether a gap differs between rounds by more than chance, allowing for the groups compared."""

    column: str
    group: str
    controls: Controls
    p_value: Real
    beyond_chance: bool


@dataclass(frozen=True)
class GapSource:
    """The part of a raw gap that goes with one column; `source` is None for the remainder."""

    column: str
    group: str
    source: str | None
    estimate: Real
    low: float | None
    high: float | None


@dataclass(frozen=True)
class AdjustedRate:
    """A group's award rate without its own term, and with context also moved to its reference's mean."""

    column: str
    group: str
    rate: Real
    without_group: Real
    without_group_and_context: Real


@dataclass(frozen=True)
class Impact:
    """An award rate over that of the highest group. Several `columns` make an intersection.

    `p_value` is of equal rates, and allows for the highest group's having been picked among them all.
    """

    columns: tuple[str, ...]
    groups: tuple[str, ...]
    n: int
    awarded: int
    rate: Real
    highest: bool
    ratio: float | None
    low: float | None
    high: float | None
    status: Literal["below", "within_chance", "above", "too_few"]
    p_value: float | None


@dataclass(frozen=True)
class Band:
    """A group's award rate where the first numeric merit column is in (`above`, `up_to`]; None is an open end."""

    column: str
    group: str
    merit: str
    above: float | None
    up_to: float | None
    whole_numbers: bool
    n: int
    awarded: int
    rate: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Proxy:
    """How well `column` (None: all together) tells a group of `of` from its reference; `group` is the best told."""

    column: str | None
    of: str
    group: str
    role: Role | None
    auc: Real
    low: float | None
    high: float | None
    beyond_chance: bool


@dataclass(frozen=True)
class Frame:
    """A group's decisions against the yardstick. Each rate has its interval as (low, high)."""

    column: str
    group: str
    tp: int
    fn: int
    fp: int
    tn: int
    base_rate: float | None
    selection_rate: float | None
    tpr: float | None
    fpr: float | None
    ppv: float | None
    intervals: dict[str, tuple[float | None, float | None]]


@dataclass(frozen=True)
class FrameGap:
    """A group minus its reference in one of Frame's rates; `beyond_chance` allows for the groups compared."""

    column: str
    group: str
    measure: FrameRate
    estimate: float | None
    low: float | None
    high: float | None
    beyond_chance: bool


@dataclass(frozen=True)
class TradeOff:
    """The precision that a group would have at its own base rate, if it had its reference's two error rates."""

    column: str
    group: str
    base_rate: Real
    reference_base_rate: Real
    reference_ppv: Real
    ppv_at_equal_odds: Real


@dataclass(frozen=True)
class Affected:
    """Those who met the merit standard, how many were refused, and how many more than at the reference's rate."""

    column: str
    group: str
    met: int
    refused: int
    excess: float | None
    awarded_below: int


@dataclass(frozen=True)
class FitCheck:
    """Cross-validated log-loss on `rows` decisions. `boosting_better` needs a difference beyond chance that matters."""

    rows: int
    log_loss: Real
    boosted_log_loss: Real
    baseline_log_loss: Real
    boosting_better: bool


@dataclass(frozen=True)
class Habit:
    """What a committee seems to do that a sum of points cannot.

    minimum  nobody with `column` worse than `value` won, of `n` such applicants
    ceiling  beyond about `value`, a better `column` counted for much less
    takeoff  up to about `value`, a better `column` counted for much less
    either   being strong in `column` or in `other` was enough
    both     it took strength in both
    """

    kind: Literal["minimum", "ceiling", "takeoff", "either", "both"]
    column: str
    other: str | None = None
    value: float | None = None
    n: int | None = None


@dataclass(frozen=True)
class Shape:
    """Whether the committee's preference in merit `is_sum` of points, which would `misplace` this share of awards."""

    is_sum: bool
    misplace: Real
    habits: tuple[Habit, ...]


@dataclass(frozen=True)
class Strays:
    """`n` values of a column that stand apart from the rest, and are treated as blanks; `values` has the first few."""

    column: str
    n: int
    values: tuple[float, ...]


@dataclass(frozen=True)
class Placeholder:
    """A `value` that `n` applicants have in a merit column, which may stand for a blank and is treated as one."""

    column: str
    value: Real
    n: int


@dataclass(frozen=True)
class Audit:
    """`rows` and `awarded` count those in the competition. `estimator` is None, and `unfitted` says why, with no fit.

    The headline goes by the gaps whose `controls` are `deciding`. `amounts` has the same gaps in money per applicant,
    where amounts differ.

    With merit columns that are `unrecorded` in the history, only raw gaps are measured and no rule is fitted.
    `conversions` has the years whose values were brought onto today's scale.

    Where the policy has stages, `stages` has the gaps at each, and `funnel` the counts.

    With many funds no rule is fitted, and `access` says which are open to whom. Decisions that `lack_funds` came
    without the sheet that the policy calls for, and have only raw gaps.

    An audit by version 0.1 `assumes_rule`: its verdicts came from the fitted rule.
    """

    rows: int
    awarded: int
    awarded_though_ineligible: int
    fitted_rows: int
    rounds: tuple[str, ...]
    estimator: Literal["mle", "firth"] | None
    unfitted: Unfitted | None
    separated: bool
    reliable: bool
    resamples: int
    intercept: float | None
    groups: tuple[GroupCount, ...]
    terms: tuple[Term, ...]
    notes: tuple[Note, ...]
    strays: tuple[Strays, ...]
    deciding: Controls
    gaps: tuple[Gap, ...]
    amounts: tuple[Gap, ...]
    uneven: tuple[Uneven, ...]
    round_gaps: tuple[RoundGap, ...]
    round_changes: tuple[RoundChange, ...]
    sources: tuple[GapSource, ...]
    adjusted_rates: tuple[AdjustedRate, ...]
    impact: tuple[Impact, ...]
    bands: tuple[Band, ...]
    proxies: tuple[Proxy, ...]
    fit_check: FitCheck | None
    shape: Shape | None
    standard: Rule | None
    yardstick: Literal["outcome", "merit"] | None
    frames: tuple[Frame, ...]
    frame_gaps: tuple[FrameGap, ...]
    trade_offs: tuple[TradeOff, ...]
    affected: tuple[Affected, ...]
    assumes_rule: Annotated[bool, OPTIONAL] = False
    unrecorded: Annotated[tuple[str, ...], OPTIONAL] = ()
    placeholders: Annotated[tuple[Placeholder, ...], OPTIONAL] = ()
    conversions: Annotated[tuple[Conversion, ...], OPTIONAL] = ()
    stages: Annotated[tuple[StageGap, ...], OPTIONAL] = ()
    funnel: Annotated[Funnel | None, OPTIONAL] = None
    access: Annotated[Access | None, OPTIONAL] = None
    lack_funds: Annotated[bool, OPTIONAL] = False

    @property
    def has_many_funds(self) -> bool:
        return self.lack_funds or self.access is not None
