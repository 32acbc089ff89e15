"""Several files as one cohort, in an order that owes nothing to theirs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.levels import spell
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.names import NOT_STATED, answers_key

_ABSENT = {"outcome": np.int8(-1), "amount": np.nan, "stopped_at": np.int8(-1)}


def join(years: Sequence[Cohort], names: Sequence[str], budgeted: Sequence[str]) -> Cohort:
    """One history from a file per year. A row without a round takes its file's name."""
    if len(years) == 1:
        return _with_pools(_with_rounds(years[0]), budgeted)
    facts = []
    for year, name in zip(years, names, strict=True):
        rounds = year.facts["round"].astype(object).fillna(name) if "round" in year.facts else name
        facts.append(year.facts.assign(round=rounds).astype({"round": str}).astype({"round": "category"}))
    values = _stacked([year.values for year in years])
    groups = _stacked([year.groups for year in years])
    sources = tuple(source for year in years for source in year.sources)
    strays = tuple(stray for year in years for stray in year.strays)
    joined = Cohort(
        values=values,
        groups=groups,
        facts=_stacked(facts),
        sources=sources,
        strays=strays,
        reviews=_reviews(years),
        conversions=tuple(conversion for year in years for conversion in year.conversions),
        out_of=tuple(marked for year in years for marked in year.out_of),
    )
    return _with_pools(_with_rounds(joined), budgeted)


def _reviews(years: Sequence[Cohort]) -> dict[str, Reviews]:
    starts = accumulate(map(len, years), initial=0)
    found = defaultdict(list)
    for year, start in zip(years, starts, strict=False):
        for name, own in year.reviews.items():
            found[name].append((own, start))
    return {name: Reviews.stacked(own) for name, own in found.items()}


def _with_rounds(cohort: Cohort) -> Cohort:
    if "round" in cohort.facts:
        rounds = spell([pd.Categorical(cohort.facts["round"])], blank=NOT_STATED)[0]
        cohort.facts["round"] = rounds.reorder_categories(sorted(rounds.categories))
    return cohort


def _with_pools(cohort: Cohort, budgeted: Sequence[str]) -> Cohort:
    """One level for each pool, however the years spell it: the budget's first, then the others in order."""
    if "pool" in cohort.facts:
        (pools,) = spell([pd.Categorical(cohort.facts["pool"])], budgeted)
        cohort.facts["pool"] = pools.set_categories([*budgeted, *sorted(set(pools.categories) - set(budgeted))])
    return cohort


def _stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    stacked: dict[str, Any] = {}
    for name, model in {name: frame[name] for frame in frames for name in frame.columns}.items():
        blank = None if model.dtype == "category" else _ABSENT.get(name, "")
        parts = [f[name] if name in f else pd.Series(blank, index=f.index, dtype=model.dtype) for f in frames]
        stacked[name] = union_categoricals(parts) if blank is None else pd.concat(parts, ignore_index=True)
    return pd.DataFrame(stacked, index=pd.RangeIndex(sum(map(len, frames))))


def in_order(cohort: Cohort) -> Cohort:
    """By id, then by every kept column. Names and addresses come last, so that purging them moves nobody."""
    facts = cohort.facts
    keys = [_ranks(facts["id"])] if "id" in facts else []
    if keys and keys[0].max(initial=-1) == len(facts) - 1:
        return cohort.take(np.argsort(keys[0]))
    last = [name for name in ("name", "email", "language") if name in facts]
    rest = [name for name in facts.columns if name not in ("id", "row", "sheet", *last)]
    columns = [frame[name] for frame in (cohort.values, cohort.groups, facts[rest + last]) for name in frame.columns]
    # Folding the keys into one number is several times quicker than a sort by each in turn.
    rank = np.zeros(len(facts), dtype=np.int64)
    span = 1
    for key in (*keys, *map(_ranks, columns)):
        size = int(key.max(initial=0)) + 1
        if span * size >= 2**62:
            rank = np.unique(rank, return_inverse=True)[1]
            span = len(facts)
        rank = rank * size + key
        span = span * size
    return cohort.take(np.argsort(rank, kind="stable"))


def _ranks(column: "pd.Series[Any]") -> NDArray[np.intp]:
    """From 0, equal for equal values."""
    if column.dtype == "category":
        ranks = _text_ranks([answers_key(level) for level in column.cat.categories])
        return np.append(ranks + 1, 0)[column.cat.codes.to_numpy()]
    if pd.api.types.is_numeric_dtype(column):
        return pd.factorize(column, sort=True)[0] + 1
    return _text_ranks(np.asarray(column, dtype=object).tolist())


def _text_ranks(texts: list[str]) -> NDArray[np.intp]:
    # Fixed-width text sorts quickest, but one very long cell would set the width of all.
    short = max(map(len, texts), default=0) <= 40
    fixed = "S" if all(map(str.isascii, texts)) else "U"
    array = np.array(texts, dtype=fixed if short else object)
    return np.unique(array, return_inverse=True)[1]
