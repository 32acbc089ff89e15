"""Seeded runs of every event under every kind of budget, beside a small model that shares no code with the product."""

import copy
import datetime
import random
from dataclasses import dataclass, field, replace
from decimal import Decimal

import pytest

from scholarship_audit.casework.consequence import PREVIEW
from scholarship_audit.errors import InputError
from scholarship_audit.serial import dumped
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal
from scholarship_audit.workflows.awards import todays_list
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.log import read_log
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline, offer, revoke
from scholarship_audit.workflows.put_right import redate, set_contact, undo
from scholarship_audit.workflows.sending import outbox, record_sending
from scholarship_audit.workflows.verify import verify
from tests.record.programmes import ladder, sealed

ROWS = 20
POOLS = {"pool": "faculty", "places": {"Arts": 3, "Law": 3}}
OWN = {"pool": "faculty", "pool_money": {"Arts": 4500, "Law": 3000}}
TIERS = [{"amount": 3000, "awards": 1}, {"amount": 1000}]
KINDS = {
    "count": {"awards": 5},
    "rate": {"rate": "0.25", "amount": 1000},
    "money": {"money": 5500, "amount": 1000},
    "asked": {"money": 7000, "amount_column": "asked"},
    "asked and count": {"money": 7000, "awards": 4, "amount_column": "asked"},
    "tiers": {"money": 6500, "tiers": TIERS},
    "pools": POOLS,
    "pools and money": POOLS | {"money": 6000, "amount_column": "asked"},
    "pool money": OWN | {"amount": 1000},
    "pool money, asked": OWN | {"amount_column": "asked"},
    "pool money and places": POOLS | OWN | {"amount_column": "asked"},
    "pool money and its total": OWN | {"money": 7500, "amount_column": "asked"},
    "pool money and less in all": OWN | {"money": 6000, "amount_column": "asked"},
    "cutoff": {"amount": 1000},
    "committee": {"awards": 5, "amount": 1000},
    "committee and money": {"money": 9000, "amount_column": "asked"},
    "committee and pool money": OWN | {"pool_money": {"Arts": 9000, "Law": 9000}, "amount_column": "asked"},
}
TODAY = datetime.date(2030, 2, 10)


@dataclass
class Person:
    id: str
    score: float
    pool: str
    asked: int | None
    status: str
    amount: int = 0
    in_budget: int | None = None


@dataclass
class Model:
    """A holder's `in_budget` is the money that the budget gives them; None if their award is on top of it."""

    kind: str
    people: dict[str, Person]
    places: float
    per_pool: dict[str, float]
    money: float
    pool_money: dict[str, int]
    told: dict[str, tuple] = field(default_factory=dict)

    @property
    def by_committee(self):
        return self.kind.startswith("committee")

    def having(self, *statuses):
        return [one for one in self.people.values() if one.status in statuses]

    def holders(self):
        return [one for one in self.having("awarded") if one.in_budget is not None]

    def has_place(self, pool):
        holders = self.holders()
        return len(holders) < self.places and sum(one.pool == pool for one in holders) < self.per_pool[pool]

    def pool_has(self, pool):
        return self.pool_money.get(pool, float("inf")) - sum(x.in_budget for x in self.holders() if x.pool == pool)

    def fits(self, one):
        in_all = self.money - sum(x.in_budget for x in self.holders())
        return self.has_place(one.pool) and (one.asked or 0) <= min(in_all, self.pool_has(one.pool))

    def sharing(self, pool):
        """The pools that compete with one for money."""
        is_apart = self.money == float("inf") or self.money == sum(self.pool_money.values())
        return [pool] if pool is not None and is_apart else list(self.per_pool)

    def next_in_line(self, pools, own=None):
        """A pool whose first does not fit its money holds up nobody, but for somebody of its `own`."""
        statuses = ("alternate",) if self.kind == "cutoff" else ("alternate", "refused")
        lines = ([one for one in self.having(*statuses) if one.pool == pool] for pool in pools if self.has_place(pool))
        heads = [min(line, key=lambda one: (one.status == "refused", -one.score)) for line in lines if line]
        heads = [one for one in heads if one.pool == own or (one.asked or 0) <= self.pool_has(one.pool)]
        return max(heads, key=lambda one: one.score, default=None)

    def award(self, one):
        one.status = "awarded"
        one.amount = one.in_budget = one.asked or 0

    def fill(self, pool=None, most=ROWS, past_the_list=False):
        pools = self.sharing(pool)
        for _ in range(most):
            one = self.next_in_line(pools)
            if not (one and self.fits(one) and (past_the_list or one.status == "alternate")):
                return
            self.award(one)

    def release(self, one, status):
        was_held, was_on_top = one.status == "awarded", one.status == "awarded" and one.in_budget is None
        one.status, one.amount, one.in_budget = status, 0, None
        waiting = [other for other in self.having("alternate") if other.pool == one.pool]
        if self.by_committee and was_held and not was_on_top and len(waiting) == 1 and self.fits(waiting[0]):
            self.award(waiting[0])
        elif not self.by_committee and not was_on_top:
            self.fill(one.pool, most=int(was_held) if self.kind == "tiers" else ROWS)

    def overspends(self):
        holders = self.holders()
        pools = any(sum(one.pool == pool for one in holders) > most for pool, most in self.per_pool.items())
        pools = pools or any(self.pool_has(pool) < 0 for pool in self.pool_money)
        return pools or len(holders) > self.places or sum(one.in_budget for one in holders) > self.money

    def news(self):
        return {one.id: (one.status, one.amount) for one in self.people.values()}

    def owed(self):
        return {who for who, news in self.news().items() if news[0] != "declined" and self.told.get(who) != news}


class Run:
    def __init__(self, home, kind, seed):
        self.home, self.draw = home, random.Random(f"{kind}{seed}")
        self.unanswered = set()
        budget = KINDS[kind] | {"alternates": 3}
        frame = ladder(
            ROWS,
            grade=self.draw.sample(range(40, 96), ROWS),
            faculty=self.draw.choices(["Arts", "Law"], k=ROWS),
            asked=self.draw.choices([500, 1000, 1500, 3000], k=ROWS),
        )
        settings = {"budget": budget}
        if kind == "cutoff":
            settings["rule"] = {"weights": {"grade": 1, "hours": 1}, "cutoff": int(frame["grade"].nlargest(5).min())}
        if kind.startswith("committee"):
            frame["won"] = ["yes"] * 3 + ["wait"] * 3 + ["no"] * (ROWS - 6)
            settings |= {
                "decided_by": "committee",
                "applicants": {"id": "id", "decision": "won", "alternate": ["wait"]},
            }
        sealed(home, frame, **settings)
        usual = 1000 if "amount" in budget or "tiers" in budget else None
        people = {
            row.id: Person(
                row.id,
                row.grade,
                row.faculty if "pool" in budget else "",
                row.asked if "amount_column" in budget else usual,
                "",
            )
            for row in frame.itertuples()
        }
        places = {"rate": 5, "cutoff": 5}.get(kind, budget.get("awards", float("inf")))
        pool_money = budget.get("pool_money", {})
        per_pool = budget.get("places", dict.fromkeys(pool_money or [""], ROWS))
        self.model = Model(kind, people, places, per_pool, budget.get("money", float("inf")), pool_money)
        self.copy_from_product(self.model.people)

    def listed(self):
        return {
            row["id"]: (row["status"], int(Decimal(row["amount"] or 0))) for row in todays_list(home=self.home).rows
        }

    def copy_from_product(self, ids):
        listed = self.listed()
        for who in ids:
            one = self.model.people[who]
            if (one.status, one.amount) != listed[who]:
                one.status, one.amount = listed[who]
                one.in_budget = one.amount if one.status == "awarded" else None

    def everything(self):
        """All that users can see, but for the log."""
        current = view_round(self.home, "r1").current
        return (
            [explain(who, home=self.home).to_dict() for who in self.model.people],
            [dumped(part) for part in (current.budget, current.appeals, current.notices, current.checks)],
            # An accommodation's texts stay restricted after its undo.
            [replace(one, grounds="", restricted=False) for one in list_appeals(home=self.home).appeals],
            outbox(home=self.home).waiting,
        )

    def last_event(self):
        return read_log(home=self.home).lines[-1].number

    def pick(self, *statuses):
        return self.draw.choice(self.model.having(*statuses) or [None])

    # Each action changes the model, and returns the call that does the same to the product.

    def decline(self):
        if one := self.pick("awarded", "alternate"):
            self.model.release(one, "declined")
            return lambda **more: decline(one.id, home=self.home, **more)
        return None

    def revoke(self):
        if one := self.pick("awarded"):
            self.model.release(one, "revoked")
            return lambda **more: revoke(one.id, home=self.home, reason="False values", **more)
        return None

    def offer(self):
        before = self.model.news()
        one = self.pick("alternate", "refused") if self.model.by_committee else None
        if not self.model.by_committee:
            self.model.fill(past_the_list=True)
        elif one and self.model.fits(one):
            self.model.award(one)

        def call(**more):
            return offer(one and one.id, home=self.home, reason="Chosen", **more)

        if self.model.news() != before:
            return call
        with pytest.raises(InputError):
            call()
        return None

    def appeal(self):
        one = self.pick("alternate", "refused", "awarded")
        ruling = self.draw.choice(["corrected", "dismissed"] + ["accommodation"] * (one.status != "awarded"))
        grade = self.draw.randrange(40, 99) + self.draw.randrange(1, 10_000) / 10_000
        claimed = {"grade": f"{grade:.4f}"} if ruling == "corrected" else {}
        open_appeal(one.id, home=self.home, grounds="Misread", claimed=claimed)
        self.unanswered.add(one.id)
        if ruling == "accommodation":
            one.status, one.amount = "awarded", one.asked or 0
        if ruling == "corrected":
            # Whether a score wins is held to the allocator in test_explain.py. Here it is taken from the look-up.
            self.correct(one, grade, explain(one.id, home=self.home, tried=claimed))
        if ruling != "dismissed" and not self.model.by_committee:
            self.model.fill(one.pool, most=0 if self.model.kind == "tiers" else ROWS)
        return lambda **more: resolve_appeal(
            one.id, home=self.home, ruling=ruling, by="Reviewer", reason="Read", allow_larger=True, **more
        )

    def correct(self, one, grade, tried):
        one.score = grade
        if one.status == "awarded":
            one.amount = max(one.amount, int(tried.amount or 0))
        elif tried.awarded:
            one.status, one.asked, usual = "awarded", int(tried.amount or 0), one.asked
            first = self.model.next_in_line(self.model.sharing(one.pool), own=one.pool)
            is_next = self.model.fits(one) and (first is None or grade > first.score)
            one.amount, one.in_budget, one.asked = one.asked, one.asked if is_next else None, usual
        elif tried.status == "alternate":
            one.status = "alternate"

    def post(self):
        owed = self.model.owed() | self.unanswered
        assert write_notices(home=self.home, letters=False).applicants == len(owed)
        if owed:
            before = self.everything()
            undo(home=self.home, event=record_sending(TODAY, home=self.home).number, reason="A slip")
            assert self.everything() == before
            record_sending(TODAY, home=self.home)
        self.model.told |= {who: self.model.news()[who] for who in owed if self.model.people[who].status != "declined"}
        self.unanswered.clear()

    def mend_details(self):
        before = self.everything()
        if appeals := list_appeals(home=self.home).appeals:
            redate(
                self.draw.choice(appeals).applicant, home=self.home, received=datetime.date(2030, 2, 2), reason="Stamp"
            )
        else:
            set_contact("Another office", home=self.home, reason="Moved")
        assert self.everything() != before
        undo(home=self.home, event=self.last_event(), reason="A slip")
        assert self.everything() == before

    def act(self, name):
        """An action, its undo, and the action again."""
        if call := getattr(self, name)():
            before, first = self.everything(), self.last_event() + 1
            shown = call(consent=PREVIEW)
            assert call().digest == shown.digest and self.listed() == self.model.news()
            slips = range(self.last_event(), first - 1, -1) if name == "offer" else [first]
            for event in slips:
                undo(home=self.home, event=event, reason="A slip")
            assert self.everything() == before
            call()

    def undo_an_earlier_one(self):
        """The model does not say who then gains or loses, but holds the result to the rules."""
        lines = [line for line in read_log(home=self.home).lines if line.can_be_undone and line.applicant]
        lines = [line for line in lines if type(line.event).__name__ in ("Declined", "Revoked")]
        if not lines or any(one.in_budget is None for one in self.model.having("awarded")):
            return
        slip = self.draw.choice(lines)
        if not slip.event.personal.standing.is_on_top and slip.event.personal.standing.via != "appeal":
            try:
                shown = undo(home=self.home, event=slip.number, reason="A slip", consent=PREVIEW)
            except InputError as error:
                assert error.problems[0].code == "undo_later_first"
                return
            losers = [shift.before for shift in shown.shifts if shift.loses]
            assert {one.via for one in losers} <= {"offer"}
            told = {one.id for one in losers if self.model.told.get(one.id, ("",))[0] == "awarded"}
            assert {one.id for one in shown.undecided} == told
            undo(home=self.home, event=slip.number, reason="A slip", keeps=dict.fromkeys(told, False))
            self.copy_from_product(shift.after.id for shift in shown.shifts)
            restored = self.model.people[slip.applicant]
            restored.in_budget = restored.in_budget and restored.in_budget - int(
                slip.event.personal.standing.extra or 0
            )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_the_product_agrees_with_the_model(home, clock, kind, seed):
    run = Run(home, kind, seed)
    clock(TODAY)
    for _ in range(14):
        step = run.draw.choice(
            ["decline"] * 4 + ["revoke", "offer", "appeal", "appeal", "post", "mend", "undo", "undo"]
        )
        others = {"post": run.post, "mend": run.mend_details, "undo": run.undo_an_earlier_one}
        others.get(step, lambda step=step: run.act(step))()
        assert run.listed() == run.model.news() and not run.model.overspends()
        current = view_round(home, "r1").current
        assert current.budget.awarded == len(run.model.having("awarded"))
        assert (current.budget.spent or 0) == sum(one.amount for one in run.model.having("awarded"))
        assert current.notices.waiting == len(run.model.owed() | run.unanswered)
    assert not verify(home=home).faults


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [kind for kind in KINDS if not kind.startswith("committee")])
def test_undoing_any_decline_leaves_what_the_others_would_have(home, kind, seed):
    run = Run(home, kind, seed)
    without, declines = copy.deepcopy(run.model), []
    for _ in range(5):
        if one := run.pick("awarded", "alternate"):
            run.model.release(one, "declined")
            declines.append((one.id, decline(one.id, home=home).added[0].number))
    _, event = declines.pop(run.draw.randrange(len(declines)))
    undo(home=home, event=event, reason="A slip")
    for who, _ in declines:
        without.release(without.people[who], "declined")
    assert run.listed() == without.news()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.startswith("committee")])
def test_undoing_a_vacancy_lapses_just_the_choices_that_the_committee_could_not_have_made(home, kind, seed):
    """The model goes through the same steps without the slip, and passes over those that then have no room."""
    run = Run(home, kind, seed)
    leavers = run.model.having("awarded")
    for one in run.model.having("alternate", "refused"):
        if run.model.fits(one):
            offer(one.id, home=home, reason="To use up the budget")
            run.model.award(one)
    without = copy.deepcopy(run.model)
    steps = []
    for leaver in leavers:
        leaver.status, leaver.amount, leaver.in_budget = "declined", 0, None
        fitting = [one for one in run.model.having("refused") if one.pool == leaver.pool and run.model.fits(one)]
        how = run.draw.choice(["at once", "later", "later", "never"]) if fitting else "never"
        chosen = run.draw.choice(fitting).id if how != "never" else None
        done = decline(leaver.id, home=home, offer_to=chosen if how == "at once" else None, reason="Chosen")
        steps.append((done.added[0].number, leaver.id, [one.id for one in done.offers]))
        run.copy_from_product(one.id for one in done.offers)
        if how == "later" and run.model.fits(run.model.people[chosen]):
            offer(chosen, home=home, reason="Chosen")
            steps.append((None, None, [chosen]))
            run.copy_from_product([chosen])
    slip = run.draw.choice([event for event, _, _ in steps if event])
    undo(home=home, event=slip, reason="A slip")
    short_of_money = []
    for event, leaver, chosen in steps:
        if event == slip:
            continue
        if leaver:
            gone = without.people[leaver]
            gone.status, gone.amount, gone.in_budget = "declined", 0, None
        for one in map(without.people.get, chosen):
            if without.fits(one):
                without.award(one)
            elif leaver:
                short_of_money.append(one)
    for one in short_of_money:
        if without.fits(one):
            without.award(one)
    assert run.listed() == without.news()
