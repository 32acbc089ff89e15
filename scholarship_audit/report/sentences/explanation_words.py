"""An explanation in sentences, the same for the terminal, the letter and the page. Imports nothing heavy."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.award.explain import Change
from scholarship_audit.award.reviews import ReviewKey, counting, review_corrections
from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.policy.labels import Labels, is_percentile
from scholarship_audit.policy.rule import EXACT, Rule, exact
from scholarship_audit.report.sentences import share_words
from scholarship_audit.report.sentences.fund_standing_words import FundPart, fund_parts, rules_that_scored
from scholarship_audit.report.sentences.notice_words import is_automated, outcome, outcome_of, who_decided
from scholarship_audit.report.sentences.points_words import PointsRow, points_row
from scholarship_audit.report.sentences.review_score_words import ReviewTable, review_correction, review_tables
from scholarship_audit.report.sentences.values import quoted, settings_shown


@dataclass(frozen=True)
class Account:
    """In reading order. `cautions` come before all else; `changes` is a list between `changes_lead` and `no_use`.

    With many `funds`, those parts stand in for the `rows`, the one rank and the one cut-off.
    """

    cautions: tuple[str, ...]
    headline: str
    decision: tuple[str, ...]
    rows: tuple[PointsRow, ...]
    score: str
    standing: tuple[str, ...]
    changes_lead: str
    changes: tuple[str, ...]
    no_use: str
    not_used: tuple[str, ...]
    reviews: tuple[ReviewTable, ...]
    funds: tuple[FundPart, ...] = ()


def account(found: Explanation, labels: Labels, *, every_fund: bool = False) -> Account:
    """Put an explanation into words. Long lists of funds are cut short, unless `every_fund` is asked for."""
    if found.sheet:
        return _with_funds(found, labels, every_fund)
    say = labels.words.say
    possible = [change for change in found.changes if change.value is not None]
    lead = ""
    if possible:
        lead = say("Any one of these changes would have been enough to make the cut-off, all else being equal:")
    elif found.changes and found.cutoff is not None:
        lead = say("No change to a single criterion would have been enough to make the cut-off.")
    futile = [labels.column(change.column) for change in found.changes if change.value is None]
    no_use = say("No possible value of {columns:or} would have been enough alone.", columns=futile)
    return Account(
        cautions=tuple(_cautions(found, labels)),
        headline=outcome(found.status, found.amount, labels),
        decision=tuple(_decision(found, labels)),
        rows=tuple(
            points_row(c, found.values[c.column], labels) for c in found.rule.criteria if found.score is not None
        ),
        score=labels.words.number(found.score),
        standing=(*_corrections(found, labels), *_standing(found, labels)),
        changes_lead=lead,
        changes=tuple(_change(change, found, labels) for change in possible),
        no_use=no_use if possible and futile else "",
        not_used=() if found.score is None else tuple(_not_used(found, [found.rule], labels)),
        reviews=_reviews(found, labels),
    )


def _with_funds(found: Explanation, labels: Labels, every_fund: bool) -> Account:
    rules = list(rules_that_scored(found).values())
    awards = sum(fund.status == "awarded" for fund in found.funds)
    return Account(
        cautions=tuple(_cautions(found, labels)),
        headline=outcome(found.status, found.amount, labels, awards),
        decision=tuple(_decision(found, labels)),
        rows=(),
        score="",
        standing=tuple(_corrections(found, labels)),
        changes_lead="",
        changes=(),
        no_use="",
        not_used=tuple(_not_used(found, rules, labels)) if rules else (),
        reviews=_reviews(found, labels),
        funds=tuple(fund_parts(found, labels, every_fund=every_fund)),
    )


def _decision(found: Explanation, labels: Labels) -> Iterator[str]:
    # No value can change what the file's own status decided.
    if not found.tried or found.decision.decided_by == "file":
        yield from who_decided(found.decision, labels)
    yield from _conditions(found, labels)


def _reviews(found: Explanation, labels: Labels) -> tuple[ReviewTable, ...]:
    return () if found.decision.decided_by == "file" else tuple(review_tables(found, labels))


def _cautions(found: Explanation, labels: Labels) -> Iterator[str]:
    say, today = labels.words.say, found.decision
    if not found.sealed:
        yield say("This round is a draft. Nothing is decided until it is sealed.")
    if not found.tried:
        return
    values = settings_shown(found.tried, labels)
    actual = outcome_of(today, labels)
    yield say(
        "This is a trial with {values:list}. Nothing is recorded. The actual decision: {actual}.",
        values=values,
        actual=actual,
    )
    if today.unranked:
        yield from _without_stages(found, labels)
    elif found.policy.decided_by == "committee" and (found.status, found.amount) == (today.status, today.amount):
        yield say("The committee decides this round, so a different score does not by itself change its decision.")
    if today.status == "awarded" and (not found.awarded or (found.amount or 0) < (today.amount or 0)):
        yield say("A correction alone takes away no award, nor any part of one.")


def _without_stages(found: Explanation, labels: Labels) -> Iterator[str]:
    if stage := found.decision.stopped_at:
        yield labels.words.say(
            "People stopped this application at the stage “{stage}”, so no other value wins an award by itself.",
            stage=labels.stage(stage),
        )
    elif found.status == "refused":
        yield labels.words.say("Being eligible does not pass the stages: people would have to decide.")


def _conditions(found: Explanation, labels: Labels) -> Iterator[str]:
    say = labels.words.say
    for column in found.failed:
        condition, value = found.policy.eligibility[column], found.values[column]
        fields = {"column": labels.column(column), "value": quoted(column, value, labels)}
        if condition.allowed:
            allowed = [quoted(column, level, labels) for level in condition.allowed if level]
            yield say("{column} is {value}; to be eligible, it must be {allowed:or}.", allowed=allowed, **fields)
        elif condition.min is not None and exact(value or 0) < condition.min:
            yield say(
                "{column} is {value}; to be eligible, it must be at least {limit:exact}.", limit=condition.min, **fields
            )
        else:
            yield say(
                "{column} is {value}; to be eligible, it must be at most {limit:exact}.", limit=condition.max, **fields
            )
    if found.score is not None and found.policy.eligibility:
        met = settings_shown({column: found.values[column] for column in found.policy.eligibility}, labels)
        yield say("The conditions of eligibility are met, with {values:list}.", values=met)
    if found.missing:
        names = [labels.column(column) for column in found.missing]
        yield say("No score can be given without a usable value for {columns:list}.", columns=names)


def _corrections(found: Explanation, labels: Labels) -> Iterator[str]:
    corrected = found.decision.corrected
    for column, value in corrected.items():
        if review := ReviewKey.parse(column):
            yield review_correction(review, value, found, labels)
            continue
        old, new = (quoted(column, one, labels) for one in (found.original[column], value))
        yield labels.words.say(
            "{column} was corrected on appeal, from {old} to {new}.", column=labels.column(column), old=old, new=new
        )
    for column in dict.fromkeys(review.column for review in review_corrections(corrected)):
        if column not in corrected and not found.tried:
            yield labels.words.say(
                "{column} therefore went from {old:exact} to {new:exact}.",
                column=labels.column(column),
                old=found.original[column],
                new=found.values[column],
            )


def _standing(found: Explanation, labels: Labels) -> Iterator[str]:
    say, budget = labels.words.say, found.policy.budget
    short = found.score is not None and found.cutoff is not None and found.score < found.cutoff
    kept = found.awarded and found.decision.corrected and is_automated(found.decision) and not found.tried
    if kept and (short or found.failed):
        yield say("A correction alone takes away no award, nor any part of one.")
    if found.score is None:
        return
    fields = {"score": found.score, "rank": found.rank, "n": found.ranked}
    if budget.pool:
        pool = f"{labels.column(budget.pool)} ({labels.group(budget.pool, found.pool)})"
        yield say(
            "The score of {score:exact} ranks {rank:count} out of {n:count} in its pool: {pool}.", pool=pool, **fields
        )
    else:
        yield say("The score of {score:exact} ranks {rank:count} out of {n:count}.", **fields)
    if found.policy.stages:
        yield say("Only the applications that passed every stage are ranked.")
    if found.policy.decided_by == "committee":
        if found.lottery:
            yield say("Others had exactly this score. A lottery put them in order, which decided the amount.")
        return
    yield from _cutoff(found, found.score, labels)
    if found.waiting:
        yield say("The application is number {place:count} on the waiting list.", place=found.waiting)
    if budget.amount_column and budget.pool_money and not found.fixed:
        yield say(
            "Awards went down the pool’s ranking, each for the amount asked, until the next one did not fit the money "
            "left for the pool."
        )
    elif budget.amount_column and budget.money is not None and not found.fixed:
        yield say("Awards went down the ranking, each for the amount asked, until the next one did not fit the budget.")


def _cutoff(found: Explanation, score: Decimal, labels: Labels) -> Iterator[str]:
    say, cutoff = labels.words.say, found.cutoff
    if cutoff is None:
        yield say("The rule offered no award in this competition, so there is no cut-off.")
        return
    if found.fixed:
        yield say("The cut-off was fixed at {cutoff:exact}.", cutoff=cutoff)
    else:
        yield say("The cut-off is {cutoff:exact}, the lowest score to which the rule offered an award.", cutoff=cutoff)
    without = found.status in ("refused", "alternate")
    if without and score < cutoff:
        yield say("The score is short of it by {short:exact}.", short=EXACT.subtract(cutoff, score))
    elif found.tried and found.awarded and score < cutoff and found.decision.via in ("round", "offer"):
        yield say("The score would have been enough all the same, since nobody who was refused would rank higher.")
    if found.lottery == "award":
        yield labels.words.count(
            "{tied:count} applications had exactly this score, for {n:count} award. A lottery put them in order.",
            "{tied:count} applications had exactly this score, for {n:count} awards. A lottery put them in order.",
            found.tied_awarded,
            tied=found.tied,
        )
    elif found.lottery == "amount":
        yield say("Others had exactly this score. A lottery put them in order, which decided the amount.")
    elif without and score == cutoff:
        yield say("Equal scores are put in order by a lottery, in which this application comes after the last award.")
    elif found.decision.via == "round" and not found.tried and (not without or score < cutoff):
        yield say("No lottery decided whether this application won.")


def _change(change: Change, found: Explanation, labels: Labels) -> str:
    say = labels.words.say
    column = labels.column(change.column)
    new, old = (quoted(change.column, one, labels) for one in (change.value, found.values[change.column]))
    text = say("{column}: {new} instead of {old}.", column=column, new=new, old=old)
    if is_percentile(change.column, found.policy):
        caveat = say(
            "This supposes that nobody else’s percentile changes. In a small panel, even first place may not reach it."
        )
        return f"{text} {caveat}"
    follows_reviews = change.column not in (*found.decision.corrected, *found.tried)
    if change.by and follows_reviews and len(counting(found.reviews.get(change.column, ()))) > 1:
        gain = say("That is {by:+exact} per review on average, not in one review alone.", by=change.by)
        return f"{text} {gain}"
    return text


def _percentiles(found: Explanation, rule: Rule, labels: Labels) -> Iterator[str]:
    say = labels.words.say
    for criterion in rule.criteria:
        if not is_percentile(criterion.column, found.policy):
            continue
        yield say(
            "{column} counts as a percentile within the panel, not as a rank, since panels differ in size.",
            column=labels.title(criterion.column),
        )
        if criterion.better == "lower":
            yield say("It is 100 × (place − ½) ÷ number ranked, so lower is better: third of 50 gives 5.")
        else:
            yield say("It is 100 × (number ranked − place + ½) ÷ number ranked, so third of 50 gives 95.")


def _not_used(found: Explanation, rules: list[Rule], labels: Labels) -> Iterator[str]:
    say = labels.words.say
    yield from dict.fromkeys(text for rule in rules for text in share_words.method(rule, labels.words))
    yield from dict.fromkeys(text for rule in rules for text in _percentiles(found, rule, labels))
    unused = list(map(labels.column, found.not_used))
    if found.sheet:
        if unused:
            yield say("No fund’s conditions or rule use any of these: {columns:list}.", columns=unused)
        return
    yield say("Only the criteria in the table count towards the score.")
    if unused:
        yield say("It is not computed from any of these: {columns:list}.", columns=unused)
