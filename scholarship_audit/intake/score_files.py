"""The readers' files: a row per review, and the declared conflicts."""

from scholarship_audit.intake.attached import AttachedTables, named_frame
from scholarship_audit.policy.model import Policy
from scholarship_audit.tables.table import TableSource, read_table

# Read even where the policy names none, so that unfinished reviews cannot be counted unnoticed.
STATUS_HEADINGS = ("status", "state", "review status", "evaluation status", "statut", "état")


def open_score_files(scores: TableSource | None, conflicts: TableSource | None, policy: Policy) -> AttachedTables:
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
    return AttachedTables(scores=None if scores is None else table, conflicts=listed)


def file_column(policy: Policy) -> str:
    """The heading under which these files give an applicant's id."""
    return policy.scores.id or policy.applicants.id or "id"
