"""An applicant's reviews, with the sum that leads from them to a criterion's value. Imports nothing heavy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.award.reviews import STRUCK, ReviewKey, ReviewScore, counting
from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.reviews import fewest_reviews
from scholarship_audit.policy.rule import exact
from scholarship_audit.report.sentences.values import rubric_sum
from scholarship_audit.wording.words import Words


@dataclass(frozen=True, kw_only=True)
class ReviewTable:
    """One criterion's reviews, between the sentences that `lead` to them and the `working` that follows."""

    title: str
    lead: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    working: str


def review_tables(found: Explanation, labels: Labels) -> Iterator[ReviewTable]:
    say = labels.words.say
    for column, reviews in found.reviews.items():
        given = say("Percentile") if found.policy.merit[column].within else say("Score given")
        is_adjusted = any(one.severity is not None for one in reviews)
        adjustment = (say("Reader’s severity"), say("Counts as")) if is_adjusted else ()
        yield ReviewTable(
            title=say("The reviews: {column}", column=labels.column(column)),
            lead=" ".join(_lead(column, is_adjusted, labels)),
            head=(say("Review no."), given, *adjustment),
            rows=tuple(_row(one, is_adjusted, labels.words) for one in reviews),
            working=" ".join(_working(column, found, labels)),
        )


def rubric_sentence(column: str, labels: Labels) -> str:
    """How a review's total is made, or nothing where it is a single mark."""
    merit = labels.policy.merit[column]
    if merit.within or list(merit.scored.values()) in ([], [1]):
        return ""
    return labels.words.say("A review’s score is {sum}.", sum=rubric_sum(merit.scored, labels.words))


def review_correction(key: ReviewKey, value: float | str, found: Explanation, labels: Labels) -> str:
    """What an appeal did to one review."""
    say = labels.words.say
    fields = {"column": labels.column(key.column), "number": key.number, "new": value}
    sealed = found.reviews[key.column][key.number - 1].sealed
    if key.added:
        return say("{column}: review {number} was added on appeal, at {new:exact}.", **fields)
    if value == STRUCK:
        return say("{column}: review {number} was struck on appeal, and no longer counts.", **fields)
    if sealed is None or sealed == exact(value):
        return say("{column}: review {number} was set to {new:exact} on appeal.", **fields)
    return say(
        "{column}: review {number} was corrected on appeal, from {old:exact} to {new:exact}.", old=sealed, **fields
    )


def on_file(reviews: Sequence[ReviewScore], words: Words) -> str:
    """Sealed reviews in one line, for an export."""
    if all(one.severity is None for one in reviews):
        scores = "; ".join(words.number(one.total) for one in reviews)
        return words.say("The mean of the readers’ scores: {scores}", scores=scores)
    scores = "; ".join(_subtraction(one, words) for one in reviews)
    return words.say("The mean of the readers’ scores, each less its reader’s severity: {scores}", scores=scores)


def _lead(column: str, is_adjusted: bool, labels: Labels) -> Iterator[str]:
    if rubric := rubric_sentence(column, labels):
        yield rubric
    if is_adjusted:
        yield labels.words.say(
            "Some readers mark higher than others who read the same applications, and some lower. This difference, "
            "the reader’s severity, was estimated over the whole round and is subtracted from each of their scores: "
            "it is positive for a generous reader, whose score goes down, and negative for a strict one, whose score "
            "goes up."
        )


def _row(review: ReviewScore, is_adjusted: bool, words: Words) -> tuple[str, ...]:
    name = str(review.number)
    if review.struck:
        name = words.say("{number} (struck)", number=review.number)
    elif review.sealed is None:
        name = words.say("{number} (added)", number=review.number)
    if not is_adjusted:
        return name, words.number(review.total)
    counted = words.number(None if review.struck else review.total)
    if review.severity is not None and not review.struck:
        counted = f"{_subtraction(review, words)} = {words.number(review.counted)}"
    return name, words.number(review.total), words.number(review.severity, "+exact"), counted


def _subtraction(review: ReviewScore, words: Words) -> str:
    return f"{words.number(review.total)} \N{MINUS SIGN} {_term(review.severity or Decimal(0), words)}"


def _term(number: Decimal, words: Words) -> str:
    return f"({words.number(number)})" if number < 0 else words.number(number)


def _working(column: str, found: Explanation, labels: Labels) -> Iterator[str]:
    words = labels.words
    reviews = counting(found.reviews[column])
    value = found.values[column]
    if value is None:
        return
    if column in found.decision.corrected or column in found.tried:
        yield words.say("The value {value:exact} stands in place of the mean of these reviews.", value=value)
        return
    if len(reviews) > 1:
        terms = " + ".join(_term(one.counted, words) for one in reviews)
        fields = {"sum": f"({terms}) ÷ {len(reviews)}", "value": value}
        if exact(value) * len(reviews) == sum(one.counted for one in reviews):
            yield words.say("The mean is {sum} = {value:exact}.", **fields)
        else:
            yield words.say("The mean is {sum}, which rounds to {value:exact}.", **fields)
    else:
        yield words.say("One review counts, so the value is {value:exact}.", value=value)
    if any(one.sealed is None for one in reviews) and any(one.severity is not None for one in found.reviews[column]):
        yield words.say("No severity is subtracted from a review that was added after the round.")
    fewest = fewest_reviews(found.policy, found.policy.merit[column])
    if len(reviews) < min(fewest, len(found.reviews[column])):
        yield words.say("The programme normally asks for {fewest:count} reviews.", fewest=fewest)
