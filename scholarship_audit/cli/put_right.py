"""`log`, `undo`, `redate` and `contact`: finding a slip, and putting it right."""

from functools import partial
from typing import Annotated

import typer

from scholarship_audit.cli.consent import agrees, can_ask, show_next, with_consent
from scholarship_audit.cli.console import refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    ByOption,
    HomeOption,
    IdArgument,
    JsonOption,
    LanguageOption,
    LastSealed,
    ReasonOption,
    RoundOption,
    YesOption,
)
from scholarship_audit.cli.printing import paragraph, print_json
from scholarship_audit.cli.typed import day
from scholarship_audit.errors import refusal
from scholarship_audit.wording.words import Words

app = typer.Typer()

AnyId = Annotated[str | None, typer.Argument(metavar="[ID]", help="The applicant's id.")]
EventOption = Annotated[int | None, typer.Option(metavar="N", help="This event of the log, instead of the latest.")]


@app.command()
def log(
    applicant: AnyId = None,
    round_name: LastSealed = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what was done, by whom and when."""
    from scholarship_audit.policy.labels import labels_of
    from scholarship_audit.report.sentences.log_words import what_was_done
    from scholarship_audit.workflows.log import read_log

    with refusing(language):
        found = read_log(applicant, home=home, round_name=round_name)
    labels = labels_of(found.policy, language)
    say = labels.words.say
    if as_json:
        print_json(found.to_rows(lambda line: what_was_done(line, labels)))
        return
    paragraph(say("Round {name}", name=found.round), bold=True)
    for line in found.lines:
        mark = "*" if line.can_be_undone else " "
        paragraph(" · ".join(filter(None, (f"{line.at:%Y-%m-%d %H:%M}", line.by, line.who))), f"{line.number:4}{mark} ")
        paragraph(what_was_done(line, labels), " " * 6, bold=line.can_be_undone)
        if line.reason:
            paragraph(say("Reason: {text}", text=line.reason), " " * 6)
        if line.undone_by:
            paragraph(say("Undone by event {number}", number=line.undone_by), " " * 6)
    if any(line.can_be_undone for line in found.lines):
        typer.echo(say("* Can be undone: {command}", command='scholarship-audit undo --event N --reason "…"'))


@app.command()
def undo(
    reason: ReasonOption,
    applicant: AnyId = None,
    event: EventOption = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="ID", help="Keeps the award that this would take.")] = None,
    take_back: Annotated[list[str] | None, typer.Option(metavar="ID", help="Loses it, although told of it.")] = None,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Undo an applicant's latest entry, or any event, with what followed from it."""
    from scholarship_audit.casework.consequence import PREVIEW
    from scholarship_audit.workflows.put_right import undo

    keeps = dict.fromkeys(keep or (), True) | dict.fromkeys(take_back or (), False)
    work = partial(undo, applicant, home=home, round_name=round_name, event=event, reason=reason, keeps=keeps, by=by)
    with refusing(language):
        if both := set(keep or ()) & set(take_back or ()):
            raise refusal("keep_or_not", value=min(both))
        if can_ask(yes):
            shown = work(consent=PREVIEW)
            words = Words(language or shown.policy.language)
            for one in shown.undecided:
                question = words.say(
                    "{who} has been told of an award that this would take. Do they keep it?", who=one.who
                )
                keeps[one.id] = agrees(question, words)
        show_next(with_consent(work, yes=yes, language=language), language)


@app.command()
def redate(
    applicant: IdArgument,
    received: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="When it really came.")],
    reason: ReasonOption,
    event: EventOption = None,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Correct the day on which an appeal or an access request was received."""
    from scholarship_audit.workflows.put_right import redate

    work = partial(redate, applicant, home=home, round_name=round_name, event=event, reason=reason, by=by)
    with refusing(language):
        with_consent(partial(work, received=day(received)), yes=yes, language=language)


@app.command()
def contact(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Whom applicants write to.")],
    reason: ReasonOption,
    round_name: LastSealed = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Correct the contact that a sealed round's letters give."""
    from scholarship_audit.workflows.put_right import set_contact

    work = partial(set_contact, text, home=home, round_name=round_name, reason=reason, by=by)
    with refusing(language):
        with_consent(work, yes=yes, language=language)
