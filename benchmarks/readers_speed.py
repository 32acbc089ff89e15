"""The fit beside R's lme4, on the same scores: `python -m benchmarks.readers_speed [--random]`.

It needs `Rscript` and lme4. Times are of the processor, on one thread.
"""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from scholarship_audit.stats.severity import ReaderFit, fit_readers

FILES = 23_334
READERS = 3000
REVIEWS = 3
PANEL = 30
# Neither side's time includes starting up or reading the file.
LME4 = """
suppressMessages(library(lme4))
scores <- read.csv(commandArgs(TRUE)[1], colClasses = c("factor", "factor", "numeric"))
spent <- system.time(fit <- lmer(score ~ 1 + (1 | file) + (1 | reader), scores))
spreads <- VarCorr(fit)
cat(spent[["user.self"]] + spent[["sys.self"]], sqrt(c(spreads$file, spreads$reader)), sigma(fit))
"""
# Students' ratings of lecturers at ETH Zurich, which ship with lme4.
INSTEVAL = """
scores <- with(lme4::InstEval, data.frame(file = as.integer(d) - 1, reader = as.integer(s) - 1, score = y))
write.csv(scores, row.names = FALSE)
"""


def synthetic_scores(*, panel: int = PANEL, linked: bool = False, chair: bool = False) -> pd.DataFrame:
    """Each file goes to one `panel` of so many. One file of each may go to the next panel too, or to one `chair`."""
    rng = np.random.default_rng(0)
    panels = READERS // panel
    file = np.repeat(np.arange(FILES), REVIEWS)
    reader = panel * (file % panels) + np.concatenate([rng.choice(panel, REVIEWS, replace=False) for _ in range(FILES)])
    firsts = REVIEWS * np.arange(1, panels)
    if linked:
        reader[firsts] -= panel
    if chair:
        reader[firsts] = 0
    score = rng.normal(size=FILES)[file] + rng.normal(0, 0.8, READERS)[reader] + rng.normal(0, 0.8, len(file))
    return pd.DataFrame({"file": file, "reader": reader, "score": score.round(2)})


def in_r(script: str, *arguments: Path) -> str:
    return subprocess.run(["Rscript", "-", *arguments], input=script, capture_output=True, text=True, check=True).stdout


def by_lme4(scores: pd.DataFrame) -> list[float]:
    """Seconds, and the three standard deviations."""
    with tempfile.TemporaryDirectory() as folder:
        scores.to_csv(path := Path(folder, "scores.csv"), index=False)
        return [float(number) for number in in_r(LME4, path).split()]


def by_product(scores: pd.DataFrame) -> list[float]:
    """The same. Its time includes every reader's standard error, which lme4's does not."""
    start = time.process_time()
    fit = fit_readers(scores["file"].to_numpy(), scores["reader"].to_numpy(), scores["score"].to_numpy())
    assert isinstance(fit, ReaderFit)
    return [time.process_time() - start, fit.sd_file, fit.sd_reader, fit.sd_noise]


if __name__ == "__main__":
    designs = {
        "lme4's own InstEval": pd.read_csv(io.StringIO(in_r(INSTEVAL))),
        "100 panels": synthetic_scores(),
        "100 panels, each linked to the next": synthetic_scores(linked=True),
        "100 panels, all linked by one chair": synthetic_scores(chair=True),
    }
    if "--random" in sys.argv:
        designs["All readers dealt at random"] = synthetic_scores(panel=READERS)
    for name, made in designs.items():
        theirs = by_lme4(made)
        with threadpool_limits(1):
            ours = by_product(made)
        apart = np.abs(np.subtract(ours, theirs))[1:].max()
        print(f"| {name} | {theirs[0]:.2f} s | {ours[0]:.2f} s | {theirs[0] / ours[0]:.1f} | {apart:.4f} |", flush=True)
