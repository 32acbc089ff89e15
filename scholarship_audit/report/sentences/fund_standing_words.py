"""Where an applicant stands with each of many funds, with like outcomes together. Imports nothing heavy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from scholarship_audit.award.funds import cap_in_the_way, outside_aid
from scholarship_audit.casework.explanation import Explanation, FundStanding, FundStatus
from scholarship_audit.policy.funds import GENERAL
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import EXACT, Rule
from scholarship_audit.report.sentences.points_words import points_row
from scholarship_audit.report.sentences.values import quoted, wanted
from scholarship_audit.wording.words import message

# With the same outcome. Past this, the nearest misses are named and the others are counted.
MOST_NAMED = 50

# Somebody who gave up or lost everything had "left" before a fund came down to them.
_Outcome = FundStatus | Literal["left"]
_TITLES: dict[_Outcome, str] = {
    "awarded": message("Awarded ({n:count})"),
    "revoked": message("Revoked ({n:count})"),
    "declined": message("Declined ({n:count})"),
    "alternate": message("On the waiting list ({n:count})"),
    "at_cap": message("No room under the limit for one applicant ({n:count})"),
    "left": message("Not offered, since the application had left the round ({n:count})"),
    "below_line": message("Eligible, but not selected ({n:count})"),
    "not_chosen": message("Eligible, but not chosen by the committee ({n:count})"),
    "ineligible": message("Not eligible ({n:count})"),
}


@dataclass(frozen=True, kw_only=True)
class FundPart:
    """A table, whose columns at these places hold `numbers`; or some funds' `reasons`. `rest` counts those left out."""

    title: str
    lead: str = ""
    head: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    numbers: tuple[int, ...] = ()
    has_total: bool = False
    reasons: tuple[tuple[str, str], ...] = ()
    rest: str = ""


def fund_parts(found: Explanation, labels: Labels, *, every_fund: bool = False) -> Iterator[FundPart]:
    """A part for each outcome, the best first; then the points under each rule that gave a score."""
    teller = _Teller(found, labels, most=len(found.funds) if every_fund else MOST_NAMED)
    for status in _TITLES:
        if funds := [fund for fund in found.funds if _outcome(fund, found) == status]:
            yield teller.ineligible(funds) if status == "ineligible" else teller.table(status, funds)
    listed = {fund.fund for fund in found.funds}
    if found.score is not None and (resting := [name for name in teller.terms if name not in listed]):
        yield teller.resting(resting)
    for name, rule in rules_that_scored(found).items():
        yield teller.points(name, rule)


def rules_that_scored(found: Explanation) -> dict[str, Rule]:
    """By name, the rules of the funds for which the applicant has a score."""
    named = found.sheet.rules if found.sheet else {}
    used = {fund.rule for fund in found.funds if fund.score is not None}
    return {name: rule for name, rule in {GENERAL: found.rule, **named}.items() if name in used}


class _Teller:
    """Words one applicant's funds, naming at `most` so many with the same outcome."""

    def __init__(self, found: Explanation, labels: Labels, most: int) -> None:
        self.found = found
        self.labels = labels
        self.words = labels.words
        self.most = most
        self.terms = {fund.terms.name: fund.terms for fund in (found.sheet.funds if found.sheet else ())}
        self.has_several_rules = len({terms.rule for terms in self.terms.values()}) > 1
        self.by_rule = found.policy.decided_by == "rule"

    def table(self, status: _Outcome, funds: list[FundStanding]) -> FundPart:
        """A line is given only to somebody who fell below it, since it is another applicant's score."""
        say = self.words.say
        has_line = self.by_rule and status in ("alternate", "below_line")
        if has_line:
            funds = sorted(funds, key=_nearness)
        named = funds if status == "awarded" else funds[: self.most]
        cells: dict[str, Callable[[FundStanding], str]] = {
            say("Fund"): lambda fund: fund.fund,
            say("Amount"): lambda fund: self.labels.money(fund.amount),
            say("Score"): lambda fund: self.words.number(fund.score),
        }
        if has_line:
            cells[say("Cut-off")] = lambda fund: self.words.number(fund.cutoff)
        if any(fund.waiting for fund in named):
            cells[say("Place on the list")] = lambda fund: self.words.number(fund.waiting)
        numbers = tuple(range(1, len(cells)))
        if self.has_several_rules:
            cells[say("Rule")] = lambda fund: self._rule(fund.rule) or say("general")
        if any(map(self._note, named)):
            cells[say("Remark")] = self._note
        return FundPart(
            title=say(_TITLES[status], n=len(funds)),
            lead=" ".join(self._lead(status, funds)),
            head=tuple(cells),
            rows=tuple(tuple(cell(fund) for cell in cells.values()) for fund in named),
            numbers=numbers,
            rest=self._rest(len(funds) - len(named)),
        )

    def ineligible(self, funds: list[FundStanding]) -> FundPart:
        """Those with the fewest obstacles come first, and those with the same ones together."""
        say = self.words.say
        funds = sorted(funds, key=lambda fund: (len(fund.failed + fund.missing), fund.failed, fund.fund))
        alike: dict[str, list[str]] = defaultdict(list)
        for fund in funds[: self.most]:
            alike[" ".join(self._obstacles(fund))].append(fund.fund)
        others = funds[self.most :]
        counts = Counter(column for fund in others for column in (*fund.failed, *fund.missing))
        obstacles = (
            say("{column} ({value}) rules out {n:count} of them.", n=n, **self._held(column))
            for column, n in counts.most_common()
        )
        return FundPart(
            title=say(_TITLES["ineligible"], n=len(funds)),
            reasons=tuple((self.words.join(names), why) for why, names in alike.items()),
            rest=" ".join((self._rest(len(others)), *obstacles)),
        )

    def resting(self, funds: list[str]) -> FundPart:
        return FundPart(
            title=self.words.say("No award to give this round ({n:count})", n=len(funds)),
            lead=self.words.join(funds[: self.most]),
            rest=self._rest(len(funds[self.most :])),
        )

    def points(self, name: str, rule: Rule) -> FundPart:
        say = self.words.say
        title = say("How the score was reached")
        if self.has_several_rules:
            title = (
                say("The score under the rule “{rule}”", rule=self._rule(name))
                if name
                else say("The score under the general rule")
            )
        rows = (points_row(one, self.found.values[one.column], self.labels) for one in rule.criteria)
        score = next(fund.score for fund in self.found.funds if fund.rule == name and fund.score is not None)
        return FundPart(
            title=title,
            head=(say("Criterion"), say("Value"), say("How it counts"), say("Points")),
            rows=(
                *((row.label, row.value, row.sum, row.points) for row in rows),
                (say("Score"), "", "", self.words.number(score)),
            ),
            numbers=(1, 3),
            has_total=True,
        )

    def _rule(self, name: str) -> str:
        """Blank for the general one."""
        return name and self.labels.rule(name)

    def _lead(self, status: _Outcome, funds: Sequence[FundStanding]) -> Iterator[str]:
        say = self.words.say
        if status == "awarded" and self._outlasts_a_correction(funds):
            yield say("A correction alone takes away no award, nor any part of one.")
        elif status == "at_cap":
            yield from self._caps(funds)
        elif status == "not_chosen":
            yield say("The score was a second opinion, and did not decide.")
        elif status in ("alternate", "below_line") and self.by_rule:
            yield say("A fund’s cut-off is the lowest score to which its rule offered an award.")
            if any(fund.score == fund.cutoff for fund in funds):
                yield say("Equal scores are put in order by a lottery.")
            if any(one.score is not None and one.cutoff is not None and one.score > one.cutoff for one in funds):
                yield say(
                    "Where the score is above the cut-off, the awards were given while this application could not "
                    "take one. They are not taken back."
                )
            if any(fund.is_cutoff_withheld for fund in funds):
                yield say("A fund with a single award shows no cut-off, since that is its recipient’s own score.")

    def _outlasts_a_correction(self, funds: Sequence[FundStanding]) -> bool:
        decision = self.found.decision
        sealed = {award.fund for award in decision.funds if award.via in ("round", "offer")}
        short = (one for one in funds if one.score is None or (one.cutoff is not None and one.score < one.cutoff))
        return bool(decision.corrected) and not self.found.tried and any(one.fund in sealed for one in short)

    def _caps(self, funds: Sequence[FundStanding]) -> Iterator[str]:
        """Each limit that was reached, and what the applicant has against it."""
        say = self.words.say
        money = self.labels.money
        caps = self.found.policy.funds
        assert caps
        reached = {fund.cap for fund in funds}
        held = [fund.amount for fund in self.found.funds if fund.status == "awarded"]
        total = sum(held, Decimal(0))
        aid = outside_aid(self.found.values.get(caps.outside_aid or ""))
        if "awards" in reached and caps.max_awards:
            yield self.words.count(
                "Nobody may hold more than {n:count} award, and this application holds {held:count}.",
                "Nobody may hold more than {n:count} awards, and this application holds {held:count}.",
                caps.max_awards,
                held=len(held),
            )
        if "money" in reached:
            text = message("Nobody may receive more than {most}, and this application holds {held}.")
            if aid:
                text = message(
                    "Nobody may receive more than {most}, outside aid included. This application holds {held} from "
                    "the round, and has {aid} of outside aid."
                )
            yield say(text, most=money(caps.max_money), held=money(total), aid=money(aid))
            yield say("An award is given whole or not at all.")

        def is_barred(fund: FundStanding, amounts: Sequence[Decimal]) -> bool:
            return bool(cap_in_the_way(caps, len(amounts), sum(amounts, aid), fund.amount))

        if not all(is_barred(fund, held) for fund in funds):
            yield say("The limit was reached with awards that have since been declined or revoked.")
        elif not all(is_barred(fund, [one for one in held if one >= fund.amount]) for fund in funds):
            yield say("An award that is held is not exchanged for a larger one that comes free after the round.")
        elif held:
            yield say("The funds choose in turn, starting with the largest award.")

    def _note(self, fund: FundStanding) -> str:
        """What the figures beside it do not tell."""
        say = self.words.say
        if fund.status == "awarded":
            return say("Tie settled by lottery") if fund.lottery else ""
        if fund.status not in ("alternate", "below_line") or not self.by_rule or fund.score is None:
            return ""
        if fund.is_cutoff_withheld:
            return say("Single award")
        if fund.cutoff is None:
            return say("A place is free")
        if fund.score < fund.cutoff:
            return say("{short:exact} short", short=EXACT.subtract(fund.cutoff, fund.score))
        return say("Tie settled by lottery") if fund.score == fund.cutoff else ""

    def _obstacles(self, fund: FundStanding) -> Iterator[str]:
        say = self.words.say
        conditions = self.terms[fund.fund].conditions
        for column in (*fund.failed, *fund.missing):
            fields = self._held(column)
            if column not in conditions or (column in fund.missing and self.found.values.get(column) is not None):
                yield say("Its rule needs a usable value for {column}.", **fields)
                continue
            asked = wanted(column, conditions[column], self.labels)
            if column in fund.missing:
                yield say("{column} must be {wanted}, and was left blank.", wanted=asked, **fields)
            elif conditions[column].ticked:
                yield say("{column} must include {wanted}, and is {value}.", wanted=asked, **fields)
            else:
                yield say("{column} must be {wanted}, not {value}.", wanted=asked, **fields)

    def _held(self, column: str) -> dict[str, str]:
        value = self.found.values.get(column)
        text = self.words.say("left blank") if value is None else quoted(column, value, self.labels)
        return {"column": self.labels.column(column), "value": text}

    def _rest(self, others: int) -> str:
        if not others:
            return ""
        return self.words.count(
            "The same goes for {n:count} other fund, which can be named on request.",
            "The same goes for {n:count} other funds, which can be named on request.",
            others,
        )


def _outcome(fund: FundStanding, found: Explanation) -> _Outcome:
    was_theirs = fund.fund in (*found.decision.declined, *found.decision.lost)
    return "left" if fund.status in ("declined", "revoked") and not was_theirs else fund.status


def _nearness(fund: FundStanding) -> tuple[int, Decimal]:
    if fund.score is None or fund.cutoff is None:
        return fund.waiting or 0, Decimal("Infinity")
    return fund.waiting or 0, fund.cutoff - fund.score
