"""Many funds under caps, against the rule followed by hand and against what it promises."""

from collections import defaultdict

import numpy as np
import pytest

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.award.summary import summarise_awards
from scholarship_audit.intake.read import Attached, read_applicants
from tests.award.foundations import Foundation


def decided(foundation, shuffled=False, chosen=None):
    policy = foundation.policy("" if chosen is None else 'decided_by = "committee"')
    applicants, funds = (own.sample(frac=1, random_state=1) if shuffled else own for own in foundation.tables())
    cohort = read_applicants(applicants, policy, Attached(funds=funds, awards=chosen))
    awards = allocate(cohort, Fund.of(policy, declared_rule(policy), TERMS), policy, "round")
    return awards, summarise_awards(awards, cohort, policy)


def pairs(awards, status="awarded"):
    offers = awards.funded.offers
    return [tuple(row) for row in offers.loc[offers["status"] == status, ["id", "fund"]].to_numpy()]


@pytest.mark.parametrize("seed", range(60))
def test_nothing_is_broken_nobody_is_passed_over_and_no_place_stays_empty_needlessly(seed):
    foundation = Foundation.drawn(seed)
    awards, allocation = decided(foundation)
    won = set(pairs(awards))
    assert won == foundation.by_hand()
    amounts = {fund["Fund"]: fund["Amount"] for fund in foundation.funds}
    held = defaultdict(list)
    for who, fund in won:
        held[who].append(amounts[fund])
    for person in foundation.applicants:
        own = held[person["id"]]
        assert not own or foundation.has_room(person, own[1:], own[0])
    for fund, result in zip(foundation.order(), allocation.funds.funds, strict=True):
        name, amount = fund["Fund"], fund["Amount"]
        line = foundation.line(fund)
        places = [place for place, person in enumerate(line) if (person["id"], name) in won]
        assert len(places) == sum(own == name for _, own in won) <= fund["Awards"]
        assert (result.terms.name, result.eligible, result.spent) == (name, len(line), len(places) * amount)
        others = [(place, person) for place, person in enumerate(line) if place not in places]
        with_room = [place for place, person in others if foundation.has_room(person, held[person["id"]], amount)]
        assert not with_room or (len(places) == fund["Awards"] and min(with_room) > max(places, default=-1))
        for place, person in others:
            # Nor would anybody above the line gain by giving up smaller awards for this one.
            kept = [own for own in held[person["id"]] if own >= amount]
            assert place > max(places, default=-1) or not foundation.has_room(person, kept, amount)
        waiting = [who for who, own in pairs(awards, "alternate") if own == name]
        assert waiting == [line[place]["id"] for place in with_room[: 3 if places else 0]]
    totals = dict(zip(awards.decisions["id"], awards.decisions["amount"], strict=True))
    assert totals == {who: str(sum(own)) if own else "" for who, own in held.items()}


@pytest.mark.parametrize("seed", range(8))
def test_no_order_of_rows_changes_anything(seed):
    foundation = Foundation.drawn(seed, 40, 12)
    (awards, allocation), (other, again) = decided(foundation), decided(foundation, shuffled=True)
    assert awards.funded.offers.equals(other.funded.offers) and allocation == again
    assert np.array_equal(awards.refill(awards.scores.units), awards.advised)


def test_a_line_is_the_same_whether_few_or_many_are_eligible():
    foundation = Foundation.drawn(1, people=400, funds=20)
    awards, _ = decided(foundation)
    ids = awards.eligible.facts["id"].tolist()
    lines = [[ids[who] for who in awards.funded.candidates.line(fund)] for fund in awards.funded.funds]
    assert lines == [[one["id"] for one in foundation.line(fund)] for fund in foundation.order()]
    assert min(map(len, lines)) < 100 < max(map(len, lines))


def test_a_ticket_is_only_said_to_decide_among_equal_scores_at_a_line():
    foundation = Foundation.drawn(0, 5, 1)
    foundation.max_money = None
    foundation.funds[0] |= {"Awards": 2, "school": "", "field": "", "gpa": "", "Rule": ""}
    for person, score in zip(foundation.applicants, (90, 80, 80, 70, 70), strict=True):
        person["score"] = score
    assert decided(foundation)[0].decisions["lottery"].tolist() == [False, True, True, False, False]
