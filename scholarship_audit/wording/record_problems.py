"""What can stop a command that uses the record, and what `verify` can find."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    "no_record": message("There is no record here. Give the programme's folder with --home, or run a round first."),
    "no_rounds": message("The record holds no round yet."),
    "record_busy": message("Another command is using the record. Try again when it has finished."),
    "disk_full": message("The disk is full. The record is as it was; free some space and try again."),
    "record_io": message("The disk could not be read or written, and may be full. The record is as it was."),
    "record_damaged": message("This file is damaged, or is not a programme's record. Restore a backup."),
    "record_denied": message("You are not allowed to use this record. Ask its owner to share it with you."),
    "unknown_event": message(
        "Event {number} of this record is of a kind that this version does not know (“{value}”). Install a later "
        "version of scholarship-audit."
    ),
    "record_newer": message(
        "This record is in format {found}, and this version reads up to format {known}. Update scholarship-audit."
    ),
    "unfinished": message(
        "The change is in the record, but the folder could not be brought up to date ({reason}). Close any file "
        "that is open there and check the free space; the next command will finish the work."
    ),
    "no_actor": message("The record says who did each thing. Give your name with --by."),
    "bad_round_name": message(
        "“{value}” cannot name a round, since it also names a folder. Use up to {longest} letters, digits, spaces and "
        "hyphens, as in 2027-fall."
    ),
    "unknown_round": message("There is no round “{value}”. The record holds {choices:list}."),
    "round_sealed": message("Round “{value}” is sealed, and never changes. A new round needs another name."),
    "round_not_sealed": message("Round “{value}” is still a draft. Seal it first, with finalize."),
    "round_purged": message("The personal data of round “{value}” has been destroyed. Only its totals are left."),
    "folder_taken": message("Files that the record does not know are in the way here. Move them, or use another name."),
    "file_exists": message("This file exists, and is not a letter or export to replace. Choose another name."),
    "not_a_file": message("This is a folder. Give the name of a file."),
    "file_protected": message("This file belongs to the record, and is never written over. Choose another name."),
    "file_locked": message(
        "This file is open in a spreadsheet program. Close it and try again; if it is not open, delete {value} "
        "beside it."
    ),
    "changed_meanwhile": message("Somebody changed round “{round}” in the meantime. Look at it, and try again."),
    "date_out_of_time": message(
        "The date {value:date} cannot be right: the round was sealed on {sealed:date}, and today is {today:date}."
    ),
    "bad_date": message("“{value}” is not a date. Write the year, month and day, as in 2027-03-31."),
    # Sealing
    "already_sealed": message("Round “{value}” was already sealed, by {by} on {date:date}."),
    "check_at_act": message(
        "A check says “act”. {check} Deal with it, or give the reason to seal anyway with --reason."
    ),
    "names_applicant": message(
        "This text mentions an applicant, “{value}”, and would outlive the purge. Word it without them."
    ),
    "weights_not_adopted": message(
        "The weights ({weights:list}) were learned from past decisions, and are only a proposal. If the committee "
        "has adopted them, add --adopt-weights; if not, write its own under [rule] in the policy and run the "
        "round again."
    ),
    # Look-ups
    "unknown_applicant": message("No applicant has the id “{value}”."),
    "applicant_like": message("No applicant has the id “{value}”. Did you mean {choices:or}?"),
    "several_rounds": message(
        "The id “{value}” is in rounds {choices:list}, perhaps for different people. Choose one with --round."
    ),
    "bad_setting": message("“{value}” should be a column, an equals sign and a value, as in --set grade=82."),
    "letter_of_trial": message("A letter states the actual decision, so it cannot be written with --set."),
    "not_held": message("The record holds no column “{value}”. It has {choices:list}."),
    "correct_the_mean": message(
        "The record does not say which reader gave which score. Correct the review by its number in the explanation, "
        "or give the corrected mean as “{value}”."
    ),
    "corrected_twice": message("This column is given twice. Give it once."),
    "correction_blank": message("Give the value after the equals sign."),
    "typed_not_a_number": message("“{value}” is not a number."),
    "typed_ambiguous": message(
        "“{value}” can be read in two ways. Leave out the thousands separator, or add a zero to the decimals."
    ),
    "typed_out_of_range": message("“{value}” is outside the policy’s range, {low:exact} to {high:exact}."),
    "typed_not_positive": message("“{value}” cannot be used here: it must be above zero."),
    "typed_unknown_level": message("“{value}” is not a value that this round knows. Choose {choices:or}."),
    # Backup and purge
    "backup_exists": message("This file exists, and a backup never replaces one. Choose another name."),
    "record_exists": message(
        "There is a record here, and a backup never replaces one. Restore into a new folder with --home."
    ),
    "appeals_open": message("Round “{value}” has open appeals ({n:count}). Resolve them first."),
    "still_retained": message("The policy keeps the personal data of round “{value}” until {until:date}."),
    # What verify finds
    "chain_broken": message("Event {number} of the record was changed or removed."),
    "seal_unknown": message(
        "No event has the hash “{value}”. If it was copied correctly, the record was rewritten, or restored from "
        "before it."
    ),
    "round_gone": message("Round “{value}” was removed from the record."),
    "results_altered": message("The results or files of round “{value}” were changed inside the record."),
    "applicants_altered": message("The applicants of round “{value}” were changed inside the record."),
    "notes_altered": message("The appeals or other notes of round “{value}” were changed inside the record."),
    "replay_differs": message(
        "In round “{value}”, the recorded values do not give the recorded result. Applicants affected: {n:count}, "
        "starting with {first}."
    ),
    "not_purged": message("Round “{value}” is marked as purged, but the record holds applicants for it."),
    "file_gone": message("This file is missing. The restore command puts it back."),
    "file_altered": message("This is not the file that the record wrote. The restore command puts that one back."),
}
