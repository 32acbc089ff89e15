"""What can be wrong with a record: its chain, a round's rows and decisions, and the files beside it."""

from collections.abc import Iterator

from scholarship_audit.errors import InputError
from scholarship_audit.problems import Code, Problem
from scholarship_audit.record.applicants import directory_is_whole, rows_digest
from scholarship_audit.record.events import first_break, notes_are_whole
from scholarship_audit.record.folder import RECORD
from scholarship_audit.record.rounds import Round, digest, holds_people, stored_files
from scholarship_audit.record.store import Record

# Opening a workbook and saving it changes its bytes, and is no fault.
_UNCHECKED = ".xlsx"
# What reading a record raises when somebody has edited it into nonsense.
NONSENSE = (ValueError, LookupError, TypeError, ArithmeticError, AttributeError)


def chain_faults(record: Record) -> Iterator[Problem]:
    if (number := first_break(record)) is not None:
        yield Problem("chain_broken", str(record.home / RECORD), details={"number": number})


def round_faults(record: Record, round_: Round) -> Iterator[Problem]:
    def fault(code: Code, **details: object) -> Problem:
        return Problem(code, str(record.home / RECORD), value=round_.name, details=details)

    yield from file_faults(record, round_)
    stored = {name: digest(content) for name, content in stored_files(record, round_).items()}
    if stored != round_.files or digest(round_.text.encode()) != round_.drafted.event.document:
        yield fault("results_altered")
        return
    if not notes_are_whole(record, round_.name, since=round_.state.last_purge):
        yield fault("notes_altered")
    if round_.purged:
        if holds_people(record, round_):
            yield fault("not_purged")
        return
    from scholarship_audit.record.replay import replay

    try:
        differing = replay(record, round_)
        whole = directory_is_whole(record, round_)
    except (InputError, *NONSENSE):
        differing = []
        whole = False
    if differing:
        yield fault("replay_differs", n=len(differing), first=differing[0])
    elif not whole or (round_.sealed and rows_digest(record, round_) != round_.sealed.event.applicants):
        yield fault("applicants_altered")


def file_faults(record: Record, round_: Round) -> Iterator[Problem]:
    for name, expected in round_.files.items():
        path = record.home / round_.name / name
        if name.endswith(_UNCHECKED):
            continue
        if not path.is_file():
            yield Problem("file_gone", str(path))
        elif digest(path.read_bytes()) != expected:
            yield Problem("file_altered", str(path))
