"""A decided round's applicants, as the columns that the record stores."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.rule import Criterion, Rule, exact, written
from scholarship_audit.record.rounds import Layout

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
    reviews = (one for own in cohort.reviews.values() for _, one in _side_by_side(own, len(cohort)).items())
    inputs = [*(cohort.values[name] for name in cohort.values), *reviews]
    return decided | {
        **{name: decisions[name].tolist() for name in ("picks", "leaning")},
        **{name: facts[name].tolist() if name in facts else blank for name in identity},
        "asked": _each(facts["amount"], lambda amount: written(exact(amount)), "") if "amount" in facts else blank,
        "inputs": _lists((_each(column, _json, "null") for column in inputs), len(cohort)),
        "groups": _lists((_each(cohort.groups[name], _json, "null") for name in cohort.groups), len(cohort)),
        "points": ['["' + cells + '"]' for cells in map('","'.join, zip(*decided["points"].values(), strict=True))],
    }


def _side_by_side(reviews: Reviews, files: int) -> pd.DataFrame:
    place = pd.Series(reviews.file).groupby(reviews.file).cumcount()
    return pd.Series(reviews.total, index=[reviews.file, place]).unstack().reindex(range(files))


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
