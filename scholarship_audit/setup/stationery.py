"""An office's stationery from what it typed, in a file or at the desk."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from scholarship_audit.casework.stationery import FIELD, Occasion, Signature, Stationery, Texts
from scholarship_audit.errors import refusal
from scholarship_audit.setup import pictures
from scholarship_audit.tables.table import Upload
from scholarship_audit.wording.words import LANGUAGES

MOST_LINES = 6
LONGEST_LINE = 150
LONGEST_WORDING = 3000
FIELDS_SHOWN = {
    "en": ("{name}", "{id}", "{programme}", "{round}", "{amount}"),
    "fr": ("{nom}", "{id}", "{programme}", "{ronde}", "{montant}"),
}
# A new picture; or True to keep the one that is recorded, and False to have none.
Picture = Path | Upload | bool


@dataclass(frozen=True, kw_only=True)
class TypedStationery:
    """As it was typed, with nothing checked. Unless it is said whether it `asks_acceptance`, that stays as it is."""

    picture: Picture = True
    letterhead: Mapping[str, str] = field(default_factory=dict)
    signer: str = ""
    title: Mapping[str, str] = field(default_factory=dict)
    signature: Picture = True
    wording: Mapping[Occasion, Mapping[str, str]] = field(default_factory=dict)
    asks_acceptance: bool | None = None


def checked(typed: TypedStationery, present: Stationery, language: str) -> Stationery:
    """What is to take the place of the `present` stationery."""
    letterhead = _texts(typed.letterhead, MOST_LINES * LONGEST_LINE)
    if any(len(text.splitlines()) > MOST_LINES for text in letterhead.values()):
        raise refusal("letterhead_too_long", most=MOST_LINES)
    wording = {occasion: _texts(texts, LONGEST_WORDING) for occasion, texts in typed.wording.items()}
    for text in (text for texts in wording.values() for text in texts.values()):
        if stray := re.search(r"\{[^{}]*\}|[{}]", FIELD.sub("…", text)):
            raise refusal("unknown_field", value=stray[0], choices=FIELDS_SHOWN[language])
    return Stationery(
        picture=_picture(typed.picture, present.picture, pictures.LETTERHEAD),
        letterhead=letterhead,
        wording={occasion: texts for occasion, texts in wording.items() if texts},
        signature=_signature(typed, present.signature),
        asks_acceptance=present.asks_acceptance if typed.asks_acceptance is None else typed.asks_acceptance,
    )


def _signature(typed: TypedStationery, present: Signature | None) -> Signature | None:
    """Nobody's handwriting stays above somebody else's name."""
    name = _tidy(" ".join(typed.signer.split()), LONGEST_LINE)
    kept = present.picture if present and present.name == name else ""
    picture = _picture(typed.signature, kept, pictures.SIGNATURE)
    title = _texts(typed.title, LONGEST_LINE)
    if not name and (title or picture):
        raise refusal("no_signer")
    return Signature(name=name, title=title, picture=picture) if name else None


def _picture(given: Picture, present: str, room: pictures.Room) -> str:
    if isinstance(given, bool):
        return present if given else ""
    return pictures.picture_address(given, room)


def _texts(typed: Mapping[str, str], longest: int) -> Texts:
    return {language: text for language in LANGUAGES if (text := _tidy(typed.get(language, ""), longest))}


def _tidy(typed: str, longest: int) -> str:
    """Without the invisible characters that come with pasted text. One blank line parts two paragraphs."""
    lines = unicodedata.normalize("NFC", typed).replace("\t", " ").splitlines()
    visible = ("".join(one for one in line if unicodedata.category(one) not in ("Cc", "Cf")).strip() for line in lines)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(visible)).strip()
    if len(text) > longest:
        raise refusal("text_too_long", value=text[:30], most=longest)
    return text
