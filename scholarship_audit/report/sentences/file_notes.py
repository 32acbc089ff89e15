"""What is worth a look in a file, though it stops nothing: likely doubles, stray values, converted scales."""

from collections.abc import Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.results.audit import Placeholder
from scholarship_audit.results.inputs import Conversion, Double, Doubles, Stray
from scholarship_audit.results.preview import ReviewsRead
from scholarship_audit.wording.words import Words, message

_STRAYS_SHOWN = 20
_DOUBLES = {
    "both": message("Rows {rows:list} have the same name and e-mail address."),
    "email": message("Rows {rows:list} have the same e-mail address."),
    "name": message("Rows {rows:list} have the same name."),
}
_DOUBLES_ON_SHEETS = {
    "both": message("The same name and e-mail address are in {places:list}."),
    "email": message("The same e-mail address is in {places:list}."),
    "name": message("The same name is in {places:list}."),
}
_LEFT_OUT = {
    "unfinished": message("unfinished reviews ({n:count})"),
    "recused": message("recusals ({n:count})"),
    "conflicted": message("reviews by a reader with a conflict ({n:count})"),
    "unread": message("zeros for a file that was not read ({n:count})"),
}


def double_notes(doubles: Doubles | None, words: Words, most: int | None = None) -> list[str]:
    """What to do about likely doubles, then a sentence for each of the first."""
    if not doubles or not doubles.count:
        return []
    shown = doubles.first[:most]
    notes = [
        words.say("Check that nobody applied twice. If somebody did, delete one of their rows or mark it as withdrawn.")
    ]
    notes += [_double_note(one, words) for one in shown]
    return notes + _others(doubles.count - len(shown), words)


def _double_note(double: Double, words: Words) -> str:
    if not double.sheets:
        return words.say(_DOUBLES[double.shared], rows=list(map(str, double.rows)))
    places = [
        words.say("row {row} of sheet “{sheet}”", row=row, sheet=sheet)
        for row, sheet in zip(double.rows, double.sheets, strict=True)
    ]
    return words.say(_DOUBLES_ON_SHEETS[double.shared], places=places)


def review_notes(read: Sequence[ReviewsRead], labels: Labels) -> list[str]:
    """How many reviews each criterion has, by how many readers, and what was left out."""
    words = labels.words
    notes = []
    for one in read:
        note = words.say(
            "“{criterion}”: {reviews} of {files}, by {readers}.",
            criterion=labels.column(one.criterion),
            reviews=words.count("{n:count} review", "{n:count} reviews", one.reviews),
            files=words.count("{n:count} file", "{n:count} files", one.files),
            readers=words.count("{n:count} reader", "{n:count} readers", one.readers),
        )
        if one.fewest < one.most:
            note += " " + words.say("A file has {low:count} to {high:count}.", low=one.fewest, high=one.most)
        if reasons := [words.say(_LEFT_OUT[why], n=n) for why, n in one.left_out.items()]:
            note += " " + words.say("Left out: {reasons:list}.", reasons=reasons)
        notes.append(note)
    return notes


def placeholder_notes(placeholders: Sequence[Placeholder], labels: Labels) -> list[str]:
    """A sentence for each number that the audit took for a blank."""
    return [
        labels.words.say(
            "In “{column}”, {n:count} applicants have {value:exact}. That may stand for a missing value, and was "
            "treated as blank.",
            column=labels.column(one.column),
            n=one.n,
            value=one.value,
        )
        for one in placeholders
    ]


def stray_notes(strays: Sequence[Stray], words: Words) -> list[str]:
    """What becomes of a history's stray values, then a line for each of the first."""
    if not strays:
        return []
    notes = [
        words.count(
            "{n:count} past value stands apart from the rest of its column, and will be read as missing. Correct it; "
            "or, if it is right, give the column a range that admits it.",
            "{n:count} past values stand apart from the rest of their column, and will be read as missing. Correct "
            "them; or, if they are right, give the column a range that admits them.",
            len(strays),
        )
    ]
    notes += [
        words.say(
            "{file}, row {row}, column “{column}”: {value:exact}",
            file=one.file,
            row=one.row,
            column=one.column,
            value=one.value,
        )
        for one in strays[:_STRAYS_SHOWN]
    ]
    return notes + _others(len(strays) - _STRAYS_SHOWN, words)


def conversion_notes(conversions: Sequence[Conversion], labels: Labels) -> list[str]:
    """A sentence for each column and earlier scale, which names the years that were taken to be on it."""
    alike: dict[object, list[Conversion]] = {}
    for one in conversions:
        alike.setdefault((one.column, one.earlier), []).append(one)
    return [_conversion_note(years, labels) for years in alike.values()]


def _conversion_note(years: Sequence[Conversion], labels: Labels) -> str:
    first = years[0]
    names = {labels.group("", year.round) if year.round else year.file for year in years}
    return labels.words.say(
        "For {years:list}, “{column}” was taken to run from {low:exact} to {high:exact}, and was converted in "
        "proportion to today’s {new_low:exact} to {new_high:exact}.",
        years=sorted(names),
        column=labels.column(first.column),
        low=first.earlier[0],
        high=first.earlier[1],
        new_low=first.today[0],
        new_high=first.today[1],
    )


def _others(n: int, words: Words) -> list[str]:
    return [words.count("There is {n:count} more case.", "There are {n:count} more cases.", n)] if n > 0 else []
