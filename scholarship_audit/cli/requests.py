"""`request open`, `close` and `list`: keeping access requests' deadlines."""

from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    ByOption,
    EveryRound,
    HomeOption,
    IdArgument,
    JsonOption,
    LanguageOption,
    ReceivedOption,
    RoundOption,
)
from scholarship_audit.cli.printing import paragraph, print_columns, print_json
from scholarship_audit.cli.typed import day
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.workflows.requests import Requests

app = typer.Typer()
request = typer.Typer(help="Keep track of access requests, which export answers.", no_args_is_help=True)
app.add_typer(request, name="request")


@request.command("open")
def open_(
    applicant: IdArgument,
    received: ReceivedOption = None,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Record that an applicant asked for their data, and say when the answer is due."""
    from scholarship_audit.workflows.requests import open_request

    with refusing(language):
        _show(open_request(applicant, home=home, round_name=round_name, received=day(received), by=by), language)


@request.command()
def close(
    applicant: IdArgument,
    sent: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When it was sent, if not today.")] = None,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Record that the answer was sent."""
    from scholarship_audit.workflows.requests import close_request

    with refusing(language):
        _show(close_request(applicant, home=home, round_name=round_name, sent=day(sent), by=by), language)


@request.command("list")
def list_(
    round_name: EveryRound = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """List access requests, with what is due first."""
    from scholarship_audit.serial import dumped
    from scholarship_audit.workflows.requests import list_requests

    with refusing(language):
        found = list_requests(home=home, round_name=round_name)
    if as_json:
        print_json(list(map(dumped, found.requests)))
    else:
        _show(found, language)


def _show(found: "Requests", language: str | None) -> None:
    from scholarship_audit.casework.explanation import named
    from scholarship_audit.report.sentences.record_words import request_state

    words = Words(language or found.policy.language)
    say = words.say
    if not found.requests:
        paragraph(say("There are no access requests."))
        return
    head = (say("Round"), say("Applicant"), say("Received"), say("Due"), say("State"))
    rows = [
        (one.round, named(one.applicant or "—", one.name), str(one.received), str(one.due), request_state(one, words))
        for one in found.requests
    ]
    print_columns([head, *rows])
