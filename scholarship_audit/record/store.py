"""One programme's record: a SQLite file, opened for one transaction at a time."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from scholarship_audit.errors import UnfinishedError, refusal
from scholarship_audit.problems import Code, Problem
from scholarship_audit.record import folder

# A record only comes to the third format with its first round of many funds.
FORMAT = 3
_WITHOUT_FUNDS = 2
APPLICATION_ID = int.from_bytes(b"SchA")
PATIENCE_SECONDS = 60.0

_SCHEMA = """
CREATE TABLE events (
    number INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, actor TEXT NOT NULL, kind TEXT NOT NULL, round TEXT,
    data TEXT NOT NULL, held TEXT, hash TEXT NOT NULL UNIQUE);
CREATE TABLE personal (event INTEGER PRIMARY KEY, round TEXT NOT NULL, applicant TEXT, data TEXT NOT NULL);
CREATE TABLE rounds (
    number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, salt BLOB, layout TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE files (round INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL, PRIMARY KEY (round, name));
CREATE TABLE directories (round INTEGER PRIMARY KEY, lines BLOB NOT NULL);
CREATE TABLE applicants (
    round INTEGER NOT NULL, position INTEGER NOT NULL, key TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
    email TEXT NOT NULL, language TEXT NOT NULL, person TEXT NOT NULL, row INTEGER NOT NULL, pool TEXT NOT NULL,
    asked TEXT NOT NULL, rank INTEGER, score TEXT NOT NULL, status TEXT NOT NULL, amount TEXT NOT NULL,
    decided_by TEXT NOT NULL, advised INTEGER NOT NULL, lottery INTEGER NOT NULL, picks INTEGER NOT NULL, leaning REAL,
    inputs TEXT NOT NULL, groups TEXT NOT NULL, points TEXT NOT NULL, PRIMARY KEY (round, position)) WITHOUT ROWID;
CREATE INDEX by_key ON applicants (round, key);
CREATE INDEX by_rank ON applicants (round, pool, rank);
CREATE INDEX waiting ON applicants (round, pool, rank) WHERE status = 'alternate'
"""
_OFFERS = """
CREATE TABLE IF NOT EXISTS offers (
    round INTEGER NOT NULL, position INTEGER NOT NULL, applicant TEXT NOT NULL, fund TEXT NOT NULL, rank INTEGER,
    score TEXT NOT NULL, status TEXT NOT NULL, amount TEXT NOT NULL, PRIMARY KEY (round, position)) WITHOUT ROWID
"""
_PROBLEMS: dict[str, Code] = {
    "BUSY": "record_busy",
    "LOCKED": "record_busy",
    "FULL": "disk_full",
    "IOERR": "record_io",
    "NOTADB": "record_damaged",
    "CORRUPT": "record_damaged",
    "CANTOPEN": "record_denied",
    "READONLY": "record_denied",
    "PERM": "record_denied",
}


@dataclass(frozen=True)
class Record:
    """An open transaction. `changes` to the programme's folder take effect with it, or not at all.

    `copies` writes each file that goes elsewhere, once the note of it is committed: no copy exists unknown.
    """

    home: Path
    db: sqlite3.Connection
    changes: folder.Changes = field(default_factory=folder.Changes)
    copies: dict[Path, Callable[[], None]] = field(default_factory=dict)
    cursors: ExitStack = field(default_factory=ExitStack)

    def rows(self, query: str, *parameters: object) -> sqlite3.Cursor:
        """Rows that may be left half read. A cursor that stayed open would keep the record locked."""
        return self.cursors.enter_context(closing(self.db.execute(query, parameters)))

    @property
    def head(self) -> str:
        """The hash of the last event, which stands for the whole chain."""
        last = self.db.execute("SELECT hash FROM events ORDER BY number DESC LIMIT 1").fetchone()
        return str(last[0]) if last else ""


def exists(home: Path) -> bool:
    """Whether anything has been recorded. A first command that was killed leaves a file without tables."""
    if not (home / folder.RECORD).exists():
        return False
    with connected(home / folder.RECORD) as db:
        return not _is_empty(db)


def is_writable(home: Path) -> bool:
    """Whether this user may add to the record. Its journal needs the folder too."""
    return os.access(home / folder.RECORD, os.W_OK) and os.access(home, os.W_OK)


@contextmanager
def reading(home: Path) -> Iterator[Record]:
    """The record as it stands at one moment."""
    with connected(_found(home)) as db:
        if folder.is_unsettled(home):
            # A look-up neither waits for the command that is at work nor needs the right to write.
            db.execute("PRAGMA busy_timeout = 0")
            with suppress(sqlite3.OperationalError, OSError):
                _settle(home, db)
            db.execute(f"PRAGMA busy_timeout = {round(PATIENCE_SECONDS * 1000)}")
        db.execute("BEGIN")
        check_format(db, home / folder.RECORD)
        db.execute("PRAGMA query_only = ON")
        record = Record(home, db)
        with record.cursors:
            yield record


@contextmanager
def writing(home: Path, *, create: bool = False) -> Iterator[Record]:
    """The record, for this command alone. Everything is kept when the block ends, and nothing if it raises."""
    if create:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            os.close(os.open(home / folder.RECORD, os.O_CREAT | os.O_EXCL, 0o600))
    with connected(_found(home)) as db:
        # Changed pages stay in memory, so that look-ups go on until the commit.
        db.execute("PRAGMA cache_spill = OFF")
        db.execute("BEGIN IMMEDIATE")
        if create and _is_empty(db):
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            raise_format(db)
        check_format(db, home / folder.RECORD)
        _deliver(home, db)
        record = Record(home, db)
        try:
            with record.cursors:
                yield record
            folder.stage(home, record.head, record.changes)
            db.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error, OSError):
                db.rollback()
                _settle(home, db)
            raise
        for write in record.copies.values():
            write()
        try:
            _settle(home, db)
        except (sqlite3.OperationalError, OSError) as error:
            raise UnfinishedError(Problem("unfinished", str(home), details={"reason": str(error)})) from error


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A rollback journal rather than a write-ahead log: it is safe on a shared drive, and keeps no purged page."""
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)) as db:
            for setting in ("secure_delete = ON", "temp_store = MEMORY", "fullfsync = ON", "trusted_schema = OFF"):
                db.execute(f"PRAGMA {setting}")
            yield db
    except sqlite3.DatabaseError as error:
        code = _PROBLEMS.get(getattr(error, "sqlite_errorname", "_").split("_")[1])
        if code is None:
            raise
        raise refusal(code, file=str(path)) from error


def raise_format(db: sqlite3.Connection, needed: int = _WITHOUT_FUNDS) -> None:
    """Keep out the versions that would not understand what is being written."""
    if _format_of(db) < needed:
        db.execute(f"PRAGMA user_version = {needed}")


def add_offers_table(record: Record) -> None:
    record.db.execute(_OFFERS)
    raise_format(record.db, FORMAT)


def has_offers_table(record: Record) -> bool:
    return _format_of(record.db) > _WITHOUT_FUNDS


def check_format(db: sqlite3.Connection, path: Path) -> None:
    if _is_empty(db):
        raise refusal("no_record", file=str(path.parent))
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise refusal("record_damaged", file=str(path))
    if (found := _format_of(db)) > FORMAT:
        raise refusal("record_newer", file=str(path), found=found, known=FORMAT)
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    needed = {statement.split()[2] for statement in _SCHEMA.split(";")}
    if not present.issuperset(needed) or (found > _WITHOUT_FUNDS and "offers" not in present):
        raise refusal("record_damaged", file=str(path))


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _found(home: Path) -> Path:
    if not (home / folder.RECORD).is_file():
        raise refusal("no_record", file=str(home))
    return home / folder.RECORD


def _is_empty(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def _settle(home: Path, db: sqlite3.Connection) -> None:
    """Bring the folder into line with the record. The write lock shows that no other command is at work on it."""
    if not folder.is_unsettled(home):
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        _deliver(home, db)
    finally:
        db.rollback()
    if (home / folder.COMPACT).exists():
        db.execute("VACUUM")
        (home / folder.COMPACT).unlink(missing_ok=True)


def _deliver(home: Path, db: sqlite3.Connection) -> None:
    for head, staged in folder.staged(home).items():
        if not _is_empty(db) and db.execute("SELECT 1 FROM events WHERE instr(hash, ?) = 1", (head,)).fetchone():
            folder.deliver(home, staged)
        shutil.rmtree(staged)
