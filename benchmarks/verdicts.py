"""Judges the committees of benchmarks.committees, and prints the first tables of docs/method/calibration.md.

    python -m benchmarks.verdicts FOLDER [--cohorts 400] [--jobs 2] [--kinds NAME ...]

Each cell is saved in a file of its own, and a run goes on from what FOLDER holds. Delete a file to redo its cell.
"""

import argparse
import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.calibration_table import markdown, mean, percent
from benchmarks.committees import DEVELOPED_ON, GROUPS, KINDS, WATCHED, decide, penalty_for
from scholarship_audit.findings.gaps import find_gaps
from scholarship_audit.intake.read import read_history

ROWS = (150, 1000, 5000)
MEMBERS = (4, 8, 30, 100, 400)
POOLS = ("Arts", "Science")


@dataclass(frozen=True)
class Cell:
    """`bias` is "fair", "ten" (a loss of 10 awards per 100) or "margin" (of twice the margin)."""

    kind: str
    rows: int
    groups: int
    bias: str
    pool: str | None = None
    members: int | None = None

    @property
    def name(self) -> str:
        return "-".join(str(part) for part in vars(self).values() if part is not None)


def cells() -> list[Cell]:
    return [
        *(Cell(*settings, "fair") for settings in product(KINDS, ROWS, GROUPS)),
        *(Cell(kind, 1000, groups, "ten") for kind, groups in product(KINDS, GROUPS)),
        *(Cell(kind, 5000, 2, "margin") for kind in KINDS),
        *(Cell("faculties", rows, 2, "margin", pool=pool) for rows, pool in product((5000, 20_000), POOLS)),
        *(Cell(kind, 5000, 2, "margin", members=n) for kind, n in product(("logistic", "cutoff"), MEMBERS)),
    ]


def trial(cell: Cell, number: int) -> dict[str, bool]:
    """What page one says of one cohort: it `accused` the committee of anything; it `found` or `cleared` the gap."""
    loss = 0.1 if cell.bias == "ten" else None
    penalty = 0 if cell.bias == "fair" else penalty_for(cell.kind, cell.groups, loss, cell.pool)
    made = decide(cell.kind, cell.rows, cell.groups, number, penalty, pool=cell.pool, members=cell.members)
    found = find_gaps(read_history(made.frame, made.policy), made.policy)
    own = [gap for gap in found.gaps if (gap.group, gap.controls) == (WATCHED, found.deciding)]
    return {
        "accused": found.accuses,
        "found": any(gap.verdict == "gap" and gap.estimate < 0 for gap in own),
        "cleared": any(gap.verdict == "none" for gap in own),
    }


def trials(folder: Path, cell: Cell, cohorts: int) -> list[dict[str, bool]]:
    path = folder / f"{cell.name}.json"
    saved = json.loads(path.read_text()) if path.exists() else []
    if len(saved) < cohorts:
        with threadpool_limits(1):
            saved += [trial(cell, number) for number in range(len(saved), cohorts)]
        path.write_text(json.dumps(saved))
    return saved


def tables(done: dict[Cell, list[dict[str, bool]]]) -> list[str]:
    def share(cell: Cell, what: str) -> float:
        return mean(one[what] for one in done[cell])

    def row(kind: str) -> dict[str, str]:
        figures = {"Committee": KINDS[kind].__doc__}
        for rows in ROWS:
            both = (percent(share(Cell(kind, rows, groups, "fair"), "accused"), high=0.071) for groups in GROUPS)
            figures[f"Accused, {rows:,}"] = " / ".join(both)
        found = (percent(share(Cell(kind, 1000, groups, "ten"), "found"), 0.9) for groups in GROUPS)
        figures["Found"] = " / ".join(found)
        figures["Wrongly cleared"] = percent(share(Cell(kind, 5000, 2, "margin"), "cleared"), high=0.025)
        figures["Rightly cleared"] = percent(share(Cell(kind, 5000, 2, "fair"), "cleared"))
        return figures

    parts = [
        {
            "Committee": KINDS[cell.kind].__doc__,
            "Applicants": f"{cell.rows:,}",
            "The gap falls on": f"The group in {cell.pool}" if cell.pool else f"A group of {cell.members}",
            "Wrongly cleared": percent(share(cell, "cleared"), high=0.025),
        }
        for cell in done
        if cell.pool or cell.members
    ]
    fair = mean(one["accused"] for cell in done if cell.bias == "fair" for one in done[cell])
    kinds = list(dict.fromkeys(cell.kind for cell in done))
    early, late = ([row(kind) for kind in kinds if (kind in DEVELOPED_ON) == known] for known in (True, False))
    return [
        *(markdown(rows) for rows in (early, late, parts) if rows),
        f"Accused, over all fair cells: {percent(fair)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cohorts", type=int, default=400)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--kinds", nargs="*", default=list(KINDS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    wanted = [cell for cell in cells() if cell.kind in options.kinds]
    results = Parallel(options.jobs)(delayed(trials)(options.folder, cell, options.cohorts) for cell in wanted)
    print(*tables(dict(zip(wanted, results, strict=True))), sep="\n\n")


if __name__ == "__main__":
    main()
