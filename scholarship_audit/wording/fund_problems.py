"""What can be wrong with the funds sheet, and with a committee's awards from its funds."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "funds_needed": message("The policy has a [funds] section. Give the sheet with a row per fund, with --funds."),
    "funds_unused": message("The policy does not say how to read this file. Add a [funds] section with its headings."),
    "choices_needed": message(
        "The committee chooses who gets each fund. Give its awards, a row per applicant and fund, with --awards."
    ),
    "choices_unused": message(
        "The rule decides this round, so these awards would be ignored. Leave the file out, or set decided_by = "
        '"committee" in the policy.'
    ),
    "funds_per_year": message(
        "A funds sheet describes one round, and these past decisions are of several. Audit one round at a time."
    ),
    "not_a_recipient": message("{value} holds no award from the funds asked for, so no page can name them."),
    "no_funds": message("There is no fund under the column names. Check that the export is complete."),
    "no_choices": message("There is no award under the column names. Check that the export is complete."),
    "funds_need_weights": message(
        "With many funds, past decisions mix the committee’s preferences with the donors’ conditions, so no weights "
        "can be learned from them. Have the committee state its weights."
    ),
    "review_many_funds": message(
        "A blind review compares one line drawn by readers with the awards. Each of this round’s funds has its own "
        "conditions and its own line, so no blind review is offered."
    ),
    "stress_many_funds": message(
        "The stress tests start from a committee’s rule for one award, so they cannot be run on a programme with many "
        "funds."
    ),
    "what_if_many_funds": message(
        "This round has many funds, and no single budget or ranking to vary. To try other amounts, change the funds "
        "sheet and run a draft again."
    ),
    "fund_unnamed": message("This fund has no name. Fill it in, or delete the row."),
    "fund_twice": message("“{value}” is in row {first} too. Delete one row, or give each its own name."),
    "fund_amount": message("An award needs an amount above zero. Fill it in, or delete the row."),
    "not_a_sum": message("“{value}” is not a sum of money. Write one amount, such as 2500."),
    "not_a_count": message(
        "“{value}” is not a number of awards. Write one whole number: the most that this fund may give this round."
    ),
    "fund_awards": message("This fund needs a whole number of awards. Write 0 if it gives none this round."),
    "fund_overdrawn": message("The fund’s money pays for {most:count} of these awards. Correct one of the figures."),
    "unknown_rule": message(
        "The policy has no rule named “{value}”. Correct the name, add its [rules] section, or leave the cell blank "
        "for the general rule."
    ),
    "rule_needed": message("This fund names no rule, and the policy has no general one. Give it {choices:or}."),
    "unknown_fund": message("No fund in the funds sheet is named “{value}”. Correct the name."),
    "award_twice": message("Row {first} has the same applicant and fund. Delete one of the two."),
    "decision_unnamed": message(
        "This column is not read, so every row would count as an award. If it holds the committee’s decisions, head "
        "it “Decision”. If not, delete it."
    ),
    "choice_out_of_play": message(
        "The committee gives this applicant a fund, but they withdrew, are ineligible or stopped at a stage. Correct "
        "their row, or the committee’s awards."
    ),
    "condition_misspelt": message(
        "“{value}” has a value that no applicant gave, though some gave “{like}”. Correct it; or, if it is right, list "
        "it under known in the policy’s [funds] section."
    ),
    "condition_unmatched": message(
        "No applicant gave any of this column’s values under “{about}”. Write them as the applicants’ file does; or, "
        "if they are right, list them under known in the policy’s [funds] section."
    ),
    "condition_or_anyone": message(
        "“{value}” could mean that anyone may have this fund, or only those who gave that answer. In the policy’s "
        "[funds] section, list it under anyone for the first, or under known for the second."
    ),
    "limit_unclear": message(
        "“{value}” is not a clear limit. Write it as >= 3, <= 40 000, 18 to 25 or = 3. If the whole column holds "
        "lowest or highest values, list its heading under at_least or at_most in the policy’s [funds] section."
    ),
    "limit_off_scale": message(
        "“{value}” is far beyond every applicant’s “{about}”, which runs from {low:exact} to {high:exact}. Look for a "
        "slipped decimal or another scale. If it is right, list it under known in the policy’s [funds] section."
    ),
    "limit_on_text": message(
        "“{value}” is a limit, but the applicants’ column “{about}” does not hold numbers. List the values that will "
        "do, with semicolons between them."
    ),
    "conditions_clash": message("This fund has another condition on “{about}”, and the two do not fit together."),
    "answer_misspelt": message(
        "A fund asks for “{like}”, which “{value}” would miss. Correct it; or, if it is right, list it under known in "
        "the policy’s [funds] section."
    ),
    "answer_unclear": message(
        "“{value}” could be one answer or several. Put semicolons between several; or, if it is one, list it under "
        "known in the policy’s [funds] section."
    ),
    # After the seal
    "one_fund_only": message("Round “{round}” has only one fund, so none can be named."),
    "fund_full": message("“{value}” has given all of its awards."),
    "fund_needed": message("Say which fund the committee’s choice is for: for example {choices:or}."),
    "fund_of_award": message("Say which fund gives the award."),
    "fund_by_rule": message(
        "Under “corrected”, the values decide the funds and their amounts. To name a fund, choose “upheld”."
    ),
    "nobody_has_room": message("Nobody who is eligible for a free place has room for it under the caps."),
    "not_their_fund": message("{value} has nothing to give up from “{fund}”. Choose {choices:or}."),
    "not_in_line_for": message(
        "{value} cannot be offered “{fund}”: they hold it, declined it, lost it, or are out of the competition."
    ),
    "holds_fund": message("Applicant {value} already holds an award from “{fund}”."),
    "fails_fund": message(
        "The file of {value} does not meet the condition that “{fund}” sets on {choices:list}. If a value is wrong or"
        " missing, correct it in an appeal."
    ),
    "over_award_cap": message(
        "With “{fund}”, {value} would pass the cap on the number of awards, which is {most:count}."
    ),
    "over_money_cap": message("With “{fund}”, {value} would pass the cap of {most:exact}, counting any outside aid."),
    "typed_fund_answer": message(
        "No fund asks for “{value}”, which is like a value that one does. Funds ask for {choices:or}. If it is right "
        "as it stands, type “!” after it."
    ),
}
