"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Language = Literal["en", "fr"]

DEFAULT_HOME = Path("awards")
HomeOption = Annotated[Path, typer.Option("--home", metavar="DIR", help="The programme's folder.")]
RecordOption = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="The programme's folder, to leave out what its rule decided."),
]
PolicyOption = Annotated[Path, typer.Option("--policy", metavar="FILE", help="The programme's policy.")]
LanguageOption = Annotated[Language | None, typer.Option("--language", help="Instead of the policy's language.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
ScoresOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The readers' scores, a row per review.")]
ConflictsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Declared conflicts: a row per applicant and reader.")
]
FundsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The funds sheet, a row per fund.")]
AwardsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A committee's awards from those funds: a row per applicant and fund."),
]
HistoryConflictsOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Conflicts declared in past years: a file for each of theirs.")
]
HistoryScoresOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="The scores behind past decisions: a file for each of theirs.")
]
HistoryOption = Annotated[
    list[Path] | None, typer.Option("--history", metavar="FILE", help="Past decisions. Repeat it for each file.")
]

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="The applicant's id.")]
RoundOption = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Needed if the id is in several.")]
LatestRound = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Instead of the latest round.")]
EveryRound = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Instead of all rounds.")]
NamedRound = Annotated[str, typer.Option("--round", metavar="NAME", help="The round.")]
ByOption = Annotated[str | None, typer.Option("--by", metavar="PERSON", help="Who does it, if not the system's user.")]
LastSealed = Annotated[str | None, typer.Option("--round", metavar="NAME", help="Else the last sealed.")]
ReasonOption = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept with the round’s personal data.")]
ReceivedOption = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When it came, if not today.")]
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
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, XLSX, XLS or ODS file.")]
