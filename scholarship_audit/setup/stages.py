"""What a policy says of the stages before a decision. One column may hold several, as the furthest that was reached."""

from collections.abc import Mapping, Sequence

from scholarship_audit.policy.names import level_key
from scholarship_audit.setup.seen import FEW_LEVELS, Seen
from scholarship_audit.setup.settings import Settings, put
from scholarship_audit.setup.values import each_once, list_with, unused_name
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.tables.numbers import NO, YES


def looks_like_a_stage(column: Seen) -> bool:
    is_worded = column.kind != "number" or set(column.values) <= {"0", "1"}
    return speaks_of(column.name, "stage") and is_worded and 0 < len(column.values) <= FEW_LEVELS


def stage_columns(settings: Settings) -> list[str]:
    """In the order of their stages."""
    return list(dict.fromkeys(stage["column"] for stage in settings.get("stages", {}).values()))


def stages_in(settings: Settings, column: str) -> dict[str, Settings]:
    return {name: stage for name, stage in settings.get("stages", {}).items() if stage["column"] == column}


def add_stage(settings: Settings, column: str, name: str) -> None:
    """After the column's other stages, or else after all."""
    stages = settings.get("stages", {})
    name = unused_name(name, stages.__contains__)
    columns = [*stage_columns(settings), column]
    stages = stages | {name: {"column": column}}
    settings["stages"] = dict(sorted(stages.items(), key=lambda item: columns.index(item[1]["column"])))


def passed_by(settings: Settings, column: str, value: str) -> str:
    """How many of a column's stages those with this value passed; "" if nothing says."""
    verdicts = []
    for stage in stages_in(settings, column).values():
        lists = {"passed": stage.get("passed") or YES, "failed": [*stage.get("failed", ()), *NO]}
        verdicts.append(list_with(lists, value) if value else list_with({"failed": stage.get("failed", ())}, value))
    return str(verdicts.count("passed")) if any(verdicts) else ""


def give_passes(settings: Settings, column: str, seen: Sequence[str], answers: Mapping[str, str]) -> None:
    """The column gets as many stages as anybody passed. Those that it had keep their names and labels."""
    before = stages_in(settings, column)
    listed = [value for stage in before.values() for key in ("passed", "failed") for value in stage.get(key, ())]
    given = {level_key(value): answer for value, answer in answers.items()}
    values = each_once(listed, seen, answers)
    said = {value: given.get(level_key(value), passed_by(settings, column, value)) for value in values}
    passes = {value: int(answer) for value, answer in said.items() if answer}
    most = max([1, *passes.values()])
    for name in list(before)[most:]:
        put(settings, ("stages", name), None)
    for number in range(len(before) + 1, most + 1):
        add_stage(settings, column, next((value for value in passes if passes[value] == number), column))
    for number, stage in enumerate(stages_in(settings, column).values(), 1):
        put(stage, ("passed",), [value for value in passes if passes[value] >= number] or None)
        put(stage, ("failed",), [value for value in passes if passes[value] < number] or None)


def give_places(settings: Settings, places: Mapping[str, str]) -> None:
    """Move some columns to other places, from 1. A column that is moved takes the place from the one that had it."""

    def place(stage: Settings) -> tuple[int, int]:
        present = columns.index(stage["column"]) + 1
        wanted = int(places.get(stage["column"]) or present)
        return wanted, wanted - present

    columns = stage_columns(settings)
    settings["stages"] = dict(sorted(settings["stages"].items(), key=lambda item: place(item[1])))
