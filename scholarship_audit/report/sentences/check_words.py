"""Monitoring checks and the retraining guard in words, for the terminal, the page and the PDF alike."""

from typing import cast

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import access_words, breach_words, round_words, stage_words
from scholarship_audit.results.checks import Check
from scholarship_audit.results.funds import FundBreach
from scholarship_audit.results.inputs import Guard
from scholarship_audit.wording.words import Words, message

NAMES: dict[str, str] = {
    "budget": message("Budget"),
    "fund_breaches": message("The funds’ terms"),
    "unspent": message("Unspent money"),
    "rate_gap": message("Gap in award rates"),
    "impact_ratio": message("Against the highest rate"),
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
    "not_stated": message("Those who gave no answer are a mix of the other groups, so this is only to be watched."),
    "pools": message("Readers are not shown the pools. Without pools, the same scores would call for no action."),
}
# By check and measure.
_FINDINGS: dict[tuple[str, str | None], str] = {
    ("reader_severity", None): message(
        "Taking severity out of “{subject}” would give {now:count} of the {n:count} awards to others."
    ),
    ("budget", None): message("Awards go to {now:count} of {n:count} applicants."),
    ("fund_breaches", None): message("The committee’s awards break no condition, cap or budget."),
    ("unspent", None): message("{now} of the funds’ {against} is unspent."),
    ("rate_gap", None): message("{who}: {now:percent} are awarded, against {against:percent} for {reference}."),
    ("rate_gap", "same_funds"): message(
        "{who}: with like funds open to them, the share who win differs from that of {reference} by "
        "{value:+points} points."
    ),
    ("money_gap", None): message("{who}: the decisions do not allow an estimate."),
    ("fund_access", None): message(
        "{who}: on average {now:1} funds are open to each, against {against:1} for {reference}."
    ),
    ("impact_ratio", None): message(
        "{who}: {now:percent} are awarded, against {against:percent} in the highest group."
    ),
    ("merit_gap", None): message(
        "{who}: at equal merit, the award rate differs from that of {reference} by {value:+points} points."
    ),
    ("input_drift", "mean"): message(
        "{who}: the average of “{subject}” is {now:significant} in this round, and was {against:significant} before."
    ),
    ("input_drift", "spread"): message("{who}: the spread of “{subject}” is {value:2} times what it was."),
    ("input_drift", "share"): message(
        "{who}: “{subject}” is “{level}” for {now:percent0} in this round, and was for {against:percent0} before."
    ),
    ("unseen_categories", None): message(
        "“{subject}” has a value not seen before, such as “{level}”, for {value:percent} of applicants."
    ),
    ("weight_drift", None): message(
        "A fresh fit gives “{subject}” {now:significant} merit points, against {against:significant} before."
    ),
    ("review_agreement", "agreement"): message("Blind readers agree with {value:percent0} of the decisions."),
    ("review_agreement", "confirmed"): message("Blind readers would make {value:percent0} of the awards too."),
    ("review_agreement", "opportunity"): message(
        "{who}: {now:percent0} of those whom blind readers would award are awarded, against {against:percent0} "
        "for {reference}."
    ),
    ("appeals", None): message(
        "{who}: an appeal was upheld for {now:percent} of refusals, against {against:percent} for {reference}."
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
    if check.measure == "agreement" and check.now is not None:
        return words.say(
            "Blind readers agree with {now:count} of the {n:count} decisions that they read, or about "
            "{value:percent0} of all that were ranked.",
            **fields,
        )
    if check.measure == "mean" and is_logged(check, labels):
        return words.say(
            "{who}: the typical “{subject}” is {now:significant} in this round, and was {against:significant} before.",
            **fields,
        )
    text = words.say(_template(check), **fields)
    if name == "rate_gap" and check.rounds > 1:
        text += " " + words.say("This pools the last {rounds:count} rounds.", rounds=check.rounds)
    return text


def is_logged(check: Check, labels: Labels) -> bool:
    """Whether the column that a check is about is compared by ratios. Its average is then a geometric mean."""
    return bool(getattr(labels.policy.columns.get(check.subject or ""), "transform", None))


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
            sentences.append(words.say(round_words.BREACHES[check.measure or "too_many"]))
    elif check.check == "fund_access" and check.crossed:
        sentences.append(words.say("That comes from the funds’ terms, not from the choice of winners."))
    elif check.excuse in _EXCUSES:
        sentences.append(words.say(_EXCUSES[check.excuse], **_named(check, labels)))
    elif check.status == "act" and check.measure in ("agreement", "confirmed"):
        sentences.append(words.say("That is too low for chance to explain."))
    elif check.crossed and check.status != "too_few" and check.check != "restricted_funds":
        sure = check.status == "act"
        sentences.append(words.say("This is beyond chance.") if sure else words.say("This could be chance."))
        if sure and check.subject and check.check in ("rate_gap", "impact_ratio"):
            sentences.append(words.say("The groups differ most in points for “{subject}”.", **_named(check, labels)))
    if check.status == "act" and check.earlier_draft:
        sentences.append(words.say("This was found in an earlier draft, and stands until a new review is made."))
    return " ".join(sentences)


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


def _template(check: Check) -> str:
    name = check.check
    return _FINDINGS.get((name, check.measure)) or next(text for key, text in _FINDINGS.items() if key[0] == name)


def _named(check: Check, labels: Labels) -> dict[str, str]:
    column, subject = check.column, check.subject or ""
    crossing = [who(of, group, labels) for of, group in check.intersection]
    return {
        "who": labels.words.join(crossing) if crossing else who(column, check.group, labels),
        "reference": labels.group(column, check.reference) if column and check.reference else "",
        "subject": labels.column(subject),
        "level": labels.group(subject, check.level or ""),
    }
