"""A report's first page, in the terminal."""

from typing import TYPE_CHECKING

import typer

from scholarship_audit.cli.printing import paragraph

if TYPE_CHECKING:
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.report.sentences.summary import Summary


def show_summary(summary: "Summary", labels: "Labels") -> None:
    for block in summary.blocks:
        if block is summary and summary.before:
            typer.echo()
        paragraph(f"{labels.programme} · {block.subject}")
        paragraph(block.headline + ".", bold=True)
        for title, text in block.parts:
            typer.secho(f"\n{title}", bold=True)
            paragraph(text, "  ")
    if summary.steps:
        typer.secho("\n" + labels.words.say("What to do next"), bold=True)
    for number, step in enumerate(summary.steps, 1):
        paragraph(step, f"  {number}. ")
