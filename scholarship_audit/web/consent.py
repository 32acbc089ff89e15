"""Showing what a form will do before it is recorded."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import request
from werkzeug import Response

from scholarship_audit.casework.consequence import PREVIEW, Consent, Consequence
from scholarship_audit.errors import refusal
from scholarship_audit.report.sentences.log_words import effects
from scholarship_audit.web.desk import desk
from scholarship_audit.web.pages import again, labels_for, page, signer, typed, words
from scholarship_audit.workflows.offers import offer
from scholarship_audit.workflows.put_right import undo

_KEEP = "keep:"


def with_consent(work: Callable[..., Consequence], *, can_keep: bool = False) -> Response | None:
    """Call a workflow that takes `by` and a `consent`, once the page that shows what it does has been sent back.

    Whoever would lose an award `can_keep` it. Going back shows the form again as it was typed.
    """
    if typed("back"):
        return None
    work = partial(work, by=signer())
    shown = work(consent=PREVIEW)
    labels = labels_for(shown.policy)
    if typed("agreed") == shown.digest and not shown.undecided:
        said = effects(work(consent=Consent(digest=shown.digest)), labels)
        news = (words().say("It is recorded."), *said.done, *said.moved, *said.notes, said.totals, *said.letters)
        return again(*filter(None, news))
    losers = [shift for shift in shown.shifts if can_keep and (shift.loses or shift.before.id in _keeps())]
    fields = {name: text for name, text in request.form.items() if name != "agreed" and not name.startswith(_KEEP)}
    return page(
        "consent", shown.policy, shown=shown, said=effects(shown, labels), losers=losers, keeps=_keeps(), fields=fields
    )


def _keeps() -> dict[str, bool]:
    """Who is to keep an award that an undo would take, by id, as far as the form says."""
    return {name.removeprefix(_KEEP): typed(name) == "yes" for name in request.form if name.startswith(_KEEP)}


def undo_chosen(round_name: str) -> Response | None:
    """The action of a log's form."""
    if not typed("event").isdecimal():
        raise refusal("no_event")
    work = partial(undo, home=desk().home, round_name=round_name, event=int(typed("event")), keeps=_keeps())
    return with_consent(partial(work, reason=typed("reason")), can_keep=True)


def offer_typed(round_name: str, applicant: str | None) -> Response | None:
    """The action of a form that offers an award."""
    work = partial(offer, applicant, home=desk().home, round_name=round_name, reason=typed("reason"))
    return with_consent(partial(work, **typed_award()))


def typed_award() -> dict[str, Any]:
    """What a form says of an award that it gives, as a workflow's arguments."""
    return {"fund": typed_fund(), "amount": typed("amount") or None, "allow_larger": bool(typed("allow_larger"))}


def typed_fund() -> str | None:
    """The one of many funds that a form is about; None for all of them."""
    return typed("fund") or None
