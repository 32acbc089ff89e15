"""The files that may come with the applicants: a row per review, and the declared conflicts."""

from dataclasses import dataclass, replace

from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import nearest
from scholarship_audit.problems import Problem
from scholarship_audit.tables.table import Table, TableSource, read_table

# Read even where the policy names none, so that unfinished reviews cannot be counted unnoticed.
STATUS_HEADINGS = ("status", "state", "review status", "evaluation status", "statut", "état")


@dataclass(frozen=True)
class ScoreFiles:
    """The opened files, any of which may be absent. `early`, a file may still lack reviews."""

    scores: Table | None = None
    conflicts: Table | None = None
    funds: Table | None = None
    choices: Table | None = None
    early: bool = False


def open_score_files(scores: TableSource | None, conflicts: TableSource | None, policy: Policy) -> ScoreFiles:
    """Raises InputError for a file that cannot be opened."""
    settings = policy.scores
    keys = [file_column(policy), settings.reader]
    if scores is not None:
        panels = [merit.within for merit in policy.merit.values() if merit.scored and merit.within]
        status = [settings.status] if settings.status else STATUS_HEADINGS
        needed = [*keys, *policy.rubric]
        wanted = [*needed, *panels, *status, *policy.groups, *filter(None, [policy.applicants.round])]
        table = named_frame(read_table(scores, wanted, settings.sheet, needed, policy.headings), "scores")
    listed = (
        None
        if conflicts is None
        else named_frame(read_table(conflicts, keys, None, keys, policy.headings), "conflicts")
    )
    return ScoreFiles(scores=None if scores is None else table, conflicts=listed)


def file_column(policy: Policy) -> str:
    """The heading under which these files give an applicant's id."""
    return policy.scores.id or policy.applicants.id or "id"


def missing_columns(table: Table, names: list[str]) -> list[Problem]:
    """A problem for each of these columns that a table lacks, or has twice."""
    spare = [heading for place, heading in enumerate(table.header) if heading and place not in table.columns]
    problems = []
    for name in names:
        if not (places := table.places(name)):
            problems.append(Problem("column_missing", table.file, column=name, suggestion=nearest(name, spare)))
        elif len(places) > 1:
            problems.append(Problem("column_twice", table.file, table.header_row, name))
    return problems


def named_frame(table: Table, role: str) -> Table:
    """DataFrames would all go by one name."""
    return replace(table, file=f"{table.file} ({role})") if table.file == "DataFrame" else table
