"""What each column of a funds sheet seems to be. Where two readings are likely there is no guess, and set-up asks."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from statistics import median

from scholarship_audit.intake.fund_cells import ANYONE, TICKS, is_on_scale, read_list
from scholarship_audit.policy.names import answers_in, heading_key, level_key
from scholarship_audit.setup.fund_uses import KEYS, condition_use
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.seen import Seen
from scholarship_audit.setup.vocabulary import speaks_of, usual_meaning, words_in
from scholarship_audit.tables.numbers import NO, YES, is_number, parse_amount

UNSURE = ""
# No award is smaller, and hardly any fund gives more awards.
_LEAST_SUM = 50
# Headings that speak of one of these are about the same thing, whatever their words.
_MEASURES = ("average", "income", "age")
_VERDICTS = ("decision", "status", "advice")


def holds_funds(sheet: SeenSheet) -> bool:
    return {"name"} < set(_keys(sheet).values())


def guess_uses(sheet: SeenSheet, applicants: Mapping[str, tuple[Seen, set[str]]]) -> dict[str, str]:
    """The use of each heading, or UNSURE. `applicants` has each column that a fund could ask about, and its answers."""
    keys = _keys(sheet)
    uses = {}
    for heading in sheet.headings:
        cells = _conditions_in(sheet, heading)
        same = next((name for name in applicants if heading_key(name) == heading_key(heading)), None)
        if heading in keys:
            uses[heading] = keys[heading]
        elif speaks_of(heading, "no_requirement"):
            uses[heading] = UNSURE if cells else "unused"
        elif speaks_of(heading, "office_note") and not same:
            uses[heading] = "unused"
        elif asked := same or _asked_about(heading, cells, applicants):
            uses[heading] = condition_use(_way(heading, applicants[asked][0]), asked)
        else:
            uses[heading] = UNSURE if cells else "unused"
    return uses


def guess_chosen(sheet: SeenSheet, ids: Collection[str], funds: Collection[str]) -> dict[str, str]:
    """The headings of a committee's awards, by their keys under `chosen`. The `ids` and the `funds` are keys too."""

    def best(fits: Callable[[str], bool], headings: Collection[str]) -> str | None:
        shares = {heading: _share(_filled(sheet, heading), fits) for heading in headings}
        return max((heading for heading in shares if shares[heading] > 0.5), key=shares.__getitem__, default=None)

    headings = sheet.headings
    sums = [one for one in headings if speaks_of(one, "sum") and not speaks_of(one, "not_given")]
    decisions = [one for one in headings if one not in sums and any(speaks_of(one, topic) for topic in _VERDICTS)]
    found = {
        "id": best(ids.__contains__, headings),
        "fund": best(funds.__contains__, headings),
        "amount": best(is_number, sums),
        "decision": best(lambda text: not is_number(text) and bool(usual_meaning(text)), [*decisions, *headings])
        or next(iter(decisions), None),
    }
    return {key: heading for key, heading in found.items() if heading}


def answers_under(sheet: SeenSheet, heading: str) -> set[str]:
    """The keys of a column's cells, and of each answer in them."""
    cells = set(_filled(sheet, heading))
    return cells | {answer for cell in cells for answer in answers_in(cell)}


def has_bare_numbers(sheet: SeenSheet, heading: str) -> bool:
    return any(map(is_number, _conditions_in(sheet, heading)))


def _keys(sheet: SeenSheet) -> dict[str, str]:
    """A key goes to the only heading that suits it."""
    suited: dict[str, list[str]] = {key: [] for key in KEYS}
    for heading in sheet.headings:
        if key := _key_for(heading, _filled(sheet, heading)):
            suited[key].append(heading)
    suited["name"] = _names(sheet)[:1]
    return {headings[0]: key for key, headings in suited.items() if len(headings) == 1}


def _names(sheet: SeenSheet) -> list[str]:
    """The columns of words that tell the rows apart, those first whose heading says that they name a fund."""
    found = {}
    for heading in sheet.headings:
        cells = _filled(sheet, heading)
        is_worded = _share(cells, lambda text: bool(re.search(r"[^\W\d]{3}", text))) > 0.5
        if is_worded and len(set(cells)) >= 0.6 * len(sheet.table):
            is_other = speaks_of(heading, "office_note") or speaks_of(heading, "id")
            found[heading] = speaks_of(heading, "fund") + speaks_of(heading, "fund_name") - 2 * is_other
    return sorted(found, key=found.__getitem__, reverse=True)


def _key_for(heading: str, cells: list[str]) -> str | None:
    figures = list(_figures(cells))
    if 2 * len(figures) <= len(cells):
        return next((key for key in ("basis", "rule") if speaks_of(heading, key)), None)
    if any(speaks_of(heading, topic) for topic in ("not_given", "office_note", *_MEASURES)):
        return None
    if median(figures) < _LEAST_SUM:
        return "awards" if speaks_of(heading, "how_many") and not speaks_of(heading, "duration") else None
    if speaks_of(heading, "each"):
        return "amount"
    if speaks_of(heading, "whole_fund"):
        return "money"
    # A "fund amount" may be one award or all of them.
    return "amount" if speaks_of(heading, "sum") and not {"fund", "fonds"} & set(words_in(heading)) else None


def _asked_about(heading: str, cells: list[str], applicants: Mapping[str, tuple[Seen, set[str]]]) -> str | None:
    """The one column that fits best, by its answers and then by its name."""
    fits = {}
    for name, (seen, answers) in applicants.items():
        likeness = _likeness(heading, name)
        if seen.kind == "number":
            fits[name] = likeness * _limits_fit(cells, seen)
        elif set(cells) <= {*YES, *NO, *TICKS}:
            fits[name] = likeness * bool(answers & YES or not cells)
        else:
            values = {level_key(value) for cell in cells for value in read_list(cell, answers)}
            fits[name] = 1 + likeness if _share(values, answers.__contains__) >= 0.5 else 0
    best = [name for name, fit in fits.items() if fit and fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _likeness(heading: str, name: str) -> float:
    """The share of their telling words that two headings have in common; none unless that is half."""

    def stems(text: str) -> set[str]:
        telling = (word for word in words_in(text) if len(word) > 2 and not speaks_of(word, "qualifier"))
        return {
            next((topic for topic in _MEASURES if speaks_of(word, topic)), word[:5].rstrip("s")) for word in telling
        }

    one = stems(heading)
    other = stems(name)
    shared = one & other
    share = len(shared) / max(1, len(one | other))
    return share if share >= 0.5 or shared & set(_MEASURES) else 0


def _limits_fit(cells: list[str], seen: Seen) -> bool:
    limits = list(_figures(figure for cell in cells for figure in re.findall(r"\d+(?:[., ]\d+)*", cell)))
    if not limits or not seen.usual or any("k" in cell for cell in cells):
        return bool(limits) or not cells
    return is_on_scale(median(limits), *map(float, seen.usual))


def _way(heading: str, seen: Seen) -> str:
    ways = [way for way in ("at_least", "at_most") if speaks_of(heading, way)]
    return ways[0] if len(ways) == 1 and seen.kind == "number" else "conditions"


def _filled(sheet: SeenSheet, heading: str) -> list[str]:
    return list(filter(None, sheet.keys(heading)))


def _conditions_in(sheet: SeenSheet, heading: str) -> list[str]:
    return [cell for cell in _filled(sheet, heading) if cell not in ANYONE]


def _figures(cells: Iterable[str]) -> Iterator[float]:
    for cell in cells:
        with suppress(ValueError):
            yield float(parse_amount(cell))


def _share(cells: Collection[str], fits: Callable[[str], bool]) -> float:
    return sum(map(fits, cells)) / max(1, len(cells))
