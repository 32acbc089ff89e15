"""Which columns tell a group from its reference."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from scholarship_audit.findings.columns import numbers
from scholarship_audit.findings.known import assessed, later_columns
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.groups import Grouping, groupings, people_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.audit import Proxy
from scholarship_audit.stats.arrays import ALPHA, Codes, Flags, Floats
from scholarship_audit.stats.auc import Area, auc, auc_of_tallies
from scholarship_audit.stats.logistic import fit_logistic
from scholarship_audit.stats.rates import holm

PROXY_AUC = 0.65
_FOLDS = 5
# Of each side, the rows on which the columns' joint score is learned, and on which it is tried in each fold.
_LEARNED = 1500
_TRIED = 10_000


@dataclass(frozen=True)
class _Column:
    """`codes` number the levels, or the distinct values in rising order; the last code is a blank's.

    `scaled` holds a number's values, standardised, and is None for a category.
    """

    codes: Codes
    count: int
    scaled: Floats | None


@dataclass(frozen=True, kw_only=True)
class _Test:
    """How well a `column`, or with None all together, tells a `group` of the column `of` from its reference."""

    of: str
    group: str
    column: str | None
    area: Area
    p_value: float


def find_proxies(history: Cohort, policy: Policy) -> tuple[Proxy, ...]:
    """For each group column, a row per column from the most telling down, then one for all of them together.

    A row shows the group that is best told; but a proven proxy for one group goes before a larger AUC that may be
    chance. A group with fewer members than there are folds is not tested. A column that is only filled in after a
    stage is tested alone, among those who came so far.
    """
    later = later_columns(history, policy)
    tests = _all_tests(history, policy, [name for name in policy.columns if name not in later])
    for late in later:
        tests += _all_tests(assessed(history, policy), policy, [late])
    best: dict[tuple[str, str | None], Proxy] = {}
    for test, p_value in zip(tests, holm([test.p_value for test in tests]), strict=True):
        proxy = Proxy(
            column=test.column,
            of=test.of,
            group=test.group,
            role=None if test.column is None else policy.role(test.column),
            auc=test.area.auc,
            low=test.area.low,
            high=test.area.high,
            beyond_chance=bool(p_value < ALPHA),
        )
        key = test.of, test.column
        best[key] = max(best.get(key, proxy), proxy, key=lambda p: (is_proxy(p), p.auc))
    order = list(policy.groups)
    return tuple(sorted(best.values(), key=lambda p: (order.index(p.of), p.column is None, -p.auc)))


def _all_tests(history: Cohort, policy: Policy, names: list[str]) -> list[_Test]:
    history = history.take(history.active)
    columns = {name: _read(history, policy, name) for name in names if name in history.values}
    people = people_of(history)
    return [test for by in groupings(history) if columns for test in _tests(by, columns, people, policy.seed)]


def is_proxy(proxy: Proxy) -> bool:
    return proxy.beyond_chance and proxy.auc >= PROXY_AUC


def _read(history: Cohort, policy: Policy, name: str) -> _Column:
    cells, column = history.values[name], policy.columns[name]
    if column.is_category:
        blank = len(cells.cat.categories)
        return _Column(cells.cat.codes.to_numpy().astype(np.intp) % (blank + 1), blank + 1, None)
    values = cells.to_numpy(dtype=float)
    known = ~np.isnan(values)
    distinct, ranks = np.unique(values[known], return_inverse=True)
    codes = np.full(len(values), len(distinct))
    codes[known] = ranks
    values = numbers(cells, column)
    usable = values[~np.isnan(values)]
    scaled = (values - usable.mean()) / (usable.std() or 1) if len(usable) else values
    return _Column(codes, len(distinct) + 1, np.nan_to_num(scaled))


def _tests(by: Grouping, columns: dict[str, _Column], people: Codes | None, seed: int) -> Iterator[_Test]:
    """Each group's area by each column and by all, with its p-value. A person's rows share a fold."""
    order = np.random.default_rng(seed).permutation(len(by.codes))
    reference = order[by.codes[order] == by.reference]
    for g in by.others:
        members = order[by.codes[order] == g]
        if min(len(members), len(reference)) < _FOLDS:
            continue
        rows = np.concatenate([members, reference])
        inside = np.arange(len(rows)) < len(members)
        folds = np.arange(len(rows)) % _FOLDS
        repeats = 1.0
        if people is not None:
            seen = np.bincount(people[rows])
            folds = order[people[rows]] % _FOLDS
            repeats = float(seen @ seen / len(rows))
        pair = _Pair(rows, inside, folds)
        tallies = {name: pair.tally(column) for name, column in columns.items()}
        areas: dict[str | None, Area] = {name: _alone(columns[name], tally) for name, tally in tallies.items()}
        if len(columns) > 1:
            areas[None] = _out_of_fold(_together(pair, columns, tallies))
        for name, area in areas.items():
            if not math.isnan(area.auc):
                p_value = min(1.0, 2 * float(ndtr(-area.z / math.sqrt(repeats))))
                yield _Test(of=by.column, group=by.names[g], column=name, area=area, p_value=p_value)


@dataclass(frozen=True)
class _Pair:
    """The rows of a group, then those of its reference, each in random order."""

    rows: Codes
    inside: Flags
    folds: Codes

    def tally(self, column: _Column) -> Codes:
        """Counts by fold (one in all for a number), side (reference, group) and code."""
        folds = _FOLDS if column.scaled is None else 1
        cells = (self.folds % folds * 2 + self.inside) * column.count + column.codes[self.rows]
        return np.bincount(cells, minlength=folds * 2 * column.count).reshape(folds, 2, column.count)

    def first(self, among: Flags, most: int) -> Codes:
        return np.concatenate([np.flatnonzero(among & side)[:most] for side in (self.inside, ~self.inside)])


def _evidence(tally: Codes) -> Floats:
    """Each level's log-odds for the group against the overall odds, shrunk by two rows of no evidence."""
    others, members = tally[..., 0, :], tally[..., 1, :]
    prior = (members.sum(axis=-1, keepdims=True) + 0.5) / (tally.sum(axis=(-1, -2))[..., None] + 1)
    return np.asarray(np.log((members / prior + 2) / (others / (1 - prior) + 2)))


def _alone(column: _Column, tally: Codes) -> Area:
    if column.scaled is not None:
        area = auc_of_tallies(tally[0, 1, :-1], tally[0, 0, :-1])
        return area if area.auc >= 0.5 else Area(1 - area.auc, 1 - area.high, 1 - area.low, -area.z)
    _, ranks = np.unique(_evidence(tally.sum(axis=0) - tally).ravel(), return_inverse=True)
    members, others = (np.bincount(ranks, tally[:, side].ravel()).astype(np.intp) for side in (1, 0))
    return _out_of_fold(auc_of_tallies(members, others))


def _out_of_fold(area: Area) -> Area:
    """Each pair of rows is used twice, either one teaching the other's score, which doubles the variance by chance."""
    area = replace(area, z=area.z / math.sqrt(2))
    return area if not area.auc < 0.5 else Area(0.5, 0.5, max(0.5, area.high), 0)


def _together(pair: _Pair, columns: dict[str, _Column], tallies: dict[str, Codes]) -> Area:
    """A ridge logistic score, out of fold. No row's category is coded with its own fold, or with the fold on trial."""
    scores, sides = [], []
    for fold in range(_FOLDS):
        learned = pair.first(pair.folds != fold, _LEARNED)
        tried = pair.first(pair.folds == fold, _TRIED)
        used = np.concatenate([learned, tried])
        inside = pair.inside[learned]
        if inside.all() or not inside.any():
            continue
        features = [np.ones(len(used))]
        for name, column in columns.items():
            if column.scaled is None:
                rest = tallies[name].sum(axis=0) - tallies[name][fold]
                evidence = _evidence(rest - tallies[name] * (np.arange(_FOLDS) != fold)[:, None, None])
                features.append(evidence[pair.folds[used], column.codes[pair.rows[used]]])
            else:
                features.append(column.scaled[pair.rows[used]])
        x = np.array(features).T
        balanced = np.where(inside, 0.5 / inside.mean(), 0.5 / (1 - inside.mean()))
        scores.append(x[len(learned) :] @ fit_logistic(x[: len(learned)], inside, balanced, ridge=1).coefficients)
        sides.append(pair.inside[tried])
    return auc(np.concatenate(scores), np.concatenate(sides)) if scores else auc([], [])
