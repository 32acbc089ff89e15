"""How often a reader is named, rightly or not: `python -m benchmarks.readers_naming [PANELS]`."""

import sys

import numpy as np

from benchmarks.readers_panels import Panel, World

_USUAL = World()
_BEHIND = World(behind=1)
FAIR = {
    "600 files, 30 readers, 3 reviews": _USUAL,
    "100 files, 8 readers, 2 reviews": World(files=100, readers=8, reviews=2),
    "Group B is weaker; readers use unequal widths of the scale": _BEHIND.but(widths=2),
    "The same, with 300 files for each of 6 readers": _BEHIND.but(widths=2, readers=6),
    "Group B is weaker; noise differs by reader, with heavy tails": _BEHIND.but(noises=2, heavy_tails=True),
    "Group B is weaker; whole marks from 1 to 5, crowded at the top": _BEHIND.but(marks=5),
    "The same, with 300 files for each of 6 readers, and unequal widths": _BEHIND.but(marks=5, readers=6, widths=1.5),
    "Readers keep mostly to a field; groups and quality go with fields": World(
        fields=5, field_spread=0.8, strays=0.1, sorted_groups=True
    ),
}
PLANTED = {
    "A lean of 1; 60 files a reader": _USUAL.but(lean=1),
    "A lean of 1.5; 60 files a reader": _USUAL.but(lean=1.5),
    "A lean of 2; 60 files a reader": _USUAL.but(lean=2),
    "A lean of 1; 300 files a reader": World(readers=6, lean=1),
    "A lean of 2, against a group that is weaker; 60 files a reader": _BEHIND.but(lean=2),
    "A lean of 2; three readers read all 200 files": World(files=200, readers=3, lean=2),
    "A lean of 2; four readers, two to a file": World(files=400, readers=4, reviews=2, lean=2),
    "One mark for every file; 60 files a reader": _USUAL.but(habit="flat"),
    "The scale reversed; 60 files a reader": _USUAL.but(habit="contrary"),
    "The scale reversed; four readers, two to a file": World(files=200, readers=4, reviews=2, habit="contrary"),
}


def named(panel: Panel) -> tuple[set[str], set[str], set[str], str | None]:
    """The codes of those named for a lean, as flat and as contrary; and that of reader 0."""
    studied = panel.study()
    (scoring,) = studied.results
    return (
        {lean.reader for lean in scoring.leans},
        {one.reader for one in scoring.severity if one.flat},
        {one.reader for one in scoring.severity if one.contrary},
        studied.codes.get("Reader 0000"),
    )


def fair(panel: Panel) -> list[bool]:
    """Whether anyone is named for a lean, as flat, as contrary, and at all."""
    leaning, flat, contrary, _ = named(panel)
    return [bool(leaning), bool(flat), bool(contrary), bool(leaning | flat | contrary)]


def planted(panel: Panel) -> list[bool]:
    """Whether reader 0 is named for what they did, and whether anyone else is named."""
    leaning, flat, contrary, culprit = named(panel)
    rightly = {"": leaning, "flat": flat, "contrary": contrary}[panel.world.habit]
    return [culprit in rightly, bool((leaning | flat | contrary) - {culprit})]


if __name__ == "__main__":
    panels = int(sys.argv[1]) if sys.argv[1:] else 300
    for worlds, measure, count in ((FAIR, fair, panels), (PLANTED, planted, panels // 3)):
        for name, world in worlds.items():
            rates = 100 * np.mean([measure(Panel(world, seed)) for seed in range(count)], axis=0)
            print(f"| {name} |", " | ".join(f"{rate:.1f}" for rate in rates), "|", flush=True)
