"""`report` and `attest`: what the programme can show of itself."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cli.console import (
    DEFAULT_HOME,
    HomeOption,
    JsonOption,
    LanguageOption,
    print_json,
    progress_bar,
    refusing,
)
from scholarship_audit.cli.typed import LatestRound, paragraph
from scholarship_audit.wording.words import Words, message

app = typer.Typer()
ComingPolicy = Annotated[
    Path | None, typer.Option("--policy", metavar="FILE", help="For the duties of a round to come.")
]


class Kind(StrEnum):
    full = "full"
    brief = "brief"
    compliance = "compliance"
    public = "public"


@app.command()
def report(
    kind: Annotated[
        Kind, typer.Argument(help="The confidential report, the board’s brief, the duties, or a summary to publish.")
    ] = Kind.full,
    round_name: LatestRound = None,
    out: Annotated[
        Path | None, typer.Option("--out", "--pdf", metavar="FILE", help="Instead of the round's folder.")
    ] = None,
    policy: ComingPolicy = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
) -> None:
    """Make a report from the record as it stands today. A round's own files are never written over."""
    from scholarship_audit.workflows.browse import language_of
    from scholarship_audit.workflows.reports import deliver, make_report

    with refusing(language):
        with progress_bar(language or language_of(home)) as progress:
            progress(message("Writing the report"), 0, 1)
            made = make_report(home, kind.value, round_name, language=language and language.value, policy=policy)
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
    from scholarship_audit.report.sentences import duty_words
    from scholarship_audit.workflows import compliance
    from scholarship_audit.workflows.browse import language_of

    if duty is not None:
        with refusing(language):
            event = compliance.attest(home, duty, by=by, note=note, withdraw=withdraw)
            words = Words(language or language_of(home))
        if as_json:
            print_json(event.event, by=event.by, at=event.stamp)
            return
        text = message("Withdrawn by {by}: {duty}.") if withdraw else message("Attested by {by}: {duty}.")
        paragraph(words.say(text, by=event.by, duty=words.say(duty_words.TITLES[event.event.duty])))
        return
    if by or note or withdraw:
        raise typer.BadParameter("name the duty to attest; without any option, attest lists them", param_hint="DUTY")
    with refusing(language):
        found = compliance.compliance(home, round_name, policy=policy, language=language and language.value)
    if as_json:
        from scholarship_audit.serial import dumped

        print_json({"round": found.round and found.round.name, "duties": list(map(dumped, found.duties))})
        return
    words = found.labels.words
    if found.round:
        paragraph(words.say("Round {name}", name=found.round.name))
    for one in found.duties:
        paragraph(f"[{duty_words.state(one, words)}] {duty_words.title(one, words)}")
        paragraph(duty_words.in_terminal(one, found.labels), "    ")
