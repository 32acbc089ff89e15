"""Funds that choose in turn, on arrays: the quick form of the allocator, for rounds that are only imagined."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from scholarship_audit.stats.arrays import Codes, Flags, Floats

# A fund first looks at so many of the ranking for each of its places, and then at four times as many, and so on.
_FIRST_LOOK = 64
# Sums of money are floats here, and one that is on the cap must not pass it by rounding.
SLACK = 1e-6


@dataclass(frozen=True, kw_only=True)
class Turn:
    """A fund with so many `places` of one `amount`. It takes the first of its `ranking` who are `eligible`."""

    ranking: Codes
    eligible: Flags
    places: int
    amount: float


def take_turns(turns: Iterable[Turn], room: Floats, most_awards: float, copies: int = 1) -> Iterator[Codes]:
    """Each fund's winners, best first. `room` is the money that each person may still receive.

    With several `copies` of each person, a ranking holds copies, and the copy c is of the person c // copies.
    """
    room = np.repeat(room, copies)
    held = np.zeros(len(room), dtype=np.intp)
    for turn in turns:
        chosen = turn.ranking[:0]
        start = 0
        while len(chosen) < turn.places and start < len(turn.ranking):
            stop = 4 * start + _FIRST_LOOK * turn.places
            line = turn.ranking[start:stop]
            line = line[turn.eligible[line // copies]]
            has_room = (held[line] < most_awards) & (room[line] + SLACK >= turn.amount)
            chosen = np.concatenate([chosen, line[has_room]])[: turn.places]
            start = stop
        room[chosen] -= turn.amount
        held[chosen] += 1
        yield chosen
