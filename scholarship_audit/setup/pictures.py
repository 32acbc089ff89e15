"""An office's picture, made safe and small enough to go into thousands of letters."""

import base64
import io
import warnings
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageFile, ImageOps

from scholarship_audit.errors import refusal
from scholarship_audit.tables.table import Upload

MOST_MEGABYTES = 10
MOST_MEGAPIXELS = 40


@dataclass(frozen=True)
class Room:
    """The most that a picture keeps: at least 240 pixels to the inch of its place on the page, in so many bytes."""

    pixels: tuple[int, int]
    size: int


LETTERHEAD = Room(pixels=(1600, 240), size=60_000)
SIGNATURE = Room(pixels=(570, 150), size=15_000)


def picture_address(source: Path | Upload, room: Room) -> str:
    """Draw a PNG or a JPEG afresh, as a data: address. Only its pixels are kept: not where a photograph was taken."""
    picture = _pixels(source)
    picture.thumbnail(room.pixels)
    while True:
        kind, content = min(_encodings(picture).items(), key=lambda one: len(one[1]))
        if len(content) <= room.size:
            return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        picture = ImageOps.scale(picture, 0.8)


def _pixels(source: Path | Upload) -> Image.Image:
    """Upright, and on white paper."""
    most = MOST_MEGABYTES * 2**20
    with io.BytesIO(source.content) if isinstance(source, Upload) else source.open("rb") as file:
        content = file.read(most + 1)
    too_large = refusal("picture_too_large", file=source.name, megabytes=MOST_MEGABYTES, megapixels=MOST_MEGAPIXELS)
    if len(content) > most:
        raise too_large
    # WeasyPrint has Pillow take half a file for a picture, of which the rest would be black.
    was_lenient = ImageFile.LOAD_TRUNCATED_IMAGES
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    try:
        with warnings.catch_warnings(action="ignore"):
            given = Image.open(io.BytesIO(content), formats=("PNG", "JPEG"))
        if given.width * given.height > MOST_MEGAPIXELS * 10**6:
            raise too_large
        upright = ImageOps.exif_transpose(given)
        if upright.mode == "I;16":
            # A scanner's 16-bit greys would all be clipped to white.
            upright = upright.point(lambda grey: grey / 256)
        upright = upright.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise refusal("not_a_picture", file=source.name) from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = was_lenient
    paper = Image.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    return paper


def _encodings(picture: Image.Image) -> dict[str, bytes]:
    files = {"png": io.BytesIO(), "jpeg": io.BytesIO()}
    for kind, file in files.items():
        picture.save(file, kind, quality=90, optimize=True)
    return {kind: file.getvalue() for kind, file in files.items()}
