"""Duties and their states in words, for the terminal, the page and the PDF alike."""

from scholarship_audit.law.duties import Duty
from scholarship_audit.law.jurisdiction import jurisdiction_of
from scholarship_audit.policy.labels import Labels
from scholarship_audit.wording.words import Words, message

TITLES = {
    "approved-procedure": message(
        "Follow a procedure approved beforehand: by the IRS for a private foundation, or by the board where donors "
        "advise"
    ),
    "objective-selection": message(
        "Choose from a broad enough class, on criteria related to the grant’s purpose, by people who gain nothing from "
        "the choice"
    ),
    "independent-committee": message(
        "Where donors advise, let them do so only on a committee that the foundation appoints and they do not control"
    ),
    "grant-records": message(
        "Keep records of how candidates were evaluated, each grant’s amount and purpose, and any tie that makes a "
        "winner a disqualified person"
    ),
    "grant-follow-up": message("Obtain a report on each grant at least once a year, and look into any misuse"),
    "automation-basis": message("Have a legal ground for a wholly automated decision"),
    "impact-assessment": message("Carry out a privacy impact assessment"),
    "collection-notice": message("Inform applicants when their data is collected"),
    "privacy-officer": message("Have a person in charge of personal information"),
    "decision-notice": message("Tell every applicant, winners too, that the decision was automated"),
    "explanation": message("On request, give the data used, the reasons, and the main factors and parameters"),
    "human-review": message("Let applicants be heard by someone who can change the decision"),
    "deadlines": message("Answer requests in time"),
    "retention": message("Keep the data behind a decision for as long as required"),
    "destruction": message("Then destroy the data"),
}
STATES = {
    "evidenced": message("Evidenced"),
    "attested": message("Attested"),
    "missing": message("Evidence missing"),
    "not_applicable": message("Not applicable"),
}
_WHY = {
    "people_decide": message("People make every decision; the rule only advises."),
    "officer_named": message("The policy names {officer}."),
    "no_contact": message("The policy gives applicants nobody to write to. Add an e-mail or a postal address to it."),
    "appeals_heard": message("The record shows the reviewer of each appeal. Appeals decided: {count:count}."),
    "kept": message("The policy keeps the data for {months:count} months, and the record refuses an earlier purge."),
    "under_a_year": message("The policy keeps the data for less than a year. Raise retention_months under [privacy]."),
    "unattested": message("Only a person can vouch for this."),
    "attested": message("By {by} on {at:date}: “{note}”"),
    "no_round": message("The round has not been run yet."),
    "draft": message("The round is not sealed yet."),
    "purged": message("The round’s personal data in the record was destroyed on {date:date}."),
    "kept_too_long": message("Rounds kept too long: {count:count}, the first since {date:date}. Purge them."),
    "not_due": message("Not due until {date:date}."),
    "notices_sent": message("The notices are recorded as sent on {date:date}."),
    "not_sent": message("No date of sending is recorded."),
    "untold": message("Applicants who are not recorded as told of today’s decision: {count:count}."),
    "facts_sealed": message("Each applicant’s data and points were sealed on {date:date}, and can be looked up."),
    "late": message("Appeals and access requests that are overdue or were answered late: {count:count}."),
    "in_time": message("Appeals and access requests answered, all by their due date: {count:count}."),
    "no_requests": message("No appeal or access request has fallen due."),
}
_COMMANDS = {
    "unattested": message("Record it with the command: attest {duty}"),
    "not_sent": message("Write the letters and record it with the notices command."),
    "facts_sealed": message("The explain command gives them."),
}


def title(duty: Duty, words: Words) -> str:
    return words.say(TITLES[duty.duty])


def state(duty: Duty, words: Words) -> str:
    return words.say(STATES[duty.state])


def section(duty: Duty, labels: Labels) -> str:
    if duty.section is None:
        return ""
    return labels.words.choose(jurisdiction_of(labels.policy).citation, section=duty.section)


def evidence(duty: Duty, labels: Labels) -> str:
    privacy = labels.policy.privacy
    fields = vars(duty) | (vars(duty.attestation) if duty.attestation else {})
    text = labels.words.say(_WHY[duty.why], officer=privacy.officer, months=privacy.retention_months, **fields)
    if duty.why in ("kept_too_long", "not_due"):
        return " ".join([text, *before_purge(labels)])
    if duty.redated:
        text += " " + labels.words.say("Dates of receipt that were corrected: {n:count}.", n=duty.redated)
    return text


def in_terminal(duty: Duty, labels: Labels) -> str:
    """The evidence, with the command to type. A page or a PDF names none, since its reader may have no terminal."""
    text = evidence(duty, labels)
    return f"{text} {labels.words.say(_COMMANDS[duty.why], duty=duty.duty)}" if duty.why in _COMMANDS else text


def before_purge(labels: Labels) -> list[str]:
    """Give what must be said wherever a purge is called for."""
    text = jurisdiction_of(labels.policy).before_purge
    return [labels.words.choose(text)] if text else []
