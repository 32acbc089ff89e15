"""`demo`, `audit` and `run`: from the files to a report."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import ACT, progress_bar, refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    AwardsOption,
    ByOption,
    ConflictsOption,
    FundsOption,
    HistoryConflictsOption,
    HistoryOption,
    HistoryScoresOption,
    HomeOption,
    JsonOption,
    Language,
    LanguageOption,
    PolicyOption,
    RecordOption,
    ScoresOption,
)
from scholarship_audit.cli.printing import print_json
from scholarship_audit.cli.summary import show_summary
from scholarship_audit.progress import Progress

if TYPE_CHECKING:
    from scholarship_audit.policy.model import Policy
    from scholarship_audit.results.document import Document

app = typer.Typer()


@app.command()
def demo(home: HomeOption = DEFAULT_HOME, language: LanguageOption = None) -> None:
    """Run a whole round on the bundled synthetic data."""
    spoken = language or "en"
    with at_work(spoken, in_parallel=True) as progress:
        from scholarship_audit.workflows.demo import run_demo

        results = run_demo(home, spoken, progress).document
    _show(results, home / results.round, as_json=False)


@app.command()
def audit(
    history: Annotated[list[Path], typer.Argument(help="Past decisions: one file, or one per year.")],
    policy: PolicyOption,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the report.")] = Path("audit"),
    scores: HistoryScoresOption = None,
    conflicts: HistoryConflictsOption = None,
    funds: FundsOption = None,
    awards: AwardsOption = None,
    home: RecordOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Audit past decisions, and write the report."""
    settings = policy_in(policy, language)
    with at_work(settings.language, in_parallel=True) as progress:
        from scholarship_audit.intake.read import Attached
        from scholarship_audit.workflows.audit import before_audit, write_audit

        past = before_audit(settings, home or DEFAULT_HOME, named=home is not None)
        attached = Attached(history_scores=scores or None, history_conflicts=conflicts, funds=funds, awards=awards)
        results = write_audit(history, settings, attached, out, past=past, progress=progress)
    _show(results.document, out, as_json)


@app.command()
def run(
    applicants: Annotated[Path, typer.Argument(help="This round's applicants.")],
    policy: PolicyOption,
    round_name: Annotated[str, typer.Option("--round", metavar="NAME", help="The round's name, such as 2027.")],
    history: HistoryOption = None,
    scores: ScoresOption = None,
    conflicts: ConflictsOption = None,
    funds: FundsOption = None,
    awards: AwardsOption = None,
    history_scores: HistoryScoresOption = None,
    history_conflicts: HistoryConflictsOption = None,
    home: HomeOption = DEFAULT_HOME,
    by: ByOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Decide a round, as a draft: the award list, the checks and the report."""
    settings = policy_in(policy, language)
    with at_work(settings.language, in_parallel=bool(history)) as progress:
        from scholarship_audit.intake.read import Attached
        from scholarship_audit.workflows.round import run_round

        attached = Attached(
            scores=scores,
            conflicts=conflicts,
            history_scores=history_scores or None,
            history_conflicts=history_conflicts,
            funds=funds,
            awards=awards,
        )
        results = run_round(
            applicants,
            history=history or None,
            attached=attached,
            policy=settings,
            round_name=round_name,
            home=home,
            by=by,
            progress=progress,
        ).document
    _show(results, home / results.round, as_json)


@contextmanager
def at_work(language: str, *, in_parallel: bool) -> Iterator[Progress]:
    """Surround a long workflow. Workers start before it is imported, so that their imports overlap with its own."""
    from scholarship_audit.parallel import dedicate_process, workers

    dedicate_process()
    with workers(in_parallel), refusing(language), progress_bar(language) as progress:
        yield progress


def policy_in(path: Path, language: Language | None) -> "Policy":
    """Load a policy, to be spoken in `language` if one is given."""
    from scholarship_audit.policy.load import load_policy

    with refusing(language):
        policy = load_policy(path)
    return policy.model_copy(update={"language": language}) if language else policy


def _show(results: "Document", folder: Path, as_json: bool) -> None:
    if as_json:
        print_json(results)
    else:
        _show_summary(results, folder)
    if any(check.status == "act" for check in results.monitoring):
        raise typer.Exit(ACT)


def _show_summary(results: "Document", folder: Path) -> None:
    from scholarship_audit.policy.labels import labels_of
    from scholarship_audit.report.sentences.summary import summarise

    labels = labels_of(results.policy)
    say = labels.words.say
    show_summary(summarise(results, labels), labels)
    typer.echo("\n" + say("Brief for the board: {path}", path=folder / "brief.pdf"))
    typer.echo(say("Report: {path}", path=folder / "report.pdf"))
    if results.allocation:
        typer.echo(say("Award list: {path}", path=folder / "awards.xlsx"))
    if results.readers:
        typer.echo(say("Readers’ names and the lists of files: {path}", path=folder / "readers.xlsx"))
