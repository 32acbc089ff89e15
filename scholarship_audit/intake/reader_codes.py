"""The codes by which readers go in whatever outlives a purge."""

import hashlib
import random
from math import prod

from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.policy.names import level_key

# A digit between two consonants looks like nobody's initials, and like no platform's number for a reader.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_DIGITS = "23456789"
_SPARE = 20


def reader_codes(cohort: Cohort) -> dict[str, str]:
    """Each reader's code, by name. It is drawn from the scores, so that a list of names does not give it away.

    Other scores give other codes, and an old list of names is then no key to a new report.
    """
    names = [name for own in cohort.reviews.values() for name in (*own.names, *own.left_out["name"].unique())]
    keys = sorted(set(map(level_key, names)))
    digest = hashlib.sha256("\n".join(keys).encode())
    for own in cohort.reviews.values():
        for part in (own.file, own.reader, own.total):
            digest.update(part.astype("<f8").tobytes())
    alphabets = [_LETTERS, _DIGITS, _LETTERS]
    while prod(map(len, alphabets)) < _SPARE * len(keys):
        alphabets += [_DIGITS, _LETTERS]
    numbers = random.Random(digest.digest()).sample(range(prod(map(len, alphabets))), len(keys))
    codes = {key: _spelt(number, alphabets) for key, number in zip(keys, numbers, strict=True)}
    return {name: codes[level_key(name)] for name in names}


def _spelt(number: int, alphabets: list[str]) -> str:
    characters = []
    for alphabet in alphabets:
        number, place = divmod(number, len(alphabet))
        characters.append(alphabet[place])
    return "".join(characters)
