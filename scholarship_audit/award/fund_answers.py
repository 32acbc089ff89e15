"""A typed answer to a question that funds ask, such as the school."""

from collections.abc import Collection

from scholarship_audit.errors import refusal
from scholarship_audit.intake.ticked import is_doubtful, unlisted_answers
from scholarship_audit.policy.model import Condition, Policy
from scholarship_audit.policy.names import Listed, fold, level_key, nearest
from scholarship_audit.results.funds import FundsAllocation
from scholarship_audit.tables.numbers import NO, YES


def conditions_on(column: str, funds: FundsAllocation | None) -> list[Condition]:
    return [fund.terms.conditions[column] for fund in (funds.funds if funds else ()) if column in fund.terms.conditions]


def fund_answer(column: str, text: str, asked: Collection[Condition], policy: Policy) -> str:
    """As the funds write it. One that none of them names opens none, so a likely slip has to be confirmed with "!"."""
    listed = list(dict.fromkeys(value for condition in asked for value in condition.allowed))
    if not listed:
        return text
    if (found := Listed(listed).find(text)) is not None:
        return found
    if text.endswith("!"):
        return Listed(listed).find(text[:-1].strip()) or text[:-1].strip()
    same = YES if fold(text) in YES else NO if fold(text) in NO else ()
    if found := next((value for value in listed if fold(value) in same), None):
        return found
    ticked = next((condition.ticked for condition in asked if condition.ticked), None)
    known = set(map(level_key, policy.funds.known if policy.funds else ()))
    for answer in unlisted_answers(text, Condition(allowed=tuple(listed), ticked=ticked)):
        if level_key(answer) not in known and (is_doubtful(answer, listed) or nearest(answer, listed)):
            raise refusal("typed_fund_answer", column=column, value=text, choices=listed[:20])
    return text
