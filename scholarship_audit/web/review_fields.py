"""The fields with which an officer corrects, strikes or adds one of an applicant's reviews."""

from dataclasses import dataclass

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.reviews import ReviewKey, ReviewScore, review_corrections
from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.policy.labels import Labels, is_percentile
from scholarship_audit.report.sentences.review_score_words import rubric_sentence


@dataclass(frozen=True, kw_only=True)
class ReviewField:
    """`name` is the review's among corrected values. `strike` labels its box, if it can be struck."""

    name: str
    label: str
    hint: str
    strike: str = ""


@dataclass(frozen=True, kw_only=True)
class ReviewFields:
    """Those of one criterion, under a `note`. An appeal has asked for a change to some if it `is_claimed`."""

    note: str
    fields: tuple[ReviewField, ...]
    is_claimed: bool


def review_fields(found: Explanation, labels: Labels, column: str, claimed: Corrections) -> ReviewFields | None:
    """None for a criterion whose value does not follow from reviews."""
    if column not in found.reviews or column in found.decision.corrected:
        return None
    say = labels.words.say
    reviews = found.reviews[column]
    claims = [key for key in review_corrections(claimed) if key.column == column]
    new = [key for key in claims if key.added] or [ReviewKey(column, len(reviews) + 1, added=True)]
    fields = [_field(column, one, labels) for one in reviews]
    fields += [ReviewField(name=key.name, label=say("A new review"), hint=say("If it was read again")) for key in new]
    note = say("Give the score as the reader gave it. The mean is worked out again.")
    if is_percentile(column, found.policy):
        note = say("Give a place, as in “3 of 12”, or a percentile, as in “79.2%”") + "."
    return ReviewFields(note=f"{note} {rubric_sentence(column, labels)}", fields=tuple(fields), is_claimed=bool(claims))


def _field(column: str, review: ReviewScore, labels: Labels) -> ReviewField:
    say = labels.words.say
    name = ReviewKey(column, review.number).name
    label = say("Review {number}", number=review.number)
    if review.struck:
        return ReviewField(name=name, label=label, hint=say("Struck. A score here makes it count again"))
    hint = say("On file: {value}", value=labels.words.number(review.total))
    return ReviewField(name=name, label=label, hint=hint, strike=say("Strike review {number}", number=review.number))
