"""`stress`: how far the audit itself can be trusted."""

from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cli.console import progress_bar, refusing
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    HistoryConflictsOption,
    HistoryScoresOption,
    JsonOption,
    LanguageOption,
    RecordOption,
)
from scholarship_audit.cli.printing import paragraph, print_json
from scholarship_audit.cli.summary import show_summary

app = typer.Typer()


@app.command()
def stress(
    history: Annotated[
        list[Path] | None, typer.Argument(help="Past decisions: one file, or one per year. Default: synthetic data.")
    ] = None,
    policy: Annotated[Path | None, typer.Option(metavar="FILE", help="The programme's policy.")] = None,
    scores: HistoryScoresOption = None,
    conflicts: HistoryConflictsOption = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="The group to follow, as NAME or COLUMN=NAME.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the report.")] = Path("stress"),
    home: RecordOption = None,
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test the audit itself: planted biases, misrecorded groups and the feedback loop."""
    with refusing(language):
        from scholarship_audit.policy.load import load_policy

        settings = None if policy is None else load_policy(policy)
    spoken = language or (settings.language if settings else "en")
    with refusing(spoken), progress_bar(spoken) as progress:
        from scholarship_audit.policy.labels import labels_of
        from scholarship_audit.report.sentences.check_words import guard_notes
        from scholarship_audit.report.sentences.stress_words import StressText
        from scholarship_audit.workflows import stress as workflow
        from scholarship_audit.workflows.audit import before_audit

        past = before_audit(settings, home or DEFAULT_HOME, named=home is not None) if settings else None
        workflow.check_stress_folder(out)
        results = workflow.stress(
            history or None,
            settings,
            scores=scores or None,
            conflicts=conflicts,
            group=group,
            language=spoken,
            past=past,
            progress=progress,
        )
        workflow.save_stress(results, out, progress)
    if as_json:
        print_json(results)
        return
    labels = labels_of(results.policy)
    show_summary(StressText(results, labels).summary(), labels)
    for note in guard_notes(results.guard, labels.words):
        paragraph(note)
    typer.echo("\n" + labels.words.say("Report: {path}", path=out / workflow.REPORT))
