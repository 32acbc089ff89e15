"""What surrounds every command: its language, its progress on standard error, and refusals as exit codes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from scholarship_audit.cautions import Caution, listen
from scholarship_audit.errors import InputError, UnfinishedError, system_problem
from scholarship_audit.problems import Problem
from scholarship_audit.progress import Progress
from scholarship_audit.wording.words import Words

BAD_INPUT = 2
ACT = 3


def words_for(home: Path, language: str | None = None) -> Words:
    """The language asked for, or else the programme's."""
    from scholarship_audit.workflows.browse import language_of

    return Words(language or language_of(home))


@contextmanager
def refusing(language: str | None = None) -> Iterator[list[Caution]]:
    """Show bad input, or a file that the system will not read or write, in words, and exit with 2.

    Work that succeeds has its cautions shown, and they are left in the list that this yields.
    """
    cautions = listen()
    try:
        yield cautions
    except InputError as error:
        _refuse(error.problems, language or error.language or "en")
    except UnfinishedError as error:
        from scholarship_audit.wording.problems import describe

        print(describe(error.problem, language or "en"), file=sys.stderr)
        raise typer.Exit(ACT) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        _refuse((system_problem(error),), language or "en")
    if cautions:
        from scholarship_audit.wording.problems import describe

        for text in dict.fromkeys(describe(one.problem, language or one.language) for one in cautions):
            print(f"! {text}", file=sys.stderr)


def _refuse(problems: tuple[Problem, ...], language: str) -> None:
    from scholarship_audit.wording.problems import describe

    for problem in problems:
        print(describe(problem, language), file=sys.stderr)
    ending = Words(language).count(
        "{n:count} problem. Nothing was written.", "{n:count} problems. Nothing was written.", len(problems)
    )
    print(ending, file=sys.stderr)
    raise typer.Exit(BAD_INPUT)


@contextmanager
def progress_bar(language: str) -> Iterator[Progress]:
    """A workflow's `progress` callback: a bar in a terminal, and a line per stage in a log."""
    words = Words(language)
    if not sys.stderr.isatty():
        shown = set()

        def line(stage: str, done: int, total: int) -> None:
            if stage not in shown:
                shown.add(stage)
                print(words.say(stage) + "…", file=sys.stderr)

        yield line
        return

    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns()[:-1], progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")
        yield lambda stage, done, total: bar.update(task, description=words.say(stage), completed=done, total=total)
