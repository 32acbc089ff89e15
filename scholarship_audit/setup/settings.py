"""A policy while it is being edited: the tables of its TOML file, which need not hold together yet."""

from collections.abc import Sequence
from operator import neg, pos
from typing import Any

from scholarship_audit.policy.model import Policy

Settings = dict[str, Any]
Key = Sequence[str | int]
SECTIONS = ("merit", "context", "screen", "undecided")
# The ways in which a rule may weigh the criteria.
WAYS = ("shares", "weights")
_OF_NUMBERS = ("transform", "range", "earlier_ranges", "cap", "scale", "within")


def settings_of(policy: Policy) -> Settings:
    """What the policy says. Of its defaults, only those that set-up would otherwise have to ask about."""
    settings = dict(_editable(policy.model_dump(exclude_unset=True)))
    settings |= {"language": policy.language, "jurisdiction": policy.jurisdiction, "decided_by": policy.decided_by}
    for name, merit in policy.merit.items():
        settings["merit"][name]["judged"] = merit.judged
        # For ranks, to leave the direction out is to say that 1 is best.
        if not merit.is_category and not merit.within:
            settings["merit"][name]["better"] = merit.better
    return settings


def get(settings: Settings, *key: str | int) -> Any:
    """None where nothing is set."""
    found: Any = settings
    for step in key:
        try:
            found = found[step]
        except (KeyError, IndexError, TypeError):
            return None
    return found


def put(settings: Settings, key: Key, value: Any) -> None:
    """None takes a setting out, and leaves a hole in a list. A number in the key is a place in a list."""
    if value is None and get(settings, *key) is None:
        return
    holder: Any = settings
    for step, following in zip(key, [*key[1:], None], strict=True):
        if isinstance(step, int):
            holder.extend([None] * (step + 1 - len(holder)))
        if following is None:
            holder[step] = value
            if value is None and isinstance(step, str):
                del holder[step]
        else:
            if get(holder, step) is None:
                holder[step] = [] if isinstance(following, int) else {}
            holder = holder[step]


def is_category(column: Settings) -> bool:
    return column.get("kind") == "category" or bool(column.get("points"))


def criteria_with(settings: Settings, key: str) -> dict[str, Settings]:
    """The criteria, decided or not, that have a setting such as "scored"."""
    criteria = settings.get("merit", {}) | settings.get("undecided", {})
    return {name: criterion for name, criterion in criteria.items() if criterion.get(key)}


def rules_in(settings: Settings) -> list[Settings]:
    """The general rule, and those that only some funds rank by."""
    return [settings.get("rule", {}), *settings.get("rules", {}).values()]


def is_weighed(rule: Settings) -> bool:
    """Whether a rule states its shares or weights."""
    return any(rule.get(way) for way in WAYS)


def has_share(settings: Settings, name: str) -> bool:
    """Whether any rule gives a criterion a share of 100."""
    return any(name in rule.get("shares", {}) for rule in rules_in(settings))


def ranges(settings: Settings) -> list[tuple[str, Key]]:
    """Each range that is set, even in part: its column, and its key."""
    found: list[tuple[str, Key]] = [(get(settings, "budget", "amount_column"), ("budget", "amount_range"))]
    for section in (*SECTIONS, "eligibility"):
        found += [(name, (section, name, "range")) for name in settings.get(section, {})]
    found += [(name, ("funds", "ranges", name)) for name in get(settings, "funds", "ranges") or ()]
    return [(name, key) for name, key in found if get(settings, *key) is not None]


def tidy(settings: Settings) -> None:
    """Take out what an answer has left without a meaning. A policy that holds together is not changed."""
    for column in (column for section in SECTIONS for column in settings.get(section, {}).values()):
        for key in _OF_NUMBERS if is_category(column) else ("reference",):
            column.pop(key, None)
    for _, place in ranges(settings):
        if not any(end is not None for end in get(settings, *place)):
            put(settings, place, None)
    if not get(settings, "budget", "amount_column"):
        put(settings, ("budget", "amount_range"), None)
    for name, condition in list(settings.get("eligibility", {}).items()):
        if not condition.keys() - {"label", "range", "ticked"}:
            del settings["eligibility"][name]
    if tiers := get(settings, "budget", "tiers"):
        put(settings, ("budget", "tiers"), [tier for tier in tiers if tier] or None)
    if not get(settings, "applicants", "status"):
        for key in ("active",) if get(settings, "applicants", "decision") else ("active", "withdrawn", "ineligible"):
            put(settings, ("applicants", key), None)
    for rule in rules_in(settings):
        _tidy_rule(rule, settings.get("merit", {}) | settings.get("undecided", {}))
    for way in WAYS:
        put(settings, ("rule", way), get(settings, "rule", way) or None)


def _tidy_rule(rule: Settings, criteria: Settings) -> None:
    weights = {}
    for name, weight in rule.get("weights", {}).items():
        if name in criteria and weight != {}:
            signed = neg if criteria[name].get("better") == "lower" else pos
            weights[name] = weight if isinstance(weight, dict) else signed(abs(weight))
    shares = {name: share for name, share in rule.get("shares", {}).items() if name in criteria}
    rule |= {way: own for way, own in (("weights", weights), ("shares", shares)) if way in rule}


def _editable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _editable(item) for key, item in value.items() if item is not None}
    return [_editable(item) for item in value] if isinstance(value, list | tuple) else value
