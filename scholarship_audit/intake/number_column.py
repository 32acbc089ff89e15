"""A column of numbers, whose cells tell each other which mark is the decimal one."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.policy.names import fold
from scholarship_audit.problems import Code
from scholarship_audit.tables.cells import Cells
from scholarship_audit.tables.numbers import NO, YES, Readings, means_blank, readings
from scholarship_audit.tables.scores import Score, read_score

# Nearly every cell of a clean file: it has one meaning, and float() finds it.
_SIMPLE = re.compile(r"-?\d{1,12}(?:([.,])\d\d?)?", re.ASCII)
_OUTNUMBERED = 20


@dataclass(frozen=True)
class Numbers:
    """A value for each distinct cell, NaN if it is blank or at fault; and the cells at fault, by problem code.

    `out_of` is 10 for scores such as "8/10". `marks` are the decimal marks that its cells give away.
    """

    values: NDArray[np.float64]
    faults: dict[Code, list[int]]
    marks: frozenset[str]
    out_of: Decimal | None = None


def read_numbers(cells: Cells, decimal: str | None = None, *, assume_point: bool = False) -> Numbers:
    """`decimal` is the policy's mark. With `assume_point`, 3.125 is a fraction unless something says otherwise."""
    values = [math.nan] * len(cells.distinct)
    typed: dict[int, Readings] = {}
    marks: Counter[str | None] = Counter()
    for i, cell in enumerate(cells.distinct):
        if not isinstance(cell, str):
            values[i] = _as_shown(cell)
            if not abs(cell) < 1e15:
                typed[i] = Readings(None, None)
        elif simple := _SIMPLE.fullmatch(cell):
            values[i] = float(cell.replace(",", "."))
            marks[simple[1]] += 1
        elif (found := readings(cell))[:2] != (None, None) or not means_blank(cell):
            typed[i] = found
            marks[found.mark] += 1
    shown = frozenset(mark for mark in marks if mark)
    said = shown | {decimal} if decimal else shown
    mark = next(iter(said)) if len(said) == 1 else None
    doubtful = [str(cells.distinct[i]) for i, found in typed.items() if found.is_ambiguous]
    # One "12,50" among a hundred like "45,000" is a slip, and no proof that the hundred have three decimals.
    if mark and not decimal and sum(mark in text for text in doubtful) > _OUTNUMBERED * marks[mark]:
        mark = None
        said = frozenset()
    faults: dict[Code, list[int]] = {}
    for i, found in typed.items():
        value = found.value("." if assume_point and not said and "." in str(cells.distinct[i]) else mark)
        values[i] = math.nan if value is None else _as_shown(float(value))
        if value is None:
            unclear: Code = "mixed_marks" if said else "ambiguous_number"
            faults.setdefault(unclear if found.is_ambiguous else "not_a_number", []).append(i)
    scores = _read_scores(cells, values, faults)
    out_of = _keep_one_scale(cells, values, scores, faults)
    _read_answers(cells, values, faults)
    units = {i: found.unit for i, found in typed.items() if found.unit}
    units |= dict.fromkeys(scores, "points")
    if odd := _odd_units(cells, values, units):
        faults["mixed_units"] = odd
    array = np.array(values, dtype=float) + 0.0  # no negative zero
    array[[i for wrong in faults.values() for i in wrong]] = np.nan
    return Numbers(values=array, faults=faults, marks=shown, out_of=out_of)


def _as_shown(value: float) -> float:
    """To a spreadsheet's 15 digits, so that a formula's 28.499999999999996 is the 28.5 that everybody saw."""
    return float(f"{value:.15g}")


def _read_scores(cells: Cells, values: list[float], faults: dict[Code, list[int]]) -> dict[int, Score]:
    """Of the cells that are no plain number, those that are a score."""
    unread = faults.pop("not_a_number", [])
    scores = {i: score for i in unread if (score := read_score(cells.texts[i]))}
    for i, score in scores.items():
        values[i] = float(score.value)
    if len(scores) < len(unread):
        faults["not_a_number"] = [i for i in unread if i not in scores]
    return scores


def _keep_one_scale(
    cells: Cells, values: list[float], scores: dict[int, Score], faults: dict[Code, list[int]]
) -> Decimal | None:
    """What most of the scores are out of. Those out of another number are at fault, as is a number above it."""
    tops = {i: score.out_of for i, score in scores.items() if score.out_of}
    if not tops:
        return None
    counts = cells.counts
    rows: Counter[Decimal] = Counter()
    for i, top in tops.items():
        rows[top] += counts[i]
    usual = max(sorted(rows), key=rows.__getitem__)
    above = [i for i, value in enumerate(values) if i not in tops and value > float(usual)]
    if counts[above].sum() > rows[usual]:  # a "3/4" among hours is a fraction or a date
        faults["mixed_scales"] = list(tops)
        return None
    if odd := [i for i, top in tops.items() if top != usual] + above:
        faults["mixed_scales"] = odd
    return usual


def _read_answers(cells: Cells, values: list[float], faults: dict[Code, list[int]]) -> None:
    """Yes and no are 1 and 0, in a column that holds no other number."""
    if "not_a_number" in faults and all(value in (0, 1) or math.isnan(value) for value in values):
        for i in faults["not_a_number"]:
            key = fold(cells.texts[i])
            values[i] = 1.0 if key in YES else 0.0 if key in NO else math.nan
        faults["not_a_number"] = [i for i in faults["not_a_number"] if math.isnan(values[i])]


def _odd_units(cells: Cells, values: list[float], units: dict[int, str]) -> list[int]:
    """Cells in another unit than most: euros among dollars, or 0.85 among percentages."""
    if not units:
        return []
    counts = cells.counts
    usual = max(sorted(set(units.values())), key=lambda unit: sum(counts[i] for i in units if units[i] == unit))
    odd = [i for i, unit in units.items() if unit != usual]
    if usual == "%":
        odd += [i for i, value in enumerate(values) if i not in units and 0 < value <= 1]
    return odd
