"""What can go wrong at the desk, or in an answer to one of set-up's questions."""

from scholarship_audit.problems import Code
from scholarship_audit.wording.words import message

MESSAGES: dict[Code, str] = {
    # For a problem whose `text` is already in words.
    "reworded": "{text}",
    "no_page": message("There is no such page. If the desk was started again, find your way from the list of rounds."),
    "bad_request": message("The desk did not understand that request. Go back, reload the page and try again."),
    "upload_too_large": message(
        "The files come to more than {limit:count} MB. Remove the columns that are not needed."
    ),
    "unexpected": message(
        "The program met a fault of its own ({value}). The window that started the desk shows where; please report it."
    ),
    "run_stopped": message("The work was stopped before it ended."),
    "run_died": message(
        "The work was interrupted, perhaps because the computer ran out of memory. Close other programs and try again."
    ),
    "desk_busy": message("The desk is still at work on something else. Try again when it has finished."),
    "not_a_folder": message("This is a file. Give the programme’s folder."),
    "port_taken": message("Port {value} cannot be used. Choose another, or leave --port out."),
    "no_applicants_file": message("Choose the spreadsheet of this round’s applicants."),
    "unanswered": message("This question is still open."),
    "another_tab": message("The set-up was changed in another tab, so these answers were not taken."),
    "files_let_go": message("The desk no longer holds the files. Choose them again to start a round."),
    "text_edited": message("The round was not run, since the text of the policy was edited. Look at it again first."),
    "heading_taken": message("“{value}” was given for two columns. Choose it for one of them."),
    "nobody_wins": message("Nobody would win. Check the budget, the amounts and any fixed cut-off."),
    "already_a_round": message(
        "These are the applicants of round {value}, which is already sealed. Check the file and its sheet."
    ),
    "sheet_already_sealed": message(
        "The chosen sheet holds the applicants of round {value}, which is already sealed. Choose this round’s sheet. "
        "To give the same applicants another round, save their sheet as a file of its own."
    ),
    "answer_fraction": message(
        "“{value}” could mean {percent:exact}% or {number:exact}%. Type the one that is meant, with its % sign."
    ),
    "role_twice": message("{choices:list} have the same role, which only one column can have."),
    "half_a_range": message("Give both the lowest and the highest possible value, or neither."),
    "answer_number": message("“{value}” is not a number."),
    "answer_size": message("“{value}” is not a number of zero or more."),
    "answer_money": message("“{value}” is not an amount above zero."),
    "answer_whole": message("“{value}” is not a whole number."),
    "answer_percent": message("“{value}” is not a percentage from 0 to 100."),
    "not_confirmed": message("Tick the box to confirm."),
    "name_not_confirmed": message("To confirm, type the round’s name exactly: {value}"),
    "no_event": message("Choose the event to undo."),
    "no_ruling": message("Choose the reviewer’s decision."),
}
