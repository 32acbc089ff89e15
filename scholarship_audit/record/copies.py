"""Files of personal data that commands hand out, noted so that a purge can destroy them or say where they went."""

import re
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from scholarship_audit.casework.events import BackupNoted, Copied, Handout, Place
from scholarship_audit.errors import InputError, refusal
from scholarship_audit.record.events import append
from scholarship_audit.record.folder import RECORD, write_private
from scholarship_audit.record.rounds import Round, all_rounds
from scholarship_audit.record.store import Record, connected

# A copy's name until it is whole. The first release's began with a dot.
_UNFINISHED = re.compile(r"(unfinished-|\.)[0-9a-f]{8}\.partial")


def hand_out(
    record: Record,
    round_: Round,
    what: Handout,
    content: bytes,
    path: Path | None,
    *,
    by: str | None,
    applicant: str | None = None,
    beside: bool = False,
) -> None:
    """Write a file of personal data. Without a path, only note a download.

    The only file that is written over is an earlier copy: of the same kind, for one that goes `beside` another.
    """
    place = None if path is None else place_of(record, path)
    copies = (entry.event for one in all_rounds(record) for entry in one.state.copies)
    ours = {copy.personal.path for copy in copies if copy.personal and (copy.what == what or not beside)}
    if path is not None and place not in ours and path.exists() and path.stat().st_size:
        raise refusal("file_exists", file=str(path))
    append(record, Copied(what, Place(place)), by=by, round_name=round_.name, applicant=applicant)
    if path is not None and place is not None:
        if Path(place).is_absolute():
            _after_commit(record, path, partial(write_whole, path, content))
        else:
            record.changes.write[place] = content


def note_backup(record: Record, path: Path | None, *, by: str | None) -> None:
    """Note a backup, with no path if it is downloaded, in each round that it holds. A path may name somebody."""
    noted = BackupNoted(Place(str(path.resolve()) if path else None))
    for round_ in all_rounds(record):
        if not round_.purged:
            append(record, noted, by=by, round_name=round_.name)


def back_up(record: Record, path: Path, *, by: str | None) -> None:
    """Copy the record as this transaction leaves it."""
    note_backup(record, path, by=by)
    _after_commit(record, path, partial(copy_record, record.home / RECORD, path))


def unfinished_copies(folder: Path) -> list[Path]:
    """What commands that were killed left in a folder, if it can be read."""
    try:
        return sorted(path for path in folder.iterdir() if _UNFINISHED.fullmatch(path.name))
    except OSError:
        return []


def place_of(record: Record, path: Path) -> str:
    """A path from the programme's folder if it lies there, else in full. Refuses the record and a round's own files."""
    full = path.resolve()
    home = record.home.resolve()
    if full.is_dir():
        raise refusal("not_a_file", file=str(path))
    if not full.is_relative_to(home):
        if full.name == RECORD:
            raise refusal("file_protected", file=str(path))
        return str(full)
    place = full.relative_to(home).as_posix()
    own = {f"{one.name}/{name}".casefold() for one in all_rounds(record) for name in one.files}
    if place.casefold() in own or place.casefold().startswith((RECORD, ".")):
        raise refusal("file_protected", file=str(path))
    return place


def write_whole(path: Path, content: bytes) -> None:
    """A file for its owner alone, which is never seen half written."""
    with _becoming(path) as unfinished:
        write_private(unfinished, content)


def copy_record(source: Path, target: Path) -> None:
    with _becoming(target) as unfinished:
        write_private(unfinished, b"")
        with connected(source) as original:
            if original.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise refusal("record_damaged", file=str(source))
            with connected(unfinished) as copy:
                copy.execute("PRAGMA journal_mode = MEMORY")
                original.backup(copy)


def _after_commit(record: Record, path: Path, write: Callable[[], None]) -> None:
    """A folder that takes no file is refused now, so that no copy is noted there."""
    with _blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    record.copies[path] = write


@contextmanager
def _becoming(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"unfinished-{secrets.token_hex(4)}.partial")
    try:
        with _blaming(path):
            yield unfinished
            unfinished.replace(path)
    except InputError as error:
        problems = (replace(one, file=str(path)) if one.file == str(unfinished) else one for one in error.problems)
        raise InputError(problems) from error
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Report a failure under the name that the user gave, not a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
