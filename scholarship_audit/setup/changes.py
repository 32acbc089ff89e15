"""What differs between the files and the policy: a column that is missing, or that is on another scale."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from scholarship_audit.errors import InputError
from scholarship_audit.policy.rule import Rule, written
from scholarship_audit.problems import Problem
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.roles import give_roles, named_columns
from scholarship_audit.setup.scores import file_heading, give_uses, uses
from scholarship_audit.setup.seen import Seen
from scholarship_audit.setup.settings import (
    SECTIONS,
    Settings,
    criteria_with,
    get,
    is_category,
    is_weighed,
    put,
    rules_in,
)
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.values import each_once
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.stats.arrays import Floats

# The answer for a column that is no longer there.
GONE = "-"
_NEEDED_OF_THE_PAST = ("merit", "context", "screen", "group", "decision", "stage", "panel")
# What the record keeps of a column that a reader's name heads.
_STAND_IN = r"Reader \(\d+\)"
# With more than this outside a column's range, or all within this much of its top, the scale has probably changed.
_TELLING_SHARE = 0.1


@dataclass(frozen=True)
class Missing:
    """A column of the policy that a sheet lacks, and that sheet's `spare` columns. One that is `vital` cannot go."""

    name: str
    sheet: SeenSheet
    is_past: bool
    spare: tuple[Seen, ...]
    vital: bool = False

    @property
    def question(self) -> Question:
        return Question("became", (self.name, place_of(self.sheet), int(self.is_past)))


def place_of(sheet: SeenSheet) -> str:
    table = sheet.table
    return f"{table.file} ({table.sheet})" if len(table.sheets) > 1 else table.file


def missing_from_sheets(setup: Setup) -> Iterator[Missing]:
    """The policy's columns that a sheet lacks. Each is given for one sheet: its answer may hold for the others."""
    named = named_columns(setup.settings)
    expected = named_columns(setup.base)
    is_history = setup.round_name is None and bool(setup.decided) and not setup.history
    for name, role in named.items():
        is_scored = bool(get(setup.settings, role, name, "scored"))
        if get(setup.settings, role, name, "readers") or (is_scored and setup.past_reviews):
            continue
        # Without their reviews, past years may have kept each file's mean.
        is_spared = is_scored or role == "round" or name == get(setup.settings, "outcome", "column")
        is_spared |= role == "decision" and (setup.settings.get("decided_by") != "committee" or name not in expected)
        is_spared |= is_history and role in ("aside", "fund")
        sheets = [] if is_spared else setup.lacking(name, setup.current)
        is_past = not sheets
        if is_past and role in _NEEDED_OF_THE_PAST and name not in (get(setup.settings, "file", "lacking") or ()):
            sheets = setup.lacking(name, setup.past)
        for sheet in sheets[:1]:
            taken = [sheet.under(*setup.names(other)) for other in named if _is_settled(setup, other, expected)]
            yield Missing(name, sheet, is_past, tuple(column for column in sheet.as_in_file if column not in taken))
    yield from _missing_from_attached(setup)


def _missing_from_attached(setup: Setup) -> Iterator[Missing]:
    settings = setup.settings
    keys = [file_heading(settings), get(settings, "scores", "reader") or "reader"]
    needs = [(sheet, list(uses(settings))) for sheet in setup.score_sheets if criteria_with(settings, "scored")]
    if setup.conflicts and setup.has_readers:
        needs.append((setup.conflicts, keys))
    asked = set()
    for sheet, names in needs:
        taken = [sheet.under(*setup.names(name)) for name in names]
        spare = tuple(column for column in sheet.as_in_file if column not in taken)
        for name in (name for name, column in zip(names, taken, strict=True) if not column and name not in asked):
            asked.add(name)
            yield Missing(name, sheet, False, spare, vital=name in keys or sheet is not setup.reviews)


def say_what_it_became(setup: Setup, question: Question, heading: str) -> None:
    """The policy keeps its own name for a column, so that the sealed weights and the earlier rounds still fit."""
    name, _, is_past = map(str, question.key)
    settings = setup.settings
    named = named_columns(settings)
    is_attached = question.key[1] in (one.question.key[1] for one in _missing_from_attached(setup))
    if is_attached:
        _in_attached(setup, question, heading)
    elif heading != GONE and named.get(name) == "reader" and re.fullmatch(_STAND_IN, name):
        # Under [headings], the reader's name would outlive a purge.
        give_roles(setup, {heading: "unused"})
        for own in criteria_with(settings, "readers").values():
            own["readers"] = [heading if reader == name else reader for reader in own["readers"]]
    elif heading != GONE:
        give_roles(setup, {heading: "unused"})
        _also_headed(settings, name, heading, question)
    elif is_past == "1":
        put(settings, ("file", "lacking"), each_once(get(settings, "file", "lacking"), [name]))
    else:
        give_roles(setup, {name: "unused"})


def _in_attached(setup: Setup, question: Question, heading: str) -> None:
    settings = setup.settings
    name = str(question.key[0])
    is_id = name == file_heading(settings)
    own_id = get(settings, "applicants", "id")
    if heading == GONE:
        give_uses(setup, {name: "unused"})
    elif not criteria_with(settings, "scored"):
        put(settings, ("scores", "id" if is_id else "reader"), heading)
    elif is_id and heading == own_id:
        # No heading can stand for two of the policy's columns, so all the ids go by the applicants'.
        put(settings, ("scores", "id"), None)
        others = setup.names(name)
        put(settings, ("headings", name), None)
        for other in others:
            _also_headed(settings, own_id, other, question)
    else:
        _also_headed(settings, name, heading, question)


def _also_headed(settings: Settings, name: str, heading: str, question: Question) -> None:
    if any(heading in others for column, others in settings.get("headings", {}).items() if column != name):
        raise InputError([Problem("heading_taken", value=heading, details={"question": question})])
    put(settings, ("headings", name), each_once(get(settings, "headings", name), [heading]))


def off_scale(setup: Setup) -> Iterator[tuple[str, str]]:
    """The section and name of each column whose numbers no longer look as if they were on the last policy's scale."""
    for section in SECTIONS:
        for name, column in setup.settings.get(section, {}).items():
            span = get(setup.base, section, name, "range")
            if not span or span != column.get("range") or is_category(column) or column.keys() & {"scored", "within"}:
                continue
            headings = [heading for one in column.get("readers") or [name] for heading in setup.names(one)]
            values = np.concatenate(
                [[], *(_numbers(sheet, heading) for sheet in setup.current for heading in headings)]
            )
            outside = (values < float(span[0])) | (values > float(span[1]))
            is_shrunk = len(values) and np.quantile(values, 0.95) <= _TELLING_SHARE * float(span[1])
            if outside.sum() > max(2, _TELLING_SHARE * len(values)) or (is_shrunk and speaks_of(name, "score")):
                yield section, name


def rescale(setup: Setup, section: str, name: str, top: Decimal) -> None:
    """Restate the rule on a scale that ends at `top`, so that it means what it did."""
    settings = setup.settings
    column = settings[section][name]
    factor = top / Decimal(column["range"][1])
    if factor == 1:
        return
    if section == "merit" and setup.adopted and not is_weighed(settings.get("rule", {})):
        put(settings, ("rule", "weights"), _as_declared(setup.adopted, settings))
    column["earlier_ranges"] = [*column.get("earlier_ranges", ()), column["range"]]
    for holder in (column, get(settings, "eligibility", name) or {}):
        for key in holder.keys() & {"range", "scale"}:
            holder[key] = [_short(end * factor) for end in holder[key]]
        for key in holder.keys() & {"cap", "min", "max"}:
            holder[key] = _short(holder[key] * factor)
    for rule in rules_in(settings):
        if (weight := get(rule, "weights", name)) and not column.get("transform"):
            rule["weights"][name] = _short(weight / factor)


def _as_declared(rule: Rule, settings: Settings) -> Settings:
    weights: Settings = dict.fromkeys(rule.unused, Decimal(0))
    for one in rule.criteria:
        weights[one.column] = (
            one.levels if one.levels and not get(settings, "merit", one.column, "points") else one.weight
        )
    return weights


def _is_settled(setup: Setup, name: str, expected: dict[str, str]) -> bool:
    """Whether a column has a use of its own. A guess for it must not hide it from the question."""
    return name in expected or named_columns(setup.settings)[name] != "undecided"


def _numbers(sheet: SeenSheet, heading: str) -> Floats:
    values = sheet.numbers(heading)
    return np.asarray(values[~np.isnan(values)])


def _short(number: Decimal) -> Decimal:
    return Decimal(written(Decimal(f"{number:.6g}")))
