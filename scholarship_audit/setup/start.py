"""Starting from the files and the last policy, and guessing again when a file changes."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scholarship_audit.errors import InputError, in_language, refusal
from scholarship_audit.intake.attached import AttachedTables
from scholarship_audit.intake.swaps import refuse_swaps
from scholarship_audit.policy.load import decode_policy, load_policy, parse_policy
from scholarship_audit.policy.model import UNDECIDED, Policy
from scholarship_audit.record import store
from scholarship_audit.record.rounds import Round, all_rounds, rule_in_force
from scholarship_audit.setup.attached import ATTACHMENTS
from scholarship_audit.setup.books import Book, Source, open_book
from scholarship_audit.setup.funds import guess_funds
from scholarship_audit.setup.guessing import guess_again
from scholarship_audit.setup.misplaced import misplaced_reviews
from scholarship_audit.setup.review_guess import holds_reviews
from scholarship_audit.setup.scores import give_uses, guess_scores, uses
from scholarship_audit.setup.settings import criteria_with, put, settings_of
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.trial import this_year
from scholarship_audit.setup.values import unused_name
from scholarship_audit.tables.table import Upload, read_table
from scholarship_audit.wording.words import Words


def start_setup(
    home: Path | None,
    applicants: Source,
    history: Sequence[Source] = (),
    *,
    base: Path | Upload | str | None = None,
    language: str | None = None,
    sheet: str | None = None,
    attached: Mapping[str, Sequence[Source]] | None = None,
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
        attached=_opened(attached or {}),
    )
    _require_in_place(setup, language or settings.get("language"))
    put(setup.settings, ("scores", "sheet"), None)
    put(setup.settings, ("funds", "sheet"), None)
    _forget_sheets(setup, applicants=True, history=bool(history))
    if sheet:
        put(setup.settings, ("file", "sheet"), read_table(applicants, sheet=sheet).sheet)
    if policy:
        guess_scores(setup)
        guess_funds(None, setup)
    else:
        setup.settings.update(name="", language=language or setup.current[0].language)
        setup.settings.update(jurisdiction=UNDECIDED, decided_by=UNDECIDED)
        guess_again(None, setup)
    return setup


def with_files(
    setup: Setup,
    applicants: Upload | None = None,
    history: Sequence[Upload] | None = None,
    attached: Mapping[str, Sequence[Upload]] | None = None,
    language: str | None = None,
) -> Setup:
    """The same answers, for corrected files. An empty list takes a file away."""
    first = open_book(applicants) if applicants else setup.applicants
    others = setup.history if history is None else tuple(map(open_book, history))
    given = attached or {}
    kept = {name: books for name, books in setup.attached.items() if name not in given} | _opened(given)
    kept = {name: books for name, books in kept.items() if others or not ATTACHMENTS[name].with_history}
    changed = replace(setup, books=(first, *others), attached=kept, settings=copy.deepcopy(setup.settings), memo={})
    _require_in_place(changed, language)
    if setup.reviews and not changed.reviews and not criteria_with(setup.base, "scored"):
        give_uses(changed, dict.fromkeys(uses(changed.settings), "unused"))

    if "funds" in given:
        put(changed.settings, ("funds", "sheet"), None)
    if "funds" in given and not changed.funds:
        put(changed.settings, ("funds",), None)
        put(changed.settings, ("rules",), None)

    def sheets(books: Sequence[Book]) -> list[str | None]:
        return [sheet.table.sheet for book in books for sheet in book.sheets]

    is_same = sheets([first]) == sheets([setup.applicants])
    _forget_sheets(changed, applicants=not is_same, history=sheets(others) != sheets(setup.history))
    if sheets(kept.get("scores", ())) != sheets(setup.attached.get("scores", ())):
        put(changed.settings, ("scores", "sheet"), None)
    guess_again(setup, changed)
    return changed


def with_policy_text(setup: Setup, text: str) -> Setup:
    return replace(setup, settings=settings_of(parse_policy(text, draft=True)))


def _opened(attached: Mapping[str, Sequence[Source]]) -> dict[str, tuple[Book, ...]]:
    return {name: tuple(map(open_book, sources)) for name, sources in attached.items() if sources}


def _require_in_place(setup: Setup, language: str | None) -> None:
    """Refuse two files that were swapped, and reviews that were given as the applicants."""
    with in_language(language):
        _refuse_swaps(setup)
    book = setup.applicants
    if len(book.of_reviews) == len(book.sheets):
        words = Words(language or book.sheets[0].language)
        raise InputError([misplaced_reviews(book.name, words, at_desk=setup.round_name is not None)], words.language)


def _refuse_swaps(setup: Setup) -> None:
    if setup.base:
        sheets = {"scores": setup.reviews, "conflicts": setup.conflicts, "funds": setup.funds, "choices": setup.choices}
        files = AttachedTables(early=False, **{name: sheet.table for name, sheet in sheets.items() if sheet})
        refuse_swaps(setup.current[0].table, "applicants", files, Policy.model_validate(setup.base))
    # Without a policy, only a file of reviews can be known for what it is.
    elif setup.reviews and not holds_reviews(setup.reviews):
        for sheet in filter(None, (setup.funds, setup.choices)):
            if holds_reviews(sheet):
                raise refusal("files_swapped", file=setup.reviews.table.file, other=sheet.table.file)


def _read_policy(file: Path | Upload) -> Policy:
    if isinstance(file, Upload):
        return decode_policy(file.content, file.name, draft=True)
    return load_policy(file, draft=True)


def _forget_sheets(setup: Setup, *, applicants: bool, history: bool) -> None:
    """A new workbook may still have last year's sheet, so a name is never carried over to it."""
    for key, is_new in (("sheet", applicants or history), ("sheets", applicants), ("history_sheets", history)):
        if is_new:
            put(setup.settings, ("file", key), None)


def _next_name(rounds: Sequence[Round]) -> str:
    return unused_name(this_year(), {one.name for one in rounds}.__contains__, "{}-{}")
