"""What the roles of columns, and the meanings of their values, are called."""

from scholarship_audit.wording.words import message

ROLES = {
    "id": message("Applicant id"),
    "decision": message("Decision"),
    "status": message("Status"),
    "group": message("Group"),
    "merit": message("Merit"),
    "reader": message("A reader’s score"),
    "panel": message("Panel"),
    "fund": message("Asked by a fund"),
    "stage": message("Stage"),
    "context": message("Context"),
    "screen": message("Proxy test"),
    "undecided": message("Undecided"),
    "eligibility": message("Eligibility"),
    "pool": message("Pool"),
    "amount": message("Amount"),
    "outcome": message("Later outcome"),
    "round": message("Round"),
    "person": message("Person"),
    "name": message("Name"),
    "email": message("E-mail"),
    "language": message("Language"),
    "unused": message("Not read"),
}
ROLES_OF_SCORES = {
    "unused": ROLES["unused"],
    "id": ROLES["id"],
    "reader": message("Who read the file"),
    "status": message("Whether the review is finished"),
}
TERMS = {
    "awarded": message("Awarded"),
    "refused": message("Refused"),
    "alternate": message("Alternate"),
    "active": message("In the competition"),
    "withdrawn": message("Withdrawn"),
    "ineligible": message("Ineligible"),
    "ignored": message("Left out"),
    "success": message("Success"),
    "failure": message("Failure"),
}
