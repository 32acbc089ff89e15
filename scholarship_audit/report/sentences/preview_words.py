"""A round before it is run, in sentences and rows, the same for the terminal and the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from scholarship_audit.award.rule import named_rules
from scholarship_audit.casework.explanation import named
from scholarship_audit.policy.funds import GENERAL, FundTerms, has_general_rule
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.report.sentences import fund_preview_words, fund_round_words, round_words
from scholarship_audit.report.sentences.fund_preview_words import FundRow
from scholarship_audit.report.sentences.values import quoted, rubric_sum, shown
from scholarship_audit.results.allocation import Worth
from scholarship_audit.results.preview import Example, LastRule, Preview, SeverityShift
from scholarship_audit.serial import OPTIONAL
from scholarship_audit.wording.problems import advice
from scholarship_audit.wording.words import Words, message

_NAMED = 25
_ON_THE_PLAIN_MEAN = {
    False: message("Awards on the plain mean: {n:count}. With severity taken out:"),
    True: message(
        "Applicants with an award on the plain mean: {n:count}. With severity taken out, some may change funds, and:"
    ),
}
_WITHIN = {
    False: message("“{column}” is a rank within each “{panel}”, from 1 for the best, and counts as a percentile."),
    True: message("“{column}” counts as a percentile within each “{panel}”, and the highest value is the best."),
}


@dataclass(frozen=True)
class Outlook:
    """`cautions` come first. `people` are rows under `head`, by the title of their part of the ranking.

    Many `funds` have a row each, and no people.
    """

    cautions: tuple[str, ...]
    headline: str
    parts: dict[str, list[str]]
    head: tuple[str, ...]
    people: dict[str, list[tuple[str, ...]]]
    funds: Annotated[tuple[FundRow, ...], OPTIONAL] = ()


def outlook(preview: Preview, words: Words) -> Outlook:
    say = words.say
    labels = Labels(preview.policy, words)
    allocation = preview.allocation
    rule = allocation.rule if allocation else None
    eligible = [
        say(
            "{eligible:count} of {n:count} applicants are in the competition.",
            eligible=preview.eligible,
            n=preview.applicants,
        )
    ]
    for name, ruled_out in preview.ruled_out.items():
        eligible.append(f"{_condition(name, labels)} " + say("Ruled out: {n:count}.", n=ruled_out))
    for name, passed in preview.stages.items():
        eligible.append(say("Passed the stage “{stage}”: {n:count}.", stage=labels.stage(name), n=passed))
    funds = allocation.funds if allocation else None
    eligible += fund_preview_words.who_qualifies(funds, labels) if funds else ()
    terms = [fund.terms for fund in funds.funds] if funds else []
    parts = {
        **(_differences(preview.last, preview.policy, rule, terms, words) if preview.last else {}),
        say("The rule"): [*_criteria(labels), *_weights(rule, labels)],
        say("Who is eligible?"): eligible,
        say("The budget"): [*_budget(labels), *(round_words.budget(allocation, labels) if allocation else ())],
    }
    if preview.policy.funds and (overrides := list(fund_preview_words.read_otherwise(preview.policy.funds, labels))):
        parts[say("Not read as it is written")] = overrides
    # A committee's awards do not move with the score, and funds have a ranking each.
    if allocation and not funds and len(allocation.worth) > 1 and preview.policy.decided_by == "rule":
        parts[say("What each criterion decides")] = [_worth(one, labels) for one in allocation.worth]
    if preview.shift:
        by_committee = preview.policy.decided_by == "committee"
        parts[say("Severe and lenient readers")] = shift_lines(preview.shift, words, by_committee=by_committee)
    examples = {
        say("First winners"): preview.first,
        say("Last winners"): preview.final,
        say("Next, without an award"): preview.next,
    }
    paid = bool(allocation and allocation.spent is not None)
    criteria = [labels.column(one.column) for one in rule.criteria] if rule else []
    return Outlook(
        cautions=tuple(_cautions(preview, labels)),
        headline=round_words.headline(allocation, labels) if allocation else "",
        parts=parts,
        head=(say("Rank"), say("Applicant"), *criteria, say("Score"), *([say("Amount")] if paid else [])),
        people={title: [_row(one, labels, paid) for one in own] for title, own in examples.items() if own},
        funds=fund_preview_words.fund_rows(funds, labels) if funds else (),
    )


def shift_lines(shift: SeverityShift, words: Words, *, by_committee: bool) -> list[str]:
    """Who gains and who loses when severity is taken out, beside the plain mean."""
    say = words.say
    if not shift.measured:
        return [say("The readers share too few files for severity to be measured, so taking it out changes nothing.")]
    lines = []
    if by_committee:
        lines.append(say("The committee decides, so this only changes whom the rule would pick."))
    if not shift.gain and not shift.lose:
        lines.append(say("With or without severity taken out, the same applicants are picked."))
        return [*lines, say("Their funds and amounts may differ.")] if shift.of_funds else lines
    lines.append(say(_ON_THE_PLAIN_MEAN[shift.of_funds], n=shift.awards))
    gain = some_of([named(*one) for one in shift.gain.items()], words)
    lose = some_of([named(*one) for one in shift.lose.items()], words)
    if gain:
        lines.append(
            words.count("{n:count} gains one: {who}.", "{n:count} gain one: {who}.", len(shift.gain), who=gain)
        )
    if lose:
        lines.append(
            words.count("{n:count} loses one: {who}.", "{n:count} lose one: {who}.", len(shift.lose), who=lose)
        )
    return lines


def some_of(names: Sequence[str], words: Words) -> str:
    """The first of a list, and how many more it has."""
    first = ", ".join(names[:_NAMED])
    more = len(names) - _NAMED
    return words.say("{first} and {n:count} more", first=first, n=more) if more > 0 else first


def _cautions(preview: Preview, labels: Labels) -> Iterator[str]:
    say = labels.words.say
    if preview.repeats:
        yield advice(Problem("already_a_round", value=preview.repeats), labels.words.language)
    for name in preview.favouring_the_rich:
        yield say(
            "More “{column}” earns more points. If the award is for need, less should be better.",
            column=labels.column(name),
        )
    if preview.allocation and preview.allocation.funds and preview.funds:
        yield from fund_preview_words.fund_cautions(preview.allocation.funds, preview.funds, labels)
    worths = preview.allocation.worth if preview.allocation else ()
    for one in worths:
        if 0 < one.spread < max(other.spread for other in worths) / 50 and not one.decides:
            yield say(
                "“{column}” weighs next to nothing beside the others. Check the weights.",
                column=labels.column(one.column),
            )


def _row(one: Example, labels: Labels, paid: bool) -> tuple[str, ...]:
    rank = labels.words.number(one.rank, "count") + (f" ({one.pool})" if one.pool else "")
    values = (shown(column, value, labels) for column, value in one.values.items())
    amount = labels.money(one.amount) if one.amount else ""
    cells = (rank, named(one.id, one.name), *values, labels.words.number(one.score))
    return (*cells, amount) if paid else cells


def _worth(worth: Worth, labels: Labels) -> str:
    return labels.words.count(
        "Without “{column}”, {n:count} award would go to somebody else.",
        "Without “{column}”, {n:count} awards would go to others.",
        worth.decides,
        column=labels.column(worth.column),
    )


def _differences(
    last: LastRule, policy: Policy, rule: Rule | None, funds: Sequence[FundTerms], words: Words
) -> dict[str, list[str]]:
    """Each rule is put into sentences, and those that only one of them has are shown."""

    def sentences(labels: Labels, rule: Rule | None, funds: Sequence[FundTerms]) -> list[str]:
        formula = _formulas(rule, labels) if rule else []
        conditions = [_condition(name, labels) for name in labels.policy.eligibility]
        groups = [
            words.say("Award rates are compared by “{column}”.", column=labels.column(name))
            for name in labels.policy.groups
        ]
        deciders = {"rule": words.say("The rule decides."), "committee": words.say("The committee decides.")}
        stages = [words.say("“{stage}” is a stage.", stage=labels.stage(name)) for name in labels.policy.stages]
        return [
            *_criteria(labels),
            *stages,
            *formula,
            *conditions,
            *_budget(labels),
            *(fund_preview_words.fund_in_a_line(terms, labels) for terms in funds),
            *groups,
            deciders[labels.policy.decided_by],
        ]

    then = sentences(Labels(last.policy, words), last.rule if rule else None, last.funds if rule else ())
    now = sentences(Labels(policy, words), rule, funds)
    changes = [words.say("No longer: {text}", text=text) for text in then if text not in now]
    changes += [words.say("New: {text}", text=text) for text in now if text not in then]
    return {
        words.say("Since round {round}", round=last.round): changes
        or [words.say("The rule, the conditions and the budget are the same.")]
    }


def _criteria(labels: Labels) -> Iterator[str]:
    say = labels.words.say
    for name, merit in labels.policy.merit.items():
        column = labels.column(name)
        if merit.is_category:
            points = labels.policy.level_points(name)
            each = [f"{labels.group(name, level)} = {labels.words.number(worth)}" for level, worth in points.items()]
            text = say("“{column}” gives points: {points}.", column=column, points="; ".join(each) or "…")
        elif merit.within:
            is_marks = merit.better == "higher" and "better" in merit.model_fields_set
            text = say(_WITHIN[is_marks], column=column, panel=merit.within)
        elif merit.better == "lower":
            text = say("The lower “{column}”, the better.", column=column)
        else:
            text = say("The higher “{column}”, the better.", column=column)
        yield text + " " + say("It is the committee’s judgement.") if merit.is_judged else text
        if merit.scored:
            marks = rubric_sum(merit.scored, labels.words)
            yield say("“{column}” is the mean, over a file’s reviews, of {marks}.", column=column, marks=marks)
    if labels.policy.scores.adjust == "severity":
        yield say("Each reader’s severity is taken out of their scores.")


def _weights(rule: Rule | None, labels: Labels) -> Iterator[str]:
    if rule is None:
        yield labels.words.say("The weights will be learned from the past decisions, so the winners are not known yet.")
        return
    yield from _formulas(rule, labels)
    if rule.origin != "declared":
        yield round_words.origin(rule, labels)


def _formulas(general: Rule, labels: Labels) -> list[str]:
    """Each by name, where some funds have their own."""
    policy = labels.policy
    if not policy.rules:
        return [round_words.formula(general, labels) + "."]
    rules = ({GENERAL: general} if has_general_rule(policy) else {}) | named_rules(policy)
    return [f"{labels.rule(name)}. {round_words.formula(rule, labels)}." for name, rule in rules.items()]


def _condition(name: str, labels: Labels) -> str:
    say = labels.words.say
    condition = labels.policy.eligibility[name]
    fields = {"column": labels.column(name), "low": condition.min, "high": condition.max}
    if condition.allowed:
        allowed = [quoted(name, level, labels) for level in condition.allowed]
        return say("“{column}” must be {allowed:or}.", allowed=allowed, **fields)
    if condition.max is None:
        return say("“{column}” must be at least {low:exact}.", **fields)
    if condition.min is None:
        return say("“{column}” must be at most {high:exact}.", **fields)
    return say("“{column}” must be from {low:exact} to {high:exact}.", **fields)


def _budget(labels: Labels) -> Iterator[str]:
    say = labels.words.say
    budget = labels.policy.budget
    yield from fund_round_words.caps(labels)
    if budget.awards is not None:
        yield say("Number of awards: {n:count}.", n=budget.awards)
    if budget.rate is not None:
        yield say("Share of the eligible who win: {percent:exact}%.", percent=budget.rate * 100)
    for pool in budget.pools:
        limits = [say("places: {n:count}", n=budget.places[pool])] if pool in budget.places else []
        limits += [labels.money(budget.pool_money[pool])] if pool in budget.pool_money else []
        yield f"{labels.column(budget.pool or '')} ({pool}) · {' · '.join(limits)}"
    if budget.amount is not None:
        yield say("Each award is worth {amount}.", amount=labels.money(budget.amount))
    if budget.amount_column:
        yield say("Each award is worth what “{column}” says.", column=labels.column(budget.amount_column))
    for tier in budget.tiers:
        count = (
            say("as many as the budget allows") if tier.awards is None else labels.words.number(tier.awards, "count")
        )
        yield say("Awards of {amount}: {n}", amount=labels.money(tier.amount), n=count)
    if budget.money is not None:
        yield say("Money available: {money}.", money=labels.money(budget.money))
    if labels.policy.rule.cutoff is not None:
        yield say("Fixed cut-off: {cutoff:exact}.", cutoff=labels.policy.rule.cutoff)
