"""`init`: from a spreadsheet to a policy that reads it."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scholarship_audit.cli.console import refusing
from scholarship_audit.cli.options import (
    AwardsOption,
    ConflictsOption,
    FileArgument,
    FundsOption,
    HistoryConflictsOption,
    HistoryOption,
    HistoryScoresOption,
    Language,
    ScoresOption,
)
from scholarship_audit.cli.printing import print_table
from scholarship_audit.wording.file_terms import ROLES, ROLES_OF_SCORES, TERMS, fund_role
from scholarship_audit.wording.words import Words, message

if TYPE_CHECKING:
    from scholarship_audit.policy.model import Policy
    from scholarship_audit.setup.state import Setup

app = typer.Typer()
_POLICY = Path("policy.toml")
# The kinds of question of which a drafted policy shows no trace.
_OPEN_QUESTIONS = (
    "twin",
    "declare",
    "use",
    "part",
    "counts",
    "within",
    "passes",
    "adjust",
    "fund_use",
    "ranking",
    "mend",
    "slip",
    "either",
)
_OF_THE_ROUND = ("scores", "conflicts", "funds", "awards")
_ROLES = ROLES | {"aside": message("Only a condition, a pool or an amount")}


@app.command()
def init(
    file: FileArgument,
    policy: Annotated[Path, typer.Option("--policy", "--out", metavar="FILE", help="Where to write it.")] = _POLICY,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Instead of the largest sheet.")] = None,
    language: Annotated[Language | None, typer.Option(help="Instead of the language of the file's headings.")] = None,
    history: HistoryOption = None,
    scores: ScoresOption = None,
    conflicts: ConflictsOption = None,
    history_scores: HistoryScoresOption = None,
    history_conflicts: HistoryConflictsOption = None,
    funds: FundsOption = None,
    awards: AwardsOption = None,
    base: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Last year's policy, to carry over to this file.")
    ] = None,
    ask: Annotated[bool | None, typer.Option("--ask/--no-ask", help="By default, only in a terminal.")] = None,
) -> None:
    """Draft a policy from a spreadsheet."""
    from scholarship_audit.cli.interview import interview
    from scholarship_audit.setup.finish import require_free, save_policy
    from scholarship_audit.setup.start import start_setup

    given: dict[str, Sequence[Path | None]] = {
        "scores": [scores],
        "conflicts": [conflicts],
        "history_scores": history_scores or [],
        "history_conflicts": history_conflicts or [],
        "funds": [funds],
        "awards": [awards],
    }
    attached = {name: [path for path in paths if path] for name, paths in given.items()}
    with refusing(language):
        setup = start_setup(None, file, history or (), base=base, language=language, sheet=sheet, attached=attached)
    words = Words(language or setup.settings["language"])
    with refusing(words.language):
        require_free(policy)
        if ask or (ask is None and sys.stdin.isatty() and sys.stdout.isatty()):
            setup = interview(setup, words)
            print()
        setup.settings["name"] = setup.settings.get("name") or file.stem
        saved = save_policy(setup, policy)
    _print_roles(setup, words)
    print("\n" + words.say("The policy is in {file}.", file=policy))
    _print_what_is_open(setup, saved, words)
    options = [f"--{name} {_quoted(path)}" for name in _OF_THE_ROUND for path in attached[name]]
    command = " ".join(["scholarship-audit check", _quoted(file), *options, "--policy", _quoted(policy)])
    print(words.say("Next: {command}", command=command))


def _print_roles(setup: "Setup", words: Words) -> None:
    from scholarship_audit.setup.funds import headings_of
    from scholarship_audit.setup.roles import entries
    from scholarship_audit.setup.scores import PART, columns_of
    from scholarship_audit.setup.values import meaning_of

    columns = entries(setup)
    rows = [(column.name, words.say(_ROLES[column.role])) for column in columns]
    print_table((words.say("Column"), words.say("Role")), rows)
    if uses := columns_of(setup):
        print()
        rows = [
            (name, use.removeprefix(PART) if use.startswith(PART) else words.say(ROLES_OF_SCORES[use]))
            for name, use in uses.items()
        ]
        print_table((setup.attached["scores"][0].name, words.say("Role")), rows)
    if uses := headings_of(setup):
        print()
        rows = [(name, fund_role(use, words)) for name, use in uses.items()]
        print_table((setup.attached["funds"][0].name, words.say("Role")), rows)
    meanings = [
        f"{value} = {words.say(TERMS[meaning])}"
        for column in columns
        for value in (column.values if column.role in ("decision", "status") else ())
        if (meaning := meaning_of(setup.settings, value, column.role))
    ]
    if meanings:
        print(words.say("Values: {meanings}", meanings=", ".join(meanings)))


def _print_what_is_open(setup: "Setup", saved: "Policy", words: Words) -> None:
    from scholarship_audit.policy.consistency import left_open
    from scholarship_audit.setup.steps import unanswered

    still = unanswered(setup, words)
    if names := [*left_open(saved), *(one.ask.label for one in still if one.ask.question.kind == "meaning")]:
        print(words.say("Open it in a text editor, and decide: {names}.", names=", ".join(names)))
    for one in still:
        if one.step == "reading" or one.ask.question.kind in _OPEN_QUESTIONS:
            print(words.say("Still open: {question}", question=one.name))


def _quoted(path: Path) -> str:
    """In double quotes, if it needs any: Windows knows no others."""
    return str(path) if re.fullmatch(r"[\w@%+=:,./-]+", str(path)) else f'"{path}"'
