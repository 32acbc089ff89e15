"""Synthetic applicants, and a committee whose rule is known."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, gammaln

from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Flags, Floats

PROGRAMMES = ("Arts", "Business", "Engineering", "Health", "Science")
_CENTRES = ("Metropolis", "Capital")
_REMOTE = ("Lakelands", "North Coast", "Peninsula")
_REMOTE_SHARE = 0.4
# Draws behind each population figure. Its error is under a tenth of an audit's at 10,000 applicants.
_POPULATION = 200_000

Traits = dict[str, NDArray[Any]]


class _Place(NamedTuple):
    """The means and spreads of applicants' traits in one kind of place."""

    r_score: float
    hours: float
    log_income: float
    income_spread: float
    distance: float
    distance_spread: float
    first_generation: float


_PLACES = (_Place(28, 9, 11.15, 0.42, 20, 13, 0.26), _Place(27.3, 13, 10.84, 0.44, 221, 110, 0.44))


@dataclass(frozen=True)
class Plan:
    """The committee to plant. Weights are in log-odds, and `penalty` is taken off every remote applicant.

    Two `groups` are the centres and the remote regions. With more, each region is a group, and three in five are
    remote. `merit_noise`, in merit points, is the part of true merit that no column records.
    """

    rate: float = 0.4
    groups: int = 2
    penalty: float = 2.15
    r_score: float = 1.39
    hours_worked: float = 0.2
    log_income: float = 1.78
    merit_noise: float = 0.5

    def __post_init__(self) -> None:
        if self.groups < 2 or not 0 < self.rate < 1 or self.r_score <= 0:
            raise ValueError("A plan needs two groups or more, a rate between 0 and 1, and a positive r_score weight.")

    @property
    def regions(self) -> dict[str, bool]:
        """Whether each region is remote."""
        count = 5 if self.groups == 2 else self.groups
        centres = round(count * 2 / 5)
        names = [_CENTRES[i] if i < len(_CENTRES) else f"Centre {i + 1}" for i in range(centres)]
        names += [_REMOTE[i] if i < len(_REMOTE) else f"Remote {i + 1}" for i in range(count - centres)]
        return {name: i >= centres for i, name in enumerate(names)}

    @property
    def compared(self) -> dict[str, bool]:
        """Whether each group but the reference is remote."""
        return {"remote": True} if self.groups == 2 else dict(list(self.regions.items())[1:])


@dataclass(frozen=True)
class Truth:
    """What was planted. `weights` and `merit_points` are keyed by (column, level), `gaps` by (group, controls).

    Gaps and `reference_rate` are the population's, an adjusted gap being among those who overlap. `score` is each
    applicant's merit under the true weights, and `merit` the same with its noise.
    """

    weights: dict[tuple[str, str | None], float]
    merit_points: dict[tuple[str, str | None], float]
    gaps: dict[tuple[str, str], float]
    reference_rate: float
    score: Floats
    merit: Floats


@dataclass(frozen=True)
class Synthetic:
    frame: pd.DataFrame
    policy: Policy
    truth: Truth


def generate(rows: int, *, seed: int = 0, plan: Plan | None = None, first_id: int = 1) -> Synthetic:
    """A decided cohort, in order of id. Drop `awarded` to make it a round of new applicants."""
    plan = plan or Plan()
    rng = np.random.default_rng(seed)
    is_remote = np.array(list(plan.regions.values()))
    shares = np.where(is_remote, _REMOTE_SHARE / is_remote.sum(), (1 - _REMOTE_SHARE) / (~is_remote).sum())
    region = rng.choice(len(shares), rows, p=shares)
    remote = is_remote[region]
    traits = _traits(remote, rng)
    intercept, reference_rate, gaps = _population(plan)
    merit_part = _merit_part(traits, plan)
    chance = expit(intercept + merit_part + _context_part(traits, plan) - plan.penalty * remote)
    prefixes = np.array([f"{chr(65 + r % 26)}{r // 26 + 1}{c}" for r in range(len(shares)) for c in "ABCEG"])
    digits = max(5, len(str(first_id + rows - 1)))
    frame = pd.DataFrame(
        {
            "id": [f"A{number:0{digits}}" for number in range(first_id, first_id + rows)],
            **traits,
            "programme": np.array(PROGRAMMES)[rng.integers(len(PROGRAMMES), size=rows)],
            "region": np.array(list(plan.regions))[region],
            "postal_prefix": prefixes[5 * region + rng.integers(3 + region % 3)],
            "awarded": (rng.random(rows) < chance).astype(int),
        }
    )
    score = merit_part / plan.r_score
    weights = _weights(plan)
    points = {k: w * (math.log(2) if k[0] == "family_income" else 1) / plan.r_score for k, w in weights.items()}
    by_group = {(name, c): gap if far else 0.0 for name, far in plan.compared.items() for c, gap in gaps.items()}
    merit = score + rng.normal(0, plan.merit_noise, rows)
    truth = Truth(
        weights=weights,
        merit_points=points,
        gaps=by_group,
        reference_rate=reference_rate,
        score=score,
        merit=merit,
    )
    return Synthetic(frame, policy_for(plan, seed), truth)


def policy_for(plan: Plan, seed: int = 0) -> Policy:
    regions = plan.regions
    members = {"centre": [r for r in regions if not regions[r]], "remote": [r for r in regions if regions[r]]}
    region = {"reference": "centre", "members": members} if plan.groups == 2 else {"reference": _CENTRES[0]}
    return Policy.model_validate(
        {
            "name": "Synthetic scholarship",
            "seed": seed % 2**32,
            "applicants": {"id": "id", "decision": "awarded"},
            "groups": {"region": region},
            "merit": {"r_score": {"range": [15, 40]}, "hours_worked": {"range": [0, 80]}},
            "context": {
                "family_income": {"transform": "log"},
                "distance_km": {},
                "first_generation": {},
                "programme": {"kind": "category", "reference": PROGRAMMES[0]},
            },
            "screen": {"postal_prefix": {"kind": "category"}},
            "budget": {"rate": str(plan.rate)},
        }
    )


def _traits(remote: Flags, rng: np.random.Generator) -> Traits:
    own = _Place(*np.array(_PLACES)[remote.astype(int)].T)
    distance, spread = own.distance, own.distance_spread
    return {
        "r_score": np.round(np.clip(rng.normal(own.r_score, 3), 15, 40), 2),
        "hours_worked": np.asarray(rng.poisson(own.hours)),
        "family_income": np.round(rng.lognormal(own.log_income, own.income_spread)).astype(int),
        "distance_km": np.round(rng.gamma((distance / spread) ** 2, spread**2 / distance), 1),
        "first_generation": (rng.random(len(remote)) < own.first_generation).astype(int),
    }


def _merit_part(traits: Traits, plan: Plan) -> Floats:
    return plan.r_score * traits["r_score"] + plan.hours_worked * traits["hours_worked"]


def _context_part(traits: Traits, plan: Plan) -> Floats:
    return np.asarray(plan.log_income * np.log(traits["family_income"]))


def _weights(plan: Plan) -> dict[tuple[str, str | None], float]:
    return {
        ("r_score", None): plan.r_score,
        ("hours_worked", None): plan.hours_worked,
        ("family_income", None): plan.log_income,
        ("distance_km", None): 0.0,
        ("first_generation", None): 0.0,
        **{("programme", level): 0.0 for level in PROGRAMMES[1:]},
        **{("region", name): -plan.penalty * far for name, far in plan.compared.items()},
    }


@cache
def _population(plan: Plan) -> tuple[float, float, dict[str, float]]:
    """The intercept that gives the plan's rate, the centres' rate, and a remote group's three gaps."""
    # One seed for both places, so that most of the sampling error cancels in their difference.
    near, far = (_traits(np.full(_POPULATION, remote), np.random.default_rng(0)) for remote in (False, True))
    centre = _merit_part(near, plan) + _context_part(near, plan)
    unpenalised = _merit_part(far, plan) + _context_part(far, plan)
    remote = unpenalised - plan.penalty
    intercept = -float(np.quantile(centre, 1 - plan.rate))
    for _ in range(6):
        chances = expit(intercept + np.stack([centre, remote]))
        shares = np.array([1 - _REMOTE_SHARE, _REMOTE_SHARE])
        intercept -= (shares @ chances.mean(1) - plan.rate) / (shares @ (chances * (1 - chances)).mean(1))
    chances = expit(intercept + np.stack([centre, remote]))
    # Within a place, context is independent of merit, so a centre's context can be put beside a remote merit.
    instead = {"none": centre, "merit": _merit_part(far, plan) + _context_part(near, plan), "all": unpenalised}
    overlap = _overlap(far, plan)
    gaps = {}
    for controls, odds in instead.items():
        gaps[controls] = float(np.average(chances[1] - expit(intercept + odds), weights=overlap[controls]))
    return intercept, float(chances[0].mean()), gaps


def _overlap(far: Traits, plan: Plan) -> dict[str, Floats]:
    """For remote applicants, the share of those like them who are in the reference group."""
    remote = sum(plan.regions.values())
    shares = 1 if plan.groups == 2 else remote / (plan.groups - remote)
    prior = math.log(shares * (1 - _REMOTE_SHARE) / _REMOTE_SHARE)
    near, own = (_log_densities(far, is_remote) for is_remote in (False, True))
    held = {"none": (), "merit": ("r_score", "hours_worked"), "all": tuple(far)}
    start = np.full(_POPULATION, prior)
    return {controls: expit(sum((near[c] - own[c] for c in columns), start)) for controls, columns in held.items()}


def _log_densities(traits: Traits, remote: bool) -> Traits:
    """Of each trait in one kind of place, but for terms that are the same in both."""
    place = _PLACES[remote]
    first = place.first_generation
    shape = (place.distance / place.distance_spread) ** 2
    scale = place.distance_spread**2 / place.distance
    distance = np.maximum(traits["distance_km"], 0.05)
    income = (np.log(traits["family_income"]) - place.log_income) / place.income_spread
    return {
        "r_score": -(((traits["r_score"] - place.r_score) / 3) ** 2) / 2,
        "hours_worked": traits["hours_worked"] * math.log(place.hours) - place.hours,
        "family_income": -(income**2) / 2 - math.log(place.income_spread),
        "distance_km": shape * np.log(distance / scale) - distance / scale - gammaln(shape),
        "first_generation": np.log(np.where(traits["first_generation"], first, 1 - first)),
    }
