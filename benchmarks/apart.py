"""How often an ordinary synthetic column is stopped for a value that stands apart, and how often a slip is caught.

Usage: python benchmarks/apart.py [SEED]
"""

import sys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scholarship_audit.intake.apart import amounts_apart, stands_apart
from scholarship_audit.stats.arrays import Floats

COLUMNS_BY_ROWS = {10: 1000, 30: 1000, 100: 1000, 1000: 400, 10_000: 100, 100_000: 10}


def mixed(rng: Generator, share: float, some: Floats | float, others: Floats) -> Floats:
    """`others`, with a share of them replaced."""
    return np.where(rng.random(len(others)) < share, some, others)


ORDINARY: dict[str, Callable[[Generator, int], Floats]] = {
    "grades": lambda rng, n: rng.normal(76, 8, n).clip(0, 100).round(1),
    "GPA": lambda rng, n: rng.uniform(2.4, 4, n).round(2),
    "grades, weak tail": lambda rng, n: (100 - rng.gamma(2.5, 8, n)).clip(0, 100).round(),
    "grades, some fail": lambda rng, n: mixed(rng, 0.05, rng.uniform(15, 55, n), rng.normal(78, 7, n)).round(),
    "marks out of 10": lambda rng, n: rng.normal(7, 1.5, n).clip(0, 10).round(),
    "Likert": lambda rng, n: rng.choice([1.0, 2, 3, 4, 5], n, p=[0.02, 0.06, 0.2, 0.42, 0.3]),
    "log-normal income": lambda rng, n: rng.lognormal(10.8, 0.7, n).round(-2),
    "Pareto income": lambda rng, n: (15_000 * (1 + rng.pareto(1.5, n))).round(),
    "income, Pareto top": lambda rng, n: (rng.lognormal(10.3, 0.5, n) * (1 + rng.pareto(2, n))).round(),
    "income, true zeros": lambda rng, n: mixed(rng, 0.04, 0, rng.gamma(3, 15_000, n)).round(),
    "log-normal hours": lambda rng, n: rng.lognormal(4, 1.2, n).round(),
    "zero-inflated hours": lambda rng, n: mixed(rng, 0.6, 0, 5 * np.ceil(rng.lognormal(2, 1, n))),
    "weekly hours": lambda rng, n: mixed(rng, 0.2, 0, rng.normal(16, 6, n).clip(0).round()),
    "Poisson counts": lambda rng, n: rng.poisson(1.2, n) * 1.0,
    "long-tailed counts": lambda rng, n: rng.negative_binomial(0.7, 0.3, n) * 1.0,
    "rare yes": lambda rng, n: (rng.random(n) < 0.05) * 1.0,
    "ages": lambda rng, n: (17 + rng.lognormal(1, 0.8, n)).clip(max=75).round(),
    "bimodal distance": lambda rng, n: mixed(rng, 0.25, rng.normal(500, 150, n), rng.gamma(2, 12, n)).clip(1).round(),
    "bimodal fees": lambda rng, n: mixed(rng, 0.3, rng.normal(12_000, 2000, n), rng.normal(4500, 700, n)).round(),
    "set amounts": lambda rng, n: rng.choice([500.0, 1000, 2000, 5000], n, p=[0.3, 0.4, 0.25, 0.05]),
    "amounts asked": lambda rng, n: (rng.lognormal(7.5, 0.6, n).round(-2)).clip(100, 10_000),
    "long-tailed amounts": lambda rng, n: rng.lognormal(7.5, 0.9, n).round(),
    "z-scores": lambda rng, n: rng.normal(0, 1, n).round(2),
    "unmet need": lambda rng, n: rng.normal(8000, 5000, n).round(),
}
SLIPS: dict[str, tuple[int, Callable[[Floats], Floats | float]]] = {
    "x10": (1, lambda true: true * 10),
    "x100": (1, lambda true: true * 100),
    "/10": (1, lambda true: true / 10),
    "/1000": (1, lambda true: true / 1000),
    "-99": (1, lambda _: -99),
    "999": (1, lambda _: 999),
    "9999": (1, lambda _: 9999),
    "3 x100": (3, lambda true: true * 100),
    "20 x25": (20, lambda true: true * 25),
}
SLIPPED = ("grades", "GPA", "Likert", "set amounts", "amounts asked", "log-normal income", "log-normal hours")


def is_marked(name: str, column: Floats) -> NDArray[np.bool_]:
    """The values that intake would mark in a column of this kind."""
    return amounts_apart(column) | (column < 0) if "amounts" in name else stands_apart(column)


def false_stops(rng: Generator) -> None:
    """Print the share of ordinary columns that are stopped, by kind and number of rows."""
    print(f"{'Stopped, by rows':22}" + "".join(f"{rows:>8}" for rows in COLUMNS_BY_ROWS))
    table = []
    for name, draw in ORDINARY.items():
        shares = [
            np.mean([is_marked(name, draw(rng, rows)).any() for _ in range(columns)])
            for rows, columns in COLUMNS_BY_ROWS.items()
        ]
        table.append(shares)
        print(f"{name:22}" + "".join(f"{share:8.1%}" for share in shares))
    print(f"{'all':22}" + "".join(f"{share:8.2%}" for share in np.mean(table, axis=0)))


def is_caught(rng: Generator, name: str, slip: str) -> bool:
    """Whether every slip of this kind, made in rows taken at random, is marked."""
    column = ORDINARY[name](rng, 100)
    count, spoil = SLIPS[slip]
    rows = rng.choice(np.flatnonzero(column), count, replace=False)
    column[rows] = spoil(column[rows])
    return bool(is_marked(name, column)[rows].all())


def catches(rng: Generator) -> None:
    """Print the share of slips that are caught in a column of 100 rows."""
    print(f"\n{'Caught, in 100 rows':22}" + "".join(f"{slip:>8}" for slip in SLIPS))
    for name in SLIPPED:
        shares = [np.mean([is_caught(rng, name, slip) for _ in range(100)]) for slip in SLIPS]
        print(f"{name:22}" + "".join(f"{share:8.0%}" for share in shares))


if __name__ == "__main__":
    generator = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 0)
    false_stops(generator)
    catches(generator)
