"""Single readers' leans for or against a group, with chance ruled out over all readers, groups and criteria."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from scholarship_audit.findings.reader_gaps import Compared, comparisons
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.names import NOT_STATED
from scholarship_audit.results.readers import Lean
from scholarship_audit.stats.arrays import Flags, Floats
from scholarship_audit.stats.co_readers import CoReaders
from scholarship_audit.stats.leans import confirmed_lean, screen

# Of the 5% of fair panels in which anyone may be named. The rest is for flat and contrary readers.
LEAN_ALPHA = 0.04
# The screen does not compare within pools or rounds, so it lets more through than can pass.
_SCREEN_SLACK = 10


@dataclass(frozen=True, kw_only=True)
class Leans:
    """Those of one criterion, the surest first, and how many readers had enough files to be `tested`."""

    tested: int = 0
    found: list[Lean] = field(default_factory=list)


def find_leans(cohort: Cohort, reviews: Mapping[str, CoReaders], codes: Mapping[str, str]) -> dict[str, Leans]:
    """`reviews` are by criterion. Nobody is accused over a group that applicants did not state."""
    compared = [one for one in comparisons(cohort) if one.group != NOT_STATED] if reviews else []
    screened = {name: np.array([screen(own, one.sides) for one in compared]) for name, own in reviews.items()}
    tests = sum(int(np.isfinite(p_values).sum()) for p_values in screened.values())
    if not tests:
        return {}
    return {
        name: _confirmed(own, compared, screened[name], tests, [codes[one] for one in cohort.reviews[name].names])
        for name, own in reviews.items()
    }


def _confirmed(reviews: CoReaders, compared: list[Compared], screened: Floats, tests: int, codes: list[str]) -> Leans:
    """Once a reader is named, the others are judged without their reviews, and they with that group held equal."""
    alpha = LEAN_ALPHA / tests
    suspects = np.argwhere(screened < _SCREEN_SLACK * alpha)
    named: dict[int, list[Flags]] = defaultdict(list)
    found = []
    for at, reader in sorted(suspects.tolist(), key=lambda place: screened[*place]):
        one = compared[at]
        rest = reviews.keep(~np.isin(reviews.reader, [other for other in named if other != reader]))
        if departure := confirmed_lean(rest, reader, one.sides, named.get(reader, ()), alpha):
            named[reader].append(one.sides.members)
            plain = departure.plain
            lean = Lean(
                reader=codes[reader],
                column=one.column,
                group=one.group,
                reference=one.reference,
                files=departure.files,
                estimate=plain.estimate,
                low=plain.estimate - plain.reach,
                high=plain.estimate + plain.reach,
                p_value=departure.p_value * tests,
            )
            found.append(lean)
    return Leans(tested=int(np.isfinite(screened).any(axis=0).sum()), found=found)
