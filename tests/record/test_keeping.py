"""Drafts, sealing, verifying, backups and the purge."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from scholarship_audit.casework.events import Attested
from scholarship_audit.record import events, store
from scholarship_audit.record.access import current_of
from scholarship_audit.record.rounds import get_round
from scholarship_audit.serial import dumped
from scholarship_audit.wording.problems import describe
from scholarship_audit.workflows.appeals import list_appeals, open_appeal, resolve_appeal
from scholarship_audit.workflows.backup import backup, download_backup, restore
from scholarship_audit.workflows.explain import explain, explanation_letter, find_applicants
from scholarship_audit.workflows.export import export_applicant
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.monitor import monitor_programme
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.round import keep_draft, run_round
from scholarship_audit.workflows.verify import verify
from tests.record.programmes import contents, crowd, decided, draft, ladder, policy, sealed

posix = pytest.mark.skipif(os.name != "posix", reason="permissions are POSIX's")


def edit(home, statements):
    with closing(sqlite3.connect(home / "record.sqlite")) as db:
        db.executescript(statements)


def faults(home, **options):
    found = verify(home=home, **options).faults
    assert all(describe(fault, "en") != describe(fault, "fr") for fault in found)
    return [fault.code for fault in found]


def totals(home, name="r1"):
    with store.reading(home) as record:
        current = dumped(current_of(record, get_round(record, name)))
    return {part: current[part] for part in ("appeals", "budget", "notices", "seal", "checks")}


def with_appeal(home, frame=None):
    sealed(home, frame)
    open_appeal("ID-12", home=home, grounds="SECRET grounds", claimed={"grade": "99"})
    resolve_appeal("ID-12", home=home, ruling="corrected", by="Reviewer", reason="SECRET reason")


@pytest.mark.parametrize(
    "name", ["", "..", "a/b", "a\\b", ".hidden", "ends.", "NUL", "com1.x", "record.sqlite", "x" * 61]
)
def test_a_bad_round_name_is_refused_before_any_work(home, refused, name):
    with refused("bad_round_name"):
        run_round("no such file.csv", policy=policy(), round_name=name, home=home)
    assert not home.exists()


def test_bad_input_leaves_no_folder(home, refused):
    with refused("out_of_range"):
        run_round(ladder(grade=[900] + [50] * 11), policy=policy(), round_name="r1", home=home)
    assert not home.exists()


def test_a_draft_is_replaced_whole_and_other_files_stay(home):
    results, files = decided()
    keep_draft(results, files | {"second-reading.xlsx": b"old"}, home=home, by="Secretary")
    (home / "r1" / "minutes.txt").write_text("ours")
    draft(home, ladder(6))
    assert sorted(contents(home / "r1")) == sorted([*files, "minutes.txt"])
    assert len(find_applicants("ID", home=home)) == 6 and not faults(home)


def test_files_of_a_lost_record_or_an_open_workbook_are_not_written_over(home, refused):
    draft(home)
    (home / "r1" / "~$awards.xlsx").touch()
    before = contents(home)
    with refused("file_locked"):
        draft(home, ladder(6))
    assert contents(home) == before
    (home / "record.sqlite").unlink()
    with refused("folder_taken"):
        draft(home, ladder(6))
    assert (home / "r1" / "awards.csv").read_bytes() == before["r1/awards.csv"]


def test_a_sealed_round_never_changes(home, refused):
    sealed(home)
    before = contents(home)
    with refused("round_sealed"):
        run_round("no such file.csv", policy=policy(), round_name="R1", home=home)
    with refused("round_sealed"):
        draft(home, ladder(6))
    with refused("already_sealed"):
        finalize("r1", home=home, by="Chair")
    assert contents(home) == before


def test_a_check_at_act_needs_a_reason(home, refused):
    draft(home, rule={"weights": {"grade": 1, "hours": 1}, "cutoff": 70})
    with refused("check_at_act"):
        finalize("r1", home=home, by="Chair", reason=" ")
    finalize("r1", home=home, by="Chair", reason="A donor paid the rest")
    with store.reading(home) as record:
        seal = get_round(record).sealed
    assert (seal.by, seal.event.acts, seal.event.reason) == ("Chair", ("budget",), "A donor paid the rest")


def test_only_the_draft_that_was_read_and_is_whole_is_sealed(home, refused):
    draft(home)
    with refused("changed_meanwhile"):
        finalize("r1", home=home, by="Chair", draft="another")
    (home / "r1" / "awards.csv").write_text("id\n")
    with refused("file_altered"):
        finalize("r1", home=home, by="Chair")
    draft(home)
    edit(home, "UPDATE applicants SET status = 'awarded' WHERE id = 'ID-12'")
    with refused("replay_differs"):
        finalize("r1", home=home, by="Chair")


@pytest.mark.parametrize(
    ("statements", "code"),
    [
        ("UPDATE applicants SET status = 'awarded' WHERE id = 'ID-09'", "replay_differs"),
        ("UPDATE applicants SET inputs = '[99.0,0.0,1.0]' WHERE id = 'ID-09'", "replay_differs"),
        ("UPDATE applicants SET groups = '[\"city\"]'", "applicants_altered"),
        ("UPDATE applicants SET inputs = 'nonsense'", "applicants_altered"),
        ("DELETE FROM applicants WHERE id = 'ID-12'", "applicants_altered"),
        ("UPDATE rounds SET document = replace(document, 'Test awards', 'Other')", "results_altered"),
        ("UPDATE rounds SET document = '{'", "results_altered"),
        ("UPDATE files SET content = x'00' WHERE name = 'awards.csv'", "results_altered"),
        ("UPDATE events SET actor = 'Somebody' WHERE kind = 'sealed'", "chain_broken"),
        ("DELETE FROM personal WHERE event = 5; DELETE FROM events WHERE number = 5", "chain_broken"),
        ("UPDATE personal SET applicant = 'ID-11'", "notes_altered"),
        ("DELETE FROM rounds", "round_gone"),
        ("UPDATE events SET data = '['", "record_damaged"),
        ("DROP TABLE personal", "record_damaged"),
    ],
)
def test_verify_finds_an_edited_record(home, statements, code):
    with_appeal(home)
    edit(home, statements)
    assert faults(home) == [code]


def test_verify_checks_the_files_but_not_a_saved_workbook(home):
    sealed(home)
    whole = contents(home / "r1")
    (home / "r1" / "awards.xlsx").write_bytes(b"saved again")
    assert not faults(home)
    (home / "r1" / "awards.csv").write_bytes(b"edited")
    (home / "r1" / "report.pdf").unlink()
    assert sorted(faults(home)) == ["file_altered", "file_gone"]
    (kept,) = restore(None, home=home).set_aside
    assert contents(home / "r1") == whole | {"awards.xlsx": b"saved again", kept.removeprefix("r1/"): b"edited"}
    assert not faults(home)


def test_a_record_made_anew_lacks_the_filed_seal(home):
    sealed(home)
    filed = verify(home=home).rounds[0].seal
    assert not faults(home, seal=filed.upper()) and faults(home, seal="") == ["seal_unknown"]
    shutil.rmtree(home)
    sealed(home, ladder(grade=range(60, 72)))
    assert faults(home, seal=filed) == ["seal_unknown"]


def test_a_damaged_or_newer_record_is_named_as_such(home, refused):
    sealed(home)
    edit(home, "PRAGMA user_version = 99")
    with refused("record_newer"):
        explain("ID-01", home=home)
    (home / "record.sqlite").write_bytes(b"not a database" * 100)
    with refused("record_damaged"):
        explain("ID-01", home=home)
    assert faults(home) == ["record_damaged"]


def test_events_of_the_programme_come_before_any_round(home):
    with store.writing(home, create=True) as record:
        events.append(record, Attested(duty="assessment", note="Filed", withdrawn=False), by="Officer")
    sealed(home)
    with store.reading(home) as record:
        chain = [(event.kind, event.by, event.round) for event in events.stored_events(record)]
    assert chain[:3] == [("attested", "Officer", None), ("drafted", "Secretary", "r1"), ("sealed", "Chair", "r1")]


@posix
def test_files_are_the_owners_alone_until_the_record_is_shared(home):
    sealed(home)
    write_notices(home=home, only=["ID-01"])
    made = [home, *home.rglob("*"), backup(home.parent / "copy.sqlite", home=home)]
    assert {path.stat().st_mode & 0o077 for path in made} == {0}
    (home / "record.sqlite").chmod(0o660)
    draft(home, name="r2")
    assert [path.stat().st_mode & 0o777 for path in (home / "r2", home / "r2" / "awards.csv")] == [0o770, 0o660]


def test_a_backup_restores_everything(home, tmp_path, refused):
    with_appeal(home)
    copy = backup(tmp_path, home=home)
    with refused("backup_exists"):
        backup(copy, home=home)
    with refused("record_exists"):
        restore(copy, home=home)
    (tmp_path / "downloaded").write_bytes(download_backup(home=home))
    for source in (copy, tmp_path / "downloaded"):
        new = tmp_path / f"from-{source.name}"
        restore(source, home=new)
        assert contents(new / "r1") == contents(home / "r1") and not faults(new)
        assert explain("ID-12", home=new) == explain("ID-12", home=home)
    copy.write_bytes(copy.read_bytes()[:20_000])
    with refused("record_damaged"):
        restore(copy, home=tmp_path / "never")
    assert not (tmp_path / "never").exists()


def test_a_purge_waits_for_retention_and_for_appeals(home, clock, refused):
    sealed(home)
    clock("2031-01-30")
    with refused("still_retained"):
        purge("r1", home=home, by="Officer")
    open_appeal("ID-12", home=home, grounds="Misread")
    clock("2031-01-31")
    with refused("appeals_open"):
        purge("r1", home=home, by="Officer")
    resolve_appeal("ID-12", home=home, ruling="dismissed", by="Reviewer", reason="No error")
    clock("2032-01-30")
    with refused("still_retained"):
        purge("r1", home=home, by="Officer")
    clock("2032-01-31")
    assert purge("r1", home=home, by="Officer").certificate.is_file()


def test_a_purge_leaves_no_byte_of_anybody_and_keeps_the_totals(home, clock, refused, pdf_text):
    draft(home, crowd(400, seed=1).assign(name="Replaced draft"))
    with_appeal(home, ladder(30))
    sealed(home, ladder(id=[f"KEPT{n}" for n in range(12)], name="Other", income=5), "r2")
    decline("ID-01", home=home)
    write_notices(home=home, round_name="r1", only=["ID-02"])
    explanation_letter("ID-03", home=home, to=home / "letters" / "ID-03.pdf")
    export_applicant("ID-04", home=home, to=home.parent / "outbox" / "ID-04.json")
    backup(home.parent / "copy.sqlite", home=home)
    (home / "r1" / "minutes.txt").write_text("ours")
    (home / ".0123abcd.partial").write_bytes((home / "record.sqlite").read_bytes())
    before, other = totals(home), contents(home / "r2")
    clock("2031-06-01")
    text = pdf_text(purge("r1", home=home, by="Officer").certificate.read_bytes())

    left = contents(home)
    assert [name for name in sorted(left) if not name.startswith("r2")] == [
        "r1/brief.pdf",
        "r1/minutes.txt",
        "r1/purge-certificate.pdf",
        "r1/report.pdf",
        "r1/results.json",
        "record.sqlite",
    ]
    for trace in (b"ID-0", b"id-0", b"Candidate", b"candidate", b"SECRET", b"Replaced", b"731007"):
        assert [name for name in left if trace in left[name]] == []
    before["notices"]["waiting"] = 0  # nobody can be written to any more, though they still count as untold
    assert totals(home) == before and before["appeals"]["groups"][1]["upheld"] == 1
    assert contents(home / "r2") == other and explain("KEPT3", home=home).awarded and not faults(home)
    assert "ID-" not in text and "1 other file in the round" in text
    assert all(name in text.replace(" ", "") for name in ("copy.sqlite", "outbox"))
    assert list_appeals(home=home).appeals[0].applicant is None
    with refused("round_purged"):
        explain("ID-01", home=home, round_name="r1")
    with refused("round_purged"):
        purge("r1", home=home, by="Officer")


def test_an_abandoned_draft_can_be_purged_at_once_and_run_again(home):
    draft(home)
    explanation_letter("ID-01", home=home)
    purge("r1", home=home, by="Officer")
    assert b"Candidate" not in (home / "record.sqlite").read_bytes() and not faults(home)
    sealed(home)
    assert explain("ID-01", home=home).awarded and not faults(home)


def test_a_purged_draft_is_neither_the_latest_round_nor_monitored(home):
    draft(home, name="trial")
    purge("trial", home=home, by="Officer")
    assert [one.round for one in monitor_programme(home).rounds] == ["trial"]
    sealed(home, name="real")
    with store.reading(home) as record:
        assert get_round(record).name == "real"
    assert [one.round for one in monitor_programme(home).rounds] == ["real"]
