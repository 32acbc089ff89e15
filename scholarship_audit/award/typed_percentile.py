"""A corrected percentile. It must say what it is, since a rank of 2 read as a percentile would come nearly last."""

import re
from decimal import ROUND_HALF_UP, Decimal

from scholarship_audit.policy.model import Merit
from scholarship_audit.policy.rule import FOUR_DECIMALS

_PERCENT = re.compile(r"(\d{1,9}(?:[.,]\d+)?) ?%")
_PLACE = re.compile(r"(\d{1,9}(?:[.,]5)?) (?:of|out of|sur|de) (\d{1,9})", re.IGNORECASE)


def read_percentile(text: str, merit: Merit) -> Decimal | None:
    """From "79.2%", or from a place such as "3 of 12", where 1 is the best. None for anything else."""
    if found := _PERCENT.fullmatch(text):
        return Decimal(found[1].replace(",", "."))
    if not (found := _PLACE.fullmatch(text)):
        return None
    place = Decimal(found[1].replace(",", "."))
    ranked = int(found[2])
    if not 1 <= place <= ranked:
        return None
    from_top = 100 * (place - Decimal("0.5")) / ranked
    percentile = from_top if merit.better == "lower" else 100 - from_top
    return percentile.quantize(FOUR_DECIMALS, ROUND_HALF_UP)
