"""What can be wrong with readers' scores, and with the stages before a decision."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "scores_needed": message("The policy has a scored criterion. Give the file with a row per review, with --scores."),
    "scores_unused": message(
        "No criterion is scored in this file. In the policy’s [merit] section for it, list its columns under scored."
    ),
    "conflicts_not_past": message(
        "The declared conflicts apply to this round only. If past reviews were left out for a conflict, add those "
        "years’ conflicts too, and run the round again. Otherwise the audit counts scores that the committee did not."
    ),
    "history_scores_needed": message(
        "These past decisions have no column “{value}”. Give that year’s reviews, with --scores for an audit or "
        "--history-scores for a round; or add each file’s mean under that heading."
    ),
    "scores_per_year": message(
        "The past decisions are in {years:count} parts. Give a file of scores, or of conflicts, for each part, in the "
        "same order."
    ),
    "no_readers": message(
        "No criterion in the policy comes from readers. Under its [merit] section, give scored for a file with a row "
        "per review, or readers for a column per reader."
    ),
    "unknown_file": message(
        "No applicant has the id “{value}”. Correct the id or delete the row; if the file was withdrawn, put it back "
        "among the applicants and mark it so."
    ),
    "several_files": message(
        "More than one applicant has the id “{value}”. If they are of different years, give this file the round’s "
        "column too."
    ),
    "blank_reader": message("This row names no reader. Fill in the name, or delete the row."),
    "unknown_reader": message(
        "“{value}” is not among the readers. Spell the name as the scores do; or, if they read nothing, delete the row."
    ),
    "review_twice": message(
        "“{value}” has already scored {id}, in row {first}. Delete the review that must not count."
    ),
    "review_incomplete": message(
        "This part of the review has no score, though others have. Fill it in; or, if the review is unfinished, mark "
        "it so or delete the row."
    ),
    "unknown_review_status": message(
        "It is not known whether a review marked “{value}” counts. Correct it; or list the value under counted, "
        "uncounted or recused in the policy’s [scores] section."
    ),
    "status_undeclared": message(
        "This review is marked “{value}”, and its scores would count. In the policy’s [scores] section, give this "
        "column as status."
    ),
    "too_few_reviews": message(
        "Reviews that count for {id}: {n:count}, of the {fewest:count} needed. Have the file read again; or, if that "
        "is enough, lower fewest in the policy’s [scores] section."
    ),
    "zero_unread": message(
        "This 0 may stand for a file that was not read. Correct it; or, in the policy’s [scores] section, say what a "
        '0 is: zero = "unread" leaves such reviews out, and zero = "score" counts them.'
    ),
    "total_out_of_range": message(
        "This review’s weighted total is {total:exact}, outside the range of {low:exact} to {high:exact}. Correct its "
        "scores; or the criterion’s range, which is that of the total."
    ),
    "group_not_in_scores": message(
        "The scores do not have this group column. Give the applicants’ file too, with --applicants."
    ),
    "groups_differ": message("Row {first} gives this file another group than “{value}”. Correct one of them."),
    "blank_panel": message("This rank belongs to no panel. Fill in “{panel}”."),
    "unlike_ranks": message(
        "The values of this panel do not look like ranks from 1. In the criterion’s [merit] section, say which end is "
        'best: better = "lower" or "higher".'
    ),
    "nobody_passed": message(
        "Nobody passed this stage. Fill in the column, or list the values that pass under passed in the policy’s "
        "section for the stage."
    ),
    "stage_blank": message(
        "This applicant reached the stage, but the cell does not say whether they passed, as others do. Fill it in; "
        'or, if a blank means no, add "" to failed in the policy’s section for the stage.'
    ),
    "stage_skipped": message(
        "This applicant is marked “{value}”, but did not pass the earlier stage “{stage}”. Correct one of the two."
    ),
    "unknown_stage_value": message(
        "It is not known whether “{value}” passes this stage. Correct it; or list it under passed or failed in the "
        "policy’s section for the stage."
    ),
}
