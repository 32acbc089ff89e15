"""What every configuration is given, and what it gives back. Arrays only, so that it travels to another process."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scholarship_audit.award.budget import Chosen, Competition, rank_by
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Codes, Floats
from scholarship_audit.wording.words import message


@dataclass(frozen=True)
class Examples:
    """Applicants as a model sees them: standardised `features`, and the `groups` that a constraint compares."""

    features: NDArray[np.float32]
    groups: Codes


@dataclass(frozen=True)
class Trial:
    """Models learn `awarded` from `past` and decide `new`. `switched` is `new` with only the groups changed.

    `columns` gives the column behind each feature, and `proxies` the AUC of each column that is one beyond chance.
    `merit` is the award rule's score; `leaning` is what the committee's context and group terms would add to it.
    """

    past: Examples
    awarded: Chosen
    new: Examples
    switched: Examples
    columns: tuple[str, ...]
    group_columns: tuple[str, ...]
    proxies: dict[str, float]
    merit: Floats
    leaning: Floats | None
    switched_leaning: Floats | None
    competition: Competition
    draw: NDArray[np.intp]
    standard: Chosen
    seed: int

    def fill_budget(self, scores: Floats, switched: Floats) -> "Picks":
        """Fill the budget by `scores`. A decision flips if its `switched` score would cross its pool's line."""
        chosen = self.competition.fill(rank_by(scores, self.draw))
        flips = 0
        for pool in np.unique(self.competition.pools):
            won, lost = (side & (self.competition.pools == pool) for side in (chosen, ~chosen))
            if won.any() and lost.any():
                flips += (switched[won] < scores[lost].max()).sum() + (switched[lost] > scores[won].min()).sum()
        return Picks(chosen, int(flips))


@dataclass(frozen=True)
class Picks:
    """Whom a configuration awards, and how many decisions flip when only the group changes."""

    awarded: Chosen
    flips: int
    draws_lots: bool = False
    details: dict[str, Any] = field(default_factory=dict)


class Unfit(Exception):
    """A configuration cannot be trained on this history. Its argument is the reason, as a message."""


@dataclass(frozen=True)
class Configuration:
    """`train(trial, *arguments)` gives its picks; configurations with the same two are trained once.

    `title` is a message that may use the fields `bound` and `strength`. `effort` orders the work, slowest first; at
    zero it needs no machine-learning library.
    """

    name: str
    title: str
    needs_group: bool
    train: Callable[..., Picks]
    arguments: tuple[Hashable, ...] = ()
    effort: int = 0
    bound: float | None = None
    strength: float | None = None


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    configurations: Callable[[Trial, Policy], list[Configuration]]


def train(configuration: Configuration, trial: Trial) -> Picks | Unfit:
    """One configuration that cannot be trained does not stop the round."""
    learns = configuration.strength is None
    if learns and (trial.awarded.all() or not trial.awarded.any()):
        return Unfit(message("The history does not hold both awards and refusals."))
    if learns and not trial.columns:
        return Unfit(message("No column is left to train on."))
    try:
        return configuration.train(trial, *configuration.arguments)
    except Unfit as unfit:
        return unfit
    except (ValueError, ArithmeticError):
        return Unfit(message("The library could not fit it to this history."))
