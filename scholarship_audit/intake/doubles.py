"""Applications under different ids that may be one person's, to judge by their names and e-mail addresses."""

import re
from collections import defaultdict
from functools import cache

import pandas as pd

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.names import fold
from scholarship_audit.results.inputs import Double, Doubles, Shared
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.limits import PROBLEMS_OF_A_KIND
from scholarship_audit.tables.numbers import means_blank

# More applicants than this share a common name, or their school's address.
_MOST_ALIKE = 5
_BETWEEN_WORDS = re.compile(r"[\s,.‐‑–-]+")


def likely_doubles(cohort: Cohort, awarded: Flags | None = None) -> Doubles:
    """Among those in the competition. Those who would be `awarded` twice come first, then the likeliest."""
    facts = cohort.facts
    keys = {"name": _name_keys, "email": _email_keys}
    alike = {by: _alike(key(facts[by].tolist()), cohort.active) if by in facts else set() for by, key in keys.items()}
    found: dict[tuple[int, ...], Shared] = dict.fromkeys(alike["name"] & alike["email"], "both")
    people = facts["person"].tolist() if "person" in facts else None
    singly: tuple[Shared, ...] = ("email", "name")
    for shared in singly:
        for members in alike[shared]:
            told_apart = people is not None and all(people[member] for member in members)
            if len(members) <= _MOST_ALIKE and not told_apart:
                found.setdefault(members, shared)
    rows = facts["row"].to_numpy()

    def urgency(members: tuple[int, ...]) -> tuple[bool, Shared, int]:
        wins_twice = awarded is not None and awarded[list(members)].sum() > 1
        return not wins_twice, found[members], rows[list(members)].min()

    first = sorted(found, key=urgency)[:PROBLEMS_OF_A_KIND]
    return Doubles(count=len(found), first=tuple(_double(facts.iloc[list(one)], found[one]) for one in first))


def _double(facts: pd.DataFrame, shared: Shared) -> Double:
    if "sheet" not in facts:
        return Double(rows=tuple(sorted(facts["row"].tolist())), shared=shared)
    facts = facts.sort_values(["sheet", "row"])
    return Double(rows=tuple(facts["row"].tolist()), shared=shared, sheets=tuple(facts["sheet"]))


def _name_keys(names: list[str]) -> list[str]:
    """The same for "Roy, Marie-Ève" and "marie eve ROY"."""
    word = cache(fold)
    return [" ".join(sorted(map(word, _BETWEEN_WORDS.split(name)))).strip() for name in names]


def _email_keys(addresses: list[str]) -> list[str]:
    return [address.lower() if "@" in address else "" for address in addresses]


def _alike(keys: list[str], active: Flags) -> set[tuple[int, ...]]:
    """The places of the active applicants who share a key."""
    given = pd.Series(keys, dtype=object)[active]
    members = defaultdict(list)
    for place in given.index[given.duplicated(keep=False)].tolist():
        members[keys[place]].append(place)
    return {tuple(places) for key, places in members.items() if not means_blank(key)}
