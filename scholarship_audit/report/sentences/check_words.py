"""Monitoring checks and the retraining guard in words, for the terminal, the page and the PDF alike."""

from typing import cast

from scholarship_audit.award.allocator import money_for
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import access_words, breach_words, stage_words
from scholarship_audit.results.checks import Check
from scholarship_audit.results.funds import FundBreach
from scholarship_audit.results.inputs import Guard
from scholarship_audit.wording.words import UNDEFINED, Words, message

NAMES: dict[str, str] = {
    "budget": message("Budget"),
    "fund_breaches": message("The funds’ terms"),
    "unspent": message("Unspent money"),
    "rate_gap": message("Gap in award rates"),
    "impact_ratio": message("Impact ratio"),
    "merit_gap": message("Gap at equal merit"),
    "input_drift": message("Change in the applicants"),
    "unseen_categories": message("New category values"),
    "weight_drift": message("Change in the weights"),
    "review_agreement": message("Blind review"),
    "appeals": message("Appeals upheld"),
    "reader_severity": message("Readers’ severity"),
    "money_gap": message("Gap in money"),
    "fund_access": message("Funds open to each group"),
    "restricted_funds": message("Restricted funds"),
}
STATUSES = {"ok": message("OK"), "watch": message("Watch"), "act": message("Act"), "too_few": message("Too few")}
# What the figure of each of these checks is of, once awards have changed.
_WHEN = {"fund_breaches": message("That is as the round was sealed."), "unspent": message("That is today’s figure.")}
_WITHOUT_VALUE = {
    "no_groups": message("There are no two groups to compare."),
    "by_construction": message("The rule gives equal merit the same result, so it has no such gap by construction."),
    "no_baseline": message("There is nothing earlier to compare with."),
    "not_adopted": message("The round does not reuse weights learned in an earlier one."),
    "no_new_decisions": message("There are no new decisions by people to learn from."),
    "no_fit": message("The decisions do not allow an estimate."),
    "no_appeals": message("No appeal has been decided."),
    "many_funds": message("No blind review is offered with many funds, since each has its own line."),
    "no_review": message("No blind review has been made, so nobody has checked the awards independently."),
}
_EXCUSES = {
    "need": message("It goes with “{subject}”, taken as a measure of need, which is what the award is for."),
    "context": message("The rule does not use this column."),
    "earlier_rounds": message("It comes from the earlier rounds, not from this one."),
    "funds": message("This ratio takes no account of which funds are open to whom."),
    "pools": message("Readers are not shown the pools. Without pools, the same scores would call for no action."),
}
# Per check and measure: the finding, the format of its value, and the value and the threshold with their unit.
_POINTS = message("{value} points")
_PLAIN = "{value}"
_DEVIATIONS = message("{value} SD")
_FORMS: dict[tuple[str, str | None], tuple[str, str, str]] = {
    ("reader_severity", None): (
        message("Taking severity out of “{subject}” would give {now:count} of the {n:count} awards to others."),
        "percent0",
        _PLAIN,
    ),
    ("budget", None): (message("Awards go to {now:count} of {n:count} applicants."), "percent", _PLAIN),
    ("fund_breaches", None): (message("The committee’s awards break no condition, cap or budget."), "count", _PLAIN),
    ("unspent", None): (message("{now} of the funds’ {against} is unspent."), "percent", _PLAIN),
    ("rate_gap", None): (
        message("{who}: {now:percent} are awarded, against {against:percent} for {reference}."),
        "+points",
        _POINTS,
    ),
    ("rate_gap", "same_funds"): (
        message(
            "{who}: with like funds open to them, the share who win differs from that of {reference} by "
            "{value:+points} points."
        ),
        "+points",
        _POINTS,
    ),
    ("money_gap", None): (message("{who}: the decisions do not allow an estimate."), "+percent0", _PLAIN),
    ("fund_access", None): (
        message("{who}: on average {now:1} funds are open to each, against {against:1} for {reference}."),
        "2",
        _PLAIN,
    ),
    ("impact_ratio", None): (
        message("{who}: {now:percent} are awarded, against {against:percent} in the highest group."),
        "2",
        _PLAIN,
    ),
    ("merit_gap", None): (
        message("{who}: at equal merit, the award rate differs from that of {reference} by {value:+points} points."),
        "+points",
        _POINTS,
    ),
    ("input_drift", "mean"): (
        message("{who}: the average of “{subject}” is {now:significant}, and was {against:significant}."),
        "+2",
        _DEVIATIONS,
    ),
    ("input_drift", "spread"): (
        message("{who}: the spread of “{subject}” is {value:2} times what it was."),
        "2",
        "×\N{NO-BREAK SPACE}{value}",
    ),
    ("input_drift", "share"): (
        message("{who}: “{subject}” is “{level}” for {now:percent0}, and was for {against:percent0}."),
        "+2",
        _DEVIATIONS,
    ),
    ("unseen_categories", None): (
        message("“{subject}” has a value not seen before, such as “{level}”, for {value:percent} of applicants."),
        "percent",
        _PLAIN,
    ),
    ("weight_drift", None): (
        message("A fresh fit gives “{subject}” {now:significant} merit points, against {against:significant} before."),
        "+percent0",
        _PLAIN,
    ),
    ("review_agreement", "agreement"): (
        message("Blind readers agree with {value:percent0} of the decisions."),
        "percent0",
        _PLAIN,
    ),
    ("review_agreement", "confirmed"): (
        message("Blind readers would make {value:percent0} of the awards too."),
        "percent0",
        _PLAIN,
    ),
    ("review_agreement", "opportunity"): (
        message(
            "{who}: {now:percent0} of those whom blind readers would award are awarded, against {against:percent0} "
            "for {reference}."
        ),
        "+points0",
        _POINTS,
    ),
    ("appeals", None): (
        message(
            "{who}: an appeal was upheld for {now:percent} of refusals, against {against:percent} for {reference}."
        ),
        "+points",
        _POINTS,
    ),
}


def check_name(name: str, words: Words) -> str:
    return words.say(NAMES[name])


def status_name(check: Check, words: Words) -> str:
    return words.say("Not measured") if check.unmeasured else words.say(STATUSES[check.status])


def who(column: str | None, group: str | None, labels: Labels) -> str:
    """As `Labels.who`, but without a colon, since one follows it here."""
    if column is None or group is None:
        return labels.words.say("All applicants")
    name = labels.group(column, group)
    return name if labels.who(column, group) == name else f"{labels.column(column)} ({name})"


def finding(check: Check, labels: Labels) -> str:
    """What was measured, or why nothing was."""
    words, name = labels.words, check.check
    if check.excuse == "no_review" and check.earlier_draft:
        return words.say("The blind review was of an earlier draft, so nobody has checked these awards independently.")
    if check.unmeasured or check.excuse == "no_review":
        return words.say(_WITHOUT_VALUE[check.unmeasured or "no_review"])
    if name == "fund_breaches" and check.crossed:
        return next(breach_words.counted({cast(FundBreach, check.measure): int(check.now or 0)}, words))
    fields = vars(check) | _named(check, labels)
    if name == "unspent":
        fields |= {"now": labels.money(check.now), "against": labels.money(check.against)}
    if name == "unseen_categories" and check.level is None:
        return words.say("“{subject}” has no new value that five or more applicants share.", **fields)
    if name == "merit_gap" and check.measure in ("stage", "finalists"):
        return stage_words.check_finding(check, labels, fields)
    if of_funds := access_words.check_finding(check, _named(check, labels), labels):
        return of_funds
    if name == "reader_severity" and labels.policy.funds:
        text = message("Taking severity out of “{subject}” would leave {now:count} of {n:count} winners with no fund.")
        return words.say(text, **fields)
    if name in ("merit_gap", "rate_gap") and check.value is None:
        return words.say("{who}: the decisions do not allow an estimate.", **fields)
    if name == "weight_drift" and check.level is not None:
        fields["subject"] = f"{fields['subject']} ({fields['level']})"
    if check.measure == "mean" and getattr(labels.policy.columns.get(check.subject or ""), "transform", None):
        return words.say(
            "{who}: the geometric mean of “{subject}” is {now:significant}, and was {against:significant}.", **fields
        )
    text = words.say(_form(check)[0], **fields)
    if name == "rate_gap" and check.rounds > 1:
        text += " " + words.say("This pools the last {rounds:count} rounds.", rounds=check.rounds)
    return text


def describe(check: Check, labels: Labels) -> str:
    """The finding, and for a crossed threshold how much it means."""
    words = labels.words
    sentences = [finding(check, labels)]
    if check.check in _WHEN:
        return " ".join(sentences if check.as_sealed is None else (*sentences, words.say(_WHEN[check.check])))
    if check.check == "budget":
        if check.as_sealed is not None:
            sentences.append(
                words.say("That is today’s count; the round was sealed with {n:count}.", n=check.as_sealed)
            )
        if check.crossed and check.status == "watch" and labels.policy.funds:
            sentences.append(words.say("What was added since the seal takes at least one fund over its budget."))
        elif check.crossed and check.status == "watch":
            sentences.append(words.say("What was added since the seal exceeds the budget."))
        elif check.crossed and labels.policy.funds and check.as_sealed is not None:
            sentences.append(words.say("At the seal, at least one fund gave more than it had."))
        elif check.crossed and labels.policy.funds:
            sentences.append(words.say("At least one fund gives more than it has."))
        elif check.crossed:
            sentences.append(words.say("This is outside the budget."))
    elif check.check == "fund_access" and check.crossed:
        sentences.append(words.say("That comes from the funds’ terms, not from the choice of winners."))
    elif check.excuse in _EXCUSES:
        sentences.append(words.say(_EXCUSES[check.excuse], **_named(check, labels)))
    elif check.status == "act" and check.measure in ("agreement", "confirmed"):
        sentences.append(words.say("That is further under the threshold than chance explains."))
    elif check.crossed and check.status != "too_few" and check.check != "restricted_funds":
        sure = check.status == "act"
        sentences.append(words.say("This is beyond chance.") if sure else words.say("Chance is not ruled out."))
        if sure and check.subject and check.check in ("rate_gap", "impact_ratio"):
            sentences.append(words.say("The groups differ most in points for “{subject}”.", **_named(check, labels)))
    if check.status == "act" and check.earlier_draft:
        sentences.append(words.say("This was found in an earlier draft, and stands until a new review is made."))
    return " ".join(sentences)


def value_text(check: Check, words: Words) -> str:
    if check.value is None:
        return UNDEFINED
    _, style, unit = _form(check)
    return words.say(unit, value=words.number(check.value, style))


def interval_text(check: Check, words: Words) -> str:
    if check.low is None or check.high is None:
        return ""
    style = _form(check)[1]
    return words.say("{low} to {high}", low=words.number(check.low, style), high=words.number(check.high, style))


def threshold_text(check: Check, words: Words) -> str:
    """Where the check is crossed."""
    name, limit = check.check, check.threshold
    if limit is None:
        return UNDEFINED
    _, style, unit = _form(check)
    scaled = round(limit * 100, 6) if "percent" in style or "points" in style else round(limit, 2)
    number = words.say("{number}%", number=words.number(scaled)) if "percent" in style else words.number(scaled)
    text = words.say(unit, value=number)
    if style.startswith("+"):
        return f"±{text}"
    if check.measure == "spread":
        return f"{text}, ÷\N{NO-BREAK SPACE}{number}"
    return f"{'>' if name in ('unseen_categories', 'reader_severity', 'unspent') else '<'}\N{NO-BREAK SPACE}{text}"


def budget_limits(check: Check, labels: Labels) -> list[str]:
    """The budget check's thresholds. `against` is the number of places, which a `max_rate` may widen."""
    budget, number = labels.policy.budget, labels.words.number
    money = money_for(budget)
    widened = budget.rate is not None and budget.max_rate is not None
    limits = (
        ("≥", budget.min_rate is not None and number(budget.min_rate, "percent")),
        ("≤", budget.max_rate is not None and number(budget.max_rate, "percent")),
        ("≤", check.against is not None and not widened and number(check.against, "count")),
        ("≤", money is not None and labels.money(money)),
    )
    return [f"{sign}\N{NO-BREAK SPACE}{limit}" for sign, limit in limits if limit] or [UNDEFINED]


def guard_notes(guard: Guard | None, words: Words) -> list[str]:
    """What was kept out of the history, and what could not be checked. Nothing, where there is nothing to say."""
    if not guard:
        return []
    notes = []
    if guard.left_out:
        notes.append(
            words.count(
                "{n:count} row of the history is the rule’s own decision ({rounds:list}), and was left out of the fit.",
                "{n:count} rows of the history are the rule’s own decisions ({rounds:list}), and were left out of the "
                "fit.",
                guard.left_out,
                rounds=[found.round for found in guard.recognised],
            )
        )
    if guard.fingerprint is None:
        notes.append(words.say("No decision by people is left in the history, so it was not audited."))
    elif guard.unchecked:
        notes.append(
            words.say(
                "The history could not be checked for the rule’s own decisions of {unchecked:list}. If it holds them, "
                "its gaps are understated: remove them, or name their round in a round column.",
                unchecked=guard.unchecked,
            )
        )
    return notes


def _form(check: Check) -> tuple[str, str, str]:
    name = check.check
    return _FORMS.get((name, check.measure)) or next(form for key, form in _FORMS.items() if key[0] == name)


def _named(check: Check, labels: Labels) -> dict[str, str]:
    column, subject = check.column, check.subject or ""
    crossing = [who(of, group, labels) for of, group in check.intersection]
    return {
        "who": labels.words.join(crossing) if crossing else who(column, check.group, labels),
        "reference": labels.group(column, check.reference) if column and check.reference else "",
        "subject": labels.column(subject),
        "level": labels.group(subject, check.level or ""),
    }
