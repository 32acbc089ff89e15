"""A committee's own awards from many funds: a row per applicant and fund."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.errors import refusal
from scholarship_audit.intake.attached import named_frame
from scholarship_audit.intake.columns import UNKNOWN, Columns
from scholarship_audit.intake.fund_sheet import read_sums
from scholarship_audit.intake.score_sheet import files_of, flag_strangers
from scholarship_audit.intake.standing import ACTIVE, Decisions
from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.model import Funds, Policy
from scholarship_audit.policy.names import level_key
from scholarship_audit.tables.numbers import NO, YES
from scholarship_audit.tables.table import Table, TableSource, read_table

# Read even where the policy names none, so that a refusal cannot be taken for an award.
DECISION_HEADINGS = ("decision", "status", "result", "outcome", "statut", "résultat")
_AWARDED = (
    *("awarded", "offered", "accepted", "selected", "winner", "paid"),
    *("accordée", "offerte", "acceptée", "retenue"),
)
_ALTERNATE = ("alternate", "waitlist", "waitlisted", "waiting list", "liste d'attente", "en attente")
_REFUSED = ("refused", "not offered", "not awarded", "not selected", "rejected", "refusée", "non retenue")
USUAL_DECISIONS = ((*_AWARDED, *sorted(YES)), _ALTERNATE, (*_REFUSED, *sorted(NO)))
_STATUSES = np.array(["awarded", "alternate", "refused"], dtype=object)


def _key_headings(policy: Policy, settings: Funds) -> list[str]:
    """The headings under which the committee's awards give the applicant and the fund."""
    return [settings.chosen.id or policy.applicants.id or "id", settings.chosen.fund or settings.name]


def needed_headings(policy: Policy, settings: Funds) -> list[str]:
    """Those, and any other that the policy names for this file."""
    return [*_key_headings(policy, settings), *filter(None, [settings.chosen.amount, settings.chosen.decision])]


def open_choices(awards: TableSource, policy: Policy, settings: Funds) -> Table:
    """Without a column of decisions every row is an award, so no refusal may stand in a column that is not read."""
    needed = needed_headings(policy, settings)
    deciding = _decision_headings(policy, settings)
    wanted = [*needed, *deciding, *filter(None, [settings.amount])]
    table = named_frame(read_table(awards, wanted, None, needed, policy.headings), "awards")
    if all(table.column(heading) is None for heading in deciding):
        whole = read_table(awards, sheet=table.sheet)
        no_award = set(map(level_key, (*_ALTERNATE, *_REFUSED)))
        for place, cells in whole.columns.items():
            if found := [text for text in cells.texts if level_key(text) in no_award]:
                raise refusal("decision_unnamed", file=table.file, column=whole.header[place], value=found[0])
    return table


def _decision_headings(policy: Policy, settings: Funds) -> list[str]:
    return [*filter(None, [settings.chosen.decision, policy.applicants.decision]), *DECISION_HEADINGS]


def read_choices(
    columns: Columns, applicants: Columns, policy: Policy, settings: Funds, funds: Sequence[FundTerms]
) -> pd.DataFrame:
    """A row per award or alternate: the applicant's `file`, the `fund`'s name, the `status` and a Decimal `amount`."""
    who, name = _key_headings(policy, settings)
    amount = settings.chosen.amount or settings.amount or ""
    files = files_of(columns, applicants, policy, who)
    status = _statuses(columns, policy, settings)
    chosen = status != "refused"
    flag_strangers(columns, who, files, chosen)
    others = settings.chosen.names.items()
    fund = columns.meanings(name, [[one.name, *(text for text, own in others if own == one.name)] for one in funds])
    columns.flag_failed(name, chosen)
    columns.flag("fund_unnamed", name, chosen & columns.blank(name))
    columns.flag("unknown_fund", name, chosen & (fund == UNKNOWN), [one.name for one in funds])
    known = (files >= 0) & (fund != UNKNOWN)
    rows = columns.table.rows
    first = pd.Series(rows).groupby([files, fund]).transform("first").to_numpy()
    columns.flag("award_twice", name, known & (first != rows), first=first)
    sums = read_sums(columns, amount)
    is_nothing = np.array([own == 0 for own in sums], dtype=bool)
    columns.flag("fund_amount", amount, is_nothing & (status == "awarded"))
    kept = np.flatnonzero(known & chosen)
    table = {
        "file": files[kept],
        "fund": [funds[fund[row]].name for row in kept],
        "status": status[kept],
        "amount": [sums[row] or funds[fund[row]].amount for row in kept],
    }
    return pd.DataFrame(table).astype({"amount": object})


def as_decisions(choices: pd.DataFrame, read: Decisions) -> Decisions:
    """Each applicant's decision: awarded by any fund, or else perhaps an alternate."""
    rows = np.arange(len(read.standing))
    awarded = np.isin(rows, choices["file"][choices["status"] == "awarded"])
    decision = np.select([awarded, read.standing == ACTIVE], [1, 0], -1).astype(np.int8)
    return replace(read, decision=decision, alternate=np.isin(rows, choices["file"]) & ~awarded)


def money_given(choices: pd.DataFrame, files: int) -> NDArray[np.float64]:
    """What each applicant receives in all; NaN for those without an award."""
    awards = choices[choices["status"] == "awarded"]
    return awards.groupby("file")["amount"].sum().reindex(range(files)).to_numpy(dtype=float)


def _statuses(columns: Columns, policy: Policy, settings: Funds) -> NDArray[np.object_]:
    """Without a column for it, every row is an award."""
    who = policy.applicants
    heading = next(filter(columns.has, _decision_headings(policy, settings)), None)
    if heading is None:
        return np.full(len(columns.table), "awarded", dtype=object)
    found = columns.meanings(heading, [who.awarded, who.alternate, (*who.refused, *who.withdrawn), *USUAL_DECISIONS])
    columns.flag_failed(heading, columns.everyone)
    columns.flag("blank_decision", heading, (found == UNKNOWN) & columns.blank(heading))
    columns.flag("unknown_decision", heading, found == UNKNOWN, (*who.awarded, *who.alternate, *who.refused))
    return np.asarray(_STATUSES[found % len(_STATUSES)])
