"""What can be wrong in a policy. `key` is the setting's full name, such as merit.grade.range."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "policy_unreadable": message("The policy cannot be opened ({reason}). Check its name and folder."),
    "policy_exists": message("This policy already exists, and is left as it is. Give another name with --policy."),
    "folder_missing": message("There is no such folder. Create it, or choose another."),
    "policy_encoding": message("The policy is not UTF-8 text. Save it again with the encoding UTF-8."),
    "policy_syntax": message(
        "The policy is not valid TOML ({reason}). Put text, and names with spaces or accents, in straight quotes."
    ),
    "policy_unknown_key": message("{key} is not a policy setting. Correct it or remove it."),
    "policy_key_misplaced": message("{key} is in the wrong section. Move it under {choices:or}, or remove it."),
    "policy_key_too_late": message("{key} is in the wrong section. Move it to the top, above the first heading."),
    "policy_spelling": message("{key} names the same column as “{value}”. Spell it the same way in both places."),
    "policy_group_condition": message("{key} names the group “{value}”. List its values instead: {choices:list}."),
    "policy_missing_key": message("{key} is missing. Add it to the policy."),
    "policy_choice": message("{key} cannot be “{value}”. Choose {choices:or}."),
    "policy_number": message("{key} must be a number, without quotes and with a decimal point, not “{value}”."),
    "policy_whole_number": message("{key} must be a whole number, not “{value}”."),
    "policy_too_low": message("{key} is {value}, which is too low: the limit is {limit}."),
    "policy_too_high": message("{key} is {value}, which is too high: the limit is {limit}. Write 40% as 0.4."),
    "policy_list": message('{key} must be a list in square brackets, such as ["a", "b"], not “{value}”.'),
    "policy_value": message("{key} cannot be “{value}”. The policy reference shows the form that it takes."),
    "policy_undecided": message("{key} is still undecided. The comment above it in the policy gives the choices."),
    "policy_undecided_column": message(
        "The policy does not say yet whether this column ought to count. Change “undecided” in its heading to "
        "“merit” if it ought to, or to “context” if not; or remove its section."
    ),
    "policy_two_roles": message("The policy lists this column under both {first} and {second}. Keep one."),
    "policy_no_such_column": message("{key} names “{value}”, which is no column of this policy. Correct or remove it."),
    "policy_heading_twice": message("Under [headings], “{value}” would name both “{first}” and “{second}”. Keep one."),
    "policy_order": message("{key}: the lower limit is above the upper one. Swap them."),
    "policy_needs": message("{key} needs {other} as well. Add it to the policy."),
    "policy_excludes": message("{key} and {other} cannot be used together. Keep one."),
    "policy_twice": message("{key}: “{value}” is given two meanings. Keep it in one list."),
    "policy_reference": message("{key} is “{value}”, which is not one of {choices:or}."),
    "policy_weight_column": message("{key} is a weight for a column that is not under [merit]. Only merit may count."),
    "policy_weight_missing": message("[rule] weights gives this merit column no weight. Add one; 0 leaves it out."),
    "policy_weight_sign": message(
        "{key} is {value}, but better = “{better}”. Make the weight negative where lower is better, and positive "
        "where higher is."
    ),
    "policy_weight_kind": message(
        "{key} does not suit the column. A number takes one weight; a category needs points for each of its levels."
    ),
    "policy_shares_sum": message("The shares add up to {value}. Make them add up to 100."),
    "policy_open_tier": message(
        "{key}: only the last tier may leave out awards, and only if the budget gives money, rate or awards."
    ),
}
