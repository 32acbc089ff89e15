"""A file with a row per review, given in place of the applicants'."""

from scholarship_audit.problems import Problem
from scholarship_audit.wording.words import Words, message

_WHERE = {
    True: message(
        "This file has a row for each review, not for each applicant. Add it under “The readers’ scores”, and give "
        "the list of applicants in its place."
    ),
    False: message(
        "This file has a row for each review, not for each applicant. Give it with --scores, and the list of "
        "applicants in its place."
    ),
}


def misplaced_reviews(file: str, words: Words, *, at_desk: bool) -> Problem:
    """Says what the file is, and where it goes."""
    return Problem("reworded", file, details={"text": words.say(_WHERE[at_desk])})
