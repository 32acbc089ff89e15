"""Values typed for an appeal or a what-if, held to the policy and to what the round's other applicants have."""

from collections.abc import Mapping

from scholarship_audit.award.corrections import Corrections, read_corrections, typed_column, typed_range
from scholarship_audit.award.reviews import ReviewKey
from scholarship_audit.casework.reviews import fitted_to_reviews
from scholarship_audit.casework.sealed import Applicant
from scholarship_audit.errors import InputError
from scholarship_audit.problems import Problem
from scholarship_audit.record.extent import Extent, extent
from scholarship_audit.record.rounds import Round
from scholarship_audit.record.store import Record

_FEWEST = 4
# A sealed policy cannot be given a range, so a true value that stands apart is typed with this after it.
_CONFIRMED = "!"


def checked_corrections(
    record: Record, round_: Round, person: Applicant, typed: Mapping[str, str] | None
) -> Corrections:
    """Read typed values, and refuse one far from everybody else's unless it is confirmed."""
    policy = round_.policy
    typed = typed or {}
    values = read_corrections(typed, round_.rule, policy, round_.allocation.funds)
    problems = []
    for name, text in typed.items():
        column = typed_column(name, policy)
        value = values[column]
        if review := ReviewKey.parse(column):
            column = review.column
        asked = policy.funds.columns if policy.funds else ()
        decides = column in (*policy.merit, *policy.eligibility, *asked, policy.budget.amount_column)
        if isinstance(value, str) or not decides or typed_range(column, policy) or text.strip().endswith(_CONFIRMED):
            continue
        others = extent(record, round_, column)
        if others and _is_far(value, others):
            details = {"low": others.low, "high": others.high}
            problems.append(Problem("typed_apart", column=column, value=text.strip(), details=details))
    if problems:
        raise InputError(problems, policy.language)
    move = round_.state.moved.get(person.id)
    return fitted_to_reviews(person, move.standing.corrected if move else {}, values, policy)


def _is_far(value: float, others: Extent) -> bool:
    """Stricter than intake is with a file: one value costs a keystroke to confirm. A zero is never a slip here."""
    if others.count < _FEWEST or value == 0:
        return False
    if value < 0:
        return value < 2 * min(others.low, 0)
    # A count may well be a few more than anybody else's.
    is_above = value > max(2 * others.high, others.high + 3)
    return is_above or (others.smallest is not None and value < others.smallest / 4)
