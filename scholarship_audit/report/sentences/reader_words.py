"""What the audit of the scoring says, in plain words."""

from collections.abc import Iterator

from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.document import Document


def summary(results: Document, labels: Labels) -> Iterator[str]:
    """For page one."""
    for scoring in results.readers:
        yield labels.words.say(
            "“{criterion}” rests on {reviews:count} reviews by {readers:count} readers.",
            criterion=labels.column(scoring.criterion),
            reviews=scoring.reviews,
            readers=scoring.readers,
        )


def steps(results: Document, labels: Labels, sealed: bool) -> Iterator[str]:
    """What page one asks for."""
    if not sealed and any(scoring.luck and scoring.luck.to_reread for scoring in results.readers):
        yield labels.words.say("Have the files near the line read again: readers.xlsx lists them.")
