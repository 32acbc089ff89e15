"""How the donors' conditions fall on the groups, whoever won: `access` in results.json."""

from dataclasses import dataclass

from scholarship_audit.policy.funds import FundTerms
from scholarship_audit.policy.names import NOT_STATED

# A smaller group's average says little, so it is neither compared nor compared with.
FEWEST_COMPARED = 10


@dataclass(frozen=True, kw_only=True)
class GroupAccess:
    """On average, so many `funds` are open to a member, and `money` is their equal share of those funds.

    So many members have `no_fund`. The last two fields count the awards of the funds that are restricted by this
    column, and are None where it is not known which fund gave what.
    """

    column: str
    group: str
    n: int
    funds: float
    money: float
    no_fund: int
    restricted_winners: int | None
    restricted_money: float | None


@dataclass(frozen=True, kw_only=True)
class Shortfall:
    """A group's `own` access over that of the `best` served group of its column, in funds or in money."""

    own: GroupAccess
    best: GroupAccess
    in_money: bool
    ratio: float


@dataclass(frozen=True, kw_only=True)
class Access:
    """So many `funds` have an award to give. The `restricted` ones have a condition on a group column."""

    funds: int
    groups: tuple[GroupAccess, ...]
    restricted: tuple[FundTerms, ...]

    def shortfalls(self) -> list[Shortfall]:
        """For each group that another is ahead of, the measure in which it is furthest behind. The worst first."""
        compared = [row for row in self.groups if row.n >= FEWEST_COMPARED]
        found = []
        for own in compared:
            behind = [
                Shortfall(own=own, best=best, in_money=in_money, ratio=mine / theirs)
                for best in compared
                if best.column == own.column and best.group != NOT_STATED
                for in_money, mine, theirs in ((False, own.funds, best.funds), (True, own.money, best.money))
                if mine < theirs
            ]
            found += sorted(behind, key=lambda one: one.ratio)[:1]
        return sorted(found, key=lambda one: one.ratio)
