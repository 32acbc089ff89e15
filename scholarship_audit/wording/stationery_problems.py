"""What can be wrong with the office's letterhead, signature and wording, or with a date to accept by."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "accept_by_needed": message("The offer to {value} needs its own date to accept by. Give it with --accept-by."),
    "accept_by_passed": message("{value:date} leaves no time to accept. Give a date after {earliest:date}."),
    "accept_by_too_far": message("The date to accept by, {value:date}, is more than a year away. Check the year."),
    "sent_after_accept_by": message(
        "The letters in {value} give {accept_by:date} as the date to accept by, which had passed on {sent:date}. Write "
        "the letters again with a later one, and send those."
    ),
    "stationery_outdated": message(
        "The letterhead, signature or wording has changed since the letters in {value} were written. Write them again, "
        "and send those. If they left before the change, give that day with --sent and add --before-change."
    ),
    "same_stationery": message("The letters already have this letterhead, signature and wording."),
    "stationery_alone": message("Give a file, --save or --remove, and only one of them. --preview goes with a file."),
    "stationery_unreadable": message(
        "This is not a TOML file in UTF-8 ({reason}). Start from the one that --save writes."
    ),
    "stationery_key": message("“{value}” is not a setting of this file, or its value is of the wrong kind."),
    "not_a_picture": message("This is not a PNG or JPEG picture, or it is damaged. Save it again as one of those."),
    "picture_too_large": message(
        "The picture is too large. Make it smaller than {megabytes:count} MB and {megapixels:count} million pixels."
    ),
    "text_too_long": message("The text that begins “{value}” is too long. Keep it to {most:count} characters."),
    "letterhead_too_long": message("A letterhead may have {most:count} lines at most."),
    "no_signer": message("Give the name of the person who signs, or remove their title and picture."),
    "unknown_field": message("The wording has “{value}”, which is not a field. The fields are {choices:list}."),
    "wording_amount": message(
        "Only the wording for an award can give the amount, and only in a round whose awards have amounts. Take that "
        "field out of the wording."
    ),
    "wording_names_applicant": message(
        "The wording names an applicant: “{value}”. It goes to others too, and is kept for good. Use a field instead."
    ),
}
