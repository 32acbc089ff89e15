"""The workbook of files to read again: writing it, and reading it back so that rows can be taken out."""

import io
from collections.abc import Callable, Sequence

from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.workbooks.workbook import HEADING_ROW, Sheet, SheetColumn, workbook
from scholarship_audit.results.purge import Listed
from scholarship_audit.wording.words import message

Cells = list[float | str]

SECOND_READING = "second-reading.xlsx"
# The columns that come first, as far as the history has them. Merit and groups follow.
FACTS = {
    "round": message("Round"),
    "row": message("Row in the file"),
    "id": message("Id"),
    "name": message("Name"),
    "score": message("Merit score"),
}


def list_workbook(fields: Sequence[SheetColumn], labels: Labels, *, shortened: bool = False) -> bytes:
    """The workbook, which says so if a purge has `shortened` it."""
    say = labels.words.say
    note = say("Confidential. These applicants met the merit standard and were refused, the strongest first.")
    if shortened:
        note += "\n" + say(
            "This list is incomplete: rows that may belong to a purged round were removed. "
            "To list a history in full, audit it by itself."
        )
    return workbook([Sheet(say("Second reading"), fields, labels.programme, note)])


def without_rows(content: bytes, labels: Labels, unwanted: Callable[[Listed], bool]) -> bytes | None:
    """The workbook less some of its rows, or None if it has none of them."""
    headings, *rows = _table(content)
    kept = _wanted(headings, rows, labels, unwanted)
    return None if len(kept) == len(rows) else _shortened(headings, kept, labels)


def annotated_without_rows(content: bytes, labels: Labels, unwanted: Callable[[Listed], bool]) -> bytes | None:
    """The same for a copy that readers saved again, with any columns that they added. None if it is not a list."""
    from python_calamine import CalamineError

    try:
        headings, *rows = _table(content)
    except (CalamineError, ValueError):
        return None
    if labels.words.say(FACTS["score"]) not in headings:
        return None
    return _shortened(headings, _wanted(headings, rows, labels, unwanted), labels)


def _table(content: bytes) -> list[Cells]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python(skip_empty_area=False)
    return [[cell if isinstance(cell, float) else str(cell) for cell in row] for row in rows[HEADING_ROW:]]


def _wanted(headings: Cells, rows: list[Cells], labels: Labels, unwanted: Callable[[Listed], bool]) -> list[Cells]:
    """The score parts the facts from the policy's columns, whose labels may be anything."""
    named = {fact: labels.words.say(text) for fact, text in FACTS.items()}
    score = headings.index(named["score"]) if named["score"] in headings else 0
    merit = {column: labels.column(column) for column in labels.policy.merit}

    def listed(row: Cells) -> Listed:
        facts = dict(zip(headings[:score], map(str, row[:score]), strict=True))
        values = dict(zip(headings[score + 1 :], row[score + 1 :], strict=True))
        return Listed(
            round=facts.get(named["round"], ""),
            id=facts.get(named["id"], ""),
            name=facts.get(named["name"], ""),
            merit={column: values[label] for column, label in merit.items() if label in values},
        )

    return [row for row in rows if not unwanted(listed(row))]


def _shortened(headings: Cells, rows: list[Cells], labels: Labels) -> bytes:
    fields = [SheetColumn(str(heading), [row[place] for row in rows]) for place, heading in enumerate(headings)]
    return list_workbook(fields, labels, shortened=True)
