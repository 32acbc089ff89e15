"""What can be wrong in a committee's file."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "file_missing": message("There is no such file. Check its name and folder."),
    "file_unreadable": message("The file cannot be opened ({reason}). Check its name, and close it if it is open."),
    "file_format": message(
        "This is not a table that can be read. Open it in a spreadsheet program, and save it as XLSX or CSV UTF-8."
    ),
    "workbook_damaged": message(
        "The workbook is damaged, or protected by a password. Open it, and save a copy as XLSX without a password."
    ),
    "file_empty": message("The file holds no table. It needs a row of column names, then a row per applicant."),
    "file_twice": message("This file is the same as “{value}”. Give each year of the history once."),
    "file_too_large": message("The file is larger than {limit:count} MB. Remove the columns that are not needed."),
    "workbook_too_large": message("Unpacked, the workbook is too large. Save the applicants’ sheet alone, as CSV."),
    "out_of_memory": message("There is not enough memory to read this file. Remove the columns that are not needed."),
    "sheet_too_large": message(
        "Sheet “{value}” reaches row {rows:count} and column {columns:count}, which makes more than {limit:count} "
        "cells. Delete any stray cell far from the table, or save the table as CSV."
    ),
    "too_many_sheets": message("The workbook has more than {limit:count} sheets. Save the applicants’ sheet alone."),
    "too_many_rows": message("The table has more than {limit:count} rows. Delete empty rows, or use fewer years."),
    "too_many_columns": message("The table has more than {limit:count} columns. Remove those that are not needed."),
    "too_many_groups": message(
        "This column makes {n:count} groups, and the limit is {limit:count}. Gather its values with members in the "
        "policy, or move it to [screen]."
    ),
    "too_many_levels": message(
        "This category has {n:count} different values, and the limit is {limit:count}. Use a coarser column, or "
        "remove it from the policy."
    ),
    "sheet_missing": message(
        "There is no sheet “{value}”. For sheet, sheets or history_sheets, under [file] in the policy, choose "
        "{choices:or}."
    ),
    "sheet_ambiguous": message(
        "Sheets {choices:list} all have the policy’s columns. Under [file] in the policy, name one with sheet, "
        "several to read together with sheets, or the history’s with history_sheets."
    ),
    "open_quote": message(
        "A cell starts with a quotation mark, but does not end with one. Remove it, or save the file again from a "
        "spreadsheet program."
    ),
    "cell_too_long": message(
        "A cell has more than {limit:count} characters. Shorten it, or look for a quotation mark that is never closed."
    ),
    "row_too_long": message(
        "This row has {found:count} cells, and the header has {expected:count}. Put quotation marks around any value "
        "that holds the separator, or save the file as XLSX."
    ),
    "row_unclear": message(
        "“{value}” could be an applicant or a statistic. Delete the row if it is a statistic; if it is a person, write "
        "n/a in its blank cells."
    ),
    "row_too_short": message(
        "This row has {found:count} cells, and the header has {expected:count}, so its values may be in the wrong "
        "columns. Complete it, with a separator for each blank."
    ),
    "no_header": message(
        "No row near the top has the policy’s column names. The likeliest reads “{value}”. Check that the file and "
        "the policy go together."
    ),
    "no_rows": message("There is no applicant under the column names. Check that the export is complete."),
    "column_missing": message("The policy names this column, but the file lacks it. Add it, or correct the policy."),
    "files_swapped": message(
        "This file and {other} seem to be swapped: each has the columns that the other should have. Give each in the "
        "other’s place."
    ),
    "column_twice": message("Several columns have this name. Rename or remove all but one."),
    "blank_id": message("The id is blank. Give this applicant one, or delete the row if it is no applicant."),
    "repeated_id": message("The id “{value}” is in row {first} too. Delete one of the rows, or correct the id."),
    "not_a_number": message(
        '“{value}” is not a number. Correct it; or, if the column holds categories, give it kind = "category" in the '
        "policy."
    ),
    "ambiguous_number": message(
        "“{value}” may have three decimals or a thousands separator, and nothing in its column tells which. Under "
        '[file] in the policy, write decimal = "." or decimal = ",".'
    ),
    "mixed_marks": message(
        "“{value}” can be read in two ways, since this column, or decimal under [file] in the policy, has both a point "
        "and a comma as the decimal mark. Use one mark throughout."
    ),
    "error_cell": message(
        "“{value}” is a spreadsheet’s error, not a value. Mend the formula, or type the value in its place. Clear the "
        "cell if there is no value."
    ),
    "uncalculated": message(
        "This formula was never calculated, so the file does not hold its result. Open the file in a spreadsheet "
        "program, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in LibreOffice) and save it; or type the value."
    ),
    "stands_apart": message(
        "“{value}” stands apart from the other values, which run from {low:exact} to {high:exact}. Correct it; or, if "
        "it is right, admit it with range = [lowest, highest] in the policy’s section for this column."
    ),
    "amount_apart": message(
        "“{value}” stands apart from the other amounts, which run from {low:exact} to {high:exact}. Correct it; or, if "
        "it is right, admit it with amount_range = [lowest, highest] under [budget] in the policy."
    ),
    "amount_out_of_range": message(
        "“{value}” is outside the range {low:exact} to {high:exact}. Correct it, or widen amount_range in the policy."
    ),
    "amount_over_pool_money": message(
        "“{value}” is more than the {money:exact} that the “{pool}” pool has in all. Correct it; or, if it is right, "
        "admit it with amount_range = [lowest, highest] under [budget] in the policy."
    ),
    "amount_over_budget": message(
        "“{value}” is more than the whole budget of {money:exact}. Correct it; or, if it is right, admit it with "
        "amount_range = [lowest, highest] under [budget] in the policy."
    ),
    "person_twice": message(
        "“{value}” is in row {first} too, so one person could win twice. Delete one of the rows, or mark it as "
        "withdrawn. If they are two people, correct or clear this cell."
    ),
    "several_answers": message(
        "“{value}” would make this applicant ineligible, but it holds an eligible answer among others. Keep the one "
        "that counts, or list the whole cell under allowed or excluded in the policy’s condition. If one eligible "
        "answer is always enough, set ticked to any there."
    ),
    "alternate_but_ineligible": message(
        "The committee names this applicant as an alternate, but they fail this condition. Correct the decision, the "
        "applicant’s value or the condition."
    ),
    "mixed_units": message("“{value}” is not in the same unit as the rest of its column. Write them all the same way."),
    "out_of_range": message(
        "“{value}” is outside the range {low:exact} to {high:exact}. Correct it, or widen range in the policy."
    ),
    "not_positive": message(
        "“{value}” cannot be scored: this criterion counts by doublings, which takes a value above zero. Correct it, "
        "or change transform or cap in the policy."
    ),
    "blank_merit": message(
        "This merit value is missing, so the applicant cannot be ranked. Fill it in, or mark the applicant as "
        "withdrawn or ineligible."
    ),
    "no_reader": message(
        "No reader has scored this applicant. Enter a score, or mark the applicant as withdrawn or ineligible."
    ),
    "blank_condition": message(
        "This value is missing, and eligibility depends on it. Fill it in, or mark the applicant as withdrawn or "
        "ineligible."
    ),
    "doubtful_condition": message(
        "“{value}” would make this applicant ineligible, but may be a typing mistake. Correct it, or list it under "
        "allowed or excluded in the policy’s condition."
    ),
    "unknown_group": message("“{value}” is in none of the policy’s groups. Correct it, or add it under members."),
    "reference_missing": message(
        "The policy’s reference, “{value}”, is nowhere in this column. Correct reference, or remove it to compare "
        "with the largest group."
    ),
    "unknown_decision": message(
        "The policy does not say what the decision “{value}” means. Correct it, or list it under [applicants] as "
        "awarded, refused, alternate, withdrawn, ineligible or ignored."
    ),
    "blank_decision": message(
        'The committee’s decision is missing. Fill it in; or, if a blank means refused, add "" to the policy’s refused.'
    ),
    "blank_refusals": message(
        'Nobody is refused, and some decisions are blank. In the policy, add "" to refused if a blank means refused, '
        "or to ignored if not."
    ),
    "unknown_status": message(
        "The policy does not say what the status “{value}” means. Correct it, or list it under [applicants] as "
        "active, withdrawn or ineligible."
    ),
    "unknown_outcome": message(
        "The policy does not say what the outcome “{value}” means. Correct it, or list it under [outcome] as success, "
        "failure or unknown."
    ),
    "blank_pool": message("This value is missing, and says which places the applicant competes for. Fill it in."),
    "unknown_pool": message("The budget has no places for “{value}”. Correct it, or add it to places, even with 0."),
    "blank_amount": message("The amount is missing. Enter what this applicant would receive."),
    "negative_amount": message("The amount “{value}” is negative. Correct it."),
    "typed_error": message("“{value}” is a spreadsheet’s error, not a value."),
    "typed_apart": message(
        "“{value}” is far from this round’s values, which run from {low:exact} to {high:exact}. Correct it; or, if it "
        "is right, confirm it by typing “{value}!”."
    ),
    "answers_unclear": message(
        "“{value}” could be one answer or several, and eligibility depends on which. Put a semicolon between its "
        "answers; or, if it is one answer, say in the condition whether it is eligible."
    ),
    "column_two_names": message(
        "Columns {headings:list} are names for the same thing, “{value}”, and only one can be read. Remove or rename "
        "those that do not count."
    ),
    "id_on_two_sheets": message(
        "The id “{value}” is also on sheet “{sheet}”, in row {first}. Delete one of the rows, or correct the id."
    ),
    "person_on_two_sheets": message(
        "“{value}” is also on sheet “{sheet}”, in row {first}, so one person could win twice. Delete one of the rows, "
        "or mark it as withdrawn. If they are two people, correct or clear this cell."
    ),
    "mixed_scales": message(
        "“{value}” is not marked out of the same number as the rest of its column. Write them all on one scale."
    ),
    "scales_differ": message(
        "These scores are out of {top:exact}, but those under “{other}” in {other_file} are out of {other_top:exact}. "
        "Write them all on one scale. If a past year had another scale, give it as earlier_ranges in the policy."
    ),
    "off_earlier_scale": message(
        "“{value}” is outside {low:exact} to {high:exact}, the scale of this year’s other values. Correct it."
    ),
    "reference_not_stated": message(
        "“{value}” means that no group was stated, so the others cannot be compared with it. Choose another reference "
        "group."
    ),
    "sheet_unread": message(
        "Sheet “{value}” looks like a list of applicants, but was not read. Only those on {read:list} are in this "
        "round. Check that this is right."
    ),
    "sheet_unsure": message(
        "Sheet “{value}” could hold applicants, as well as {read:list}. Under [file] in the policy, name this round’s "
        "sheet with sheet, or several with sheets."
    ),
    "typed_other_scale": message(
        "“{value}” is not on this column’s scale, which runs from {low:exact} to {high:exact}. Type the score alone, "
        "on that scale."
    ),
    "and_more": message("Further rows with the same problem: {n:count}."),
}
