"""Make the record that every later version must open: `python -m tests.record.make_fixture`.

It is a backup of a small synthetic programme, made with the real workflows. Once a format has been released, its file
is never made again: a new format gets a file of its own.
"""

import datetime
import gzip
import tempfile
from pathlib import Path

import pandas as pd

from scholarship_audit import clock
from scholarship_audit.intake.read import Attached
from scholarship_audit.record import store
from scholarship_audit.setup.stationery import TypedStationery
from scholarship_audit.simulate.cohort import generate
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.backup import download_backup
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.notices import write_notices
from scholarship_audit.workflows.offers import decline
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.put_right import set_contact, undo
from scholarship_audit.workflows.requests import open_request
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.sending import record_sending
from scholarship_audit.workflows.stationery import set_stationery
from tests.casework.funded import small
from tests.record.programmes import ladder, picture, policy

FIXTURES = Path(__file__).parent / "formats"


def on(day):
    clock.now = lambda: datetime.datetime.fromisoformat(f"{day}T09:00:00-05:00")


def many_funds(home):
    """With readers whose severity is taken out, a fund that is declined, and an exchange on appeal."""
    applicants, sheet = small([("Big", 3000, 1, ""), ("North", 1000, 1, "North High"), ("Open", 500, 2, "")]).tables()
    marks = [
        (one.id, f"Reader {reader}", one.score + 4 * reader + place % 2)
        for place, one in enumerate(applicants.itertuples())
        for reader in (place % 3, (place + 1) % 3)
    ]
    funded = policy(
        groups={"gender": {}},
        merit={"score": {"scored": {"mark": 1}}},
        context={},
        rule={"weights": {"score": 1}},
        budget={},
        scores={"id": "id", "reader": "reader", "adjust": "severity"},
        funds={"name": "Fund", "amount": "Amount", "awards": "Awards", "conditions": ["school"], "max_awards": 1},
    )
    attached = Attached(scores=pd.DataFrame(marks, columns=["id", "reader", "mark"]), funds=sheet)
    run_round(
        applicants.drop(columns="score"),
        attached=attached,
        policy=funded,
        round_name="funds",
        home=home,
        by="Secretary",
    )
    finalize("funds", home=home, by="Chair", reason="A fixture")
    decline("C", home=home, fund="North", by="Secretary")
    open_appeal("D", home=home, grounds="The mean was miscopied", claimed={"score": "99"}, by="Secretary")
    resolve_appeal("D", home=home, ruling="corrected", by="Reviewer")


def make(home):
    on("2024-05-01")
    history, applicants = generate(400, seed=1), generate(80, seed=2, first_id=1001)
    frame = applicants.frame.drop(columns="awarded")
    run_round(frame, history=history.frame, policy=history.policy, round_name="purged", home=home, by="Secretary")
    finalize("purged", home=home, by="Chair", adopt_weights=True, reason="A fixture")

    on("2026-05-01")
    purge("purged", home=home, by="Privacy officer")
    declared = policy(budget={"awards": 4, "alternates": 3, "amount": 1000})
    run_round(ladder(), policy=declared, round_name="sealed", home=home, by="Secretary")
    finalize("sealed", home=home, by="Chair", reason="A fixture")
    office = TypedStationery(
        letterhead={"en": "The awards office"},
        picture=picture(),
        signer="Secretary",
        signature=picture(),
        wording={"awarded": {"en": "Dear {name},"}},
    )
    set_stationery(office, home=home, by="Secretary")
    write_notices(home=home, letters=False, accept_by=datetime.date(2026, 6, 1), by="Secretary")
    record_sending(clock.today(), home=home, by="Secretary")
    decline("ID-01", home=home, by="Secretary")
    open_appeal("ID-12", home=home, grounds="A grade was misread", claimed={"grade": "85"}, by="Secretary")
    resolve_appeal("ID-12", home=home, ruling="corrected", by="Reviewer")
    open_appeal("ID-11", home=home, grounds="Hours were left out", by="Secretary")
    decline("ID-02", home=home, by="Secretary")
    undo("ID-02", home=home, reason="Entered on the wrong file", by="Secretary")
    set_contact("The awards office", home=home, reason="The address was wrong", by="Secretary")
    open_request("ID-09", home=home, by="Secretary")
    many_funds(home)
    run_round(ladder(), policy=declared, round_name="draft", home=home, by="Secretary")
    return download_backup(home=home, by="Secretary")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        content = make(Path(folder))
    FIXTURES.mkdir(exist_ok=True)
    (FIXTURES / f"format-{store.FORMAT}.sqlite.gz").write_bytes(gzip.compress(content, mtime=0))
