"""Starting from the files and the last policy, and guessing again when a file changes."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.errors import refusal
from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.policy.model import UNDECIDED, Policy
from scholarship_audit.record import store
from scholarship_audit.record.rounds import Round, all_rounds, rule_in_force
from scholarship_audit.setup.books import Book, Source, open_book
from scholarship_audit.setup.guessing import guess_again
from scholarship_audit.setup.settings import put, settings_of
from scholarship_audit.setup.state import Setup
from scholarship_audit.tables.table import Upload, read_table


def start_setup(
    home: Path | None,
    applicants: Source,
    history: Sequence[Source] = (),
    *,
    base: Path | Upload | str | None = None,
    language: str | None = None,
    sheet: str | None = None,
) -> Setup:
    """The `base` is a policy's file or a round's name; by default the last round, or else what the files suggest.

    Without a `home`, there is no round to name, and none to start from.
    """
    rounds: list[Round] = []
    if home and store.exists(home):
        with store.reading(home) as record:
            rounds = all_rounds(record)
    earlier = next((one for one in rounds if one.name == base), rounds[-1] if rounds else None)
    is_file = isinstance(base, Path | Upload)
    policy = _read_policy(base) if isinstance(base, Path | Upload) else earlier and earlier.policy
    settings = settings_of(policy) if policy else {}
    setup = Setup(
        books=tuple(map(open_book, (applicants, *history))),
        settings=copy.deepcopy(settings),
        round_name=earlier.name if earlier and not earlier.sealed else _next_name(rounds) if home else None,
        origin="file" if is_file else "round" if earlier else "guess",
        base=settings,
        earlier=earlier.name if earlier else None,
        adopted=rule_in_force(rounds),
    )
    _forget_sheets(setup, applicants=True, history=bool(history))
    if sheet:
        put(setup.settings, ("file", "sheet"), read_table(applicants, sheet=sheet).sheet)
    if not policy:
        setup.settings.update(name="", language=language or setup.current[0].language)
        setup.settings.update(jurisdiction=UNDECIDED, decided_by=UNDECIDED)
        guess_again(None, setup)
    return setup


def with_files(setup: Setup, applicants: Upload | None = None, history: Sequence[Upload] | None = None) -> Setup:
    """The same answers, for corrected files."""
    first = open_book(applicants) if applicants else setup.applicants
    others = setup.history if history is None else tuple(map(open_book, history))
    changed = replace(setup, books=(first, *others), settings=copy.deepcopy(setup.settings))

    def sheets(books: Sequence[Book]) -> list[str | None]:
        return [sheet.table.sheet for book in books for sheet in book.sheets]

    is_same = sheets([first]) == sheets([setup.applicants])
    _forget_sheets(changed, applicants=not is_same, history=sheets(others) != sheets(setup.history))
    guess_again(setup, changed)
    return changed


def with_policy_text(setup: Setup, text: str) -> Setup:
    return replace(setup, settings=settings_of(parse_policy(text, draft=True)))


def _read_policy(file: Path | Upload) -> Policy:
    if not isinstance(file, Upload):
        return load_policy(file, draft=True)
    try:
        return parse_policy(file.content.decode("utf-8-sig"), file.name, draft=True)
    except UnicodeDecodeError as error:
        raise refusal("policy_encoding", file=file.name) from error


def _forget_sheets(setup: Setup, *, applicants: bool, history: bool) -> None:
    """A new workbook may still have last year's sheet, so a name is never carried over to it."""
    for key, is_new in (("sheet", applicants or history), ("sheets", applicants), ("history_sheets", history)):
        if is_new:
            put(setup.settings, ("file", key), None)


def _next_name(rounds: Sequence[Round]) -> str:
    year = clock.today().year
    taken = {one.name for one in rounds}
    return next(name for n in count(1) if (name := f"{year}-{n}" if n > 1 else str(year)) not in taken)
