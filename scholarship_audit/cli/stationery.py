"""`stationery`: the office's letterhead, signature and wording."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cli.consent import with_consent
from scholarship_audit.cli.console import ACT, refusing, words_for
from scholarship_audit.cli.options import DEFAULT_HOME, ByOption, HomeOption, LanguageOption, LatestRound, YesOption
from scholarship_audit.cli.printing import paragraph
from scholarship_audit.errors import refusal

app = typer.Typer()


@app.command()
def stationery(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="A TOML file, as --save writes one.")] = None,
    preview: Annotated[
        Path | None, typer.Option(metavar="PDF", help="Write a specimen of each letter, and record nothing.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the present texts to a file to edit.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Go back to the plain letters.")] = False,
    round_name: LatestRound = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Give the letters the office's own letterhead, signature and wording."""
    from scholarship_audit.setup.stationery import TypedStationery
    from scholarship_audit.setup.stationery_file import read_stationery, stationery_text
    from scholarship_audit.workflows.reports import deliver
    from scholarship_audit.workflows.stationery import set_stationery, specimens, stationery_of

    words = words_for(home, language)
    with refusing(words.language) as cautions:
        if sum(map(bool, (file or preview, save, remove))) != 1:
            raise refusal("stationery_alone")
        typed = read_stationery(file) if file else None
        present = stationery_of(home=home, round_name=round_name)
        paragraph(words.say("Round {name}", name=present.round))
        if save:
            if save.exists():
                raise refusal("file_exists", file=str(save))
            save.write_text(stationery_text(present.stationery, words), "utf-8")
            command = f'scholarship-audit stationery "{save}" --preview specimens.pdf'
            typer.echo(words.say("Edit {path}, then see the letters: {command}", path=save, command=command))
        elif preview:
            deliver(home, specimens(typed, home=home, round_name=round_name, language=language), preview)
            paragraph(words.say("The specimens are in {path}. Nothing was recorded.", path=preview))
        else:
            typed = typed or TypedStationery(picture=False, signature=False, asks_acceptance=False)
            work = partial(set_stationery, typed, home=home, round_name=round_name, by=by)
            with_consent(work, yes=yes, language=language)
    if cautions:
        raise typer.Exit(ACT)
