"""What may be published of a round. The public summary is rendered from this alone, so it cannot show anything else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.law.differencing import PublishedTable, safe_together
from scholarship_audit.results.allocation import Allocation, GroupAwards
from scholarship_audit.results.audit import Audit
from scholarship_audit.results.document import RoundDocument
from scholarship_audit.stats.rates import wilson


@dataclass(frozen=True)
class PublishedLine:
    """One group, or with `group` None several together, which are not named."""

    group: str | None
    n: int
    awarded: int
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Breakdown:
    """With no `lines`, the column is withheld."""

    column: str
    lines: tuple[PublishedLine, ...]


@dataclass(frozen=True)
class PastGap:
    """`elsewhere` says that the audit showed a gap for this group in money, in a part or stage, or behind scores."""

    column: str
    group: str
    reference: str
    estimate: float
    low: float
    high: float
    verdict: str
    elsewhere: bool


@dataclass(frozen=True)
class PublishedFunds:
    """So many `funds` offered so much `money`, as their sheet says. What they `spent` is rounded down.

    No fund has figures of its own, and the awards are not counted apart from the people: in a narrow fund, or among
    the few who hold several, either would be about one person.
    """

    funds: int
    money: Decimal
    spent: Decimal | None


@dataclass(frozen=True)
class Publication:
    """A count is None where it, or what it leaves of the total, is under `smallest`."""

    smallest: int
    applicants: int | None
    total: PublishedLine | None
    breakdowns: tuple[Breakdown, ...]
    past_gaps: tuple[PastGap, ...]
    gaps_withheld: bool
    funds: PublishedFunds | None = None


def publish(document: RoundDocument, smallest: int) -> Publication:
    """From the figures as sealed. Were they brought up to date, two editions would differ by one person's appeal."""
    allocation = document.allocation
    n, awarded = allocation.eligible, allocation.awarded
    lines = {column: _lines(rows, smallest) for column, rows in _by_column(allocation.groups).items()}
    tables = [_table(column, own) for column, own in lines.items() if own]
    safe = safe_together(tables, document, smallest)
    safe = {column for column in safe if _safe_beside_funds(column, lines[column], document, smallest)}
    audit = document.audit
    past_gaps = tuple(_past_gaps(audit, smallest)) if audit else ()
    return Publication(
        smallest=smallest,
        applicants=n if n >= smallest else None,
        total=_line(None, n, awarded) if _safe(n, awarded, smallest) else None,
        breakdowns=tuple(Breakdown(column, own if column in safe else ()) for column, own in lines.items()),
        past_gaps=past_gaps,
        gaps_withheld=audit is not None and sum(gap.controls == "merit" for gap in audit.gaps) > len(past_gaps),
        funds=_funds(allocation, smallest),
    )


def _funds(allocation: Allocation, smallest: int) -> PublishedFunds | None:
    """An exact total, taken from what was offered, could point to the one fund that found nobody.

    So it is given in steps larger than any award.
    """
    if (funds := allocation.funds) is None:
        return None
    spent = None
    if allocation.spent and _safe(allocation.eligible, allocation.awarded, smallest):
        largest = max(fund.terms.amount for fund in funds.funds if fund.terms.awards or fund.awarded)
        step = 10 ** len(str(int(largest)))
        spent = allocation.spent // step * step or None
    return PublishedFunds(funds=len(funds.funds), money=funds.money, spent=spent)


def _safe_beside_funds(column: str, lines: Sequence[PublishedLine], document: RoundDocument, smallest: int) -> bool:
    """Whether each line has enough recipients besides those of the funds that are restricted to its groups.

    Such funds' awards are often announced. Taken from a line, they would tell how the rest of the group fared.
    """
    funds = document.allocation.funds
    restricted = [fund for fund in (funds.funds if funds else ()) if column in fund.terms.restricted]
    members = document.policy.groups[column].members if restricted else {}
    shown = {line.group for line in lines}
    merged = [row.group for row in document.allocation.groups if row.column == column and row.group not in shown]
    for line in lines:
        groups = merged if line.group is None else [line.group]
        values = [value for group in groups for value in (group, *members.get(group, ()))]
        known = sum(fund.awarded for fund in restricted if any(map(fund.terms.conditions[column].admits, values)))
        if line.awarded - known < smallest:
            return False
    return True


def _split(rows: Sequence[GroupAwards], smallest: int) -> tuple[list[GroupAwards], list[GroupAwards]]:
    """The groups that can be shown, and those that can only be shown together.

    The total less the groups shown gives away the others' sum, so the smallest join them until that sum is safe too.
    """
    rows = [row for row in rows if row.n]
    hidden = [row for row in rows if not _safe(row.n, row.awarded, smallest)]
    spare = sorted((row for row in rows if row not in hidden), key=lambda row: row.n)
    if hidden and spare and not _safe(*_summed(hidden), smallest):
        hidden.append(spare[0])
    return [row for row in rows if row not in hidden], hidden


def _safe(n: int, awarded: int, smallest: int) -> bool:
    """A count of refusals tells as much about people as a count of awards."""
    return min(awarded, n - awarded) >= smallest


def _summed(rows: Sequence[GroupAwards]) -> tuple[int, int]:
    return sum(row.n for row in rows), sum(row.awarded for row in rows)


def _line(group: str | None, n: int, awarded: int) -> PublishedLine:
    return PublishedLine(group, n, awarded, awarded / n, *map(float, wilson(awarded, n)))


def _by_column(rows: Sequence[GroupAwards]) -> dict[str, list[GroupAwards]]:
    return {row.column: [one for one in rows if one.column == row.column] for row in rows}


def _lines(rows: Sequence[GroupAwards], smallest: int) -> tuple[PublishedLine, ...]:
    shown, hidden = _split(rows, smallest)
    lines = [_line(row.group, row.n, row.awarded) for row in shown]
    if shown and hidden:
        lines.append(_line(None, *_summed(hidden)))
    return tuple(lines)


def _table(column: str, lines: Sequence[PublishedLine]) -> PublishedTable:
    return PublishedTable(
        column=column,
        groups=[line.group for line in lines],
        sizes=[line.n for line in lines],
        awards=[line.awarded for line in lines],
    )


def _past_gaps(audit: Audit, smallest: int) -> Iterator[PastGap]:
    """Gaps at equal merit between groups that could both be shown. No count of the history is published."""
    safe = {(row.column, row.group) for row in audit.groups if _safe(row.n, row.awarded, smallest)}
    others = [*audit.amounts, *(gap for gap in audit.gaps if gap.controls == "records")]
    steps = audit.funnel.steps if audit.funnel else ()
    adjusted = {(step.stage, controls) for step in steps for controls in (step.deciding, "records")}
    others += [gap for gap in audit.stages if (gap.stage, gap.controls) in adjusted]
    elsewhere = {(gap.column, gap.group) for gap in others if gap.verdict == "gap"}
    elsewhere |= {(part.column, part.group) for part in audit.uneven if part.shown}
    for gap in audit.gaps:
        if gap.controls != "merit" or gap.estimate is None or gap.low is None or gap.high is None:
            continue
        if {(gap.column, gap.group), (gap.column, gap.reference)} <= safe:
            yield PastGap(
                column=gap.column,
                group=gap.group,
                reference=gap.reference,
                estimate=gap.estimate,
                low=gap.low,
                high=gap.high,
                verdict=gap.verdict,
                elsewhere=(gap.column, gap.group) in elsewhere,
            )
