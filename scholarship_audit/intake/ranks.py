"""Ranks within panels of different sizes, as percentiles: third of 5 is not third of 50."""

import numpy as np
import pandas as pd

from scholarship_audit.policy.model import Merit
from scholarship_audit.stats.arrays import Codes, Flags, Floats


def percentiles(ranks: Floats, panels: Codes, merit: Merit) -> Floats:
    """100 × (place − ½) / ranked in the panel, with places counted from its lowest value. Ties share their mean place.

    So `better` keeps its meaning. Where the policy does not give it, 1 is the best rank and earns the most.
    """
    grouped = pd.Series(ranks).groupby(panels)
    places = grouped.rank(ascending="better" in merit.model_fields_set)
    return (100 * (places - 0.5) / grouped.transform("count")).round(4).to_numpy(dtype=float)


def unlike_ranks(ranks: Floats, panels: Codes) -> Flags:
    """The first value of each panel whose values could be marks, of which the lowest would not be the best."""
    given = pd.Series(ranks).dropna()
    grouped = given.groupby(panels[given.index])
    start_at_one = grouped.transform("min").between(1, 3)
    mostly_distinct = 2 * grouped.transform("nunique") >= grouped.transform("count")
    no_long_gaps = grouped.transform("max") <= 2 * grouped.transform("count") + 1
    found = np.zeros(len(ranks), dtype=bool)
    found[given.index[~(start_at_one & mostly_distinct & no_long_gaps) & (grouped.cumcount() == 0)]] = True
    return found
