"""Make a round's decisions again, from the values in the record and the rule in its results."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.award.allocate import Awards, allocate
from scholarship_audit.award.fund import Fund
from scholarship_audit.casework.sealed import Offer, offers_in
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.intake.conditions import failing
from scholarship_audit.policy.reviews import mean_score
from scholarship_audit.policy.rule import exact
from scholarship_audit.record.applicants import table
from scholarship_audit.record.offers import stored_offers
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.rows import decision_columns
from scholarship_audit.record.store import Record

_INPUTS = ("row", "asked", "values", "particulars")
_DECIDED = ("id", "pool", "rank", "score", "status", "amount", "decided_by", "advised", "lottery", "points")


def replay(record: Record, round_: Round) -> list[str]:
    """The ids of those whose means, points, rank or decision now come out otherwise.

    Raises ValueError if totals differ.
    """
    stored = table(record, round_, *_INPUTS, *_DECIDED)
    offers = stored_offers(record, round_)
    cohort, awards = _decided(stored, offers, round_)
    again = decision_columns(awards.decisions, cohort, round_.rule)
    pairs = [(stored[name], again[name]) for name in _DECIDED if name != "points"]
    pairs += [(stored["points"][column], points) for column, points in again["points"].items()]
    differing = set(_unlike_their_reviews(stored))
    for old, new in pairs:
        if old != new:
            differing.update(row for row, (one, other) in enumerate(zip(old, new, strict=True)) if one != other)
    unlike = {offer.applicant for offer in set(offers) ^ set(offers_in(awards.funded))}
    differing.update(stored["id"].index(who) for who in unlike)
    totals = round_.allocation
    if not differing and (len(cohort), awards.awarded.sum()) != (totals.applicants, totals.awarded):
        raise ValueError("the applicants are not those of the results")
    return [stored["id"][row] for row in sorted(differing)]


def decided_again(record: Record, round_: Round) -> Awards:
    """A round as it was decided, with all that the record leaves to be worked out."""
    return _decided(table(record, round_, *_INPUTS, *_DECIDED), stored_offers(record, round_), round_)[1]


def _decided(stored: dict[str, Any], offers: list[Offer], round_: Round) -> tuple[Cohort, Awards]:
    fund = Fund.of(round_.policy, round_.rule, round_.drafted.event.terms)
    cohort = _with_funds(_cohort(stored, fund), round_, offers)
    return cohort, allocate(cohort, fund, round_.policy, round_.name)


def _unlike_their_reviews(stored: dict[str, Any]) -> Iterator[int]:
    """The rows with a value that is not the mean of their reviews, each less its severity."""
    as_decimal = cache(exact)
    for row, own in enumerate(stored["particulars"]):
        for column, totals in own["reviews"].items():
            if (value := stored["values"][column][row]) is None:
                continue
            taken_out = sum(map(as_decimal, own["severities"].get(column, ())))
            summed = sum(map(as_decimal, totals), Decimal(0)) - taken_out
            if not totals or float(mean_score(summed, len(totals))) != value:
                yield row


def _cohort(stored: dict[str, Any], fund: Fund) -> Cohort:
    """Only what the file said is taken as given: a status that set somebody aside, and what people decided."""
    status = np.array(stored["status"])
    index = pd.RangeIndex(len(status))
    values = pd.DataFrame({name: _column(cells) for name, cells in stored["values"].items()}, index=index)
    standing = np.where(np.array(stored["decided_by"]) == "file", status, "active").astype(object)
    for column, condition in fund.eligibility.items():
        standing[(standing == "active") & failing(condition, values[column])] = "ineligible"
    facts = {
        "id": stored["id"],
        "row": stored["row"],
        "standing": pd.Categorical(standing),
        "fails_condition": (standing == "ineligible") & (np.array(stored["decided_by"]) != "file"),
        "decision": (status == "awarded").astype(np.int8),
        "alternate": status == "alternate",
        "pool": pd.Categorical([pool or None for pool in stored["pool"]]),
        "amount": [float(asked or "nan") for asked in stored["asked"]],
    }
    if stopped := [own["stopped_at"] != "" for own in stored["particulars"]]:
        facts["stopped_at"] = np.array(stopped, dtype=np.int8)
    return Cohort(values, pd.DataFrame(index=index), pd.DataFrame(facts))


def _with_funds(cohort: Cohort, round_: Round, offers: list[Offer]) -> Cohort:
    if not (funds := round_.allocation.funds):
        return cohort
    choices = None
    if round_.policy.decided_by == "committee":
        rows = {who: row for row, who in enumerate(cohort.facts["id"])}
        chosen = [(rows[one.applicant], one.fund, one.status, one.amount) for one in offers]
        choices = pd.DataFrame(chosen, columns=["file", "fund", "status", "amount"])
    return replace(cohort, funds=tuple(fund.terms for fund in funds.funds), choices=choices)


def _column(cells: list[Any]) -> Any:
    is_text = isinstance(next((cell for cell in cells if cell is not None), None), str)
    return pd.Categorical(cells) if is_text else np.array(cells, dtype=float)
