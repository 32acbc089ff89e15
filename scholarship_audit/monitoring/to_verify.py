"""The files behind a drift check at act. They are personal data, so they are found afresh and are in no results."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri

from scholarship_audit.findings.columns import numbers
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.results.checks import Check, drift_acts
from scholarship_audit.stats.arrays import Flags, Floats

# In standard deviations. Nothing nearer to the earlier average stands out, however small the round.
_LEAST_DISTANCE = 3


def files_to_verify(
    checks: Sequence[Check], status: "pd.Series[str]", values: pd.DataFrame, groups: pd.DataFrame, policy: Policy
) -> pd.DataFrame:
    """The `row` of each file to verify, with the `column` and its `value`: winners first, then the most unusual.

    `status`, `values` and `groups` have a row per applicant.
    """
    competing = ~status.isin(("ineligible", "withdrawn")).to_numpy()
    awarded = (status == "awarded").to_numpy()
    distances: dict[tuple[int, str], float] = {}
    for act in drift_acts(checks):
        column = act.subject or ""
        if act.measure == "share":
            holders = _at_risen_level(act, values[column]) & _members(act, groups) & awarded
            found = dict.fromkeys(np.flatnonzero(holders).tolist(), 0.0)
        else:
            measured = np.where(competing, numbers(values[column], policy.merit[column]), np.nan)
            found = dict(_unusual(act, checks, measured, groups, is_logged=bool(policy.merit[column].transform)))
        distances |= {(row, column): distance for row, distance in found.items()}
    order = sorted(distances, key=lambda key: (not awarded[key[0]], -distances[key], key))
    rows = [(row, column, values[column].iloc[row]) for row, column in order]
    return pd.DataFrame(rows, columns=["row", "column", "value"])


def _members(check: Check, groups: pd.DataFrame) -> Flags:
    if check.column is None:
        return np.ones(len(groups), dtype=bool)
    return np.asarray(groups[check.column] == check.group)


def _at_risen_level(act: Check, cells: "pd.Series[str]") -> Flags:
    """Those at the level that the check names; or, where that one has become rarer, at any other."""
    is_named = np.asarray(cells.astype(str).map(level_key) == level_key(act.level or ""))
    return is_named if (act.value or 0) > 0 else ~is_named & cells.notna().to_numpy()


def _unusual(
    act: Check, checks: Sequence[Check], measured: Floats, groups: pd.DataFrame, *, is_logged: bool
) -> Iterator[tuple[int, float]]:
    """The rows that stand out, in any group; and as many more of the act's own group as make up its change."""
    if act.measure == "spread" and (act.value or 0) < 1:
        return
    alike = (act.check, "mean", act.column, act.subject)
    means = [check for check in checks if (check.check, check.measure, check.column, check.subject) == alike]
    own = next(check for check in means if check.group == act.group)
    shifts = _shifts(own, measured, is_logged)
    for check in means:
        shifts = np.where(_members(check, groups), _shifts(check, measured, is_logged), shifts)
    distances = np.abs(shifts) if act.measure == "spread" else shifts * np.sign((act.now or 0) - (act.against or 0))
    known = np.isfinite(distances)
    # Of normal values, one round in two would have a single one this far out on one side.
    listed = known & (distances > max(_LEAST_DISTANCE, -ndtri(0.5 / known.sum())))
    if act.measure == "mean":
        members = known & _members(act, groups)
        listed |= members & (distances >= _nearest_needed(distances[members], act.threshold or 0))
    yield from ((row, float(distances[row])) for row in np.flatnonzero(listed).tolist())


def _shifts(check: Check, measured: Floats, is_logged: bool) -> Floats:
    """How far each value is from the earlier average of a check's group, in that group's earlier deviations."""
    now, before = (math.log(mean or 1) if is_logged else mean or 0 for mean in (check.now, check.against))
    # Older results have only the shift, which is in the two rounds' common deviation.
    deviation = check.earlier_sd or (abs((now - before) / check.value) if check.value else 0)
    return (measured - before) / (deviation or 1)


def _nearest_needed(distances: Floats, limit: float) -> float:
    """The least distance among the furthest files that must be set aside for the others to average within `limit`."""
    ordered = np.sort(distances)
    kept = int(np.count_nonzero(np.cumsum(ordered) / np.arange(1, len(ordered) + 1) <= limit))
    return float(ordered[kept]) if kept < len(ordered) else math.inf
