"""What each column is for, and how a policy changes when a column is given another role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from scholarship_audit.errors import refusal
from scholarship_audit.policy.model import Column, Group, Merit
from scholarship_audit.policy.names import heading_key
from scholarship_audit.setup.fund_uses import fund_columns, stop_asking
from scholarship_audit.setup.seen import Seen
from scholarship_audit.setup.settings import SECTIONS, Settings, criteria_with, get, put
from scholarship_audit.setup.stages import add_stage, stage_columns, stages_in
from scholarship_audit.setup.state import Setup, merged
from scholarship_audit.setup.values import give_meaning, meaning_of
from scholarship_audit.setup.vocabulary import usual_meaning

ONE_COLUMN = ("id", "decision", "status", "email", "language", "round", "person")
_USES = (("budget", "pool"), ("budget", "amount_column"), ("outcome", "column"))
_TABLES = {"group": "groups", **{section: section for section in SECTIONS}}
_READERS = "readers"


@dataclass(frozen=True)
class ColumnUse:
    """A column of the files or of the policy. One with `readers` is their mean; a `scored` one, that of its reviews.

    `role` is a section, a key under [applicants], "reader", "stage", "panel", "fund", "unused", or "aside" for a
    condition, a pool or an amount.
    """

    name: str
    role: str
    seen: Seen | None
    readers: tuple[str, ...]
    scored: bool = False

    @property
    def is_reviewed(self) -> bool:
        return self.scored or bool(self.readers)

    @property
    def values(self) -> tuple[str, ...]:
        return self.seen.values if self.seen else ()

    @property
    def is_number(self) -> bool:
        return self.scored or (self.seen is not None and self.seen.kind == "number")


def entries(setup: Setup) -> list[ColumnUse]:
    """The files' columns, under the policy's names for them, then those that only the policy names."""
    named = named_columns(setup.settings)
    spelt: dict[str, str] = {}
    for sheet in (*setup.current, *setup.past):
        known = {column.name: name for name in named if (column := sheet.under(*setup.names(name)))}
        for column in sheet.as_in_file:
            name = known.get(column.name, column.name)
            spelt.setdefault(name if name in named else heading_key(name), name)
    found = []
    for name in dict.fromkeys([*spelt.values(), *named]):
        role = named.get(name, "aside" if name in setup.aside else "unused")
        readers = tuple(get(setup.settings, role, name, "readers") or ())
        scores = [column for reader in readers if (column := setup.seen(reader))]
        seen = replace(merged(scores), name=name, readers=readers) if scores else setup.seen(name)
        is_scored = bool(get(setup.settings, role, name, "scored"))
        found.append(ColumnUse(name, role, None if is_scored else seen, readers, is_scored))
    return found


def facts_of(column: Seen) -> Settings:
    """What a policy says of a column, as far as its file shows."""
    if column.kind != "number":
        return {"kind": "category"}
    return {"range": list(column.range)} if column.range else {}


def give_usual_meanings(settings: Settings, values: Sequence[str], role: str) -> None:
    """To those values of the decision or the status that have none yet."""
    for value in values:
        usual = usual_meaning(value)
        fits = usual in ("withdrawn", "ineligible") or (usual == "active") == (role == "status")
        if usual and fits and not meaning_of(settings, value, role):
            give_meaning(settings, values, value, usual, role)


def give_roles(setup: Setup, roles: Mapping[str, str]) -> None:
    """Only the columns whose role changes are touched, and they keep every setting that their new role can use."""
    known = {entry.name: entry for entry in entries(setup)}
    after = {name: roles.get(name, entry.role) for name, entry in known.items()}
    require_one_column(after, ONE_COLUMN)
    settings = setup.settings
    changed = [entry for name, entry in known.items() if after[name] != entry.role]
    carried = {entry.name: _leave(settings, entry, for_good=after[entry.name] == "unused") for entry in changed}
    for entry in changed:
        _take(settings, entry, after[entry.name], carried[entry.name])


def require_one_column(roles: Mapping[str, str], single: Sequence[str]) -> None:
    """Raises InputError if two columns have one of the `single` roles."""
    for role in single:
        if len(names := [name for name in roles if roles[name] == role]) > 1:
            raise refusal("role_twice", choices=names)


def named_columns(settings: Settings) -> dict[str, str]:
    """A column that has several uses goes by the first of them."""
    who = settings.get("applicants", {})
    pairs = [(who.get(role), role) for role in ONE_COLUMN[:2]]
    pairs += [(name, role) for role, table in _TABLES.items() for name in settings.get(table, {})]
    pairs += [(reader, "reader") for own in _with_readers(settings).values() for reader in own[_READERS]]
    pairs += [(name, "name") for name in _names(settings)]
    pairs += [(who.get(role), role) for role in ONE_COLUMN[2:]]
    pairs += [(name, "stage") for name in stage_columns(settings)]
    pairs += [(name, "aside") for name in (*settings.get("eligibility", {}), *(get(settings, *key) for key in _USES))]
    pairs += [(own["within"], "panel") for own in criteria_with(settings, "within").values() if not own.get("scored")]
    pairs += [(name, "fund") for name in fund_columns(settings)]
    roles: dict[str, str] = {}
    for name, role in pairs:
        if name:
            roles.setdefault(name, role)
    return roles


def _names(settings: Settings) -> list[str]:
    names = get(settings, "applicants", "name") or []
    return [names] if isinstance(names, str) else list(names)


def _with_readers(settings: Settings) -> dict[tuple[str, str], Settings]:
    sections = ((section, settings.get(section, {})) for section in ("merit", "undecided"))
    return {(s, name): column for s, columns in sections for name, column in columns.items() if column.get(_READERS)}


def _leave(settings: Settings, entry: ColumnUse, *, for_good: bool) -> Settings:
    name = entry.name
    carried: Settings = settings.get(_TABLES.get(entry.role, ""), {}).pop(name, {})
    for role in ONE_COLUMN:
        if get(settings, "applicants", role) == name and (for_good or role == entry.role):
            put(settings, ("applicants", role), None)
    if name in _names(settings) and (for_good or entry.role == "name"):
        put(settings, ("applicants", "name"), [other for other in _names(settings) if other != name] or None)
    for key, own in _with_readers(settings).items():
        own[_READERS] = [reader for reader in own[_READERS] if reader != name]
        if not own[_READERS]:
            put(settings, key, None)
    for stage in stages_in(settings, name) if for_good or entry.role == "stage" else ():
        put(settings, ("stages", stage), None)
    if for_good:
        for criterion in criteria_with(settings, "within").values():
            if criterion["within"] == name and not criterion.get("scored"):
                del criterion["within"]
        stop_asking(settings, name)
        put(settings, ("eligibility", name), None)
        put(settings, ("headings", name), None)
        for key, gone in zip(_USES, (("budget", "places"), _USES[1], ("outcome",)), strict=True):
            if get(settings, *key) == name:
                put(settings, key, None)
                put(settings, gone, None)
        if not get(settings, "budget", "pool"):
            put(settings, ("budget", "pool_money"), None)
    return carried


def _take(settings: Settings, entry: ColumnUse, role: str, carried: Settings) -> None:
    if role in ONE_COLUMN:
        put(settings, ("applicants", role), entry.name)
        if role in ("decision", "status"):
            give_usual_meanings(settings, entry.values, role)
    elif role == "name":
        put(settings, ("applicants", "name"), [*_names(settings), entry.name])
    elif role == "stage":
        if not stages_in(settings, entry.name):
            add_stage(settings, entry.name, entry.name)
    elif role == "reader":
        key = next(iter(_with_readers(settings)), ("merit", _READERS))
        put(settings, (*key, _READERS), [*(get(settings, *key, _READERS) or ()), entry.name])
    elif role in _TABLES:
        if entry.role not in SECTIONS and role != "group":
            carried |= facts_of(entry.seen) if entry.seen else {}
        if carried.get("points") or "members" in carried:
            carried |= {"kind": "category"}
        if "members" in carried:
            carried.pop("reference", None)
        shape = Group if role == "group" else Merit if role in ("merit", "undecided") else Column
        kept = {key: value for key, value in carried.items() if key in shape.model_fields}
        put(settings, (_TABLES[role], entry.name), {k: v for k, v in kept.items() if (role, k) != ("group", "kind")})


def declare(setup: Setup, *, role: str, name: str) -> None:
    """Make a column the round's or the person's. An id or an address keeps that use too."""
    if named_columns(setup.settings).get(name) in ("id", "email"):
        put(setup.settings, ("applicants", role), name)
    else:
        give_roles(setup, {name: role})
