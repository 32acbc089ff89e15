"""What `readers`, `audit` and `run` return: the results document, and its parts as tables."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scholarship_audit.award.breaches import breaches_in
from scholarship_audit.award.funded import Funded
from scholarship_audit.findings.readers import Studied
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.labels import labels_of
from scholarship_audit.policy.model import Policy
from scholarship_audit.report.sentences.breach_words import detail
from scholarship_audit.report.workbooks.csv_lists import OFFER_COLUMNS
from scholarship_audit.report.workbooks.scores import scores_table
from scholarship_audit.results.document import Document, RoundDocument
from scholarship_audit.results.funds import FundResult
from scholarship_audit.serial import dumped

_FUND_COLUMNS = [
    *("fund", "amount", "places", "rule", "eligible", "blank", "awarded", "alternates", "cutoff", "spent", "unspent"),
    *("why", "at_cap", "narrowest", "shut_out"),
]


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

    @property
    def offers(self) -> pd.DataFrame:
        """The rows of offers.csv, with scores and amounts as floats; empty without many funds."""
        table = self.funded.offers[OFFER_COLUMNS] if self.funded else pd.DataFrame(columns=OFFER_COLUMNS)
        return table.astype({"id": str, "fund": str, "rank": "Int64", "score": float, "status": str, "amount": float})

    @property
    def funds(self) -> pd.DataFrame:
        """A row per fund, in the order in which they chose; empty without many funds."""
        funds = self.document.allocation.funds
        table = pd.DataFrame(map(_fund_row, funds.funds if funds else ()), columns=_FUND_COLUMNS)
        return table.astype(dict.fromkeys(("amount", "cutoff", "spent", "unspent"), float))

    @property
    def breaches(self) -> pd.DataFrame:
        """A row for each breach of a fund's terms by a committee, and for each applicant whom it passed over."""
        funds = self.document.allocation.funds
        found = breaches_in(self.funded) if self.funded and funds and funds.breaches else ()
        ids = self.applicants.facts["id"][self.applicants.active].tolist()
        labels = labels_of(self.policy)
        rows = [(one.kind, None if one.who is None else ids[one.who], one.funds, detail(one, labels)) for one in found]
        return pd.DataFrame(rows, columns=["kind", "id", "funds", "detail"])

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


def _fund_row(fund: FundResult) -> dict[str, Any]:
    terms, left = fund.terms, fund.unspent
    own = {"fund": terms.name, "amount": terms.amount, "places": terms.awards, "rule": terms.rule}
    return vars(fund) | (vars(left) if left else {}) | own | {"unspent": left.money if left else 0}
