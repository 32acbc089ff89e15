"""`finalize`, `verify`, `backup`, `restore` and `purge`: the commands that keep the record."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit import clock
from scholarship_audit.cli.console import ACT, BAD_INPUT, progress_bar, refusing, words_for
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    ByOption,
    HomeOption,
    JsonOption,
    LanguageOption,
    NamedRound,
    YesOption,
)
from scholarship_audit.cli.printing import paragraph, print_json

app = typer.Typer()


@app.command()
def finalize(
    round_name: NamedRound,
    by: Annotated[str, typer.Option(metavar="PERSON", help="Who seals it, for the committee.")],
    adopt_weights: Annotated[
        bool, typer.Option("--adopt-weights", help="The committee adopts learned weights.")
    ] = False,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why to seal despite a check at act. It is printed.")
    ] = "",
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Seal a draft round. It can never be changed afterwards."""
    words = words_for(home)
    with refusing(words.language), progress_bar(words.language) as progress:
        from scholarship_audit.report.sentences.record_words import sealed_by
        from scholarship_audit.workflows.finalize import finalize

        seal = finalize(round_name, home=home, by=by, reason=reason, adopt_weights=adopt_weights, progress=progress)
    paragraph(sealed_by(seal.round, seal.by, seal.awarded, words), bold=True)
    typer.echo(words.say("Seal: {hash}", hash=seal.hash))
    typer.echo(words.say("Report: {path}", path=seal.report))
    paragraph(words.say("The report prints the seal. File a copy of it away from the record, and make a backup."))
    typer.echo(words.say("Next: {command}", command=f'scholarship-audit notices --round "{seal.round}"'))


@app.command()
def verify(
    seal: Annotated[str | None, typer.Option(metavar="HASH", help="The seal printed in a filed report.")] = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make every decision again, and check the record and its files."""
    from scholarship_audit.report.sentences.record_words import verified_sentences
    from scholarship_audit.workflows.verify import verify

    words = words_for(home, language)
    with refusing(words.language), progress_bar(words.language) as progress:
        found = verify(home=home, seal=seal, progress=progress)
    if as_json:
        print_json(found, whole=not found.faults)
    else:
        from scholarship_audit.wording.problems import describe

        *details, verdict = verified_sentences(found, words)
        for detail in details:
            paragraph(detail)
        paragraph(verdict, bold=True)
        for fault in found.faults:
            paragraph(describe(fault, words.language), "  • ")
    if found.faults:
        raise typer.Exit(ACT)


@app.command()
def backup(
    to: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, or a folder, best on another disk.")],
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
) -> None:
    """Copy the record, with every round's report and lists, into one file."""
    from scholarship_audit.workflows.backup import backup

    words = words_for(home)
    with refusing(words.language):
        path = backup(to, home=home, by=by)
    typer.echo(words.say("Backup: {path}", path=path))
    paragraph(words.say("It holds personal data and is not encrypted. A purge does not reach it."))


@app.command()
def restore(
    source: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A backup.")] = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
) -> None:
    """Make a programme's folder from a backup; or, without one, put back lost or altered round files."""
    from scholarship_audit.workflows.backup import restore

    with refusing(words_for(home).language):
        done = restore(source, home=home, by=by)
    words = words_for(home)
    if source:
        paragraph(
            words.say("The record is restored in {path}. What was done after the backup is not in it.", path=home)
        )
    elif not done.files:
        paragraph(words.say("Every round’s files are in place."))
    for name in done.files:
        typer.echo(words.say("Put back: {path}", path=home / name))
    for name in done.shortened:
        typer.echo(words.say("Rows that may belong to a purged round were removed from {path}", path=home / name))
    for name in done.set_aside:
        typer.echo(words.say("The altered file is kept as {path}", path=home / name))


@app.command()
def purge(
    round_name: NamedRound,
    by: Annotated[str, typer.Option(metavar="PERSON", help="Who destroys the data.")],
    yes: YesOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Destroy a round's personal data for good, and keep its totals."""
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.report.sentences.duty_words import before_purge
    from scholarship_audit.report.sentences.record_words import places_to_note, purge_account
    from scholarship_audit.workflows.purge import check_purge, purge

    words = words_for(home)
    with refusing(words.language):
        for caution in before_purge(Labels(check_purge(round_name, home=home), words)):
            paragraph(caution, "! ")
        question = words.say("This computer’s date is {date:date}.", date=clock.today()) + " "
        question += words.say("This cannot be undone. To go on, type the round’s name")
        if not yes and sys.stdin.isatty() and typer.prompt(question, err=True).strip() != round_name:
            typer.echo(words.say("Nothing was destroyed."), err=True)
            raise typer.Exit(BAD_INPUT)
        done = purge(round_name, home=home, by=by)
    said = purge_account(done.facts, words)
    for title, items in (
        (words.say("What was destroyed"), said.destroyed),
        (words.say("Out of this program’s reach: to be destroyed separately"), said.out_of_reach),
    ):
        paragraph(title, bold=True)
        for item in items:
            paragraph(item, "  • ")
    for sentence in places_to_note(done.facts, words):
        paragraph(sentence, bold=True)
    typer.echo(words.say("Certificate: {path}", path=done.certificate))
