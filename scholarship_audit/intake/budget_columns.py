"""The columns that the budget reads: each applicant's pool, and what they would receive."""

import numpy as np
import pandas as pd

from scholarship_audit.intake.apart import amounts_apart
from scholarship_audit.intake.columns import Columns
from scholarship_audit.intake.levels import spell
from scholarship_audit.policy.model import Budget, Policy
from scholarship_audit.stats.arrays import Flags, Floats


def read_pools(columns: Columns, policy: Policy, name: str, active: Flags, *, current: bool) -> pd.Categorical:
    """Each applicant's pool. A history may have pools that have no places today, and each keeps its own level."""
    places = policy.budget.pools
    members = policy.groups[name].members if name in policy.groups else {}
    pools = columns.named(name, {pool: members.get(pool, ()) for pool in places})
    if current:
        columns.flag("blank_pool", name, active & pools.isna() & columns.blank(name))
        columns.flag("unknown_pool", name, active & pools.isna(), places)
        return pools
    others = columns.named(name, members) if members else columns.levels(name)
    others[~pools.isna()] = np.nan
    (others,) = spell([others])
    codes = np.where(others.isna(), pools.codes, others.codes.astype(np.intp) + len(places))
    return pd.Categorical.from_codes(codes, pd.Index([*places, *others.categories], dtype=str))


def read_amounts(
    columns: Columns, budget: Budget, among: Flags, could_win: Flags, pools: pd.Categorical | None
) -> Floats:
    """What each applicant would receive. Beside a committee's refusal or alternate, 0 is a blank: not known."""
    name = budget.amount_column or ""
    amounts = columns.numbers(name, None, among)
    amounts[among & ~could_win & (amounts == 0)] = np.nan
    if budget.amount_range:
        columns.keep_within(name, amounts, budget.amount_range, among, "amount_out_of_range")
    columns.flag("blank_amount", name, could_win & np.isnan(amounts))
    columns.flag("negative_amount", name, among & (amounts < 0))
    if not budget.amount_range and among.any():
        competing = np.where(among, amounts, np.nan)
        apart = amounts_apart(competing)
        columns.flag_apart("amount_apart", name, apart, competing[~apart & (competing > 0)])
        if budget.money is not None:
            # Awards stop at the first that does not fit, so this one would shut out everybody below it.
            columns.flag("amount_over_budget", name, could_win & (amounts > float(budget.money)), money=budget.money)
        for pool, money in budget.pool_money.items():
            too_much = could_win & np.asarray(pools == pool) & (amounts > float(money))
            columns.flag("amount_over_pool_money", name, too_much, pool=pool, money=money)
        if not among.all():
            amounts[amounts_apart(amounts) & ~among] = np.nan
    return amounts
