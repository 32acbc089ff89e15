"""What a policy says of single values: what a decision means, which group a value joins, and whether it is eligible."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, count, filterfalse
from typing import get_args

from scholarship_audit.intake.ticked import is_doubtful
from scholarship_audit.policy.names import is_not_stated, level_key
from scholarship_audit.setup.settings import Settings, get, put
from scholarship_audit.setup.vocabulary import Meaning
from scholarship_audit.tables.numbers import NO, YES

# What a value of each of these columns can mean.
MEANINGS = {
    "decision": ("awarded", "refused", "alternate", "ignored", "withdrawn", "ineligible"),
    "status": ("active", "withdrawn", "ineligible"),
}


def each_once(*lists: Iterable[str] | None) -> list[str]:
    """The values of several lists, each in its first spelling."""
    found: dict[str, str] = {}
    for value in (value for values in lists for value in values or ()):
        found.setdefault(level_key(value), value)
    return list(found.values())


def unused_name(stem: str, is_taken: Callable[[str], bool], numbered: str = "{} ({})") -> str:
    """The stem; or, if that is taken, the stem with the first free number from 2."""
    return next(filterfalse(is_taken, chain([stem], (numbered.format(stem, n) for n in count(2)))))


def list_under(table: Settings, key: str, values: Sequence[str], *, is_in: bool) -> None:
    """Have some values in one of a table's lists, or not. An empty list is left out."""
    kept = [one for one in table.get(key, ()) if is_in or level_key(one) not in map(level_key, values)]
    put(table, (key,), each_once(kept, values if is_in else ()) or None)


def meaning_of(settings: Settings, value: str, role: str) -> str:
    """Yes and no need no list, for as long as the policy has none of its own."""
    who = settings.get("applicants", {})
    if listed := list_with({meaning: who.get(meaning, []) for meaning in get_args(Meaning)}, value):
        return listed
    for meaning, answers in (("awarded", YES), ("refused", NO)):
        if role == "decision" and not who.get(meaning) and level_key(value) in answers:
            return meaning
    return ""


def give_meaning(settings: Settings, seen: Sequence[str], value: str, meaning: str, role: str) -> None:
    meanings = {other: meaning_of(settings, other, role) for other in seen} | {value: meaning}
    for key in get_args(Meaning):
        kept = [other for other in get(settings, "applicants", key) or () if level_key(other) != level_key(value)]
        put(settings, ("applicants", key), each_once(kept, (v for v in meanings if meanings[v] == key)) or None)


def group_of(settings: Settings, column: str, value: str) -> str:
    return list_with(get(settings, "groups", column, "members") or {}, value)


def gather(settings: Settings, column: str, seen: Sequence[str], names: Mapping[str, str]) -> None:
    """Put values into named groups. Once any is, a value without a name is a group of its own."""
    group = settings["groups"][column]
    moved = set(map(level_key, names))
    members = {
        name: [v for v in values if level_key(v) not in moved] for name, values in group.pop("members", {}).items()
    }
    for value, name in names.items():
        if name:
            members.setdefault(list_with({known: [known] for known in members}, name) or name, []).append(value)
    members = {name: values for name, values in members.items() if values}
    if members:
        for value in seen:
            if not list_with(members, value) and not is_not_stated(value):
                members.setdefault(value, []).append(value)
        group["members"] = members
    groups = members or {value: [value] for value in seen}
    if (reference := group.get("reference")) and reference not in groups:
        put(group, ("reference",), list_with(groups, reference) or None)
    put(group, ("labels",), {name: label for name, label in group.get("labels", {}).items() if name in groups} or None)


def admission_of(settings: Settings, column: str, value: str) -> str:
    """Whether a value is "allowed" or "excluded"; "" for one that intake would ask about."""
    condition = get(settings, "eligibility", column) or {}
    if not condition.get("allowed"):
        return "allowed"
    listed = list_with({key: condition.get(key, []) for key in ("allowed", "excluded")}, value)
    return listed or ("" if condition.get("excluded") or is_doubtful(value, condition["allowed"]) else "excluded")


def admit(settings: Settings, column: str, seen: Sequence[str], answers: Mapping[str, str]) -> None:
    """A condition that excludes no value is no condition."""
    condition = get(settings, "eligibility", column) or {}
    values = each_once(condition.get("allowed"), condition.get("excluded"), answers_of(seen))
    given = {level_key(value): answer for value, answer in answers.items()}
    found = {value: given.get(level_key(value)) or admission_of(settings, column, value) for value in values}
    for key in ("allowed", "excluded"):
        listed = [value for value in values if found[value] == key] if "excluded" in found.values() else None
        put(settings, ("eligibility", column, key), listed)


def list_with(lists: Mapping[str, Iterable[str]], value: str) -> str:
    """The name of the first list that has the value; "" if none has."""
    return next((name for name, values in lists.items() if level_key(value) in map(level_key, values)), "")


def answers_of(values: Sequence[str]) -> list[str]:
    """The single answers in a column's values, some of which may be several ticked boxes."""
    return each_once(part.strip() for value in values for part in value.split(";") if part.strip())
