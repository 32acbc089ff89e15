import datetime
import io

import pypdf
import pytest
from typer.testing import CliRunner

from scholarship_audit.cli.main import app
from scholarship_audit.setup.stationery import TypedStationery
from scholarship_audit.workflows.appeals import open_appeal, resolve_appeal
from scholarship_audit.workflows.explain import explanation_letter
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.log import read_log
from scholarship_audit.workflows.notices import one_notice, write_notices
from scholarship_audit.workflows.offers import decline, revoke
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.put_right import undo
from scholarship_audit.workflows.sending import record_sending
from scholarship_audit.workflows.stationery import set_stationery, specimens, stationery_of
from scholarship_audit.workflows.verify import verify
from tests.casework.funded import seal, varied
from tests.record.programmes import contents, draft, ladder, picture, sealed
from tests.report.tagging import faults
from tests.workflows.test_notices import WHO, sheet_rows
from tests.workflows.test_sending import day, messages, states

BUDGET = {"awards": 4, "amount": 1500, "alternates": 2}
WORDING = {
    "awarded": {"en": "Dear {name},\n\nWell done: {amount} is yours.", "fr": "Bonjour {nom},\n\nBravo : {montant}."},
    "refused": {"en": "Dear {name}, do apply again to {programme}."},
    "answer": {"en": "Thank you for writing about {id}."},
}


def office(**changes):
    usual = {
        "picture": picture(),
        "letterhead": {"en": "Awards office\n1 Main Street"},
        "signer": "The Registrar",
        "title": {"en": "For the committee", "fr": "Pour le comité"},
        "signature": picture("red"),
        "wording": WORDING,
    }
    return TypedStationery(**(usual | changes))


def dates_to_accept(home, **asked):
    rows = sheet_rows(write_notices(home=home, letters=False, **asked).sheet)
    return {
        row["Id"].value: row["Accept by"].value[5:] for row in rows if "Accept by" in row and row["Accept by"].value
    }


def test_letters_have_the_offices_words_and_all_that_the_law_asks(home, clock, pdf_text):
    sealed(home, ladder(tongue=["en", "fr"] * 6, state=""), applicants=WHO, budget=BUDGET)
    plain = messages(write_notices(home=home, letters=False))
    set_stationery(office(), home=home)
    done = write_notices(home=home, accept_by=day("02-20"))
    files = {path.stem: path.read_bytes() for path in done.folder.glob("*.pdf")}
    for who, parts in {
        "ID-01": ("Dear Candidate Nº01,", "Well done: $1,500", "Award of $1,500 granted", "by February 20, 2030"),
        "ID-04": ("Bonjour Candidate Nº04,", "Bravo : 1 500 $", "20 février 2030", "Pour le comité"),
        "ID-05": ("We cannot offer you an award for now", "For the committee"),
        "ID-07": ("Dear Candidate Nº07, do apply again to Test awards.", "Decision: No award."),
        "ID-08": ("Pour le comité",),
    }.items():
        legal = plain[who].replace("•", "").split("\n", 1)[1].splitlines()
        for text in (pdf_text(files[who]), " ".join(messages(done)[who].split())):
            assert [part for part in (*parts, *legal) if " ".join(part.split()) not in text] == []
            assert ("20, 2030" in text or "20 février" in text) == (who <= "ID-04")
        assert "1 Main Street" in pdf_text(files[who]) and not faults(files[who])
        pictures = pypdf.PdfReader(io.BytesIO(files[who])).pages[0].images
        assert [one.indirect_reference.get_object()["/Interpolate"].value for one in pictures] == [False, False]
    assert "apply again" not in pdf_text(files["ID-08"])
    explained = pdf_text(explanation_letter("ID-07", home=home))
    assert "1 Main Street" in explained and "Registrar" not in explained


def test_the_offices_text_and_an_applicants_name_stay_text(home, pdf_text):
    typed = '<b>x</b> <img src="a.png"> &amp; %s $name \\1'
    sealed(home, ladder(name=["{amount} <i>", ""] * 6), budget=BUDGET)
    set_stationery(office(letterhead={"en": "{{ 7*7 }}"}, wording={"awarded": {"en": typed + " {name}."}}), home=home)
    done = write_notices(home=home, only=["ID-01", "ID-02"])
    first, second = (pdf_text((done.folder / f"ID-0{n}.pdf").read_bytes()) for n in (1, 2))
    assert f"{typed} {{amount}} <i>." in first and "{{ 7*7 }}" in first
    assert f"{typed} Sir or Madam." in second


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        *(
            ({"wording": {"awarded": {"en": text}}}, "unknown_field")
            for text in ("{nmae}", "{name.x}", "{{name}}", "{")
        ),
        ({"wording": {"refused": {"en": "{amount}"}}}, "wording_amount"),
        ({"wording": {"awarded": {"en": "Dear Candidate Nº01"}}}, "wording_names_applicant"),
        ({"wording": {"awarded": {"fr": "mot " * 800}}}, "text_too_long"),
        ({"letterhead": {"en": "line\n" * 7}}, "letterhead_too_long"),
        ({"signer": " "}, "no_signer"),
    ],
)
def test_slips_are_refused(home, refused, changes, code):
    sealed(home, budget=BUDGET)
    with refused(code):
        set_stationery(office(**changes), home=home)


def test_specimens_show_each_letter_and_nobodys_name_and_record_nothing(home, pdf_text):
    sealed(home, budget=BUDGET)
    before = contents(home)
    content = specimens(office(asks_acceptance=True), home=home).pdf
    text = pdf_text(content)
    assert text.count("Specimen, not to be sent") == text.count("The Registrar") == 6
    assert "Well done: $1,500" in text and "whether you accept" in text and "writing about 0000" in text
    assert "Candidate" not in text and "ID-" not in text and not faults(content)
    assert contents(home) == before


def test_a_change_outdates_unsent_letters_until_it_is_undone(home, clock, refused):
    sealed(home, budget=BUDGET)
    write_notices(home=home, letters=False)
    changed = set_stationery(office(), home=home)
    assert changed.outdates_letters and states(home) == ["outdated"]
    with refused("stationery_outdated"):
        record_sending(day("01-31"), home=home)
    with refused("same_stationery"):
        set_stationery(office(), home=home)
    write_notices(home=home, letters=False)
    assert states(home) == ["outdated", "ready"]
    assert undo(home=home, event=changed.added[0].number, reason="Wrong logo").outdates_letters
    assert states(home) == ["spare", "outdated"]
    assert "Well done" not in messages(write_notices(home=home, letters=False))["ID-01"]
    assert record_sending(day("01-31"), home=home).letters == 12


def test_a_reprint_is_what_was_sent_and_a_new_letter_has_the_new_words(home, clock, pdf_text):
    sealed(home, budget=BUDGET)
    set_stationery(office(), home=home)
    first = write_notices(home=home, accept_by=day("02-20"))
    record_sending(day("01-31"), home=home)
    clock("2030-02-25")
    assert not set_stationery(office(signer="The Dean", signature=True), home=home).outdates_letters
    assert one_notice("ID-01", home=home, round_name="r1", by="Clerk") == (first.folder / "ID-01.pdf").read_bytes()
    assert messages(write_notices(home=home, everybody=True, letters=False)) == messages(first)
    assert states(home) == ["sent", "spare", "spare"]
    open_appeal("ID-09", home=home, grounds="Unfair")
    resolve_appeal("ID-09", home=home, ruling="dismissed", reason="No error", by="Reviewer")
    letter = (write_notices(home=home).folder / "ID-09.pdf").read_bytes()
    assert all(part in pdf_text(letter) for part in ("is dismissed", "writing about ID-09", "The Dean", "Contact:"))
    # The registrar's handwriting is not put over the dean's name.
    assert len(pypdf.PdfReader(io.BytesIO(letter)).pages[0].images) == 1


def test_each_offer_has_its_own_date_to_accept_by(home, clock, refused):
    sealed(home, budget=BUDGET)
    for asked, code in (
        ({"accept_by": day("01-31")}, "accept_by_passed"),
        ({"accept_by": day("02-05"), "date": day("02-10")}, "accept_by_passed"),
        ({"accept_by": datetime.date(2031, 2, 20)}, "accept_by_too_far"),
    ):
        with refused(code):
            write_notices(home=home, **asked)
    winners = [f"ID-0{n}" for n in (1, 2, 3, 4)]
    assert dates_to_accept(home, accept_by=day("02-05")) == dict.fromkeys(winners, "02-05") == dates_to_accept(home)
    clock("2030-02-06")
    with refused("sent_after_accept_by"):
        record_sending(day("02-06"), home=home)
    with refused("accept_by_passed"):
        write_notices(home=home)
    dates_to_accept(home, accept_by=day("02-20"))
    record_sending(day("02-06"), home=home)
    decline("ID-01", home=home)
    # The event is what makes a version that knows nothing of these dates refuse the record.
    assert [row["kind"] for row in read_log(home=home).to_rows(str)].count("stationery_set") == 1
    set_stationery(office(), home=home)
    with refused("accept_by_needed"):
        write_notices(home=home)
    assert dates_to_accept(home, accept_by=day("03-01")) == {"ID-05": "03-01"}
    record_sending(day("02-06"), home=home)
    # More time for one winner is a letter to send.
    assert dates_to_accept(home, only=["ID-02"], accept_by=day("02-25")) == {"ID-02": "02-25"}
    assert record_sending(day("02-06"), home=home).letters == 1
    assert dates_to_accept(home, everybody=True) == {
        "ID-02": "02-25",
        "ID-03": "02-20",
        "ID-04": "02-20",
        "ID-05": "03-01",
    }


def test_among_many_funds_a_loss_is_not_congratulated_and_a_gain_needs_a_date(home, clock):
    seal(home, varied())
    set_stationery(office(), home=home)
    first = messages(write_notices(home=home, letters=False, accept_by=day("02-20")))
    assert "Arts Fund: $2,500" in first["A1"] and "Well done: $3,000" in first["A1"]
    record_sending(day("01-31"), home=home)
    revoke("A1", home=home, fund="Arts Fund", reason="Not a musician")
    second = messages(write_notices(home=home, letters=False, accept_by=day("03-01")))
    assert "Well done" not in second["A1"] and "revoked" in second["A1"] and "March 1" not in second["A1"]
    assert "Well done: $2,500" in second["A4"] and "by March 1, 2030" in second["A4"]


@pytest.mark.parametrize("is_purged", [False, True])
def test_the_next_round_has_it_all_but_the_handwriting_and_a_purge_destroys_the_signature(home, clock, is_purged):
    sealed(home, budget=BUDGET)
    set_stationery(office(), home=home)
    before = stationery_of(home=home).stationery
    handwriting = before.signature.picture.encode()
    assert handwriting in (home / "record.sqlite").read_bytes()
    clock("2040-01-01")
    if is_purged:
        purge("r1", home=home, by="Officer")
        stored = (home / "record.sqlite").read_bytes()
        assert handwriting not in stored and b"Registrar" not in stored
    sealed(home, name="r2", budget=BUDGET)
    after = stationery_of(home=home).stationery
    assert (after.picture, after.letterhead, after.wording) == (before.picture, before.letterhead, before.wording)
    assert (
        after.signature is None
        if is_purged
        else (after.signature.name, after.signature.picture) == ("The Registrar", "")
    )
    assert write_notices(home=home, letters=False).carried_from == "r1"
    assert not verify(home=home).faults


def test_stationery_prepared_for_a_draft_outlasts_another_run_and_the_seal(home, pdf_text):
    draft(home, budget=BUDGET)
    assert "Well done: $1,500" in pdf_text(specimens(office(), home=home).pdf)
    set_stationery(office(), home=home)
    draft(home, budget=BUDGET | {"amount": 2000})
    finalize("r1", home=home, by="Chair", reason="For the test")
    assert "Well done: $2,000" in pdf_text(one_notice("ID-01", home=home, round_name="r1", by=None))

    draft(home, name="r2", budget=BUDGET)
    carried = stationery_of(home=home, round_name="r2")
    assert (carried.carried_from, carried.stationery.signature.picture) == ("r1", "")
    set_stationery(office(picture=True, signer="The Dean"), home=home)
    assert stationery_of(home=home, round_name="r1").stationery.signature.name == "The Registrar"
    finalize("r2", home=home, by="Chair", reason="For the test")
    own = stationery_of(home=home)
    assert (own.round, own.carried_from, own.stationery.signature.name) == ("r2", "", "The Dean")
    assert own.stationery.picture == carried.stationery.picture != ""
    assert not verify(home=home).faults


def test_a_purged_draft_loses_its_signature_and_takes_no_stationery(home, refused):
    draft(home, budget=BUDGET)
    set_stationery(office(), home=home)
    purge("r1", home=home, by="Officer")
    assert not any(b"Registrar" in content for content in contents(home).values())
    with refused("round_purged"):
        set_stationery(office(), home=home)


def test_wording_that_gives_an_amount_is_refused_in_a_later_round_without_any(home, refused):
    sealed(home, budget=BUDGET)
    set_stationery(office(), home=home)
    sealed(home, name="r2")
    with refused("wording_amount"):
        write_notices(home=home)


def test_the_command_saves_previews_records_and_removes(home, tmp_path, pdf_text):
    def run(*arguments):
        return CliRunner().invoke(app, ["stationery", *map(str, arguments), "--home", str(home)])

    sealed(home, budget=BUDGET)
    file, again, shown = tmp_path / "letters.toml", tmp_path / "again.toml", tmp_path / "shown.pdf"
    assert run("--save", file).exit_code == 0 and run("--save", file).exit_code == 2
    (tmp_path / "letterhead.png").write_bytes(picture().content)
    edited = file.read_text("utf-8").replace('# picture = "letterhead', 'picture = "letterhead')
    file.write_text(edited.replace('awarded.fr = ""', 'awarded.fr = """Bravo "{nom}" \\\\\n\nÀ bientôt"""'), "utf-8")
    assert run(file, "--preview", shown, "--language", "fr").exit_code == 0
    assert 'Bravo "[Nom]" \\ À bientôt' in pdf_text(shown.read_bytes())
    assert not stationery_of(home=home).stationery.wording
    assert run(file).exit_code == 0 and stationery_of(home=home).stationery.picture
    run("--save", again)
    assert "already have" in run(again).output
    assert run(again).output.startswith("Round r1")
    again.write_text('[wording]\nwinner.en = "Hello"', "utf-8")
    assert "“wording.winner”" in run(again).output
    assert run("--remove").exit_code == 0 and not stationery_of(home=home).stationery.picture
