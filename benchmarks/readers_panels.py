"""Synthetic panels of readers with a planted truth, and the product's study of them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import allocate
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.findings.readers import Studied, study_readers
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes, Floats

NONE_LEFT_OUT = pd.DataFrame({"file": np.zeros(0, dtype=int), "name": [], "why": []})


@dataclass(frozen=True, kw_only=True)
class World:
    """How a round is read. Sizes are in standard deviations of the files' quality within a field.

    Files and readers are dealt into `fields`, whose mean qualities spread by `field_spread`. A review `strays` to
    another field's reader with that chance, and the first `bridges` files of each field have one review by the next's.
    Group B's files are worse by `behind`; with `sorted_groups`, they are also commoner in the later fields.
    Readers' `widths` of the scale and their `noises` vary by up to that factor either way. `marks` makes scores whole
    numbers from 1 to that, crowded against the top. Reader 0 takes `lean` off group B, or has an odd `habit`.
    """

    files: int = 600
    readers: int = 30
    reviews: int = 3
    severity: float = 0.8
    noise: float = 0.8
    fields: int = 1
    field_spread: float = 0
    strays: float = 0
    bridges: int = 0
    uneven_loads: bool = False
    behind: float = 0
    sorted_groups: bool = False
    widths: float = 1
    noises: float = 1
    heavy_tails: bool = False
    marks: int = 0
    lean: float = 0
    habit: str = ""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


class Panel:
    """One round of a world. `file`, `reader` and `total` have a value per review."""

    def __init__(self, world: World, seed: int) -> None:
        self.world = world
        self.rng = rng = np.random.default_rng(seed)
        self.field = np.arange(world.files) % world.fields
        share = np.linspace(0.1, 0.7, world.fields)[self.field] if world.sorted_groups else 0.35
        self.in_b = rng.random(world.files) < share
        self.region = rng.choice(3, world.files, p=[0.6, 0.3, 0.1])
        levels = np.linspace(-1, 1, world.fields)
        levels = levels / levels.std() * world.field_spread if world.fields > 1 else [0]
        self.quality = rng.normal(size=world.files) + np.take(levels, self.field) - world.behind * self.in_b
        self.severity = rng.normal(0, world.severity, world.readers)
        self.width = world.widths ** rng.uniform(-1, 1, world.readers)
        self.noise = world.noise * world.noises ** rng.uniform(-1, 1, world.readers)
        self.appetite = rng.normal(size=world.readers) * world.uneven_loads
        self.file = np.repeat(np.arange(world.files), world.reviews)
        self.reader, self.total = self.read()

    def read(self) -> tuple[Codes, Floats]:
        """Draw readers for every file, and have them mark it."""
        world = self.world
        rng = self.rng
        reader = self._deal()
        error = rng.standard_t(3, len(reader)) / 3**0.5 if world.heavy_tails else rng.normal(size=len(reader))
        seen = self.quality[self.file] + self.noise[reader] * error
        if world.habit:
            seen[reader == 0] *= {"flat": 0, "contrary": -1}[world.habit]
        total = self.severity[reader] + self.width[reader] * seen - world.lean * (reader == 0) * self.in_b[self.file]
        if world.marks:
            return reader, np.clip(np.rint(world.marks * (0.8 + 0.16 * total)), 1, world.marks)
        return reader, total.round(2)

    def means(self, values: Floats) -> Floats:
        """Each file's mean of a value per review."""
        return values.reshape(-1, self.world.reviews).mean(axis=1)

    def reviews(self) -> Reviews:
        names = [f"Reader {number:04}" for number in range(self.world.readers)]
        readers = pd.Categorical.from_codes(self.reader, pd.Index(names))
        return Reviews.of(self.file, readers, self.total, NONE_LEFT_OUT, numbered=False)

    def study(self, awards: int = 0, adjust: str = "none") -> Studied:
        """The product's study; with so many `awards`, of a round that the rule decides."""
        settings = {"name": "Awards", "applicants": {"id": "id"}, "merit": {"mark": {"scored": {"mark": 1}}}}
        more = {"scores": {"reader": "reader", "adjust": adjust}, "budget": {"awards": awards or 1}}
        policy = Policy.model_validate(settings | more)
        files = self.world.files
        reviews = self.reviews().fitted() if adjust == "severity" else self.reviews()
        groups = {
            "group": pd.Categorical.from_codes(self.in_b.astype(int), pd.Index(["A", "B"])),
            "region": pd.Categorical.from_codes(self.region, pd.Index(["Centre", "North", "South"])),
        }
        facts = {"id": np.arange(files).astype(str), "row": np.arange(files), "standing": "active"}
        values = pd.DataFrame({"mark": reviews.adjusted(files)})
        cohort = Cohort(values, pd.DataFrame(groups), pd.DataFrame(facts), reviews={"mark": reviews})
        rule = declared_rule(policy)
        assert rule is not None
        decided = allocate(cohort, Fund.of(policy, rule, TERMS), policy, "2027") if awards else None
        return study_readers(cohort, policy, decided)

    def _deal(self) -> Codes:
        world = self.world
        home = np.arange(world.readers) % world.fields
        keenness = self.rng.gumbel(size=(world.files, world.readers)) + self.appetite
        is_home = home == self.field[:, None]
        readers = np.argsort(-(keenness + 100 * is_home), axis=1)[:, : world.reviews]
        if world.strays:
            away = np.argsort(-(keenness - 100 * is_home), axis=1)[:, : world.reviews]
            readers = np.where(self.rng.random(readers.shape) < world.strays, away, readers)
        for file in range(world.bridges * world.fields):
            readers[file, 0] = self.rng.choice(np.flatnonzero(home == (self.field[file] + 1) % world.fields))
        return readers.ravel()
