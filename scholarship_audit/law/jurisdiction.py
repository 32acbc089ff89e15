"""What differs between jurisdictions. A new one is a data file, and no code."""

import datetime
import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from scholarship_audit.clock import months_after
from scholarship_audit.policy.model import JURISDICTION_FILES, UNDECIDED, Policy, Text
from scholarship_audit.serial import loaded
from scholarship_audit.wording.words import Words


@dataclass(frozen=True, kw_only=True)
class Jurisdiction:
    """A file of data/jurisdictions/. Set-up offers it under its `label`, in its `order`.

    A request is answered within `answer_months` and `answer_days`. `sections` has the place of each duty in the `act`,
    which is cited as `citation` says. The other texts go above the checklist (`scope`), in a decision's `notice`,
    wherever a purge is called for (`before_purge`), and in the notice at collection (`kept_longer` and `rights`).
    """

    order: int
    label: Text
    paper: Literal["letter", "a4"] = "letter"
    answer_months: int = 0
    answer_days: int = 0
    least_retention_months: int | None = None
    act: Text = ""
    citation: Text = ""
    scope: Text = ""
    notice: Text = ""
    before_purge: Text = ""
    kept_longer: Text = ""
    rights: Text = ""
    sections: dict[str, str] = field(default_factory=dict)

    def due_date(self, received: datetime.date) -> datetime.date:
        """The time that the law gives for an access or correction request, taken as a prudent limit for an appeal."""
        return months_after(received, self.answer_months) + datetime.timedelta(self.answer_days)


@cache
def _read(code: str) -> Jurisdiction:
    return loaded(Jurisdiction, tomllib.loads(JURISDICTION_FILES[code].read_text("utf-8")))


def jurisdiction_of(policy: Policy) -> Jurisdiction:
    """A policy that has not decided yet is under none."""
    return _read("none" if policy.jurisdiction == UNDECIDED else policy.jurisdiction)


def jurisdiction_labels(words: Words) -> dict[str, str]:
    """Every jurisdiction's code and name, as set-up offers them."""
    codes = sorted(JURISDICTION_FILES, key=lambda code: _read(code).order)
    return {code: words.choose(_read(code).label) for code in codes}
