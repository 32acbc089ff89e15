"""What a donor may be told of their fund. Their page is rendered from this alone, so it cannot show anything else.

In a narrow fund a donor may know every applicant. The number eligible, the line, a score, a rank, the alternates and
the reason for an empty place would each tell them something of those who were refused, so none of these is here.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.casework.fund_board import FundToday
from scholarship_audit.policy.funds import FundCondition, FundTerms
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import fold, level_key
from scholarship_audit.policy.rule import Rule
from scholarship_audit.tables.numbers import NO, YES


@dataclass(frozen=True, kw_only=True)
class DonorPage:
    """So many `awards` came to what was `spent`. Those of them that are `named` are in alphabetical order."""

    fund: str
    awards: int
    spent: Decimal
    named: tuple[tuple[str, Decimal], ...]


def donor_page(fund: FundToday, names: Mapping[str, str], agreed: Collection[str]) -> DonorPage:
    """A recipient is named only if their id is among those who `agreed`, and `names` has one for it."""
    named = ((names[who], award.amount) for who, award in fund.holders.items() if who in agreed and names[who])
    return DonorPage(
        fund=fund.terms.name,
        awards=len(fund.holders),
        spent=fund.spent,
        named=tuple(sorted(named, key=lambda row: (fold(row[0]), row))),
    )


def revealed_by_a_name(terms: FundTerms, rule: Rule, policy: Policy) -> list[str]:
    """The private columns of which a donor learns something from the mere name of one who won the fund.

    A column counts if a condition sets a limit on it or asks for a yes or a no, if the policy takes it for a group,
    merit or context, or if the fund's rule counts it as need. A list of schools or of fields of study does not.
    """
    asked = [column for column, condition in terms.conditions.items() if _is_private(column, condition, policy)]
    counted = {one.column: policy.merit[one.column] for one in rule.criteria if one.weight}
    need = [name for name, merit in counted.items() if merit.need or (merit.need is None and merit.better == "lower")]
    return list(dict.fromkeys([*asked, *need]))


def _is_private(column: str, condition: FundCondition, policy: Policy) -> bool:
    is_a_list = bool(condition.allowed) and (YES | NO).isdisjoint(map(level_key, condition.allowed))
    return not is_a_list or column in policy.groups or column in policy.columns
