"""Keeps the rule's own decisions out of the history. A fit on them would only find the rule again, and hide any gap."""

import hashlib
import math
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.errors import InputError
from scholarship_audit.findings.columns import column_of
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.monitoring.past import Decided, Past
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.problems import Problem
from scholarship_audit.results.inputs import Guard, Recognised
from scholarship_audit.stats.arrays import Flags, Floats

# Matches are believed when coincidence would give as many less often than this.
_BY_CHANCE = 1e-3

Keys = NDArray[np.uint64]


def guard_history(history: Cohort, policy: Policy, past: Past) -> tuple[Cohort | None, Guard]:
    """The history less the rule's own decisions, or None if no decision is left; and what was left out."""
    held = {decided.round: decided for decided in past.decided}
    ruled = [document.round for document in past.rounds if document.allocation.decided_by == "rule"]
    ruled += [name for name in held if name not in ruled]
    named = {name: _named(history, name) for name in ruled}
    automated = np.logical_or.reduce([np.zeros(len(history), dtype=bool), *named.values()])
    recognised, unchecked = [], []
    for name in ruled:
        if named[name].any():
            recognised.append(Recognised(round=name, by_name=int(named[name].sum()), by_values=0))
            continue
        found = _matching_either(history, held[name], ~automated, policy) if name in held else None
        if found is None:
            unchecked.append(name)
        elif found.any():
            recognised.append(Recognised(round=name, by_name=0, by_values=int(found.sum())))
            automated |= found
    human = _without(history, automated)
    usable = bool(human.active.any())
    fingerprint = _fingerprint(human, policy) if usable else None
    # A history that an earlier round was given, unchanged, cannot hold that round's decisions or any later one's.
    given = [document.guard and document.guard.fingerprint for document in past.rounds]
    since = {d.round for d in past.rounds[given.index(fingerprint) :]} if usable and fingerprint in given else set()
    unchecked = [name for name in unchecked if name not in since]
    guard = Guard(
        rows=len(history),
        kept=len(human),
        left_out=int(automated.sum()),
        recognised=tuple(recognised),
        unchecked=tuple(unchecked),
        fingerprint=fingerprint,
    )
    return (human if usable else None), guard


def _named(history: Cohort, name: str) -> Flags:
    if "round" not in history.facts:
        return np.zeros(len(history), dtype=bool)
    rounds = history.facts["round"].cat
    return np.array([*(level_key(x) == level_key(name) for x in rounds.categories), False])[rounds.codes.to_numpy()]


def _matching_either(history: Cohort, decided: Decided, among: Flags, policy: Policy) -> Flags | None:
    """As `_matching`, on the scores as they counted or on their plain means."""
    as_counted = _matching(history, decided, among, policy)
    if not decided.plain:
        return as_counted
    plain = _matching(history, replace(decided, values={**decided.values, **decided.plain}), among, policy)
    return max((one for one in (plain, as_counted) if one is not None and one.any()), key=np.sum, default=plain)


def _matching(history: Cohort, decided: Decided, among: Flags, policy: Policy) -> Flags | None:
    """The rows that are the round's applicants, or None if they cannot be told.

    Ids restart each year, and a mark out of five is soon repeated, so a human decision may match by coincidence. A
    match is believed only where there are more than coincidence gives, in each round of the history apart.
    """
    merit = [name for name in policy.merit if name in decided.values and name in history.values]
    context = [name for name in policy.context if name in decided.values and name in history.values]
    if not merit or not len(decided.ids):
        return None
    applicants = len(decided.ids)
    decided = _with_corrections(decided)
    has_ids = "id" in history.facts and bool((history.facts["id"] != "").any())
    ours = {name: _hashed(history.values[name]) for name in merit + context}
    theirs = {
        name: _hashed(pd.Series(np.array(decided.values[name], dtype=object)).infer_objects())
        for name in merit + context
    }
    telling = merit if has_ids else merit + context
    own_values, their_values = (_mixed([side[name] for name in telling]) for side in (ours, theirs))
    if has_ids:
        own_ids = _hashed(history.facts["id"])
        their_ids = _hashed(pd.Series(decided.ids))
        own_keys = _mixed([own_ids, own_values])
        their_keys = _mixed([their_ids, their_values])
        # Were ids given out at random, a row whose id is in the round would match as often as its values occur there.
        often = pd.Series(own_values).map(pd.Series(their_values).value_counts(normalize=True)).fillna(0).to_numpy()
        chances = often * _among(own_ids, their_ids)
    else:
        own_keys, their_keys = own_values, their_values
        twins = float(pd.Series(their_keys[:applicants]).duplicated(keep=False).mean())
        if twins > 0.05:
            return None
        chances = np.full(len(history), max(twins, 1 / applicants))

    matched = among & _among(own_keys, their_keys)
    # An applicant is in the history once. Of two rows that match, it is the one whose decision and context match too.
    own_rest, their_rest = (
        _mixed([keys, np.asarray(awarded, dtype=np.uint64), *(side[name] for name in context)])
        for keys, awarded, side in ((own_keys, history.awarded, ours), (their_keys, decided.awarded, theirs))
    )
    rounds = pd.factorize(history.facts["round"])[0] if "round" in history.facts else np.zeros(len(history), dtype=int)
    found = np.zeros(len(history), dtype=bool)
    for code in np.unique(rounds[matched]):
        part = among & (rounds == code)
        rows = np.flatnonzero(matched & part)
        if not _beyond_coincidence(len(rows), chances[part]):
            if len(rows) == np.count_nonzero(chances[part]) >= applicants:
                return None  # Everybody matches, but so few or so alike that they might by coincidence.
            continue
        # Most of a named round's rows are the rule's, or none: a few are people who applied again with the same marks.
        if "round" in history.facts and 2 * len(rows) <= min(part.sum(), applicants):
            continue
        rows = rows[np.argsort(~_among(own_rest[rows], their_rest), kind="stable")]
        found[rows[~pd.Series(own_ids[rows]).duplicated().to_numpy()] if has_ids else rows] = True
        if "round" in history.facts and part.sum() <= applicants:
            # The others are the same round's applicants, with a value that was changed since.
            found |= (part & _among(own_ids, their_ids)) if has_ids else part
    return found


def _with_corrections(decided: Decided) -> Decided:
    """The round's applicants, followed by a further row for each correction."""
    if not decided.corrected:
        return decided
    places = {applicant: place for place, applicant in enumerate(decided.ids)}
    return Decided(
        round=decided.round,
        ids=[*decided.ids, *(one.id for one in decided.corrected)],
        awarded=[*decided.awarded, *(one.awarded for one in decided.corrected)],
        values={
            column: [*cells, *(one.values.get(column, cells[places[one.id]]) for one in decided.corrected)]
            for column, cells in decided.values.items()
        },
    )


def _beyond_coincidence(matches: int, chances: Floats) -> bool:
    """By Chernoff's bound on a sum of independent chances, at the best of several slopes."""
    distinct, counts = np.unique(chances, return_counts=True)
    slopes = np.geomspace(0.01, 30, 40)
    bounds = np.log1p(np.outer(np.expm1(slopes), distinct)) @ counts - slopes * matches
    return bool(bounds.min() < math.log(_BY_CHANCE))


def _among(keys: Keys, others: Keys) -> Flags:
    return np.asarray(pd.Index(keys).isin(others))


def _hashed(cells: "pd.Series[float] | pd.Series[str]") -> Keys:
    """Numbers to six decimals, which survive a spreadsheet; text whatever its case and accents."""
    if pd.api.types.is_numeric_dtype(cells):
        return np.asarray(pd.util.hash_array(np.nan_to_num(cells.to_numpy(dtype=float).round(6), nan=np.inf) + 0.0))
    codes, texts = pd.factorize(cells)
    keys = [x.lower() if x.isalnum() and x.isascii() else level_key(x) for x in map(str, texts.tolist())]
    return np.asarray(pd.util.hash_array(np.array([*keys, ""], dtype=object), categorize=False)[codes])


def _mixed(parts: list[Keys]) -> Keys:
    return np.asarray(pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(parts))), index=False), dtype=np.uint64)


def _without(history: Cohort, automated: Flags) -> Cohort:
    human = history.take(~automated)
    if automated.any() and "round" in human.facts:
        human.facts["round"] = human.facts["round"].cat.remove_unused_categories()
    return human


def _fingerprint(human: Cohort, policy: Policy) -> str:
    """The same decisions give the same digest, in whatever order, file or format they come."""
    columns = [_hashed(column_of(human, name)) for name in sorted(policy.merit) if name in human.values]
    keys = _mixed([human.awarded.astype(np.uint64), *columns])[human.active]
    return hashlib.sha256(np.sort(keys).astype("<u8").tobytes()).hexdigest()[:16]


def by_people(history: Cohort, policy: Policy, past: Past | None) -> tuple[Cohort, Guard | None]:
    """Leave the rule's own decisions out of a history, and refuse one that has no others."""
    if past is None:
        return history, None
    human, guard = guard_history(history, policy, past)
    if human is not None:
        return human, guard
    if not guard.left_out:
        return history, None
    rounds = [found.round for found in guard.recognised]
    problem = Problem("history_by_rule", history.sources[0].file, details={"rounds": rounds})
    raise InputError([problem], policy.language)
