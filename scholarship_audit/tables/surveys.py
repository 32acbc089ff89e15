"""The headings that Qualtrics and SurveyMonkey spread over two or three rows.

A row is taken for headings only on a mark that no applicant's row has. In doubt it stays an applicant's, and its words
are then reported wherever a number should be.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from scholarship_audit.policy.names import fold, heading_key
from scholarship_audit.tables.numbers import is_number

Line = tuple[str, ...]

_IMPORT_ID = re.compile(r"""\{ ?["']ImportId["'] ?:""")
_QUESTION_CODE = re.compile(r"Q(?:ID)?\d+(?:[._#]\w+)*")
# Qualtrics's own columns, each with what it writes on the second row.
_OWN_COLUMNS = {
    "responseid": ("responseid", "iddereponse", "iddelareponse", "identifiantdereponse"),
    "startdate": ("startdate", "datededebut"),
    "enddate": ("enddate", "datedefin"),
    "recordeddate": ("recordeddate", "dateenregistree", "dated'enregistrement"),
    "v1": ("responseid",),
}
_RESPONDENT = ("respondentid", "iddurepondant", "idduparticipant")
_OPEN_ENDED = ("open-ended response", "reponse ouverte")
_WHOLE_ANSWER = ("", "response", "reponse", *_OPEN_ENDED)


@dataclass(frozen=True)
class SurveyHeadings:
    """The heading rows as they stand; a name for each column; and what else each column goes by."""

    lines: tuple[Line, ...]
    names: Line
    aliases: tuple[Line, ...]


def survey_headings(rows: Sequence[Sequence[str]]) -> SurveyHeadings | None:
    """The survey whose headings start on the first of these rows, if there is one."""
    lines = tuple(zip(*zip_longest(*rows[:3], fillvalue=""), strict=True))
    if len(lines) < 2 or not any(lines[0]):
        return None
    upper, lower = lines[:2]
    if _holds_import_ids(lower):
        return _qualtrics(lines[:2], questions=upper)
    if _holds_import_ids(lines[-1]) and 2 * len(set(upper)) > len(set(lower)) + 1:
        return _qualtrics(lines, questions=lower)
    if _holds_questions(upper, lower):
        return _qualtrics(lines[:2], questions=lower)
    if _holds_choices(upper, lower):
        return _survey_monkey(upper, lower)
    return None


def _holds_import_ids(line: Line) -> bool:
    filled = list(filter(None, line))
    return 2 * sum(bool(_IMPORT_ID.match(text)) for text in filled) > len(filled)


def _holds_questions(codes: Line, line: Line) -> bool:
    """Whether a row holds the wording of Qualtrics's codes above it."""
    pairs = list(zip(codes, line, strict=True))
    if any(heading_key(text) in _OWN_COLUMNS.get(heading_key(code), ()) for code, text in pairs):
        return True
    # Its own columns may have been deleted.
    wordings = [text for code, text in pairs if _QUESTION_CODE.fullmatch(code)]
    asked = sum(text.endswith("?") for text in wordings)
    is_worded = all(text and not is_number(text) for code, text in pairs if code)
    return is_worded and asked >= max(2, len(wordings) / 2)


def _holds_choices(questions: Line, line: Line) -> bool:
    """Whether a row holds SurveyMonkey's kinds of answer, and the choices of its questions."""
    first = next(place for place, question in enumerate(questions) if question)
    kinds = {fold(text) for question, text in zip(questions, line, strict=True) if question and text}
    if kinds.intersection(_OPEN_ENDED):
        return True
    if line[first] or any(is_number(text) for question, text in zip(questions, line, strict=True) if question):
        return False
    further = [text for question, text in zip(questions, line, strict=True) if not question]
    names_every_choice = heading_key(questions[first]) in _RESPONDENT and bool(further) and all(further)
    return names_every_choice or bool(kinds.intersection(_WHOLE_ANSWER))


def _qualtrics(lines: tuple[Line, ...], questions: Line) -> SurveyHeadings:
    """A column is named by its question, unless another column goes by the same words."""
    pairs = list(zip(lines[0], questions, strict=True))
    uses = Counter(key for pair in pairs for key in set(map(heading_key, pair)))
    names = [question if question and uses[heading_key(question)] == 1 else code for code, question in pairs]
    return SurveyHeadings(lines=lines, names=tuple(names), aliases=tuple(pairs))


def _survey_monkey(questions: Line, choices: Line) -> SurveyHeadings:
    """A question is written once, above the first of its columns. Each is named by the question and its choice."""
    names = []
    aliases: list[Line] = []
    question = ""
    for place, (written, choice) in enumerate(zip(questions, choices, strict=True)):
        question = written or question
        is_alone = bool(written) and (place + 1 == len(questions) or bool(questions[place + 1]))
        if fold(choice) in _WHOLE_ANSWER or choice == written:
            names.append(written)
            aliases.append(())
        else:
            names.append(f"{question} - {choice}" if question else choice)
            aliases.append((choice, question) if is_alone else (choice,))
    return SurveyHeadings(lines=(questions, choices), names=tuple(names), aliases=tuple(aliases))
