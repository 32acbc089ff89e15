"""An office's stationery to and from a TOML file."""

import tomllib
from pathlib import Path

import tomlkit
from pydantic import Field, StrictBool, ValidationError

from scholarship_audit.casework.stationery import OCCASIONS, Occasion, Signature, Stationery, Texts
from scholarship_audit.errors import refusal
from scholarship_audit.policy.model import Language, Section
from scholarship_audit.setup.stationery import FIELDS_SHOWN, Picture, TypedStationery
from scholarship_audit.wording.words import LANGUAGES, Words


class _Letterhead(Section):
    picture: str | None = None
    lines: dict[Language, str] = Field(default_factory=dict)


class _Signature(Section):
    picture: str | None = None
    name: str = ""
    title: dict[Language, str] = Field(default_factory=dict)


class _File(Section):
    ask_acceptance: StrictBool | None = None
    letterhead: _Letterhead = _Letterhead()
    signature: _Signature = _Signature()
    wording: dict[Occasion, dict[Language, str]] = Field(default_factory=dict)


def read_stationery(path: Path) -> TypedStationery:
    """A TOML file, whose pictures are named from its own folder."""
    try:
        file = _File.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise refusal("stationery_unreadable", file=path.name, reason=str(error)) from error
    except ValidationError as error:
        key = ".".join(str(part) for part in error.errors()[0]["loc"] if part != "[key]")
        raise refusal("stationery_key", file=path.name, value=key) from error

    def picture(name: str | None) -> Picture:
        return path.parent / name if name else name is None

    return TypedStationery(
        picture=picture(file.letterhead.picture),
        letterhead=_by_language(file.letterhead.lines),
        signer=file.signature.name,
        title=_by_language(file.signature.title),
        signature=picture(file.signature.picture),
        wording={occasion: _by_language(texts) for occasion, texts in file.wording.items()},
        asks_acceptance=file.ask_acceptance,
    )


def _by_language(texts: dict[Language, str]) -> Texts:
    return {str(language): text for language, text in texts.items()}


def stationery_text(stationery: Stationery, words: Words) -> str:
    """The file that gives this stationery, with a blank for all that it could have."""

    def texts(key: str, given: Texts) -> list[str]:
        return [f"{key}.{language} = {_quoted(given.get(language, ''))}" for language in LANGUAGES]

    say = words.say
    signature = stationery.signature or Signature(name="")
    about_pictures = say("A PNG or JPEG file. Without this line, the recorded picture stays; an empty name removes it.")
    lines = [
        "# " + say("Offers give a date to accept by"),
        "ask_acceptance = true" if stationery.asks_acceptance else "# ask_acceptance = true",
        "\n[letterhead]",
        f"# {about_pictures}",
        '# picture = "letterhead.png"',
        *texts("lines", stationery.letterhead),
        "\n[signature]",
        '# picture = "signature.png"',
        f"name = {_quoted(signature.name)}",
        *texts("title", signature.title),
        "\n[wording]",
        "# " + say("Fields: {fields:list}. A blank line starts a paragraph.", fields=FIELDS_SHOWN[words.language]),
        "# " + say("Put a text of several lines between three quotation marks: {example}", example='"""…"""'),
        *(line for occasion in OCCASIONS for line in texts(occasion, stationery.wording.get(occasion, {}))),
    ]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return tomlkit.string(text, multiline="\n" in text).as_string()
