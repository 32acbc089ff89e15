"""The workbooks of a round's awards, and of the past refusals to read again."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from scholarship_audit.award.funded import Funded
from scholarship_audit.award.scores import score_criterion
from scholarship_audit.findings.affected import stopped_despite_merit
from scholarship_audit.intake.cohort import Cohort
from scholarship_audit.monitoring.to_verify import files_to_verify
from scholarship_audit.policy.labels import Labels
from scholarship_audit.policy.rule import Rule
from scholarship_audit.report.sentences import verify_words
from scholarship_audit.report.sentences.fund_round_words import alternates_order, score_heading
from scholarship_audit.report.sentences.summary import summarise
from scholarship_audit.report.workbooks.fund_round import fund_sheets
from scholarship_audit.report.workbooks.funds import amount_heading, contacts_in, identities
from scholarship_audit.report.workbooks.second_reading import FACTS, list_workbook
from scholarship_audit.report.workbooks.workbook import MONEY, MOST_ROWS, Cell, Sheet, SheetColumn, cells_of, workbook
from scholarship_audit.results.checks import drift_acts
from scholarship_audit.results.document import RoundDocument
from scholarship_audit.wording.words import message

_SET_APART = ("ineligible", "withdrawn")
_STATUSES = {
    "awarded": message("Awarded"),
    "alternate": message("Alternate"),
    "refused": message("No award"),
    "ineligible": message("Ineligible"),
    "withdrawn": message("Withdrawn"),
}


def awards_workbook(
    results: RoundDocument, applicants: Cohort, ranked: pd.DataFrame, labels: Labels, funded: Funded | None = None
) -> bytes:
    """awards.xlsx. `ranked` is the decisions in order of pool and rank, indexed by row of `applicants`."""
    say = labels.words.say
    status = ranked["status"]
    rule = results.allocation.rule
    title = f"{labels.programme} · {results.round}"

    def sheet(name: str, rows: pd.DataFrame, note: str, *, with_status: bool = False) -> Sheet:
        return Sheet(name, [*_fields(rows, applicants, rule, labels, with_status)], title, note)

    refused = ranked[status == "refused"]
    note = say("Confidential.")
    if len(refused) > MOST_ROWS:
        note = say("The first {n:count} only. awards.csv has them all.", n=MOST_ROWS)
    as_sealed = say("Confidential. Final only once the round is sealed.") + "\n"
    as_sealed += say("This is the list as sealed, without later declines or appeals. Pay from today’s list instead.")
    if funded and results.allocation.funds:
        sheets = fund_sheets(funded, results.allocation.funds, applicants, labels, title, as_sealed)
    else:
        order = alternates_order(labels, say("In the order in which an award is offered."))
        sheets = [
            sheet(say("Awards"), ranked[status == "awarded"], as_sealed),
            sheet(say("Alternates"), ranked[status == "alternate"], order),
        ]
    if drift_acts(results.monitoring):
        sheets.append(_to_verify(results, applicants, status.sort_index(), labels, title))
    sheets.append(sheet(say("Not awarded"), refused[:MOST_ROWS], note))
    if len(apart := ranked[status.isin(_SET_APART)]):
        sheets.append(sheet(say("Set apart"), apart, say("Ineligible or withdrawn."), with_status=True))
    to_reread = ranked["advised"] != ranked["awarded"]
    if labels.policy.stages:
        awarded = ranked["awarded"].sort_index().to_numpy(dtype=bool)
        to_reread |= stopped_despite_merit(applicants, awarded, rule, labels.policy)[ranked.index]
    if labels.policy.decided_by == "committee" or to_reread.any():
        note = say("The rule would have decided these files the other way. That does not make a decision wrong.")
        sheets.append(sheet(say("Second reading"), ranked[to_reread], note, with_status=True))
    return workbook([*sheets, *_summary_sheets(results, labels, title)])


def _to_verify(
    results: RoundDocument, applicants: Cohort, status: "pd.Series[str]", labels: Labels, title: str
) -> Sheet:
    say = labels.words.say
    found = files_to_verify(results.monitoring, status, applicants.values, applicants.groups, labels.policy)
    note = verify_words.introduction(results.monitoring, len(found), labels)
    if len(found) > MOST_ROWS:
        note[-1] += " " + say("Only the first {n:count} are shown.", n=MOST_ROWS)
        found = found[:MOST_ROWS]
    people = applicants.facts.iloc[found["row"]]
    fields = [
        *identities(people["id"].tolist(), contacts_in(people), labels),
        SheetColumn(say("Decision"), [say(_STATUSES[one]) for one in status.iloc[found["row"]]]),
        SheetColumn(say("Criterion"), [labels.column(column) for column in found["column"]]),
        SheetColumn(say("Value"), cells_of(found["value"])),
    ]
    return Sheet(say("To verify"), fields, title, "\n".join(note))


def _numbers(cells: Any) -> Sequence[Cell]:
    return list(pd.to_numeric(cells).astype(float).tolist())


def _fields(
    rows: pd.DataFrame, applicants: Cohort, rule: Rule, labels: Labels, with_status: bool
) -> Iterator[SheetColumn]:
    """A sheet's columns, without groups and context: a list that goes round the committee should not show them."""
    say = labels.words.say
    policy = labels.policy
    facts = applicants.facts.loc[rows.index]
    values = applicants.values.loc[rows.index]
    if policy.budget.pool:
        yield SheetColumn(labels.column(policy.budget.pool), cells_of(rows["pool"]))
    if (rows["rank"].notna().any() or rows.empty) and not applicants.funds:
        yield SheetColumn(say("Rank"), _numbers(rows["rank"]))
    yield SheetColumn(say("Id"), cells_of(rows["id"]))
    for fact, heading in (("name", say("Name")), ("email", say("E-mail"))):
        if fact in facts:
            yield SheetColumn(heading, cells_of(facts[fact]))
    if with_status:
        yield SheetColumn(say("Decision"), [say(_STATUSES[status]) for status in rows["status"]])
    any_stopped = "stopped_at" in facts and (facts["stopped_at"] > 0).any()
    if any_stopped:
        stages = [None, *map(labels.stage, policy.stages)]
        yield SheetColumn(say("Stopped at"), [stages[number] for number in facts["stopped_at"]])
    if rows["status"].isin(_SET_APART).any():
        reasons = {"rule": say("A condition of eligibility"), "file": say("Its status in the file")}
        yield SheetColumn(say("Set apart by"), [reasons[by] for by in rows["decided_by"]])
    if (rows["amount"] != "").any():
        yield SheetColumn(amount_heading(labels), _numbers(rows["amount"]), MONEY)
    scored = (rows["score"] != "").any() or rows.empty or any_stopped
    if scored:
        yield SheetColumn(score_heading(labels), _numbers(rows["score"]))
    for criterion in rule.criteria if scored else ():
        name = labels.column(criterion.column)
        yield SheetColumn(name, cells_of(values[criterion.column]))
        is_as_given = not (criterion.levels or criterion.logged or criterion.scale) and criterion.cap is None
        if criterion.weight != 1 or not is_as_given:
            points = score_criterion(criterion, values).floats()
            yield SheetColumn(say("Points: {column}", column=name), points.tolist())
    for column in () if scored else policy.eligibility:
        yield SheetColumn(labels.column(column), cells_of(values[column]))
    if rows["lottery"].any():
        yield SheetColumn(say("Tie settled by lottery"), [say("Yes") if drawn else None for drawn in rows["lottery"]])


def _summary_sheets(results: RoundDocument, labels: Labels, title: str) -> Iterator[Sheet]:
    say = labels.words.say
    allocation = results.allocation
    totals: dict[str, Cell] = {
        say("Applicants"): allocation.applicants,
        say("Ineligible"): allocation.ineligible,
        say("Withdrawn"): allocation.withdrawn,
        say("Awards"): allocation.funds.awards if allocation.funds else allocation.awarded,
        say("Recipients"): allocation.awarded if allocation.funds else None,
        say("Alternates without an award") if allocation.funds else say("Alternates"): allocation.alternates,
        amount_heading(labels): allocation.spent,
    }
    items = [(name, value) for name, value in totals.items() if value is not None]
    for block in summarise(results, labels).blocks:
        items += [(block.subject, block.headline), *block.parts]
    fields = [
        SheetColumn(say("Item"), [name for name, _ in items], wrap=True),
        SheetColumn(say("Value"), [value for _, value in items], wrap=True),
    ]
    yield Sheet(
        say("Summary"),
        fields,
        title,
        say("As of {date:date}, when the round was run.", date=results.date),
        listing=False,
    )
    if groups := allocation.groups:
        counts = {
            "n": say("In the competition"),
            "awarded": say("Recipients") if allocation.funds else say("Awards"),
            "ineligible": say("Ineligible"),
            "withdrawn": say("Withdrawn"),
        }
        fields = [
            SheetColumn(say("Column"), [labels.column(row.column) for row in groups]),
            SheetColumn(say("Group"), [labels.group(row.column, row.group) for row in groups]),
            *(SheetColumn(heading, [getattr(row, key) for row in groups]) for key, heading in counts.items()),
            SheetColumn(say("Award rate"), [row.rate for row in groups], "0.0%"),
        ]
        yield Sheet(say("By group"), fields, title, listing=False)


def second_reading_workbook(affected: pd.DataFrame, labels: Labels) -> bytes:
    """Past applicants who met the merit standard and were refused. `affected` is as `AuditResults.affected`."""
    fields = []
    for part, name in zip(affected.columns.get_level_values(0), affected.columns.get_level_values(1), strict=True):
        cells = cells_of(affected[part, name])
        if part == "groups":
            named = {group: labels.group(name, group) for group in affected[part, name].cat.categories}
            cells = [named[cell] for cell in cells]
        heading = labels.words.say(FACTS[name]) if part == "facts" else labels.column(name)
        fields.append(SheetColumn(heading, cells))
    return list_workbook(fields, labels)
