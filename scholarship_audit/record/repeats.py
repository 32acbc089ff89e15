"""Noticing that a round's applicants are those of a round that was already sealed."""

from pathlib import Path

import numpy as np

from scholarship_audit.errors import refusal
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.model import Policy
from scholarship_audit.record import store
from scholarship_audit.record.applicants import StoredRoll
from scholarship_audit.record.rounds import all_rounds

_PROBED = 40
_NEARLY_ALL = 0.9


def already_sealed(home: Path, applicants: Cohort, policy: Policy) -> str | None:
    """The latest sealed round that had this file, or nearly all of these ids with these values.

    The same file may serve twice. But a new workbook whose named sheet was sealed before has a newer one: refused.
    """
    if not store.exists(home):
        return None
    digests = {source.sha256 for source in applicants.sources if source.role == "applicants"}
    names_sheet = applicants.from_workbook and bool(policy.file.sheet or policy.file.sheets)
    rows = np.unique(np.linspace(0, len(applicants) - 1, _PROBED).astype(int))
    probed = applicants.take(rows)
    with store.reading(home) as record:
        for round_ in (one for one in reversed(all_rounds(record)) if one.sealed):
            same_file = bool(digests & round_.document.digests("applicants"))
            if round_.purged:
                is_same = same_file and len(applicants) == round_.allocation.applicants
            else:
                is_same = _share_known(StoredRoll(record, round_), probed) >= _NEARLY_ALL
            if is_same and not same_file and names_sheet:
                raise refusal("sheet_already_sealed", file=applicants.sources[0].file, value=round_.name)
            if is_same:
                return round_.name
    return None


def _share_known(roll: StoredRoll, probed: Cohort) -> float:
    shared = [name for name in probed.values if name in roll.round.layout.values]
    values = probed.values[shared].astype(object).where(probed.values[shared].notna(), None).to_dict("records")
    found = zip(map(roll.find, probed.facts["id"]), values, strict=True) if shared else ()
    return sum(bool(person and own.items() <= person.values.items()) for person, own in found) / len(probed)
