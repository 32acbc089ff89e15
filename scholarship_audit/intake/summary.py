"""How each column of a file was read, in enough detail that a misreading would show."""

import hashlib
import json
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.fields import FileKind, fields_of, under_headings
from scholarship_audit.intake.reviews import UNCOUNTED
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import answers_key, fold, nearest
from scholarship_audit.policy.rule import written
from scholarship_audit.results.preview import ReviewsRead
from scholarship_audit.serial import dumped
from scholarship_audit.tables.numbers import NO, YES
from scholarship_audit.tables.table import Table

_LEVELS_LISTED = 200


@dataclass(frozen=True)
class ColumnSummary:
    """`heading` is the file's name for the column. `kind` is None if the file lacks it, or it is not read.

    `blank` counts what could not be read too. `levels` are the commonest, of `distinct` in all.
    """

    column: str
    role: str
    heading: str | None
    kind: Literal["number", "category", "text"] | None = None
    filled: int = 0
    blank: int = 0
    distinct: int = 0
    min: float | None = None
    max: float | None = None
    mean: float | None = None
    sum: float | None = None
    levels: dict[str, int] | None = None
    suggestion: str | None = None


def kind_of_file(table: Table, policy: Policy) -> FileKind:
    """A history has decisions. So has a committee's provisional list, but with ids, and for a single round."""
    who = policy.applicants
    columns = Columns(under_headings(table, policy), None)
    if not who.decision or not columns.has(who.decision):
        return "applicants" if who.id or not who.decision else "history"
    cells = columns.cells(who.decision)
    found = columns.meanings(
        who.decision, [("", *who.withdrawn, *who.ineligible), (*who.awarded, *who.refused, *YES, *NO)]
    )
    if not (found == 1).any() and len(np.unique(cells.codes[found == UNKNOWN])) < 2:
        return "applicants"
    one_round = not who.round or len(columns.levels(who.round).categories) < 2
    return "applicants" if policy.decided_by == "committee" and columns.has(who.id) and one_round else "history"


def summarise_columns(table: Table, cohort: Cohort, policy: Policy, kind: FileKind) -> list[ColumnSummary]:
    table = under_headings(table, policy)
    summaries = []
    for field in fields_of(policy, kind):
        heading = next((table.header[place] for place in table.places(field.name)), None)
        if heading is None and field.name not in cohort.reviews:
            summaries.append(ColumnSummary(field.name, field.role, None, suggestion=nearest(field.name, table.unread)))
            continue
        if field.role == "reader":
            columns = Columns(table, policy.file.decimal)
            read: Any = pd.Series(columns.numbers(field.name, None, columns.everyone))
        elif field.role in ("stage", "panel"):
            read = pd.Series(Columns(table, None).levels(field.name))
        else:
            read = _as_read(cohort, field.name, field.role)
        summaries.append(ColumnSummary(field.name, field.role, heading, **({} if read is None else _figures(read))))
    return summaries


def summarise_reviews(cohort: Cohort) -> tuple[ReviewsRead, ...]:
    """For each criterion that readers scored, what counts and what was left out."""
    summaries = []
    for name, reviews in cohort.reviews.items():
        each = np.unique(reviews.file, return_counts=True)[1].tolist()
        reasons = reviews.left_out["why"].value_counts()
        summaries.append(
            ReviewsRead(
                criterion=name,
                reviews=len(reviews),
                readers=len(reviews.names),
                files=len(each),
                fewest=min(each, default=0),
                most=max(each, default=0),
                left_out={why: int(reasons[why]) for why in UNCOUNTED if why in reasons},
            )
        )
    return tuple(summaries)


def content_digest(cohort: Cohort) -> str:
    """The same for any two files that read alike, whatever their format, order and spelling."""
    digest = hashlib.sha256()
    for frame in (cohort.values, cohort.groups, cohort.facts.drop(columns=["row", "sheet"], errors="ignore")):
        for name, column in frame.items():
            if column.dtype == "category":
                keys = np.array([*map(answers_key, column.cat.categories), ""], dtype=object)
                cells = "\0".join(keys[column.cat.codes.to_numpy()]).encode()
            elif pd.api.types.is_numeric_dtype(column):
                cells = np.nan_to_num(column.to_numpy("<f8"), nan=np.inf).tobytes()
            else:
                cells = "\0".join(column.tolist()).encode()
            digest.update(f"{name}\0{len(cells)}\0".encode() + cells)
    for reviews in cohort.reviews.values():
        digest.update(reviews.file.astype("<i8").tobytes() + reviews.total.astype("<f8").tobytes())
        digest.update(reviews.reader.astype("<i8").tobytes())
    if cohort.funds:
        chosen = [] if cohort.choices is None else cohort.choices.sort_values(["file", "fund"]).to_numpy().tolist()
        listed = [(int(file), fund, status, written(amount)) for file, fund, status, amount in chosen]
        digest.update(fold(json.dumps([list(map(dumped, cohort.funds)), listed], ensure_ascii=False)).encode())
    return digest.hexdigest()


def _as_read(cohort: Cohort, name: str, role: str) -> Any:
    facts = cohort.facts
    if role == "group":
        return cohort.groups[name]
    if role in ("merit", "context", "screen", "undecided", "eligibility", "fund"):
        return cohort.values.get(name)
    if role == "status":
        return facts["standing"]
    if role not in facts:
        return None
    if role == "decision":
        codes = np.where(facts.get("alternate", False), 2, facts[role])
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(["refused", "awarded", "alternate"])))
    if role == "outcome":
        return pd.Series(pd.Categorical.from_codes(facts[role], pd.Index(["failure", "success"])))
    return facts[role].replace("", None).astype("category") if role == "language" else facts[role]


def _figures(column: "pd.Series[Any]") -> dict[str, Any]:
    is_number = pd.api.types.is_numeric_dtype(column)
    given = column.dropna() if is_number or column.dtype == "category" else column[column != ""]
    figures: dict[str, Any] = {"filled": len(given), "blank": len(column) - len(given), "distinct": given.nunique()}
    if column.dtype == "category":
        counts = given.value_counts(sort=False).sort_values(ascending=False, kind="stable")
        return figures | {"kind": "category", "levels": counts[counts > 0].iloc[:_LEVELS_LISTED].to_dict()}
    if is_number and len(given):
        total = math.fsum(given.tolist())
        figures |= {"min": given.min(), "max": given.max(), "mean": total / len(given), "sum": round(total, 6)}
    return figures | {"kind": "number" if is_number else "text"}
