"""Correcting, striking or adding a review: what may be asked, given an applicant's reviews and earlier appeals."""

from collections.abc import Iterator
from itertools import count

from scholarship_audit.award.corrections import Corrections
from scholarship_audit.award.reviews import ReviewKey, counting, review_corrections
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.errors import InputError
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.reviews import fewest_reviews
from scholarship_audit.problems import Problem


def fitted_to_reviews(person: Applicant, earlier: Corrections, given: Corrections, policy: Policy) -> Corrections:
    """The `given` values, with each added review numbered after the others. Raises InputError if they cannot apply."""
    held = person.reviews_with(earlier)
    problems = list(_misfits(person, earlier, given))
    if problems:
        raise InputError(problems, policy.language)
    free_numbers = {column: count(len(own) + 1) for column, own in held.items()}
    numbered = {}
    for name, value in given.items():
        key = ReviewKey.parse(name)
        if key and key.added:
            name = key._replace(number=next(free_numbers[key.column])).name
        numbered[name] = value
    left = person.reviews_with(earlier | numbered)
    emptied = [Problem("all_struck", column=column) for column in _touched(given) if not counting(left[column])]
    if emptied:
        raise InputError(emptied, policy.language)
    return numbered


def left_short(person: Applicant, earlier: Corrections, given: Corrections, policy: Policy) -> Iterator[Problem]:
    """The criteria that a struck review leaves with fewer than the policy asks for."""
    before = person.reviews_with(earlier)
    after = person.reviews_with(earlier | given)
    for column in _touched(given):
        left = len(counting(after[column]))
        fewest = fewest_reviews(policy, policy.merit[column])
        if left < min(fewest, len(counting(before[column]))):
            yield Problem("too_few_left", column=column, details={"n": left, "fewest": fewest})


def _touched(given: Corrections) -> list[str]:
    return list(dict.fromkeys(key.column for key in review_corrections(given)))


def _misfits(person: Applicant, earlier: Corrections, given: Corrections) -> Iterator[Problem]:
    held = person.reviews_with(earlier)
    for column in _touched(given):
        if column not in held:
            yield Problem("reviews_not_kept", column=column)
        elif column in given:
            yield Problem("mean_and_review", column=column)
        elif column in earlier:
            yield Problem("mean_was_corrected", column=column)
    for key in review_corrections(given):
        if key.column in held and not key.added and not 1 <= key.number <= len(held[key.column]):
            yield Problem(
                "no_such_review", column=key.column, details={"number": key.number, "n": len(held[key.column])}
            )
