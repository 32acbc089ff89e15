"""`init` and `check`: from a spreadsheet to a policy that reads it."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scholarship_audit.cli.console import (
    BAD_INPUT,
    DEFAULT_HOME,
    AwardsOption,
    ConflictsOption,
    FundsOption,
    HistoryConflictsOption,
    HistoryScoresOption,
    HomeOption,
    JsonOption,
    Language,
    LanguageOption,
    PolicyOption,
    ScoresOption,
    print_json,
    refusing,
)
from scholarship_audit.wording.file_terms import ROLES, ROLES_OF_SCORES, TERMS, fund_role
from scholarship_audit.wording.words import Words, message

if TYPE_CHECKING:
    from scholarship_audit.intake.summary import ColumnSummary
    from scholarship_audit.report.sentences.preview_words import Outlook
    from scholarship_audit.workflows.check import FileCheck

app = typer.Typer()
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, XLSX, XLS or ODS file.")]
HistoryOption = Annotated[
    list[Path] | None, typer.Option("--history", metavar="FILE", help="Past decisions. Repeat it for each file.")
]
_LEVELS_SHOWN = 6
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
_OTHER_ROLES = {"aside": message("Only a condition, a pool or an amount"), "reader": message("A reader’s score")}


@app.command()
def init(
    file: FileArgument,
    policy: Annotated[Path, typer.Option("--policy", "--out", metavar="FILE", help="Where to write it.")] = Path(
        "policy.toml"
    ),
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
    from scholarship_audit.policy.consistency import left_open
    from scholarship_audit.setup.finish import require_free, save_policy
    from scholarship_audit.setup.funds import headings_of
    from scholarship_audit.setup.roles import entries
    from scholarship_audit.setup.scores import PART, columns_of
    from scholarship_audit.setup.start import start_setup
    from scholarship_audit.setup.steps import unanswered
    from scholarship_audit.setup.values import meaning_of

    chosen = language and language.value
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
        setup = start_setup(None, file, history or (), base=base, language=chosen, sheet=sheet, attached=attached)
    words = Words(chosen or setup.settings["language"])
    with refusing(words.language):
        require_free(policy)
        if ask or (ask is None and sys.stdin.isatty() and sys.stdout.isatty()):
            setup = interview(setup, words)
            print()
        setup.settings["name"] = setup.settings.get("name") or file.stem
        saved = save_policy(setup, policy)
    columns = entries(setup)
    rows = [(column.name, words.say(ROLES.get(column.role) or _OTHER_ROLES[column.role])) for column in columns]
    _print_table((words.say("Column"), words.say("Role")), rows)
    if uses := columns_of(setup):
        print()
        rows = [
            (name, use.removeprefix(PART) if use.startswith(PART) else words.say(ROLES_OF_SCORES[use]))
            for name, use in uses.items()
        ]
        _print_table((setup.attached["scores"][0].name, words.say("Role")), rows)
    if uses := headings_of(setup):
        print()
        rows = [(name, fund_role(use, words)) for name, use in uses.items()]
        _print_table((setup.attached["funds"][0].name, words.say("Role")), rows)
    meanings = [
        f"{value} = {words.say(TERMS[meaning])}"
        for column in columns
        for value in (column.values if column.role in ("decision", "status") else ())
        if (meaning := meaning_of(setup.settings, value, column.role))
    ]
    if meanings:
        print(words.say("Values: {meanings}", meanings=", ".join(meanings)))
    print("\n" + words.say("The policy is in {file}.", file=policy))
    still = unanswered(setup, words)
    if names := [*left_open(saved), *(one.ask.label for one in still if one.ask.question.kind == "meaning")]:
        print(words.say("Open it in a text editor, and decide: {names}.", names=", ".join(names)))
    for one in still:
        if one.step == "reading" or one.ask.question.kind in _OPEN_QUESTIONS:
            print(words.say("Still open: {question}", question=one.name))
    options = [word for name in _OF_THE_ROUND for path in attached[name] for word in (f"--{name}", str(path))]
    command = shlex.join(["scholarship-audit", "check", str(file), *options, "--policy", str(policy)]).replace("'", '"')
    print(words.say("Next: {command}", command=command))


@app.command()
def check(
    file: FileArgument,
    policy: PolicyOption,
    kind: Annotated[
        Literal["history", "applicants"] | None, typer.Option("--as", help="Instead of telling from its decisions.")
    ] = None,
    history: HistoryOption = None,
    scores: ScoresOption = None,
    conflicts: ConflictsOption = None,
    history_scores: HistoryScoresOption = None,
    history_conflicts: HistoryConflictsOption = None,
    funds: FundsOption = None,
    awards: AwardsOption = None,
    round_name: Annotated[
        str | None, typer.Option("--round", metavar="NAME", help="The round's name, which settles ties.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    json: JsonOption = False,
) -> None:
    """Show how a file is read, every problem in it, and who would win."""
    from scholarship_audit.wording.problems import describe
    from scholarship_audit.workflows.check import check_file

    chosen = language and language.value
    found = check_file(
        file,
        policy,
        kind=kind,
        language=chosen,
        history=history,
        scores=scores,
        conflicts=conflicts,
        history_scores=history_scores,
        history_conflicts=history_conflicts,
        funds=funds,
        awards=awards,
        home=home,
        round_name=round_name,
    )
    words = Words(found.language)
    if json:
        print_json(found.to_dict())
    else:
        if found.kind:
            _print_reading(found, words)
            _print_notes(found, words)
        if found.outlook:
            _print_outlook(found.outlook, words)
        sys.stdout.flush()
        for problem in found.problems:
            print(describe(problem, found.language), file=sys.stderr)
        decided = any(column.role == "decision" and column.heading for column in found.columns)
        if found.problems and found.kind == "applicants" and decided and not kind:
            print(words.say("If these are past decisions, check again with --as history."), file=sys.stderr)
        if not found.problems and (
            found.strays or found.doubles.count or found.notes or (found.outlook and found.outlook.cautions)
        ):
            print(words.say("Nothing in the file stops a run."))
        elif not found.problems:
            print(words.say("No problem was found in the file."))
    if found.problems:
        raise typer.Exit(BAD_INPUT)


def _print_reading(found: "FileCheck", words: Words) -> None:
    if found.kind == "history":
        print(words.count("A history of {n:count} application.", "A history of {n:count} applications.", found.rows))
    else:
        print(words.count("A round of {n:count} applicant.", "A round of {n:count} applicants.", found.rows))
    if found.standing["active"] < found.rows:
        print(_counts({words.say(TERMS[key]): n for key, n in found.standing.items() if n}, words))
    for layout in found.layouts:
        if layout.sheet:
            print(words.say("Sheet “{sheet}”, column names in row {row}.", sheet=layout.sheet, row=layout.header_row))
        elif layout.header_row > 1:
            print(words.say("Column names in row {row}.", row=layout.header_row))
        if layout.skipped_rows:
            rows = ", ".join(map(str, layout.skipped_rows[:50])) + "…" * (len(layout.skipped_rows) > 50)
            print(words.say("Rows left out as totals, notes or repeated headings: {rows}", rows=rows))
    print()
    _print_table(
        (words.say("Column"), words.say("Role"), words.say("Read as"), words.say("Missing")),
        [
            (
                c.heading or c.column,
                words.say(ROLES[c.role]),
                _read_as(c, words),
                words.number(c.blank) if c.blank else "",
            )
            for c in found.columns
        ],
    )
    print()
    if unused := found.layouts[0].unused_columns:
        print(words.say("Columns that are not read: {names}", names=", ".join(unused)))
    if found.scores:
        print("\n".join(found.scores.sentences))
    for layout in (*(found.scores.layouts if found.scores else ()), *found.funds):
        if names := ", ".join(layout.unused_columns):
            print(words.say("Columns of {file} that are not read: {names}", file=layout.file, names=names))
    for layout in (layout for layout in found.funds if layout.skipped_rows):
        rows = ", ".join(map(str, layout.skipped_rows))
        print(layout.file, "·", words.say("Rows left out as totals, notes or repeated headings: {rows}", rows=rows))
    if found.to_decide:
        print(
            words.say("Before an audit or a round, the policy must decide: {names}.", names=", ".join(found.to_decide))
        )


def _print_notes(found: "FileCheck", words: Words) -> None:
    from scholarship_audit.report.sentences.file_notes import double_notes, stray_notes

    for notes in (stray_notes(found.strays, words), double_notes(found.doubles, words)):
        if notes:
            print("\n  ".join(notes))
    for note in found.notes:
        print(note)


def _print_outlook(outlook: "Outlook", words: Words) -> None:
    for title, lines in outlook.parts.items():
        print("\n  ".join([f"\n{title}", *lines]))
    if outlook.headline:
        print(f"\n{outlook.headline}")
    for title, rows in outlook.people.items():
        print(f"\n{title}")
        _print_table(outlook.head, rows)
    if outlook.funds:
        print()
        head = (words.say("Fund"), words.say("Awards"), words.say("Conditions, as they were read"))
        _print_table(
            (*head, words.say("Eligible applicants"), words.say("Out on a blank")),
            [
                (one.name, one.awards, one.terms, f"{one.eligible} {one.warning.upper()}", str(one.blank or ""))
                for one in outlook.funds
            ],
        )
    print("\n".join(["", *outlook.cautions]))


def _read_as(column: "ColumnSummary", words: Words) -> str:
    if column.kind is None and column.heading:
        return words.say("Not used in this round")
    if column.kind is None:
        near = words.say("Did you mean “{name}”?", name=column.suggestion) if column.suggestion else ""
        return f"{words.say('Not in this file.')} {near}"
    if column.levels:
        coded = column.role in ("decision", "status", "outcome")
        levels = {words.say(TERMS[level]) if coded else _level(level, words): n for level, n in column.levels.items()}
        shown = _counts(dict(list(levels.items())[:_LEVELS_SHOWN]), words)
        return (
            shown
            if len(levels) <= _LEVELS_SHOWN
            else words.say("{first}… ({n:count} values)", first=shown, n=column.distinct)
        )
    if column.mean is not None:
        return words.say(
            "{low:exact} to {high:exact}, mean {mean:2}", low=column.min, high=column.max, mean=column.mean
        )
    return words.count("{n:count} different value", "{n:count} different values", column.distinct)


def _level(level: str, words: Words) -> str:
    from scholarship_audit.policy.names import NOT_STATED

    return words.say("Not stated") if level == NOT_STATED else level


def _counts(counts: dict[str, int], words: Words) -> str:
    return ", ".join(f"{name} ({words.number(n, 'count')})" for name, n in counts.items())


def _print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(h, overflow="fold") for h in headings), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    # A file's text is never taken for rich's markup.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120).print(table)
