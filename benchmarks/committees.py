"""Synthetic committees that follow no logistic rule, with a bias of known size or none.

A kind is a function that edits a `World`: what the committee prefers, whom it sets against whom, and what the file
records. Unless it says otherwise, the groups being watched have grades 0.6 standard deviations lower and need 0.5
higher, three applicants in ten win, and the committee's judgement wavers a little.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import rankdata

from scholarship_audit.policy.model import Policy

RATE = 0.3
REFERENCE = "Coast"
# Each group's share of applicants, and how far it stands from the reference.
GROUPS = {
    2: {REFERENCE: (0.6, 0), "Uplands": (0.4, 1)},
    5: {REFERENCE: (0.36, 0), "Uplands": (0.3, 1), "Valley": (0.18, 0.5), "Plains": (0.11, -0.5), "Isles": (0.05, 1)},
}
WATCHED = "Uplands"
FACULTIES = ("Arts", "Health", "Science")


@dataclass
class World:
    """`grade` and `need` are in standard deviations. `preference` ranks those `admitted` within each `contest`."""

    rng: np.random.Generator
    group: np.ndarray
    apart: np.ndarray
    grade: np.ndarray
    need: np.ndarray
    luck: np.ndarray
    preference: np.ndarray | None = None
    admitted: np.ndarray | bool = True
    contest: np.ndarray | int = 0
    rate: np.ndarray | float = RATE
    wavering: float = 0.2
    fixed_line: bool = False
    columns: dict = field(default_factory=dict)
    sections: dict = field(default_factory=lambda: {"merit": {"grade": {}, "need": {}}, "applicants": {}})
    misrecord: Callable = lambda frame: frame

    def normal(self) -> np.ndarray:
        return self.rng.standard_normal(len(self.group))

    def chance(self, share) -> np.ndarray:
        return self.rng.random(len(self.group)) < share

    def level(self, count: int, lean: float = 0.6) -> np.ndarray:
        """A category whose first levels are commoner in the groups being watched."""
        return np.searchsorted(np.linspace(-1, 1, count + 1)[1:-1] * 1.3, self.normal() - lean * self.apart)

    def by_faculty(self) -> np.ndarray:
        self.contest = self.level(3)
        self.columns["faculty"] = np.array(FACULTIES)[self.contest]
        self.sections["budget"] = {"pool": "faculty", "places": dict.fromkeys(FACULTIES, 10)}
        return self.contest


KINDS: dict[str, Callable[[World], None]] = {}


def kind(function):
    KINDS[function.__name__] = function
    return function


@kind
def logistic(world):
    """A sum of points with logistic noise"""
    world.wavering, world.fixed_line = 0.3, True


@kind
def cutoff(world):
    """The best grades, without exception"""
    world.preference, world.wavering = world.grade, 1e-9


@kind
def minimum(world):
    """A minimum grade, then need"""
    world.preference, world.admitted = world.need, world.grade > -0.6


@kind
def both(world):
    """Good on both criteria"""
    world.preference = np.minimum(world.grade, world.need)


@kind
def either(world):
    """Top grades or great need; one group more spread"""
    spread = 1 + 0.4 * world.apart
    world.grade, world.need = spread * world.normal(), spread * world.normal()
    world.preference = np.maximum(world.grade, world.need)


@kind
def ceiling(world):
    """Grades count only up to the average"""
    world.preference = np.minimum(world.grade, 0) + 0.4 * world.need


@kind
def ratios(world):
    """Income weighed by ratios, recorded in dollars"""
    world.preference = world.grade + world.need
    world.columns["need"] = np.round(48_000 * np.exp(-0.9 * world.need))
    world.sections["merit"]["need"] = {"better": "lower"}


@kind
def product(world):
    """Need counts more among the strong"""
    world.preference = world.grade + 0.4 * world.need * (1 + world.grade)


@kind
def faculties(world):
    """The best of each faculty, which mark differently"""
    world.grade = world.normal() + 0.7 * (world.by_faculty() - 1)


@kind
def years(world):
    """Four years, some much harder than others"""
    world.contest = world.level(4)
    world.rate = np.array([0.15, 0.25, 0.35, 0.5])
    world.columns["year"] = 2021 + world.contest
    world.sections["applicants"]["round"] = "year"


@kind
def typo(world):
    """One refused file in 500 has its grade typed ten times too high"""

    def misrecord(frame):
        refused = np.flatnonzero(frame["won"] == 0)
        frame.loc[world.rng.choice(refused, 1 + len(frame) // 500, replace=False), "grade"] *= 10
        return frame

    world.misrecord = misrecord


@kind
def discarded(world):
    """Need is often not kept for the refused, in one group above all"""
    lost = world.chance(np.where(world.apart > 0, 0.08, 0.4))
    world.misrecord = lambda frame: frame.assign(need=frame["need"].mask(lost & (frame["won"] == 0)))


@kind
def shortlist(world):
    """Need is only assessed for the better grades"""
    world.admitted = world.grade > -0.7
    world.misrecord = lambda frame: frame.assign(need=frame["need"].where(world.admitted))


@kind
def distant(world):
    """Groups two standard deviations apart, a curved preference"""
    world.grade = world.normal() - 2 * world.apart + 0.8
    world.preference = 1.3 * world.need - np.exp(-0.5 * world.grade)


@kind
def category(world):
    """A category as merit: need counts at its top level only"""
    level = world.level(3)
    world.preference = world.grade + np.array([0, 0.3, 0.9])[level] + (level == 2) * world.need
    world.columns["service"] = np.array(["none", "some", "leader"])[level]
    world.sections["merit"]["service"] = {"kind": "category"}


@kind
def categories(world):
    """Only categories as merit, one of which is required"""
    letter, service = world.level(5), world.level(3, -0.5)
    world.preference, world.admitted = letter * (1 + service), letter > 0
    world.columns |= {"letter": np.array(list("EDCBA"))[letter], "service": np.array(["no", "some", "much"])[service]}
    world.sections["merit"] = {"letter": {"kind": "category"}, "service": {"kind": "category"}}


@kind
def eight(world):
    """Eight criteria, of which the best three count"""
    more = {f"mark {k}": world.normal() - 0.25 * world.apart for k in range(6)}
    world.preference = np.sort([world.grade, world.need, *more.values()], axis=0)[-3:].sum(axis=0)
    world.columns |= {name: np.round(20 + 3 * marks, 1) for name, marks in more.items()}
    world.sections["merit"] |= {name: {} for name in more}


@kind
def returning(world):
    """Everyone applies three times, and impressions last"""
    person = np.arange(len(world.group)) // 3
    world.group, world.apart = world.group[person], world.apart[person]
    world.grade, world.need = (0.95 * trait[person] + 0.3 * world.normal() for trait in (world.grade, world.need))
    world.luck = 1.3 * world.luck[person] + 0.4 * world.normal()
    world.contest = np.arange(len(person)) % 3
    world.columns |= {"year": 2022 + world.contest, "student": person}
    world.sections["applicants"] |= {"round": "year", "person": "student"}


@kind
def panel(world):
    """The panel's own mark is a criterion, and a hurdle"""
    essay = world.normal() + 0.5 * world.grade
    world.preference = np.minimum(essay + 0.5, world.grade + 0.6 * world.need)
    world.columns["essay"] = np.round(12 + 2 * essay)
    world.sections["merit"]["essay"] = {"judged": True}


@kind
def amounts(world):
    """Larger amounts for greater need"""
    paid = np.select([world.need > 1.2, world.need > 0], [5000, 2000], 500)
    world.sections["budget"] = {"amount_column": "paid"}
    world.misrecord = lambda frame: frame.assign(paid=paid * frame["won"])


@kind
def bands(world):
    """Grades in bands, and need within a band"""
    world.preference = np.floor(world.grade / 0.8) + 0.3 * np.tanh(world.need)


@kind
def pots(world):
    """A pot for the top grades, the rest by need"""
    world.preference = np.where(world.grade > 1.1, 2.5, world.need)


@kind
def checklist(world):
    """A point for each of four thresholds passed"""
    passed = (world.grade > -0.3, world.grade > 0.8, world.need > 0, world.need > 1.1)
    world.preference = np.sum(passed, axis=0)


@kind
def middle(world):
    """Middling grades preferred: the best will be funded elsewhere"""
    world.preference = 0.7 * world.need - np.abs(world.grade - 0.4)


@kind
def differing(world):
    """Each faculty weighs the criteria in its own way"""
    faculty = world.by_faculty()
    world.preference = np.array([0.1, 1, 1.4])[faculty] * world.grade + np.array([1.4, 1, 0])[faculty] * world.need


@kind
def schools(world):
    """One award in three at each of forty schools, some far stronger"""
    world.contest = world.level(40, lean=1)
    world.grade = world.normal() + (world.contest - 20) / 15
    names = [f"School {number}" for number in range(40)]
    world.columns["school"] = np.array(names)[world.contest]
    world.sections["budget"] = {"pool": "school", "places": dict.fromkeys(names, 1)}


@kind
def lottery(world):
    """A lottery among those above a bar, with a context column"""
    world.admitted = world.grade + 0.5 * world.need > 0
    world.preference = world.normal()
    world.columns["housing"] = np.array(["rented", "residence", "home"])[world.level(3)]
    world.sections["context"] = {"housing": {"kind": "category"}}


# The method was developed on the kinds above. Those below were written once it was fixed.
DEVELOPED_ON = tuple(KINDS)


@kind
def sliding(world):
    """The greater the need, the lower the grade required"""
    required = np.select([world.need > 1, world.need > 0], [-0.6, 0.1], 0.7)
    world.preference = np.tanh(world.grade - required)


@kind
def means_test(world):
    """The best grades among those in enough need"""
    world.preference, world.admitted = world.grade, world.need > -0.4


@kind
def ranks(world):
    """The sum of each file's ranks on three criteria"""
    service = world.rng.poisson(np.exp(1 - 0.3 * world.apart))
    world.preference = sum(rankdata(values) for values in (world.grade, world.need, service)) - 1.5 * len(service)
    world.columns["service"] = service
    world.sections["merit"]["service"] = {}


@kind
def new_chair(world):
    """Two years by grades, then a year by need"""
    world.contest = world.level(3, lean=0.3)
    world.preference = np.where(world.contest == 2, world.need, world.grade)
    world.columns["year"] = 2022 + world.contest
    world.sections["applicants"]["round"] = "year"


@kind
def balanced(world):
    """A sum of points, less a mark for being lopsided"""
    world.preference = world.grade + world.need - 0.35 * (world.grade - world.need) ** 2


@kind
def careless(world):
    """One file in twenty is ranked at random"""
    world.preference = np.where(world.chance(0.05), 2 * world.normal(), world.grade + 0.6 * world.need)


@dataclass(frozen=True)
class Decided:
    """`loss` is what the penalised lose on average, in awards per applicant; `reference_rate` is the reference's."""

    frame: pd.DataFrame
    policy: Policy
    loss: float
    reference_rate: float


def decide(name: str, rows: int, groups: int, seed: int, penalty: float = 0, *, pool=None, members=None) -> Decided:
    """One cohort. `penalty` is in standard deviations of the committee's preference, and falls on `WATCHED`.

    With `pool`, it falls on that faculty's alone. With `members`, `WATCHED` is cut down to about so many.
    """
    rng = np.random.default_rng([zlib.crc32(name.encode()), rows, groups, seed])
    shares, distances = np.array(list(GROUPS[groups].values())).T
    if members:
        shares[1] = members / rows
        shares[0] += 1 - shares.sum()
    drawn = rng.choice(groups, rows, p=shares)
    apart = distances[drawn]
    traits = {"grade": rng.standard_normal(rows) - 0.6 * apart, "need": rng.standard_normal(rows) + 0.5 * apart}
    world = World(rng, np.array(list(GROUPS[groups]))[drawn], apart, luck=rng.logistic(size=rows), **traits)
    KINDS[name](world)

    preference = world.grade + 0.6 * world.need if world.preference is None else world.preference
    admitted, contest = np.broadcast_to(world.admitted, rows), np.broadcast_to(world.contest, rows)
    fair = np.where(admitted, preference / preference[admitted].std() + world.wavering * world.luck, -1e6)
    penalised = world.group == WATCHED
    if pool:
        penalised &= world.columns["faculty"] == pool
    seen, line = fair - penalty * penalised, np.full(rows, 0.55)
    for code in () if world.fixed_line else np.unique(contest):
        rate = np.broadcast_to(world.rate, contest.max() + 1)[code]
        line[contest == code] = max(np.quantile(seen[contest == code], 1 - rate), -1e5)
    won = seen > line

    recorded = {"grade": np.round(76 + 5 * world.grade, 1), "need": np.round(50 + 9 * world.need, 1)}
    frame = pd.DataFrame({"region": world.group, **recorded, **world.columns, "won": won * 1})
    sections = {"name": name, "groups": {"region": {"reference": REFERENCE}}} | world.sections
    sections["applicants"] = sections["applicants"] | {"decision": "won"}
    return Decided(
        frame=world.misrecord(frame),
        policy=Policy.model_validate(sections),
        loss=float(((fair > line) & ~won)[penalised].mean()) if penalised.any() else 0,
        reference_rate=float(won[world.group == REFERENCE].mean()),
    )


@cache
def penalty_for(name: str, groups: int, loss: float | None, pool: str | None = None) -> float:
    """The penalty that costs its victims `loss` awards per applicant; None is twice the default margin."""

    def excess(penalty: float) -> float:
        made = decide(name, 60_000, groups, 0, penalty, pool=pool)
        return made.loss - (0.2 * made.reference_rate if loss is None else loss)

    return brentq(excess, 0, 4, xtol=2e-3)
