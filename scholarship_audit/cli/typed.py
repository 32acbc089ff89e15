"""What the commands on the record share: their options, what is typed into them, and how they print."""

import datetime
import re
import shutil
import textwrap
from typing import Annotated

import typer

from scholarship_audit import clock
from scholarship_audit.errors import refusal

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The applicant's id.")]
RoundOption = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Needed if the id is in several.")]
LatestRound = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Instead of the latest round.")]
NamedRound = Annotated[str, typer.Option("--round", metavar="NAME", help="The round.")]
ByOption = Annotated[str | None, typer.Option("--by", metavar="PERSON", help="Who does it, if not the system's user.")]
LastSealed = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Else the last sealed.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with the round’s personal data.")]
FundOption = Annotated[str | None, typer.Option(metavar="NAME", help="Among many funds: this one, and not all.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask, in a terminal.")]
LargerOption = Annotated[bool, typer.Option("--allow-larger", help="The amount is above the round’s largest award.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="COLUMN=VALUE", help="A corrected value. Repeat it for several.")
]
ReviewOption = Annotated[
    list[str] | None,
    typer.Option("--review", metavar="[CRITERION:]N=TOTAL", help="A review’s corrected total. explain numbers them."),
]
StrikeOption = Annotated[
    list[str] | None, typer.Option("--strike", metavar="[CRITERION:]N", help="A review that must not count.")
]
AddReviewOption = Annotated[
    list[str] | None, typer.Option("--add-review", metavar="[CRITERION:]TOTAL", help="A new reading of the file.")
]


def review_settings(corrected: list[str] | None, struck: list[str] | None, added: list[str] | None) -> dict[str, str]:
    """What --review, --strike and --add-review say, as corrected values."""
    from scholarship_audit.award.reviews import STRUCK, ReviewKey

    found = {}
    given = [(text, text) for text in corrected or ()] + [(text, f"{text}={STRUCK}") for text in struck or ()]
    for text, setting in given:
        if not (parts := re.fullmatch(r"(?:(.*):)? *([0-9]{1,6}) *=([^=]*)", setting)):
            raise refusal("bad_review_option", value=text)
        review = ReviewKey((parts[1] or "").strip(), int(parts[2]))
        if review.name in found:
            raise refusal("review_given_twice", number=review.number)
        found[review.name] = parts[3]
    for number, text in enumerate(added or (), 1):
        column, _, total = text.rpartition(":")
        found[ReviewKey(column.strip(), number, added=True).name] = total
    return found


def settings(typed: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in typed or ():
        column, equals, value = text.partition("=")
        if not (equals and column.strip()):
            raise refusal("bad_setting", value=text)
        if column.strip() in found:
            raise refusal("corrected_twice", column=column.strip())
        found[column.strip()] = value
    return found


def day(typed: str) -> datetime.date:
    if typed.casefold() in ("today", "aujourd'hui", "aujourd’hui"):
        return clock.today()
    try:
        return datetime.date.fromisoformat(typed.strip())
    except ValueError:
        raise refusal("bad_date", value=typed) from None


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() or character in "\u00a0\u202f" else " " for character in text)


def paragraph(text: str, indent: str = "", *, bold: bool = False) -> None:
    """Wrapped to the terminal. A path or a hash stays whole."""
    width = min(100, shutil.get_terminal_size().columns - 1)
    wrapper = textwrap.TextWrapper(width, indent, " " * len(indent), break_long_words=False, break_on_hyphens=False)
    typer.secho(wrapper.fill(printable(text)), bold=bold)


def columns(rows: list[tuple[str, ...]], right: tuple[int, ...] = ()) -> None:
    """A plain table under a bold first row. It costs no import, which a look-up cannot afford."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = (cell.rjust(widths[n]) if n in right else cell.ljust(widths[n]) for n, cell in enumerate(row))
        typer.secho("  " + "   ".join(padded).rstrip(), bold=not number)
