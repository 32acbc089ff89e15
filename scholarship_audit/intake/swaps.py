"""Two files that were given in each other's place."""

from itertools import combinations

from scholarship_audit.errors import refusal
from scholarship_audit.intake.attached import AttachedTables
from scholarship_audit.intake.fields import FileKind, sought_in
from scholarship_audit.intake.fund_choices import needed_headings
from scholarship_audit.intake.score_files import key_columns
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import heading_key
from scholarship_audit.tables.table import Table


def refuse_swaps(people: Table | None, kind: FileKind, files: AttachedTables, policy: Policy) -> None:
    """Raises InputError where two files each have the columns that the other needs, and one lacks its own."""
    keys = key_columns(policy)
    needs = {kind: [*sought_in(policy, kind).needed], "scores": [*keys, *policy.rubric], "conflicts": keys}
    if policy.funds:
        needs |= {"funds": policy.funds.headings, "awards": needed_headings(policy, policy.funds)}

    def has(table: Table, names: list[str]) -> bool:
        headings = set(map(heading_key, table.header))
        return all(headings.intersection(map(heading_key, (name, *policy.headings.get(name, ())))) for name in names)

    tables = [(kind, people), *files.tables.items()]
    given = [(table, needs[role]) for role, table in tables if table is not None and role in needs]
    for (one, own), (other, theirs) in combinations(given, 2):
        if has(one, theirs) and has(other, own) and not (has(one, own) and has(other, theirs)):
            raise refusal("files_swapped", file=one.file, other=other.file)
