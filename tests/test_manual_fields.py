"""docs/reference/results.md against the types that are written as JSON, and against what commands really print.

A heading in backticks names an output, or a path within the output above it. The first cells of the table under it
name fields, which may be paths too. A type that appears in several places need only be described in one.
"""

import dataclasses
import json
import re
from pathlib import Path
from typing import Annotated, get_args, get_origin, get_type_hints

import pytest
from pydantic.fields import FieldInfo
from typer.testing import CliRunner
from typing_extensions import is_typeddict

from scholarship_audit.casework.events import Attested
from scholarship_audit.casework.explanation import Explanation
from scholarship_audit.casework.log import Logged
from scholarship_audit.casework.sealed import Applicant, Offer
from scholarship_audit.casework.state import Appeal, Request
from scholarship_audit.cli.main import app
from scholarship_audit.law.duties import Duty
from scholarship_audit.policy.rule import Rule
from scholarship_audit.problems import Problem
from scholarship_audit.record.events import KIND_NAMES
from scholarship_audit.report.workbooks.csv_lists import CSV_COLUMNS, OFFER_COLUMNS
from scholarship_audit.report.workbooks.scores import COLUMNS as SCORE_COLUMNS
from scholarship_audit.results.current import MonitoredRound
from scholarship_audit.results.document import Document
from scholarship_audit.results.export import ApplicationId
from scholarship_audit.results.review import ImportedReview
from scholarship_audit.results.stress import StressDocument
from scholarship_audit.results.verification import Verification
from scholarship_audit.workflows.check import FileCheck
from tests.record.programmes import sealed

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "reference" / "results.md").read_text("utf-8")
# Commands take these out before they print.
NOT_WRITTEN = {(Applicant, "picks"), (Logged, "event")}
# The events that are about one applicant, and so can be in an export.
OWN_EVENTS = {"appeal_opened", "appeal_resolved", "requested", "request_answered", "redated", "copied"}
OWN_EVENTS |= {"declined", "revoked", "offered", "kept", "undone"}


def loose(*names, **hints):
    """An object that a command puts together by hand. Keys that are only named hold no object."""
    return dataclasses.make_dataclass("Loose", (dict.fromkeys(names, object) | hints).items())


def extended(kind, *names, **hints):
    """A type to which a command adds keys."""
    return type(kind.__name__, (kind,), {"__annotations__": dict.fromkeys(names, object) | hints})


def objects_in(hint):
    """The types with fields that a hint holds: itself, or within a list, a table or a union."""
    if dataclasses.is_dataclass(hint) or is_typeddict(hint):
        return [hint]
    parts = get_args(hint)[:1] if get_origin(hint) is Annotated else get_args(hint)
    return [kind for part in parts for kind in objects_in(part)]


def fields_of(kind):
    """By JSON key, the class that declares each field, and its hint."""
    found = {}
    for name, hint in get_type_hints(kind, include_extras=True).items():
        owner = next(base for base in reversed(kind.__mro__) if name in vars(base).get("__annotations__", ()))
        settings = [part for part in getattr(hint, "__metadata__", ()) if isinstance(part, FieldInfo)]
        if (owner, name) not in NOT_WRITTEN and not any(setting.exclude for setting in settings):
            found[next((setting.alias for setting in settings if setting.alias), name)] = (owner, hint)
    return found


def exported_event():
    """An export merges each event with its personal part, less a copy's path."""
    hints = {}
    for kind in (kind for kind, name in KIND_NAMES.items() if name in OWN_EVENTS):
        own = get_type_hints(kind)
        for part in objects_in(own.pop("personal", None)):
            own |= get_type_hints(part)
        hints |= own
    del hints["path"]
    return loose("kind", "at", "by", "undone", **hints)


EXPLAINED = extended(Explanation, "id", "awarded", "draft", "to_reach_cutoff", "not_used")
APPLICATION = loose(
    "round",
    "labels",
    held=extended(Applicant, "awarded_by_configurations"),
    rule=Rule,
    explanation=EXPLAINED,
    events=list[exported_event()],
    blind_review=list[loose("code", "answers")],
    fund_rules=dict[str, Rule],
    offers=list[Offer],
)
OUTPUTS = {
    "results.json": Document,
    "stress.json": StressDocument,
    "check --json": extended(FileCheck, "format", "ok", problems=list[extended(Problem, "message")]),
    "explain --json": EXPLAINED,
    "export": loose("programme", "date", holds=list[ApplicationId], applications=list[APPLICATION]),
    "appeal list --json": Appeal,
    "request list --json": Request,
    "log --json": extended(Logged, "kind", "what"),
    "review import --json": extended(ImportedReview, "round"),
    "monitor --json": loose("date", rounds=list[MonitoredRound]),
    "attest --json": loose("round", duties=list[Duty]),
    "attest DUTY --json": extended(Attested, "by", "at"),
    "verify --json": extended(Verification, "whole"),
    "awards.csv": loose(*CSV_COLUMNS, "funds"),
    "offers.csv": loose(*OFFER_COLUMNS),
    "scores.csv": loose(*SCORE_COLUMNS, "round", "criterion"),
}


def described():
    """Each field that the page describes, as its output and its path."""
    output = None
    for title, text in re.findall(r"(?ms)^#+ `([^`]+)`$(.*?)(?=^#|\Z)", PAGE):
        output = title if title in OUTPUTS else output
        above = "" if title in OUTPUTS else f"{title}."
        table = re.search(r"(?m)^\| Field \|.*\n((?:\|.*\n)+)", text)[1]
        for cell in re.findall(r"(?m)^\|([^|]*)", table):
            yield from ((output, above + name) for name in re.findall(r"`([^`]+)`", cell))


def declared(output, path):
    """The class and the key that a path ends at; None if there is no such field."""
    kinds = [OUTPUTS[output]]
    for key in path.split("."):
        fields = {name: field for kind in kinds for name, field in fields_of(kind).items()}
        if key not in fields:
            return None
        owner, hint = fields[key]
        kinds = objects_in(hint)
    return owner, key


def paths_in(kind, above=""):
    for key, (owner, hint) in fields_of(kind).items():
        yield above + key, (owner, key)
        for inner in objects_in(hint):
            yield from paths_in(inner, f"{above}{key}.")


def is_table(hint):
    return get_origin(hint) is dict or any(map(is_table, get_args(hint)))


def unknown_keys(value, hint):
    """The keys of a JSON value that its hint does not declare."""
    kinds = objects_in(hint)
    if isinstance(value, list):
        return [key for row in value for key in unknown_keys(row, hint)]
    if not kinds or not isinstance(value, dict):
        return []
    if is_table(hint):
        return unknown_keys(list(value.values()), kinds[0])
    fields = fields_of(kinds[0])
    within = [key for name in value.keys() & fields for key in unknown_keys(value[name], fields[name][1])]
    return [*value.keys() - fields, *within]


def test_the_page_names_no_field_that_does_not_exist():
    assert [field for field in described() if not declared(*field)] == []


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_page_describes_every_field(output):
    known = {declared(*field) for field in described()}
    assert [path for path, field in paths_in(OUTPUTS[output]) if field not in known] == []


def test_the_page_names_every_kind_of_event():
    assert [name for name in KIND_NAMES.values() if f"`{name}`" not in PAGE] == []


def test_commands_print_no_other_keys(home):
    sealed(home)
    sample = ROOT / "data" / "samples" / "bursary" / "applicants.csv"

    def printed(*words):
        done = CliRunner().invoke(app, [*words, "--home", str(home)], catch_exceptions=False)
        assert done.stdout, done.stderr
        return done.stdout

    printed("decline", "ID-01")
    printed("request", "open", "ID-01")
    printed("appeal", "open", "ID-01", "--grounds", "Misread", "--set", "grade=91")
    arguments = {
        "check --json": ["check", str(sample), "--policy", str(ROOT / "policies" / "excellence.toml"), "--json"],
        "explain --json": ["explain", "ID-09", "--json"],
        "export": ["export", "ID-01"],
        "attest DUTY --json": ["attest", "collection-notice", "--by", "Officer", "--note", "On file", "--json"],
    }
    for output in ("appeal list", "request list", "log", "monitor", "attest", "verify"):
        arguments[f"{output} --json"] = [*output.split(), "--json"]
    for output, words in arguments.items():
        value = json.loads(printed(*words))
        assert value, output
        assert unknown_keys(value, OUTPUTS[output]) == [], output
