"""A decided round's applicants, as the columns that the record stores."""

import json
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.rule import Criterion, Rule, exact, written
from scholarship_audit.record.rounds import Layout
from scholarship_audit.stats.arrays import Floats

MOST_DECIMALS = 4


def layout_of(cohort: Cohort, rule: Rule) -> Layout:
    """Which columns the stored lists hold."""
    return Layout(
        values=list(cohort.values.columns),
        groups=list(cohort.groups.columns),
        points=[criterion.column for criterion in rule.criteria],
        decimals=[0 if c.levels else _decimals(cohort.values[c.column]) for c in rule.criteria],
        readers={name: int(own.counts(len(cohort)).max()) for name, own in cohort.reviews.items()},
    )


def decision_columns(decisions: pd.DataFrame, cohort: Cohort, rule: Rule) -> dict[str, Any]:
    """What the rule made of each applicant. "points" has a list per criterion."""
    return {
        **{name: decisions[name].tolist() for name in ("id", "pool", "score", "status", "amount", "decided_by")},
        **{name: decisions[name].astype(int).tolist() for name in ("advised", "lottery")},
        "rank": [rank or None for rank in decisions["rank"].fillna(0).tolist()],
        "points": {c.column: _points(c, cohort.values[c.column].where(cohort.finalists)) for c in rule.criteria},
    }


def stored_columns(decisions: pd.DataFrame, cohort: Cohort, rule: Rule) -> dict[str, list[Any]]:
    decided = decision_columns(decisions, cohort, rule)
    facts = cohort.facts
    blank = [""] * len(cohort)
    identity = ("name", "email", "language", "person", "row")
    inputs = [_each(cohort.values[name], _json, "null") for name in cohort.values]
    inputs += [_totals(own, len(cohort)) for own in cohort.reviews.values() if len(own)]
    inputs += _particulars(cohort)
    return decided | {
        **{name: decisions[name].tolist() for name in ("picks", "leaning")},
        **{name: facts[name].tolist() if name in facts else blank for name in identity},
        "asked": _each(facts["amount"], lambda amount: written(exact(amount)), "") if "amount" in facts else blank,
        "inputs": _lists(inputs, len(cohort)),
        "groups": _lists((_each(cohort.groups[name], _json, "null") for name in cohort.groups), len(cohort)),
        "points": ['["' + cells + '"]' for cells in map('","'.join, zip(*decided["points"].values(), strict=True))],
    }


def _totals(reviews: Reviews, files: int) -> list[str]:
    """Each file's totals, with nulls up to the most that any file has."""
    by_file = _by_file(reviews, reviews.total, files)
    blanks = ["null"] * max(map(len, by_file))
    return [",".join(own + blanks[len(own) :]) for own in by_file]


def _particulars(cohort: Cohort) -> list[list[str]]:
    """The last cell of `inputs`, which only a round with adjusted scores or stages has: see `Layout`."""
    members = []
    severities = [
        [f"{name}:[{','.join(own)}]" for own in _by_file(reviews, reviews.severity[reviews.reader], len(cohort))]
        for name, reviews in zip(map(_json, cohort.reviews), cohort.reviews.values(), strict=True)
        if reviews.fit is not None
    ]
    if severities:
        members.append(['"severities":' + own for own in _objects(severities)])
    if "stopped_at" in cohort.facts:
        members.append(_each(cohort.facts["stopped_at"], '"stopped_at":{}'.format, ""))
    return [_objects(members)] if members else []


def _by_file(reviews: Reviews, numbers: Floats, files: int) -> list[list[str]]:
    """A number per review, as text, in the order that numbers a file's reviews."""
    texts = _each(pd.Series(numbers), _json, "null")
    ends = np.cumsum(reviews.counts(files)).tolist()
    return [texts[start:end] for start, end in pairwise([0, *ends])]


def _objects(members: list[list[str]]) -> list[str]:
    return ["{" + own + "}" for own in map(",".join, zip(*members, strict=True))]


def _decimals(column: "pd.Series[Any]") -> int:
    values = column.dropna().to_numpy()
    return next((n for n in range(MOST_DECIMALS) if (values.round(n) == values).all()), MOST_DECIMALS)


def _each(column: "pd.Series[Any]", write: Callable[[Any], str], blank: str) -> list[str]:
    """Each distinct value is written once. A blank has the code -1, which picks the last text."""
    codes, distinct = pd.factorize(column)
    return list(np.array([*map(write, distinct.tolist()), blank], dtype=object)[codes].tolist())


def _json(value: float | str) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _points(criterion: Criterion, values: "pd.Series[Any]") -> list[str]:
    return _each(values, lambda value: written(criterion.points(value)), "")


def _lists(columns: Iterable[list[str]], rows: int) -> list[str]:
    return [f"[{cells}]" for cells in map(",".join, zip(*columns, strict=True))] or ["[]"] * rows
