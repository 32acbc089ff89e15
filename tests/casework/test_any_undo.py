"""Seeded runs in which any event may be undone at any time, and anybody may keep an award. Nothing is recorded."""

import random

import pytest

from scholarship_audit.casework.appeals import new_appeal, resolving
from scholarship_audit.casework.consequence import consequence
from scholarship_audit.casework.events import Grounds, Reasons
from scholarship_audit.casework.offers import declining, offering, revoking
from scholarship_audit.casework.undo import can_be_undone, undoing
from scholarship_audit.errors import InputError
from scholarship_audit.record.access import at_round, standings_in
from tests.casework.test_any_history import KINDS, Run


def planned(standings, people, step, draw):
    def pick(*statuses):
        return draw.choice([one for one in people if standings.of(one).status in statuses] or people)

    if step == "decline":
        return declining(standings, pick("awarded", "alternate"), None, "")
    if step == "revoke":
        return revoking(standings, pick("awarded"), "False values")
    if step == "offer":
        by_committee = standings.policy.decided_by == "committee"
        return offering(standings, pick("alternate", "refused") if by_committee else None, None, "Chosen")
    if step == "resolve":
        budget = standings.policy.budget
        values = [{"grade": draw.uniform(40, 99)}]
        values += [{"asked": draw.choice([500.0, 3000.0])}] * bool(budget.amount_column)
        values += [{"faculty": draw.choice(["Arts", "Law"])}] * bool(budget.pool)
        person = standings.person(draw.choice([one.applicant for one in standings.state.appeals if not one.outcome]))
        return resolving(
            standings, person, "corrected", Reasons("Read", "", draw.choice(values)), None, allow_larger=True
        )
    slip = draw.choice([entry for entry in standings.state.entries if can_be_undone(standings.state, entry)])
    shown = consequence(standings, undoing(standings, slip, "A slip", {}))
    return undoing(standings, slip, "A slip", {one.after.id: draw.random() < 0.4 for one in shown.shifts if one.loses})


@pytest.mark.parametrize("kind", KINDS)
def test_the_totals_add_up_the_budget_holds_and_no_winner_of_the_round_loses_by_anothers_event(home, kind):
    model = Run(home, kind, 0).model
    done = 0
    with at_round(home, None) as (record, round_):
        for seed in range(25):
            draw, standings = random.Random(seed), standings_in(record, round_)
            people, today = list(map(standings.person, model.people)), standings.state.now.date()
            for one in draw.sample(people, 6):
                standings = standings.after(
                    [(one.id, new_appeal(standings, one, Grounds("Misread", "", {}), today, today))]
                )
            for step in draw.choices(["decline", "revoke", "offer", "resolve", "undo"], [4, 1, 1, 2, 4], k=16):
                try:
                    plan = planned(standings, people, step, draw)
                except (InputError, IndexError):
                    continue
                shown, before, standings = consequence(standings, plan), standings, standings.after(plan.steps)
                holders = [now for now in map(standings.of, people) if now.status == "awarded"]
                budget = standings.state.budget
                assert (budget.awarded, budget.spent or 0) == (len(holders), sum(now.paid for now in holders))
                regular = [now for now in holders if now.via in ("round", "offer")]
                assert (
                    len(regular) <= model.places and sum(now.paid - (now.extra or 0) for now in regular) <= model.money
                )
                assert all(sum(now.pool == pool for now in regular) <= most for pool, most in model.per_pool.items())
                for pool, money in model.pool_money.items():
                    assert sum(now.paid - (now.extra or 0) for now in regular if now.pool == pool) <= money
                bystanders = [one for one in shown.shifts if one.loses and one.after.id != plan.steps[0][0]]
                assert {one.before.via for one in bystanders} <= ({"offer"} if step == "undo" else set())
                if step in ("decline", "revoke", "resolve"):
                    slip = standings.state.entries[len(before.state.entries)]
                    back = standings.after(undoing(standings, slip, "A slip", {}).steps)
                    assert list(map(back.of, people)) == list(map(before.of, people))
                    assert (back.state.budget, back.state.appeals) == (before.state.budget, before.state.appeals)
                done += 1
    assert done > 250
