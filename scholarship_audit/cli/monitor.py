"""`monitor` and `review`: whether the rounds still look as they should."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import ACT, refusing
from scholarship_audit.cli.options import DEFAULT_HOME, ByOption, HomeOption, JsonOption, LanguageOption, LatestRound
from scholarship_audit.cli.printing import paragraph, print_columns, print_json
from scholarship_audit.wording.words import Words, message

if TYPE_CHECKING:
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.results.checks import Check
    from scholarship_audit.workflows.monitor import Overview
    from scholarship_audit.workflows.review import Imported

app = typer.Typer()
review = typer.Typer(help="Have a sample of files read blind, to check the awards.", no_args_is_help=True)
app.add_typer(review, name="review")

_ROUNDS_SHOWN = 5


@app.command()
def monitor(
    home: HomeOption = DEFAULT_HOME,
    pdf: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report with trend charts.")] = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the rounds' checks side by side. Exits with 3 if one on the latest round says act."""
    from scholarship_audit.workflows.monitor import monitor_programme, monitor_report
    from scholarship_audit.workflows.reports import deliver

    with refusing(language):
        overview = monitor_programme(home, language=language)
        written = pdf and deliver(home, monitor_report(overview), pdf)
    if as_json:
        print_json(overview.to_dict())
    else:
        _show(overview)
        if written:
            print()
            paragraph(overview.labels.words.say("The report is in {file}.", file=written))
    if overview.needs_action:
        raise typer.Exit(ACT)


@review.command()
def sample(
    round_name: LatestRound = None,
    size: Annotated[int, typer.Option(metavar="N", help="How many files to read.")] = 120,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Instead of the round's folder.")] = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Draw the files into a workbook that shows merit columns alone, under codes."""
    from scholarship_audit.workflows.review import sample_review

    with refusing(language):
        drawn = sample_review(home, round_name, size=size, out=out, by=by, language=language)
    words = Words(drawn.language)
    paragraph(words.say("{files:count} of the {applicants:count} files of {round} are in {path}.", **vars(drawn)))
    paragraph(words.say("Give a copy to each reader, who should not have seen the award list or the weights."))
    paragraph(words.say("Next: {command}", command="scholarship-audit review import FILE..."))


@review.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Every reader's workbook, together.")],
    round_name: Annotated[str | None, typer.Option("--round", metavar="NAME", help="The codes tell it.")] = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take the filled-in workbooks back, and compare the awards with the readers' answers."""
    from scholarship_audit.workflows.review import import_review

    with refusing(language):
        imported = import_review(home, files, round_name, by=by, language=language)
    if as_json:
        print_json(imported.review, round=imported.round)
    else:
        _show_review(imported)
    if any(check.status == "act" for check in imported.review.checks):
        raise typer.Exit(ACT)


def _show_review(imported: "Imported") -> None:
    from scholarship_audit.report.sentences.blind_review_words import heading, verdict

    found = imported.review
    words = imported.labels.words
    text = message("Blind review of {round}. Files answered: {files:count} of {drawn:count}. Readers: {readers:count}.")
    paragraph(words.say(text, round=imported.round, files=found.files, drawn=found.drawn, readers=found.readers))
    if found.imports > 1:
        paragraph(words.say("This replaces the answers imported before."))
    paragraph(heading(found, words) + ".", bold=True)
    paragraph(" ".join(verdict(found, imported.labels)))
    for check in found.checks:
        _print_check(check, imported.labels)
    titles = {False: message("Disputed, and not awarded: {ids}"), True: message("Disputed, and awarded: {ids}")}
    for awarded, title in titles.items():
        if ids := [one.id for one in imported.disputes if one.awarded == awarded]:
            paragraph(words.say(title, ids=", ".join(ids)))


def _show(overview: "Overview") -> None:
    from scholarship_audit.report.sentences.check_words import NAMES
    from scholarship_audit.report.sentences.duty_words import before_purge
    from scholarship_audit.report.sentences.monitoring import award_counts, topics
    from scholarship_audit.report.sentences.record_words import since_the_seal
    from scholarship_audit.wording.words import UNDEFINED

    labels = overview.labels
    words = labels.words
    rounds = overview.rounds[-_ROUNDS_SHOWN:]
    found = [{topic.check: topic for topic in topics(one.checks, labels)} for one in rounds]
    rows = [
        ("", *(one.round for one in rounds)),
        ("", *(words.say("Sealed") if one.seal else words.say("Draft") for one in rounds)),
        (words.say("In the competition"), *(words.number(one.eligible, "count") for one in rounds)),
    ]
    for title, counts in award_counts(rounds, words):
        rows.append((title, *(words.number(n, "count") for n in counts)))
    for name, title in NAMES.items():
        if any(name in own for own in found):
            rows.append((words.say(title), *(own[name].status_name if name in own else UNDEFINED for own in found)))
    print_columns(rows)
    if len(overview.rounds) > len(rounds):
        paragraph(words.say("Earlier rounds are in --pdf and --json."))
    for one in (one for one in rounds if one.budget.has_changed):
        paragraph(words.say("{where}: {what}", where=one.round, what=" ".join(since_the_seal(one, labels))))
    for topic in (topic for status in ("act", "watch") for topic in found[-1].values() if topic.status == status):
        print()
        paragraph(f"{rounds[-1].round} · {topic.name}", bold=True)
        for check in topic.shown:
            _print_check(check, labels)
        paragraph(words.say("{owner}: {action}", owner=topic.owner, action=topic.action), "  ")
    for one in overview.rounds:
        if one.kept_too_long:
            text = message(
                "The personal data of {round} has been due for destruction since {purge_due:date}. Purge it."
            )
            print()
            paragraph(" ".join([words.say(text, round=one.round, purge_due=one.purge_due), *before_purge(labels)]))


def _print_check(check: "Check", labels: "Labels") -> None:
    from scholarship_audit.report.sentences.check_figures import figures
    from scholarship_audit.report.sentences.check_words import describe, status_name

    words = labels.words
    paragraph(f"[{status_name(check, words)}] {describe(check, labels)}", "  ")
    if (found := figures(check, labels)).interval:
        paragraph(words.say("{value}; 95% interval {interval}. Accepted: {accepted}.", **vars(found)), "    ")
