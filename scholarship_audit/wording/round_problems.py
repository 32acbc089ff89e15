"""What can stop an audit or a round once its files are read."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "no_merit": message("The policy names no merit column. Add a [merit.COLUMN] section for what ought to count."),
    "no_budget": message(
        "The policy has no budget. Under [budget], give rate, awards, money, tiers, places or pool_money."
    ),
    "system": message(
        "The system refused ({reason}). Check the name, the free space, and that no program has it open."
    ),
    "no_points": message(
        "The rule has no points for “{value}”. Correct the value, or give each level its points in the policy."
    ),
    "no_rule": message(
        "There is no rule to award by. Give the past decisions with --history, or the weights under [rule] in the "
        "policy."
    ),
    "rule_not_learned": message(
        "The past decisions lack a merit column, or do not show clearly that any counted in the direction that the "
        "policy gives it, so no weights can be learned. Have the committee set them, under [rule] weights."
    ),
    "rule_not_a_sum": message(
        "No weights are proposed. {seen} Have the committee state its rule: the weights under [rule], a minimum under "
        "[eligibility], or a cap or transform under the criterion’s [merit] section."
    ),
    "sealed_rule_differs": message(
        "The policy’s merit columns are no longer those of the rule sealed in an earlier round. Have the committee "
        "set the new weights under [rule] in the policy; the audit command shows what past decisions suggest."
    ),
    "ignored_in_round": message(
        "This decision is one that the policy ignores in a history, but every applicant of a round needs one. "
        "Enter the committee’s decision, or list the value under withdrawn or ineligible."
    ),
    "awarded_but_ineligible": message(
        "The committee awards this applicant, who fails a condition under [eligibility]. Correct the decision, the "
        "applicant’s value or the condition."
    ),
    "nobody_competes": message(
        "Every applicant is withdrawn or ineligible. Check the statuses, and the conditions under [eligibility]."
    ),
    "unknown_family": message("comparison.add names “{value}”, which is not a family. Choose {choices:or}."),
    "round_folder": message("This folder holds a round’s own files. Choose another folder for the audit."),
    "demo_in_programme": message("This folder holds a real programme. Give the demo a folder of its own with --home."),
    "file_in_use": message(
        "This file is open in another program, probably Excel or a PDF reader. Close it and try again."
    ),
}
