"""The readers' workbook: the one file that names them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scholarship_audit.findings.readers import Studied
from scholarship_audit.intake.reviews import Reviews
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import group_score_words, severity_words
from scholarship_audit.report.sentences.scored import Scored, scored_in
from scholarship_audit.report.workbooks.workbook import Sheet, SheetColumn, cells_of, workbook
from scholarship_audit.results.document import Document
from scholarship_audit.wording.words import message

READERS = "readers.xlsx"
# Excel holds ten times as many, but a sheet that long would take most of a large round's time.
MOST_ROWS = 100_000

_HEADINGS = {
    "criterion": message("Criterion"),
    "round": message("Round"),
    "row": message("Row in the file"),
    "id": message("Id"),
    "name": message("Name"),
    "code": message("Code"),
    "reader": message("Reader"),
    "reviews": message("Reviews"),
    "set": message("Set of readers"),
    "severity": message("Severity"),
    "low": message("95% interval, from"),
    "high": message("95% interval, to"),
    "findings": message("Findings"),
    "number": message("Review number"),
    "total": message("Review’s total"),
    "mean": message("File’s plain mean"),
    "adjusted": message("File’s mean, severity taken out"),
    "reread": message("Order"),
    "picked": message("Picked by the rule"),
    "chance": message("Chance of being picked, with other readers"),
    "read_by": message("Already read by"),
    "change": message("With severity taken out"),
    "why": message("Why it is left out"),
}
_FORMATS = {"chance": "0%", "low": "0.00##", "high": "0.00##", "severity": "0.00##"}
_WHY = {
    "conflicted": message("Conflict of interest"),
    "recused": message("Recused"),
    "unfinished": message("Unfinished"),
    "unread": message("A 0 for “not read”"),
}


@dataclass(frozen=True)
class _Lists:
    """One criterion's rows for each sheet. Those about a file are indexed by its row of the cohort."""

    scored: Scored
    reviews: Reviews
    files: pd.DataFrame
    codes: dict[str, str]

    def readers(self) -> pd.DataFrame:
        scored = self.scored
        names = self.reviews.names
        codes = [self.codes[name] for name in names]
        read = np.bincount(self.reviews.reader, minlength=len(names))
        table = pd.DataFrame({"code": codes, "reader": names, "reviews": read})
        by_code = {one.reader: one for one in scored.scoring.severity}
        if not by_code:
            return table
        rows = [by_code[code] for code in codes]
        if scored.scoring.sets > 1:
            table["set"] = [row.set for row in rows]
        table["severity"] = [row.estimate for row in rows]
        table["low"] = [row.low for row in rows]
        table["high"] = [row.high for row in rows]
        findings = {row.reader: severity_words.findings(row, scored) for row in rows}
        for lean in scored.leans:
            findings[lean.reader].append(group_score_words.lean_sentence(lean, scored))
        return table.assign(findings=[" ".join(findings[code]) for code in codes])

    def to_reread(self) -> pd.DataFrame:
        if "reread" not in self.files:
            return pd.DataFrame()
        files = self.files[self.files["reread"] > 0].sort_values("reread")
        say = self.scored.labels.words.say
        wins = files["wins_adjusted" if self.scored.is_adjusted else "wins"]
        files = files.assign(picked=np.where(wins, say("Yes"), say("No")), read_by=self._read_by(files))
        return files[["reread", "picked", "chance", "reviews", "mean", "adjusted", "read_by"]]

    def too_few(self) -> pd.DataFrame:
        files = self.files[self.files["too_few"]]
        return files.assign(read_by=self._read_by(files))[["reviews", "read_by"]]

    def changes(self) -> pd.DataFrame:
        if "wins" not in self.files:
            return pd.DataFrame()
        files = self.files[self.files["wins"] != self.files["wins_adjusted"]]
        files = files.sort_values("wins", kind="stable")
        say = self.scored.labels.words.say
        change = np.where(files["wins_adjusted"], say("Gains an award"), say("Loses an award"))
        return files.assign(change=change, read_by=self._read_by(files))[["change", "mean", "adjusted", "read_by"]]

    def each_review(self) -> pd.DataFrame:
        """Where they are too many to list, those of the files most likely to win come first."""
        own = self.reviews
        table = pd.DataFrame(
            {
                "number": np.arange(len(own)) - np.searchsorted(own.file, own.file) + 1,
                "code": np.array([self.codes[name] for name in own.names], dtype=object)[own.reader],
                "reader": np.array(own.names, dtype=object)[own.reader],
                "total": own.total,
                "severity": own.severity[own.reader],
                "mean": self.files["mean"].to_numpy()[own.file],
                "adjusted": self.files["adjusted"].to_numpy()[own.file],
            },
            index=own.file,
        )
        if len(table) > MOST_ROWS and "chance" in self.files:
            return table.iloc[np.argsort(-self.files["chance"].to_numpy()[own.file], kind="stable")]
        return table

    def left_out(self) -> pd.DataFrame:
        rows = self.reviews.left_out.set_index("file")
        place = rows["why"].map({why: place for place, why in enumerate(_WHY)})
        rows = rows.assign(place=place).sort_values(["place", "file", "name"])
        reasons = {why: self.scored.labels.words.say(text) for why, text in _WHY.items()}
        return rows.assign(reader=rows["name"], why=rows["why"].map(reasons))[["reader", "why"]]

    def _read_by(self, files: pd.DataFrame) -> list[str]:
        own = self.reviews
        starts = np.searchsorted(own.file, files.index)
        spans = zip(starts, starts + files["reviews"].to_numpy(), strict=True)
        return ["; ".join(own.names[reader] for reader in own.reader[start:end]) for start, end in spans]


def readers_workbook(results: Document, studied: Studied, labels: Labels) -> bytes:
    """Who is behind each code, and the files behind each finding. A sheet with nothing to list is left out."""
    say = labels.words.say
    title = " · ".join(filter(None, [labels.programme, results.round]))
    criteria = [
        _Lists(scored=one, reviews=studied.cohort.reviews[one.key], files=studied.files[one.key], codes=studied.codes)
        for one in scored_in(results, labels)
    ]
    sheets = []
    for name, note, rows_of in _contents(labels):
        tables = [rows_of(one).assign(criterion=one.scored.name) for one in criteria]
        if not (tables := [table for table in tables if len(table)]):
            continue
        total = sum(map(len, tables))
        if total > MOST_ROWS:
            tables = [_shortened(table, MOST_ROWS // len(tables)) for table in tables]
        table = pd.concat(tables)
        if rows_of is not _Lists.readers:
            table = _with_files(table, studied)
        names = table.pop("criterion")
        if len(criteria) > 1:
            table.insert(0, "criterion", names.to_numpy())
        if len(table) < total:
            note += " " + say("Only {n:count} of the {total:count} rows are listed.", n=len(table), total=total)
        fields = [
            SheetColumn(say(_HEADINGS[key]), cells_of(table[key]), _FORMATS.get(key, "General"), wrap=key == "findings")
            for key in table.columns
        ]
        sheets.append(Sheet(name, fields, title, note))
    return workbook(sheets)


def _contents(labels: Labels) -> Iterator[tuple[str, str, Callable[[_Lists], pd.DataFrame]]]:
    """Each sheet's name, its note and its rows."""
    say = labels.words.say
    key = say(
        "Confidential. Codes change whenever the scores do: use this list only with the report that came with it."
    )
    caution = say("Severity is what a reader adds to a score. A finding is a reason to talk, and no proof of a fault.")
    yield say("Readers"), f"{key}\n{caution}", _Lists.readers
    yield say("Read again"), say("Files near the line. The first most needs another reader."), _Lists.to_reread
    yield say("Too few reviews"), say("These files have fewer reviews than the policy asks for."), _Lists.too_few
    note = say("Whom the rule picks with severity taken out and not on the plain means, and the reverse.")
    yield say("Gains and losses"), note, _Lists.changes
    note = say("With severity taken out, a file’s score is the mean of its totals, each less its reader’s severity.")
    yield say("Reviews"), note + "\n" + say("An appeal names a review by its number."), _Lists.each_review
    yield (
        say("Reviews left out"),
        say("These reviews count for nothing. Conflicts of interest come first."),
        _Lists.left_out,
    )


def _shortened(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The first rows, without cutting a file's reviews in two."""
    if len(table) <= most:
        return table
    first = table.iloc[:most]
    return first.drop(index=table.index[most], errors="ignore")


def _with_files(table: pd.DataFrame, studied: Studied) -> pd.DataFrame:
    """Put what identifies each file before its row. Groups are left out: readers may see this list."""
    facts = studied.cohort.facts
    wanted = ("round", "id" if "id" in facts else "row", "name")
    who = facts.loc[table.index, [fact for fact in wanted if fact in facts]]
    return pd.concat([who.reset_index(drop=True), table.reset_index(drop=True)], axis="columns")
