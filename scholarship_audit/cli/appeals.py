"""`appeal open`, `resolve`, `list` and `show`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scholarship_audit.cli.consent import show_next, with_consent
from scholarship_audit.cli.console import refusing
from scholarship_audit.cli.lookup import show_explanation
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    AddReviewOption,
    ByOption,
    EveryRound,
    HomeOption,
    IdArgument,
    JsonOption,
    LanguageOption,
    LargerOption,
    ReceivedOption,
    ReviewOption,
    RoundOption,
    SetOption,
    StrikeOption,
    YesOption,
)
from scholarship_audit.cli.printing import paragraph, print_columns, print_json
from scholarship_audit.cli.typed import corrections, day
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.workflows.appeals import Docket

app = typer.Typer()
appeal = typer.Typer(help="Open, resolve and list appeals.", no_args_is_help=True)
app.add_typer(appeal, name="appeal")
Observations = Annotated[str, typer.Option(metavar="TEXT", help="What the applicant has to say.")]


@appeal.command("open")
def open_(
    applicant: IdArgument,
    grounds: Annotated[str, typer.Option(metavar="TEXT", help="Why the applicant appeals.")],
    observations: Observations = "",
    claimed: SetOption = None,
    reviews: ReviewOption = None,
    struck: StrikeOption = None,
    added: AddReviewOption = None,
    received: ReceivedOption = None,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Record an appeal, and say when its answer is due."""
    from scholarship_audit.workflows.appeals import open_appeal

    with refusing(language):
        docket = open_appeal(
            applicant,
            home=home,
            round_name=round_name,
            grounds=grounds,
            observations=observations,
            claimed=corrections(claimed, reviews, struck, added),
            received=day(received),
            by=by,
        )
    _show_each(docket, language)


@appeal.command()
def resolve(
    applicant: IdArgument,
    outcome: Annotated[
        Literal["corrected", "upheld", "accommodation", "dismissed", "withdrawn"],
        typer.Option(help="corrected: accept the values, and let the rule say. upheld, accommodation: add an award."),
    ],
    by: Annotated[str, typer.Option("--by", "--reviewer", metavar="PERSON", help="Who reviewed the decision.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="The reviewer's reason.")] = "",
    observations: Observations = "",
    accepted: SetOption = None,
    reviews: ReviewOption = None,
    struck: StrikeOption = None,
    added: AddReviewOption = None,
    no_correction: Annotated[bool, typer.Option("--no-correction", help="Accept none of the claimed values.")] = False,
    fund: Annotated[
        str | None, typer.Option(metavar="NAME", help="Among many funds: the one that gives the award.")
    ] = None,
    amount: Annotated[str | None, typer.Option(metavar="NUMBER", help="Instead of the usual amount.")] = None,
    allow_larger: LargerOption = False,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Record the reviewer's decision. An upheld appeal adds an award, and takes none away."""
    from scholarship_audit.workflows.appeals import resolve_appeal

    with refusing(language):
        values = corrections(accepted, reviews, struck, added)
        work = partial(
            resolve_appeal,
            applicant,
            home=home,
            round_name=round_name,
            ruling=outcome,
            by=by,
            reason=reason,
            observations=observations,
            accepted=values if values or no_correction else None,
            fund=fund,
            amount=amount,
            allow_larger=allow_larger,
        )
        done = with_consent(work, yes=yes, language=language)
    typer.echo()
    show_explanation(done.explanation, Words(language or done.policy.language))
    show_next(done, language)


@appeal.command("list")
def list_(
    round_name: EveryRound = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """List appeals, overdue ones first."""
    from scholarship_audit.casework.explanation import named
    from scholarship_audit.report.sentences.record_words import appeal_state
    from scholarship_audit.workflows.appeals import list_appeals

    with refusing(language):
        docket = list_appeals(home=home, round_name=round_name)
    words = Words(language or docket.policy.language)
    say = words.say
    if as_json:
        _print_docket(docket)
    elif not docket.appeals:
        paragraph(say("There are no appeals."))
    else:
        head = (
            say("Round"),
            say("Appeal"),
            say("Applicant"),
            say("Received"),
            say("Due"),
            say("State"),
            say("Reviewer"),
        )
        rows = [
            (
                one.round,
                str(one.number),
                named(one.applicant or "—", one.name),
                str(one.received),
                str(one.due),
                appeal_state(one.outcome, one.days_left, words),
                one.reviewer or "",
            )
            for one in docket.appeals
        ]
        print_columns([head, *rows], right=(1,))


@appeal.command()
def show(
    applicant: IdArgument,
    restricted: Annotated[bool, typer.Option("--restricted", help="Read an accommodation. This is recorded.")] = False,
    round_name: RoundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an applicant's appeals, with their grounds and reasons."""
    from scholarship_audit.workflows.appeals import show_appeals

    with refusing(language):
        docket = show_appeals(applicant, home=home, round_name=round_name, restricted=restricted, by=by)
    if as_json:
        _print_docket(docket)
    else:
        _show_each(docket, language)


def _show_each(docket: "Docket", language: str | None) -> None:
    from scholarship_audit.policy.labels import labels_of
    from scholarship_audit.report.sentences.record_words import appeal_sentences

    labels = labels_of(docket.policy, language)
    if not docket.appeals:
        paragraph(labels.words.say("There are no appeals."))
    for one in docket.appeals:
        title, *details = appeal_sentences(one, labels)
        paragraph(title, bold=True)
        for detail in details:
            paragraph(detail, "  ")


def _print_docket(docket: "Docket") -> None:
    from scholarship_audit.serial import dumped

    print_json(list(map(dumped, docket.appeals)))
