"""The page on which the office gives a round's letters its letterhead, signature and wording."""

from functools import partial

from flask import Blueprint, url_for
from werkzeug.wrappers import Response

from scholarship_audit.casework.stationery import OCCASIONS
from scholarship_audit.report.sentences import letter_words
from scholarship_audit.report.sentences.log_words import effects
from scholarship_audit.setup.stationery import FIELDS_SHOWN, Picture, TypedStationery
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import BOTH, attempted, download, go, labels_for, page, signer, typed, uploads
from scholarship_audit.wording.words import LANGUAGES
from scholarship_audit.workflows.stationery import set_stationery, specimens, stationery_of

pages = Blueprint("stationery", __name__)


@pages.route("/rounds/<name>/stationery", methods=BOTH)
def edit(name: str) -> Response:
    home = desk().home

    def preview(language: str) -> Response:
        made = specimens(_posted(), home=home, round_name=name, language=language)
        return download(made.place, made.pdf)

    def keep() -> Response:
        done = set_stationery(_posted(), home=home, round_name=name, by=signer())
        said = effects(done, labels_for(done.policy))
        # A draft's notices lead on to its page of sealing.
        return go(url_for("sealing.notices", name=name), [*said.done, *said.letters])

    previews = {f"preview_{language}": partial(preview, language) for language in LANGUAGES}
    if done := attempted(keep=keep, **previews):
        return done
    found = stationery_of(home=home, round_name=name)
    return page(
        "stationery", found.policy, found=found, letter_words=letter_words, occasions=OCCASIONS, fields=FIELDS_SHOWN
    )


def _posted() -> TypedStationery:
    return TypedStationery(
        picture=_picture("picture"),
        letterhead=_texts("letterhead"),
        signer=typed("signer"),
        title=_texts("title"),
        signature=_picture("signature"),
        wording={occasion: _texts(occasion) for occasion in OCCASIONS},
        asks_acceptance=bool(typed("asks_acceptance")),
    )


def _texts(field: str) -> dict[str, str]:
    return {language: typed(f"{field}:{language}") for language in LANGUAGES}


def _picture(field: str) -> Picture:
    chosen = uploads(field)
    return chosen[0] if chosen else not typed(f"remove_{field}")
