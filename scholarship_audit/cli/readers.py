"""`readers`: the audit of the readers' scores."""

from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cli.options import ConflictsOption, JsonOption, LanguageOption, PolicyOption
from scholarship_audit.cli.printing import print_json
from scholarship_audit.cli.round import at_work, policy_in
from scholarship_audit.cli.summary import show_summary

app = typer.Typer()


@app.command()
def readers(
    scores: Annotated[Path, typer.Argument(help="The scores: a row per review, or a column per reader.")],
    policy: PolicyOption,
    applicants: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The applicants, for their groups and other criteria.")
    ] = None,
    conflicts: ConflictsOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the report.")] = Path("readers"),
    language: LanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Audit the readers' scores, before the committee meets."""
    settings = policy_in(policy, language)
    with at_work(settings.language, in_parallel=False) as progress:
        from scholarship_audit.workflows.readers import write_readers

        results = write_readers(scores, settings, out, progress, applicants=applicants, conflicts=conflicts).document
    if as_json:
        print_json(results)
        return

    from scholarship_audit.policy.labels import labels_of
    from scholarship_audit.report.sentences.reader_summary import summarise_readers
    from scholarship_audit.report.workbooks.readers import READERS

    labels = labels_of(results.policy)
    show_summary(summarise_readers(results, labels), labels)
    typer.echo("\n" + labels.words.say("Report: {path}", path=out / "report.pdf"))
    typer.echo(labels.words.say("Readers’ names and the lists of files: {path}", path=out / READERS))
