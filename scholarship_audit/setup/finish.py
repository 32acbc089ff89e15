"""From the answers so far to a policy: what follows from them without being asked."""

import copy
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from pathlib import Path

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.load import load_policy, parse_policy
from scholarship_audit.policy.model import PERCENTILES, Policy
from scholarship_audit.setup.fund_uses import finish_funds, fund_uses
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.roles import entries, named_columns
from scholarship_audit.setup.scores import uses
from scholarship_audit.setup.seen import widest
from scholarship_audit.setup.settings import Settings, criteria_with, get, has_share, is_category, is_weighed, put
from scholarship_audit.setup.state import Setup
from scholarship_audit.setup.values import each_once


def finished(setup: Setup) -> Settings:
    """The settings as they are saved. A criterion stays undecided until somebody has said how it counts."""
    settings = copy.deepcopy(setup.settings)
    if setup.applicants.of_reviews and not (get(settings, "file", "sheets") or get(settings, "file", "sheet")):
        # The sheet of reviews has the ids too, and could be taken for more applicants.
        put(settings, ("file", "sheets"), [sheet.table.sheet for sheet in setup.current if sheet.table.sheet] or None)
    is_from_the_past = setup.round_name is None and setup.decided and not setup.history
    if is_from_the_past and settings["decided_by"] != "committee" and get(settings, "file", "sheets"):
        # The policy was drafted from past decisions, so the sheets that were chosen are theirs.
        put(settings, ("file", "history_sheets"), settings["file"].pop("sheets"))
    finish_funds(settings)
    if not setup.has_readers:
        put(settings, ("scores", "adjust"), None)
    merit = settings.get("merit", {})
    is_declared = is_weighed(settings.get("rule", {}))
    for name, column in merit.items():
        weight = get(settings, "rule", "weights", name)
        points = weight if isinstance(weight, dict) else column.get("points")
        if is_category(column) and (points or is_declared) and (seen := setup.seen(name, setup.current)):
            points = column.setdefault("points", {}) if points is None else points
            points |= {level: 0 for level in each_once(points, seen.values) if level not in points}
    if _reads_better_out_of_100(setup):
        (name,) = merit
        put(settings, ("rule", "shares"), {name: 100})
        span = _bounds(merit[name])
        merit[name]["scale"] = span if span and (span[0] > 0 or not merit[name].get("transform")) else None
    for name, column in merit.items():
        ends = column.pop("scale", None)
        if has_share(settings, name) and not is_category(column):
            ends = ends if ends and None not in ends else share_ends(setup, name)
            if ends and column.keys() & {"scored", "within"} and sorted(ends) == _bounds(column):
                # The share then goes on following the range, should the rubric change.
                continue
            put(column, ("scale",), ends and sorted(ends, reverse=column.get("better") == "lower"))
    for name in [name for name, column in merit.items() if not _is_settled(column)]:
        put(settings, ("undecided", name), merit.pop(name))
    for criterion in criteria_with(settings, "scored").values():
        criterion["scored"] = {part: weight or 1 for part, weight in criterion["scored"].items()}
    _forget_unused(settings)
    return settings


def policy_of(setup: Setup) -> Policy:
    """The policy that the answers make. Raises InputError, naming no file, unless a round could use it."""
    try:
        return parse_policy(policy_text(finished(setup)))
    except InputError as error:
        raise InputError(replace(problem, file=None) for problem in error.problems) from error


def require_free(path: Path) -> None:
    """Lets a caller find out before it asks its questions."""
    if path.exists():
        raise refusal("policy_exists", file=str(path))
    if not path.parent.is_dir():
        raise refusal("folder_missing", file=str(path.parent))


def save_policy(setup: Setup, path: Path) -> Policy:
    """Never over another file. It is written before it is checked, so that a slip costs no other answer."""
    require_free(path)
    with path.open("x", encoding="utf-8") as file:
        file.write(policy_text(finished(setup), entries(setup)))
    return load_policy(path, draft=True)


def share_ends(setup: Setup, name: str) -> tuple[Decimal, Decimal] | None:
    """The ends, lowest first, between which a criterion earns its share. By default they hold this round's values."""
    column = setup.settings["merit"][name]
    given = column.get("scale") or [None, None]
    if None not in given:
        return min(given), max(given)
    if column.keys() & {"scored", "within"}:
        ends = [own if own is not None else end for own, end in zip(given, _bounds(column) or given, strict=False)]
        return (min(ends), max(ends)) if len(ends) == 2 and None not in ends else None
    if name in setup.wanted and has_share(setup.base, name):
        return None
    scores = [setup.seen(one, setup.current) for one in column.get("readers") or [name]]
    if not (usual := widest(seen.usual for seen in scores if seen)) or usual[0] == usual[1]:
        return None
    step = Decimal(10) ** (usual[1] - usual[0]).adjusted()
    low = (usual[0] / step).to_integral_value(ROUND_FLOOR) * step
    high = (usual[1] / step).to_integral_value(ROUND_CEILING) * step
    low = usual[0] if column.get("transform") and low <= 0 else low
    if (cap := column.get("cap")) is not None and low < cap < high:
        return (cap, high) if column.get("better") == "lower" else (low, cap)
    return low, high


def _bounds(column: Settings) -> list[Decimal] | None:
    return list(PERCENTILES) if column.get("within") else column.get("range")


def _reads_better_out_of_100(setup: Setup) -> bool:
    """A new programme's only criterion, where its own value would be a negative score or a logarithm."""
    merit = list(setup.settings.get("merit", {}).values())
    if setup.base or setup.adopted or len(merit) != 1 or any(setup.settings.get("rule", {}).values()):
        return False
    return not is_category(merit[0]) and (merit[0].get("better") == "lower" or bool(merit[0].get("transform")))


def _forget_unused(settings: Settings) -> None:
    """Other headings, and years without it, are said only of a column that the policy still reads."""
    used = [*named_columns(settings), *filter(None, [get(settings, "scores", "id")])]
    used += fund_uses(settings)
    if rubrics := criteria_with(settings, "scored"):
        used += [*uses(settings), *(own["within"] for own in rubrics.values() if "within" in own)]
    headings = {name: own for name, own in settings.get("headings", {}).items() if name in used}
    lacking = [name for name in get(settings, "file", "lacking") or () if name in used]
    put(settings, ("headings",), headings or None)
    put(settings, ("file", "lacking"), lacking or None)


def _is_settled(column: Settings) -> bool:
    has_direction = is_category(column) or bool(column.keys() & {"better", "within"})
    has_source = bool(column.keys() & {"judged", "readers", "scored", "within"})
    return has_direction and has_source and None not in column.get("scored", {}).values()
