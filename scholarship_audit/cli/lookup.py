"""`explain` and `export`: looking an applicant up."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import ACT, refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    AddReviewOption,
    ByOption,
    HomeOption,
    IdArgument,
    JsonOption,
    LanguageOption,
    ReviewOption,
    RoundOption,
    SetOption,
    StrikeOption,
)
from scholarship_audit.cli.printing import paragraph, print_columns, print_json, printable
from scholarship_audit.cli.typed import corrections
from scholarship_audit.errors import refusal
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.casework.explanation import Explanation
    from scholarship_audit.report.sentences.fund_standing_words import FundPart

app = typer.Typer()


@app.command()
def explain(
    applicant: IdArgument,
    round_name: RoundOption = None,
    tried: SetOption = None,
    reviews: ReviewOption = None,
    struck: StrikeOption = None,
    added: AddReviewOption = None,
    pdf: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the letter to the applicant.")] = None,
    every_fund: Annotated[bool, typer.Option("--every-fund", help="Name each, where there are very many.")] = False,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say why an applicant won or did not, and try a corrected value."""
    from scholarship_audit.workflows.explain import explain, explanation_letter

    with refusing(language) as cautions:
        values = corrections(tried, reviews, struck, added)
        if pdf and values:
            raise refusal("letter_of_trial")
        found = explain(applicant, home=home, round_name=round_name, tried=values)
        if pdf:
            explanation_letter(applicant, home=home, round_name=found.round, to=pdf, language=language, by=by)
    if as_json:
        print_json(found.to_dict())
    else:
        words = Words(language or found.policy.language)
        show_explanation(found, words, every_fund=every_fund)
        if pdf:
            paragraph(words.say("Letter: {path}", path=pdf))
    if cautions:
        raise typer.Exit(ACT)


@app.command()
def export(
    applicant: IdArgument,
    round_name: RoundOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Instead of printing it. A PDF goes beside it.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Give everything held on one person, for an access request."""
    from scholarship_audit.report.sentences.record_words import export_sentences
    from scholarship_audit.workflows.export import export_applicant

    with refusing():
        found = export_applicant(applicant, home=home, round_name=round_name, to=out, by=by)
    words = Words(found.language)
    for sentence in export_sentences(found.scope, words):
        typer.echo(printable(sentence), err=not out or as_json)
    if out and not as_json:
        for path in found.paths:
            paragraph(words.say("Export: {path}", path=path))
        if found.request:
            command = f'scholarship-audit request close "{found.request.applicant}" --round "{found.request.round}"'
            typer.echo(printable(words.say("Once it is sent, record that: {command}", command=command)))
    else:
        sys.stdout.buffer.write(found.content)


def show_explanation(found: "Explanation", words: Words, *, every_fund: bool = False) -> None:
    """Print an applicant's decision, their points and what would have changed it."""
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.report.sentences.explanation_words import account

    say = words.say
    said = account(found, Labels(found.policy, words), every_fund=every_fund)
    paragraph(say("Application {id}, round {round}", id=found.decision.who, round=found.round))
    for caution in said.cautions:
        paragraph(caution, "! ")
    paragraph(said.headline, bold=True)
    if said.decision:
        paragraph(" ".join(said.decision))
    if said.rows:
        typer.echo()
        head = (say("Criterion"), say("Value"), say("How it counts"), say("Points"))
        rows = [(row.label, row.value, row.sum, row.points) for row in said.rows]
        print_columns([head, *rows, (say("Score"), "", "", said.score)], right=(1, 3))
    for part in said.funds:
        _show_funds(part)
    if not every_fund and any(part.rest for part in said.funds):
        paragraph(say("To name every fund, add {option}.", option="--every-fund"))
    for table in said.reviews:
        typer.echo()
        paragraph(table.title, bold=True)
        if table.lead:
            paragraph(table.lead)
        print_columns([table.head, *table.rows], right=(1, 2, 3))
        if table.working:
            paragraph(table.working)
    _after_a_gap(" ".join(said.standing))
    _after_a_gap(said.changes_lead)
    for change in said.changes:
        paragraph(change, "  • ")
    if said.changes and said.no_use:
        paragraph(said.no_use)
    _after_a_gap(" ".join(said.not_used))


def _after_a_gap(text: str) -> None:
    if text:
        typer.echo()
        paragraph(text)


def _show_funds(part: "FundPart") -> None:
    typer.echo()
    paragraph(part.title, bold=True)
    if part.lead:
        paragraph(part.lead)
    if part.rows:
        print_columns([part.head, *part.rows], right=part.numbers)
    for funds, why in part.reasons:
        paragraph(f"{funds}. {why}", "  • ")
    if part.rest:
        paragraph(part.rest)
