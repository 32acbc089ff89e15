"""What `audit` and `run` return: the results document, and its parts as tables."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scholarship_audit.findings.readers import Studied
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.results.document import Document, RoundDocument
from scholarship_audit.serial import dumped


@dataclass(frozen=True)
class AuditResults:
    """What past decisions show. Each table is made anew, so changing one changes nothing here.

    `affected` lists those who met the merit standard and were refused. It is about individuals, so it is not in
    `to_dict()`.
    """

    policy: Policy = field(repr=False)
    document: Document = field(repr=False)
    _affected: pd.DataFrame = field(repr=False, compare=False)
    studied: Studied | None = field(default=None, repr=False, compare=False, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """The content of results.json."""
        return dict(dumped(self.document))

    def table(self, name: str) -> pd.DataFrame:
        """Any list under `audit` in the results, such as "impact" or "bands"; empty without a history."""
        audit = self.document.audit
        return pd.DataFrame(dumped(audit)[name] if audit else [])

    @property
    def groups(self) -> pd.DataFrame:
        return self.table("groups")

    @property
    def terms(self) -> pd.DataFrame:
        return self.table("terms")

    @property
    def gaps(self) -> pd.DataFrame:
        return self.table("gaps")

    @property
    def sources(self) -> pd.DataFrame:
        return self.table("sources")

    @property
    def proxies(self) -> pd.DataFrame:
        return self.table("proxies")

    @property
    def frames(self) -> pd.DataFrame:
        return self.table("frames")

    @property
    def affected(self) -> pd.DataFrame:
        return self._affected.copy()


@dataclass(frozen=True)
class RoundResults(AuditResults):
    """A decided round, with the audit of its history where it has one.

    `applicants` and `decisions` are aligned row by row; see `intake.cohort.Cohort` and `award.allocate.Awards`.
    """

    document: RoundDocument = field(repr=False)
    applicants: Cohort = field(repr=False, compare=False)
    decisions: pd.DataFrame = field(repr=False, compare=False)

    @property
    def awards(self) -> pd.DataFrame:
        """The rows of awards.csv, in its order, with scores and amounts as floats."""
        table = self.ranked()
        numbers = {name: pd.to_numeric(table[name]).astype(float) for name in ("score", "amount")}
        return table.assign(**numbers).reset_index(drop=True)

    def ranked(self) -> pd.DataFrame:
        """`decisions` by pool and rank, still indexed by row of `applicants`."""
        order = self.decisions.assign(apart=self.decisions["rank"].isna()).sort_values(["apart", "pool", "rank"])
        return self.decisions.loc[order.index]

    @property
    def comparison(self) -> pd.DataFrame:
        return pd.DataFrame(self.to_dict()["comparison"])

    @property
    def monitoring(self) -> pd.DataFrame:
        return pd.DataFrame(self.to_dict()["monitoring"])
