"""Putting the guesses into the settings. What somebody has answered, or last year's policy said, stays."""

from dataclasses import replace

from scholarship_audit.policy.names import heading_key
from scholarship_audit.setup.funds import guess_funds
from scholarship_audit.setup.roles import ONE_COLUMN, entries, facts_of, give_roles, give_usual_meanings
from scholarship_audit.setup.scores import guess_scores
from scholarship_audit.setup.seen import Seen
from scholarship_audit.setup.settings import SECTIONS, Settings, get, put, tidy
from scholarship_audit.setup.state import Setup, merged


def guess_again(before: Setup | None, after: Setup) -> None:
    """Bring the settings of `after` into line with its files, wherever they still hold what was guessed `before`."""
    settings = after.settings
    if after.origin == "guess":
        _guess_roles({} if before is None else _guesses(before), after)
    for section in SECTIONS:
        for name, column in settings.get(section, {}).items():
            if before and name not in after.wanted and (seen := after.seen(name)) and not column.get("scored"):
                _guess_facts(column, before.seen(name), seen)
    if before is None or after.reviews is not before.reviews:
        guess_scores(after)
    guess_funds(before, after)
    for entry in entries(after):
        if entry.role in ("decision", "status"):
            give_usual_meanings(settings, entry.values, entry.role)
    for sheet in (sheet for sheet in (*after.current, *after.past) if sheet.ambiguous and sheet.decimal):
        put(settings, ("file", "decimal"), get(settings, "file", "decimal") or sheet.decimal)
    tidy(settings)


def _guess_roles(old: dict[str, Seen], setup: Setup) -> None:
    settings = setup.settings
    new = _guesses(setup)
    present = {entry.name: entry.role for entry in entries(setup)}
    roles: dict[str, str] = {}
    for name in (*new, *(name for name in old if name not in new)):
        was = old[name].role if name in old else "unused"
        role = new[name].role if name in new else "unused"
        is_taken = role in ONE_COLUMN and role in (present | roles).values()
        if role != was and present.get(name, "unused") == was and not is_taken:
            roles[name] = role
    give_roles(setup, {name: role for name, role in roles.items() if not (name in new and new[name].readers)})
    for mean in (new[name] for name in roles if name in new and new[name].readers):
        put(settings, ("undecided", mean.name), {"readers": list(mean.readers), **facts_of(mean)})
    # A name is written given name first, and the first criterion is the unit of merit points.
    if not old:
        put(settings, ("applicants", "name"), [name for name in new if new[name].role == "name"] or None)
        undecided = settings.get("undecided", {})
        put(settings, ("undecided",), {name: undecided[name] for name in new if name in undecided} or None)


def _guess_facts(column: Settings, before: Seen | None, after: Seen) -> None:
    old = facts_of(before) if before else {}
    new = facts_of(after)
    if column.get("kind") != old.get("kind") or (column.get("points") and after.kind != "number"):
        return
    if old.get("kind") != new.get("kind"):
        column.pop("points", None)
    for key in ("kind", "range"):
        if column.get(key) == old.get(key):
            put(column, (key,), new.get(key))


def _guesses(setup: Setup) -> dict[str, Seen]:
    """A column that only some files have starts unused, as does a second one for a role that only one can have."""
    sheets = [*setup.current, *setup.past]
    alike: dict[str, list[Seen]] = {}
    for column in (column for sheet in sheets for column in sheet.columns):
        alike.setdefault(heading_key(column.name), []).append(column)
    found: dict[str, Seen] = {}
    for column in map(merged, alike.values()):
        heading = (column.readers or (column.name,))[0]
        is_partial = column.role in ("group", "undecided", "screen") and setup.lacking(heading, sheets)
        is_second = column.role in ONE_COLUMN and any(other.role == column.role for other in found.values())
        is_unneeded = column.role in ("id", "status") and setup.lacking(heading, setup.current)
        found[column.name] = replace(column, role="unused") if is_partial or is_second or is_unneeded else column
    return found
