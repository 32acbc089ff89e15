"""A blind review in words: how many decisions the readers agreed with, and whether that is good."""

from collections.abc import Iterator

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import check_words
from scholarship_audit.results.checks import Check
from scholarship_audit.results.review import Review
from scholarship_audit.wording.words import Words


def _agreement(review: Review) -> Check:
    return next(check for check in review.checks if check.measure == "agreement")


def heading(review: Review, words: Words) -> str:
    """Older reviews kept no count."""
    if (agreed := _agreement(review).now) is None:
        return words.say(
            "Blind readers agree with about {estimate:percent0} of the decisions", estimate=review.agreement.estimate
        )
    return words.say(
        "Blind readers agree with {agreed:count} of the {files:count} decisions that they read",
        agreed=agreed,
        files=review.files,
    )


def verdict(review: Review, labels: Labels) -> Iterator[str]:
    """Whether the agreement is good; and, since it can be high in an unfair round, what else the review flags."""
    say = labels.words.say
    check = _agreement(review)
    yield say(
        "Of all that were ranked, that stands for about {value:percent0}, very probably between {low:percent0} and "
        "{high:percent0}. The check asks for at least {threshold:percent0}.",
        **vars(check),
    )
    if check.status == "act":
        yield say("That is poor, and too low for chance to explain.")
    elif check.excuse == "pools":
        yield say("That falls short. Readers are not shown the pools, which may explain some or all of it.")
    elif check.crossed:
        yield say("That falls short, though with so few files it could be chance.")
    elif check.status == "too_few" or review.agreement.low < (check.threshold or 0):
        yield say("That is enough, but with so few files the true figure could be too low.")
    else:
        yield say("That level of agreement is good.")
    others = [one for one in review.checks if one is not check]
    flagged = [one for status in ("act", "watch") for one in others if one.status == status]
    for one in flagged[:1]:
        if one.status == "act":
            yield say("Another part of the review calls for action.")
        else:
            yield say("Another part of the review is to be watched.")
        yield check_words.describe(one, labels)
