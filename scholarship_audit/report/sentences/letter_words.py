"""Who needs a letter, and what has become of each batch, for the terminal and the page."""

import datetime
from collections.abc import Iterator

from scholarship_audit.casework.batches import Batch
from scholarship_audit.casework.letters import Owed
from scholarship_audit.casework.stationery import Occasion
from scholarship_audit.report.sentences.notice_words import OUTCOMES
from scholarship_audit.wording.words import Words, message

OWED: dict[Owed, str] = {
    "notice": message("Has had no notice"),
    "change": message("Decision changed since the last letter"),
    "answer": message("Waits for the answer to an appeal"),
}
_STATES = {
    "sent": message("Sent on {sent:date}"),
    "ready": message("Not recorded as sent"),
    "outdated": message("Outdated: do not send"),
    "spare": message("Spare: sent before, or written again since"),
}


def occasion_title(occasion: Occasion, words: Words) -> str:
    if occasion == "answer":
        return words.say("Answer to an appeal, with no new decision")
    return words.say(OUTCOMES[occasion])


def carried_over(earlier: str, words: Words) -> str:
    return words.say(
        "The letterhead, signature and wording are those of round {name}, without any picture of the signature. Check "
        "their names and dates before you send the letters.",
        name=earlier,
    )


def batch_title(batch: Batch, words: Words) -> str:
    if batch.first != batch.last:
        text = message("{n:count} letters dated {first:date} to {last:date}")
        return words.say(text, n=batch.applicants, first=batch.first, last=batch.last)
    return words.count(
        "{n:count} letter dated {date:date}", "{n:count} letters dated {date:date}", batch.applicants, date=batch.first
    )


def batch_addressees(batch: Batch, words: Words) -> str:
    """Blank for a batch that is for everybody."""
    others = [words.say("others")] if batch.applicants > len(batch.named) else []
    return words.say("To {names:list}", names=[*batch.named, *others]) if batch.named else ""


def batch_state(batch: Batch, words: Words) -> str:
    return words.say(_STATES[batch.state], sent=batch.sending and batch.sending.event.date)


def others_waiting(others: int, words: Words) -> str:
    return words.count(
        "{n:count} applicant has yet to be sent the notice of decision.",
        "{n:count} applicants have yet to be sent the notice of decision.",
        others,
    )


def sending_sentences(
    letters: int, date: datetime.date, days_left: int | None, promised: int, words: Words
) -> Iterator[str]:
    """`days_left` is what applicants had to appeal once their letters were sent, of the days `promised`."""
    yield words.count(
        "Recorded: {n:count} letter was sent on {date:date}.",
        "Recorded: {n:count} letters were sent on {date:date}.",
        letters,
        date=date,
    )
    if days_left is not None and days_left < promised:
        yield words.say(
            "They went out after their date, so their deadline leaves less than the policy’s {days:count} days.",
            days=promised,
        )
