import base64
import io
import random

import pytest
from PIL import Image

from scholarship_audit.report.documents import pdf
from scholarship_audit.setup.pictures import LETTERHEAD, SIGNATURE, picture_address
from scholarship_audit.tables.table import Upload
from tests.record.programmes import picture


def kept(upload, room=LETTERHEAD):
    return base64.b64decode(picture_address(upload, room).partition(",")[2])


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("CMYK", (255, 0, 0, 0), "JPEG", (0, 255, 255)),
        ("I;16", 2**15, "PNG", (128, 128, 128)),
        ("1", 0, "PNG", (0, 0, 0)),
    ],
)
def test_any_kind_of_picture_looks_as_it_would_on_white_paper(mode, colour, kind, shown):
    drawn = Image.open(io.BytesIO(kept(picture(colour, mode=mode, kind=kind))))
    assert drawn.getpixel((5, 5)) == pytest.approx(shown, abs=2)


def test_a_photograph_is_upright_and_says_nothing_of_its_camera():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A private camera"})
    content = kept(picture(size=(20, 60), kind="JPEG", exif=exif, comment="private"))
    assert Image.open(io.BytesIO(content)).size == (60, 20) and b"private" not in content


def test_noise_is_brought_within_its_room():
    content = io.BytesIO()
    Image.frombytes("RGB", (900, 300), random.Random(1).randbytes(810_000)).save(content, "PNG")
    assert len(kept(Upload("noise.png", content.getvalue()), SIGNATURE)) <= SIGNATURE.size


@pytest.mark.parametrize("content", [b"", b"<svg/>", picture(kind="GIF").content, picture().content[:60]], ids=len)
def test_what_is_no_picture_is_refused(refused, content):
    pdf.engine()
    with refused("not_a_picture"):
        kept(Upload("logo.png", content))


def test_too_many_bytes_or_pixels_are_refused(refused):
    for upload in (Upload("logo.png", bytes(11 * 2**20)), picture(0, size=(7000, 7000), mode="1")):
        with refused("picture_too_large"):
            kept(upload)
