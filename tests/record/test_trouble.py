"""However a command ends, the next one finds the record and its folder as they were before it, or as they are after."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from scholarship_audit.cautions import listen
from scholarship_audit.errors import UnfinishedError
from scholarship_audit.record import folder, store
from scholarship_audit.workflows.backup import backup, download_backup, restore
from scholarship_audit.workflows.explain import explain
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.verify import verify
from tests.record.programmes import draft, ladder, sealed

JOBS = ("first", "again", "finalize", "decline", "undo", "purge")


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    if not hasattr(os, "fork"):
        pytest.skip("needs fork and file size limits")
    command = [sys.executable, "-m", "tests.record.trouble", tmp_path_factory.mktemp("trouble")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    found = json.loads(done.stdout)
    return {key: [(one.pop("ending"), one) for one in tried] for key, tried in found.items()}


@pytest.mark.parametrize("job", [*JOBS, "notices", "put back"])
@pytest.mark.parametrize("trouble", ["kill", "cut"])
def test_killed_at_any_moment(attempts, trouble, job):
    (_, before), *killed, (ending, after) = attempts[f"{trouble} {job}"]
    assert ending == 0 and before != after and not after["faults"] and len(killed) >= 3
    assert all(code < 0 and state in (before, after) for code, state in killed)
    if trouble == "kill" and job not in ("decline", "undo"):
        assert {state == after for _, state in killed} == {False, True}


@pytest.mark.parametrize("trouble", ["kill", "cut"])
def test_a_killed_backup_is_whole_or_absent_and_never_unknown_to_the_record(attempts, trouble):
    (_, before), *killed, (ending, after) = attempts[f"{trouble} backup"]
    assert ending == 0 and after["backups"] == [True] and len(killed) >= 3
    for _, state in killed:
        assert not state["faults"] and state["events"] in (before["events"], after["events"])
        assert state["backups"] == [] or state == after


@pytest.mark.parametrize("trouble", ["kill", "cut"])
def test_a_killed_restore_is_finished_by_the_same_command(attempts, trouble):
    _, *killed, (ending, after) = attempts[f"{trouble} restore"]
    assert ending == 0 and not after["faults"] and len(killed) >= 3
    assert all(state == after for _, state in killed)


@pytest.mark.parametrize("job", JOBS)
def test_a_full_disk_is_a_refusal_that_changes_nothing(attempts, job):
    (_, before), *stopped, (ending, after) = attempts[f"full {job}"]
    assert ending == 0 and not after["faults"] and len(stopped) >= 3
    assert all(attempt in ((2, before), (3, after)) for attempt in stopped)


@pytest.mark.parametrize("job", JOBS)
def test_three_commands_at_once_take_turns(attempts, job):
    (_, before), *races = attempts[f"race {job}"]
    _, once = attempts[f"kill {job}"][-1]
    for endings, state in races:
        if job in ("first", "again"):
            assert endings == [0, 0, 0] and state == once | {"events": before["events"] + ["drafted"] * 3}
        else:
            assert endings == [0, 2, 2] and state == once


def test_a_look_up_goes_on_while_another_command_writes(home, refused, monkeypatch):
    sealed(home)
    monkeypatch.setattr(store, "PATIENCE_SECONDS", 0.05)
    with closing(sqlite3.connect(home / "record.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        (home / ".staged-at-work").mkdir()
        assert explain("ID-01", home=home).awarded and (home / ".staged-at-work").exists()
        with refused("record_busy"):
            decline("ID-01", home=home)


def test_a_folder_that_cannot_be_updated_is_reported_and_finished_later(home, monkeypatch):
    def fail(*_):
        raise PermissionError("open elsewhere")

    draft(home)
    with monkeypatch.context() as patch, pytest.raises(UnfinishedError):
        patch.setattr(folder, "_move", fail)
        draft(home, ladder(6))
    assert explain("ID-06", home=home).ranked == 6
    assert len((home / "r1" / "awards.csv").read_text().splitlines()) == 7 and not verify(home=home).faults


def test_a_record_that_is_read_only_can_be_backed_up(home, tmp_path, monkeypatch):
    sealed(home)
    # The tests may run as root, whom no permission stops, so SQLite itself is told.
    connect = sqlite3.connect
    original = home / "record.sqlite"
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        patch.setattr(
            sqlite3,
            "connect",
            lambda path, **more: connect(
                f"{path.as_uri()}?mode={'ro' if path == original else 'rw'}", uri=True, **more
            ),
        )
        cautions = listen()
        copy = backup(tmp_path / "backup.sqlite", home=home)
        assert download_backup(home=home).startswith(b"SQLite")
    assert {one.problem.code for one in cautions} == {"backup_not_noted"}
    restore(copy, home=tmp_path / "restored")
    assert not verify(home=tmp_path / "restored").faults
