"""Matching names as people type them."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

NOT_STATED = "(not stated)"
OTHER_LEVELS = "(other)"


_SAME = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’‘ʼ", "'") | {"œ": "oe", "æ": "ae"})
# Microsoft Forms writes a semicolon between ticked boxes, Qualtrics a comma, and Google Forms a comma and a space.
_BETWEEN_BOXES = [re.compile(between) for between in (r"[;|]", r"(?<!\d),(?! )|,(?![\d ])", ", ")]
# "None", "N/A", "Undeclared" and "Unsure" are left out: each is a real answer to some question.
_NOT_STATED = re.compile(
    r"(?:i |i'd |i would |would )?(?:prefer(?:s|red)?|rather|choose|chose) (?:not(?: to)?|to not)"
    r"(?: (?:say|answer|respond|reply|disclose|state|specify|share|(?:self[- ])?identify)\b.*)?"
    r"|(?:i )?(?:do not|don't|did not) (?:wish|want) to (?:say|answer|respond|disclose|state|(?:self[- ])?identify)\b.*"
    r"|(?:i )?(?:declined?|refused?)(?: to (?:say|answer|respond|disclose|state|specify|(?:self[- ])?identify))?"
    r"|not[- ](?:stated|specified|disclosed|reported|provided|given|known|answered|recorded|available|collected)"
    r"|(?:(?:race|(?:race/|race and )?ethnicity|gender|sex) )?unknown|unspecified|undisclosed|unreported|unstated"
    r"|no (?:answer|response|reply|data)|missing|(?:i )?(?:don't|do not) know|\?+"
    r"|(?:je )?(?:prefere(?:rais)? ne pas|ne (?:souhaite|veux|veut|desire) pas) (?:le |l'|me |se |m'|s'|y )?"
    r"(?:repondre|dire|preciser|divulguer|indiquer|declarer|prononcer|identifier)\b.*"
    r"|non[- ](?:declare|precise|specifie|renseigne|indique|divulgue|communique|disponible|connu|repondu)e?"
    r"|inconnue?|(?:sans|aucune|pas de) reponse|refus(?:e? de repondre)?|(?:je )?ne sai[st] pas|ne se prononce pas"
    r"|nsp|n\. ?d"
)


def fold(name: str) -> str:
    """A key that ignores case, accents, stray spaces and the kind of dash or apostrophe."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name).casefold().translate(_SAME)
        name = "".join(c for c in letters if not "\u0300" <= c <= "\u036f" and unicodedata.category(c) != "Cf")
    return " ".join(name.lower().split()).replace(" -", "-").replace("- ", "-")


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that was probably meant, if any is close."""
    by_key = {fold(candidate): candidate for candidate in candidates}
    close = difflib.get_close_matches(fold(name), by_key, n=1, cutoff=0.7)
    return by_key[close[0]] if close else None


def heading_key(name: str) -> str:
    """A looser key for a column's name, under which "Cote R", "cote_r" and "CoteR" are one."""
    return re.sub(r"[\s_.:*-]", "", fold(name)) or fold(name)


def without_point(text: str) -> str:
    """Programs write the code 3 as "3.0" once its column has a blank."""
    whole, _, fraction = text.partition(".")
    return whole if fraction in ("0", "00") and whole.isdigit() else text


def level_key(text: str) -> str:
    """The key under which two cells are the same group, level or decision."""
    return without_point(fold(text))


def has_separator(text: str) -> bool:
    """Whether a cell could hold several ticked boxes."""
    return ";" in text or "," in text or "|" in text


def answers_in(text: str) -> list[str]:
    """The keys of a cell's ticked boxes, sorted. Only its surest separator counts, and never a slash."""
    key = level_key(text)
    bare = key.strip(";| ")
    parts = next((between.split(bare) for between in _BETWEEN_BOXES if between.search(bare)), [bare])
    return sorted(filter(None, map(level_key, parts))) or [key]


def answers_key(text: str) -> str:
    """A looser key than `level_key`, under which "White;Hispanic" and "Hispanic, White" are one."""
    return ";".join(answers_in(text)) if has_separator(text) else level_key(text)


def key_among(levels: Iterable[str]) -> Callable[[str], str]:
    """A key to find these levels by in another year: `answers_key`, except for two orders that they keep apart."""
    orders = Counter(map(answers_key, set(map(level_key, levels))))

    def key(text: str) -> str:
        loose = answers_key(text)
        return level_key(text) if orders[loose] > 1 else loose

    return key


def ticked_in(text: str, listed: Iterable[str]) -> list[str]:
    """The keys of a cell's answers, where a listed value that has commas of its own is one answer."""
    answers = Counter(answers_in(text))
    whole = []
    for value in sorted(listed, key=lambda value: (-value.count(","), value)):
        pieces = Counter(answers_in(value))
        if "," in value and pieces <= answers:
            answers -= pieces
            whole.append(level_key(value))
    return [*whole, *answers]


class Listed:
    """Values that a policy lists, which a cell may hold with its ticked boxes in another order."""

    def __init__(self, values: Iterable[str]) -> None:
        last_first = list(values)[::-1]
        self._as_written = {level_key(value): value for value in last_first}
        self._in_any_order = {answers_key(value): value for value in last_first}

    def find(self, text: str) -> str | None:
        """The value that a cell holds. If it is listed in two orders, each stays itself."""
        if not self._as_written:
            return None
        return self._as_written.get(level_key(text), self._in_any_order.get(answers_key(text)))


def is_not_stated(text: str) -> bool:
    """Whether a cell gives no group: it is blank, or says "Prefer not to say", "Inconnu" or the like."""
    key = re.sub(r"\(e\)|[·.-]e\b", "", fold(text)).replace("n/d", "n.d")
    parts = [part.strip(" .()[]") for part in re.split(r"(?<!race)/|[;,]| or | ou ", key) if part.strip()]
    return all(map(_NOT_STATED.fullmatch, parts))


def misspells(text: str, value: str) -> bool:
    """Whether a text is a word or a name but for a slip of the keyboard. Codes that differ by a character are not."""
    one = fold(text)
    other = fold(value)
    if one == other or min(len(one), len(other)) < 4 or re.findall(r"\d", one) != re.findall(r"\d", other):
        return False
    return abs(len(one) - len(other)) < 2 and difflib.SequenceMatcher(None, one, other).ratio() >= 0.8


def reference_among(sizes: Mapping[str, int]) -> str:
    """The group to compare the others with: the first, which is the policy's; or the largest, if that has nobody."""
    first = next(iter(sizes))
    if sizes[first]:
        return first
    return max(sizes, key=lambda group: (sizes[group] > 0, group != NOT_STATED, sizes[group]))
