"""Showing what a command will do, asking, and saying what it did."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import typer

from scholarship_audit.cli.console import BAD_INPUT
from scholarship_audit.cli.printing import paragraph, printable
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.casework.consequence import Consequence

Done = TypeVar("Done", bound="Consequence")


def can_ask(yes: bool) -> bool:
    """Whether somebody is there to answer. A script is never kept waiting."""
    return not yes and sys.stdin.isatty() and sys.stdout.isatty()


def with_consent(work: Callable[..., Done], *, yes: bool, language: str | None) -> Done:
    """Call a workflow that takes a `consent`. In a terminal, first show what it would do, and ask."""
    from scholarship_audit.casework.consequence import GIVEN, PREVIEW, Consent

    if not can_ask(yes):
        done = work(consent=GIVEN)
        _show(done, Words(language or done.policy.language))
        return done
    shown = work(consent=PREVIEW)
    words = Words(language or shown.policy.language)
    _show(shown, words)
    if not agrees(words.say("Record this?"), words):
        typer.echo(words.say("Nothing was recorded."), err=True)
        raise typer.Exit(BAD_INPUT)
    done = work(consent=Consent(digest=shown.digest))
    paragraph(words.say("It is recorded."), bold=True)
    return done


def agrees(question: str, words: Words) -> bool:
    """Ask until the answer is yes or no, in either language. There is no default."""
    from scholarship_audit.tables.numbers import NO, YES

    asked = printable(words.say("{question} (yes/no)", question=question))
    while (answer := typer.prompt(asked).strip().lower()) not in YES | NO:
        pass
    return answer in YES


def show_next(done: "Consequence", language: str | None) -> None:
    """Name the command that writes the letters, if what was done calls for any."""
    if any(shift.need_letter for shift in done.shifts):
        command = f'scholarship-audit notices --round "{done.round}"'
        typer.echo(Words(language or done.policy.language).say("Next: {command}", command=command))


def _show(found: "Consequence", words: Words) -> None:
    from scholarship_audit.policy.labels import Labels
    from scholarship_audit.report.sentences.log_words import effects

    said = effects(found, Labels(found.policy, words))
    for text in said.done:
        paragraph(text, bold=not said.moved)
    for text in said.moved:
        paragraph(text, "  • ", bold=True)
    for text in filter(None, (*said.notes, said.totals, *said.letters)):
        paragraph(text)
