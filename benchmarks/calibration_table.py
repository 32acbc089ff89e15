"""Prints the tables of docs/method/calibration.md from the folder that benchmarks.calibration filled."""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from benchmarks.calibration import GROUPS, RATES, ROWS, Cell

Trials = list[dict]


def coverage(trials: Trials, kind: str, controls: str | None = None) -> float:
    """The share of all such intervals that hold the truth."""
    return mean(
        covered
        for trial in trials
        for key, covered in trial["covered"].items()
        if key.startswith(kind) and (controls is None or key.endswith(f"|{controls}"))
    )


def coverage_by_column(trials: Trials, kind: str) -> dict[str, float]:
    found = defaultdict(list)
    for trial in trials:
        for key, covered in trial["covered"].items():
            if key.startswith(kind):
                found[key.split("|")[1]].append(covered)
    return {column: mean(covered) for column, covered in found.items()}


def found_gap(trials: Trials, controls: str) -> float:
    return mean(controls in trial["gap"] for trial in trials)


def mean(values: Iterable[float]) -> float:
    values = list(values)
    return sum(values) / len(values) if values else math.nan


def percent(share: float, low: float = 0, high: float = 1) -> str:
    """In bold where it is outside the target."""
    text = "" if math.isnan(share) else f"{100 * share:.1f}"
    return f"**{text}**" if text and not 100 * low <= float(text) <= 100 * high else text


def _usual(trials: Trials) -> Trials:
    return [trial["usual"] for trial in trials]


def _findings(cell: Cell, fair: Trials, penalty: Trials, margin: Trials) -> dict[str, str]:
    return {
        "False gap": percent(found_gap(fair, "all"), high=0.05),
        "False gap, usual": percent(found_gap(_usual(fair), "all")),
        "False four-fifths": percent(mean(t["below"] for t in fair)),
        "False four-fifths, usual": percent(mean(t["below"] for t in _usual(fair))),
        "False all-clear": percent(max(mean(t["cleared"] for t in some) for some in (margin, penalty)), high=0.025),
        "False all-clear, usual": percent(mean(t["cleared"] for t in _usual(margin))),
    }


def _weights(cell: Cell, fair: Trials, penalty: Trials, margin: Trials) -> dict[str, str]:
    trials, row = fair + penalty, {}
    target = (0.93, 0.98) if cell.rows * cell.rate >= 15 else (0, 1)
    for title, kind in (("Weights", "weight"), ("Merit points", "points")):
        lowest = min(coverage_by_column(trials, kind).values())
        row[title] = percent(coverage(trials, kind), *target)
        row[f"{title}, worst column"] = percent(lowest, target[0])
        row[f"{title}, usual"] = percent(coverage(_usual(trials), kind))
        row[f"{title}, usual, worst column"] = percent(min(coverage_by_column(_usual(trials), kind).values()))
    return row


def _gaps(cell: Cell, fair: Trials, penalty: Trials, margin: Trials) -> dict[str, str]:
    target = (0.93, 0.98 if cell.rows * cell.rate >= 15 else 1)
    titles = {"none": "Raw", "merit": "Equal merit", "all": "Equal merit and context"}
    return {
        title: " / ".join(percent(coverage(some, "gap", controls), *target) for some in (fair, penalty))
        for controls, title in titles.items()
    }


def _power(cell: Cell, fair: Trials, penalty: Trials, margin: Trials) -> dict[str, str]:
    row = {"Equal merit": found_gap(penalty, "merit"), "Equal merit and context": found_gap(penalty, "all")}
    row["The same, usual"] = found_gap(_usual(penalty), "all")
    return {title: percent(share) for title, share in row.items()}


def _table(folder: Path, figures: Callable[..., dict[str, str]], extra: Iterable[tuple] = ()) -> str:
    rows = []
    for size, groups, rate in sorted([*product(ROWS, GROUPS, RATES), *extra]):
        trials = [_load(folder, Cell(size, groups, rate, bias)) for bias in ("fair", "penalty", "margin")]
        if trials[1] and (figures is _power or all(trials)):
            cell = {"Applicants": f"{size:,}", "Groups": str(groups), "Awarded": f"{rate:.0%}"}
            rows.append(cell | figures(Cell(size, groups, rate, ""), *trials))
    return markdown(rows)


def _ceiling(folder: Path) -> str:
    rows = []
    for groups, rate in product(GROUPS, RATES):
        trials = _load(folder, Cell(10_000, groups, rate, "penalty"))
        learned, ceiling = (100 * mean(trial[key] for trial in trials) for key in ("agreement", "ceiling"))
        figures = {
            "Learned rule": f"{learned:.2f}",
            "Ceiling": f"{ceiling:.2f}",
            "Short by": f"{ceiling - learned:.3f}",
        }
        rows.append({"Groups": str(groups), "Awarded": f"{rate:.0%}"} | figures)
    return markdown(rows)


def _load(folder: Path, cell: Cell) -> Trials:
    path = folder / f"{cell.name}.json"
    return json.loads(path.read_text()) if path.exists() else []


def markdown(rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["--:"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(folder: Path) -> list[str]:
    power = _table(folder, _power, [(1000, 2, 0.4)])
    return [*(_table(folder, figures) for figures in (_findings, _weights, _gaps)), power, _ceiling(folder)]


if __name__ == "__main__":
    print(*tables(Path(sys.argv[1])), sep="\n\n")
