"""`notices`: who needs a letter, writing those, and recording that they were sent."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import ACT, progress_bar, refusing, words_for
from scholarship_audit.cli.options import DEFAULT_HOME, ByOption, HomeOption, LastSealed
from scholarship_audit.cli.printing import paragraph, print_columns
from scholarship_audit.cli.typed import day
from scholarship_audit.errors import refusal
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.workflows.notices import Notices
    from scholarship_audit.workflows.sending import Sent

app = typer.Typer()


@app.command()
def notices(
    round_name: LastSealed = None,
    only: Annotated[list[str] | None, typer.Option(metavar="ID", help="For this applicant. May be repeated.")] = None,
    everybody: Annotated[bool, typer.Option("--all", help="For everybody, even those who have theirs.")] = False,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The day they will be sent, if not today.")
    ] = None,
    accept_by: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The last day to accept the offers in these letters.")
    ] = None,
    contact: Annotated[str, typer.Option(metavar="TEXT", help="Instead of the policy's contact, from now on.")] = "",
    pdf: Annotated[bool, typer.Option("--pdf/--no-pdf", help="Letters, besides the mail-merge sheet.")] = True,
    listing: Annotated[bool, typer.Option("--list", help="Show who needs a letter, and write nothing.")] = False,
    sent: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Record the day they were sent.")] = None,
    folder: Annotated[str | None, typer.Option(metavar="NAME", help="With --sent: this folder's alone.")] = None,
    before_change: Annotated[
        bool, typer.Option("--before-change", help="With --sent: they left before that day's change outdated them.")
    ] = False,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
) -> None:
    """Write to those who need a letter, or record that the letters were sent."""
    from scholarship_audit.workflows.notices import write_notices
    from scholarship_audit.workflows.sending import record_sending

    words = words_for(home)
    shapes_letters = only or everybody or date or accept_by or contact or not pdf
    with refusing(words.language) as cautions:
        if listing and (shapes_letters or sent is not None):
            raise refusal("list_alone")
        if folder is not None and sent is None:
            raise refusal("folder_without_sent")
        if before_change and sent is None:
            raise refusal("before_without_sent")
        if sent is not None and shapes_letters:
            raise refusal("sent_alone")
        if sent is not None:
            recorded = record_sending(
                day(sent), home=home, round_name=round_name, folder=folder, before_change=before_change, by=by
            )
            _show_sent(recorded, words)
        elif listing:
            _list(round_name, home, words)
        else:
            with progress_bar(words.language) as progress:
                done = write_notices(
                    home=home,
                    round_name=round_name,
                    only=only or (),
                    everybody=everybody,
                    date=day(date),
                    accept_by=day(accept_by),
                    contact=contact,
                    letters=pdf,
                    by=by,
                    progress=progress,
                )
            if contact.strip() and not done.applicants:
                paragraph(words.say("Letters will give this contact from now on."))
            _show_written(done, pdf, words)
    if cautions:
        raise typer.Exit(ACT)


def _show_written(done: "Notices", pdf: bool, words: Words) -> None:
    from scholarship_audit.report.sentences.letter_words import carried_over
    from scholarship_audit.workflows.notices import MOST_LETTERS

    say = words.say
    if not done.applicants:
        paragraph(say("Nobody needs a letter.") + " " + say("To write everybody’s again, add --all."))
        return
    if done.letters:
        paragraph(
            words.count(
                "{n:count} letter is in {path}.", "{n:count} letters are in {path}.", done.letters, path=done.folder
            )
        )
    elif pdf:
        paragraph(say("Above {n:count} applicants, only the mail-merge sheet is written.", n=MOST_LETTERS))
    paragraph(say("Mail-merge sheet: {path}", path=done.sheet))
    if done.deadline:
        paragraph(say("The deadline for an appeal is {date:date}.", date=done.deadline))
    if done.accept_by:
        paragraph(say("Offers are to be accepted by {dates:or}.", dates=map(words.date, done.accept_by)))
    if done.carried_from:
        paragraph(carried_over(done.carried_from, words), bold=True)
    if not done.has_contact:
        paragraph(say("The policy has no contact, so the notices name none. Write them again with --contact."))
    if done.earlier:
        command = f'scholarship-audit notices --round "{done.round}" --folder {done.earlier.name} --sent YYYY-MM-DD'
        paragraph(say("The earlier letters in {path} are kept. Do not send them now.", path=done.earlier), bold=True)
        typer.echo(
            say("If they have already gone out, record that, then write the letters again: {command}", command=command)
        )
    if done.is_new:
        command = f'scholarship-audit notices --round "{done.round}" --sent today'
        typer.echo(say("Once they are sent, record the date: {command}", command=command))


def _show_sent(done: "Sent", words: Words) -> None:
    from scholarship_audit.report.sentences.letter_words import sending_sentences

    for sentence in sending_sentences(done.letters, done.date, done.days_left, done.policy.contact.appeal_days, words):
        paragraph(sentence)
    command = f'scholarship-audit undo --event {done.number} --reason "…"'
    typer.echo(words.say("If that is wrong: {command}", command=command))


def _list(round_name: str | None, home: Path, words: Words) -> None:
    from scholarship_audit.report.sentences import letter_words
    from scholarship_audit.workflows.sending import outbox

    say = words.say
    found = outbox(home=home, round_name=round_name)
    if found.others:
        paragraph(letter_words.others_waiting(found.others + len(found.waiting), words), bold=True)
    elif found.waiting:
        rows = [(one.decision.who, say(letter_words.OWED[one.owed]), str(one.written or "—")) for one in found.waiting]
        print_columns([(say("Needs a letter"), say("Why"), say("Letter dated")), *rows])
    else:
        paragraph(say("Nobody needs a letter."), bold=True)
    for batch in found.batches:
        typer.echo()
        paragraph(f"{home / batch.folder} · {letter_words.batch_state(batch, words)}", bold=True)
        about = (letter_words.batch_title(batch, words), letter_words.batch_addressees(batch, words))
        paragraph(" · ".join(filter(None, about)), "  ")
