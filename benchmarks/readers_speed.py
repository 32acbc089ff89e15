"""The fit beside R's lme4, on the same scores: `python -m benchmarks.readers_speed`. It needs `Rscript` and lme4."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from scholarship_audit.stats.severity import ReaderFit, fit_readers

FILES = 23_334
READERS = 3000
REVIEWS = 3
# Neither side's time includes starting up or reading the file.
LME4 = """
suppressMessages(library(lme4))
scores <- read.csv(commandArgs(TRUE)[1], colClasses = c("factor", "factor", "numeric"))
seconds <- system.time(fit <- lmer(score ~ 1 + (1 | file) + (1 | reader), scores))[["elapsed"]]
cat(seconds, as.data.frame(VarCorr(fit))$sdcor)
"""


def synthetic_scores() -> pd.DataFrame:
    """Readers are dealt at random, which links them all: the hardest case."""
    rng = np.random.default_rng(0)
    file = np.repeat(np.arange(FILES), REVIEWS)
    reader = np.concatenate([rng.choice(READERS, REVIEWS, replace=False) for _ in range(FILES)])
    score = rng.normal(size=FILES)[file] + rng.normal(0, 0.8, READERS)[reader] + rng.normal(0, 0.8, len(file))
    return pd.DataFrame({"file": file, "reader": reader, "score": score.round(2)})


def by_lme4(scores: pd.DataFrame) -> list[float]:
    """Seconds, and the three standard deviations."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "fit.R")
        script.write_text(LME4, encoding="utf-8")
        scores.to_csv(path := Path(folder, "scores.csv"), index=False)
        printed = subprocess.run(["Rscript", script, path], capture_output=True, text=True, check=True).stdout
    return [float(number) for number in printed.split()]


def by_product(scores: pd.DataFrame) -> list[float]:
    """The same. Its time includes every reader's standard error, which lme4's does not."""
    start = time.perf_counter()
    fit = fit_readers(scores["file"].to_numpy(), scores["reader"].to_numpy(), scores["score"].to_numpy())
    assert isinstance(fit, ReaderFit)
    return [time.perf_counter() - start, fit.sd_file, fit.sd_reader, fit.sd_noise]


if __name__ == "__main__":
    made = synthetic_scores()
    found = {"lme4": by_lme4(made), "This fit": by_product(made)}
    for name, (seconds, *spreads) in found.items():
        print(f"| {name} | {seconds:.1f} s |", " | ".join(f"{spread:.4f}" for spread in spreads), "|")
    print(f"{len(made):,} scores: {found['lme4'][0] / found['This fit'][0]:.1f} times as fast")
