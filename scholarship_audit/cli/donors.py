"""`donors`: a page for the donor of each fund."""

from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cli.console import progress_bar, refusing, words_for
from scholarship_audit.cli.options import DEFAULT_HOME, ByOption, HomeOption, LanguageOption, LastSealed
from scholarship_audit.cli.printing import paragraph

app = typer.Typer()


@app.command()
def donors(
    fund: Annotated[str | None, typer.Argument(help="Without one, a ZIP with a page for each.")] = None,
    names: Annotated[
        bool, typer.Option("--names", help="All have agreed: name them, where a name reveals nothing private.")
    ] = False,
    agreed: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Has agreed to be named, whatever it reveals. Repeat it.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of the round's folder.")] = None,
    round_name: LastSealed = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Among many funds: tell each donor what their fund gives today, and nothing of those refused."""
    from scholarship_audit.workflows.donors import donor_pages

    with refusing(language), progress_bar(words_for(home, language).language) as progress:
        made = donor_pages(
            fund,
            home=home,
            round_name=round_name,
            names=names,
            agreed=agreed or (),
            to=out,
            language=language,
            by=by,
            progress=progress,
        )
    words = made.labels.words
    typer.echo(
        words.count(
            "{n:count} donor’s page: {path}", "{n:count} donors’ pages: {path}", len(made.pages), path=made.path
        )
    )
    named = sum(len(page.named) for page in made.pages)
    awards = sum(page.awards for page in made.pages)
    paragraph(
        words.say("Awards whose recipient is named: {named:count} of {awards:count}.", named=named, awards=awards)
    )
    if made.withheld:
        paragraph(
            words.count(
                "In {n:count} fund, {fund}, a name would reveal need, a group or a private figure, and was left out.",
                "In {n:count} funds, such as {fund}, names would reveal need, a group or a private figure, and were "
                "left out.",
                len(made.withheld),
                fund=made.withheld[0],
            )
        )
        paragraph(words.say("Give --agreed ID for each recipient who accepts that."))
