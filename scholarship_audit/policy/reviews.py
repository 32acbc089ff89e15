"""Readers' scores under a policy: how they are averaged, and what of the readers a stored policy may show."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from scholarship_audit.policy.model import Merit, Policy
from scholarship_audit.policy.names import fold
from scholarship_audit.policy.rule import FOUR_DECIMALS

# A review's total is kept to so many decimals, which makes a sum of totals exact.
TOTAL_DECIMALS = 8
_NUMBERING = re.compile(r"\d+|\b[a-z]\b|(?<=_)[a-z]$|\b(?:first|second|third|fourth|premier|deuxieme|troisieme)\b")


def mean_score(summed: Decimal, reviews: int) -> Decimal:
    """A file's score from the sum of its reviews: four decimals, with halves going up."""
    return (summed / reviews).quantize(FOUR_DECIMALS, ROUND_HALF_UP)


def fewest_reviews(policy: Policy, merit: Merit) -> int:
    """How many reviews a file needs. A criterion with a column per reader cannot have more than it has columns."""
    return min(policy.scores.fewest, len(merit.readers)) if merit.readers else policy.scores.fewest


def are_numbered(headings: Sequence[str]) -> bool:
    """Whether headings are such as "Reader 1" and "Reader 2", which name nobody and may not be one person each."""
    keys = [fold(heading) for heading in headings]
    return all(map(_NUMBERING.search, keys)) and len({_NUMBERING.sub("", key) for key in keys}) == 1


def without_reader_names(policy: Policy) -> Policy:
    """The policy as results hold it. They outlive a purge, so a column that a reader's name heads is renamed."""
    named = [merit.readers for merit in policy.merit.values() if not are_numbered(merit.readers)]
    names = dict.fromkeys(name for readers in named for name in readers)
    if not names:
        return policy
    stand_ins = {name: f"Reader ({number})" for number, name in enumerate(names, 1)}
    settings = policy.to_dict()
    for merit in settings["merit"].values():
        if "readers" in merit:
            merit["readers"] = [stand_ins.get(name, name) for name in merit["readers"]]
    if policy.headings:
        settings["headings"] = {name: others for name, others in settings["headings"].items() if name not in names}
    if policy.file.lacking:
        settings["file"]["lacking"] = [stand_ins.get(name, name) for name in policy.file.lacking]
    return Policy.model_validate(settings)
