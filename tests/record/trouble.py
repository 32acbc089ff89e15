"""Commands in real processes that are killed, run out of disk or meet each other.

`python -m tests.record.trouble FOLDER` imports once, forks a process per attempt, and prints what came of
each as JSON.
"""

import itertools
import json
import os
import resource
import shutil
import signal
import sys
import traceback
from pathlib import Path

from scholarship_audit.errors import InputError, UnfinishedError
from scholarship_audit.record import events, store
from scholarship_audit.report.documents import letters, notices
from scholarship_audit.workflows import finalize as sealing
from scholarship_audit.workflows.backup import backup, restore
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.round import keep_draft
from scholarship_audit.workflows.verify import verify
from tests.record.programmes import contents, crowd, decided, draft, ladder, quick_report, sealed

sealing.render_report = sealing.render_brief = quick_report
letters.render_certificate = lambda *_: b"%PDF certificate"
NEW = decided(crowd(150, seed=1))
KEPT_NO_LONGER = {"privacy": {"retention_months": 0}}
notices.render_notices = lambda letters, *_: [{one.id: b"%PDF " + one.status.encode() for one, _ in letters}]


def declined(home):
    sealed(home)
    decline("ID-01", home=home, by="Secretary")


def outdated(home):
    sealed(home, ladder(6))
    write_notices(home=home, by="Secretary")
    decline("ID-01", home=home, by="Secretary")


def backed_up(home):
    sealed(home.parent / "original")
    backup(home.parent / "backup.sqlite", home=home.parent / "original", by="Secretary")
    home.mkdir()


def damaged(home):
    sealed(home)
    (home / "r1" / "awards.csv").write_text("edited")
    (home / "r1" / "results.json").unlink()


JOBS = {
    "first": (lambda home: home.mkdir(), lambda home: keep_draft(*NEW, home=home, by="Secretary")),
    "again": (draft, lambda home: keep_draft(*NEW, home=home, by="Secretary")),
    "finalize": (draft, lambda home: sealing.finalize("r1", home=home, by="Chair")),
    "decline": (sealed, lambda home: decline("ID-01", home=home, by="Secretary")),
    "undo": (declined, lambda home: undo("ID-01", home=home, reason="A slip", by="Secretary")),
    "notices": (outdated, lambda home: write_notices(home=home, by="Secretary")),
    "backup": (sealed, lambda home: backup(home.parent / "copies" / "backup.sqlite", home=home, by="Secretary")),
    "restore": (backed_up, lambda home: restore(home.parent / "backup.sqlite", home=home, by="Secretary")),
    "put back": (damaged, lambda home: restore(None, home=home, by="Secretary")),
    "purge": (lambda home: sealed(home, **KEPT_NO_LONGER), lambda home: purge("r1", home=home, by="Officer")),
}
KILLED_ONLY = ("notices", "backup", "restore", "put back")
WRITES = {"execute", "executemany", "mkdir", "fsync", "replace", "unlink", "rmdir", "backup"}
DONE, REFUSED, UNFINISHED, CRASHED = 0, 2, 3, 1


def start(job, home, before=lambda: None):
    if process := os.fork():
        return process
    code = DONE
    try:
        before()
        job(home)
    except (InputError, OSError):
        code = REFUSED
    except UnfinishedError:
        code = UNFINISHED
    except BaseException:
        traceback.print_exc()
        code = CRASHED
    os._exit(code)


def ending(process):
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


def state(home):
    """What the next command finds."""
    if not store.exists(home):
        return {"events": [], "faults": [], "files": [], "people": False}
    found = [fault.code for fault in verify(home=home).faults]
    with store.reading(home) as record:
        kinds = [event.kind for event in events.stored_events(record)]
    files = contents(home)
    # SQLite ignores a journal that was cut off before its header was complete, and reuses it at the next write.
    files.pop("record.sqlite-journal", None)
    return {
        "events": kinds,
        "faults": found,
        "files": sorted(name for name in files if not name.endswith(".partial")),
        "letters": {name: content.decode() for name, content in files.items() if name.startswith("r1/notices/ID")},
        "people": b"Candidate" in files["record.sqlite"],
    }


def backups(folder):
    """Whether each backup that bears its name is whole."""
    found = []
    for path in (folder / "copies").glob("*.sqlite"):
        restore(path, home=folder / "restored", by="Secretary")
        found.append(not verify(home=folder / "restored").faults)
        shutil.rmtree(folder / "restored")
    return found


def die_at(step):
    """Be killed just before the step-th call that can write, from the moment that anything first changes."""
    steps, begun = itertools.count(), []

    def watch(frame, event, function):
        if event == "c_call" and function.__name__ in WRITES and not isinstance(function.__self__, str):
            if frame.f_code.co_name == "write_private" or getattr(function.__self__, "total_changes", 0):
                begun.append(True)
            # Until the commit, one statement is like another.
            alike = function.__name__ == "execute" and frame.f_code.co_name not in (
                "append",
                "head",
                "writing",
                "_settle",
            )
            if begun and not alike and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

    return lambda: sys.setprofile(watch)


def disk_of(size, fatal):
    """No file can grow past a size. If that is fatal, the process dies inside the write, even in mid-commit."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


def attempts(trouble, name, folder):
    prepare, job = JOBS[name]
    prepare(folder / "start")

    def fresh():
        for name in ("home", "copies"):
            shutil.rmtree(folder / name, ignore_errors=True)
        return shutil.copytree(folder / "start", folder / "home")

    yield {"ending": None, **state(fresh())}
    if trouble == "race":
        for _ in range(2):
            home = fresh()
            yield {"ending": sorted(map(ending, [start(job, home) for _ in range(3)])), **state(home)}
        return
    for step in itertools.count():
        home = fresh()
        size = round(3000 * 1.6**step)
        code = ending(start(job, home, die_at(step) if trouble == "kill" else disk_of(size, trouble == "cut")))
        if name == "restore" and code != DONE:
            # The same command again must finish the work, unless it was done.
            again = ending(start(job, home))
            assert again == DONE or "restored" in state(home)["events"]
        yield {"ending": code, **state(home), **({"backups": backups(folder)} if name == "backup" else {})}
        if code in (DONE, CRASHED):
            return


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    found = {}
    for trouble, name in itertools.product(("kill", "cut", "full", "race"), JOBS):
        if trouble not in ("kill", "cut") and name in KILLED_ONLY:
            continue
        (folder / trouble / name).mkdir(parents=True)
        found[f"{trouble} {name}"] = list(attempts(trouble, name, folder / trouble / name))
    print(json.dumps(found))
