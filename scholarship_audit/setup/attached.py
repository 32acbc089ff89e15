"""The optional files that come with the applicants. Each name is that of a field of `Attached`, and of an option."""

from dataclasses import dataclass

from scholarship_audit.wording.words import message


@dataclass(frozen=True)
class Attachment:
    """How an upload is offered. One that goes `with_history` is a file for each part of the past decisions.

    Those of one `topic` are folded away together.
    """

    label: str
    hint: str
    with_history: bool = False
    topic: str = "scores"


ATTACHMENTS = {
    "scores": Attachment(message("The readers’ scores"), message("One row for each review, as it was exported.")),
    "conflicts": Attachment(message("Declared conflicts"), message("One row for each applicant and reader.")),
    "history_scores": Attachment(
        message("Scores behind past decisions"),
        message("One file for each file of past decisions, in the same order."),
        with_history=True,
    ),
    "history_conflicts": Attachment(
        message("Conflicts declared in past years"),
        message("One file for each file of past decisions, in the same order."),
        with_history=True,
    ),
    "funds": Attachment(
        message("The funds sheet"), message("One row for each fund: its amount and its conditions."), topic="funds"
    ),
    "awards": Attachment(
        message("The committee’s awards"),
        message("Only where the committee chooses. One row for each applicant and fund."),
        topic="funds",
    ),
}
