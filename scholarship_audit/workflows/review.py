"""A blind review: hand readers a sample of files that shows merit alone, and take their answers back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

import pandas as pd

from scholarship_audit.blind_review.answers import Answers, read_answers
from scholarship_audit.blind_review.files import (
    DECISIONS,
    Competing,
    Dispute,
    competing,
    disputes_in,
    draw_sample,
    judge_sample,
)
from scholarship_audit.blind_review.sampling import DEFAULT_SIZE, FEWEST_FILES, MOST_FILES
from scholarship_audit.casework.events import Answered, ReviewImported, ReviewSampled, Sample
from scholarship_audit.errors import InputError, in_language, refusal
from scholarship_audit.monitoring.current import as_imported, outdated
from scholarship_audit.policy.labels import Labels, labels_of
from scholarship_audit.record import applicants, store
from scholarship_audit.record.access import at_round, current_of, reread
from scholarship_audit.record.copies import hand_out
from scholarship_audit.record.events import append
from scholarship_audit.record.rounds import Round, all_rounds, find_round, get_round
from scholarship_audit.report.tables import RoundResults
from scholarship_audit.report.workbooks.review_workbook import review_workbook
from scholarship_audit.results.checks import with_checks
from scholarship_audit.results.review import ImportedReview
from scholarship_audit.serial import as_stored
from scholarship_audit.tables.table import TableSource


@dataclass(frozen=True)
class Drawn:
    """`path` is where the `workbook` was written, if it was."""

    round: str
    language: str
    files: int
    applicants: int
    workbook: bytes
    path: Path | None


@dataclass(frozen=True)
class Imported:
    """What the readers' answers show of a round. The `disputes` are personal data, and are not in the `review`."""

    round: str
    labels: Labels
    review: ImportedReview
    disputes: list[Dispute]


def sample_review(
    home: Path,
    round_name: str | None = None,
    *,
    size: int = DEFAULT_SIZE,
    out: Path | None = None,
    write: bool = True,
    by: str | None = None,
    language: str | None = None,
) -> Drawn:
    """Draw a sample, which is the same for the same round and size, and write it to `out` or the round's folder."""
    with store.writing(home) as record:
        round_ = get_round(record, round_name)
        round_.require_people()
        if round_.policy.funds:
            raise round_.refusal("review_many_funds")
        language = language or round_.policy.language
        if not FEWEST_FILES <= size <= MOST_FILES:
            raise round_.refusal("review_size", str(size), fewest=FEWEST_FILES, most=MOST_FILES)
        entrants = _competing_in(record, round_)
        sample, shown = draw_sample(entrants, round_.document, size)
        codes = list(map(str, sample.files["code"]))
        labels = labels_of(round_.policy, language)
        rate = round_.allocation.awarded / len(entrants.decisions)
        content = review_workbook(codes, shown, entrants.merit, rate, labels)
        path = out or (_free_path(home / round_.name) if write else None)
        with in_language(language):
            if out and out.exists():
                # It may hold a reader's afternoon of work.
                raise refusal("review_exists", file=str(out))
            if out and out.suffix.lower() != ".xlsx":
                raise refusal("wrong_suffix", file=str(out), suffix=".xlsx")
            append(record, ReviewSampled(len(codes), sample), by=by, round_name=round_.name)
            hand_out(record, round_, "review", content, path, by=by)
    return Drawn(
        round=round_.name,
        language=language,
        files=len(codes),
        applicants=len(entrants.decisions),
        workbook=content,
        path=path,
    )


def import_review(
    home: Path,
    workbooks: Sequence[TableSource],
    round_name: str | None = None,
    *,
    by: str | None = None,
    language: str | None = None,
) -> Imported:
    """Record readers' answers, a workbook each, in place of any earlier import. The codes tell the round."""
    with store.writing(home) as record:
        named = get_round(record, round_name)
        with in_language(language or named.policy.language):
            if named.policy.funds and (round_name or not any(one.state.samples for one in all_rounds(record))):
                raise named.refusal("review_many_funds")
            answers = read_answers(workbooks)
            if round_name is not None:
                named.require_people()
            round_, sample = _sample_answered([named] if round_name else all_rounds(record), answers)
            entrants = _competing_in(record, round_)
            review = judge_sample(entrants, round_.document, sample, answers)
            disputes = disputes_in(entrants, round_.document, sample, answers)
            table = answers.table.fillna(-1).astype(int).to_dict("split")
            given = Answered({part: table[part] for part in ("index", "columns", "data")})
            event = ReviewImported(**vars(review), drawn=len(sample.files["code"]), personal=given)
            event = append(record, event, by=by, round_name=round_.name).event
        labels = labels_of(round_.policy, language)
        return Imported(round_.name, labels, as_imported(event, event.drawn, reread(record, round_).state), disputes)


def disputed_files(home: Path, round_name: str) -> list[Dispute]:
    """Where the last answers differ from the round's decisions; nothing, if they no longer stand or were purged."""
    with at_round(home, round_name) as (record, round_):
        answers = _last_answers(round_) if current_of(record, round_).review else None
        if answers is None:
            return []
        _, sample = _sample_answered([round_], answers)
        return disputes_in(_competing_in(record, round_), round_.document, sample, answers)


def _last_answers(round_: Round) -> Answers | None:
    if not (note := round_.state.reviews[-1].event.personal):
        return None
    given = pd.DataFrame(note.answers["data"], note.answers["index"], note.answers["columns"])
    return Answers(files=(round_.name,), table=given.where(given >= 0), places={})


def with_review(results: RoundResults, home: Path) -> RoundResults:
    """Carry the blind review of a draft over to the results that are about to replace it.

    The readers' answers are compared with the new decisions. If the round has changed too much for that, what called
    for action still does, until a new review is imported.
    """
    if not store.exists(home):
        return results
    with store.reading(home) as record:
        draft = find_round(record, results.document.round)
        if draft is None or not draft.state.reviews:
            return results
        review = None if results.policy.funds else _judged_again(draft, results)
        checks = review.checks if review else outdated(current_of(record, draft).checks, results.document)
    document = replace(
        results.document,
        monitoring=with_checks(results.document.monitoring, "review_agreement", checks),
        review=review,
        review_imports=len(draft.state.reviews),
    )
    return replace(results, document=as_stored(document))


def _judged_again(draft: Round, results: RoundResults) -> ImportedReview | None:
    """The last import against new results; None if it no longer stands for them, or a purge took its answers."""
    if (answers := _last_answers(draft)) is None:
        return None
    cohort = results.applicants
    entrants = competing(results.decisions[list(DECISIONS)], cohort.values[list(results.policy.merit)], cohort.groups)
    try:
        _, sample = _sample_answered([draft], answers)
        review = judge_sample(entrants, results.document, sample, answers)
    except InputError:
        return None
    return as_imported(review, len(sample.files["code"]), draft.state)


def _competing_in(record: store.Record, round_: Round) -> Competing:
    found = applicants.table(record, round_, *DECISIONS, "values", "groups")
    values = found.pop("values")
    groups = found.pop("groups")
    index = pd.RangeIndex(len(found["id"]))
    merit = {name: values[name] for name in round_.policy.merit}
    return competing(pd.DataFrame(found, index), pd.DataFrame(merit, index), pd.DataFrame(groups, index))


def _free_path(folder: Path) -> Path:
    names = chain(["blind-review.xlsx"], (f"blind-review-{number}.xlsx" for number in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def _sample_answered(rounds: Sequence[Round], answers: Answers) -> tuple[Round, Sample]:
    """The sample whose codes are most nearly those of the workbooks, and its round."""
    given = set(answers.table.index)
    drawn = {
        entry.number: (round_, entry.event.personal)
        for round_ in rounds
        for entry in round_.state.samples
        if entry.event.personal
    }
    codes = {number: set(sample.files["code"]) for number, (_, sample) in drawn.items()}
    if not codes:
        raise refusal("review_not_drawn", value=rounds[-1].name)
    best = max(codes, key=lambda number: (len(codes[number] & given), -len(codes[number]), number))
    if not codes[best] & given:
        raise refusal("review_other_round", file=answers.files[0])
    if unknown := given - codes[best]:
        raise InputError(answers.problems("review_unknown_code", unknown))
    return drawn[best]
