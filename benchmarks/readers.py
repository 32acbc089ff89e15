"""Who is wrongly chosen under each way of combining reviews: `python -m benchmarks.readers [COHORTS]`."""

import sys

import numpy as np
import pandas as pd

from benchmarks.readers_panels import Panel, World
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.stats.arrays import Floats

_SMALL = World(files=100, readers=40, reviews=2)
_PANELS = World(fields=6, field_spread=0.8, severity=0.2)
DESIGNS = {
    "600 files, 30 readers, 3 reviews": World(),
    "100 files, 40 readers, 2 reviews": _SMALL,
    "The same, readers equally severe": _SMALL.but(severity=0),
    "Readers keep mostly to a field; fields differ": World(fields=5, field_spread=0.8, strays=0.1),
    "Panels that share no reader; panels differ, readers hardly": _PANELS,
    "The same panels, each joined to the next by one review": _PANELS.but(bridges=1),
    "The same, and readers differ in severity": _PANELS.but(bridges=1, severity=0.8),
    "100 files, 40 readers who keep mostly to a field": _SMALL.but(fields=4, field_spread=0.8, strays=0.1),
    "Panels that share no reader; readers differ, panels do not": World(fields=6),
    "40 panels of 3 readers and 6 files; panels differ": _PANELS.but(files=240, readers=120, reviews=2, fields=40),
    "30 files, 6 readers, 2 reviews": World(files=30, readers=6, reviews=2),
    "A few readers do most of the reading": World(files=300, readers=40, uneven_loads=True),
    "Readers use unequal widths of the scale; heavy tails": World(widths=1.7, heavy_tails=True),
    "Whole marks from 1 to 5, crowded at the top": World(marks=5),
}


def wrongly_chosen(panel: Panel, scores: Floats) -> float:
    """The percentage of the top fifth by score who are not in the top fifth by quality."""
    places = panel.world.files // 5
    best = np.argsort(-panel.quality)[:places]
    return 100 * float(np.mean(~np.isin(np.argsort(-scores, kind="stable")[:places], best)))


def textbook(reviews: Reviews, files: int) -> Floats:
    """Means adjusted by the crossed model's own predictions, which also compare readers across different files."""
    fit = reviews.fit
    assert fit is not None
    read = np.zeros((files, len(reviews.names)))
    read[reviews.file, reviews.reader] = 1
    shares = read / read.sum(axis=1, keepdims=True)
    means = reviews.means(files)
    level = fit.levels[read.argmax(axis=1)]
    apart = shares - pd.DataFrame(shares).groupby(level).transform("mean").to_numpy()
    weighted = apart.T / ((fit.sd_file / fit.sd_noise) ** 2 + 1 / read.sum(axis=1))
    ratio = (fit.sd_reader / fit.sd_noise) ** 2
    left = np.eye(read.shape[1]) + ratio * (np.diag(read.sum(axis=0)) - read.T @ shares + weighted @ apart)
    right = np.bincount(reviews.reader, reviews.total - means[reviews.file]) + weighted @ means
    return np.asarray(means - shares @ np.linalg.solve(left, ratio * right))


def errors(panel: Panel) -> list[float]:
    """Under the plain mean, z-scores, the textbook adjustment, the product's as published, and the true severities."""
    reviews = panel.reviews().fitted()
    by_reader = pd.Series(panel.total).groupby(panel.reader)
    z_scores = ((panel.total - by_reader.transform("mean")) / by_reader.transform("std")).fillna(0).to_numpy()
    # On a scale with a ceiling, what a reader truly adds is what they would give all files, on average.
    true = panel.severity
    if marks := panel.world.marks:
        seen = panel.quality + panel.rng.normal(0, panel.world.noise, len(panel.quality))
        true = np.clip(np.rint(marks * (0.8 + 0.16 * (seen + true[:, None]))), 1, marks).mean(axis=1)
    ways = (
        reviews.means(panel.world.files),
        panel.means(z_scores),
        textbook(reviews, panel.world.files),
        reviews.adjusted(panel.world.files),
        panel.means(panel.total - true[panel.reader]),
    )
    return [wrongly_chosen(panel, scores) for scores in ways]


if __name__ == "__main__":
    cohorts = int(sys.argv[1]) if sys.argv[1:] else 100
    for name, world in DESIGNS.items():
        # A small round's result is coarse, so it takes more of them.
        seeds = range(cohorts * (4 if world.files <= 100 else 1))
        means = np.mean([errors(Panel(world, seed)) for seed in seeds], axis=0)
        print(f"| {name} |", " | ".join(f"{mean:.1f}" for mean in means), "|", flush=True)
