"""What every command shares: its common options, progress on standard error, and refusals as exit code 2."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scholarship_audit.cautions import Caution, listen
from scholarship_audit.errors import InputError, UnfinishedError, system_problem
from scholarship_audit.problems import Problem
from scholarship_audit.wording.words import Words

BAD_INPUT = 2
ACT = 3


class Language(StrEnum):
    en = "en"
    fr = "fr"


DEFAULT_HOME = Path("awards")
HomeOption = Annotated[Path, typer.Option("--home", metavar="DIR", help="The programme's folder.")]
RecordOption = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="The programme's folder, to leave out what its rule decided."),
]
PolicyOption = Annotated[Path, typer.Option("--policy", metavar="FILE", help="The programme's policy.")]
LanguageOption = Annotated[Language | None, typer.Option("--language", help="Instead of the policy's language.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]


ScoresOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The readers' scores, a row per review.")]
ConflictsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Declared conflicts: a row per applicant and reader.")
]
FundsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The funds sheet, a row per fund.")]
AwardsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A committee's awards from those funds: a row per applicant and fund."),
]
HistoryConflictsOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Conflicts declared in past years: a file for each of theirs.")
]
HistoryScoresOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="The scores behind past decisions: a file for each of theirs.")
]


def print_json(value: object, /, **more: object) -> None:
    """Print JSON values; or a typed value, after any `more` keys."""
    from scholarship_audit.serial import dumped, to_json

    values = value if isinstance(value, dict) else dumped(value)
    sys.stdout.buffer.write(to_json(more | values if more else values).encode())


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
def progress_bar(language: str) -> Iterator[Callable[[str, int, int], None]]:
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

    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")
        yield lambda stage, done, total: bar.update(task, description=words.say(stage), completed=done, total=total)
