"""A round's rule and budget in plain sentences."""

from collections.abc import Iterator
from decimal import Decimal

from scholarship_audit.award.allocator import money_for
from scholarship_audit.policy.automation import score_sets_amounts
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import Criterion, Rule
from scholarship_audit.report.sentences import fund_round_words, share_words
from scholarship_audit.report.sentences.scored import scored_in
from scholarship_audit.report.sentences.values import rubric_sum
from scholarship_audit.results.allocation import Allocation
from scholarship_audit.results.current import SealNote
from scholarship_audit.results.document import Document
from scholarship_audit.wording.words import message

MOST_FORMULAS = 2
_ORIGINS = {
    "declared": message("The policy sets these weights."),
    "adopted": message("The committee adopted these weights when it sealed an earlier round."),
    "learned": message("These weights were learned from past decisions."),
}
BREACHES = {
    "too_many": message("There are more awards than the budget allows."),
    "too_few": message("There are fewer awards than the policy’s minimum."),
    "pool": message("At least one pool has more awards than places."),
    "money": message("The awards cost more than the money available."),
    "pool_money": message("At least one pool’s awards cost more than its own money."),
}


def counted(criterion: Criterion, labels: Labels) -> str:
    """What a weight multiplies."""
    words = labels.words
    text = labels.column(criterion.column)
    if criterion.levels is not None:
        text = words.say("points for {column}", column=text)
        each = (f"{labels.group(criterion.column, level)} = {words.number(n)}" for level, n in criterion.levels.items())
        return f"{text} ({'; '.join(each)})" if len(criterion.levels) <= share_words.MOST_LEVELS_INLINE else text
    if criterion.cap is not None and criterion.better == "higher":
        text = words.say("{column} (counted up to {cap:exact})", column=text, cap=criterion.cap)
    elif criterion.cap is not None:
        text = words.say("{column} (counted down to {cap:exact})", column=text, cap=criterion.cap)
    return f"log₂[{text}]" if criterion.logged else text


def formula(rule: Rule, labels: Labels) -> str:
    if rule.has_shares:
        return share_words.formula(rule, labels)
    terms = ""
    for criterion in rule.criteria:
        if criterion.weight:
            times = _times(abs(criterion.weight), labels)
            terms += f" {'−' if criterion.weight < 0 else '+'}\N{NO-BREAK SPACE}{times}{counted(criterion, labels)}"
    return labels.words.say("Score = {terms}", terms=terms.removeprefix(" +").strip() or "0")


def formulas(allocation: Allocation, labels: Labels) -> list[str]:
    """Every rule that ranks anybody, by name if funds have their own."""
    if not (allocation.funds and allocation.funds.rules):
        return [formula(allocation.rule, labels)]
    named = {labels.rule(name): formula(rule, labels) for name, rule in allocation.rules.items()}
    return [labels.words.say("{rule}: {formula}", rule=name, formula=text) for name, text in named.items()]


def formulas_in_brief(allocation: Allocation, labels: Labels) -> str:
    """The same as sentences, or only their names where they would fill a page."""
    if len(allocation.rules) <= MOST_FORMULAS:
        return " ".join(f"{one}." for one in formulas(allocation, labels))
    return labels.words.say(
        "Each fund ranks by one of these rules: {names:list}.", names=map(labels.rule, allocation.rules)
    )


def methods(allocation: Allocation, labels: Labels) -> list[str]:
    """What a reader needs to know to apply every formula."""
    return list(dict.fromkeys(sentence for rule in allocation.rules.values() for sentence in method(rule, labels)))


def _times(weight: Decimal, labels: Labels) -> str:
    return "" if weight == 1 else f"{labels.words.number(weight)}\N{NO-BREAK SPACE}× "


def scoring(results: Document, labels: Labels) -> Iterator[str]:
    """How the values that come from readers, or from ranks within panels, are formed."""
    say, criteria = labels.words.say, labels.policy.merit
    for name, merit in criteria.items():
        criterion = labels.column(name)
        if len(merit.scored) > 1 or set(merit.scored.values()) - {1}:
            total = rubric_sum(merit.scored, labels.words)
            yield say("For “{criterion}”, a review’s total is {total}.", criterion=criterion, total=total)
        if merit.within:
            yield say(
                "“{criterion}” counts as a percentile among the files with the same “{panel}”, so that panels of "
                "different sizes weigh alike: 100 × (place − ½) ÷ number ranked.",
                criterion=criterion,
                panel=labels.column(merit.within),
            )
            is_lower = merit.better == "lower"
            yield say("Places count from the best file.") if is_lower else say("Places count from the weakest file.")
    if any(merit.is_reviewed for merit in criteria.values()):
        yield say("Readers’ scores are averaged, and rounded to four decimals.")
    for one in scored_in(results, labels):
        if one.is_adjusted:
            yield say(
                "For “{criterion}”, each reader’s published severity is first subtracted from their reviews.",
                criterion=one.name,
            )


def method(rule: Rule, labels: Labels) -> Iterator[str]:
    """What a reader needs to know to apply the formula."""
    if rule.has_shares:
        yield from share_words.method(rule, labels.words)
    elif any(criterion.logged for criterion in rule.criteria):
        yield labels.words.say(
            "log₂ is the logarithm to base 2, rounded to four decimals: it rises by 1 when the value doubles."
        )


def origin(rule: Rule, labels: Labels, seal: SealNote | None = None) -> str:
    """Where the weights come from. Without a `seal`, it says only what will stay true once there is one."""
    if rule.origin != "learned" or seal is None:
        return labels.words.say(_ORIGINS[rule.origin])
    if seal.adopted:
        return labels.words.say(
            "These weights were learned from past decisions, and adopted when the round was sealed."
        )
    return labels.words.say(
        "These weights were learned from past decisions. They served as a second opinion, and were not adopted."
    )


def headline(allocation: Allocation, labels: Labels) -> str:
    if allocation.funds:
        return fund_round_words.headline(allocation, allocation.funds, labels)
    if allocation.within_budget:
        text = message("Awards go to {awarded:count} of {eligible:count} applicants, within budget")
    else:
        text = message("Awards go to {awarded:count} of {eligible:count} applicants, which is outside the budget")
    return labels.words.say(text, awarded=allocation.awarded, eligible=allocation.eligible)


def budget(allocation: Allocation, labels: Labels) -> Iterator[str]:
    words = labels.words
    if allocation.funds:
        yield from fund_round_words.budget(allocation, allocation.funds, labels)
    else:
        yield from _one_budget(allocation, labels)
    if allocation.lottery:
        yield words.say("A recorded lottery settled ties among {lottery:count} applicants.", lottery=allocation.lottery)
    aside = {
        message("{n:count} ineligible"): allocation.ineligible,
        message("{n:count} withdrawn"): allocation.withdrawn,
    }
    if counts := [words.say(text, n=n) for text, n in aside.items() if n]:
        yield words.say("Not in the competition: {counts}.", counts=", ".join(counts))


def money(allocation: Allocation, labels: Labels) -> Iterator[str]:
    """What the awards cost, and how they break the budget."""
    if allocation.funds:
        yield fund_round_words.money(allocation, allocation.funds, labels)
        return
    words = labels.words
    limit = money_for(labels.policy.budget)
    yield from (words.say(BREACHES[breach]) for breach in allocation.breaches)
    if allocation.spent is not None and limit is not None:
        spent = labels.money(allocation.spent)
        yield words.say("The awards come to {spent}, of {money} available.", spent=spent, money=labels.money(limit))
    elif allocation.spent is not None:
        yield words.say("The awards come to {spent}.", spent=labels.money(allocation.spent))


def _one_budget(allocation: Allocation, labels: Labels) -> Iterator[str]:
    words = labels.words
    yield from money(allocation, labels)
    if allocation.decided_by == "committee":
        yield words.count(
            "The committee decides, and the rule only advises. They differ on {n:count} file.",
            "The committee decides, and the rule only advises. They differ on {n:count} files.",
            allocation.passed_over + allocation.preferred,
        )
        if score_sets_amounts(labels.policy):
            yield words.say("The score alone sets each winner’s amount.")
    elif labels.policy.rule.cutoff is not None:
        yield words.say("Everyone who scores {cutoff:exact} or more wins.", cutoff=labels.policy.rule.cutoff)
    elif allocation.cutoff is not None:
        yield words.say("The lowest winning score is {cutoff:exact}.", cutoff=allocation.pools[0].cutoff)
    if (allocation.cutoff or 0) < 0:
        yield words.say("Scores can be negative: only their order matters.")


def rates(allocation: Allocation, labels: Labels) -> Iterator[str]:
    """This round's award rates: each group's, or the range where there are many."""
    words = labels.words
    for column in list(labels.policy.groups)[:2]:
        groups = [group for group in allocation.groups if group.column == column and group.n]
        if len(groups) > 4:
            shares = [group.rate or 0 for group in groups]
            yield words.say(
                "Award rates by “{column}” run from {low:percent} to {high:percent}.",
                column=labels.column(column),
                low=min(shares),
                high=max(shares),
            )
        elif len(groups) > 1:
            each = (f"{labels.group(column, g.group)} {words.number(g.rate, 'percent')}" for g in groups)
            yield words.say("Award rates by “{column}”: {rates:list}.", column=labels.column(column), rates=each)
