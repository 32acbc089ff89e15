"""`awards`, `decline`, `revoke` and `offer`: who holds an award today."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.consent import show_next, with_consent
from scholarship_audit.cli.console import refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    ByOption,
    FundOption,
    HomeOption,
    IdArgument,
    LanguageOption,
    LargerOption,
    LastSealed,
    ReasonOption,
    RoundOption,
    YesOption,
)
from scholarship_audit.cli.printing import paragraph, print_columns

if TYPE_CHECKING:
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.workflows.awards import TodaysList

app = typer.Typer()


@app.command()
def awards(
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it, as .csv or .xlsx.")] = None,
    by_fund: Annotated[bool, typer.Option("--by-fund", help="With many funds, a row per applicant and fund.")] = False,
    round_name: LastSealed = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Give today's winners and amounts: the list to pay from."""
    from scholarship_audit.policy.labels import labels_of
    from scholarship_audit.report.sentences.fund_log_words import in_breach, overdrawn
    from scholarship_audit.report.sentences.record_words import budget_sentences
    from scholarship_audit.workflows.awards import todays_file, todays_list

    with refusing(language):
        if out:
            found, _ = todays_file(out.suffix, home=home, round_name=round_name, to=out, by_fund=by_fund, by=by)
        else:
            found = todays_list(home=home, round_name=round_name)
    labels = labels_of(found.policy, language)
    say = labels.words.say
    paragraph(say("Awards of round {round} on {date:date}", round=found.round, date=found.date), bold=True)
    if not out and found.winners:
        _show_winners(found, labels, by_fund=by_fund)
    paragraph(" ".join(budget_sentences(found.budget, labels)))
    if found.awards:
        paragraph(
            labels.words.count(
                "They go to {n:count} applicant.", "They go to {n:count} applicants.", len(found.winners)
            )
        )
    for text in (*overdrawn(found.overdrawn, labels), *in_breach(found.in_breach, labels.words)):
        paragraph(text, "! ")
    if out:
        typer.echo(say("Today’s list: {path}", path=out))


def _show_winners(found: "TodaysList", labels: "Labels", *, by_fund: bool) -> None:
    from scholarship_audit.casework.explanation import named

    say = labels.words.say
    money = cache(labels.money)
    names = {row["id"]: named(row["id"], row["name"]) for row in found.winners}
    head = (say("Applicant"), say("Amount") if found.budget.spent is not None else "")
    if by_fund and found.awards:
        rows = [(names[award.applicant], money(award.amount), award.fund) for award in found.awards]
    else:
        rows = [
            (names[row["id"]], row["amount"] and money(row["amount"]), row.get("funds", "")) for row in found.winners
        ]
    print_columns([(*head, say("Fund") if found.awards else ""), *rows], right=(1,))


@app.command()
def decline(
    applicant: IdArgument,
    round_name: RoundOption = None,
    fund: FundOption = None,
    offer_to: Annotated[str | None, typer.Option(metavar="ID", help="Whom the committee chose, if it decides.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why it chose somebody other than an alternate.")] = "",
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Record that a winner or an alternate declined, and offer what is free to the next alternate."""
    from scholarship_audit.workflows.offers import decline

    work = partial(
        decline, applicant, home=home, round_name=round_name, fund=fund, offer_to=offer_to, reason=reason, by=by
    )
    with refusing(language):
        show_next(with_consent(work, yes=yes, language=language), language)


@app.command()
def revoke(
    applicant: IdArgument,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The applicant’s letter gives it.")],
    round_name: RoundOption = None,
    fund: FundOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Take back an award that rested on false values, and offer it to the next alternate."""
    from scholarship_audit.workflows.offers import revoke

    work = partial(revoke, applicant, home=home, round_name=round_name, fund=fund, reason=reason, by=by)
    with refusing(language):
        show_next(with_consent(work, yes=yes, language=language), language)


@app.command()
def offer(
    applicant: Annotated[str | None, typer.Argument(metavar="[ID]", help="To this applicant alone.")] = None,
    round_name: LastSealed = None,
    fund: FundOption = None,
    amount: Annotated[str | None, typer.Option(metavar="NUMBER", help="The committee’s, if it decides.")] = None,
    allow_larger: LargerOption = False,
    reason: ReasonOption = "",
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Offer whatever is free, past the end of the waiting list too."""
    from scholarship_audit.workflows.offers import offer

    work = partial(offer, applicant, home=home, round_name=round_name, fund=fund, reason=reason, by=by)
    with refusing(language):
        done = with_consent(partial(work, amount=amount, allow_larger=allow_larger), yes=yes, language=language)
    show_next(done, language)
