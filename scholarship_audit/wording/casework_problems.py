"""What can stop an appeal, an offer, an undo or a letter."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    # Appeals and declines
    "no_grounds": message("Give the applicant’s grounds for the appeal."),
    "appeal_already_open": message("Applicant {value} already has an open appeal. Resolve it first."),
    "no_open_appeal": message("Applicant {value} has no open appeal in round “{round}”."),
    "no_reason": message("Give the reviewer’s reason with --reason."),
    "nothing_corrected": message(
        "There is no corrected value to accept. Give it with --set, or choose another outcome."
    ),
    "dismissed_with_changes": message(
        "A dismissed or withdrawn appeal changes nothing. To accept a value, choose the outcome “corrected”."
    ),
    "correction_falls_short": message(
        "The corrected values do not win an award. To accept them all the same, choose the outcome “corrected”. To "
        "give an award on other grounds, choose “accommodation”, or “upheld” with --no-correction."
    ),
    "values_missing": message("The applicant cannot be scored without {choices:list}. Give it with --set."),
    "nothing_to_add": message(
        "Applicant {value} already has an award, so upholding adds nothing. Give a higher --amount, or choose "
        "another outcome."
    ),
    "committee_to_decide": message(
        "With these values the applicant is eligible, and the committee has to decide. If it gives an award, choose "
        "“upheld”; if not, give its reason with --reason."
    ),
    "stages_to_decide": message(
        "With these values the applicant is eligible, but the record does not show that they passed the stages, so "
        "people have to decide. If they give an award, uphold the appeal. Either way, give their reason."
    ),
    "stages_not_passed": message(
        "{value} did not pass the stages, and cannot be offered an award. Only an upheld appeal can give them one."
    ),
    "bad_review_option": message(
        "“{value}” is not understood. Write --review 2=21, --strike 2 or --add-review 21. To name the criterion, put "
        "it first, as in --strike Essay:2."
    ),
    "review_given_twice": message("Review {number} is given twice. Either correct it or strike it."),
    "nothing_reviewed": message("No criterion of this round is made of readers’ reviews."),
    "which_criterion": message("Say which criterion the review is of: {choices:or}, as in --strike Essay:2."),
    "reviews_not_kept": message("This round’s record kept only the mean of the reviews. Correct the mean."),
    "no_such_review": message(
        "There is no review {number}. Reviews on file: {n:count}. The explanation gives their numbers."
    ),
    "mean_and_review": message("Correct either the mean or its reviews, not both. The mean follows from the reviews."),
    "mean_was_corrected": message(
        "An earlier appeal set the mean itself, so the reviews no longer decide it. Correct the mean again, or undo "
        "that appeal’s decision."
    ),
    "all_struck": message("No review would be left. Have the file read again, and add that review."),
    "too_few_left": message(
        "The policy asks for {fewest:count} reviews, and this leaves {n:count}. Have the file read again and add that "
        "review, or give the reviewer’s reason for deciding on fewer."
    ),
    "typed_zero_review": message(
        "A 0 would be averaged in. To leave the review out, strike it. If the reader did give 0, type “0!”."
    ),
    "typed_not_a_percentile": message(
        "This criterion counts as a percentile, not as a rank. Instead of “{value}”, give the place and the number "
        "ranked, as in “3 of 12”, or the percentile with its sign, as in “79.2%”."
    ),
    "no_amounts": message("The awards of this round have no amounts."),
    "bad_amount": message("“{value}” is not an amount above zero."),
    "amount_needed": message("The applicant’s file gives no amount. Give the award’s with --amount."),
    "nothing_to_decline": message("Applicant {value} holds neither an award nor a place on the waiting list."),
    "offer_not_chosen": message(
        "--offer-to is only for an award that the committee gave, within its budget. The rule follows its waiting list."
    ),
    "committee_chooses": message(
        "The committee chooses who gets the award. Give their id; its alternates include {choices:list}."
    ),
    "cannot_be_offered": message("“{value}” is not an eligible applicant without an award in the same competition."),
    "nobody_to_notify": message("Every applicant of round “{value}” has withdrawn or declined."),
    "nothing_to_notify": message("Applicant {value} has withdrawn or declined, so there is no decision to announce."),
    "sent_alone": message(
        "--sent records a date and writes nothing, so it cannot go with the options that shape the notices."
    ),
    # Offers, putting right and letters
    "reason_needed": message("Give the reason with --reason."),
    "amount_above_largest": message(
        "{amount:exact} is more than the round’s largest award, {largest:exact}. If it is right, add --allow-larger."
    ),
    "amount_by_rule": message("The rule sets the amount of each offer, so none can be given."),
    "nothing_to_revoke": message("Applicant {value} holds no award."),
    "nothing_free": message("Every place in the budget is taken, so there is nothing to offer."),
    "too_little_free": message("The money that is free, {money:exact}, does not cover the next award."),
    "nobody_in_line": message("No eligible applicant is left who competes for what is free."),
    "not_next": message("{value} is not next in line: {first} is. Under a rule, nobody is passed over."),
    "alternates_wait": message(
        "The committee refused {value}, and its alternates are waiting: {choices:list}. Choose one of them, or give "
        "the committee’s reason with --reason."
    ),
    "undo_what": message(
        "Give an applicant’s id, or an event’s number with --event. The log command lists the events."
    ),
    "nothing_to_undo": message("Nothing that can be undone is recorded of applicant {value} in round “{round}”."),
    "not_undoable": message("Event {value} is not one that can be undone. The log command marks those that can."),
    "already_undone": message("Event {value} has already been undone."),
    "not_their_event": message("Event {number} is not about applicant {value}."),
    "event_of_other_round": message("Event {number} belongs to round “{value}”, not to “{round}”."),
    "undo_later_first": message("Event {number}, about {value}, builds on this one. Undo it first."),
    "told_of_award": message(
        "A letter has told {choices:list} of an award that this would take away. For each, choose --keep or "
        "--take-back, as in --keep {value}."
    ),
    "loses_nothing": message("Applicant {value} loses no award by this, so there is nothing to keep or take back."),
    "keep_or_not": message("Applicant {value} cannot both keep an award and lose it."),
    "nothing_to_redate": message("Applicant {value} has no such appeal or access request in round “{round}”."),
    "same_date": message("The date of receipt is already {value:date}."),
    "received_after_recorded": message(
        "It cannot have come on {value:date}: it was already recorded on {recorded:date}."
    ),
    "same_contact": message("Give a contact other than the present one."),
    "request_date": message("The request cannot have come on {value:date}. Today is {today:date}."),
    "request_already_open": message("Applicant {value} already has an open access request."),
    "no_open_request": message("Applicant {value} has no open access request in round “{round}”."),
    "nothing_exported": message(
        "No answer has been made for applicant {value} since the request came. Export their data first."
    ),
    "requests_open": message("Round “{value}” has open access requests ({n:count}). Answer them first."),
    "date_too_far": message(
        "The date {value:date} is more than {days:count} days away. Give the day on which the letters will be sent."
    ),
    "nothing_written": message(
        "No letter of round “{value}” has been written, so none can have been sent. Write them first."
    ),
    "unknown_batch": message("Round “{round}” has no folder of letters called “{value}”."),
    "nothing_to_send": message(
        "Every letter that was written is already recorded as sent. To change the day, undo that sending first."
    ),
    "letters_outdated": message(
        "The letters in {value} are no longer true of {choices:list}. Write the letters again, and send those. If "
        "they left before the change, give that day with --sent and add --before-change."
    ),
    "contact_outdated": message(
        "The letters in {value} give a contact that has changed since. Write the letters again, and send those. If"
        " they left before the change, give that day with --sent and add --before-change."
    ),
    "nobody_listed": message("The waiting list is empty. Under a fixed cut-off, no offer goes beyond it."),
    "answer_out_of_time": message(
        "The answer cannot have been sent on {value:date}: the request came on {received:date}, and today is "
        "{today:date}."
    ),
    "sent_before_export": message(
        "The answer cannot have been sent on {value:date}: the data was exported on {exported:date}."
    ),
    "received_after_answer": message("It cannot have come on {value:date}: it was answered on {answered:date}."),
    "outdated_earlier": message(
        "The letters in {value} were already outdated before {sent:date}. Give the earlier day on which they left,"
        " or write the letters again."
    ),
    "which_batch": message(
        "Several folders hold outdated letters: {choices:list}. Name the one that was sent with --folder."
    ),
    "nothing_outdated": message("No letter that waits to be sent is outdated, so leave --before-change out."),
    "before_without_sent": message("--before-change says when letters were sent, so it needs --sent."),
    "sent_before_dated": message(
        "The letters in {value} are dated {dated:date}, so they cannot have been sent on {sent:date}."
    ),
    "sent_after_deadline": message(
        "The letters in {value} give {deadline:date} as the deadline for an appeal, which had passed on {sent:date}. "
        "Write the letters again, and send those."
    ),
    "backup_not_noted": message(
        "The record is read-only, so it could not note this backup. A purge’s certificate will not list it: keep "
        "track of it yourself."
    ),
    "list_alone": message(
        "--list shows who needs a letter and writes nothing, so it cannot go with the other options."
    ),
    "folder_without_sent": message("--folder says which letters were sent, so it needs --sent."),
}
