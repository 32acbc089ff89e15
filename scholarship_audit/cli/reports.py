"""`report` and `attest`: what the programme can show of itself."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from scholarship_audit.cli.console import progress_bar, refusing, words_for
from scholarship_audit.cli.options import DEFAULT_HOME, HomeOption, JsonOption, LanguageOption, LatestRound
from scholarship_audit.cli.printing import paragraph, print_json
from scholarship_audit.wording.words import Words, message

app = typer.Typer()
ComingPolicy = Annotated[
    Path | None, typer.Option("--policy", metavar="FILE", help="For the duties of a round to come.")
]


@app.command()
def report(
    kind: Annotated[
        Literal["full", "brief", "compliance", "public"],
        typer.Argument(help="The confidential report, the board’s brief, the duties, or a summary to publish."),
    ] = "full",
    round_name: LatestRound = None,
    out: Annotated[
        Path | None, typer.Option("--out", "--pdf", metavar="FILE", help="Instead of the round's folder.")
    ] = None,
    policy: ComingPolicy = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
) -> None:
    """Make a report from the record as it stands today. A round's own files are never written over."""
    from scholarship_audit.workflows.reports import deliver, make_report

    with refusing(language):
        with progress_bar(words_for(home, language).language) as progress:
            progress(message("Writing the report"), 0, 1)
            made = make_report(home, kind, round_name, language=language, policy=policy)
        path = deliver(home, made, out)
    paragraph(Words(made.language).say("The report is in {file}.", file=path))


@app.command()
def attest(
    duty: Annotated[str | None, typer.Argument(help="Without one, the checklist is shown.")] = None,
    by: Annotated[str, typer.Option(metavar="PERSON", help="Who vouches for it.")] = "",
    note: Annotated[str, typer.Option(metavar="TEXT", help="What was done and where it is filed. Kept for good.")] = "",
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take an attestation back.")] = False,
    round_name: LatestRound = None,
    policy: ComingPolicy = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record that a duty met outside this program has been met, or list the duties. Works before the first round."""
    if duty is None:
        if by or note or withdraw:
            raise typer.BadParameter(
                "name the duty to attest; without any option, attest lists them", param_hint="DUTY"
            )
        _list_duties(home, round_name, policy, language, as_json=as_json)
        return
    from scholarship_audit.report.sentences.duty_words import TITLES
    from scholarship_audit.workflows.compliance import attest

    with refusing(language):
        entry = attest(home, duty, by=by, note=note, withdraw=withdraw)
    if as_json:
        print_json(entry.event, by=entry.by, at=entry.stamp)
        return
    words = words_for(home, language)
    text = message("Withdrawn by {by}: {duty}.") if withdraw else message("Attested by {by}: {duty}.")
    paragraph(words.say(text, by=entry.by, duty=words.say(TITLES[entry.event.duty])))


def _list_duties(
    home: Path, round_name: str | None, policy: Path | None, language: str | None, *, as_json: bool
) -> None:
    from scholarship_audit.report.sentences import duty_words
    from scholarship_audit.serial import dumped
    from scholarship_audit.workflows.compliance import compliance

    with refusing(language):
        found = compliance(home, round_name, policy=policy, language=language)
    if as_json:
        print_json({"round": found.round and found.round.name, "duties": list(map(dumped, found.duties))})
        return
    words = found.labels.words
    if found.round:
        paragraph(words.say("Round {name}", name=found.round.name))
    for one in found.duties:
        paragraph(f"[{duty_words.state(one, words)}] {duty_words.title(one, words)}")
        paragraph(duty_words.in_terminal(one, found.labels), "    ")
