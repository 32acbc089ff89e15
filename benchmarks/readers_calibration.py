"""Whether intervals, luck and the check are true: `python -m benchmarks.readers_calibration [ROUNDS]`."""

import sys

import numpy as np

from benchmarks.readers_panels import Panel, World
from scholarship_audit.monitoring.checks import ROUND_ALPHA, settle
from scholarship_audit.monitoring.readers import severity_checks
from scholarship_audit.policy.model import Policy
from scholarship_audit.stats.arrays import Flags, Floats

_USUAL = World(files=300, readers=20)
_PANELS = _USUAL.but(readers=24, fields=6, field_spread=0.8, sorted_groups=True)
WORLDS = {
    "300 files, 20 readers, 3 reviews": _USUAL,
    "100 files, 40 readers, 2 reviews": World(files=100, readers=40, reviews=2),
    "30 files, 6 readers, 2 reviews": World(files=30, readers=6, reviews=2),
    "Three readers read all 100 files": World(files=100, readers=3),
    "Readers hardly differ": _USUAL.but(severity=0.15),
    "Noise differs by reader, with heavy tails": _USUAL.but(noises=2, heavy_tails=True),
    "Unconnected panels, which differ in quality and in groups": _PANELS,
}
EQUALLY_SEVERE = {
    "300 files, 20 readers, 3 reviews": _USUAL,
    "100 files, 40 readers, 2 reviews": World(files=100, readers=40, reviews=2),
    "Noise differs by reader, with heavy tails; uneven loads": _USUAL.but(
        noises=2, heavy_tails=True, uneven_loads=True
    ),
    "Unconnected panels that differ in quality": _PANELS,
    "The same, each joined to the next by one review": _PANELS.but(bridges=1),
}
_REDRAWS = 30


def top(scores: Floats, places: int) -> Flags:
    return np.isin(np.arange(len(scores)), np.argsort(-scores, kind="stable")[:places])


def coverage(panel: Panel) -> list[float]:
    """How often the intervals hold the true reliability, severities and gap; and whether any gap is shown."""
    studied = panel.study()
    (scoring,) = studied.results
    true = 1 / (1 + panel.world.severity**2 + np.mean(panel.noise**2))
    number = {code: int(name.split()[1]) for name, code in studied.codes.items()}
    severity = panel.severity[[number[one.reader] for one in scoring.severity]]
    sets = np.array([one.set - 1 for one in scoring.severity])
    severity -= (np.bincount(sets, severity) / np.bincount(sets))[sets]
    held = [_holds(one.low, own, one.high) for one, own in zip(scoring.severity, severity, strict=True)]
    gaps = [_holds(gap.low, 0, gap.high) for gap in scoring.gaps if gap.low is not None]
    shown = any(gap.verdict == "gap" for gap in scoring.gaps)
    reliable = _holds(scoring.reliability_low, true, scoring.reliability_high)
    return [100 * float(np.mean(share)) for share in (reliable, held, gaps, shown)]


def luck(panel: Panel) -> list[float]:
    """The awards said to hang, those that really change when readers are redrawn, and how often that is in range."""
    places = panel.world.files // 5
    studied = panel.study(places)
    said = studied.results[0].luck
    assert said is not None
    wins = studied.files["mark"]["wins"].to_numpy()
    lost = np.array([(wins & ~top(panel.means(panel.read()[1]), places)).sum() for _ in range(_REDRAWS)])
    return [said.hang, lost.mean(), 100 * np.mean((said.low <= lost) & (lost <= said.high))]


def alarms(panel: Panel) -> list[float]:
    """Whether the check says act, as a round's only check; and whether anyone's severity is beyond chance."""
    results = panel.study(panel.world.files // 5).results if _could_act(panel) else ()
    policy = Policy(name="Awards")
    checks = settle(severity_checks(results, policy), policy, ROUND_ALPHA)
    beyond = any(one.beyond_chance for scoring in results for one in scoring.severity)
    return [100 * any(check.status == "act" for check in checks), 100 * beyond]


def _could_act(panel: Panel) -> bool:
    """Neither alarm sounds without this, so most rounds need no redrawing."""
    fit = panel.reviews().fitted().fit
    return fit is not None and fit.p_value < 2 * ROUND_ALPHA


def _holds(low: float | None, value: float, high: float | None) -> bool:
    return low is None or high is None or low <= value <= high


if __name__ == "__main__":
    rounds = int(sys.argv[1]) if sys.argv[1:] else 500
    equal = {name: world.but(severity=0) for name, world in EQUALLY_SEVERE.items()}
    for worlds, measure, count in ((WORLDS, coverage, rounds), (WORLDS, luck, rounds // 10), (equal, alarms, rounds)):
        for name, world in worlds.items():
            means = np.mean([measure(Panel(world, seed)) for seed in range(count)], axis=0)
            print(f"| {name} |", " | ".join(f"{mean:.1f}" for mean in means), "|", flush=True)
