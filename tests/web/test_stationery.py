import datetime
import io

from scholarship_audit import clock
from scholarship_audit.workflows.stationery import stationery_of
from tests.record.programmes import draft, picture, sealed


def test_the_office_prepares_its_letters_from_the_page_of_sealing(desk, tmp_path):
    draft(tmp_path / "home")
    visit = desk().open("rounds/r1/seal").follow("Letterhead, signature and wording")
    visit.press("keep", {"letterhead:en": "Awards office", "by": "Secretary"})
    assert "wording recorded" in visit.text and visit.path.endswith("/seal")


def test_the_office_previews_records_and_writes_with_a_date_to_accept_by(desk, home, tmp_path, pdf_text):
    home = tmp_path / "home"
    sealed(home)
    visit = desk().open("rounds/r1/notices")
    assert "Accept by" not in visit.text
    visit.follow("Letterhead, signature and wording")

    def typed(wording):
        logo = (io.BytesIO(picture().content), "logo.png")
        return {"picture": logo, "awarded:en": wording, "asks_acceptance": "yes", "by": "Secretary"}

    visit.press("keep", typed("</textarea>{nmae}"))
    assert "not a field" in visit.text and "Choose the picture again" in visit.text
    assert visit.page.find(attrs={"name": "awarded:en"}).text == "</textarea>{nmae}"
    assert "Bravo, [Name]" in pdf_text(visit.press("preview_en", typed("Bravo, {name}")).response.data)
    assert not stationery_of(home=home).stationery.wording
    assert "wording recorded" in visit.press("keep", typed("Bravo, {name}")).text

    assert "needs its own date to accept by" in visit.press("write").text and "--accept-by" not in visit.text
    visit.press("write", {"accept_by": str(clock.today() + datetime.timedelta(10))}).wait()
    letter = pdf_text((home / "r1/notices/ID-01.pdf").read_bytes())
    assert "Bravo, Candidate Nº01" in letter and "whether you accept" in letter

    visit.open("rounds/r1/stationery")
    assert "already have" in visit.press("keep").text
    assert "Outdated: do not send" in visit.press("keep", {"remove_picture": "yes"}).text
    assert not stationery_of(home=home).stationery.picture
