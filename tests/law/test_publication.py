import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from scholarship_audit.law.publication import publish
from tests.monitoring.rounds import decide, people, policy_with, typed
from tests.stand_ins import stand_in


def document_of(counts, audit=None):
    groups = [
        {"column": "place", "group": f"g{i}", "n": won + lost, "awarded": won} for i, (won, lost) in enumerate(counts)
    ]
    totals = {"eligible": sum(g["n"] for g in groups), "awarded": sum(g["awarded"] for g in groups)}
    return stand_in({"allocation": {**totals, "groups": groups, "funds": None}, "audit": audit})


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=6))
def test_no_figure_and_no_remainder_is_small(counts):
    public = publish(document_of(counts), 10)
    lines = public.breakdowns[0].lines
    for line in (*lines, *filter(None, [public.total])):
        assert min(line.awarded, line.n - line.awarded) >= 10
    if lines:
        assert (sum(x.n for x in lines), sum(x.awarded for x in lines)) == (public.total.n, public.total.awarded)
    assert public.applicants is None or public.applicants >= 10


def test_a_small_group_takes_the_next_smallest_with_it():
    lines = publish(document_of([(100, 150), (20, 30), (2, 3)]), 10).breakdowns[0].lines
    assert [(line.group, line.n, line.awarded) for line in lines] == [("g0", 250, 100), (None, 55, 22)]
    assert publish(document_of([(100, 150), (0, 300)]), 10).breakdowns[0].lines == ()
    assert len(publish(document_of([(100, 150), (20, 30)]), 10).breakdowns[0].lines) == 2


def test_a_column_nested_in_another_is_withheld_and_one_that_crosses_it_is_not():
    frame = people(1000, 1)
    # Three people live on an island of the coast: the coast less its shore would count them.
    district = pd.Series(np.where(frame["place"] == "coast", "shore", np.where(frame.index < 800, "north", "south")))
    district[[0, 1, 5]] = "island"
    policy = policy_with(groups={"place": {}, "district": {}, "field": {}})
    public = publish(typed(decide(frame.assign(district=district), policy)), 10)
    assert {table.column: len(table.lines) for table in public.breakdowns} == {"place": 2, "district": 0, "field": 3}


def test_a_withheld_comparison_is_declared_so_that_the_rest_are_no_all_clear():
    def audit(smallest_awards):
        counts = {"g0": 100, "g1": 50, "g2": smallest_awards}
        groups = [{"column": "c", "group": group, "n": 200, "awarded": won} for group, won in counts.items()]
        gap = {"column": "c", "reference": "g0", "controls": "merit", "estimate": -0.2, "low": -0.3, "high": -0.1}
        gaps = [gap | {"group": group, "verdict": "gap"} for group in ("g1", "g2")]
        return {"groups": groups, "gaps": gaps, "amounts": [], "uneven": [], "funnel": None, "stages": []}

    partial, whole = (publish(document_of([(100, 150)], audit(won)), 10) for won in (6, 60))
    assert ([gap.group for gap in partial.past_gaps], partial.gaps_withheld) == (["g1"], True)
    assert (len(whole.past_gaps), whole.gaps_withheld) == (2, False)
