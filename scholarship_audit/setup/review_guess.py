"""What the columns of a file with a row per review seem to be: whose file, who read it, its status and its marks."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd

from scholarship_audit.intake.score_sheet import FINISHED, UNFINISHED_WORDS
from scholarship_audit.policy.names import fold, level_key
from scholarship_audit.policy.rule import written
from scholarship_audit.setup.guess import SeenSheet, holds_years
from scholarship_audit.setup.seen import FEW_LEVELS, Seen, round_number_above
from scholarship_audit.setup.vocabulary import speaks_of
from scholarship_audit.stats.arrays import Floats

# Rows for each id, from which a file is one of reviews, and not a list with a few repeats.
_REVIEWS_EACH = 1.5
_NEARLY_ALL = 0.9
_USUAL_TOPS = (1, 2, 3, 4, 5, 6, 7, 9, 10, 15, 20, 25, 30, 40, 50, 100)
_ROWS_FITTED = 2000
# Whole weights may miss a rounded total by so many times as much as the best weights do.
_ROUNDING_SLACK = 1.3


@dataclass(frozen=True)
class ReviewColumns:
    """`rubrics` are the marks that are given together. `totals` are worked out from them, perhaps with `weights`."""

    id: str | None
    reader: str | None
    status: str | None
    rubrics: tuple[tuple[str, ...], ...]
    totals: tuple[str, ...]
    weights: Mapping[str, Decimal]


def holds_reviews(sheet: SeenSheet) -> bool:
    """Whether each id comes several times in a year, each time with another reader."""
    columns = sheet.as_in_file
    if not any(speaks_of(column.name, "reader") for column in columns):
        return False
    years = [sheet.keys(column.name) for column in columns if holds_years(column) and speaks_of(column.name, "round")]
    for name in _id_candidates(sheet):
        files = len(set(zip(sheet.keys(name), *years, strict=True)))
        reader = _reader(sheet, name, ())
        if reader and speaks_of(reader, "reader") and len(sheet.table) >= _REVIEWS_EACH * files:
            return True
    return False


def review_columns(sheet: SeenSheet, ids: Collection[str], conflicted: Collection[str]) -> ReviewColumns:
    """`ids` are the applicants', and `conflicted` is every cell of the list of conflicts; both as keys."""
    file = _id(sheet, ids)
    reader = _reader(sheet, file, conflicted) if file else None
    marks = {
        column.name: sheet.numbers(column.name)
        for column in sheet.as_in_file
        if column.name not in (file, reader) and _is_mark(sheet, column, [key for key in (file, reader) if key])
    }
    totals = _totals(marks)
    parts = {name: values for name, values in marks.items() if name not in totals}
    weights: dict[str, Decimal] = {}
    for name in totals:
        weights = _neat_weights(marks[name], parts) | weights
    return ReviewColumns(
        id=file,
        reader=reader,
        status=_status(sheet),
        rubrics=_given_together(parts),
        totals=totals,
        weights=weights,
    )


def totals_among(sheet: SeenSheet, headings: Sequence[str]) -> list[str]:
    """Those of these columns that are a weighted sum of others of them."""
    marks = {name: sheet.numbers(name) for name in headings}
    totals = _totals(marks)
    parts = {name: values for name, values in marks.items() if name not in totals}
    return [name for name in totals if _fitted_weights(marks[name], parts)]


def top_mark(column: Seen) -> Decimal | None:
    """What a mark is out of: as its heading says, or else the nearest usual scale that holds it."""
    if column.range and re.search(r"(/|\bsur |\bout of ) ?\d", fold(column.name)):
        return column.range[1]
    if not column.usual or column.usual[0] < 0:
        return None
    highest = column.usual[1]
    return next((Decimal(top) for top in _USUAL_TOPS if top >= highest), None) or round_number_above(highest)


def _id_candidates(sheet: SeenSheet) -> list[str]:
    names = [column.name for column in sheet.as_in_file if not column.unique and not speaks_of(column.name, "reader")]
    names = [name for name in names if speaks_of(name, "id") or speaks_of(name, "application")]
    names = [name for name in names if not any(speaks_of(name, topic) for topic in ("postal", "score", "status"))]
    # Nobody has one file read by a quarter of all the rows.
    sizes = {name: len(set(sheet.keys(name))) for name in names}
    return sorted((name for name in names if sizes[name] > 4), key=sizes.__getitem__, reverse=True)[:2]


def _id(sheet: SeenSheet, ids: Collection[str]) -> str | None:
    """The column with the applicants' ids. A review's own number may run over the same values, but never repeats."""

    def fit(column: Seen) -> tuple[bool, bool, float]:
        own = set(sheet.keys(column.name)) - {""}
        shared = len(own.intersection(ids))
        is_known = 2 * shared > len(own) and not speaks_of(column.name, "reader")
        return is_known, not column.unique, shared / (len(own.union(ids)) or 1)

    best = max(sheet.as_in_file, key=fit)
    return best.name if fit(best)[0] else next(iter(_id_candidates(sheet)), None)


def _reader(sheet: SeenSheet, file: str, conflicted: Collection[str]) -> str | None:
    """What tells a file's rows apart. Two readers may share a name, so the column that tells most apart is best."""
    fits = {}
    for column in sheet.as_in_file:
        name = column.name
        is_headed = speaks_of(name, "reader")
        is_other = any(speaks_of(name, topic) for topic in ("private", "status", "score", "no_mark"))
        if name == file or is_other or (column.kind == "number" and not is_headed):
            continue
        keys = sheet.keys(name)
        pairs = {pair for pair in zip(sheet.keys(file), keys, strict=True) if pair[1]}
        readers = set(keys) - {""}
        is_apart = len(pairs) >= (0.6 if is_headed else _NEARLY_ALL) * len(keys)
        if is_apart and 1 < len(readers) <= 0.75 * len(keys):
            is_name = column.kind != "number" and "@" not in max(readers, key=len)
            is_listed = column.kind != "number" and not readers.isdisjoint(conflicted)
            fits[name] = (is_headed, is_listed, len(readers), is_name)
    return max(fits, key=fits.__getitem__, default=None)


def _status(sheet: SeenSheet) -> str | None:
    finished = set(map(level_key, FINISHED))
    unfinished = set(map(level_key, UNFINISHED_WORDS))

    def fit(column: Seen) -> int:
        values = set(map(level_key, column.values))
        if column.kind == "number" or not 0 < len(values) <= FEW_LEVELS:
            return 0
        is_headed = speaks_of(column.name, "status") or level_key(column.name).rstrip("?") in finished
        own = is_headed + bool(values & finished) + 2 * bool(values & unfinished)
        return own - speaks_of(column.name, "application")

    best = max(sheet.as_in_file, key=fit)
    return best.name if fit(best) > 0 else None


def _is_mark(sheet: SeenSheet, column: Seen, keys: Sequence[str]) -> bool:
    """A number that is the same on all the rows of a file, or of a reader, says something of them instead."""
    name = column.name
    is_code = speaks_of(name, "id") and column.unique and not speaks_of(name, "score")
    if column.kind != "number" or is_code or holds_years(column) or speaks_of(name, "no_mark"):
        return False
    values = pd.Series(sheet.numbers(name))
    for key in keys:
        grouped = values.groupby(sheet.keys(key))
        several = grouped.count() > 1
        if several.sum() > 2 and (grouped.nunique()[several] == 1).all():
            return False
    return True


def _totals(marks: Mapping[str, Floats]) -> tuple[str, ...]:
    """Those that are headed so, or are a weighted sum of others. If there is nothing else, one of them is the mark."""
    left = dict(marks)
    likeliest_last = sorted(marks, key=lambda name: speaks_of(name, "total"))
    for name in reversed(likeliest_last):
        others = {other: values for other, values in left.items() if other != name}
        if others and (speaks_of(name, "total") or _fitted_weights(marks[name], others)):
            left = others
    return tuple(name for name in marks if name not in left)


def _fitted_weights(total: Floats, parts: Mapping[str, Floats]) -> dict[str, float]:
    """The weights with which some parts add up to the total in nearly every row, but for rounding; or nothing."""
    given = ~np.isnan(total)
    parts = {name: values for name, values in parts.items() if 2 * (given & ~np.isnan(values)).sum() > given.sum()}
    table = np.column_stack([total, *parts.values()])
    table = table[~np.isnan(table).any(axis=1)][:_ROWS_FITTED]
    if not parts or len(table) < 2 * len(parts) + 4:
        return {}
    tolerance = 0.1 * table[:, 0].std() + 1e-9
    kept = table
    # The second fit leaves out the worst rows, which may be totals that were typed over.
    for _ in range(2):
        weights = np.linalg.lstsq(kept[:, 1:], kept[:, 0])[0]
        errors = np.abs(table[:, 1:] @ weights - table[:, 0])
        kept = table[errors <= np.quantile(errors, _NEARLY_ALL)]
    slight = 0.02 * np.abs(weights).max()
    if (errors <= tolerance).mean() < _NEARLY_ALL or weights.min() < -slight:
        return {}
    return {name: weight for name, weight in zip(parts, weights.tolist(), strict=True) if weight > slight}


def _neat_weights(total: Floats, parts: Mapping[str, Floats]) -> dict[str, Decimal]:
    """As a committee would have set them; or nothing, where the total's rounding hides them."""
    fitted = _fitted_weights(total, parts)
    if not fitted:
        return {}
    # Where the total's own weights are neat, they keep the score as the committee knows it.
    if all(abs(weight - round(weight, 2)) < 1e-6 for weight in fitted.values()):
        return {name: Decimal(written(Decimal(f"{weight:.2f}"))) for name, weight in fitted.items()}
    whole = {name: round(weight / min(fitted.values())) for name, weight in fitted.items()}
    if _misfit(total, parts, whole) > _ROUNDING_SLACK * _misfit(total, parts, fitted) + 1e-9:
        return {}
    return {name: Decimal(weight) for name, weight in whole.items()}


def _misfit(total: Floats, parts: Mapping[str, Floats], weights: Mapping[str, float]) -> float:
    """How far nearly every total is from being in proportion to its weighted parts."""
    summed = np.sum([weight * parts[name] for name, weight in weights.items()], axis=0)
    given = ~np.isnan(total + summed) & (summed != 0)
    unit = np.median(total[given] / summed[given])
    return float(np.quantile(np.abs(total - unit * summed)[given], _NEARLY_ALL))


def _given_together(parts: Mapping[str, Floats]) -> tuple[tuple[str, ...], ...]:
    """Marks that are mostly on other rows belong to another criterion, such as an interview."""
    rubrics: list[list[str]] = []
    for name, values in parts.items():
        given = ~np.isnan(values)
        for rubric in rubrics:
            first = ~np.isnan(parts[rubric[0]])
            if (given & first).sum() > 0.6 * (given | first).sum():
                rubric.append(name)
                break
        else:
            rubrics.append([name])
    return tuple(map(tuple, rubrics))
