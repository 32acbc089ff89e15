"""Appeals, declines, the budget and a purge in sentences, for the terminal and the page. Imports nothing heavy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scholarship_audit.casework.explanation import named
from scholarship_audit.casework.state import Appeal, Request
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences.values import settings_shown
from scholarship_audit.results.current import BudgetTotals, CurrentRound
from scholarship_audit.results.export import ApplicationId, ExportScope
from scholarship_audit.results.purge import Purge
from scholarship_audit.results.verification import Verification
from scholarship_audit.wording.words import Words, message

APPEAL_OUTCOMES = {
    "upheld": message("Upheld"),
    "corrected": message("Data corrected, no award added"),
    "dismissed": message("Dismissed"),
    "withdrawn": message("Appeal withdrawn"),
}
NO_OFFER = {
    "no_award": message("The applicant has left the waiting list. No award was freed."),
    "beyond_budget": message("That award had been added on top of the budget, so it is not passed on."),
    "no_place": message("The awards that remain fill the budget, so no offer is made."),
    "list_ended": message("The next in line is not on the waiting list. What is free is kept until you offer it."),
    "nobody_waits": message("No eligible applicant is left who competes for this award."),
    "list_empty": message("The waiting list is empty. Under a fixed cut-off, no offer goes beyond it."),
    "nobody_has_room": message("A place stays free: nobody who is eligible for it has room under the caps."),
    "fund_overdrawn": message(
        "No offer follows: the fund had given more than it has, and this goes to make up for it."
    ),
    "committee_chooses": message("The committee chooses who gets the award. It is kept until you offer it."),
    "money_short": message("The money that is left does not cover the next alternate’s amount, so no offer is made."),
}
_CHANGES = {
    "added": message("added on appeal: {n:count}"),
    "declined": message("declined: {n:count}"),
    "revoked": message("revoked: {n:count}"),
    "offered": message("offered since: {n:count}"),
    "kept": message("kept after a slip: {n:count}"),
}
_APPEAL_TEXTS = {
    "grounds": message("Grounds: {text}"),
    "observations": message("Observations: {text}"),
    "claimed": message("Values claimed: {text}"),
    "accepted": message("Values accepted: {text}"),
    "reason": message("Reviewer’s reason: {text}"),
}
_MOST_NAMED = 10
_COPIES = {
    "letter": message("Explanation letters"),
    "export": message("Answers to access requests"),
    "notices": message("Sets of notices"),
    "review": message("Blind-review workbooks"),
    "list": message("Award lists"),
    "donors": message("Pages for donors"),
}


@dataclass(frozen=True)
class PurgeAccount:
    destroyed: tuple[str, ...]
    kept: tuple[str, ...]
    out_of_reach: tuple[str, ...]


def sealed_by(round_name: str, by: str, awards: int, words: Words) -> str:
    """What the person who has just sealed a round is told."""
    return words.count(
        "Round {round} is sealed by {by}, with {n:count} award.",
        "Round {round} is sealed by {by}, with {n:count} awards.",
        awards,
        round=round_name,
        by=by,
    )


def appeal_state(outcome: str | None, days_left: int | None, words: Words) -> str:
    if outcome or days_left is None:
        return words.say(APPEAL_OUTCOMES[outcome or ""])
    if days_left < 0:
        return words.count("Overdue by {n:count} day", "Overdue by {n:count} days", -days_left)
    if days_left == 0:
        return words.say("Due today")
    return words.count("Open, {n:count} day left", "Open, {n:count} days left", days_left)


def appeal_sentences(appeal: Appeal, labels: Labels) -> Iterator[str]:
    """A title, then an appeal's details."""
    say = labels.words.say
    state = appeal_state(appeal.outcome, appeal.days_left, labels.words)
    yield say(
        "Appeal {number} of round {round}, applicant {applicant}: {state}",
        state=state,
        number=appeal.number,
        round=appeal.round,
        applicant=named(appeal.applicant or "", appeal.name),
    )
    yield say("Received on {received:date}; the answer is due by {due:date}.", received=appeal.received, due=appeal.due)
    if appeal.redated:
        yield say("The date of receipt was corrected.")
    if appeal.late:
        yield say("It came after the deadline in the notice. The reviewer decides whether to hear it.")
    if appeal.resolved:
        yield say("Resolved on {resolved:date} by {reviewer}.", resolved=appeal.resolved, reviewer=appeal.reviewer)
    if appeal.misdated:
        yield say("Its dates and the seal’s are out of order, so a computer’s clock was wrong. Check this one’s.")
    if appeal.restricted and not appeal.grounds:
        yield say("Its grounds and reasons are restricted.")
    for key, text in _APPEAL_TEXTS.items():
        if isinstance(given := getattr(appeal, key), dict):
            given = labels.words.join(settings_shown(given, labels))
        if given:
            yield say(text, text=given)


def verified_sentences(found: Verification, words: Words) -> Iterator[str]:
    """What `verify` checked, and last of all its verdict."""
    for one in found.rounds:
        if one.applicants is None:
            yield words.say("Round {round} has a fault.", round=one.round)
        elif one.purged:
            yield words.say("Round {round} is purged. Its report and totals are as they were.", round=one.round)
        else:
            yield words.count(
                "Round {round}: {n:count} decision made again, with the same result.",
                "Round {round}: {n:count} decisions made again, with the same results.",
                one.applicants,
                round=one.round,
            )
        yield words.say("Seal: {hash}", hash=one.seal) if one.seal else words.say("It is not sealed.")
    if found.head:
        yield words.say("Last event, number {n:count}: {hash}", n=found.events, hash=found.head)
    if faults := len(found.faults):
        yield words.count("{n:count} fault was found.", "{n:count} faults were found.", faults)
    else:
        yield words.say("No fault was found. Each seal must be the one printed in the filed report.")


def request_state(request: Request, words: Words) -> str:
    if request.answered:
        return words.say("Answered on {date:date}", date=request.answered)
    return appeal_state(None, request.days_left, words)


def budget_sentences(budget: BudgetTotals, labels: Labels) -> Iterator[str]:
    """Today's awards and money, beside those that were sealed."""
    say = labels.words.say
    changes = [say(text, n=getattr(budget, key)) for key, text in _CHANGES.items() if getattr(budget, key) > 0]
    if budget.added < 0:
        changes.append(say("fewer through exchanges on appeal: {n:count}", n=-budget.added))
    if changes:
        text = message("Awards today: {awarded:count} ({sealed:count} as sealed; {changes}).")
        yield say(text, awarded=budget.awarded, sealed=budget.sealed, changes=", ".join(changes))
    else:
        yield say("Awards today: {awarded:count}, as sealed.", awarded=budget.awarded)
    spent = labels.money(budget.spent)
    money = labels.money(budget.money)
    if budget.spent is not None and budget.money is not None:
        yield say("They come to {spent}, against a budget of {money}.", spent=spent, money=money)
    elif budget.spent is not None:
        yield say("They come to {spent}.", spent=spent)
    if budget.awards_over:
        yield say(
            "The budget provided for {places:count}, and is exceeded by {over:count}.",
            over=budget.awards_over,
            places=budget.places,
        )
    if budget.money_over:
        yield say("The budget is exceeded by {over}.", over=labels.money(budget.money_over))


def since_the_seal(current: CurrentRound, labels: Labels) -> Iterator[str]:
    """The same with any overdrawn fund, which the total would hide. Nothing while the awards are as sealed."""
    if not current.budget.has_changed:
        return
    yield from budget_sentences(current.budget, labels)
    if current.funds and (overdrawn := current.funds.overdrawn):
        yield labels.words.count(
            "One fund is over its own budget, by {over}: {funds:list}.",
            "{n:count} funds are over their own budgets, by {over} in all: {funds:list}.",
            len(overdrawn),
            over=labels.money(sum(overdrawn.values())),
            funds=list(overdrawn),
        )


def purge_account(purge: Purge, words: Words) -> PurgeAccount:
    say = words.say
    destroyed = [
        words.count(
            "The id, name, values, score and decision of {n:count} applicant.",
            "The ids, names, values, scores and decisions of {n:count} applicants.",
            purge.applicants,
        ),
        say("All that the record held on individuals’ appeals, corrections, declines and blind review."),
        words.count(
            "{n:count} list or letter in the programme’s folder.",
            "{n:count} lists and letters in the programme’s folder.",
            purge.files,
        ),
    ]
    for name in purge.lists:
        destroyed.append(say("The rows that may be theirs in round {round}’s second-reading.xlsx.", round=name))
    kept = [
        say("The reports and results.json, which hold totals and name no applicant."),
        say(
            "The chain of events: which member of staff did what and when, with outcomes and amounts but no applicant."
        ),
    ]
    return PurgeAccount(tuple(destroyed), tuple(kept), tuple(_out_of_reach(purge, words)))


def _out_of_reach(purge: Purge, words: Words) -> Iterator[str]:
    say = words.say
    yield say("The files that were read for this round: {files:list}.", files=purge.elsewhere.inputs)
    if purge.elsewhere.histories:
        yield say(
            "Their rows in the history that other rounds were given: {files:list}.", files=purge.elsewhere.histories
        )
    for backup in purge.elsewhere.backups:
        yield say("The backup at {path}.", path=backup) if backup else say("The backups that were downloaded.")
    for copies in purge.elsewhere.copies:
        what = say(_COPIES[copies.what])
        if copies.folder is None:
            yield say("{what} that were downloaded: {n:count}.", what=what, n=copies.n)
        else:
            yield say("{what} written to {folder}: {n:count}.", what=what, n=copies.n, folder=copies.folder)
    for path in purge.elsewhere.unfinished:
        yield say("The unfinished copy at {path}, left by a command that was interrupted.", path=path)
    if any(purge.elsewhere.backups) or any(copies.folder for copies in purge.elsewhere.copies):
        yield say("Any file whose name ends in “.partial” in those folders: it is an unfinished copy.")
    if purge.unknown:
        yield words.count(
            "{n:count} other file in the round’s folder, which was left there and should be checked.",
            "{n:count} other files in the round’s folder, which were left there and should be checked.",
            purge.unknown,
        )
    if purge.loose:
        yield words.count(
            "{n:count} file in the programme’s folder that belongs to no round, and should be checked.",
            "{n:count} files in the programme’s folder that belong to no round, and should be checked.",
            purge.loose,
        )
    yield say("The second-reading.xlsx of any separate audit of this round’s decisions.")
    yield say("Whatever was printed, e-mailed or copied, and this computer’s own backups and cloud storage.")
    yield say("Traces of deleted files on the disk itself, unless it is encrypted or wiped.")


def places_to_note(purge: Purge, words: Words) -> Iterator[str]:
    """What to say under the full paths, which are shown only once."""
    if purge.hides:
        yield words.say("Note these places now. The certificate hides the parts of them that could name an applicant.")


def export_sentences(scope: ExportScope, words: Words) -> Iterator[str]:
    """Which applications an export holds and which it leaves out, for whoever sends it."""

    def listed(applications: Sequence[ApplicationId]) -> list[str]:
        shown = [words.say("{id} in round {round}", id=one.id, round=one.round) for one in applications[:_MOST_NAMED]]
        return shown if len(applications) <= _MOST_NAMED else [*shown, words.say("others")]

    yield words.count(
        "The export holds the application {applications:list}.",
        "The export holds the applications {applications:list}.",
        len(scope.holds),
        applications=listed(scope.holds),
    )
    if scope.left_out:
        yield words.say(
            "Left out, with the same code but perhaps somebody else’s: {applications:list}. "
            "Export separately any that is this person’s.",
            applications=listed(scope.left_out),
        )
