"""Reading a policy, with every problem in it reported at once."""

import dataclasses
import io
import re
import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.consistency import contradictions, undecided
from scholarship_audit.policy.model import Policy, Section
from scholarship_audit.policy.names import nearest
from scholarship_audit.problems import Code, Problem

PolicySource = Policy | str | PathLike[str]

_CODES: dict[str, Code] = {
    "extra_forbidden": "policy_unknown_key",
    "missing": "policy_missing_key",
    "literal_error": "policy_choice",
    "greater_than": "policy_too_low",
    "greater_than_equal": "policy_too_low",
    "less_than": "policy_too_high",
    "less_than_equal": "policy_too_high",
    "tuple_type": "policy_list",
    "finite_number": "policy_number",
}
_CODES_BY_TYPE: dict[str, Code] = {"int": "policy_whole_number", "decimal": "policy_number", "float": "policy_number"}


def load_policy(source: PolicySource, *, draft: bool = False) -> Policy:
    """The policy in a TOML file. A `draft` may still hold undecided value judgements."""
    if isinstance(source, Policy):
        if problems := _faults(source, draft=draft):
            raise InputError(problems, source.language)
        return source
    path = Path(source)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise refusal("policy_unreadable", file=str(path), reason=error.strerror) from error
    return decode_policy(content, path.name, draft=draft)


def decode_policy(content: bytes, file: str, *, draft: bool) -> Policy:
    """The same from a file's bytes."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise refusal("policy_encoding", file=file) from error
    return parse_policy(text, file, draft=draft)


def parse_policy(text: str, file: str = "policy.toml", *, draft: bool = False) -> Policy:
    """The same from TOML text."""
    try:
        settings = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        problem = Problem("policy_syntax", file, line and int(line[1]), details={"reason": str(error)})
        raise InputError([problem], "fr" if re.search(r"(?m)^language *= *.fr", text) else "en") from error
    try:
        policy = Policy.model_validate(settings)
    except ValidationError as error:
        problems = list(_shape_problems(error, settings))
    else:
        problems = _faults(policy, draft=draft)
        if not problems:
            return policy
    language = "fr" if settings.get("language") == "fr" else "en"
    raise InputError((dataclasses.replace(problem, file=file) for problem in problems), language)


def _faults(policy: Policy, *, draft: bool) -> list[Problem]:
    return [*contradictions(policy), *(() if draft else undecided(policy))]


def _shape_problems(error: ValidationError, settings: Mapping[str, Any]) -> Iterator[Problem]:
    seen = set()
    for fault in error.errors():
        path = _written_part(fault["loc"], settings)
        code = _CODES.get(fault["type"]) or _CODES_BY_TYPE.get(fault["type"].split("_")[0], "policy_value")
        if code == "policy_missing_key" and isinstance(fault["loc"][-1], str):
            path.append(fault["loc"][-1])
        elif code == "policy_missing_key":
            code = "policy_value"
        key = ".".join(path)
        value = str(fault["input"])
        context = fault.get("ctx", {})
        if key in seen:  # a setting that may take two forms fails once for each
            continue
        seen.add(key)
        choices = [c for c in re.findall(r"'(.*?)'", context.get("expected", "")) if c != "undecided"]
        details = {"key": key, "choices": choices, "limit": next(iter(context.values()), None)}
        suggestion = nearest(value, choices)
        if code == "policy_unknown_key":
            sections = dict(_sections(Policy, ""))
            pattern = ".".join(path[:1] + ["*"] * (len(path) > 2)) if len(path) > 1 else ""
            homes = [name for name, keys in sections.items() if path[-1] in keys and not name.startswith("undecided")]
            suggestion = (
                None if homes else nearest(path[-1], sections.get(pattern) or sections.get(".".join(path[:-1]), ()))
            )
            if homes:
                code = "policy_key_too_late" if "" in homes else "policy_key_misplaced"
                details["choices"] = [f"[{home.replace('*', '…')}]" for home in homes]
        yield Problem(code, value=value, details=details, suggestion=suggestion)


def _written_part(location: tuple[int | str, ...], settings: Any) -> list[str]:
    """The keys of pydantic's location that are in the file; the rest name its own types."""
    path = []
    for step in location:
        if isinstance(settings, dict) and step in settings:
            path.append(str(step))
            settings = settings[step]
        elif isinstance(settings, list) and isinstance(step, int) and step < len(settings):
            settings = settings[step]
    return path


def _sections(shape: Any, name: str) -> Iterator[tuple[str, list[str]]]:
    """Each section's keys, under a name such as "budget" or "merit.*"."""
    if isinstance(shape, type) and issubclass(shape, Section):
        yield name, list(shape.model_fields)
        for key, field in shape.model_fields.items():
            yield from _sections(field.annotation, f"{name}.{key}".lstrip("."))
    for inner in get_args(shape):
        yield from _sections(inner, f"{name}.*" if get_origin(shape) is dict else name)
