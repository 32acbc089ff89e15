"""What a command is about to record."""

from dataclasses import dataclass
from typing import Literal

from scholarship_audit.casework.events import Step

# Why nothing was offered: it was an alternate who left; the award was on top of the budget; no place is free; the list
# or all the eligible have run out; nobody waits under a fixed cut-off; the money has run out; or it is for the
# committee to say. Among many funds: nobody eligible has room for a freed one; or it had given more than it has.
NoOffer = Literal[
    "no_award",
    "beyond_budget",
    "no_place",
    "list_ended",
    "nobody_waits",
    "list_empty",
    "money_short",
    "committee_chooses",
    "nobody_has_room",
    "fund_overdrawn",
]


@dataclass(frozen=True)
class Plan:
    """The `steps`, in order. They cannot be recorded while it is `undecided` whether somebody keeps an award.

    With one fund, a winner `would_not_win` with the values that these steps accept. With many, the funds that they hold
    and would not have won are `in_doubt`.
    """

    steps: tuple[Step, ...]
    no_offer: NoOffer | None = None
    undecided: tuple[str, ...] = ()
    would_not_win: bool = False
    in_doubt: tuple[str, ...] = ()
