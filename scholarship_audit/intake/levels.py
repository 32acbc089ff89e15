"""One spelling and one order for each group and level, across all the files of a round."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.out_of import unlike_scales
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import (
    NOT_STATED,
    Listed,
    answers_key,
    has_separator,
    is_not_stated,
    level_key,
    nearest,
)
from scholarship_audit.problems import Code, Problem
from scholarship_audit.tables import limits


def harmonise(cohorts: Sequence[Cohort], policy: Policy) -> tuple[list[Cohort], list[Problem]]:
    """The first cohort, which is the history if there is one, says which level is the largest."""
    frames = {part: [getattr(cohort, part).copy(deep=False) for cohort in cohorts] for part in ("values", "groups")}
    files = ", ".join(source.file for cohort in cohorts for source in cohort.sources)
    problems = list(unlike_scales(cohorts))
    for part, tables in frames.items():
        for name in [name for name in tables[0] if tables[0][name].dtype == "category"]:
            is_group = part == "groups"
            section = policy.groups[name] if is_group else policy.columns.get(name)
            reference = section.reference if section else None
            columns = [table[name].array for table in tables]
            limit = limits.GROUPS if is_group else limits.LEVELS
            spelt = spell(columns, _written(policy, name, is_group), reference, NOT_STATED if is_group else None)
            levels = list(dict.fromkeys(level for column in spelt for level in column.categories))
            if len(levels) > limit:
                code: Code = "too_many_groups" if is_group else "too_many_levels"
                problems.append(Problem(code, files, column=name, details={"n": len(levels), "limit": limit}))
            elif is_group and reference and not _declared(policy, name) and is_not_stated(reference):
                problems.append(Problem("reference_not_stated", column=name, value=reference))
            elif reference and not _declared(policy, name) and _lacks(levels, reference):
                near = nearest(reference, levels)
                problems.append(Problem("reference_missing", files, None, name, reference, suggestion=near))
            for table, column in zip(tables, spelt, strict=True):
                table[name] = column
    both = zip(cohorts, frames["values"], frames["groups"], strict=True)
    return [replace(cohort, values=values, groups=groups) for cohort, values, groups in both], problems


def spell(
    columns: Sequence[pd.Categorical],
    written: Iterable[str] = (),
    reference: str | None = None,
    blank: str | None = None,
) -> list[pd.Categorical]:
    """Levels as the policy has `written` them, or else in their commonest spelling; the reference first."""
    written = list(written)
    listed = Listed(written)
    keys = [[_key(text, listed) for text in column.categories] for column in columns]
    sizes: list[Counter[str]] = [Counter() for _ in columns]
    uses: Counter[tuple[str, str]] = Counter()
    for column, its_keys, size in zip(columns, keys, sizes, strict=True):
        counts = np.bincount(column.codes + 1, minlength=len(its_keys) + 1)[1:].tolist()
        for text, key, n in zip(column.categories, its_keys, counts, strict=True):
            # The first file's spelling wins, so that a history reads the same alone as beside a round.
            if n and (size is sizes[0] or key not in sizes[0]):
                uses[key, text] += n
            if n:
                size[key] += n
    names = dict(sorted(uses, key=lambda use: (uses[use], not use[1].isupper(), not use[1].islower(), use[1])))
    names |= {key: text for text in reversed(written) if (key := level_key(text)) in names}
    names.pop(level_key(blank or ""), None)
    wanted = None if reference is None else _key(reference, listed)
    order = sorted(names, key=lambda key: level_key(names[key]))
    first = max(order, key=lambda k: (k == wanted, all(k in size for size in sizes), sizes[0][k]), default=None)
    order.sort(key=lambda key: key != first)
    spelt: list[Any] = []
    for column, its_keys, size in zip(columns, keys, sizes, strict=True):
        place = {key: i for i, key in enumerate(key for key in order if key in size)}
        missing = len(place) if blank else -1
        codes = np.array([*(place.get(key, missing) for key in its_keys), missing])[column.codes]
        levels = [names[key] for key in place] + ([blank] if blank and (codes == missing).any() else [])
        spelt.append(pd.Categorical.from_codes(codes, pd.Index(levels, dtype=str)))
    return spelt


def _key(text: str, listed: Listed) -> str:
    """The same for ticked boxes in any order, unless the policy lists two orders apart."""
    found = listed.find(text)
    return answers_key(text) if found is None else level_key(found)


def _lacks(levels: list[str], reference: str) -> bool:
    return bool(set(levels) - {NOT_STATED}) and Listed(levels).find(reference) is None


def _declared(policy: Policy, name: str) -> list[str]:
    """The levels that the policy itself lists, whether or not anybody has them."""
    if name in policy.groups:
        return list(policy.groups[name].members)
    return list(policy.level_points(name))


def _written(policy: Policy, name: str, is_group: bool) -> list[str]:
    section = policy.groups[name] if is_group else policy.columns.get(name)
    written = _declared(policy, name)
    if not is_group and (condition := policy.eligibility.get(name)):
        # A replay judges the stored text, so these must keep the order in which the condition lists them.
        written += [value for value in (*condition.allowed, *condition.excluded) if has_separator(value)]
    mentioned = list(policy.groups[name].labels) if is_group else []
    if section and section.reference:
        mentioned.append(section.reference)
    for value in mentioned:
        if Listed(written).find(value) is None:
            written.append(value)
    return written
