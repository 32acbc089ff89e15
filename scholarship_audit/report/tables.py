"""What `readers`, `audit` and `run` return: the results document, and its parts as tables."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scholarship_audit.award.funded import Funded
from scholarship_audit.findings.readers import Studied
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.workbooks.scores import scores_table
from scholarship_audit.results.document import Document, RoundDocument
from scholarship_audit.serial import dumped


@dataclass(frozen=True)
class ReaderResults:
    """How readers scored; the tables are empty where none did. Each is made anew, so changing one changes nothing here.

    `scores` and `reader_names` are about individuals, so they are not in `to_dict()`.
    """

    policy: Policy = field(repr=False)
    document: Document = field(repr=False)
    studied: Studied | None = field(default=None, repr=False, compare=False, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """The content of results.json."""
        return dict(dumped(self.document))

    @property
    def readers(self) -> pd.DataFrame:
        """A row per scored criterion, with such columns as `reliability`, `left_out_recused` and `luck_hang`."""
        table = pd.json_normalize([dumped(scoring) for scoring in self.document.readers], sep="_")
        return table.drop(columns=["severity", "gaps", "leans", "luck"], errors="ignore")

    @property
    def severity(self) -> pd.DataFrame:
        """A row per criterion and reader, by code."""
        return self._by_criterion("severity")

    @property
    def score_gaps(self) -> pd.DataFrame:
        return self._by_criterion("gaps")

    @property
    def leans(self) -> pd.DataFrame:
        return self._by_criterion("leans")

    @property
    def scores(self) -> pd.DataFrame:
        """The rows of scores.csv."""
        return scores_table(self.studied)

    @property
    def reader_names(self) -> dict[str, str]:
        """Each reader's name, by code."""
        return {code: name for name, code in self.studied.codes.items()} if self.studied else {}

    def _by_criterion(self, name: str) -> pd.DataFrame:
        criteria = map(dumped, self.document.readers)
        return pd.DataFrame([{"criterion": one["criterion"], **row} for one in criteria for row in one[name]])


@dataclass(frozen=True)
class AuditResults(ReaderResults):
    """What past decisions show.

    `affected` lists those who met the merit standard and were refused. It is about individuals, so it is not in
    `to_dict()`.
    """

    _affected: pd.DataFrame = field(repr=False, compare=False)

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
    funded: Funded | None = field(default=None, repr=False, compare=False, kw_only=True)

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
