"""The shape of a policy, as docs/reference/policy.md describes it. `consistency` checks keys against each other."""

from decimal import Decimal
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from scholarship_audit.policy.names import level_key, ticked_in

UNDECIDED = "undecided"
PERCENTILES = (Decimal(0), Decimal(100))


def _as_text(value: Any) -> Any:
    """Cell values are compared as text, but people write `awarded = [1]` and `reference = 0`."""
    return str(value).lower() if isinstance(value, bool | int | Decimal) else value


def _as_list(value: Any) -> Any:
    """People leave the brackets off a list of one."""
    return [value] if isinstance(value, str | int | Decimal) else value


def _not_a_switch(value: Any) -> Any:
    """Python would count `true` as 1."""
    return str(value).lower() if isinstance(value, bool) else value


JURISDICTION_FILES = {
    file.name.removesuffix(".toml"): file for file in (files("scholarship_audit.data") / "jurisdictions").iterdir()
}
if TYPE_CHECKING:
    JurisdictionCode = str
else:
    JurisdictionCode = Literal[*sorted(JURISDICTION_FILES), UNDECIDED]

Language = Literal["en", "fr"]
Text = str | dict[Language, str]
Value = Annotated[str, BeforeValidator(_as_text)]
Values = Annotated[tuple[Value, ...], BeforeValidator(_as_list)]
Share = Annotated[Decimal, Field(ge=0, le=1)]
Money = Annotated[Decimal, Field(gt=0)]
Count = Annotated[int, Field(ge=0), BeforeValidator(_not_a_switch)]
OneOrMore = Annotated[int, Field(ge=1), BeforeValidator(_not_a_switch)]
Role = Literal["merit", "context", "screen", "group"]
CheckName = Literal[
    "budget",
    "rate_gap",
    "impact_ratio",
    "merit_gap",
    "input_drift",
    "unseen_categories",
    "weight_drift",
    "review_agreement",
    "appeals",
    "reader_severity",
    "fund_breaches",
    "unspent",
    "money_gap",
    "fund_access",
    "restricted_funds",
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


class File(Section):
    sheet: Value | None = None
    sheets: Values = ()
    history_sheets: Values = ()
    lacking: Values = ()
    decimal: Literal[".", ","] | None = None


class Applicants(Section):
    id: str | None = None
    decision: str | None = None
    awarded: Values = ()
    refused: Values = ()
    alternate: Values = ()
    ignored: Values = ()
    status: str | None = None
    active: Values = ()
    withdrawn: Values = ()
    ineligible: Values = ()
    round: str | None = None
    person: str | None = None
    name: str | tuple[str, ...] | None = None
    email: str | None = None
    language: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that make up an applicant's name."""
        return (self.name,) if isinstance(self.name, str) else self.name or ()


class Group(Section):
    # Says nothing new, but lets a column move here from another section as it is.
    kind: Literal["category"] = "category"
    label: Text | None = None
    reference: Value | None = None
    members: dict[str, Values] = {}
    labels: dict[str, Text] = {}


class Column(Section):
    label: Text | None = None
    kind: Literal["number", "category"] = "number"
    reference: Value | None = None
    transform: Literal["log"] | None = None
    range: tuple[Decimal, Decimal] | None = None
    earlier_ranges: tuple[tuple[Decimal, Decimal], ...] = ()

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @property
    def bounds(self) -> tuple[Decimal, Decimal] | None:
        """The range of the values as they are counted, which for ranks is not that of the file's."""
        return self.range


class Merit(Column):
    better: Literal["higher", "lower"] = "higher"
    cap: Decimal | None = None
    scale: tuple[Decimal, Decimal] | None = None
    points: dict[str, Decimal] = {}
    readers: tuple[str, ...] = ()
    scored: dict[str, Annotated[Decimal, Field(gt=0)]] = {}
    within: str | None = None
    barrier: Text | None = None
    need: bool | None = None
    judged: bool = False

    @property
    def is_reviewed(self) -> bool:
        """Whether it is a mean of readers' scores, from a column per reader or from a row per review."""
        return bool(self.readers or self.scored)

    @property
    def is_judged(self) -> bool:
        """Whether it is the committee's own judgement, and no fact from the record. A panel's ranks are."""
        return self.judged or self.is_reviewed or self.within is not None

    @property
    def bounds(self) -> tuple[Decimal, Decimal] | None:
        return PERCENTILES if self.within else self.range

    @property
    def is_category(self) -> bool:
        return self.kind == "category" or bool(self.points)


class Condition(Section):
    label: Text | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    range: tuple[Decimal, Decimal] | None = None
    allowed: Values = ()
    excluded: Values = ()
    ticked: Literal["any", "all"] | None = None

    def admits(self, value: float | Decimal | str) -> bool:
        """Whether a value meets the condition. Both limits are included.

        Intake and corrections put a listed cell's boxes in the policy's order first. Doing so here would change the
        replay of rounds that were sealed with such a cell ruled out.
        """
        if self.allowed:
            allowed = set(map(level_key, self.allowed))
            key = level_key(str(value))
            if not self.ticked or key in allowed or key in map(level_key, self.excluded):
                return key in allowed
            verdicts = [answer in allowed for answer in ticked_in(key, (*self.allowed, *self.excluded))]
            return any(verdicts) if self.ticked == "any" else all(verdicts)
        number = Decimal(str(value))
        return (self.min is None or number >= self.min) and (self.max is None or number <= self.max)


class Scores(Section):
    id: str | None = None
    reader: str = "reader"
    sheet: Value | None = None
    status: str | None = None
    counted: Values = ()
    uncounted: Values = ()
    recused: Values = ()
    zero: Literal["score", "unread"] | None = None
    fewest: OneOrMore = 2
    adjust: Literal["none", "severity"] = "none"


class Stage(Section):
    column: str
    label: Text | None = None
    passed: Values = ()
    failed: Values = ()


class Outcome(Section):
    column: str
    label: Text | None = None
    success: Values = ()
    failure: Values = ()
    unknown: Values = ()


class Tier(Section):
    amount: Money
    awards: Count | None = None


class Budget(Section):
    rate: Share | None = None
    awards: Count | None = None
    money: Money | None = None
    amount: Money | None = None
    amount_column: str | None = None
    amount_range: tuple[Decimal, Decimal] | None = None
    tiers: tuple[Tier, ...] = ()
    pool: str | None = None
    places: dict[str, Count] = {}
    pool_money: dict[str, Money] = {}
    min_rate: Share | None = None
    max_rate: Share | None = None
    alternates: Count | None = None
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] = "CAD"

    @property
    def pools(self) -> tuple[str, ...]:
        """Those that have places or money of their own."""
        return tuple(self.places | self.pool_money)

    @property
    def is_set(self) -> bool:
        return (self.rate, self.awards, self.money) != (None, None, None) or bool(self.tiers or self.pools)


class RuleSettings(Section):
    weights: dict[str, Decimal | dict[str, Decimal]] | None = None
    shares: dict[str, Annotated[Decimal, Field(ge=0)]] | None = None
    cutoff: Decimal | None = None


class FundRule(Section):
    label: Text | None = None
    weights: dict[str, Decimal | dict[str, Decimal]] | None = None
    shares: dict[str, Annotated[Decimal, Field(ge=0)]] | None = None


def _as_fund_rule(value: Any) -> Any:
    """People write the weights straight under the heading."""
    if not isinstance(value, dict) or value.keys() & {"weights", "shares"}:
        return value
    weights = {column: weight for column, weight in value.items() if column != "label"}
    return {key: value[key] for key in value.keys() - weights.keys()} | {"weights": weights}


class Chosen(Section):
    """The headings of a committee's awards, and the funds' `names` there, where they differ from the other files'."""

    id: str | None = None
    fund: str | None = None
    amount: str | None = None
    decision: str | None = None
    names: dict[str, Value] = {}


class Funds(Section):
    name: str
    amount: str | None = None
    awards: str | None = None
    money: str | None = None
    conditions: Values = ()
    about: dict[str, str] = {}
    at_least: Values = ()
    at_most: Values = ()
    anyone: Values = ()
    known: Values = ()
    same: dict[str, Value] = {}
    corrections: dict[str, dict[str, dict[str, Value]]] = {}
    left_out: Values = ()
    unread: Values = ()
    ranges: dict[str, tuple[Decimal, Decimal]] = {}
    rule: str | None = None
    general: Values = ()
    basis: str | None = None
    bases: dict[str, str] = {}
    sheet: Value | None = None
    max_money: Money | None = None
    max_awards: OneOrMore | None = None
    outside_aid: str | None = None
    chosen: Chosen = Field(default_factory=Chosen)

    @property
    def has_places(self) -> bool:
        """A sheet that gives only each fund's money sets no number of awards, so people may give smaller ones."""
        return bool(self.awards or not self.money)

    @property
    def asked(self) -> dict[str, str]:
        """The applicants' column that each of the sheet's conditions is about, by its heading."""
        headings = (*self.conditions, *self.at_least, *self.at_most, *self.about)
        return {heading: self.about.get(heading, heading) for heading in headings}

    @property
    def headings(self) -> list[str]:
        """The sheet's columns that are read."""
        return list(filter(None, (self.name, self.amount, self.awards, self.money, self.rule, self.basis, *self.asked)))

    @property
    def columns(self) -> tuple[str, ...]:
        """The applicants' columns that decide which funds they can have."""
        return tuple(dict.fromkeys(filter(None, (*self.asked.values(), self.outside_aid))))


class Fairness(Section):
    frame: Literal["equal_opportunity", "demographic_parity", "equalized_odds", "predictive_parity"] = (
        "equal_opportunity"
    )
    reason: Text | None = None
    margin: Annotated[float, Field(gt=0, le=1)] = 0.1


class Comparison(Section):
    add: tuple[str, ...] = ()
    fairstacks_lambda: Annotated[float, Field(ge=0)] = 10


class Threshold(Section):
    threshold: Annotated[float, Field(ge=0)] | None = None
    owner: Text | None = None
    action: Text | None = None


class Privacy(Section):
    retention_months: Count = 12
    small_cell: Annotated[int, Field(ge=2)] = 10
    officer: str | None = None


class Contact(Section):
    name: Text | None = None
    email: str | None = None
    phone: str | None = None
    address: str | None = None
    appeal_days: Annotated[int, Field(ge=1)] = 30

    @property
    def can_be_reached(self) -> bool:
        return bool(self.email or self.phone or self.address)


class Policy(Section):
    name: Text
    language: Language = "en"
    jurisdiction: JurisdictionCode = "none"
    decided_by: Literal["rule", "committee", "undecided"] = "rule"
    paper: Literal["letter", "a4"] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    file: File = Field(default_factory=File)
    headings: dict[str, Values] = {}
    applicants: Applicants = Field(default_factory=Applicants)
    groups: dict[str, Group] = {}
    merit: dict[str, Merit] = {}
    context: dict[str, Column] = {}
    screen: dict[str, Column] = {}
    undecided: dict[str, Merit] = {}
    eligibility: dict[str, Condition] = {}
    scores: Scores = Field(default_factory=Scores)
    stages: dict[str, Stage] = {}
    outcome: Outcome | None = None
    budget: Budget = Field(default_factory=Budget)
    rule: RuleSettings = Field(default_factory=RuleSettings)
    funds: Funds | None = None
    rules: dict[str, Annotated[FundRule, BeforeValidator(_as_fund_rule)]] = {}
    fairness: Fairness = Field(default_factory=Fairness)
    comparison: Comparison = Field(default_factory=Comparison)
    monitoring: dict[CheckName, Threshold] = {}
    privacy: Privacy = Field(default_factory=Privacy)
    contact: Contact = Field(default_factory=Contact)

    @property
    def columns(self) -> dict[str, Column]:
        """Every column that describes an applicant, merit first. Groups are apart."""
        return {**self.merit, **self.context, **self.screen, **self.undecided}

    @property
    def has_budget(self) -> bool:
        """Whether anything says how many may win."""
        return self.budget.is_set or self.rule.cutoff is not None or self.funds is not None

    @property
    def rubric(self) -> tuple[str, ...]:
        """The columns of the scores file that count."""
        criteria = (*self.merit.values(), *self.undecided.values())
        return tuple(dict.fromkeys(column for merit in criteria for column in merit.scored))

    def role(self, column: str) -> Role:
        if column in self.groups:
            return "group"
        if column in self.merit:
            return "merit"
        return "context" if column in self.context else "screen"

    def level_points(self, column: str) -> dict[str, Decimal]:
        """The points that the policy gives each level of a merit column, under [rule] or in its own section."""
        weight = (self.rule.weights or {}).get(column)
        if isinstance(weight, dict):
            return weight
        return self.merit[column].points if column in self.merit else {}

    def to_dict(self) -> dict[str, Any]:
        """The settings as written, in JSON values; `Policy.model_validate` reads them back."""
        return self.model_dump(mode="json", exclude_unset=True)

    def resolved(self) -> dict[str, Any]:
        """The same with every default."""
        return self.model_dump(mode="json")
