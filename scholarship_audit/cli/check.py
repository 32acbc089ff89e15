"""`check`: how a file is read, what is wrong with it, and who would win."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scholarship_audit.cli.console import BAD_INPUT
from scholarship_audit.cli.options import (
    DEFAULT_HOME,
    AwardsOption,
    ConflictsOption,
    FileArgument,
    FundsOption,
    HistoryConflictsOption,
    HistoryOption,
    HistoryScoresOption,
    HomeOption,
    JsonOption,
    LanguageOption,
    PolicyOption,
    ScoresOption,
)
from scholarship_audit.cli.printing import print_json, print_table
from scholarship_audit.wording.file_terms import ROLES, TERMS
from scholarship_audit.wording.words import Words

if TYPE_CHECKING:
    from scholarship_audit.intake.summary import ColumnSummary
    from scholarship_audit.report.sentences.preview_words import Outlook
    from scholarship_audit.workflows.check import FileCheck

app = typer.Typer()
_LEVELS_SHOWN = 6
_ROWS_SHOWN = 50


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
    as_json: JsonOption = False,
) -> None:
    """Show how a file is read, every problem in it, and who would win."""
    from scholarship_audit.intake.read import Attached
    from scholarship_audit.workflows.check import check_file

    attached = Attached(
        scores=scores,
        conflicts=conflicts,
        history_scores=history_scores,
        history_conflicts=history_conflicts,
        funds=funds,
        awards=awards,
    )
    found = check_file(
        file, policy, kind=kind, language=language, history=history, attached=attached, home=home, round_name=round_name
    )
    if as_json:
        print_json(found.to_dict())
    else:
        _show(found, is_kind_given=kind is not None)
    if found.problems:
        raise typer.Exit(BAD_INPUT)


def _show(found: "FileCheck", *, is_kind_given: bool) -> None:
    from scholarship_audit.wording.problems import describe

    words = Words(found.language)
    if found.kind:
        _print_reading(found, words)
        _print_notes(found, words)
    if found.outlook:
        _print_outlook(found.outlook, words)
    sys.stdout.flush()
    if found.problems:
        for problem in found.problems:
            print(describe(problem, found.language), file=sys.stderr)
        has_decisions = any(column.role == "decision" and column.heading for column in found.columns)
        if found.kind == "applicants" and has_decisions and not is_kind_given:
            print(words.say("If these are past decisions, check again with --as history."), file=sys.stderr)
    elif found.strays or found.doubles.count or found.notes or (found.outlook and found.outlook.cautions):
        print(words.say("Nothing in the file stops a run."))
    else:
        print(words.say("No problem was found in the file."))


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
            rows = ", ".join(map(str, layout.skipped_rows[:_ROWS_SHOWN]))
            if len(layout.skipped_rows) > _ROWS_SHOWN:
                rows += "…"
            print(words.say("Rows left out as totals, notes or repeated headings: {rows}", rows=rows))
    print()
    print_table(
        (words.say("Column"), words.say("Role"), words.say("Read as"), words.say("Missing")),
        [
            (
                c.heading or c.column,
                words.say(ROLES[c.role]),
                _read_as(c, words),
                # Whoever is out of the competition has no decision, and lacks none.
                words.number(c.blank) if c.blank and c.role != "decision" else "",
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
        print_table(outlook.head, rows)
    if outlook.funds:
        print()
        head = (words.say("Fund"), words.say("Awards"), words.say("Conditions, as they were read"))
        print_table(
            (*head, words.say("Eligible applicants"), words.say("Shut out by a blank")),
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
        if len(levels) <= _LEVELS_SHOWN:
            return shown
        return words.say("{first}… ({n:count} values)", first=shown, n=column.distinct)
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
