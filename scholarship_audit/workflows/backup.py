"""Back a record up, and bring one back. The record holds each round's files, so one file is all there is to keep."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.casework.events import BackedUp, Restored
from scholarship_audit.cautions import caution
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.problems import Problem
from scholarship_audit.record import store
from scholarship_audit.record.copies import back_up, copy_record, note_backup
from scholarship_audit.record.events import actor, append, first_break
from scholarship_audit.record.faults import file_faults
from scholarship_audit.record.folder import RECORD
from scholarship_audit.record.rounds import ALTERED, all_rounds, digest, stored_files
from scholarship_audit.record.store import Record
from scholarship_audit.report.workbooks.second_reading import SECOND_READING
from scholarship_audit.workflows.browse import language_of
from scholarship_audit.workflows.clear_lists import clear_after_old_purges

# While this file exists, the record has been copied from a backup, but its files are not back yet.
_RESTORING = ".restoring"


@dataclass(frozen=True)
class Restoration:
    """`files` were written into the programme's folder. Those that they replace were first `set_aside`.

    `shortened` are the lists that still named a purged round's applicants.
    """

    files: tuple[str, ...]
    set_aside: tuple[str, ...]
    shortened: tuple[str, ...]


def backup(to: Path, *, home: Path, by: str | None = None) -> Path:
    """Copy the record `to` a new file, or into a folder. The record notes where it went, for the purge."""
    with _noting(home) as record:
        target = to / f"record-{clock.now():%Y-%m-%d-%H%M%S}.sqlite" if to.is_dir() else to
        if target.exists():
            raise refusal("backup_exists", file=str(target))
        if store.is_writable(home):
            append(record, BackedUp(), by=by)
            back_up(record, target, by=by)
        else:
            copy_record(home / RECORD, target)
    return target


def download_backup(*, home: Path, by: str | None = None) -> bytes:
    """The content of a backup, for a browser to save."""
    with _noting(home) as record:
        content = record.db.serialize()
        if store.is_writable(home):
            append(record, BackedUp(), by=by)
            note_backup(record, None, by=by)
    return content


@contextmanager
def _noting(home: Path) -> Iterator[Record]:
    """A record that is read-only, as on a failing disk, needs its backup most. It cannot note it, and says so."""
    is_writable = store.is_writable(home)
    with (store.writing if is_writable else store.reading)(home) as record:
        yield record
    if not is_writable:
        caution(Problem("backup_not_noted"), language_of(home))


def restore(source: Path | None, *, home: Path, by: str | None = None) -> Restoration:
    """Make a programme's folder from a backup. Without one, put back the round files that are missing or altered."""
    by = actor(by)
    if source is not None:
        if not source.is_file():
            raise refusal("file_missing", file=str(source))
        if (home / RECORD).exists() and not _was_interrupted(home, source):
            raise refusal("record_exists", file=str(home / RECORD))
        with store.connected(source) as db:
            store.check_format(db, source)
            if first_break(Record(source.parent, db)) is not None:
                raise refusal("record_damaged", file=str(source))
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / _RESTORING).touch()
        copy_record(source, home / RECORD)
    try:
        with store.writing(home) as record:
            shortened = [f"{one.name}/{SECOND_READING}" for one in clear_after_old_purges(record, by=by)]
            files, set_aside = _put_back(record)
            if files or source:
                append(record, Restored(files=tuple(files)), by=by)
            if source:
                note_backup(record, source, by=by)
                record.changes.remove.add(_RESTORING)
    except (InputError, OSError):
        if source:
            # A refusal leaves no copy of the record behind.
            (home / RECORD).unlink()
            (home / _RESTORING).unlink(missing_ok=True)
        raise
    return Restoration(files=tuple(files), set_aside=tuple(set_aside), shortened=tuple(shortened))


def _was_interrupted(home: Path, source: Path) -> bool:
    """Whether the folder's record is a copy of the backup that a killed command left, with nothing added since."""
    if not (home / _RESTORING).exists():
        return False
    with store.reading(home) as record, store.connected(source) as db:
        store.check_format(db, source)
        return record.head == Record(source.parent, db).head


def _put_back(record: Record) -> tuple[list[str], list[str]]:
    files = []
    set_aside = []
    for round_ in all_rounds(record):
        altered = {Path(fault.file or "").name for fault in file_faults(record, round_)}
        expected = round_.files
        for name, content in stored_files(record, round_).items():
            path = record.home / round_.name / name
            place = f"{round_.name}/{name}"
            if digest(content) != expected.get(name):
                raise round_.refusal("results_altered")
            if path.exists() and name in altered:
                # It is evidence, or somebody's work.
                set_aside.append(f"{round_.name}/{ALTERED}/{digest(path.read_bytes())[:8]}-{name}")
                record.changes.write[set_aside[-1]] = path.read_bytes()
            if name in altered or not path.exists():
                record.changes.write[place] = content
                files.append(place)
    return files, set_aside
