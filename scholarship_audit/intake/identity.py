"""What says who an applicant is and how to write to them. None of it is ever modelled."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scholarship_audit.intake.columns import Columns
from scholarship_audit.policy.model import Applicants
from scholarship_audit.policy.names import fold, without_point
from scholarship_audit.problems import Code
from scholarship_audit.stats.arrays import Flags
from scholarship_audit.tables.numbers import means_blank

# French comes first, so that "En français" is not taken for the code "en".
_LANGUAGES = {
    "fr": r"(en )?(fr?|fra|fre|french|francaise?|francophone)\b",
    "en": r"(en?|a|an|ang|eng|english|anglaise?|anglophone)\b",
}


def read_identity(columns: Columns, who: Applicants, *, unique: bool) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for key, name in (("id", who.id), ("person", who.person), ("email", who.email)):
        if name and columns.has(name):
            cells = columns.cells(name)
            texts = [without_point(text) if text[-1:] == "0" else text for text in cells.texts]
            if key == "person":
                texts = ["" if _is_placeholder(text) else text for text in texts]
            facts[key] = np.array(texts, dtype=object)[cells.codes]
            if key == "id" and unique:
                _require_ids(columns, name, texts)
    if parts := [columns.cells(name).by_row() for name in who.names if columns.has(name)]:
        facts["name"] = np.array([" ".join(filter(None, row)) for row in zip(*parts, strict=True)], dtype=object)
    if who.language and columns.has(who.language):
        cells = columns.cells(who.language)
        facts["language"] = np.array([_language(text) for text in cells.texts], dtype=object)[cells.codes]
    if columns.table.joins:
        sheets = pd.Categorical([part.sheet or part.file for part in columns.table.joins])
        facts["sheet"] = sheets[columns.table.part_of]
    if who.round and columns.has(who.round):
        facts["round"] = columns.levels(who.round)
    return facts


def _is_placeholder(person: str) -> bool:
    """Strangers share an "N/A" or a 0 that stands for an unknown number, and must not be taken for one person."""
    return not person.strip("0") if person[-1:].isdigit() else means_blank(person)


def _require_ids(columns: Columns, name: str, texts: list[str]) -> None:
    if "" in texts:
        columns.flag("blank_id", name, columns.blank(name))
    keys = [text.lower() if text.isascii() else fold(text) for text in texts]
    if len(set(keys)) < len(columns.table):
        same = pd.factorize(np.array(keys, dtype=object))[0][columns.cells(name).codes]
        _flag_repeats(columns, ("repeated_id", "id_on_two_sheets"), name, same, columns.everyone)


def require_one_each(columns: Columns, name: str, people: NDArray[np.object_], active: Flags) -> None:
    """Flag a person who is in the competition under two ids, and so could win twice."""
    codes, distinct = pd.factorize(people)
    keys = [fold(person).replace(" ", "").replace("-", "").lstrip("0") for person in distinct.tolist()]
    same = pd.factorize(np.array(keys, dtype=object))[0][codes]
    _flag_repeats(columns, ("person_twice", "person_on_two_sheets"), name, same, active & (people != ""))


def _flag_repeats(columns: Columns, codes: tuple[Code, Code], name: str, same: NDArray[np.intp], among: Flags) -> None:
    """Flag each row that is the `same` as an earlier one. The second code is for one on another sheet."""
    table = columns.table
    _, firsts, inverse = np.unique(np.where(among, same, -1), return_index=True, return_inverse=True)
    first = firsts[inverse]
    repeated = among & (first != np.arange(len(table)))
    elsewhere = table.part_of[first] != table.part_of
    columns.flag(codes[0], name, repeated & ~elsewhere, first=table.rows[first])
    if table.joins:
        sheets = np.array([part.sheet or part.file for part in table.joins], dtype=object)
        columns.flag(codes[1], name, repeated & elsewhere, first=table.rows[first], sheet=sheets[table.part_of[first]])


def _language(text: str) -> str:
    """Blank for any other language, whose speaker gets the policy's."""
    key = fold(text).replace("_", "-")
    return next((code for code, spellings in _LANGUAGES.items() if re.match(spellings, key)), "")
