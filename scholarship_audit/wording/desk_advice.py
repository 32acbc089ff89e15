"""The desk's advice for the problems whose usual advice names an option, a command or a key of the policy."""

from dataclasses import replace

from scholarship_audit.problems import Code, Problem
from scholarship_audit.wording.problems import fields_of
from scholarship_audit.wording.words import Words, message

_OUT_OF_RANGE = message(
    "“{value}” is outside the range {low:exact} to {high:exact}. Correct it, or widen the column’s range."
)
_INSTEAD: dict[Code, str] = {
    "no_actor": message("The record says who did each thing. Give your name."),
    "no_record": message("The record holds no round yet."),
    "no_merit": message("No column is marked as merit. Say which ones ought to count."),
    "no_budget": message("There is no budget. Say how many awards there are, or how much money."),
    "no_rule": message("There is no rule to award by. Add past decisions, or give each criterion its weight."),
    "rule_not_learned": message(
        "The past decisions do not show clearly how the criteria were weighed, so no weights can be learned. Have the "
        "committee set them."
    ),
    "sealed_rule_differs": message(
        "The criteria are no longer those of the rule sealed in an earlier round. Have the committee set the weights."
    ),
    "policy_undecided": message("Say which law applies, and who decides."),
    "policy_undecided_column": message("Say whether this column ought to count."),
    "policy_weight_missing": message(
        "This criterion has no weight, while others have one. Give it one; 0 leaves it out."
    ),
    "column_missing": message("The file has no such column. Add it or correct its heading, or mark it as not read."),
    "not_a_number": message("“{value}” is not a number. Correct it, or say that the column holds categories."),
    "ambiguous_number": message("“{value}” can be read in two ways. Choose the files’ decimal mark."),
    "out_of_range": _OUT_OF_RANGE,
    "stands_apart": message(
        "“{value}” stands apart from the other values, which run from {low:exact} to {high:exact}. Correct it; or, if "
        "it is right, give the column’s lowest and highest possible values."
    ),
    "amount_apart": message(
        "“{value}” stands apart from the other amounts, which run from {low:exact} to {high:exact}. Correct it; or, if "
        "it is right, give the lowest and highest possible amounts."
    ),
    "amount_over_budget": message(
        "“{value}” is more than the whole budget of {money:exact}. Correct it; or, if it is right, give the lowest and "
        "highest possible amounts."
    ),
    "amount_over_pool_money": message(
        "“{value}” is more than the {money:exact} that the “{pool}” pool has in all. Correct it; or, if it is right, "
        "give the lowest and highest possible amounts."
    ),
    "several_answers": message(
        "“{value}” holds an eligible answer among others. Keep the one that counts, or say whether the whole cell is "
        "eligible."
    ),
    "awarded_but_ineligible": message(
        "The committee awards this applicant, but they fail this condition. Correct the decision, the applicant’s "
        "value or the condition."
    ),
    "sheet_ambiguous": message("Sheets {choices:list} all have these columns. Name the one to read."),
    "sheet_unsure": message("Sheet “{value}” could hold applicants, as well as {read:list}. Say which to read."),
    "too_many_groups": message(
        "This column makes {n:count} groups, and the limit is {limit:count}. Gather its values into larger groups, or "
        "only test it as a proxy."
    ),
    "too_many_levels": message(
        "This category has {n:count} different values, and the limit is {limit:count}. Use a coarser column, or mark "
        "it as not read."
    ),
    "mixed_marks": message(
        "“{value}” can be read in two ways, since both a point and a comma serve as the decimal mark. Use one mark "
        "throughout."
    ),
    "not_positive": message(
        "“{value}” cannot be scored: this criterion counts by doublings, which takes a value above zero. Correct it, "
        "give a cap, or count by the unit."
    ),
    "reference_missing": message("“{value}” is nowhere in this column. Compare the groups with another."),
    "reference_not_stated": message("“{value}” is no answer, so nobody can be compared with it. Choose a group."),
    "unknown_outcome": message("Nothing says what the outcome “{value}” means. Correct it."),
    "scales_differ": message(
        "These scores are out of {top:exact}, but those under “{other}” in {other_file} are out of {other_top:exact}. "
        "Write them all on one scale."
    ),
    "no_points": message("The rule has no points for “{value}”. Correct the value, or give it points."),
    "rule_not_a_sum": message(
        "No weights are proposed. {seen} Have the committee state its rule: its weights, and any minimum or cap."
    ),
    "ignored_in_round": message(
        "This decision is one that is left out, but every applicant of a round needs one. Enter the committee’s "
        "decision, or say that the value means withdrawn or ineligible."
    ),
    "nobody_competes": message("Every applicant is withdrawn or ineligible. Check the statuses and the conditions."),
    "committee_to_decide": message(
        "With these values the applicant is eligible, and the committee has to decide. If it gives an award, uphold "
        "the appeal; if not, give its reason."
    ),
    "sheet_missing": message("There is no sheet “{value}”. The workbook has {choices:list}."),
    "amount_out_of_range": _OUT_OF_RANGE,
    "unknown_group": message("“{value}” is in none of the groups. Correct it, or give it a group."),
    "unknown_decision": message("Nothing says what the decision “{value}” means. Correct it, or give its meaning."),
    "unknown_status": message("Nothing says what the status “{value}” means. Correct it, or give its meaning."),
    "blank_decision": message("The committee’s decision is missing. Fill it in, or say what a blank means."),
    "blank_refusals": message("Nobody is refused, and some decisions are blank. Say what a blank means."),
    "doubtful_condition": message("“{value}” may be a typing mistake. Correct it, or say whether it is eligible."),
    "unknown_pool": message("The budget has no places for “{value}”. Correct it, or give it some, even 0."),
    "round_not_sealed": message("Round “{value}” is still a draft. Seal it first."),
    "public_needs_seal": message("Round “{value}” is still a draft. Seal it first."),
    "check_at_act": message("A check says “act”. {check} Deal with it, or give the reason to seal anyway."),
    "weights_not_adopted": message(
        "The weights ({weights:list}) are only a proposal. Confirm that the committee has adopted them, or run the "
        "round again with its own."
    ),
    "letters_outdated": message(
        "The letters in {value} are no longer true of {choices:list}. Write the letters again, and send those; or tick "
        "that they had left before the change."
    ),
    "contact_outdated": message(
        "The letters in {value} give a contact that has changed since. Write the letters again, and send those; or "
        "tick that they had left before the change."
    ),
    "stationery_outdated": message(
        "The letterhead, signature or wording has changed since the letters in {value} were written. Write them again, "
        "and send those; or tick that they had left before the change."
    ),
    "accept_by_needed": message(
        "The offer to {value} needs its own date to accept by. Give it in the round’s Notices tab, and write the "
        "letter there."
    ),
    "reason_needed": message("Give the reason."),
    "amount_above_largest": message(
        "{amount:exact} is more than the round’s largest award, {largest:exact}. If it is right, tick the box that "
        "says so."
    ),
    "alternates_wait": message(
        "The committee refused {value}, and its alternates are waiting: {choices:list}. Choose one of them, or give "
        "the committee’s reason."
    ),
    "told_of_award": message("Say whether {choices:list} may keep the award."),
    "no_reason": message("Give the reviewer’s reason."),
    "nothing_corrected": message("There is no corrected value to accept. Enter one, or choose another decision."),
    "correction_falls_short": message(
        "The corrected values do not win an award. To accept them all the same, choose to accept the values. To give "
        "an award on other grounds, clear them."
    ),
    "values_missing": message("The applicant cannot be scored without {choices:list}."),
    "nothing_to_add": message(
        "Applicant {value} already has an award. Give a higher amount, or choose another decision."
    ),
    "fund_by_rule": message("Corrected values decide the funds and their amounts. To name a fund, uphold the appeal."),
    "nothing_exported": message("No answer has been made for applicant {value} yet. Download “All data held” first."),
    "amount_needed": message("The applicant’s file gives no amount. Enter the award’s."),
    "offer_not_chosen": message("No award within the budget is freed, so leave the next applicant blank."),
    "committee_chooses": message("The committee chooses who gets the award. Its alternates include {choices:list}."),
    "review_not_drawn": message("No blind sample of “{value}” is on record. Download the workbook first."),
    "review_outdated": message("The round “{value}” has changed too much since this sample was drawn. Draw a new one."),
    "attest_note": message("Say what was done and where it is filed, in up to {longest:count} characters."),
    "funds_needed": message("This programme has many funds. Add the sheet with a row for each fund."),
    "funds_unused": message("The committee’s awards need the funds sheet. Add it too, or go on without them."),
    "choices_needed": message(
        "The committee chooses who gets each fund. Add its awards, with a row for each applicant and fund."
    ),
    "choices_unused": message(
        "The rule decides this round, so these awards would be ignored. Go on without the file, or say that the "
        "committee decides."
    ),
    "unknown_rule": message("Nothing says how “{value}” ranks the applicants."),
    "rule_needed": message("This fund ranks by the general rule, whose weights must be given and cannot be learned."),
    "condition_misspelt": message("“{value}” has a value that no applicant gave, though some gave “{like}”."),
    "condition_unmatched": message("No applicant gave “{value}” under “{about}”, nor any other value of this column."),
    "condition_or_anyone": message(
        "“{value}” could mean that anyone may have this fund, or only those who gave that answer."
    ),
    "limit_unclear": message("“{value}” is not a clear limit. Write it as “at least 3”, “under 25” or “18 to 25”."),
    "limit_off_scale": message(
        "“{value}” is far beyond every applicant’s “{about}”, which runs from {low:exact} to {high:exact}. Look for a "
        "slipped decimal or another scale."
    ),
    "answer_misspelt": message("A fund asks for “{like}”, which “{value}” would miss."),
    "answer_unclear": message("“{value}” could be one answer or several."),
    "scores_needed": message(
        "A criterion comes from readers’ scores. Add the file with a row for each review, or mark the criterion as "
        "not read."
    ),
    "scores_unused": message("No column of this file counts. Say which ones are marks, or go on without the file."),
    "history_scores_needed": message(
        "These past decisions have no column “{value}”. Add that year’s reviews under “Scores behind past decisions”."
    ),
    "no_readers": message("No criterion comes from readers. Add their scores, or say which columns hold them."),
    "unknown_review_status": message("Nothing says whether a review marked “{value}” counts. Correct it, or say so."),
    "status_undeclared": message(
        "This review is marked “{value}”, and its scores would count. Say that this column tells whether a review is "
        "finished."
    ),
    "too_few_reviews": message(
        "Reviews that count for {id}: {n:count}, of the {fewest:count} needed. Have the file read again, or accept "
        "fewer."
    ),
    "zero_unread": message("This 0 may stand for a file that was not read. Correct it, or say what a 0 means."),
    "unlike_ranks": message("The values of this panel do not look like ranks from 1. Say which end is better."),
    "nobody_passed": message("Nobody passed this stage. Fill in the column, or say which values went on."),
    "stage_blank": message(
        "This applicant reached the stage, but the cell does not say whether they passed, as others do. Fill it in, "
        "or say that a blank means that they stopped."
    ),
    "stage_skipped": message(
        "This applicant is marked “{value}”, but did not pass the earlier stage “{stage}”. Correct one of the two, or "
        "the order of the stages."
    ),
    "unknown_stage_value": message("Nothing says whether “{value}” passes this stage. Correct it, or say so."),
    "file_gone": message("This file is missing."),
    "file_altered": message("This is not the file that the record wrote."),
}
_MISSING_KEYS = {
    "applicants.id": message("No column is marked as the applicant’s id."),
    "applicants.decision": message("No column is marked as the decision."),
    "funds.name": message("No column of the funds sheet is marked as the fund’s name."),
    "funds.amount": message("No column of the funds sheet is marked as the amount of one award."),
}
# For a setting that was given by answering a question. A policy that is typed or uploaded keeps its keys.
_ANSWERS = {
    "policy_order": message("The lower limit is above the upper one. Swap them."),
    "policy_too_low": message("{value} is too low: the limit is {limit}."),
    "policy_too_high": message("{value} is too high: the limit is {limit}."),
    "policy_excludes": message("Two answers cannot go together. Change one of them."),
    "policy_needs": message("One answer needs another. Give that too, or clear the first."),
    "policy_missing_key": message("An answer is missing."),
    "policy_open_tier": message("Give each tier its number of awards. Only the last may take what the budget leaves."),
}
_ANY_ANSWER = message("This answer does not fit with the others. Change it, or clear it.")


def reworded(problem: Problem, words: Words) -> Problem:
    """The problem with the desk's advice in place of its usual one, if the desk has any."""
    text = _INSTEAD.get(problem.code)
    if problem.code in ("policy_missing_key", "policy_needs"):
        text = _MISSING_KEYS.get(problem.details.get("other") or problem.details["key"])
    if text is None and "key" in problem.details and problem.code != "policy_shares_sum" and not problem.file:
        text = _ANSWERS.get(problem.code, _ANY_ANSWER)
    if text is None:
        return problem
    return replace(problem, code="reworded", details={"text": words.say(text, **fields_of(problem))})
