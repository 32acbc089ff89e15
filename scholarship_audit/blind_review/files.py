"""From a round's decisions to the files that readers get, and from their answers back to the decisions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from scholarship_audit.blind_review.agreement import Read, judge_review
from scholarship_audit.blind_review.answers import Answers
from scholarship_audit.blind_review.sampling import Entrants, code, draw
from scholarship_audit.casework.events import Sample
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.policy.model import Policy
from scholarship_audit.problems import Problem
from scholarship_audit.results.document import RoundDocument
from scholarship_audit.results.review import Review
from scholarship_audit.stats.arrays import Codes, Flags

# A sample still stands for a draft that was run again, if no more than this share of the round has changed.
MOST_CHANGED = 0.1
DECISIONS = ("id", "pool", "rank", "score", "status", "advised", "picks")


class Competing(NamedTuple):
    """Those in the competition, aligned row by row."""

    decisions: pd.DataFrame
    merit: pd.DataFrame
    groups: pd.DataFrame


@dataclass(frozen=True)
class Dispute:
    """A file that the round `awarded` or not, with how many readers were `in_favour` of an award, and `against`."""

    id: str
    code: str
    awarded: bool
    in_favour: int
    against: int


def competing(decisions: pd.DataFrame, merit: pd.DataFrame, groups: pd.DataFrame) -> Competing:
    """Keep the rows of those who were ranked."""
    ranked = decisions["rank"].notna().to_numpy()
    return Competing(*(frame[ranked].reset_index(drop=True) for frame in (decisions, merit, groups)))


def _ranks(table: pd.DataFrame) -> Codes:
    return table["rank"].to_numpy(dtype=np.int64)


def _awarded(table: pd.DataFrame) -> Flags:
    return (table["status"] == "awarded").to_numpy()


def _codes(policy: Policy, round_name: str, table: pd.DataFrame, merit: pd.DataFrame, rows: Codes) -> list[str]:
    shown = zip(table["id"].iloc[rows].tolist(), merit.iloc[rows].astype(object).to_numpy().tolist(), strict=True)
    return [code(policy.seed, round_name, applicant, values) for applicant, values in shown]


def _answered(
    entrants: Competing, document: RoundDocument, drawn: Sample, answers: Answers
) -> tuple[pd.DataFrame, Read]:
    """The files that were answered, each with its `row` among the entrants, if the sample still stands for them."""
    policy = document.policy
    table, merit, groups = entrants
    files = pd.DataFrame(drawn.files)
    sizes = np.array(drawn.sizes)
    files["row"] = pd.Index(table["id"]).get_indexer(pd.Index(files["id"]))
    files = files[files["row"] >= 0]
    codes = _codes(policy, document.round, table, merit, files["row"].to_numpy())
    files = files[files["code"] == np.array(codes, dtype=object)]
    changed = max(1 - len(files) / len(drawn.files["code"]), abs(len(table) / sizes.sum() - 1))
    if changed > MOST_CHANGED or files["stratum"].nunique() < len(sizes):
        raise refusal("review_outdated", value=document.round)

    given = answers.table.reindex(files["code"]).to_numpy()
    answered = np.isfinite(given).any(axis=1)
    if 2 * answered.sum() < len(files):
        details = {"answered": int(answered.sum()), "drawn": len(files)}
        raise InputError([Problem("review_unfinished", answers.files[0], details=details)])
    if len(unread := files[~files["stratum"].isin(files["stratum"][answered])]):
        raise InputError(answers.problems("review_answer_needed", set(unread["code"])))

    files = files[answered]
    return files, Read(given[answered], files["stratum"].to_numpy(), sizes, groups.iloc[files["row"].to_numpy()])


def disputes_in(entrants: Competing, document: RoundDocument, drawn: Sample, answers: Answers) -> list[Dispute]:
    """The files on which the readers did not side with the decision: the refused first, then by rank."""
    files, read = _answered(entrants, document, drawn, answers)
    table = entrants.decisions.iloc[files["row"].to_numpy()]
    awarded = _awarded(table)
    differs = read.labels != awarded
    return [
        Dispute(
            id=files["id"].iloc[place],
            code=files["code"].iloc[place],
            awarded=bool(awarded[place]),
            in_favour=int(np.count_nonzero(read.answers[place] == 1)),
            against=int(np.count_nonzero(read.answers[place] == 0)),
        )
        for place in np.lexsort((_ranks(table), awarded)).tolist()
        if differs[place]
    ]


def judge_sample(entrants: Competing, document: RoundDocument, drawn: Sample, answers: Answers) -> Review:
    """Compare readers' answers with the decisions, if the sample still stands for them."""
    policy, table = document.policy, entrants.decisions
    files, read = _answered(entrants, document, drawn, answers)
    rows = files["row"].to_numpy()
    picks = table["picks"].to_numpy(dtype=np.int64)[rows]
    by_pool = policy.decided_by == "rule" and table["pool"].nunique() > 1
    return judge_review(
        read,
        _awarded(table)[rows],
        document.allocation.references,
        policy,
        advised=table["advised"].to_numpy(dtype=bool)[rows] if policy.decided_by == "committee" else None,
        configurations={
            row.name: (picks >> bit & 1).astype(bool)
            for bit, row in enumerate(document.comparison)
            if row.reason is None
        },
        without_pools=_without_pools(table)[rows] if by_pool else None,
    )


def _without_pools(table: pd.DataFrame) -> Flags:
    """Whom the same number of awards would go to, down one list of all the scores."""
    places = table["score"].astype(float).rank(method="first", ascending=False)
    return np.asarray(places <= _awarded(table).sum())


def draw_sample(entrants: Competing, document: RoundDocument, size: int) -> tuple[Sample, pd.DataFrame]:
    """Draw the files to read; and give their merit values, in the order of their codes."""
    table, merit, groups = entrants
    policy = document.policy
    ranked = Entrants(table["id"].tolist(), table["pool"].tolist(), _ranks(table), _awarded(table), groups)
    drawn = draw(ranked, size, policy.seed, document.round)
    codes = _codes(policy, document.round, table, merit, drawn.rows)
    files = pd.DataFrame({"code": codes, "stratum": drawn.strata}, drawn.rows)
    files = files.assign(id=table["id"]).sort_values("code")
    sample = Sample(files={name: files[name].tolist() for name in files.columns}, sizes=tuple(drawn.sizes.tolist()))
    return sample, merit.loc[files.index]
