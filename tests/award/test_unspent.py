"""Unspent money, the best placement and a committee's breaches, against brute force and plain loops."""

import os
import random
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.award import placement
from scholarship_audit.award.breaches import breaches_in
from tests.award.foundations import Foundation
from tests.award.test_funds import decided

CONDITIONS = ("field", "gpa", "school")


def crowded(seed):
    """So few applicants that the funds compete for them."""
    rng = random.Random(seed)
    foundation = Foundation.drawn(seed, people=6, funds=6)
    foundation.max_money = rng.choice([2500, 3100, 4000])
    for fund in foundation.funds:
        waived = dict.fromkeys(rng.sample(CONDITIONS, 2), "")
        fund.update(waived, Amount=rng.choice([700, 1000, 1250.5, 1800, 2500]), Awards=rng.randint(1, 3))
    return foundation


def most_by_brute_force(foundation):
    """Every set of funds for every applicant, remembering only the places left."""
    funds = foundation.funds

    @cache
    def most(person, places):
        if person == len(foundation.applicants):
            return 0
        one = foundation.applicants[person]
        open_to = [n for n, fund in enumerate(funds) if places[n] and foundation.score(one, fund) is not None]
        best = most(person + 1, places)
        for size in range(1, len(open_to) + 1):
            for own in combinations(open_to, size):
                amounts = [funds[n]["Amount"] for n in own]
                if foundation.has_room(one, amounts[1:], amounts[0]):
                    left = tuple(count - (n in own) for n, count in enumerate(places))
                    best = max(best, sum(amounts) + most(person + 1, left))
        return best

    return most(0, tuple(fund["Awards"] for fund in funds))


def test_the_best_placement_is_that_of_brute_force_in_any_order_of_rows():
    beaten = 0
    for seed in range(40):
        foundation = crowded(seed)
        _, allocation = decided(foundation, shuffled=seed % 2)
        best = allocation.funds.best
        assert best.at_least == best.at_most == most_by_brute_force(foundation), seed
        beaten += best.at_least > allocation.spent
    assert beaten >= 5


@pytest.mark.parametrize("limit", ["MOST_PAIRS", "MOST_PAIRS_IN_WHOLES", "MOST_PASSES"])
def test_a_search_that_stops_early_gives_true_bounds(limit, monkeypatch):
    monkeypatch.setattr(placement, limit, 1)
    apart = 0
    for seed in range(25):
        foundation = crowded(seed)
        _, allocation = decided(foundation)
        best = allocation.funds.best
        assert allocation.spent <= best.at_least <= most_by_brute_force(foundation) <= best.at_most, seed
        apart += best.at_least < best.at_most
    assert apart


def test_the_solver_prints_nothing_of_its_own(capfd):
    """These odd amounts make the HiGHS of scipy 1.17 print."""
    rng = np.random.default_rng(14)
    people = int(rng.integers(5, 14))
    funds = int(rng.integers(4, 12))
    market = placement._Market(
        lines=[np.flatnonzero(rng.random(people) < 0.6) for _ in range(funds)],
        unit=Decimal("0.01"),
        amounts=rng.integers(30_000, 500_000, funds),
        places=rng.integers(1, 4, funds),
        room=np.full(people, 600_000),
        slots=np.full(people, 3),
    )
    market.solve(list(range(funds)))
    os.write(1, b"after")
    assert capfd.readouterr().out == "after"


def test_why_money_is_left_and_what_shuts_people_out():
    reasons = set()
    for seed in range(30):
        foundation = Foundation.drawn(seed)
        won = Counter(fund for _, fund in foundation.by_hand())
        for fund, result in zip(foundation.order(), decided(foundation)[1].funds.funds, strict=True):
            eligible = len(foundation.line(fund))
            open_but_for_blanks = [
                person
                for person in foundation.applicants
                if foundation.score(person, fund | {c: "" for c in CONDITIONS if person[c] is None} | {"Rule": ""})
            ]
            assert result.blank == len(open_but_for_blanks) - eligible
            places = fund["Awards"] - won[fund["Fund"]]
            if not places:
                assert result.unspent is None
                continue
            at_cap = eligible - won[fund["Fund"]]
            why = "at_cap" if at_cap else "too_few_eligible" if eligible else "nobody_eligible"
            why = "above_cap" if fund["Amount"] > (foundation.max_money or 10**6) else why
            left = result.unspent
            assert (left.places, left.money, left.why, left.at_cap) == (places, places * fund["Amount"], why, at_cap)
            gains = {column: len(foundation.line(fund | {column: ""})) - eligible for column in CONDITIONS}
            assert left.shut_out == max(gains.values()) == gains.get(left.narrowest, 0)
            reasons.add(why)
    assert len(reasons) == 4


def chosen_by_committee(foundation, chosen):
    """`chosen` has an amount for each id and fund."""
    listed = pd.DataFrame([(*pair, amount) for pair, amount in chosen.items()], columns=["id", "Fund", "Amount"])
    return decided(foundation, chosen=listed)


def careless(foundation, seed):
    """The rule's list, less some awards, with others to anybody and of any amount."""
    rng = random.Random(seed)
    amounts = {fund["Fund"]: fund["Amount"] for fund in foundation.funds}
    chosen = {pair: amounts[pair[1]] for pair in sorted(foundation.by_hand()) if rng.random() < 0.7}
    for _ in range(6):
        fund = rng.choice(foundation.funds)
        chosen[rng.choice(foundation.applicants)["id"], fund["Fund"]] = fund["Amount"] + rng.choice([0, 0, -100, 700])
    return chosen


def breaches_by_hand(foundation, chosen):
    found = set()
    for person in foundation.applicants:
        own = [amount for (who, _), amount in chosen.items() if who == person["id"]]
        if own and not foundation.has_room(person, own[1:], own[0]):
            found.add(("cap", person["id"], None))
        for fund in foundation.funds:
            name, amount, score = fund["Fund"], fund["Amount"], foundation.score(person, fund)
            winners = [one for one in foundation.applicants if (one["id"], name) in chosen]
            if len(winners) > fund["Awards"]:
                found.add(("places", None, name))
            if sum(chosen[one["id"], name] for one in winners) > amount * fund["Awards"]:
                found.add(("money", None, name))
            if person in winners and score is None:
                found.add(("condition", person["id"], name))
            if person in winners or score is None:
                continue
            kept = [own, *(own[:n] + own[n + 1 :] for n in range(len(own)) if own[n] < amount)]
            lower = [one for one in winners if (foundation.score(one, fund) or score) < score]
            if lower and any(foundation.has_room(person, held, amount) for held in kept):
                found.add(("passed_over", person["id"], name))
    return found


def test_each_breach_is_found_and_no_other():
    kinds = Counter()
    for seed in range(40):
        foundation = Foundation.drawn(seed)
        chosen = careless(foundation, seed)
        awards, allocation = chosen_by_committee(foundation, chosen)
        ids = dict(enumerate(awards.eligible.facts["id"]))
        found = [(b.kind, ids.get(b.who), None if b.kind == "cap" else b.funds[0]) for b in breaches_in(awards.funded)]
        expected = breaches_by_hand(foundation, chosen)
        assert set(found) == expected, seed
        counts = Counter(kind for kind, _, _ in expected)
        assert allocation.funds.breaches == counts
        assert allocation.within_budget == (not counts["places"] and not counts["money"])
        kinds += counts
    assert len(kinds) == 5


@pytest.mark.parametrize("seed", range(12))
def test_a_committee_that_follows_the_rule_breaches_nothing(seed):
    foundation = Foundation.drawn(seed, people=30, funds=12)
    amounts = {fund["Fund"]: fund["Amount"] for fund in foundation.funds}
    _, allocation = chosen_by_committee(foundation, {pair: amounts[pair[1]] for pair in foundation.by_hand()})
    assert not allocation.funds.breaches
    assert all(fund.unspent.why != "not_chosen" for fund in allocation.funds.left)
