"""The files beside the record, changed in step with it.

A command writes its files into a hidden folder named after its last event, commits the record, then moves them into
place. Whatever a killed command leaves is moved if the record has that event, and discarded if not.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from scholarship_audit.errors import refusal

RECORD = "record.sqlite"
# While this file exists, the record still has to be rewritten without its free pages.
COMPACT = ".compact"
_STAGED = ".staged-"
_REMOVALS = ".removals"


@dataclass(frozen=True)
class Changes:
    """Paths are relative to the programme's folder. A command that changes files must also append an event."""

    write: dict[str, bytes] = field(default_factory=dict)
    remove: set[str] = field(default_factory=set)


def staged(home: Path) -> dict[str, Path]:
    return {path.name.removeprefix(_STAGED): path for path in home.glob(f"{_STAGED}*")}


def is_unsettled(home: Path) -> bool:
    return bool(staged(home)) or (home / COMPACT).exists()


def stage(home: Path, head: str, changes: Changes) -> None:
    """Write changes into a hidden folder, doing all that can fail.

    Files get the record's own permissions, so sharing the record shares them.
    """
    if not (changes.write or changes.remove):
        return
    for name in (*changes.write, *changes.remove):
        check_free(home, name)
    mode = (home / RECORD).stat().st_mode & 0o666
    folder_mode = mode | (mode & 0o444) >> 2
    # Windows limits the length of a path.
    top = home / f"{_STAGED}{head[:16]}"
    removals = json.dumps(sorted(changes.remove - changes.write.keys())).encode()
    for name, content in {_REMOVALS: removals, **changes.write}.items():
        for parent in reversed(Path(name).parents):
            if not (top / parent).exists():
                (top / parent).mkdir(mode=folder_mode)
                _permit(top / parent, folder_mode)
        write_private(top / name, content)
        _permit(top / name, mode)


def deliver(home: Path, top: Path) -> None:
    """Make the changes that are staged in `top`. May be repeated from any point."""
    if (top / _REMOVALS).exists():
        for name in json.loads((top / _REMOVALS).read_bytes()):
            if (home / name).is_dir() and not (home / name).is_symlink():
                shutil.rmtree(home / name)
            else:
                (home / name).unlink(missing_ok=True)
        (top / _REMOVALS).unlink()
    _move(top, home)


def write_private(path: Path, content: bytes) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _move(source: Path, target: Path) -> None:
    """A new folder appears whole. In one that exists, people's own files stay."""
    for path in sorted(source.iterdir()):
        if path.is_dir() and (target / path.name).is_dir():
            _move(path, target / path.name)
        else:
            path.replace(target / path.name)


def _permit(path: Path, mode: int) -> None:
    found = path.stat().st_mode
    if found & 0o777 != mode:
        path.chmod(found & 0o7000 | mode)


def check_free(home: Path, name: str) -> None:
    """Windows neither replaces nor removes a file that Excel or a PDF reader has open."""
    path = home / name
    if any((home / parent).is_file() for parent in Path(name).parents):
        raise refusal("folder_taken", file=str(path.parent))
    if not path.is_file():
        return
    # Elsewhere the file could be replaced, but the program would then save the old one over it.
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(lock).exists():
            raise refusal("file_locked", file=str(path), value=lock)
    try:
        path.open("r+b").close()
    except PermissionError as error:
        raise refusal("file_in_use", file=str(path)) from error


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Lets a caller refuse a folder that cannot take the files before the work, not after."""
    for name in names:
        check_free(folder, name)
        if (folder / name).is_dir():
            raise refusal("not_a_file", file=str(folder / name))


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files that belong to no record. All that can fail is done before an earlier file is replaced."""
    check_folder(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix="unfinished-") as staging:
        for name, content in files.items():
            write_private(Path(staging, name), content)
        for name in files:
            Path(staging, name).replace(folder / name)
