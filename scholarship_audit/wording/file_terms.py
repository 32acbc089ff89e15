"""What the roles of columns, and the meanings of their values, are called."""

from scholarship_audit.wording.words import Words, message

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
ROLES_OF_FUNDS = {
    "unused": ROLES["unused"],
    "name": message("The fund’s name"),
    "amount": message("The amount of one award"),
    "awards": message("The number of awards"),
    "money": message("All the money that the fund has"),
    "rule": message("The rule that it ranks by"),
    "basis": message("Why it may be restricted to a group"),
}
_CONDITIONS = {
    "conditions": message("A condition on “{column}”"),
    "at_least": message("The lowest “{column}” that will do"),
    "at_most": message("The highest “{column}” that will do"),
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


def fund_role(use: str, words: Words) -> str:
    """What a column of the funds sheet is: a key of ROLES_OF_FUNDS, or a condition such as "at_least:GPA"."""
    way, _, column = use.partition(":")
    return words.say(_CONDITIONS[way], column=column) if column else words.say(ROLES_OF_FUNDS[use])
