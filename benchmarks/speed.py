"""Time the product beside the plain pipeline, as whole processes, on an otherwise idle machine.

python -m benchmarks.speed [rounds] [refits] [scale] [million] [awkward]     (all by default)
"""

import compileall
import contextlib
import os
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

from benchmarks import plain
from scholarship_audit.parallel import ONE_THREAD
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.stats.bootstrap import refit, resample_counts
from scholarship_audit.stats.logistic import fit_logistic

ROOT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("scholarship-audit")
POLICY = ROOT / "policies" / "demo.toml"


def once(arguments, environment=None):
    """Seconds, and the peak memory in MB of the process and its workers together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as said:
        process = psutil.Popen(
            list(map(str, arguments)), stdout=said, stderr=said, env=os.environ | (environment or {})
        )
        waiter = threading.Thread(target=process.wait)
        waiter.start()
        while waiter.join(0.25) or waiter.is_alive():
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        seconds = time.perf_counter() - start
        said.seek(0)
        assert process.returncode in (0, 3), said.read().decode()
    return seconds, peak / 1e6


def timed(arguments, runs=3):
    seconds, peaks = zip(*(once(arguments) for _ in range(runs)), strict=True)
    return statistics.median(seconds), max(peaks)


def files(past, new, seed=41):
    history, applicants = Path(f"history-{past}.csv"), Path(f"applicants-{past}.csv")
    if not history.exists():
        generate(past, seed=seed).frame.to_csv(history, index=False)
        generate(new, seed=seed + 1, first_id=past + 1).frame.drop(columns="awarded").to_csv(applicants, index=False)
    return history, applicants


def run(history, applicants, policy=POLICY):
    home = f"home-{history.stem}"
    return [COMMAND, "run", applicants, "--history", history, "--policy", policy, "--round", "r", "--home", home]


def rounds(turns=5):
    """The two run in turn, so that a slow spell of the machine falls on both."""
    for past, new in ((10_000, 4000), (400, 150)):
        theirs = [sys.executable, plain.__file__, *files(past, new), "plain"]
        measured = [(*once(run(*files(past, new))), once(theirs)[0], once(theirs, ONE_THREAD)[0]) for _ in range(turns)]
        ours, peaks, default, single = np.transpose(measured)
        # BLAS and OpenMP threads can slow the plain pipeline down, so it gets whichever setting suits it.
        best = min(default, single, key=np.median)
        ratios = best / ours
        print(f"{past} + {new}: {np.median(ours):.2f} s, {peaks.max():.0f} MB")
        print(f"  plain {np.median(default):.2f} s, {np.median(single):.2f} s without those threads")
        print(f"  {np.median(ratios):.2f} times faster, from {ratios.min():.2f} to {ratios.max():.2f}")


def refits():
    frame = generate(10_000, seed=41).frame
    x = sm.add_constant(plain.encode(frame).filter(regex="^(?!postal)")).to_numpy()
    y = frame["awarded"].to_numpy(dtype=float)
    with threadpool_limits(1):
        start = time.perf_counter()
        ours = np.concatenate(list(refit(x, y, fit_logistic(x, y), resample_counts(len(y), 1000, seed=0))))
        seconds = time.perf_counter() - start
        counts = np.concatenate(list(resample_counts(len(y), 1000, seed=0)))
        start = time.perf_counter()
        theirs = np.array([sm.Logit(y.repeat(drawn), x.repeat(drawn, axis=0)).fit(disp=0).params for drawn in counts])
        loop = time.perf_counter() - start
    print(f"1,000 refits: {seconds:.2f} s; statsmodels {loop:.2f} s; {loop / seconds:.0f} times faster")
    print(f"  largest difference: {(np.abs(ours - theirs) / theirs.std(axis=0)).max():.5f} standard errors")


def scale(sizes=(10_000, 100_000)):
    base = None
    for past in sizes:
        seconds, peak = timed(run(*files(past, past * 2 // 5)), 3 if past < 10**6 else 1)
        base = base or seconds
        print(f"{past} + {past * 2 // 5}: {seconds:.1f} s, {seconds / base:.1f} times the first, {peak:.0f} MB")


def million():
    scale((10_000, 1_000_000))
    explain = [COMMAND, "explain", "A1200000", "--home", "home-history-1000000"]
    for name, arguments in (("explain", explain), ("import pandas", [sys.executable, "-c", "import pandas"])):
        print(f"  {name}: {timed(arguments, 15)[0]:.3f} s")


def awkward():
    """Shapes that nothing was tuned to."""
    rng, text = np.random.default_rng(0), POLICY.read_text("utf-8")
    extra = [f"extra_{n}" for n in range(22)]
    ungrouped = "\n".join(line for line in text.splitlines() if not line.startswith(("members.", "labels.")))
    shapes = {
        "30 columns": (
            Plan(),
            lambda f: f.assign(**{c: rng.normal(size=len(f)).round(2) for c in extra}),
            text + "".join(f"\n[context.{c}]" for c in extra),
        ),
        "500 levels": (
            Plan(),
            lambda f: f.assign(school=rng.integers(500, size=len(f))),
            text + '\n[context.school]\nkind = "category"',
        ),
        "12 groups": (Plan(groups=12), lambda f: f, ungrouped.replace('"centre"', '"Metropolis"')),
        "XLSX": (Plan(), lambda f: f, text),
    }
    for past, new in ((400, 150), (10_000, 4000)):
        for name, (plan, change, policy) in shapes.items():
            Path("shape.toml").write_text(policy, "utf-8")
            paths = [Path(f"{name} {rows}.{'xlsx' if name == 'XLSX' else 'csv'}") for rows in (past, new)]
            for path, rows in zip(paths, (past, new), strict=True):
                frame = change(generate(rows, seed=rows, plan=plan).frame)
                (frame.to_excel if name == "XLSX" else frame.to_csv)(path, index=False)
            seconds, peak = timed(run(*paths, "shape.toml"), 1)
            print(f"{past} + {new}, {name}: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    compileall.compile_dir(ROOT / "scholarship_audit", quiet=1)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in (rounds, refits, scale, million, awkward):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
