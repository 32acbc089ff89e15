"""What the list of files to verify says of itself, in the workbook and at the desk."""

from collections.abc import Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.lists import quoted_columns
from scholarship_audit.results.checks import Check, drift_acts


def introduction(checks: Sequence[Check], listed: int, labels: Labels) -> list[str]:
    """Why the files are listed, and what that does not mean."""
    say = labels.words.say
    columns = quoted_columns((act.subject or "" for act in drift_acts(checks)), labels)
    changed = say("This round’s applicants differ from earlier ones in {columns:list}.", columns=columns)
    if not listed:
        return [changed, say("No single file stands out. Check how the values were collected and exported.")]
    return [
        changed + " " + say("These files do most to make that change. Winners come first."),
        say("Check each value against its source. Being listed does not mean that a value is false."),
    ]
