"""What a policy says of a file with a row per review: each column's use, the rubric's range, and the statuses."""

from collections.abc import Mapping
from decimal import Decimal

from scholarship_audit.intake.marks import recusals
from scholarship_audit.intake.score_sheet import FINISHED, UNFINISHED_WORDS
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import heading_key, level_key
from scholarship_audit.setup.review_guess import ReviewColumns, review_columns, top_mark
from scholarship_audit.setup.roles import require_one_column
from scholarship_audit.setup.settings import Settings, criteria_with, get, put
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import each_once, list_with, unused_name
from scholarship_audit.wording.words import Words

KEYS = ("id", "reader", "status")
# Beside KEYS and "unused", a column's use is PART and a criterion's name, or to be a criterion of its OWN.
PART = "part:"
OWN = "own"
_LISTS = ("counted", "uncounted", "recused")


def guessed_columns(setup: Setup) -> ReviewColumns | None:
    """What the scores file looks like, if there is one."""
    if (sheet := setup.reviews) is None:
        return None
    id_column = setup.names(get(setup.settings, "applicants", "id") or "")

    def guess() -> ReviewColumns:
        ids = {key for own in setup.current if (column := own.under(*id_column)) for key in own.keys(column.name)}
        lists = [own for book in setup.attached.get("conflicts", ()) for own in book.sheets]
        conflicted = {key for own in lists for column in own.as_in_file for key in own.keys(column.name)}
        return review_columns(sheet, ids - {""}, conflicted)

    return setup.remembered("review_columns", (id(sheet), id_column, list(map(id, setup.current))), guess)


def guess_scores(setup: Setup) -> None:
    """Fill in the settings for a scores file, unless the policy has a rubric already."""
    settings = setup.settings
    if criteria_with(settings, "scored") or not (guess := guessed_columns(setup)):
        return
    for key in KEYS:
        put(settings, ("scores", key), getattr(guess, key))
    for rubric in guess.rubrics:
        name = _new_criterion(setup, rubric[0])
        weights = {part: guess.weights.get(part) for part in rubric}
        put(settings, ("merit", name, "scored"), weights if len(rubric) > 1 else {rubric[0]: Decimal(1)})
    follow_weights(None, setup)


def file_heading(settings: Settings) -> str:
    """The heading under which the scores and the conflicts give an applicant's id."""
    return get(settings, "scores", "id") or get(settings, "applicants", "id") or "id"


def uses(settings: Settings) -> dict[str, str]:
    """The policy's columns of the scores file."""
    found = {}
    if criteria_with(settings, "scored") or get(settings, "scores", "reader"):
        found = {file_heading(settings): "id", get(settings, "scores", "reader") or "reader": "reader"}
    if status := get(settings, "scores", "status"):
        found[status] = "status"
    for name, criterion in criteria_with(settings, "scored").items():
        found |= dict.fromkeys(criterion["scored"], PART + name)
    return found


def columns_of(setup: Setup) -> dict[str, str]:
    """The use of each column of the scores file, under the policy's name for it."""
    return setup.uses_in(setup.reviews, uses(setup.settings))


def use_of(setup: Setup, question: Question) -> str:
    """It is open for a mark that the last policy did not have, which must not be left out unnoticed."""
    name = str(question.key[0])
    use = uses(setup.settings).get(name, "unused")
    guess = guessed_columns(setup)
    is_mark = guess is not None and any(name in rubric for rubric in guess.rubrics)
    return "" if use == "unused" and is_mark and question not in setup.replies else use


def give_uses(setup: Setup, given: Mapping[str, str]) -> None:
    """Only the columns whose use changes are touched."""
    settings = setup.settings
    before = columns_of(setup) or uses(settings)
    require_one_column({**before, **given}, KEYS)
    changed = {name: use for name, use in given.items() if use != before.get(name, "unused")}
    for name in changed:
        _leave(settings, name)
    for name, use in changed.items():
        if use in KEYS:
            put(settings, ("scores", use), name)
        elif use != "unused":
            criterion = _new_criterion(setup, name) if use == OWN else use.removeprefix(PART)
            section = "undecided" if criterion in settings.get("undecided", {}) else "merit"
            parts = get(settings, section, criterion, "scored") or {}
            put(settings, (section, criterion, "scored"), parts | {name: None if parts else Decimal(1)})
    for section in ("merit", "undecided"):
        for name in [name for name, own in settings.get(section, {}).items() if own.get("scored") == {}]:
            put(settings, (section, name), None)
            put(settings, ("eligibility", name), None)
    if not get(settings, "scores", "status"):
        for key in ("counted", "uncounted"):
            put(settings, ("scores", key), None)


def follow_weights(before: Setup | None, after: Setup) -> None:
    """Give each rubric the range that its weights imply, unless somebody has given another."""
    earlier = criteria_with(before.settings, "scored") if before else {}
    for name, criterion in criteria_with(after.settings, "scored").items():
        old = earlier.get(name, {})
        if old.get("scored") == criterion["scored"] or criterion.get("within"):
            continue
        was_implied = before is not None and bool(old) and criterion.get("range") == _implied_range(before, old)
        if was_implied or not criterion.get("range"):
            put(criterion, ("range",), _implied_range(after, criterion))


def status_of(settings: Settings, value: str) -> str:
    """Whether a review with this word is "counted", "uncounted" or "recused"; "" if intake would ask."""
    scores = settings.get("scores", {})
    usual = {
        "recused": recusals(Policy(name="")),
        "counted": () if scores.get("counted") else FINISHED,
        "uncounted": UNFINISHED_WORDS,
    }
    return list_with({key: scores.get(key, ()) for key in _LISTS}, value) or list_with(usual, value)


def give_status(setup: Setup, value: str, meaning: str) -> None:
    """A list of those that count replaces the usual words, so the ones that the file has go into it too."""
    settings = setup.settings
    seen = [one for one in statuses(setup) if status_of(settings, one) == "counted"] if meaning == "counted" else []
    for key in _LISTS:
        listed = each_once(get(settings, "scores", key), seen if key == "counted" else ())
        kept = [other for other in listed if level_key(other) != level_key(value)]
        put(settings, ("scores", key), ([*kept, value] if key == meaning else kept) or None)


def statuses(setup: Setup) -> list[str]:
    """The values of the status column, this year and in past ones."""
    name = get(setup.settings, "scores", "status")
    seen = setup.seen(name, setup.score_sheets) if name else None
    return list(seen.values) if seen else []


def _leave(settings: Settings, name: str) -> None:
    for key in KEYS:
        if get(settings, "scores", key) == name:
            put(settings, ("scores", key), None)
    for criterion in criteria_with(settings, "scored").values():
        criterion["scored"].pop(name, None)


def _new_criterion(setup: Setup, heading: str) -> str:
    """A name that no column of the applicants has. The first criterion is not named after any one of its marks."""
    settings = setup.settings
    is_first = not criteria_with(settings, "scored")
    stem = Words(settings.get("language", "en")).say("Readers’ score") if is_first else heading
    taken = {heading_key(column.name) for sheet in setup.current for column in (*sheet.columns, *sheet.as_in_file)}
    taken |= {heading_key(name) for section in ("merit", "undecided") for name in settings.get(section, {})}
    return unused_name(stem, lambda name: heading_key(name) in taken)


def _implied_range(setup: Setup, criterion: Settings) -> list[Decimal] | None:
    total = Decimal(0)
    for part, weight in criterion["scored"].items():
        seen = setup.reviews and setup.reviews.under(*setup.names(part))
        if weight is None or not seen or (top := top_mark(seen)) is None:
            return None
        total += weight * top
    return [Decimal(0), total]
