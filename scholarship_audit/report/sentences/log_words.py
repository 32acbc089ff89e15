"""What was done, or is about to be, in sentences. Imports nothing heavy."""

from collections.abc import Iterator
from dataclasses import dataclass

from scholarship_audit.casework.consequence import Consequence, Shift
from scholarship_audit.casework.events import (
    AppealOpened,
    AppealRead,
    AppealResolved,
    BackupNoted,
    ContactSet,
    Copied,
    Declined,
    Drafted,
    Filed,
    Handout,
    Kept,
    NoticesSent,
    NoticesWritten,
    Offered,
    Purged,
    Redated,
    RequestAnswered,
    Requested,
    ReviewImported,
    ReviewSampled,
    Revoked,
    Sealed,
    StationerySet,
    Undone,
)
from scholarship_audit.casework.log import Logged
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import fund_log_words
from scholarship_audit.report.sentences.notice_words import outcome
from scholarship_audit.report.sentences.record_words import APPEAL_OUTCOMES, NO_OFFER, budget_sentences
from scholarship_audit.report.sentences.values import settings_shown
from scholarship_audit.wording.words import Words, message

_PLAIN: dict[type, str] = {
    Drafted: message("Round run as a draft"),
    Filed: message("Report or lists filed in the record"),
    Sealed: message("Round sealed"),
    Purged: message("Personal data destroyed"),
    AppealRead: message("Restricted grounds read"),
    Revoked: message("Award revoked"),
    StationerySet: message("Letterhead, signature and wording recorded"),
    RequestAnswered: message("Access request answered"),
    ReviewSampled: message("Files drawn for a blind review"),
    ReviewImported: message("Blind review’s answers recorded"),
    BackupNoted: message("Backup made"),
}
_SEVERAL: dict[type, str] = {
    Declined: message("{n:count} awards declined"),
    Revoked: message("{n:count} awards revoked"),
    Kept: message("{n:count} awards kept, although announced by mistake"),
}
_COPIES: dict[Handout, str] = {
    "letter": message("Explanation letter written"),
    "export": message("Data exported for an access request"),
    "notices": message("Letters downloaded"),
    "review": message("Blind-review workbook handed out"),
    "list": message("Award list handed out"),
    "donors": message("Pages for donors handed out"),
}


@dataclass(frozen=True)
class Effects:
    """A consequence in reading order: what is `done`, who is `moved`, any `notes`, the totals, and the letters."""

    done: tuple[str, ...]
    moved: tuple[str, ...]
    notes: tuple[str, ...]
    totals: str
    letters: tuple[str, ...]


def what_was_done(line: Logged, labels: Labels) -> str:
    """One event, with any funds that it concerns, but without whom it is about or why."""
    return fund_log_words.with_funds(_plainly(line, labels), line.event, labels.words)


def _plainly(line: Logged, labels: Labels) -> str:
    say = labels.words.say
    match event := line.event:
        case NoticesWritten():
            return say("Letters written, dated {date:date}: {n:count}", date=event.date, n=event.applicants)
        case NoticesSent():
            return say("Letters recorded as sent on {date:date}", date=event.date)
        case ContactSet():
            return say("Contact changed to “{text}”", text=event.personal.text if event.personal else "…")
        case StationerySet() if event.carried_from:
            return say("Letterhead, signature and wording carried over from round {name}", name=event.carried_from)
        case AppealOpened():
            return say("Appeal {number} received on {date:date}", number=event.number, date=event.received)
        case AppealResolved():
            return _resolved(event, labels)
        case Requested():
            return say("Access request received on {date:date}", date=event.received)
        case RequestAnswered() if event.sent:
            return say("Access request answered on {date:date}", date=event.sent)
        case Redated():
            text = message("Date of receipt in event {opening} corrected to {received:date}; answer due by {due:date}")
            return say(text, **vars(event))
        case Declined() | Revoked() | Kept() if (event.awards or 0) > 1:
            return say(_SEVERAL[type(event)], n=event.awards)
        case Declined():
            return say("Award declined") if event.award else say("Left the waiting list")
        case Offered():
            return (
                say("Award of {amount} offered", amount=labels.money(event.money))
                if event.money
                else say("Award offered")
            )
        case Kept():
            return say("Award kept, although announced by mistake")
        case Undone():
            return labels.words.count(
                "Event {events:list} undone", "Events {events:list} undone", len(event.events), events=event.events
            )
        case Copied():
            return say(_COPIES[event.what])
    return say(_PLAIN[type(event)])


def effects(found: Consequence, labels: Labels) -> Effects:
    words = labels.words
    say = words.say
    done = [
        say("Undone: event {number}, {what}", number=line.number, what=_about(line, labels)) for line in found.undone
    ]
    # With one fund, what has moved tells of a decline or a revocation too.
    implied = (Undone, Offered) if found.policy.funds else (Undone, Offered, Declined, Revoked)
    done += [_about(line, labels) for line in found.added if not isinstance(line.event, implied)]
    notes = [say(NO_OFFER[found.no_offer])] if found.no_offer else []
    if found.policy.funds:
        notes += fund_log_words.notes(found, labels)
    elif found.would_not_win:
        notes.append(say("With these values the applicant would not have won. The award stays, unless you revoke it."))
    is_corrected = any(isinstance(x.event, AppealResolved) and x.event.outcome == "corrected" for x in found.added)
    if is_corrected and any(shift.after.status == "revoked" for shift in found.shifts):
        notes.append(
            say(
                "The award stays revoked, whatever the new score. Only upholding an appeal, or undoing the "
                "revocation, gives it back."
            )
        )
    is_of_awards = any(shift.has_moved for shift in found.shifts)
    return Effects(
        done=tuple(done),
        moved=tuple(_moved(shift, labels) for shift in found.shifts if shift.has_moved),
        notes=tuple(notes),
        totals=" ".join(budget_sentences(found.budget, labels)) if is_of_awards or found.budget != found.before else "",
        letters=tuple(_letters(found, words)),
    )


def _about(line: Logged, labels: Labels) -> str:
    what = what_was_done(line, labels)
    return labels.words.say("{where}: {what}", where=line.who, what=what) if line.who else what


def _resolved(event: AppealResolved, labels: Labels) -> str:
    say = labels.words.say
    text = say("Appeal {number}: {outcome}", number=event.number, outcome=say(APPEAL_OUTCOMES[event.outcome]))
    if event.personal and event.personal.accepted:
        return f"{text} ({labels.words.join(settings_shown(event.personal.accepted, labels))})"
    return text


def _moved(shift: Shift, labels: Labels) -> str:
    if shift.gained or shift.taken:
        return fund_log_words.moved(shift, labels)
    before, after = (outcome(one.status, one.amount, labels) for one in (shift.before, shift.after))
    return labels.words.say("{who}: {after} (instead of “{before}”)", who=shift.after.who, before=before, after=after)


def _letters(found: Consequence, words: Words) -> Iterator[str]:
    if outdated := [shift.after.who for shift in found.shifts if shift.unsent_letter]:
        text = message("A letter that is not recorded as sent is made untrue by this. Do not send it: {names:list}.")
        yield words.say(text, names=outdated)
    if waiting := [shift.after.who for shift in found.shifts if shift.need_letter]:
        yield words.say("A letter is needed for {names:list}.", names=waiting)
    if any(isinstance(line.event, ContactSet) for line in (*found.added, *found.undone)):
        yield words.say("Letters that are already written give the other contact. Write again any that must be right.")
    if found.outdates_letters:
        yield words.say("The letters that are not recorded as sent are outdated by this. Write them again.")
