"""Seeded runs of declines, revocations, appeals and undos among many funds, held to the rule as followed by hand."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from scholarship_audit.casework.appeals import new_appeal, resolving
from scholarship_audit.casework.consequence import consequence
from scholarship_audit.casework.events import Grounds, Offered, Reasons
from scholarship_audit.casework.explain import explanation
from scholarship_audit.casework.fund_offers import declining_funds, offering_funds, revoking_funds
from scholarship_audit.casework.undo import can_be_undone, undoing
from scholarship_audit.errors import InputError
from scholarship_audit.record.access import at_round, standings_in
from tests.award.foundations import FIELDS, SCHOOLS, Foundation
from tests.casework.funded import seal


def new_values(foundation, draw):
    values = {
        "score": float(draw.randint(60, 80)),
        "need": float(draw.randint(1, 9)),
        "school": draw.choice(SCHOOLS),
        "field": draw.choice(FIELDS),
        "gpa": draw.choice([2.5, 3.0, 3.9]),
    }
    values |= {"aid": draw.choice([0.0, 2000.0])} if foundation.max_money else {}
    return dict(draw.sample(sorted(values.items()), draw.randint(1, 2)))


def corrected(foundation, values):
    return replace(foundation, applicants=[one | values.get(one["id"], {}) for one in foundation.applicants])


class Today:
    """The product's holdings, and the foundation with the values that it has accepted."""

    def __init__(self, standings, foundation):
        self.standings = standings
        self.of = {one["id"]: standings.of(standings.person(one["id"])) for one in foundation.applicants}
        self.world = corrected(foundation, {who: now.corrected for who, now in self.of.items()})
        self.awards = {(who, one.fund): one for who, now in self.of.items() for one in now.funds}

    def could_have(self, fund):
        """Best first."""
        name = fund["Fund"]
        return [
            one["id"]
            for one in self.world.line(fund)
            if not (now := self.of[one["id"]]).has_left
            and name not in (*now.held, *now.declined, *now.lost)
            and self.world.has_room(one, [own.amount for own in now.funds], fund["Amount"])
        ]


def planned(today, step, draw):
    standings = today.standings
    who = draw.choice([who for who, now in today.of.items() if now.funds or now.waiting_for] or list(today.of))
    fund = draw.choice([None, *today.of[who].held, *today.of[who].waiting_for])
    if step == "decline":
        return declining_funds(standings, standings.person(who), fund, None, "")
    if step == "revoke":
        return revoking_funds(standings, standings.person(who), fund, "False values")
    if step == "offer":
        return offering_funds(standings, None, None, None, "")
    if step == "resolve":
        person = standings.person(draw.choice([one.applicant for one in standings.state.appeals if not one.outcome]))
        given = Reasons("Read", "", new_values(today.world, draw))
        return resolving(standings, person, "corrected", given, None, allow_larger=False)
    moves = {move.number for move in standings.state.moves}
    slips = [one for one in standings.state.entries if one.number in moves and can_be_undone(standings.state, one)]
    slip = draw.choice(slips)
    shown = consequence(standings, undoing(standings, slip, "A slip", {}))
    return undoing(standings, slip, "A slip", {one.after.id: draw.random() < 0.2 for one in shown.shifts if one.loses})


def check_totals(today):
    budget = today.standings.state.budget
    assert (budget.awarded, budget.spent) == (len(today.awards), sum(one.amount for one in today.awards.values()))
    regular = Counter(fund for (_, fund), one in today.awards.items() if one.via in ("round", "offer"))
    assert all(regular[fund["Fund"]] <= fund["Awards"] for fund in today.world.funds)
    for now in today.of.values():
        assert (now.status == "awarded") == bool(now.funds)
        assert len(now.funds) == len(now.held) <= (today.world.max_awards or 99)
        assert now.paid == sum(one.amount for one in now.funds) <= (today.world.max_money or 10**6)


def check_gains(before, after, step):
    """Whoever gained a fund meets its conditions and has room; nobody better was left out of an offer."""
    funds = {fund["Fund"]: fund for fund in after.world.funds}
    people = {one["id"]: one for one in after.world.applicants}
    for who, name in after.awards.keys() - before.awards.keys():
        award = after.awards[who, name]
        if step == "undo" and award.via != "offer":
            continue
        others = [one.amount for one in after.of[who].funds if one.fund != name]
        line = [one["id"] for one in after.world.line(funds[name])]
        if step != "undo":
            assert after.world.has_room(people[who], others, award.amount)
            assert who in line
            assert award.via == "appeal" or not {*after.could_have(funds[name])} & {*line[: line.index(who)]}


def check_explained(today, who):
    found = explanation(today.standings, today.standings.person(who), {})
    person = next(one for one in today.world.applicants if one["id"] == who)
    funds = {fund["Fund"]: fund for fund in today.world.funds}
    assert {one.fund for one in found.funds if one.status == "awarded"} == today.of[who].held.keys()
    for one in found.funds:
        fund = funds[one.fund]
        assert one.score == today.world.score(person, fund)
        assert one.status != "ineligible" or one.score is None
        assert one.status != "below_line" or one.score <= one.cutoff
        assert one.status != "alternate" or today.could_have(fund).index(who) + 1 == one.waiting
        if one.status in ("declined", "revoked"):
            assert today.of[who].has_left or one.fund in (*today.of[who].declined, *today.of[who].lost)
        if one.status == "at_cap" and not today.of[who].has_left:
            assert not today.world.has_room(person, [own.amount for own in today.of[who].funds], fund["Amount"])


@pytest.mark.parametrize("seed", [*range(10), 22, 79])
def test_nothing_is_broken_nobody_is_passed_over_and_no_bystander_loses(home, seed):
    foundation = Foundation.drawn(seed, people=18, funds=7)
    seal(home, foundation)
    done = 0
    with at_round(home, None) as (record, round_):
        for run in range(6):
            draw = random.Random(run)
            standings = standings_in(record, round_)
            day = standings.state.now.date()
            for one in draw.sample(foundation.applicants, 6):
                opened = new_appeal(standings, standings.person(one["id"]), Grounds("Misread", "", {}), day, day)
                standings = standings.after([(one["id"], opened)])
            today = Today(standings, foundation)
            for step in draw.choices(["decline", "revoke", "offer", "resolve", "undo"], [4, 1, 1, 3, 3], k=14):
                try:
                    plan = planned(today, step, draw)
                except (InputError, IndexError):
                    continue
                done += 1
                before = today
                today = Today(before.standings.after(plan.steps), foundation)
                (subject, first), *_ = plan.steps
                check_totals(today)
                check_gains(before, today, step)
                check_explained(today, draw.choice([subject, draw.choice(list(today.of))]))
                taken = [before.awards[key] for key in before.awards.keys() - today.awards.keys() if key[0] != subject]
                assert all(step == "undo" and award.via == "offer" for award in taken)
                assert step != "resolve" or today.of[subject].paid >= before.of[subject].paid
                slips = getattr(first, "events", ())[:1]
                undone = [move.kind for move in before.standings.state.moves if move.number in slips]
                if undone not in (["offer"], ["kept"]):
                    given = Counter(fund for _, fund in today.awards)
                    empty = [fund for fund in foundation.funds if given[fund["Fund"]] < fund["Awards"]]
                    assert not any(map(today.could_have, empty))
    assert done > 30


@pytest.mark.parametrize("seed", [*range(6), 13, 79])
def test_an_action_and_its_undo_change_nothing(home, seed):
    foundation = Foundation.drawn(seed, people=18, funds=7)
    seal(home, foundation)
    with at_round(home, None) as (record, round_):
        draw = random.Random(seed)
        standings = standings_in(record, round_)
        day = standings.state.now.date()
        for one in foundation.applicants:
            opened = new_appeal(standings, standings.person(one["id"]), Grounds("Misread", "", {}), day, day)
            standings = standings.after([(one["id"], opened)])
        today = Today(standings, foundation)
        for step in draw.choices(["decline", "revoke", "resolve"], k=15):
            try:
                plan = planned(today, step, draw)
            except InputError:
                continue
            after = today.standings.after(plan.steps)
            assert all(isinstance(event, Offered) for _, event in plan.steps[1:])
            slip = after.state.entries[-len(plan.steps)]
            assert Today(after.after(undoing(after, slip, "A slip", {}).steps), foundation).of == today.of
            today = Today(after, foundation)


@pytest.mark.parametrize("seed", range(10))
def test_a_tried_value_wins_what_the_rule_by_hand_gives_it(home, seed):
    foundation = Foundation.drawn(seed)
    seal(home, foundation)
    draw = random.Random(seed)
    with at_round(home, None) as (record, round_):
        standings = standings_in(record, round_)
        for one in draw.choices(foundation.applicants, k=15):
            values = new_values(foundation, draw)
            want = corrected(foundation, {one["id"]: values}).by_hand(order=foundation.order())
            found = explanation(standings, standings.person(one["id"]), values)
            won = {own.fund for own in found.funds if own.status == "awarded"}
            assert won == {fund for who, fund in want if who == one["id"]}
