"""Try a round under another budget, or with the committee's leanings put back in."""

from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from scholarship_audit.award.scenario import Competitors, Scenario, competitors, scenario
from scholarship_audit.record.access import at_round
from scholarship_audit.record.applicants import table


def what_if(home: Path, round_name: str, *, strength: float = 0, size: Decimal | None = None) -> Scenario:
    """Set another budget or ranking against the round's list as it was drafted or sealed. Nothing is recorded."""
    with at_round(home, round_name) as (_, round_):
        round_.require_people()
        if round_.policy.funds:
            raise round_.refusal("what_if_many_funds")
    found = _competitors(home, round_.name, round_.drafted.hash)
    return scenario(found, round_.policy, round_.allocation, strength, size)


def forget() -> None:
    """Drop the round that is held in memory, as after a purge."""
    _competitors.cache_clear()


@lru_cache(maxsize=1)
def _competitors(home: Path, round_name: str, draft: str) -> Competitors:
    """`draft` only keys the cache: a slider asks many times, and a large round takes seconds to read."""
    with at_round(home, round_name) as (record, round_):
        columns = table(record, round_, "id", "pool", "asked", "score", "status", "advised", "leaning", "groups")
    return competitors(columns, round_.policy, round_.name)
