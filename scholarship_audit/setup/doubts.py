"""What is worth a second look in a policy and its file, though it stops nothing."""

from collections.abc import Iterator, Sequence

from scholarship_audit.intake.summary import ColumnSummary
from scholarship_audit.policy.model import Policy
from scholarship_audit.policy.names import is_not_stated
from scholarship_audit.setup.brackets import in_order, order_of
from scholarship_audit.setup.guess import SeenSheet
from scholarship_audit.setup.panels import panel_of
from scholarship_audit.setup.review_guess import totals_among
from scholarship_audit.setup.roles import named_columns
from scholarship_audit.setup.settings import settings_of
from scholarship_audit.setup.undeclared import returning_column, year_column
from scholarship_audit.setup.vocabulary import near_twins, speaks_of
from scholarship_audit.tables.table import Table
from scholarship_audit.wording.words import Words


def twin_notes(columns: Sequence[ColumnSummary], policy: Policy, words: Words) -> Iterator[str]:
    for column in columns:
        if (levels := column.levels) and column.column in policy.groups and not policy.groups[column.column].members:
            commonest = sorted(levels, key=levels.__getitem__, reverse=True)
            for value, other in near_twins([level for level in commonest if not is_not_stated(level)]):
                yield words.say(
                    "“{value}” and “{other}” are two groups in “{column}”. If they are one, correct the file or gather "
                    "them with members.",
                    value=value,
                    other=other,
                    column=column.column,
                )


def favouring_the_rich(policy: Policy) -> Iterator[str]:
    """The criteria that seem to be incomes, and give more points for more."""
    for name, merit in policy.merit.items():
        points = policy.level_points(name) if merit.is_category else {}
        rises = order_of(points, in_order(list(points))) == "higher" if merit.is_category else True
        if speaks_of(name, "income") and rises and merit.better != "lower":
            yield name


def history_notes(sheets: Sequence[SeenSheet], policy: Policy, words: Words) -> Iterator[str]:
    if not policy.applicants.round and (name := year_column(sheets, named_columns(settings_of(policy)))):
        yield words.say(
            "“{column}” looks like the year of each decision. If so, name it as round under [applicants], or the audit "
            "may find a gap where there is none.",
            column=name,
        )
    if not policy.applicants.person and (name := returning_column(sheets)):
        yield words.say(
            "Some values of “{column}” come back. If those are people who applied again, name it as person under "
            "[applicants].",
            column=name,
        )


def rank_notes(sheet: SeenSheet, names: Sequence[str], words: Words) -> Iterator[str]:
    """For those of these criteria that look like ranks within panels."""
    for name in names:
        if panel := panel_of(sheet, name):
            yield words.say(
                "“{column}” looks like ranks within each “{panel}”. Taken as they stand, they favour the small panels. "
                'If they are ranks, write within = "{panel}" in its section, in place of better.',
                column=name,
                panel=panel,
            )


def counted_twice(sheet: SeenSheet, policy: Policy, words: Words) -> Iterator[str]:
    """For each total of a scores file that counts beside its own marks."""
    counted = [column.name for name in policy.rubric if (column := sheet.under(name, *policy.headings.get(name, ())))]
    for name in totals_among(sheet, counted):
        yield words.say("“{column}” looks like a total of other marks, which then count twice.", column=name)


def unread_conditions(funds: Table | None, words: Words) -> Iterator[str]:
    """The columns of a funds sheet that are not read, other than plain notes. A donor's condition may be in one."""
    unread = [heading for heading in funds.unread if not speaks_of(heading, "office_note")] if funds else []
    if unread:
        yield words.say(
            "Not read in the funds sheet: {names:list}. Any condition written there is not applied.",
            names=[words.say("“{text}”", text=heading) for heading in unread],
        )
