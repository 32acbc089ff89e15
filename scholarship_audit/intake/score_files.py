"""The readers' files: a row per review, and the declared conflicts."""

from dataclasses import replace

from scholarship_audit.intake.attached import AttachedTables, named_frame
from scholarship_audit.policy.model import Policy
from scholarship_audit.tables.table import TableSource, read_table

# Read even where the policy names none, so that unfinished reviews cannot be counted unnoticed.
STATUS_HEADINGS = ("status", "state", "review status", "evaluation status", "statut", "état")


def open_score_files(scores: TableSource | None, conflicts: TableSource | None, policy: Policy) -> AttachedTables:
    """Raises InputError for a file that cannot be opened."""
    settings = policy.scores
    keys = key_columns(policy)
    # Ids may recur from year to year.
    year = [policy.applicants.round] if policy.applicants.round else []
    files = AttachedTables()
    if scores is not None:
        panels = [merit.within for merit in policy.merit.values() if merit.scored and merit.within]
        status = [settings.status] if settings.status else STATUS_HEADINGS
        needed = [*keys, *policy.rubric]
        wanted = [*needed, *panels, *status, *policy.groups, *year]
        table = read_table(scores, wanted, settings.sheet, needed, policy.headings)
        files = replace(files, scores=named_frame(table, "scores"))
    if conflicts is not None:
        table = read_table(conflicts, [*keys, *year], None, keys, policy.headings)
        files = replace(files, conflicts=named_frame(table, "conflicts"))
    return files


def key_columns(policy: Policy) -> list[str]:
    """The headings under which these files give the applicant and the reader."""
    return [file_column(policy), policy.scores.reader]


def file_column(policy: Policy) -> str:
    """The heading under which these files give an applicant's id."""
    return policy.scores.id or policy.applicants.id or "id"
