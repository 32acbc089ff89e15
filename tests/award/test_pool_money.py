"""Pools with their own money, and pools that are codes or groups."""

import random
from decimal import Decimal

import pytest

from scholarship_audit.award.allocator import Purse, fixed_count_in, winners
from scholarship_audit.casework.offers import unfilled_in
from scholarship_audit.errors import InputError
from scholarship_audit.policy.load import parse_policy
from scholarship_audit.policy.model import Budget
from scholarship_audit.record.access import at_round, standings_in
from scholarship_audit.serial import dumped
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.offers import decline, offer
from scholarship_audit.workflows.verify import verify
from scholarship_audit.workflows.whatif import what_if
from tests.award import rounds
from tests.record.programmes import ladder, sealed

OWN = {"pool": "faculty", "pool_money": {"Arts": 3000, "Law": 2000}}
TOML = '[merit.grade]\n[budget]\npool = "faculty"\npool_money = { Arts = 3000, Law = 2000 }\n'


def held(home):
    return [int(row["id"][3:]) for row in todays_list(home=home).rows if row["status"] == "awarded"]


def test_each_pool_takes_the_longest_head_that_fits_and_the_total_cuts_across_them():
    draw = random.Random(0)
    for _ in range(500):
        money = {pool: draw.randint(1, 25) for pool in "abc"}
        places = draw.choice([{}, {pool: draw.randint(0, 5) for pool in money}])
        total = draw.choice([None, draw.randint(1, 60)])
        ranked = [(who, draw.choice("abc"), Decimal(draw.randint(1, 9))) for who in range(draw.randint(0, 20))]
        fitting = []
        for pool in money:
            own = [one for one in ranked if one[1] == pool][: places.get(pool)]
            fitting += [one for n, one in enumerate(own, 1) if sum(x[2] for x in own[:n]) <= money[pool]]
        fitting.sort()
        expected = [one[0] for n, one in enumerate(fitting, 1) if sum(x[2] for x in fitting[:n]) <= (total or 999)]
        budget = Budget(pool="p", pool_money=money, places=places, money=total, amount_column="asked")
        assert list(winners(Purse.full(budget, len(ranked)), ranked)) == expected


@pytest.mark.parametrize("places", [{}, {"a": 0}, {"a": 2}, {"a": 9}])
def test_the_shortcut_counts_as_many_awards_as_the_allocator_gives(places):
    for money in range(1, 20):
        budget = Budget(pool="p", pool_money={"a": money}, places=places, amount=3)
        given = list(winners(Purse.full(budget, 10), [(who, "a", None) for who in range(10)]))
        assert len(given) == fixed_count_in(budget, "a")


def test_a_round_gives_each_pools_spending_line_and_waiting_list():
    decisions, summary = rounds.decide(
        TOML + 'amount_column = "asked"',
        grade=[9, 8, 7, 6, 5, 4],
        faculty=["Arts", "Arts", "Arts", "Law", "Law", "Law"],
        asked=[2000, 1500, 500, 1000, 1000, 500],
    )
    assert rounds.winners(decisions) == "ade" and list(decisions["rank"]) == [1, 2, 3, 1, 2, 3]
    pools = [(pool.pool, pool.places, pool.money, pool.spent, pool.cutoff) for pool in summary.pools]
    assert pools == [("Arts", None, 3000, 2000, 9), ("Law", None, 2000, 2000, 5)]
    assert (summary.alternates, summary.within_budget) == (3, True)


def test_pools_with_places_alone_store_no_money():
    policy = '[merit.grade]\n[budget]\npool = "faculty"\nplaces = { Arts = 1 }\namount = 5'
    _, summary = rounds.decide(policy, grade=[2, 1], faculty=["Arts"] * 2)
    assert not {"money", "spent"} & set(dumped(summary.pools[0]))


def test_a_committee_that_overspends_one_pool_is_in_breach():
    _, summary = rounds.decide(
        TOML + "amount = 1000",
        top='decided_by = "committee"',
        who='decision = "said"',
        grade=[4, 3, 2, 1],
        faculty=["Arts", "Law", "Law", "Law"],
        said=["no", "yes", "yes", "yes"],
    )
    assert (summary.breaches, [pool.spent for pool in summary.pools]) == (("pool_money",), [0, 3000])


def test_what_is_freed_stays_in_its_pool_and_a_pool_that_is_stuck_holds_up_no_other(home):
    frame = ladder(8, faculty=["Arts"] * 4 + ["Law"] * 4, asked=[2000, 3000, 500, 500, 1000, 1000, 1000, 1000])
    sealed(home, frame, budget=OWN | {"amount_column": "asked", "alternates": 1})
    with pytest.raises(InputError) as caught:
        offer(None, home=home)
    assert (caught.value.problems[0].code, caught.value.problems[0].details["money"]) == ("too_little_free", 1000)
    decline("ID-05", home=home)
    decline("ID-06", home=home)
    assert held(home) == [1, 7]
    with at_round(home, None) as (record, round_):
        assert unfilled_in(standings_in(record, round_)).can_be_offered
    offer(None, home=home)
    assert held(home) == [1, 7, 8]


def test_under_a_fixed_cutoff_an_award_is_only_replaced_within_its_pool(home):
    rule = {"weights": {"grade": 1, "hours": 1}, "cutoff": 88}
    budget = OWN | {"amount": 1000, "alternates": 2}
    sealed(home, ladder(faculty=["Arts", "Law"] * 6), rule=rule, budget=budget)
    decline("ID-02", home=home)
    with pytest.raises(InputError):
        offer(None, home=home)
    assert held(home) == [1, 4]
    assert what_if(home, "r1", size=Decimal(7)).everyone.then == 7


def test_todays_totals_are_set_against_the_pools_money(home):
    sealed(home, ladder(faculty=["Arts", "Law"] * 6), budget=OWN | {"amount": 1000})
    open_appeal("ID-12", home=home, grounds="Illness", claimed={})
    resolve_appeal("ID-12", home=home, ruling="accommodation", by="Reviewer", reason="Read")
    assert view_round(home, "r1").current.budget.money_over == 1000


def test_a_corrected_file_is_next_although_a_pool_that_is_stuck_ranks_higher(home):
    frame = ladder(6, faculty=["Arts"] * 2 + ["Law"] * 4, asked=[2000, 3000, 1000, 1500, 500, 500])
    sealed(home, frame, budget=OWN | {"money": 4500, "amount_column": "asked"})
    open_appeal("ID-06", home=home, grounds="Misread", claimed={"grade": "85"})
    resolve_appeal("ID-06", home=home, ruling="corrected", by="Reviewer", reason="Read")
    with at_round(home, None) as (record, round_):
        standings = standings_in(record, round_)
        assert standings.of(standings.person("ID-06")).budgeted


def test_what_if_scales_each_pools_money(home):
    sealed(home, ladder(faculty=["Arts", "Law"] * 6), budget=OWN | {"amount": 1000})
    same = what_if(home, "r1")
    assert (same.unit, same.own_size, same.everyone.gain, same.everyone.lose) == ("money", 5000, 0, 0)
    larger = what_if(home, "r1", size=Decimal(7500))
    assert ([shift.then for shift in larger.groups], larger.spent) == ([4, 3], 7000)


@pytest.mark.parametrize(
    ("budget", "code", "key"),
    [
        ("", "policy_needs", "budget.pool_money"),
        ("amount = 5\nawards = 3", "policy_excludes", "budget.awards"),
        ("amount = 5\nrate = 0.5", "policy_excludes", "budget.rate"),
        ("amount = 5\nplaces = { Arts = 1 }", "policy_needs", "budget.pool_money.Law"),
        ("amount = 5\nplaces = { Arts = 1, Law = 1, Music = 1 }", "policy_needs", "budget.places.Music"),
    ],
)
def test_each_mistake_names_its_key(budget, code, key):
    with pytest.raises(InputError) as caught:
        parse_policy(f'name = "Test"\n{TOML}{budget}')
    assert [(problem.code, problem.details["key"]) for problem in caught.value.problems] == [(code, key)]


MEMBERS = {"members": {"Arts": ["Music", "Drama"], "Law": ["Civil", "Common"]}}
# The file's two values, the pools' names, the second pool as an appeal gives it, and the column's other role.
COLUMNS = {
    "codes": ([1, 2], ["1", "2"], "2", {}),
    "codes with a point": (["1.0", "2.0"], ["1", "2"], "2.0", {}),
    "pools with a point": ([1, 2], ["1.0", "2.0"], "2", {}),
    "codes that are context": ([1.0, 2.0], ["1", "2"], "2", {"context": {"faculty": {}}}),
    "codes with a condition": ([1, 2], ["1", "2"], "2", {"eligibility": {"faculty": {"min": 1}}}),
    "codes that are groups": (["1.0", "2.0"], ["1", "2"], "2.0", {"groups": {"faculty": {}}}),
    "groups": (["arts", "LAW"], ["Arts", "Law"], "law", {"groups": {"faculty": {}}}),
    "members": (["Music", "Civil"], ["Arts", "Law"], "common", {"groups": {"faculty": MEMBERS}}),
    "members, by the group": (["Music", "Civil"], ["Arts", "Law"], "Law", {"groups": {"faculty": MEMBERS}}),
    "members, by the value": (["Music", "Civil"], ["Music", "Civil"], "civil", {"groups": {"faculty": MEMBERS}}),
    "coded members": ([1, 3], ["A", "B"], "3.0", {"groups": {"faculty": {"members": {"A": [1, 2], "B": [3]}}}}),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_any_column_can_be_a_pool_as_far_as_an_appeal_that_changes_it(home, kind):
    values, pools, claimed, role = COLUMNS[kind]
    budget = {"pool": "faculty", "pool_money": dict.fromkeys(pools, 2000)}
    sealed(home, ladder(faculty=[values[0]] * 6 + [values[1]] * 6), budget=budget | {"amount": 1000}, **role)
    assert sorted(held(home)) == [1, 2, 7, 8]
    open_appeal("ID-03", home=home, grounds="Another faculty", claimed={"faculty": claimed})
    resolve_appeal("ID-03", home=home, ruling="corrected", by="Reviewer", reason="Read")
    found = explain("ID-03", home=home)
    assert (found.status, found.pool, found.rank) == ("awarded", pools[1], 1)
    assert not verify(home=home).faults
