"""What can stop the stress tests once their files are read."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "stress_needs_both": message(
        "Give both the past decisions and --policy, or neither to test the bundled synthetic data."
    ),
    "stress_too_few": message(
        "There are too few complete decisions to fit the committee’s rule, which every stress test starts from. Add "
        "earlier rounds, or name fewer columns in the policy."
    ),
    "stress_one_decision": message(
        "The history does not hold both awards and refusals, so there is no committee’s rule to test."
    ),
    "stress_merit_unrecorded": message(
        "This merit column is not in the history, so there is no gap at equal merit to test. Add it to the past files."
    ),
    "stress_no_groups": message(
        "No two groups can be compared in this history, so there is no gap to test. Check the [groups.COLUMN] "
        "sections of the policy."
    ),
    "stress_unknown_group": message(
        "“{value}” does not name one group that can be compared with its reference. Choose {choices:or}."
    ),
}
